//! A check as a plan whose result is the rows that break it, and the parts that kinds of check share.

use super::{Check, Evaluation, Format};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Join, Op, Plan, Scope, Set};
use crate::spelling::{read_date, read_number};
use crate::steps::{Filter, JoinKind, Matches};
use crate::{Catalog, Code, Formula, Function, Lists, Problem, Spelling, Step, Type};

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
        to.require_columns(self.columns())?;
        if let Some(only) = &self.only {
            let only = reread_text_columns(&to, only)?;
            to.filter(only, Scope::default())?;
        }
        self.rule.lower(&mut to)?;
        Ok(match self.rule.evaluation() {
            Evaluation::Rows | Evaluation::Figure(_) => Some(to.plan),
            Evaluation::StatedTotal(_)
            | Evaluation::Model(_)
            | Evaluation::LostValues
            | Evaluation::RepeatedRows
            | Evaluation::LostInReshape
            | Evaluation::Never => None,
        })
    }
}

pub(super) fn unless_blank(column: &str, broken: Formula) -> Formula {
    Formula::column(column)
        .then(Function::NotBlank, [])
        .then(Function::If, [broken, Formula::value(false)])
}

pub(super) fn is_repeated() -> Formula {
    Formula::call(Function::Rows, []).then(Function::Greater, [Formula::count(1)])
}

/// Keeps the rows where the condition is false. Where it is unknown, nothing is broken.
pub(super) fn keep_breaking(to: &mut Lowering<'_>, condition: &Formula, scope: Scope) -> Outcome {
    let condition = reread_text_columns(to, condition)?;
    to.filter(condition.then(Function::Not, []), scope)
}

/// One bad cell makes a column of numbers or dates text. The other cells can still be checked.
fn reread_text_columns(to: &Lowering<'_>, formula: &Formula) -> Result<Formula, Problem> {
    let formula = &compare_as_dates(to, formula);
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
fn compare_as_dates(to: &Lowering<'_>, formula: &Formula) -> Formula {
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
        _ => compare_as_dates(to, argument),
    };
    Formula::Call(*function, arguments.iter().map(read).collect())
}

/// Whether the cell is one of the values: as a number where both are numbers, and else as typed.
pub(super) fn is_among(
    to: &Lowering<'_>,
    column: &str,
    values: &[String],
    any_case: bool,
) -> Formula {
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

pub(super) fn summarise(to: &mut Lowering<'_>, name: &str, figure: Formula) -> Outcome {
    let figure = to.resolve(Set::new(name, reread_text_columns(to, &figure)?))?;
    to.push(Op::Group {
        by: Vec::new(),
        values: vec![figure],
    });
    Ok(())
}

pub(super) fn keep_differing(
    to: &mut Lowering<'_>,
    found: Formula,
    mut start: Lowering<'_>,
    expected: Formula,
) -> Outcome {
    summarise(&mut start, "expected", expected)?;
    summarise(to, "found", found)?;
    push_join(to, start.plan, JoinKind::Cross, Vec::new());
    // Sums of floats differ in their last digits with the order of adding.
    let [found, expected] = ["found", "expected"]
        .map(|name| Formula::column(name).then(Function::Round, [Formula::count(6)]));
    to.filter(found.then(Function::NotEqual, [expected]), Scope::default())
}

pub(super) fn push_join(
    to: &mut Lowering<'_>,
    right: Plan,
    kind: JoinKind,
    keys: Vec<(String, String)>,
) {
    to.push(Op::Join(Join {
        right,
        kind,
        keys,
        condition: None,
        matches: Matches::All,
    }));
}
