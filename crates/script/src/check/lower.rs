//! A check as a plan whose result is the rows that break it.

use super::{Check, Format, Limit, Rule};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Join, Op, Plan, Scope, Set};
use crate::spelling::{read_date, read_number};
use crate::steps::{Filter, JoinKind, Matches, Target};
use crate::{Catalog, Code, Formula, Function, Lists, Problem, SortKey, Spelling, Step, Type};

/// The name under which a check's plan reads a table as it was before the first step.
pub fn at_start(table: &str) -> String {
    format!("{table} at the start")
}

impl Check {
    /// The plan of the rows that break the check; it passes if there are none. For a rule about
    /// the whole table, that is one row of `found` and perhaps `expected`. A rule that is judged
    /// from the steps or the file, or by a model, has no plan.
    pub fn lower(&self, catalog: &Catalog) -> Result<Option<Plan>, Problem> {
        let (step, lists) = (Step::new(&self.table, Filter::default()), Lists::new());
        let mut to = Lowering::new(&step, catalog, &lists, Some(&self.table))?;
        to.known(self.columns())?;
        if let Some(only) = &self.only {
            let only = tolerant(&to, only)?;
            to.filter(only, Scope::default())?;
        }
        match &self.rule {
            Rule::Judged { .. }
            | Rule::Kept { .. }
            | Rule::StatedTotal { .. }
            | Rule::Unrepeated => return Ok(None),
            rule => offending(rule, &mut to)?,
        }
        Ok(Some(to.plan))
    }
}

fn offending(rule: &Rule, to: &mut Lowering<'_>) -> Outcome {
    let whole = Scope::default();
    let cell = |name: &String| Formula::column(name);
    match rule {
        Rule::Type { column, is } => {
            to.filter(mistyped(column, to.schema.kind(column), *is), whole)
        }
        Rule::Format { column, format } => {
            let per = (*format == Format::Consistent).then(|| Format::plain(cell(column)));
            let broken = unless_blank(column, format.holds(cell(column)).then(Function::Not, []));
            to.filter(
                broken,
                Scope {
                    per: per.into_iter().collect(),
                    ..whole
                },
            )
        }
        Rule::Range { column, limits } => breaking(to, &within(cell(column), limits), whole),
        Rule::Order { by, per } => to.filter(misplaced(by), Scope::new(per, &[])),
        Rule::Present { column } => to.filter(cell(column).then(Function::IsBlank, []), whole),
        Rule::Unique { columns } => {
            let has_key = Formula::any(
                columns
                    .iter()
                    .map(|name| cell(name).then(Function::NotBlank, [])),
            );
            to.filter(
                Formula::all([has_key, repeated()]),
                Scope::new(columns, &[]),
            )
        }
        Rule::Distinct => {
            let names: Vec<String> = to.schema.names().map(str::to_owned).collect();
            to.filter(repeated(), Scope::new(&names, &[]))
        }
        Rule::Forbidden {
            column,
            values,
            within: false,
            any_case,
        } => to.filter(among(to, column, values, *any_case), whole),
        Rule::Forbidden {
            column,
            values,
            any_case,
            ..
        } => {
            let parts: Vec<String> = values.iter().map(|value| regex::escape(value)).collect();
            let pattern = format!("{}{}", if *any_case { "(?i)" } else { "" }, parts.join("|"));
            to.filter(
                cell(column).then(Function::RegexMatch, [Formula::value(pattern.as_str())]),
                whole,
            )
        }
        Rule::Allowed { column, values } => to.filter(
            unless_blank(column, among(to, column, values, false).fails()),
            whole,
        ),
        Rule::Relation { condition, per } => breaking(to, condition, Scope::new(per, &[])),
        Rule::Rows { limits } => {
            summarise(to, "found", Formula::call(Function::Rows, []))?;
            breaking(to, &within(Formula::column("found"), limits), whole)
        }
        Rule::SameRows { other } => {
            let rows = Formula::call(Function::Rows, []);
            differing(to, rows.clone(), other, rows)
        }
        Rule::SameTotal {
            column,
            other,
            other_column,
        } => {
            let total = |name| cell(name).then(Function::Sum, []);
            differing(to, total(column), other, total(other_column))
        }
        Rule::Found {
            column,
            other,
            other_column,
        } => {
            to.filter(cell(column).then(Function::NotBlank, []), whole)?;
            let mut right = to.other(Some(other))?;
            right.known([other_column])?;
            right.push(Op::Keep(vec![other_column.clone()]));
            join(
                to,
                right.plan,
                JoinKind::Anti,
                vec![(column.clone(), other_column.clone())],
            );
            Ok(())
        }
        Rule::Judged { .. } | Rule::Kept { .. } | Rule::StatedTotal { .. } | Rule::Unrepeated => {
            Ok(())
        }
    }
}

fn unless_blank(column: &str, broken: Formula) -> Formula {
    Formula::column(column)
        .then(Function::NotBlank, [])
        .then(Function::If, [broken, Formula::value(false)])
}

fn within(value: Formula, limits: &[Limit]) -> Formula {
    Formula::all(limits.iter().map(|limit| limit.on(value.clone())))
}

fn repeated() -> Formula {
    Formula::call(Function::Rows, []).then(Function::Greater, [Formula::count(1)])
}

/// Keeps the rows where the condition is false. Where it is unknown, nothing is broken.
fn breaking(to: &mut Lowering<'_>, condition: &Formula, scope: Scope) -> Outcome {
    let condition = tolerant(to, condition)?;
    to.filter(condition.then(Function::Not, []), scope)
}

/// One bad cell makes a column of numbers or dates text. The other cells can still be checked.
fn tolerant(to: &Lowering<'_>, formula: &Formula) -> Result<Formula, Problem> {
    let formula = &dated(to, formula);
    let problem = match to.formula(formula) {
        Err(problem) if problem.code == Code::WrongType => problem,
        resolved => return resolved.map(|_| formula.clone()),
    };
    let texts: Vec<&str> = (formula.columns().into_iter())
        .filter(|name| to.schema.kind(name) == Some(Type::Text))
        .collect();
    // One column at a time first, so that a column which is meant as text stays text.
    let choices = texts.chunks(1).chain([texts.as_slice()]);
    let reread = |(names, reader): (&[&str], Function)| {
        formula.map_columns(&|name| match names.contains(&name) {
            true => Formula::column(name).then(reader, []),
            false => Formula::column(name),
        })
    };
    itertools::iproduct!(
        choices,
        [Function::NumberIn, Function::DateValue, Function::TimeValue]
    )
    .map(reread)
    .find(|formula| to.formula(formula).is_ok())
    .ok_or(problem)
}

/// Text that is compared with a date is compared as a date, not by its letters.
fn dated(to: &Lowering<'_>, formula: &Formula) -> Formula {
    let Formula::Call(function, arguments) = formula else {
        return formula.clone();
    };
    let is_date = |argument: &Formula| matches!(argument, Formula::Value(value) if read_date(&value.as_text(), &Spelling::default()).is_some());
    let compares_dates = [
        Function::Less,
        Function::LessOrEqual,
        Function::Greater,
        Function::GreaterOrEqual,
        Function::Between,
    ]
    .contains(function)
        && arguments.iter().any(is_date);
    let read = |argument: &Formula| match argument {
        Formula::Column(name) if compares_dates && to.schema.kind(name) == Some(Type::Text) => {
            argument.clone().then(Function::DateValue, [])
        }
        _ => dated(to, argument),
    };
    Formula::Call(*function, arguments.iter().map(read).collect())
}

fn mistyped(column: &str, kind: Option<Type>, wanted: Target) -> Formula {
    let cell = Formula::column(column);
    let text = cell.clone().then(Function::Text, []);
    let as_day = |reader: Function| {
        let in_order = |order: &str| text.clone().then(reader, [Formula::value(order)]);
        Formula::call(Function::Coalesce, [in_order("DMY"), in_order("MDY")])
    };
    let is_number = kind.is_some_and(Type::is_number);
    let number = if is_number {
        cell.clone()
    } else {
        text.clone().then(Function::Value, [])
    };
    let read = match (wanted, kind) {
        (Target::Text, _) => return Formula::value(false),
        (Target::Date | Target::DateTime, Some(Type::Date | Type::DateTime))
        | (Target::WholeNumber, Some(Type::Integer))
        | (Target::Time, Some(Type::Time)) => cell,
        (Target::Number, _) => number,
        (Target::WholeNumber, _) => {
            let is_whole = number
                .clone()
                .then(Function::Equal, [number.then(Function::Int, [])]);
            is_whole.then(Function::If, [Formula::value(true)])
        }
        (Target::Date | Target::DateTime, _) => as_day(Function::DateTimeValue),
        (Target::Time, _) => text.clone().then(Function::TimeValue, []),
        (Target::YesNo, _) => text.clone().then(Function::YesNo, []),
    };
    let is_filled = text.then(Function::RegexMatch, [Formula::value(r"\S")]);
    read.then(Function::IsBlank, [])
        .then(Function::If, [is_filled, Formula::value(false)])
}

/// Whether the cell is one of the values: as a number where both are numbers, and else as typed.
fn among(to: &Lowering<'_>, column: &str, values: &[String], any_case: bool) -> Formula {
    let cell = Formula::column(column);
    let numbers: Option<Vec<_>> = values
        .iter()
        .map(|value| read_number(value, None))
        .collect();
    if let Some(numbers) = numbers.filter(|_| to.schema.kind(column).is_some_and(Type::is_number)) {
        return cell.then(Function::In, numbers.into_iter().map(Formula::value));
    }
    let text = cell.then(Function::Text, []);
    match any_case {
        true => Format::plain(text).then(
            Function::In,
            values
                .iter()
                .map(|value| Formula::value(value.trim().to_lowercase().as_str())),
        ),
        false => text.then(
            Function::In,
            values.iter().map(|value| Formula::value(value.as_str())),
        ),
    }
}

/// Whether a row belongs before the one above it. Blanks may stand anywhere.
fn misplaced(keys: &[SortKey]) -> Formula {
    keys.iter()
        .rev()
        .fold(Formula::value(false), |on_a_tie, key| {
            let cell = Formula::column(&key.column);
            let above = match keys.len() {
                1 => cell
                    .clone()
                    .then(Function::FillDown, [])
                    .then(Function::Previous, []),
                _ => cell.clone().then(Function::Previous, []),
            };
            let wrong = cell.clone().then(
                if key.descending {
                    Function::Greater
                } else {
                    Function::Less
                },
                [above.clone()],
            );
            match on_a_tie {
                Formula::Value(_) => wrong,
                _ => cell
                    .then(Function::Equal, [above])
                    .then(Function::If, [on_a_tie, wrong]),
            }
        })
}

fn summarise(to: &mut Lowering<'_>, name: &str, figure: Formula) -> Outcome {
    let figure = to.resolve(Set::new(name, tolerant(to, &figure)?))?;
    to.push(Op::Group {
        by: Vec::new(),
        values: vec![figure],
    });
    Ok(())
}

fn differing(to: &mut Lowering<'_>, found: Formula, other: &str, expected: Formula) -> Outcome {
    let mut start = to.other(Some(&at_start(other)))?;
    summarise(&mut start, "expected", expected)?;
    summarise(to, "found", found)?;
    join(to, start.plan, JoinKind::Cross, Vec::new());
    // Sums of floats differ in their last digits with the order of adding.
    let [found, expected] = ["found", "expected"]
        .map(|name| Formula::column(name).then(Function::Round, [Formula::count(6)]));
    to.filter(found.then(Function::NotEqual, [expected]), Scope::default())
}

fn join(to: &mut Lowering<'_>, right: Plan, kind: JoinKind, keys: Vec<(String, String)>) {
    to.push(Op::Join(Join {
        right,
        kind,
        keys,
        condition: None,
        matches: Matches::All,
    }));
}
