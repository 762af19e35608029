//! Steps that match the rows of two tables.

use std::rc::Rc;

use foldhash::HashSet;
use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::steps::{
    Compare, DateWindow, FuzzyJoin, Join, JoinKind, Key, Matches, Reconcile,
};
use reins_script::{Columns, Formula, Function};

use crate::link;
use crate::lower::tables::linked;
use crate::lower::{Draft, Lowering, children_in, doubt, option};
use crate::period::{TimeUnit, duration};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};
use crate::scope::Sheet;

/// Of each table, no more columns than this are tried as keys.
const MOST_KEYS: usize = 60;

/// The pairs of columns that could be a key, if the likeliest is not far likelier.
pub(in crate::lower) fn likely_keys(left: &[Rc<Profile>], right: &[Rc<Profile>]) -> Vec<Key> {
    let pairs = left
        .iter()
        .take(MOST_KEYS)
        .cartesian_product(right.iter().take(MOST_KEYS));
    let ranked = pairs
        .map(|(a, b)| (key_score(a, b), a, b))
        .filter(|(score, ..)| *score > 0)
        .sorted_by_key(|(score, ..)| std::cmp::Reverse(*score))
        .collect_vec();
    ranked
        .iter()
        .filter(|(score, ..)| score + 40 > ranked[0].0)
        .map(|(_, a, b)| Key::new(&a.name, &b.name))
        .collect()
}

/// Shared values count, more so if they tell rows apart, and so do like names.
fn key_score(a: &Profile, b: &Profile) -> usize {
    let values = |column: &Profile| {
        column
            .cells
            .iter()
            .map(|cell| cell.trim().to_lowercase())
            .collect::<HashSet<String>>()
    };
    let shared =
        100 * values(a).intersection(&values(b)).count() / a.distinct().min(b.distinct()).max(1);
    let is_key = [a, b]
        .iter()
        .any(|column| column.distinct() * 10 >= column.cells.len() * 9);
    let by_name = match () {
        () if a.key == b.key => 60,
        () if a.words.iter().all(|word| b.words.contains(word))
            || b.words.iter().all(|word| a.words.contains(word)) =>
        {
            30
        }
        () => 0,
    };
    let is_chance = a.is_measure() || b.is_measure() || a.is_flag();
    match (shared, by_name) {
        (0..30, 0) => 0,
        (_, 0) if is_chance => 0,
        _ => {
            (shared + by_name + 30 * usize::from(a.is_identifier() && by_name > 0))
                / if is_key && !is_chance { 1 } else { 2 }
        }
    }
}

impl Lowering<'_> {
    /// The table that receives, and the other.
    pub(super) fn two_tables(&mut self, node: &Node) -> Lowered<[Rc<Sheet>; 2]> {
        let mut named = self.named_tables(node)?;
        let own = Rc::clone(&self.step.sheet);
        // An earlier join's result goes by the name of its first table.
        if let Some(source) = named.iter_mut().find(|sheet| {
            own.sources.contains(&sheet.name) && self.scope.current.contains(&own.name)
        }) {
            *source = Rc::clone(&own);
        }
        let mut pair = match &named[..] {
            [first, second, ..] => [Rc::clone(first), Rc::clone(second)],
            [other] if other.name != own.name && !self.scope.current.is_empty() => {
                [own, Rc::clone(other)]
            }
            [other] => [self.other_table(other)?, Rc::clone(other)],
            [] => [Rc::clone(&own), self.other_table(&own)?],
        };
        if let Some(bring) = node.child(Kind::Bring)
            && linked(bring, &pair[0]) > linked(bring, &pair[1])
        {
            pair.reverse();
        }
        self.step = Draft {
            when: self.step.when.clone(),
            ..Draft::on(&pair[0])
        };
        Ok(pair)
    }

    pub(in crate::lower) fn keys(&mut self, node: &Node, other: &Rc<Sheet>) -> Lowered<Vec<Key>> {
        let own = Rc::clone(&self.step.sheet);
        let best = |leaf: Option<&Node>, sheet: &Sheet| {
            let leaf = leaf.and_then(|leaf| {
                leaf.walk()
                    .into_iter()
                    .find(|inner| inner.kind == Kind::Col)
            });
            let links = leaf
                .map(|leaf| link::columns(&leaf.text, sheet))
                .unwrap_or_default();
            links
                .iter()
                .filter(|(fit, _)| *fit == links[0].0)
                .map(|(_, column)| Rc::clone(column))
                .collect_vec()
        };
        let mut sides = Vec::new();
        for on in node.all(Kind::On) {
            let (first, last) = (on.children.first(), on.children.last());
            let ways = [
                (best(first, &own), best(last, other)),
                (best(last, &own), best(first, other)),
            ];
            let found = ways.into_iter().rev().max_by_key(|(ours, theirs)| {
                usize::from(!ours.is_empty()) + usize::from(!theirs.is_empty())
            });
            match found.filter(|(ours, theirs)| !ours.is_empty() || !theirs.is_empty()) {
                Some(found) => sides.push(found),
                None => self.doubt(if on.children[0].kind == Kind::Col {
                    doubt::REAL
                } else {
                    1.0
                }),
            }
        }
        if sides.is_empty() {
            sides.push((Vec::new(), Vec::new()));
        }
        let is_exact = |column: &Profile| {
            (node.walk().iter()).any(|leaf| reins_intent::names::key(&leaf.text) == column.key)
        };
        let mut keys = Vec::new();
        for (ours, theirs) in sides {
            let options = match (&ours[..], &theirs[..]) {
                // A loose name may have found a column with none of the same values.
                ([one], [theirs]) => Some(likely_keys(&ours, &other.columns))
                    .filter(|likely| {
                        key_score(one, theirs) == 0 && !likely.is_empty() && !is_exact(theirs)
                    })
                    .unwrap_or_else(|| vec![Key::new(&one.name, &theirs.name)]),
                _ => likely_keys(
                    if ours.is_empty() { &own.columns } else { &ours },
                    if theirs.is_empty() {
                        &other.columns
                    } else {
                        &theirs
                    },
                ),
            };
            if options.is_empty() {
                return Err(Failure::Unsuited(format!(
                    "I see no column that {} and {} share. Say which columns to match on.",
                    own.name, other.name
                )));
            }
            let label = |key: &Key| {
                key.other.as_ref().map_or_else(
                    || key.column.clone(),
                    |other| format!("{} with {other}", key.column),
                )
            };
            keys.push(self.choose(
                "Which columns should the rows be matched on?",
                options.into_iter().map(|key| (label(&key), key)),
            )?);
        }
        Ok(keys
            .into_iter()
            .unique_by(|key| key.column.clone())
            .collect())
    }

    pub(super) fn join(&mut self, node: &Node) -> Lowered<()> {
        let named = self.named_tables(node)?;
        let [own, other] = self.two_tables(node)?;
        self.join_one(node, &own, &other)?;
        for further in named.iter().skip(2) {
            self.join_one(node, &Rc::clone(&self.step.sheet), further)?;
        }
        match option(node, Kind::Where) {
            Some(test) => self.filter(&Node::new(Kind::Keep, vec![test.clone()])),
            None => Ok(()),
        }
    }

    fn join_one(&mut self, node: &Node, own: &Rc<Sheet>, other: &Rc<Sheet>) -> Lowered<()> {
        let said = children_in(node, &["Joining"])
            .next()
            .map(|kind| join_kind(kind.kind));
        let on = if said == Some(JoinKind::Cross) {
            Vec::new()
        } else {
            self.keys(node, other)?
        };
        self.step.sheet = Rc::clone(other);
        let columns = node
            .child(Kind::Bring)
            .map(|bring| self.selection(bring, Profile::any))
            .transpose()?
            .map_or(Columns::All, |selection| selection.said);
        (self.step.sheet, self.step.subject) = (Rc::clone(own), None);
        let (other, brought) = (
            other.name.clone(),
            if let Columns::Named(names) = &columns {
                names.clone()
            } else {
                Vec::new()
            },
        );
        if node.has(Kind::Fuzzy) {
            return self.emit(FuzzyJoin {
                other,
                on,
                matched_only: said == Some(JoinKind::Inner),
                columns,
                ..Default::default()
            });
        }
        self.emit(Join {
            other,
            on,
            kind: said.unwrap_or_default(),
            columns,
            ..Default::default()
        })?;
        if said.is_none() && brought.is_empty() {
            self.leave_open("kind");
        }
        if said.is_none() || !brought.is_empty() {
            self.leave_open("matches");
        }
        self.focus = brought;
        Ok(())
    }

    pub(in crate::lower) fn looked_in(&mut self, test: &Node) -> Lowered<Rc<Sheet>> {
        let own = Rc::clone(&self.step.sheet);
        let named = self
            .named_tables(test)?
            .into_iter()
            .find(|sheet| sheet.name != own.name);
        named.map_or_else(|| self.other_table(&own), Ok)
    }

    /// Keeps the rows that have a match in another table, or those that have none.
    pub(super) fn keep_matched(&mut self, test: &Node, matched: bool) -> Lowered<()> {
        let other = self.looked_in(test)?;
        let on = self.keys(test, &other)?;
        self.emit(Join {
            other: other.name.clone(),
            on,
            kind: if matched {
                JoinKind::Semi
            } else {
                JoinKind::Anti
            },
            ..Default::default()
        })
    }

    /// Whether a row has a match, as a condition: a lookup brings a column that only such rows have filled.
    pub(in crate::lower) fn found_test(&mut self, test: &Node) -> Lowered<Formula> {
        let other = self.looked_in(test)?;
        let on = self.keys(test, &other)?;
        let is_key = |column: &Profile| {
            on.iter()
                .any(|key| *key.other.as_ref().unwrap_or(&key.column) == column.name)
        };
        let witness = other.such(|column| {
            !column.has_blanks && !is_key(column) && self.step.sheet.column(&column.name).is_none()
        });
        let name = witness.first().ok_or(Failure::Misread)?.name.clone();
        self.prepare(Join {
            other: other.name.clone(),
            on,
            columns: Columns::named([&name]),
            matches: Matches::First,
            ..Default::default()
        })?;
        self.step.scaffolding.push(name.clone());
        Ok(Formula::column(name).then(Function::NotBlank, []))
    }

    pub(super) fn compare_tables(&mut self, node: &Node) -> Lowered<()> {
        let [own, other] = self.two_tables(node)?;
        if node.kind == Kind::Compare {
            let on = self.keys(node, &other)?;
            return self.emit(Compare {
                other: other.name.clone(),
                on,
            });
        }
        let said = node
            .all(Kind::On)
            .flat_map(|on| &on.children)
            .map(|leaf| leaf.text.as_str())
            .collect_vec();
        let mut pick = |sheet: &Sheet, want: fn(&Profile) -> bool, what: &str| {
            let named = said
                .iter()
                .flat_map(|said| link::columns(said, sheet))
                .map(|(_, column)| column)
                .find(|column| want(column));
            self.pick(
                &format!("Which column of {} holds the {what}?", sheet.name),
                named.map_or_else(|| sheet.such(want), |column| vec![column]),
            )
            .map(|column| column.name.clone())
        };
        let amounts = Key::new(
            &pick(&own, Profile::is_measure, "amounts")?,
            &pick(&other, Profile::is_measure, "amounts")?,
        );
        let date = match option(node, Kind::Within)
            .map(|leaf| duration(&leaf.text).or_else(|| duration(&format!("{} days", leaf.text))))
        {
            Some(Some((length, unit @ (TimeUnit::Day | TimeUnit::Week)))) => {
                let dates = Key::new(
                    &pick(&own, Profile::is_date, "dates")?,
                    &pick(&other, Profile::is_date, "dates")?,
                );
                DateWindow::Within {
                    column: dates.column,
                    other: dates.other,
                    days: length.unsigned_abs() as usize
                        * if unit == TimeUnit::Week { 7 } else { 1 },
                }
            }
            Some(_) => return Err(Failure::Misread),
            None => DateWindow::Any,
        };
        self.emit(Reconcile {
            other: other.name.clone(),
            amount: amounts.column,
            other_amount: amounts.other,
            date,
            ..Default::default()
        })
    }
}

pub(in crate::lower) fn join_kind(kind: Kind) -> JoinKind {
    match kind {
        Kind::Inner => JoinKind::Inner,
        Kind::Full => JoinKind::Full,
        Kind::KeepAllSecond => JoinKind::Right,
        Kind::Cross => JoinKind::Cross,
        _ => JoinKind::Left,
    }
}
