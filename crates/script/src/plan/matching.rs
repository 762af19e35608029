//! The settings of the primitives that standardise and match texts.

use super::Plan;
use crate::Formula;
use crate::steps::{KeywordFit, Standard};

/// How cells are rewritten. One that does not fit stays.
#[derive(Debug, Clone, PartialEq)]
pub enum Rewriting {
    Standard {
        standard: Standard,
        country: Option<String>,
        country_column: Option<String>,
    },
    Words(Vec<(String, String)>),
}

/// Writes the category of the first row of `rules` whose keyword is in the column.
#[derive(Debug, Clone, PartialEq)]
pub struct Categorise {
    pub column: String,
    pub rules: Plan,
    pub keyword: String,
    pub category: String,
    pub name: String,
    pub fit: KeywordFit,
    pub otherwise: Option<String>,
    pub only: Option<Formula>,
}
