use serde::{Deserialize, Serialize};

use super::join::renamed_in;
use super::{Definition, Key, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Book, Op};
use crate::wording::unused;
use crate::{Function, plan};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reconcile {
    pub other: String,
    pub amount: String,
    /// A column of what went out, where a table has two.
    pub less: Option<String>,
    pub other_amount: Option<String>,
    pub other_less: Option<String>,
    pub opposite: bool,
    pub tolerance: f64,
    pub date: DateWindow,
    /// Payees and references.
    pub words: Vec<Key>,
    pub several: bool,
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
        about: "Finds the best pairing of rows overall, and accounts for the difference between the \
            totals. The status is matched, doubtful (the amounts differ, the words disagree, or another \
            row fitted as well), or only in one table. Where several rows may add up to one, the \
            column group numbers those that belong together.",
        sentence: "reconcile $tables with {other:table} on the amount {amount:column}[ less {less:column}]\
            [ matching {other_amount:column}][ less its {other_less:column}]\
            <opposite|false=|true= with the opposite sign> within {tolerance:number}\
            <date|any=|within=, and the date $pair within {days:count} days>\
            [, comparing the words of (words| and |$pair)]\
            <several|false=|true=, letting several rows add up to one>",
        makes: Some("reconciled"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        let mut right = to.other(Some(&self.other))?;
        let (date, days) = match &self.date {
            DateWindow::Any => (None, 0),
            DateWindow::Within {
                column,
                other,
                days,
            } => (Some((column, other.as_ref().unwrap_or(column))), *days),
        };
        let (texts, other_texts) = Key::pairs(&self.words, to, &right)?.into_iter().unzip();
        let own = Book {
            name: to.table.to_string(),
            amount: self.amount.clone(),
            less: self.less.clone(),
            is_opposite: false,
            date: date.map(|it| it.0.clone()),
            texts,
        };
        let mut other = Book {
            name: self.other.clone(),
            amount: self
                .other_amount
                .clone()
                .unwrap_or_else(|| self.amount.clone()),
            less: self
                .other_less
                .clone()
                .or_else(|| self.less.clone().filter(|_| self.other_amount.is_none())),
            is_opposite: self.opposite,
            date: date.map(|it| it.1.clone()),
            texts: other_texts,
        };
        require_types(to, &own)?;
        require_types(&right, &other)?;
        let renamed = right.rename_clashes(&to.schema, &[]);
        for name in [&mut other.amount]
            .into_iter()
            .chain(&mut other.less)
            .chain(&mut other.date)
            .chain(&mut other.texts)
        {
            *name = renamed_in(&renamed, name);
        }
        let new = |name: &str| unused(name, |name| to.schema.has(name) || right.schema.has(name));
        to.push(Op::Reconcile(plan::Reconcile {
            books: [own, other],
            tolerance: self.tolerance.abs(),
            days,
            status: new("status"),
            group: self.several.then(|| new("group")),
            right: right.plan,
        }));
        Ok(())
    }
}

fn require_types(table: &Lowering<'_>, book: &Book) -> Outcome {
    // Each function accepts just the type that its column must have.
    let amounts = [&book.amount]
        .into_iter()
        .chain(&book.less)
        .map(|name| (name, Function::Abs));
    let mut all = amounts.chain(book.date.iter().map(|name| (name, Function::Year)));
    all.try_for_each(|(name, function)| {
        table
            .formula(&table.column(name)?.then(function, []))
            .map(drop)
    })
}
