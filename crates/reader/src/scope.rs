//! The tables as the steps so far leave them, and what "it" would mean now.

use std::rc::Rc;

use foldhash::HashMap;
use itertools::Itertools;
use reins_execution::run;
use reins_script::sentence::PartKind;
use reins_script::steps::Filter;
use reins_script::{Action, Formula, Problem, Script, Step};
use reins_table::{Column, Table, Tables};

use crate::effort::Effort;
use crate::profile::Profile;

/// Steps are tried on this many rows, to learn the columns that they make.
const TRIAL_ROWS: usize = 1000;
/// A request is linked against at most this many tables: the one in view, then the latest.
const MOST_SHEETS: usize = 24;
/// In a table of more columns, those that a step only took rows from are not looked at again.
const WIDE: usize = 50;
/// The effort, for each column, of checking a step and of running it.
const CHECK: usize = 100;
const TRIAL: usize = 3000;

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
    pub effort: Effort,
    trial: Tables,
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
    fn after(name: &str, table: &Table, earlier: &[&Rc<Sheet>], effort: &Effort) -> Sheet {
        let source = |column: &Column| column.selection().map_or(column, |(source, _)| source).id();
        let profile = |column: &Column| {
            let mut namesakes = earlier
                .iter()
                .filter_map(|sheet| Some((sheet, sheet.shared(column.name())?)));
            let is_same = |old: &Column| {
                old.id() == column.id() || table.width() > WIDE && source(old) == source(column)
            };
            if let Some((_, same)) = namesakes.clone().find(|(_, old)| is_same(&old.column)) {
                return Rc::clone(same);
            }
            effort.spend(CHECK * column.len());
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

    fn shared(&self, name: &str) -> Option<&Rc<Profile>> {
        self.columns.get(*self.positions.get(name)?)
    }

    pub fn column(&self, name: &str) -> Option<&Profile> {
        self.shared(name).map(Rc::as_ref)
    }

    pub fn such(&self, fits: impl Fn(&Profile) -> bool) -> Vec<&Profile> {
        self.columns
            .iter()
            .map(Rc::as_ref)
            .filter(|column| fits(column))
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

    pub fn position(&self, name: &str) -> Option<usize> {
        self.sheets.iter().position(|sheet| sheet.name == name)
    }

    fn width(&self) -> usize {
        self.trial.iter().map(|(_, table)| table.width()).sum()
    }

    pub fn check(&self, steps: &[Step]) -> Result<(), Problem> {
        self.effort.spend(CHECK * self.width() * steps.len());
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

    /// Whether no row meets the condition. Of a table that is too long to try, that is not known.
    pub fn finds_no_row(&self, sheet: &Sheet, condition: &Formula) -> bool {
        let filter = Filter {
            condition: condition.clone(),
            ..Filter::default()
        };
        self.effort.spend(TRIAL * condition.columns().len());
        (1..=TRIAL_ROWS).contains(&sheet.height)
            && self
                .tried(&Step::new(&sheet.name, filter))
                .first()
                .is_some_and(|(_, table)| table.height() == 0)
    }

    pub fn is_taken(&self, table: &str) -> bool {
        self.trial.get(table).is_some()
    }

    pub fn after(&self, steps: &[Step]) -> Scope {
        let mut scope = self.clone();
        for step in steps {
            scope.script.steps.push(step.clone());
            scope.apply(step);
        }
        scope
    }

    fn apply(&mut self, step: &Step) {
        self.effort.spend(TRIAL * self.width());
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
            let sheet = Sheet::after(&name, &table, &earlier, &self.effort);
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

/// The trial saw only the first rows, so the values of the later ones are carried over.
fn remember_values(column: &mut Profile, earlier: &Profile) {
    column.exhaustive = false;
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
