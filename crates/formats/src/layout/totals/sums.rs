//! Whether a row's numbers are the sums of other rows.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use reins_script::spelling::{DecimalMark, read_figure};
use rust_decimal::prelude::ToPrimitive;

use super::Rows;

/// However much its parts were rounded, a total is within this share of their sum.
const MOST_ROUNDING: f64 = 0.01;

/// An amount in the smallest unit of its quantity, and how much rounding may have changed it.
pub fn read_amount(cell: &str, mark: DecimalMark) -> Option<(f64, f64)> {
    let Some(figure) = read_figure(cell.trim_matches(['*', '~', ' ']), mark) else {
        return Some((
            reins_script::spelling::read_number(cell, Some(mark))?.as_f64()?,
            0.0,
        ));
    };
    let unit = figure
        .unit
        .and_then(|unit| unit.size()?.to_f64())
        .unwrap_or(1.0);
    let places = figure.number.scale();
    let rounding = if places > 0 {
        unit * 0.5 / 10f64.powi(places as i32)
    } else {
        0.0
    };
    Some((figure.size()?.to_f64()?, rounding))
}

type Running = Vec<(f64, f64)>;

/// Running sums at the rows that may be totals, so that each cell is read once however many there are.
pub struct Sums<'a, 'c> {
    rows: &'a Rows<'c>,
    /// Ascending, from the first row to the end.
    edges: Vec<usize>,
    /// By column and mark, the sum and its rounding before each edge, as far as they were needed.
    running: RefCell<HashMap<(usize, u8), Running>>,
}

impl<'a, 'c> Sums<'a, 'c> {
    pub fn new(rows: &'a Rows<'c>, candidates: impl Iterator<Item = usize>) -> Self {
        let mut edges: Vec<usize> = candidates
            .flat_map(|row| [row, row + 1])
            .chain([0, rows.height])
            .collect();
        edges.sort_unstable();
        edges.dedup();
        Sums {
            rows,
            edges,
            running: RefCell::default(),
        }
    }

    fn amount(&self, row: usize, column: usize, mark: DecimalMark) -> Option<(f64, f64)> {
        read_amount(&(self.rows.cell)(row, column), mark)
    }

    fn before(&self, edge: usize, column: usize, mark: DecimalMark) -> (f64, f64) {
        let mut running = self.running.borrow_mut();
        let sums = running
            .entry((column, mark as u8))
            .or_insert_with(|| vec![(0.0, 0.0)]);
        let wanted = self.edges.partition_point(|own| *own < edge);
        for at in sums.len()..=wanted {
            let rows = self.edges[at - 1]..self.edges[at];
            let amounts = rows.filter_map(|row| self.amount(row, column, mark));
            sums.push(amounts.fold(sums[at - 1], |sum, own| (sum.0 + own.0, sum.1 + own.1)));
        }
        sums[wanted]
    }

    /// The numbers in `row` that are the sum of their column over `range`, less the rows `except`,
    /// divided into so many parts.
    pub fn matching(
        &self,
        row: usize,
        range: Range<usize>,
        except: &[usize],
        parts: usize,
    ) -> impl Iterator<Item = f64> {
        let with = move |column: usize, mark: DecimalMark| {
            let (total, _) = self
                .amount(row, column, mark)
                .filter(|(total, _)| *total != 0.0)?;
            let [start, end] = [range.start, range.end].map(|edge| self.before(edge, column, mark));
            let others = except
                .iter()
                .filter_map(|row| self.amount(*row, column, mark));
            let sum = end.0 - start.0 - others.map(|(own, _)| own).sum::<f64>();
            let goal = total * parts as f64;
            let slack = (end.1 - start.1).clamp(goal.abs() * 1e-3, goal.abs() * MOST_ROUNDING);
            ((sum - goal).abs() <= slack * (1.0 + 1e-9)).then_some(total)
        };
        (0..self.rows.width).filter_map(move |column| {
            with(column, DecimalMark::Point).or_else(|| with(column, DecimalMark::Comma))
        })
    }
}
