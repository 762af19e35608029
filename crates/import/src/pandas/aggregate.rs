//! Summaries: of a column, of each group's rows, and across the cells of a row.

use itertools::Itertools;
use reins_script::steps::{Measure, Summarise, Summary};
use reins_script::{Formula, Function, Step};

use super::arguments::Args;
use super::formulas::{all_of, any_of, lit, only};
use super::frame::Frame;
use super::kind::{Dtype, Kind, Missing};
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, unknown};
use crate::flow::{self, ColId, plain};

pub(super) const SUMMARIES: [&str; 16] = [
    "sum", "mean", "median", "min", "max", "count", "size", "nunique", "std", "var", "prod",
    "quantile", "first", "last", "any", "all",
];

/// The plainest measure that says a formula.
fn measure(formula: Formula) -> Measure {
    let column = formula
        .columns()
        .first()
        .map_or(String::new(), |it| (*it).to_owned());
    let plain: [fn(String) -> Measure; 10] = [
        Measure::Sum,
        Measure::Mean,
        Measure::Median,
        Measure::Min,
        Measure::Max,
        Measure::Count,
        Measure::Distinct,
        Measure::First,
        Measure::Last,
        Measure::Stdev,
    ];
    let mut all = plain
        .into_iter()
        .map(|it| it(column.clone()))
        .chain([Measure::Rows]);
    all.find(|it| it.formula() == formula)
        .unwrap_or_else(|| match formula {
            Formula::Call(Function::CountIf, mut conditions) if conditions.len() == 1 => {
                Measure::RowsWhere(conditions.remove(0))
            }
            other => Measure::Formula(other),
        })
}

impl Interpreter<'_> {
    /// One value for the series, or for each of its groups.
    pub(super) fn aggregate(&mut self, series: &Series, name: &str, mut args: Args) -> R<Series> {
        if !args.take("skipna").flag(true)? {
            return unknown("skipna=False");
        }
        self.note_whole_column(&series.formula);
        let series = &if series.spans_rows() {
            self.stored(series, series.hint())?
        } else {
            series.clone()
        };
        let (like, own) = (
            Series {
                shape: Shape::Scalar,
                ..series.clone()
            },
            &series.formula,
        );
        let (formula, dtype) = match name {
            "size" => (fx!("ROWS()"), Dtype::Int),
            "count" if series.missing()? == lit(false) => (fx!("ROWS()"), Dtype::Int),
            "count" => {
                let short = fx!(
                    "COUNT(a)",
                    series
                        .formula
                        .typed_text()
                        .map_or(own.clone(), Formula::column)
                );
                (
                    self.shorter(
                        &series.frame,
                        short,
                        fx!("COUNTIF(a)", self.present(series)?),
                    )?,
                    Dtype::Int,
                )
            }
            "nunique" => {
                let extra = [
                    self.empty_rows(series)?,
                    all_of([lit(!args.shift("dropna").flag(true)?), series.missing()?]),
                ];
                let extra = extra.into_iter().filter(|it| *it != lit(false));
                (
                    extra.fold(
                        fx!("COUNTUNIQUE(a)", self.key(series)?.formula()),
                        |count, rows| fx!("a + N(COUNTIF(b) > 0)", count, rows),
                    ),
                    Dtype::Int,
                )
            }
            "any" | "all" if series.is_bool() => match name {
                "any" => (fx!("COUNTIF(a) > 0", own), Dtype::Bool),
                _ => (fx!("COUNTIF(a) = ROWS()", own), Dtype::Bool),
            },
            "sum" if *series.dtype() == Dtype::Text && !self.has_missing(series)? => {
                return args
                    .none()
                    .and_then(|()| self.join_rows(&series.clone().into(), ""));
            }
            "sum" if series.is_bool() => (fx!("COUNTIF(a)", own), Dtype::Int),
            "first" | "last" if !self.any_row(&series.frame, &self.empty_rows(series)?)? => (
                fx!(
                    &format!("{}(a)", name.to_uppercase()),
                    self.strict(series)?.formula
                ),
                series.dtype().clone(),
            ),
            "min" | "max" if series.dtype().is_text() => {
                let place = self.ordinal(series)?;
                let is_extreme = self.stored(
                    &series.condition(fx!(&format!("a = {}(a)", name.to_uppercase()), place)),
                    name,
                )?;
                let (short, exact) = (
                    fx!(&format!("{}(a)", name.to_uppercase()), own),
                    fx!("FIRST(IF(b, a))", own, is_extreme.formula),
                );
                (
                    self.shorter(&series.frame, short, exact)?,
                    series.dtype().clone(),
                )
            }
            "min" | "max" if series.is_bool() => {
                return self.aggregate(series, if name == "max" { "any" } else { "all" }, args);
            }
            "min" | "max" => (
                fx!(&format!("{}(a)", name.to_uppercase()), own),
                series.dtype().clone(),
            ),
            "mean" | "median" | "sum" if *series.dtype() == Dtype::Span => {
                return series.unfit(name);
            }
            _ => self.of_numbers(series, name, &mut args)?,
        };
        args.none()?;
        self.typed(&like, formula, dtype)
    }

    fn of_numbers(&mut self, series: &Series, name: &str, args: &mut Args) -> R<(Formula, Dtype)> {
        let numbers = self.numeric(series, name)?;
        let template = match (name, args.take("ddof").or(Val::Int(1)).int()?) {
            ("sum", _) if args.take("min_count").or(Val::Int(0)).int()? == 1 => {
                return Ok((fx!("SUM(a)", numbers.formula), numbers.kind.dtype));
            }
            ("sum" | "prod", _) => {
                let short = fx!(
                    if name == "sum" {
                        "SUM(a)"
                    } else {
                        "PRODUCT(a)"
                    },
                    numbers.formula
                );
                let exact = fx!("COALESCE(a, b)", short, lit(i64::from(name == "prod")));
                // Where these rows were filtered, the groups that have none are not seen here.
                let is_seen = !self.is_in_group && self.flow.height(series.frame.node) > 0;
                return Ok((
                    if is_seen {
                        self.shorter(&series.frame, short, exact)?
                    } else {
                        exact
                    },
                    numbers.kind.dtype,
                ));
            }
            ("quantile", _) => {
                let share = self
                    .constant(&args.shift("q").or(Val::Float(0.5)), series)?
                    .formula;
                return Ok((
                    fx!("PERCENTILE(a, b)", numbers.formula, share),
                    Dtype::Float,
                ));
            }
            ("mean", _) => "AVERAGE(a)",
            ("median", _) => "MEDIAN(a)",
            ("std", 1) => "STDEV(a)",
            ("std", 0) => "STDEVP(a)",
            ("var", 1) => "VAR(a)",
            ("var", 0) => "STDEVP(a) ^ 2",
            _ => return series.unfit(name),
        };
        Ok((fx!(template, numbers.formula), Dtype::Float))
    }

    /// A summary that the code names, or gives as a function.
    pub(super) fn summary_by(&mut self, series: &Series, how: &Val) -> R<Series> {
        let name = match how {
            Val::Str(name) => Some(name.as_str()),
            Val::Named(path) => Some(path.rsplit('.').next().unwrap_or_default())
                .map(|it| if it == "len" { "size" } else { it }),
            _ => None,
        };
        match name {
            // numpy's own are not pandas' where a value is missing, or in their degrees of freedom.
            Some("std" | "var" | "median") if !matches!(how, Val::Str(_)) => {
                unknown("a function of numpy as a summary")
            }
            Some(name @ ("sum" | "min" | "max" | "any" | "all")) if matches!(how, Val::Named(path) if path == name) => {
                self.builtin(name, Args::of([series.clone().into()]))?
                    .series()
            }
            Some(name) if SUMMARIES.contains(&name) => {
                self.aggregate(series, name, Args::default())
            }
            Some(name) => unknown(format!("the summary {name}")),
            None => {
                let result = self.in_group(|it| it.call(how, Args::of([series.clone().into()])))?;
                self.one_value(&result, &series.frame)
            }
        }
    }

    pub(super) fn in_group<T>(&mut self, work: impl FnOnce(&mut Self) -> R<T>) -> R<T> {
        let outer = std::mem::replace(&mut self.is_in_group, true);
        let result = work(self);
        self.is_in_group = outer;
        result
    }

    pub(super) fn one_value(&mut self, value: &Val, frame: &Frame) -> R<Series> {
        self.in_group(|it| it.operand(value, &Series::on(frame, Shape::Scalar)))
    }

    /// The value in the first or the last row, missing or not.
    pub(super) fn value_at_end(&mut self, series: &Series, is_last: bool) -> R<Series> {
        if !self.any_row(&series.frame, &fx!("ISBLANK(a)", series.formula))? {
            return self.aggregate(
                series,
                if is_last { "last" } else { "first" },
                Args::default(),
            );
        }
        let is_end = series.condition(fx!(if is_last {
            "ROW() = ROWS()"
        } else {
            "ROW() = 1"
        }));
        let there = self.either(&is_end, &series.clone().into(), &Val::NAN)?;
        self.aggregate(&there, "first", Args::default())
    }

    /// Of the commonest values, the smallest.
    pub(super) fn mode(&mut self, series: &Series) -> R<Series> {
        let per = [series.frame.per.clone(), vec![self.key(series)?]].concat();
        let counts = Series::on(
            &Frame {
                per,
                ..series.frame.clone()
            },
            Shape::Labelled,
        )
        .of_type(only(self.present(series)?, fx!("ROWS()")), Dtype::Int);
        let counts = self.stored(&counts, "count")?.formula;
        let commonest = self.either(
            &series.condition(fx!("a = MAX(a)", counts)),
            &series.clone().into(),
            &Val::NAN,
        )?;
        let exact = self.aggregate(&commonest, "min", Args::default())?;
        Ok(Series {
            formula: self.shorter(
                &series.frame,
                fx!("MODE(a)", series.formula),
                exact.formula.clone(),
            )?,
            ..exact
        })
    }

    /// `separator.join` of a column's values.
    pub(super) fn join_rows(&mut self, items: &Val, separator: &str) -> R<Series> {
        let (inner, is_sorted) = if let Val::Sorted(inner) = items {
            (&**inner, true)
        } else {
            (items, false)
        };
        let (Val::Series(series) | Val::Listed(series) | Val::Distinct(series)) = inner else {
            return inner.unexpected();
        };
        if is_sorted {
            return unknown("joining sorted values. Sort the table first");
        }
        if !matches!(series.dtype(), Dtype::Text | Dtype::Category(_))
            || self.any_row(&series.frame, &fx!("ISBLANK(a)", series.formula))?
        {
            return unknown("joining values that are missing or are not texts");
        }
        let template = if matches!(inner, Val::Distinct(_)) {
            "JOINUNIQUE(a, b)"
        } else {
            "JOINALL(a, b)"
        };
        let like = Series {
            shape: Shape::Scalar,
            ..(**series).clone()
        };
        let joined = like.of_type(fx!(template, series.formula, lit(separator)), Dtype::Text);
        Ok(Series {
            kind: Kind {
                missing: Missing::When(lit(false)),
                ..joined.kind.clone()
            },
            ..joined
        })
    }

    /// The different values that are not missing, in pandas' order.
    pub(super) fn distinct_values(&mut self, series: &Series) -> R<Vec<Val>> {
        let (cells, rows) = (
            self.cells(series)?,
            self.rows_where(&series.frame, &self.present(series)?)?,
        );
        let firsts = rows.into_iter().unique_by(|row| cells.cell(*row));
        let values = firsts
            .map(|row| Self::python_value(series.dtype(), &cells, row))
            .collect::<R<Vec<_>>>()?;
        if let Dtype::Category(names) = series.dtype() {
            return Ok(names
                .iter()
                .filter(|name| values.iter().any(|it| it.is_text(name)))
                .map(|it| it.as_str().into())
                .collect());
        }
        let different = self.builtin("set", Args::of([Val::list(values)]))?;
        self.builtin("sorted", Args::of([different]))?.items()
    }

    /// A table with a row for each key, in the order in which they first appear.
    pub(super) fn summarise(
        &mut self,
        frame: &Frame,
        keys: &[(String, ColId)],
        measures: &[(String, Series)],
    ) -> R<Frame> {
        for (_, series) in measures {
            self.require_finite(series)?;
        }
        let reads = measures
            .iter()
            .flat_map(|(_, series)| ColId::read_by(&series.formula));
        let reads = keys
            .iter()
            .map(|(_, id)| *id)
            .chain(reads)
            .unique()
            .collect_vec();
        let mut shown = self.shown(frame);
        shown.retain(|(_, id)| reads.contains(id) || self.kinds[id].infinite.is_none());
        for id in &reads {
            if shown.iter().all(|(_, known)| known != id) {
                let label =
                    reins_script::wording::unused(&format!("_{}", self.flow[*id].hint), |it| {
                        shown.iter().any(|(known, _)| known == it)
                    });
                shown.push((label, *id));
            }
        }
        let name = |id: ColId| {
            shown
                .iter()
                .find(|(_, known)| *known == id)
                .map_or(String::new(), |(label, _)| plain(label))
        };
        let by = keys.iter().map(|(_, id)| name(*id)).collect_vec();
        let summary = |(label, series): &(String, Series)| Summary {
            of: measure(flow::rename(&series.formula, &name)),
            name: reins_script::wording::unused(&plain(label), |it| by.iter().any(|key| key == it)),
        };
        let step = Summarise {
            measures: measures.iter().map(summary).collect(),
            by: by.clone(),
            sorted: false,
        };
        let kinds = keys
            .iter()
            .map(|(label, id)| (label.clone(), self.carried(*id, false)));
        let kinds = kinds
            .chain(
                measures
                    .iter()
                    .map(|(label, series)| (label.clone(), series.kind.carried(false))),
            )
            .collect();
        let input = frame.at(self.flow.view(frame.node, shown, false));
        let summary = self.reshaped(&[&input], Step::new("", step), kinds)?;
        self.flow.narrow(self.flow[summary.node].rows, reads);
        Ok(summary)
    }

    /// A summary of each row's cells.
    pub(super) fn across(&mut self, columns: &[Series], name: &str) -> R<Series> {
        let Some(like) = columns.first().map(|it| Series {
            name: None,
            ..it.clone()
        }) else {
            return unknown("a summary of no columns");
        };
        if ["any", "all"].contains(&name) && columns.iter().all(Series::is_bool) {
            let tests = columns.iter().map(|it| it.formula.clone());
            return Ok(like.condition(if name == "any" {
                any_of(tests)
            } else {
                all_of(tests)
            }));
        }
        if let Some(extreme) = name.strip_prefix("idx") {
            let best = self.across(columns, extreme)?;
            self.rejects(&best, &best.missing()?, "ValueError")?;
            let (best, mut arms) = (Val::from(self.stored(&best, extreme)?), Vec::new());
            for column in columns {
                let is_best = self.compare("==", &column.clone().into(), &best)?;
                arms.push((is_best.formula, Val::of_label(column.hint())));
            }
            return self.cases(&like, arms, &Val::NAN);
        }
        let are_dates =
            ["min", "max"].contains(&name) && columns.iter().all(|it| *it.dtype() == Dtype::Moment);
        let mut parts = Vec::new();
        for column in columns {
            parts.push(match name {
                "count" => column.of_type(fx!("IF(a, 1, 0)", self.present(column)?), Dtype::Int),
                _ if are_dates => column.clone(),
                _ => self.numeric(column, name)?,
            });
        }
        let own = if parts.iter().map(Series::dtype).all_equal() {
            parts[0].dtype().clone()
        } else {
            Dtype::Float
        };
        let (function, dtype) = match name {
            "sum" | "count" => (Function::Sum, own),
            "min" => (Function::Min, own),
            "max" => (Function::Max, own),
            "mean" => (Function::Average, Dtype::Float),
            "median" => (Function::Median, Dtype::Float),
            "std" => (Function::Stdev, Dtype::Float),
            _ => return unknown(format!("{name} across a row")),
        };
        // With one argument, the function would summarise the column.
        let short = Formula::call(
            function,
            parts
                .into_iter()
                .map(|it| it.formula)
                .pad_using(2, |_| Formula::BLANK),
        );
        let formula = if function == Function::Sum {
            self.shorter(&like.frame, short.clone(), fx!("COALESCE(a, 0)", short))?
        } else {
            short
        };
        self.typed(&like, formula, dtype)
    }
}
