use serde::{Deserialize, Serialize};

use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{self, Op};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Categorise {
    pub column: String,
    pub other: String,
    pub keyword: String,
    pub category: String,
    pub name: String,
    pub fit: KeywordFit,
    pub otherwise: Option<String>,
}

/// Where in a cell a keyword counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum KeywordFit {
    /// So that AMZN is found in AMZNMktplace, and TFL is not found in NETFLIX.
    #[default]
    WordStart,
    WholeWord,
    Anywhere,
}

impl Kind for Categorise {
    const DEFINITION: Definition = Definition {
        op: "categorise",
        title: "Categorise by keywords",
        group: "Columns",
        about: "Gives each row the category of the first rule whose keyword is in its text. The \
            rules are the rows of another table. Letter case, accents and repeated spaces do \
            not count. The texts that fit no rule are listed, the commonest first.",
        sentence: "categorise {column:column} of $tables by the keywords in {keyword:column} of \
            {other:table}, putting its {category:column} in {name:new_column}<fit|word_start=, \
            matching the start of a word|whole_word=, matching whole words|anywhere=, matching \
            anywhere>[, and otherwise {otherwise:text}]",
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        let rules = to.other(Some(&self.other))?;
        rules.require_columns([&self.keyword, &self.category])?;
        to.require_columns([&self.column])?;
        to.require_new_names(&[&self.name])?;
        let only = to.take_only()?;
        to.push(Op::Categorise(plan::Categorise {
            column: self.column.clone(),
            rules: rules.plan,
            keyword: self.keyword.clone(),
            category: self.category.clone(),
            name: self.name.clone(),
            fit: self.fit,
            otherwise: self.otherwise.clone(),
            only,
        }));
        Ok(())
    }
}
