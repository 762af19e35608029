//! How other programs of the same person find the server that holds a data folder.

use std::fs;
use std::io;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::token::write_private;

const FILE: &str = "server.json";

/// Where a server answers, and the token that it asks for.
#[derive(Clone, Serialize, Deserialize)]
pub struct Address {
    pub origin: String,
    pub token: String,
}

impl Address {
    pub(crate) fn new(socket: SocketAddr, token: String) -> Address {
        let origin = match socket.ip().is_unspecified() {
            true => format!("http://localhost:{}", socket.port()),
            false => format!("http://{socket}"),
        };
        Address { origin, token }
    }

    /// What signs a browser in.
    pub fn link(&self) -> String {
        format!("{}/?token={}", self.origin, self.token)
    }

    /// Of the server that kept another from opening `data_dir` with `error`. The file outlives its
    /// server, so it counts only while the folder is locked, and whoever locks that removes it first.
    pub fn of_holder(data_dir: &Path, error: &io::Error) -> Option<Address> {
        let text = fs::read(data_dir.join(FILE)).ok();
        serde_json::from_slice(&text.filter(|_| Self::is_held(error))?).ok()
    }

    /// Whether opening a data folder failed because another Reins has it.
    pub fn is_held(error: &io::Error) -> bool {
        let cause = error.get_ref().and_then(|cause| cause.downcast_ref());
        matches!(cause, Some(reins_workspace::Error::InUse(_)))
    }

    /// A private page that leads to the link. A browser is started on it, since any user of the
    /// computer could read the link itself in the list of processes.
    pub fn write_start_page(&self, data_dir: &Path) -> io::Result<PathBuf> {
        let link = self.link();
        let page = format!(
            r#"<!doctype html><meta http-equiv="refresh" content="0;url={link}"><a href="{link}">Open Reins</a>"#
        );
        write_private(data_dir, "open.html", page.as_bytes())
    }

    pub(crate) fn write_to(&self, data_dir: &Path) -> io::Result<()> {
        write_private(data_dir, FILE, &serde_json::to_vec(self)?).map(drop)
    }

    pub(crate) fn remove_from(data_dir: &Path) -> io::Result<()> {
        match fs::remove_file(data_dir.join(FILE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            outcome => outcome,
        }
    }
}
