//! Runs a script, step by step. Each step is lowered against the tables as they really are.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use reins_script::plan::Plan;
use reins_script::wording::counted;
use reins_script::{
    Action, Catalog, Code, Columns, Formula, Function, Lowered, Problem, Script, Step, Write,
};
use reins_table::{Table, Tables};

use crate::plan::{Known, divide, execute_after};
use crate::remedies::{settle_totals, with_fixes};
use crate::{Effect, replay};

/// The outcome of a script that ran to its end.
#[derive(Debug, Clone, Default)]
pub struct Run {
    /// Every table as the script leaves it.
    pub tables: Tables,
    /// Those that a step wrote, the last written last.
    pub written: Tables,
    /// One for each step of the script; that of a step which is switched off is empty.
    pub steps: Vec<StepRun>,
}

/// The tables that one step read and wrote.
#[derive(Debug, Clone, Default)]
pub struct StepRun {
    pub read: Tables,
    /// Empty if the step's condition did not hold.
    pub written: Tables,
    pub deleted: Vec<String>,
    /// One for each table written.
    pub effects: Vec<Effect>,
    /// The primitives that it ran.
    pub lowered: Lowered,
    /// The families of tables that it made, with their members.
    families: Vec<(String, Vec<String>)>,
}

impl Run {
    /// The last table written; if none was, the last table there is.
    pub fn final_table(&self) -> Option<(&str, &Table)> {
        self.written
            .iter()
            .next_back()
            .or_else(|| self.tables.iter().next_back())
    }
}

/// Checks the script and runs it. The tables given are not changed.
pub fn run(script: &Script, tables: &Tables) -> Result<Run, Vec<Problem>> {
    run_watched(script, tables, &mut |_| ControlFlow::Continue(()))
}

/// Like `run`. `watch` hears of each step, counted from 1, before it starts, and may stop the run.
pub fn run_watched(
    script: &Script,
    tables: &Tables,
    watch: &mut dyn FnMut(usize) -> ControlFlow<()>,
) -> Result<Run, Vec<Problem>> {
    run_after(script, tables, &[], watch)
}

impl Run {
    /// Of this run of `earlier`, the first steps that `script` would take alike on the same tables.
    pub fn steps_shared(&self, earlier: &Script, script: &Script) -> &[StepRun] {
        let setting = |script: &Script| Script {
            steps: Vec::new(),
            checks: Vec::new(),
            ..script.clone()
        };
        let pairs = earlier
            .steps
            .iter()
            .zip(&script.steps)
            .take(self.steps.len());
        let same = pairs.take_while(|(old, new)| old == new).count();
        &self.steps[..if setting(earlier) == setting(script) {
            same
        } else {
            0
        }]
    }
}

/// Like `run_watched`, where the first steps are known to give `known`.
pub fn run_after(
    script: &Script,
    tables: &Tables,
    known: &[StepRun],
    watch: &mut dyn FnMut(usize) -> ControlFlow<()>,
) -> Result<Run, Vec<Problem>> {
    let tables = &replay::adapt_inputs(script, tables)?;
    let mut progress = Progress::new(tables);
    let script = script.check(&progress.catalog)?.script();
    for index in 0..script.steps.len() {
        reins_table::interrupt::check();
        if watch(index + 1).is_break() {
            let message = "The run was cancelled. Nothing has changed.";
            return Err(vec![Problem::new(Code::Stopped, message)]);
        }
        let done = match known.get(index) {
            Some(done) => done.clone(),
            None => (progress.attempt(script, &[]))
                .map_err(|problem| vec![problem])?
                .with_drift(script, index),
        };
        progress.record(done);
    }
    Ok(progress.run)
}

/// A run after some of its steps.
pub(crate) struct Progress {
    pub run: Run,
    pub catalog: Catalog,
}

impl Progress {
    pub fn new(tables: &Tables) -> Progress {
        let inputs = tables.iter();
        let inputs = inputs.map(|(name, table)| (name, table.clone().into_input(name)));
        Progress {
            run: Run {
                tables: inputs.collect(),
                ..Run::default()
            },
            catalog: tables.catalog(),
        }
    }

    /// What the next step gives.
    pub fn attempt(&self, script: &Script, known: &[Known]) -> Result<StepRun, Problem> {
        let tables = (&self.run.tables, known);
        attempt_step(script, self.run.steps.len(), &self.catalog, tables)
    }

    pub fn record(&mut self, done: StepRun) {
        let Progress { run, catalog } = self;
        for (family, members) in &done.families {
            catalog.set_family(family, members.clone());
        }
        for name in &done.deleted {
            run.tables.remove(name);
            run.written.remove(name);
            catalog.remove(name);
        }
        for (name, table) in done.written.iter() {
            run.tables.insert(name, table.clone());
            run.written.remove(name);
            run.written.insert(name, table.clone());
            catalog.set(name, table.schema());
        }
        run.steps.push(done);
    }
}

pub(crate) fn attempt_step(
    script: &Script,
    index: usize,
    catalog: &Catalog,
    (tables, known): (&Tables, &[Known]),
) -> Result<StepRun, Problem> {
    let step = &script.steps[index];
    let attempt = catch_unwind(AssertUnwindSafe(|| {
        run_step(step, script, catalog, tables, known)
    }));
    let fault = |_| {
        // Being interrupted is no fault.
        reins_table::interrupt::check();
        Err(Problem::new(
            Code::Internal,
            "Reins could not finish this step, through a fault of its own. Nothing has changed.",
        ))
    };
    let outcome = attempt.unwrap_or_else(fault);
    outcome.map_err(|problem| with_fixes(problem, step, catalog, tables).at_step(index + 1))
}

fn run_step(
    step: &Step,
    script: &Script,
    catalog: &Catalog,
    tables: &Tables,
    known: &[Known],
) -> Result<StepRun, Problem> {
    let mut done = StepRun::default();
    if step.off {
        return Ok(done);
    }
    let lowered = step.lower(catalog, &script.lists)?;
    for name in catalog.members(&step.tables_read()) {
        done.read.insert(&name, tables.table(&name)?.clone());
    }
    for (guard, write) in &lowered.writes {
        let holds = guard
            .as_ref()
            .map(|guard| execute_after(&guard.0, tables, known, &mut Effect::default()))
            .transpose()?;
        if holds.is_some_and(|holds| {
            !holds
                .columns()
                .iter()
                .all(|column| column.value(0).is_true())
        }) {
            continue;
        }
        match write {
            Write::Delete(name) => done.deleted.push(name.clone()),
            Write::Table { name, plan } => {
                let (table, mut effect) = execute_counting(plan, tables, known)?;
                effect.notes.extend(note_unfit_cells(step, plan, tables));
                done.write(name, table, effect);
            }
            Write::Divide {
                family,
                plan,
                column,
            } => {
                let (whole, effect) = execute_counting(plan, tables, known)?;
                let parts = divide(&whole, column, family, tables)?;
                done.families
                    .push((family.clone(), parts.names().map(str::to_owned).collect()));
                parts.iter().for_each(|(name, part)| {
                    done.write(
                        name,
                        part.clone(),
                        Effect {
                            reshaped: true,
                            ..effect.clone()
                        },
                    )
                });
            }
        }
    }
    if let Some(family) = &lowered.family {
        done.families.push((
            family.clone(),
            done.written.names().map(str::to_owned).collect(),
        ));
    }
    Ok(StepRun { lowered, ..done })
}

/// Counts the cells that a formula leaves alone because they are not as it needs them.
fn note_unfit_cells(step: &Step, plan: &Plan, tables: &Tables) -> Option<String> {
    let (Action::SetColumns(set), Some(only)) = (&step.action, &step.only) else {
        return None;
    };
    let [name] = only.columns()[..] else {
        return None;
    };
    if set.columns != Columns::named([name]) || set.formula.columns() != [name] {
        return None;
    }
    let unfit = Formula::all([
        only.clone().fails(),
        Formula::column(name).then(Function::NotBlank, []),
    ]);
    let table = tables.get(plan.from.as_ref()?)?;
    let rows = crate::rows_where(table, &unfit).ok()?;
    let first = table
        .column(name)
        .ok()?
        .evidence(*rows.first()? as usize)
        .cell;
    Some(format!(
        "It leaves alone {} that it does not fit, such as “{first}”.",
        counted(rows.len(), "cell")
    ))
}

fn execute_counting(
    plan: &Plan,
    tables: &Tables,
    known: &[Known],
) -> Result<(Table, Effect), Problem> {
    let source = plan.from.as_ref().and_then(|name| tables.get(name));
    let (rows_in, columns_in) = source.map_or((0, 0), |table| (table.height(), table.width()));
    let mut effect = Effect {
        rows_in,
        columns_in,
        reshaped: source.is_none(),
        ..Effect::default()
    };
    let table = execute_after(plan, tables, known, &mut effect);
    match effect.double_count.take() {
        Some(problem) => Err(settle_totals(problem, plan, tables)),
        None => Ok((table?, effect)),
    }
}

impl StepRun {
    /// With a note for each way in which the step at `index` fared worse than when it was saved.
    pub(crate) fn with_drift(mut self, script: &Script, index: usize) -> StepRun {
        (self.effects.iter_mut()).for_each(|effect| replay::note_drift(script, index, effect));
        self
    }

    fn write(&mut self, name: &str, table: Table, effect: Effect) {
        self.effects.push(Effect {
            table: name.to_owned(),
            rows_out: table.height(),
            columns_out: table.width(),
            ..effect
        });
        self.written.insert(name, table.with_all_records());
    }
}
