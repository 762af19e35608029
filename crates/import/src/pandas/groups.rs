//! `groupby`, and the table that has a row for each group.

use itertools::Itertools;
use reins_script::wording::{counted, listed};

use super::arguments::Args;
use super::formulas::{all_of, lit};
use super::frame::{Frame, Level};
use super::kind::{Dtype, Kind, Missing};
use super::series::Series;
use super::value::Val;
use super::{Interpreter, R, unknown};
use crate::flow::plain;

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
    /// They come of `resample`, whose other methods than summaries make new rows.
    pub is_resampled: bool,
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
            if let Val::Member(both, _) = &key
                && let [column, rule] = both.items()?.as_slice()
            {
                keys.push(self.period_key(
                    frame,
                    (column, rule),
                    by.one_or_several()?.len() == 1,
                )?);
                labels.extend(column.label());
                continue;
            }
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
            is_resampled: false,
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
    pub(super) fn in_some_group(&mut self, groups: &Grouped) -> R<reins_script::Formula> {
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
    pub(super) fn complete(&mut self, groups: &Grouped) -> R<Frame> {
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
}
