use serde::{Deserialize, Serialize};

use super::join::renamed_in;
use super::{Definition, Key, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;
use crate::wording::unused;
use crate::{Formula, Function, plan};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reconcile {
    pub other: String,
    pub amount: String,
    pub other_amount: Option<String>,
    pub tolerance: f64,
    pub date: DateWindow,
}

/// How far apart the dates of two paired rows may be.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DateWindow {
    #[default]
    Any,
    Within {
        column: String,
        other: Option<String>,
        days: usize,
    },
}

impl Kind for Reconcile {
    const DEFINITION: Definition = Definition {
        op: "reconcile",
        title: "Reconcile two tables",
        group: "Tables",
        about: "Pairs rows one to one, closest first. The status is matched, doubtful (the \
            amounts differ, or another row fitted as well), or only in one table.",
        sentence: "reconcile $tables with {other:table} on the amount {amount:column}\
            [ matching {other_amount:column}] within {tolerance:number}\
            <date|any=|within=, and the date $pair within {days:count} days>",
        makes: Some("reconciled"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        let mut right = to.other(Some(&self.other))?;
        // Each function accepts just the type that its pair of columns must have.
        let pair = |column: &String, other: &Option<String>, function: Function| {
            let (own, other) = Key {
                column: column.clone(),
                other: other.clone(),
            }
            .pair(to, &right)?;
            to.formula(&Formula::column(&own).then(function, []))?;
            right
                .formula(&Formula::column(&other).then(function, []))
                .map(|_| (own, other))
        };
        let amount = pair(&self.amount, &self.other_amount, Function::Abs)?;
        let (date, days) = match &self.date {
            DateWindow::Any => (None, 0),
            DateWindow::Within {
                column,
                other,
                days,
            } => (Some(pair(column, other, Function::Year)?), *days),
        };
        let renamed = right.rename_clashes(&to.schema, &[]);
        let now = |(own, other): (String, String)| (own, renamed_in(&renamed, &other));
        to.push(Op::Reconcile(plan::Reconcile {
            amount: now(amount),
            tolerance: self.tolerance.abs(),
            date: date.map(now),
            days,
            status: unused("status", |name| {
                to.schema.has(name) || right.schema.has(name)
            }),
            alone: (
                format!("only in {}", to.table),
                format!("only in {}", self.other),
            ),
            right: right.plan,
        }));
        Ok(())
    }
}
