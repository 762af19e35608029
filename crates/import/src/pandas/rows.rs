//! Methods that keep some of a frame's rows, or put them in another order.

use itertools::Itertools;
use reins_script::Formula;
use reins_script::steps::Survivor;

use super::arguments::Args;
use super::formulas::{all_of, any_of, lit};
use super::frame::Frame;
use super::kind::Dtype;
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};
use crate::flow::RowChange;

fn survivor(keep: &Val) -> R<Survivor> {
    Ok(match keep {
        Val::Bool(false) => Survivor::None,
        other if other.choice(&["first", "last"])? == "first" => Survivor::First,
        _ => Survivor::Last,
    })
}

/// Within each key, the rows that are no duplicates.
fn survives(keep: Survivor) -> Formula {
    match keep {
        Survivor::Last => fx!("ROW() = ROWS()"),
        Survivor::None => fx!("ROWS() = 1"),
        _ => fx!("ROW() = 1"),
    }
}

impl Interpreter<'_> {
    fn change_rows(&mut self, frame: &Frame, change: RowChange) -> R<Frame> {
        Ok(frame.at(self.flow.change_rows(frame.node, change)?))
    }

    /// The same condition gives the same rows, so that what is taken from them lines up.
    pub(super) fn filter(&mut self, frame: &Frame, condition: &Formula) -> R<Frame> {
        if *condition == lit(true) {
            return Ok(frame.clone());
        }
        self.note_whole_column(condition);
        let per = if condition.uses_other_rows() {
            frame.per.clone()
        } else {
            Vec::new()
        };
        let known = self
            .filters
            .iter()
            .find(|it| it.0 == frame.node && it.1 == *condition && it.2 == per);
        if let Some((.., node)) = known {
            return Ok(frame.at(*node));
        }
        self.require_finite(&Series::on(frame, Shape::Labelled).condition(condition.clone()))?;
        let kept = self.change_rows(frame, RowChange::Filter(condition.clone(), per.clone()))?;
        self.filters
            .push((frame.node, condition.clone(), per, kept.node));
        Ok(kept)
    }

    /// The condition that a mask stands for.
    pub(super) fn mask(&mut self, value: &Val, frame: &Frame) -> R<Formula> {
        let own = match value {
            Val::Series(it) | Val::Listed(it) if !it.is_single() => it,
            other => return other.unexpected(),
        };
        if !(own.is_bool() || *own.dtype() == Dtype::Flag && !self.has_missing(own)?) {
            return own.unfit("choosing rows");
        }
        let lines_up =
            self.flow.descends(frame.node, own.frame.node) && frame.has_index_of(&own.frame);
        if !lines_up && own.shape == Shape::Labelled && !self.has_labels_of(&own.frame, frame)? {
            return stops("the condition is about other rows");
        }
        Ok(self.align(own, frame)?.formula)
    }

    pub(super) fn sort_rows(
        &mut self,
        frame: &Frame,
        keys: &[(Series, bool)],
        blanks_first: bool,
    ) -> R<Frame> {
        let mut by = Vec::new();
        for (key, descending) in keys {
            let key = self.align(key, frame)?;
            by.extend(self.order_keys(&key, *descending, blanks_first)?);
        }
        self.change_rows(
            frame,
            RowChange::Sort(by.into_iter().unique_by(|it| it.column).collect()),
        )
    }

    pub(super) fn distinct_rows(
        &mut self,
        frame: &Frame,
        keys: &[Series],
        keep: Survivor,
    ) -> R<Frame> {
        let ids = [frame.per.clone(), self.equality_keys(keys)?]
            .concat()
            .into_iter()
            .unique()
            .collect_vec();
        let blank = all_of(keys.iter().map(|key| fx!("ISBLANK(a)", key.formula)));
        // To Reins, a row with a blank key repeats nothing.
        match self.rows_where(frame, &blank)?.len() {
            0 | 1 => self.change_rows(frame, RowChange::Dedupe(ids, keep)),
            _ => self.change_rows(frame, RowChange::Filter(survives(keep), ids)),
        }
    }

    pub(super) fn top(&mut self, frame: &Frame, count: i64, last: bool) -> R<Frame> {
        match (usize::try_from(count), last) {
            (Ok(count @ 1..), _) => self.change_rows(
                frame,
                RowChange::Top {
                    count,
                    last,
                    per: frame.per.clone(),
                },
            ),
            (Ok(_), _) => self.filter(frame, &lit(false)),
            (_, false) => self.filter(
                frame,
                &fx!("ROW() <= ROWS() - a", lit(count.saturating_neg())),
            ),
            (_, true) => self.filter(frame, &fx!("ROW() > a", lit(count.saturating_neg()))),
        }
    }

    fn subset(&mut self, frame: &Frame, subset: &Val) -> R<Vec<Series>> {
        let labels = if subset.is_given() {
            subset.labels()?
        } else {
            self.labels(frame)
        };
        self.columns(frame, &labels)
    }

    fn sort_method(&mut self, frame: &Frame, mut keys: Vec<Series>, args: Args) -> R<Frame> {
        let [ascending, kind, blanks, renumber, key] = args.bind([
            "*ascending",
            "*kind",
            "*na_position",
            "*ignore_index",
            "*key",
        ])?;
        if key.is_given() {
            keys = keys
                .into_iter()
                .map(|it| self.call(&key, Args::of([it.into()]))?.series())
                .collect::<R<_>>()?;
        }
        let ups = if ascending.is_sequence() {
            ascending.items()?
        } else {
            vec![ascending; keys.len()]
        };
        if ups.len() != keys.len() {
            return stops("ascending is not as long as the list of columns");
        }
        let mut keys = keys
            .into_iter()
            .zip(ups)
            .map(|(key, up)| Ok((key, !up.flag(true)?)))
            .collect::<R<Vec<_>>>()?;
        if let [(key, _)] = keys.as_slice()
            && !kind.is_text("stable")
            && !kind.is_text("mergesort")
        {
            keys.extend(self.tie_break(frame, &key.clone())?);
        }
        let sorted = self.sort_rows(frame, &keys, blanks.choice(&["last", "first"])? == "first")?;
        if renumber.flag(false)? {
            self.reset_index(&sorted, None, true)
        } else {
            Ok(sorted)
        }
    }

    fn drop_missing(&mut self, frame: &Frame, args: Args) -> R<Frame> {
        let [axis, how, least, subset, renumber] =
            args.bind(["*axis", "*how", "*thresh", "*subset", "*ignore_index"])?;
        let (columns, needs_all) = (
            self.subset(frame, &subset)?,
            how.choice(&["any", "all"])? == "any",
        );
        let present = columns
            .iter()
            .map(|it| self.present(it))
            .collect::<R<Vec<_>>>()?;
        if axis.is_across()? {
            let least = match &least {
                Val::Series(it) => self.scalar_value(it)?.as_f64(),
                other => other.number(),
            };
            let least = least.unwrap_or(if needs_all {
                self.flow.height(frame.node) as f64
            } else {
                1.0
            });
            let mut gone = Vec::new();
            for (column, present) in columns.iter().zip(&present) {
                gone.extend(
                    ((self.rows_where(frame, present)?.len() as f64) < least)
                        .then(|| column.hint().to_owned()),
                );
            }
            self.notice("The columns to remove were chosen for these files.");
            return self.without(frame, &gone);
        }
        let condition = match least.number() {
            Some(least) => {
                let count = present
                    .into_iter()
                    .map(|it| fx!("IF(a, 1, 0)", it))
                    .reduce(|a, b| fx!("a + b", a, b));
                fx!("a >= b", count.unwrap_or(lit(0)), lit(least.ceil() as i64))
            }
            None if least.is_given() => return least.unexpected(),
            None if needs_all => all_of(present),
            None => any_of(present),
        };
        let kept = self.filter(frame, &condition)?;
        if renumber.flag(false)? {
            self.reset_index(&kept, None, true)
        } else {
            Ok(kept)
        }
    }

    fn extremes(&mut self, frame: &Frame, descending: bool, args: Args) -> R<Frame> {
        let [count, columns, keep] = args.bind(["n", "columns", "keep"])?;
        let (count, keys) = (
            count.or(Val::Int(5)).count()?,
            self.subset(frame, &columns)?,
        );
        if let Some(text) = keys.iter().find(|key| key.dtype().is_text()) {
            return text.unfit("nlargest or nsmallest");
        }
        let sorted = self.sort_rows(
            frame,
            &keys
                .iter()
                .map(|key| (key.clone(), descending))
                .collect_vec(),
            false,
        )?;
        match (keep.choice(&["first", "all"])?, keys.as_slice()) {
            ("first", _) => self.top(&sorted, count as i64, false),
            (_, [key]) if !self.has_missing(key)? => {
                let key = self.align(key, &sorted)?.formula;
                self.filter(
                    &sorted,
                    &fx!("RANK(a, b) <= c", key, lit(!descending), lit(count as i64)),
                )
            }
            _ => unknown("keep=\"all\" here"),
        }
    }

    /// The rows of these labels, in their order.
    pub(super) fn reindex(&mut self, frame: &Frame, labels: &Val, filler: &Val) -> R<Frame> {
        let listed = self.frame_of(vec![("label".to_owned(), labels.clone())])?;
        let key = Series {
            name: frame.index[0].name.clone(),
            ..self.column(&listed, "label")?
        };
        let base = self.indexed_by(&listed, &[key])?;
        let mut columns = Vec::new();
        for series in self.all_columns(frame)? {
            let mut found = self.align(&series, &base)?;
            if filler.is_given() {
                if self.has_missing(&series)? {
                    return unknown("fill_value beside missing values");
                }
                found.kind.dtype = series.dtype().clone();
                found = self.fill(&found, filler)?;
            }
            columns.push((series.hint().to_owned(), found.into()));
        }
        self.frame_of(columns)
    }

    /// `None` if the method is not about rows.
    pub(super) fn row_method(
        &mut self,
        frame: &Frame,
        name: &str,
        mut args: Args,
    ) -> R<Option<Val>> {
        let changed = match name {
            "head" | "tail" => {
                self.top(frame, args.one("n")?.or(Val::Int(5)).int()?, name == "tail")?
            }
            "nlargest" | "nsmallest" => self.extremes(frame, name == "nlargest", args)?,
            "dropna" => self.drop_missing(frame, args)?,
            "sort_values" => {
                let by = args.shift("by").labels()?;
                let keys = by
                    .iter()
                    .map(|label| self.column_or_level(frame, label))
                    .collect::<R<_>>()?;
                self.sort_method(frame, keys, args)?
            }
            "sort_index" if args.take("axis").is_across()? => {
                args.none()?;
                let labels = self.builtin(
                    "sorted",
                    Args::of([Val::list(
                        self.labels(frame).iter().map(|it| Val::of_label(it)),
                    )]),
                )?;
                self.select(frame, &labels.labels()?)?
            }
            "sort_index" => self
                .levels(frame)
                .and_then(|keys| self.sort_method(frame, keys, args))?,
            "drop_duplicates" => {
                let [subset, keep, renumber] = args.bind(["subset", "*keep", "*ignore_index"])?;
                let (keys, keep) = (self.subset(frame, &subset)?, survivor(&keep)?);
                let kept = self.distinct_rows(frame, &keys, keep)?;
                if subset.is_given() {
                    self.warn_of_duplicates(frame, &keys, keep, &kept)?;
                }
                if renumber.flag(false)? {
                    self.reset_index(&kept, None, true)?
                } else {
                    kept
                }
            }
            "duplicated" => {
                let [subset, keep] = args.bind(["subset", "keep"])?;
                let keys = self.subset(frame, &subset)?;
                let per = [frame.per.clone(), self.equality_keys(&keys)?].concat();
                let repeats = match survivor(&keep)? {
                    Survivor::Last => fx!("ROW() < ROWS()"),
                    Survivor::None => fx!("ROWS() > 1"),
                    _ => fx!("ROW() > 1"),
                };
                let repeats = Series::on(
                    &Frame {
                        per,
                        ..frame.clone()
                    },
                    Shape::Labelled,
                )
                .condition(repeats);
                return Ok(Some(
                    Series {
                        frame: frame.clone(),
                        ..self.stored(&repeats, "repeats")?
                    }
                    .into(),
                ));
            }
            "reindex" if args.take("axis").is_across()? => {
                let columns = args.shift("labels");
                args.named.push(("columns".to_owned(), columns));
                return self.row_method(frame, name, args);
            }
            "reindex" => match args.bind(["labels", "*index", "*columns", "*fill_value"])? {
                [Val::Absent, Val::Absent, columns, filler] => {
                    let labels = columns.labels()?;
                    let mut wider = frame.clone();
                    for label in labels
                        .iter()
                        .filter(|it| self.find(frame, it).is_none())
                        .collect_vec()
                    {
                        wider = self.with_column(&wider, label, &filler.clone().or(Val::NAN))?;
                    }
                    self.select(&wider, &labels)?
                }
                [labels, index, Val::Absent, filler] => {
                    self.reindex(frame, &labels.or(index), &filler)?
                }
                _ => return unknown("reindex of rows and columns at once"),
            },
            _ => return Ok(None),
        };
        Ok(Some(changed.into()))
    }
}
