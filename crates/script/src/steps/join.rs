use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::loose_keys::join_ignoring;
use super::{Definition, Difference, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;
use crate::{Code, Columns, Formula, Problem, plan};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Join {
    pub other: String,
    pub on: Vec<Key>,
    /// Keys match although they differ in these ways.
    pub ignoring: Vec<Difference>,
    pub condition: Option<Formula>,
    pub kind: JoinKind,
    /// The columns to bring from the other table.
    pub columns: Columns,
    pub matches: Matches,
}

/// A column of the first table, and its counterpart if that has another name.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Key {
    pub column: String,
    pub other: Option<String>,
}

/// Which rows a join keeps, in the terms of SQL.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum JoinKind {
    #[default]
    Left,
    Inner,
    Full,
    Right,
    Semi,
    Anti,
    Cross,
}

/// What happens when a row has several matches.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Matches {
    #[default]
    All,
    First,
    Stop,
}

impl Kind for Join {
    const DEFINITION: Definition = Definition {
        op: "join",
        title: "Join tables",
        group: "Tables",
        about: "Adds the columns of matching rows from another table. Blank keys never match. A \
            column that both have gets the other table's name after its own, also in the \
            condition. It can also keep just the rows that have a match (semi) or have none \
            (anti), or pair every row with every row (cross).",
        sentence: "join $tables with {other:table}[ on (on| and |$pair)][, ignoring (ignoring|, |\
            <|spaces=spaces|case=letter case|accents=accents|punctuation=punctuation|\
            leading_zeros=leading zeros>)][ where \
            {condition:condition}]<kind|left=, keeping every row of the first|inner=, \
            keeping only rows that match|full=, keeping every row of both|right=, keeping \
            every row of the second|semi=, keeping the rows of the first that have a match|\
            anti=, keeping the rows of the first that have no match|cross=, pairing every \
            row with every row>[, adding {columns:columns}]<matches|all=, with a row for \
            every match|first=, with the first match alone|stop=, stopping if a row has \
            several matches>",
        hazards: &[
            (
                "kind",
                "Some rows have no match. Which rows should the result keep?",
            ),
            (
                "matches",
                "Some rows match several rows of the other table. What should happen to them?",
            ),
        ],
        makes: Some("joined"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        if self.on.is_empty() && self.condition.is_none() && self.kind != JoinKind::Cross {
            return Err(Problem::new(
                Code::BadStep,
                "A join needs a key or a condition. To pair every row with every row, say so.",
            ));
        }
        let mut right = to.other(Some(&self.other))?;
        let keys = Key::pairs(&self.on, to, &right)?;
        let key_names: Vec<&str> = keys.iter().map(|(_, key)| key.as_str()).collect();
        let wanted = right.select(&self.columns)?;
        let renamed = right.rename_clashes(&to.schema, &key_names);
        let wanted: Vec<String> = wanted
            .into_iter()
            .map(|name| renamed_in(&renamed, &name))
            .filter(|name| !key_names.contains(&name.as_str()))
            .collect();
        let mut both = to.clone();
        both.schema.fields.extend(
            right
                .schema
                .fields
                .iter()
                .filter(|field| !key_names.contains(&field.name.as_str()))
                .cloned(),
        );
        let condition = self
            .condition
            .as_ref()
            .map(|condition| both.condition(condition))
            .transpose()?;
        let tested = condition
            .iter()
            .flat_map(Formula::columns)
            .filter(|name| !to.schema.has(name));
        let passing: Vec<String> = tested
            .map(str::to_owned)
            .filter(|name| !wanted.contains(name))
            .collect();
        if self.columns != Columns::All {
            right.push(Op::Keep(
                key_names
                    .iter()
                    .map(|name| (*name).to_owned())
                    .chain(wanted)
                    .chain(passing.clone())
                    .unique()
                    .collect(),
            ));
        }
        let kind = if self.kind == JoinKind::Cross {
            JoinKind::Inner
        } else {
            self.kind
        };
        let join = plan::Join {
            right: right.plan.clone(),
            kind,
            keys,
            condition,
            matches: self.matches,
        };
        match self.ignoring.as_slice() {
            [] => to.push(Op::Join(join)),
            differences => join_ignoring(to, right, join, differences)?,
        }
        if passing.iter().any(|name| to.schema.has(name)) {
            to.push(Op::Drop(passing));
        }
        Ok(())
    }
}

impl Key {
    /// Matches a column with one of the other table's.
    pub fn new(column: &str, other: &str) -> Key {
        Key {
            column: column.to_owned(),
            other: (other != column).then(|| other.to_owned()),
        }
    }

    pub(super) fn pair(
        &self,
        left: &Lowering<'_>,
        right: &Lowering<'_>,
    ) -> Result<(String, String), Problem> {
        let other = self.other.as_ref().unwrap_or(&self.column);
        left.require_columns([&self.column])?;
        right.require_columns([other])?;
        Ok((self.column.clone(), other.clone()))
    }

    pub(super) fn pairs(
        keys: &[Key],
        left: &Lowering<'_>,
        right: &Lowering<'_>,
    ) -> Result<Vec<(String, String)>, Problem> {
        keys.iter().map(|key| key.pair(left, right)).collect()
    }
}

/// A column's name after some were renamed.
pub fn renamed_in(renamed: &[(String, String)], name: &str) -> String {
    renamed
        .iter()
        .find(|(old, _)| old == name)
        .map_or(name, |(_, new)| new)
        .to_owned()
}
