//! How steps point at columns, places and orders.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::formula::pattern;
use crate::{Code, Order, Problem, Schema, Type};

/// A selection of columns, which is resolved against the table that a step meets.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Columns {
    #[default]
    All,
    Numbers,
    Texts,
    Except(Vec<String>),
    Range {
        from: String,
        to: String,
    },
    /// From this position, counted from 1, to the last.
    Onward(usize),
    /// Counted from 1.
    Positions(Vec<usize>),
    Matching(String),
    #[serde(untagged)]
    Named(Vec<String>),
}

impl Columns {
    /// Exactly these columns, each of which must exist.
    pub fn named<N: Into<String>>(names: impl IntoIterator<Item = N>) -> Columns {
        Columns::Named(names.into_iter().map(Into::into).collect())
    }

    /// The names that this selects in a table.
    pub fn resolve(&self, table: &str, schema: &Schema) -> Result<Vec<String>, Problem> {
        let known = |names: &[String]| {
            names
                .iter()
                .try_for_each(|name| schema.field(table, name).map(drop))
        };
        let position = |name: &str| {
            schema
                .field(table, name)
                .map(|_| schema.position(name).unwrap_or(0))
        };
        let such_that = |fits: &dyn Fn(usize, &str, Option<Type>) -> bool| {
            let fields = schema.fields.iter().enumerate();
            fields
                .filter(|(index, field)| fits(*index, &field.name, field.kind))
                .map(|(_, field)| field.name.clone())
                .collect()
        };
        Ok(match self {
            Columns::All => such_that(&|_, _, _| true),
            Columns::Numbers => such_that(&|_, _, kind| kind.is_some_and(Type::is_number)),
            Columns::Texts => such_that(&|_, _, kind| kind == Some(Type::Text)),
            Columns::Named(names) => {
                known(names).map(|()| names.iter().unique().cloned().collect())?
            }
            Columns::Except(names) => known(names)
                .map(|()| such_that(&|_, name, _| !names.iter().any(|left| left == name)))?,
            Columns::Range { from, to } => {
                let (from, to) = (position(from)?, position(to)?);
                such_that(&|index, _, _| (from.min(to)..=from.max(to)).contains(&index))
            }
            Columns::Onward(first) => such_that(&|index, _, _| index + 1 >= *first),
            Columns::Positions(positions) => {
                let at = |position: &usize| {
                    let field = schema.fields.get(position.wrapping_sub(1));
                    let message = || {
                        format!(
                            "{table} has no column {position}: they count from 1 to {}.",
                            schema.fields.len()
                        )
                    };
                    field
                        .map(|field| field.name.clone())
                        .ok_or_else(|| Problem::new(Code::UnknownColumn, message()))
                };
                positions
                    .iter()
                    .unique()
                    .map(at)
                    .collect::<Result<_, _>>()?
            }
            Columns::Matching(text) => {
                let pattern = pattern(text)?;
                such_that(&|_, name, _| pattern.is_match(name))
            }
        })
    }
}

/// Where columns go.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    #[default]
    Last,
    First,
    Before(String),
    After(String),
}

impl Place {
    /// `names` in the order that they have once `moved` are in this place.
    pub fn arrange<'a>(
        &self,
        names: impl Iterator<Item = &'a str>,
        moved: &'a [String],
    ) -> Vec<&'a str> {
        let names: Vec<&str> = names.collect();
        let found = |anchor: &str| names.iter().position(|name| *name == anchor).unwrap_or(0);
        let cut = match self {
            Place::Last => names.len(),
            Place::First => 0,
            Place::Before(anchor) => found(anchor),
            Place::After(anchor) => (found(anchor) + 1).min(names.len()),
        };
        let stays = |name: &&str| !moved.iter().any(|gone| gone == name);
        let (before, after) = names.split_at(cut);
        let (before, after) = (
            before.iter().copied().filter(stays),
            after.iter().copied().filter(stays),
        );
        before
            .chain(moved.iter().map(String::as_str))
            .chain(after)
            .collect()
    }
}

/// One column of an order. Blanks come last in either direction.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SortKey {
    pub column: String,
    #[serde(default)]
    pub descending: bool,
    /// For text. Other values have one order.
    #[serde(default, skip_serializing_if = "is_usual")]
    pub text_order: Order,
}

fn is_usual(order: &Order) -> bool {
    *order == Order::Usual
}

impl SortKey {
    /// Orders by this column.
    pub fn new(column: impl Into<String>, descending: bool) -> SortKey {
        SortKey {
            column: column.into(),
            descending,
            text_order: Order::Usual,
        }
    }
}
