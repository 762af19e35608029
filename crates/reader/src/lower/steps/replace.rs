//! Replaces whole values, or parts of them. The cells tell which is meant.

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::spelling::read_boolean;
use reins_script::steps::{Pair, Recode, Replace, ReplaceWords};
use reins_script::{Columns, Formula, Function};

use crate::link;
use crate::literal::Quantity;
use crate::lower::families::Selection;
use crate::lower::{Lowering, column_nodes, doubt, option};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

/// The cells of a column that are this value, in all their spellings.
fn spellings(column: &Profile, said: &str) -> Vec<String> {
    let number = Quantity::read(said)
        .filter(|quantity| quantity.unit().is_none() && column.is_number())
        .map(|quantity| quantity.number);
    let is_it = |cell: &&String| {
        cell.trim().eq_ignore_ascii_case(said)
            || number.is_some() && Quantity::read(cell).map(|quantity| quantity.number) == number
            || column.is_flag()
                && !column.is_number()
                && read_boolean(said).is_some()
                && read_boolean(cell) == read_boolean(said)
    };
    let is_marked = (0..column.column.len().min(1000))
        .map(|row| column.column.cell(row).into_owned())
        .filter(|cell| !cell.is_empty() && cell.trim().eq_ignore_ascii_case(said));
    let known = column
        .spellings(said)
        .into_iter()
        .flatten()
        .chain(column.cells.iter().filter(is_it))
        .cloned();
    known.chain(is_marked).unique().collect()
}

impl Lowering<'_> {
    pub(super) fn replace(&mut self, node: &Node) -> Lowered<()> {
        let olds = node
            .all(Kind::Pair)
            .flat_map(|pair| pair.all(Kind::Val))
            .collect_vec();
        let selection = self.columns_to_search(node, &olds)?;
        (self.step.this, self.step.subject) = (
            selection.columns.first().cloned(),
            selection.columns.first().cloned(),
        );
        let is_literal =
            |value: &Node| matches!(value.kind, Kind::Val | Kind::EmptyCell | Kind::Zero);
        if node.has(Kind::Else)
            || !node
                .all(Kind::Pair)
                .filter_map(|pair| option(pair, Kind::To))
                .all(is_literal)
        {
            return self.replace_by_formula(node, &selection);
        }
        if node.has(Kind::WholeWords) {
            let pairs = node.all(Kind::Pair).flat_map(|pair| {
                let to = option(pair, Kind::To).map(|new| self.literal(new));
                pair.all(Kind::Val).map(move |old| Pair {
                    from: old.text.clone(),
                    to: to.clone().unwrap_or_default(),
                })
            });
            return self.emit(ReplaceWords {
                columns: selection.said,
                list: None,
                pairs: pairs.collect(),
            });
        }
        let (mut pairs, mut parts) = (Vec::new(), Vec::new());
        for pair in node.all(Kind::Pair) {
            let new = option(pair, Kind::To).ok_or(Failure::Misread)?;
            for old in pair.children.iter().filter(|old| old.kind != Kind::To) {
                let whole = match old.kind {
                    Kind::EmptyCell => vec![String::new()],
                    _ => self.whole_values(old, &selection)?,
                };
                let to = match new.kind {
                    Kind::Val if whole.is_empty() => self.separator(new),
                    Kind::Val => self.cell_text(
                        new,
                        selection
                            .columns
                            .first()
                            .map(AsRef::as_ref)
                            .filter(|column| column.is_number()),
                    )?,
                    Kind::Zero => "0".to_owned(),
                    _ => String::new(),
                };
                parts.extend(
                    whole
                        .is_empty()
                        .then(|| self.replacement(old, &to, &selection)),
                );
                pairs.extend(whole.into_iter().map(|from| Pair {
                    from,
                    to: to.clone(),
                }));
            }
        }
        pairs = pairs
            .into_iter()
            .unique_by(|pair| pair.from.clone())
            .collect();
        if !pairs.is_empty() {
            self.emit(Recode {
                columns: selection.said.clone(),
                pairs,
                ..Default::default()
            })?;
        }
        parts.into_iter().try_for_each(|part| self.emit(part))
    }

    fn columns_to_search(&mut self, node: &Node, olds: &[&Node]) -> Lowered<Selection> {
        let nodes = column_nodes(node)
            .into_iter()
            .filter(|column| column.kind != Kind::Unsaid)
            .collect_vec();
        let holds_whole = |column: &Profile| {
            olds.iter()
                .any(|old| !spellings(column, &old.text).is_empty())
        };
        let holds_part = |column: &Profile| {
            column.is_text()
                && olds.iter().any(|old| {
                    column.holds_part(&old.text) || column.holds_part(&self.separator(old))
                })
        };
        let holders = [
            self.step.sheet.such(holds_whole),
            self.step.sheet.such(holds_part),
        ]
        .into_iter()
        .find(|holders| !holders.is_empty());
        if !nodes.is_empty() || olds.is_empty() {
            return match (self.select(&nodes, Profile::any), holders) {
                // In "the firm Trakko is now Trakko Express", the noun only says what Trakko is.
                (Err(Failure::Absent { .. }), Some(holders)) if holders.len() == 1 => {
                    self.doubt(doubt::SLIGHT);
                    Ok(Selection::of(holders))
                }
                (selection, _) => selection,
            };
        }
        let holders = holders.ok_or_else(|| self.absent(&olds[0].text))?;
        let each = holders
            .iter()
            .map(|column| (column.name.clone(), vec![Rc::clone(column)]))
            .collect_vec();
        let every = (holders.len() > 1).then(|| ("Wherever it stands".to_owned(), holders));
        self.choose("In which columns?", every.into_iter().chain(each))
            .map(Selection::of)
    }

    /// The cells that an old value stands for, or none if it is a part of cells.
    fn whole_values(&mut self, old: &Node, selection: &Selection) -> Lowered<Vec<String>> {
        let said = self.literal(old);
        let whole = selection
            .columns
            .iter()
            .flat_map(|column| spellings(column, &said))
            .unique()
            .collect_vec();
        let part = self.sign_or_text(old).to_lowercase();
        let cells = || {
            selection
                .columns
                .iter()
                .filter(|column| !column.is_ordered())
                .flat_map(|column| &column.cells)
                .filter(|cell| !whole.contains(cell))
        };
        let is_word_too = cells().any(|cell| {
            cell.to_lowercase()
                .split(|letter: char| !letter.is_alphanumeric())
                .any(|word| word == part)
        });
        if !whole.is_empty() {
            let options = [
                ("Only where it is the whole cell", whole),
                ("Also inside longer texts", Vec::new()),
            ];
            return self.choose(
                &format!("Where should “{said}” be replaced?"),
                options.into_iter().take(1 + usize::from(is_word_too)),
            );
        }
        if selection.columns.iter().any(|column| {
            column.holds_part(&part) && (column.is_text() || Quantity::read(&part).is_none())
        }) {
            return Ok(Vec::new());
        }
        let near = selection
            .columns
            .iter()
            .find_map(|column| link::near_value(&said, column))
            .cloned();
        self.doubt(doubt::SLIGHT);
        Ok(near.unwrap_or_else(|| vec![said]))
    }

    /// A word is replaced as a whole word, in any letter case, if the cells have it as one.
    fn replacement(&self, old: &Node, with: &str, selection: &Selection) -> Replace {
        let find = self.sign_or_text(old);
        let edge = |end: Option<char>| {
            if end.is_some_and(char::is_alphanumeric) {
                r"\b"
            } else {
                ""
            }
        };
        let word = format!(
            "{}{}{}",
            edge(find.chars().next()),
            regex::escape(&find),
            edge(find.chars().next_back())
        );
        let cells = || selection.columns.iter().flat_map(|column| &column.cells);
        let is_word = find.contains(char::is_alphabetic)
            && regex::Regex::new(&format!("(?i){word}"))
                .is_ok_and(|word| cells().any(|cell| word.is_match(cell)));
        let (columns, any_case) = (
            selection.said.clone(),
            find.contains(char::is_alphabetic) && !find.eq_ignore_ascii_case(with),
        );
        match is_word {
            true => Replace {
                pattern: true,
                find: word,
                with: with.replace('$', "$$"),
                columns,
                any_case,
            },
            false => Replace {
                pattern: false,
                find,
                with: with.to_owned(),
                columns,
                any_case,
            },
        }
    }

    fn replace_by_formula(&mut self, node: &Node, selection: &Selection) -> Lowered<()> {
        for column in &selection.columns {
            (self.step.this, self.step.subject) =
                (Some(Rc::clone(column)), Some(Rc::clone(column)));
            let mut arguments = Vec::new();
            for pair in node.all(Kind::Pair) {
                let olds = pair
                    .children
                    .iter()
                    .filter(|old| old.kind != Kind::To)
                    .cloned();
                arguments.push(
                    self.test(&Node::new(
                        Kind::Is,
                        [Node::new(Kind::This, Vec::new())]
                            .into_iter()
                            .chain(olds)
                            .collect(),
                    ))?,
                );
                arguments
                    .push(self.cell_value(option(pair, Kind::To).ok_or(Failure::Misread)?, None)?);
            }
            arguments.push(
                option(node, Kind::Else)
                    .map_or(Ok(column.cell()), |other| self.cell_value(other, None))?,
            );
            self.set_to_formula(
                Columns::named([&column.name]),
                Formula::call(Function::If, arguments),
            )?;
        }
        Ok(())
    }
}
