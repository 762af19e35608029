//! What the translator knows of a table in the exported code.

use reins_script::formula::Context;
use reins_script::live::LiveDay;
use reins_script::{Field, Formula, InputColumn, Problem, Schema, Spelling, Type, Unit, Value};

#[derive(Debug, Clone, Default)]
pub(crate) struct Frame {
    /// The variable or temporary table that holds it.
    pub name: String,
    pub columns: Vec<FrameColumn>,
    /// Columns that the current primitive made for its own use.
    pub scratch: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct FrameColumn {
    pub name: String,
    pub kind: Type,
    /// Set while the code holds the cells as text, as Reins does until a step computes them.
    pub spelling: Option<Spelling>,
    pub order: Vec<String>,
    /// What its values are in.
    pub unit: Option<Unit>,
}

impl FrameColumn {
    pub fn as_typed(name: &str, kind: Type, spelling: Spelling) -> FrameColumn {
        FrameColumn {
            name: name.to_owned(),
            kind,
            spelling: Some(spelling),
            unit: spelling.named_unit(),
            order: Vec::new(),
        }
    }

    pub fn computed(name: &str, kind: Option<Type>) -> FrameColumn {
        let kind = kind.unwrap_or_default();
        FrameColumn {
            name: name.to_owned(),
            kind,
            spelling: (kind == Type::Text).then(Spelling::default),
            unit: None,
            order: Vec::new(),
        }
    }

    pub fn from_input(column: &InputColumn) -> FrameColumn {
        FrameColumn::as_typed(
            &column.name,
            column.kind.unwrap_or_default(),
            column.spelling,
        )
    }
}

/// Whether it counts from the day on which the code runs.
fn is_live(formula: &Formula) -> bool {
    LiveDay::of(formula).is_some()
        || matches!(formula, Formula::Call(_, parts) if parts.iter().any(is_live))
}

impl Frame {
    pub fn schema(&self) -> Schema {
        let field = |column: &FrameColumn| Field {
            name: column.name.clone(),
            kind: Some(column.kind),
            unit: column.unit,
            order: column
                .spelling
                .and_then(|spelling| spelling.order)
                .unwrap_or_default(),
        };
        self.columns.iter().map(field).collect()
    }

    /// Without units and orders, which the formulas of a plan have dealt with already.
    fn types(&self) -> Schema {
        Schema::new(
            self.columns
                .iter()
                .map(|column| (&column.name, Some(column.kind))),
        )
    }

    pub fn names(&self) -> Vec<String> {
        self.columns
            .iter()
            .map(|column| column.name.clone())
            .collect()
    }

    pub fn find(&self, name: &str) -> Option<&FrameColumn> {
        self.columns.iter().find(|column| column.name == name)
    }

    pub fn column(&self, name: &str) -> Result<&FrameColumn, Problem> {
        self.find(name)
            .ok_or_else(|| self.schema().unknown_column(&self.name, name))
    }

    pub fn set(&mut self, held: FrameColumn) {
        match self
            .columns
            .iter_mut()
            .find(|column| column.name == held.name)
        {
            Some(column) => *column = held,
            None => self.columns.push(held),
        }
    }

    /// The formula with its conversions explicit and its constant parts computed, and its type.
    pub fn resolve(&self, formula: &Formula) -> Result<(Formula, Option<Type>), Problem> {
        let (formula, kind) = formula.resolve(Context {
            table: &self.name,
            schema: &self.types(),
        })?;
        let is_constant =
            formula.columns().is_empty() && !formula.uses_other_rows() && !is_live(&formula);
        let constant = is_constant.then(|| formula.evaluate(|_| Value::Blank).ok());
        Ok((constant.flatten().map_or(formula, Formula::Value), kind))
    }

    pub fn kind(&self, formula: &Formula) -> Result<Option<Type>, Problem> {
        Ok(self.resolve(formula)?.1)
    }
}
