//! What the cells of a column are taken to mean.

use reins_script::{Script, Type};
use reins_table::{Doubt, Tables};

use super::*;

fn meaning(file: &str) -> (Type, String) {
    let column = csv(file).table.columns()[0].clone();
    (
        column.kind(),
        column
            .values()
            .iter()
            .map(|value| value.to_string())
            .collect::<Vec<_>>()
            .join(" "),
    )
}

fn run(script: &str, table: &Table) -> Result<Table, String> {
    let tables: Tables = [("t", table.clone())].into_iter().collect();
    let run = reins_execution::run(&Script::parse(script).unwrap(), &tables)
        .map_err(|problems| format!("{problems:?}"))?;
    Ok(run.final_table().unwrap().1.clone())
}

#[test]
fn codes_stay_as_typed() {
    let table = run(
        "Sort t by n.",
        &csv("code,n / 02210,4 / 9e42,3 / 007.1,2 / 1.10,1").table,
    )
    .unwrap();
    assert_eq!(
        write::csv(&table),
        "code,n\n1.10,1\n007.1,2\n9e42,3\n02210,4\n"
    );
    assert_eq!(meaning("n / 0 / 0.5 / 12").0, Type::Decimal);
    for file in [
        "n / +4420 / +4430",
        "n / 555 123 456 / 555 987 654",
        "n / 192.168.100.200 / 192.168.100.201",
        "n / 0.12345678901234567890123456789012",
    ] {
        assert_eq!(meaning(file).0, Type::Text, "{file}");
    }
}

#[test]
fn long_numbers_keep_every_digit_in_every_format() {
    let table = csv("id,n / 9007199254740993,1 / ,2 / 400000000000000000001,3").table;
    let table = run("Keep the rows of t where n > 0.", &table).unwrap();
    for format in &output_names() {
        assert_eq!(
            shown(&reread(&table, format)),
            "id|n / 9007199254740993|1 / |2 / 400000000000000000001|3",
            "{format:?}"
        );
    }
    assert_says(
        &csv("card / 4.11111E+15"),
        "its last digits are not in this file",
    );
    assert_eq!(
        csv("id / 9007199254740993 /  / 400000000000000000001")
            .table
            .height(),
        3
    );
}

#[test]
fn na_is_missing_only_among_numbers() {
    assert_eq!(
        csv("country,iso / Namibia,NA / Nowhere,").table.columns()[1]
            .values()
            .blanks(),
        1
    );
    assert_eq!(meaning("n / 1 / NA / 3"), (Type::Integer, "1  3".into()));
    assert_eq!(meaning("n / 1 / \\N / 3"), (Type::Integer, "1  3".into()));
}

#[test]
fn the_order_of_a_date_is_settled_by_its_column_or_asked() {
    let open = csv("day / 03/04/2024 / 05/06/2024");
    assert_eq!(
        open.table.columns()[0].reading().doubt,
        Some(Doubt::DateOrder)
    );
    assert_says(&open, "whether the day or the month comes first");
    assert!(
        run("Sort t by day.", &open.table)
            .unwrap_err()
            .contains("Ambiguous")
    );
    assert_eq!(
        meaning("day / 03/04/2024 / 25/06/2024").1,
        "2024-04-03 2024-06-25"
    );
    assert_eq!(
        meaning("day / 03/04/2024 / 06/25/2024").1,
        "2024-03-04 2024-06-25"
    );
    assert_says(
        &csv("day / 03/04/2024 / 25/06/2024 / 06/25/2024"),
        "row 2 has the day first (“25/06/2024”), but row 3 has the month first",
    );
}

#[test]
fn other_spellings_read_as_the_same_values() {
    assert_eq!(
        meaning(
            "d / 25.06.2024 / 2024/06/25 / 25 Jun 2024 / 25. Juni 2024 / 2024年6月25日 / 25JUN2024"
        )
        .1,
        ["2024-06-25"; 6].join(" ")
    );
    assert_eq!(
        meaning("d / 2024-06-25T09:00:00Z / 2024-06-25 09:00 / 2024-06-25 09:00:00+00:00").1,
        ["2024-06-25 09:00:00"; 3].join(" ")
    );
    assert_eq!(
        meaning("d / 25JUN2024:09:00:00 / 25jun2024 09:00:00 / 2024-06-25 09:00:00+00").1,
        ["2024-06-25 09:00:00"; 3].join(" ")
    );
    for file in [
        "b / TRUE / false",
        "b / Yes / no",
        "b / Y / N",
        "b / WAHR / FALSCH",
    ] {
        assert_eq!(meaning(file), (Type::Boolean, "true false".into()));
    }
    assert_eq!(meaning("side / N / N").0, Type::Text);
    assert_eq!(meaning("n / 1\u{a0}234,5 /  −2 / 3-").1, "1234.5 -2.0 -3.0");
}

#[test]
fn a_type_comes_from_the_whole_column() {
    let ones = "1 / ".repeat(20_000);
    assert_eq!(
        csv(&format!("n / {ones}2.5")).table.columns()[0]
            .value(20_000)
            .to_string(),
        "2.5"
    );
    let odd = csv(&format!("n / {ones}2.5 / ~50"));
    assert_eq!(odd.table.columns()[0].cell(20_000), "2.5");
    assert_says(&odd, "row 20002 has “~50”");
    let problem = run("Convert n of t to numbers.", &odd.table).unwrap_err();
    assert!(
        problem.contains("row: 20002") && !problem.contains("fixes: []"),
        "{problem}"
    );
}

#[test]
fn decimal_commas_and_brackets_are_exact() {
    let found = csv("amount / 1.234,56 / 9,99 / (12,00)");
    assert_eq!(write::csv(&found.table), "amount\n1234.56\n9.99\n-12.00\n");
    let total: rust_decimal::Decimal = found.table.columns()[0]
        .values()
        .iter()
        .filter_map(|value| value.as_decimal())
        .sum();
    assert_eq!(total.to_string(), "1232.55");
    assert_eq!(
        csv("amount / \"1,234\"").table.columns()[0].reading().doubt,
        Some(Doubt::DecimalMark)
    );
    assert_eq!(
        write::csv(&csv("people;area / 1.234;5,6 / 987;7,25").table),
        "people,area\n1234,5.6\n987,7.25\n"
    );
}

#[test]
fn two_kinds_of_decimal_mark_are_named() {
    assert_says(
        &csv("a;n / x;1,5 / y;2.25"),
        "row 1 has a decimal comma (“1,5”), but row 2 has a decimal point",
    );
}

#[test]
fn a_doubtful_spelling_is_never_guessed_on_the_way_out() {
    let table = csv("day,n / 03/04/2024,\"1,234\"").table;
    for format in &output_names() {
        assert_eq!(shown(&reread(&table, format)), "day|n / 03/04/2024|1,234");
    }
}

#[test]
fn kinds_of_gap_stay_apart() {
    let table = csv("area,count / a,12 / b,.. / c,<5 / d,").table;
    assert_eq!(
        table.columns()[1]
            .values()
            .iter()
            .map(|value| value.to_string())
            .collect::<Vec<_>>(),
        ["12", "..", "<5", ""]
    );
}

#[test]
fn full_width_digits_and_signed_amounts_are_numbers() {
    assert_eq!(
        meaning("n / １２３４．５ / 2.5"),
        (Type::Decimal, "1234.5 2.5".into())
    );
    assert_eq!(
        meaning("n / +25.50 / -3.00"),
        (Type::Decimal, "25.50 -3.00".into())
    );
    for file in ["n / ００７ / 12", "n / +1.4155551234 / +1.4155559876"] {
        assert_eq!(meaning(file).0, Type::Text, "{file}");
    }
}

#[test]
fn other_columns_settle_what_a_mark_means() {
    for (file, written) in [
        (
            r#"n,price / "1,500",2.5 / 3,4.25"#,
            "n,price\n1500,2.5\n3,4.25\n",
        ),
        (
            r#"n,price / 1.500,"2,5" / 3,"4,25""#,
            "n,price\n1500,2.5\n3,4.25\n",
        ),
        (
            "n;price / 1,500;2,5 / 3;4,25",
            "n,price\n1.500,2.5\n3,4.25\n",
        ),
        (
            r#"ticked,age / "1,3",2.5 / 2,4.25"#,
            "ticked,age\n\"1,3\",2.5\n2,4.25\n",
        ),
        (
            r#"Q1,Q2 / Which apply?,Age / "{""ImportId"":""a""}",x / "1,3",30 / "2,11",41"#,
            "Q1,Q2\n\"1,3\",30\n\"2,11\",41\n",
        ),
    ] {
        assert_eq!(write::csv(&csv(file).table), written);
    }
    let found = one("a.csv", "town;n\nAlm;1.500\nBerg;980\n");
    assert_eq!(write::csv(&found.table), "town,n\nAlm,1.500\nBerg,980\n");
    assert_eq!(found.table.columns()[1].answers()[0].0, "1.500 is 1500");
}

#[test]
fn days_as_a_spreadsheet_counts_them_can_be_read_as_dates() {
    for (file, dates) in [
        (
            "ordered\n45468\n45355\n",
            "ordered / 2024-06-25 / 2024-03-04",
        ),
        (
            "seen_at\n45468.3958333333\n",
            "seen_at / 2024-06-25 09:30:00",
        ),
        (
            "hired\n2024-06-25\n32874\n",
            "hired / 2024-06-25 / 1990-01-01",
        ),
    ] {
        assert_eq!(
            shown(&accepting("Read them as dates", "a.csv", file)),
            dates
        );
    }
    assert_eq!(said(&csv("salary / 45468 / 45355")), "");
}

#[test]
fn stray_spaces_stay_and_are_named() {
    let file = "town,paid\n Oslo ,$5\nNew\u{a0}York,$7\n";
    let found = one("a.csv", file);
    assert_eq!(shown(&found), "town|paid /  Oslo |$5 / New\u{a0}York|$7");
    assert_eq!(
        shown(&accepting("Remove them", "a.csv", file)),
        "town|paid / Oslo|$5 / New York|$7"
    );
}
