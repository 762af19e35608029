//! Reading through square brackets, with `loc` and its like.

use itertools::Itertools;
use reins_script::Formula;

use super::containers::{position, sliced};
use super::formulas::{all_of, any_of, lit};
use super::frame::Frame;
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};
use crate::flow::LEVEL;

fn is_everything(key: &Val) -> bool {
    matches!(key, Val::Slice(bounds) if bounds.iter().all(|it| !it.is_given()))
}

/// The key for the rows, and that for the columns.
pub(super) fn parted(key: &Val) -> (Val, Val) {
    match key {
        Val::Tuple(both) if both.len() == 2 => (both[0].clone(), both[1].clone()),
        rows => (
            rows.clone(),
            Val::Slice(Box::new([Val::None, Val::None, Val::None])),
        ),
    }
}

impl Interpreter<'_> {
    pub(super) fn item(&mut self, owner: &Val, key: &Val) -> R {
        match (owner, key) {
            (Val::Frame(_), Val::Series(_) | Val::Listed(_)) => {
                self.located(&owner.frame()?, key, false)
            }
            (Val::Frame(_), Val::Slice(_)) => self.located(&owner.frame()?, key, true),
            (Val::Frame(_), _) => self.columns_at(&owner.frame()?, key, false),
            (Val::Series(cell), _) if cell.is_single() => self.text_item(cell, key),
            (Val::Series(series), _) => self.series_item(
                series,
                key,
                matches!(key, Val::Slice(_)) || series.shape == Shape::Positional,
            ),
            (Val::Member(inner, name), _) => match (&**inner, name.as_str()) {
                (Val::Frame(_), "loc" | "at" | "iloc" | "iat") => {
                    self.located(&inner.frame()?, key, name.starts_with('i'))
                }
                (Val::Series(series), "loc" | "at" | "iloc" | "iat") => {
                    self.series_item(series, key, name.starts_with('i'))
                }
                (Val::Series(series), "str") => self.text_item(series, key),
                (Val::Record(fields), "iloc") => {
                    self.item(&Val::list(fields.iter().map(|it| it.1.clone())), key)
                }
                _ => owner.unexpected(),
            },
            (Val::Groups(groups), _) => self.choose_columns(groups, key),
            (Val::Modes(series), Val::Int(0)) => self.mode(series).map(Val::from),
            (Val::Match(text, pattern), _) => self.match_method(
                text,
                pattern,
                "group",
                super::arguments::Args::of([key.clone()]),
            ),
            (Val::Index(frame), Val::Series(_)) => self
                .mask(key, frame)
                .and_then(|it| self.filter(frame, &it))
                .map(Val::Index),
            (Val::Index(frame), Val::Int(_) | Val::List(_) | Val::Slice(_))
                if self.rowwise.is_none() =>
            {
                let rows = self.rows_for(frame, key, true)?;
                let chosen = self.filter(frame, &rows)?;
                match key {
                    Val::Int(_) => self
                        .index_values(&chosen)
                        .and_then(|it| self.value_at_end(&it, false))
                        .map(Val::from),
                    _ => Ok(Val::Index(chosen)),
                }
            }
            (Val::Labels(_), Val::List(_)) if matches!(key.items()?.first(), Some(Val::Int(_))) => {
                key.items()?
                    .iter()
                    .map(|at| self.item(owner, at))
                    .collect::<R<_>>()
                    .map(Val::Labels)
            }
            (Val::Record(fields), Val::Record(_)) => {
                let kept = self.flagged(fields.iter().map(|it| it.0.clone()).collect(), key)?;
                Ok(Val::Record(
                    fields
                        .iter()
                        .filter(|it| kept.contains(&it.0))
                        .cloned()
                        .collect(),
                ))
            }
            (Val::Record(_), Val::List(_)) => key
                .items()?
                .iter()
                .map(|it| Ok((it.label()?, self.item(owner, it)?)))
                .collect::<R<_>>()
                .map(Val::Record),
            (Val::Dict(_) | Val::Record(_) | Val::Mapping(_), _) => self.entry(owner, key, None),
            (Val::Str(_), Val::Int(_) | Val::Slice(_)) => {
                self.on_unit(owner, |it, cell| it.text_item(cell, key))
            }
            (Val::Labels(_), Val::Labels(_) | Val::Record(_)) => Ok(Val::Labels(
                self.flagged(owner.labels()?, key)?
                    .iter()
                    .map(|it| Val::of_label(it))
                    .collect(),
            )),
            (Val::Labels(_), Val::Slice(bounds)) => sliced(owner.items()?, bounds).map(Val::Labels),
            (_, Val::Slice(bounds)) => sliced(owner.items()?, bounds).map(Val::list),
            (_, Val::Series(_)) => self.entry(
                &Val::dict((0..).map(Val::Int).zip(owner.items()?)),
                key,
                None,
            ),
            _ => {
                let items = self.iterate(owner)?;
                Ok(items[position(key.int()?, items.len())?].clone())
            }
        }
    }

    /// The labels whose flags hold on the tables at hand.
    fn flagged(&mut self, labels: Vec<String>, flags: &Val) -> R<Vec<String>> {
        let flags = flags
            .items()?
            .iter()
            .map(|it| self.decide(it))
            .collect::<R<Vec<_>>>()?;
        match flags.len() == labels.len() {
            true => Ok(labels
                .into_iter()
                .zip(flags)
                .filter(|it| it.1)
                .map(|it| it.0)
                .collect()),
            false => stops("there is not one flag for each column"),
        }
    }

    /// The columns that a key names, and whether it names just one.
    pub(super) fn labels_for(
        &mut self,
        frame: &Frame,
        key: &Val,
        by_position: bool,
    ) -> R<(Vec<String>, bool)> {
        let labels = self.labels(frame);
        let label = |key: &Val| {
            if by_position {
                Ok(labels[position(key.int()?, labels.len())?].clone())
            } else {
                key.label()
            }
        };
        Ok(match key {
            Val::Slice(bounds) if by_position || is_everything(key) => {
                (sliced(labels, bounds)?, false)
            }
            Val::Slice(bounds) => {
                let place = |bound: &Val, more: i64| match bound.is_given() {
                    true => labels
                        .iter()
                        .position(|it| bound.label().as_ref() == Ok(it))
                        .map_or_else(
                            || stops("there is no such column"),
                            |at| Ok(Val::Int(at as i64 + more)),
                        ),
                    false => Ok(Val::None),
                };
                (
                    sliced(
                        labels.clone(),
                        &[
                            place(&bounds[0], 0)?,
                            place(&bounds[1], 1)?,
                            bounds[2].clone(),
                        ],
                    )?,
                    false,
                )
            }
            Val::Record(_) => (self.flagged(labels, key)?, false),
            Val::List(_) | Val::Labels(_) if matches!(key.items()?.first(), Some(Val::Bool(_))) => {
                (self.flagged(labels, key)?, false)
            }
            Val::List(_) | Val::Labels(_) => {
                (key.items()?.iter().map(label).collect::<R<_>>()?, false)
            }
            _ => (vec![label(key)?], true),
        })
    }

    fn columns_at(&mut self, frame: &Frame, key: &Val, by_position: bool) -> R {
        let (labels, is_one) = self.labels_for(frame, key, by_position)?;
        if !is_one {
            return self.select(frame, &labels).map(Val::from);
        }
        let start = format!("{}{LEVEL}", labels[0]);
        let below = self
            .shown(frame)
            .into_iter()
            .filter_map(|(label, id)| Some((label.strip_prefix(&start)?.to_owned(), id)))
            .collect_vec();
        match self.find(frame, &labels[0]) {
            None if !below.is_empty() => self.showing(frame, below, true).map(Val::from),
            _ => self.column(frame, &labels[0]).map(Val::from),
        }
    }

    /// Whether the key is the label or the position of the row that a loop is at.
    pub(super) fn is_present_row(
        &mut self,
        frame: &Frame,
        key: &Val,
        by_position: bool,
    ) -> R<bool> {
        let Some(cell) = key
            .series()
            .ok()
            .filter(|it| it.shape == Shape::Cell && self.has_same_rows(&it.frame, frame))
        else {
            return Ok(false);
        };
        let labels = self.index_values(&if by_position {
            self.renumbered(frame)
        } else {
            frame.clone()
        })?;
        Ok(cell.formula == labels.formula && self.require_unique(frame, &[labels]).is_ok())
    }

    /// The condition that a key for rows stands for.
    pub(super) fn rows_for(&mut self, frame: &Frame, key: &Val, by_position: bool) -> R<Formula> {
        match key {
            _ if is_everything(key) => Ok(lit(true)),
            _ if key.is_callable() => self
                .call(key, super::arguments::Args::of([frame.clone().into()]))
                .and_then(|it| self.mask(&it, frame)),
            Val::Series(it) | Val::Listed(it) if !it.is_single() => self.mask(key, frame),
            Val::Index(other) | Val::Chosen(other) if !by_position => self.among(frame, other),
            Val::Slice(bounds) if by_position && !bounds[2].is_given() => {
                let limit = |bound: &Val, operator: &str| match bound {
                    Val::Int(at @ 0..) => Ok(fx!(&format!("ROW() {operator} a"), lit(*at))),
                    Val::Int(at) => Ok(fx!(
                        &format!("ROW() {operator} ROWS() - a"),
                        lit(at.saturating_neg())
                    )),
                    other => {
                        if other.is_given() {
                            other.unexpected()
                        } else {
                            Ok(lit(true))
                        }
                    }
                };
                Ok(all_of([limit(&bounds[0], ">")?, limit(&bounds[1], "<=")?]))
            }
            Val::Int(at) if by_position => Ok(fx!(
                if *at < 0 {
                    "ROW() = ROWS() + a + 1"
                } else {
                    "ROW() = a + 1"
                },
                lit(*at)
            )),
            // Rows come in the order of the list, and a filter keeps their own.
            Val::List(_)
                if by_position
                    && key
                        .items()?
                        .iter()
                        .map(Val::count)
                        .collect::<R<Vec<_>>>()?
                        .is_sorted_by(|a, b| a < b) =>
            {
                let each = key
                    .items()?
                    .iter()
                    .map(|at| self.rows_for(frame, at, true))
                    .collect::<R<Vec<_>>>()?;
                Ok(any_of(each))
            }
            Val::Int(_) | Val::Str(_) if !by_position => self
                .binary("==", &Val::Index(frame.clone()), key)?
                .series()
                .map(|it| it.formula),
            _ => unknown("this way of choosing rows"),
        }
    }

    /// The rows whose labels another frame has.
    pub(super) fn among(&mut self, frame: &Frame, other: &Frame) -> R<Formula> {
        let one = Series::on(other, Shape::Labelled).of_type(lit(1), super::kind::Dtype::Int);
        let levels = self.levels(frame)?;
        self.require_unique(frame, &levels)?;
        Ok(
            match self
                .unfiltered(&lit(true), other, frame)
                .filter(|_| other.has_index_of(frame))
            {
                Some((_, conditions)) => all_of(conditions),
                None => fx!("NOTBLANK(a)", self.align(&one, frame)?.formula),
            },
        )
    }

    fn located(&mut self, frame: &Frame, key: &Val, by_position: bool) -> R {
        let (rows, columns) = parted(key);
        if self.is_present_row(frame, &rows, by_position)? {
            let (labels, is_one) = self.labels_for(frame, &columns, by_position)?;
            let row = self
                .select(frame, &labels)
                .and_then(|it| self.row_of(&it, !is_one))?
                .0;
            return if is_one {
                Ok(row.items()?.remove(0))
            } else {
                Ok(row)
            };
        }
        if matches!(rows, Val::Int(_) | Val::Str(_)) {
            return match self.columns_at(frame, &columns, by_position)? {
                Val::Series(column) => self.series_item(&column, &rows, by_position),
                table => {
                    let each = self.all_columns(&table.frame()?)?.into_iter();
                    each.map(|it| {
                        Ok((
                            it.hint().to_owned(),
                            self.series_item(&it, &rows, by_position)?,
                        ))
                    })
                    .collect::<R<_>>()
                    .map(Val::Record)
                }
            };
        }
        let kept = match &rows {
            // These come in their own order.
            Val::Chosen(other) | Val::Index(other)
                if self.flow.descends(other.node, frame.node) && other.has_index_of(frame) =>
            {
                self.among(frame, other)?;
                self.showing(other, self.shown(frame), false)?
            }
            Val::Chosen(_) | Val::Index(_) => {
                return unknown("rows by the labels of another table");
            }
            _ => self
                .rows_for(frame, &rows, by_position)
                .and_then(|it| self.filter(frame, &it))?,
        };
        self.columns_at(&kept, &columns, by_position)
    }

    fn series_item(&mut self, series: &Series, key: &Val, by_position: bool) -> R {
        if self.is_present_row(&series.frame, key, by_position)? {
            return self.cell_of(series).map(Val::from);
        }
        match key {
            Val::Int(at @ (0 | -1)) if by_position => {
                self.value_at_end(series, *at < 0).map(Val::from)
            }
            Val::Series(cell) if cell.shape == Shape::Cell && !by_position => {
                self.entry(&Val::Mapping(series.clone().into()), key, None)
            }
            _ => {
                let rows = self.rows_for(&series.frame, key, by_position)?;
                if !matches!(key, Val::Int(_) | Val::Str(_)) {
                    return self
                        .filter(&series.frame, &rows)
                        .and_then(|it| self.align(series, &it))
                        .map(Val::from);
                }
                if self.rows_where(&series.frame, &rows)?.len()
                    != self
                        .flow
                        .groups(series.frame.node, &series.frame.per)?
                        .len()
                {
                    return unknown("a label that not exactly one row has");
                }
                let there =
                    self.either(&series.condition(rows), &series.clone().into(), &Val::NAN)?;
                let there = Series {
                    kind: super::kind::Kind {
                        dtype: series.dtype().clone(),
                        ..there.kind.clone()
                    },
                    ..there
                };
                self.aggregate(&there, "first", Default::default())
                    .map(Val::from)
            }
        }
    }
}
