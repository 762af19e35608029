//! Finds the columns of a list, a range or a family such as "the month columns".

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::names::{key, name_words, singular};
use reins_intent::{Kind, Node};
use reins_script::sentence::PartKind;
use reins_script::{Action, Columns, Step};

use super::columns::{Want, narrowed};
use super::{Lowering, column_nodes, doubt};
use crate::link;
use crate::literal::count;
use crate::period::{month, weekday};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

/// Some columns, and how a step says them.
pub(crate) struct Selection {
    pub said: Columns,
    pub columns: Vec<Rc<Profile>>,
}

impl Selection {
    pub fn of(columns: Vec<Rc<Profile>>) -> Selection {
        let columns = columns
            .into_iter()
            .unique_by(|column| column.name.clone())
            .collect_vec();
        Selection {
            said: Columns::named(columns.iter().map(|column| &column.name)),
            columns,
        }
    }

    pub fn names(&self) -> Vec<String> {
        self.columns
            .iter()
            .map(|column| column.name.clone())
            .collect()
    }

    /// Whether the words gave a class of columns, and not each one.
    pub fn is_sweeping(&self) -> bool {
        matches!(self.said, Columns::All | Columns::Except(_))
    }
}

impl Lowering<'_> {
    /// The columns among a node's children, or every column if there are none.
    pub fn selection(&mut self, node: &Node, want: Want) -> Lowered<Selection> {
        self.select(&column_nodes(node), want)
    }

    pub fn select(&mut self, nodes: &[&Node], want: Want) -> Lowered<Selection> {
        let sheet = Rc::clone(&self.step.sheet);
        let whole = |said: Columns, fits: &dyn Fn(&Profile) -> bool| {
            Ok(Selection {
                said,
                columns: sheet.such(fits),
            })
        };
        let (exceptions, listed): (Vec<&Node>, Vec<&Node>) =
            nodes.iter().partition(|node| node.kind == Kind::Except);
        let mut left_out = Vec::new();
        for exception in exceptions {
            left_out.extend(self.selection(exception, Profile::any)?.names());
        }
        match listed.iter().map(|node| node.kind).collect_vec()[..] {
            [] | [Kind::AllCols] if left_out.is_empty() => {
                return whole(Columns::All, &Profile::any);
            }
            [] | [Kind::AllCols] => {
                return whole(Columns::Except(left_out.clone()), &|column| {
                    !left_out.contains(&column.name)
                });
            }
            [Kind::TextCols] if left_out.is_empty() => {
                return whole(Columns::Texts, &Profile::is_text);
            }
            _ => {}
        }
        let mut columns = Vec::new();
        for node in listed {
            columns.extend(self.columns(node, want)?);
        }
        columns.retain(|column| !left_out.contains(&column.name));
        if columns.is_empty() {
            Err(Failure::Misread)
        } else {
            Ok(Selection::of(columns))
        }
    }

    fn columns(&mut self, node: &Node, want: Want) -> Lowered<Vec<Rc<Profile>>> {
        let sheet = Rc::clone(&self.step.sheet);
        let said = node
            .children
            .first()
            .map_or("", |child| child.text.as_str());
        let columns = match node.kind {
            Kind::AllCols => sheet.such(Profile::any),
            Kind::NumberCols => sheet.such(Profile::is_measure),
            Kind::TextCols => sheet.such(Profile::is_text),
            Kind::DateCols => sheet.such(Profile::is_date),
            Kind::ColsLike => self.family(said),
            Kind::ColsStarting => {
                sheet.such(|column| column.name.to_lowercase().starts_with(&said.to_lowercase()))
            }
            Kind::ColsEnding => {
                sheet.such(|column| column.name.to_lowercase().ends_with(&said.to_lowercase()))
            }
            Kind::FirstCols => sheet
                .columns
                .iter()
                .take(count(said).ok_or(Failure::Misread)?)
                .cloned()
                .collect(),
            Kind::LastCols => sheet
                .columns
                .iter()
                .tail(count(said).ok_or(Failure::Misread)?)
                .cloned()
                .collect(),
            Kind::ColRange => {
                let mut ends = Vec::new();
                for end in &node.children {
                    let name = self.column(end, Profile::any)?.name.clone();
                    ends.extend(sheet.columns.iter().position(|column| column.name == name));
                }
                let (first, last) = ends
                    .into_iter()
                    .minmax()
                    .into_option()
                    .ok_or(Failure::Misread)?;
                sheet.columns[first..=last].to_vec()
            }
            Kind::Originals => {
                let sources = self
                    .scope
                    .script
                    .steps
                    .iter()
                    .rev()
                    .map(sources_of)
                    .find(|names| !names.is_empty());
                sources
                    .unwrap_or_default()
                    .iter()
                    .filter_map(|name| sheet.column(name))
                    .cloned()
                    .collect()
            }
            Kind::It if self.focus.len() > 1 => narrowed(self.focused(), want),
            Kind::Col if singular(&key(&node.text)) != key(&node.text) => {
                return self.plural(node, want);
            }
            _ => vec![self.column(node, want)?],
        };
        match columns.is_empty() {
            true if said.is_empty() => Err(Failure::Misread),
            true => Err(self.absent(said)),
            false => Ok(columns),
        }
    }

    /// "The dates" may be all of them, or one.
    fn plural(&mut self, leaf: &Node, want: Want) -> Lowered<Vec<Rc<Profile>>> {
        let mut linked = self.linked_columns(&leaf.text, want);
        if linked.is_empty() {
            linked = self.calendar_columns(&leaf.text);
        }
        if linked.len() < 2 {
            return Ok(vec![self.column(leaf, want)?]);
        }
        let all = (
            reins_script::wording::listed(linked.iter().map(|column| &column.name)),
            linked.clone(),
        );
        let each = linked
            .into_iter()
            .map(|column| (column.name.clone(), vec![column]));
        self.choose(
            &format!("Which columns do you mean by “{}”?", leaf.text),
            [all].into_iter().chain(each),
        )
    }

    fn family(&mut self, said: &str) -> Vec<Rc<Profile>> {
        let sheet = Rc::clone(&self.step.sheet);
        let part = singular(&key(said));
        let holding = sheet.such(|column| !part.is_empty() && column.key.contains(&part));
        let linked = link::columns(said, &sheet)
            .into_iter()
            .map(|(_, column)| column)
            .collect_vec();
        let several = [self.calendar_columns(said), holding.clone(), linked.clone()]
            .into_iter()
            .find(|found| found.len() > 1);
        several.unwrap_or_else(|| {
            self.doubt(doubt::REAL);
            [holding, linked]
                .into_iter()
                .find(|found| !found.is_empty())
                .unwrap_or_else(|| sheet.such(Profile::is_measure))
        })
    }

    /// The columns that are named after months, years, quarters or days, if the words say which.
    fn calendar_columns(&self, said: &str) -> Vec<Rc<Profile>> {
        use crate::period::TimeUnit;
        let unit = name_words(said)
            .iter()
            .find_map(|word| TimeUnit::named(&singular(word)));
        self.step.sheet.such(|column| {
            let words = name_words(&column.name);
            let is_year = |word: &String| {
                word.parse()
                    .is_ok_and(|year: u32| (1800..2200).contains(&year))
            };
            let is_numbered = |letters: &[&str]| {
                words.iter().tuple_windows().any(|(word, number)| {
                    letters.contains(&word.as_str()) && count(number).is_some()
                })
            };
            match unit {
                Some(TimeUnit::Year) => words.iter().any(is_year),
                Some(TimeUnit::Quarter) => is_numbered(&["q", "qtr", "quarter"]),
                Some(TimeUnit::Month) => {
                    words.iter().any(|word| month(word).is_some())
                        || is_numbered(&["m", "month"])
                        || words.len() == 2 && is_year(&words[0]) && count(&words[1]).is_some()
                }
                Some(TimeUnit::Week) => is_numbered(&["w", "wk", "week"]),
                Some(TimeUnit::Day) => {
                    words.iter().any(|word| weekday(word).is_some()) || is_numbered(&["d", "day"])
                }
                _ => false,
            }
        })
    }
}

/// The columns that a step made new ones from.
fn sources_of(step: &Step) -> Vec<String> {
    match &step.action {
        Action::AddColumn(add) => add
            .formula
            .columns()
            .into_iter()
            .map(str::to_owned)
            .collect(),
        Action::Split(split) => vec![split.column.clone()],
        Action::Indicators(indicators) => vec![indicators.column.clone()],
        _ if step.names(PartKind::NewColumn).is_empty() => Vec::new(),
        _ => step.names(PartKind::Column),
    }
}
