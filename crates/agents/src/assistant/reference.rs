//! The script language as an assistant reads it, from the definitions and the manual.

use itertools::Itertools;
use reins_script::sentence::outline;
use reins_script::steps::{DEFINITIONS, Definition};
use reins_script::wording::nearest;
use reins_script::{Code, Problem};

use crate::prompting::brief::section;
use crate::prompting::catalogue::purposes;

const INTRODUCTION: &str = include_str!("../../../../prompts/reference.md");
const STEPS: &str = include_str!("../../../../docs/steps.md");
const FUNCTIONS: &str = include_str!("../../../../docs/functions.md");

/// With no topic, how sentences are written and what steps there are. A topic is an operation,
/// `functions` or `checks`.
pub fn reference(topics: &[String]) -> Result<String, Problem> {
    if topics.is_empty() {
        return Ok(format!(
            "{INTRODUCTION}\n{}",
            section("Operations", &purposes())
        ));
    }
    topics
        .iter()
        .unique()
        .map(|topic| describe_topic(topic))
        .collect()
}

fn describe_topic(topic: &str) -> Result<String, Problem> {
    let definition = DEFINITIONS.iter().find(|definition| definition.op == topic);
    match (topic, definition) {
        ("functions", _) => Ok(FUNCTIONS.to_owned()),
        ("checks", _) => Ok(section("Forms of a check", &crate::checks::forms())),
        (_, Some(definition)) => Ok(describe_step(definition)),
        _ => {
            let near = nearest(topic, DEFINITIONS.iter().map(|definition| definition.op));
            let hint = near
                .map(|near| format!(" Did you mean {near}?"))
                .unwrap_or_default();
            let message = format!(
                "There is no topic {topic}.{hint} With no topic, the reference lists them."
            );
            Err(Problem::new(Code::Unsupported, message))
        }
    }
}

fn describe_step(definition: &Definition) -> String {
    let entry = STEPS.split_once(&format!("(`{}`)", definition.op));
    let example =
        entry.and_then(|(_, entry)| entry.split_once("```text\n")?.1.split("\n\n").next());
    let body = format!(
        "{}\nForm: {}\nExample: {}",
        definition.about,
        outline(definition),
        example.unwrap_or_default()
    );
    section(definition.op, &body)
}
