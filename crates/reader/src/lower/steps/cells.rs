//! Changes columns in place. A change that has a step of its own gets that step.

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::Function;
use reins_script::steps::{
    Case, ChangeCase, ChangeZone, Convert, DateForm, Direction, Format, Pad, Replace, Round,
    SetColumns, Target, Trim,
};
use reins_script::{Action, Columns, Formula, Value};

use super::new_columns::blanks_as_zero;
use crate::lower::columns::Want;
use crate::lower::families::Selection;
use crate::lower::value::Precision;
use crate::lower::{Lowering, column_nodes, doubt, option};
use crate::profile::{Nature, Profile};
use crate::refusal::{Failure, Lowered};

/// The kind of column that a change is for.
pub(in crate::lower) fn suited_to(change: &Node) -> Want {
    match change.kind {
        Kind::Rounded
        | Kind::Times
        | Kind::Over
        | Kind::Abs
        | Kind::AsFraction
        | Kind::MadeNegative
        | Kind::Negated
        | Kind::AtMost
        | Kind::AtLeast
        | Kind::InUnit
        | Kind::Zero => Profile::is_measure,
        Kind::AsNumber | Kind::AsWhole => Profile::is_number,
        Kind::Plus | Kind::Minus => Profile::is_ordered,
        Kind::AsDate | Kind::DatePart => Profile::is_date,
        Kind::Formatted
            if change
                .all(Kind::Val)
                .all(|leaf| crate::lower::value::date_pattern(&leaf.text).is_some()) =>
        {
            Profile::is_date
        }
        Kind::Upper
        | Kind::Lower
        | Kind::Title
        | Kind::SentenceCase
        | Kind::Trimmed
        | Kind::Squeezed
        | Kind::Unaccented
        | Kind::Without => Profile::is_text,
        _ => Profile::any,
    }
}

impl Lowering<'_> {
    pub(super) fn set(&mut self, node: &Node) -> Lowered<()> {
        let change = option(node, Kind::To).ok_or(Failure::Misread)?;
        if self.round_filler(node, change)? {
            return Ok(());
        }
        let want = suited_to(change);
        let is_unsaid = column_nodes(node)
            .iter()
            .all(|column| column.kind == Kind::Unsaid);
        let mut selection = match self.holders_of(change).filter(|_| is_unsaid) {
            Some(holders) => Selection::of(vec![self.pick("Which column do you mean?", holders)?]),
            None if is_unsaid
                && matches!(change.kind, Kind::Trimmed | Kind::Squeezed)
                && self.focus.is_empty() =>
            {
                self.select(&[], want)?
            }
            None => self.selection(node, want)?,
        };
        if selection.is_sweeping()
            && selection.columns.iter().any(|column| !want(column))
            && !matches!(change.kind, Kind::Trimmed | Kind::Squeezed)
        {
            selection = Selection::of(
                selection
                    .columns
                    .into_iter()
                    .filter(|column| want(column))
                    .collect(),
            );
        }
        let first = selection.columns.first().ok_or(Failure::Misread)?;
        (self.step.this, self.step.subject) = (Some(Rc::clone(first)), Some(Rc::clone(first)));
        if let Some(test) = option(node, Kind::Where) {
            if selection.columns.len() > 1
                && test
                    .walk()
                    .iter()
                    .any(|inner| matches!(inner.kind, Kind::This | Kind::It))
            {
                return self.set_each(node, &selection);
            }
            self.step.only = Some(self.row_test(test)?);
        }
        self.change(change, &selection, node.has(Kind::BlanksAsZero))
    }

    /// A change on a condition about each cell is a step for each column.
    fn set_each(&mut self, node: &Node, selection: &Selection) -> Lowered<()> {
        let rest = node
            .children
            .iter()
            .filter(|child| !matches!(child.kind.class(), "Column" | "Columns"));
        selection.columns.iter().try_for_each(|column| {
            self.step.only = None;
            self.focus = vec![column.name.clone()];
            self.set(&Node::new(
                Kind::Set,
                [Node::new(Kind::It, Vec::new())]
                    .into_iter()
                    .chain(rest.clone().cloned())
                    .collect(),
            ))
        })
    }

    /// Where no column is said, what is to be taken out or written may tell.
    fn holders_of(&self, change: &Node) -> Option<Vec<Rc<Profile>>> {
        let holders = match change.kind {
            Kind::Val => self
                .step
                .sheet
                .such(|column| column.spellings(&change.text).is_some()),
            Kind::Without => self.step.sheet.such(|column| {
                change
                    .all(Kind::Val)
                    .any(|leaf| column.is_text() && column.holds_part(&self.separator(leaf)))
            }),
            Kind::AsNumber => self
                .step
                .sheet
                .such(|column| column.nature == Nature::Amount),
            _ => Vec::new(),
        };
        Some(holders).filter(|holders| !holders.is_empty())
    }

    pub(super) fn change(
        &mut self,
        change: &Node,
        selection: &Selection,
        zeroes: bool,
    ) -> Lowered<()> {
        let columns = selection.said.clone();
        let is_cell = |inner: &Node| {
            matches!(inner.kind, Kind::This | Kind::It | Kind::Unsaid)
                || inner.kind == Kind::Col
                    && selection.columns.len() == 1
                    && crate::link::columns(&inner.text, &self.step.sheet)
                        .first()
                        .is_some_and(|(_, column)| column.name == selection.columns[0].name)
        };
        if let Some(inner) = change.children.first().filter(|_| has_own_step(change)) {
            if is_cell(inner) {
                return self.change_by_own_step(change, selection);
            }
            // "Trim and lowercase" is two steps.
            if has_own_step(inner)
                && inner.walk().iter().any(|inner| inner.kind == Kind::This)
                && self.step.only.is_none()
            {
                self.change(inner, selection, zeroes)?;
                let fresh = selection
                    .columns
                    .iter()
                    .filter_map(|column| self.step.sheet.column(&column.name))
                    .cloned()
                    .collect();
                return self.change_by_own_step(
                    change,
                    &Selection {
                        said: columns,
                        columns: fresh,
                    },
                );
            }
        }
        self.change_by_formula(change, selection, zeroes)
    }

    fn change_by_formula(
        &mut self,
        change: &Node,
        selection: &Selection,
        zeroes: bool,
    ) -> Lowered<()> {
        let mut this = Rc::clone(&selection.columns[0]);
        if selection.columns.len() > 1 {
            Rc::make_mut(&mut this).name = "cell".to_owned();
        }
        (self.step.this, self.step.subject) = (Some(Rc::clone(&this)), Some(Rc::clone(&this)));
        let formula = self.cell_value(change, Some(&this))?;
        // One value over a whole column is seldom meant.
        let wipes = formula.columns().is_empty()
            && !formula.uses_other_rows()
            && self.step.only.is_none()
            && !this.cells.is_empty();
        self.doubt(if wipes { doubt::REAL } else { 1.0 });
        self.step.subject = Some(Rc::clone(&selection.columns[0]));
        self.set_to_formula(
            selection.said.clone(),
            if zeroes {
                blanks_as_zero(&formula)
            } else {
                formula
            },
        )
    }

    pub(super) fn set_to_formula(&mut self, columns: Columns, formula: Formula) -> Lowered<()> {
        // Its own step stops at a time that the clocks skipped, where the formula leaves a blank.
        if let Formula::Call(Function::InZone, arguments) = &formula
            && let [Formula::Column(_), Formula::Value(to), from @ ..] = &arguments[..]
        {
            let from = from
                .first()
                .and_then(|from| from.evaluate(|_| Value::Blank).ok());
            return self.emit(ChangeZone {
                columns,
                from: from.map(|zone| zone.to_string()),
                to: to.to_string(),
            });
        }
        let (per, order) = self.take_window();
        self.emit(SetColumns {
            columns,
            formula,
            per,
            order,
        })
    }

    fn change_by_own_step(&mut self, change: &Node, selection: &Selection) -> Lowered<()> {
        let (columns, first) = (selection.said.clone(), Rc::clone(&selection.columns[0]));
        (self.step.this, self.step.subject) = (Some(Rc::clone(&first)), Some(Rc::clone(&first)));
        let case = |case: Case| {
            ChangeCase {
                columns: columns.clone(),
                case,
            }
            .into()
        };
        let convert = |to: Target| Convert {
            columns: columns.clone(),
            to,
            decimal_comma: change.has(Kind::DecimalComma),
            ..Default::default()
        };
        let action: Action = match change.kind {
            Kind::Upper => case(Case::Upper),
            Kind::Lower => case(Case::Lower),
            Kind::Title => case(Case::Title),
            Kind::SentenceCase => case(Case::Sentence),
            Kind::Trimmed | Kind::Squeezed => Trim {
                inside: change.kind == Kind::Squeezed,
                columns,
            }
            .into(),
            Kind::Padded => {
                let (width, filler) = self.padding(change)?;
                Pad {
                    columns,
                    width,
                    filler,
                    right: change.has(Kind::AtEnd),
                }
                .into()
            }
            Kind::Without
                if first.nature == Nature::Amount && self.leaves_bare_numbers(change, &first) =>
            {
                Convert {
                    strip: first.is_percent(),
                    ..convert(Target::Number)
                }
                .into()
            }
            Kind::Without => {
                let (pattern, sign) = (
                    self.unwanted(change)?,
                    self.sign_or_text(&change.children[1]),
                );
                let is_plain = pattern == regex::escape(&sign).replace(r"\-", "-");
                Replace {
                    pattern: !is_plain,
                    find: if is_plain { sign } else { pattern },
                    with: String::new(),
                    columns,
                    any_case: false,
                }
                .into()
            }
            Kind::Rounded => match self.precision(change)? {
                Precision::Places(places) => {
                    let direction = if change.has(Kind::Up) {
                        Direction::Up
                    } else if change.has(Kind::Down) {
                        Direction::Down
                    } else {
                        Direction::Nearest
                    };
                    Round {
                        columns,
                        direction,
                        places,
                    }
                    .into()
                }
                Precision::Multiple(_) => return self.change_by_formula(change, selection, false),
            },
            Kind::AsWhole
                if selection.columns.iter().any(|column| {
                    column
                        .sorted()
                        .iter()
                        .filter_map(Value::as_decimal)
                        .any(|number| !number.is_integer())
                }) =>
            {
                let direction = self.choose(
                    "What should happen to the decimals?",
                    [
                        ("Round to the nearest", Direction::Nearest),
                        ("Round down", Direction::Down),
                    ],
                )?;
                Round {
                    columns,
                    direction,
                    places: 0,
                }
                .into()
            }
            Kind::AsNumber | Kind::AsWhole => {
                let has_digits = first.cells.is_empty()
                    || first
                        .cells
                        .iter()
                        .any(|cell| cell.contains(|letter: char| letter.is_ascii_digit()));
                self.doubt(if has_digits && !first.is_date() {
                    1.0
                } else {
                    doubt::GRAVE
                });
                let strip = selection.columns.iter().all(|column| column.is_percent());
                Convert {
                    strip,
                    ..convert(if change.kind == Kind::AsWhole {
                        Target::WholeNumber
                    } else {
                        Target::Number
                    })
                }
                .into()
            }
            Kind::AsText => convert(Target::Text).into(),
            Kind::AsYesNo => convert(Target::YesNo).into(),
            Kind::AsDate => Convert {
                order: stated_order(change),
                ..convert(Target::Date)
            }
            .into(),
            _ if first.is_text() && !first.is_ordered() => {
                return self.change_by_formula(change, selection, false);
            }
            _ => {
                let pattern = self.pattern(change, first.nature)?;
                let order = if change.has(Kind::Val) {
                    stated_order(change)
                } else {
                    DateForm::Unstated
                };
                if first.nature == Nature::DateText
                    || order != DateForm::Unstated && first.column.reading().doubt.is_some()
                {
                    self.prepare(Convert {
                        order,
                        ..convert(Target::Date)
                    })?;
                }
                Format { columns, pattern }.into()
            }
        };
        self.emit(action)
    }

    /// Whether the signs that a `without` names are all that stands around a column's numbers.
    fn leaves_bare_numbers(&self, change: &Node, column: &Profile) -> bool {
        let signs = change
            .all(Kind::Val)
            .map(|leaf| self.sign_or_text(leaf).to_lowercase())
            .collect_vec();
        let bare = |cell: &String| {
            signs
                .iter()
                .fold(cell.to_lowercase(), |cell, sign| cell.replace(sign, ""))
        };
        column
            .cells
            .iter()
            .all(|cell| bare(cell).trim().parse::<f64>().is_ok())
    }
}

fn has_own_step(change: &Node) -> bool {
    use Kind::*;
    matches!(
        change.kind,
        Upper
            | Lower
            | Title
            | SentenceCase
            | Trimmed
            | Squeezed
            | Padded
            | Without
            | Rounded
            | AsNumber
            | AsWhole
            | AsText
            | AsYesNo
            | AsDate
            | Formatted
    )
}

pub(super) fn stated_order(node: &Node) -> DateForm {
    match () {
        () if node.has(Kind::DayFirst) => DateForm::DayFirst,
        () if node.has(Kind::MonthFirst) => DateForm::MonthFirst,
        () => DateForm::Unstated,
    }
}
