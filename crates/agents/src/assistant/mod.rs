//! A project in words, for an assistant that calls Reins as a tool. Every text that leaves this
//! module, errors included, has passed through the mask.

mod reference;
mod steps;

use itertools::Itertools;
use reins_checks::Finding;
use reins_script::{Check, Code, Problem};
use reins_table::{Table, Tables};
use serde_json::json;

pub use reference::reference;

use crate::prompting::brief::fit_lines;
use crate::prompting::profile::{Profiler, quote_row};
use crate::prompting::prompts::note;
use crate::withholding::Mask;
use crate::{Context, GivenNames};

const TABLES_TOKENS: usize = 6_000;
const ROWS_TOKENS: usize = 8_000;

/// Tells an assistant of one project, and reads its sentences. The context's script is the waiting one.
pub struct Briefing<'a> {
    cx: &'a Context<'a>,
    /// As the waiting script leaves them.
    tables: &'a Tables,
    mask: Mask,
}

impl<'a> Briefing<'a> {
    /// `given` is `None` if cells may be shown. `said` is what the assistant wrote in this call.
    pub fn new(
        cx: &'a Context<'a>,
        tables: &'a Tables,
        given: Option<GivenNames>,
        said: &str,
    ) -> Briefing<'a> {
        let mask = Mask::new(given, said);
        // It may use any stand-in that an earlier call gave it.
        mask.tables(cx.tables.iter().chain(tables.iter()));
        for step in cx.script.iter().flat_map(|script| &script.steps) {
            mask.sentence(&step.sentence());
        }
        Briefing { cx, tables, mask }
    }

    fn profile<'t>(
        &self,
        tables: impl IntoIterator<Item = (&'t str, &'t Table)>,
        tokens: usize,
    ) -> String {
        let profiler = Profiler {
            words: "",
            values: self.mask.shows_cells(),
            tokens,
        };
        let text = profiler.describe(self.mask.tables(tables).iter());
        match self.mask.has_hidden() {
            true => format!("{text}\n\n{}", note("hidden")),
            false => text,
        }
    }

    /// One table, or some of its columns, under the names that the assistant knows.
    fn find_table(&self, name: &str, columns: &[String]) -> Result<Table, Problem> {
        let tables = self.mask.tables(self.tables.iter());
        let table = tables.table(name)?;
        match columns {
            [] => Ok(table.clone()),
            _ => table.select(&columns.iter().unique().collect_vec()),
        }
    }

    /// Every table, or one more fully.
    pub fn describe_tables(
        &self,
        table: Option<&str>,
        columns: &[String],
    ) -> Result<String, Problem> {
        let Some(name) = table else {
            return Ok(self.profile(self.tables.iter(), TABLES_TOKENS));
        };
        let profiler = Profiler {
            words: "",
            values: self.mask.shows_cells(),
            tokens: TABLES_TOKENS,
        };
        Ok(profiler.describe([(name, &self.find_table(name, columns)?)].into_iter()))
    }

    /// `first` counts from 1.
    pub fn read_rows(
        &self,
        name: &str,
        columns: &[String],
        first: usize,
        count: usize,
    ) -> Result<String, Problem> {
        if !self.mask.shows_cells() {
            let message =
                "The person does not let assistants see cells. Work from names, types and counts.";
            return Err(Problem::new(Code::Unsupported, message));
        }
        let table = self.find_table(name, columns)?;
        let rows = (first.saturating_sub(1)..table.height()).take(count);
        let rows = rows.map(|row| format!("{} {}", row + 1, quote_row(&table, row)));
        let names = json!(table.names().collect_vec());
        Ok(format!(
            "Rows in all: {}\n{names}\n{}",
            table.height(),
            fit_lines(ROWS_TOKENS, rows)
        ))
    }

    /// The sentence of a check that fits the tables, with its real names and values.
    pub fn read_check(&self, sentence: &str) -> Result<String, Problem> {
        let check = Check::parse(sentence)?;
        let masked = |tables: &Tables| self.mask.tables(tables.iter());
        let (start, result) = (masked(self.cx.tables), masked(self.tables));
        check.lower(&crate::checks::catalog(&Context::new(&start), &result))?;
        Ok(self.mask.reveal_check(check)?.sentence().text)
    }

    /// A line for each check.
    pub fn describe_findings(&self, findings: &[Finding]) -> String {
        let line = |finding: &Finding| {
            let account = match self.mask.shows_cells() {
                true => finding.account(),
                false => finding.origin().unwrap_or_default(),
            };
            format!(
                "{}: {} {account}",
                finding.status.word(),
                self.mask.sentence(&finding.sentence)
            )
        };
        match findings {
            [] => "There are no checks.".to_owned(),
            _ => fit_lines(TABLES_TOKENS, findings.iter().map(line)),
        }
    }
}
