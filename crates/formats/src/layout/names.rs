//! Names the columns from the rows of a header.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use itertools::Itertools;
use reins_script::wording::listed;

use super::block::Block;
use crate::found::Notice;
use crate::message::excerpt;

/// The header's text for each column of the block. A group name covers the blanks to its right.
pub fn join_header_rows(block: &Block, rows: Range<usize>, as_typed: bool) -> Vec<String> {
    let part = |row: usize, column: usize| {
        let number = block.number(row);
        let mut merged = block
            .grid
            .merged
            .iter()
            .filter(|area| area.rows.start == number);
        if let Some(area) = merged.find(|area| area.columns.contains(&column)) {
            return block.cell(row, area.columns.start);
        }
        let is_named_below =
            |column: usize| (row + 1..rows.end).any(|below| !block.cell(below, column).is_empty());
        let group = (block.columns.start..=column)
            .rev()
            .take_while(|left| is_named_below(*left))
            .take(1000)
            .map(|left| block.cell(row, left))
            .find(|cell| !cell.is_empty());
        let is_spread = !block
            .grid
            .merged
            .iter()
            .any(|area| area.rows.start == number && area.columns.len() > 1);
        group
            .filter(|_| is_spread)
            .unwrap_or(block.cell(row, column))
    };
    let name = |column: usize| match rows.len() {
        1 if as_typed => block.grid.cell(block.rows[rows.start], column).to_owned(),
        _ => rows
            .clone()
            .map(|row| part(row, column))
            .filter(|part| !part.is_empty())
            .dedup()
            .join(" ")
            .replace('\u{a0}', " "),
    };
    block.columns.clone().map(name).collect()
}

/// Names that are all there and all different, and a notice for those that had to be made so.
pub fn make_unique(typed: &[String]) -> (Vec<String>, Option<Notice>) {
    let mut taken: HashSet<String> = typed.iter().cloned().collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    let mut changes = Vec::new();
    let mut name = |(index, typed): (usize, &String)| {
        let is_empty = typed.trim().is_empty();
        let wanted = if is_empty {
            format!("column_{}", index + 1)
        } else {
            typed.clone()
        };
        let count = uses.entry(wanted.clone()).or_default();
        *count += 1;
        if *count == 1 && !is_empty {
            return wanted;
        }
        let mut name = wanted.clone();
        while !taken.insert(name.clone()) {
            *count = 2.max(*count + usize::from(name != wanted));
            name = format!("{wanted}_{count}");
        }
        changes.push(excerpt(&name, 40));
        name
    };
    let names = typed.iter().enumerate().map(&mut name).collect();
    let notice = (!changes.is_empty()).then(|| {
        Notice::new(format!(
            "Columns with no name, or with the name of another, are now called {}.",
            listed(changes)
        ))
    });
    (names, notice)
}
