//! A target's templates and helpers, and how it quotes.
//!
//! A template file has lines of `key = text`; an indented line goes on with the text, and `\ ` is
//! a space at its edge. In the text:
//!
//! | Notation | Stands for |
//! |---|---|
//! | `$0` | An argument, as a whole column |
//! | `$?0` | The same, but a constant stays bare |
//! | `$!0` | A constant; anything else is refused |
//! | `$*1` | The arguments from this one on, with commas; also `$?*1` and `$!*1` |
//! | `$t` | What the caller gives for that letter; `t` is the table |

use std::collections::HashMap;

use itertools::Itertools;
use reins_script::formula::is_word_letter;
use reins_script::wording::composed;
use reins_script::{Code, Problem, Type};

use crate::Target;

pub(crate) struct Dialect {
    pub target: Target,
    templates: HashMap<&'static str, String>,
    /// The imports, if any, and then one definition each.
    helpers: Vec<&'static str>,
}

/// A stretch of code under a comment. A notebook shows it as one cell.
pub(crate) struct Cell {
    pub title: String,
    pub code: String,
}

pub(crate) type Translation = Result<Expression, Problem>;

/// A piece of code with a value.
#[derive(Debug, Clone, Default)]
pub(crate) struct Expression {
    pub column: String,
    /// For a constant, how it is written by itself.
    pub bare: Option<String>,
    pub kind: Option<Type>,
}

impl From<String> for Expression {
    fn from(code: String) -> Expression {
        Expression {
            column: code.clone(),
            bare: Some(code),
            kind: None,
        }
    }
}

pub(crate) fn parse_templates(file: &'static str) -> HashMap<&'static str, String> {
    let mut entries: Vec<(&str, String)> = Vec::new();
    for line in file.lines().filter(|line| !line.starts_with('#')) {
        match (entries.last_mut(), line.split_once(" =")) {
            (Some((_, text)), _) if line.is_empty() || line.starts_with("    ") => {
                text.extend(["\n", line.get(4..).unwrap_or_default()])
            }
            (_, Some((key, text))) => entries.push((key, text.trim_start().to_owned())),
            _ => {}
        }
    }
    entries
        .into_iter()
        .map(|(key, text)| (key, text.trim_end_matches('\n').replace("\\ ", " ")))
        .collect()
}

pub(crate) fn refusal(why: impl Into<String>) -> Problem {
    Problem::new(Code::Unsupported, why)
}

impl Dialect {
    pub fn of(target: Target) -> Dialect {
        let (templates, helpers) = match target {
            Target::Pandas | Target::Notebook => (
                include_str!("../targets/pandas.txt"),
                include_str!("../targets/for_pandas.py"),
            ),
            Target::Duckdb => (
                include_str!("../targets/duckdb.txt"),
                include_str!("../targets/for_duckdb.sql"),
            ),
            Target::Pyspark => (
                include_str!("../targets/pyspark.txt"),
                include_str!("../targets/for_pyspark.py"),
            ),
        };
        Dialect {
            target,
            templates: parse_templates(templates),
            helpers: helpers.trim_end().split("\n\n\n").collect(),
        }
    }

    pub fn has(&self, key: &str) -> bool {
        self.templates.contains_key(key)
    }

    /// A template that has nothing to fill in; empty if the target needs none.
    pub fn word(&self, key: &str) -> String {
        self.templates.get(key).cloned().unwrap_or_default()
    }

    /// One pass over the template, so that a `$` in a user's text is never taken for notation.
    pub fn fill(
        &self,
        key: &str,
        arguments: &[Expression],
        letters: &[(char, &str)],
    ) -> Result<String, Problem> {
        let template = self
            .templates
            .get(key)
            .ok_or_else(|| refusal(format!("it has no counterpart of {key}")))?;
        let mut pieces = template.split('$');
        let mut code = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (marks, rest) =
                piece.split_at(piece.find(|letter| !"?!*".contains(letter)).unwrap_or(0));
            let (name, rest) = rest.split_at(rest.len().min(1));
            let written = |argument: &Expression| match &argument.bare {
                Some(bare) if marks.contains(['?', '!']) => Ok(bare.clone()),
                None if marks.contains('!') => Err(refusal(format!(
                    "its {key} takes fixed settings, not ones that differ from row to row"
                ))),
                _ => Ok(argument.column.clone()),
            };
            if let Ok(index) = name.parse::<usize>() {
                let chosen = arguments.iter().skip(index).take(if marks.contains('*') {
                    usize::MAX
                } else {
                    1
                });
                code += &chosen
                    .map(written)
                    .collect::<Result<Vec<_>, _>>()?
                    .join(", ");
            } else {
                code += letters
                    .iter()
                    .find(|(letter, _)| name.starts_with(*letter))
                    .map_or("", |(_, text)| text);
            }
            code += rest;
        }
        Ok(code)
    }

    /// The code composes the accents of what it reads, so that equal texts are the same bytes.
    pub fn text(&self, text: &str) -> String {
        self.exact_text(&composed(text))
    }

    pub fn exact_text(&self, text: &str) -> String {
        match self.target {
            // Whoever opens the file may turn a carriage return into a line feed.
            Target::Duckdb if text.contains('\r') => format!(
                "({})",
                text.split('\r')
                    .map(|piece| self.exact_text(piece))
                    .join(" || chr(13) || ")
            ),
            Target::Duckdb => format!("'{}'", text.replace('\'', "''")),
            _ => serde_json::json!(text).to_string(),
        }
    }

    /// How code refers to a column.
    pub fn name(&self, name: &str) -> String {
        match self.target {
            Target::Duckdb => format!("\"{}\"", composed(name).replace('"', "\"\"")),
            Target::Pyspark if name.contains(['.', '`', '*']) => {
                self.text(&format!("`{}`", name.replace('`', "``")))
            }
            _ => self.text(name),
        }
    }

    pub fn comment(&self, text: &str) -> String {
        self.word("comment")
            .replace("$0", &text.replace(char::is_control, " "))
    }

    /// The body, after those helpers that the cells call.
    pub fn program(&self, cells: &[Cell], body: &str) -> String {
        let mut code: String = cells.iter().map(|cell| cell.code.as_str()).collect();
        let mut needed = vec![false; self.helpers.len()];
        let is_called = |helper: &str, code: &str| {
            !helper.starts_with("import ") && mentions(code, defined_name(helper))
        };
        while let Some(index) = (0..needed.len())
            .find(|index| !needed[*index] && is_called(self.helpers[*index], &code))
        {
            code += self.helpers[index];
            needed[index] = true;
        }
        let imports = self
            .helpers
            .iter()
            .filter(|helper| helper.starts_with("import "))
            .flat_map(|imports| imports.lines());
        let imports = imports
            .filter_map(|line| used_imports(line, &code))
            .join("\n");
        let helpers = [imports.as_str()]
            .into_iter()
            .chain(
                needed
                    .iter()
                    .positions(|needed| *needed)
                    .map(|index| self.helpers[index]),
            )
            .filter(|helper| !helper.is_empty());
        let helpers = helpers
            .collect_vec()
            .join(if self.target == Target::Duckdb {
                "\n\n"
            } else {
                "\n\n\n"
            });
        self.fill("start", &[], &[('h', &helpers), ('b', body)])
            .unwrap_or_default()
    }
}

fn defined_name(helper: &str) -> &str {
    let start = ["MACRO ", "def "]
        .iter()
        .find_map(|lead| helper.split_once(lead))
        .map_or(helper, |(_, rest)| rest);
    start
        .split(|letter| !is_word_letter(letter))
        .next()
        .unwrap_or_default()
}

/// Whether the code uses the name by itself, not as a method or inside a longer name.
fn mentions(code: &str, name: &str) -> bool {
    code.match_indices(name).any(|(at, _)| {
        !code[..at].ends_with(|letter| is_word_letter(letter) || letter == '.')
            && code[at + name.len()..].starts_with(['(', ')', '[', ']', '.', ',', ':', ' '])
    })
}

fn used_imports(line: &str, code: &str) -> Option<String> {
    let Some((from, names)) = line.split_once("import ") else {
        return Some(line.to_owned());
    };
    let used = names
        .split(", ")
        .filter(|name| mentions(code, name.rsplit(' ').next().unwrap_or(name)))
        .join(", ");
    (!used.is_empty()).then(|| format!("{from}import {used}"))
}
