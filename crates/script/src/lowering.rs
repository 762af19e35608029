//! What a step writes its plan with. It checks names and types as the plan grows.

use crate::formula::{Context, Measured};
use crate::plan::{Op, Plan, Scope, Set, Stop};
use crate::steps::Action;
use crate::wording::unused;
use crate::{
    Catalog, Change, Code, Columns, Fix, Formula, Function, Lists, Place, Problem, Schema, SortKey,
    Step, Type,
};
use std::collections::HashSet;

pub(crate) type Outcome = Result<(), Problem>;

/// One step, being lowered for one table.
#[derive(Clone)]
pub(crate) struct Lowering<'a> {
    pub step: &'a Step,
    pub catalog: &'a Catalog,
    lists: &'a Lists,
    pub table: String,
    /// The columns after the plan so far.
    pub schema: Schema,
    pub plan: Plan,
    /// The step's row condition, until the step has put it to use.
    pub only: Option<Formula>,
    pub ending: Ending,
}

/// What becomes of the plan's result.
#[derive(Clone)]
pub(crate) enum Ending {
    Table,
    Delete,
    /// A new table, in place of the one that it came from.
    Moved,
    ByValues(String),
    Parts(Vec<(String, Plan)>),
}

impl<'a> Lowering<'a> {
    pub fn new(
        step: &'a Step,
        catalog: &'a Catalog,
        lists: &'a Lists,
        table: Option<&str>,
    ) -> Result<Self, Problem> {
        let schema = table
            .map(|table| catalog.schema(table).cloned())
            .transpose()?
            .unwrap_or_default();
        let plan = Plan {
            from: table.map(str::to_owned),
            ops: Vec::new(),
        };
        let table = table.unwrap_or("The new table").to_owned();
        Ok(Lowering {
            step,
            catalog,
            lists,
            table,
            schema,
            plan,
            only: None,
            ending: Ending::Table,
        })
    }

    /// The start of a plan for another table, or for none.
    pub fn other(&self, table: Option<&str>) -> Result<Self, Problem> {
        Lowering::new(self.step, self.catalog, self.lists, table)
    }

    pub fn push(&mut self, op: Op) {
        self.schema = op.schema(std::mem::take(&mut self.schema), self.catalog);
        self.plan.ops.push(op);
    }

    fn context(&self) -> Context<'_> {
        Context {
            table: &self.table,
            schema: &self.schema,
        }
    }

    pub fn column(&self, name: &str) -> Result<Formula, Problem> {
        self.schema
            .field(&self.table, name)
            .map(|_| Formula::column(name))
    }

    pub fn require_columns<N: AsRef<str>>(&self, names: impl IntoIterator<Item = N>) -> Outcome {
        names
            .into_iter()
            .try_for_each(|name| self.column(name.as_ref()).map(drop))
    }

    pub fn select(&self, columns: &Columns) -> Result<Vec<String>, Problem> {
        columns.resolve(&self.table, &self.schema)
    }

    /// Like `select`, but a broad selection passes over columns that the step makes no sense for.
    pub fn select_suitable(
        &self,
        columns: &Columns,
        suits: fn(Type) -> bool,
    ) -> Result<Vec<String>, Problem> {
        let mut names = self.select(columns)?;
        if !matches!(columns, Columns::Named(_) | Columns::Positions(_)) {
            names.retain(|name| self.schema.kind(name).is_none_or(suits));
        }
        Ok(names)
    }

    pub fn list(&self, name: &str) -> Result<&'a [(String, String)], Problem> {
        let missing = || {
            Problem::new(
                Code::BadStep,
                format!("The script has no list named {name}."),
            )
        };
        self.lists.get(name).map(Vec::as_slice).ok_or_else(missing)
    }

    /// Checks that new columns will not replace any, nor each other.
    pub fn require_new_names<N: AsRef<str>>(&self, names: &[N]) -> Outcome {
        self.require_distinct_names(self.schema.names().chain(names.iter().map(AsRef::as_ref)))
    }

    pub fn require_distinct_names<'n>(&self, mut names: impl Iterator<Item = &'n str>) -> Outcome {
        let mut seen = HashSet::new();
        match names.find(|name| name.is_empty() || !seen.insert(*name)) {
            Some("") => Err(Problem::new(Code::BadStep, "A column needs a name.")),
            Some(name) => Err(Problem::new(
                Code::NameTaken,
                format!(
                    "{} would have two columns named {name}. Choose another name.",
                    self.table
                ),
            )),
            None => Ok(()),
        }
    }

    /// A name for a column that the plan drops again. Exported code keeps those with one `_` for itself.
    pub fn scratch(&self, hint: &str) -> String {
        unused(&format!("__{hint}"), |name| {
            self.catalog
                .tables
                .iter()
                .any(|(_, schema)| schema.has(name))
                || self.schema.has(name)
        })
    }

    pub fn formula(&self, formula: &Formula) -> Result<(Formula, Option<Type>), Problem> {
        formula.resolve(self.context())
    }

    pub fn condition(&self, formula: &Formula) -> Result<Formula, Problem> {
        formula.resolve_condition(self.context())
    }

    pub fn take_only(&mut self) -> Result<Option<Formula>, Problem> {
        self.only
            .take()
            .map(|only| self.condition(&only))
            .transpose()
    }

    /// For steps that make something new from the rows: the others are left out first.
    pub fn apply_only(&mut self) -> Outcome {
        match self.only.take() {
            Some(only) => self.filter(only, Scope::default()),
            None => Ok(()),
        }
    }

    pub fn resolve(&self, set: Set) -> Result<Set, Problem> {
        let Measured {
            mut formula,
            kind,
            unit,
        } = set.formula.measure(self.context())?;
        if set.typed && kind != Some(Type::Text) && formula != Formula::BLANK {
            formula = formula.then(Function::Text, []);
        }
        let only = set.only.map(|only| self.condition(&only)).transpose()?;
        Ok(Set {
            formula,
            kind,
            unit,
            only,
            ..set
        })
    }

    /// With a row condition, functions over rows see only the rows that meet it.
    fn scope(
        &self,
        mut scope: Scope,
        only: Option<&Formula>,
        spans: bool,
    ) -> Result<Scope, Problem> {
        self.require_columns(scope.order.iter().map(|key| &key.column))?;
        scope.per.extend(only.cloned());
        scope.per = scope
            .per
            .iter()
            .map(|key| Ok(self.formula(key)?.0))
            .collect::<Result<_, Problem>>()?;
        Ok(if spans { scope } else { Scope::default() })
    }

    /// Writes columns, in the rows that the step's condition allows.
    pub fn compute(&mut self, sets: impl IntoIterator<Item = Set>, scope: Scope) -> Outcome {
        let only = self.only.take();
        let restricted = |set: Set| {
            let conditions: Vec<Formula> =
                only.clone().into_iter().chain(set.only.clone()).collect();
            self.resolve(Set {
                only: (!conditions.is_empty()).then(|| Formula::all(conditions)),
                ..set
            })
        };
        let sets: Vec<Set> = sets.into_iter().map(restricted).collect::<Result<_, _>>()?;
        let spans = sets.iter().any(|set| set.formula.uses_other_rows());
        let scope = self.scope(scope, only.as_ref(), spans)?;
        self.push(Op::Compute { sets, scope });
        Ok(())
    }

    pub fn set(&mut self, name: &str, formula: Formula) -> Outcome {
        self.compute([Set::new(name, formula)], Scope::default())
    }

    /// Adds new columns at a place.
    pub fn add(&mut self, sets: Vec<Set>, scope: Scope, place: &Place) -> Outcome {
        let names: Vec<String> = sets.iter().map(|set| set.name.clone()).collect();
        self.require_new_names(&names)?;
        self.compute(sets, scope)?;
        if *place == Place::Last {
            Ok(())
        } else {
            self.place(names, place)
        }
    }

    /// Rewrites each of the columns from its own cells.
    pub fn rewrite(&mut self, names: &[String], set: impl Fn(&str, Formula) -> Set) -> Outcome {
        self.compute(
            names.iter().map(|name| set(name, Formula::column(name))),
            Scope::default(),
        )
    }

    pub fn place(&mut self, columns: Vec<String>, place: &Place) -> Outcome {
        if let Place::Before(anchor) | Place::After(anchor) = place {
            self.require_columns([anchor])?;
        }
        self.push(Op::Move {
            columns,
            place: place.clone(),
        });
        Ok(())
    }

    /// Keeps the rows that meet the condition, and those that the step's condition leaves alone.
    pub fn filter(&mut self, condition: Formula, scope: Scope) -> Outcome {
        let only = self.only.take();
        let scope = self.scope(scope, only.as_ref(), condition.uses_other_rows())?;
        let condition = self.condition(&Formula::any(
            only.map(Formula::fails).into_iter().chain([condition]),
        ))?;
        self.push(Op::Filter { condition, scope });
        Ok(())
    }

    pub fn expect_one(&mut self, condition: &Formula) -> Outcome {
        self.push(Op::ExpectOne(self.condition(condition)?));
        Ok(())
    }

    pub fn stop(&mut self, stop: Stop) -> Outcome {
        let condition = self.condition(&Formula::all(
            self.only.clone().into_iter().chain([stop.condition]),
        ))?;
        self.push(Op::Stop(Stop { condition, ..stop }));
        Ok(())
    }

    /// A fix that puts another action in the place of this step's.
    pub fn replacement_fix(&self, text: &str, action: impl Into<Action>) -> Fix {
        Fix {
            text: text.to_owned(),
            change: Change::Replace(Step {
                action: action.into(),
                ..self.step.clone()
            }),
        }
    }

    /// Puts the rows in the order of a formula.
    pub fn reorder(&mut self, position: Formula) -> Outcome {
        let name = self.scratch("position");
        self.set(&name, position)?;
        self.sort_by_scratch(name);
        Ok(())
    }

    pub fn sort_by_scratch(&mut self, name: String) {
        self.push(Op::Sort(vec![SortKey::new(&name, false)]));
        self.push(Op::Drop(vec![name]));
    }

    /// Puts in the rows of another plan so that they start at a position from 1, or at the end.
    pub fn insert_rows(&mut self, mut rows: Lowering<'_>, at: Option<usize>) -> Outcome {
        let Some(at) = at else {
            self.push(Op::Append(vec![rows.plan]));
            return Ok(());
        };
        let name = self.scratch("position");
        self.set(&name, Formula::call(Function::Row, []))?;
        // The sort is stable, so the new rows follow the row whose number they share.
        rows.set(&name, Formula::count(at.saturating_sub(1)))?;
        self.push(Op::Append(vec![rows.plan]));
        self.sort_by_scratch(name);
        Ok(())
    }

    /// A row for each key, with these summaries.
    pub fn group(&mut self, by: &[String], values: impl IntoIterator<Item = Set>) -> Outcome {
        let values = values.into_iter().map(|set| self.resolve(set));
        self.push(Op::Group {
            by: by.to_vec(),
            values: values.collect::<Result<_, _>>()?,
        });
        Ok(())
    }

    /// Gives up its own plan for the rows of plans that were each made from some of its columns.
    pub fn become_stack(&mut self, parts: Vec<Lowering<'a>>) -> Outcome {
        let mut parts = parts.into_iter();
        *self = (parts.next())
            .ok_or_else(|| Problem::new(Code::BadStep, "The step needs at least one column."))?;
        if parts.len() > 0 {
            self.push(Op::Append(parts.map(|part| part.plan).collect()));
        }
        Ok(())
    }

    /// Renames those of this side's columns, keys aside, that `left` has too.
    pub fn rename_clashes(&mut self, left: &Schema, keys: &[&str]) -> Vec<(String, String)> {
        let theirs: HashSet<&str> = left.names().collect();
        let mut taken: HashSet<String> = left
            .names()
            .chain(self.schema.names())
            .map(str::to_owned)
            .collect();
        let mut pairs: Vec<(String, String)> = Vec::new();
        for name in self
            .schema
            .names()
            .filter(|name| theirs.contains(name) && !keys.contains(name))
        {
            let new = unused(&format!("{name}_{}", self.table), |new| taken.contains(new));
            taken.insert(new.clone());
            pairs.push((name.to_owned(), new));
        }
        if !pairs.is_empty() {
            self.push(Op::Rename(pairs.clone()));
        }
        pairs
    }
}
