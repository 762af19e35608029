//! Follows a check back through the steps, to tell where a failure arises and who only inherits it.

use itertools::Itertools;
use reins_script::check::{Evaluation, Rule};
use reins_script::steps::Action;
use reins_script::wording::{counted, grouped, listed};
use reins_script::{Check, Code, Problem};
use reins_table::Table;

use super::apply::Outcome;
use super::history::Point;
use super::judge::Verdicts;
use super::{Finding, History, Judge, Stage, State, Status, stated};

const MOST_QUOTED: usize = 3;
const MOST_QUOTED_LETTERS: usize = 40;

/// How far back a check that passes is evaluated. One that fails is always followed to its cause.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Depth {
    Result,
    EveryStep,
}

/// A check's outcome in each version of its columns, the earliest first.
type Trail = Vec<(Point, Outcome)>;
type Test<'a> = &'a dyn Fn(&Table) -> Result<Outcome, Problem>;

pub(super) fn holds_for(rows: usize) -> String {
    format!("It holds for {}.", counted(rows, "row"))
}

impl History<'_> {
    pub(super) fn finding(
        &self,
        stored: Option<usize>,
        check: Check,
        depth: Depth,
        judge: Option<Judge>,
    ) -> Finding {
        let mut finding = Finding::unchecked(stored, check.clone());
        let outcome = match check.off {
            true => Err(Problem::new(Code::Stopped, "It is switched off.")),
            false => self.evaluate(&mut finding, &check, depth, judge),
        };
        if let Err(problem) = outcome {
            // A table that lacks what a check is about is not as it was promised to be.
            if matches!(
                problem.code,
                Code::UnknownTable | Code::UnknownColumn | Code::WrongType
            ) {
                finding.status = finding.broken_status();
            }
            finding.detail = problem.message;
        }
        finding
    }

    fn evaluate(
        &self,
        finding: &mut Finding,
        check: &Check,
        depth: Depth,
        judge: Option<Judge>,
    ) -> Result<(), Problem> {
        let last = self
            .last_point(check)
            .ok_or_else(|| self.missing_problem(check))?;
        match check.rule.evaluation() {
            Evaluation::LostValues | Evaluation::RepeatedRows => {
                self.follow_harm(finding, last, &[])
            }
            Evaluation::Never => {
                finding.detail =
                    "Reins could not check all of this. Edit it, and say it another way."
                        .to_owned();
            }
            Evaluation::LostInReshape => {
                let (step, outcome) = self.lost_in_reshape(&check.table)?;
                let culprit = (outcome.failing() > 0).then_some(0);
                self.conclude(
                    finding,
                    &vec![(Point { step, ..last }, outcome)],
                    culprit,
                    0,
                );
            }
            // It is about the file, whatever the steps make of it.
            Evaluation::StatedTotal(column) => {
                let outcome = stated::apply(self.start.table(&check.table)?, column)?;
                let culprit = (outcome.failing() > 0).then_some(0);
                self.conclude(
                    finding,
                    &vec![(Point { step: 0, ..last }, outcome)],
                    culprit,
                    0,
                );
            }
            Evaluation::Model(statement) => {
                let no_model = || {
                    Problem::new(
                        Code::Unsupported,
                        "It is in free words, which need a model.",
                    )
                };
                let verdicts = Verdicts::ask(
                    judge.ok_or_else(no_model)?,
                    check,
                    statement,
                    &self.table_for(check, &last),
                )?;
                self.follow(finding, last, Depth::Result, &|table| {
                    verdicts.apply(check, table)
                })?;
                if finding.status == Status::Pass && !verdicts.is_complete() {
                    (finding.status, finding.detail) =
                        (Status::Unchecked, "None was rejected.".to_owned());
                    finding
                        .stages
                        .iter_mut()
                        .for_each(|stage| stage.state = State::Unchecked);
                }
                finding.detail = format!("{} {}", verdicts.account(), finding.detail);
            }
            Evaluation::Rows | Evaluation::Figure(_) => {
                self.follow(finding, last, depth, &|table| self.apply(check, table))?
            }
        }
        Ok(())
    }

    /// `inherited` are rows that count as harmed where the column is made.
    pub(super) fn follow_harm(&self, finding: &mut Finding, last: Point, inherited: &[u32]) {
        let earlier = |point: &Point| self.points_before(point).into_iter().next();
        let mut points = std::iter::successors(Some(last), earlier).collect_vec();
        points.reverse();
        let outcomes = self.harm_along(&finding.check.rule, &points, inherited);
        let trail: Trail = points.into_iter().zip(outcomes).collect();
        let first = trail.iter().position(|(_, outcome)| outcome.failing() > 0);
        self.conclude(finding, &trail, first, first.unwrap_or(trail.len() - 1));
    }

    fn missing_problem(&self, check: &Check) -> Problem {
        let Some(table) = self.table_after(usize::MAX, &check.table) else {
            return self.run.tables.catalog().unknown_table(&check.table);
        };
        let missing = check
            .columns()
            .into_iter()
            .find(|name| table.position(name).is_none());
        table
            .schema()
            .unknown_column(&check.table, missing.unwrap_or_default())
    }

    fn follow(
        &self,
        finding: &mut Finding,
        last: Point,
        depth: Depth,
        test: Test,
    ) -> Result<(), Problem> {
        let check = &finding.check;
        let outcome = test(&self.table_for(check, &last))?;
        let is_telling = |outcome: &Outcome| outcome.failing() > 0 || outcome.seen == 0;
        let mut wanted = is_telling(&outcome);
        let mut trail: Trail = vec![(last.clone(), outcome)];
        let mut at = last;
        while wanted || depth == Depth::EveryStep {
            let points = self.points_before(&at);
            let Some(first) = points.first().cloned() else {
                break;
            };
            // Once the cause is known, only the steps that use the columns are worth the time.
            let is_marked = self
                .flow(first.step, &first.table)
                .is_some_and(|flow| first.columns.iter().any(|name| flow.touches(name)));
            at = first;
            if !wanted && !is_marked {
                continue;
            }
            let tried = points.into_iter().map(|point| {
                let outcome = self
                    .reuse_outcome(&point, &trail)
                    .map_or_else(|| test(&self.table_for(check, &point)), Ok);
                outcome.map(|outcome| (point, outcome))
            });
            let Some((point, outcome)) = tried
                .flatten()
                .find_or_first(|(_, outcome)| outcome.failing() > 0)
            else {
                break;
            };
            wanted &= is_telling(&outcome);
            at = point.clone();
            trail.push((point, outcome));
        }
        trail.reverse();
        let culprit = self.culprit(&check.rule, &trail);
        self.conclude(finding, &trail, culprit, trail.len() - 1);
        Ok(())
    }

    /// The later outcome, if the point shares its very cells.
    fn reuse_outcome(&self, point: &Point, trail: &Trail) -> Option<Outcome> {
        let ids = |point: &Point| -> Option<Vec<_>> {
            let table = self.table_after(point.step, &point.table)?;
            point
                .columns
                .iter()
                .map(|name| Some(table.column(name).ok()?.id()))
                .collect()
        };
        let (later, outcome) = trail.last()?;
        (!point.columns.is_empty() && ids(point)? == ids(later)?).then(|| outcome.clone())
    }

    /// The position in the trail that is to blame for a failure at its end.
    fn culprit(&self, rule: &Rule, trail: &Trail) -> Option<usize> {
        let failing = |index: usize| trail[index].1.failing();
        let since = (0..trail.len())
            .rev()
            .take_while(|index| failing(*index) > 0)
            .last()?;
        if trail[since].0.step > 0 {
            return Some(since);
        }
        // The file came with the fault. A step made it worse, or was meant to put it right.
        let flow = |index: usize| self.flow(trail[index].0.step, &trail[index].0.table);
        let writes = |index: usize| {
            flow(index)
                .is_some_and(|flow| trail[index].0.columns.iter().any(|name| flow.writes(name)))
        };
        let was_meant = |index: &usize| {
            let Some(flow) = flow(*index) else {
                return false;
            };
            let reads = trail[*index]
                .0
                .columns
                .iter()
                .any(|name| flow.touches(name));
            let action = &self.script.steps[flow.step - 1].action;
            let filters = matches!(action, Action::Filter(_) | Action::DropSparse(_));
            rule.is_aim_of(action, if filters { reads } else { writes(*index) })
        };
        let later = since + 1..trail.len();
        let worsens = |index: &usize| writes(*index) && failing(*index) > failing(index - 1);
        let improves = |index: &usize| was_meant(index) && failing(*index) < failing(index - 1);
        (later.clone().find(worsens))
            .or_else(|| later.clone().rfind(improves))
            .or_else(|| later.clone().rfind(was_meant))
            .or(Some(since))
    }

    /// `shown` is the position in the trail that the detail speaks of.
    fn conclude(&self, finding: &mut Finding, trail: &Trail, culprit: Option<usize>, shown: usize) {
        let stage = |(index, (point, outcome)): (usize, &(Point, Outcome))| Stage {
            step: point.step,
            table: point.table.clone(),
            columns: point.columns.clone(),
            state: match culprit {
                Some(culprit) if index == culprit => State::Arises,
                Some(culprit) if index > culprit && outcome.failing() > 0 => State::Inherits,
                _ if outcome.failing() > 0 => State::NotYet,
                _ if outcome.seen == 0 => State::Unchecked,
                _ => State::Holds,
            },
            seen: outcome.seen,
            failing: outcome.failing(),
            rows: outcome.rows.clone(),
        };
        finding.stages = trail.iter().enumerate().map(stage).collect();
        let (point, outcome) = &trail[shown];
        if let Some(culprit) = culprit {
            finding.status = finding.broken_status();
            finding.step = Some(trail[culprit].0.step).filter(|step| *step > 0);
            finding.detail = outcome
                .figure
                .clone()
                .unwrap_or_else(|| self.describe_rows(&finding.check, point, outcome));
        } else if outcome.seen == 0 {
            let empty = trail
                .iter()
                .rev()
                .take_while(|(_, outcome)| outcome.seen == 0)
                .last();
            finding.step = empty.map(|(point, _)| point.step).filter(|step| *step > 0);
            finding.detail = match finding.step {
                Some(step) => format!("Nothing was checked: step {step} left nothing to check."),
                None => "Nothing was checked: the file has nothing to check.".to_owned(),
            };
        } else {
            finding.status = Status::Pass;
            finding.detail = holds_for(outcome.seen);
        }
    }

    /// Such as “2 of 40 rows break it: row 3 (“~50”) and row 9 (“ten”).”
    fn describe_rows(&self, check: &Check, point: &Point, outcome: &Outcome) -> String {
        let table = self
            .table_after(point.step, &point.table)
            .cloned()
            .unwrap_or_default();
        let subjects = point.columns.iter().take(check.rule.columns().len());
        let columns = subjects
            .filter_map(|name| table.column(name).ok())
            .collect_vec();
        let row = |row: &u32| {
            let cell = |column: &&reins_table::Column| match column.cell(*row as usize) {
                cell if cell.is_empty() => "blank".to_owned(),
                cell => format!(
                    "“{}”",
                    cell.chars().take(MOST_QUOTED_LETTERS).collect::<String>()
                ),
            };
            let number = grouped(&(row + 1).to_string());
            match columns.iter().take(MOST_QUOTED).map(cell).join(", ") {
                cells if cells.is_empty() => format!("row {number}"),
                cells => format!("row {number} ({cells})"),
            }
        };
        let count = outcome.rows.len();
        format!(
            "{} of {} {} it{} {}.",
            grouped(&count.to_string()),
            counted(table.height(), "row"),
            if count == 1 { "breaks" } else { "break" },
            if count > MOST_QUOTED {
                ", such as"
            } else {
                ":"
            },
            listed(outcome.rows.iter().take(MOST_QUOTED).map(row)),
        )
    }
}
