//! A chat endpoint on loopback that gives prepared replies, at the paths of the three APIs alone.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use reins_agents::model::{Key, Settings};
use reins_agents::{Context, Model};
use reins_table::Tables;
use serde_json::{Value, json};

pub const KEY: &str = "sk-a-test-key";

#[derive(Clone, Default)]
pub struct Canned {
    pub status: u16,
    pub body: String,
    pub header: Option<(&'static str, String)>,
    pub delay: Duration,
}

pub fn body(status: u16, body: Value) -> Canned {
    Canned {
        status,
        body: body.to_string(),
        ..Canned::default()
    }
}

pub fn says(content: impl ToString) -> Canned {
    body(
        200,
        json!({ "choices": [{ "message": { "content": content.to_string() }, "finish_reason": "stop" }] }),
    )
}

pub fn error(status: u16, message: &str) -> Canned {
    body(status, json!({ "error": { "message": message } }))
}

pub fn plan(op: &str) -> Canned {
    says(
        json!({ "verdict": "plan", "text": "The summary.", "plan": [{ "op": op, "what": "as planned" }] }),
    )
}

pub fn steps(steps: Value) -> Canned {
    says(json!({ "steps": steps }))
}

/// Steps that change or drop some of those that are waiting.
pub fn revision(steps: Value, removes: &[usize]) -> Canned {
    says(json!({ "steps": steps, "removes": removes }))
}

#[derive(Default)]
struct Traffic {
    replies: VecDeque<Canned>,
    requests: Vec<(HeaderMap, Value)>,
}

pub struct Endpoint {
    pub origin: String,
    pub model: Model,
    traffic: Arc<Mutex<Traffic>>,
    _runtime: tokio::runtime::Runtime,
}

async fn chat(
    State(traffic): State<Arc<Mutex<Traffic>>>,
    headers: HeaderMap,
    Json(request): Json<Value>,
) -> Response {
    let reply = {
        let mut traffic = traffic.lock().unwrap();
        // Every script is followed by a request for checks, which only some tests care about.
        let wants_checks = request.to_string().contains("You write checks");
        if wants_checks
            && !traffic
                .replies
                .front()
                .is_some_and(|reply| reply.body.contains("checks"))
        {
            return says(json!({ "checks": [] })).body.into_response();
        }
        traffic.requests.push((headers, request));
        traffic
            .replies
            .pop_front()
            .unwrap_or_else(|| error(418, "one request too many"))
    };
    tokio::time::sleep(reply.delay).await;
    let mut response = (StatusCode::from_u16(reply.status).unwrap(), reply.body).into_response();
    if let Some((name, value)) = reply.header {
        response.headers_mut().insert(name, value.parse().unwrap());
    }
    response
}

impl Endpoint {
    pub fn new(replies: impl IntoIterator<Item = Canned>) -> Endpoint {
        let traffic = Arc::new(Mutex::new(Traffic {
            replies: replies.into_iter().collect(),
            requests: Vec::new(),
        }));
        let models = || async { Json(json!({ "data": [{ "id": "small" }, { "id": "large" }] })) };
        let routes = Router::new()
            .route("/v1/chat/completions", post(chat))
            .route("/v1/messages", post(chat))
            .route("/api/chat", post(chat))
            .route("/v1/models", get(models))
            .with_state(traffic.clone());
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .unwrap();
        let listener = runtime
            .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
            .unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(async { axum::serve(listener, routes).await });
        Endpoint {
            model: Model::new(settings(&format!("{origin}/v1"))),
            origin,
            traffic,
            _runtime: runtime,
        }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Settings)) -> Endpoint {
        let mut settings = settings(&format!("{}/v1", self.origin));
        change(&mut settings);
        self.model = Model::new(settings);
        self
    }

    pub fn context<'a>(&'a self, tables: &'a Tables) -> Context<'a> {
        Context {
            model: Some(&self.model),
            model_only: true,
            ..Context::new(tables)
        }
    }

    /// Everything that was sent, requests for checks included.
    pub fn take_sent(&self) -> String {
        let exchanges = self.model.take_exchanges().into_iter();
        json!(exchanges.map(|sent| sent.request).collect::<Vec<_>>()).to_string()
    }

    pub fn requests(&self) -> Vec<Value> {
        self.traffic
            .lock()
            .unwrap()
            .requests
            .iter()
            .map(|(_, request)| request.clone())
            .collect()
    }

    pub fn headers(&self) -> HeaderMap {
        self.traffic.lock().unwrap().requests[0].0.clone()
    }

    /// One message of one request.
    pub fn said(&self, request: usize, message: usize) -> String {
        self.requests()[request]["messages"][message]["content"]
            .as_str()
            .unwrap()
            .to_owned()
    }
}

pub fn settings(url: &str) -> Settings {
    Settings::new(url, "large", Key::new(KEY).unwrap()).unwrap()
}
