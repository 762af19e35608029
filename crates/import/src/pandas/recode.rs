//! `map`, `replace` and `cut`: other values for listed ones, and labels for bands.

use itertools::Itertools;

use super::arguments::Args;
use super::cast::float_text;
use super::formulas::{all_of, any_of, lit};
use super::kind::{Dtype, Kind};
use super::patterns::{anchors, with_flags};
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};

impl Interpreter<'_> {
    /// The rows that hold a constant, which may be a missing value.
    fn holding(&mut self, series: &Series, value: &Val) -> R<reins_script::Formula> {
        match value {
            _ if value.is_missing() => series.missing(),
            _ if value.number().is_some_and(f64::is_infinite) => Ok(lit(false)),
            Val::Str(_) if !series.dtype().is_text() && !series.dtype().is_date() => Ok(lit(false)),
            _ if value.number().is_some()
                && matches!(
                    series.dtype(),
                    Dtype::Text | Dtype::Moment | Dtype::Day | Dtype::Span
                ) =>
            {
                Ok(lit(false))
            }
            // Python takes True for 1, and a column of pandas does so only if it holds objects.
            Val::Int(_) | Val::Float(_) if series.is_bool() && !series.is_single() => {
                Ok(lit(false))
            }
            Val::Bool(_) if series.dtype().is_number() && !series.is_single() => Ok(lit(false)),
            Val::Int(0 | 1) if *series.dtype() == Dtype::Flag && !series.is_single() => {
                series.unfit("looking for 0 or 1")
            }
            Val::Bool(_) if matches!(series.dtype(), Dtype::Mixed(_)) => {
                series.unfit("looking for True or False")
            }
            _ => self
                .suited(value, series)
                .and_then(|it| self.constant(&it, series))
                .and_then(|it| self.equality(series, &it)),
        }
    }

    pub(super) fn recode(
        &mut self,
        series: &Series,
        pairs: Vec<(Val, Val)>,
        otherwise: &Val,
    ) -> R<Series> {
        let arms = pairs
            .into_iter()
            .map(|(old, new)| Ok((self.holding(series, &old)?, new)))
            .collect::<R<_>>()?;
        self.cases(series, arms, otherwise)
    }

    pub(super) fn map(&mut self, series: &Series, mut args: Args) -> R {
        let mapped = match args.shift("arg").or(args.take("func")) {
            pairs @ (Val::Dict(_) | Val::Record(_)) => {
                self.recode(series, pairs.pairs()?, &Val::NAN)?
            }
            Val::Mapping(other) => self.look_up_in(series, &other)?,
            Val::Series(other) if other.shape == Shape::Labelled => {
                self.levels(&other.frame)
                    .and_then(|levels| self.require_unique(&other.frame, &levels))?;
                self.look_up_in(series, &other)?
            }
            function => return self.apply_to_values(series, &function, args),
        };
        if let (Ok(missing), Ok(present)) = (mapped.missing(), self.present(series)) {
            self.warn_of_blanks(
                series,
                &all_of([missing, present]),
                "map has nothing for them",
            )?;
        }
        Ok(mapped.into())
    }

    pub(super) fn replace(
        &mut self,
        series: &Series,
        old: &Val,
        new: &Val,
        is_pattern: bool,
    ) -> R<Series> {
        let pairs = match old {
            Val::Dict(_) => old.pairs()?,
            _ if matches!(new, Val::Absent) => return stops("replace has no new value"),
            _ if new.is_sequence() => old.items()?.into_iter().zip(new.items()?).collect(),
            _ => old
                .one_or_several()?
                .into_iter()
                .map(|it| (it, new.clone()))
                .collect(),
        };
        if is_pattern {
            return if series.dtype().is_text() {
                self.replace_patterns(series, pairs)
            } else {
                Ok(series.clone())
            };
        }
        let is_infinite = |(old, _): &&(Val, Val)| old.number().is_some_and(f64::is_infinite);
        let mut series = series.clone();
        if let Some(rows) = self
            .infinite_rows(&series.frame, &series.formula)?
            .filter(|_| pairs.iter().any(|it| is_infinite(&it)))
        {
            let Some((_, new)) = pairs
                .iter()
                .filter(is_infinite)
                .collect_tuple()
                .filter(|(a, b)| a.1.is_identical(&b.1))
                .map(|(a, _)| a)
            else {
                return unknown("replacing only one of the infinities");
            };
            series = self.overwrite(&series, rows, new)?;
        }
        let mut arms = Vec::new();
        for (old, new) in pairs {
            let rows = self.holding(&series, &old)?;
            // A value of another kind would change the dtype, but only if some row took it.
            let is_foreign =
                !new.is_missing() && matches!(new, Val::Str(_)) != series.dtype().is_text();
            if !is_foreign || self.any_row(&series.frame, &rows)? {
                arms.push((rows, self.suited(&new, &series)?));
            }
        }
        if arms.iter().all(|(rows, _)| *rows == lit(false)) {
            Ok(series)
        } else {
            self.cases(&series, arms, &series.clone().into())
        }
    }

    /// Each pattern is looked for in the cells as they were before any was replaced.
    fn replace_patterns(&mut self, series: &Series, pairs: Vec<(Val, Val)>) -> R<Series> {
        let mut result = series.clone();
        for (pattern, new) in pairs {
            let pattern = with_flags(&pattern, &Val::Absent, anchors(""))?;
            let (fitted, fits) = (
                self.matches(series, &pattern)?,
                self.matches(&result, &pattern)?,
            );
            result = match new {
                Val::Str(_)
                    if self.any_row(&series.frame, &all_of([fits, self.negation(&fitted)]))? =>
                {
                    return unknown("patterns that replace one another's results");
                }
                Val::Str(_) => self.substitute(&result, &pattern, &new)?,
                _ => self.overwrite(&result, fitted, &new)?,
            };
        }
        Ok(result)
    }

    pub(super) fn cut(&mut self, is_quantile: bool, mut args: Args) -> R<Series> {
        let (series, bins) = (
            args.shift("x").series()?,
            args.shift(if is_quantile { "q" } else { "bins" }),
        );
        let [labels, is_right, has_lowest, _] =
            args.bind(["*labels", "*right", "*include_lowest", "*ordered"])?;
        let (is_right, has_lowest) = (is_right.flag(true)?, is_quantile || has_lowest.flag(false)?);
        let edges = match (&bins, is_quantile) {
            (Val::Int(count @ 1..=100), true) => (0..=*count)
                .map(|at| Val::Float(at as f64 / *count as f64))
                .collect(),
            (Val::Int(_), _) => return unknown("bands of equal width"),
            _ => bins.items()?,
        };
        let edges = if is_quantile {
            self.quantiles(&series, edges)?
        } else {
            edges
        };
        let names = match &labels {
            Val::Bool(false) => (0..edges.len() as i64 - 1).map(Val::Int).collect(),
            Val::Absent | Val::None if !is_quantile && !has_lowest => {
                interval_names(&edges, is_right)?
            }
            listed => listed.items()?,
        };
        if names.len() + 1 != edges.len() {
            return stops("there must be one label fewer than edges");
        }
        let (own, mut arms) = (Val::from(self.numeric(&series, "cut")?), Vec::new());
        for (at, name) in names.iter().enumerate() {
            let limits = [
                (
                    if !is_right || at == 0 && has_lowest {
                        ">="
                    } else {
                        ">"
                    },
                    &edges[at],
                ),
                (if is_right { "<=" } else { "<" }, &edges[at + 1]),
            ];
            let limits = limits
                .into_iter()
                .filter(|(_, edge)| !edge.number().is_some_and(f64::is_infinite));
            arms.push((
                all_of(
                    limits
                        .map(|(operator, edge)| Ok(self.compare(operator, &own, edge)?.formula))
                        .collect::<R<Vec<_>>>()?,
                ),
                name.clone(),
            ));
        }
        self.require_finite(&series)?;
        let outside = all_of([
            self.present(&series)?,
            self.negation(&any_of(arms.iter().map(|(rows, _)| rows.clone()))),
        ]);
        self.warn_of_blanks(&series, &outside, "they lie in no band")?;
        let banded = self.cases(&series, arms, &Val::NAN)?;
        Ok(
            match names
                .iter()
                .map(|it| it.text().map(str::to_owned))
                .collect::<R<Vec<_>>>()
            {
                Ok(names) => Series {
                    kind: Kind::of(Dtype::Category(
                        names.into_iter().unique().collect_vec().into(),
                    )),
                    ..banded
                },
                // Labels that are numbers stay whole beside a missing value.
                Err(_)
                    if labels.is_sequence() && names.iter().all(|it| matches!(it, Val::Int(_))) =>
                {
                    banded.of_type(banded.formula.clone(), Dtype::Int)
                }
                Err(_) => banded,
            },
        )
    }

    fn quantiles(&mut self, series: &Series, shares: Vec<Val>) -> R<Vec<Val>> {
        let edges = shares
            .into_iter()
            .map(|share| self.aggregate(series, "quantile", Args::of([share])))
            .collect::<R<Vec<_>>>()?;
        let values = edges
            .iter()
            .map(|it| self.scalar_value(it))
            .collect::<R<Vec<_>>>()?;
        match values.iter().tuple_windows().any(|(a, b)| a == b) {
            true => stops("two quantiles are equal"),
            false => Ok(edges.into_iter().map(Val::from).collect()),
        }
    }
}

/// Such as `(0, 30]`.
fn interval_names(edges: &[Val], is_right: bool) -> R<Vec<Val>> {
    let are_whole = edges.iter().all(|it| matches!(it, Val::Int(_)));
    let written = |edge: &Val| match edge.number() {
        Some(number) if are_whole => Ok(number.to_string()),
        Some(number) if number.is_infinite() || (number * 1000.0).fract() == 0.0 => {
            Ok(float_text(number))
        }
        _ => unknown("bands with no labels"),
    };
    let (open, close) = if is_right { ('(', ']') } else { ('[', ')') };
    edges
        .iter()
        .tuple_windows()
        .map(|(a, b)| {
            Ok(Val::Str(format!(
                "{open}{}, {}{close}",
                written(a)?,
                written(b)?
            )))
        })
        .collect()
}
