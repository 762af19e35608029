//! Reins as a tool for assistants: the Model Context Protocol over standard input and output.
//!
//! The tools are described in `tools.json`. This crate reads and writes the files of the folders
//! that it was given, and passes everything else to the server of the data folder.

mod calls;
mod folders;
mod link;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::calls::Calls;
use crate::folders::Folders;

const INSTRUCTIONS: &str = "Reins cleans and reshapes tables with steps that a person can read as \
    sentences. Open files or pick a project, read the reference, preview steps, and propose them. \
    Proposed steps wait in Reins' page, where the person runs them and downloads the result.";

/// What an assistant may reach.
pub struct Settings {
    pub data_dir: PathBuf,
    /// The only places where it may open files and write scripts.
    pub folders: Vec<PathBuf>,
    /// Withholds cells even if the app's settings allow them.
    pub no_values: bool,
}

struct Handler {
    tools: Vec<Tool>,
    /// One at a time, because a call may have to lock the data folder.
    calls: Arc<Mutex<Calls>>,
}

/// Answers one client until it closes standard input.
pub async fn serve(settings: Settings) -> io::Result<()> {
    let calls = Calls {
        folders: Folders::new(&settings.folders, &settings.data_dir)?,
        data_dir: settings.data_dir,
        no_values: settings.no_values,
    };
    let handler = Handler {
        tools: serde_json::from_str(include_str!("tools.json"))?,
        calls: Arc::new(Mutex::new(calls)),
    };
    let service = handler.serve(rmcp::transport::stdio()).await;
    service.map_err(io::Error::other)?.waiting().await?;
    Ok(())
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("reins", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if !self.tools.iter().any(|tool| tool.name == request.name) {
            let message = format!("There is no tool {}.", request.name);
            return Err(ErrorData::invalid_params(message, None));
        }
        let calls = self.calls.clone();
        let outcome = tokio::task::spawn_blocking(move || {
            let calls = calls.lock().unwrap_or_else(PoisonError::into_inner);
            calls.answer(&request.name, request.arguments.unwrap_or_default())
        });
        let outcome = outcome.await.unwrap_or_else(|fault| Err(fault.into()));
        let result = match outcome {
            Ok(text) => CallToolResult::success(vec![ContentBlock::text(text)]),
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        };
        Ok(result.into())
    }
}
