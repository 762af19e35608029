//! Headers, titles, notes, totals, and several tables in one file.

use super::*;

const CLEAN: &str = "name|age|town / Ann|31|Oslo / Bo|45|Rome";

#[test]
fn what_surrounds_a_table_is_set_aside_and_listed() {
    for (above, below, listed) in [
        ("Staff list / ", "", "Staff list"),
        ("Staff list,, / ,, / ", "", "Staff list"),
        ("Exported:,2024-01-05 / By:,Cy /  / ", "", "By: Cy"),
        ("Report,Staff / Year,2024 / By,Cy /  / ", "", "Year 2024"),
        (
            "# made by a tool, version 2 / # do not edit / ",
            "",
            "do not edit",
        ),
        ("", " / Source: the register,,", "Source: the register"),
        (
            "",
            " /  / Ages are as of January,, / and may be wrong,,",
            "may be wrong",
        ),
        ("", " / (2 rows)", "(2 rows)"),
        ("Staff of Oslo, Rome, Pisa / ", "", "Staff of Oslo"),
        ("", " / ,, / 1. Provisional,,", "Provisional"),
    ] {
        let found = csv(&format!(
            "{above}name,age,town / Ann,31,Oslo / Bo,45,Rome{below}"
        ));
        assert_eq!(shown(&found), CLEAN, "{above}…{below}");
        assert_says(&found, listed);
    }
    assert_eq!(
        shown(&csv(
            ",,, / ,name,age,town / ,Ann,31,Oslo / ,,, / ,Bo,45,Rome"
        )),
        CLEAN
    );
    assert_eq!(
        shown(&csv("name,,age,town / Ann,,31,Oslo / Bo,,45,Rome")),
        CLEAN
    );
    assert_eq!(
        shown(&csv("name,age,town / ,years, / Ann,31,Oslo / Bo,45,Rome")),
        CLEAN
    );
}

#[test]
fn rules_and_comments_are_not_data() {
    assert_eq!(
        shown(&csv(
            "name,age,town / ----,---,---- / Ann,31,Oslo / # checked / Bo,45,Rome"
        )),
        CLEAN
    );
}

#[test]
fn what_was_set_aside_can_be_brought_back() {
    let file = "Staff list\nname,age\nAnn,31\n\nBo,45\nNote: a draft\n";
    assert_eq!(accepting("Keep as rows", "a.csv", file).table.height(), 3);
    assert_eq!(
        accepting("Keep empty rows", "a.csv", file).table.height(),
        4
    );
    assert_eq!(
        accepting("Read every row", "a.csv", file).table.columns()[0].cell(0),
        "Staff list"
    );
}

#[test]
fn untidy_data_is_not_taken_for_headers_or_notes() {
    for file in [
        "job,state / J1,closed / J2,open / J3,",
        "name,age / Bo,unknown / Cy,5 / Di,6",
        "name,age,weight / Bo,twelve,about 50 / Cy,5,20 / Di,6,22",
        "name,age,weight / Bo,refused,refused / Cy,5,20 / Di,6,22",
        "name,age,town / Ann,, / Bo,45,Rome / Cy,,",
        "name,age,town / Ann,31,Oslo / Bo,45,Rome / Mary Jane van Dyke,,",
        "sku,A1,B2 / item,Desk Lamp,Kettle / price,5,7 / stock,1,4",
        "id,note / 1, / 2, / 3,late",
        "country,2019,2020 / Chad,1.5,2.5 / Peru,3,4",
        "item,1,2,3 / a,7,4,9 / b,2,8,5",
        "region,2024-01-01,2024-02-01 / North,5,6 / South,7,8",
        "film,year / Total Recall,1990 / Heat,1995",
        "name,note / Ann,ok / Bo, / Cy,",
        "task,owner,due / Note: call Bo,Ann,2024-01-05 / Pay,Bo,2024-01-06",
        "item,qty / Pens,4 / Printed shirts,",
        "step,minutes / (a) mix,4 / (a) rest,",
    ] {
        let found = csv(file);
        assert!(!found.table.headerless, "{file}");
        assert_eq!(shown(&found), file.replace(',', "|"));
        assert!(!said(&found).contains("total"), "{file}");
    }
    assert_eq!(
        csv("name,age / Ann,3 /  / Bo,unknown / Cy,5")
            .table
            .height(),
        3
    );
}

#[test]
fn a_file_without_a_header_is_written_without_one() {
    let found = csv("Ann,31,2024-01-05 / Bo,45,2024-02-06");
    assert_eq!(
        found.table.names().collect::<Vec<_>>(),
        ["column_1", "column_2", "column_3"]
    );
    assert_eq!(
        write::csv(&found.table),
        "Ann,31,2024-01-05\nBo,45,2024-02-06\n"
    );
    assert_says(&found, "no header");
}

#[test]
fn headers_of_two_rows_are_joined() {
    for file in [
        ",Sales,,Costs, / Region,Q1,Q2,Q1,Q2 / North,1,2,3,5 / South,5,6,7,9",
        "Region,Sales,Sales,Costs,Costs / ,Q1,Q2,Q1,Q2 / North,1,2,3,5 / South,5,6,7,9",
    ] {
        assert_eq!(
            shown(&csv(file)),
            "Region|Sales Q1|Sales Q2|Costs Q1|Costs Q2 / North|1|2|3|5 / South|5|6|7|9"
        );
    }
    assert_eq!(
        shown(&csv("Region,Sales, / ,2023,2024 / North,1,2 / South,5,7")),
        "Region|Sales 2023|Sales 2024 / North|1|2 / South|5|7"
    );
}

#[test]
fn a_blank_corner_does_not_make_the_first_row_a_header() {
    for first in ["1,2,3", "2000,1999,1950"] {
        let found = csv(&format!(",2019,2020,2021 / North,{first} / South,4,6,9"));
        assert_eq!(
            found.table.names().collect::<Vec<_>>(),
            ["column_1", "2019", "2020", "2021"]
        );
        assert_eq!(found.table.height(), 2);
    }
    assert_eq!(
        shown(&csv("Name,Address, / ,Street,Town / Ann,Elm,Oslo")),
        "Name|Address Street|Address Town / Ann|Elm|Oslo"
    );
}

#[test]
fn a_total_without_a_label_is_pointed_out() {
    assert_says(
        &csv("shop,paid / Ace,£5.50 / Bolt,£7.00 / ,£12.50"),
        "Line 4 looks like a total",
    );
    assert!(!said(&csv("shop,paid / Ace,£5.50 / Bolt,£7.00 / ,£3.00")).contains("total"));
}

#[test]
fn a_survey_export_gets_its_codes_as_names() {
    let found = csv(
        r#"Q1,Q2 / How old are you?,Where do you live? / "{""ImportId"":""QID1""}","{""ImportId"":""QID2""}" / 31,Oslo / 45,Rome"#,
    );
    assert_eq!(shown(&found), "Q1|Q2 / 31|Oslo / 45|Rome");
    assert_eq!(found.table.columns()[0].kind(), reins_script::Type::Integer);
    assert_eq!(found.labels["Q1"], "How old are you?");
}

#[test]
fn totals_are_pointed_out_and_can_be_dropped() {
    let file = "region,sold\nNorth,5\nSouth,7\nTotal,12\n";
    assert_says(&one("a.csv", file), "Line 4 looks like a total");
    assert_eq!(
        shown(&accepting("Leave out the totals", "a.csv", file)),
        "region|sold / North|5 / South|7"
    );
    assert_says(
        &csv(
            "region,sold / N1,5 / N2,7 / North total,12 / S1,1 / S2,2 / South total,3 / Grand Total,15",
        ),
        "Lines 4, 7 and 8",
    );
}

#[test]
fn a_dropped_total_checks_the_other_rows() {
    let dropping = |total: u32| {
        accepting(
            "Leave out the totals",
            "a.csv",
            format!("region,sold\nNorth,5\nSouth,7\nTotal,{total}\n"),
        )
    };
    assert_says(&dropping(12), "rows add up to the total");
    assert_says(&dropping(13), "do not add up to the total in sold");
}

#[test]
fn a_header_printed_on_each_page_is_read_once() {
    let found =
        csv("Staff / name,age,town / Ann,31,Oslo /  / Page 2 / Staff / name,age,town / Bo,45,Rome");
    assert_eq!(shown(&found), CLEAN);
    assert_says(&found, "lines 5 to 7, where the header is repeated");
}

#[test]
fn several_tables_open_apart() {
    for (file, tables) in [
        (
            "item,qty\na,1\nb,2\n\ncity,people\nOslo,7\n",
            ["item|qty / a|1 / b|2", "city|people / Oslo|7"],
        ),
        (
            "item,qty,,city,people\na,1,,Oslo,7\nb,2,,,\n",
            ["item|qty / a|1 / b|2", "city|people / Oslo|7"],
        ),
        (
            "Spring\nitem,qty\na,1\nb,2\n\nAutumn\nitem,qty\nc,3\n",
            ["item|qty / a|1 / b|2", "item|qty / c|3"],
        ),
        (
            "item,qty\na,1\nb,2\ncity,people,area\nOslo,7,4\nRome,9,5\n",
            [
                "item|qty / a|1 / b|2",
                "city|people|area / Oslo|7|4 / Rome|9|5",
            ],
        ),
    ] {
        let found = all("a.csv", file);
        assert_eq!(found.iter().map(shown).collect::<Vec<_>>(), tables);
        let again = read::bytes("a.csv", file.into(), &found[1].options).unwrap();
        assert_eq!(again.iter().map(shown).collect::<Vec<_>>(), tables[1..]);
    }
}

#[test]
fn options_override_what_is_detected() {
    let with = |options: &str| {
        let options = serde_json::from_str(options).unwrap();
        shown(&read::bytes("a.csv", "Title\na;b\n1;2\n\n3;4\n".into(), &options).unwrap()[0])
    };
    assert_eq!(with(r#"{"header_row": 3}"#), "1|2 / 3|4");
    assert_eq!(
        with(r#"{"header_row": 1, "delimiter": ",", "keep_empty_rows": true}"#),
        "Title / a;b / 1;2 /  / 3;4"
    );
    assert_eq!(with(r#"{"range": "B2:B3"}"#), "b / 2");
}
