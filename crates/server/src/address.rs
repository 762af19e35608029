//! How other programs of the same person find the server that holds a data folder.

use std::fs;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::Path;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::guard::Access;

const FILE: &str = "server.json";

/// Where a server answers, and the token that it asks for.
#[derive(Clone, Serialize, Deserialize)]
pub struct Address {
    pub origin: String,
    pub token: Option<String>,
}

impl Address {
    pub(crate) fn new(socket: SocketAddr, access: &Access) -> Address {
        let origin = match socket.ip().is_unspecified() {
            true => format!("http://localhost:{}", socket.port()),
            false => format!("http://{socket}"),
        };
        let token = match access {
            Access::Loopback => None,
            Access::Token(token) => Some(token.clone()),
        };
        Address { origin, token }
    }

    pub(crate) fn link(&self) -> String {
        match &self.token {
            Some(token) => format!("{}/?token={token}", self.origin),
            None => self.origin.clone(),
        }
    }

    /// The file outlives its server, whose port another program may then take. So it can be trusted
    /// only while the folder is locked, and whoever locks the folder removes it first.
    pub fn read_from(data_dir: &Path) -> Option<Address> {
        serde_json::from_slice(&fs::read(data_dir.join(FILE)).ok()?).ok()
    }

    pub(crate) fn write_to(&self, data_dir: &Path) -> io::Result<()> {
        // Made readable by its owner alone.
        let mut file = NamedTempFile::new_in(data_dir)?;
        file.write_all(&serde_json::to_vec(self)?)?;
        file.persist(data_dir.join(FILE))?;
        Ok(())
    }

    pub(crate) fn remove_from(data_dir: &Path) -> io::Result<()> {
        match fs::remove_file(data_dir.join(FILE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            outcome => outcome,
        }
    }
}
