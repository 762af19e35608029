//! Carries out the primitives of a plan.

mod candidates;
mod compute;
mod edit;
mod group;
mod interpret;
mod join;
mod lengthen;
mod reconcile;
mod statistics;
mod stop;
mod totals;
mod transpose;

use reins_script::plan::{Op, Plan, RowOrigin, Scope};
use reins_script::{Formula, Problem, Value};
use reins_table::{Column, Table, Tables, Values};

pub(crate) use group::divide;

use crate::Effect;
use crate::evaluate::Evaluator;
use crate::sort::{describe_orders, sort_rows};

/// The result of a plan's first primitives, which were carried out elsewhere.
#[derive(Clone)]
pub struct Known {
    pub plan: Plan,
    pub table: Table,
    pub effect: Effect,
}

/// Carries out a plan on the table that it starts from, and adds what it counts to `effect`.
pub fn execute(plan: &Plan, tables: &Tables, effect: &mut Effect) -> Result<Table, Problem> {
    execute_after(plan, tables, &[], effect)
}

/// Like `execute`. The plan and its sides go on from any of the `known` results that they start with.
pub fn execute_after(
    plan: &Plan,
    tables: &Tables,
    known: &[Known],
    effect: &mut Effect,
) -> Result<Table, Problem> {
    let begins = |own: &&Known| own.plan.from == plan.from && plan.ops.starts_with(&own.plan.ops);
    let (start, done) = match (known.iter().find(begins), &plan.from) {
        (Some(own), _) => {
            effect.clone_from(&own.effect);
            (own.table.clone(), own.plan.ops.len())
        }
        (None, Some(name)) => (tables.table(name)?.clone(), 0),
        (None, None) => (Table::default(), 0),
    };
    carry_out(start, &plan.ops[done..], (tables, known), effect)
}

/// Applies primitives to a table. Their sides come from `others`.
pub(crate) fn carry_out(
    start: Table,
    ops: &[Op],
    others: (&Tables, &[Known]),
    effect: &mut Effect,
) -> Result<Table, Problem> {
    ops.iter().try_fold(start, |table, op| {
        take_note(op, &table, effect);
        Ok(identify_rows(op, apply(op, table, others, effect)?))
    })
}

/// Notes what a primitive is about to do to the table's rows.
pub(crate) fn take_note(op: &Op, table: &Table, effect: &mut Effect) {
    effect.reshaped |= matches!(op.access().rows, RowOrigin::Group(_) | RowOrigin::Cell);
    effect.double_count =
        (effect.double_count.take()).or_else(|| totals::find_double_count(op, table));
}

/// Says which record each row is, where a primitive has made new rows.
fn identify_rows(op: &Op, table: Table) -> Table {
    match (op, op.access().rows) {
        (_, RowOrigin::Group(keys)) => table.with_new_records(keys),
        (Op::Unpivot { name, .. } | Op::Explode { column: name, .. }, _) => table.with_parts(name),
        (Op::Rename(pairs), _) => table.with_renamed_parts(pairs),
        (Op::Range(range), _) => table.with_parts(&range.name),
        _ => table,
    }
}

fn apply(
    op: &Op,
    table: Table,
    (tables, known): (&Tables, &[Known]),
    effect: &mut Effect,
) -> Result<Table, Problem> {
    let mut side = |plan: &Plan| {
        let mut own = Effect::default();
        let table = execute_after(plan, tables, known, &mut own);
        effect.double_count = effect.double_count.take().or(own.double_count);
        table
    };
    let among =
        |only: &Option<Formula>| Evaluator::new(&table, &Scope::default()).mask(only.as_ref());
    Ok(match op {
        Op::Keep(names) => table.select(names)?,
        Op::Drop(names) => table.without(names),
        Op::Rename(pairs) => rename(&table, pairs),
        Op::Move { columns, place } => table.select(&place.arrange(table.names(), columns))?,
        Op::Compute { sets, scope } => compute::compute(table, sets, scope, effect)?,
        Op::Recode {
            column,
            pairs,
            unlisted,
            only,
        } => compute::recode(table, column, pairs, *unlisted, only.as_ref(), effect)?,
        Op::Rewrite {
            columns,
            rewriting,
            only,
        } => compute::rewrite(&table, columns, rewriting, &among(only)?, effect)?,
        Op::SplitName {
            column,
            parts,
            only,
        } => effect.add_matching(reins_matching::split_name(
            &table,
            column,
            parts,
            &among(only)?,
        )?),
        Op::Categorise(plan) => {
            let (rules, among) = (side(&plan.rules)?, among(&plan.only)?);
            effect.add_matching(reins_matching::categorise(&table, &rules, plan, &among)?)
        }
        Op::Interpret { column, meaning } => interpret::interpret(table, column, *meaning)?,
        Op::Order { column, values } => {
            let ordered = table
                .column(column)?
                .clone()
                .with_order(Some(values.as_slice().into()));
            table.with([ordered])
        }
        Op::Filter { condition, scope } => {
            table.take(Evaluator::new(&table, scope).rows_where(condition)?)
        }
        Op::Dedupe {
            columns,
            blank_keys,
        } => group::dedupe(&table, columns, *blank_keys)?,
        Op::FuzzyDedupe {
            columns,
            similarity,
            only,
        } => effect.add_matching(reins_matching::dedupe(
            &table,
            columns,
            similarity,
            &among(only)?,
        )?),
        Op::Entities(plan) => effect.add_matching(reins_matching::number_entities(&table, plan)?),
        Op::Sort(keys) => {
            if !effect.reshaped {
                effect.notes.extend(describe_orders(&table, keys));
            }
            table.take(sort_rows(&table, keys)?)
        }
        Op::Totals(treatment) => totals::treat(table, *treatment),
        Op::Stop(stop) => stop::stop_if(&table, stop).map(|()| table)?,
        Op::ExpectOne(condition) => stop::expect_one(&table, condition).map(|()| table)?,
        Op::Edit { edits, stop } => edit::edit_rows(&table, edits, stop.as_deref(), effect)?,
        Op::Identity(name) => add_identity(table, name)?,
        Op::Rows(count) => table
            .claim_memory(*count, 1)
            .map(|_room| Table::with_height(*count, Vec::new()))?,
        Op::Group { by, values } => group::group(&table, by, values)?,
        Op::Pivot {
            rows,
            column,
            value,
            empty,
            sorted,
        } => group::pivot(&table, (rows, column), value, empty, *sorted)?,
        Op::Unpivot {
            columns,
            name,
            value,
        } => lengthen::unpivot(&table, columns, name, value)?,
        Op::Explode {
            column,
            separator,
            only,
        } => lengthen::explode(&table, column, separator, only.as_ref())?,
        Op::Indicators { column, separator } => lengthen::add_indicators(table, column, separator)?,
        Op::Range(range) => lengthen::expand_range(&table, range)?,
        Op::Transpose { bare } => transpose::transpose(&table, *bare)?,
        Op::Header(row) => transpose::promote_header(&table, *row)?,
        Op::DropWhere(tests) => drop_where(&table, tests)?,
        Op::SortColumns {
            columns,
            row,
            descending,
        } => transpose::sort_columns(&table, columns, *row, *descending)?,
        Op::Join(join) => join::join(&table, &side(&join.right)?, join, effect)?,
        Op::FuzzyJoin(join) => {
            let right = side(&join.right)?;
            effect.add_matching(reins_matching::join(&table, &right, join)?)
        }
        Op::Append(parts) => lengthen::append(
            &table,
            parts.iter().map(side).collect::<Result<_, _>>()?,
            effect,
        )?,
        Op::Reconcile(plan) => reconcile::reconcile(&table, &side(&plan.right)?, plan, effect)?,
        Op::Test {
            kind,
            first,
            second,
            level,
        } => statistics::run_test(
            *kind,
            table.column(first)?,
            table.column(second)?,
            *level,
            effect,
        )?,
    })
}

fn rename(table: &Table, pairs: &[(String, String)]) -> Table {
    let renamed = |column: &Column| {
        pairs
            .iter()
            .find(|(old, _)| old == column.name())
            .map_or_else(|| column.clone(), |(_, new)| column.with_name(new))
    };
    let mut table = table.with_columns(table.columns().iter().map(renamed).collect());
    table.headerless = false;
    table
}

fn add_identity(table: Table, name: &str) -> Result<Table, Problem> {
    let id = |row: usize| table.row_id(row).map(|id| Value::count(id as usize)).into();
    let ids = Values::compute::<Problem>(table.height(), None, |rows| Ok(rows.map(id).collect()))?;
    Ok(table.with([Column::from_values(name, ids)]))
}

fn drop_where(table: &Table, tests: &[(String, Formula)]) -> Result<Table, Problem> {
    let whole = Scope::default();
    let evaluator = Evaluator::new(table, &whole);
    let mut dropped = Vec::new();
    for (name, test) in tests {
        if evaluator.prepare(test)?.evaluate_rows(0..1)? == [Value::Boolean(true)] {
            dropped.push(name);
        }
    }
    Ok(table.without(&dropped))
}

/// Names for new columns or tables, taken from cells: none is empty, taken or repeated.
fn distinct_names<'a>(
    wanted: impl Iterator<Item = String>,
    taken: impl Iterator<Item = &'a str>,
) -> Vec<String> {
    let mut taken: std::collections::HashSet<String> = taken.map(str::to_owned).collect();
    let name = |wanted: String| {
        let name = reins_script::wording::unused(&wanted, |name| taken.contains(name));
        taken.insert(name.clone());
        name
    };
    wanted.map(name).collect()
}
