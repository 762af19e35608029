//! The steps that compute, remove and name the columns of one node.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use reins_script::steps::{Convert, CopyColumn, DropColumns, KeepColumns, Key, NewName, Rename};
use reins_script::wording::unused;
use reins_script::{Columns, Formula, Problem, Step, Type};
use reins_table::{Column, Table};

use super::{Emitter, State, fault, is_same};
use crate::flow::idioms::{self, Assignment};
use crate::flow::{ColId, Computed, Def, Kind, NodeId, lookup, plain, rename, run_step};

impl Emitter<'_> {
    fn spare_name(&self, state: &State, wanted: &str) -> String {
        let present = self.present(state);
        unused(wanted, |name| present.iter().any(|known| known == name))
    }

    /// Computes a column. Those in `later` must outlive it.
    pub(super) fn make(
        &mut self,
        state: &mut State,
        node: NodeId,
        id: ColId,
        later: &BTreeSet<ColId>,
    ) -> Result<(), Problem> {
        let label = self.placement[&node]
            .shown
            .iter()
            .find(|(_, shown)| *shown == id);
        let label = label.map(|(label, _)| plain(label));
        let name =
            label.unwrap_or_else(|| self.spare_name(state, &format!("_{}", self.flow[id].hint)));
        let old = state
            .names
            .iter()
            .find(|(_, known)| **known == name)
            .map(|(old, _)| *old);
        if let Some(old) = old.filter(|old| later.contains(old)) {
            let copy = self.spare_name(state, &format!("_{name} before"));
            let step = CopyColumn {
                column: name.clone(),
                name: copy.clone(),
                ..CopyColumn::default()
            };
            self.push(state, Step::new("", step))?;
            state.names.insert(old, copy);
        }
        match self.flow[id].def.clone() {
            Def::Computed(computed) => {
                let name_of = |read: ColId| {
                    if old == Some(read) {
                        name.clone()
                    } else {
                        state.names[&read].clone()
                    }
                };
                let per = computed.per.iter().map(|key| name_of(*key)).collect();
                let order = computed.order.iter().map(|key| key.key(&name_of)).collect();
                let assignment = Assignment {
                    name: &name,
                    is_new: old.is_none(),
                    per,
                    order,
                    is_strict: computed.is_strict,
                };
                let computed = Computed {
                    formula: rename(&computed.formula, &name_of),
                    ..computed
                };
                let wanted = self.flow.cells(id, node)?;
                for step in self.choose_steps(state, &assignment, &computed.formula, &wanted)? {
                    self.push(state, step)?;
                }
                state.names.retain(|_, known| *known != name);
                state.names.insert(id, name);
            }
            Def::Lookup { other, keys } => self.look_up(state, (node, id), other, &keys)?,
            Def::Given => {}
        }
        Ok(())
    }

    /// The plainest steps that give the wanted cells.
    fn choose_steps(
        &self,
        state: &State,
        to: &Assignment,
        formula: &Formula,
        wanted: &Column,
    ) -> Result<Vec<Step>, Problem> {
        let gives_wanted = |steps: &Vec<Step>| {
            let run = |table: Table, step: &Step| {
                let step = Step {
                    tables: vec!["it".to_owned()],
                    ..step.clone()
                };
                run_step(&step, &[("it", table)].into_iter().collect()).ok()
            };
            let table = self
                .tables
                .get(&state.table)
                .and_then(|it| steps.iter().try_fold(it.clone(), run));
            table.is_some_and(|table| table.column(to.name).is_ok_and(|got| is_same(got, wanted)))
        };
        let as_text = Step::new("", Convert::new(to.name, Type::Text));
        let everyday = to.everyday(&idioms::without_text(formula));
        let candidates = [
            everyday.clone(),
            everyday
                .filter(Vec::is_empty)
                .map(|_| vec![as_text.clone()]),
            Some(vec![to.plain(&idioms::without_implied_text(formula))]),
            Some(vec![to.plain(formula)]),
            // A constant is read as if it had been typed, so "1" would become a number.
            Some(vec![to.plain(formula), as_text]),
        ];
        let found = candidates.into_iter().flatten().find(gives_wanted);
        found.ok_or_else(|| fault("Reins found no step that gives the same cells."))
    }

    fn look_up(
        &mut self,
        state: &mut State,
        (node, id): (NodeId, ColId),
        other: NodeId,
        keys: &[ColId],
    ) -> Result<(), Problem> {
        let mut theirs = self.take(other, node);
        theirs.fork = None;
        let mut names = self.placement[&other]
            .shown
            .iter()
            .map(|(_, id)| theirs.names[id].clone())
            .collect_vec();
        let value = names.pop().unwrap_or_default();
        let on = keys
            .iter()
            .zip(&names)
            .map(|(key, name)| Key::new(&state.names[key], name));
        let mut join = lookup(&theirs.table, on.collect());
        join.columns = Columns::named([value]);
        self.push(state, Step::new("", join))?;
        state
            .names
            .insert(id, self.present(state).pop().unwrap_or_default());
        Ok(())
    }

    /// Removes the columns that are no longer needed, and gives the shown ones their labels.
    pub(super) fn settle(&mut self, state: &mut State, node: NodeId) -> Result<(), Problem> {
        let (shown, kept) = (
            self.placement[&node].shown.clone(),
            self.placement[&node].kept.clone(),
        );
        state.names.retain(|id, _| kept.contains(id));
        let is_kept = |name: &String| state.names.values().contains(name);
        let (staying, gone): (Vec<String>, Vec<String>) =
            self.present(state).into_iter().partition(is_kept);
        let listed = shown.iter().map(|(_, id)| state.names[id].clone());
        let listed = listed.chain(staying.iter().cloned()).unique().collect_vec();
        if matches!(self.flow[node].kind, Kind::View(_, true))
            && (!gone.is_empty() || listed != staying)
        {
            self.push(
                state,
                Step::new(
                    "",
                    KeepColumns {
                        columns: Columns::Named(listed),
                    },
                ),
            )?;
        } else if !gone.is_empty() && !staying.is_empty() {
            self.push(
                state,
                Step::new(
                    "",
                    DropColumns {
                        columns: Columns::Named(gone),
                    },
                ),
            )?;
        }
        let mut wanted: HashMap<ColId, String> = shown
            .iter()
            .map(|(label, id)| (*id, plain(label)))
            .collect();
        for (id, name) in state.names.iter().sorted() {
            if !wanted.contains_key(id) && wanted.values().contains(name) {
                wanted.insert(*id, self.spare_name(state, &format!("_{name}")));
            }
        }
        let position = |name: &String| staying.iter().position(|known| known == name);
        let names = wanted.iter().map(|(id, to)| NewName {
            from: state.names[id].clone(),
            to: to.clone(),
        });
        let names = names
            .filter(|it| it.from != it.to)
            .sorted_by_key(|it| position(&it.from))
            .collect_vec();
        state.names.extend(wanted);
        match names.is_empty() {
            true => Ok(()),
            false => self.push(state, Step::new("", Rename { names })),
        }
    }
}
