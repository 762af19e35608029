//! Steps that make, name, divide and stack whole tables.

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::steps::{
    Append, CopyTable, CreateTable, DeleteTable, Divide, DivideByConditions, Division, Expand,
    Generate, RenameTable,
};
use reins_script::{Formula, Step};

use crate::lower::{Draft, Lowering, doubt};
use crate::refusal::{Failure, Lowered};
use crate::scope::Sheet;

impl Lowering<'_> {
    pub(super) fn table_step(&mut self, node: &Node) -> Lowered<()> {
        let mut names = node
            .all(Kind::Name)
            .map(|leaf| self.literal(leaf))
            .collect_vec();
        match node.kind {
            Kind::Generate => {
                let ends: Vec<Formula> = node
                    .all(Kind::Val)
                    .map(|end| self.number(end).or_else(|_| self.day_of(end)))
                    .try_collect()?;
                let (from, to) = ends.into_iter().collect_tuple().ok_or(Failure::Misread)?;
                let range = Expand {
                    name: names.pop().unwrap_or_else(|| "value".to_owned()),
                    from,
                    to,
                    ..Default::default()
                };
                self.push(Step::new(&self.new_table_name("range"), Generate(range)))
            }
            Kind::CreateTable => self.push(Step::new(
                &self.new_table_name("table"),
                CreateTable { rows: 0, names },
            )),
            Kind::CopyTable => self.emit(CopyTable {}),
            Kind::RenameTable => self.push(
                self.draft(RenameTable {})
                    .into_table(names.pop().ok_or(Failure::Misread)?),
            ),
            Kind::DeleteTable => {
                let is_named = node
                    .all(Kind::Table)
                    .any(|leaf| !crate::link::tables(&leaf.text, &self.scope).is_empty());
                self.doubt(if is_named { 1.0 } else { doubt::REAL });
                self.emit(DeleteTable {})
            }
            Kind::Divide => {
                let column = self
                    .group_keys(&Node::new(Kind::By, vec![node.children[0].clone()]))?
                    .remove(0);
                self.emit(Divide { column })
            }
            _ => self.divide_by_conditions(node),
        }
    }

    fn divide_by_conditions(&mut self, node: &Node) -> Lowered<()> {
        let table = self.step.sheet.name.clone();
        let name = |own: &Self, part: &Node, usual: String| {
            own.new_table_name(
                &part
                    .child(Kind::Name)
                    .map_or(usual, |leaf| own.literal(leaf)),
            )
        };
        let mut parts = Vec::new();
        for (part, number) in node.all(Kind::Part).zip(1..) {
            let condition = self.row_test(part.children.last().ok_or(Failure::Misread)?)?;
            parts.push(Division {
                name: name(self, part, format!("{table}_{number}")),
                condition,
            });
        }
        let rest = node
            .child(Kind::Rest)
            .or((parts.len() == 1).then_some(node))
            .map(|rest| name(self, rest, format!("{table}_rest")));
        self.emit(DivideByConditions { parts, rest })
    }

    pub(super) fn append(&mut self, node: &Node) -> Lowered<()> {
        let mut sheets = self.named_tables(node)?;
        if sheets.len() < 2 {
            sheets = if self.given_sheets().len() > 2 && sheets.is_empty() {
                self.given_sheets()
            } else {
                self.two_tables(node)?.to_vec()
            };
            sheets.sort_by_key(|sheet| self.scope.position(&sheet.name));
        }
        self.doubt(if sheets.iter().all(|sheet| are_alike(sheet, &sheets[0])) {
            1.0
        } else {
            doubt::REAL
        });
        self.step = Draft {
            tables: sheets.iter().map(|sheet| sheet.name.clone()).collect(),
            when: self.step.when.clone(),
            ..Draft::on(&sheets[0])
        };
        let source = node.child(Kind::Source).map(|source| {
            self.new_column_name(source.children.first().map_or("source", |name| &name.text))
        });
        self.emit(Append { source, list: None })
    }

    /// Tables with the same columns are stacked, and others are joined.
    pub(super) fn combine(&mut self, node: &Node) -> Lowered<()> {
        let sheets = Some(self.named_tables(node)?)
            .filter(|named| named.len() > 1)
            .unwrap_or_else(|| self.given_sheets());
        let is_same = |sheet: &Rc<Sheet>| {
            sheet.columns.len() == sheets[0].columns.len()
                && sheet
                    .columns
                    .iter()
                    .all(|column| sheets[0].column(&column.name).is_some())
        };
        let stacks = match () {
            () if sheets.len() > 1 && sheets.iter().all(is_same) => true,
            () if !sheets.iter().all(|sheet| are_alike(sheet, &sheets[0])) => false,
            () => self.choose(
                "How should the tables be combined?",
                [
                    ("One under the other", true),
                    ("Side by side, matching their rows", false),
                ],
            )?,
        };
        if stacks {
            self.append(node)
        } else {
            self.join(node)
        }
    }
}

/// At least half of the narrower table's columns are in the other.
fn are_alike(one: &Sheet, other: &Sheet) -> bool {
    let shared = one
        .columns
        .iter()
        .filter(|column| other.columns.iter().any(|own| own.key == column.key))
        .count();
    shared * 2 >= one.columns.len().min(other.columns.len())
}
