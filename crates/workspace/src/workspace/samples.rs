//! The sample projects in `examples/`, which are built into the binary.

use std::io::Write;

use rust_embed::Embed;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Workspace;
use crate::state::ProjectState;
use crate::{Error, Result};

#[derive(Embed)]
#[folder = "../../examples"]
#[allow_missing = true]
struct Examples;

/// A project to try Reins on, with its files built in.
#[derive(Serialize, ToSchema)]
pub struct Sample {
    pub id: String,
    pub title: String,
    pub description: String,
    pub files: Vec<String>,
    /// Things to ask of it.
    pub requests: Vec<String>,
}

/// A sample's `sample.toml`.
#[derive(Deserialize)]
struct SampleFile {
    title: String,
    description: String,
    #[serde(default)]
    requests: Vec<String>,
}

impl Sample {
    /// Those that the first visit offers.
    pub fn all() -> Vec<Sample> {
        let paths = Examples::iter();
        paths
            .filter_map(|path| Sample::find(path.strip_suffix("/sample.toml")?))
            .collect()
    }

    fn find(id: &str) -> Option<Sample> {
        let card = Examples::get(&format!("{id}/sample.toml"))?;
        let card: SampleFile = toml::from_slice(&card.data).ok()?;
        let folder = format!("{id}/");
        let files =
            Examples::iter().filter_map(|path| Some(path.strip_prefix(&folder)?.to_owned()));
        Some(Sample {
            id: id.to_owned(),
            title: card.title,
            description: card.description,
            files: files.filter(|name| name.ends_with(".csv")).collect(),
            requests: card.requests,
        })
    }
}

impl Workspace {
    /// A new project holding a sample's files, under its title unless it is given a name.
    pub fn create_from_sample(&self, id: &str, name: Option<String>) -> Result<ProjectState> {
        let sample = Sample::all().into_iter().find(|sample| sample.id == id);
        let sample = sample.ok_or(Error::NotFound("sample"))?;
        let mut files = Vec::new();
        for name in &sample.files {
            let source = Examples::get(&format!("{id}/{name}")).ok_or(Error::NotFound("sample"))?;
            let (incoming, mut file) = self.create_incoming(name)?;
            file.write_all(&source.data)?;
            files.push(incoming);
        }
        self.create(name.or(Some(sample.title)), files)
    }
}
