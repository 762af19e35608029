//! A view filters and sorts what the grid shows. It is made of the conditions that its steps would have.

use rayon::prelude::*;
use reins_execution::sort_rows;
use reins_script::formula::Body;
use reins_script::spelling::{read_date, read_date_time, read_number};
use reins_script::steps::{Filler, Filter, Replace, Running, Sort};
use reins_script::{
    Action, Code, Columns, Formula, Function, Problem, Script, SortKey, Spelling, Step, Type,
};
use reins_table::{Column, Table};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Censuses, pattern};

/// Parts that name a column which the table lacks are passed over.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct ViewSpec {
    #[serde(default)]
    pub facets: Vec<Facet>,
    pub search: Option<ViewSearch>,
    #[serde(default)]
    pub sort: Vec<ViewSort>,
}

/// The rows that have any of the chosen values, patterns, range or blanks.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Facet {
    #[schema(required)]
    pub column: String,
    /// As typed.
    pub values: Vec<String>,
    pub patterns: Vec<String>,
    pub blanks: bool,
    pub from: Option<String>,
    pub to: Option<String>,
    /// Shows the other rows.
    pub invert: bool,
}

/// Keeps the rows that hold a text.
#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
pub struct ViewSearch {
    pub text: String,
    /// Without one, every column.
    pub column: Option<String>,
    /// The text is a regular expression.
    pub pattern: bool,
    pub match_case: bool,
}

/// One column that the view is sorted by.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ViewSort {
    pub column: String,
    pub descending: bool,
}

impl Facet {
    fn condition(&self, column: &Column) -> Result<Option<Formula>, Problem> {
        let cell = || Formula::column(&self.column);
        let matches = |shape: &String| {
            cell().then(
                Function::RegexMatch,
                [Formula::value(pattern::to_regex(shape).as_str())],
            )
        };
        let mut chosen: Vec<Formula> = self.among_values(column).into_iter().collect();
        chosen.extend(self.patterns.iter().map(matches));
        chosen.extend(
            match (
                parse_bound(&self.from, column)?,
                parse_bound(&self.to, column)?,
            ) {
                (Some(from), Some(to)) => Some(cell().then(Function::Between, [from, to])),
                (Some(from), None) => Some(cell().then(Function::GreaterOrEqual, [from])),
                (None, to) => to.map(|to| cell().then(Function::LessOrEqual, [to])),
            },
        );
        chosen.extend(self.blanks.then(|| cell().then(Function::IsBlank, [])));
        Ok((!chosen.is_empty()).then(|| Formula::any(chosen)))
    }

    fn among_values(&self, column: &Column) -> Option<Formula> {
        let cell = Formula::column(&self.column);
        let whole = |text: &String| {
            text.parse::<i64>()
                .ok()
                .filter(|number| number.to_string() == *text)
        };
        let numbers: Option<Vec<i64>> = self.values.iter().map(whole).collect();
        let texts = || {
            self.values
                .iter()
                .map(|text| Formula::value(text.as_str()))
                .collect::<Vec<_>>()
        };
        let (cell, values) = match (column.kind(), numbers) {
            (Type::Text, _) => (cell, texts()),
            (Type::Integer, Some(numbers)) if column.reading().doubt.is_none() => {
                (cell, numbers.into_iter().map(Formula::value).collect())
            }
            _ => (cell.then(Function::Text, []), texts()),
        };
        (!values.is_empty()).then(|| {
            cell.then(
                if values.len() == 1 {
                    Function::Equal
                } else {
                    Function::In
                },
                values,
            )
        })
    }
}

/// An end of a range, as a value of the column's type.
fn parse_bound(text: &Option<String>, column: &Column) -> Result<Option<Formula>, Problem> {
    let Some(text) = text
        .as_deref()
        .map(str::trim)
        .filter(|text| !text.is_empty())
    else {
        return Ok(None);
    };
    let standard = Spelling::default();
    let (value, example) = match column.kind() {
        kind if kind.is_number() => (read_number(text, None), "a number such as 1200.5"),
        Type::Date => (
            read_date(text, &standard).map(reins_script::Value::Date),
            "a date such as 2024-06-25",
        ),
        // A day stays a day, so that a range which ends on it takes in all of it.
        Type::DateTime => (
            (read_date(text, &standard).map(reins_script::Value::Date))
                .filter(|_| !text.contains(':'))
                .or_else(|| read_date_time(text, &standard).map(reins_script::Value::DateTime)),
            "a date such as 2024-06-25 14:30",
        ),
        _ => return Ok(None),
    };
    let message = || {
        format!(
            "The range of {} needs {example}, not “{text}”.",
            column.name()
        )
    };
    value
        .map(|value| Some(Formula::Value(value)))
        .ok_or_else(|| Problem::new(Code::WrongType, message()))
}

impl ViewSearch {
    fn columns<'a>(&self, table: &'a Table) -> Vec<&'a Column> {
        let chosen = self
            .column
            .as_ref()
            .and_then(|name| table.column(name).ok());
        chosen.map_or_else(|| table.columns().iter().collect(), |column| vec![column])
    }

    fn condition(&self, column: &str) -> Formula {
        let (function, text) = match (self.pattern, self.match_case) {
            (false, false) => (Function::Contains, self.text.clone()),
            (false, true) => (Function::RegexMatch, regex::escape(&self.text)),
            (true, false) => (Function::RegexMatch, format!("(?i){}", self.text)),
            (true, true) => (Function::RegexMatch, self.text.clone()),
        };
        Formula::column(column).then(function, [Formula::value(text.as_str())])
    }
}

impl ViewSpec {
    fn search(&self) -> Option<&ViewSearch> {
        self.search
            .as_ref()
            .filter(|search| !search.text.is_empty())
    }

    fn conditions<'a>(
        &'a self,
        table: &'a Table,
    ) -> Result<Vec<(&'a Facet, &'a Column, Formula)>, Problem> {
        let mut conditions = Vec::new();
        for facet in &self.facets {
            if let Ok(column) = table.column(&facet.column) {
                conditions.extend(
                    facet
                        .condition(column)?
                        .map(|condition| (facet, column, condition)),
                );
            }
        }
        Ok(conditions)
    }

    /// The sort, without the columns that the table lacks.
    pub fn sort_keys(&self, table: &Table) -> Vec<SortKey> {
        let known = self
            .sort
            .iter()
            .filter(|key| table.position(&key.column).is_some());
        known
            .map(|key| SortKey::new(&key.column, key.descending))
            .collect()
    }

    /// All the rows in the view's order.
    pub fn order(&self, table: &Table) -> Result<Vec<u32>, Problem> {
        sort_rows(table, &self.sort_keys(table))
    }

    /// Whether each row is in view, if any might not be. A facet's own counts leave that facet out.
    pub fn visible_rows(
        &self,
        table: &Table,
        censuses: Censuses<'_>,
        without: Option<&str>,
    ) -> Result<Option<Vec<bool>>, Problem> {
        let combined = |mut a: Vec<bool>, b: Vec<bool>, with: fn(bool, bool) -> bool| {
            a.iter_mut().zip(b).for_each(|(a, b)| *a = with(*a, b));
            a
        };
        let mut masks = Vec::new();
        for (facet, column, condition) in self.conditions(table)? {
            if without != Some(column.name()) {
                let condition = if facet.invert {
                    condition.fails()
                } else {
                    condition
                };
                masks.push(censuses(column).rows_meeting(column.name(), &condition)?);
            }
        }
        if let Some(search) = self.search() {
            let hits = |column: &Column| {
                censuses(column).rows_meeting(column.name(), &search.condition(column.name()))
            };
            let either = |a, b| Ok(combined(a, b, |a, b| a | b));
            masks.extend(
                search
                    .columns(table)
                    .into_par_iter()
                    .map(hits)
                    .try_reduce_with(either)
                    .transpose()?,
            );
        }
        Ok(masks
            .into_iter()
            .reduce(|a, b| combined(a, b, |a, b| a & b)))
    }

    fn facet_conditions(&self, table: &Table) -> Result<Vec<Formula>, Problem> {
        let whole = |(facet, _, condition): (&Facet, _, Formula)| {
            if facet.invert {
                condition.fails()
            } else {
                condition
            }
        };
        Ok(self.conditions(table)?.into_iter().map(whole).collect())
    }

    /// The steps that keep the rows in view, or remove them, and sort as the view does.
    pub fn steps(&self, name: &str, table: &Table, remove: bool) -> Result<Script, Problem> {
        let mut conditions = self.facet_conditions(table)?;
        let anywhere = |search: &ViewSearch| {
            Formula::any(
                search
                    .columns(table)
                    .iter()
                    .map(|column| search.condition(column.name())),
            )
        };
        conditions.extend(self.search().map(anywhere));
        let filter = match self.conditions(table)?.as_slice() {
            _ if conditions.is_empty() => None,
            // "Remove the rows where …" reads better than "keep the rows where not …".
            [(facet, _, condition)] if conditions.len() == 1 => {
                Some((remove != facet.invert, condition.clone()))
            }
            _ => Some((remove, Formula::all(conditions))),
        };
        let filter = filter.map(|(remove, condition)| {
            Step::new(
                name,
                Filter {
                    remove,
                    condition,
                    ..Filter::default()
                },
            )
        });
        let by = self.sort_keys(table);
        let sort = (!by.is_empty()).then(|| Step::new(name, Sort { by }));
        Ok(Script::new(filter.into_iter().chain(sort)))
    }

    /// The step that replaces what the search finds, in the rows that the facets allow.
    pub fn replacement(
        &self,
        name: &str,
        table: &Table,
        with: &str,
        censuses: Censuses<'_>,
    ) -> Result<Script, Problem> {
        let nothing = || Problem::new(Code::BadStep, "The search finds nothing to replace.");
        let search = self.search().ok_or_else(nothing)?;
        let mut columns = Vec::new();
        for column in search.columns(table) {
            let hits =
                censuses(column).rows_meeting(column.name(), &search.condition(column.name()))?;
            columns.extend(hits.contains(&true).then(|| column.name().to_owned()));
        }
        if columns.is_empty() {
            return Err(nothing());
        }
        let replace = Replace {
            pattern: search.pattern,
            find: search.text.clone(),
            with: with.to_owned(),
            columns: Columns::Named(columns),
            any_case: !search.match_case,
        };
        let conditions = self.facet_conditions(table)?;
        let only = (!conditions.is_empty()).then(|| Formula::all(conditions));
        Ok(Script::new([Step {
            only,
            ..Step::new(name, replace)
        }]))
    }
}

/// The script with the view's sort put before the first step that goes by the order of the table's
/// rows, if it has such a step and does not sort first itself.
pub fn follow_sort(script: &Script, table: &str, by: Vec<SortKey>) -> Option<Script> {
    let on_table =
        |(_, step): &(usize, &Step)| !step.off && step.tables.iter().any(|name| name == table);
    let steps = script.steps.iter().enumerate().filter(on_table);
    let mut unsorted = steps.take_while(|(_, step)| !matches!(step.action, Action::Sort(_)));
    let (at, _) = unsorted
        .find(|(_, step)| goes_by_order(&step.action))
        .filter(|_| !by.is_empty())?;
    Some(script.with_change(
        at + 1,
        &reins_script::Change::InsertBefore(Step::new(table, Sort { by })),
    ))
}

fn goes_by_order(action: &Action) -> bool {
    match action {
        Action::Fill(fill) => {
            fill.order.is_empty()
                && matches!(
                    fill.with,
                    Filler::Previous | Filler::Next | Filler::Interpolation
                )
        }
        Action::Window(window) => {
            window.order.is_empty()
                && !matches!(window.of, Running::Rank { .. } | Running::Share(_))
        }
        Action::Top(top) => top.order.is_empty(),
        Action::AddColumn(add) => add.order.is_empty() && looks_at_neighbours(&add.formula),
        Action::SetColumns(set) => set.order.is_empty() && looks_at_neighbours(&set.formula),
        Action::Dedupe(_) | Action::FuzzyDedupe(_) | Action::JoinRows(_) => true,
        _ => false,
    }
}

fn looks_at_neighbours(formula: &Formula) -> bool {
    let Formula::Call(function, arguments) = formula else {
        return false;
    };
    matches!(function.body(), Body::Window(_))
        && !matches!(function, Function::Rank | Function::DenseRank)
        || arguments.iter().any(looks_at_neighbours)
}
