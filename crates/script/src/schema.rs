//! What is known about tables without looking at their rows.

use crate::wording::{listed, nearest};
use crate::{Code, Order, Problem, Type, Unit};

/// A column's name, and what its values are.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Field {
    pub name: String,
    /// `None` while it depends on the data, and for a column that holds nothing.
    pub kind: Option<Type>,
    pub unit: Option<Unit>,
    /// Of text, where that is not the alphabet's.
    pub order: Order,
}

impl Field {
    /// Whether its values are months, periods, bands or the like, which people expect in their order.
    pub fn is_sequence(&self) -> bool {
        let is_period = self.unit.is_some() && self.kind == Some(Type::Date);
        is_period
            || self.order.has_meaning() && !matches!(self.order, Order::Natural | Order::Undecided)
    }
}

/// A table's columns, in order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Schema {
    pub fields: Vec<Field>,
    /// The columns depend on the data, as after a pivot.
    pub unknown: bool,
}

impl Schema {
    /// From pairs of a name and a type.
    pub fn new<N: Into<String>>(fields: impl IntoIterator<Item = (N, Option<Type>)>) -> Schema {
        let fields = fields.into_iter().map(|(name, kind)| Field {
            name: name.into(),
            kind,
            ..Field::default()
        });
        Schema {
            fields: fields.collect(),
            unknown: false,
        }
    }

    /// For a table whose columns only a run can tell.
    pub fn unknown() -> Schema {
        Schema {
            fields: Vec::new(),
            unknown: true,
        }
    }

    /// In the order of the columns.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|field| field.name.as_str())
    }

    /// Counted from 0. Letter case counts.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    /// Whether a column has exactly this name.
    pub fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    /// A column's type; `None` if it is missing or its type is not known.
    pub fn kind(&self, name: &str) -> Option<Type> {
        self.fields[self.position(name)?].kind
    }

    /// A column's unit, if it has one.
    pub fn unit(&self, name: &str) -> Option<Unit> {
        self.fields[self.position(name)?].unit
    }

    /// The order that a column's text follows.
    pub fn order(&self, name: &str) -> Order {
        self.position(name)
            .map_or(Order::Usual, |index| self.fields[index].order)
    }

    /// The column, or a problem that names `table` and offers the nearest name.
    pub fn field(&self, table: &str, name: &str) -> Result<&Field, Problem> {
        self.position(name)
            .map(|index| &self.fields[index])
            .ok_or_else(|| self.unknown_column(table, name))
    }

    /// A problem that offers the nearest name.
    pub fn unknown_column(&self, table: &str, name: &str) -> Problem {
        let hint = match nearest(name, self.names()) {
            Some(near) => format!("Did you mean {near}?"),
            None if self.fields.is_empty() => "It has no columns.".to_owned(),
            None => format!("Its columns are {}.", listed(self.names())),
        };
        Problem::new(
            Code::UnknownColumn,
            format!("{table} has no column {name}. {hint}"),
        )
    }

    /// Changes a column's type, or adds the column at the end.
    pub fn set(&mut self, name: &str, kind: Option<Type>) {
        self.set_in_unit(name, kind, None);
    }

    /// Like `set`, for values that have a unit.
    pub fn set_in_unit(&mut self, name: &str, kind: Option<Type>, unit: Option<Unit>) {
        let field = Field {
            name: name.to_owned(),
            kind,
            unit,
            order: Order::Usual,
        };
        match self.position(name) {
            Some(index) => self.fields[index] = field,
            None => self.fields.push(field),
        }
    }
}

impl FromIterator<Field> for Schema {
    fn from_iter<I: IntoIterator<Item = Field>>(fields: I) -> Schema {
        Schema {
            fields: fields.into_iter().collect(),
            unknown: false,
        }
    }
}

/// The tables at one point of a script.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Catalog {
    pub tables: Vec<(String, Schema)>,
    /// Names that stand for several tables, as `divide` makes them.
    pub families: Vec<(String, Vec<String>)>,
}

impl Catalog {
    /// From pairs of a name and a schema, with no families.
    pub fn new(tables: impl IntoIterator<Item = (String, Schema)>) -> Catalog {
        Catalog {
            tables: tables.into_iter().collect(),
            families: Vec::new(),
        }
    }

    /// A table's columns, or a problem that offers the nearest name.
    pub fn schema(&self, name: &str) -> Result<&Schema, Problem> {
        let found = self.tables.iter().find(|(known, _)| known == name);
        found
            .map(|(_, schema)| schema)
            .ok_or_else(|| self.unknown_table(name))
    }

    /// A problem that offers the nearest name.
    pub fn unknown_table(&self, name: &str) -> Problem {
        let names = || self.tables.iter().map(|(known, _)| known.as_str());
        let hint = match nearest(name, names()) {
            Some(near) => format!("Did you mean {near}?"),
            None if self.tables.is_empty() => "Add a file first.".to_owned(),
            None => format!("The tables are {}.", listed(names())),
        };
        Problem::new(
            Code::UnknownTable,
            format!("There is no table {name}. {hint}"),
        )
    }

    /// Adds a table, or replaces its schema.
    pub fn set(&mut self, name: &str, schema: Schema) {
        match self.tables.iter_mut().find(|(known, _)| known == name) {
            Some((_, known)) => *known = schema,
            None => self.tables.push((name.to_owned(), schema)),
        }
    }

    /// Forgets a table, if it is there.
    pub fn remove(&mut self, name: &str) {
        self.tables.retain(|(known, _)| known != name);
        for (_, members) in &mut self.families {
            members.retain(|member| member != name);
        }
    }

    /// Lets one name stand for several tables.
    pub fn set_family(&mut self, name: &str, members: Vec<String>) {
        self.families.retain(|(known, _)| known != name);
        self.families.push((name.to_owned(), members));
    }

    /// The tables that the names stand for, with each family replaced by its members.
    pub fn members(&self, names: &[String]) -> Vec<String> {
        let members = |name: &String| match self.families.iter().find(|(family, _)| family == name)
        {
            Some((_, members)) => members.clone(),
            None => vec![name.clone()],
        };
        names.iter().flat_map(members).collect()
    }
}
