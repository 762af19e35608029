//! Long tables to wide ones and back, and columns of indicators.

use itertools::Itertools;
use reins_script::steps::{Measure, Pivot, Unpivot};
use reins_script::{Columns, Step};

use super::arguments::Args;
use super::formulas::{any_of, lit, only};
use super::frame::Frame;
use super::groups::{Grouped, summary_name};
use super::kind::{Dtype, Kind};
use super::series::Series;
use super::value::Val;
use super::{Interpreter, R, stops, unknown};
use crate::flow::{LEVEL, NUMBERED, plain};

/// The most columns that are made of a column's values.
const WIDEST: usize = 500;

impl Interpreter<'_> {
    pub(super) fn melt(&mut self, frame: &Frame, args: Args) -> R<Frame> {
        let [ids, values, name, value] =
            args.bind(["id_vars", "value_vars", "var_name", "value_name"])?;
        if !name.is_given()
            && self
                .widened
                .iter()
                .any(|wide| self.flow.descends(frame.node, *wide))
        {
            return unknown("melt after a pivot without var_name");
        }
        let ids = ids.or(Val::list([])).labels()?;
        let values = if values.is_given() {
            values.labels()?
        } else {
            self.labels(frame)
        }
        .into_iter()
        .filter(|it| !ids.contains(it))
        .collect_vec();
        let [name, value] = [
            name.or("variable".into()).label()?,
            value.or("value".into()).label()?,
        ];
        if values.is_empty() || values.iter().any(|it| it.contains([NUMBERED, LEVEL])) {
            return unknown("melt of these columns");
        }
        let mut parts = self.columns(frame, &values)?;
        let kind = self.shared_kind(&mut parts, false)?;
        let frame = self.with_columns(frame, values.iter().cloned().zip(parts).collect())?;
        let frame = self.select(&frame, &[ids.clone(), values.clone()].concat())?;
        let mut columns = self.carried_columns(&frame, false)[..ids.len()].to_vec();
        columns.extend([(name.clone(), Kind::of(Dtype::Text)), (value.clone(), kind)]);
        let step = Unpivot {
            columns: Columns::Named(values.clone()),
            name: name.clone(),
            value,
            skip_blanks: false,
        };
        let long = self.reshaped(&[&frame], Step::new("", step), columns)?;
        // pandas goes down one column after another.
        let order = Series {
            kind: Kind::of(Dtype::Category(values.into())),
            ..self.column(&long, &name)?
        };
        self.sort_rows(&long, &[(order, false)], false)
            .map(|it| self.renumbered(&it))
    }

    /// Makes a column of each value of `across`, for each of the frame's columns. A row's keys do not repeat.
    fn widen(
        &mut self,
        long: &Frame,
        keys: &[Series],
        across: &Series,
        is_single: bool,
        filler: &Val,
    ) -> R<Frame> {
        let (values, headings) = (self.all_columns(long)?, self.distinct_values(across)?);
        if keys.is_empty() || self.has_missing(across)? || headings.len() * values.len() > WIDEST {
            return unknown(
                "a pivot with no rows, with a column for missing values, or with so many columns",
            );
        }
        let groups = self.grouped(long, keys.to_vec(), false)?;
        let labels = headings.iter().map(Val::label).collect::<R<Vec<_>>>()?;
        let (wide, owners) = match values.as_slice() {
            [value] if is_single && across.dtype().is_text() => (
                self.pivoted(&groups, across, value, &labels)?,
                vec![value; labels.len()],
            ),
            _ => {
                let mut wanted = Vec::new();
                for (value, (heading, label)) in values
                    .iter()
                    .cartesian_product(headings.iter().zip(&labels))
                {
                    let is_there = self.compare("==", &across.clone().into(), heading)?.formula;
                    let there = Series {
                        formula: only(is_there, self.strict(value)?.formula),
                        kind: value.kind.carried(true),
                        ..value.clone()
                    };
                    let there = if there.is_bool() {
                        there.of_type(there.formula.clone(), Dtype::Flag)
                    } else {
                        there
                    };
                    wanted.push((
                        if is_single {
                            label.clone()
                        } else {
                            format!("{}{LEVEL}{label}", value.hint())
                        },
                        there,
                        "first".into(),
                    ));
                }
                (
                    self.summaries(&groups, wanted)?,
                    values
                        .iter()
                        .flat_map(|it| vec![it; labels.len()])
                        .collect(),
                )
            }
        };
        self.widened.push(wide.node);
        let has_gaps = self.flow.height(wide.node) * labels.len() > self.flow.height(long.node);
        let mut owners = owners.into_iter();
        self.each_column(&wide, |it, column| {
            let own = owners.next().map_or(Dtype::Float, |it| it.dtype().clone());
            let dtype = if own == Dtype::Int && has_gaps && !filler.is_given() {
                Dtype::Float
            } else {
                own
            };
            let column = if dtype.is_number() && dtype != *column.dtype() {
                column.of_type(column.formula.clone(), dtype)
            } else {
                column.clone()
            };
            if filler.is_given() {
                it.fill(&column, filler)
            } else {
                Ok(column)
            }
        })
    }

    /// Reins' own pivot, for values that serve as names.
    fn pivoted(
        &mut self,
        groups: &Grouped,
        across: &Series,
        value: &Series,
        labels: &[String],
    ) -> R<Frame> {
        let ids = [
            groups.frame.per.clone(),
            vec![self.key(across)?, self.store(value)?],
        ]
        .concat();
        let mut names: Vec<String> = Vec::new();
        for series in groups.keys.iter().chain([across, value]) {
            names.push(reins_script::wording::unused(&plain(series.hint()), |it| {
                names.iter().chain(labels).any(|known| known == it)
            }));
        }
        let long = self.showing(
            &groups.outer,
            names.iter().cloned().zip(ids).collect(),
            false,
        )?;
        let (of, column) = (
            Measure::First(names.pop().unwrap_or_default()),
            names.pop().unwrap_or_default(),
        );
        let cells = self.cells(across)?;
        let made = (0..cells.len())
            .map(|row| cells.cell(row).into_owned())
            .unique()
            .map(|label| (label, value.kind.carried(true)));
        let columns = self
            .carried_columns(&long, false)
            .into_iter()
            .take(names.len())
            .chain(made)
            .collect();
        let wide = self.reshaped(
            &[&long],
            Step::new(
                "",
                Pivot {
                    rows: names.clone(),
                    column,
                    of,
                    ..Pivot::default()
                },
            ),
            columns,
        )?;
        let order = self
            .columns(&wide, &names)?
            .into_iter()
            .map(|key| (key, false))
            .collect_vec();
        let mut wide = self
            .sort_rows(&wide, &order, false)
            .and_then(|it| self.set_index(&it, &names, true))?;
        wide.index
            .iter_mut()
            .zip(&groups.keys)
            .for_each(|(level, key)| level.name = key.name.clone());
        self.select(&wide, labels)
    }

    pub(super) fn unstack(&mut self, long: &Frame, is_single: bool, args: Args) -> R<Frame> {
        let [level, filler] = args.bind(["level", "fill_value"])?;
        let (mut keys, at) = (
            self.levels(long)?,
            self.level_numbers(long, &level.or(Val::Int(-1)))?,
        );
        self.require_unique(long, &keys)?;
        let mut has_missing = false;
        for column in self.all_columns(long)? {
            has_missing |= filler.is_given() && self.has_missing(&column)?;
        }
        match at.as_slice() {
            [at] if !has_missing => {
                let across = keys.remove(*at);
                self.widen(long, &keys, &across, is_single, &filler)
            }
            _ => unknown("unstack of several levels, or with fill_value beside missing values"),
        }
    }

    pub(super) fn pivot(&mut self, frame: &Frame, args: Args) -> R<Frame> {
        let [across, rows, values] = args.bind(["*columns", "*index", "*values"])?;
        let long = self.set_index(frame, &[rows.labels()?, across.labels()?].concat(), true)?;
        let long = if values.is_given() {
            self.select(&long, &values.labels()?)?
        } else {
            long
        };
        self.unstack(
            &long,
            values.is_given() && !values.is_sequence(),
            Args::default(),
        )
    }

    pub(super) fn pivot_table(&mut self, frame: &Frame, args: Args) -> R<Frame> {
        let [values, rows, across, how, filler, _] = args.bind([
            "values",
            "index",
            "columns",
            "aggfunc",
            "fill_value",
            "*observed",
        ])?;
        let labels = [rows.labels()?, across.clone().or(Val::list([])).labels()?].concat();
        let keys = labels
            .iter()
            .map(|it| self.column_or_level(frame, it))
            .collect::<R<Vec<_>>>()?;
        let (how, mut wanted) = (how.or("mean".into()), Vec::new());
        let names = match (&how, values.is_given()) {
            (Val::Dict(_), _) => Val::list(how.items()?).labels()?,
            (_, true) => values.labels()?,
            _ if how.is_text("size") => vec![labels[0].clone()],
            _ => self
                .labels(frame)
                .into_iter()
                .filter(|it| !labels.contains(it))
                .collect(),
        };
        for label in names.into_iter().sorted() {
            let own = if let Val::Dict(_) = how {
                self.item(&how, &Val::of_label(&label))?
            } else {
                how.clone()
            };
            if own.is_sequence() {
                return unknown("pivot_table with a list of summaries");
            }
            wanted.push((label.clone(), self.column(frame, &label)?, own));
        }
        let is_single = values.is_given() && !values.is_sequence()
            || summary_name(&how).is_ok_and(|it| it == "size");
        self.summary_table(
            frame,
            keys,
            labels.len() - rows.labels()?.len(),
            wanted,
            (is_single, &filler),
        )
    }

    /// Summaries for each group, of whose keys the last `across` head columns.
    fn summary_table(
        &mut self,
        frame: &Frame,
        keys: Vec<Series>,
        across: usize,
        wanted: Vec<(String, Series, Val)>,
        (is_single, filler): (bool, &Val),
    ) -> R<Frame> {
        let groups = Grouped {
            is_sorted: across == 0,
            ..self.grouped(frame, keys, true)?
        };
        let long = self.summaries(&groups, wanted)?;
        let mut present = Vec::new();
        for column in self.all_columns(&long)? {
            present.push(if self.has_missing(&column)? {
                self.present(&column)?
            } else {
                lit(true)
            });
        }
        let long = self.filter(&long, &any_of(present))?;
        let mut keys = self.levels(&long)?;
        let wide = match (across, keys.pop()) {
            (0, _) if filler.is_given() => {
                self.each_column(&long, |it, column| it.fill(column, filler))?
            }
            (0, _) => long,
            (1, Some(last)) => self.widen(&long, &keys, &last, is_single, filler)?,
            _ => return unknown("a pivot with several levels of columns"),
        };
        let mut empty = Vec::new();
        for column in self.all_columns(&wide)? {
            empty.extend(
                (!self.any_row(&wide, &self.present(&column)?)?).then(|| column.hint().to_owned()),
            );
        }
        self.without(&wide, &empty)
    }

    pub(super) fn crosstab(&mut self, args: Args) -> R {
        let [rows, across, values, how, normalize] =
            args.bind(["index", "columns", "values", "*aggfunc", "*normalize"])?;
        let across = across.series()?;
        let keys = rows
            .one_or_several()?
            .iter()
            .map(|it| self.in_rows(it, &across.frame))
            .chain([Ok(across.clone())])
            .collect::<R<Vec<_>>>()?;
        let (value, how, filler) = if values.is_given() {
            (self.in_rows(&values, &across.frame)?, how, Val::Absent)
        } else {
            (across.clone(), "size".into(), Val::Int(0))
        };
        let wide = self.summary_table(
            &across.frame,
            keys,
            1,
            vec![("count".to_owned(), value, how)],
            (true, &filler),
        )?;
        if !normalize.is_given() || matches!(normalize, Val::Bool(false)) {
            return Ok(wide.into());
        }
        if values.is_given() {
            return unknown("shares of anything but counts");
        }
        let of_row = self
            .all_columns(&wide)
            .and_then(|it| self.across(&it, "sum"))?
            .formula;
        let whole = if matches!(normalize, Val::Bool(true)) {
            "all"
        } else {
            normalize.choice(&["all", "index", "columns"])?
        };
        let share = |_: &mut Self, column: &Series| {
            let total = match whole {
                "index" => of_row.clone(),
                "columns" => fx!("SUM(a)", column.formula),
                _ => fx!("SUM(a)", of_row),
            };
            Ok(column.of_type(fx!("a / b", column.formula, total), Dtype::Float))
        };
        self.each_column(&wide, share).map(Val::from)
    }

    pub(super) fn dummies(&mut self, args: Args) -> R {
        let [data, prefix, mark, chosen, drops_first, dtype] = args.bind([
            "data",
            "prefix",
            "prefix_sep",
            "*columns",
            "*drop_first",
            "*dtype",
        ])?;
        let (sources, mut frame) = match &data {
            Val::Series(it) => (
                vec![(**it).clone()],
                self.showing(&it.frame, Vec::new(), false)?,
            ),
            _ => {
                let frame = data.frame()?;
                let texts = self
                    .all_columns(&frame)?
                    .into_iter()
                    .filter(|it| it.dtype().is_text())
                    .map(|it| it.hint().to_owned());
                let labels = if chosen.is_given() {
                    chosen.labels()?
                } else {
                    texts.collect()
                };
                (
                    self.columns(&frame, &labels)?,
                    self.without(&frame, &labels)?,
                )
            }
        };
        self.notice("There is a column for each value that these files have, and for no other.");
        for (at, source) in (0..).zip(sources) {
            let prefix = match (&prefix, &data) {
                (Val::List(_), _) => self.item(&prefix, &Val::Int(at))?,
                (_, Val::Frame(_)) => prefix.clone().or(source.hint().into()),
                _ => prefix.clone(),
            };
            let values = if let Dtype::Category(names) = source.dtype() {
                names.iter().map(|it| it.as_str().into()).collect()
            } else {
                self.distinct_values(&source)?
            };
            if values.len() > WIDEST {
                return unknown("so many columns");
            }
            let mut columns = Vec::new();
            for value in values.iter().skip(usize::from(drops_first.flag(false)?)) {
                let label = match prefix.is_given() {
                    true => format!(
                        "{}{}{}",
                        prefix.text()?,
                        mark.clone().or("_".into()).text()?,
                        self.str_of(value)?.text()?
                    ),
                    false => value.label()?,
                };
                let test = self
                    .constant(value, &source)
                    .and_then(|it| self.equality(&source, &it))
                    .map(|it| source.condition(it))?;
                columns.push((
                    label,
                    if dtype.is_given() {
                        self.cast(&test, &dtype)?
                    } else {
                        test
                    },
                ));
            }
            frame = self.with_columns(&frame, columns)?;
        }
        Ok(frame.into())
    }

    /// `.str.get_dummies`.
    pub(super) fn piece_dummies(&mut self, text: &Series, separator: &str) -> R {
        let cells = self.cells(text)?;
        let pieces = cells
            .text()
            .iter()
            .flatten()
            .flat_map(|cell| cell.split(separator))
            .filter(|it| !it.is_empty())
            .unique()
            .sorted()
            .collect_vec();
        if separator.is_empty() || pieces.len() > WIDEST {
            return stops("it would make too many columns");
        }
        self.notice("There is a column for each piece that these files have, and for no other.");
        let holds = |piece: &str| {
            fx!(
                "IF(FIND(c, b & a & b) > 0, 1, 0)",
                text.formula,
                lit(separator),
                lit(format!("{separator}{piece}{separator}").as_str())
            )
        };
        let columns = pieces.into_iter().map(|piece| {
            (
                piece.to_owned(),
                text.of_type(holds(piece), Dtype::Int).into(),
            )
        });
        self.frame_of(columns.collect()).map(Val::from)
    }
}
