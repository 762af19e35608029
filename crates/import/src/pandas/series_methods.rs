//! The methods and attributes of a series, and of its accessors.

use super::aggregate::SUMMARIES;
use super::arguments::Args;
use super::kind::Dtype;
use super::operators::operator_of;
use super::series::{Series, Shape};
use super::value::Val;
use super::windows::WINDOWS;
use super::{Interpreter, R, unknown};

/// Methods that a series has by being a frame of one column.
const AS_FRAME: [&str; 10] = [
    "head",
    "tail",
    "dropna",
    "drop_duplicates",
    "sort_index",
    "sort_values",
    "nlargest",
    "nsmallest",
    "explode",
    "rename_axis",
];

impl Interpreter<'_> {
    pub(super) fn series_attribute(&mut self, series: &Series, name: &str) -> R<Option<Val>> {
        if series.is_single() {
            let has_parts = series.dtype().is_date()
                || matches!(series.dtype(), Dtype::Span | Dtype::Period(_));
            return Ok(if has_parts {
                self.date_part(series, name)?.map(Val::from)
            } else {
                None
            });
        }
        Ok(Some(match name {
            "index" => Val::Index(series.frame.clone()),
            "values" => Series {
                shape: Shape::Positional,
                ..series.clone()
            }
            .into(),
            "name" if series.frame.per.is_empty() => {
                series.name.as_deref().map_or(Val::None, Val::of_label)
            }
            "size" => self.aggregate(series, name, Args::default())?.into(),
            "shape" => Val::Tuple(vec![
                self.aggregate(series, "size", Args::default())?.into(),
            ]),
            "empty" => self
                .aggregate(series, "size", Args::default())
                .and_then(|it| self.binary("==", &it.into(), &Val::Int(0)))?,
            _ => return Ok(None),
        }))
    }

    pub(super) fn accessor_method(
        &mut self,
        inner: &Val,
        accessor: &str,
        name: &str,
        args: Args,
    ) -> R {
        match (inner, accessor, name) {
            (Val::Labels(labels), "str", _) => {
                let each = |label: &Val| {
                    self.on_unit(label, |it, cell| {
                        it.text_method(
                            &Series {
                                shape: Shape::Labelled,
                                ..cell.clone()
                            },
                            name,
                            args.clone(),
                        )
                    })
                };
                labels.iter().map(each).collect::<R<_>>().map(Val::Labels)
            }
            (Val::Index(frame), "str", _) => self
                .index_values(frame)
                .and_then(|it| self.text_method(&it, name, args)),
            (_, "str", _) => self.text_method(&inner.series()?, name, args),
            (_, "dt", _) => self.date_method(&inner.series()?, name, args),
            (_, "cat", "add_categories") => {
                let series = inner.series()?;
                let Dtype::Category(names) = series.dtype() else {
                    return series.unfit(name);
                };
                let all = names
                    .iter()
                    .map(|it| Val::from(it.as_str()))
                    .chain(args.one("new_categories")?.one_or_several()?);
                self.categorical(&series, &Val::list(all)).map(Val::from)
            }
            _ => unknown(format!("{accessor}.{name}")),
        }
    }

    pub(super) fn test_missing(&mut self, series: &Series, is_missing: bool) -> R<Series> {
        Ok(series.condition(if is_missing {
            series.missing()?
        } else {
            self.present(series)?
        }))
    }

    fn as_one_column(&mut self, series: &Series, name: &str, mut args: Args) -> R {
        let label = series.hint().to_owned();
        let frame = self.series_frame(series, &label)?;
        match name {
            "sort_values" | "explode" => args.positional.insert(0, Val::of_label(&label)),
            "nlargest" | "nsmallest" => args
                .named
                .push(("columns".to_owned(), Val::of_label(&label))),
            _ => {}
        }
        let result = self.frame_method(&frame.into(), name, args)?;
        if name == "duplicated" {
            return Ok(result);
        }
        Ok(Series {
            name: series.name.clone(),
            ..self.column(&result.frame()?, &label)?
        }
        .into())
    }

    pub(super) fn series_method(&mut self, series: &Series, name: &str, mut args: Args) -> R {
        let own = Val::from(series.clone());
        if let Some(operator) = operator_of(name) {
            return match args.bind(["other", "*fill_value"])? {
                [other, Val::Absent] => self.binary(operator, &own, &other),
                [other, filler] => {
                    let other = self
                        .leader(&[&own, &other])
                        .and_then(|like| self.operand(&other, &like))?;
                    let (a, b) = (self.fill(series, &filler)?, self.fill(&other, &filler)?);
                    let result = self.binary(operator, &a.into(), &b.into())?.series()?;
                    self.overwrite(
                        &result,
                        super::formulas::all_of([series.missing()?, other.missing()?]),
                        &Val::NAN,
                    )
                    .map(Val::from)
                }
            };
        }
        if series.shape == Shape::Positional
            && (SUMMARIES.contains(&name) || WINDOWS.contains(&name))
        {
            if name != "size" && self.has_missing(series)? {
                return unknown(format!("{name} of an array with missing values"));
            }
            if ["std", "var"].contains(&name) {
                let degrees = args.take("ddof").or(Val::Int(0));
                args.named.push(("ddof".to_owned(), degrees));
            }
        }
        let result = match name {
            "quantile" if args.positional.first().is_some_and(Val::is_sequence) => {
                let shares = args.one("q")?.items()?;
                let each = |share: &Val| {
                    Ok((
                        share.label()?,
                        self.aggregate(series, name, Args::of([share.clone()]))?
                            .into(),
                    ))
                };
                return shares.iter().map(each).collect::<R<_>>().map(Val::Record);
            }
            _ if SUMMARIES.contains(&name) && !["first", "last"].contains(&name) => {
                self.aggregate(series, name, args)?
            }
            _ if WINDOWS.contains(&name) => self.window(series, name, args)?,
            _ if AS_FRAME.contains(&name) || ["duplicated", "reindex"].contains(&name) => {
                return self.as_one_column(series, name, args);
            }
            "copy" => series.clone(),
            "isna" | "isnull" | "notna" | "notnull" => {
                self.test_missing(series, name.starts_with("is"))?
            }
            "astype" => self.cast(series, &args.one("dtype")?)?,
            "fillna" | "combine_first" => self.fill(series, &args.one("value")?)?,
            "round" => self.round(series, args.one("decimals")?.or(Val::Int(0)).int()?, true)?,
            "abs" => return self.builtin(name, args.after(own)),
            "clip" => args
                .bind(["lower", "upper"])
                .and_then(|[lower, upper]| self.clip(series, &lower, &upper))?,
            "isin" => self.is_in(series, &args.one("values")?)?,
            "between" => {
                let [low, high, ends] = args.bind(["left", "right", "inclusive"])?;
                let ends = ends.choice(&["both", "left", "right", "neither"])?;
                let above = self.binary(
                    if ["both", "left"].contains(&ends) {
                        ">="
                    } else {
                        ">"
                    },
                    &own,
                    &low,
                )?;
                let below = self.binary(
                    if ["both", "right"].contains(&ends) {
                        "<="
                    } else {
                        "<"
                    },
                    &own,
                    &high,
                )?;
                return self.binary("&", &above, &below);
            }
            "where" | "mask" => {
                let [test, other] = args.bind(["cond", "other"])?;
                let test = if test.is_callable() {
                    self.call(&test, Args::of([own]))?
                } else {
                    test
                };
                let rows = self.mask(&test, &series.frame)?;
                self.overwrite(
                    series,
                    if name == "mask" {
                        rows
                    } else {
                        self.negation(&rows)
                    },
                    &other.or(Val::NAN),
                )?
            }
            "replace" => match args.bind(["to_replace", "value", "*regex"])? {
                [Val::Absent, new, patterns] => self.replace(series, &patterns, &new, true)?,
                [old, new, is_pattern] => {
                    self.replace(series, &old, &new, is_pattern.flag(false)?)?
                }
            },
            "map" => return self.map(series, args),
            "apply" => return self.apply_to_values(series, &args.shift("func"), args),
            "pipe" => return self.call(&args.shift("func"), args.after(own)),
            "agg" => self.summary_by(series, &args.one("func")?)?,
            "rename" => Series {
                name: Some(args.one("index")?.label()?),
                ..series.clone()
            },
            "value_counts" => self.count_values(vec![series.clone()], 0, args)?,
            "groupby" => {
                return Ok(Val::Groups(
                    self.group_by(&series.frame, Some(series), args)?.into(),
                ));
            }
            "resample" => return self.resample(&series.frame, Some(series), args),
            "rolling" | "expanding" => return self.new_window(own, name, args),
            "unique" => return Ok(Val::Distinct(series.clone().into())),
            "mode" => return Ok(Val::Modes(series.clone().into())),
            "to_dict" => return Ok(Val::Mapping(series.clone().into())),
            "tolist" | "to_list" => return self.builtin("list", Args::of([own])),
            "to_numpy" => Series {
                shape: Shape::Positional,
                ..series.clone()
            },
            "idxmax" | "idxmin" => {
                let labels = self
                    .extreme_rows(series, name == "idxmax")
                    .and_then(|_| self.index_values(&series.frame))?;
                let is_extreme = self
                    .aggregate(series, &name[3..], Args::default())
                    .and_then(|it| self.compare("==", &own, &it.into()))?;
                let there = self.either(&is_extreme, &labels.into(), &Val::NAN)?;
                self.aggregate(&there, "first", Args::default())?
            }
            "reset_index"
                if args
                    .named
                    .iter()
                    .any(|(name, flag)| name == "drop" && matches!(flag, Val::Bool(true))) =>
            {
                return self.as_one_column(series, name, args);
            }
            "to_frame" | "reset_index" | "unstack" | "to_csv" | "to_excel" => {
                let label = if name == "to_frame" {
                    args.shift("name")
                } else {
                    args.take("name")
                };
                let frame = self.series_frame(
                    series,
                    &label
                        .or(series.name.as_deref().map_or(Val::Int(0), Val::of_label))
                        .label()?,
                )?;
                return match name {
                    "to_frame" => Ok(frame.into()),
                    "unstack" => self.unstack(&frame, true, args).map(Val::from),
                    _ => self.frame_method(&frame.into(), name, args),
                };
            }
            _ => return unknown(format!("{name} of a column")),
        };
        Ok(result.into())
    }
}
