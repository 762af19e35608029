//! `groupby`, and what is done with its groups.

use itertools::Itertools;
use reins_script::wording::{counted, listed};

use super::aggregate::SUMMARIES;
use super::arguments::Args;
use super::frame::{Frame, Level};
use super::series::{Dtype, Kind, Missing, Series, Shape, all_of, lit};
use super::value::Val;
use super::windows::WINDOWS;
use super::{Interpreter, R, unknown};
use crate::flow::{LEVEL, plain};

#[derive(Clone)]
pub(super) struct Grouped {
    /// With the keys in `per`.
    pub frame: Frame,
    pub outer: Frame,
    pub keys: Vec<Series>,
    pub columns: Vec<Series>,
    /// One column was chosen, so results are series.
    pub is_series: bool,
    pub as_index: bool,
    pub is_sorted: bool,
    pub drops_missing: bool,
    pub adds_keys: bool,
}

/// What pandas calls a summary's column.
pub(super) fn summary_name(how: &Val) -> R<String> {
    match how {
        Val::Str(name) | Val::Named(name) => {
            Ok(name.rsplit('.').next().unwrap_or_default().to_owned())
        }
        _ => unknown("a function in a list of summaries"),
    }
}

impl Interpreter<'_> {
    pub(super) fn group_by(
        &mut self,
        frame: &Frame,
        only: Option<&Series>,
        args: Args,
    ) -> R<Grouped> {
        let [by, level, as_index, sort, drops, observed, adds_keys] = args.bind([
            "by",
            "level",
            "*as_index",
            "*sort",
            "*dropna",
            "*observed",
            "*group_keys",
        ])?;
        let (mut keys, mut labels) = (Vec::new(), Vec::new());
        for key in if by.is_given() {
            by.one_or_several()?
        } else {
            Vec::new()
        } {
            keys.push(match key {
                Val::Series(_) | Val::Index(_) => self.in_rows(&key, frame)?,
                _ => self.column_or_level(frame, &key.label()?)?,
            });
            labels.extend(
                keys.last()
                    .filter(|it| self.untouched(it) == self.find(frame, it.hint()))
                    .map(|it| it.hint().to_owned()),
            );
        }
        for at in if level.is_given() {
            self.level_numbers(frame, &level)?
        } else {
            Vec::new()
        } {
            keys.push(self.level(frame, &frame.index[at])?);
        }
        let others = self
            .labels(frame)
            .into_iter()
            .filter(|it| !labels.contains(it))
            .collect_vec();
        let columns = only.map_or_else(
            || {
                others
                    .iter()
                    .filter_map(|it| self.column(frame, it).ok())
                    .collect()
            },
            |it| vec![it.clone()],
        );
        if !observed.flag(true)? {
            self.require_every_category(&keys)?;
        }
        let groups = Grouped {
            as_index: as_index.flag(true)?,
            is_sorted: sort.flag(true)?,
            adds_keys: adds_keys.flag(true)?,
            ..self.grouped(frame, keys, drops.flag(true)?)?
        };
        Ok(Grouped {
            columns,
            is_series: only.is_some(),
            ..groups
        })
    }

    pub(super) fn grouped(
        &mut self,
        frame: &Frame,
        keys: Vec<Series>,
        drops_missing: bool,
    ) -> R<Grouped> {
        let mut per = frame.per.clone();
        for key in &keys {
            if !drops_missing
                && self.has_missing(key)?
                && self.any_row(frame, &self.empty_rows(key)?)?
            {
                return unknown("groups of empty texts beside groups of missing values");
            }
            per.push(self.key(key)?);
        }
        if keys.is_empty() || !per.iter().all_unique() {
            return unknown("these keys");
        }
        let (columns, outer) = (Vec::new(), frame.clone());
        Ok(Grouped {
            frame: Frame {
                per,
                ..frame.clone()
            },
            outer,
            keys,
            columns,
            is_series: false,
            as_index: true,
            is_sorted: true,
            drops_missing,
            adds_keys: true,
        })
    }

    /// pandas would add a row for a category that no row has.
    pub(super) fn require_every_category(&mut self, keys: &[Series]) -> R<()> {
        if !keys
            .iter()
            .any(|key| matches!(key.dtype(), Dtype::Category(_)))
        {
            return Ok(());
        }
        let (mut wanted, mut present) = (1, Vec::new());
        for key in keys {
            wanted *= if let Dtype::Category(names) = key.dtype() {
                names.len()
            } else {
                self.distinct_values(key)?.len()
            };
            present.push(self.present(key)?);
        }
        let (ids, whole) = (
            self.equality_keys(keys)?,
            self.filter(&keys[0].frame, &all_of(present))?,
        );
        if self.flow.groups(whole.node, &ids)?.len() == wanted {
            Ok(())
        } else {
            unknown("a row for a category that has none")
        }
    }

    /// The rows that are in some group.
    fn in_some_group(&mut self, groups: &Grouped) -> R<reins_script::Formula> {
        let mut present = Vec::new();
        for key in groups.keys.iter().filter(|_| groups.drops_missing) {
            present.extend(
                self.has_missing(key)?
                    .then(|| self.present(key))
                    .transpose()?,
            );
        }
        Ok(all_of(present))
    }

    /// With only those rows.
    fn complete(&mut self, groups: &Grouped) -> R<Frame> {
        let condition = self.in_some_group(groups)?;
        let frame = self.filter(&groups.frame, &condition)?;
        let lost = self.flow.height(groups.frame.node) - self.flow.height(frame.node);
        if lost > 0 {
            let names = listed(groups.keys.iter().map(|key| plain(key.hint())));
            self.warn(format!(
                "pandas leaves {} out of the groups, for lack of {names}.",
                counted(lost, "row")
            ));
        }
        Ok(frame)
    }

    /// A row for each group, under an index of the keys. `measure` gets the groups' rows.
    pub(super) fn summary_of(
        &mut self,
        groups: &Grouped,
        measure: impl FnOnce(&mut Self, &Frame) -> R<Vec<(String, Series)>>,
    ) -> R<Frame> {
        let frame = self.complete(groups)?;
        let measures = measure(self, &frame)?;
        let mut keys = Vec::new();
        for (key, id) in groups.keys.iter().zip(&frame.per) {
            let taken = |name: &str| {
                measures.iter().any(|(label, _)| label == name)
                    || keys.iter().any(|(label, _)| label == name)
            };
            keys.push((reins_script::wording::unused(key.hint(), taken), *id));
        }
        let mut summary = self.summarise(&frame, &keys, &measures)?;
        let labels = keys.into_iter().map(|(label, _)| label).collect_vec();
        for (_, id) in self
            .shown(&summary)
            .into_iter()
            .take(labels.len())
            .filter(|_| groups.drops_missing)
        {
            self.kinds.entry(id).and_modify(|it| {
                *it = Kind {
                    missing: if it.missing == Missing::Blank {
                        Missing::Blank
                    } else {
                        Missing::When(lit(false))
                    },
                    ..it.clone()
                }
            });
        }
        if groups.is_sorted {
            let order = self
                .columns(&summary, &labels)?
                .into_iter()
                .map(|key| (key, false))
                .collect_vec();
            summary = self.sort_rows(&summary, &order, false)?;
        }
        let mut summary = self.set_index(&summary, &labels, true)?;
        summary
            .index
            .iter_mut()
            .zip(&groups.keys)
            .for_each(|(level, key)| level.name = key.name.clone());
        Ok(summary)
    }

    pub(super) fn summaries(
        &mut self,
        groups: &Grouped,
        wanted: Vec<(String, Series, Val)>,
    ) -> R<Frame> {
        self.summary_of(groups, |it, frame| {
            let each = |(label, column, how): (String, Series, Val)| {
                Ok((
                    label,
                    it.align(&column, frame)
                        .and_then(|own| it.summary_by(&own, &how))?,
                ))
            };
            wanted.into_iter().map(each).collect()
        })
    }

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

    /// The groups' rows one group after another, as `apply` and `rolling` give them.
    pub(super) fn by_group(&mut self, groups: &Grouped, frame: &Frame) -> R<Frame> {
        if !groups.is_sorted || !groups.as_index {
            return unknown("rows by group with these options");
        }
        let outer = Frame {
            per: groups.outer.per.clone(),
            ..frame.clone()
        };
        let outer = self
            .in_some_group(groups)
            .and_then(|it| self.filter(&outer, &it))?;
        let sorted = self.sort_rows(
            &outer,
            &groups
                .keys
                .iter()
                .map(|key| (key.clone(), false))
                .collect_vec(),
            false,
        )?;
        let keys: Vec<Level> = if groups.adds_keys {
            self.indexed_by(&sorted, &groups.keys)?.index
        } else {
            Vec::new()
        };
        Ok(Frame {
            index: [keys, sorted.index.clone()].concat(),
            ..sorted
        })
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

    /// `value_counts`, of these columns within the groups of the first few.
    pub(super) fn count_values(
        &mut self,
        keys: Vec<Series>,
        outer: usize,
        args: Args,
    ) -> R<Series> {
        let [normalize, sort, ascending, drops] =
            args.bind(["normalize", "sort", "ascending", "*dropna"])?;
        self.require_every_category(&keys)?;
        let (frame, first) = (keys[0].frame.clone(), keys[0].clone());
        let is_sorted = outer > 0 || matches!(first.dtype(), Dtype::Category(_));
        let groups = Grouped {
            is_sorted,
            ..self.grouped(&frame, keys, drops.flag(true)?)?
        };
        let at = self.warnings.len();
        let summary = self.summaries(&groups, vec![("count".to_owned(), first, "size".into())])?;
        self.warnings.truncate(at);
        let (mut counts, levels) = (self.column(&summary, "count")?, self.levels(&summary)?);
        if sort.flag(true)? {
            let order = levels[..outer]
                .iter()
                .map(|key| (key.clone(), false))
                .chain([(counts.clone(), !ascending.flag(false)?)]);
            counts.frame = self.sort_rows(&summary, &order.collect_vec(), false)?;
        }
        if !normalize.flag(false)? {
            return Ok(counts);
        }
        let per = levels[..outer]
            .iter()
            .map(|key| self.key(key))
            .collect::<R<_>>()?;
        let shares = Series {
            frame: Frame {
                per,
                ..counts.frame.clone()
            },
            ..counts.of_type(fx!("a / SUM(a)", counts.formula), Dtype::Float)
        };
        Ok(Series {
            frame: counts.frame,
            name: Some("proportion".to_owned()),
            ..self.stored(&shares, "proportion")?
        })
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
