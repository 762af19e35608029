//! Reaching the projects: through the server that holds the data folder, or else through one that
//! lasts for a single call, so that the person can start the app at any time.

use std::io;
use std::path::Path;
use std::time::Duration;

use reins_server::{Address, Server, Settings};
use reqwest::{Client, Method, RequestBuilder, Response};
use serde_json::Value as Json;
use tokio::net::TcpListener;
use uuid::Uuid;

/// A server that is starting, or another assistant's call, holds the folder and has no address.
const PAUSE: Duration = Duration::from_millis(250);
const MOST_PAUSES: usize = 80;

pub(crate) struct Link {
    address: Address,
    client: Client,
}

impl Link {
    /// Any server that this starts ends with the runtime.
    pub(crate) async fn open(data_dir: &Path) -> io::Result<Link> {
        let client = Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .redirect(reqwest::redirect::Policy::none());
        Ok(Link {
            address: find_or_start_server(data_dir).await?,
            client: client.build().map_err(io::Error::other)?,
        })
    }

    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self
            .client
            .request(method, format!("{}/api/{path}", self.address.origin));
        request.bearer_auth(&self.address.token)
    }
}

async fn find_or_start_server(data_dir: &Path) -> io::Result<Address> {
    let mut pauses = 0..MOST_PAUSES;
    loop {
        let settings = Settings {
            data_dir: data_dir.to_owned(),
            token: Some(Uuid::new_v4().simple().to_string()),
            web_dir: None,
        };
        let error = match Server::open(TcpListener::bind("127.0.0.1:0").await?, settings).await {
            Ok(server) => {
                let address = server.address().clone();
                tokio::spawn(server.run());
                return Ok(address);
            }
            Err(error) => error,
        };
        if let Some(address) = Address::of_holder(data_dir, &error) {
            return Ok(address);
        }
        if !Address::is_held(&error) || pauses.next().is_none() {
            return Err(error);
        }
        tokio::time::sleep(PAUSE).await;
    }
}

/// A failure becomes the message that the server wrote for it.
pub(crate) async fn send(request: RequestBuilder) -> io::Result<Response> {
    let response = request.send().await.map_err(io::Error::other)?;
    if response.status().is_success() {
        return Ok(response);
    }
    let status = response.status();
    let error: Json = response.json().await.unwrap_or_default();
    Err(io::Error::other(
        error["message"].as_str().unwrap_or(status.as_str()),
    ))
}

pub(crate) async fn fetch_json(request: RequestBuilder) -> io::Result<Json> {
    send(request).await?.json().await.map_err(io::Error::other)
}
