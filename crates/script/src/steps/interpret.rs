use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::Unit;
use crate::lowering::{Lowering, Outcome};
use crate::plan::Op;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Interpret {
    pub column: String,
    pub meaning: Meaning,
}

/// How an ambiguous spelling is to be read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Meaning {
    #[default]
    DayFirst,
    MonthFirst,
    DecimalPoint,
    DecimalComma,
    /// For years of two digits.
    LatestYear(u16),
    /// Other units are converted into it, and a bare number is in it.
    Unit(Unit),
    /// A workbook's formulas that were never worked out count as missing values.
    BlankFormulas,
}

impl Kind for Interpret {
    const DEFINITION: Definition = Definition {
        op: "interpret",
        title: "Say how to read dates or numbers",
        group: "Cells",
        about: "Settles what a spelling such as 03/04/2024 or 1,234 means, or which unit a column of \
            several is counted in. The cells stay as they were typed.",
        sentence: "read {column:column} of $tables <meaning|day_first=as dates with the day first|\
            month_first=as dates with the month first|decimal_point=as numbers with a \
            decimal point|decimal_comma=as numbers with a decimal comma|latest_year=as \
            dates no later than the year {:count}|unit=as amounts in {:text}|blank_formulas=as blank where a formula has \
            no result>",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.require_columns([&self.column])?;
        to.push(Op::Interpret {
            column: self.column.clone(),
            meaning: self.meaning,
        });
        Ok(())
    }
}
