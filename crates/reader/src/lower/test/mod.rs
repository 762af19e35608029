//! Turns a test into a condition.

mod compare;
mod dates;
mod shape;
mod vague;

use itertools::Itertools;
use reins_intent::{Kind, Node};
pub(crate) use reins_script::formula::negate;
use reins_script::{Action, Formula, Function, Step, Type};

pub(super) use self::shape::{format_of, shape_like, time_like};
pub(super) use self::vague::limits;
use super::{Lowering, doubt, value_nodes};
use crate::lexicon::LEXICON;
use crate::literal::{count, ordinal};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

impl Lowering<'_> {
    pub fn test(&mut self, node: &Node) -> Lowered<Formula> {
        let first = node.children.first().unwrap_or(node);
        let (row, rows) = (
            Formula::call(Function::Row, []),
            Formula::call(Function::Rows, []),
        );
        let so_many = || {
            node.children
                .first()
                .map_or(Some(1), |leaf| count(&leaf.text))
                .map(Formula::count)
                .ok_or(Failure::Misread)
        };
        Ok(match node.kind {
            Kind::Is | Kind::Gt | Kind::Ge | Kind::Lt | Kind::Le | Kind::Between => {
                self.comparison(node)?
            }
            Kind::Not => negate(self.test(first)?),
            Kind::And => Formula::all(self.tests(node)?),
            Kind::Or => Formula::any(self.tests(node)?),
            Kind::Blank | Kind::Empty => self.blank_test(node)?,
            Kind::Contains | Kind::Starts | Kind::Ends => self.text_test(node)?,
            Kind::Yes => self.yes_test(first)?,
            Kind::Positive => self
                .number(first)?
                .then(Function::Greater, [Formula::count(0)]),
            Kind::Negative => self
                .number(first)?
                .then(Function::Less, [Formula::count(0)]),
            Kind::Even | Kind::Odd => {
                let remainder = self.number(first)?.then(Function::Mod, [Formula::count(2)]);
                remainder.then(
                    Function::Equal,
                    [Formula::count(usize::from(node.kind == Kind::Odd))],
                )
            }
            Kind::MultipleOf => is_multiple(self.number(first)?, self.number(&node.children[1])?),
            Kind::OlderThan => self.older_than(first, &node.children[1].text)?,
            Kind::High | Kind::Low | Kind::Old | Kind::Recent => self.vague_test(node)?,
            Kind::Near => self.near_test(first, &node.children[1].text)?,
            Kind::Outlier => self.outlier_test(first)?,
            Kind::Highest | Kind::Lowest => {
                self.set_window(node)?;
                let value = self.value(first, Profile::is_ordered)?.formula;
                let extreme = if node.kind == Kind::Highest {
                    Function::Max
                } else {
                    Function::Min
                };
                value
                    .clone()
                    .then(Function::Equal, [value.then(extreme, [])])
            }
            Kind::Repeated => {
                let selection = self.selection(node, Profile::any)?;
                self.set_groups(selection.names())?;
                let is_given =
                    |column: &std::rc::Rc<Profile>| column.cell().then(Function::NotBlank, []);
                let may_be_blank = selection.columns.iter().all(|column| column.has_blanks);
                let given =
                    may_be_blank.then(|| Formula::any(selection.columns.iter().map(is_given)));
                Formula::all(
                    [rows.then(Function::Greater, [Formula::count(1)])]
                        .into_iter()
                        .chain(given),
                )
            }
            Kind::FirstRows => row.then(Function::LessOrEqual, [so_many()?]),
            Kind::LastRows => row.then(
                Function::Greater,
                [rows.then(Function::Subtract, [so_many()?])],
            ),
            Kind::EveryNth => {
                let period = Formula::count(ordinal(&first.text).ok_or(Failure::Misread)?);
                let options = [("The last of each run", 0), ("The first row", 1)];
                let start = self.choose("Which row should the counting pick first?", options)?;
                row.then(Function::Mod, [period])
                    .then(Function::Equal, [Formula::count(start)])
            }
            Kind::Every | Kind::Any | Kind::No => {
                let test = self.test(first)?;
                self.set_window(node)?;
                // Rows that share the tested column all fare alike, so this is a test of each row.
                if self
                    .step
                    .per
                    .as_ref()
                    .is_some_and(|per| !per.is_empty() && *per == test.columns())
                {
                    self.step.per = None;
                    return Ok(if node.kind == Kind::No {
                        negate(test)
                    } else {
                        test
                    });
                }
                match node.kind {
                    Kind::Every => test
                        .then(Function::Coalesce, [Formula::value(false)])
                        .then(Function::All, []),
                    Kind::Any => test.then(Function::Any, []),
                    _ => test
                        .then(Function::CountIf, [])
                        .then(Function::Equal, [Formula::count(0)]),
                }
            }
            Kind::FoundIn => self.found_test(node)?,
            Kind::Significant => Formula::column("significant"),
            _ => self.shape_test(node)?,
        })
    }

    fn tests(&mut self, node: &Node) -> Lowered<Vec<Formula>> {
        node.children.iter().map(|child| self.test(child)).collect()
    }

    /// A test for a step's `only`, which has no groups of its own.
    pub(super) fn row_test(&mut self, node: &Node) -> Lowered<Formula> {
        let test = self.test(node)?;
        if self.step.per.as_ref().is_some_and(|per| !per.is_empty()) {
            return self.add_scaffolding("chosen", test).map(Formula::column);
        }
        self.step.per = None;
        Ok(test)
    }

    /// The condition on which a whole step happens, and the table that it is about if that is another.
    pub(super) fn condition_of_step(&mut self, node: &Node) -> Lowered<(Formula, Option<String>)> {
        let steps = &self.scope.script.steps;
        let earlier = || {
            steps.iter().rev().chain(
                self.request
                    .previous
                    .into_iter()
                    .flat_map(|script| script.steps.iter().rev()),
            )
        };
        if node.kind == Kind::Otherwise {
            let last = earlier()
                .find(|step| step.when.is_some())
                .ok_or(Failure::Misread)?;
            let when = last.when.clone().ok_or(Failure::Misread)?;
            let is_of_rows = last.when_table.is_none() && !when.spans_rows();
            return Ok((
                negate(if is_of_rows {
                    when.then(Function::Any, [])
                } else {
                    when
                }),
                last.when_table.clone(),
            ));
        }
        let is_statistical = node
            .walk()
            .iter()
            .any(|inner| matches!(inner.kind, Kind::Significant | Kind::PValue));
        let is_test = |step: &&Step| matches!(step.action, Action::Test(_));
        let result = earlier()
            .find(is_test)
            .and_then(|step| step.into.clone())
            .filter(|_| is_statistical);
        if is_statistical && result.is_none() {
            return Err(Failure::cannot(
                "There is no statistical test for that to depend on. Ask for the test first.",
            ));
        }
        let test = self.test(node)?;
        (self.step.per, self.step.subject) = (None, None);
        Ok((test, result))
    }

    fn blank_test(&mut self, node: &Node) -> Lowered<Formula> {
        let is_unsaid = node.children.iter().all(|child| child.kind == Kind::Unsaid);
        let known = self
            .step
            .subject
            .clone()
            .or(self.step.this.clone())
            .filter(|_| is_unsaid && !node.children.is_empty());
        let columns = match known {
            Some(column) => vec![column],
            None if is_unsaid || node.has(Kind::AllCols) => {
                return Ok(match node.kind {
                    Kind::Blank => Formula::call(Function::BlankCount, [])
                        .then(Function::Greater, [Formula::count(0)]),
                    _ => Formula::call(Function::BlankShare, [])
                        .then(Function::Equal, [Formula::count(1)]),
                });
            }
            // "Who has not replied" is about a column that has gaps, whatever it is called.
            None => match self.selection(node, Profile::any) {
                Err(Failure::Absent { .. }) => {
                    self.selection(node, |column| column.has_blanks)?.columns
                }
                selection => selection?.columns,
            },
        };
        // Those "without a pet" may be the rows that say so.
        let says_none = |column: &std::rc::Rc<Profile>| {
            !column.has_blanks
                && ["none", "no"]
                    .iter()
                    .any(|word| column.spellings(word).is_some())
        };
        if columns.iter().any(says_none) {
            self.doubt(doubt::REAL);
        }
        let each = columns
            .iter()
            .map(|column| column.cell().then(Function::IsBlank, []));
        Ok(if node.kind == Kind::Blank {
            Formula::any(each)
        } else {
            Formula::all(each)
        })
    }

    fn text_test(&mut self, node: &Node) -> Lowered<Formula> {
        let values = value_nodes(node);
        let (subject, parts) = values.split_first().ok_or(Failure::Misread)?;
        let is_unknown = subject.kind == Kind::Col
            && crate::link::columns(&subject.text, &self.step.sheet).is_empty();
        let is_held = || {
            self.step
                .sheet
                .columns
                .iter()
                .any(|column| column.holds_part(&parts[0].text))
        };
        let text = if subject.kind == Kind::Unsaid && self.step.subject.is_none()
            || is_unknown && is_held()
        {
            self.doubt(if is_unknown { doubt::REAL } else { 1.0 });
            let part = self.sign_or_text(parts[0]);
            let holding = self.step.sheet.such(|column| column.holds_part(&part));
            if holding.is_empty() {
                return Err(self.absent(&part));
            }
            self.pick(&format!("In which column should it be “{part}”?"), holding)?
                .cell()
        } else {
            self.text(subject)?
        };
        let (function, pattern) = match node.kind {
            Kind::Starts => (Function::StartsWith, "^{}"),
            Kind::Ends => (Function::EndsWith, "{}$"),
            _ => (Function::Contains, "{}"),
        };
        let each = parts.iter().map(|leaf| {
            match LEXICON
                .class(&leaf.text)
                .filter(|_| !self.is_word_of_cells(leaf))
            {
                Some(class) => text.clone().then(
                    Function::RegexMatch,
                    [Formula::value(pattern.replace("{}", class).as_str())],
                ),
                None => text
                    .clone()
                    .then(function, [Formula::value(self.sign_or_text(leaf).as_str())]),
            }
        });
        Ok(Formula::any(each.collect_vec()))
    }

    /// Whether a leaf such as "dash" is meant as that word, and not as the sign.
    pub(super) fn is_word_of_cells(&self, leaf: &Node) -> bool {
        let column = self.step.subject.as_ref().or(self.step.this.as_ref());
        self.is_quoted(leaf) || column.is_some_and(|column| column.holds_part(&leaf.text))
    }

    pub(super) fn sign_or_text(&self, leaf: &Node) -> String {
        match LEXICON
            .character(&leaf.text)
            .filter(|_| !self.is_word_of_cells(leaf))
        {
            Some(sign) => sign.to_owned(),
            None => self.literal(leaf),
        }
    }

    /// "Incumbents" may be a yes-or-no column, a column that is filled in, or a value.
    fn yes_test(&mut self, node: &Node) -> Lowered<Formula> {
        let leaf = node.children.first().unwrap_or(node);
        let said = leaf.text.to_lowercase();
        let stems = ["", "un", "non-", "non ", "non", "in", "dis", "not "]
            .into_iter()
            .filter_map(|prefix| said.strip_prefix(prefix));
        let linked = stems
            .map(|stem| (stem.len(), self.linked_columns(stem, Profile::is_flag)))
            .find(|(_, linked)| !linked.is_empty());
        let is_held = self
            .step
            .sheet
            .columns
            .iter()
            .any(|column| !column.is_flag() && column.spellings(&said).is_some());
        let column = match linked {
            _ if leaf.kind != Kind::Col => self.column(node, Profile::is_flag)?,
            Some((_, linked)) if linked[0].is_flag() || !is_held => {
                self.pick(&format!("Which column do you mean by “{said}”?"), linked)?
            }
            _ => {
                // A denial may be in the tree, in the word, or in both.
                self.doubt(if said.starts_with("un") || said.starts_with("non") {
                    doubt::GRAVE
                } else {
                    doubt::SLIGHT
                });
                return self.value_test(None, &[leaf]);
            }
        };
        self.step.subject = Some(column.clone());
        if !column.is_flag() {
            self.doubt(if column.has_blanks {
                doubt::SLIGHT
            } else {
                doubt::GRAVE
            });
            return Ok(column.cell().then(Function::NotBlank, []));
        }
        Ok(flag_test(&column, true))
    }
}

pub(super) fn is_multiple(value: Formula, step: Formula) -> Formula {
    (value.then(Function::Mod, [step])).then(Function::Equal, [Formula::count(0)])
}

fn flag_test(column: &Profile, wanted: bool) -> Formula {
    match column.kind {
        Type::Boolean => column
            .cell()
            .then(Function::Equal, [Formula::value(wanted)]),
        Type::Integer => column
            .cell()
            .then(Function::Equal, [Formula::count(usize::from(wanted))]),
        _ => column
            .cell()
            .then(Function::YesNo, [])
            .then(Function::Equal, [Formula::value(wanted)]),
    }
}
