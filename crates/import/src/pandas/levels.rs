//! The levels of a frame's index.

use super::frame::{Frame, Labels, Level, padded};
use super::kind::{Dtype, Kind};
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};

impl Interpreter<'_> {
    pub(super) fn renumbered(&self, frame: &Frame) -> Frame {
        Frame {
            index: Frame::new(self.flow[frame.node].rows).index,
            ..frame.clone()
        }
    }

    pub(super) fn level(&mut self, frame: &Frame, level: &Level) -> R<Series> {
        let id = match level.labels {
            Labels::Column(id) => id,
            Labels::Position(rows) => match self.positions.get(&rows) {
                Some(id) => *id,
                None => {
                    let id = self.flow.compute(rows, fx!("ROW() - 1"), &[], "position");
                    self.kinds.insert(id, Kind::of(Dtype::Int));
                    *self.positions.entry(rows).or_insert(id)
                }
            },
            Labels::Lost(_) => {
                return unknown("the labels that rows had before they were reshaped");
            }
        };
        Ok(Series {
            name: level.name.clone(),
            ..self.series_of(frame, id)?
        })
    }

    pub(super) fn levels(&mut self, frame: &Frame) -> R<Vec<Series>> {
        frame
            .index
            .iter()
            .map(|level| self.level(frame, level))
            .collect()
    }

    /// An index of one level, as an array.
    pub(super) fn index_values(&mut self, frame: &Frame) -> R<Series> {
        match frame.index.as_slice() {
            [only] => Ok(Series {
                shape: Shape::Positional,
                ..self.level(frame, only)?
            }),
            _ => unknown("an index of several levels here"),
        }
    }

    pub(super) fn indexed_by(&mut self, frame: &Frame, keys: &[Series]) -> R<Frame> {
        let level = |key: &Series| {
            let id = self.untouched(key).map_or_else(|| self.store(key), Ok)?;
            Ok(Level {
                name: key.name.clone(),
                labels: Labels::Column(id),
            })
        };
        Ok(Frame {
            index: keys.iter().map(level).collect::<R<_>>()?,
            ..frame.clone()
        })
    }

    /// Takes levels out of the index, all of them unless some are chosen.
    pub(super) fn reset_index(
        &mut self,
        frame: &Frame,
        chosen: Option<&[usize]>,
        drop: bool,
    ) -> R<Frame> {
        let is_chosen = |at: &usize| chosen.is_none_or(|chosen| chosen.contains(at));
        let (mut columns, mut index, shown) = (Vec::new(), Vec::new(), self.shown(frame));
        for (at, level) in frame.index.iter().enumerate() {
            if !is_chosen(&at) {
                index.push(level.clone());
            } else if !drop {
                let is_usual = frame.index.len() == 1 && self.find(frame, "index").is_none();
                let usual = if is_usual {
                    "index".to_owned()
                } else {
                    format!("level_{at}")
                };
                let series = self.level(frame, level)?;
                let id = self
                    .untouched(&series)
                    .map_or_else(|| self.store(&series), Ok)?;
                columns.push((padded(level.name.as_ref().unwrap_or(&usual), &shown), id));
            }
        }
        if index.is_empty() && !frame.per.is_empty() {
            return unknown("numbering rows anew inside a function on groups");
        }
        let frame = self.showing(frame, [columns, shown].concat(), false)?;
        Ok(if index.is_empty() {
            self.renumbered(&frame)
        } else {
            Frame { index, ..frame }
        })
    }

    /// The positions of the levels that an argument names.
    pub(super) fn level_numbers(&self, frame: &Frame, levels: &Val) -> R<Vec<usize>> {
        let count = frame.index.len() as i64;
        let number = |level: &Val| match level {
            Val::Int(at) if (-count..count).contains(at) => Ok(at.rem_euclid(count) as usize),
            named => {
                let name = Some(named.label()?);
                frame
                    .index
                    .iter()
                    .position(|it| it.name == name)
                    .map_or_else(|| stops("there is no such level"), Ok)
            }
        };
        levels.one_or_several()?.iter().map(number).collect()
    }
}
