//! Removing, moving and renaming columns.

use std::rc::Rc;

use reins_intent::{Kind, Node};
use reins_script::sentence::PartKind;
use reins_script::steps::{
    Dedupe, DropColumns, KeepColumns, MoveColumns, NewName, Rename, RenameBy, SortColumns,
    SwapColumns,
};
use reins_script::{Action, Place};
use reins_table::Column;

use crate::literal::ordinal;
use crate::lower::{Lowering, children_in, doubt, option};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

impl Lowering<'_> {
    pub(super) fn arrange_columns(&mut self, node: &Node) -> Lowered<()> {
        if node.kind == Kind::SortCols {
            return self.emit(SortColumns {
                descending: node.has(Kind::Reversed),
                ..Default::default()
            });
        }
        if node.kind == Kind::Drop
            && node.has(Kind::When)
            && matches!(node.children[0].kind, Kind::It | Kind::Unsaid)
            && let Some((last, Action::Test(test))) = self
                .scope
                .script
                .steps
                .last()
                .cloned()
                .map(|last| (last.tables, last.action))
        {
            let tested = [
                (last[0].clone(), test.column),
                (
                    test.other_table.unwrap_or_else(|| last[0].clone()),
                    test.other,
                ),
            ];
            let options =
                tested.map(|(table, column)| (format!("{column} of {table}"), (table, column)));
            let (table, column) = self.choose("Which of the two columns should go?", options)?;
            self.step.tables = vec![table];
            return self.emit(DropColumns {
                columns: reins_script::Columns::named([column]),
            });
        }
        if node.has(Kind::Where) {
            // The step has no rows of its own to leave alone: "name and city of the open ones".
            let only = self
                .step
                .only
                .take()
                .filter(|_| node.kind == Kind::KeepCols)
                .ok_or(Failure::Misread)?;
            self.emit(reins_script::steps::Filter {
                condition: only,
                ..Default::default()
            })?;
        }
        let selection = self.selection(node, Profile::any)?;
        let (names, columns) = (selection.names(), selection.said);
        match node.kind {
            Kind::Drop => self.emit(DropColumns { columns }),
            Kind::KeepCols => {
                // Nobody makes a column only to lose it at once.
                let own = self
                    .scope
                    .script
                    .steps
                    .iter()
                    .skip(self.request.waiting.script.steps.len());
                let made = own
                    .last()
                    .map(|last| last.names(PartKind::NewColumn))
                    .unwrap_or_default();
                let is_lost = !made.is_empty() && !made.iter().any(|name| names.contains(name));
                self.doubt(if is_lost { doubt::GRAVE } else { 1.0 });
                // "Which shops have…? Only the shop" asks for each of them once.
                let lists_groups = self.last_groups() == names;
                self.emit(KeepColumns { columns })?;
                match lists_groups {
                    true => self.emit(Dedupe::default()),
                    false => Ok(()),
                }
            }
            Kind::Swap => match &names[..] {
                [first, second] => self.emit(SwapColumns {
                    first: first.clone(),
                    second: second.clone(),
                }),
                _ => Err(Failure::Misread),
            },
            _ => {
                let place = match self.place(node, &names)? {
                    Some(place) => place,
                    None if names.len() > 1 => Place::First,
                    None => self.choose(
                        "Where should it go?",
                        [("At the start", Place::First), ("At the end", Place::Last)],
                    )?,
                };
                self.emit(MoveColumns { columns, place })
            }
        }
    }

    /// Where columns go, if the node says. `moving` do not count in a position.
    pub(super) fn place(&mut self, node: &Node, moving: &[String]) -> Lowered<Option<Place>> {
        let Some(place) = children_in(node, &["Place"]).next() else {
            return Ok(None);
        };
        Ok(Some(match place.kind {
            Kind::AtStart => Place::First,
            Kind::AtEnd => Place::Last,
            Kind::Before => {
                Place::Before(self.column(&place.children[0], Profile::any)?.name.clone())
            }
            Kind::After => {
                Place::After(self.column(&place.children[0], Profile::any)?.name.clone())
            }
            _ if place.children[0].text.eq_ignore_ascii_case("last") => Place::Last,
            _ => {
                let staying = self
                    .step
                    .sheet
                    .such(|column| !moving.contains(&column.name));
                match ordinal(&place.children[0].text).ok_or(Failure::Misread)? {
                    0 | 1 => Place::First,
                    position => staying
                        .get(position - 2)
                        .map_or(Place::Last, |column| Place::After(column.name.clone())),
                }
            }
        }))
    }

    pub(super) fn rename(&mut self, node: &Node) -> Lowered<()> {
        if node
            .child(Kind::Name)
            .is_some_and(|name| name.span == node.children[0].span)
        {
            return Err(Failure::Misread);
        }
        let from = self.column(&node.children[0], Profile::any)?.name.clone();
        let to = node.child(Kind::Name).ok_or_else(|| {
            Failure::cannot(format!(
                "Say what {from} should be called, as in “rename {from} to …”."
            ))
        })?;
        let mut names = vec![NewName {
            from,
            to: self.literal(to),
        }];
        // Names that are given together change in one step.
        let own = &self.scope.script.steps[self
            .request
            .waiting
            .script
            .steps
            .len()
            .min(self.scope.script.steps.len())..];
        if let Some((last, Action::Rename(earlier))) = own.last().map(|last| (last, &last.action))
            && last.tables == self.step.tables
            && earlier.names.iter().all(|name| name.to != names[0].from)
        {
            names.splice(0..0, earlier.names.clone());
            let steps = self.scope.script.steps.clone();
            self.rewind(&steps[..steps.len() - 1]);
        }
        self.emit(Rename { names })
    }

    pub(super) fn rename_all(&mut self, node: &Node) -> Lowered<()> {
        let selection = self.selection(node, Profile::any)?;
        // In this step's formula, `name` is each present name.
        let name = Rc::new(Profile::of(&Column::from_cells("name", selection.names())));
        (self.step.this, self.step.subject) = (Some(Rc::clone(&name)), Some(name));
        let rule = option(node, Kind::To).ok_or(Failure::Misread)?;
        self.doubt(
            if rule.walk().iter().any(|inner| inner.kind == Kind::This) {
                1.0
            } else {
                doubt::GRAVE
            },
        );
        let formula = self.text(rule)?;
        self.step.subject = None;
        self.emit(RenameBy {
            columns: selection.said,
            formula,
        })
    }
}
