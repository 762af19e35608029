//! Square brackets, with `loc` and its like: reading through them and assigning.

use itertools::Itertools;
use reins_script::Formula;

use super::containers::{position, sliced};
use super::frame::Frame;
use super::series::{Series, Shape, all_of, lit};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};
use crate::flow::LEVEL;

fn is_everything(key: &Val) -> bool {
    matches!(key, Val::Slice(bounds) if bounds.iter().all(|it| !it.is_given()))
}

/// The key for the rows, and that for the columns.
fn parted(key: &Val) -> (Val, Val) {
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
    fn labels_for(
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
    fn is_present_row(&mut self, frame: &Frame, key: &Val, by_position: bool) -> R<bool> {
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
    fn rows_for(&mut self, frame: &Frame, key: &Val, by_position: bool) -> R<Formula> {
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
            Val::Int(_) | Val::Str(_) if !by_position => self
                .binary("==", &Val::Index(frame.clone()), key)?
                .series()
                .map(|it| it.formula),
            _ => unknown("this way of choosing rows"),
        }
    }

    /// The rows whose labels another frame has.
    pub(super) fn among(&mut self, frame: &Frame, other: &Frame) -> R<Formula> {
        let one = Series::on(other, Shape::Labelled).of_type(lit(1), super::series::Dtype::Int);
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
                    kind: super::series::Kind {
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

    pub(super) fn set_item(&mut self, owner: &Val, key: &Val, value: Val) -> R<()> {
        match owner {
            Val::Frame(_) if matches!(key, Val::Series(_) | Val::Frame(_) | Val::Slice(_)) => {
                unknown("assigning to whole rows")
            }
            Val::Frame(_) => {
                let frame = owner.frame()?;
                let frame = match self.labels_for(&frame, key, false)? {
                    (labels, true) => self.with_column(&frame, &labels[0], &value)?,
                    (labels, false) => {
                        let values = self
                            .spread(&value, labels.len())?
                            .iter()
                            .map(|it| self.in_rows(it, &frame))
                            .collect::<R<Vec<_>>>()?;
                        self.with_columns(&frame, labels.into_iter().zip(values).collect())?
                    }
                };
                self.replace_in_place(owner, frame.into())
            }
            Val::Member(inner, name) if ["loc", "at", "iloc", "iat"].contains(&name.as_str()) => {
                match &**inner {
                    Val::Frame(_) => self.set_located(inner, key, &value, name.starts_with('i')),
                    _ if name == "loc" => self.set_item(inner, key, value),
                    other => other.unexpected(),
                }
            }
            Val::Series(series) if matches!(key, Val::Series(_)) && !series.is_single() => {
                let changed = self
                    .mask(key, &series.frame)
                    .and_then(|rows| self.overwrite(series, rows, &value))?;
                self.replace_in_place(owner, changed.into())
            }
            Val::Dict(pairs) => {
                self.require_own(owner)?;
                let at = key.position_in(&owner.items()?)?;
                let value = match (self.reach(), at) {
                    (Some(rows), Some(at)) => self
                        .row_test(rows)
                        .and_then(|test| self.choose(&test, &value, &owner.pairs()?[at].1))?,
                    _ => value,
                };
                let mut pairs = pairs.borrow_mut();
                match at {
                    Some(at) => pairs[at].1 = value,
                    None => pairs.push((key.clone(), value)),
                }
                Ok(())
            }
            Val::List(items) if self.rowwise.is_none() => {
                let at = position(key.int()?, owner.items()?.len())?;
                items.borrow_mut()[at] = value;
                Ok(())
            }
            other => other.unexpected(),
        }
    }

    /// What each of several columns gets.
    fn spread(&mut self, value: &Val, count: usize) -> R<Vec<Val>> {
        let values = match value {
            Val::Frame(_) => self
                .all_columns(&value.frame()?)?
                .into_iter()
                .map(Val::from)
                .collect(),
            Val::Series(it) if !it.is_single() => return value.unexpected(),
            _ if value.is_sequence() => value.items()?,
            _ => vec![value.clone(); count],
        };
        if values.len() == count {
            Ok(values)
        } else {
            stops(format!("it puts {} columns in {count}", values.len()))
        }
    }

    fn set_located(&mut self, owner: &Val, key: &Val, value: &Val, by_position: bool) -> R<()> {
        let (frame, (rows, columns)) = (owner.frame()?, parted(key));
        let (labels, is_one) = self.labels_for(&frame, &columns, by_position)?;
        let is_in_loop = self.rowwise.as_ref().is_some_and(|it| it.is_loop)
            && self.is_present_row(&frame, &rows, by_position)?;
        let condition = if is_in_loop {
            self.reach().unwrap_or(lit(true))
        } else {
            self.rows_for(&frame, &rows, by_position)?
        };
        if matches!(rows, Val::Int(_) | Val::Str(_)) && !self.any_row(&frame, &condition)? {
            return unknown("adding a row by its label");
        }
        let values = match value {
            _ if is_one => vec![value.clone()],
            // Here a table lines up by its columns' names.
            Val::Frame(_) => self
                .columns(&value.frame()?, &labels)?
                .into_iter()
                .map(Val::from)
                .collect(),
            _ => self.spread(value, labels.len())?,
        };
        let mut new = Vec::new();
        for (label, value) in labels.into_iter().zip(values) {
            let value = match &value {
                Val::Series(cell) if is_in_loop && cell.shape == Shape::Cell => {
                    self.leave_row(&value, &frame, Shape::Labelled)?.into()
                }
                Val::Series(it) | Val::Listed(it)
                    if it.shape == Shape::Positional
                        && self.flow.height(it.frame.node)
                            == self.rows_where(&frame, &condition)?.len() =>
                {
                    Series {
                        shape: Shape::Labelled,
                        ..(**it).clone()
                    }
                    .into()
                }
                _ => value,
            };
            let old = if self.find(&frame, &label).is_some() {
                self.column(&frame, &label)?
            } else {
                self.in_rows(&Val::NAN, &frame)?
            };
            let outer = self.rowwise.take();
            let changed = if condition == lit(true) {
                self.in_rows(&value, &frame)
            } else {
                self.overwrite(&old, condition.clone(), &value)
            };
            self.rowwise = outer;
            new.push((label, changed?));
        }
        let changed = self.with_columns(&frame, new)?.into();
        let outer = self.rowwise.take_if(|_| is_in_loop);
        let done = self.replace_in_place(owner, changed);
        self.rowwise = self.rowwise.take().or(outer);
        done
    }

    pub(super) fn set_attribute(&mut self, owner: &Val, name: &str, value: Val) -> R<()> {
        let changed: Val = match (owner, name) {
            (Val::Labels(_), "name") => return Ok(()),
            (Val::Frame(_), "columns") => self
                .relabel(&owner.frame()?, Val::list(value.items()?).labels()?)?
                .into(),
            (Val::Frame(_), "index") => {
                let frame = owner.frame()?;
                let labels = self.in_rows(&value, &frame)?;
                self.indexed_by(&frame, &[labels])?.into()
            }
            (Val::Frame(_), _) if self.find(&owner.frame()?, name).is_some() => {
                return self.set_item(owner, &name.into(), value);
            }
            (Val::Series(series), "name") => Series {
                name: Some(value.label()?),
                ..(**series).clone()
            }
            .into(),
            (Val::Index(frame), "name" | "names") => {
                let holders = self
                    .scopes
                    .iter()
                    .flat_map(|scope| scope.variables.values());
                let holders = holders.filter(|it| {
                    it.frame()
                        .is_ok_and(|it| it.node == frame.node && it.has_index_of(frame))
                });
                let Ok(holder) = holders.cloned().exactly_one() else {
                    return unknown("naming this index");
                };
                let named = self.call_method(&holder, "rename_axis", [value])?;
                return self.replace_in_place(&holder, named);
            }
            _ => return unknown(format!("assigning to {name}")),
        };
        self.replace_in_place(owner, changed)
    }
}
