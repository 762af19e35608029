//! Checks that say what a step does, and how a request's checks follow an edit of its steps.

use super::kinds::{Distinct, Order, Relation, Unique};
use super::{Check, Rule};
use crate::formula::opposite;
use crate::sentence::PartKind;
use crate::steps::Action;
use crate::{Columns, Formula, Function, Script, Step};

impl Step {
    /// What is true of its table just after it, for the steps whose aim a check can say.
    pub fn restatements(&self) -> Vec<Check> {
        let ([own], None, false) = (&self.tables[..], &self.when, self.off) else {
            return Vec::new();
        };
        let rules = match &self.action {
            Action::Filter(filter) if !filter.condition.uses_other_rows() => {
                let condition = filter.condition.clone();
                let kept = match filter.remove {
                    true => opposite(condition),
                    false => condition,
                };
                Rule::of_condition(kept, &[])
            }
            Action::AddColumn(add) if !add.formula.uses_other_rows() => {
                let condition =
                    Formula::column(&add.name).then(Function::Equal, [add.formula.clone()]);
                let per = Vec::new();
                vec![Relation { condition, per }.into()]
            }
            Action::Sort(sort) => {
                let (by, per) = (sort.by.clone(), Vec::new());
                vec![Order { by, per }.into()]
            }
            Action::Dedupe(dedupe) => match dedupe.columns.clone() {
                Columns::All => vec![Distinct {}.into()],
                Columns::Named(columns) => vec![Unique { columns }.into()],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        };
        let check = |mut rule: Rule| {
            if let Rule::Forbidden(forbidden) = &mut rule {
                forbidden.any_case = false;
            }
            Check {
                only: self.only.clone(),
                restates: true,
                ..Check::new(self.into.as_ref().unwrap_or(own), rule)
            }
        };
        rules.into_iter().map(check).collect()
    }

    fn named_columns(&self) -> Vec<String> {
        let named = self
            .sentence()
            .parts
            .into_iter()
            .flat_map(|part| match part.kind {
                PartKind::Column | PartKind::NewColumn => vec![part.value],
                PartKind::Formula => part.value.parse().map_or(Vec::new(), |formula: Formula| {
                    formula.columns().into_iter().map(str::to_owned).collect()
                }),
                _ => Vec::new(),
            });
        named.collect()
    }

    /// Whether a request's check says what this step was to bring about.
    fn is_behind(&self, check: &Check) -> bool {
        let is_own_table = match &self.into {
            Some(table) => *table == check.table,
            None => self.tables.contains(&check.table),
        };
        let (named, columns) = (self.named_columns(), check.rule.columns());
        let is_named = |column: &&str| named.iter().any(|name| name == column);
        let is_aim = match (&self.action, &check.rule) {
            (Action::Dedupe(_), rule) => matches!(rule, Rule::Unique(_) | Rule::Distinct(_)),
            (Action::Sort(_), rule) => matches!(rule, Rule::Order(_)),
            (Action::AddColumn(add), _) => columns.contains(&add.name.as_str()),
            (action, Rule::Rows(_) | Rule::Order(_)) => {
                matches!(action, Action::Top(_) | Action::Sample(_))
            }
            (_, Rule::Unique(_)) => false,
            _ => !columns.is_empty() && columns.iter().all(is_named),
        };
        is_own_table && is_aim && check.asked.is_some()
    }
}

impl Script {
    /// The person changed a step, or removed it. That overrules the words that it came from, so
    /// their checks give way to those of the new step. Checks that were typed stay.
    pub fn follow_edit(&mut self, old: &Step, new: Option<usize>) {
        if new.is_some_and(|new| self.steps.get(new) == Some(old)) {
            return;
        }
        let of_others: Vec<Check> = (self.steps.iter().enumerate())
            .filter(|(index, _)| Some(*index) != new)
            .flat_map(|(_, step)| step.restatements())
            .collect();
        let is_stale = |check: &mut Check| {
            old.is_behind(check) && !of_others.iter().any(|other| other.is_like(check))
        };
        let stale: Vec<Check> = self.checks.extract_if(.., is_stale).collect();
        let rest = new.and_then(|new| self.steps.get(new..)?.split_first());
        let (Some((step, later)), Some(first)) = (rest, stale.first()) else {
            return;
        };
        let is_changed_later = |check: &Check| {
            let changes = |step: &&Step| {
                !matches!(step.action, Action::Filter(_) | Action::Dedupe(_))
                    && matches!(step.action, Action::Sort(_))
                        == matches!(check.rule, Rule::Order(_))
            };
            later.iter().filter(changes).any(|step| {
                let named = step.named_columns();
                matches!(step.action, Action::Sort(_))
                    || check
                        .columns()
                        .iter()
                        .any(|own| named.iter().any(|name| name == own))
            })
        };
        for check in step.restatements() {
            if !is_changed_later(&check) && !self.checks.iter().any(|known| known.is_like(&check)) {
                self.checks.push(Check {
                    asked: first.asked.clone(),
                    ..check
                });
            }
        }
    }
}
