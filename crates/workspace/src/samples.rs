//! The sample projects in `examples/`, which are built into the binary.

use std::io::Write;

use rust_embed::Embed;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Error, ProjectState, Result, Workspace};

#[derive(Embed)]
#[folder = "../../examples"]
#[allow_missing = true]
struct Examples;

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
struct Card {
    title: String,
    description: String,
    #[serde(default)]
    requests: Vec<String>,
}

impl Sample {
    pub fn all() -> Vec<Sample> {
        let paths = Examples::iter();
        paths
            .filter_map(|path| Sample::find(path.strip_suffix("/sample.toml")?))
            .collect()
    }

    fn find(id: &str) -> Option<Sample> {
        let card = Examples::get(&format!("{id}/sample.toml"))?;
        let card: Card = toml::from_slice(&card.data).ok()?;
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
    pub fn create_from_sample(&self, id: &str, name: Option<String>) -> Result<ProjectState> {
        let sample = Sample::all().into_iter().find(|sample| sample.id == id);
        let sample = sample.ok_or(Error::NotFound("sample"))?;
        let mut files = Vec::new();
        for name in &sample.files {
            let source = Examples::get(&format!("{id}/{name}")).ok_or(Error::NotFound("sample"))?;
            let (incoming, mut file) = self.incoming(name)?;
            file.write_all(&source.data)?;
            files.push(incoming);
        }
        self.create(name.or(Some(sample.title)), files)?.state()
    }
}
