//! Failures that one column takes over from another that it is made from.

use itertools::Itertools;
use reins_script::check::Evaluation;

use super::{Finding, History, Stage, State, Status};

impl History<'_> {
    /// A value that was lost is missing from every column that is computed from it afterwards.
    pub(super) fn spread_losses(&self, findings: &mut [Finding]) {
        let is_kept = |finding: &Finding| finding.check.rule.evaluation() == Evaluation::LostValues;
        for index in 0..findings.len() {
            let finding = &findings[index];
            let Some(made) = finding
                .stages
                .first()
                .filter(|_| is_kept(finding) && finding.status == Status::Pass)
            else {
                continue;
            };
            let table = self.table_after(made.step, &made.table);
            let Some(column) = table.and_then(|table| table.column(made.columns.first()?).ok())
            else {
                continue;
            };
            let others = findings
                .iter()
                .filter(|other| is_kept(other))
                .flat_map(|other| &other.stages);
            let lost = others
                .filter(|other| self.feeds(other, made))
                .map(|other| other.rows.iter().copied())
                .kmerge()
                .dedup();
            let rows = lost
                .filter(|row| column.value(*row as usize).is_blank())
                .collect_vec();
            if let Some(last) = self.last_point(&finding.check).filter(|_| !rows.is_empty()) {
                self.follow_harm(&mut findings[index], last, &rows);
            }
        }
    }

    /// Whether `other` is a failure, row for row, in a column that the stage's is made from.
    fn feeds(&self, other: &Stage, stage: &Stage) -> bool {
        let flow = self
            .flow(stage.step, &stage.table)
            .filter(|_| other.state >= State::Inherits);
        flow.is_some_and(|flow| {
            let made_from = |name: &String| {
                stage
                    .columns
                    .iter()
                    .any(|own| own != name && flow.made_from(own).contains(name))
            };
            flow.sources.first() == Some(&other.table)
                && other.step == self.writer(stage.step - 1, &other.table)
                && other.columns.first().is_some_and(made_from)
                && self.aligned_source(flow).is_some()
        })
    }

    /// A new column inherits its failure if all its failing rows already fail in one that it is made from.
    pub(super) fn link_causes(&self, findings: &mut [Finding]) {
        let order = (0..findings.len())
            .sorted_by_key(|index| findings[*index].step)
            .collect_vec();
        for index in order {
            let Some(cause) = self.cause(index, findings) else {
                continue;
            };
            let (step, root) = (findings[cause].step, findings[cause].cause.unwrap_or(cause));
            let finding = &mut findings[index];
            (finding.step, finding.cause) = (step, Some(root));
            for stage in finding
                .stages
                .iter_mut()
                .filter(|stage| stage.state == State::Arises)
            {
                stage.state = State::Inherits;
            }
        }
    }

    fn cause(&self, index: usize, findings: &[Finding]) -> Option<usize> {
        let stage = findings[index]
            .first_failure()
            .filter(|stage| !stage.rows.is_empty())?;
        let explains = |other: &Stage| {
            self.feeds(other, stage)
                && stage
                    .rows
                    .iter()
                    .all(|row| other.rows.binary_search(row).is_ok())
        };
        findings
            .iter()
            .position(|other| other.stages.iter().any(explains))
    }
}
