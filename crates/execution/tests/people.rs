//! Finding the same person in made-up tables whose people are known.

use itertools::Itertools;
use reins_execution::run;
use reins_script::Script;
use reins_table::{Table, Tables};

const FIRST_NAMES: &str = "Anna Brian Carol David Emma Felix Grace Henry Isabel Jason Karen Luke \
    Maria Nathan Olivia Peter Rachel Simon Teresa Victor";

/// Each row's person, and its first name, last name, street, town, phone and date of birth. Three
/// people share an address and a phone, and may share their last name.
fn records(are_related: bool) -> (Vec<usize>, Vec<[String; 6]>) {
    let mut random = fastrand::Rng::with_seed(1);
    let word = |random: &mut fastrand::Rng| (0..7).map(|_| random.lowercase()).collect::<String>();
    let towns = (0..12).map(|_| word(&mut random)).collect_vec();
    let (mut names, mut rows) = (FIRST_NAMES.split(' ').collect_vec(), Vec::new());
    for home in 0..60 {
        let (family, street) = (
            word(&mut random),
            format!("{home} {} Road", word(&mut random)),
        );
        let phone = format!("020 7{}", random.u32(1_000_000..9_999_999));
        random.shuffle(&mut names);
        for (person, first) in (3 * home..).zip(&names[..3]) {
            let last = if are_related {
                family.clone()
            } else {
                word(&mut random)
            };
            let (year, month, day) = (random.u32(1940..2005), random.u32(1..13), random.u32(1..29));
            for copy in 0..random.usize(1..4) {
                let born = match copy {
                    0 => format!("{year}-{month:02}-{day:02}"),
                    _ => format!("{day}/{month}/{year}"),
                };
                let mut row =
                    [first, &*last, &street, &towns[home % 12], &phone, &born].map(str::to_owned);
                match random.usize(0..12) {
                    at @ 0..3 => drop(row[at].remove(2)),
                    at @ 3..6 => row[at].clear(),
                    6 => row.swap(0, 1),
                    _ => {}
                }
                rows.push((person, row));
            }
        }
    }
    random.shuffle(&mut rows);
    rows.into_iter().unzip()
}

fn groups(table: Table) -> Vec<String> {
    let step =
        "Number the rows of t that are the same person or thing in person, weighing every column.";
    let done = run(
        &Script::parse(step).unwrap(),
        &Tables::from_iter([("t", table)]),
    )
    .unwrap();
    let rows = done.tables.get("t").unwrap().to_rows();
    rows.into_iter().filter_map(|mut row| row.pop()).collect()
}

#[test]
fn relatives_and_colleagues_stay_apart_whatever_the_columns_are_called() {
    let named = ["first", "last", "street", "town", "phone", "born"];
    let lettered = ["a", "b", "c", "d", "e", "f"];
    for (are_related, names) in [
        (true, &named[..]),
        (true, &named[..5]),
        (true, &lettered),
        (false, &named[..5]),
    ] {
        let (people, rows) = records(are_related);
        let rows = rows
            .iter()
            .map(|row| row[..names.len()].to_vec())
            .collect_vec();
        let groups = groups(Table::from_rows(names, &rows));
        let pairs = (0..rows.len()).tuple_combinations();
        let kinds = pairs.counts_by(|(a, b)| (people[a] == people[b], groups[a] == groups[b]));
        let [found, missed, wrong] = [(true, true), (true, false), (false, true)]
            .map(|it| kinds.get(&it).copied().unwrap_or(0));
        assert!(
            wrong * 100 <= found && missed * 10 <= found,
            "{names:?}: {found} found, {missed} missed, {wrong} wrong"
        );
    }
}
