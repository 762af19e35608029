//! What is suggested for a column or a table.

use super::*;

#[test]
fn amounts_need_no_converting_and_the_cells_among_them_are_pointed_out() {
    let offers = |cells: &[&str]| {
        column_suggestions("t", "x", &column(cells))
            .iter()
            .any(|found| found.title == "Other text among numbers")
    };
    assert!(offers(&["5 lbs", "1 lb", "12", "3 lb", "~7 LB"]));
    assert!(!offers(&["5 kg", "300 g", "2 kg"]));
    assert!(!offers(&["$5", "€7", "$9"]));
}

fn suggested(cells: &[&str]) -> Vec<String> {
    let line = |found: Suggestion| {
        let example = &found.examples[0];
        format!(
            "{} ({}): {} > {}",
            found.title,
            found.count,
            example.before,
            example.after.as_deref().unwrap_or("?")
        )
    };
    column_suggestions("t", "x", &column(cells))
        .into_iter()
        .map(line)
        .collect()
}

#[test]
fn dirty_columns_get_a_count_and_an_example() {
    let with = |last: &'static str| ["31", "45", "28", "52", "39", "61", "33", "47", last];
    for (cells, expected) in [
        (&["a ", "b", "c  d"][..], "Stray spaces (2): a  > a"),
        (
            &["A very long title  of a book"],
            "Stray spaces (1): … title  of a book > … title of a book",
        ),
        (
            &["Oslo", "Oslo", "OSLO"],
            "Variants of one spelling (1): OSLO > Oslo",
        ),
        (
            &["Bergen", "N/A", "Stavanger"],
            "Placeholders for missing values (1): N/A > ",
        ),
        (
            &with("9999"),
            "Placeholders for missing values (1): 9999 > ",
        ),
        (&with("-99"), "Placeholders for missing values (1): -99 > "),
        (&with("4100"), "Values far from the rest (1): 4100 > ?"),
        (
            &["£2,350", "£7.50", "£9", "£12", "ask Ann"],
            "Other text among numbers (1): ask Ann > ",
        ),
        (
            &["2024-01-18", "29 Jan 2024"],
            "Dates in several formats (1): 29 Jan 2024 > 2024-01-29",
        ),
        (
            &["01/11/2015", "01/05/2015"],
            "Dates that could be day or month first (2): 01/11/2015 > 2015-11-01",
        ),
        (
            &["a; b", "c", "d; e"],
            "Several values in a cell (2): a; b > ?",
        ),
        (
            &[
                "art, sport",
                "art",
                "sport",
                "sport, art, youth",
                "youth, sport",
                "youth",
            ],
            "Several values in a cell (3): art, sport > ?",
        ),
    ] {
        assert_eq!(suggested(cells), [expected]);
    }
}

#[test]
fn clean_columns_get_nothing() {
    for cells in [
        &["G-0001", "G-0002"][..],
        &["02210", "10115", "99950"],
        &["12A", "14C", "3F"],
        &["1,5 kg", "12 kg"],
        &["NA", "DE", "FR"],
        &["None", "Some", "Severe"],
        &["Kaya, Zoë", "Zhou, Noor", "Zhou, Mei"],
        &["25.06.2024", "01.07.2024"],
        &["(503) 439-0534", "+44 20 7946 0000"],
        &["A+", "A", "A-"],
        &["10", "25", "40", "55", "70", "85", "90", "99"],
        &["1", "2", "4", "9", "20", "45", "110", "300"],
        &["", ""],
    ] {
        assert_eq!(suggested(cells), [""; 0], "{cells:?}");
    }
}

#[test]
fn a_whole_table_shows_repeats_series_and_keys() {
    let tables = named(&[
        ("t", "code,2019,2020,2021 / a,1,2,3 / b,4,5,6 / a,1,2,3"),
        ("names", "id,name / a,Ann / b,Bo"),
    ]);
    let found = |name: &str| {
        let profile = |column: &Column| Census::of(column).profile();
        rank_suggestions(table_suggestions(
            name,
            tables.get(name).unwrap(),
            &tables,
            &census,
            &profile,
        ))
    };
    let titles: Vec<_> = found("t")
        .into_iter()
        .map(|found| (found.title, found.count))
        .collect();
    assert_eq!(
        titles,
        [
            ("A layout that is hard to sort, filter and sum".into(), 1),
            ("Rows that repeat an earlier row".into(), 1),
            ("Matches id in names".into(), 3)
        ]
    );
    assert_eq!(
        result(&found("t")[0].remedies[0].source, &tables)[..2],
        ["a,2019,1", "a,2020,2"]
    );
    assert!(found("names").is_empty());
}

#[test]
fn a_list_is_suggested_once_and_with_a_preview() {
    let tables = named(&[("t", "id,tags / 1,a|b / 2,c / 3,b|c|d")]);
    let (table, profile) = (tables.get("t").unwrap(), |column: &Column| {
        Census::of(column).profile()
    });
    let mut found = column_suggestions("t", "tags", &Census::of(&table.columns()[1]));
    assert_eq!(found.len(), 1);
    found.extend(table_suggestions("t", table, &tables, &census, &profile));
    let found = rank_suggestions(found);
    assert_eq!(found.len(), 1);
    assert_eq!(found[0].previews[0].rows[..2], [["1", "a"], ["1", "b"]]);
}

#[test]
fn a_split_into_rows_can_be_joined_again() {
    let tables = named(&[("t", "id,who / 1,a|b / 2,c")]);
    let mut script = Script::new([reins_script::Step::new(
        "t",
        reins_script::steps::SplitRows {
            column: "who".into(),
            separator: "|".into(),
        },
    )]);
    let offer = |script: &Script| {
        suggest_rejoining(
            "t",
            tables.get("t").unwrap(),
            &script.steps.iter().collect::<Vec<_>>(),
        )
    };
    script
        .steps
        .extend(offer(&script).unwrap().remedies[0].source.steps.clone());
    assert_eq!(result(&script, &tables), ["1,a|b", "2,c"]);
    assert!(offer(&script).is_none());
}

#[test]
fn one_thing_in_several_spellings_is_found() {
    for (cells, expected) in [
        (
            &["5 kg", "300 g", "2 kg"][..],
            "Amounts in several units or currencies (1): 300 g > ?",
        ),
        (
            &["$5", "€7", "$9"],
            "Amounts in several units or currencies (1): €7 > ?",
        ),
        (
            &["yes", "yes", "Y", "TRUE", "no"],
            "Yes and no in several spellings (2): Y > yes",
        ),
        (
            &["25/03/2024 14:00", "2024-03-01 09:30"],
            "Dates and times in several formats (2): 25/03/2024 14:00 > 2024-03-25 14:00:00",
        ),
        (
            &["Leeds", "#REF!", "York"],
            "Errors from a spreadsheet (1): #REF! > ",
        ),
        (
            &["Sheffield", "Sheffield", "Shefield", "Sheffield"],
            "Likely misspellings (1): Shefield > Sheffield",
        ),
    ] {
        assert_eq!(suggested(cells), [expected]);
    }
}
