//! Writes the simple statements, and keeps each frame in step with them.

use std::collections::HashMap;

use itertools::Itertools;
use reins_script::plan::Scope;
use reins_script::wording::unused;
use reins_script::{Formula, Function, InputColumn, Order, Problem, SortKey, Spelling, Type};

use crate::dialect::{Dialect, Expression, parse_templates, refusal};
use crate::frame::{Frame, FrameColumn};

pub(crate) type Outcome = Result<(), Problem>;

/// Columns that the templates and helpers add for themselves.
const RESERVED: &[&str] = &[
    "_row", "_left", "_right", "_blank", "_found", "_list", "_place", "_part", "_cell", "_group",
    "_file", "_name",
];

pub(crate) struct Writer<'a> {
    pub dialect: &'a Dialect,
    /// Functions in terms of other functions.
    pub shared: HashMap<&'static str, String>,
    pub code: String,
    pub tables: HashMap<String, Frame>,
    /// The columns that the table being written had when the script last ran, where the data decided them.
    pub seen: Option<&'a [InputColumn]>,
    /// The scratch names of this step, on any of its tables.
    pub scratch: Vec<String>,
    /// Some primitive so far sums, counts or ranks rows.
    pub combines_rows: bool,
    variables: Vec<String>,
}

impl<'a> Writer<'a> {
    pub fn new(dialect: &'a Dialect) -> Writer<'a> {
        let shared = parse_templates(include_str!("../targets/shared.txt"));
        Writer {
            dialect,
            shared,
            code: String::new(),
            tables: HashMap::new(),
            seen: None,
            scratch: Vec::new(),
            combines_rows: false,
            variables: Vec::new(),
        }
    }

    /// A new variable. Its ending keeps it apart from every keyword and helper.
    pub fn variable(&mut self, hint: &str) -> String {
        let plain: String = hint
            .chars()
            .take(40)
            .map(|letter| {
                if letter.is_ascii_alphanumeric() {
                    letter.to_ascii_lowercase()
                } else {
                    '_'
                }
            })
            .collect();
        let plain = plain.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
        let name = unused(&format!("{plain}_table"), |name| {
            self.variables.iter().any(|taken| taken == name)
        });
        self.variables.push(name.clone());
        name
    }

    pub fn emit(
        &mut self,
        key: &str,
        frame: &Frame,
        arguments: &[Expression],
        letters: &[(char, &str)],
    ) -> Outcome {
        let statement = self.dialect.fill(
            key,
            arguments,
            &[&[('t', frame.name.as_str())], letters].concat(),
        )?;
        if !statement.is_empty() {
            self.code.extend([&statement, "\n"]);
        }
        Ok(())
    }

    pub fn name(&self, name: &str) -> Expression {
        self.dialect.name(name).into()
    }

    pub fn text(&self, text: &str) -> Expression {
        self.dialect.text(text).into()
    }

    pub fn names(&self, names: &[String]) -> Vec<Expression> {
        names.iter().map(|name| self.name(name)).collect()
    }

    pub fn name_list(&self, names: &[String]) -> String {
        names.iter().map(|name| self.dialect.name(name)).join(", ")
    }

    pub fn check_names(&self, frame: &Frame) -> Outcome {
        if let Some(column) = frame
            .columns
            .iter()
            .find(|column| RESERVED.contains(&column.name.as_str()))
        {
            return Err(refusal(format!(
                "it needs the column name {} for itself",
                column.name
            )));
        }
        match frame
            .names()
            .into_iter()
            .duplicates_by(|name| name.to_lowercase())
            .next()
        {
            Some(name) if self.dialect.target == crate::Target::Duckdb => Err(refusal(format!(
                "it cannot tell {name} from a name that differs only in letter case"
            ))),
            _ => Ok(()),
        }
    }

    pub fn copy(&mut self, from: &Frame, name: String) -> Result<Frame, Problem> {
        let frame = Frame {
            name,
            ..from.clone()
        };
        if frame.name != from.name {
            self.emit("copy", &frame, &[], &[('u', &from.name)])?;
        }
        Ok(frame)
    }

    pub fn assign(&mut self, frame: &mut Frame, held: FrameColumn, value: Expression) -> Outcome {
        let key = if frame.find(&held.name).is_some() {
            "replace"
        } else {
            "add"
        };
        self.emit(
            key,
            frame,
            &[self.name(&held.name), value, self.text(&held.name)],
            &[],
        )?;
        frame.set(held);
        Ok(())
    }

    pub fn scratch_name(&mut self, frame: &mut Frame, hint: &str) -> String {
        let name = unused(&format!("_{hint}"), |name| {
            RESERVED.contains(&name)
                || frame.find(name).is_some()
                || self.scratch.iter().any(|taken| taken == name)
        });
        frame.scratch.push(name.clone());
        self.scratch.push(name.clone());
        name
    }

    /// Puts a value in a column of its own, until `drop_scratch`.
    pub fn scratch(
        &mut self,
        frame: &mut Frame,
        hint: &str,
        value: Expression,
    ) -> Result<String, Problem> {
        let name = self.scratch_name(frame, hint);
        self.assign(frame, FrameColumn::computed(&name, value.kind), value)
            .map(|()| name)
    }

    pub fn scratch_formula(
        &mut self,
        frame: &mut Frame,
        hint: &str,
        formula: &Formula,
    ) -> Result<String, Problem> {
        let value = self.value(frame, formula, &Scope::default())?;
        self.scratch(frame, hint, value)
    }

    pub fn drop_scratch(&mut self, frame: &mut Frame) -> Outcome {
        let scratch: Vec<String> = std::mem::take(&mut frame.scratch)
            .into_iter()
            .filter(|name| frame.find(name).is_some())
            .collect();
        self.drop(frame, &scratch)
    }

    pub fn drop(&mut self, frame: &mut Frame, names: &[String]) -> Outcome {
        frame.columns.retain(|column| !names.contains(&column.name));
        if names.is_empty() {
            Ok(())
        } else {
            self.emit("drop", frame, &self.names(names), &[])
        }
    }

    pub fn keep(&mut self, frame: &mut Frame, names: &[String]) -> Outcome {
        frame.columns = names
            .iter()
            .map(|name| frame.column(name).cloned())
            .collect::<Result<_, _>>()?;
        self.emit("keep", frame, &self.names(names), &[])
    }

    pub fn arrange(&mut self, frame: &mut Frame, names: &[String]) -> Outcome {
        if frame.names() == names {
            return Ok(());
        }
        frame.columns.sort_by_key(|column| {
            names
                .iter()
                .position(|name| *name == column.name)
                .unwrap_or(usize::MAX)
        });
        self.emit("arrange", frame, &self.names(names), &[])
    }

    pub fn rename(&mut self, frame: &mut Frame, pairs: &[(String, String)]) -> Outcome {
        let pair = |(old, new): &(String, String)| {
            self.dialect.fill(
                "rename.pair",
                &[
                    self.name(old),
                    self.name(new),
                    self.text(old),
                    self.text(new),
                ],
                &[],
            )
        };
        let written: Vec<Expression> = pairs
            .iter()
            .filter(|(old, new)| old != new)
            .map(pair)
            .map_ok(Expression::from)
            .collect::<Result<_, _>>()?;
        for column in &mut frame.columns {
            if let Some((_, new)) = pairs.iter().find(|(old, _)| *old == column.name) {
                column.name.clone_from(new);
            }
        }
        if written.is_empty() {
            Ok(())
        } else {
            self.emit("rename", frame, &written, &[])
        }
    }

    pub fn filter(&mut self, frame: &mut Frame, condition: &Formula, scope: &Scope) -> Outcome {
        let condition = self.value(frame, condition, scope)?;
        self.emit(
            "filter",
            frame,
            &[self.coerce(frame, condition, Type::Boolean)?],
            &[],
        )
    }

    pub fn stop(
        &mut self,
        frame: &mut Frame,
        condition: &Formula,
        scope: &Scope,
        message: &str,
    ) -> Outcome {
        let condition = self.value(frame, condition, scope)?;
        self.emit(
            "stop",
            frame,
            &[
                self.coerce(frame, condition, Type::Boolean)?,
                self.text(message),
            ],
            &[],
        )
    }

    /// Text sorts without regard to letter case or accents.
    pub fn sortable(&self, frame: &Frame, formula: &Formula) -> Result<Formula, Problem> {
        Ok(if frame.kind(formula)? == Some(Type::Text) {
            formula
                .clone()
                .then(Function::Unaccent, [])
                .then(Function::Lower, [])
        } else {
            formula.clone()
        })
    }

    pub fn direction(&self, descending: bool) -> String {
        self.dialect.word(if descending {
            "descending"
        } else {
            "ascending"
        })
    }

    pub fn sort_keys(
        &mut self,
        frame: &mut Frame,
        keys: &[SortKey],
    ) -> Result<Vec<Expression>, Problem> {
        let mut written = Vec::new();
        for key in keys {
            let cell = Formula::column(&key.column);
            let ranks = frame
                .column(&key.column)?
                .order
                .iter()
                .enumerate()
                .flat_map(|(rank, value)| [Formula::value(value.as_str()), Formula::count(rank)])
                .collect_vec();
            let ranked = (!ranks.is_empty()).then(|| {
                cell.clone()
                    .then(Function::Text, [])
                    .then(Function::Switch, ranks)
            });
            let held = frame.column(&key.column)?;
            let remembered = held
                .spelling
                .and_then(|spelling| spelling.order)
                .unwrap_or_default();
            let order = if key.text_order == Order::Usual {
                remembered
            } else {
                key.text_order
            };
            let has_meaning =
                order.has_meaning() && held.kind == Type::Text && held.order.is_empty();
            let by_meaning = has_meaning
                .then(|| match order {
                    // Every target sorts text so by itself.
                    Order::Unicode => Ok(cell.clone()),
                    _ => self.order_key(frame, &cell, order),
                })
                .transpose()?;
            for formula in ranked
                .into_iter()
                .chain(by_meaning)
                .chain([self.sortable(frame, &cell)?])
            {
                let value = self.value(frame, &formula, &Scope::default())?;
                written.push(
                    self.dialect
                        .fill("key", &[value], &[('d', &self.direction(key.descending))])?
                        .into(),
                );
            }
        }
        Ok(written)
    }

    pub fn sort(&mut self, frame: &mut Frame, keys: &[SortKey]) -> Outcome {
        let keys = self.sort_keys(frame, keys)?;
        if keys.is_empty() {
            Ok(())
        } else {
            self.emit("sort", frame, &keys, &[])
        }
    }

    /// Holds a column as text, in the standard spelling unless it is text that `suits` already.
    pub fn as_text(
        &mut self,
        frame: &mut Frame,
        name: &str,
        suits: impl Fn(&Spelling) -> bool,
    ) -> Outcome {
        let held = frame.column(name)?.clone();
        let stays = |spelling: &Spelling| suits(spelling) || spelling.unit.is_some();
        if held.spelling.as_ref().is_some_and(stays) || held.kind == Type::Text {
            return Ok(());
        }
        let is_written = held.unit.is_some_and(|unit| unit.is_written());
        let value = if is_written {
            Formula::column(name).then(Function::Text, [])
        } else {
            Formula::column(name)
        };
        let value = self.value(frame, &value, &Scope::default())?;
        let mut text = self.to_text(frame, value)?;
        if held.spelling.is_some() {
            text = self.call(
                frame,
                "COALESCE",
                &[text, self.reference(frame, name)?],
                Some(Type::Text),
            )?;
        }
        self.assign(
            frame,
            FrameColumn {
                spelling: Some(Spelling {
                    unit: held.unit,
                    ..Spelling::default()
                }),
                ..held
            },
            text,
        )
    }
}
