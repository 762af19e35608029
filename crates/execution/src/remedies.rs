//! The remedies that need a step and its tables, which a primitive does not know.

use reins_script::plan::Plan;
use reins_script::spelling::{DecimalMark, is_figure, read_figure, read_number_within};
use reins_script::steps::{
    Action, AddColumn, Convert, Filter, Interpret, Meaning, Measure, Pair, Pivot, Recode, Target,
    Totals,
};
use reins_script::wording::{listed, unused};
use reins_script::{Catalog, Change, Code, Columns, Formula, Function, Problem, Step, Type, Unit};
use reins_table::{Column, Doubt, Table, Tables};

/// A column that a step has stopped at.
struct Obstacle<'a> {
    step: &'a Step,
    name: String,
    table: &'a Table,
    column: &'a Column,
}

pub(crate) fn with_fixes(
    problem: Problem,
    step: &Step,
    catalog: &Catalog,
    tables: &Tables,
) -> Problem {
    if let (Code::RepeatedKey, Action::Pivot(pivot)) = (problem.code, &step.action) {
        return combine_cells(problem, step, pivot);
    }
    let obstacle = |name: String| {
        let table = tables.get(&name)?;
        let column = table.column(&problem.evidence.first()?.column).ok()?;
        Some(Obstacle {
            step,
            name,
            table,
            column,
        })
    };
    let mut obstacles = catalog
        .members(&step.tables_read())
        .into_iter()
        .filter_map(obstacle);
    let remedied = match (problem.code, &step.action) {
        (Code::Ambiguous, _) if problem.fixes.is_empty() => {
            obstacles.find_map(|obstacle| obstacle.settle_doubt())
        }
        (Code::WrongType, _) if problem.fixes.is_empty() => obstacles.find_map(|obstacle| {
            obstacle.column.odd_cells()?;
            let name = obstacle.column.name();
            let convert = Step::new(&obstacle.name, Convert::new(name, Type::Decimal));
            let text = format!("Convert {name} to numbers");
            Some(
                problem
                    .clone()
                    .with_fix(text, Change::InsertBefore(convert)),
            )
        }),
        (Code::Unconverted, Action::Convert(convert))
            if convert.to == Target::Number && !convert.strip =>
        {
            obstacles.find_map(|obstacle| {
                obstacle
                    .clear_odd_cells()
                    .or_else(|| obstacle.refuse_to_strip())
            })
        }
        _ => None,
    };
    remedied.unwrap_or(problem)
}

fn combine_cells(problem: Problem, step: &Step, pivot: &Pivot) -> Problem {
    let Measure::Only(column) = &pivot.of else {
        return problem;
    };
    let list = Measure::List {
        column: column.clone(),
        separator: ", ".to_owned(),
    };
    let measures = [
        ("Add them up", Measure::Sum(column.clone())),
        ("Take their mean", Measure::Mean(column.clone())),
        ("Take the first", Measure::First(column.clone())),
        ("Take the last", Measure::Last(column.clone())),
        ("List them all", list),
    ];
    measures.into_iter().fold(problem, |problem, (text, of)| {
        let action = Pivot {
            of,
            ..pivot.clone()
        }
        .into();
        problem.with_fix(
            text,
            Change::Replace(Step {
                action,
                ..step.clone()
            }),
        )
    })
}

/// Offers to leave out the rows of totals of the tables that the plan reads, or to count them.
pub(crate) fn settle_totals(problem: Problem, plan: &Plan, tables: &Tables) -> Problem {
    let sides = plan.ops.iter().flat_map(|op| op.access().sides);
    let mut names = [plan]
        .into_iter()
        .chain(sides)
        .filter_map(|plan| plan.from.as_ref());
    let Some(name) = names.find(|name| {
        tables
            .get(name)
            .is_some_and(|table| !table.total_rows.is_empty())
    }) else {
        return problem;
    };
    let treat = |count: bool| Change::InsertBefore(Step::new(name, Totals { count }));
    (problem.with_fix("Leave out the totals", treat(false)))
        .with_fix("Count them as ordinary rows", treat(true))
}

impl Obstacle<'_> {
    fn interpret(&self, meaning: Meaning) -> Step {
        let column = self.column.name().to_owned();
        Step::new(&self.name, Interpret { column, meaning })
    }

    fn settle_doubt(&self) -> Option<Problem> {
        let (doubt, mut problem) = self.column.doubt()?;
        let is_mixed = doubt == Doubt::Currency;
        if let Some(steps) = self.keep_apart().filter(|_| is_mixed) {
            problem = problem.with_fix("Keep them apart", Change::Expand(steps));
        }
        for (text, meaning) in self.column.answers() {
            problem = problem.with_fix(text, Change::InsertBefore(self.interpret(meaning)));
        }
        for unit in self.column.units().into_iter().filter(|_| is_mixed) {
            let filter = Filter {
                condition: self
                    .unit_of_cell()
                    .then(Function::Equal, [Formula::value(unit.symbol())]),
                ..Filter::default()
            };
            let change = Change::InsertBefore(Step::new(&self.name, filter));
            problem = problem.with_fix(format!("Keep only the rows in {unit}"), change);
        }
        Some(problem)
    }

    fn unit_of_cell(&self) -> Formula {
        Formula::column(self.column.name()).then(Function::UnitOf, [])
    }

    /// The summary with a row for each unit.
    fn keep_apart(&self) -> Option<Vec<Step>> {
        let name = unused("unit", |name| self.table.position(name).is_some());
        let mut step = self.step.clone();
        match &mut step.action {
            Action::Summarise(summary) => summary.by.push(name.clone()),
            Action::Pivot(pivot) => pivot.rows.push(name.clone()),
            _ => return None,
        }
        let add = AddColumn {
            name,
            formula: self.unit_of_cell(),
            ..AddColumn::default()
        };
        Some(vec![
            Step::new(&self.name, add),
            self.interpret(Meaning::Unit(Unit::anything())),
            step,
        ])
    }

    /// Digits alone would be other amounts, so taking them is not offered.
    fn refuse_to_strip(&self) -> Option<Problem> {
        let row = self.column.text().position(|cell| {
            read_figure(cell, DecimalMark::Point)
                .is_some_and(|own| own.side.is_some() || own.scale > 0)
        })?;
        let message = format!(
            "{} holds “{}”, and its other cells do not show what that is worth beside them. Write them all in one way.",
            self.column.name(),
            self.column.cell(row)
        );
        Some(
            Problem::new(Code::Unconverted, message).with_evidence(vec![self.column.evidence(row)]),
        )
    }

    /// Once the few cells that are no amounts are dealt with, the rest are read with their signs and
    /// units. Each is named, so that a new one stops the script again.
    fn clear_odd_cells(&self) -> Option<Problem> {
        let rows = self
            .column
            .odd_cells()
            .filter(|_| self.column.kind() == Type::Text)?;
        let cell = |row: &usize| self.column.cell(*row).into_owned();
        let recode = |to: &dyn Fn(&str) -> String| {
            let pairs = rows.iter().map(cell).map(|from| Pair {
                to: to(&from),
                from,
            });
            let recode = Recode {
                columns: Columns::named([self.column.name()]),
                pairs: pairs.collect(),
                ..Recode::default()
            };
            Change::InsertBefore(Step::new(&self.name, recode))
        };
        let evidence: Vec<_> = rows.iter().map(|row| self.column.evidence(*row)).collect();
        let message = format!(
            "{} holds numbers, but also {}, first in row {}. Correct that, or say what is meant.",
            self.column.name(),
            listed(evidence.iter().map(|odd| format!("“{}”", odd.cell))),
            evidence[0].row,
        );
        let problem = Problem::new(Code::Unconverted, message).with_evidence(evidence);
        let problem = problem.with_fix("Leave those cells blank", recode(&|_| String::new()));
        let has_amount = rows.iter().any(|row| find_amount(&cell(row)).is_some());
        Some(match has_amount {
            true => problem.with_fix(
                "Take the amount in each",
                recode(&|cell| find_amount(cell).unwrap_or_default().to_owned()),
            ),
            false => problem,
        })
    }
}

/// The longest part of a cell that is an amount, as the `$50` of `about $50*`.
fn find_amount(cell: &str) -> Option<&str> {
    read_number_within(cell, Some(DecimalMark::Point))
        .or_else(|| read_number_within(cell, Some(DecimalMark::Comma)))?;
    let edges: Vec<usize> = (cell.char_indices().map(|(at, _)| at).chain([cell.len()]))
        .take(60)
        .collect();
    let is_edge = |at: &&usize| {
        !(cell[..**at].ends_with(char::is_alphanumeric)
            && cell[**at..].starts_with(char::is_alphanumeric))
    };
    let parts = edges.iter().filter(is_edge).flat_map(|start| {
        let ends = edges.iter().filter(is_edge).filter(move |end| *end > start);
        ends.map(move |end| cell[*start..*end].trim())
    });
    parts
        .filter(|part| is_figure(part))
        .max_by_key(|part| part.len())
}
