//! Assigning through square brackets, `loc` and attributes.

use itertools::Itertools;

use super::containers::position;
use super::formulas::{any_of, lit};
use super::frame::Frame;
use super::indexing::parted;
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};

impl Interpreter<'_> {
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
                let known = owner.pairs()?;
                let at = key.position_in(known.iter().map(|(key, _)| key))?;
                let value = match (self.reach(), at) {
                    (Some(rows), Some(at)) => {
                        let (had, old) = known[at].1.clone().split_sometimes();
                        let test = self.row_test(rows.clone())?;
                        self.choose(&test, &value, &old)?
                            .sometimes(had.map(|had| any_of([had, rows])))
                    }
                    (rows, _) => value.sometimes(rows),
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

    /// Whether the key is one label that no row has.
    fn is_new_label(&mut self, frame: &Frame, key: &Val) -> R<bool> {
        let is_one = matches!(key, Val::Int(_) | Val::Str(_))
            || key.series().is_ok_and(|it| it.shape == Shape::Scalar);
        if !is_one {
            return Ok(false);
        }
        let has_it = self
            .binary("==", &Val::Index(frame.clone()), key)?
            .series()?;
        Ok(!self.any_row(frame, &has_it.formula)?)
    }

    /// With one more row at the end.
    fn with_row(&mut self, frame: &Frame, label: &Val, cells: Vec<(String, Val)>) -> R<Frame> {
        let [level] = frame.index.as_slice() else {
            return unknown("adding a row under an index of several levels");
        };
        let key = self.spare_label(frame, "_label");
        let own = self.with_column(frame, &key, &Val::Index(frame.clone()))?;
        let cells = cells.into_iter().chain([(key.clone(), label.clone())]);
        let row = self.frame_of(
            cells
                .map(|(label, cell)| (label, Val::list([cell])))
                .collect(),
        )?;
        let both = self.stack(vec![own, row], false)?;
        let mut both = self.set_index(&both, &[key], true)?;
        both.index[0].name = level.name.clone();
        Ok(both)
    }

    fn set_located(&mut self, owner: &Val, key: &Val, value: &Val, by_position: bool) -> R<()> {
        let (frame, (rows, columns)) = (owner.frame()?, parted(key));
        let (labels, is_one) = self.labels_for(&frame, &columns, by_position)?;
        if !by_position && self.rowwise.is_none() && self.is_new_label(&frame, &rows)? {
            let cells = match value {
                Val::Record(fields) if !is_one => fields
                    .iter()
                    .filter(|(label, _)| labels.contains(label))
                    .cloned()
                    .collect(),
                Val::Dict(_) => return value.unexpected(),
                _ => labels
                    .iter()
                    .cloned()
                    .zip(self.spread(value, labels.len())?)
                    .collect(),
            };
            let longer = self.with_row(&frame, &rows, cells)?;
            return self.replace_in_place(owner, longer.into());
        }
        let is_in_loop = self.rowwise.as_ref().is_some_and(|it| it.is_loop)
            && self.is_present_row(&frame, &rows, by_position)?;
        let condition = if is_in_loop {
            self.reach().unwrap_or(lit(true))
        } else {
            self.rows_for(&frame, &rows, by_position)?
        };
        if matches!(rows, Val::Int(_) | Val::Str(_)) && !self.any_row(&frame, &condition)? {
            return stops("there is no such row");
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
        let written = new.iter().map(|(label, _)| label.clone()).collect_vec();
        let changed = self.with_columns(&frame, new)?;
        let versions = written
            .iter()
            .flat_map(|label| [&frame, &changed].map(|it| self.find(it, label)))
            .flatten()
            .collect_vec();
        self.rowwise
            .iter_mut()
            .for_each(|it| it.written.extend(&versions));
        let changed = changed.into();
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
