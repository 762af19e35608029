//! What looks wrong with a table, and the steps that would mend it. A clean table gets nothing.

mod cells;
mod layout;
mod mixed;
mod shape;
mod types;

use reins_execution::run;
use reins_script::{Action, Script, Step};
use reins_table::Tables;
use serde::Serialize;
use utoipa::ToSchema;

use layout::RemedyPreview;
pub use shape::{suggest_rejoining, table_suggestions};

use super::{Census, Facet, Remedy, clip_cell};

const EXAMPLES: usize = 3;
const CONTEXT: usize = 7;
const MOST_SUGGESTIONS: usize = 60;

/// In the order in which they are best mended, since each makes the later ones easier to see.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SuggestionKind {
    Layout,
    Duplicates,
    Spaces,
    Placeholders,
    Numbers,
    Dates,
    Variants,
    Spellings,
    SeveralValues,
    Outliers,
    EmptyColumns,
    SplitRows,
    JoinKey,
}

/// One thing that looks wrong, with examples and remedies.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Suggestion {
    pub kind: SuggestionKind,
    pub column: Option<String>,
    pub title: String,
    /// Of cells, rows or columns, as `noun` says.
    pub count: usize,
    pub noun: String,
    pub examples: Vec<SuggestionExample>,
    /// The likeliest first. Variants have none: they are reviewed as clusters.
    pub remedies: Vec<Remedy>,
    /// For a layout: what each remedy makes of the table.
    pub previews: Vec<RemedyPreview>,
    /// Shows the rows in question.
    pub facet: Option<Facet>,
}

/// A cell or row that shows the fault.
#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct SuggestionExample {
    pub before: String,
    /// What the first remedy makes of it.
    pub after: Option<String>,
}

/// One column, being looked at.
struct Subject<'a> {
    table: &'a str,
    name: &'a str,
    census: &'a Census,
}

impl Suggestion {
    fn new(kind: SuggestionKind, title: impl Into<String>, count: usize, noun: &str) -> Suggestion {
        Suggestion {
            kind,
            column: None,
            title: title.into(),
            count,
            noun: noun.to_owned(),
            examples: Vec::new(),
            remedies: Vec::new(),
            previews: Vec::new(),
            facet: None,
        }
    }
}

impl SuggestionExample {
    fn new(before: &str, after: Option<&str>) -> SuggestionExample {
        // A long cell is shown from just before the place where it changes.
        let same = before
            .char_indices()
            .zip(after.unwrap_or_default().chars())
            .take_while(|((_, a), b)| a == b);
        let starts: Vec<usize> = same.map(|((at, _), _)| at).collect();
        let from = |text: &str| match starts.len() > 2 * CONTEXT {
            true => clip_cell(&format!("…{}", &text[starts[starts.len() - CONTEXT]..])),
            false => clip_cell(text),
        };
        SuggestionExample {
            before: from(before),
            after: after.map(from),
        }
    }
}

impl Subject<'_> {
    fn remedy(&self, text: &str, action: impl Into<Action>) -> Remedy {
        Remedy::new(text, Step::new(self.table, action))
    }

    /// The filled cells whose text passes a test.
    fn cells_where(&self, test: impl Fn(&str) -> bool) -> Vec<usize> {
        self.census
            .present_cells()
            .filter(|cell| test(self.census.text(*cell)))
            .collect()
    }

    /// Whether the cells are in at least this share of the filled rows.
    fn cover(&self, cells: &[usize], share: f64) -> bool {
        self.census.count_rows(cells.iter().copied()) as f64
            >= share * self.census.count_rows(self.census.present_cells()) as f64
    }

    /// A suggestion about some cells, if there are any.
    fn suggest(
        &self,
        kind: SuggestionKind,
        title: &str,
        cells: &[usize],
        remedies: Vec<Remedy>,
    ) -> Option<Suggestion> {
        const MOST_IN_FACET: usize = 50;
        let text = |cell: &usize| self.census.text(*cell).to_owned();
        let facet = || Facet {
            column: self.name.to_owned(),
            values: cells.iter().map(text).collect(),
            ..Facet::default()
        };
        let example = |cell: &usize| {
            let after = remedies
                .first()
                .and_then(|remedy| self.preview_cell(*cell, &remedy.source));
            SuggestionExample::new(&text(cell), after.as_deref())
        };
        (!cells.is_empty()).then(|| Suggestion {
            column: Some(self.name.to_owned()),
            examples: cells.iter().take(EXAMPLES).map(example).collect(),
            facet: (cells.len() <= MOST_IN_FACET && !self.cover(cells, 1.0)).then(facet),
            remedies: remedies.clone(),
            ..Suggestion::new(
                kind,
                title,
                self.census.count_rows(cells.iter().copied()),
                "cell",
            )
        })
    }

    /// What the steps themselves make of one cell, unless that is several rows.
    fn preview_cell(&self, cell: usize, script: &Script) -> Option<String> {
        let one = self.census.table(self.name).take(vec![cell as u32]);
        let tables: Tables = [(
            self.table,
            one.with_columns(vec![one.columns()[0].materialise()]),
        )]
        .into_iter()
        .collect();
        let run = run(script, &tables).ok()?;
        let (_, result) = run
            .final_table()
            .filter(|(_, result)| result.height() == 1)?;
        Some(result.column(self.name).ok()?.cell(0).into_owned())
    }
}

/// What one column shows by itself.
pub fn column_suggestions(table: &str, name: &str, census: &Census) -> Vec<Suggestion> {
    let subject = Subject {
        table,
        name,
        census,
    };
    let converts = types::suggest_numbers(&subject)
        .or_else(|| types::suggest_dates(&subject))
        .or_else(|| mixed::suggest_moments(&subject))
        .or_else(|| mixed::suggest_units(&subject))
        .or_else(|| mixed::suggest_yes_and_no(&subject));
    let as_text = [
        cells::suggest_trimming,
        cells::suggest_blanks,
        mixed::suggest_misspellings,
        // Lists with their items in another order are not spellings of one thing.
        |subject: &Subject<'_>| {
            cells::suggest_splitting(subject).or_else(|| cells::suggest_merging(subject))
        },
    ];
    let is_text = census.kind() == reins_script::Type::Text && converts.is_none();
    let mut found: Vec<Suggestion> = as_text
        .iter()
        .filter(|_| is_text)
        .filter_map(|detect| detect(&subject))
        .collect();
    found.extend(
        (census.kind() == reins_script::Type::Text)
            .then(|| mixed::suggest_errors(&subject))
            .flatten(),
    );
    found.extend(converts.or_else(|| types::flag_outliers(&subject)));
    found
}

/// The few that matter most, in the order in which they are best taken.
pub fn rank_suggestions(mut suggestions: Vec<Suggestion>) -> Vec<Suggestion> {
    suggestions.sort_by_key(|suggestion| (suggestion.kind, std::cmp::Reverse(suggestion.count)));
    // A list in a cell is found both in its column and in the layout, which has a preview.
    let mut offered: Vec<Script> = Vec::new();
    suggestions.retain(|suggestion| {
        let mut scripts = suggestion.remedies.iter().map(|remedy| &remedy.source);
        if suggestion.kind == SuggestionKind::Layout {
            offered.extend(scripts.cloned());
            return true;
        }
        !scripts.any(|script| offered.contains(script))
    });
    // A wide table with one fault in every column must not hide its other faults.
    let mut shown = [0; SuggestionKind::JoinKey as usize + 1];
    suggestions.retain(|suggestion| {
        shown[suggestion.kind as usize] += 1;
        shown[suggestion.kind as usize] <= MOST_SUGGESTIONS / 4
    });
    suggestions.truncate(MOST_SUGGESTIONS);
    suggestions
}
