//! Formulas that treat rows differently: by a condition, or by a list of values.

use itertools::Itertools;
use reins_script::formula::Bound;
use reins_script::{Formula, Function, Value};

use super::chain::learn_unbranched;
use super::conditions::find_conditions;
use super::program::Program;
use super::task::{Goal, Task};
use super::term::{Template, Term, text};
use super::tokens::{shape_distance, words};

const MOST_BRANCHES: usize = 4;
/// How many searches for a branch one task may make.
const MOST_SEARCHES: usize = 14;
const BRANCH: f32 = 2.0;

#[derive(Clone)]
struct Branch {
    examples: Vec<usize>,
    program: Program,
}

struct Search<'a> {
    task: &'a Task,
    /// For each row, the example that it looks most like.
    nearest: Vec<usize>,
    searches: usize,
}

/// Formulas that choose among a few simpler ones.
pub fn learn_conditional(task: &Task) -> Vec<Program> {
    let distance = |a: usize, b: usize| {
        task.texts()
            .take(6)
            .map(|source| shape_distance(&source.values[a].as_text(), &source.values[b].as_text()))
            .sum::<f32>()
    };
    let nearest = |row: usize| {
        (0..task.outputs.len())
            .map(|example| (distance(row, example), example))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0, |(_, example)| example)
    };
    let mut search = Search {
        task,
        nearest: (0..task.height).map(nearest).collect(),
        searches: 0,
    };
    let labelled = labels(task)
        .map(|branches| search.choose_branches(&branches, true))
        .unwrap_or_default();
    let computed = search.branches().filter(|branches| {
        branches.len() > 1 && branches.iter().any(|branch| !branch.program.is_fixed())
    });
    let computed = computed.filter(|branches| {
        branches
            .iter()
            .filter(|branch| remembers(task, branch))
            .count()
            <= usize::from(branches.len() == 2)
    });
    labelled
        .into_iter()
        .chain(
            computed
                .map(|branches| search.choose_branches(&branches, false))
                .unwrap_or_default(),
        )
        .collect()
}

/// Whether a branch for one example is hardly simpler than that example's result. One such branch
/// may be a fallback; more are a list of the examples.
fn remembers(task: &Task, branch: &Branch) -> bool {
    let [example] = branch.examples[..] else {
        return false;
    };
    let row = task
        .texts()
        .map(|source| source.values[example].as_text().to_lowercase())
        .join(" ");
    let output = task.outputs[example].to_lowercase();
    let (given, new): (Vec<&str>, Vec<&str>) = words(&output).partition(|word| row.contains(word));
    branch.program.is_fixed()
        || new.concat().len() > given.concat().len() && branch.program.term.cost > 10.0
}

/// A branch for each result, if the results look like a few labels.
fn labels(task: &Task) -> Option<Vec<Branch>> {
    let labels: Vec<&String> = task.outputs.iter().unique().collect();
    let repeats = labels.len() < task.outputs.len();
    let is_label = |label: &&String| {
        let is_copied = |(row, output): (usize, &String)| {
            output == *label
                && words(label).any(|word| {
                    word.len() > 2
                        && task
                            .texts()
                            .any(|source| source.values[row].as_text().contains(word))
                })
        };
        label.len() <= 24
            && (repeats
                || (label.len() == 1
                    || label
                        .chars()
                        .all(|letter| letter.is_alphabetic() || " -".contains(letter)))
                    && !task.outputs.iter().enumerate().any(is_copied))
    };
    let branch = |label: &&String| Branch {
        examples: task
            .outputs
            .iter()
            .positions(|output| output == *label)
            .collect(),
        program: Program::new(
            Term::constant(Value::text(label.as_str()), task.height).add_cost(if repeats {
                2.0
            } else {
                4.0
            }),
            Vec::new(),
        ),
    };
    ((2..=if repeats { MOST_BRANCHES } else { 3 }).contains(&labels.len())
        && labels.iter().all(is_label))
    .then(|| labels.iter().map(branch).collect())
}

impl Search<'_> {
    fn solve(&mut self, examples: Vec<usize>) -> Option<Branch> {
        self.searches += 1;
        if self.searches > MOST_SEARCHES {
            return None;
        }
        let others = (self.task.outputs.len()..self.task.height)
            .filter(|row| examples.contains(&self.nearest[*row]))
            .collect();
        let program = learn_unbranched(&Goal::new(self.task, examples.clone(), others), false)
            .into_iter()
            .next()?;
        Some(Branch { examples, program })
    }

    /// Puts each example with the first branch that can take it without growing much.
    fn branches(&mut self) -> Option<Vec<Branch>> {
        let mut branches: Vec<Branch> = Vec::new();
        for (example, output) in self.task.outputs.iter().enumerate() {
            if let Some(branch) = branches
                .iter_mut()
                .find(|branch| self.task.as_output(&branch.program.term.values[example]) == *output)
            {
                branch.examples.push(example);
                continue;
            }
            let alone = self.solve(vec![example])?;
            // The caller has already tried all the examples together.
            let open = branches
                .iter_mut()
                .filter(|branch| branch.examples.len() + 1 < self.task.outputs.len());
            let mut taken = false;
            for branch in open {
                let both = self.solve([&branch.examples[..], &[example]].concat());
                if let Some(both) = both.filter(|both| {
                    both.program.term.cost < branch.program.term.cost + alone.program.term.cost
                }) {
                    (*branch, taken) = (both, true);
                    break;
                }
            }
            branches.extend((!taken).then_some(alone));
        }
        (branches.len() <= MOST_BRANCHES).then_some(branches)
    }

    /// The best few ways to choose among the branches.
    fn choose_branches(&self, branches: &[Branch], labelled: bool) -> Vec<Program> {
        if let [only] = branches {
            return vec![only.program.clone()];
        }
        let mut found = Vec::from_iter(fallback(branches));
        for (index, branch) in branches.iter().enumerate() {
            let rest = [&branches[..index], &branches[index + 1..]].concat();
            let no: Vec<usize> = rest
                .iter()
                .flat_map(|other| other.examples.clone())
                .collect();
            let conditions = find_conditions(&self.task.sources, &branch.examples, &no)
                .into_iter()
                .take(24);
            let conditions = conditions
                .filter_map(|condition| self.rate_condition(condition, branch, labelled))
                .sorted_by(|a, b| a.cost.total_cmp(&b.cost));
            let conditions: Vec<Term> = conditions.take(3).collect();
            let Some(otherwise) = conditions
                .first()
                .and_then(|_| self.choose_branches(&rest, labelled).into_iter().next())
            else {
                continue;
            };
            found.extend(
                conditions
                    .iter()
                    .map(|condition| branch_on(condition, &branch.program, &otherwise)),
            );
        }
        for program in &mut found {
            let unfilled = self.task.outputs.len()..self.task.height;
            program.term.cost += 6.0
                * unfilled
                    .clone()
                    .filter(|row| program.term.values[*row].is_blank())
                    .count() as f32
                / unfilled.len().max(1) as f32;
        }
        found.sort_by(|a, b| a.term.cost.total_cmp(&b.term.cost));
        found.truncate(4);
        found
    }

    /// A condition should hold on other rows too, and on those that look like its examples.
    fn rate_condition(&self, condition: Term, branch: &Branch, labelled: bool) -> Option<Term> {
        let unfilled = self.task.outputs.len()..self.task.height;
        let holds = |row: &usize| condition.values[*row].is_true();
        let lonely = !unfilled.clone().any(|row| holds(&row));
        let astray = unfilled
            .clone()
            .filter(|row| holds(row) != branch.examples.contains(&self.nearest[*row]))
            .count();
        let cost = if lonely { 1.5 } else { 0.0 }
            + if labelled { 0.5 } else { 5.0 } * astray as f32 / unfilled.len().max(1) as f32;
        let names_row = matches!(&condition.formula, Formula::Call(function, arguments) if matches!(function, Function::Equal | Function::NotEqual | Function::Lacks) && matches!(&arguments[..], [Formula::Column(_), Formula::Value(_)]));
        // Any one row has a value of its own in some column.
        let cost = cost
            + if labelled && names_row && branch.examples.len() == 1 {
                2.0
            } else {
                0.0
            };
        let one_sided = lonely || unfilled.clone().all(|row| holds(&row));
        (!(one_sided
            && branch.examples.len() == 1
            && (labelled && !(1..=2).contains(&unfilled.len()) || names_row)))
            .then(|| condition.add_cost(cost))
    }
}

/// A formula, and a fixed text such as “Unknown” for the rows that it does not fit.
fn fallback(branches: &[Branch]) -> Option<Program> {
    let (fixed, computed): (Vec<_>, Vec<_>) = branches
        .iter()
        .partition(|branch| branch.program.is_fixed());
    let ([fixed], [computed]) = (&fixed[..], &computed[..]) else {
        return None;
    };
    let Program { term, needs } = &computed.program;
    let is_unfit = |row: &usize| term.values[*row].is_blank();
    (needs.is_empty() && fixed.examples.iter().all(is_unfit)).then(|| {
        Program::new(
            Term::call(Function::Coalesce, &[term, &fixed.program.term], BRANCH),
            Vec::new(),
        )
    })
}

fn branch_on(condition: &Term, then: &Program, otherwise: &Program) -> Program {
    let mut term = Term::call(
        Function::If,
        &[condition, &then.term, &otherwise.term],
        BRANCH,
    );
    // `IF` takes any number of cases, which reads better than one inside another.
    if let (Formula::Call(_, arguments), Formula::Call(Function::If, cases)) =
        (&mut term.formula, &otherwise.term.formula)
    {
        arguments.splice(2.., cases.iter().cloned());
    }
    let always = Term::constant(Value::Boolean(true), term.values.len());
    // A need that every row meets reads better without its branch.
    let within = |need: &Term, cases: [&Term; 2]| match need.values.iter().all(Value::is_true) {
        true => need.clone(),
        false => Term::call(Function::If, &[condition, cases[0], cases[1]], 0.0),
    };
    let first = then.needs.iter().map(|need| within(need, [need, &always]));
    let second = otherwise
        .needs
        .iter()
        .map(|need| within(need, [&always, need]));
    // A row on which the condition is unknown belongs to neither branch.
    let known = condition
        .values
        .iter()
        .any(Value::is_blank)
        .then(|| is_known(condition));
    Program::new(term, first.chain(second).chain(known).collect())
}

fn is_known(condition: &Term) -> Term {
    let known = condition.then(Function::NotBlank, [], 0.0);
    match condition.formula.columns()[..] {
        [column] => Term {
            formula: Formula::column(column).then(Function::NotBlank, []),
            ..known
        },
        _ => known,
    }
}

/// Formulas that look a column's value up among the examples, where other rows repeat those values.
pub fn mappings(task: &Task) -> Vec<Program> {
    let mut found = Vec::new();
    for source in task.texts() {
        let pairs: Vec<(&Value, &String)> =
            source.values.iter().zip(&task.outputs).unique().collect();
        if !pairs.iter().map(|(key, _)| key).all_unique()
            || pairs.iter().any(|(key, _)| key.is_blank())
        {
            continue;
        }
        let cases = pairs
            .iter()
            .flat_map(|(key, output)| [Bound::Value((*key).clone()), text(output)]);
        let term = Template::of(Function::Switch, cases, 0.0).on(&[source]);
        let unfilled = &term.values[task.outputs.len()..];
        let missed = unfilled.iter().filter(|value| value.is_blank()).count();
        if missed < unfilled.len() {
            // A list that covers every row needs nothing else to explain it.
            let each = if missed == 0 && unfilled.len() > pairs.len() {
                1.0
            } else {
                2.0
            };
            let cost =
                7.0 + each * pairs.len() as f32 + 16.0 * missed as f32 / unfilled.len() as f32;
            found.push(Program::new(term.add_cost(cost), Vec::new()));
        }
    }
    found
}
