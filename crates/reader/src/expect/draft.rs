//! A check that words suggest, before the rows have had their say.

use reins_checks::examine;
use reins_execution::Run;
use reins_script::check::Rule;
use reins_script::{Check, Formula, Script};
use reins_table::Tables;

const TRIED_ROWS: usize = 2000;

pub(super) struct Draft {
    /// Ways to understand the words, the likeliest first. There is at least one.
    pub readings: Vec<Check>,
    /// The words leave no doubt, so it stands even if every row breaks it.
    pub firm: bool,
    /// A right script may break it.
    pub only_warns: bool,
}

impl Draft {
    pub fn rule(&self) -> &Rule {
        &self.readings[0].rule
    }

    pub fn only(mut self, condition: Option<Formula>) -> Draft {
        self.readings
            .iter_mut()
            .for_each(|check| check.only.clone_from(&condition));
        self
    }

    pub fn or(mut self, rule: Rule) -> Draft {
        self.readings.push(Check {
            rule,
            ..self.readings[0].clone()
        });
        self
    }

    /// The reading that fits the rows best. A doubtful one that most rows break was more likely
    /// misread than found out, and gives no check.
    pub fn settle(self, result: &Tables) -> Option<Check> {
        if self.rule().is_summary() || matches!(self.rule(), Rule::Found(_)) {
            return self.readings.into_iter().next();
        }
        // Shuffled rows are out of order only half the time.
        let most = if matches!(self.rule(), Rule::Order(_)) {
            0.25
        } else {
            0.5
        };
        let name = self.readings[0].table.clone();
        let tables = Tables::from_iter([(name.as_str(), result.get(&name)?.head(TRIED_ROWS))]);
        let script = Script {
            checks: self.readings,
            ..Script::default()
        };
        let findings = examine(&script, &tables, &Run::default(), None);
        let share = |finding: reins_checks::Finding| match finding.stages.last() {
            Some(stage) => Some((
                stage.failing as f64 / stage.seen.max(1) as f64,
                finding.check,
            )),
            // It waits for an answer, such as whether the day comes first.
            None => (!finding.status.is_broken()).then_some((most, finding.check)),
        };
        let (share, check) = findings
            .into_iter()
            .filter_map(share)
            .min_by(|a, b| a.0.total_cmp(&b.0))?;
        // Read back, it is exactly the check that its sentence shows.
        (self.firm || share <= most).then(|| Check::parse(&check.sentence().text).unwrap_or(check))
    }
}
