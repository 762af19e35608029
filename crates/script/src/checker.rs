//! The static checker: follows tables, columns and types through a script by lowering each step.

use crate::limits::MOST_COLUMNS;
use crate::lowering::{Ending, Lowering};
use crate::plan::{Op, Plan, Set};
use crate::sentence::PartKind;
use crate::steps::Reads;
use crate::wording::counted;
use crate::{Catalog, Code, Formula, Function, Lists, Problem, Schema, Script, Step};

const MOST_STEPS: usize = 5_000;
/// For one step. Dividing each table of a family doubles them, so a short script could ask for any number.
const MOST_WRITES: usize = 2_000;

/// A script that has passed the checker. Only such a script can be run.
#[derive(Debug, Clone, Copy)]
pub struct CheckedScript<'a>(&'a Script);

/// One step as primitives, for the tables as they are at that point.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Lowered {
    pub writes: Vec<(Option<Guard>, Write)>,
    /// A name for all the tables written.
    pub family: Option<String>,
}

/// A plan whose one cell says whether the write happens.
#[derive(Debug, Clone, PartialEq)]
pub struct Guard(pub Plan);

/// What a step does to one table of the catalog.
#[derive(Debug, Clone, PartialEq)]
pub enum Write {
    Table {
        name: String,
        plan: Plan,
    },
    /// A table for each value of the column, named `family_value`.
    Divide {
        family: String,
        plan: Plan,
        column: String,
    },
    Delete(String),
}

impl<'a> CheckedScript<'a> {
    /// The script, which cannot change while it counts as checked.
    pub fn script(self) -> &'a Script {
        self.0
    }
}

impl Script {
    /// Reports every problem at once. A step on columns that depend on the data waits for the run.
    pub fn check(&self, catalog: &Catalog) -> Result<CheckedScript<'_>, Vec<Problem>> {
        let (_, problems) = self.follow(catalog);
        if problems.is_empty() {
            Ok(CheckedScript(self))
        } else {
            Err(problems)
        }
    }

    /// Refuses a script with too many steps.
    pub fn allow_length(&self) -> Result<(), Problem> {
        if self.steps.len() <= MOST_STEPS {
            return Ok(());
        }
        let message = format!("A script can have {MOST_STEPS} steps. Split this one.");
        Err(Problem::new(Code::TooLarge, message))
    }

    /// The tables after the script as far as they can be known, and its problems.
    pub fn follow(&self, catalog: &Catalog) -> (Catalog, Vec<Problem>) {
        let (mut catalog, mut problems) = (catalog.clone(), Vec::new());
        if let Err(problem) = self.allow_length() {
            return (catalog, vec![problem]);
        }
        for (index, step) in self.steps.iter().enumerate().filter(|(_, step)| !step.off) {
            let is_unknown =
                |table: &String| catalog.schema(table).is_ok_and(|schema| schema.unknown);
            if catalog.members(&step.tables_read()).iter().any(is_unknown) {
                step.mark_unknown(&mut catalog);
                continue;
            }
            match step.lower(&catalog, &self.lists) {
                Ok(lowered) => lowered.record(&mut catalog),
                // Each later step would be as slow to refuse.
                Err(problem) if problem.code == Code::TooLarge => {
                    problems.push(problem.at_step(index + 1));
                    break;
                }
                Err(problem) => {
                    problems.push(problem.at_step(index + 1));
                    step.assume_written(&mut catalog);
                }
            }
        }
        (catalog, problems)
    }
}

impl Lowered {
    /// Brings the catalog to the state after this step.
    pub fn record(&self, catalog: &mut Catalog) {
        let before = catalog.clone();
        let mut written = Vec::new();
        for (guard, write) in &self.writes {
            match write {
                Write::Table { name, plan } => {
                    let schema = plan.schema(&before);
                    let uncertain =
                        guard.is_some() && before.schema(name).is_ok_and(|old| *old != schema);
                    catalog.set(name, if uncertain { Schema::unknown() } else { schema });
                    written.push(name.clone());
                }
                // The members are not known yet, so the family stands in for them.
                Write::Divide { family, plan, .. } => catalog.set(family, plan.schema(&before)),
                Write::Delete(name) if guard.is_none() => catalog.remove(name),
                Write::Delete(_) => {}
            }
        }
        if let Some(family) = &self.family {
            catalog.set_family(family, written);
        }
    }
}

fn too_large(limit: &str, most: usize, noun: &str) -> Problem {
    Problem::new(
        Code::TooLarge,
        format!(
            "{limit} {}, and this would be more. Leave some out first.",
            counted(most, noun)
        ),
    )
}

impl Lowering<'_> {
    /// With `several` tables in the step, each part is named after its own.
    fn writes(self, name: String, several: bool) -> Vec<Write> {
        let Lowering { plan, table, .. } = self;
        let part = |(part, plan): (String, Plan)| Write::Table {
            name: if several {
                format!("{table}_{part}")
            } else {
                part
            },
            plan,
        };
        match self.ending {
            Ending::Table => vec![Write::Table { name, plan }],
            Ending::Delete => vec![Write::Delete(table)],
            Ending::Moved => vec![Write::Table { name, plan }, Write::Delete(table)],
            Ending::ByValues(column) => vec![Write::Divide {
                family: name,
                plan,
                column,
            }],
            Ending::Parts(parts) => parts.into_iter().map(part).collect(),
        }
    }
}

impl Step {
    /// Checks the step against the tables as they are before it, and gives its plans.
    pub fn lower(&self, catalog: &Catalog, lists: &Lists) -> Result<Lowered, Problem> {
        let members = catalog.members(&self.tables);
        let sources: Vec<Option<&str>> = match self.action.definition().reads {
            Reads::Nothing => vec![None],
            _ if self.tables.is_empty() => {
                return Err(Problem::new(Code::BadStep, "The step needs a table."));
            }
            Reads::Each => members.iter().map(|table| Some(table.as_str())).collect(),
            Reads::Together => members
                .iter()
                .take(1)
                .map(|table| Some(table.as_str()))
                .collect(),
        };
        let several = sources.len() > 1 || sources.len() == members.len() && members != self.tables;
        let mut lowered = Lowered {
            writes: Vec::new(),
            family: self.into.clone().filter(|_| several),
        };
        for source in sources {
            let mut to = Lowering::new(self, catalog, lists, source)?;
            let guard = self.guard(&to)?;
            to.only.clone_from(&self.only);
            self.action.lower(&mut to)?;
            if to.only.is_some() {
                return Err(Problem::new(
                    Code::BadStep,
                    "This step cannot be limited to some rows. Keep those rows in an earlier step.",
                ));
            }
            if to.schema.fields.len() > MOST_COLUMNS {
                return Err(too_large("A table can have", MOST_COLUMNS, "column"));
            }
            let name = match (&self.into, source) {
                (Some(into), Some(source)) if several => self.member_name(source, into),
                (Some(into), _) => into.clone(),
                (None, Some(source)) => source.to_owned(),
                (None, None) => {
                    return Err(Problem::new(Code::BadStep, "The new table needs a name."));
                }
            };
            if matches!(to.ending, Ending::Parts(_)) {
                lowered.family.clone_from(&self.into);
            }
            let writes = to.writes(name, several);
            lowered
                .writes
                .extend(writes.into_iter().map(|write| (guard.clone(), write)));
            if lowered.writes.len() > MOST_WRITES {
                return Err(too_large("A step can write", MOST_WRITES, "table"));
            }
        }
        Ok(lowered)
    }

    /// From the family `area`, `area_EU` gives `totals_EU`; a table named in the step gives `north_totals`.
    fn member_name(&self, source: &str, into: &str) -> String {
        let value = self
            .tables
            .iter()
            .find_map(|family| source.strip_prefix(family)?.strip_prefix('_'));
        match value.filter(|_| !self.tables.iter().any(|table| table == source)) {
            Some(value) => format!("{into}_{value}"),
            None => format!("{source}_{into}"),
        }
    }

    /// A condition on single rows holds for a table if some row meets it.
    fn guard(&self, own: &Lowering<'_>) -> Result<Option<Guard>, Problem> {
        let Some(when) = &self.when else {
            return Ok(None);
        };
        let mut to = own.other(self.when_table.as_deref().or(own.plan.from.as_deref()))?;
        let holds = to.condition(when)?;
        let holds: Formula = if holds.is_summary(&[]) {
            holds
        } else {
            holds.then(Function::Any, [])
        };
        to.push(Op::Group {
            by: Vec::new(),
            values: vec![to.resolve(Set::new("holds", holds))?],
        });
        Ok(Some(Guard(to.plan)))
    }

    /// Marks what this step writes as depending on the data.
    fn mark_unknown(&self, catalog: &mut Catalog) {
        let new_tables = self.names(PartKind::NewTable);
        let written = if new_tables.is_empty() {
            catalog.members(&self.tables)
        } else {
            new_tables
        };
        written
            .iter()
            .for_each(|table| catalog.set(table, Schema::unknown()));
    }

    /// Supposes that a faulty step made what it names, so that later steps are not blamed for it.
    fn assume_written(&self, catalog: &mut Catalog) {
        if self.action.definition().makes.is_some() || !self.names(PartKind::NewTable).is_empty() {
            return self.mark_unknown(catalog);
        }
        let members = catalog.members(&self.tables);
        for (_, schema) in catalog
            .tables
            .iter_mut()
            .filter(|(table, _)| members.contains(table))
        {
            self.names(PartKind::NewColumn)
                .iter()
                .for_each(|column| schema.set(column, None));
        }
    }
}
