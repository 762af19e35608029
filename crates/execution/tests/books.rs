//! Reconciling made-up books whose pairs are known.

use std::collections::HashMap;

use reins_execution::run;
use reins_script::Script;
use reins_table::{Table, Tables};

const STEP: &str = "Reconcile bank with books on the amount amount within 0.0, and the date day within 5 days, \
    comparing the words of text matching payee, letting several rows add up to one, as a new table both.";

/// A fifth of the amounts are round ones that recur, and one line in twenty is a deposit of several
/// receipts, some of which are round too.
fn books(seed: u64) -> Tables {
    let mut random = fastrand::Rng::with_seed(seed);
    let word = |random: &mut fastrand::Rng| (0..7).map(|_| random.lowercase()).collect::<String>();
    let payees: Vec<String> = (0..300).map(|_| word(&mut random)).collect();
    let day = |number: u32| format!("2024-{:02}-{:02}", number / 28 + 1, number % 28 + 1);
    let money = |cents: i64| format!("{:.2}", cents as f64 / 100.0);
    let (mut bank, mut books) = (Vec::new(), Vec::new());
    for pair in (0..5_000).map(|pair: u32| pair.to_string()) {
        let (booked, kind) = (
            random.u32(0..12) * 28 + random.u32(0..25),
            random.u32(0..100),
        );
        let mut total = 0;
        let mut payee = String::new();
        for _ in 0..if kind < 5 { random.u32(2..6) } else { 1 } {
            let cents = match kind {
                0..5 if random.u32(0..4) == 0 => random.i64(1..5) * 2_500,
                0..5 => random.i64(1_000..90_000),
                5..25 => -random.i64(1..20) * 1_000,
                _ => -random.i64(100..500_000),
            };
            payee = payees[random.usize(0..payees.len())].clone();
            total += cents;
            if kind != 99 {
                books.push([
                    pair.clone(),
                    day(booked),
                    money(cents),
                    format!("{payee} Ltd"),
                ]);
            }
        }
        let text = if kind < 5 {
            "DEPOSIT".to_owned()
        } else {
            format!("CARD {}", payee.to_uppercase())
        };
        if kind != 98 {
            bank.push([pair, day(booked + random.u32(0..4)), money(total), text]);
        }
    }
    random.shuffle(&mut books);
    Tables::from_iter([
        (
            "bank",
            Table::from_rows(&["line", "day", "amount", "text"], &bank),
        ),
        (
            "books",
            Table::from_rows(&["entry", "day", "amount", "payee"], &books),
        ),
    ])
}

#[test]
fn no_wrong_pair_is_called_matched_and_nearly_all_are_found() {
    for seed in 0..3 {
        let tables = books(seed);
        let done = run(&Script::parse(STEP).unwrap(), &tables).unwrap();
        let both = done.tables.get("both").unwrap();
        let cell = |name: &str, row: usize| both.column(name).unwrap().cell(row).to_string();
        let lines = (0..both.height()).filter(|row| !cell("line", *row).is_empty());
        let line_of: HashMap<_, _> = lines
            .map(|row| (cell("group", row), cell("line", row)))
            .collect();
        let entries = (0..both.height())
            .filter(|row| !cell("entry", *row).is_empty() && !cell("group", *row).is_empty());
        let (right, wrong): (Vec<_>, Vec<_>) =
            entries.partition(|row| line_of[&cell("group", *row)] == cell("entry", *row));
        let misled: Vec<_> = wrong
            .iter()
            .filter(|row| cell("status", **row) == "matched")
            .map(|row| both.to_rows().swap_remove(*row))
            .collect();
        assert_eq!(misled, [[""; 0]; 0], "seed {seed}");
        let in_bank = tables
            .get("bank")
            .unwrap()
            .to_rows()
            .into_iter()
            .map(|row| row[0].clone())
            .collect::<std::collections::HashSet<_>>();
        let known = tables
            .get("books")
            .unwrap()
            .to_rows()
            .iter()
            .filter(|row| in_bank.contains(&row[0]))
            .count();
        assert!(
            right.len() * 100 >= known * 98,
            "seed {seed}: {} of {known}",
            right.len()
        );
    }
}
