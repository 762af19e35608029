//! A frame is a node of the flow, with pandas' index beside it.

use std::rc::Rc;

use itertools::Itertools;
use reins_script::steps::CreateTable;
use reins_script::{Formula, Function, Step};

use super::formulas::lit;
use super::kind::{Dtype, Kind, Missing, Null};
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, Refused, refuse, stops, unknown};
use crate::flow::{ColId, LEVEL, Labelled, NodeId, plain};
use crate::python::Expr;

#[derive(Clone)]
pub(super) struct Frame {
    pub node: NodeId,
    pub index: Vec<Level>,
    /// Inside a function that runs for each group: its keys.
    pub per: Vec<ColId>,
}

#[derive(Clone)]
pub(super) struct Level {
    pub name: Option<String>,
    pub labels: Labels,
}

/// What a level of an index holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Labels {
    /// Where each row was among these rows.
    Position(NodeId),
    Column(ColId),
    /// Labels that this reshape did not carry along.
    Lost(NodeId),
}

impl Frame {
    /// On a node that makes rows, which are numbered from 0.
    pub fn new(node: NodeId) -> Frame {
        Frame {
            node,
            index: vec![Level {
                name: None,
                labels: Labels::Position(node),
            }],
            per: Vec::new(),
        }
    }

    pub fn at(&self, node: NodeId) -> Frame {
        Frame {
            node,
            ..self.clone()
        }
    }

    pub fn has_index_of(&self, other: &Frame) -> bool {
        self.index
            .iter()
            .map(|it| it.labels)
            .eq(other.index.iter().map(|it| it.labels))
    }
}

/// A label with as many levels as the others have.
pub(super) fn padded(label: &str, others: &Labelled) -> String {
    let levels = |label: &str| label.matches(LEVEL).count();
    let wanted = others.first().map_or(0, |(first, _)| levels(first));
    label
        .chars()
        .chain(std::iter::repeat_n(
            LEVEL,
            wanted.saturating_sub(levels(label)),
        ))
        .collect()
}

impl Interpreter<'_> {
    pub(super) fn shown(&self, frame: &Frame) -> Labelled {
        self.flow[frame.node].columns.clone()
    }

    pub(super) fn labels(&self, frame: &Frame) -> Vec<String> {
        self.shown(frame)
            .into_iter()
            .map(|(label, _)| label)
            .collect()
    }

    pub(super) fn find(&self, frame: &Frame, label: &str) -> Option<ColId> {
        let shown = &self.flow[frame.node].columns;
        let label = padded(label, shown);
        shown
            .iter()
            .find(|(known, _)| *known == label)
            .map(|(_, id)| *id)
    }

    fn id(&self, frame: &Frame, label: &str) -> R<ColId> {
        self.find(frame, label).map_or_else(
            || stops(format!("there is no column “{}”", plain(label))),
            Ok,
        )
    }

    pub(super) fn column(&mut self, frame: &Frame, label: &str) -> R<Series> {
        let series = self.series_of(frame, self.id(frame, label)?)?;
        Ok(Series {
            name: Some(label.to_owned()),
            ..series
        })
    }

    pub(super) fn columns(&mut self, frame: &Frame, labels: &[String]) -> R<Vec<Series>> {
        labels
            .iter()
            .map(|label| self.column(frame, label))
            .collect()
    }

    pub(super) fn all_columns(&mut self, frame: &Frame) -> R<Vec<Series>> {
        self.columns(frame, &self.labels(frame))
    }

    /// A column, or else a level of the index.
    pub(super) fn column_or_level(&mut self, frame: &Frame, label: &str) -> R<Series> {
        let level = frame
            .index
            .iter()
            .find(|level| level.name.as_deref() == Some(label));
        match level.filter(|_| self.find(frame, label).is_none()) {
            Some(level) => self.level(frame, level),
            None => self.column(frame, label),
        }
    }

    /// The same rows with these columns. `is_listed` says that the code chose their order.
    pub(super) fn showing(
        &mut self,
        frame: &Frame,
        mut columns: Labelled,
        is_listed: bool,
    ) -> R<Frame> {
        if let Some(name) = columns
            .iter()
            .map(|(label, _)| plain(label))
            .duplicates()
            .next()
        {
            return unknown(format!("two columns that are both named “{name}”"));
        }
        for at in 0..columns.len() {
            let (label, id) = columns[at].clone();
            if columns[..at].iter().any(|(_, known)| *known == id) {
                columns[at].1 = self.flow.compute(frame.node, id.formula(), &[], &label);
                self.kinds.insert(columns[at].1, self.kinds[&id].clone());
            }
        }
        match columns == self.flow[frame.node].columns {
            true => Ok(frame.clone()),
            false => Ok(frame.at(self.flow.view(frame.node, columns, is_listed))),
        }
    }

    pub(super) fn select(&mut self, frame: &Frame, labels: &[String]) -> R<Frame> {
        let shown = self.shown(frame);
        let columns = labels
            .iter()
            .map(|label| Ok((padded(label, &shown), self.id(frame, label)?)));
        let columns = columns.collect::<R<_>>()?;
        self.showing(frame, columns, true)
    }

    pub(super) fn without(&mut self, frame: &Frame, labels: &[String]) -> R<Frame> {
        let gone = labels
            .iter()
            .map(|label| self.id(frame, label))
            .collect::<R<Vec<_>>>()?;
        let kept = self
            .shown(frame)
            .into_iter()
            .filter(|(_, id)| !gone.contains(id));
        self.showing(frame, kept.collect(), false)
    }

    pub(super) fn relabel(&mut self, frame: &Frame, labels: Vec<String>) -> R<Frame> {
        let shown = self.shown(frame);
        if labels.len() != shown.len() {
            return stops(format!(
                "it gives {} names to {} columns",
                labels.len(),
                shown.len()
            ));
        }
        self.showing(
            frame,
            labels
                .into_iter()
                .zip(shown.into_iter().map(|(_, id)| id))
                .collect(),
            false,
        )
    }

    /// The column that a series is, if nothing was done to it.
    pub(super) fn untouched(&self, series: &Series) -> Option<ColId> {
        let id =
            ColId::of(&series.formula).or_else(|| ColId::named(series.formula.typed_text()?))?;
        (self.kinds.get(&id) == Some(&series.kind)).then_some(id)
    }

    /// Each series takes the place of the column with its label, or goes at the end.
    pub(super) fn with_columns(&mut self, frame: &Frame, new: Vec<(String, Series)>) -> R<Frame> {
        let mut columns = self.shown(frame);
        for (label, series) in new {
            let (label, series) = (padded(&label, &columns), self.align(&series, frame)?);
            let at = columns.iter().position(|(known, _)| *known == label);
            let id = match self.untouched(&series).filter(|id| {
                columns
                    .iter()
                    .positions(|it| it.1 == *id)
                    .all(|own| Some(own) == at)
            }) {
                Some(id) => id,
                None => self.define(&series, &label)?,
            };
            match at {
                Some(at) => columns[at].1 = id,
                None => columns.push((label, id)),
            }
        }
        self.showing(frame, columns, false)
    }

    /// A value for each of a frame's rows.
    pub(super) fn in_rows(&mut self, value: &Val, frame: &Frame) -> R<Series> {
        let value = match value {
            Val::Frame(_) => match self.all_columns(&value.frame()?)?.as_slice() {
                [only] => only.clone().into(),
                _ => return stops("it puts several columns in one"),
            },
            Val::Series(cell) if cell.shape == Shape::Cell => {
                return unknown("one row's value for a whole column");
            }
            other => other.clone(),
        };
        self.operand(&value, &Series::on(frame, Shape::Labelled))
    }

    pub(super) fn with_column(&mut self, frame: &Frame, label: &str, value: &Val) -> R<Frame> {
        if self.is_void(frame) {
            return self.frame_of(vec![(label.to_owned(), value.clone())]);
        }
        let series = self.in_rows(value, frame)?;
        self.warn_of_overwriting(frame, label, &series);
        self.with_columns(frame, vec![(label.to_owned(), series)])
    }

    /// Does the same to every column.
    pub(super) fn each_column(
        &mut self,
        frame: &Frame,
        mut change: impl FnMut(&mut Self, &Series) -> R<Series>,
    ) -> R<Frame> {
        let mut new = Vec::new();
        for series in self.all_columns(frame)? {
            new.push((series.hint().to_owned(), change(self, &series)?));
        }
        self.with_columns(frame, new)
    }

    /// Whether it is `pd.DataFrame()`, which takes the rows of whatever is put in it.
    pub(super) fn is_void(&self, frame: &Frame) -> bool {
        self.flow.height(frame.node) == 0 && self.flow[frame.node].columns.is_empty()
    }

    /// A frame with no columns.
    pub(super) fn blank_rows(&mut self, rows: usize) -> R<Frame> {
        let create = CreateTable {
            rows,
            names: vec!["_".to_owned()],
        };
        let frame = Frame::new(self.flow.reshape(&[], Step::new("", create))?);
        self.showing(&frame, Vec::new(), false)
    }

    pub(super) fn unit(&mut self) -> R<Frame> {
        if self.unit.is_none() {
            self.unit = Some(self.blank_rows(1)?.node);
        }
        self.unit
            .map_or_else(|| unknown("a constant"), |node| Ok(Frame::new(node)))
    }

    /// A list with one item for each row.
    pub(super) fn listed_column(&mut self, items: &[Val], frame: &Frame) -> R<Series> {
        if items.len() != self.flow.height(frame.node) || !frame.per.is_empty() {
            return stops("a list is not as long as the table");
        }
        let row = Formula::call(Function::Row, []);
        let arms = (1..)
            .zip(items)
            .map(|(at, item): (i64, _)| (fx!("a = b", row, lit(at)), item.clone()));
        self.cases(
            &Series::on(frame, Shape::Positional),
            arms.collect(),
            &Val::NAN,
        )
    }

    /// `pd.DataFrame` of a dictionary.
    pub(super) fn frame_of(&mut self, columns: Vec<(String, Val)>) -> R<Frame> {
        let rows_of = |(_, value): &(String, Val)| match value {
            Val::Series(it) if it.shape == Shape::Labelled => Some((0, it.frame.clone())),
            Val::Series(it) | Val::Listed(it) if !it.is_single() => Some((1, it.frame.clone())),
            Val::Index(frame) => Some((1, frame.clone())),
            _ => None,
        };
        let listed = columns
            .iter()
            .find_map(|(_, value)| value.is_sequence().then(|| value.items()));
        let base = match (
            columns
                .iter()
                .filter_map(rows_of)
                .min_by_key(|(rank, _)| *rank),
            listed,
        ) {
            (Some((0, frame)), _) => frame,
            (Some((_, frame)), _) => self.renumbered(&frame),
            (None, Some(items)) => self.blank_rows(items?.len())?,
            (None, None) if columns.is_empty() => self.blank_rows(0)?,
            (None, None) => return unknown("a table of single values with no rows"),
        };
        let mut labelled = Vec::new();
        for (label, value) in columns {
            if let Some((0, own)) = rows_of(&(String::new(), value.clone()))
                && !(self.has_same_rows(&own, &base) && own.has_index_of(&base)
                    || self.has_labels_of(&base, &own)?)
            {
                return unknown("a table of series with different rows");
            }
            let series = self.in_rows(&value, &base)?;
            let id = self
                .untouched(&series)
                .map_or_else(|| self.define(&series, &label), Ok)?;
            labelled.push((label, id));
        }
        self.showing(&base, labelled, false)
    }

    pub(super) fn series_frame(&mut self, series: &Series, label: &str) -> R<Frame> {
        let id = self
            .untouched(series)
            .map_or_else(|| self.define(series, label), Ok)?;
        self.showing(&series.frame, vec![(label.to_owned(), id)], false)
    }

    pub(super) fn carried(&self, id: ColId, adds_blanks: bool) -> Kind {
        self.kinds
            .get(&id)
            .cloned()
            .unwrap_or_default()
            .carried(adds_blanks)
    }

    /// Gives a new column the dtype that pandas does, which depends on whether it has blanks.
    pub(super) fn adopt(&mut self, node: NodeId, id: ColId, mut kind: Kind) -> R<()> {
        let has_blanks = self
            .flow
            .cells(id, node)?
            .text()
            .iter()
            .any(|cell| cell.is_none_or(str::is_empty));
        match &kind.dtype {
            _ if !has_blanks => kind.missing = Missing::Blank,
            Dtype::Int if kind.null != Null::Na => kind.dtype = Dtype::Float,
            Dtype::Bool if kind.null != Null::Na => kind.dtype = Dtype::Flag,
            _ => {}
        }
        self.kinds.insert(
            id,
            Kind {
                infinite: None,
                ..kind
            },
        );
        Ok(())
    }

    /// Runs a reshaping step. Its result's columns get these labels and kinds, in order.
    pub(super) fn reshaped(
        &mut self,
        inputs: &[&Frame],
        step: Step,
        columns: Vec<(String, Kind)>,
    ) -> R<Frame> {
        if self.is_in_group || self.rowwise.is_some() {
            return unknown("reshaping inside a function on groups or rows");
        }
        for frame in inputs {
            self.require_finite_columns(frame)?;
        }
        let frame = Frame::new(
            self.flow
                .reshape(&inputs.iter().map(|it| it.node).collect_vec(), step)?,
        );
        let (labels, kinds): (Vec<String>, Vec<Kind>) = columns.into_iter().unzip();
        for ((_, id), kind) in self.shown(&frame).into_iter().zip(kinds) {
            self.adopt(frame.node, id, kind)?;
        }
        self.relabel(&frame, labels)
    }

    /// The labels and kinds of a frame's columns, for `reshaped`.
    pub(super) fn carried_columns(&self, frame: &Frame, adds_blanks: bool) -> Vec<(String, Kind)> {
        self.shown(frame)
            .into_iter()
            .map(|(label, id)| (label, self.carried(id, adds_blanks)))
            .collect()
    }

    /// Makes every variable that holds `old` hold `new`.
    pub(super) fn replace_in_place(&mut self, old: &Val, new: Val) -> R<()> {
        if self.rowwise.is_some() {
            return unknown("changing a table inside code that runs for each row");
        }
        match old {
            Val::Frame(held) => {
                let frame = new.frame()?;
                if let Some(name) = self.flow[old.frame()?.node].variable.clone() {
                    self.flow.name_node(frame.node, &name);
                }
                *held.borrow_mut() = Ok(frame);
                self.latest = Some((held.clone(), self.flow.lines.clone()));
            }
            Val::Series(held) => {
                let variables = self
                    .scopes
                    .iter_mut()
                    .flat_map(|scope| scope.variables.values_mut());
                let holders = variables
                    .filter(|it| matches!(it, Val::Series(it) if Rc::ptr_eq(it, held)))
                    .collect_vec();
                if holders.is_empty() {
                    return refuse("This changes a copy of a column.");
                }
                holders.into_iter().for_each(|holder| *holder = new.clone());
            }
            other => return other.unexpected(),
        }
        Ok(())
    }

    /// The frame after a refused assignment to one column, so that later lines can be judged.
    pub(super) fn spoil_column(&mut self, target: &Expr, refused: &Refused) -> R<Frame> {
        let Expr::Index(owner, key) = target else {
            return Err(refused.clone());
        };
        let (owner, key) = match (&**owner, &**key) {
            (Expr::Attribute(owner, _), Expr::Tuple(keys)) if keys.len() == 2 => {
                (&**owner, &keys[1])
            }
            both => both,
        };
        let (frame, labels) = (self.eval(owner)?.frame()?, self.eval(key)?.labels()?);
        let mut columns = self.shown(&frame);
        for label in labels {
            let id = self.flow.compute(frame.node, Formula::BLANK, &[], &label);
            self.kinds
                .insert(id, Kind::of(Dtype::Unknown(refused.clone())));
            match columns.iter_mut().find(|(known, _)| *known == label) {
                Some(column) => column.1 = id,
                None => columns.push((label, id)),
            }
        }
        self.showing(&frame, columns, false)
    }
}
