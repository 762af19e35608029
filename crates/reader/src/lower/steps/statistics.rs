//! Statistical tests.

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::steps::{Test, TestKind};

use crate::lower::{Lowering, children_in, option};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

impl Lowering<'_> {
    pub(super) fn statistical_test(&mut self, node: &Node) -> Lowered<()> {
        let nodes = children_in(node, &["Column"])
            .chain(option(node, Kind::By))
            .collect_vec();
        let (own, mut other_table) = (Rc::clone(&self.step.sheet), None);
        let named = self.named_tables(node)?;
        let mut columns = Vec::new();
        for (at, column) in nodes
            .iter()
            .cycle()
            .take(if named.len() == 2 { 2 } else { nodes.len() })
            .enumerate()
        {
            let table = column
                .child(Kind::Table)
                .map(|leaf| self.table(leaf))
                .transpose()?
                .and_then(|found| found.into_iter().next());
            self.step.sheet = table
                .or(named.get(at).cloned())
                .unwrap_or_else(|| Rc::clone(&own));
            match at {
                0 => self.step.tables = vec![self.step.sheet.name.clone()],
                _ => {
                    other_table = Some(self.step.sheet.name.clone())
                        .filter(|name| *name != self.step.tables[0])
                }
            }
            self.step.subject = None;
            columns.push(self.column(column, Profile::any)?);
        }
        self.step.sheet = self
            .scope
            .sheet(&self.step.tables[0])
            .cloned()
            .ok_or(Failure::Misread)?;
        if columns.len() == 1 {
            let groups = self
                .step
                .sheet
                .such(|column| column.is_category() && column.name != columns[0].name);
            columns.push(self.pick("Between the groups of which column?", groups)?);
        }
        let (mut first, mut second) = columns
            .into_iter()
            .collect_tuple()
            .ok_or(Failure::Misread)?;
        if !first.is_number() && second.is_number() {
            std::mem::swap(&mut first, &mut second);
        }
        let grouped = first.is_number() && (node.has(Kind::By) || !second.is_number());
        let kind = match children_in(node, &["Statistic"])
            .next()
            .map(|said| said.kind)
        {
            Some(Kind::TTest) => TestKind::Student,
            Some(Kind::Welch) => TestKind::Welch,
            Some(Kind::Paired) => TestKind::Paired,
            Some(Kind::ZTest) => TestKind::Z,
            Some(Kind::Correlation) => TestKind::Pearson,
            Some(Kind::Spearman) => TestKind::Spearman,
            Some(Kind::MannWhitney) => TestKind::MannWhitney,
            Some(Kind::Anova) => TestKind::Anova,
            Some(_) => TestKind::ChiSquared,
            None if !first.is_number() => TestKind::ChiSquared,
            None if grouped && second.distinct() > 2 => TestKind::Anova,
            None if grouped => TestKind::Student,
            None => self.choose(
                "Which test?",
                [
                    ("Student's t-test", TestKind::Student),
                    ("A paired t-test", TestKind::Paired),
                    ("Pearson's correlation", TestKind::Pearson),
                ],
            )?,
        };
        let grouped = grouped && kind != TestKind::ChiSquared;
        self.emit(Test {
            column: first.name.clone(),
            grouped,
            other: second.name.clone(),
            other_table,
            kind,
            level: None,
        })
    }
}
