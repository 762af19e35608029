//! Tables that look like an edited one, and may need the same steps.

use itertools::Itertools;
use reins_script::wording::listed;
use reins_script::{Catalog, Decision, Script};
use reins_table::Table;

use super::planned::{PlannedStep, to_script};
use super::trace::Demonstration;

/// Which other tables get the steps too, as one answer to the question about them.
pub struct Spread {
    pub decision: Option<Decision>,
    /// Each is an edited table, and a twin of it.
    pairs: Vec<(String, String)>,
}

fn are_alike(a: &Table, b: &Table) -> bool {
    let shared = a.names().filter(|name| b.position(name).is_some()).count();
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
    let pairs = pairs.map(|pair| (pair[0].name.clone(), pair[1].name.clone()));
    // Whether the rules are to be taken literally is asked first, so a twin counts if any could reach it.
    let matters = |pair: &(String, String)| {
        Spread {
            decision: None,
            pairs: vec![pair.clone()],
        }
        .script(plan, catalog)
            != to_script(plan)
    };
    let pairs: Vec<(String, String)> = pairs.filter(matters).collect();
    let twins: Vec<&String> = pairs.iter().map(|(_, twin)| twin).unique().collect();
    let question = format!("Do the same to {}?", listed(&twins));
    let answer = |choice: String, chosen: &[&String]| Spread {
        decision: (!twins.is_empty()).then(|| Decision {
            question: question.clone(),
            choice,
        }),
        pairs: pairs
            .iter()
            .filter(|(_, twin)| chosen.contains(&twin))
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
            listed(pairs.iter().map(|(edited, _)| edited).unique())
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
        for (edited, twin) in &self.pairs {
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
        }
        to_script(&wider)
    }
}
