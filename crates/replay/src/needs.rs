//! What a script needs of its inputs, as far as can be told without running it.

use std::collections::HashSet;

use itertools::Itertools;
use reins_script::plan::{Op, OtherWrites, Plan, TotalRows};
use reins_script::sentence::PartKind;
use reins_script::{
    Catalog, Formula, Function, Input, InputColumn, Lowered, Script, Step, Value, Write,
};
use reins_table::Table;

/// What a script starts from. One written by hand may not say, and its steps are asked instead.
pub fn required_inputs(script: &Script) -> Vec<Input> {
    if !script.inputs.is_empty() {
        return script.inputs.clone();
    }
    let (mut tables, mut made) = (Vec::new(), Vec::<String>::new());
    // The members of a family have its name before or after their own.
    let is_made = |table: &String, made: &[String]| {
        made.iter().any(|name| {
            table == name
                || table.starts_with(&format!("{name}_"))
                || table.ends_with(&format!("_{name}"))
        })
    };
    for step in script.steps.iter().filter(|step| !step.off) {
        tables.extend(
            step.tables_read()
                .into_iter()
                .filter(|table| !is_made(table, &made)),
        );
        made.extend(step.names(PartKind::NewTable));
    }
    let checked = script.checks.iter().flat_map(|check| check.tables_read());
    tables.extend(checked.filter(|table| !is_made(table, &made)));
    let input = |table| Input {
        table,
        ..Input::default()
    };
    tables.into_iter().unique().map(input).collect()
}

pub(crate) struct Needs {
    script: Script,
    /// The columns that a step or a check names.
    pub named: HashSet<String>,
    /// Those, and the ones that a selector brings into a result that depends on several columns.
    pub used: HashSet<String>,
    /// The columns by whose cells rows are picked, grouped or matched.
    pub keys: HashSet<String>,
    /// The columns that a selector turns into rows. One fewer is only fewer rows.
    pub stacked: HashSet<String>,
    /// Some step keeps or removes rows by their position.
    pub counts_rows: bool,
    /// Some step takes rows that look like totals for data.
    pub counts_totals: bool,
}

fn remembered_catalog(script: &Script) -> Catalog {
    let schema = |input: &Input| input.columns.iter().map(InputColumn::field).collect();
    Catalog::new(
        script
            .inputs
            .iter()
            .map(|input| (input.table.clone(), schema(input))),
    )
}

/// Each step's plans, or `None` for one that only a run can lower.
fn lower_steps(script: &Script, mut catalog: Catalog) -> Vec<Option<Lowered>> {
    let lower = |step: &Step| {
        let lowered = step.lower(&catalog, &script.lists).ok();
        match &lowered {
            Some(lowered) => lowered.record(&mut catalog),
            None => catalog = Script::new([step.clone()]).follow(&catalog).0,
        }
        lowered
    };
    script
        .steps
        .iter()
        .filter(|step| !step.off)
        .map(lower)
        .collect()
}

fn ops_of(plan: &Plan) -> Vec<&Op> {
    let sides = plan
        .ops
        .iter()
        .flat_map(|op| op.access().sides)
        .flat_map(ops_of);
    plan.ops.iter().chain(sides).collect()
}

fn all_ops(steps: &[Option<Lowered>]) -> Vec<&Op> {
    let writes = steps.iter().flatten().flat_map(|lowered| &lowered.writes);
    let plans = writes.filter_map(|(_, write)| match write {
        Write::Table { plan, .. } | Write::Divide { plan, .. } => Some(plan),
        Write::Delete(_) => None,
    });
    plans.flat_map(ops_of).collect()
}

fn visit(formula: &Formula, look: &mut impl FnMut(&Formula)) {
    look(formula);
    if let Formula::Call(_, arguments) = formula {
        arguments.iter().for_each(|argument| visit(argument, look));
    }
}

impl Needs {
    pub fn of(script: &Script) -> Needs {
        let mut named = reins_execution::named_columns(script);
        named.extend(
            script
                .checks
                .iter()
                .flat_map(|check| check.columns())
                .map(str::to_owned),
        );
        let mut needs = Needs {
            script: script.clone(),
            used: named.clone(),
            named,
            keys: HashSet::new(),
            stacked: HashSet::new(),
            counts_rows: false,
            counts_totals: false,
        };
        all_ops(&lower_steps(script, remembered_catalog(script)))
            .into_iter()
            .for_each(|op| needs.add(op));
        needs
    }

    fn add(&mut self, op: &Op) {
        self.counts_totals |= matches!(op, Op::Totals(TotalRows::Count));
        if let Op::Unpivot { columns, .. } = op {
            let unnamed = columns.iter().filter(|name| !self.named.contains(*name));
            self.stacked.extend(unnamed.cloned());
        }
        let access = op.access();
        let rewrites_itself = |name: &str| {
            matches!(op, Op::Compute { .. } | Op::Interpret { .. })
                && access
                    .writes
                    .iter()
                    .any(|(own, from)| *own == name && from == &[name])
        };
        let read = access.reads.iter().filter(|name| !rewrites_itself(name));
        let read = read.map(|name| (*name).to_owned()).collect_vec();
        if !matches!(op, Op::Sort(_) | Op::Unpivot { .. } | Op::Compute { .. }) {
            self.keys.extend(read.clone());
        }
        self.used.extend(read);
        for formula in &access.formulas {
            visit(formula, &mut |part| match part {
                Formula::Call(
                    Function::Equal
                    | Function::NotEqual
                    | Function::In
                    | Function::NotIn
                    | Function::Switch,
                    compared,
                ) => {
                    self.keys.extend(
                        compared
                            .iter()
                            .flat_map(Formula::columns)
                            .map(str::to_owned),
                    );
                }
                Formula::Call(Function::Row, _) => {
                    self.counts_rows |= matches!(op, Op::Filter { .. })
                }
                _ => {}
            });
        }
    }

    /// Every text that the steps hold.
    pub fn texts(&self) -> Vec<String> {
        let mut texts = Vec::new();
        for step in &self.script.steps {
            texts.extend(step.names(PartKind::Text));
            for formula in step
                .names(PartKind::Formula)
                .iter()
                .flat_map(|text| text.parse())
            {
                visit(&formula, &mut |part| {
                    if let Formula::Value(Value::Text(text)) = part {
                        texts.push(text.to_string());
                    }
                });
            }
        }
        texts.extend(
            self.script
                .lists
                .values()
                .flatten()
                .map(|(from, _)| from.clone()),
        );
        texts
    }

    /// Whether the steps surely do the same work with either table as the input.
    pub fn treats_alike(&self, input: &str, tables: [&Table; 2]) -> bool {
        let [one, other] = tables.map(|table| {
            let mut catalog = remembered_catalog(&self.script);
            catalog.set(input, table.schema());
            lower_steps(&self.script, catalog)
        });
        let minds_every_column = |op: &&Op| {
            matches!(
                op.access().other_writes,
                OtherWrites::FromEveryColumn | OtherWrites::FromPosition
            )
        };
        one == other
            && one.iter().all(Option::is_some)
            && !all_ops(&one).iter().any(minds_every_column)
    }
}
