//! One script that redoes earlier runs and hand edits.
//!
//! A hand edit names its row by what the script's own inputs held. So the changes are followed from
//! those inputs on, to learn which record each row of each version stands for.

use std::collections::HashMap;

use reins_script::{Action as StepAction, Columns, Edit, RowEdit, RowKey, Script, Step};
use reins_table::edit::to_script;
use reins_table::{Found, Table, Tables};
use uuid::Uuid;

use crate::Result;
use crate::ledger::{Action, ChangeId, Ledger};
use crate::storage::Storage;

pub(super) struct Redo<'a> {
    storage: &'a Storage,
    ledger: &'a Ledger,
    /// The versions that the changes so far have made, with their records.
    followed: HashMap<Uuid, Table>,
    /// Runs are followed only once a hand edit needs that, since it means running them again.
    unfollowed: Vec<(ChangeId, Script)>,
    first: Option<ChangeId>,
}

impl<'a> Redo<'a> {
    pub(super) fn new(storage: &'a Storage, ledger: &'a Ledger) -> Self {
        Self {
            storage,
            ledger,
            followed: HashMap::new(),
            unfollowed: Vec::new(),
            first: None,
        }
    }

    /// The steps of some changes, to follow those of the changes given before.
    pub(super) fn script_of(&mut self, changes: &[ChangeId]) -> Result<Script> {
        let ledger = self.ledger;
        self.first = self.first.or(changes.first().copied());
        let edits_of = |id: &ChangeId| match &ledger.changes[*id].action {
            Action::Edit { edits } => Some(edits),
            _ => None,
        };
        let in_a_row = |a: &ChangeId, b: &ChangeId| {
            edits_of(a).and(edits_of(b)).is_some() && ledger.changes[*b].parent == Some(*a)
        };
        let (mut script, mut typed) = (Script::default(), Script::default());
        for group in changes.chunk_by(in_a_row) {
            if let Action::Run {
                script: ran,
                inputs,
                ..
            } = &ledger.changes[group[0]].action
            {
                let ran = self.continue_with(ran.clone(), inputs)?;
                drop_examples(&mut typed, ran.steps.first())?;
                script.append(std::mem::take(&mut typed));
                script.append(ran.clone());
                self.unfollowed.push((group[0], ran));
            } else {
                let edits: Vec<Edit> = group
                    .iter()
                    .filter_map(edits_of)
                    .flatten()
                    .cloned()
                    .collect();
                let (steps, after) = to_script(&self.load(ledger.inputs_of(group[0]))?, &edits)?;
                typed.append(steps);
                for id in &ledger.changes[group[group.len() - 1]].tables {
                    let version = ledger.version(*id)?;
                    if group.contains(&version.change) {
                        self.followed
                            .insert(*id, after.table(&version.table)?.clone());
                    }
                }
            }
        }
        script.append(typed);
        Ok(script)
    }

    /// A script that started from `inputs`, made to follow the changes that led to them.
    pub(super) fn continue_with(&mut self, mut script: Script, inputs: &[Uuid]) -> Result<Script> {
        for list in script.edit_lists() {
            let followed = self.load(inputs)?;
            let stored = self.storage.load_tables(self.ledger, inputs)?;
            script.revise_edits(&list, |edits| trace_back(edits, &stored, &followed))?;
        }
        Ok(script)
    }

    fn load(&mut self, versions: &[Uuid]) -> Result<Tables> {
        for (change, script) in std::mem::take(&mut self.unfollowed) {
            self.follow_run(change, &script)?;
        }
        let stored = self.storage.load_tables(self.ledger, versions)?;
        let tables = versions
            .iter()
            .zip(stored.iter())
            .map(|(id, (name, table))| {
                (
                    name,
                    self.followed
                        .get(id)
                        .unwrap_or(table)
                        .clone()
                        .into_input(name),
                )
            });
        Ok(tables.collect())
    }

    fn follow_run(&mut self, change: ChangeId, script: &Script) -> Result<()> {
        let inputs = self.load(self.ledger.inputs_of(change))?;
        let key = format!("run {change} again from {:?}", self.first);
        // It may no longer run, as after a purge. Edits then go by what their rows hold.
        let again = self.storage.keep_tables(&key, || {
            reins_execution::run(script, &inputs)
                .unwrap_or_default()
                .written
        })?;
        for version in self
            .ledger
            .versions
            .iter()
            .filter(|version| version.change == change)
        {
            let table = self.storage.load_table(version)?;
            self.followed
                .insert(version.id, table.with_records_of(again.get(&version.table)));
        }
        Ok(())
    }
}

/// Makes keys that name rows of the `stored` tables name the records that those rows stand for.
fn trace_back(edits: &mut [RowEdit], stored: &Tables, followed: &Tables) {
    let mut by_file: HashMap<String, Vec<&mut RowKey>> = HashMap::new();
    for key in edits.iter_mut().filter_map(|edit| edit.row.as_mut()) {
        if let Some(file) = key.file.clone() {
            by_file.entry(file).or_default().push(key);
        }
    }
    for (name, keys) in by_file {
        let Some((stored, followed)) = stored.get(&name).zip(followed.get(&name)) else {
            continue;
        };
        let whole = |key: &&mut RowKey| RowKey {
            now: Vec::new(),
            copy: None,
            ..RowKey::clone(key)
        };
        let records: Vec<RowKey> = keys.iter().map(whole).collect();
        let found = stored
            .clone()
            .into_input(&name)
            .find_rows(&Vec::from_iter(&records));
        let located = keys
            .into_iter()
            .zip(found)
            .filter_map(|(key, found)| match found {
                Found::Rows(rows) => Some((key, *rows.first()?)),
                Found::NotInFile(_) => None,
            });
        let (keys, rows): (Vec<_>, Vec<_>) = located.unzip();
        for (key, mut earlier) in keys.into_iter().zip(followed.row_keys(&rows)) {
            earlier.now.append(&mut key.now);
            *key = RowKey {
                copy: key.copy.or(earlier.copy),
                ..earlier
            };
        }
    }
}

/// Cells that the next step computes anew were its examples, and it takes their place.
fn drop_examples(typed: &mut Script, next: Option<&Step>) -> Result<()> {
    let (Some(last), Some(next)) = (typed.steps.last().cloned(), next) else {
        return Ok(());
    };
    let (StepAction::EditRows(edits), StepAction::SetColumns(set)) = (&last.action, &next.action)
    else {
        return Ok(());
    };
    let Columns::Named(columns) = &set.columns else {
        return Ok(());
    };
    let reads_own = |name: &&str| *name == "cell" || columns.iter().any(|own| own == name);
    let is_plain = last
        .tables
        .iter()
        .any(|table| *next == Step::new(table, set.clone()));
    if is_plain && !set.formula.columns().iter().any(reads_own) {
        typed.revise_edits(&edits.list, |edits| {
            for edit in edits.iter_mut().filter(|edit| edit.row.is_some()) {
                edit.change
                    .set
                    .retain(|(column, _)| !columns.contains(column));
            }
        })?;
        if typed.lists[&edits.list].is_empty() {
            typed.lists.remove(&edits.list);
            typed.steps.pop();
        }
    }
    Ok(())
}
