//! The text of a script or a notebook, and the way back from a line to where a person finds it.

use reins_script::Origin;
use serde_json::Value as Json;

use super::Lines;

/// Notebook commands that leave the variables alone.
const IDLE_COMMANDS: &[&str] = &[
    "%matplotlib",
    "%config",
    "%pip",
    "%conda",
    "%load_ext",
    "%autoreload",
    "%%time",
    "%%capture",
    "!pip",
    "!conda",
    "!ls",
    "!head",
    "!pwd",
    "%ls",
    "%pwd",
];

/// Code, with a notebook's cells one after another.
pub(crate) struct Source {
    lines: Vec<String>,
    /// Each cell's number, and the line at which it starts.
    cells: Vec<(usize, usize)>,
}

impl Source {
    /// Reads a script, a notebook, or an assistant's answer that has its code in fences.
    pub fn new(text: &str) -> Source {
        let text = text.trim_start_matches('\u{feff}');
        let mut source = Source {
            lines: Vec::new(),
            cells: Vec::new(),
        };
        let notebook: Option<Json> = serde_json::from_str(text).ok();
        let Some(cells) = notebook.as_ref().and_then(|json| json["cells"].as_array()) else {
            source.lines = without_prose(text);
            return source;
        };
        for (number, cell) in (1..)
            .zip(cells)
            .filter(|(_, cell)| cell["cell_type"] == "code")
        {
            let code: String = match &cell["source"] {
                Json::Array(lines) => lines.iter().filter_map(Json::as_str).collect(),
                other => other.as_str().unwrap_or_default().to_owned(),
            };
            source.cells.push((number, source.lines.len()));
            source.lines.extend(code.lines().map(str::to_owned));
        }
        source
    }

    /// As Python can read it.
    pub fn code(&self) -> String {
        let line = |line: &String| {
            let command = line.split_whitespace().next().unwrap_or_default();
            let kept = if IDLE_COMMANDS.contains(&command) {
                ""
            } else {
                line
            };
            format!("{kept}\n")
        };
        self.lines.iter().map(line).collect()
    }

    pub fn origin(&self, lines: &Lines) -> Origin {
        let cell = self.cells.iter().rfind(|(_, start)| *start <= lines.start);
        let code = self
            .lines
            .get(lines.start..lines.end.min(self.lines.len()))
            .unwrap_or_default();
        let indent = |line: &String| line.len() - line.trim_start_matches([' ', '\t']).len();
        let margin = code.first().map_or(0, indent);
        let code: Vec<&str> = code
            .iter()
            .map(|line| &line[indent(line).min(margin)..])
            .collect();
        Origin {
            cell: cell.map(|(number, _)| *number),
            line: lines.start + 1 - cell.map_or(0, |(_, start)| *start),
            code: code.join("\n"),
            ..Origin::default()
        }
    }
}

/// What stands outside fences becomes empty lines, so that the others keep their numbers.
fn without_prose(text: &str) -> Vec<String> {
    let opens = |line: &str| matches!(line.trim_end(), "```python" | "```py");
    if !text.lines().any(opens) {
        return text.lines().map(str::to_owned).collect();
    }
    let mut is_code = false;
    let line = |line: &str| {
        let is_fence = line.starts_with("```");
        is_code = if is_fence { opens(line) } else { is_code };
        if is_code && !is_fence { line } else { "" }.to_owned()
    };
    text.lines().map(line).collect()
}
