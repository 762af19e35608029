//! Steps that give a table another shape.

use itertools::Itertools;
use reins_intent::names::key;
use reins_intent::{Kind, Node};
use reins_script::steps::{
    DemoteHeader, Expand, FoldRows, Indicators, JoinRows, PromoteHeader, SplitRows, Transpose,
    Unpivot,
};
use reins_script::{Action, Formula};

use crate::literal::{count, ordinal};
use crate::lower::families::Selection;
use crate::lower::{Lowering, column_nodes, doubt, value_nodes};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

impl Lowering<'_> {
    pub(super) fn reshape(&mut self, node: &Node) -> Lowered<()> {
        let said = node.child(Kind::Val).map(|leaf| leaf.text.as_str());
        match node.kind {
            Kind::Unpivot => self.unpivot(node),
            Kind::SplitRows | Kind::Indicators => {
                let profile = self.column(&node.children[0], Profile::is_text)?;
                let (column, separator) = (profile.name.clone(), self.separator_in(node, &profile));
                match (node.kind, separator) {
                    (Kind::SplitRows, separator) => self.emit(SplitRows {
                        column,
                        separator: separator?,
                    }),
                    (_, Ok(separator))
                        if node.has(Kind::Sep) || [",", ";", "|"].contains(&separator.as_str()) =>
                    {
                        self.emit(Indicators { column, separator })
                    }
                    _ => self.emit(Indicators {
                        column,
                        separator: ";".to_owned(),
                    }),
                }
            }
            Kind::JoinRows => {
                let selection = self.selection(node, Profile::any)?;
                let by = self.groups(node, Kind::By)?;
                if selection.names().iter().any(|name| by.contains(name)) {
                    return Err(Failure::Misread);
                }
                let (columns, separator) = (selection.said, self.list_separator(node));
                self.emit(JoinRows {
                    rejoin: false,
                    by,
                    columns,
                    separator,
                    unique: false,
                })
            }
            Kind::Transpose => self.emit(Transpose::default()),
            Kind::PromoteHeader => self.emit(PromoteHeader {
                row: said.map_or(Some(1), ordinal).ok_or(Failure::Misread)?,
            }),
            Kind::DemoteHeader => self.emit(DemoteHeader {}),
            Kind::FoldRows => self.emit(FoldRows {
                count: said
                    .and_then(|said| count(said).or(ordinal(said)))
                    .ok_or(Failure::Misread)?,
            }),
            _ => {
                let mut ends: Vec<Formula> = value_nodes(node)
                    .into_iter()
                    .map(|end| {
                        self.value(end, Profile::is_ordered)
                            .map(|term| term.formula)
                    })
                    .try_collect()?;
                let (to, from) = (
                    ends.pop().ok_or(Failure::Misread)?,
                    ends.pop().unwrap_or(Formula::count(1)),
                );
                let usual = if self
                    .step
                    .subject
                    .as_ref()
                    .is_some_and(|column| column.is_date())
                {
                    "day"
                } else {
                    "number"
                };
                let name =
                    self.new_column_name(node.child(Kind::Name).map_or(usual, |leaf| &leaf.text));
                self.emit(Expand {
                    name,
                    from,
                    to,
                    ..Default::default()
                })
            }
        }
    }

    /// The words do not say which columns go where, so the table's own layout must.
    pub(super) fn make_relational(&mut self, node: &Node) -> Lowered<()> {
        let name = self.step.sheet.name.clone();
        let mut offers =
            reins_tidy::offers(&name, self.scope.trial(&name).ok_or(Failure::Misread)?);
        let has_groups = |offer: &reins_tidy::Offer| {
            (offer.script.steps.iter()).any(|step| matches!(step.action, Action::UnpivotGroups(_)))
        };
        if node.kind == Kind::UnpivotGroups && offers.iter().any(has_groups) {
            offers.retain(has_groups);
        } else if offers.len() == 1 {
            self.doubt(doubt::REAL);
        } else if offers.is_empty() {
            return Err(Failure::Cannot(format!(
                "I see nothing to reshape in {name}. Say which columns should become rows."
            )));
        }
        let options = offers
            .into_iter()
            .map(|offer| (offer.text, offer.script.steps));
        let steps = self.choose("How should the table be reshaped?", options)?;
        steps.into_iter().try_for_each(|step| self.push(step))
    }

    fn unpivot(&mut self, node: &Node) -> Lowered<()> {
        let nodes = column_nodes(node)
            .into_iter()
            .filter(|column| column.kind != Kind::Unsaid)
            .collect_vec();
        let selection = match nodes[..] {
            [] => Selection::of(self.step.sheet.such(Profile::is_measure)),
            // One name is that of a family, as in "a row for each month".
            [one] if one.kind == Kind::Col && self.step.sheet.column(&one.text).is_none() => self
                .select(
                &[&Node::new(
                    Kind::ColsLike,
                    vec![Node::leaf(Kind::Val, &one.text, one.span.clone())],
                )],
                Profile::any,
            )?,
            _ => self.select(&nodes, Profile::any)?,
        };
        if selection.columns.len() < 2 {
            self.doubt(doubt::GRAVE);
        }
        let is_staying = |name: &str| {
            let is_named = |column: &Profile| column.key == key(name);
            !self.step.sheet.such(is_named).is_empty()
                && !selection.columns.iter().any(|column| is_named(column))
        };
        let mut names = node
            .all(Kind::Name)
            .map(|leaf| self.literal(leaf))
            .filter(|name| !is_staying(name));
        let [name, value] = ["name", "value"]
            .map(|usual| names.next().unwrap_or_else(|| self.new_column_name(usual)));
        self.emit(Unpivot {
            columns: selection.said,
            name,
            value,
            skip_blanks: node.has(Kind::SkipBlanks),
        })
    }
}
