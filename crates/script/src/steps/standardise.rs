use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::Columns;
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Rewriting};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Standardise {
    pub columns: Columns,
    pub to: Standard,
    /// For phone numbers that name no country. A row's own country comes before the fixed one.
    pub country: Option<String>,
    pub country_column: Option<String>,
}

/// One way to write each thing of a kind.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standard {
    #[default]
    Phone,
    Email,
    Domain,
    CountryName,
    CountryCode2,
    CountryCode3,
}

impl Kind for Standardise {
    const DEFINITION: Definition = Definition {
        op: "standardise",
        title: "Standardise phones, emails or countries",
        group: "Cells",
        about: "Writes each phone number, email address, web domain or country in one way. A \
            phone number without a country code needs a country, fixed or from a column. A \
            cell that does not fit stays as it is, and is counted.",
        sentence: "standardise {columns:columns} of $tables as <to|phone=phone numbers|email=\
            email addresses|domain=web domains|country_name=country names|country_code2=\
            two-letter country codes|country_code3=three-letter country codes>[, dialled from \
            the country in {country_column:column}][, dialled from {country:text}]",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.require_columns(&self.country_column)?;
        let rewriting = Rewriting::Standard {
            standard: self.to,
            country: self.country.clone(),
            country_column: self.country_column.clone(),
        };
        let columns = to.select(&self.columns)?;
        let only = to.take_only()?;
        to.push(Op::Rewrite {
            columns,
            rewriting,
            only,
        });
        Ok(())
    }
}
