//! Bands of a number, learned on random tables with columns that distract.

use reins_synth::{Suggestion, suggest};
use reins_table::{Column, Table};

const ROWS: usize = 60;

struct Dice(u64);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % end
    }

    fn column(&mut self, name: &str, cell: impl Fn(&mut Dice, usize) -> String) -> Column {
        Column::from_cells(
            name,
            (0..ROWS).map(|row| cell(self, row)).collect::<Vec<_>>(),
        )
    }

    fn among(&mut self, words: &str) -> String {
        let words: Vec<&str> = words.split(' ').collect();
        words[self.below(words.len())].to_owned()
    }
}

/// A table in which `amount` has bands, and the label of each row.
fn random_table(seed: u64, labels: &[&str]) -> (Table, Vec<String>) {
    let mut dice = Dice(seed);
    let mut columns = vec![
        dice.column("id", |_, row| (1001 + row).to_string()),
        dice.column("name", |dice, _| {
            dice.among("Ada Bo Cy Di Ed Flo Gus Hal Ivy Jo Kit Lu")
        }),
        dice.column("city", |dice, _| dice.among("Oslo Lima Rome Cork Bern")),
        dice.column("day", |dice, _| {
            format!("2024-{:02}-{:02}", 1 + dice.below(12), 1 + dice.below(28))
        }),
        dice.column("qty", |dice, _| (1 + dice.below(9)).to_string()),
    ];
    let amount = dice.column("amount", |dice, _| (1 + dice.below(999)).to_string());
    let limits = match labels.len() {
        2 => vec![300 + 100 * dice.below(5)],
        _ => vec![200 + 100 * dice.below(3), 600 + 100 * dice.below(3)],
    };
    let label = |row: usize| {
        let amount: usize = amount.cell(row).parse().unwrap();
        labels[limits.iter().filter(|limit| amount >= **limit).count()].to_owned()
    };
    let labels = (0..ROWS).map(label).collect();
    columns.insert(1 + dice.below(5), amount);
    (Table::new(columns), labels)
}

fn offer(table: &Table, labels: &[String], shown: &[usize]) -> Option<Suggestion> {
    let cells = (0..ROWS).map(|row| {
        if shown.contains(&row) {
            &labels[row]
        } else {
            ""
        }
    });
    suggest(
        "t",
        &table.clone().with([Column::from_cells("size", cells)]),
        "size",
        true,
    )
    .ok()
}

/// The first row of each label, and then the first other rows.
fn examples(labels: &[String]) -> Vec<usize> {
    let is_first = |row: &usize| !labels[..*row].contains(&labels[*row]);
    (0..ROWS)
        .filter(is_first)
        .chain((0..ROWS).filter(|row| !is_first(row)))
        .take(3)
        .collect()
}

/// So few examples cannot show the limits themselves, only which column has them.
fn is_bands_of_amount(found: &Suggestion) -> bool {
    found.formula.columns() == ["amount"] && found.words.contains(" if amount is a")
}

#[test]
fn two_bands_are_the_first_offer_from_three_examples() {
    let is_right = |seed: &u64| {
        let (table, labels) = random_table(*seed, &["low", "high"]);
        offer(&table, &labels, &examples(&labels)).is_some_and(|found| is_bands_of_amount(&found))
    };
    let right = (0..100).filter(is_right).count();
    println!("two bands: {right}");
    assert!(right >= 85, "{right}");
}

#[test]
fn three_bands_need_at_most_one_more_example_at_the_row_in_doubt() {
    let is_right = |seed: &u64| {
        let (table, labels) = random_table(*seed, &["small", "medium", "large"]);
        let mut shown = examples(&labels);
        shown.extend(offer(&table, &labels, &shown).and_then(|found| found.doubtful_row));
        offer(&table, &labels, &shown).is_some_and(|found| is_bands_of_amount(&found))
    };
    let right = (0..100).filter(is_right).count();
    println!("three bands: {right}");
    assert!(right >= 80, "{right}");
}
