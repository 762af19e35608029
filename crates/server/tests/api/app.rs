//! A server of its own for each test, and short ways to talk to it.

use std::path::{Path, PathBuf};

use reins_server::{Address, Server, Settings};
use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

pub struct App {
    pub url: String,
    /// Sent with every request.
    pub token: Option<String>,
    /// Dropped first: that stops the server, and frees the folder.
    pub runtime: Runtime,
    pub folder: TempDir,
    /// The path of the project that paths without `/api` refer to.
    pub project: String,
}

pub struct Reply {
    pub status: u16,
    pub headers: reqwest::header::HeaderMap,
    pub bytes: Vec<u8>,
}

impl Reply {
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.bytes).unwrap()
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{}", String::from_utf8_lossy(&self.bytes));
        self.json()
    }

    #[track_caller]
    pub fn refused(&self, status: u16) -> String {
        assert_eq!(
            self.status,
            status,
            "{}",
            String::from_utf8_lossy(&self.bytes)
        );
        self.json()["message"].as_str().unwrap().to_owned()
    }
}

pub async fn open(folder: &Path, token: Option<&str>) -> std::io::Result<Server> {
    let settings = Settings {
        data_dir: folder.into(),
        token: token.map(Into::into),
        web_dir: None,
    };
    Server::open(TcpListener::bind("127.0.0.1:0").await?, settings).await
}

/// One field of each item of a list.
pub fn each(list: &Value, field: &str) -> Vec<Value> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item[field].clone())
        .collect()
}

pub fn files_under(path: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| files_under(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path.to_owned()],
    }
}

impl App {
    pub fn on(folder: TempDir, token: Option<&str>) -> App {
        let runtime = Runtime::new().unwrap();
        let server = runtime.block_on(open(folder.path(), token)).unwrap();
        let Address { origin: url, token } = server.address().clone();
        runtime.spawn(server.run());
        App {
            url,
            token: Some(token),
            runtime,
            folder,
            project: String::new(),
        }
    }

    pub fn empty() -> App {
        App::on(TempDir::new().unwrap(), None)
    }

    pub fn with(files: &[(&str, &str)]) -> App {
        let mut app = App::empty();
        let state = app.upload("/api/projects/upload", files).ok();
        app.enter(&state);
        app
    }

    pub fn enter(&mut self, state: &Value) {
        self.project = format!("/api/projects/{}", state["id"].as_str().unwrap());
    }

    pub fn stop(self) -> TempDir {
        drop(self.runtime);
        self.folder
    }

    pub fn restart(self) -> App {
        App {
            project: self.project.clone(),
            ..App::on(self.stop(), None)
        }
    }

    pub fn send(
        &self,
        method: Method,
        path: &str,
        with: impl FnOnce(RequestBuilder) -> RequestBuilder,
    ) -> Reply {
        let is_whole = path.starts_with("/api") || path.starts_with("/?");
        let url = format!(
            "{}{}{path}",
            self.url,
            if is_whole { "" } else { &self.project }
        );
        let client = Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none());
        let client = client.tls_certs_only([]).build().unwrap();
        self.runtime.block_on(async {
            let request = self
                .token
                .iter()
                .fold(client.request(method, url), RequestBuilder::bearer_auth);
            let reply = with(request).send().await.unwrap();
            let (status, headers) = (reply.status().as_u16(), reply.headers().clone());
            Reply {
                status,
                headers,
                bytes: reply.bytes().await.unwrap().into(),
            }
        })
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send(Method::GET, path, |request| request)
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.send(Method::DELETE, path, |request| request)
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send(Method::POST, path, |request| request.json(&body))
    }

    pub fn upload(&self, path: &str, files: &[(&str, impl AsRef<[u8]>)]) -> Reply {
        let mut body = Vec::new();
        for (name, bytes) in files {
            let disposition =
                format!("Content-Disposition: form-data; name=\"file\"; filename=\"{name}\"");
            body.extend(
                [
                    b"--boundary\r\n",
                    disposition.as_bytes(),
                    b"\r\n\r\n",
                    bytes.as_ref(),
                    b"\r\n",
                ]
                .concat(),
            );
        }
        body.extend(b"--boundary--\r\n");
        let kind = "multipart/form-data; boundary=boundary";
        self.send(Method::POST, path, |request| {
            request.header("content-type", kind).body(body)
        })
    }

    pub fn state(&self) -> Value {
        self.get("").ok()
    }

    /// The current versions' names.
    pub fn names(&self) -> Vec<Value> {
        each(&self.state()["tables"], "name")
    }

    pub fn edit(&self, edit: Value) -> Value {
        self.post(
            "/edits",
            json!({"head": self.state()["head"], "edits": [edit]}),
        )
        .ok()
    }

    pub fn set(&self, table: &str, row: usize, column: &str, value: &str) -> Value {
        self.edit(
            json!({"edit": "set", "table": table, "row": row, "column": column, "value": value}),
        )
    }

    pub fn change_script(&self, edit: Value) -> Value {
        self.post("/script/edits", edit).ok()["script"].clone()
    }

    pub fn add(&self, sentence: &str) -> Value {
        self.change_script(json!({"action": "add", "text": sentence}))
    }

    /// Adds the steps, and runs the script.
    pub fn run(&self, sentences: &[&str]) -> Value {
        sentences
            .iter()
            .for_each(|sentence| drop(self.add(sentence)));
        self.post("/script/run", json!({})).ok()
    }

    pub fn download(&self, version: &Value) -> String {
        let reply = self.get(&format!("/versions/{}/download", version.as_str().unwrap()));
        String::from_utf8(reply.bytes).unwrap()
    }

    /// A table's current version, as CSV.
    pub fn csv(&self, table: &str) -> String {
        let state = self.state();
        let mut tables = state["tables"].as_array().unwrap().iter();
        self.download(&tables.find(|version| version["table"] == table).unwrap()["id"])
    }

    /// The graph's edges, as `from > to`.
    pub fn edges(&self) -> Vec<String> {
        let graph = self.get("/graph").ok();
        let name = |id: &Value| {
            let mut nodes = graph["nodes"].as_array().unwrap().iter();
            nodes.find(|node| node["version"] == *id).unwrap()["name"]
                .as_str()
                .unwrap()
        };
        let edges = graph["edges"].as_array().unwrap().iter();
        let mut edges: Vec<_> = edges
            .map(|e| format!("{} > {}", name(&e["from"]), name(&e["to"])))
            .collect();
        edges.sort();
        edges
    }
}
