use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set};
use crate::wording::unused;
use crate::{Formula, Function};

pub(crate) const PREFERENCE: &str = "commonest=the commonest value|first=the first value|fullest=the longest value\
    |newest=the value with the latest {:column}|where=the value where {:condition}";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MergeRecords {
    pub by: String,
    pub take: Preference,
    pub exceptions: Vec<Choice>,
    /// Adds, for each column, the row that its value came from.
    pub sources: bool,
}

/// A column with a rule of its own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Choice {
    pub column: String,
    pub instead: Preference,
}

/// Which of a group's values is kept. A blank never is, and of equals the first is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Preference {
    #[default]
    Commonest,
    First,
    Fullest,
    Newest(String),
    /// Or else the first value.
    Where(Formula),
}

impl MergeRecords {
    /// Copies the cells of a column that are the best of their group.
    fn copy_best(&self, to: &mut Lowering<'_>, name: &str, copy: &str, keys: &[String]) -> Outcome {
        let (cell, merit) = (Formula::column(name), to.scratch("merit"));
        let own = self
            .exceptions
            .iter()
            .find(|it| it.column == name)
            .map_or(&self.take, |it| &it.instead);
        let (formula, per) = match own {
            Preference::First => return to.set(copy, cell),
            Preference::Commonest => (
                Formula::call(Function::Rows, []),
                [keys, &[name.to_owned()]].concat(),
            ),
            Preference::Fullest => (cell.clone().then(Function::Len, []), Vec::new()),
            Preference::Newest(date) => (to.column(date)?, Vec::new()),
            Preference::Where(condition) => (
                condition
                    .clone()
                    .then(Function::If, [Formula::count(1), Formula::count(0)]),
                Vec::new(),
            ),
        };
        let of_filled = cell
            .clone()
            .then(Function::NotBlank, [])
            .then(Function::If, [formula]);
        to.compute([Set::new(&merit, of_filled)], Scope::new(&per, &[]))?;
        let (own, is_best) = (Formula::column(&merit), to.scratch("is best"));
        let best = own.clone().then(Function::Max, []);
        let test = Formula::any([
            best.clone().then(Function::IsBlank, []),
            own.then(Function::Equal, [best]),
        ]);
        to.compute([Set::new(&is_best, test)], Scope::new(keys, &[]))?;
        to.compute(
            [Set::new(copy, cell).only(Formula::column(&is_best))],
            Scope::default(),
        )?;
        to.push(Op::Drop(vec![merit, is_best]));
        Ok(())
    }
}

impl Kind for MergeRecords {
    const DEFINITION: Definition = Definition {
        op: "merge_records",
        title: "Merge each group into one record",
        group: "Rows",
        about: "Makes one row of the rows that share a number, with the best value for each column. \
            A blank is never chosen, and of equals the first is. Rows with no number stay as they are.",
        sentence: "merge the rows of $tables with the same {by:column}, taking <take|$preference>\
            [, but (exceptions|, and |for {column:column} <instead|$preference>)]\
            <sources|false=|true=, naming the row that each value came from>",
        makes: Some("merged"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.require_columns(
            self.exceptions
                .iter()
                .map(|it| &it.column)
                .chain([&self.by]),
        )?;
        let names: Vec<String> = to.schema.names().map(str::to_owned).collect();
        let (row, alone) = (to.scratch("number"), to.scratch("alone"));
        to.set(&row, Formula::call(Function::Row, []))?;
        to.apply_only()?;
        to.set(
            &alone,
            Formula::column(&self.by)
                .then(Function::IsBlank, [])
                .then(Function::If, [Formula::column(&row)]),
        )?;
        let (keys, mut values, mut shown) = ([self.by.clone(), alone], Vec::new(), names.clone());
        for name in names.iter().filter(|name| **name != self.by) {
            // A copy, since the rules of other columns may read this one.
            let best = to.scratch(&format!("best {name}"));
            self.copy_best(to, name, &best, &keys)?;
            values.push(Set::new(
                name,
                Formula::column(&best).then(Function::First, []),
            ));
            if self.sources {
                let source = unused(&format!("{name} from row"), |it| {
                    shown.iter().any(|known| known == it)
                });
                let rows = Formula::column(&best)
                    .then(Function::NotBlank, [])
                    .then(Function::If, [Formula::column(&row)]);
                values.push(Set::new(&source, rows.then(Function::First, [])));
                shown.push(source);
            }
        }
        to.group(&keys, values)?;
        to.push(Op::Keep(shown));
        Ok(())
    }
}
