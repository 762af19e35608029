//! Values that come from a row's neighbours: shifts, running totals, ranks and rolling summaries.

use reins_script::{Formula, Function};

use super::arguments::Args;
use super::formulas::{lit, only};
use super::frame::Frame;
use super::kind::Dtype;
use super::series::Series;
use super::value::Val;
use super::{Interpreter, R, unknown};

pub(super) const WINDOWS: [&str; 10] = [
    "shift",
    "diff",
    "pct_change",
    "cumsum",
    "cummax",
    "cummin",
    "rank",
    "ffill",
    "bfill",
    "interpolate",
];
/// A rolling summary names each of its rows.
const LONGEST_WINDOW: usize = 60;

fn shifted(formula: &Formula, by: i64) -> Formula {
    let (function, distance) = (
        if by < 0 {
            Function::Next
        } else {
            Function::Previous
        },
        by.saturating_abs(),
    );
    match distance {
        0 => formula.clone(),
        _ => formula
            .clone()
            .then(function, (distance > 1).then(|| lit(distance))),
    }
}

impl Interpreter<'_> {
    /// With no window inside it, so that one can be put around it.
    fn flat(&mut self, series: &Series) -> R<Series> {
        self.require_finite(series)?;
        self.note_whole_column(&series.formula);
        if series.spans_rows() {
            self.stored(series, series.hint())
        } else {
            Ok(series.clone())
        }
    }

    pub(super) fn window(&mut self, series: &Series, name: &str, mut args: Args) -> R<Series> {
        let series = &self.flat(series)?;
        match name {
            "shift" | "diff" | "pct_change" => {
                let (by, filler) = (
                    args.shift("periods").or(Val::Int(1)).int()?,
                    args.take("fill_value"),
                );
                if args.one("*fill_method")?.is_given() {
                    return unknown("fill_method");
                }
                let (own, other) = (
                    Val::from(series.clone()),
                    self.picked(series, |it| shifted(it, by))?,
                );
                match name {
                    "shift" if filler.is_given() => {
                        let is_new = fx!(
                            if by < 0 {
                                "ROW() > ROWS() + a"
                            } else {
                                "ROW() <= a"
                            },
                            lit(by)
                        );
                        self.overwrite(
                            &Series {
                                kind: series.kind.carried(false),
                                ..other
                            },
                            is_new,
                            &filler,
                        )
                    }
                    "shift" => Ok(other),
                    "diff" if series.is_bool() => series.unfit(name),
                    "diff" => self.binary("-", &own, &other.into())?.series(),
                    _ => self
                        .binary("/", &own, &other.into())
                        .and_then(|it| self.binary("-", &it, &Val::Int(1)))?
                        .series(),
                }
            }
            "rank" => self.rank(series, args),
            "ffill" | "bfill" if !self.any_row(&series.frame, &self.empty_rows(series)?)? => {
                args.none()?;
                self.picked(series, |it| {
                    fx!(
                        if name == "ffill" {
                            "FILLDOWN(a)"
                        } else {
                            "FILLUP(a)"
                        },
                        it
                    )
                })
            }
            "interpolate" => {
                let [method, direction] = args.bind(["method", "*limit_direction"])?;
                let (numbers, _) = (self.numeric(series, name)?, method.choice(&["linear"])?);
                let exact = match direction.choice(&["forward", "both"])? {
                    "forward" => fx!("COALESCE(INTERPOLATE(a), FILLDOWN(a))", numbers.formula),
                    _ => fx!(
                        "COALESCE(INTERPOLATE(a), FILLDOWN(a), FILLUP(a))",
                        numbers.formula
                    ),
                };
                let formula =
                    self.shorter(&series.frame, fx!("INTERPOLATE(a)", numbers.formula), exact)?;
                self.typed(series, formula, numbers.kind.dtype)
            }
            "cumsum" | "cummax" | "cummin" => {
                let numbers = if *series.dtype() == Dtype::Moment && name != "cumsum" {
                    series.clone()
                } else {
                    self.numeric(series, name)?
                };
                let short = args.none().map(|()| {
                    fx!(
                        &format!("RUNNING{}(a)", name[3..].to_uppercase()),
                        numbers.formula
                    )
                })?;
                let formula = self.shorter(
                    &series.frame,
                    short.clone(),
                    only(self.present(&numbers)?, short),
                )?;
                self.typed(series, formula, numbers.kind.dtype)
            }
            _ => series.unfit(name),
        }
    }

    fn rank(&mut self, series: &Series, args: Args) -> R<Series> {
        let [method, ascending, as_share] = args.bind(["*method", "*ascending", "*pct"])?;
        let (method, is_ascending) = (
            method.choice(&["average", "min", "max", "first", "dense"])?,
            ascending.flag(true)?,
        );
        self.warn_of_text_order(series)?;
        let (value, up, down) = (self.ordinal(series)?, lit(is_ascending), lit(!is_ascending));
        let lowest = fx!("RANK(a, b)", value, up);
        let highest = fx!("COUNT(a) + 1 - RANK(a, b)", value, down);
        let exact = match method {
            "min" => lowest.clone(),
            "max" => highest,
            "average" => fx!("(a + b) / 2", lowest, highest),
            "dense" => fx!("DENSERANK(a, b)", value, up),
            _ => {
                let per = [series.frame.per.clone(), vec![self.key(series)?]].concat();
                let among_ties = Series {
                    frame: Frame {
                        per,
                        ..series.frame.clone()
                    },
                    ..series.of_type(fx!("ROW() - 1"), Dtype::Int)
                };
                fx!("a + b", lowest, self.stored(&among_ties, "ties")?.formula)
            }
        };
        let formula = match as_share.flag(false)? {
            true => fx!(
                if method == "dense" {
                    "a / COUNTUNIQUE(b)"
                } else {
                    "a / COUNT(b)"
                },
                exact,
                value
            ),
            false => exact,
        };
        self.typed(series, formula, Dtype::Float)
    }

    pub(super) fn new_window(&mut self, over: Val, name: &str, mut args: Args) -> R {
        let size = (name == "rolling")
            .then(|| args.shift("window").count())
            .transpose()?;
        if size.is_some_and(|size| !(1..=LONGEST_WINDOW).contains(&size)) {
            return unknown(format!("a window of more than {LONGEST_WINDOW} rows"));
        }
        let least = args
            .one("min_periods")?
            .or(Val::Int(size.unwrap_or(1) as i64))
            .count()?;
        Ok(Val::Window(Box::new(over), size, least.max(1)))
    }

    pub(super) fn window_method(
        &mut self,
        over: &Val,
        (size, least): (Option<usize>, usize),
        name: &str,
        args: Args,
    ) -> R {
        args.none()?;
        if let Val::Groups(groups) = over {
            let own = Series {
                frame: groups.frame.clone(),
                ..self.flat(&groups.columns[0])?
            };
            let rolled = self
                .window_method(&own.into(), (size, least), name, Args::default())?
                .series()?;
            let frame = self.by_group(groups, &groups.frame)?;
            return Ok(Series {
                frame,
                ..self.stored(&rolled, rolled.hint())?
            }
            .into());
        }
        self.on_values(over, &mut |it, series| {
            let numbers = it
                .flat(series)
                .and_then(|flat| it.numeric(&flat, name))?
                .formula;
            let rows = |function| {
                Formula::call(
                    function,
                    itertools::Itertools::pad_using(
                        (0..size.unwrap_or(0) as i64).map(|by| shifted(&numbers, by)),
                        2,
                        |_| Formula::BLANK,
                    ),
                )
            };
            let so_far = fx!("RUNNINGSUM(N(NOTBLANK(a)))", numbers);
            let (value, count) = match (size, name) {
                (Some(size), "mean") => (
                    fx!("MOVINGAVERAGE(a, b)", numbers, Formula::count(size)),
                    rows(Function::Count),
                ),
                (Some(_), "sum") => (rows(Function::Sum), rows(Function::Count)),
                (Some(_), "min") => (rows(Function::Min), rows(Function::Count)),
                (Some(_), "max") => (rows(Function::Max), rows(Function::Count)),
                (Some(_), "median") => (rows(Function::Median), rows(Function::Count)),
                (Some(_), "std") => (rows(Function::Stdev), rows(Function::Count)),
                (None, "mean") => (fx!("RUNNINGSUM(a) / b", numbers, so_far), so_far),
                (None, "sum" | "min" | "max") => (
                    fx!(&format!("RUNNING{}(a)", name.to_uppercase()), numbers),
                    so_far,
                ),
                _ => return unknown(format!("{name} of a window")),
            };
            let enough = |count: Formula| {
                only(
                    if least > 1 {
                        fx!("a >= b", count, Formula::count(least))
                    } else {
                        lit(true)
                    },
                    value.clone(),
                )
            };
            let formula = it.shorter(&series.frame, enough(fx!("ROW()")), enough(count))?;
            it.typed(series, formula, Dtype::Float)
        })
    }
}
