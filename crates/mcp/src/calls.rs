//! What each tool does here, before and after the server's part.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use reqwest::Method;
use reqwest::multipart::Form;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json, json};
use uuid::Uuid;

use crate::folders::Folders;
use crate::link::{Link, fetch_json, send};

type Arguments = Map<String, Json>;

pub(crate) struct Calls {
    pub folders: Folders,
    pub data_dir: PathBuf,
    pub no_values: bool,
}

/// Takes an argument out, so that what is left can go to the server.
fn take<T: DeserializeOwned>(arguments: &mut Arguments, name: &str) -> io::Result<T> {
    serde_json::from_value(arguments.remove(name).unwrap_or_default()).map_err(|error| {
        io::Error::other(format!("The argument {name} is missing or wrong: {error}."))
    })
}

impl Calls {
    /// The reply in words. It blocks.
    pub(crate) fn answer(&self, tool: &str, mut arguments: Arguments) -> io::Result<String> {
        if tool == "list_files" {
            let folder: Option<PathBuf> = take(&mut arguments, "folder")?;
            return self.folders.list(folder.as_deref());
        }
        let project: Option<Uuid> = take(&mut arguments, "project")?;
        // Dropping the runtime drops any server that was started on it, and so frees the folder.
        tokio::runtime::Runtime::new()?.block_on(async {
            let link = &Link::open(&self.data_dir).await?;
            match tool {
                "open_files" => {
                    self.open_files(link, project, take(&mut arguments, "paths")?)
                        .await
                }
                "save_script" => self.save_script(link, project, arguments).await,
                _ => self.pass_on(link, tool, project, arguments).await,
            }
        })
    }

    async fn pass_on(
        &self,
        link: &Link,
        tool: &str,
        project: Option<Uuid>,
        mut call: Arguments,
    ) -> io::Result<String> {
        call.insert("tool".to_owned(), tool.into());
        let body = json!({ "no_values": self.no_values, "project": project, "call": call });
        let reply = fetch_json(link.request(Method::POST, "tools").json(&body)).await?;
        Ok(reply["text"]
            .as_str()
            .unwrap_or_default()
            .trim_end()
            .to_owned())
    }

    async fn open_files(
        &self,
        link: &Link,
        project: Option<Uuid>,
        paths: Vec<PathBuf>,
    ) -> io::Result<String> {
        let mut form = Form::new();
        for path in &paths {
            form = form.file("file", self.folders.find_file(path)?).await?;
        }
        let route = match project {
            Some(id) => format!("projects/{id}/files"),
            None => "projects/upload".to_owned(),
        };
        let state = match fetch_json(link.request(Method::POST, &route).multipart(form)).await {
            Ok(state) => state,
            Err(error) if self.may_show_cells(link).await? => return Err(error),
            // The reason may quote a line of the file.
            Err(_) => {
                return Err(io::Error::other(
                    "The files were not opened. The person sees why if they add them in the page.",
                ));
            }
        };
        let id: Uuid = serde_json::from_value(state["id"].clone())?;
        let tables = self
            .pass_on(link, "describe_tables", Some(id), Map::new())
            .await?;
        Ok(format!("Project: {id}\n\n{tables}"))
    }

    async fn may_show_cells(&self, link: &Link) -> io::Result<bool> {
        let settings = fetch_json(link.request(Method::GET, "model")).await?;
        Ok(!self.no_values && settings["send_values"] == true)
    }

    async fn save_script(
        &self,
        link: &Link,
        project: Option<Uuid>,
        mut arguments: Arguments,
    ) -> io::Result<String> {
        let file: Option<PathBuf> = take(&mut arguments, "file")?;
        let place = file
            .map(|file| self.folders.place_script(&file))
            .transpose()?;
        let saved = self
            .pass_on(link, "save_script", project, arguments)
            .await?;
        let (Some(place), Some(id)) = (place, project) else {
            return Ok(saved);
        };
        let route = format!("projects/{id}/script/download?from_files=true");
        let script = send(link.request(Method::GET, &route)).await?.bytes().await;
        let script = script.map_err(io::Error::other)?;
        File::create_new(&place)?.write_all(&script)?;
        Ok(format!("{saved} It is also in {}.", place.display()))
    }
}
