//! Lists, dictionaries and sets, and the lists that stand for a column's values.

use itertools::Itertools;

use super::arguments::Args;
use super::kind::Dtype;
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};

const CHANGING: [&str; 9] = [
    "append",
    "extend",
    "insert",
    "remove",
    "pop",
    "sort",
    "reverse",
    "update",
    "setdefault",
];

impl Val {
    /// Itself, if it can be changed in place.
    pub fn containers(&self) -> Option<Val> {
        matches!(self, Val::List(_) | Val::Dict(_)).then(|| self.clone())
    }

    /// A dictionary that stands for a row.
    pub fn as_record(&self) -> R {
        match self {
            Val::Dict(_) => self
                .pairs()?
                .into_iter()
                .map(|(key, value)| Ok((key.label()?, value)))
                .collect::<R<_>>()
                .map(Val::Record),
            other => Ok(other.clone()),
        }
    }
}

/// A position that may count from the end.
pub(super) fn position(at: i64, length: usize) -> R<usize> {
    let at = usize::try_from(if at < 0 { at + length as i64 } else { at }).ok();
    at.filter(|at| *at < length)
        .map_or_else(|| stops("a position lies beyond the end"), Ok)
}

pub(super) fn sliced<T>(items: Vec<T>, [start, end, step]: &[Val; 3]) -> R<Vec<T>> {
    let length = items.len() as i64;
    let bound = |bound: &Val, usual| {
        bound
            .clone()
            .or(Val::Int(usual))
            .int()
            .map(|at| if at < 0 { at + length } else { at }.clamp(0, length) as usize)
    };
    match step.clone().or(Val::Int(1)).int()? {
        -1 if !start.is_given() && !end.is_given() => Ok(items.into_iter().rev().collect()),
        step @ 1.. => Ok(items
            .into_iter()
            .take(bound(end, length)?)
            .skip(bound(start, 0)?)
            .step_by(step as usize)
            .collect()),
        _ => unknown("such a step in a slice"),
    }
}

impl Interpreter<'_> {
    /// The items, of which some may be there only in some rows.
    pub(super) fn iterate_sometimes(&mut self, source: &Val) -> R<Vec<Val>> {
        match source {
            Val::List(items) => Ok(items.borrow().clone()),
            Val::Frame(_) => Ok(self
                .labels(&source.frame()?)
                .iter()
                .map(|it| Val::of_label(it))
                .collect()),
            Val::Series(it) if it.is_single() && matches!(it.dtype(), Dtype::Pieces(_)) => {
                let pieces = self.pieces(it)?.into_iter();
                Ok(pieces
                    .map(|(when, piece)| Val::from(piece).sometimes(Some(when)))
                    .collect())
            }
            Val::Sorted(inner) if matches!(**inner, Val::Distinct(_)) => {
                let items = self.iterate(inner)?;
                self.builtin("sorted", Args::of([Val::list(items)]))?
                    .items()
            }
            Val::Distinct(series)
                if self.rowwise.is_none() && !self.is_in_group && !self.has_missing(series)? =>
            {
                self.notice(format!(
                    "The steps go through the values that {} has in these files, and no others.",
                    series.hint()
                ));
                let cells = self.cells(series)?;
                let firsts = (0..cells.len()).unique_by(|row| cells.cell(*row));
                firsts
                    .map(|row| Self::python_value(series.dtype(), &cells, row))
                    .collect()
            }
            other => other.items(),
        }
    }

    pub(super) fn iterate(&mut self, source: &Val) -> R<Vec<Val>> {
        Val::list(self.iterate_sometimes(source)?).items()
    }

    pub(super) fn unpack(&mut self, value: &Val, count: usize) -> R<Vec<Val>> {
        if let Val::Series(it) = value
            && it.is_single()
        {
            let (found, wanted) = (
                self.piece_count(it)?.formula,
                reins_script::Formula::count(count),
            );
            self.raises(&fx!("a <> b", found, wanted), "ValueError")?;
            return (0..count as i64)
                .map(|at| self.piece(it, at).map(Val::from))
                .collect();
        }
        let items = self
            .iterate_sometimes(value)?
            .into_iter()
            .map(Val::split_sometimes)
            .collect_vec();
        for (at, (when, _)) in items.iter().enumerate() {
            let when = when.clone().unwrap_or(super::formulas::lit(true));
            self.raises(
                &if at < count {
                    self.negation(&when)
                } else {
                    when
                },
                "ValueError",
            )?;
        }
        match items.len() < count {
            true => stops("there are too few values to unpack"),
            false => Ok(items
                .into_iter()
                .take(count)
                .map(|(_, item)| item)
                .collect()),
        }
    }

    /// In code that runs for each row, only what was made for that row may change.
    pub(super) fn require_own(&self, container: &Val) -> R<()> {
        match self
            .rowwise
            .iter()
            .flat_map(|it| &it.outer_lists)
            .any(|it| it.is_identical(container))
        {
            true => unknown("a list or a dictionary that remembers earlier rows"),
            false => Ok(()),
        }
    }

    pub(super) fn container_method(&mut self, owner: &Val, name: &str, args: Args) -> R {
        match (owner, name) {
            (Val::Filling(items), "append") => {
                items
                    .borrow_mut()
                    .push(args.one("object")?.as_record()?.sometimes(self.reach()));
                Ok(Val::None)
            }
            (Val::List(_) | Val::Dict(_), _) if CHANGING.contains(&name) => {
                self.change(owner, name, args)
            }
            (Val::Dict(_) | Val::Record(_) | Val::Mapping(_), "get") => {
                let [key, otherwise] = args.bind(["key", "default"])?;
                self.entry(
                    owner,
                    &key,
                    Some(if matches!(otherwise, Val::Absent) {
                        Val::None
                    } else {
                        otherwise
                    }),
                )
            }
            (Val::Dict(_) | Val::Record(_), "items") => Ok(Val::list(
                owner
                    .pairs()?
                    .into_iter()
                    .map(|(key, value)| Val::Tuple(vec![key, value])),
            )),
            (Val::Dict(_) | Val::Record(_), "keys") => {
                Ok(Val::list(owner.pairs()?.into_iter().map(|(key, _)| key)))
            }
            (Val::Dict(_), "values") => Ok(Val::list(
                owner.pairs()?.into_iter().map(|(_, value)| value),
            )),
            (Val::Dict(_), "copy") | (Val::Record(_), "to_dict") => owner.pairs().map(Val::dict),
            (Val::Record(_), "copy") | (Val::Distinct(_) | Val::Sorted(_), "tolist") => {
                Ok(owner.clone())
            }
            (Val::Record(fields), _) => self.record_method(fields, name, args),
            (Val::List(_), "copy") | (Val::Labels(_), "tolist" | "to_list" | "copy") => {
                owner.items().map(Val::list)
            }
            (Val::List(_) | Val::Tuple(_), "index") | (Val::Labels(_), "get_loc") => {
                let at = args.one("value")?.position_in(&owner.items()?)?;
                at.map_or_else(
                    || stops("the value is not in the list"),
                    |at| Ok(Val::Int(at as i64)),
                )
            }
            (Val::Labels(labels), "map") => {
                let function = args.one("mapper")?;
                labels
                    .iter()
                    .map(|it| self.call(&function, Args::of([it.clone()])))
                    .collect::<R<_>>()
                    .map(Val::Labels)
            }
            // Reins refuses a table whose names repeat.
            (Val::Labels(labels), "duplicated") => {
                Ok(Val::Labels(vec![Val::Bool(false); labels.len()]))
            }
            (Val::Labels(labels), "astype") => labels
                .iter()
                .map(|it| self.str_of(it))
                .collect::<R<_>>()
                .map(Val::Labels),
            (Val::Labels(labels), "get_level_values" | "droplevel") => {
                let (level, is_dropped) = (
                    args.one("level")?.or(Val::Int(0)).count()?,
                    name == "droplevel",
                );
                let kept = |label: &Val| {
                    label
                        .items()?
                        .into_iter()
                        .enumerate()
                        .filter(|(at, _)| (*at == level) != is_dropped)
                        .map(|it| it.1)
                        .exactly_one()
                        .or_else(|_| label.unexpected())
                };
                labels.iter().map(kept).collect::<R<_>>().map(Val::Labels)
            }
            (Val::Labels(labels), "isin" | "drop" | "difference" | "intersection") => {
                let others = args.one("values")?;
                let others = if matches!(others, Val::Str(_)) {
                    vec![others]
                } else {
                    others.members()?
                };
                let found = labels
                    .iter()
                    .map(|it| Ok(it.position_in(&others)?.is_some()))
                    .collect::<R<Vec<_>>>()?;
                let kept = labels
                    .iter()
                    .zip(&found)
                    .filter(|(_, found)| **found == (name == "intersection"))
                    .map(|it| it.0.clone());
                match name {
                    "isin" => Ok(Val::Labels(found.iter().copied().map(Val::Bool).collect())),
                    "difference" => self
                        .builtin("sorted", Args::of([Val::list(kept)]))?
                        .items()
                        .map(Val::Labels),
                    _ => Ok(Val::Labels(kept.collect())),
                }
            }
            _ => unknown(format!("{name} of {}", owner.describe())),
        }
    }

    fn change(&mut self, owner: &Val, name: &str, args: Args) -> R {
        self.require_own(owner)?;
        let when = self.reach();
        match (owner, name) {
            (Val::List(items), "append") => {
                items.borrow_mut().push(args.one("object")?.sometimes(when))
            }
            _ if when.is_some() => return unknown(format!("{name} in only some rows")),
            (Val::List(items), "extend") => {
                let more = self.iterate_sometimes(&args.one("iterable")?)?;
                items.borrow_mut().extend(more);
            }
            (Val::List(items), "insert") => {
                let ([at, item], length) = (args.bind(["index", "object"])?, owner.items()?.len());
                items.borrow_mut().insert(
                    position(at.int()?, length).unwrap_or(if at.int()? < 0 { 0 } else { length }),
                    item,
                );
            }
            (Val::List(items), "remove" | "pop") => {
                let at = if name == "pop" {
                    args.one("index")?.or(Val::Int(-1))
                } else {
                    self.container_method(owner, "index", args)?
                };
                let at = position(at.int()?, owner.items()?.len())?;
                return Ok(items.borrow_mut().remove(at));
            }
            (Val::List(items), "sort" | "reverse") => {
                let ordered = self
                    .builtin(
                        if name == "sort" { "sorted" } else { "reversed" },
                        args.after(owner.clone()),
                    )?
                    .items()?;
                *items.borrow_mut() = ordered;
            }
            (Val::Dict(_), "update") => self
                .builtin("dict", args)?
                .pairs()?
                .into_iter()
                .try_for_each(|(key, value)| self.set_item(owner, &key, value))?,
            _ => return unknown(format!("{name} of {}", owner.describe())),
        }
        Ok(Val::None)
    }

    /// The value under a key. With nothing to stand in, a key that is lacking raises an error.
    pub(super) fn entry(&mut self, owner: &Val, key: &Val, otherwise: Option<Val>) -> R {
        let Val::Series(cell) = key else {
            let pairs = owner.pairs()?;
            let found = key
                .position_in(pairs.iter().map(|(key, _)| key))?
                .map(|at| pairs[at].1.clone());
            if let Some(Val::Sometimes(when, value)) = &found {
                let lacks = self.negation(when);
                let Some(otherwise) = otherwise else {
                    return self.raises(&lacks, "KeyError").map(|()| (**value).clone());
                };
                return self
                    .row_test(when.clone())
                    .and_then(|has| self.choose(&has, value, &otherwise));
            }
            return found.or(otherwise).map_or_else(
                || {
                    stops(format!(
                        "there is no key {}",
                        crate::flow::plain(&key.label().unwrap_or_default())
                    ))
                },
                Ok,
            );
        };
        if cell.shape != Shape::Cell {
            return key.unexpected();
        }
        let is_known = |it: &mut Self| it.is_in(cell, owner);
        if otherwise.is_none() {
            let is_known = is_known(self)?;
            self.raises(&self.negation(&is_known.formula), "KeyError")?;
        }
        let otherwise = otherwise.unwrap_or(Val::None);
        match owner {
            Val::Mapping(mapping) => {
                let (found, is_known) = (self.look_up_in(cell, mapping)?, is_known(self)?);
                self.either(
                    &is_known,
                    &Series {
                        shape: Shape::Cell,
                        ..found
                    }
                    .into(),
                    &otherwise,
                )
                .map(Val::from)
            }
            _ => self.recode(cell, owner.pairs()?, &otherwise).map(Val::from),
        }
    }
}
