use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::tally::{BLANKS_QUESTION, figure, name_blanks, percent, weigh};
use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set, TotalRows};
use crate::wording::unused;
use crate::{Code, Formula, Function, Place, Problem, Schema};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Crosstab {
    pub rows: Vec<String>,
    pub column: String,
    pub show: Shown,
    pub weight: Option<String>,
    pub blanks: bool,
    /// 1 unless given.
    pub places: Option<usize>,
}

/// What the cells of a crosstab hold.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shown {
    #[default]
    Counts,
    RowPercent,
    ColumnPercent,
    TotalPercent,
}

/// A crosstab as it is lowered. Its parts start from a row for each cell, with these two columns.
struct Layout<'s> {
    step: &'s Crosstab,
    count: String,
    weight: String,
}

impl Kind for Crosstab {
    const DEFINITION: Definition = Definition {
        op: "crosstab",
        title: "Crosstab",
        group: "Report",
        about: "Counts the rows for each pair of answers, with totals on both sides. Percentages \
            run from 0 to 100, and come with their base: the number of rows behind them.",
        sentence: "cross-tabulate $tables with a row for each (rows| and |{:column}), a column for \
            each {column:column}<show|counts=, showing counts|row_percent=, showing percentages \
            of each row|column_percent=, showing percentages of each column|total_percent=, \
            showing percentages of the total>[, weighted by {weight:column}]$blanks[, rounded to \
            {places:count} places]",
        hazards: &[BLANKS_QUESTION],
        makes: Some("crosstab"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        let keys = self
            .rows
            .iter()
            .chain([&self.column])
            .cloned()
            .collect_vec();
        to.require_columns(&keys)?;
        if self.rows.is_empty() || !keys.iter().all_unique() {
            let message = "A crosstab needs one column for its rows, and another for its columns.";
            return Err(Problem::new(Code::BadStep, message));
        }
        let needed = keys.iter().filter(|_| !self.blanks);
        let counts =
            Formula::all(needed.map(|key| Formula::column(key).then(Function::NotBlank, [])));
        let weight = weigh(to, self.weight.as_deref(), counts.clone())?;
        if !self.blanks {
            to.filter(counts, Scope::default())?;
        }
        let layout = Layout {
            step: self,
            count: to.scratch("count"),
            weight: to.scratch("weight"),
        };
        let sums = [
            Set::new(&layout.count, Formula::call(Function::Rows, [])),
            Set::new(&layout.weight, weight.then(Function::Sum, [])),
        ];
        to.group(&keys, sums)?;
        let margins = layout.margins(to)?;
        layout.spread(to, self.show, &layout.weight)?;
        if self.blanks {
            to.rewrite(&self.rows, |name, _| name_blanks(name))?;
        }
        to.push(Op::Append(
            margins.into_iter().map(|margin| margin.plan).collect(),
        ));
        Ok(())
    }
}

impl Layout<'_> {
    fn heading(&self, wanted: &str) -> String {
        unused(wanted, |name| {
            name == self.step.column || self.step.rows.iter().any(|row| row == name)
        })
    }

    /// Each base, with the column that it sums.
    fn bases(&self) -> Vec<(&'static str, &str)> {
        let weighted = (self.step.weight.as_ref()).map(|_| ("Weighted base", self.weight.as_str()));
        [("Base", self.count.as_str())]
            .into_iter()
            .chain(weighted)
            .collect()
    }

    /// A number of rows is whole, and a sum of weights is rounded as percentages are.
    fn amount(&self, name: &str, number: Formula, of: &str) -> Result<Set, Problem> {
        match self.step.weight.is_some() && of == self.weight {
            true => figure(name, number, self.places()),
            false => figure(name, number, 0),
        }
    }

    fn places(&self) -> usize {
        self.step.places.unwrap_or(1)
    }

    /// The rows under the table: its totals, and any bases that belong there.
    fn margins<'a>(&self, cells: &Lowering<'a>) -> Result<Vec<Lowering<'a>>, Problem> {
        let Crosstab {
            rows, column, show, ..
        } = self.step;
        let sum = |name: &str| Formula::column(name).then(Function::Sum, []);
        let summed = |label: &str, by: &[String]| {
            let mut margin = cells.clone();
            margin.group(
                by,
                [&self.count, &self.weight].map(|name| Set::new(name, sum(name))),
            )?;
            let labels = [Formula::value(label)]
                .into_iter()
                .pad_using(rows.len(), |_| Formula::BLANK);
            let labels = rows
                .iter()
                .zip(labels)
                .map(|(row, label)| Set::new(row, label));
            margin.compute(labels, Scope::default()).map(|()| margin)
        };
        let by_column = std::slice::from_ref(column);
        let mut margins = vec![summed("Total", by_column)?];
        self.spread(&mut margins[0], *show, &self.weight)?;
        for (label, of) in self.bases() {
            let mut base = match show {
                Shown::Counts | Shown::RowPercent => break,
                Shown::ColumnPercent => summed(label, by_column)?,
                Shown::TotalPercent => summed(label, &[])?,
            };
            if *show == Shown::ColumnPercent {
                self.spread(&mut base, Shown::Counts, of)?;
            } else {
                let total = self.amount(&self.heading("Total"), Formula::column(of), of)?;
                base.compute([total], Scope::default())?;
                base.push(Op::Drop(vec![self.count.clone(), self.weight.clone()]));
            }
            margins.push(base);
        }
        for margin in &mut margins {
            margin.push(Op::Totals(TotalRows::Mark));
        }
        Ok(margins)
    }

    /// Lays the cells out in columns, with each row's total and any bases at its end.
    fn spread(&self, to: &mut Lowering<'_>, show: Shown, of: &str) -> Outcome {
        let Crosstab { rows, column, .. } = self.step;
        let (amount, sum) = (Formula::column(of), |of: &str| {
            Formula::column(of).then(Function::Sum, [])
        });
        let [of_row, of_column, of_all, cell] =
            ["of_row", "of_column", "of_all", "shown"].map(|hint| to.scratch(hint));
        let sums = [
            (&of_row, &rows[..]),
            (&of_column, std::slice::from_ref(column)),
            (&of_all, &[]),
        ];
        for (name, per) in sums {
            to.compute([Set::new(name, sum(of))], Scope::new(per, &[]))?;
        }
        let wholes = match show {
            Shown::Counts => None,
            Shown::RowPercent => Some([&of_row, &of_row]),
            Shown::ColumnPercent => Some([&of_column, &of_all]),
            Shown::TotalPercent => Some([&of_all, &of_all]),
        };
        let shown = |name: &str, part: Formula, whole: usize| match wholes {
            Some(wholes) => figure(
                name,
                percent(part, Formula::column(wholes[whole])),
                self.places(),
            ),
            None => self.amount(name, part, of),
        };
        let mut ends = vec![shown(&self.heading("Total"), Formula::column(&of_row), 1)?];
        for (label, of) in self
            .bases()
            .into_iter()
            .filter(|_| show == Shown::RowPercent)
        {
            ends.push(self.amount(&self.heading(label), sum(of), of)?);
        }
        let end_names = ends.iter().map(|set| set.name.clone()).collect_vec();
        let sets = ends.into_iter().chain([shown(&cell, amount, 0)?]);
        to.compute(sets, Scope::new(rows, &[]))?;
        let is_whole = show == Shown::Counts && (self.step.weight.is_none() || of == self.count);
        let zero = rust_decimal::Decimal::new(0, if is_whole { 0 } else { self.places() as u32 });
        let keys = [&rows[..], &end_names].concat();
        let known: Schema = (to
            .schema
            .fields
            .iter()
            .filter(|field| keys.contains(&field.name)))
        .cloned()
        .collect();
        to.push(Op::Pivot {
            rows: keys,
            column: column.clone(),
            value: to.resolve(Set::new(
                &cell,
                Formula::column(&cell).then(Function::First, []),
            ))?,
            empty: Formula::Value(crate::Value::Decimal(zero)),
            sorted: true,
        });
        // Only the data can name the other columns, and nothing that follows reads them.
        to.schema = known;
        to.place(end_names, &Place::Last)
    }
}
