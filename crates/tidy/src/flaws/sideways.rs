//! A table on its side: each row is a variable, and each column a record.

use itertools::Itertools;
use reins_script::steps::Transpose;

use super::weigh_purity;
use crate::measure::{Flaw, Property};
use crate::sample::Sample;
use crate::shape::{Mix, purity};

pub(super) fn find(sample: &Sample<'_>) -> Vec<Flaw> {
    Vec::from_iter(weigh(sample).map(|evidence| Flaw {
        property: Property::UniformColumns,
        columns: 0..sample.width(),
        evidence,
        remedy: "swap the rows and the columns".to_owned(),
        steps: vec![sample.step(Transpose::default())],
    }))
}

fn weigh(sample: &Sample<'_>) -> Option<f64> {
    let (first, body) = sample.columns.split_first()?;
    let names = first
        .cells
        .iter()
        .filter(|cell| !cell.is_empty())
        .unique()
        .count();
    let could_be_names = first.mix.is_text() && names * 10 >= sample.height() * 8;
    if sample.whole_height > sample.height() || !could_be_names {
        return None;
    }
    let row = |row: usize| {
        body.iter()
            .filter_map(|column| column.shapes[row])
            .collect()
    };
    let rows: Vec<Mix> = (0..sample.height()).map(row).collect();
    Some(weigh_purity(
        purity(&rows)? - purity(body.iter().map(|column| &column.mix))?,
    ))
}
