//! The methods and attributes of groups.

use itertools::Itertools;

use super::aggregate::SUMMARIES;
use super::arguments::Args;
use super::formulas::lit;
use super::frame::Frame;
use super::groups::{Grouped, summary_name};
use super::kind::Dtype;
use super::series::{Series, Shape};
use super::value::Val;
use super::windows::WINDOWS;
use super::{Interpreter, R, unknown};
use crate::flow::LEVEL;

impl Interpreter<'_> {
    /// As the groups' options have it. With a name, it is a series.
    fn presented(
        &mut self,
        groups: &Grouped,
        summary: &Frame,
        series: Option<Option<String>>,
    ) -> R {
        match series {
            _ if !groups.as_index => self.reset_index(summary, None, false).map(Val::from),
            Some(name) => Ok(Series {
                name,
                ..self.all_columns(summary)?.remove(0)
            }
            .into()),
            None => Ok(summary.clone().into()),
        }
    }

    fn agg(&mut self, groups: &Grouped, mut args: Args) -> R {
        let (how, mut wanted) = (args.shift("func"), Vec::new());
        match &how {
            Val::Absent => {
                for (label, how) in args.named {
                    wanted.push(match how {
                        Val::Tuple(pair) if pair.len() == 2 => (
                            label,
                            self.column(&groups.outer, &pair[0].label()?)?,
                            pair[1].clone(),
                        ),
                        how if groups.is_series => (label, groups.columns[0].clone(), how),
                        other => return other.unexpected(),
                    });
                }
            }
            _ => {
                args.none()?;
                let each = match &how {
                    Val::Dict(_) => how
                        .pairs()?
                        .into_iter()
                        .map(|(key, how)| Ok((self.column(&groups.outer, &key.label()?)?, how)))
                        .collect::<R<Vec<_>>>()?,
                    _ => groups
                        .columns
                        .iter()
                        .map(|it| (it.clone(), how.clone()))
                        .collect(),
                };
                let has_lists = each.iter().any(|(_, how)| how.is_sequence());
                for (column, hows) in each {
                    for how in hows.one_or_several()? {
                        let label = match (has_lists, groups.is_series) {
                            (false, _) => column.hint().to_owned(),
                            (true, true) => summary_name(&how)?,
                            (true, false) => {
                                format!("{}{LEVEL}{}", column.hint(), summary_name(&how)?)
                            }
                        };
                        wanted.push((label, column.clone(), how));
                    }
                }
            }
        }
        let summary = self.summaries(groups, wanted)?;
        let is_series = groups.is_series && how.is_given() && !how.is_sequence();
        self.presented(
            groups,
            &summary,
            is_series.then(|| groups.columns[0].name.clone()),
        )
    }

    /// A value for each row from its own group.
    fn transform(&mut self, groups: &Grouped, mut work: impl FnMut(&mut Self, &Series) -> R) -> R {
        let (inside, mut results) = (self.in_some_group(groups)?, Vec::new());
        for column in &groups.columns {
            let own = Series {
                frame: groups.frame.clone(),
                ..self.align(column, &groups.outer)?
            };
            let own = if column.spans_rows() {
                Series {
                    frame: groups.frame.clone(),
                    ..self.stored(column, column.hint())?
                }
            } else {
                own
            };
            let result = work(self, &own)?;
            let mut result = self.in_group(|it| it.in_rows(&result, &groups.frame))?;
            if inside != lit(true) {
                result = self.either(&own.condition(inside.clone()), &result.into(), &Val::NAN)?;
            }
            let result = self.stored(&result, column.hint())?;
            results.push((
                column.hint().to_owned(),
                Val::from(Series {
                    frame: groups.outer.clone(),
                    name: column.name.clone(),
                    ..result
                }),
            ));
        }
        if groups.is_series {
            Ok(results.remove(0).1)
        } else {
            self.frame_of(results).map(Val::from)
        }
    }

    fn apply(&mut self, groups: &Grouped, mut args: Args) -> R {
        let (function, _) = (args.shift("func"), args.take("include_groups"));
        let frame = self.complete(groups)?;
        let own: Val = match groups.is_series {
            true => self.align(&groups.columns[0], &frame)?.into(),
            false => self
                .select(
                    &frame,
                    &groups
                        .columns
                        .iter()
                        .map(|it| it.hint().to_owned())
                        .collect_vec(),
                )?
                .into(),
        };
        let name = groups
            .columns
            .first()
            .and_then(|it| it.name.clone())
            .filter(|_| groups.is_series);
        match self.in_group(|it| it.call(&function, args.after(own)))? {
            rows @ Val::Frame(_)
                if groups.adds_keys || !self.has_same_rows(&rows.frame()?, &frame) =>
            {
                self.by_group(groups, &rows.frame()?).map(Val::from)
            }
            rows @ Val::Frame(_) => Ok(Frame {
                per: groups.outer.per.clone(),
                ..rows.frame()?
            }
            .into()),
            Val::Series(it) if !it.is_single() => {
                let rows = if groups.adds_keys {
                    self.by_group(groups, &it.frame)?
                } else {
                    Frame {
                        per: groups.outer.per.clone(),
                        ..it.frame.clone()
                    }
                };
                Ok(Series {
                    frame: rows,
                    ..self.stored(&it, it.hint())?
                }
                .into())
            }
            Val::Record(fields) if !groups.is_series => {
                let each = |it: &mut Self, frame: &Frame| {
                    let mut values = fields
                        .iter()
                        .map(|(label, value)| Ok((label.clone(), it.one_value(value, frame)?)))
                        .collect::<R<Vec<_>>>()?;
                    // One row's ints are floats beside a float.
                    if values.iter().all(|(_, it)| it.dtype().is_number())
                        && values.iter().any(|(_, it)| *it.dtype() == Dtype::Float)
                    {
                        values
                            .iter_mut()
                            .for_each(|(_, it)| it.kind.dtype = Dtype::Float);
                    }
                    Ok(values)
                };
                self.summary_of(groups, each)
                    .and_then(|summary| self.presented(groups, &summary, None))
            }
            _ if name.is_none() && !groups.as_index => unknown("apply with as_index=False"),
            value => {
                let label = name.clone().unwrap_or("value".to_owned());
                let summary = self.summary_of(groups, |it, frame| {
                    Ok(vec![(label, it.one_value(&value, frame)?)])
                })?;
                self.presented(groups, &summary, Some(name))
            }
        }
    }

    pub(super) fn group_attribute(&mut self, groups: &Grouped, name: &str) -> R<Option<Val>> {
        let is_method = SUMMARIES.contains(&name) || WINDOWS.contains(&name);
        self.find(&groups.outer, name)
            .filter(|_| !is_method && !groups.is_series)
            .map(|_| self.choose_columns(groups, &name.into()))
            .transpose()
    }

    pub(super) fn choose_columns(&mut self, groups: &Grouped, key: &Val) -> R {
        let columns = self.columns(
            &groups.outer,
            &if matches!(key, Val::Tuple(_)) {
                vec![key.label()?]
            } else {
                key.labels()?
            },
        )?;
        Ok(Val::Groups(
            Grouped {
                columns,
                is_series: !matches!(key, Val::List(_) | Val::Labels(_)),
                ..groups.clone()
            }
            .into(),
        ))
    }

    pub(super) fn group_method(&mut self, groups: &Grouped, name: &str, mut args: Args) -> R {
        let unnamed = || Grouped {
            columns: vec![Series {
                name: None,
                ..groups.keys[0].clone()
            }],
            is_series: true,
            ..groups.clone()
        };
        match name {
            "agg" | "aggregate" => self.agg(groups, args),
            _ if groups.is_resampled && !SUMMARIES.contains(&name) => {
                unknown(format!("{name} after resample"))
            }
            "apply" => self.apply(groups, args),
            "size" => {
                let summary = self.summaries(
                    groups,
                    vec![("size".to_owned(), groups.keys[0].clone(), name.into())],
                )?;
                self.presented(
                    groups,
                    &summary,
                    Some(
                        groups
                            .columns
                            .first()
                            .and_then(|it| it.name.clone())
                            .filter(|_| groups.is_series),
                    ),
                )
            }
            _ if SUMMARIES.contains(&name) => {
                let only_numbers = args.take("numeric_only").flag(false)?;
                let columns = groups
                    .columns
                    .iter()
                    .filter(|it| !only_numbers || it.dtype().is_number() || it.is_bool());
                let summary = self.summary_of(groups, |it, frame| {
                    columns
                        .map(|own| {
                            Ok((
                                own.hint().to_owned(),
                                it.align(own, frame)
                                    .and_then(|own| it.aggregate(&own, name, args.clone()))?,
                            ))
                        })
                        .collect()
                })?;
                self.presented(
                    groups,
                    &summary,
                    groups.is_series.then(|| groups.columns[0].name.clone()),
                )
            }
            "transform" => match args.one("func")? {
                Val::Str(how) if WINDOWS.contains(&how.as_str()) => {
                    self.group_method(groups, &how, Args::default())
                }
                how @ (Val::Str(_) | Val::Named(_)) => {
                    self.transform(groups, |it, own| it.summary_by(own, &how).map(Val::from))
                }
                function => self.transform(groups, |it, own| {
                    it.in_group(|it| it.call(&function, Args::of([own.clone().into()])))
                }),
            },
            _ if WINDOWS.contains(&name) => self.transform(groups, |it, own| {
                it.window(own, name, args.clone()).map(Val::from)
            }),
            "cumcount" => {
                let template = if args.one("ascending")?.flag(true)? {
                    "ROW() - 1"
                } else {
                    "ROWS() - ROW()"
                };
                self.transform(&unnamed(), |_, own| {
                    Ok(own.of_type(fx!(template), Dtype::Int).into())
                })
            }
            "rolling" | "expanding" if groups.is_series => {
                self.new_window(Val::Groups(groups.clone().into()), name, args)
            }
            "head" | "tail" | "filter" | "nth" => {
                let (frame, argument) = (self.complete(groups)?, args.one("n")?);
                let kept = match name {
                    "filter" => {
                        let test = self
                            .in_group(|it| it.call(&argument, Args::of([frame.clone().into()])))?;
                        self.one_value(&test, &frame)
                            .and_then(|it| self.filter(&frame, &it.formula))?
                    }
                    "nth" => self.filter(
                        &frame,
                        &fx!(
                            if argument.int()? < 0 {
                                "ROW() = ROWS() + a + 1"
                            } else {
                                "ROW() = a + 1"
                            },
                            lit(argument.int()?)
                        ),
                    )?,
                    _ => self.top(&frame, argument.or(Val::Int(5)).int()?, name == "tail")?,
                };
                let kept = Frame {
                    per: groups.outer.per.clone(),
                    ..kept
                };
                if groups.is_series {
                    self.align(&groups.columns[0], &kept).map(Val::from)
                } else {
                    Ok(kept.into())
                }
            }
            "idxmax" | "idxmin" if groups.is_series => {
                let frame = self.complete(groups)?;
                let own = Series {
                    shape: Shape::Labelled,
                    ..self.align(&groups.columns[0], &frame)?
                };
                let chosen = self.extreme_rows(&own, name == "idxmax")?;
                self.by_group(
                    &Grouped {
                        adds_keys: false,
                        ..groups.clone()
                    },
                    &chosen,
                )
                .map(Val::Chosen)
            }
            "value_counts" if groups.is_series && groups.as_index => {
                let keys = [groups.keys.clone(), groups.columns.clone()].concat();
                self.count_values(keys, groups.keys.len(), args)
                    .map(Val::from)
            }
            _ => unknown(format!("{name} of groups")),
        }
    }

    /// In each group, the first row that has the largest or the smallest value.
    pub(super) fn extreme_rows(&mut self, series: &Series, is_largest: bool) -> R<Frame> {
        let extreme = self.aggregate(
            series,
            if is_largest { "max" } else { "min" },
            Args::default(),
        )?;
        self.rejects(&extreme, &extreme.missing()?, "ValueError")?;
        let ties = self.filter(
            &series.frame,
            &fx!("a = b", series.formula, extreme.formula),
        )?;
        self.top(&ties, 1, false)
    }
}
