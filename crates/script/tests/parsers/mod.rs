//! Damaged, long and deep texts. `../../fuzz` tries the same promises for longer.

mod promises;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use reins_script::{Formula, Script};

use super::{formula, name, problem, step};

fn damaged(text: &str, (cut, junk): &(Index, String)) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    let at = cut.index(letters.len());
    letters.splice(at..=at, junk.chars());
    letters.into_iter().collect()
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_texts_are_read_or_refused(formula in formula(), step in step(), damage in (any::<Index>(), name())) {
        promises::formula(&damaged(&formula.to_string(), &damage));
        promises::sentence(&damaged(&step.sentence().text, &damage));
        promises::file(&damaged(&Script::new([step]).to_toml().unwrap(), &damage));
    }
}

#[test]
fn deep_and_long_formulas_are_refused() {
    let chains_in_brackets = "(".repeat(60) + "a" + &("+1".repeat(290) + ")").repeat(60);
    let texts = [
        "(".repeat(9999),
        "-".repeat(9999),
        "not ".repeat(9999),
        "1+".repeat(9999) + "1",
        chains_in_brackets,
    ];
    for text in texts {
        assert!(
            text.parse::<Formula>()
                .unwrap_err()
                .message
                .contains("Split it")
        );
    }
}

#[test]
fn formulas_near_the_limits_read_back() {
    for text in [
        "not ".repeat(60) + "a",
        "NEGATE(".repeat(60) + "a+1" + &")".repeat(60),
        "a+".repeat(299) + "a",
        "ABS(".repeat(60) + &"a+".repeat(290) + "a" + &")".repeat(60),
    ] {
        assert!(text.parse::<Formula>().is_ok(), "{text}");
        promises::formula(&text);
    }
}

#[test]
fn steps_that_double_something_are_stopped() {
    let first = |script: String| {
        problem(&script)
            .lines()
            .next()
            .unwrap_or_default()
            .to_owned()
    };
    let join = "Join sales with sales, pairing every row with every row, as a new table sales\n";
    assert!(first(join.repeat(40)).contains("20,000 columns"));
    let rename = "Rename every column of sales by the formula name & name\n";
    assert!(first(rename.repeat(40)).contains("32,767 characters"));
    let divide = |table| {
        format!("Divide {table} into x where price > 1; y where price < 1, together called parts\n")
    };
    assert!(first(divide("sales") + &divide("parts").repeat(40)).contains("2,000 tables"));
}
