//! Writes the steps of a flow. Each is run at once, and must give the cells that the flow has.

mod columns;

use std::collections::HashMap;

use itertools::Itertools;
use reins_script::steps::{Action, CopyTable, KeepColumns};
use reins_script::wording::unused;
use reins_script::{Code, Columns, Problem, Step, Type};
use reins_table::{Column, Table, Tables};

use super::idioms::{self};
use super::placement::Placement;
use super::{ColId, Def, Flow, Kind, NodeId, on_tables, plain, run_step};
use crate::python::Lines;

/// A table that the code saves.
pub(crate) struct Output {
    pub node: NodeId,
    pub name: String,
    pub lines: Lines,
}

/// A step with its lines of code, and the warnings about its columns.
pub(crate) struct Emitted {
    pub step: Step,
    pub lines: Lines,
    pub warnings: Vec<String>,
}

pub(super) fn fault(why: &str) -> Problem {
    Problem::new(Code::Unsupported, why)
}

/// A table of the script, as it is after some node.
#[derive(Clone, Default)]
struct State {
    table: String,
    names: HashMap<ColId, String>,
    /// What the next step must write to, because the table is still needed as it is.
    fork: Option<String>,
}

struct Emitter<'a> {
    flow: &'a mut Flow,
    placement: Placement,
    outputs: &'a [Output],
    tables: Tables,
    states: HashMap<NodeId, State>,
    /// For each table, how many uses of its present version are still to come.
    uses: HashMap<String, usize>,
    steps: Vec<Emitted>,
    lines: Lines,
}

impl Flow {
    /// `taken` holds tables whose names must not be used. A failure comes with its lines.
    pub fn emit(
        &mut self,
        outputs: &[Output],
        taken: &[String],
    ) -> Result<Vec<Emitted>, (Lines, Problem)> {
        let placement = self.place(&outputs.iter().map(|output| output.node).collect_vec());
        let mut tables: Tables = taken.iter().map(|name| (name, Table::default())).collect();
        self.sources
            .iter()
            .for_each(|(name, table)| tables.insert(name, table.clone()));
        let mut emitter = Emitter {
            flow: self,
            placement,
            outputs,
            tables,
            states: HashMap::new(),
            uses: HashMap::new(),
            steps: Vec::new(),
            lines: 0..0,
        };
        match emitter.emit_all() {
            Ok(()) => Ok(emitter.steps),
            Err(problem) => Err((emitter.lines, problem)),
        }
    }
}

fn is_same(a: &Column, b: &Column) -> bool {
    let is_alike = a.kind() == b.kind() || a.kind().is_number() && b.kind().is_number();
    let is_empty = |column: &Column| column.text().null_count() == column.len();
    match a.kind() {
        _ if a.len() != b.len() || a.reading().doubt != b.reading().doubt => false,
        _ if !is_alike => is_empty(a) && is_empty(b) && a.reading().kind.is_none(),
        Type::Text => a
            .text()
            .iter()
            .map(Option::unwrap_or_default)
            .eq(b.text().iter().map(Option::unwrap_or_default)),
        _ => a.values().iter().eq(b.values().iter()),
    }
}

impl Emitter<'_> {
    fn emit_all(&mut self) -> Result<(), Problem> {
        let nodes = self.placement.keys().copied().collect_vec();
        for node in &nodes {
            if let Kind::Source(name) = &self.flow[*node].kind {
                *self.uses.entry(name.clone()).or_default() += 1;
            }
        }
        nodes
            .into_iter()
            .try_for_each(|node| self.emit_node(node))?;
        self.outputs
            .iter()
            .try_for_each(|output| self.emit_output(output))
    }

    /// The nodes whose tables this one reads.
    fn sources(&self, node: NodeId) -> Vec<NodeId> {
        let other = |id: &ColId| match self.flow[*id].def {
            Def::Lookup { other, .. } => Some(other),
            _ => None,
        };
        let others = self.placement[&node].made.iter().filter_map(other);
        self.flow.inputs(node).into_iter().chain(others).collect()
    }

    fn emit_node(&mut self, node: NodeId) -> Result<(), Problem> {
        if self.states.contains_key(&node) {
            return Ok(());
        }
        self.sources(node)
            .into_iter()
            .try_for_each(|source| self.emit_node(source))?;
        self.lines = self.flow[node].lines.clone();
        let mut state = self.enter(node)?;
        let made = self.placement[&node].made.clone();
        for (at, id) in made.iter().enumerate() {
            let mut later = self.placement[&node].kept.clone();
            later.extend(
                made[at + 1..]
                    .iter()
                    .flat_map(|id| self.flow[*id].def.reads()),
            );
            self.lines = self.flow[*id].lines.clone();
            let before = self.steps.len();
            self.make(&mut state, node, *id, &later)?;
            let touched = before.min(self.steps.len().saturating_sub(1));
            if let Some(first) = self.steps.get_mut(touched) {
                first
                    .warnings
                    .extend(self.flow[*id].warnings.iter().cloned());
            }
        }
        self.lines = self.flow[node].lines.clone();
        self.settle(&mut state, node)?;
        let readers = self.placement.keys().flat_map(|other| self.sources(*other));
        let readers = readers.chain(self.outputs.iter().map(|output| output.node));
        let count = readers.filter(|source| *source == node).count();
        *self.uses.entry(state.table.clone()).or_default() += count;
        self.states.insert(node, state);
        Ok(())
    }

    /// Takes up one use of a node's table, for steps on behalf of `reader`.
    fn take(&mut self, node: NodeId, reader: NodeId) -> State {
        let mut state = self.states[&node].clone();
        self.release(&mut state, reader);
        state
    }

    fn release(&mut self, state: &mut State, reader: NodeId) {
        let uses = self.uses.entry(state.table.clone()).or_default();
        *uses = uses.saturating_sub(1);
        state.fork = (*uses > 0).then(|| self.name_for(reader));
    }

    /// The first variable that holds the node, or what comes of it.
    fn name_for(&self, node: NodeId) -> String {
        let child = |node: &NodeId| {
            self.placement
                .keys()
                .copied()
                .find(|it| self.flow.parent(*it) == Some(*node))
        };
        let line = std::iter::successors(Some(node), child).collect_vec();
        let saved = self
            .outputs
            .iter()
            .find(|output| line.last() == Some(&output.node));
        let variable = line
            .iter()
            .find_map(|node| self.flow[*node].variable.clone());
        saved
            .map(|output| output.name.clone())
            .or(variable)
            .unwrap_or_else(|| "helper".to_owned())
    }

    fn fresh(&self, name: &str) -> String {
        unused(name, |name| self.tables.get(name).is_some())
    }

    /// Does what the node does to rows.
    fn enter(&mut self, node: NodeId) -> Result<State, Problem> {
        let names = self.flow[node]
            .columns
            .iter()
            .map(|(name, id)| (*id, name.clone()))
            .collect();
        match &self.flow[node].kind {
            Kind::Source(table) => {
                let mut state = State {
                    table: table.clone(),
                    names,
                    fork: None,
                };
                self.release(&mut state, node);
                Ok(state)
            }
            Kind::View(parent, _) => Ok(self.take(*parent, node)),
            Kind::Rows(parent, change) => {
                let (parent, change) = (*parent, change.clone());
                let mut state = self.take(parent, node);
                let mut action = change.action(&|id| state.names[&id].clone());
                match &mut action {
                    Action::Filter(it) => {
                        it.condition = idioms::without_implied_text(&it.condition)
                    }
                    Action::Dedupe(it) if change.reads().len() == state.names.len() => {
                        it.columns = Columns::All
                    }
                    _ => {}
                }
                self.push(&mut state, Step::new("", action))?;
                Ok(state)
            }
            Kind::Reshape(inputs, step) => {
                let (inputs, step) = (inputs.clone(), step.clone());
                Ok(State {
                    table: self.reshape(node, &inputs, &step)?,
                    names,
                    fork: None,
                })
            }
        }
    }

    fn reshape(&mut self, node: NodeId, inputs: &[NodeId], step: &Step) -> Result<String, Problem> {
        let picks_columns = matches!(step.action, Action::Summarise(_) | Action::Pivot(_));
        let mut states = Vec::new();
        for input in inputs {
            let mut state = self.take(*input, node);
            if !picks_columns {
                self.show_only(&mut state, *input)?;
            }
            *self.uses.entry(state.table.clone()).or_default() += 1;
            states.push(state);
        }
        // One table cannot be appended to itself under one name.
        for at in 1..states.len() {
            if states[..at]
                .iter()
                .any(|state| state.table == states[at].table)
            {
                self.release(&mut states[at], node);
                self.push(&mut states[at], Step::new("", CopyTable {}))?;
            }
        }
        states
            .iter_mut()
            .rev()
            .for_each(|state| self.release(state, node));
        let is_new = step.action.definition().makes.is_some()
            || states.first().is_none_or(|it| it.fork.is_some());
        let into = is_new.then(|| self.fresh(&self.name_for(node)));
        let names = states.into_iter().map(|state| state.table).collect_vec();
        self.record(on_tables(step, &names, into.as_deref()))
    }

    /// Runs a step and keeps it. It gives the table that was written.
    fn record(&mut self, step: Step) -> Result<String, Problem> {
        let written = step.into.clone().unwrap_or_else(|| step.tables.concat());
        self.tables.insert(&written, run_step(&step, &self.tables)?);
        let last = self
            .steps
            .last_mut()
            .filter(|last| last.lines == self.lines);
        match last.and_then(|last| Some((idioms::merge(&last.step, &step)?, last))) {
            Some((merged, last)) => last.step = merged,
            None => self.steps.push(Emitted {
                step,
                lines: self.lines.clone(),
                warnings: Vec::new(),
            }),
        }
        Ok(written)
    }

    fn push(&mut self, state: &mut State, step: Step) -> Result<(), Problem> {
        let makes = step.action.definition().makes.map(|_| state.table.clone());
        let into = state.fork.take().or(makes).map(|name| self.fresh(&name));
        state.table = self.record(Step {
            tables: vec![state.table.clone()],
            into,
            ..step
        })?;
        Ok(())
    }

    fn present(&self, state: &State) -> Vec<String> {
        let table = self.tables.get(&state.table).into_iter();
        table.flat_map(Table::names).map(str::to_owned).collect()
    }

    fn show_only(&mut self, state: &mut State, node: NodeId) -> Result<(), Problem> {
        let labels = self.placement[&node]
            .shown
            .iter()
            .map(|(label, _)| plain(label))
            .collect_vec();
        match self.present(state) == labels {
            true => Ok(()),
            false => self.push(
                state,
                Step::new(
                    "",
                    KeepColumns {
                        columns: Columns::Named(labels),
                    },
                ),
            ),
        }
    }

    fn emit_output(&mut self, output: &Output) -> Result<(), Problem> {
        self.lines = output.lines.clone();
        let mut state = self.take(output.node, output.node);
        // Of several results, each has the name of its file.
        let needs_name = self.outputs.len() > 1 && state.table != output.name;
        if needs_name || state.fork.is_some() {
            state.fork = Some(output.name.clone());
        }
        self.show_only(&mut state, output.node)?;
        let written = self.steps.last().map(|last| {
            last.step
                .into
                .clone()
                .unwrap_or_else(|| last.step.tables.concat())
        });
        let is_last = self
            .outputs
            .last()
            .is_some_and(|last| std::ptr::eq(last, output));
        if state.fork.is_some() || is_last && written.as_ref() != Some(&state.table) {
            state.fork = Some(output.name.clone());
            self.push(&mut state, Step::new("", CopyTable {}))?;
        }
        *self.uses.entry(state.table.clone()).or_default() += 1;
        let (got, wanted) = (
            self.tables.table(&state.table)?,
            self.flow.table(output.node)?,
        );
        match got
            .columns()
            .iter()
            .zip(wanted.columns())
            .all(|(a, b)| is_same(a, b))
        {
            true => Ok(()),
            false => Err(fault(
                "The steps that Reins made do not give the same table.",
            )),
        }
    }
}
