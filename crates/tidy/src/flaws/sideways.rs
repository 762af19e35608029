//! A table on its side: each row is a variable, and each column a record.

use itertools::Itertools;
use reins_script::steps::Transpose;

use super::{ramp, share, weigh_purity};
use crate::headers::is_measure;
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
    let by_cells = weigh_purity(purity(&rows)? - purity(body.iter().map(|column| &column.mix))?);
    // Where all cells are numbers, only the names may show which way the variables run.
    let down = first.cells.iter().filter(|cell| is_measure(cell)).count();
    let across = body
        .iter()
        .filter(|column| is_measure(&column.name))
        .count();
    let by_names = share(down, sample.height()) - share(across, body.len());
    Some(by_cells.max(0.8 * ramp(by_names, 0.1, 0.65)))
}
