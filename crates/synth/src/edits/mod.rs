//! Finds the rules behind edits in the grid. The edits are boiled down to a few topics, such as the
//! cells of one column or the deleted rows. Each topic gets its readings, on the tables as the
//! likeliest readings of the earlier topics leave them.

mod added;
mod blanks;
mod cells;
mod deleted;
mod hints;
mod layout;
mod new_column;
mod order;
mod planned;
mod scene;
mod trace;
mod twins;

use itertools::Itertools;
use reins_execution::Run;
use reins_script::{Action, Candidate, Code, Decision, Edit, Problem, Script};
use reins_table::{Table, Tables};

use crate::trial::fingerprint;
use planned::{PlannedStep, to_script};
use scene::{Reading, Scene};
use trace::{Demonstration, Topic};

const MOST_EDITS: usize = 20_000;
const MOST_RULES: usize = 5;
/// A rule that costs this much more than the best is not offered.
const MARGIN: f32 = 8.0;
/// Beyond this many questions, the topics are asked about together.
const MOST_QUESTIONS: usize = 2;
/// Beyond this many topics, edits are taken literally.
const MOST_TOPICS: usize = 40;

/// A topic, with its readings, the likeliest first.
struct TopicReadings {
    table: String,
    topic: Topic,
    readings: Vec<Reading>,
}

struct Interpretation {
    shown: Demonstration,
    points: Vec<TopicReadings>,
    layout: Vec<PlannedStep>,
}

/// Redoes exactly these edits, each on its own record.
fn literal_script(tables: &Tables, edits: &[Edit]) -> Result<Script, Problem> {
    let inputs = tables
        .iter()
        .map(|(name, table)| (name, table.clone().into_input(name)));
    Ok(reins_table::edit::to_script(&inputs.collect(), edits)?.0)
}

/// Whether the net effect of the edits can be read as a whole. A copy depends on where the rows
/// stood at that moment, so among other edits it may not.
fn has_net_effect(tables: &Tables, edits: &[Edit]) -> Result<bool, Problem> {
    let is_copy = |edit: &Edit| matches!(edit, Edit::CopyRow { .. } | Edit::CopyColumn { .. });
    if edits.len() == 1 || !edits.iter().any(is_copy) {
        return Ok(true);
    }
    let understood = Interpretation::of(tables, edits, None)?;
    let script = to_script(&understood.plan(&vec![0; understood.points.len()]));
    let cells = |table: &Table| table.columns().iter().map(fingerprint).collect_vec();
    let redoes = |run: Run| {
        understood
            .shown
            .traces
            .iter()
            .all(|trace| run.tables.get(&trace.name).map(cells) == Some(cells(&trace.after)))
    };
    Ok(reins_execution::run(&script, tables).is_ok_and(redoes))
}

/// Scripts that generalise the edits, the likeliest first. They start from the tables before the edits.
pub fn from_edits(
    tables: &Tables,
    edits: &[Edit],
    words: Option<&str>,
) -> Result<Vec<Candidate>, Problem> {
    if edits.len() > MOST_EDITS {
        return Err(Problem::new(
            Code::TooLarge,
            "A demonstration can have up to 20,000 edits. A few of each kind are enough.",
        ));
    }
    if !has_net_effect(tables, edits)? {
        return Ok(vec![Candidate {
            script: literal_script(tables, edits)?,
            ..Candidate::default()
        }]);
    }
    let understood = Interpretation::of(tables, edits, Some(words.unwrap_or_default()))?;
    if understood.points.is_empty() && understood.layout.is_empty() {
        return Err(Problem::new(
            Code::Unsupported,
            "The edits leave the tables as they were, so there is nothing to learn.",
        ));
    }
    let catalog = tables.catalog();
    let most_general: Vec<usize> = understood
        .points
        .iter()
        .map(|point| {
            point
                .readings
                .iter()
                .position(|reading| !reading.literal)
                .unwrap_or(0)
        })
        .collect();
    let spreads = twins::spreads(&understood.shown, &understood.plan(&most_general), &catalog);
    let mut candidates = Vec::new();
    for (picks, decisions) in understood.choices(MOST_QUESTIONS - usize::from(spreads.len() > 1)) {
        let plan = understood.plan(&picks);
        let is_literal = understood
            .points
            .iter()
            .zip(&picks)
            .all(|(point, pick)| point.readings[*pick].literal);
        let names_rows = plan.iter().any(|planned| {
            matches!(
                planned.step.action,
                Action::SetCell(_) | Action::DeleteRow(_) | Action::MoveRow(_)
            )
        });
        for spread in &spreads {
            let script = spread.script(&plan, &catalog);
            let is_just_the_edits = is_literal && names_rows && script == to_script(&plan);
            candidates.push(Candidate {
                script: if is_just_the_edits {
                    literal_script(tables, edits)?
                } else {
                    script
                },
                decisions: decisions.iter().chain(&spread.decision).cloned().collect(),
                ..Candidate::default()
            });
        }
    }
    Ok(candidates)
}

impl Interpretation {
    /// Without `words`, not even empty ones, no rule is looked for.
    fn of(tables: &Tables, edits: &[Edit], words: Option<&str>) -> Result<Interpretation, Problem> {
        let shown = Demonstration::of(tables, edits)?;
        let mut stage: Tables = tables
            .iter()
            .map(|(name, table)| (name, table.clone().with_row_ids(None)))
            .collect();
        let mut points = Vec::new();
        for (number, (index, topic)) in shown.topics.iter().enumerate() {
            let scene = |index: usize| {
                let trace = &shown.traces[index];
                Ok::<_, Problem>(Scene {
                    tables: &stage,
                    trace,
                    table: stage.table(&trace.name)?,
                    learning: words.is_some() && number < MOST_TOPICS,
                })
            };
            let own = scene(*index)?;
            let readings = match topic {
                Topic::Column(name) => new_column::readings(&own, name),
                Topic::Cells(name) => cells::readings(&own, name),
                Topic::Deleted => deleted::readings(&own),
                Topic::CopiedRows(from) => added::copied_rows(&own, &scene(*from as usize)?, *from),
                Topic::Order => order::readings(&own),
                Topic::TypedRows => added::typed_rows(&own),
            };
            let readings = shortlist(hints::narrow_readings(readings, words.unwrap_or_default()));
            let (Some(likeliest), table) = (readings.first(), own.name().to_owned()) else {
                continue;
            };
            if let Some(next) = own.after(&likeliest.steps) {
                stage.insert(&table, next);
            }
            points.push(TopicReadings {
                table,
                topic: topic.clone(),
                readings,
            });
        }
        let mut layout = Vec::new();
        for trace in &shown.traces {
            let steps = layout::steps(trace, stage.table(&trace.name)?);
            layout.extend(steps.into_iter().map(|step| PlannedStep {
                table: trace.name.clone(),
                topic: None,
                step,
                general: true,
            }));
        }
        // Columns go in every table before any is renamed, and are renamed before any moves.
        layout.sort_by_key(|planned| {
            [
                matches!(planned.step.action, Action::MoveColumns(_)),
                matches!(planned.step.action, Action::Rename(_)),
            ]
        });
        Ok(Interpretation {
            shown,
            points,
            layout,
        })
    }

    /// The steps when each point takes the reading that `picks` gives it.
    fn plan(&self, picks: &[usize]) -> Vec<PlannedStep> {
        let steps = self.points.iter().zip(picks).flat_map(|(point, pick)| {
            let reading = &point.readings[*pick];
            let adds_rows = matches!(point.topic, Topic::CopiedRows(_));
            reading.steps.iter().map(move |step| {
                let general = !adds_rows
                    && (!reading.literal || matches!(step.action, Action::InsertColumn(_)));
                PlannedStep {
                    table: point.table.clone(),
                    topic: Some(point.topic.clone()),
                    step: step.clone(),
                    general,
                }
            })
        });
        steps.chain(self.layout.iter().cloned()).collect()
    }

    /// Each way to pick the readings, with the answers that lead to it in so many questions.
    fn choices(&self, questions: usize) -> Vec<(Vec<usize>, Vec<Decision>)> {
        let open: Vec<usize> = self
            .points
            .iter()
            .positions(|point| point.readings.len() > 1)
            .collect();
        if open.len() <= questions {
            let picks = self
                .points
                .iter()
                .map(|point| 0..point.readings.len())
                .multi_cartesian_product();
            let decided = |picks: Vec<usize>| {
                let decision = |index: &usize| Decision {
                    question: self.points[*index].question(),
                    choice: self.points[*index].readings[picks[*index]].label.clone(),
                };
                let decisions = open.iter().map(decision).collect();
                (picks, decisions)
            };
            return picks.map(decided).collect();
        }
        let likeliest = vec![0; self.points.len()];
        let others = open.iter().flat_map(|index| {
            (1..self.points[*index].readings.len()).map(move |pick| (*index, pick))
        });
        let regret = |(index, pick): &(usize, usize)| {
            self.points[*index].readings[*pick].cost - self.points[*index].readings[0].cost
        };
        let varied = others
            .sorted_by(|a, b| regret(a).total_cmp(&regret(b)))
            .take(MOST_RULES - 1)
            .map(|(index, pick)| {
                let mut picks = likeliest.clone();
                picks[index] = pick;
                picks
            });
        let literal = self
            .points
            .iter()
            .map(|point| {
                point
                    .readings
                    .iter()
                    .position(|reading| reading.literal)
                    .unwrap_or(0)
            })
            .collect();
        let decided = |picks: Vec<usize>| {
            let readings = || {
                open.iter().map(|index| {
                    (
                        &self.points[*index],
                        &self.points[*index].readings[picks[*index]],
                    )
                })
            };
            let choice = match readings().all(|(_, reading)| reading.literal) {
                true => "Just these edits".to_owned(),
                false => readings()
                    .map(|(point, reading)| format!("{}: {}", point.subject(), reading.label))
                    .join(". "),
            };
            (
                picks.clone(),
                vec![Decision {
                    question: "How far should these edits go?".to_owned(),
                    choice,
                }],
            )
        };
        std::iter::once(likeliest.clone())
            .chain(varied)
            .chain([literal])
            .unique()
            .map(decided)
            .collect()
    }
}

impl TopicReadings {
    fn subject(&self) -> &str {
        match &self.topic {
            Topic::Column(name) | Topic::Cells(name) => name,
            Topic::Deleted => "Deleted rows",
            Topic::CopiedRows(_) | Topic::TypedRows => "New rows",
            Topic::Order => "Order",
        }
    }

    fn question(&self) -> String {
        let table = &self.table;
        match &self.topic {
            Topic::Column(name) => format!("How should {name} be filled in {table}?"),
            Topic::Cells(name) => {
                format!("You changed {name} in {table}. What should happen to its other cells?")
            }
            Topic::Deleted => format!("Which rows should go from {table}?"),
            Topic::CopiedRows(_) => format!("Which rows should be copied into {table}?"),
            Topic::Order => format!("What order should the rows of {table} be in?"),
            Topic::TypedRows => format!("What is the new row of {table}?"),
        }
    }
}

/// The cheapest rules with different results. The literal reading comes first or last.
fn shortlist(readings: Vec<Reading>) -> Vec<Reading> {
    let (literal, rules): (Vec<Reading>, Vec<Reading>) =
        readings.into_iter().partition(|reading| reading.literal);
    let least = rules.iter().map(|rule| rule.cost).fold(f32::MAX, f32::min);
    let rules = rules
        .into_iter()
        .filter(|rule| rule.cost <= least + MARGIN)
        .sorted_by(|a, b| a.cost.total_cmp(&b.cost))
        .unique_by(|reading| reading.result)
        .unique_by(|reading| reading.label.clone());
    // A rule that changes nothing more would take the literal reading's place among the choices.
    let rules = rules
        .enumerate()
        .filter(|(rank, rule)| *rank == 0 || !rule.idle);
    let rules: Vec<Reading> = rules.map(|(_, rule)| rule).take(MOST_RULES).collect();
    let leads = literal
        .first()
        .zip(rules.first())
        .is_some_and(|(literal, rule)| literal.cost < rule.cost);
    if leads {
        [literal, rules].concat()
    } else {
        [rules, literal].concat()
    }
}
