//! What a join would do, and why rows that nearly match do not.

use foldhash::HashMap;
use itertools::Itertools;
use reins_execution::{StepRun, evaluate, run};
use reins_script::steps::{Difference, FuzzyJoin, Join, JoinKind, Matches, Recode};
use reins_script::wording::{counted, grouped, listed, unused};
use reins_script::{
    Action, Change, Columns, Formula, Function, Problem, Script, Step, Type, Value,
};
use reins_table::{Column, Table, Tables};
use serde::Serialize;
use utoipa::ToSchema;

use super::profile::Counted;
use super::{Census, ColumnDetails, Remedy, clip_cell};

const MOST_LISTED: usize = 50;
const MOST_TOTALS: usize = 3;

/// A key's column, and the pairs of its cells and its counterpart's that nearly match.
type NearKey<'a> = (&'a String, Vec<(String, String)>);

/// What a join does to the rows, and how more of them might match.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct JoinReview {
    pub rows: usize,
    pub matched: usize,
    /// Sentences on repeated rows and blank keys.
    pub warnings: Vec<String>,
    /// The commonest keys that find no match.
    pub unmatched: Vec<Counted>,
    /// How many different keys find none.
    pub unmatched_keys: usize,
    pub near_misses: Vec<NearMiss>,
    /// Each is the whole script, changed.
    pub remedies: Vec<Remedy>,
}

/// A key without a match, and the key that it nearly equals.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct NearMiss {
    pub key: String,
    pub other: String,
    pub differs_in: String,
}

/// One join of a script that has been tried.
struct JoinTrial<'a> {
    script: &'a Script,
    index: usize,
    join: &'a Join,
    name: &'a str,
    tables: &'a Tables,
}

impl JoinReview {
    /// None unless the step at `index` joins one table to another by keys.
    pub fn of(
        script: &Script,
        index: usize,
        done: &StepRun,
    ) -> Result<Option<JoinReview>, Problem> {
        let step = &script.steps[index];
        let (Action::Join(join), [name], [effect]) = (
            &step.action,
            step.tables.as_slice(),
            done.effects.as_slice(),
        ) else {
            return Ok(None);
        };
        let (Some(left), Some(joined), false) = (
            done.read.get(name),
            done.written.get(&effect.table),
            join.on.is_empty(),
        ) else {
            return Ok(None);
        };
        let left = match &step.only {
            Some(only) => left.take(reins_execution::rows_where(left, only)?),
            None => left.clone(),
        };
        let tried = JoinTrial {
            script,
            index,
            join,
            name,
            tables: &done.read,
        };
        let mut review = JoinReview {
            rows: left.height(),
            matched: left.height().saturating_sub(effect.unmatched),
            ..JoinReview::default()
        };
        if effect.multiplied > 0 {
            tried.review_repeats(&left, joined, effect.multiplied, &mut review)?;
        }
        if effect.unmatched > 0 {
            tried.review_misses(&mut review)?;
        }
        Ok(Some(review))
    }
}

impl JoinTrial<'_> {
    fn step(&self, action: impl Into<Action>) -> Step {
        Step {
            action: action.into(),
            ..self.script.steps[self.index].clone()
        }
    }

    fn replace_step(&self, text: &str, action: impl Into<Action>) -> Remedy {
        Remedy {
            text: text.to_owned(),
            source: self
                .script
                .with_change(self.index + 1, &Change::Replace(self.step(action))),
        }
    }

    fn insert_before(&self, text: String, steps: Vec<Step>) -> Remedy {
        let mut source = self.script.clone();
        source.steps.splice(self.index..self.index, steps);
        Remedy { text, source }
    }

    fn review_repeats(
        &self,
        left: &Table,
        joined: &Table,
        multiplied: usize,
        review: &mut JoinReview,
    ) -> Result<(), Problem> {
        let (rows, after) = (
            counted(left.height(), "row"),
            grouped(&joined.height().to_string()),
        );
        let mut warning = format!(
            "Several rows of {} match {}, so {rows} become {after}.",
            self.join.other,
            counted(multiplied, "row")
        );
        let is_key = |name: &str| self.join.on.iter().any(|key| key.column == name);
        for (name, before, after) in changed_totals(left, joined)
            .filter(|(name, ..)| !is_key(name))
            .take(MOST_TOTALS)
        {
            warning += &format!(" The total of {name} goes from {before} to {after}.");
        }
        review.warnings.push(warning);
        for (text, matches) in [
            ("Take the first match", Matches::First),
            ("Stop at several matches", Matches::Stop),
        ] {
            review.remedies.push(self.replace_step(
                text,
                Join {
                    matches,
                    ..self.join.clone()
                },
            ));
        }
        Ok(())
    }

    fn review_misses(&self, review: &mut JoinReview) -> Result<(), Problem> {
        let alone = Step {
            when: None,
            when_table: None,
            ..self.step(Join {
                kind: JoinKind::Anti,
                ..self.join.clone()
            })
        };
        let alone = run(&Script::new([alone]), self.tables)
            .map_err(|mut problems| problems.swap_remove(0))?;
        let alone = alone
            .final_table()
            .map(|(_, table)| table.clone())
            .unwrap_or_default();
        let mut keys = Vec::new();
        for key in &self.join.on {
            let other = self
                .tables
                .table(&self.join.other)?
                .column(key.other.as_ref().unwrap_or(&key.column))?;
            let own = Census::of(alone.column(&key.column)?);
            let details = own.details(None, &[], "");
            if details.profile.missing > 0 {
                let rows = counted(details.profile.missing, "row");
                review.warnings.push(format!(
                    "{} is blank in {rows}, and a blank never matches.",
                    key.column
                ));
            }
            if self.join.on.len() == 1 {
                let short = |value: Counted| Counted {
                    text: clip_cell(&value.text),
                    ..value
                };
                review.unmatched_keys = details.found;
                review.unmatched = details
                    .values
                    .into_iter()
                    .take(MOST_LISTED)
                    .map(short)
                    .collect();
            }
            keys.push((&key.column, find_near_pairs(&own, &Census::of(other))?));
        }
        if self.join.on.len() > 1 {
            let keys = composite_keys(&alone, self.join)?;
            review.unmatched_keys = keys.found;
            review.unmatched = keys.values.into_iter().take(MOST_LISTED).collect();
        }
        keys.retain(|(_, pairs)| !pairs.is_empty());
        if !keys.is_empty() {
            self.explain_near_misses(&keys, review)?;
        }
        if !review.unmatched.is_empty() {
            review.remedies.extend(self.fuzzy_remedy(&alone));
        }
        Ok(())
    }

    fn fuzzy_remedy(&self, left: &Table) -> Option<Remedy> {
        let Join {
            other,
            on,
            columns,
            kind,
            condition,
            ..
        } = self.join.clone();
        let is_text = |name: &str| {
            left.column(name)
                .is_ok_and(|column| column.kind() == Type::Text)
        };
        let can_be = matches!(kind, JoinKind::Left | JoinKind::Inner)
            && condition.is_none()
            && on.iter().all(|key| is_text(&key.column));
        let fuzzy = FuzzyJoin {
            other,
            on,
            columns,
            matched_only: kind == JoinKind::Inner,
            ..FuzzyJoin::default()
        };
        can_be.then(|| self.replace_step("Match by similar text", fuzzy))
    }

    /// Explains the near misses, and offers to respell those keys, or to ignore such differences.
    fn explain_near_misses(
        &self,
        keys: &[NearKey<'_>],
        review: &mut JoinReview,
    ) -> Result<(), Problem> {
        let (mut recodings, mut lists) = (Vec::new(), self.script.lists.clone());
        let mut ignoring = self.join.ignoring.clone();
        for (own, pairs) in keys {
            let differences = find_differences(pairs)?;
            for ((key, other), found) in pairs.iter().zip(&differences).take(MOST_LISTED) {
                let has_no_break = [key, other].iter().any(|text| text.contains('\u{a0}'));
                let word = |difference: &Difference| match difference {
                    Difference::Spaces if has_no_break => "a no-break space",
                    _ => difference.name(),
                };
                review.near_misses.push(NearMiss {
                    key: clip_cell(key),
                    other: clip_cell(other),
                    differs_in: listed(found.iter().map(word)),
                });
            }
            let list = unused(&format!("{own}_spellings"), |name| lists.contains_key(name));
            lists.insert(list.clone(), pairs.clone());
            recodings.push(Step::new(
                self.name,
                Recode {
                    columns: Columns::named([*own]),
                    list: Some(list),
                    ..Recode::default()
                },
            ));
            ignoring.extend(differences.into_iter().flatten());
        }
        let mut respell = self.insert_before(
            format!("Spell these keys as {} does", self.join.other),
            recodings,
        );
        respell.source.lists = lists;
        let ignoring = ignoring.into_iter().sorted().dedup().collect_vec();
        let text = format!(
            "Match regardless of {}",
            listed(ignoring.iter().map(|one| one.name()))
        );
        let loosen = self.replace_step(
            &text,
            Join {
                ignoring,
                ..self.join.clone()
            },
        );
        review.remedies.extend([respell, loosen]);
        Ok(())
    }
}

/// Each column of amounts whose total differs between two tables, with both totals.
pub fn changed_totals<'a>(
    before: &'a Table,
    after: &'a Table,
) -> impl DoubleEndedIterator<Item = (&'a str, Value, Value)> {
    before
        .columns()
        .iter()
        .filter(|column| is_amount(column))
        .filter_map(move |column| {
            let (name, sum) = (
                column.name(),
                Formula::column(column.name()).then(Function::Sum, []),
            );
            let total =
                |table: &Table| Some(evaluate(&table.select(&[name]).ok()?, &sum).ok()?.get(0));
            Some((name, total(before)?, total(after)?)).filter(|(_, before, after)| before != after)
        })
}

/// `order_id` and `OrderID` are no amounts, and `paid` is one.
fn is_amount(column: &Column) -> bool {
    let last_word = column
        .name()
        .rsplit(|letter: char| !letter.is_alphabetic())
        .next()
        .unwrap_or_default();
    let is_id = last_word.eq_ignore_ascii_case("id")
        || last_word.ends_with("Id")
        || last_word.ends_with("ID") && last_word.contains(char::is_lowercase);
    column.kind().is_number() && column.reading().doubt.is_none() && !is_id
}

fn composite_keys(table: &Table, join: &Join) -> Result<ColumnDetails, Problem> {
    let parts = join.on.iter().map(|key| Formula::column(&key.column));
    let keys = evaluate(table, &Formula::value(", ").then(Function::TextJoin, parts))?;
    Ok(Census::of(&Column::from_values("key", keys)).details(None, &[], ""))
}

/// Each key with the one other key that it equals once both are tidied.
fn find_near_pairs(own: &Census, others: &Census) -> Result<Vec<(String, String)>, Problem> {
    let tidy = |census: &Census| {
        evaluate(
            &census.table("key"),
            &Difference::undo(&Difference::ALL, "key"),
        )
    };
    let (own_keys, other_keys) = (tidy(own)?, tidy(others)?);
    let mut only: HashMap<&str, Option<usize>> = HashMap::default();
    for (key, cell) in others
        .present_cells()
        .filter_map(|cell| Some((other_keys.str(cell)?, cell)))
    {
        only.entry(key)
            .and_modify(|known| *known = None)
            .or_insert(Some(cell));
    }
    let pair = |cell: usize| {
        Some((
            own.text(cell),
            others.text((*only.get(own_keys.str(cell)?)?)?),
        ))
    };
    let pairs = own
        .present_cells()
        .filter_map(pair)
        .filter(|(key, other)| key != other);
    Ok(pairs
        .map(|(key, other)| (key.to_owned(), other.to_owned()))
        .collect())
}

/// For each pair, the ways of tidying that it cannot do without.
fn find_differences(pairs: &[(String, String)]) -> Result<Vec<Vec<Difference>>, Problem> {
    let rows: Vec<[&String; 2]> = pairs.iter().map(|(key, other)| [key, other]).collect();
    let table = Table::from_rows(&["a", "b"], &rows);
    let mut found = vec![Vec::new(); pairs.len()];
    for way in Difference::ALL {
        let others = Difference::ALL
            .into_iter()
            .filter(|other| *other != way)
            .collect_vec();
        let without = |column: &str| Difference::undo(&others, column);
        for row in reins_execution::rows_where(
            &table,
            &without("a").then(Function::NotEqual, [without("b")]),
        )? {
            found[row as usize].push(way);
        }
    }
    Ok(found)
}
