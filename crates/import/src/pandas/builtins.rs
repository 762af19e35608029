//! Python's built-in functions.

use itertools::Itertools;
use reins_script::Function;

use super::arguments::Args;
use super::cast::{dtype_name, read_float};
use super::formulas::{all_of, any_of, lit};
use super::kind::{Dtype, Null};
use super::operators::LONGEST;
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};

/// The classes that a present value of this dtype is an instance of.
fn classes(dtype: &Dtype, is_numpy: bool) -> R<&'static [&'static str]> {
    Ok(match dtype {
        Dtype::Text | Dtype::Category(_) => &["str"],
        Dtype::Int if !is_numpy => &["int"],
        Dtype::Float | Dtype::Null => &["float"],
        Dtype::Bool | Dtype::Flag if !is_numpy => &["bool", "int"],
        Dtype::Moment => &["Timestamp", "datetime", "date"],
        Dtype::Pieces(_) => &["list"],
        other => return unknown(format!("isinstance on {}", other.words())),
    })
}

impl Interpreter<'_> {
    pub(super) fn builtin(&mut self, name: &str, mut args: Args) -> R {
        match name {
            "print" | "display" => Ok(Val::None),
            "exit" | "quit" => match args.one("code")? {
                Val::Absent | Val::None | Val::Int(0) if self.rowwise.is_none() => {
                    self.has_exited = true;
                    Ok(Val::None)
                }
                _ => stops("it exits with an error"),
            },
            "len" => self.length(&args.one("obj")?),
            "str" => self.str_of(&args.one("object")?),
            "bool" => self.truth(&args.one("x")?),
            "format" => args
                .bind(["value", "spec"])
                .and_then(|[value, format]| self.formatted(&value, format.or("".into()).text()?)),
            "int" | "float" => match args.one("x")? {
                Val::Str(text) if name == "float" => text
                    .trim()
                    .parse()
                    .ok()
                    .or(read_float(&text))
                    .map_or_else(|| stops("it is no number"), |it| Ok(Val::Float(it))),
                Val::Series(it) if !it.is_single() => stops(format!("{name} takes one value")),
                value => self.on_values(&value, &mut |it, cell| {
                    if name == "int" {
                        it.cast_int(cell, false)
                    } else {
                        it.cast_float(cell)
                    }
                }),
            },
            "abs" => self
                .number_function(name, &args.one("x")?, true)?
                .map_or_else(|| unknown(name), Ok),
            "round" => {
                let [value, places] = args.bind(["number", "ndigits"])?;
                let (is_whole, places) = (!places.is_given(), places.or(Val::Int(0)).int()?);
                let is_numpy = self.is_numpy() && !matches!(value, Val::Float(_));
                self.on_values(&value, &mut |it, series| {
                    let rounded = it.round(series, places, is_numpy)?;
                    if is_whole && series.is_single() {
                        it.cast_int(&rounded, false)
                    } else {
                        Ok(rounded)
                    }
                })
            }
            "isinstance" => args
                .bind(["obj", "class"])
                .and_then(|[value, wanted]| self.is_instance(&value, &wanted)),
            "min" | "max" | "sum" | "any" | "all" => self.reduce(name, args),
            "range" => self.range(args),
            "zip" | "enumerate" => self.zip(name == "enumerate", args),
            "list" | "tuple" => match args.one("iterable")? {
                Val::Absent => Ok(Val::list([])),
                Val::Series(it) if !it.is_single() => Ok(Val::Listed(
                    Series {
                        shape: Shape::Positional,
                        ..(*it).clone()
                    }
                    .into(),
                )),
                kept @ (Val::Listed(_) | Val::Distinct(_) | Val::Sorted(_) | Val::EachRow(..)) => {
                    Ok(kept)
                }
                other if name == "tuple" => self.iterate(&other).map(Val::Tuple),
                other => self.iterate(&other).map(Val::list),
            },
            "set" | "frozenset" => match args.one("iterable")?.or(Val::list([])) {
                Val::Series(it) | Val::Listed(it) | Val::Distinct(it) if !it.is_single() => {
                    Ok(Val::Distinct(it))
                }
                other => {
                    let mut members: Vec<Val> = Vec::new();
                    for item in if matches!(other, Val::Set(_)) {
                        other.members()?
                    } else {
                        self.iterate(&other)?
                    } {
                        if item.position_in(&members)?.is_none() {
                            members.push(item);
                        }
                    }
                    Ok(Val::Set(members))
                }
            },
            "dict" => {
                let named = std::mem::take(&mut args.named)
                    .into_iter()
                    .map(|(key, value)| (Val::Str(key), value));
                let pairs = match args.one("iterable")?.or(Val::list([])) {
                    Val::EachRow(frame, pair) => {
                        let [key, value] = [0, 1].map(|at| {
                            self.item(&pair, &Val::Int(at))
                                .and_then(|it| self.leave_row(&it, &frame, Shape::Labelled))
                        });
                        return Ok(Val::Mapping(
                            Series {
                                frame: self.indexed_by(&frame, &[key?])?,
                                ..value?
                            }
                            .into(),
                        ));
                    }
                    other @ Val::Dict(_) => other.pairs()?,
                    other => other
                        .items()?
                        .iter()
                        .map(|pair| {
                            self.unpack(pair, 2)
                                .map(|it| (it[0].clone(), it[1].clone()))
                        })
                        .collect::<R<_>>()?,
                };
                let dictionary = Val::dict([]);
                pairs
                    .into_iter()
                    .chain(named)
                    .try_for_each(|(key, value)| self.set_item(&dictionary, &key, value))?;
                Ok(dictionary)
            }
            "sorted" => self.sorted(args),
            "reversed" => Ok(Val::list(
                self.iterate(&args.one("sequence")?)?.into_iter().rev(),
            )),
            "map" | "filter" => {
                let [function, source] = args.bind(["function", "iterable"])?;
                let mut items = Vec::new();
                for (when, item) in self
                    .iterate_sometimes(&source)?
                    .into_iter()
                    .map(Val::split_sometimes)
                {
                    let result = match &function {
                        Val::None => item.clone(),
                        _ => self.on_rows(when.as_ref().unwrap_or(&lit(true)), |it| {
                            it.call(&function, Args::of([item.clone()]))
                        })?,
                    };
                    match if name == "map" {
                        Val::Absent
                    } else {
                        self.truth(&result)?
                    } {
                        Val::Absent => items.push(result.sometimes(when)),
                        Val::Series(test) => {
                            items.push(item.sometimes(Some(test.formula.clone())).sometimes(when))
                        }
                        holds => items.extend(holds.flag(false)?.then(|| item.sometimes(when))),
                    }
                }
                Ok(Val::list(items))
            }
            _ => unknown(name),
        }
    }

    fn length(&mut self, value: &Val) -> R {
        let rows = |frame: &super::frame::Frame| {
            Series::on(frame, Shape::Scalar)
                .of_type(fx!("ROWS()"), Dtype::Int)
                .into()
        };
        Ok(match value {
            Val::Series(cell) if cell.is_single() && cell.dtype().is_text() => {
                self.reject_missing(cell, "TypeError")?;
                self.text_length(cell)?.into()
            }
            Val::Series(cell) if cell.is_single() => return cell.unfit("len"),
            Val::Series(it) | Val::Listed(it) => rows(&it.frame),
            Val::Distinct(it) => self
                .aggregate(it, "nunique", Args::of([Val::Bool(false)]))?
                .into(),
            Val::Index(frame) => rows(frame),
            Val::Frame(_) => rows(&value.frame()?),
            Val::List(items)
                if items
                    .borrow()
                    .iter()
                    .any(|it| matches!(it, Val::Sometimes(..))) =>
            {
                let ones = items
                    .borrow()
                    .iter()
                    .map(|it| Val::Int(1).sometimes(it.clone().split_sometimes().0))
                    .collect_vec();
                self.reduce("sum", Args::of([Val::list(ones)]))?
            }
            other => Val::Int(other.members()?.len() as i64),
        })
    }

    fn is_instance(&mut self, value: &Val, wanted: &Val) -> R {
        let wanted = wanted.one_or_several()?;
        let wanted = wanted.iter().map(dtype_name).collect::<R<Vec<_>>>()?;
        let is_among = |own: &[&str]| own.iter().any(|class| wanted.contains(class));
        let own: &[&str] = match value {
            Val::Series(cell) if cell.is_single() => {
                let is_numeric =
                    *cell.dtype() == Dtype::Number && is_among(&["int"]) == is_among(&["float"]);
                let present = is_among(if is_numeric {
                    &["float"]
                } else {
                    classes(cell.dtype(), self.is_numpy())?
                });
                let missing = cell.kind.null != Null::None
                    && *cell.dtype() != Dtype::Moment
                    && is_among(&["float"]);
                let test = any_of([
                    all_of([lit(present), self.present(cell)?]),
                    all_of([lit(missing), cell.missing()?]),
                ]);
                return self.truth(
                    &cell
                        .condition(if present && missing { lit(true) } else { test })
                        .into(),
                );
            }
            Val::Series(_) => &["Series"],
            Val::Frame(_) => &["DataFrame"],
            Val::Str(_) => &["str"],
            Val::Int(_) => &["int"],
            Val::Float(_) => &["float"],
            Val::List(_) => &["list"],
            Val::Tuple(_) => &["tuple"],
            Val::Dict(_) => &["dict"],
            Val::None => &[],
            other => return other.unexpected(),
        };
        Ok(Val::Bool(is_among(own)))
    }

    fn reduce(&mut self, name: &str, args: Args) -> R {
        let items = match (args.positional.as_slice(), args.named.is_empty()) {
            (_, false) => return unknown(format!("{name} with options")),
            ([Val::Series(it) | Val::Listed(it)], _) if !it.is_single() => {
                return match self.has_missing(it)? {
                    true => unknown(format!("Python's {name} with missing values")),
                    false => self.aggregate(it, name, Args::default()).map(Val::from),
                };
            }
            ([only], _) => self.iterate_sometimes(only)?,
            (several, _) if ["min", "max"].contains(&name) => several.to_vec(),
            _ => return unknown(format!("so many arguments of {name}")),
        };
        let mut result = match name {
            "sum" => Some(Val::Int(0)),
            "any" | "all" => Some(Val::Bool(name == "all")),
            _ => None,
        };
        for (when, item) in items.into_iter().map(Val::split_sometimes) {
            let next = match (name, &result) {
                (_, None) => item,
                ("sum", Some(sum)) => self.binary("+", sum, &item)?,
                ("min" | "max", Some(best)) => self.extreme(best, &item, name == "max", false)?,
                (_, Some(so_far)) => self.truth(&item).and_then(|it| {
                    self.binary(if name == "any" { "|" } else { "&" }, so_far, &it)
                })?,
            };
            result = Some(match (when, result) {
                (Some(when), Some(before)) => self
                    .row_test(when)
                    .and_then(|test| self.choose(&test, &next, &before))?,
                (Some(_), None) => return unknown(format!("{name} of a list that may be empty")),
                (None, _) => next,
            });
        }
        result.map_or_else(|| stops("the list is empty"), Ok)
    }

    fn range(&mut self, args: Args) -> R {
        let (start, end, step) = match args.bind(["start", "stop", "step"])? {
            [end, Val::Absent, _] => (0, end, 1),
            [start, end, step] => (start.int()?, end, step.or(Val::Int(1)).int()?),
        };
        match &end {
            Val::Series(count) if count.shape == Shape::Scalar && step == 1 => {
                let rows = reins_script::Formula::call(Function::Rows, []);
                if count.formula
                    != if start == 0 {
                        rows
                    } else {
                        fx!("a + b", rows, lit(start))
                    }
                {
                    return end.unexpected();
                }
                let positions = self.index_values(&self.renumbered(&count.frame))?;
                let numbers = if start == 0 {
                    positions
                } else {
                    positions.of_type(fx!("ROW() + a", lit(start - 1)), Dtype::Int)
                };
                Ok(Val::Listed(
                    Series {
                        frame: count.frame.clone(),
                        ..numbers
                    }
                    .into(),
                ))
            }
            _ if step == 0 || end.int()?.abs_diff(start) > LONGEST as u64 => {
                unknown("such a range")
            }
            _ => {
                let end = end.int()?;
                let numbers = std::iter::successors(Some(start), |at| at.checked_add(step));
                Ok(Val::list(
                    numbers
                        .take_while(|at| if step > 0 { *at < end } else { *at > end })
                        .map(Val::Int),
                ))
            }
        }
    }

    fn zip(&mut self, is_numbered: bool, mut args: Args) -> R {
        let second = args
            .positional
            .split_off(if is_numbered { 1 } else { usize::MAX }.min(args.positional.len()))
            .pop();
        let start = second
            .unwrap_or_else(|| args.take("start"))
            .or(Val::Int(0))
            .int()?;
        let rows = args
            .positional
            .iter()
            .map(|it| self.each_row(it))
            .collect::<R<Option<Vec<_>>>>()?;
        if let Some(rows) = rows.filter(|rows| !rows.is_empty()) {
            let (frames, mut cells): (Vec<_>, Vec<Val>) = rows.into_iter().unzip();
            if !frames.iter().all(|it| self.has_same_rows(it, &frames[0])) {
                return unknown("zip of columns with different rows");
            }
            if is_numbered {
                let position = self
                    .index_values(&self.renumbered(&frames[0]))
                    .and_then(|it| self.cell_of(&it))?
                    .into();
                cells.insert(
                    0,
                    if start == 0 {
                        position
                    } else {
                        self.binary("+", &position, &Val::Int(start))?
                    },
                );
            }
            return Ok(Val::EachRow(frames[0].clone(), Box::new(Val::Tuple(cells))));
        }
        let mut lists = args
            .positional
            .iter()
            .map(|it| self.iterate(it))
            .collect::<R<Vec<_>>>()?;
        let length = lists.iter().map(Vec::len).min().unwrap_or(0);
        if is_numbered {
            lists.insert(0, (start..).take(length).map(Val::Int).collect());
        }
        Ok(Val::list((0..length).map(|at| {
            Val::Tuple(lists.iter().map(|list| list[at].clone()).collect())
        })))
    }

    fn sorted(&mut self, args: Args) -> R {
        let [source, key, reverse] = args.bind(["iterable", "*key", "*reverse"])?;
        let items = match source {
            Val::Series(it) if !it.is_single() && !key.is_given() && !reverse.flag(false)? => {
                return Ok(Val::Sorted(Box::new(Val::Listed(it))));
            }
            Val::Listed(_) | Val::Distinct(_) if !key.is_given() && !reverse.flag(false)? => {
                return Ok(Val::Sorted(Box::new(source)));
            }
            Val::Set(members) => members,
            other => self.iterate(&other)?,
        };
        let mut keyed = Vec::new();
        for item in items {
            let key = if key.is_given() {
                self.call(&key, Args::of([item.clone()]))?
            } else {
                item.clone()
            };
            keyed.push((
                key.number().map_or_else(
                    || key.text().map(|it| (0.0, it.to_owned())),
                    |it| Ok((it, String::new())),
                )?,
                item,
            ));
        }
        let is_reversed = reverse.flag(false)?;
        keyed.sort_by(|(a, _), (b, _)| {
            if is_reversed {
                b.partial_cmp(a)
            } else {
                a.partial_cmp(b)
            }
            .unwrap_or(std::cmp::Ordering::Equal)
        });
        Ok(Val::list(keyed.into_iter().map(|(_, item)| item)))
    }
}
