//! Window functions. Polars sorts, shifts, fills and accumulates row numbers, and the values are
//! then picked by those numbers, so that they keep their exact types.

use polars_core::prelude::*;
use polars_ops::prelude::{cum_max, cum_min};
use rayon::prelude::*;
use reins_script::formula::Window;
use reins_script::{Problem, Type, Value};
use reins_table::{BLOCK, Groups, Values};

use super::prepared::{Prepared, evaluate_arguments, map_groups};
use crate::sort::{arg_sort, order_key};

/// The function's value on every row of the table.
pub(super) fn compute_window(
    window: Window,
    arguments: &[Prepared],
    groups: &Groups,
) -> Result<Vec<Value>, Problem> {
    let in_batches = |compute: &(dyn Fn(&Batch) -> PolarsResult<Vec<Value>> + Sync)| {
        map_batches(groups, arguments, compute)
    };
    let results = match window {
        Window::Rank => in_batches(&|batch| Ok(batch.rank(false))),
        Window::DenseRank => in_batches(&|batch| Ok(batch.rank(true))),
        Window::Previous => in_batches(&|batch| Ok(batch.shift(1))),
        Window::Next => in_batches(&|batch| Ok(batch.shift(-1))),
        Window::RunningMin => in_batches(&|batch| batch.running_extreme(false)),
        Window::RunningMax => in_batches(&|batch| batch.running_extreme(true)),
        Window::FillDown => in_batches(&|batch| batch.fill(FillNullStrategy::Forward(None))),
        Window::FillUp => in_batches(&|batch| batch.fill(FillNullStrategy::Backward(None))),
        Window::Computed(compute) => map_groups(groups, arguments, &compute),
    }?;
    let mut of_row = vec![Value::Blank; groups.height()];
    let rows = (0..groups.len()).flat_map(|group| groups.rows(group));
    for (row, value) in rows.zip(results.into_iter().flatten()) {
        of_row[*row as usize] = value;
    }
    Ok(of_row)
}

/// Whole groups, one after another, so that small groups share one call of Polars.
#[derive(Default)]
struct Batch {
    /// The first argument's value at each position.
    values: Vec<Value>,
    /// The group at each position.
    groups: Vec<u32>,
    /// The optional second argument, which each group takes from its first row.
    setting: Value,
}

fn map_batches(
    groups: &Groups,
    arguments: &[Prepared],
    compute: &(dyn Fn(&Batch) -> PolarsResult<Vec<Value>> + Sync),
) -> Result<Vec<Vec<Value>>, Problem> {
    let of_share = |share: Vec<usize>| {
        let mut batches: Vec<Batch> = Vec::new();
        for group in share {
            let mut values = evaluate_arguments(arguments, groups.rows(group))?;
            let setting = values.get(1).and_then(|values| values.first());
            let setting = setting.cloned().unwrap_or_default();
            let batch = batches.pop_if(|batch| batch.setting == setting);
            let mut batch = batch.unwrap_or(Batch {
                setting,
                ..Batch::default()
            });
            batch.values.append(&mut values[0]);
            batch.groups.resize(batch.values.len(), group as u32);
            batches.push(batch);
        }
        let compute = |batch| compute(batch).expect("row numbers can be filled and compared");
        Ok(batches.iter().flat_map(compute).collect())
    };
    let groups_in_block = (groups.len() * BLOCK / groups.height().max(1)).max(1);
    let shares = (0..groups.len()).into_par_iter().chunks(groups_in_block);
    // Collecting in order reports the first row's problem, whichever thread met one first.
    let results: Vec<_> = shares.map(of_share).collect();
    results.into_iter().collect()
}

impl Batch {
    fn positions(&self) -> impl Iterator<Item = u32> {
        0..self.values.len() as u32
    }

    fn value(&self, position: u32) -> &Value {
        &self.values[position as usize]
    }

    fn group(&self, position: u32) -> u32 {
        self.groups[position as usize]
    }

    /// For each position the value at its source, unless that lies in another group.
    fn pick(&self, sources: impl Iterator<Item = Option<u32>>) -> Vec<Value> {
        let value = |(source, group): (Option<u32>, &u32)| match source {
            Some(source) if self.group(source) == *group => self.value(source).clone(),
            _ => Value::Blank,
        };
        sources.zip(&self.groups).map(value).collect()
    }

    fn shift(&self, direction: i64) -> Vec<Value> {
        let most = self.values.len() as i64;
        let distance = self.setting.as_i64().unwrap_or(1).clamp(-most, most);
        let positions = IdxCa::from_vec(PlSmallStr::EMPTY, self.positions().collect());
        self.pick(positions.shift(distance * direction).iter())
    }

    fn fill(&self, strategy: FillNullStrategy) -> PolarsResult<Vec<Value>> {
        let present = |position: u32| (!self.value(position).is_blank()).then_some(position);
        let positions: IdxCa = self.positions().map(present).collect();
        let sources = positions.into_series().fill_null(strategy)?;
        Ok(self.pick(sources.idx()?.iter()))
    }

    /// The positions that hold a value, by group and then by value.
    fn sort(&self, groups_descend: bool, values_descend: bool) -> Vec<u32> {
        let mut keys = Vec::new();
        if self.groups.first() != self.groups.last() {
            let groups = UInt32Chunked::from_slice(PlSmallStr::EMPTY, &self.groups);
            keys.push((groups.into_series(), groups_descend));
        }
        let values = Values::of(&self.values, None);
        if values.kind() == Some(Type::Text) {
            // Unlike a sort of rows, a comparison tells apart texts that differ only in case.
            let folded = (0..values.len()).map(|at| values.str(at).map(Value::sort_key));
            let folded = StringChunked::from_iter_options(PlSmallStr::EMPTY, folded);
            keys.extend([folded.into_series(), values.series()].map(|key| (key, values_descend)));
        } else {
            keys.push((order_key(&values), values_descend));
        }
        let mut order = arg_sort(keys, self.values.len());
        order.retain(|position| !self.value(*position).is_blank());
        // Exact numbers that no one scale holds were sorted as floats, which cannot tell them all apart.
        let is_exact = |value: &Value| matches!(value, Value::Integer(_) | Value::Decimal(_));
        if values.kind() == Some(Type::Float) && self.values.iter().any(is_exact) {
            for group in order.chunk_by_mut(|a, b| self.group(*a) == self.group(*b)) {
                group.sort_by(|a, b| {
                    let (first, second) = if values_descend { (b, a) } else { (a, b) };
                    self.value(*first).order(self.value(*second))
                });
            }
        }
        order
    }

    /// Floats that are shown alike are tied, so this cannot be left to Polars' `rank`.
    fn are_tied(&self, a: u32, b: u32) -> bool {
        self.group(a) == self.group(b) && self.value(a) == self.value(b)
    }

    fn rank(&self, is_dense: bool) -> Vec<Value> {
        let order = self.sort(false, !self.setting.is_true());
        let mut ranks = vec![Value::Blank; self.values.len()];
        for group in order.chunk_by(|a, b| self.group(*a) == self.group(*b)) {
            let mut rank = 1;
            for ties in group.chunk_by(|a, b| self.are_tied(*a, *b)) {
                ties.iter()
                    .for_each(|at| ranks[*at as usize] = Value::count(rank));
                rank += if is_dense { 1 } else { ties.len() };
            }
        }
        ranks
    }

    /// Accumulates each value's place in sorted order. The groups are sorted so that every place in
    /// one beats those of the groups before it, which starts each group afresh.
    fn running_extreme(&self, is_max: bool) -> PolarsResult<Vec<Value>> {
        let mut order = self.sort(!is_max, false);
        (order.chunk_by_mut(|a, b| self.are_tied(*a, *b))).for_each(<[u32]>::sort_unstable);
        let mut places = vec![None; self.values.len()];
        for (place, position) in (0u32..).zip(&order) {
            places[*position as usize] = Some(place);
        }
        let places = places.into_iter().collect::<IdxCa>().into_series();
        let accumulate = if is_max { cum_max } else { cum_min };
        let best = accumulate(&places, false)?.fill_null(FillNullStrategy::Forward(None))?;
        let sources = best.idx()?.iter().map(|place| Some(order[place? as usize]));
        Ok(self.pick(sources))
    }
}
