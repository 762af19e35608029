//! One value where a condition holds and another elsewhere: the root of `np.where`, `fillna`,
//! `map`, assignments to some rows and the branches of functions.

use itertools::Itertools;
use reins_script::{Formula, Function};

use super::formulas::{all_of, lit};
use super::kind::{Dtype, Kind, Missing, Null};
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, unknown};

/// The dtype of a column that holds both, if they are of a kind.
pub(super) fn common(a: &Dtype, b: &Dtype, is_cell: bool) -> Option<Dtype> {
    Some(match (a, b) {
        (Dtype::Null, other) | (other, Dtype::Null) => other.clone(),
        _ if a == b => a.clone(),
        _ if a.is_number() && b.is_number() => {
            match is_cell || *a != Dtype::Float && *b != Dtype::Float {
                true => Dtype::Number,
                false => Dtype::Float,
            }
        }
        (Dtype::Bool | Dtype::Flag, Dtype::Bool | Dtype::Flag) => Dtype::Flag,
        (Dtype::Text | Dtype::Category(_), Dtype::Text | Dtype::Category(_)) => Dtype::Text,
        _ => return None,
    })
}

/// `IF` in its shortest form, which may be a `SWITCH` or a `COALESCE`.
fn conditional(tests: &[Formula], mut values: Vec<Formula>, has_last: bool) -> Formula {
    let mut last = values.pop().unwrap_or_default();
    for (test, value) in tests.iter().zip(&mut values) {
        if let Formula::Call(Function::If, inner) = value
            && inner[0] == *test
        {
            *value = inner[1].clone();
        }
    }
    match (tests, values.as_slice()) {
        ([], _) => return last,
        ([Formula::Call(Function::IsBlank, own)], [filler]) if own[0] == last => {
            return fx!("COALESCE(a, b)", last, filler);
        }
        ([Formula::Call(Function::NotBlank, own)], [value]) if own[0] == *value => {
            return fx!("COALESCE(a, b)", value, last);
        }
        _ => {}
    }
    let case = |test: &Formula| match test {
        Formula::Call(Function::Equal, sides) if matches!(sides[1], Formula::Value(_)) => {
            Some((sides[0].clone(), sides[1].clone()))
        }
        _ => None,
    };
    let cases: Option<Vec<(Formula, Formula)>> = tests.iter().map(case).collect();
    let is_listed = tests.len() > 1
        || matches!(values[0], Formula::Value(_)) && !matches!(last, Formula::Value(_));
    if let Some(cases) =
        cases.filter(|cases| is_listed && cases.iter().map(|case| &case.0).all_equal())
    {
        let pairs = cases
            .iter()
            .zip(values)
            .flat_map(|(case, value)| [case.1.clone(), value]);
        return cases[0]
            .0
            .clone()
            .then(Function::Switch, pairs.chain(has_last.then_some(last)));
    }
    let mut parts = tests.iter().cloned().interleave(values).collect_vec();
    match &mut last {
        Formula::Call(Function::If, inner) => parts.append(inner),
        _ => parts.extend(has_last.then_some(last)),
    }
    Formula::Call(Function::If, parts)
}

impl Interpreter<'_> {
    pub(super) fn either(&mut self, test: &Series, then: &Val, otherwise: &Val) -> R<Series> {
        let own = Val::from(test.clone());
        let like = if test.is_single() {
            self.leader(&[&own, then, otherwise])?
        } else {
            test.clone()
        };
        let test = self.operand(&own, &like)?;
        self.cases(&like, vec![(test.formula, then.clone())], otherwise)
    }

    /// The value after the first condition that holds.
    pub(super) fn cases(
        &mut self,
        like: &Series,
        arms: Vec<(Formula, Val)>,
        otherwise: &Val,
    ) -> R<Series> {
        let (tests, values): (Vec<Formula>, Vec<Val>) = arms
            .into_iter()
            .filter(|(test, _)| *test != lit(false))
            .unzip();
        let mut all = values
            .iter()
            .chain([otherwise])
            .map(|value| self.operand(value, like))
            .collect::<R<Vec<_>>>()?;
        let dtype = self.harmonise(&tests, &mut all, like.shape == Shape::Cell)?;
        let can_miss = |it: &&Series| it.missing() != Ok(lit(false));
        let null = match all
            .iter()
            .filter(can_miss)
            .map(|it| it.kind.null)
            .all_equal_value()
        {
            Ok(Null::None) | Err(Some(_)) if like.shape != Shape::Cell => {
                if all.iter().any(|it| it.kind.null == Null::Na) {
                    Null::Na
                } else {
                    Null::Nan
                }
            }
            Ok(null) => null,
            Err(None) => Null::Nan,
            Err(Some(_)) => self.cell_null(&tests, &all)?,
        };
        let dtype = match dtype {
            Dtype::Bool if null != Null::Na && all.iter().any(|it| *it.dtype() == Dtype::Null) => {
                Dtype::Flag
            }
            other => other,
        };
        if dtype == Dtype::Flag {
            all = all.iter().map(|it| self.strict(it)).collect::<R<_>>()?;
        }
        let missing = match all.iter().map(Series::missing).collect::<R<Vec<_>>>() {
            _ if all.iter().all(|it| it.kind.missing == Missing::Blank) => Missing::Blank,
            Ok(each) if each.iter().all(|it| *it == lit(false)) => Missing::When(lit(false)),
            Ok(each) => Missing::When(conditional(&tests, each, true)),
            Err(_) => Missing::Unknown,
        };
        let has_last = all.last().is_some_and(|it| *it.dtype() != Dtype::Null);
        let formula = conditional(
            &tests,
            all.into_iter().map(|it| it.formula).collect(),
            has_last,
        );
        let kind = Kind {
            dtype,
            null,
            missing,
            infinite: None,
        };
        self.settled(Series {
            formula,
            kind,
            is_strict: false,
            truth: None,
            ..like.clone()
        })
    }

    /// The rows that take the value at this position.
    fn taking(&self, tests: &[Formula], at: usize) -> Formula {
        all_of(
            tests[..at]
                .iter()
                .map(|test| self.negation(test))
                .chain(tests.get(at).cloned()),
        )
    }

    /// Which of None and NaN the rows at hand get.
    fn cell_null(&mut self, tests: &[Formula], all: &[Series]) -> R<Null> {
        let mut met = Vec::new();
        for (at, it) in all.iter().enumerate() {
            let rows = all_of([self.taking(tests, at), it.missing()?]);
            met.extend(self.first_reaching(&it.frame, &rows)?.map(|_| it.kind.null));
        }
        Ok(match met.into_iter().all_equal_value() {
            Ok(null) => null,
            Err(None) => Null::Nan,
            Err(Some(_)) => Null::Either,
        })
    }

    /// Brings the values to one dtype. Values of another kind that no row takes do not count.
    fn harmonise(&mut self, tests: &[Formula], all: &mut [Series], is_cell: bool) -> R<Dtype> {
        let shared = |all: &[Series]| {
            all.iter().try_fold(Dtype::Null, |so_far, it| {
                common(&so_far, it.dtype(), is_cell)
            })
        };
        let category = all
            .iter()
            .map(Series::dtype)
            .find(|it| matches!(it, Dtype::Category(_)))
            .cloned();
        if let Some(Dtype::Category(names)) = &category {
            let fits = |it: &Series| match &it.formula {
                Formula::Value(value) => {
                    value.is_blank() || names.iter().any(|name| *name == value.as_text())
                }
                _ => Some(it.dtype()) == category.as_ref(),
            };
            if !is_cell && all.iter().all(fits) {
                return Ok(Dtype::Category(names.clone()));
            }
        }
        if let Some(dtype) = shared(all) {
            return Ok(dtype);
        }
        let mut taken = all.to_vec();
        for (at, it) in taken.iter_mut().enumerate() {
            let rows = all_of([self.taking(tests, at), self.present(it)?]);
            if self.first_reaching(&it.frame, &rows)?.is_none() {
                *it = self.constant(&Val::NAN, it)?;
            }
        }
        if let Some(dtype) = shared(&taken) {
            let unfit = all.iter_mut().zip(taken).filter(|(own, _)| {
                dtype == Dtype::Null || common(own.dtype(), &dtype, is_cell).is_none()
            });
            unfit.for_each(|(own, blank)| *own = blank);
            return Ok(shared(all).unwrap_or(dtype));
        }
        if all.iter().any(|it| matches!(it.dtype(), Dtype::Pieces(_))) {
            return unknown("lists beside other values");
        }
        self.mix(all)
    }

    /// Turns values of different kinds into text.
    pub(super) fn mix(&mut self, all: &mut [Series]) -> R<Dtype> {
        let mut is_exact = true;
        for it in all.iter_mut().filter(|it| *it.dtype() != Dtype::Null) {
            *it = match self.text_of(&Series {
                shape: Shape::Cell,
                ..it.clone()
            }) {
                Ok(text) => Series {
                    shape: it.shape,
                    ..text
                },
                Err(_) if it.dtype().is_number() || matches!(it.dtype(), Dtype::Mixed(_)) => {
                    is_exact = false;
                    Series {
                        formula: fx!("TEXT(a)", it.formula),
                        ..it.clone()
                    }
                }
                Err(refused) => return Err(refused),
            };
        }
        Ok(Dtype::Mixed(is_exact))
    }

    /// A constant that is put among dates is read as one.
    pub(super) fn suited(&mut self, value: &Val, series: &Series) -> R {
        match (series.dtype(), value) {
            (Dtype::Moment, Val::Str(text)) if text.contains(|c: char| c.is_ascii_digit()) => {
                super::parse_dates::moment(text)
            }
            (Dtype::Float, Val::Int(number)) => Ok(Val::Float(*number as f64)),
            _ => Ok(value.clone()),
        }
    }

    /// The series with another value in the rows that meet the condition.
    pub(super) fn overwrite(&mut self, series: &Series, rows: Formula, value: &Val) -> R<Series> {
        let value = self.suited(value, series)?;
        let is_number = value.number().is_some() && !value.is_missing();
        if (is_number && series.dtype().is_text()
            || matches!(value, Val::Str(_)) && series.dtype().is_number())
            && !self.any_row(&series.frame, &rows)?
        {
            return Ok(series.clone());
        }
        self.cases(series, vec![(rows, value)], &series.clone().into())
    }

    pub(super) fn fill(&mut self, series: &Series, value: &Val) -> R<Series> {
        if series.kind.missing == Missing::Unknown && value.is_text("") {
            return Ok(Series {
                kind: Kind {
                    missing: Missing::When(lit(false)),
                    ..series.kind.clone()
                },
                ..series.clone()
            });
        }
        if value.is_text("") && *series.dtype() == Dtype::Text {
            return self.text_missing(series, series.formula.clone(), lit(false));
        }
        let mut filled = self.overwrite(series, series.missing()?, value)?;
        if *filled.dtype() == Dtype::Flag && !self.has_missing(&filled)? {
            filled.kind.dtype = Dtype::Bool;
        }
        Ok(filled)
    }
}
