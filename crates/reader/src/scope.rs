//! The tables as the steps so far leave them, and what "it" would mean now.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use itertools::Itertools;
use reins_execution::run;
use reins_intent::{Holds, Names};
use reins_script::sentence::PartKind;
use reins_script::steps::Filter;
use reins_script::{Action, Formula, Problem, Script, Step, Type};
use reins_table::{Column, Table, Tables};

use crate::profile::{Nature, Profile};

/// Steps are tried on this many rows, to learn the columns that they make.
const TRIAL_ROWS: usize = 1000;
/// A request is linked against at most this many tables: the one in view, then the latest.
const MOST_SHEETS: usize = 24;
/// In a table of more columns, those that a step only took rows from are not looked at again.
const WIDE: usize = 50;

#[derive(Debug)]
pub(crate) struct Sheet {
    pub name: String,
    pub columns: Vec<Rc<Profile>>,
    pub height: usize,
    /// The tables that it was made from, by whose names people go on calling it.
    pub sources: Vec<String>,
    positions: HashMap<String, usize>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Scope {
    pub sheets: Vec<Rc<Sheet>>,
    /// The tables last worked on.
    pub current: Vec<String>,
    /// The columns last made or spoken of.
    pub focus: Vec<String>,
    pub script: Script,
    trial: Tables,
    /// Readings of one request share most of their steps, so each step is tried once.
    followers: Rc<RefCell<Vec<(Step, Scope)>>>,
}

impl Sheet {
    fn new(name: &str, columns: Vec<Rc<Profile>>, height: usize) -> Sheet {
        Sheet {
            name: name.to_owned(),
            positions: columns
                .iter()
                .map(|column| column.name.clone())
                .zip(0..)
                .collect(),
            columns,
            height,
            sources: Vec::new(),
        }
    }

    fn of(name: &str, table: &Table) -> Sheet {
        Sheet::new(
            name,
            table
                .columns()
                .iter()
                .map(|column| Rc::new(Profile::of(column)))
                .collect(),
            table.height(),
        )
    }

    /// The sheet of a table that a trial made from these earlier ones.
    fn after(name: &str, table: &Table, earlier: &[&Rc<Sheet>]) -> Sheet {
        let source = |column: &Column| column.selection().map_or(column, |(source, _)| source).id();
        let profile = |column: &Column| {
            let mut namesakes = earlier
                .iter()
                .filter_map(|sheet| Some((sheet, sheet.column(column.name())?)));
            let is_same = |old: &Column| {
                old.id() == column.id() || table.width() > WIDE && source(old) == source(column)
            };
            if let Some((_, same)) = namesakes.clone().find(|(_, old)| is_same(&old.column)) {
                return Rc::clone(same);
            }
            let mut profile = Profile::of(column);
            if let Some((_, whole)) = namesakes.find(|(sheet, _)| sheet.height > TRIAL_ROWS) {
                remember_values(&mut profile, whole);
            }
            Rc::new(profile)
        };
        let height = earlier
            .iter()
            .map(|sheet| sheet.height)
            .find(|height| *height > TRIAL_ROWS)
            .unwrap_or(table.height());
        Sheet {
            sources: earlier
                .iter()
                .flat_map(|sheet| sheet.sources.iter().chain([&sheet.name]))
                .unique()
                .cloned()
                .collect(),
            ..Sheet::new(name, table.columns().iter().map(profile).collect(), height)
        }
    }

    pub fn without(&self, name: &str) -> Sheet {
        Sheet {
            sources: self.sources.clone(),
            ..Sheet::new(
                &self.name,
                self.such(|column| column.name != name),
                self.height,
            )
        }
    }

    pub fn column(&self, name: &str) -> Option<&Rc<Profile>> {
        self.columns.get(*self.positions.get(name)?)
    }

    pub fn such(&self, fits: impl Fn(&Profile) -> bool) -> Vec<Rc<Profile>> {
        self.columns
            .iter()
            .filter(|column| fits(column))
            .cloned()
            .collect()
    }
}

impl Scope {
    pub fn new(tables: &Tables, current: Option<&str>) -> Scope {
        let mut scope = Scope {
            current: current
                .filter(|name| tables.get(name).is_some())
                .map(str::to_owned)
                .into_iter()
                .collect(),
            ..Scope::default()
        };
        for (index, (name, table)) in tables.iter().enumerate() {
            scope.trial.insert(
                name,
                if table.height() > TRIAL_ROWS {
                    table.head(TRIAL_ROWS)
                } else {
                    table.clone()
                },
            );
            if index + MOST_SHEETS >= tables.len() || Some(name) == current {
                scope.sheets.push(Rc::new(Sheet::of(name, table)));
            }
        }
        scope
    }

    /// Tables whose columns also know the values that they had at the start. The last is in view.
    pub fn of_result(result: &Tables, start: &Tables) -> Scope {
        let mut scope = Scope::new(result, result.names().last());
        for sheet in scope.sheets.iter_mut().filter_map(Rc::get_mut) {
            sheet.sources = start
                .names()
                .filter(|name| sheet.name.starts_with(name))
                .map(str::to_owned)
                .collect();
            for column in sheet
                .columns
                .iter_mut()
                .filter_map(Rc::get_mut)
                .filter(|column| !column.is_ordered())
            {
                let namesakes = start
                    .iter()
                    .filter_map(|(_, table)| table.column(&column.name).ok());
                for earlier in namesakes
                    .filter(|earlier| earlier.id() != column.column.id())
                    .map(Profile::of)
                    .collect_vec()
                {
                    remember_values(column, &earlier);
                }
            }
        }
        scope
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.sheets.iter().position(|sheet| sheet.name == name)
    }

    pub fn sheet(&self, name: &str) -> Option<&Rc<Sheet>> {
        self.sheets.get(self.position(name)?)
    }

    /// What the parser is told of the tables.
    pub fn names(&self) -> Names {
        let mut names = Names::default();
        self.add_names(&mut names);
        names
    }

    pub fn add_names(&self, names: &mut Names) {
        for sheet in &self.sheets {
            names.add_table(&sheet.name);
            for column in &sheet.columns {
                let holds = match column.nature {
                    _ if column.is_flag() && column.kind != Type::Integer => Holds::YesNo,
                    Nature::Number | Nature::Amount => Holds::Numbers,
                    Nature::Date | Nature::DateText | Nature::Time => Holds::Dates,
                    Nature::YesNo | Nature::Text => Holds::Text,
                };
                names.add_column(&column.name, holds);
                if holds == Holds::Text {
                    column
                        .values
                        .keys()
                        .for_each(|key| names.add_value(key.clone()));
                }
            }
        }
    }

    pub fn check(&self, steps: &[Step]) -> Result<(), Problem> {
        let script = Script {
            steps: steps.to_vec(),
            lists: self.script.lists.clone(),
            ..Script::default()
        };
        script
            .follow(&self.trial.catalog())
            .1
            .into_iter()
            .next()
            .map_or(Ok(()), Err)
    }

    /// How many rows meet the condition. Of a table that is too long to try, that is not known.
    pub fn count_rows(&self, sheet: &Sheet, condition: &Formula) -> Option<usize> {
        let filter = Filter {
            condition: condition.clone(),
            ..Filter::default()
        };
        let (_, kept) = self.tried(&Step::new(&sheet.name, filter)).pop()?;
        (sheet.height <= TRIAL_ROWS).then_some(kept.height())
    }

    /// The first rows of a table.
    pub fn trial(&self, table: &str) -> Option<&Table> {
        self.trial.get(table)
    }

    pub fn is_taken(&self, table: &str) -> bool {
        self.trial(table).is_some()
    }

    pub fn after(&self, steps: &[Step]) -> Scope {
        steps.iter().fold(self.clone(), |scope, step| {
            let mut followers = scope.followers.borrow_mut();
            if let Some((_, known)) = followers.iter().find(|(own, _)| own == step) {
                return known.clone();
            }
            let mut next = Scope {
                followers: Rc::default(),
                ..scope.clone()
            };
            next.script.steps.push(step.clone());
            next.apply(step);
            followers.push((step.clone(), next.clone()));
            next
        })
    }

    /// Whether the steps of the two come to the same cells. Of tables that are too long to try,
    /// that is not known.
    pub fn has_same_tables(&self, other: &Scope) -> bool {
        let same_cells = |ours: &Column, theirs: &Column| {
            ours.name() == theirs.name()
                && (ours.id() == theirs.id()
                    || ours.text().first_difference(theirs.text()).is_none())
        };
        let has_twin = |(name, ours): (&str, &Table)| {
            other.trial.get(name).is_some_and(|theirs| {
                (ours.height(), ours.width()) == (theirs.height(), theirs.width())
                    && ours
                        .columns()
                        .iter()
                        .zip(theirs.columns())
                        .all(|(ours, theirs)| same_cells(ours, theirs))
            })
        };
        self.sheets.iter().all(|sheet| sheet.height <= TRIAL_ROWS)
            && self.trial.len() == other.trial.len()
            && self.trial.iter().all(has_twin)
    }

    fn apply(&mut self, step: &Step) {
        let read = step.tables_read();
        let made = step.names(PartKind::NewColumn);
        self.focus = if made.is_empty() {
            step.names(PartKind::Column)
        } else {
            made
        };
        let is_test = matches!(step.action, Action::Test(_));
        self.current = step
            .into
            .clone()
            .filter(|_| !is_test)
            .map_or_else(|| step.tables.clone(), |into| vec![into]);
        let written = match &step.action {
            // The whole table stands in for the family of its parts.
            Action::Divide(_) | Action::DivideByConditions(_) => {
                let whole = step.tables.first().and_then(|name| self.trial.get(name));
                self.current
                    .first()
                    .cloned()
                    .zip(whole.cloned())
                    .into_iter()
                    .collect()
            }
            _ => self.tried(step),
        };
        if matches!(step.action, Action::DeleteTable(_) | Action::RenameTable(_)) {
            self.sheets
                .retain(|sheet| !step.tables.contains(&sheet.name));
        }
        for (name, table) in written {
            let earlier: Vec<&Rc<Sheet>> = self
                .sheets
                .iter()
                .filter(|sheet| {
                    if step.into.is_some() {
                        read.contains(&sheet.name) && !is_test
                    } else {
                        sheet.name == name
                    }
                })
                .collect();
            let sheet = Sheet::after(&name, &table, &earlier);
            match self.position(&name) {
                Some(index) => self.sheets[index] = Rc::new(sheet),
                None => self.sheets.push(Rc::new(sheet)),
            }
            self.trial.insert(name, table);
        }
    }

    /// What the step writes. Where the data raises a question, the likeliest answer will do here.
    fn tried(&self, step: &Step) -> Vec<(String, Table)> {
        let steps = vec![Step {
            when: None,
            when_table: None,
            ..step.clone()
        }];
        let mut script = Script {
            steps,
            lists: self.script.lists.clone(),
            ..Script::default()
        };
        for _ in 0..4 {
            match run(&script, &self.trial) {
                Ok(done) => {
                    return done
                        .written
                        .iter()
                        .map(|(name, table)| (name.to_owned(), table.clone()))
                        .collect();
                }
                Err(problems) => match problems
                    .first()
                    .and_then(|problem| problem.step.zip(problem.fixes.first()))
                {
                    Some((at, fix)) => script = script.with_change(at, &fix.change),
                    None => break,
                },
            }
        }
        Vec::new()
    }
}

/// Carries over the values of rows that the column no longer has, or that a trial did not see.
fn remember_values(column: &mut Profile, earlier: &Profile) {
    column.exhaustive &= earlier.exhaustive;
    let values = Rc::make_mut(&mut column.values);
    for (key, spellings) in earlier.values.iter() {
        let known = values.entry(key.clone()).or_default();
        let unseen: Vec<String> = spellings
            .iter()
            .filter(|spelling| !known.contains(spelling))
            .cloned()
            .collect();
        known.extend(unseen);
    }
}
