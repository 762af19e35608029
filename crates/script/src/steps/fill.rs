use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Scope, Set};
use crate::{Columns, Formula, Function, SortKey, Type};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Fill {
    pub columns: Columns,
    pub with: Filler,
    pub per: Vec<String>,
    pub order: Vec<SortKey>,
    pub places: Option<usize>,
}

/// What a blank is filled with.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Filler {
    #[default]
    Mean,
    Median,
    Mode,
    Previous,
    Next,
    Interpolation,
    /// Over the selected columns, as is `Left`.
    RowMean,
    Left,
    Value(String),
    Formula(Formula),
}

impl Kind for Fill {
    const DEFINITION: Definition = Definition {
        op: "fill",
        title: "Fill blanks",
        group: "Cells",
        about: "Fills missing values. A mean or the like, asked of every column, goes to those \
            that hold numbers.",
        sentence: "fill the blanks in {columns:columns} of $tables <with|mean=with the mean|\
            median=with the median|mode=with the commonest value|previous=with the value \
            above|next=with the value below|interpolation=by interpolation|row_mean=with \
            the mean of the row|left=with the value to the left|value=with {:text}|\
            formula=with the formula {:formula}>$per$order[, rounded to {places:count} \
            places]",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let names = match self.with {
            Filler::Mean | Filler::Median | Filler::Interpolation | Filler::RowMean => {
                to.select_suitable(&self.columns, Type::is_number)?
            }
            _ => to.select(&self.columns)?,
        };
        let sets: Vec<Set> = (0..names.len())
            .map(|index| self.set(&names, index))
            .collect();
        to.compute(sets, Scope::new(&self.per, &self.order))
    }
}

impl Fill {
    fn set(&self, names: &[String], index: usize) -> Set {
        let (name, cell) = (&names[index], Formula::column(&names[index]));
        // Copied cells keep their spelling; `N/A` in a column of numbers is not one to copy.
        let as_typed = |name: &String| {
            Formula::column(name).then(Function::NotBlank, []).then(
                Function::If,
                [Formula::column(name).then(Function::Text, [])],
            )
        };
        let set = match &self.with {
            Filler::Mean => Set::new(name, cell.clone().then(Function::Average, [])),
            Filler::Median => Set::new(name, cell.clone().then(Function::Median, [])),
            Filler::Interpolation => Set::new(name, cell.clone().then(Function::Interpolate, [])),
            Filler::RowMean => Set::new(
                name,
                Formula::BLANK.then(Function::Average, names.iter().map(Formula::column)),
            ),
            Filler::Formula(formula) => Set::new(name, formula.clone()),
            Filler::Mode => Set::typed(name, as_typed(name).then(Function::Mode, [])),
            Filler::Previous => Set::typed(name, as_typed(name).then(Function::FillDown, [])),
            Filler::Next => Set::typed(name, as_typed(name).then(Function::FillUp, [])),
            Filler::Left => Set::typed(
                name,
                Formula::call(
                    Function::Coalesce,
                    names[..=index].iter().rev().map(as_typed),
                ),
            ),
            Filler::Value(text) => Set::typed(name, Formula::value(text.as_str())),
        };
        let formula = match self.places {
            Some(places) if !set.typed => {
                set.formula.then(Function::Round, [Formula::count(places)])
            }
            _ => set.formula,
        };
        Set { formula, ..set }.only(cell.then(Function::IsBlank, []))
    }
}
