use reins_script::Code;
use reins_synth::from_result;

use crate::{result, table, tables};

/// A table and its result, and then another table and what the learned script must make of it.
const CASES: &[[&str; 4]] = &[
    [
        "shop|Jan|Feb / N|4|7 / S|5|9",
        "shop|month|sold / N|Jan|4 / N|Feb|7 / S|Jan|5 / S|Feb|9",
        "shop|Jan|Feb|Mar / E|1|2|3",
        "shop|month|sold / E|Jan|1 / E|Feb|2 / E|Mar|3",
    ],
    [
        "who|test|mark / Ada|art|4 / Ada|law|7 / Bo|art|5 / Bo|law|9",
        "who|art|law / Ada|4|7 / Bo|5|9",
        "who|test|mark / Cy|art|1 / Di|gym|2",
        "who|art|gym / Cy|1| / Di||2",
    ],
    [
        "line / Ada / Reno / 4 / Bo / Bath / 7",
        "name|town|n / Ada|Reno|4 / Bo|Bath|7",
        "line / Cy / Ayr / 1",
        "name|town|n / Cy|Ayr|1",
    ],
    [
        "item|price / Fruit| / pear|3 / plum|4 / Nuts| / pecan|9",
        "kind|item|price / Fruit|pear|3 / Fruit|plum|4 / Nuts|pecan|9",
        "item|price / Tea| / mint|2",
        "kind|item|price / Tea|mint|2",
    ],
    [
        "who|pets / Ada|cat;dog / Bo|eel",
        "who|pet / Ada|cat / Ada|dog / Bo|eel",
        "who|pets / Cy|ant;bee;cow",
        "who|pet / Cy|ant / Cy|bee / Cy|cow",
    ],
    [
        "field|text / name|Ada / town|Reno / name|Bo / town|Bath",
        "name|town / Ada|Reno / Bo|Bath",
        "field|text / name|Cy / name|Di / town|Ayr",
        "name|town / Cy| / Di|Ayr",
    ],
    [
        "shop|n / North|4 / South|5 / North|7",
        "shop|total / North|11 / South|5",
        "shop|n / East|1 / East|2",
        "shop|total / East|3",
    ],
    [
        "first|last|n / Ada|King|4 / Bo|Lind|7",
        "n|name / 4|King, Ada / 7|Lind, Bo",
        "first|last|n / Cy|Moss|1",
        "n|name / 1|Moss, Cy",
    ],
];

#[test]
fn the_script_works_on_other_rows() {
    let wrong = CASES.iter().filter_map(|[before, after, next, wanted]| {
        let Ok(found) = from_result(&tables(&[("t", before)]), "t", &table(after)) else {
            return Some(format!("{after}: nothing"));
        };
        (result(&found[0].script, &tables(&[("t", next)]), "t") != *wanted)
            .then(|| format!("{after}: {:?}", found[0].script.sentences()))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_first_rows_of_a_long_result_are_enough() {
    let rows: Vec<String> = (0..900)
        .map(|row| format!("s{row}|{}|{}", row + 1000, row + 2000))
        .collect();
    let tables = tables(&[("t", &format!("shop|Jan|Feb / {}", rows.join(" / ")))]);
    let found = from_result(
        &tables,
        "t",
        &table("shop|month|sold / s0|Jan|1000 / s0|Feb|2000 / s1|Jan|1001"),
    )
    .unwrap();
    assert!(result(&found[0].script, &tables, "t").ends_with("s899|Jan|1899 / s899|Feb|2899"));
}

#[test]
fn a_new_column_is_added_where_the_result_has_it() {
    let before = "id|ref|fee / 1|R-ab12|4 / 2|R-cd34|7 / 3|R-ef56|9";
    let after = "id|code|ref|fee / 1|AB12|R-ab12|4 / 2|CD34|R-cd34|7 / 3|EF56|R-ef56|9";
    let found = from_result(&tables(&[("t", before)]), "t", &table(after)).unwrap();
    let next = tables(&[("t", "id|ref|fee|note / 4|R-gh78|1|late")]);
    assert_eq!(
        result(&found[0].script, &next, "t"),
        "id|code|ref|fee|note / 4|GH78|R-gh78|1|late"
    );
}

#[test]
fn a_result_from_nowhere_is_refused() {
    let found = from_result(
        &tables(&[("t", "k|n / p|1 / q|2 / r|3")]),
        "t",
        &table("k|colour / p|teal / q|ochre / r|plum"),
    );
    assert_eq!(found.unwrap_err().code, Code::Unsupported);
}

#[test]
fn the_top_of_a_long_table_is_found() {
    let rows: String = (0..14_000)
        .map(|row| format!(" / r{row}|{}", row * 7919 % 14_000))
        .collect();
    let tables = crate::tables(&[("t", &format!("name|amount{rows}"))]);
    let top =
        reins_script::Script::parse("Sort t by amount descending.\nKeep the first 50 rows of t.")
            .unwrap();
    let after = crate::ran(&top, &tables).get("t").unwrap().clone();
    assert_eq!(
        reins_synth::from_result(&tables, "t", &after).unwrap()[0].script,
        top
    );
}
