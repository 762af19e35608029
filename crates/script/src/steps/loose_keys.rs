//! Keys that match although they are written a little differently. Their cells stay as they are.

use serde::{Deserialize, Serialize};

use super::JoinKind;
use crate::lowering::{Lowering, Outcome};
use crate::plan::{self, Op, Scope, Set};
use crate::{Formula, Function};

/// A way in which keys differ by accident.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Difference {
    Spaces,
    Case,
    Accents,
    Punctuation,
    LeadingZeros,
}

impl Difference {
    /// In the order in which they are undone.
    pub const ALL: [Difference; 5] = [
        Self::Spaces,
        Self::Case,
        Self::Accents,
        Self::Punctuation,
        Self::LeadingZeros,
    ];

    /// As a sentence names it.
    pub fn name(self) -> &'static str {
        [
            "spaces",
            "letter case",
            "accents",
            "punctuation",
            "leading zeros",
        ][self as usize]
    }

    /// A column's keys without these differences.
    pub fn undo(differences: &[Difference], column: &str) -> Formula {
        let keep_groups = |key: Formula, pattern: &str| {
            key.then(
                Function::RegexReplace,
                [Formula::value(pattern), Formula::value("$1$2")],
            )
        };
        let present = Self::ALL.iter().filter(|one| differences.contains(one));
        present.fold(
            Formula::column(column).then(Function::Text, []),
            |key, one| match one {
                Self::Spaces => key.then(Function::Trim, []),
                Self::Case => key.then(Function::Lower, []),
                Self::Accents => key.then(Function::Unaccent, []),
                // A minus sign and a decimal point have a meaning.
                Self::Punctuation => keep_groups(key, r"(\S)[-_/]|([A-Za-z])\."),
                Self::LeadingZeros => keep_groups(key, r"^(\s*)0+(\d)"),
            },
        )
    }
}

/// Joins on tidied copies of the keys. `right` is the second table, which `join` has as a plan.
pub(super) fn join_ignoring(
    to: &mut Lowering<'_>,
    mut right: Lowering<'_>,
    mut join: plan::Join,
    differences: &[Difference],
) -> Outcome {
    let (mut scratch, mut typed) = (Vec::new(), Vec::<(String, String)>::new());
    let mut fills = Vec::new();
    for (index, (own, other)) in join.keys.iter_mut().enumerate() {
        let (key, kept) = (
            to.scratch(&format!("key{index}")),
            to.scratch(&format!("typed{index}")),
        );
        to.set(&key, Difference::undo(differences, own))?;
        right.set(&key, Difference::undo(differences, other))?;
        if !typed.iter().any(|(known, _)| known == other) {
            let is_blank = Formula::column(&*own).then(Function::IsBlank, []);
            fills.push(Set::typed(&*own, Formula::column(&kept)).only(is_blank));
            typed.push((other.clone(), kept.clone()));
        }
        (*own, *other) = (key.clone(), key.clone());
        scratch.extend([key, kept]);
    }
    right.push(Op::Rename(typed));
    let has_rows_of_second_alone = matches!(join.kind, JoinKind::Full | JoinKind::Right);
    to.push(Op::Join(plan::Join {
        right: right.plan,
        ..join
    }));
    if has_rows_of_second_alone {
        to.compute(fills, Scope::default())?;
    }
    scratch.retain(|name| to.schema.has(name));
    to.push(Op::Drop(scratch));
    Ok(())
}
