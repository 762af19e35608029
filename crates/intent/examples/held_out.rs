//! Parses the corpus's held-out requests, and prints how often the trees are the labelled ones,
//! by the probability that the parser gave them. With an argument, it lists the misses.

use std::time::Instant;

use itertools::Itertools;
use reins_intent::training::{Example, read_corpus};
use reins_intent::{Node, parse};

const BANDS: [f32; 7] = [0.98, 0.95, 0.9, 0.8, 0.6, 0.3, 0.0];

fn notation(clauses: &[Node]) -> String {
    clauses.iter().join(" ").to_lowercase()
}

fn main() -> Result<(), String> {
    let (began, mut results, mut surprise) = (Instant::now(), Vec::new(), 0.0);
    for block in read_corpus()?.iter().filter(|block| block.is_held_out()) {
        for example in block
            .requests
            .iter()
            .map(|request| Example::new(block, request))
        {
            let parses =
                parse(&example.text, &example.names).ok_or("this build has no base model")?;
            let same = parses
                .iter()
                .map(|parse| (notation(&parse.clauses), parse.probability));
            let ranked = same
                .into_grouping_map()
                .sum()
                .into_iter()
                .sorted_by(|a, b| b.1.total_cmp(&a.1))
                .collect_vec();
            let right = notation(&example.clauses);
            let rank = ranked.iter().position(|(tree, _)| *tree == right);
            let (first, chance) = ranked.first().cloned().unwrap_or_default();
            if rank != Some(0) && std::env::args().len() > 1 {
                println!(
                    "{}\n  wanted {right}\n  {chance:.2}   {first}",
                    example.text
                );
            }
            surprise -= rank.map_or(0.0, |rank| ranked[rank].1).max(0.002).ln();
            results.push((rank, chance));
        }
    }
    let share = |count: usize| 100.0 * count as f32 / results.len() as f32;
    let within = |ranks: usize| {
        share(
            results
                .iter()
                .filter(|(rank, _)| rank.is_some_and(|rank| rank < ranks))
                .count(),
        )
    };
    let each = began.elapsed() / results.len() as u32;
    println!(
        "{} requests, {each:.0?} each: first {:.1}%, among four {:.1}%, loss {:.3}",
        results.len(),
        within(1),
        within(4),
        surprise / results.len() as f32
    );
    for (most, least) in [f32::MAX].into_iter().chain(BANDS).tuple_windows() {
        let band = results
            .iter()
            .filter(|(_, chance)| (least..most).contains(chance))
            .collect_vec();
        let right = band.iter().filter(|(rank, _)| *rank == Some(0)).count();
        println!("from {least:.2}: {right} of {} right", band.len());
    }
    Ok(())
}
