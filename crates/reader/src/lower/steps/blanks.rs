//! Filling blanks, and removing the rows or columns that have too many.

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::steps::{DropSparse, DropSparseColumns, Fill, Filler};
use reins_script::{Action, Amount, Columns};

use crate::literal::Quantity;
use crate::lower::families::Selection;
use crate::lower::value::Precision;
use crate::lower::{Lowering, column_nodes, doubt, option};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

impl Lowering<'_> {
    pub(super) fn fill(&mut self, node: &Node) -> Lowered<()> {
        let nodes = column_nodes(node)
            .into_iter()
            .filter(|column| column.kind != Kind::Unsaid)
            .collect_vec();
        let selection = self.select(&nodes, |column| column.has_blanks)?;
        let first = Rc::clone(selection.columns.first().ok_or(Failure::Misread)?);
        (self.step.this, self.step.subject) = (Some(Rc::clone(&first)), Some(Rc::clone(&first)));
        let (mut value, mut places) = (option(node, Kind::To), None);
        if let Some(rounded) = value.filter(|value| {
            value.kind == Kind::Rounded && value.children[0].kind.class() == "Total"
        }) && let Precision::Places(said @ 0..) = self.precision(rounded)?
        {
            (value, places) = (rounded.children.first(), Some(said as usize));
        }
        let with = match value {
            Some(value) => self.filler(value, &selection)?,
            None if node.has(Kind::Down) => Filler::Previous,
            None if node.has(Kind::Up) => Filler::Next,
            None if node.has(Kind::Interpolate) => Filler::Interpolation,
            None => self.ask_filler(&selection)?,
        };
        // A label that is written once stands at the end that is filled from.
        let is_blank =
            |row: usize| row < first.column.len() && first.column.cell(row).trim().is_empty();
        let (starts_blank, ends_blank) =
            (is_blank(0), is_blank(first.column.len().saturating_sub(1)));
        if with == Filler::Next && !starts_blank
            || with == Filler::Previous && starts_blank && !ends_blank
        {
            self.doubt(doubt::REAL);
        }
        if node.has(Kind::Per) {
            self.step.per = None;
            self.set_window(node)?;
        }
        if selection.is_sweeping() {
            self.step.subject = None;
        }
        let (per, order) = self.take_window();
        self.emit(Fill {
            columns: selection.said,
            with,
            per,
            order,
            places,
        })
    }

    /// In "fill them with the mean, rounded to 1 decimal", it is the mean that is rounded.
    pub(super) fn round_filler(&mut self, node: &Node, change: &Node) -> Lowered<bool> {
        let mut steps = self.scope.script.steps.clone();
        let is_own = steps.len() > self.request.waiting.script.steps.len();
        let points_back = column_nodes(node)
            .iter()
            .all(|column| matches!(column.kind, Kind::It | Kind::Unsaid));
        let Some(Action::Fill(fill)) = steps.last_mut().map(|last| &mut last.action) else {
            return Ok(false);
        };
        if !(is_own
            && points_back
            && change.kind == Kind::Rounded
            && matches!(fill.with, Filler::Mean | Filler::Median))
        {
            return Ok(false);
        }
        let Precision::Places(places @ 0..) = self.precision(change)? else {
            return Ok(false);
        };
        fill.places = Some(places as usize);
        self.rewind(&steps);
        Ok(true)
    }

    fn filler(&mut self, value: &Node, selection: &Selection) -> Lowered<Filler> {
        let own = (selection.columns.len() == 1).then(|| selection.columns[0].as_ref());
        let is_own = |inner: &Node| match inner.kind {
            Kind::Col => crate::link::columns(&inner.text, &self.step.sheet)
                .first()
                .is_some_and(|(_, column)| own.is_some_and(|own| own.name == column.name)),
            kind => matches!(kind, Kind::This | Kind::It | Kind::Unsaid | Kind::Per),
        };
        let of_itself = value.children.iter().all(is_own);
        let filler = match value.kind {
            Kind::Val => {
                return self
                    .cell_text(
                        value,
                        own.or(selection
                            .columns
                            .iter()
                            .find(|column| column.has_blanks && column.is_number())
                            .map(AsRef::as_ref)),
                    )
                    .map(Filler::Value);
            }
            Kind::Zero => return Ok(Filler::Value("0".to_owned())),
            Kind::Mean if of_itself => Filler::Mean,
            Kind::Median if of_itself => Filler::Median,
            Kind::Mode if of_itself => Filler::Mode,
            Kind::Previous if of_itself => Filler::Previous,
            Kind::Next if of_itself => Filler::Next,
            _ if own.is_none() && value.walk().iter().any(|inner| inner.kind == Kind::This) => {
                return Err(Failure::Misread);
            }
            _ => return self.cell_value(value, own).map(Filler::Formula),
        };
        self.set_window(value)?;
        Ok(filler)
    }

    fn ask_filler(&mut self, selection: &Selection) -> Lowered<Filler> {
        let value = |text: &str| Filler::Value(text.to_owned());
        let options = match selection
            .columns
            .iter()
            .any(|column| column.is_number() && (column.has_blanks || !selection.is_sweeping()))
        {
            true => vec![
                ("Fill them with the mean", Filler::Mean),
                ("Fill them with the median", Filler::Median),
                ("Fill them with 0", value("0")),
            ],
            false => vec![("Fill them with \"Unknown\"", value("Unknown"))],
        };
        let others = [
            ("Fill them with the value above", Filler::Previous),
            ("Fill them with the commonest value", Filler::Mode),
        ];
        let typed = |answer: &str| {
            (!["mean", "median", "above", "commonest"]
                .iter()
                .any(|word| answer.contains(word)))
            .then(|| value(answer.trim().trim_matches('"')))
        };
        self.choose_or(
            "What should happen to the blanks?",
            options.into_iter().chain(others),
            typed,
        )
    }

    /// The limit of a test on how many cells are blank: whether reaching it is enough, and how many.
    fn sparseness(&mut self, test: &Node, part: &str) -> Lowered<Option<(bool, Amount, Columns)>> {
        let blanks = test
            .children
            .first()
            .filter(|first| first.kind == Kind::Blanks);
        let limit = test
            .child(Kind::Val)
            .and_then(|leaf| Quantity::read(&leaf.text)?.as_amount());
        let (at_least, limit) = match (test.kind, blanks, limit) {
            (Kind::Gt | Kind::Ge, Some(_), Some(limit)) => (test.kind == Kind::Ge, limit),
            (Kind::High, Some(_), _) => (false, self.too_many_blanks(part)?),
            (Kind::Empty, ..) if part == "column" || test.children.is_empty() => {
                (true, Amount::Percent(100.into()))
            }
            (Kind::Blank, ..) if part == "column" || test.children.is_empty() => {
                (true, Amount::Count(1))
            }
            _ => return Ok(None),
        };
        let nodes = column_nodes(blanks.unwrap_or(test))
            .into_iter()
            .filter(|column| column.kind != Kind::Unsaid)
            .collect_vec();
        Ok(Some((
            at_least,
            limit,
            self.select(&nodes, Profile::any)?.said,
        )))
    }

    pub(super) fn drop_sparse_columns(&mut self, node: &Node) -> Lowered<()> {
        let Some((at_least, limit, columns)) = self.sparseness(&node.children[0], "column")? else {
            self.doubt(doubt::GRAVE);
            return Err(Failure::Misread);
        };
        self.emit(DropSparseColumns {
            at_least,
            limit,
            columns,
        })
    }

    /// Removes the rows that meet a test, if it is about how many of their cells are blank.
    pub(super) fn drop_sparse_rows(&mut self, test: &Node) -> Lowered<bool> {
        let Some((at_least, limit, columns)) = self.sparseness(test, "row")? else {
            return Ok(false);
        };
        self.emit(DropSparse {
            at_least,
            limit,
            columns,
        })
        .map(|()| true)
    }
}
