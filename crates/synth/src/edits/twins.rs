//! Tables that look like an edited one, and may need the same steps.

use itertools::Itertools;
use reins_script::steps::{NewName, Rename};
use reins_script::wording::listed;
use reins_script::{Catalog, Decision, Script, Step};
use reins_table::Table;

use super::planned::{PlannedStep, to_script};
use super::trace::Demonstration;

type Twins = (String, String, Vec<NewName>);

/// Which other tables get the steps too, as one answer to the question about them.
pub struct Spread {
    pub decision: Option<Decision>,
    /// Each is an edited table, a twin of it, and the twin's names for the same columns.
    pairs: Vec<Twins>,
}

/// The twin's columns whose names differ from the edited table's only in case, spaces or signs.
fn respelt_names(edited: &Table, twin: &Table) -> Vec<NewName> {
    let bare = |name: &str| {
        name.to_lowercase()
            .replace(|sign: char| !sign.is_alphanumeric(), "")
    };
    let respelt = |from: &str| {
        let to = edited
            .names()
            .find(|to| twin.position(to).is_none() && bare(to) == bare(from))?;
        Some(NewName {
            from: from.to_owned(),
            to: to.to_owned(),
        })
    };
    let own = twin.names().filter(|name| edited.position(name).is_none());
    own.filter_map(respelt)
        .unique_by(|name| name.to.clone())
        .collect()
}

fn are_alike(a: &Table, b: &Table) -> bool {
    let shared =
        a.names().filter(|name| b.position(name).is_some()).count() + respelt_names(a, b).len();
    shared >= 2.min(a.width()) && 5 * shared >= 2 * a.width().max(b.width()) && b.height() > 0
}

/// The answers worth offering, the likeliest first. `plan` is the likeliest reading.
pub fn spreads(shown: &Demonstration, plan: &[PlannedStep], catalog: &Catalog) -> Vec<Spread> {
    let is_read = |name: &String| {
        plan.iter()
            .any(|planned| planned.table != *name && planned.step.tables_read().contains(name))
    };
    let pairs = shown
        .traces
        .iter()
        .permutations(2)
        .filter(|pair| are_alike(&pair[0].before, &pair[1].before) && !is_read(&pair[1].name));
    let pairs = pairs.map(|pair| {
        (
            pair[0].name.clone(),
            pair[1].name.clone(),
            respelt_names(&pair[0].before, &pair[1].before),
        )
    });
    // Whether the rules are to be taken literally is asked first, so a twin counts if any could reach it.
    let matters = |pair: &Twins| {
        Spread {
            decision: None,
            pairs: vec![pair.clone()],
        }
        .script(plan, catalog)
            != to_script(plan)
    };
    let pairs: Vec<Twins> = pairs.filter(matters).collect();
    let twins: Vec<&String> = pairs.iter().map(|(_, twin, _)| twin).unique().collect();
    let question = format!("Do the same to {}?", listed(&twins));
    let answer = |choice: String, chosen: &[&String]| Spread {
        decision: (!twins.is_empty()).then(|| Decision {
            question: question.clone(),
            choice,
        }),
        pairs: pairs
            .iter()
            .filter(|(_, twin, _)| chosen.contains(&twin))
            .cloned()
            .collect(),
    };
    let mut found = Vec::new();
    if !twins.is_empty() {
        found.push(answer(
            format!("Yes, do the same to {}", listed(&twins)),
            &twins,
        ));
    }
    found.push(answer(
        format!(
            "No, change only {}",
            listed(pairs.iter().map(|(edited, ..)| edited).unique())
        ),
        &[],
    ));
    if (2..=4).contains(&twins.len()) {
        found.extend(
            twins
                .iter()
                .map(|twin| answer(format!("To {twin} alone"), &[twin])),
        );
    }
    found
}

impl Spread {
    /// The script, in which each general step also names the twins that it makes sense for.
    pub fn script(&self, plan: &[PlannedStep], catalog: &Catalog) -> Script {
        let mut wider = plan.to_vec();
        for (edited, twin, names) in &self.pairs {
            let renaming = |names: Vec<NewName>| PlannedStep {
                table: twin.clone(),
                topic: None,
                step: Step::new(twin, Rename { names }),
                general: false,
            };
            // The twin goes by the edited table's names for the length of the steps.
            let borrows_names = !names.is_empty() && !wider.iter().any(|own| own.table == *twin);
            if borrows_names {
                wider.insert(0, renaming(names.clone()));
            }
            let length = wider.len();
            let has_own = |wanted: &PlannedStep| {
                plan.iter().any(|own| {
                    own.table == *twin
                        && (own.topic.is_some() && own.topic == wanted.topic
                            || own.step.action == wanted.step.action)
                })
            };
            let mut index = 0;
            while let Some(planned) = wider.get(index).cloned() {
                index += 1;
                if planned.table == *edited && planned.general && !has_own(&planned) {
                    let mut step = planned.step.clone();
                    step.tables = vec![twin.clone()];
                    step.into = step.into.map(|_| twin.clone());
                    wider.insert(
                        index,
                        PlannedStep {
                            table: twin.clone(),
                            step,
                            general: false,
                            ..planned
                        },
                    );
                    if to_script(&wider).check(catalog).is_err() {
                        wider.remove(index);
                    }
                }
            }
            if borrows_names && wider.len() == length {
                wider.remove(0);
            } else if borrows_names {
                let (after, _) = to_script(&wider).follow(catalog);
                let kept = names
                    .iter()
                    .filter(|name| after.schema(twin).is_ok_and(|schema| schema.has(&name.to)));
                let back = kept
                    .map(|name| NewName {
                        from: name.to.clone(),
                        to: name.from.clone(),
                    })
                    .collect_vec();
                wider.extend((!back.is_empty()).then(|| renaming(back)));
            }
        }
        to_script(&wider)
    }
}
