//! Finds the tables that a step is about.

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::names::{key, name_words, singular};
use reins_intent::{Kind, Node};

use super::{Draft, Lowering, doubt};
use crate::link::{self, Fit};
use crate::refusal::{Failure, Lowered};
use crate::scope::Sheet;

impl Lowering<'_> {
    /// Starts a step on the tables that it names, or else on the one that has its columns and values.
    pub fn begin_step(&mut self, node: &Node, clause: &Node) -> Lowered<()> {
        let of_two = matches!(
            node.kind,
            Kind::Join
                | Kind::Append
                | Kind::Combine
                | Kind::Compare
                | Kind::Reconcile
                | Kind::Categorise
                | Kind::JoinByDate
        );
        let needs_none = matches!(
            node.kind,
            Kind::Undo
                | Kind::Instead
                | Kind::Also
                | Kind::Nothing
                | Kind::NeedsKnowledge
                | Kind::NotTableWork
                | Kind::NoSuchStep
                | Kind::Generate
                | Kind::CreateTable
        );
        let mut sheets = if of_two || needs_none {
            Vec::new()
        } else {
            self.named_tables(node)?
        };
        // The table of a lookup such as "found in depots" is not the step's own.
        let looked_in = node
            .walk()
            .into_iter()
            .filter(|inner| inner.kind == Kind::FoundIn)
            .flat_map(|inner| inner.all(Kind::Table))
            .collect_vec();
        sheets.retain(|sheet| {
            !looked_in.iter().any(|leaf| {
                link::tables(&leaf.text, &self.scope)
                    .iter()
                    .all(|other| other.name == sheet.name)
                    && !link::tables(&leaf.text, &self.scope).is_empty()
            })
        });
        if let [named] = &sheets[..] {
            // People go on calling a joined table by the name of its source.
            let made = self
                .current_sheets()
                .into_iter()
                .find(|sheet| sheet.sources.contains(&named.name));
            let is_about_table = matches!(
                node.kind,
                Kind::DeleteTable | Kind::RenameTable | Kind::CopyTable
            );
            if let Some(made) =
                made.filter(|made| !is_about_table && linked(node, made) > linked(node, named))
            {
                sheets = vec![made];
            }
        }
        if sheets.is_empty() {
            let names_own = node.kind == Kind::Test && node.has(Kind::Of);
            sheets = self.likeliest_tables(node, clause, of_two || needs_none || names_own)?;
        }
        self.step = Draft {
            tables: sheets.iter().map(|sheet| sheet.name.clone()).collect(),
            ..Draft::on(&sheets[0])
        };
        Ok(())
    }

    pub(super) fn current_sheets(&self) -> Vec<Rc<Sheet>> {
        self.scope
            .current
            .iter()
            .filter_map(|name| self.scope.sheet(name))
            .cloned()
            .collect()
    }

    /// The tables that no step of the script made.
    pub(super) fn given_sheets(&self) -> Vec<Rc<Sheet>> {
        let is_given = |sheet: &&Rc<Sheet>| self.request.start.sheet(&sheet.name).is_some();
        self.scope.sheets.iter().filter(is_given).cloned().collect()
    }

    /// The tables that a node's children name, in their order.
    pub(super) fn named_tables(&mut self, node: &Node) -> Lowered<Vec<Rc<Sheet>>> {
        let mut sheets = Vec::new();
        let of_columns = node
            .all(Kind::Of)
            .map(|column| &column.children[1])
            .filter(|_| node.kind != Kind::Test);
        for child in node.children.iter().chain(of_columns) {
            match child.kind {
                Kind::AllTables => sheets.extend(self.given_sheets()),
                Kind::OtherTable => {
                    let known = sheets
                        .first()
                        .cloned()
                        .or_else(|| self.current_sheets().into_iter().next());
                    sheets.push(self.other_table(known.as_ref().ok_or(Failure::Misread)?)?);
                }
                Kind::Table => sheets.extend(self.table(child)?),
                _ => {}
            }
        }
        Ok(sheets
            .into_iter()
            .unique_by(|sheet| sheet.name.clone())
            .collect())
    }

    /// Words that name no table are taken for a loose name of the one that is meant anyway.
    pub(super) fn table(&mut self, leaf: &Node) -> Lowered<Vec<Rc<Sheet>>> {
        let found = link::tables(&leaf.text, &self.scope);
        if found.is_empty() && self.scope.sheets.len() > 1 {
            self.doubt(doubt::SLIGHT);
        }
        if found.len() < 2 || singular(&key(&leaf.text)) != key(&leaf.text) {
            return Ok(found);
        }
        let options = found
            .into_iter()
            .map(|sheet| (sheet.name.clone(), vec![sheet]));
        self.choose(
            &format!("Which table do you mean by “{}”?", leaf.text),
            options,
        )
    }

    pub(super) fn other_table(&mut self, known: &Sheet) -> Lowered<Rc<Sheet>> {
        let mut others = self.given_sheets();
        others.retain(|sheet| sheet.name != known.name && !known.sources.contains(&sheet.name));
        if others.is_empty() {
            return Err(Failure::cannot(
                "That needs a second table. Add its file first.",
            ));
        }
        self.choose(
            "Which other table do you mean?",
            others.into_iter().map(|sheet| (sheet.name.clone(), sheet)),
        )
    }

    fn likeliest_tables(
        &mut self,
        node: &Node,
        clause: &Node,
        any_will_do: bool,
    ) -> Lowered<Vec<Rc<Sheet>>> {
        let current = self.current_sheets();
        // The table of a lookup such as "not in loans" is not the step's own.
        let looked_in = node
            .walk()
            .into_iter()
            .filter(|inner| matches!(inner.kind, Kind::FoundIn | Kind::Target));
        let looked_in = looked_in
            .flat_map(|inner| inner.all(Kind::Table))
            .flat_map(|leaf| link::tables(&leaf.text, &self.scope))
            .collect_vec();
        let said = self
            .request
            .text
            .get(clause.span.clone())
            .unwrap_or_default();
        let mut said = name_words(said)
            .iter()
            .map(|word| singular(word))
            .collect_vec();
        // The "shop" of "shop id" names no table.
        for leaf in node
            .walk()
            .into_iter()
            .filter(|leaf| matches!(leaf.kind, Kind::Col | Kind::Val | Kind::Name))
        {
            for word in name_words(&leaf.text).iter().filter(|_| {
                leaf.kind != Kind::Col
                    || self
                        .scope
                        .sheets
                        .iter()
                        .any(|sheet| !link::columns(&leaf.text, sheet).is_empty())
            }) {
                if let Some(at) = said.iter().position(|own| *own == singular(word)) {
                    said.remove(at);
                }
            }
        }
        let has_steps = self.scope.script.steps.len() > self.request.waiting.script.steps.len();
        let rank = |sheet: &&Rc<Sheet>| {
            let is_current = current.iter().any(|own| own.name == sheet.name);
            let is_source = current
                .iter()
                .any(|own| own.name != sheet.name && own.sources.contains(&sheet.name));
            let is_said = !is_source
                && name_words(&sheet.name)
                    .iter()
                    .all(|word| said.contains(&singular(word)));
            let is_apart = !looked_in.iter().any(|other| other.name == sheet.name);
            // What an earlier clause made is meant, even if its source has a name more exactly.
            let links = if is_current && has_steps {
                self.loosely_linked(node, sheet)
            } else {
                linked(node, sheet)
            };
            (is_apart, links, is_said, is_current)
        };
        let best = self
            .scope
            .sheets
            .iter()
            .max_set_by_key(rank)
            .into_iter()
            .cloned()
            .collect_vec();
        if best.len() == 1
            || best
                .iter()
                .all(|sheet| self.scope.current.contains(&sheet.name))
                && !best.is_empty()
        {
            return Ok(best);
        }
        if any_will_do {
            return Ok(best.into_iter().take(1).collect()).and_then(non_empty);
        }
        let every = (
            if best.len() == 2 {
                "Both"
            } else {
                "All of them"
            }
            .to_owned(),
            best.clone(),
        );
        let each = best
            .into_iter()
            .map(|sheet| (sheet.name.clone(), vec![sheet]));
        self.choose("Which table do you mean?", each.chain([every]))
            .and_then(non_empty)
    }

    /// Like [`linked`], where any link is as good as an exact one, and any name may mean a summary's figure.
    fn loosely_linked(&self, node: &Node, sheet: &Sheet) -> usize {
        let is_summary = self.last_summary().is_some()
            && matches!(
                node.kind,
                Kind::Sort | Kind::Top | Kind::Keep | Kind::Remove | Kind::Set | Kind::Rename
            );
        let score = |leaf: &&Node| match leaf.kind {
            Kind::Col if is_summary || !link::columns(&leaf.text, sheet).is_empty() => 3,
            _ => link_score(leaf, sheet),
        };
        node.walk().iter().map(score).sum()
    }
}

fn non_empty(sheets: Vec<Rc<Sheet>>) -> Lowered<Vec<Rc<Sheet>>> {
    if sheets.is_empty() {
        Err(Failure::Misread)
    } else {
        Ok(sheets)
    }
}

/// How well a table has the columns and values that a node speaks of.
pub(super) fn linked(node: &Node, sheet: &Sheet) -> usize {
    node.walk().iter().map(|leaf| link_score(leaf, sheet)).sum()
}

fn link_score(leaf: &Node, sheet: &Sheet) -> usize {
    match leaf.kind {
        Kind::Col => match link::columns(&leaf.text, sheet).first() {
            Some((Fit::Exact | Fit::Inflected | Fit::Respelt, _)) => 3,
            Some(_) => 2,
            None => 0,
        },
        Kind::Val => usize::from(
            sheet
                .columns
                .iter()
                .any(|column| !column.is_ordered() && column.spellings(&leaf.text).is_some()),
        ),
        _ => 0,
    }
}
