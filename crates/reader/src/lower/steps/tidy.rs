//! Requests about cells that name no change: "clean up", and how cells are to be understood.

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::Columns;
use reins_script::steps::{Convert, Interpret, Meaning, OrderValues, Target};

use super::cells::stated_order;
use crate::lower::columns::Want;
use crate::lower::{Lowering, column_nodes, doubt};
use crate::profile::{Nature, Profile};
use crate::refusal::Lowered;

impl Lowering<'_> {
    /// "Clean up" offers the changes that suit the columns, and never goes ahead alone.
    pub(super) fn tidy(&mut self, node: &Node) -> Lowered<()> {
        let nodes = column_nodes(node)
            .into_iter()
            .filter(|column| {
                column.kind != Kind::Unsaid
                    && !(column.kind == Kind::Col && self.names_rows(&column.text))
            })
            .collect_vec();
        let selection = self.select(&nodes, Profile::any)?;
        let options: &[(&str, &[Kind])] = match selection
            .columns
            .first()
            .filter(|_| !selection.is_sweeping())
            .map(|column| column.nature)
        {
            Some(Nature::Amount | Nature::Number) => {
                &[("Make them plain numbers", &[Kind::AsNumber])]
            }
            Some(Nature::Date | Nature::DateText) => {
                &[("Write them as YYYY-MM-DD", &[Kind::AsDate])]
            }
            Some(Nature::YesNo) => &[("Write them as true and false", &[Kind::AsYesNo])],
            Some(_) => &[
                ("Remove stray spaces", &[Kind::Squeezed]),
                (
                    "Also put them in Title Case",
                    &[Kind::Squeezed, Kind::Title],
                ),
                (
                    "Also put them in lower case",
                    &[Kind::Squeezed, Kind::Lower],
                ),
                (
                    "Also put them in UPPER CASE",
                    &[Kind::Squeezed, Kind::Upper],
                ),
                ("Keep only their digits", &[Kind::Digits]),
            ],
            None => &[("Remove stray spaces", &[Kind::Squeezed])],
        };
        self.doubt(doubt::REAL);
        let changes = self.choose("How should they be tidied?", options.iter().copied())?;
        changes.iter().try_for_each(|kind| {
            self.change(
                &Node::new(*kind, vec![Node::new(Kind::This, Vec::new())]),
                &selection,
                false,
            )
        })
    }

    /// Steps that say how cells are to be understood, and change none.
    pub(super) fn explain_cells(&mut self, node: &Node) -> Lowered<()> {
        if node.kind == Kind::OrderValues {
            let first = self.literal(&node.children[1]);
            let named = (node.children[0].kind != Kind::Unsaid)
                .then(|| self.column(&node.children[0], Profile::is_text))
                .transpose()?;
            let column = self
                .holder(named.as_ref(), &first)?
                .ok_or_else(|| self.absent(&first))?;
            let values = node
                .all(Kind::Val)
                .flat_map(|leaf| {
                    column
                        .spellings(&leaf.text)
                        .cloned()
                        .unwrap_or_else(|| vec![self.literal(leaf)])
                })
                .collect();
            self.step.subject = Some(Rc::clone(&column));
            return self.emit(OrderValues {
                columns: Columns::named([&column.name]),
                values,
            });
        }
        let (meaning, want): (Meaning, Want) = match node.children[1].kind {
            Kind::DayFirst => (Meaning::DayFirst, Profile::is_date),
            Kind::MonthFirst => (Meaning::MonthFirst, Profile::is_date),
            _ => (Meaning::DecimalComma, Profile::is_number),
        };
        // "The dates" are all of them.
        let named = Some(self.linked_columns(&node.children[0].text, want))
            .filter(|named| !named.is_empty());
        for column in named.unwrap_or_else(|| self.step.sheet.such(want)) {
            self.step.subject = Some(Rc::clone(&column));
            match column.nature {
                Nature::DateText => self.emit(Convert {
                    columns: Columns::named([&column.name]),
                    to: Target::Date,
                    order: stated_order(node),
                    ..Default::default()
                })?,
                _ => self.emit(Interpret {
                    column: column.name.clone(),
                    meaning,
                })?,
            }
        }
        Ok(())
    }
}
