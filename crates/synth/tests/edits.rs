use reins_script::{Code, Edit, Script};
use reins_synth::from_edits;
use reins_table::edit::apply_all;

use crate::{ran, result, tables, written};

/// Edits of the table `t`, such as `set 0 city Oslo; delete_row 2`. Copies come from the table `u`.
fn edits(text: &str) -> Vec<Edit> {
    let edit = |text: &str| {
        let words: Vec<&str> = text.splitn(4, ' ').collect();
        let (table, word) = ("t".to_owned(), |index: usize| words[index].to_owned());
        let number = |index: usize| words[index].parse().unwrap();
        match words[0] {
            "set" => Edit::Set {
                table,
                row: number(1),
                column: word(2),
                value: word(3),
            },
            "insert_row" => Edit::InsertRow {
                table,
                at: number(1),
            },
            "delete_row" => Edit::DeleteRow {
                table,
                row: number(1),
            },
            "move_row" => Edit::MoveRow {
                table,
                row: number(1),
                to: number(2),
            },
            "insert_column" => Edit::InsertColumn {
                table,
                at: number(1),
                name: word(2),
            },
            "delete_column" => Edit::DeleteColumn {
                table,
                column: word(1),
            },
            "move_column" => Edit::MoveColumn {
                table,
                column: word(1),
                to: number(2),
            },
            "rename_column" => Edit::RenameColumn {
                table,
                column: word(1),
                name: word(2),
            },
            "copy_row" => Edit::CopyRow {
                table: "u".into(),
                row: number(1),
                to_table: table,
                to: number(2),
            },
            _ => Edit::CopyColumn {
                table: "u".into(),
                column: word(1),
                to_table: table,
                to: number(2),
            },
        }
    };
    text.split("; ").map(edit).collect()
}

const OTHER: &str = "id|town / C|Cork / A|Ayr / B|Bath";

/// A table, edits of it, and what the likeliest script makes of it.
const CASES: &[(&str, &str, &str)] = &[
    (
        "id|state / A|open / B|void / C|open / D|void",
        "delete_row 1",
        "id|state / A|open / C|open",
    ),
    (
        "id|n / A|5 / B|-2 / C|7 / D|-9 / E|-1",
        "delete_row 1; delete_row 2",
        "id|n / A|5 / C|7",
    ),
    (
        "id|n / A|1 / B| / C|3 / D|",
        "delete_row 1",
        "id|n / A|1 / C|3",
    ),
    (
        "k|n / x|1 / x|1 / y|2 / y|2",
        "delete_row 1",
        "k|n / x|1 / y|2",
    ),
    (
        "k|n / p|2 / q| / r|7 / s|",
        "set 1 n 4.5",
        "k|n / p|2 / q|4.5 / r|7 / s|4.5",
    ),
    (
        "k|area / p|West / q| / r|East / s|",
        "set 1 area West",
        "k|area / p|West / q|West / r|East / s|East",
    ),
    (
        "a|b|c / 2|3|6 / 4|5| / 6|7|42 / 3|3|",
        "set 1 c 20",
        "a|b|c / 2|3|6 / 4|5|20 / 6|7|42 / 3|3|9",
    ),
    (
        "k|town / p|OSLO / q|bern",
        "set 0 town Oslo",
        "k|town / p|Oslo / q|Bern",
    ),
    (
        "k|sex / p|M / q|F / r|M / s|X",
        "set 0 sex man",
        "k|sex / p|man / q|F / r|man / s|X",
    ),
    (
        "k|tel / p|555 0141 77 / q|ask / r|555 0112 30",
        "set 0 tel 555-0141-77",
        "k|tel / p|555-0141-77 / q|ask / r|555-0112-30",
    ),
    (
        "k|n / p|340 / q|275 / r|340",
        "set 1 n 257",
        "k|n / p|340 / q|257 / r|340",
    ),
    (
        "name / Ada King / Bo Lind",
        "insert_column 1 last; set 0 last King; delete_column name",
        "last / King / Lind",
    ),
    (
        "id|n / A|1 / B|2",
        "insert_column 1 town; set 0 town Ayr",
        "id|town|n / A|Ayr|1 / B|Bath|2",
    ),
    (
        "id|n / A|1 / B|2",
        "copy_column town 2",
        "id|n|town / A|1|Ayr / B|2|Bath",
    ),
    (
        "id|town / Z|Zug",
        "copy_row 0 1",
        "id|town / Z|Zug / C|Cork / A|Ayr / B|Bath",
    ),
    (
        "k|n / p|5 / q|9 / r|2 / s|7 / t|3",
        "move_row 1 0; move_row 3 1",
        "k|n / q|9 / s|7 / p|5 / t|3 / r|2",
    ),
    (
        "k|a|b / p|1|5 / q|2|6",
        "insert_row 2; set 2 k Total; set 2 a 3",
        "k|a|b / p|1|5 / q|2|6 / Total|3|11",
    ),
];

#[test]
fn the_likeliest_script_is_the_rule_behind_the_edits() {
    let wrong = CASES.iter().filter_map(|(before, shown, after)| {
        let tables = tables(&[("t", before), ("u", OTHER)]);
        let found = from_edits(&tables, &edits(shown), None).unwrap();
        (result(&found[0].script, &tables, "t") != *after)
            .then(|| format!("{shown}: {:?}", found[0].script.sentences()))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn just_these_edits_are_always_a_choice() {
    let tangled = [
        (
            "a|b / x|1 / x|1 / y|2 / x|1",
            "set 1 b 5; delete_row 3; move_row 2 0; insert_row 1; set 1 a new",
            "",
        ),
        (
            "a|b|c / 1|2|3 / 4|5|6",
            "rename_column a z; rename_column b a; move_column c 0; delete_column z; insert_column 1 b; set 1 b q",
            "",
        ),
        (
            "id|n / A|1",
            "copy_row 1 0; copy_row 2 2; set 1 n 7; set 0 n 8; copy_column id 0",
            "",
        ),
        (
            "a / x / x / x",
            "insert_column 1 b; set 2 b 1; set 0 a y; set 1 a z",
            "",
        ),
    ];
    for (before, shown, _) in CASES.iter().chain(&tangled) {
        let (tables, edits) = (tables(&[("t", before), ("u", OTHER)]), edits(shown));
        let edited = written(apply_all(&tables, &edits).unwrap().get("t").unwrap());
        let gives = |script: &Script| {
            reins_execution::run(script, &tables)
                .is_ok_and(|run| written(run.tables.get("t").unwrap()) == edited)
        };
        assert!(
            from_edits(&tables, &edits, None)
                .unwrap()
                .iter()
                .any(|found| gives(&found.script)),
            "{shown}"
        );
    }
}

#[test]
fn a_single_edit_does_not_go_by_a_column_that_happens_to_be_unique() {
    let shown = tables(&[("t", "city|name|n / Lima|bo|900 / Oslo|di|820")]);
    let script =
        &from_edits(&shown, &edits("set 0 n 950"), Some("just this one")).unwrap()[0].script;
    let next_month = tables(&[("t", "city|name|n / Lima|ed|12 / Lima|bo|900")]);
    assert_eq!(
        result(script, &next_month, "t"),
        "city|name|n / Lima|ed|12 / Lima|bo|950"
    );
}

#[test]
fn a_twin_table_is_asked_about() {
    let tables = tables(&[
        ("t", "id|name|sex|x / 1|Ada|F|4"),
        ("u", "id|name|sex|y / 2|Bo|M|5"),
    ]);
    let found = from_edits(
        &tables,
        &edits("delete_column sex; move_column name 0"),
        None,
    )
    .unwrap();
    assert_eq!(found[0].decisions[0].question, "Do the same to u?");
    let twin = |index: usize| written(ran(&found[index].script, &tables).get("u").unwrap());
    assert_eq!(
        [twin(0), twin(1)],
        ["name|id|y / Bo|2|5", "id|name|sex|y / 2|Bo|M|5"]
    );
}

#[test]
fn words_narrow_the_readings() {
    let tables = tables(&[("t", "k|n / p|2 / q|4 / r| / s|6 / t|")]);
    let first = |words| {
        result(
            &from_edits(&tables, &edits("set 2 n 4"), Some(words)).unwrap()[0].script,
            &tables,
            "t",
        )
    };
    assert_eq!(first("the average"), "k|n / p|2 / q|4 / r|4 / s|6 / t|4");
    assert_eq!(
        first("use the value above"),
        "k|n / p|2 / q|4 / r|4 / s|6 / t|6"
    );
    assert_eq!(first("just this one"), "k|n / p|2 / q|4 / r|4 / s|6 / t|");
}

#[test]
fn edits_that_cancel_out_or_cannot_be_made_say_so() {
    let tables = tables(&[("t", "k / p / q")]);
    assert_eq!(
        from_edits(&tables, &edits("set 0 k z; set 0 k p"), None)
            .unwrap_err()
            .code,
        Code::Unsupported
    );
    assert!(
        from_edits(&tables, &edits("delete_row 0; delete_row 1"), None)
            .unwrap_err()
            .message
            .starts_with("Edit 2: ")
    );
}

#[test]
fn a_swap_loses_no_word_and_a_placeholder_is_not_regrouped() {
    let learned = |table: &str, typed: &str| {
        let tables = tables(&[("t", table)]);
        let found = from_edits(&tables, &edits(typed), None).unwrap();
        result(&found[0].script, &tables, "t")
    };
    let names = learned(
        "name|n / King, Ada|1 / Lind, Bo|2 / Moss, Cy|3 / de la Cruz, Ana Maria|4",
        "set 0 name Ada King; set 1 name Bo Lind",
    );
    assert!(
        names.contains("Cy Moss") && names.contains("Ana"),
        "{names}"
    );
    let phones = learned(
        "tel|n / (415) 555-1234|1 / (212) 555-9876|2 / (303) 555-1111|3 / n/a|4",
        "set 0 tel 415-555-1234; set 1 tel 212-555-9876",
    );
    assert!(phones.ends_with("303-555-1111|3 / n/a|4"), "{phones}");
}

#[test]
fn a_rule_leaves_alone_what_it_does_not_fit_in_every_table_and_counts_it() {
    let tables = tables(&[
        ("t", "name|n / King, Ada|1 / Lind, Bo|2 / Moss, Cy|3"),
        ("u", "Name|n / Ivy Udo|1 / Park, Di|2 / Acme Ltd|3"),
    ]);
    let found = from_edits(&tables, &edits("set 0 name Ada King"), None).unwrap();
    let script = &found[0].script;
    assert_eq!(
        result(script, &tables, "t"),
        "name|n / Ada King|1 / Bo Lind|2 / Cy Moss|3"
    );
    assert_eq!(
        result(script, &tables, "u"),
        "Name|n / Ivy Udo|1 / Di Park|2 / Acme Ltd|3"
    );
    let run = reins_execution::run(script, &tables).unwrap();
    let notes = run
        .steps
        .iter()
        .flat_map(|step| &step.effects)
        .flat_map(|effect| &effect.notes);
    assert_eq!(
        notes.collect::<Vec<_>>(),
        ["It leaves alone 2 cells that it does not fit, such as “Ivy Udo”."]
    );
}
