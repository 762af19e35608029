//! Learns formulas from typed cells of a real table, and has the engine confirm them.

use itertools::Itertools;
use reins_execution::evaluate;
use reins_script::{Formula, Function, Value};
use reins_table::{Column, Table};

use crate::formula::{self, Program, Task};
use crate::trial::{agrees, is_plain_number};
use crate::{needs, sample};

const FIRST_EXAMPLES: usize = 5;
const MOST_ROUNDS: usize = 4;
const UNFILLED_ROWS: usize = 24;
const MOST_SOURCES: usize = 64;
/// Running totals and the like are tried in tables up to this height.
const MOST_ROWS_ACROSS: usize = 50_000;
/// Below this cost, nothing that looks at other rows could be likelier.
const CONVINCING: f32 = 8.0;

/// What a source gains if the new column is named after it.
const NAMESAKE: f32 = 1.5;
/// A formula that costs this much more than the best is not worth offering.
pub const MARGIN: f32 = 2.8;

/// The cells typed so far, by row.
pub type Examples = [(usize, String)];

#[derive(Debug, Clone)]
pub struct Rule {
    pub formula: Formula,
    /// What a row must meet for the formula to mean anything there.
    needs: Vec<Formula>,
    pub cost: f32,
    /// What it gives on a few of the rows without an example; a blank where it does not fit.
    pub sampled: Vec<(usize, Value)>,
}

/// The formulas that give the examples, the likeliest first. `own` says whether the column's present
/// cells may be read, as when they are being corrected.
pub fn learn(table: &Table, target: &str, own: bool, examples: &Examples) -> Vec<Rule> {
    let columns = table
        .columns()
        .iter()
        .filter(|column| own || column.name() != target);
    let columns: Vec<&Column> = columns
        .sorted_by_key(|column| column.name() != target)
        .take(MOST_SOURCES)
        .collect();
    let mut learner = Learner {
        table,
        target,
        columns,
        examples,
        across: false,
    };
    let mut rules = learner.rules();
    let counts = examples
        .iter()
        .all(|(_, typed)| typed.starts_with(|first: char| first.is_numeric() || first == '-'));
    if !own
        && counts
        && table.height() <= MOST_ROWS_ACROSS
        && learner
            .columns
            .iter()
            .any(|column| column.kind().is_number())
        && rules.iter().all(|rule| rule.cost > CONVINCING)
    {
        learner.across = true;
        rules = learner.rules();
    }
    let least = rules.first().map_or(0.0, |best| best.cost);
    rules.retain(|rule| rule.cost <= least + MARGIN);
    for rule in &mut rules {
        rule.add_needs(table, examples, own);
    }
    rules
}

struct Learner<'a> {
    table: &'a Table,
    target: &'a str,
    columns: Vec<&'a Column>,
    examples: &'a Examples,
    across: bool,
}

impl Learner<'_> {
    /// Learns from a few examples, and adds one that the best formula gets wrong until none is left.
    fn rules(&self) -> Vec<Rule> {
        let checked: Vec<(usize, String)> = sample::spread(self.examples.len())
            .map(|index| self.examples[index].clone())
            .collect();
        let mut shown = sample::pick_varied_rows(
            &self.columns,
            checked.iter().map(|(row, _)| *row),
            FIRST_EXAMPLES,
        );
        let filled: foldhash::HashSet<usize> = self.examples.iter().map(|(row, _)| *row).collect();
        let unfilled: Vec<usize> = (0..self.table.height())
            .filter(|row| !filled.contains(row))
            .collect();
        let unfilled = sample::pick_varied_rows(
            &self.columns,
            sample::spread(unfilled.len()).map(|index| unfilled[index]),
            UNFILLED_ROWS,
        );
        for _ in 0..MOST_ROUNDS {
            let rows = [&shown[..], &unfilled].concat();
            let outputs = shown
                .iter()
                .filter_map(|row| checked.iter().find(|(own, _)| own == row))
                .map(|(_, typed)| typed.clone());
            let rules = formula::learn(&self.task(&rows, outputs.collect()))
                .into_iter()
                .map(|program| Rule::new(program, &rows, shown.len()));
            let (right, wrong): (Vec<_>, Vec<_>) = rules
                .map(|rule| (self.mistake(&rule, &checked), rule))
                .partition(|(mistake, _)| mistake.is_none());
            match wrong.first() {
                Some((Some(row), _)) if right.is_empty() && !shown.contains(row) => {
                    shown.push(*row)
                }
                _ => return right.into_iter().map(|(_, rule)| rule).collect(),
            }
        }
        Vec::new()
    }

    fn task(&self, rows: &[usize], outputs: Vec<String>) -> Task {
        // A cell is mostly corrected from itself, and a new column made from its neighbours.
        let own = self
            .columns
            .first()
            .is_some_and(|first| first.name() == self.target);
        let place = |name: &str| self.table.position(name).unwrap_or(self.table.width());
        let cost = |column: &Column| match column.name() == self.target {
            true => 0.0,
            false => {
                0.005 * place(column.name()).abs_diff(place(self.target)).min(15) as f32
                    + if own { 2.5 } else { 0.0 }
                    - if is_named_after(self.target, column.name()) {
                        NAMESAKE
                    } else {
                        0.0
                    }
            }
        };
        // A column that has cells only beside the examples explains nothing else.
        let unfilled = &rows[outputs.len()..];
        let emptiness = |column: &Column| {
            let blanks = unfilled
                .iter()
                .filter(|row| column.name() != self.target && column.cell(**row).is_empty())
                .count();
            6.0 * (blanks as f32 / unfilled.len().max(1) as f32).powi(3)
        };
        let mut sources: Vec<_> = self
            .columns
            .iter()
            .map(|column| sample::source(column, rows, cost(column) + emptiness(column)))
            .collect();
        sources.extend((!own).then(|| sample::row_number(rows)));
        if self.across {
            sources.extend(sample::across_rows(self.table, &self.columns, rows));
        }
        let is_text = self
            .table
            .column(self.target)
            .is_ok_and(|column| !own && column.reading().kind == Some(reins_script::Type::Text));
        Task {
            sources,
            height: rows.len(),
            numeric: !is_text && outputs.iter().all(|output| is_plain_number(output)),
            outputs,
        }
    }

    /// The first example that the engine does not get from the rule.
    fn mistake(&self, rule: &Rule, examples: &Examples) -> Option<usize> {
        let rows: Vec<usize> = examples.iter().map(|(row, _)| *row).collect();
        let Some(cells) = cells_at(self.table, &rule.formula, &rows) else {
            return rows.first().copied();
        };
        examples
            .iter()
            .zip(cells)
            .find(|((_, typed), cell)| !agrees(&cell.as_text(), typed))
            .map(|((row, _), _)| *row)
    }
}

/// Whether a name such as `amount band` holds another.
fn is_named_after(name: &str, other: &str) -> bool {
    let (name, other) = (name.to_lowercase(), other.to_lowercase());
    formula::words(&other).any(|word| word.len() > 2 && formula::words(&name).contains(&word))
}

/// A formula's values on some rows, without computing the others where that can be avoided.
pub fn cells_at(table: &Table, formula: &Formula, rows: &[usize]) -> Option<Vec<Value>> {
    if let Formula::Column(name) = formula {
        return table.column(name).ok().map(|column| {
            rows.iter()
                .map(|row| Value::text(column.cell(*row)))
                .collect()
        });
    }
    let table = table.select(&formula.columns()).ok()?;
    if formula.uses_other_rows() {
        return evaluate(&table, formula)
            .ok()
            .map(|values| rows.iter().map(|row| values.get(*row)).collect());
    }
    Some(
        evaluate(
            &table.take(rows.iter().map(|row| *row as u32).collect()),
            formula,
        )
        .ok()?
        .iter()
        .collect(),
    )
}

impl Rule {
    fn new(program: Program, rows: &[usize], examples: usize) -> Rule {
        let needs = program
            .needs
            .into_iter()
            .map(|need| needs::simplify(need.formula))
            .unique_by(Formula::to_string)
            .collect();
        let sampled = rows
            .iter()
            .copied()
            .zip(program.term.values)
            .skip(examples)
            .collect();
        Rule {
            formula: program.term.formula,
            needs,
            cost: program.term.cost,
            sampled,
        }
    }

    pub fn is_fixed(&self) -> bool {
        matches!(self.formula, Formula::Value(_))
    }

    fn add_needs(&mut self, table: &Table, examples: &Examples, own: bool) {
        let mut more = needs::from_examples(table, &self.formula, examples, own);
        more.extend(needs::gives_number(&self.formula, examples));
        let rows = self.sampled.iter().map(|(row, _)| *row).collect_vec();
        for need in &more {
            let met = cells_at(table, need, &rows).unwrap_or_default();
            for ((_, value), _) in self
                .sampled
                .iter_mut()
                .zip(met)
                .filter(|(_, met)| !met.is_true())
            {
                *value = Value::Blank;
            }
        }
        self.needs.extend(more);
    }

    /// The formula, blank wherever it does not fit.
    pub fn guarded(&self) -> Formula {
        match self.needs.as_slice() {
            [] => self.formula.clone(),
            needs => Formula::all(needs.to_vec()).then(Function::If, [self.formula.clone()]),
        }
    }

    /// The condition for the cells that it may replace, unless it gives something for every cell.
    pub fn reach(&self, column: &str) -> Option<Formula> {
        let is_joined =
            matches!(self.formula, Formula::Call(Function::Ampersand, _)) && !self.needs.is_empty();
        let may_fail = needs::may_fail(&self.formula)
            || self.formula.columns().iter().any(|read| *read != column);
        let gives = (may_fail && !is_joined)
            .then(|| needs::simplify(self.formula.clone().then(Function::NotBlank, [])));
        let all = self
            .needs
            .iter()
            .cloned()
            .chain(gives)
            .unique_by(Formula::to_string)
            .collect_vec();
        (!all.is_empty()).then(|| Formula::all(all))
    }
}

/// The row whose value would tell the rules apart best, weighing each by how likely it is.
pub fn disputed_row(rules: &[Rule]) -> Option<usize> {
    let (best, others) = rules.split_first()?;
    let dissent = |(index, (row, value)): (usize, &(usize, Value))| {
        let differs = |other: &&Rule| {
            other
                .sampled
                .get(index)
                .is_some_and(|(_, theirs)| theirs.as_text() != value.as_text())
        };
        let weight: f32 = others
            .iter()
            .filter(differs)
            .map(|other| (best.cost - other.cost).exp())
            .sum();
        (weight > 0.0).then_some((*row, weight))
    };
    let rows = best.sampled.iter().enumerate().filter_map(dissent);
    rows.min_by(|a, b| b.1.total_cmp(&a.1)).map(|(row, _)| row)
}
