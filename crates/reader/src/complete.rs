//! Completes the last words of a request to the name of a column or a table, or to a value.

use itertools::Itertools;
use reins_intent::names::key;
use reins_intent::split_words;

use crate::Context;

const MOST_COMPLETIONS: usize = 8;
/// A name may have been typed as far as this many words.
const MOST_WORDS: usize = 4;

/// The whole text with each completion made: longer matches first, then columns, tables and values.
pub fn complete(prefix: &str, context: &Context<'_>) -> Vec<String> {
    let tail = prefix.ceil_char_boundary(prefix.len().saturating_sub(200));
    let words = split_words(&prefix[tail..]);
    let starts = words
        .iter()
        .rev()
        .take(MOST_WORDS)
        .map(|word| tail + word.start);
    let starts = starts
        .take_while(|start| prefix[*start..].starts_with(char::is_alphanumeric))
        .collect_vec();
    if starts.is_empty() || prefix.ends_with(char::is_whitespace) {
        return Vec::new();
    }
    let scope = context.after_waiting(&context.start());
    let sheets = scope
        .sheets
        .iter()
        .sorted_by_key(|sheet| !scope.current.contains(&sheet.name))
        .collect_vec();
    let columns = || sheets.iter().flat_map(|sheet| &sheet.columns);
    let values = || {
        columns()
            .filter(|column| !column.is_ordered())
            .flat_map(|column| {
                let values = column.values.iter().sorted_unstable_by_key(|(key, _)| *key);
                values.filter_map(|(_, spellings)| spellings.first())
            })
    };
    let mut found = Vec::new();
    for at in starts.into_iter().rev() {
        let (before, typed) = prefix.split_at(at);
        let start = key(typed);
        let names = columns()
            .map(|column| &column.name)
            .chain(sheets.iter().map(|sheet| &sheet.name))
            .chain(values().filter(|_| start.len() > 1));
        let fitting = names.filter(|name| key(name).starts_with(&start) && name.trim() != typed);
        found.extend(
            fitting
                .take(MOST_COMPLETIONS)
                .map(|name| format!("{before}{}", name.trim())),
        );
    }
    found.into_iter().unique().take(MOST_COMPLETIONS).collect()
}
