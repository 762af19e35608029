//! Turns code that someone else wrote into steps, without running it.
//!
//! `python` parses a script or a notebook, `pandas` follows it statement by statement and builds
//! a `flow`, and that is written as steps. `refine` reads OpenRefine's recipes. Whatever is not fully understood is refused by its line.

/// A formula from its text, in which the columns `a`, `b`, … stand for the given formulas.
macro_rules! fx {
    ($text:expr $(, $part:expr)* $(,)?) => {
        $crate::fill_template($text, &[$($part.to_owned()),*])
    };
}

mod flow;
mod pandas;
mod python;
mod refine;

use std::fmt;

use reins_script::{Code, Formula, Origin, Problem, Script};
use reins_table::Table;

/// The most code that is read, in bytes. Notebooks hold their pictures.
pub const MOST_BYTES: usize = 50 << 20;

/// How the code asks for a file to be read.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reading {
    /// Reins finds the layout, and the other fields have no bearing.
    pub is_detected: bool,
    /// `None` for a file that is not delimited text.
    pub delimiter: Option<String>,
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    /// Counted from 1. 0 means no header.
    pub header_row: usize,
    pub keep_empty_rows: bool,
}

impl Reading {
    /// As a script stores the options for reading a file. pandas sets nothing aside.
    pub fn to_map(&self) -> serde_json::Map<String, serde_json::Value> {
        if self.is_detected {
            return Default::default();
        }
        let options = serde_json::json!({
            "delimiter": self.delimiter, "encoding": self.encoding, "sheet": self.sheet,
            "header_row": self.header_row, "keep_empty_rows": self.keep_empty_rows,
            "keep_empty_columns": true, "keep_notes": true, "one_table": true,
            "keep_merged": self.delimiter.is_none(),
        });
        options.as_object().cloned().unwrap_or_default()
    }
}

/// A file, as a table of the script.
pub struct Opened {
    pub name: String,
    pub table: Table,
}

/// The files that the person gave. Code never opens any other.
pub trait Files {
    /// Their names, without folders.
    fn names(&self) -> Vec<String>;

    /// The names of tables that the steps must leave alone.
    fn tables(&self) -> Vec<String>;

    /// One of `names`, to tell whether pandas would find the same cells in it. `None` if the
    /// table stands for the file, as after an edit.
    fn bytes(&mut self, name: &str) -> Result<Option<Vec<u8>>, Problem>;

    /// Reads one of `names`.
    fn open(&mut self, name: &str, reading: &Reading) -> Result<Opened, Problem>;
}

/// Code that was taken over whole.
#[derive(Debug, Clone)]
pub struct Imported {
    /// Each step has its origin.
    pub script: Script,
    pub notices: Vec<String>,
}

/// What to ask of a model, for code that was refused.
pub fn as_request(code: &str) -> String {
    format!(
        "Do exactly what this code does to the tables:\n{}",
        python::Source::new(code).code()
    )
}

/// Lines that were not taken over.
#[derive(Debug, Clone, PartialEq)]
pub struct Refusal {
    /// `None` if it is about the code as a whole.
    pub origin: Option<Origin>,
    pub why: String,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(origin) = &self.origin else {
            return f.write_str(&self.why);
        };
        let code: String = origin
            .code
            .lines()
            .next()
            .unwrap_or_default()
            .chars()
            .take(120)
            .collect();
        let place = reins_script::wording::capitalised(&origin.to_string());
        write!(f, "{place}: {}\n    {code}", self.why)
    }
}

/// Whether a text is code to take over, and not a request.
pub fn is_code(text: &str) -> bool {
    let starts_code = |line: &str| {
        ["import pandas", "from pandas import"]
            .iter()
            .any(|it| line.trim_start().starts_with(it))
    };
    let is_json = text.trim_start().starts_with(['[', '{']);
    text.lines().any(starts_code)
        || text.contains("pd.read_")
        || is_json && text.contains("\"core/")
}

/// Takes over a pandas script, a notebook or an OpenRefine recipe. The problem names every line that was refused.
pub fn import(code: &str, files: &mut dyn Files) -> Result<Imported, Problem> {
    if code.len() > MOST_BYTES {
        return Err(Problem::new(
            Code::TooLarge,
            "Reins reads code of up to 50 MB.",
        ));
    }
    let imported = match serde_json::from_str::<Vec<serde_json::Value>>(code) {
        Ok(operations) => refine::import(&operations, files),
        Err(_) => pandas::import(code, files),
    };
    imported.map_err(|refusals| {
        let lines: Vec<String> = refusals.iter().map(Refusal::to_string).collect();
        Problem::new(
            Code::Unsupported,
            format!("The code was not taken over.\n{}", lines.join("\n")),
        )
    })
}

fn fill_template(text: &str, parts: &[Formula]) -> Formula {
    let template: Formula = text.parse().expect("templates are formulas");
    template.map_columns(&|name| parts[usize::from(name.as_bytes()[0] - b'a')].clone())
}
