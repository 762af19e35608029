//! Adding, changing, removing and switching off checks.

use reins_agents::{Context, checks};
use reins_script::Check;
use reins_table::Tables;
use serde::Deserialize;
use utoipa::ToSchema;

use super::Checks;
use crate::project::Snapshot;
use crate::{Error, Result};

const MOST_CHECKS: usize = 1000;

/// `text` is a check's sentence, or a description in one's own words. Positions count from 0.
#[derive(Deserialize, ToSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum CheckEdit {
    /// With `table`, it is about that table as it is now, and not about a script that has run.
    Add {
        text: String,
        table: Option<String>,
        off: Option<bool>,
    },
    Replace {
        index: usize,
        text: String,
    },
    Remove {
        index: usize,
    },
    Switch {
        index: usize,
        off: bool,
    },
}

/// A check takes the place of one that tests the same thing.
pub(super) fn add_checks(checks: &mut Vec<Check>, more: Vec<Check>) -> Result<()> {
    for check in more {
        match checks.iter_mut().find(|known| known.is_like(&check)) {
            Some(known) => *known = check,
            None => checks.push(check),
        }
    }
    match checks.len() {
        0..=MOST_CHECKS => Ok(()),
        _ => Err(Error::Refused(format!(
            "A script can have {MOST_CHECKS} checks."
        ))),
    }
}

impl Checks<'_> {
    /// Changes the checks of the script, or starts one that has only checks.
    pub fn edit(&self, edit: CheckEdit) -> Result<Snapshot> {
        let seen = self.project.ledger();
        let is_new =
            matches!(&edit, CheckEdit::Add { table: Some(_), .. }) && seen.script_has_run();
        let working = seen.project.script.as_ref().filter(|_| !is_new);
        let mut checks = working
            .map(|working| working.script.checks.clone())
            .unwrap_or_default();
        let within = |index: usize, checks: &[Check]| {
            (index < checks.len())
                .then_some(index)
                .ok_or(Error::NotFound("check"))
        };
        let read = |text: &str, table: Option<&str>| {
            let described = self.read_description(text, table, working.is_some())?;
            // What was typed as a check is the person's own, and no later request overrules it.
            Ok::<_, Error>(described.into_iter().map(|check| Check {
                asked: None,
                ..check
            }))
        };
        match edit {
            CheckEdit::Add { text, table, off } => {
                let more = read(&text, table.as_deref())?.map(|check| Check {
                    off: off == Some(true),
                    ..check
                });
                add_checks(&mut checks, more.collect())?;
            }
            CheckEdit::Replace { index, text } => {
                let old = checks[within(index, &checks)?].clone();
                let new = read(&text, Some(&old.table))?.map(|check| Check {
                    off: old.off,
                    ..check
                });
                checks.splice(index..=index, new);
            }
            CheckEdit::Remove { index } => drop(checks.remove(within(index, &checks)?)),
            CheckEdit::Switch { index, off } => {
                checks.get_mut(index).ok_or(Error::NotFound("check"))?.off = off
            }
        }
        self.project
            .commit(|ledger| ledger.set_checks(&seen, checks, is_new))
    }

    /// The tables that the script starts from, and those that it leaves with `table` last.
    pub(super) fn tables_to_check(
        &self,
        table: Option<&str>,
        has_script: bool,
    ) -> Result<(Tables, Tables)> {
        let ledger = self.project.ledger();
        let (start, mut result, last) = if has_script {
            let (script, inputs) = self.resolver.script_and_inputs(&ledger)?;
            let trial = self.trials.run(&ledger, &script, &inputs)?;
            let last = trial.run.final_table().map(|(name, _)| name.to_owned());
            (
                self.storage.load_tables(&ledger, &inputs)?,
                trial.run.tables.clone(),
                last,
            )
        } else {
            let tables = self.storage.load_tables(&ledger, &ledger.head().tables)?;
            (tables.clone(), tables, None)
        };
        if let Some((name, table)) = table
            .or(last.as_deref())
            .and_then(|name| Some((name, result.get(name)?.clone())))
        {
            result.remove(name);
            result.insert(name, table);
        }
        Ok((start, result))
    }

    fn read_description(
        &self,
        text: &str,
        table: Option<&str>,
        has_script: bool,
    ) -> Result<Vec<Check>> {
        let (start, result) = self.tables_to_check(table, has_script)?;
        let describe = |model: Option<&_>| {
            checks::describe(
                &Context {
                    model,
                    ..Context::new(&start)
                },
                text,
                &result,
            )
        };
        Ok(self.model.with_model(None, describe)?)
    }
}
