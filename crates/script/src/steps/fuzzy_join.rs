use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::join::renamed_in;
use super::{Definition, Key, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Similarity};
use crate::{Code, Columns, Problem, plan};

/// The least score of a match, where a step states none.
const USUAL_THRESHOLD: f64 = 0.8;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FuzzyJoin {
    pub other: String,
    pub on: Vec<Key>,
    pub by_field: bool,
    pub threshold: Option<f64>,
    pub matched_only: bool,
    /// The columns to bring from the other table, beside those that are compared.
    pub columns: Columns,
    pub score: Option<String>,
    /// Lists of pairs that a person has reviewed.
    pub accepted: Option<String>,
    pub rejected: Option<String>,
}

impl Kind for FuzzyJoin {
    const DEFINITION: Definition = Definition {
        op: "fuzzy_join",
        title: "Join by similar text",
        group: "Tables",
        about: "Adds the columns of the most similar row of another table, despite typos, \
            accents, word order, initials and abbreviations. Both spellings are kept. A score \
            runs from 0 to 1, and a match needs 0.8 unless the step says otherwise.",
        sentence: "match $tables to the most similar row of {other:table} on (on| and |$pair)\
            <by_field|false=|true=, weighing each column by itself>[, \
            scoring at least {threshold:number}]<matched_only|false=, keeping every row|true=, \
            keeping only rows that match>[, adding {columns:columns}][, with the score in \
            {score:new_column}][, accepting the pairs in {accepted:list}][, rejecting the pairs \
            in {rejected:list}]",
        makes: Some("matched"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        let mut right = to.other(Some(&self.other))?;
        let keys = Key::pairs(&self.on, to, &right)?;
        if self.columns != Columns::All {
            let compared = keys.iter().map(|(_, other)| other.clone());
            let wanted = compared.chain(right.select(&self.columns)?);
            right.push(Op::Keep(wanted.unique().collect()));
        }
        let renamed = right.rename_clashes(&to.schema, &[]);
        to.require_new_names(
            &right
                .schema
                .names()
                .chain(self.score.as_deref())
                .collect_vec(),
        )?;
        let now = |(own, other): (String, String)| (own, renamed_in(&renamed, &other));
        to.push(Op::FuzzyJoin(plan::FuzzyJoin {
            right: right.plan,
            keys: keys.into_iter().map(now).collect(),
            similarity: similarity(to, self.threshold, &self.accepted, &self.rejected)?,
            by_field: self.by_field,
            keep_unmatched: !self.matched_only,
            score: self.score.clone(),
        }));
        Ok(())
    }
}

pub(super) fn similarity(
    to: &Lowering<'_>,
    threshold: Option<f64>,
    accepted: &Option<String>,
    rejected: &Option<String>,
) -> Result<Similarity, Problem> {
    let threshold = threshold.unwrap_or(USUAL_THRESHOLD);
    if !(0.0..=1.0).contains(&threshold) {
        let message =
            format!("A score runs from 0 to 1, so it cannot be {threshold}. For 80%, write 0.8.");
        return Err(Problem::new(Code::BadStep, message));
    }
    let pairs = |name: &Option<String>| {
        name.as_ref()
            .map_or(Ok(Vec::new()), |name| to.list(name).map(<[_]>::to_vec))
    };
    Ok(Similarity {
        threshold,
        accepted: pairs(accepted)?,
        rejected: pairs(rejected)?,
    })
}
