//! Turns an intent tree into steps. Each step is lowered against the tables as those before it
//! leave them. This is the exact half of reading: it never looks at words outside the tree's leaves,
//! but to see which table they name and whether a leaf is in quotes.

mod columns;
mod families;
mod follow_up;
mod forms;
mod promises;
mod rules;
mod steps;
mod tables;
mod test;
mod value;

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::sentence::PartKind;
use reins_script::steps::Target;
use reins_script::steps::{AddColumn, DropColumns};
use reins_script::wording::unused;
use reins_script::{Action, Candidate, Columns, Formula, Script, SortKey, Step};
use reins_script::{Change, Problem};

use crate::Context;
use crate::choice::{Choices, Point};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};
use crate::scope::{Scope, Sheet};
use crate::unused::find_unused;
pub(crate) use promises::Promise;

/// How much less likely a reading is for something that it had to assume.
pub(crate) mod doubt {
    /// It goes ahead if the parser is sure.
    pub const SLIGHT: f32 = 0.93;
    /// The person must confirm it.
    pub const REAL: f32 = 0.6;
    /// It is offered only if little else is.
    pub const GRAVE: f32 = 0.25;
}

/// The words of a request, and what they are about.
pub(crate) struct Request<'a> {
    pub text: &'a str,
    start: Scope,
    /// After the steps that are waiting.
    pub waiting: Scope,
    previous: Option<&'a Script>,
}

/// The steps of one tree, with one option at each open point.
pub(crate) struct Reading {
    scope: Scope,
    pub points: Vec<Point>,
    open: Vec<(usize, String)>,
    /// From 0 to 1: how well the tree suits the tables.
    pub fit: f32,
    /// What the person should know before accepting it.
    pub caveat: Option<String>,
}

/// The state of lowering one tree.
pub(crate) struct Lowering<'a> {
    request: &'a Request<'a>,
    pub choices: &'a Choices<'a>,
    pub points: Vec<Point>,
    pub scope: Scope,
    open: Vec<(usize, String)>,
    fit: f32,
    caveat: Option<String>,
    /// The columns that "it" means.
    focus: Vec<String>,
    /// What is known of the step that is being lowered.
    step: Draft,
}

#[derive(Clone)]
struct Draft {
    tables: Vec<String>,
    /// The first of `tables`.
    sheet: Rc<Sheet>,
    only: Option<Formula>,
    when: Option<(Formula, Option<String>)>,
    /// The column whose cells are being changed.
    this: Option<Rc<Profile>>,
    /// The column that the step last spoke of.
    subject: Option<Rc<Profile>>,
    /// The stems of the words that named a column, with its name.
    links: Vec<(Vec<String>, String)>,
    /// The words say something that the checks made from them do not test.
    is_partly_checked: bool,
    /// The groups and the order that functions over rows look at, once one has said.
    per: Option<Vec<String>>,
    order: Vec<SortKey>,
    /// The step is a summary, so its totals are still to be taken.
    is_summing: bool,
    /// Columns that were added only so that the step could name them.
    scaffolding: Vec<String>,
}

impl<'a> Request<'a> {
    pub fn new(text: &'a str, context: &Context<'a>) -> Request<'a> {
        let start = context.start();
        Request {
            text,
            waiting: context.after_waiting(&start),
            start,
            previous: context.previous,
        }
    }

    /// Words about tables as they are, with no script.
    pub fn about(text: &'a str, scope: Scope) -> Request<'a> {
        Request {
            text,
            start: scope.clone(),
            waiting: scope,
            previous: None,
        }
    }

    pub fn lower(&self, clauses: &[Node], choices: &Choices<'_>) -> Lowered<Reading> {
        let mut lowering = Lowering::new(self, choices)?;
        for clause in clauses {
            clause
                .children
                .iter()
                .try_for_each(|step| lowering.lower_step(step, clause))?;
        }
        let Lowering {
            scope,
            points,
            open,
            mut fit,
            mut caveat,
            ..
        } = lowering;
        if scope.script.steps == self.waiting.script.steps && points.is_empty() {
            return Err(Failure::cannot(
                "I did not find anything to do in that. Say what should happen to which columns or rows.",
            ));
        }
        let (steps, waiting) = (&scope.script.steps, &self.waiting.script.steps);
        let same = steps.iter().zip(waiting).take_while(|(a, b)| a == b);
        let unused = find_unused(self.text, clauses, &steps[same.count()..], &self.waiting);
        if let Some(words) = unused.first() {
            fit *= doubt::REAL;
            caveat.get_or_insert_with(|| format!("I made no use of “{words}”."));
        }
        Ok(Reading {
            scope,
            points,
            open,
            fit,
            caveat,
        })
    }
}

impl Reading {
    pub fn candidate(&self) -> Candidate {
        Candidate {
            script: self.scope.script.clone(),
            decisions: self
                .points
                .iter()
                .map(|point| point.decision.clone())
                .collect(),
            open: self.open.clone(),
        }
    }

    pub fn has_same_result(&self, other: &Reading) -> bool {
        let conditions = |reading: &Reading| {
            reading
                .scope
                .script
                .steps
                .iter()
                .filter_map(|step| step.when.clone())
                .collect_vec()
        };
        self.scope.script.steps == other.scope.script.steps
            || conditions(self) == conditions(other) && self.scope.has_same_tables(&other.scope)
    }
}

impl Draft {
    fn on(sheet: &Rc<Sheet>) -> Draft {
        Draft {
            tables: vec![sheet.name.clone()],
            sheet: Rc::clone(sheet),
            only: None,
            when: None,
            this: None,
            subject: None,
            links: Vec::new(),
            is_partly_checked: false,
            per: None,
            order: Vec::new(),
            is_summing: false,
            scaffolding: Vec::new(),
        }
    }
}

impl<'a> Lowering<'a> {
    pub fn new(request: &'a Request<'a>, choices: &'a Choices<'a>) -> Lowered<Lowering<'a>> {
        let scope = request.waiting.clone();
        Ok(Lowering {
            step: Draft::on(scope.sheets.first().ok_or(Failure::Misread)?),
            focus: scope.focus.clone(),
            request,
            choices,
            points: Vec::new(),
            scope,
            open: Vec::new(),
            fit: 1.0,
            caveat: None,
        })
    }

    fn doubt(&mut self, factor: f32) {
        self.fit *= factor;
    }

    fn lower_step(&mut self, node: &Node, clause: &Node) -> Lowered<()> {
        if let Some(refusal) =
            Failure::of_request(node.kind, &self.request.text[clause.span.clone()])
        {
            return Err(refusal);
        }
        self.begin_step(node, clause)?;
        let before = self.scope.clone();
        if let Some(when) = node.child(Kind::When) {
            self.step.when = Some(self.condition_of_step(&when.children[0])?);
        }
        // These steps take their condition in a way of their own.
        let is_apart = matches!(
            node.kind,
            Kind::Keep | Kind::Remove | Kind::Set | Kind::Expect | Kind::Join
        );
        if let Some(only) = node.child(Kind::Where).filter(|_| !is_apart) {
            self.step.only = Some(self.row_test(&only.children[0])?);
            self.step.subject = None;
        }
        self.dispatch(node)?;
        let has_added = self.scope.script.steps.len() > before.script.steps.len();
        if let Some(into) = node.child(Kind::Into).filter(|_| has_added) {
            self.send_into(into, &before)?;
        }
        self.remove_scaffolding()?;
        // People seldom ask for what changes nothing, and less often for an empty table.
        let is_emptied = |name: &String| {
            self.scope
                .sheet(name)
                .is_some_and(|sheet| sheet.height == 0)
        };
        if has_added && self.step.when.is_none() && self.scope.current.iter().any(is_emptied) {
            self.doubt(doubt::REAL);
        } else if has_added && self.scope.has_same_tables(&before) {
            self.doubt(doubt::SLIGHT);
        }
        Ok(())
    }

    /// The step for an action on the tables at hand, with the conditions that the words gave.
    fn draft(&self, action: impl Into<Action>) -> Step {
        let mut step = Step::new(&self.step.sheet.name, action);
        if !step.tables.is_empty() {
            step.tables.clone_from(&self.step.tables);
        }
        let (when, when_table) = self.step.when.clone().unzip();
        Step {
            into: step.into.as_ref().map(|name| self.new_table_name(name)),
            only: self.step.only.clone(),
            when,
            when_table: when_table.flatten(),
            ..step
        }
    }

    fn emit(&mut self, action: impl Into<Action>) -> Lowered<()> {
        self.push(self.draft(action))
    }

    /// Emits a step that prepares for the one asked for, and so sees every row.
    fn prepare(&mut self, action: impl Into<Action>) -> Lowered<()> {
        self.push(Step {
            only: None,
            ..self.draft(action)
        })
    }

    fn push(&mut self, step: Step) -> Lowered<()> {
        let steps = [step];
        while let Err(problem) = self.scope.check(&steps) {
            let conversion = self.conversion_for(&problem);
            self.scope = self
                .scope
                .after(&[conversion.ok_or(Failure::Unfit(Box::new(problem)))?]);
        }
        self.scope = self.scope.after(&steps);
        let subject = self.step.subject.iter().map(|column| column.name.clone());
        self.focus = if self.scope.focus.is_empty() {
            subject.collect()
        } else {
            self.scope.focus.clone()
        };
        if let Some(sheet) = self
            .scope
            .current
            .iter()
            .find_map(|name| self.scope.sheet(name))
        {
            if steps[0].into.is_some() {
                self.step.only = None;
                self.step.tables.clone_from(&self.scope.current);
            }
            self.step.sheet = Rc::clone(sheet);
        }
        Ok(())
    }

    /// The step that a problem offers, if it makes numbers of a column that mostly holds them. The
    /// conversation then asks about the other cells.
    fn conversion_for(&self, problem: &Problem) -> Option<Step> {
        let Change::InsertBefore(step) = &problem.fixes.first()?.change else {
            return None;
        };
        let sheet = self.scope.sheet(step.tables.first()?)?;
        let column = sheet.column(step.names(PartKind::Column).first()?)?;
        let is_new = !self.scope.script.steps.contains(step);
        let makes_numbers =
            matches!(&step.action, Action::Convert(convert) if convert.to == Target::Number);
        (is_new && makes_numbers && column.has_numbers()).then(|| step.clone())
    }

    /// Has the conversation ask about an option of the last step, if the data makes it matter.
    fn leave_open(&mut self, field: &str) {
        self.open
            .push((self.scope.script.steps.len() - 1, field.to_owned()));
    }

    /// Goes back to an earlier list of steps.
    fn rewind(&mut self, steps: &[Step]) {
        self.scope = self.request.start.after(steps);
        self.open.retain(|(index, _)| *index < steps.len());
    }

    fn new_table_name(&self, wanted: &str) -> String {
        unused(wanted, |name| self.scope.is_taken(name))
    }

    fn new_column_name(&self, wanted: &str) -> String {
        unused(wanted, |name| self.step.sheet.column(name).is_some())
    }

    /// Makes the steps since `before` write a new table, and leave their own as it was.
    fn send_into(&mut self, into: &Node, before: &Scope) -> Lowered<()> {
        let mut steps = self.scope.script.steps.clone();
        let own = &mut steps[before.script.steps.len()..];
        let maker = own
            .iter()
            .rposition(|step| step.into.is_some())
            .unwrap_or(0);
        let (old, fallback) = match &own[maker].into {
            Some(name) => (name.clone(), name.clone()),
            None => (
                self.step.sheet.name.clone(),
                format!("{}_new", self.step.sheet.name),
            ),
        };
        let name = unused(
            into.children.first().map_or(&fallback, |name| &name.text),
            |name| before.is_taken(name),
        );
        own[maker].into = Some(name.clone());
        for later in own[maker + 1..]
            .iter_mut()
            .filter(|step| step.tables == [old.clone()])
        {
            later.tables = vec![name.clone()];
        }
        self.rewind(&steps);
        self.step.tables = vec![name];
        Ok(())
    }

    /// A column that holds a formula's values, for a step that can only name columns.
    fn add_scaffolding(&mut self, name: &str, formula: Formula) -> Lowered<String> {
        if let Formula::Column(name) = formula {
            return Ok(name);
        }
        let (name, (per, order)) = (self.new_column_name(name), self.take_window());
        self.prepare(AddColumn {
            name: name.clone(),
            formula,
            per,
            order,
            ..Default::default()
        })?;
        self.step.scaffolding.push(name.clone());
        Ok(name)
    }

    fn remove_scaffolding(&mut self) -> Lowered<()> {
        let (columns, focus) = (
            std::mem::take(&mut self.step.scaffolding),
            self.focus.clone(),
        );
        if !columns.is_empty() {
            self.prepare(DropColumns {
                columns: Columns::Named(columns),
            })?;
            self.focus = focus;
        }
        Ok(())
    }

    /// The groups and the order that the formulas so far need.
    fn take_window(&mut self) -> (Vec<String>, Vec<SortKey>) {
        (
            self.step.per.take().unwrap_or_default(),
            std::mem::take(&mut self.step.order),
        )
    }

    fn is_quoted(&self, leaf: &Node) -> bool {
        let before = self.request.text.get(..leaf.span.start).unwrap_or_default();
        before.trim_end().ends_with(['"', '\'', '“', '‘', '`', '«'])
            && before.ends_with(|last: char| !last.is_whitespace())
            || self.quotation(leaf).is_some()
    }

    /// All that stands between the quotes around a leaf, so that `" - "` keeps its spaces.
    fn quotation(&self, leaf: &Node) -> Option<&'a str> {
        let text = self.request.text;
        let (before, after) = (
            text.get(..leaf.span.start)?.trim_end(),
            text.get(leaf.span.end..)?.trim_start(),
        );
        let pairs = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
        let (open, _) = pairs
            .iter()
            .find(|(open, close)| before.ends_with(*open) && after.starts_with(*close))?;
        let opens_here = !before[..before.len() - open.len_utf8()].ends_with(char::is_alphanumeric);
        opens_here.then(|| &text[before.len()..text.len() - after.len()])
    }

    /// A leaf's text, exactly as it was given.
    fn literal(&self, leaf: &Node) -> String {
        self.quotation(leaf).unwrap_or(&leaf.text).to_owned()
    }
}

/// The children that are of some classes of the grammar.
fn children_in<'n>(node: &'n Node, classes: &'n [&str]) -> impl Iterator<Item = &'n Node> {
    node.children
        .iter()
        .filter(|child| classes.contains(&child.kind.class()))
}

/// The children that stand for columns.
fn column_nodes(node: &Node) -> Vec<&Node> {
    children_in(node, &["Column", "Columns"]).collect()
}

/// The children that stand for values, one column or several among them.
fn value_nodes(node: &Node) -> Vec<&Node> {
    let is_value = |child: &&Node| {
        child.kind == Kind::Val
            || ["Column", "Columns", "Value", "Total"].contains(&child.kind.class())
    };
    node.children.iter().filter(is_value).collect()
}

/// The one child of an option such as `sep("comma")`.
fn option(node: &Node, kind: Kind) -> Option<&Node> {
    node.child(kind)?.children.first()
}
