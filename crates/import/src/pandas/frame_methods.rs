//! The methods and attributes of a frame.

use itertools::Itertools;

use super::aggregate::SUMMARIES;
use super::arguments::Args;
use super::cast::dtype_name;
use super::frame::Frame;
use super::kind::{Dtype, Null};
use super::operators::operator_of;
use super::series::Series;
use super::value::Val;
use super::windows::WINDOWS;
use super::{Interpreter, R, stops, unknown};
use crate::flow::{self, Def};

/// Methods of a series that a frame applies to each of its columns.
const BY_COLUMN: [&str; 9] = [
    "isna", "isnull", "notna", "notnull", "abs", "clip", "isin", "map", "applymap",
];
/// Those whose first argument may say something else for each column.
const BY_NAME: [(&str, &str); 3] = [
    ("fillna", "value"),
    ("astype", "dtype"),
    ("round", "decimals"),
];
/// Names of methods that are also usual names of columns.
const HIDING: [&str; 12] = [
    "rank", "size", "values", "mode", "shift", "diff", "items", "filter", "sample", "product",
    "style", "index",
];

/// Whether an attribute of this name is pandas' own, even where a column has it.
pub(super) fn is_hidden(name: &str) -> bool {
    HIDING.contains(&name) || SUMMARIES.contains(&name) && !["first", "last"].contains(&name)
}

fn has_dtype(dtype: &Dtype, name: &str) -> R<bool> {
    Ok(match name {
        "object" | "O" => {
            dtype.is_text() && !matches!(dtype, Dtype::Category(_))
                || matches!(dtype, Dtype::Flag | Dtype::Day)
        }
        "str" | "string" => *dtype == Dtype::Text,
        "number" => dtype.is_number() || *dtype == Dtype::Null,
        "int" | "int64" | "integer" => *dtype == Dtype::Int,
        "float" | "float64" | "floating" => matches!(dtype, Dtype::Float | Dtype::Null),
        "bool" => *dtype == Dtype::Bool,
        "category" => matches!(dtype, Dtype::Category(_)),
        "datetime" | "datetime64" => *dtype == Dtype::Moment,
        other => return unknown(format!("the dtype {other} here")),
    })
}

impl Interpreter<'_> {
    /// `column.dtype == name`. Only a column as it was read has a dtype that is known so exactly.
    pub(super) fn is_dtype(&mut self, series: &Series, name: &Val) -> R<bool> {
        let is_as_read = self.untouched(series).is_some_and(|id| {
            let column = &self.flow[id];
            column.typed.is_some()
                || matches!(
                    (&column.def, &self.flow[column.rows].kind),
                    (Def::Given, flow::Kind::Source(_))
                )
        });
        match (dtype_name(name)?, series.dtype(), series.kind.null) {
            ("object" | "O", Dtype::Text, Null::Nan) if is_as_read => {
                self.warn("Since pandas 3, text has the dtype str, so this test is false for it.");
                Ok(false)
            }
            (
                name @ ("object" | "O" | "int" | "int64" | "float" | "float64" | "bool"),
                dtype,
                Null::Nan,
            ) if is_as_read => has_dtype(dtype, name),
            _ => unknown("this test of a dtype"),
        }
    }

    pub(super) fn spare_label(&self, frame: &Frame, wanted: &str) -> String {
        reins_script::wording::unused(wanted, |label| self.find(frame, label).is_some())
    }

    pub(super) fn set_index(&mut self, frame: &Frame, labels: &[String], drops: bool) -> R<Frame> {
        let keys = self.columns(frame, labels)?;
        let frame = self.indexed_by(frame, &keys)?;
        if drops {
            self.without(&frame, labels)
        } else {
            Ok(frame)
        }
    }

    pub(super) fn frame_attribute(&mut self, frame: &Frame, name: &str) -> R<Option<Val>> {
        Ok(Some(match name {
            "columns" => Val::Labels(
                self.labels(frame)
                    .iter()
                    .map(|it| Val::of_label(it))
                    .collect(),
            ),
            "index" => Val::Index(frame.clone()),
            "shape" => Val::Tuple(vec![
                self.builtin("len", Args::of([frame.clone().into()]))?,
                Val::Int(self.labels(frame).len() as i64),
            ]),
            "empty" if self.flow.height(frame.node) == 0 => Val::Bool(true),
            "empty" => Val::Bool(self.labels(frame).is_empty()),
            _ if self.find(frame, name).is_some() && !is_hidden(name) => {
                self.column(frame, name)?.into()
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn frame_method(&mut self, owner: &Val, name: &str, mut args: Args) -> R {
        let frame = &owner.frame()?;
        if let Some(result) = self.row_method(frame, name, args.clone())? {
            return Ok(result);
        }
        if let Some(operator) = operator_of(name) {
            let [other, axis] = args.bind(["other", "axis"])?;
            return self.on_frames(
                operator,
                owner,
                &other,
                axis.is_given() && !axis.is_across()?,
            );
        }
        let changed = match name {
            "copy" => frame.clone(),
            "pipe" => return self.call(&args.shift("func"), args.after(owner.clone())),
            "to_csv" | "to_excel" | "to_parquet" => return self.write(frame, name, args),
            "groupby" => return Ok(Val::Groups(self.group_by(frame, None, args)?.into())),
            "merge" | "join" => self.merge_frames(frame, name == "join", args)?,
            "melt" => self.melt(frame, args)?,
            "pivot" => self.pivot(frame, args)?,
            "pivot_table" => self.pivot_table(frame, args)?,
            "unstack" => self.unstack(frame, false, args)?,
            "explode" => {
                let [label, renumber] = args.bind(["column", "ignore_index"])?;
                let long = self.explode(frame, &label.label()?)?;
                if renumber.flag(false)? {
                    self.renumbered(&long)
                } else {
                    long
                }
            }
            "query" => self
                .query(frame, args.one("expr")?.text()?)
                .and_then(|test| self.item(owner, &test))?
                .frame()?,
            "eval" => return self.query(frame, args.one("expr")?.text()?),
            "value_counts" => {
                let keys = args
                    .shift("subset")
                    .or(self.attribute(owner.clone(), "columns")?)
                    .labels()
                    .and_then(|it| self.columns(frame, &it))?;
                return self.count_values(keys, 0, args).map(Val::from);
            }
            "iterrows" | "itertuples" | "to_dict" => return self.rows_in_turn(frame, name, args),
            "get" => {
                let [key, otherwise] = args.bind(["key", "default"])?;
                return if self.find(frame, &key.label()?).is_some() {
                    self.item(owner, &key)
                } else {
                    Ok(otherwise.or(Val::None))
                };
            }
            "apply" => return self.apply_to_frame(frame, args),
            "agg" if args.positional.first().is_some_and(Val::is_callable) => {
                return self.apply_to_frame(frame, args);
            }
            "resample" => return self.resample(frame, None, args),
            "idxmax" | "idxmin" if args.shift("axis").is_across()? => {
                let columns = args.none().and_then(|()| self.all_columns(frame))?;
                return self.across(&columns, name).map(Val::from);
            }
            _ if SUMMARIES.contains(&name) => return self.summarise_frame(frame, name, args),
            _ => match self.column_method(owner, name, args.clone())? {
                Some(changed) => changed,
                None => self.value_method(frame, name, args)?,
            },
        };
        Ok(changed.into())
    }

    fn rows_in_turn(&mut self, frame: &Frame, name: &str, args: Args) -> R {
        let (Val::Record(mut fields), _) = self.row_of(frame, name == "iterrows")? else {
            return unknown(name);
        };
        let mut label = || {
            self.index_values(frame)
                .and_then(|it| self.cell_of(&it))
                .map_or_else(Val::Unknown, Val::from)
        };
        let item = match (
            name,
            args.one(if name == "to_dict" { "orient" } else { "index" })?,
        ) {
            ("iterrows", _) => Val::Tuple(vec![label(), Val::Record(fields)]),
            ("itertuples", has_index) => {
                fields.splice(
                    0..0,
                    has_index.flag(true)?.then(|| ("Index".to_owned(), label())),
                );
                Val::Record(fields)
            }
            (_, orient) if orient.is_text("records") => Val::Record(fields),
            _ => return unknown("to_dict of a table"),
        };
        Ok(Val::EachRow(frame.clone(), Box::new(item)))
    }

    fn apply_to_frame(&mut self, frame: &Frame, mut args: Args) -> R {
        let function = args.shift("func");
        if args.shift("axis").is_across()? {
            return self.apply_to_rows(frame, &function, args);
        }
        let mut results = Vec::new();
        for column in self.all_columns(frame)? {
            results.push((
                column.hint().to_owned(),
                self.call(&function, args.clone().after(column.into()))?,
            ));
        }
        match results
            .iter()
            .map(|(label, it)| {
                Some((
                    label.clone(),
                    it.series().ok().filter(|it| !it.is_single())?,
                ))
            })
            .collect()
        {
            Some(columns) => self.with_columns(frame, columns).map(Val::from),
            None => Ok(Val::Record(results)),
        }
    }

    fn summarise_frame(&mut self, frame: &Frame, name: &str, mut args: Args) -> R {
        let (only_numbers, axis) = (
            args.take("numeric_only").flag(false)?,
            if name == "quantile" {
                args.take("axis")
            } else {
                args.shift("axis")
            },
        );
        let mut columns = self.all_columns(frame)?;
        columns.retain(|it| !only_numbers || it.dtype().is_number() || it.is_bool());
        if axis.is_across()? {
            return args
                .none()
                .and_then(|()| self.across(&columns, name))
                .map(Val::from);
        }
        let each = |column: &Series| {
            Ok((
                column.hint().to_owned(),
                self.aggregate(column, name, args.clone())?.into(),
            ))
        };
        columns.iter().map(each).collect::<R<_>>().map(Val::Record)
    }

    /// Methods that choose, name or add columns, or move them to the index.
    fn column_method(&mut self, owner: &Val, name: &str, mut args: Args) -> R<Option<Frame>> {
        let frame = &owner.frame()?;
        let labels = self.labels(frame);
        Ok(Some(match name {
            "drop" => {
                let [listed, axis, rows, columns, errors] =
                    args.bind(["labels", "axis", "*index", "*columns", "*errors"])?;
                let (rows, columns) = if axis.is_across()? {
                    (rows, listed.or(columns))
                } else {
                    (listed.or(rows), columns)
                };
                let mut gone = columns.or(Val::list([])).labels()?;
                gone.retain(|it| labels.contains(it) || !errors.is_text("ignore"));
                let dropped = match &rows {
                    Val::Absent => return self.without(frame, &gone).map(Some),
                    Val::Index(other) => self.among(frame, other)?,
                    listed => {
                        self.index_values(frame)
                            .and_then(|it| self.is_in(&it, &Val::list(listed.one_or_several()?)))?
                            .formula
                    }
                };
                self.filter(frame, &self.negation(&dropped))
                    .and_then(|it| self.without(&it, &gone))?
            }
            "rename" => {
                let mapper = match args.bind(["mapper", "*columns", "*axis"])? {
                    [Val::Absent, columns, _] => columns,
                    [mapper, _, axis] if axis.is_across()? => mapper,
                    _ => return unknown("renaming rows"),
                };
                self.warn_of_absent_names(frame, &mapper);
                let mut new = Vec::new();
                for old in labels.iter().map(|it| Val::of_label(it)) {
                    new.push(
                        if mapper.is_callable() {
                            self.call(&mapper, Args::of([old]))?
                        } else {
                            self.entry(&mapper, &old, Some(old.clone()))?
                        }
                        .label()?,
                    );
                }
                self.relabel(frame, new)?
            }
            "add_prefix" | "add_suffix" => {
                let part = args.one("text")?.text()?.to_owned();
                let new = labels.iter().map(|it| crate::flow::plain(it)).map(|it| {
                    if name == "add_prefix" {
                        format!("{part}{it}")
                    } else {
                        it + &part
                    }
                });
                self.relabel(frame, new.collect())?
            }
            "assign" => {
                args.named
                    .into_iter()
                    .try_fold(frame.clone(), |frame, (label, value)| {
                        let value = if value.is_callable() {
                            self.call(&value, Args::of([frame.clone().into()]))?
                        } else {
                            value
                        };
                        self.with_column(&frame, &label, &value)
                    })?
            }
            "select_dtypes" => {
                let [wanted, unwanted] = args.bind(["include", "exclude"])?;
                let fits = |dtype: &Dtype, names: &Val| {
                    names.one_or_several()?.iter().try_fold(false, |fits, it| {
                        R::Ok(fits || has_dtype(dtype, dtype_name(it)?)?)
                    })
                };
                let mut gone = Vec::new();
                for column in self.all_columns(frame)? {
                    let stays = (!wanted.is_given() || fits(column.dtype(), &wanted)?)
                        && !(unwanted.is_given() && fits(column.dtype(), &unwanted)?);
                    gone.extend((!stays).then(|| column.hint().to_owned()));
                }
                self.without(frame, &gone)?
            }
            "filter" => match args.bind(["items", "*like", "*regex"])? {
                [Val::Absent, like, pattern] => {
                    let pattern = super::patterns::compiled(&if like.is_given() {
                        regex::escape(like.text()?)
                    } else {
                        pattern.text()?.to_owned()
                    })?;
                    self.select(
                        frame,
                        &labels
                            .into_iter()
                            .filter(|it| pattern.is_match(it))
                            .collect_vec(),
                    )?
                }
                [items, ..] => self.select(
                    frame,
                    &items
                        .labels()?
                        .into_iter()
                        .filter(|it| labels.contains(it))
                        .collect_vec(),
                )?,
            },
            "set_index" => {
                let [keys, drops] = args.bind(["keys", "*drop"])?;
                self.set_index(frame, &keys.labels()?, drops.flag(true)?)?
            }
            "reset_index" => {
                let [level, drops, names] = args.bind(["level", "*drop", "*names"])?;
                let named = if names.is_given() {
                    self.call_method(owner, "rename_axis", [names])?.frame()?
                } else {
                    frame.clone()
                };
                let chosen = level
                    .is_given()
                    .then(|| self.level_numbers(frame, &level))
                    .transpose()?;
                self.reset_index(&named, chosen.as_deref(), drops.flag(false)?)?
            }
            "rename_axis" => {
                let [names, axis, rows, _] =
                    args.bind(["mapper", "*axis", "*index", "*columns"])?;
                let (names, mut named) = (
                    if matches!(rows, Val::Absent) {
                        names
                    } else {
                        rows
                    },
                    frame.clone(),
                );
                for (level, name) in named
                    .index
                    .iter_mut()
                    .zip(names.one_or_several()?)
                    .filter(|_| !matches!(names, Val::Absent) && axis.is_across() == Ok(false))
                {
                    level.name = name.is_given().then(|| name.label()).transpose()?;
                }
                named
            }
            "set_axis" if args.take("axis").is_across()? => {
                self.relabel(frame, args.one("labels")?.labels()?)?
            }
            _ => return Ok(None),
        }))
    }

    /// `insert` and `pop`, which change the frame itself.
    pub(super) fn change_frame(&mut self, owner: &Val, name: &str, args: Args) -> R {
        let frame = &owner.frame()?;
        if name == "pop" {
            let label = args.one("item")?.label()?;
            let (column, rest) = (self.column(frame, &label)?, self.without(frame, &[label])?);
            return self
                .replace_in_place(owner, rest.into())
                .map(|()| column.into());
        }
        let ([at, label, value], mut labels) =
            (args.bind(["loc", "column", "value"])?, self.labels(frame));
        if labels.contains(&label.label()?) || at.count()? > labels.len() {
            return stops("the column cannot be inserted there");
        }
        labels.insert(at.count()?, label.label()?);
        let wider = self
            .with_column(frame, &label.label()?, &value)
            .and_then(|it| self.select(&it, &labels))?;
        self.replace_in_place(owner, wider.into())
            .map(|()| Val::None)
    }

    /// Methods that change cells, each column by itself.
    fn value_method(&mut self, frame: &Frame, name: &str, mut args: Args) -> R<Frame> {
        let first = match BY_NAME.iter().find(|(known, _)| *known == name) {
            Some((_, argument)) => args.shift(argument),
            None if name == "replace" => args.shift("to_replace"),
            None if ["where", "mask"].contains(&name) => args.shift("cond"),
            None if BY_COLUMN.contains(&name) || WINDOWS.contains(&name) => Val::Absent,
            None => return unknown(format!("{name} of a table")),
        };
        // A dictionary for `replace` may also go from old values to new ones.
        let has_new =
            !args.positional.is_empty() || args.named.iter().any(|(name, _)| name == "value");
        let is_by_name = match &first {
            Val::Dict(pairs) => {
                name != "replace"
                    || has_new
                    || pairs
                        .borrow()
                        .iter()
                        .all(|(_, it)| matches!(it, Val::Dict(_)))
            }
            other => matches!(other, Val::Record(_) | Val::Frame(_)),
        };
        self.each_column(frame, |it, column| {
            let label = Val::of_label(column.hint());
            let own = match &first {
                Val::Frame(_) => it.item(&first, &label)?,
                _ if is_by_name => it.entry(&first, &label, Some(Val::Absent))?,
                other => other.clone(),
            };
            match own {
                _ if name == "round" && !column.dtype().is_number() => Ok(column.clone()),
                Val::Absent if is_by_name => Ok(column.clone()),
                Val::Absent => it
                    .series_method(
                        column,
                        if name == "applymap" { "map" } else { name },
                        args.clone(),
                    )?
                    .series(),
                own => it
                    .series_method(column, name, args.clone().after(own))?
                    .series(),
            }
        })
    }
}
