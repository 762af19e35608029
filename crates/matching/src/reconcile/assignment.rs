//! The best pairing overall, by shortest augmenting paths.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use reins_table::interrupt;

/// For each left item, its partner. `edges` lists what it may pair with, and what that gains.
pub(super) fn best_pairing(edges: &[Vec<(u32, i64)>], rights: usize) -> Vec<Option<u32>> {
    // Staying alone is pairing with a place of one's own, after the real ones.
    let places = rights + edges.len();
    let options = |left: usize| {
        edges[left]
            .iter()
            .map(|(right, gain)| (*right as usize, -gain))
            .chain([(rights + left, 0)])
    };
    let (mut prices, mut holders) = (vec![0i64; places], vec![None::<usize>; places]);
    let mut held = vec![(0usize, 0i64); edges.len()];
    let (mut distances, mut ways) = (vec![i64::MAX; places], vec![(0usize, 0i64); places]);
    for start in 0..edges.len() {
        interrupt::check();
        let (mut heap, mut reached, mut settled) = (BinaryHeap::new(), Vec::new(), Vec::new());
        let (mut left, mut so_far) = (start, 0);
        let (mut place, length) = loop {
            for (place, cost) in options(left) {
                let distance = so_far + cost - prices[place];
                if distance < distances[place] {
                    (distances[place], ways[place]) = (distance, (left, cost));
                    reached.push(place);
                    // Of equals, a free place ends the search at once.
                    heap.push(Reverse((distance, holders[place].is_some(), place)));
                }
            }
            let next = std::iter::from_fn(|| heap.pop())
                .find(|Reverse((distance, _, place))| *distance == distances[*place]);
            let Some(Reverse((distance, _, place))) = next else {
                unreachable!("every item has a place of its own")
            };
            let Some(holder) = holders[place] else {
                break (place, distance);
            };
            settled.push(place);
            (left, so_far) = (holder, distance - (held[holder].1 - prices[place]));
        };
        settled
            .into_iter()
            .for_each(|place| prices[place] += distances[place] - length);
        reached
            .into_iter()
            .for_each(|place| distances[place] = i64::MAX);
        loop {
            let (left, cost) = ways[place];
            holders[place] = Some(left);
            place = std::mem::replace(&mut held[left], (place, cost)).0;
            if left == start {
                break;
            }
        }
    }
    held.into_iter()
        .map(|(place, _)| (place < rights).then_some(place as u32))
        .collect()
}
