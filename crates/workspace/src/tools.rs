//! The tools of an assistant. It may look, propose and save, and only the person runs a script.

use itertools::Itertools;
use reins_agents::assistant::reference;
use reins_script::wording::counted;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use uuid::Uuid;

use crate::{CheckEdit, CheckQuery, Error, OpenProject, Result, Turn, Workspace};

const USUAL_ROWS: usize = 20;
const MOST_ROWS: usize = 200;

/// `crates/mcp/src/tools.json` describes each tool and its arguments.
#[derive(Deserialize, ToSchema)]
pub struct ToolCall {
    /// Withholds cells even if the settings allow them.
    #[serde(default)]
    no_values: bool,
    project: Option<Uuid>,
    call: Tool,
}

#[derive(Deserialize, ToSchema)]
#[serde(tag = "tool", rename_all = "snake_case", deny_unknown_fields)]
enum Tool {
    ListProjects,
    ReadReference {
        #[serde(default)]
        topics: Vec<String>,
    },
    DescribeTables {
        table: Option<String>,
        #[serde(default)]
        columns: Vec<String>,
    },
    ReadRows {
        table: String,
        #[serde(default)]
        columns: Vec<String>,
        first: Option<usize>,
        count: Option<usize>,
    },
    PreviewSteps {
        steps: Vec<String>,
        keep: Option<usize>,
    },
    ProposeSteps {
        steps: Vec<String>,
        keep: Option<usize>,
    },
    ShowScript,
    AnswerQuestion {
        choice: usize,
    },
    RunChecks {
        #[serde(default)]
        add: Vec<String>,
    },
    SaveScript {
        name: String,
    },
}

/// What an assistant is told.
#[derive(Serialize, ToSchema)]
pub struct ToolReply {
    text: String,
}

impl ToolCall {
    /// Carries the call out.
    pub async fn answer(self, workspace: &Workspace) -> Result<ToolReply> {
        let values = !self.no_values && workspace.model().allows_values();
        let outcome = match (self.call, self.project) {
            (Tool::ListProjects, _) => workspace.quick(list_projects).await,
            (Tool::ReadReference { topics }, _) => {
                reference(&topics).map_err(|problem| Error::Refused(problem.message))
            }
            (tool, Some(id)) => {
                let project = workspace
                    .quick(move |workspace| workspace.open_project(id))
                    .await?;
                tool.use_on(&project, values).await
            }
            (_, None) => Err(Error::Refused(
                "Name a project, by an id from list_projects or open_files.".into(),
            )),
        };
        match outcome {
            Ok(text) => Ok(ToolReply { text }),
            Err(Error::Problems(_)) if !values => Err(Error::Refused(
                "That failed on the data. The page shows the person why.".into(),
            )),
            Err(error) => Err(error),
        }
    }
}

/// Tables are counted and not named, because a step may have named them after cells.
fn list_projects(workspace: &Workspace) -> Result<String> {
    let projects = workspace
        .projects()?
        .into_iter()
        .filter(|project| !project.deleted);
    let mut lines = projects.map(|project| {
        let tables = counted(project.tables.len(), "table");
        format!(
            "{}: {} ({tables}, changed {})",
            project.id,
            serde_json::json!(project.name),
            project.updated_at
        )
    });
    Ok(Some(lines.join("\n"))
        .filter(|text| !text.is_empty())
        .unwrap_or("There are no projects.".into()))
}

impl Tool {
    /// Makes the tool's change, if it has one, and then tells of the project.
    async fn use_on(self, project: &OpenProject, values: bool) -> Result<String> {
        match &self {
            Tool::ProposeSteps { steps, keep } => {
                let (steps, keep) = (steps.clone(), *keep);
                let read = move |project: &OpenProject| {
                    project.assistant(values).read_proposal(&steps, keep)
                };
                project.take_turn(project.heavy(read).await?).await?;
            }
            Tool::AnswerQuestion { .. } if project.assistant(values).is_guess_open() => {
                let message = "This question is about the person's own words, so they must answer it in the page.";
                return Err(Error::Refused(message.into()));
            }
            Tool::AnswerQuestion { choice } => {
                let index = choice.checked_sub(1).ok_or(Error::NotFound("choice"))?;
                project.take_turn(Turn::Choice(index)).await?;
            }
            _ => {}
        }
        project
            .heavy(move |project| self.tell(project, values))
            .await
    }

    fn tell(self, project: &OpenProject, values: bool) -> Result<String> {
        let assistant = project.assistant(values);
        match self {
            Tool::DescribeTables { table, columns } => {
                let tables = assistant.brief("", |briefing| {
                    briefing.describe_tables(table.as_deref(), &columns)
                })?;
                Ok(tables + &assistant.describe_notices())
            }
            Tool::ReadRows {
                table,
                columns,
                first,
                count,
            } => assistant.brief("", |briefing| {
                let count = count.unwrap_or(USUAL_ROWS).min(MOST_ROWS);
                briefing.read_rows(&table, &columns, first.unwrap_or(1), count)
            }),
            Tool::PreviewSteps { steps, keep } => assistant.brief(&steps.join(" "), |briefing| {
                briefing.preview(&briefing.read_steps(&steps, keep)?)
            }),
            Tool::ProposeSteps { steps, .. } => assistant.describe_script(&steps.join(" ")),
            Tool::RunChecks { add } => run_checks(project, values, &add),
            Tool::SaveScript { name } => {
                let saved = project
                    .exporter()
                    .save_script(project.library(), &name, true)?;
                let steps = counted(saved.steps.len(), "step");
                Ok(format!(
                    "The library has the script “{}”, of {steps}.",
                    saved.name
                ))
            }
            _ => assistant.describe_script(""),
        }
    }
}

fn run_checks(project: &OpenProject, values: bool, sentences: &[String]) -> Result<String> {
    let (assistant, said) = (project.assistant(values), sentences.join(" "));
    let checks: Vec<String> = assistant.brief(&said, |briefing| {
        sentences
            .iter()
            .map(|sentence| briefing.read_check(sentence))
            .collect()
    })?;
    if !checks.is_empty() {
        let text = checks.join("\n");
        project.checks().edit(CheckEdit::Add {
            text,
            table: None,
            off: None,
        })?;
    }
    let report = project.checks().report(&CheckQuery::default())?;
    if !report.problems.is_empty() {
        return assistant.describe_script(&said);
    }
    assistant.brief(&said, |briefing| {
        Ok(briefing.describe_findings(&report.findings))
    })
}
