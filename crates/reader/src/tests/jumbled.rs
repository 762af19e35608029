//! Real requests, spliced with each other and with the vocabulary, reach the corners of the frames.
//! `REINS_FUZZ_RUNS` asks for more of them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use itertools::Itertools;
use reins_table::Tables;

use super::{in_sales, likeliest, requests, tables};
use crate::{Context, Wording, complete, expect, read};

const SOURCES: [&str; 5] = [
    include_str!("../../vocabulary/grammar.toml"),
    include_str!("../../vocabulary/actions.toml"),
    include_str!("../../vocabulary/qualities.toml"),
    include_str!("../../vocabulary/expectations.toml"),
    include_str!("sales.csv"),
];

const ODD: &str = "0 1 2 -1 0% 150% 0th 99999999999999999999 79228162514264337593543950335 \
    0.0000000000000000000000000001 4294967296 18446744073709551615 1e9 9m 0000-00-00 31/02/2024 2024-13 25:61 \
    \"\" \" ' ( ) [ ] , . ; : - / % é İ ß 字 \u{301} \u{0} \n yyyy-mm Q4 May a) 1. 2.";

/// A xorshift generator: the same seed gives the same request on every machine.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % limit as u64) as usize
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

fn jumble(dice: &mut Dice, real: &[Vec<&str>], pools: &[Vec<&str>]) -> String {
    let mut words = dice.pick(real).clone();
    for _ in 0..=dice.below(4) {
        let at = dice.below(words.len() + 1);
        let end = (at + dice.below(3)).min(words.len());
        let (other, pool) = (dice.pick(real), dice.pick(pools));
        let number = words
            .iter()
            .position(|word| word.starts_with(char::is_numeric));
        match (dice.below(6), number) {
            (0, _) => drop(words.splice(at.., other[dice.below(other.len())..].to_vec())),
            (1, _) => drop(words.drain(at..end)),
            (2, Some(number)) => words[number] = *dice.pick(&pools[0][..14]),
            _ => drop(words.splice(at..end, [*dice.pick(pool)])),
        }
    }
    words.join(" ")
}

fn try_everywhere(request: &str, context: &Context<'_>, tables: &Tables) {
    match read(request, context) {
        Ok(candidates) => {
            assert!(!candidates.is_empty());
            for candidate in candidates {
                assert_eq!(candidate.script.check(&tables.catalog()).err(), None);
            }
        }
        Err(missed) => assert!(!missed.message.is_empty()),
    }
    expect(request, Wording::Description, tables, tables);
    complete(request, context);
}

#[test]
fn any_request_gives_checked_scripts_or_a_message() {
    let runs = std::env::var("REINS_FUZZ_RUNS").map_or(400, |runs| runs.parse().unwrap());
    let tables = tables();
    let waiting = likeliest("sort by scoops", &in_sales(&tables));
    let descriptions = include_str!("../expect/cases.txt").lines();
    let real = requests()
        .chain(descriptions)
        .map(|text| text.split(' ').collect_vec())
        .collect_vec();
    let phrases = SOURCES.map(|source| source.split(['|', '"', ',', '\n']).collect_vec());
    let pools = [vec![ODD.split(' ').collect_vec()], phrases.to_vec()].concat();
    let mut dice = Dice(1);
    let mut faults = Vec::new();
    for run in 0..runs {
        let request = jumble(&mut dice, &real, &pools);
        let context = Context {
            script: (run % 4 == 0).then_some(&waiting),
            ..in_sales(&tables)
        };
        if catch_unwind(AssertUnwindSafe(|| {
            try_everywhere(&request, &context, &tables)
        }))
        .is_err()
        {
            faults.push(request);
        }
    }
    assert_eq!(faults, Vec::<String>::new());
}
