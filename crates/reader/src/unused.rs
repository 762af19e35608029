//! Finds what a request names and a reading of it leaves out, which is how most misreadings show.

use itertools::Itertools;
use reins_intent::names::{key, singular};
use reins_intent::{Node, split_words};
use reins_script::Step;
use reins_script::sentence::PartKind;

use crate::scope::Scope;

const LONGEST_NAME: usize = 4;

/// The numbers, and the names of tables, columns and categories, that stand outside the leaves of the
/// clauses and play no part in their steps.
pub(crate) fn find_unused<'a>(
    text: &'a str,
    clauses: &[Node],
    steps: &[Step],
    scope: &Scope,
) -> Vec<&'a str> {
    let nodes = clauses.iter().flat_map(Node::walk);
    let leaves = nodes.filter(|node| node.kind.is_leaf()).collect_vec();
    let tables = steps.iter().flat_map(Step::tables_read).collect_vec();
    let sentences = steps.iter().map(|step| step.sentence().text).join(" ");
    let columns = (steps.iter())
        .flat_map(|step| step.names(PartKind::Column))
        .collect_vec();
    // Nothing if the words name nothing, and else whether all that they may name is left out.
    let is_unused = |said: &str| {
        let name = singular(&key(said));
        let mut uses = Vec::new();
        for sheet in &scope.sheets {
            if singular(&key(&sheet.name)) == name {
                uses.push(tables.contains(&sheet.name));
            }
            for column in &sheet.columns {
                if column.singular == name && name.len() > 2 {
                    // People call the rows by the column that tells them apart.
                    let names_rows = column.names_rows() || column.is_identifier();
                    uses.push(names_rows || columns.contains(&column.name));
                } else if let Some(spellings) = column.spellings(said)
                    && name.len() > 2
                    && column.is_category()
                {
                    uses.push(columns.contains(&column.name) || sentences.contains(&spellings[0]));
                }
            }
        }
        // The 164 of "E.164" is no number, and 0 and 1 mostly stand in examples.
        let is_number = said.bytes().all(|letter| letter.is_ascii_digit())
            && text.contains(&format!(" {said}"));
        if is_number && !["0", "1"].contains(&said) {
            uses.push(sentences.contains(said));
        }
        let is_repeated = leaves.iter().any(|leaf| singular(&key(&leaf.text)) == name);
        (!uses.is_empty()).then(|| !is_repeated && !uses.contains(&true))
    };
    let words = split_words(text);
    let is_free = |word: &std::ops::Range<usize>| {
        text[word.clone()].contains(char::is_alphanumeric)
            && leaves.iter().all(|leaf| !leaf.span.contains(&word.start))
    };
    let (mut at, mut unused) = (0, Vec::new());
    while at < words.len() {
        let free = words[at..]
            .iter()
            .take(LONGEST_NAME)
            .take_while(|word| is_free(word));
        let said = |length: usize| &text[words[at].start..words[at + length - 1].end];
        let named = (1..=free.count())
            .rev()
            .find_map(|length| Some((length, is_unused(said(length))?)));
        let (length, is_left_out) = named.unwrap_or((1, false));
        unused.extend(is_left_out.then(|| said(length)));
        at += length;
    }
    unused
}
