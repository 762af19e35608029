//! Formulas together with what they give on the rows of a task.

use std::hash::BuildHasher;

use reins_script::formula::Bound;
use reins_script::{Formula, Function, Value};

/// The holes of a template. A template is evaluated by the script's own evaluator.
pub const X: Bound = Bound::Input(0);
pub const Y: Bound = Bound::Input(1);
pub const Z: Bound = Bound::Input(2);

pub fn call(function: Function, arguments: impl IntoIterator<Item = Bound>) -> Bound {
    Bound::Call(function, arguments.into_iter().collect())
}

pub fn text(text: &str) -> Bound {
    Bound::Value(Value::text(text))
}

pub fn int(number: i64) -> Bound {
    Bound::Value(Value::Integer(number))
}

/// A template, and how unlikely it is that a person means it.
#[derive(Debug, Clone)]
pub struct Template {
    pub template: Bound,
    pub cost: f32,
}

impl Template {
    pub fn new(template: Bound, cost: f32) -> Template {
        Template { template, cost }
    }

    /// `function(X, rest…)`.
    pub fn of(function: Function, rest: impl IntoIterator<Item = Bound>, cost: f32) -> Template {
        Template::new(call(function, std::iter::once(X).chain(rest)), cost)
    }

    pub fn at(&self, inputs: &[&Term], row: usize) -> Value {
        self.template
            .evaluate(&|hole| inputs[hole].values[row].clone(), &mut Vec::new())
            .unwrap_or_default()
    }

    pub fn on(&self, inputs: &[&Term]) -> Term {
        let height = inputs.first().map_or(0, |input| input.values.len());
        Term {
            formula: fill_template(&self.template, inputs),
            values: (0..height).map(|row| self.at(inputs, row)).collect(),
            cost: self.cost + inputs.iter().map(|input| input.cost).sum::<f32>(),
            stem: inputs.first().and_then(|input| input.stem),
        }
    }
}

fn fill_template(template: &Bound, inputs: &[&Term]) -> Formula {
    match template {
        Bound::Value(value) => Formula::Value(value.clone()),
        Bound::Input(hole) => inputs[*hole].formula.clone(),
        Bound::Call(function, arguments) => Formula::Call(
            *function,
            arguments
                .iter()
                .map(|argument| fill_template(argument, inputs))
                .collect(),
        ),
    }
}

/// Work that neighbouring pieces of a result can share, and so pay for once.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stem {
    pub id: u64,
    pub cost: f32,
}

#[derive(Debug, Clone)]
pub struct Term {
    pub formula: Formula,
    /// One for each row of the task.
    pub values: Vec<Value>,
    pub cost: f32,
    pub stem: Option<Stem>,
}

impl Term {
    pub fn new(formula: Formula, values: Vec<Value>, cost: f32) -> Term {
        Term {
            formula,
            values,
            cost,
            stem: None,
        }
    }

    pub fn constant(value: Value, height: usize) -> Term {
        Term::new(Formula::Value(value.clone()), vec![value; height], 0.0)
    }

    /// `function(terms…)`.
    pub fn call(function: Function, terms: &[&Term], cost: f32) -> Term {
        Template::new(call(function, (0..terms.len()).map(Bound::Input)), cost).on(terms)
    }

    pub fn then(
        &self,
        function: Function,
        rest: impl IntoIterator<Item = Bound>,
        cost: f32,
    ) -> Term {
        Template::of(function, rest, cost).on(&[self])
    }

    pub fn add_cost(mut self, more: f32) -> Term {
        self.cost += more;
        self
    }

    /// Marks the term as the stem of whatever is built on it.
    pub fn into_stem(self) -> Term {
        Term {
            stem: Some(Stem {
                id: self.behaviour(),
                cost: self.cost,
            }),
            ..self
        }
    }

    /// Equal for terms that give the same on every row.
    pub fn behaviour(&self) -> u64 {
        let hasher = foldhash::fast::FixedState::default();
        self.values.iter().fold(0, |so_far: u64, value| {
            hasher.hash_one((so_far, value.as_text()))
        })
    }
}

/// The cheapest term of each behaviour, cheapest first.
pub fn distinct(mut terms: Vec<Term>) -> Vec<Term> {
    terms.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    let mut seen = foldhash::HashSet::default();
    terms.retain(|term| seen.insert(term.behaviour()));
    terms
}
