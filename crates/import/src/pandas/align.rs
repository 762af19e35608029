//! Brings values to the rows of another frame, as pandas does by the index.

use reins_script::formula::Body;
use reins_script::steps::Survivor;
use reins_script::{Formula, Function};

use super::formulas::all_of;
use super::frame::Frame;
use super::kind::{Dtype, Kind, Missing, Null};
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};
use crate::flow::{self, ColId, Def, NodeId, RowChange};

/// A summary of the rows that meet the condition, in place of one of all rows.
fn restricted(formula: &Formula, condition: &Formula) -> Option<Formula> {
    let Formula::Call(function, arguments) = formula else {
        return Some(formula.clone());
    };
    let mut arguments: Vec<Formula> = arguments
        .iter()
        .map(|it| restricted(it, condition))
        .collect::<Option<_>>()?;
    match (function, function.body()) {
        (Function::All, _) | (_, Body::Window(_)) => return None,
        (Function::Rows, _) => return Some(fx!("COUNTIF(a)", condition)),
        _ if formula.spans_rows() => arguments[0] = fx!("IF(a, b)", condition, arguments[0]),
        _ => {}
    }
    Some(Formula::Call(*function, arguments))
}

impl Interpreter<'_> {
    pub(super) fn has_same_rows(&self, a: &Frame, b: &Frame) -> bool {
        self.flow[a.node].rows == self.flow[b.node].rows
    }

    /// A value in the rows of another series.
    pub(super) fn operand(&mut self, value: &Val, like: &Series) -> R<Series> {
        let series = match value {
            Val::Series(series) => self.align(series, &like.frame)?,
            Val::Index(frame) => self
                .index_values(frame)
                .and_then(|it| self.align(&it, &like.frame))?,
            Val::List(_) if !like.is_single() => {
                self.listed_column(&value.items()?, &like.frame)?
            }
            Val::Listed(series) if !like.is_single() => self.align(series, &like.frame)?,
            // A key that a row's dictionary lacks is a missing cell.
            Val::Sometimes(when, inner) if like.shape == Shape::Cell => {
                self.cases(like, vec![(when.clone(), (**inner).clone())], &Val::NAN)?
            }
            other => return self.constant(other, like),
        };
        if like.is_single() && !series.is_single() {
            return unknown("a whole column inside code that runs for each row");
        }
        let shape = if like.shape == Shape::Scalar {
            series.shape
        } else {
            like.shape
        };
        Ok(Series { shape, ..series })
    }

    /// The series on whose rows an operation on these values gives its result.
    pub(super) fn leader(&mut self, values: &[&Val]) -> R<Series> {
        let rank = |series: &Series| match series.shape {
            _ if Some(series.frame.node) == self.unit => 0,
            Shape::Scalar => 1,
            Shape::Cell => 2,
            Shape::Positional => 3,
            Shape::Labelled => 4,
        };
        let all: Vec<Series> = values
            .iter()
            .filter_map(|value| value.series().ok())
            .collect();
        let wider = |best: Series, next: Series| {
            let holds_it = self.flow.descends(best.frame.node, next.frame.node)
                && !self.has_same_rows(&best.frame, &next.frame);
            let weight = |it: &Series| (!it.frame.per.is_empty(), rank(it));
            if weight(&next) > weight(&best) || weight(&next) == weight(&best) && holds_it {
                next
            } else {
                best
            }
        };
        let Some(mut leader) = all.iter().cloned().reduce(wider) else {
            return values[0].unexpected();
        };
        if leader.is_single() && all.iter().any(|it| !it.is_single()) {
            return unknown("a whole column inside a function on groups");
        }
        for other in all.iter().filter(|it| it.shape == Shape::Labelled) {
            let is_inside = self.flow.descends(other.frame.node, leader.frame.node)
                && other.frame.has_index_of(&leader.frame);
            if !is_inside && !self.has_labels_of(&leader.frame, &other.frame)? {
                return unknown("an operation on two series with different rows");
            }
            if other.name != leader.name {
                leader.name = None;
            }
        }
        Ok(leader)
    }

    pub(super) fn has_labels_of(&mut self, frame: &Frame, other: &Frame) -> R<bool> {
        let present = Series::on(frame, Shape::Labelled).of_type(Formula::count(1), Dtype::Int);
        let found = self.align(&present, other)?;
        Ok(!self.has_missing(&found)?)
    }

    pub(super) fn align(&mut self, series: &Series, frame: &Frame) -> R<Series> {
        if let Dtype::Unknown(refused) = series.dtype() {
            return Err(refused.clone());
        }
        let moved = |series: Series| Series {
            frame: frame.clone(),
            ..series
        };
        let is_in_line = series.shape != Shape::Labelled || series.frame.has_index_of(frame);
        if Some(series.frame.node) == self.unit {
            return Ok(moved(series.clone()));
        }
        if self.has_same_rows(&series.frame, frame) && is_in_line {
            let is_bound = series.frame.per != frame.per && series.spans_rows();
            return Ok(moved(if is_bound {
                self.stored(series, series.hint())?
            } else {
                series.clone()
            }));
        }
        if series.shape == Shape::Positional {
            return unknown("an array or a list in other rows than those that it came from");
        }
        if self.flow.descends(frame.node, series.frame.node) && is_in_line {
            return Ok(moved(if series.spans_rows() {
                self.stored(series, series.hint())?
            } else {
                series.clone()
            }));
        }
        if is_in_line
            && series.frame.per == frame.per
            && let Some(lifted) = self.lifted(series, frame)?
        {
            return Ok(lifted);
        }
        if self.is_in_group {
            return unknown("another table inside a function on groups");
        }
        let found = match series.shape {
            Shape::Scalar => {
                let summary =
                    self.summarise(&series.frame, &[], &[("value".to_owned(), series.clone())])?;
                let value = self.column(&summary, "value")?;
                self.look_up(&Series::on(frame, Shape::Scalar), &[], &[], &value)?
            }
            _ => {
                let (own, theirs) = (self.levels(frame)?, self.levels(&series.frame)?);
                self.require_unique(&series.frame, &theirs)?;
                self.look_up(&Series::on(frame, Shape::Labelled), &own, &theirs, series)?
            }
        };
        Ok(Series {
            name: series.name.clone(),
            ..found
        })
    }

    pub(super) fn require_unique(&mut self, frame: &Frame, keys: &[Series]) -> R<()> {
        let keys = self.equality_keys(keys)?;
        match self
            .flow
            .groups(frame.node, &keys)?
            .iter()
            .any(|rows| rows.len() > 1)
        {
            true => stops("it looks values up by labels that repeat"),
            false => Ok(()),
        }
    }

    /// The formula with the columns that were computed on these rows written out.
    fn written_out(&self, formula: &Formula, rows: NodeId) -> Option<Formula> {
        match (formula, ColId::of(formula)) {
            (_, Some(id)) if self.flow[id].rows == rows => match &self.flow[id].def {
                Def::Computed(it) if !it.formula.uses_other_rows() => {
                    self.written_out(&it.formula, rows)
                }
                _ => None,
            },
            (Formula::Call(function, arguments), _) => {
                let arguments = arguments.iter().map(|it| self.written_out(it, rows));
                Some(Formula::Call(*function, arguments.collect::<Option<_>>()?))
            }
            _ => Some(formula.clone()),
        }
    }

    /// A formula on filtered rows, as one on all rows with the filters' conditions.
    pub(super) fn unfiltered(
        &self,
        formula: &Formula,
        from: &Frame,
        to: &Frame,
    ) -> Option<(Formula, Vec<Formula>)> {
        let (mut formula, mut conditions) = (formula.clone(), Vec::new());
        let mut rows = self.flow[from.node].rows;
        while rows != self.flow[to.node].rows {
            let flow::Kind::Rows(parent, change) = &self.flow[rows].kind else {
                return None;
            };
            let condition = match change {
                RowChange::Filter(condition, per)
                    if !condition.uses_other_rows() || *per == to.per =>
                {
                    Some(condition)
                }
                RowChange::Sort(_) => None,
                _ => return None,
            };
            for part in conditions.iter_mut().chain([&mut formula]) {
                let own = self.written_out(part, rows)?;
                *part = match condition {
                    Some(condition) => restricted(&own, condition)?,
                    None => Some(own).filter(|it| !it.uses_other_rows())?,
                };
            }
            conditions.splice(0..0, condition.cloned());
            rows = self.flow[*parent].rows;
        }
        Some((formula, conditions))
    }

    /// A series of filtered rows in all rows, with no need to look it up.
    pub(super) fn lifted(&mut self, series: &Series, frame: &Frame) -> R<Option<Series>> {
        let series = &self.strict(series)?;
        let Some((formula, conditions)) = self.unfiltered(&series.formula, &series.frame, frame)
        else {
            return Ok(None);
        };
        let mut lifted = Series {
            frame: frame.clone(),
            formula,
            ..series.clone()
        };
        if let Missing::When(missing) = &mut lifted.kind.missing {
            let Some((own, _)) = self.unfiltered(missing, &series.frame, frame) else {
                return Ok(None);
            };
            *missing = own;
        }
        if series.shape == Shape::Scalar || conditions.is_empty() {
            return Ok(Some(lifted));
        }
        let inside = lifted.condition(all_of(conditions));
        self.either(&inside, &lifted.into(), &Val::NAN).map(Some)
    }

    /// For each row, `value` from the first row whose `theirs` equal this row's `own`.
    pub(super) fn look_up(
        &mut self,
        like: &Series,
        own: &[Series],
        theirs: &[Series],
        value: &Series,
    ) -> R<Series> {
        if own.len() != theirs.len() {
            return unknown("values that line up by different indexes");
        }
        let (mut keys, mut columns) = (Vec::new(), Vec::new());
        for (own, other) in own.iter().zip(theirs) {
            let (own, other) = self.join_keys(own, other)?;
            keys.push(self.key(&own)?);
            columns.push((self.key(&other)?, other.name.clone()));
        }
        let strict = self.strict(value)?;
        self.require_finite(&strict)?;
        let id = self.store(&strict)?;
        let id = if columns.iter().any(|(key, _)| *key == id) {
            self.define(&strict, "found")?
        } else {
            id
        };
        columns.push((id, value.name.clone()));
        let mut labelled: flow::Labelled = Vec::new();
        for (id, name) in columns {
            let label = reins_script::wording::unused(name.as_deref().unwrap_or("value"), |it| {
                labelled.iter().any(|(known, _)| known == it)
            });
            labelled.push((label, id));
        }
        let other = self.flow.view(value.frame.node, labelled, false);
        let found = self
            .flow
            .define(like.frame.node, Def::Lookup { other, keys }, "found");
        let missing = if value.kind.missing == Missing::Blank {
            Missing::Blank
        } else {
            Missing::Unknown
        };
        let null = if value.kind.null == Null::Na {
            Null::Na
        } else {
            Null::Nan
        };
        self.adopt(
            like.frame.node,
            found,
            Kind {
                missing,
                null,
                ..strict.kind
            },
        )?;
        Ok(Series {
            shape: like.shape,
            name: like.name.clone(),
            ..self.series_of(&like.frame, found)?
        })
    }

    /// Two keys as columns that match in Reins where they do in pandas, blanks included.
    pub(super) fn join_keys(&mut self, own: &Series, other: &Series) -> R<(Series, Series)> {
        let (a, b) = (own.dtype(), other.dtype());
        let is_plain_text = |it: &Dtype| matches!(it, Dtype::Text | Dtype::Category(_));
        if !(*a == Dtype::Null
            || *b == Dtype::Null
            || a.is_number() && b.is_number()
            || is_plain_text(a) && is_plain_text(b)
            || a == b && !a.is_text())
        {
            return unknown(format!("matching {} with {}", a.words(), b.words()));
        }
        self.require_one_spelling(&[own, other])?;
        let mut has_blanks = |it: &Series| self.any_row(&it.frame, &fx!("ISBLANK(a)", it.formula));
        if a == &Dtype::Bool || !(has_blanks(own)? && has_blanks(other)?) {
            return Ok((own.clone(), other.clone()));
        }
        let marked = |it: &Series| {
            let value = if it.dtype().is_number() {
                fx!("a / 1", it.formula)
            } else {
                it.formula.clone()
            };
            let formula = fx!(r#"IF(a, "missing", "=" & b)"#, it.missing()?, value);
            R::Ok(Series {
                name: Some("key".to_owned()),
                ..it.of_type(formula, Dtype::Text)
            })
        };
        self.warn("Rows whose key is blank match one another here, as they do in pandas.");
        Ok((marked(own)?, marked(other)?))
    }

    /// The value of a series for each key, as from a dictionary: of several, the last.
    pub(super) fn look_up_in(&mut self, keys: &Series, mapping: &Series) -> R<Series> {
        let levels = self.levels(&mapping.frame)?;
        let frame = match self.require_unique(&mapping.frame, &levels) {
            Ok(()) => mapping.frame.clone(),
            Err(_) => self.distinct_rows(&mapping.frame, &levels, Survivor::Last)?,
        };
        let (levels, mapping) = (self.levels(&frame)?, self.align(mapping, &frame)?);
        self.look_up(keys, std::slice::from_ref(keys), &levels, &mapping)
    }

    /// Whether each value is among those of another column.
    pub(super) fn is_among(&mut self, series: &Series, others: &Series) -> R<Series> {
        let others = Series {
            shape: Shape::Labelled,
            ..others.clone()
        };
        let mark = Series {
            name: Some("found".to_owned()),
            ..others.of_type(Formula::count(1), Dtype::Int)
        };
        let found = self.look_up(series, std::slice::from_ref(series), &[others], &mark)?;
        Ok(series.condition(fx!("NOTBLANK(a)", found.formula)))
    }
}
