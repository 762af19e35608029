//! The rows of a join's second table that share each row's key.
//!
//! Polars joins the first table's keys with the second's *distinct* keys. That gives one result for
//! each row however many rows match, so the join's size is known before it takes any memory.

use polars_core::chunked_array::ops::row_encode::encode_rows_unordered;
use polars_core::prelude::*;
use polars_ops::prelude::{ChunkJoinOptIds, JoinValidation, SeriesJoin};
use reins_script::{Problem, Type};
use reins_table::{Column, Groups, Table, Values, interrupt, paired_key_columns};

pub(super) struct Candidates {
    /// The second table's rows, by key. `None` if each row is a group of its own.
    groups: Option<Groups>,
    /// The groups whose key has no blank, since a blank matches nothing.
    keyed: Vec<u32>,
    /// For each row of the first table, a position in `keyed`. It is empty if that is.
    matches: ChunkJoinOptIds,
}

impl Candidates {
    pub fn find(left: &Table, right: &Table, keys: &[(String, String)]) -> Result<Self, Problem> {
        let (mut lefts, mut rights, mut right_values) = (Vec::new(), Vec::new(), Vec::new());
        for (own, other) in keys {
            let [own, other] = comparable_values(left.column(own)?, right.column(other)?)?;
            let [own_keys, other_keys] = paired_key_columns(&own, &other);
            lefts.push(own_keys);
            rights.push(other_keys);
            right_values.push(other);
        }
        // Pairing a float key with an exact one turns its NaN and infinities into nulls.
        let validities: Vec<_> = rights
            .iter()
            .filter_map(|keys| keys.rechunk_validity())
            .collect();
        let lefts = combine_keys(lefts, left.height());
        let rights = combine_keys(rights, right.height());
        let size = left.height() + right.height();
        let is_complete = validities.iter().all(|valid| valid.unset_bits() == 0)
            && right_values.iter().all(|key| key.blanks() == 0);
        // Most lookups have each key once. Polars tests that while it hashes them, before it matches any.
        if is_complete && left.height() >= right.height() && right.height() > 0 {
            let (lefts, rights) = (lefts.clone(), rights.rechunk());
            let join = move || lefts.hash_join_left(&rights, JoinValidation::ManyToOne, false);
            if let Ok((_, matches)) = interrupt::run_opaque(size, join) {
                return Ok(Candidates {
                    groups: None,
                    keyed: (0..right.height() as u32).collect(),
                    matches,
                });
            }
        }
        let groups = Groups::of_keys(rights.clone());
        let has_key = |row: u32| {
            !right_values.iter().any(|key| key.is_blank(row as usize))
                && validities.iter().all(|valid| valid.get_bit(row as usize))
        };
        let (keyed, firsts): (Vec<u32>, Vec<u32>) = (0..)
            .zip(groups.firsts().iter().copied())
            .filter(|(_, first)| has_key(*first))
            .unzip();
        let join = move || {
            if lefts.is_empty() || firsts.is_empty() {
                return Ok(Vec::new());
            }
            let distinct = rights.rechunk().take_slice(&firsts)?;
            let rows = lefts.hash_join_left(&distinct, JoinValidation::ManyToMany, false);
            rows.map(|(_, matches)| matches)
        };
        let matches = interrupt::run_opaque(size, join);
        Ok(Candidates {
            groups: Some(groups),
            keyed,
            matches: matches.expect("paired key columns have one type"),
        })
    }

    /// For a row of the first table, in the second table's order.
    #[inline]
    pub fn of(&self, row: usize) -> &[u32] {
        match (self.group(row), &self.groups) {
            (None, _) => &[],
            (Some(group), None) => std::slice::from_ref(group),
            (Some(group), Some(groups)) => groups.rows(*group as usize),
        }
    }

    #[inline]
    pub fn first(&self, row: usize) -> Option<u32> {
        let group = *self.group(row)?;
        Some((self.groups.as_ref()).map_or(group, |groups| groups.firsts()[group as usize]))
    }

    /// Whether no two rows of the second table share a key.
    pub fn are_unique(&self) -> bool {
        let is_single = |groups: &Groups| {
            (self.keyed.iter()).all(|group| groups.rows(*group as usize).len() == 1)
        };
        self.groups.as_ref().is_none_or(is_single)
    }

    #[inline]
    fn group(&self, row: usize) -> Option<&u32> {
        let position = self.matches.get(row)?.to_opt()?;
        Some(&self.keyed[position as usize])
    }
}

/// Both sides' keys: as values if they are of a kind, and else as they were typed.
fn comparable_values(left: &Column, right: &Column) -> Result<[Values; 2], Problem> {
    let doubts = [left, right].map(|column| column.reading().doubt);
    let same_doubt = doubts[0].is_some() && doubts[0] == doubts[1];
    let other_units = left
        .unit()
        .zip(right.unit())
        .is_some_and(|(left, right)| left != right);
    let both_text = [left, right]
        .iter()
        .all(|column| column.reading().is_stored_as_text);
    if same_doubt || other_units || both_text || left.kind().unify(right.kind()) == Type::Text {
        return Ok([left, right].map(|column| match column.kind() {
            Type::Text => column.keys().into_owned(),
            _ => column.text_values(),
        }));
    }
    Ok([left.certain_values()?, right.certain_values()?].map(Values::clone))
}

/// One key column that stands for several. With none, all rows have the same key.
fn combine_keys(mut keys: Vec<Series>, height: usize) -> Series {
    if keys.len() <= 1 {
        let constant = || UInt32Chunked::from_vec(PlSmallStr::EMPTY, vec![0; height]).into_series();
        return keys.pop().unwrap_or_else(constant);
    }
    let columns: Vec<_> = keys.into_iter().map(IntoColumn::into_column).collect();
    let rows = interrupt::run_opaque(height, move || encode_rows_unordered(&columns));
    rows.expect("key columns can be encoded").into_series()
}
