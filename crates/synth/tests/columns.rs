use reins_script::Code;
use reins_synth::{from_column, suggest};
use reins_table::{Column, Reading};

use crate::{ran, result, table, tables};

/// Each has a number of examples, and a table whose last column is the one to learn.
const CASES: &[(usize, &str)] = &[
    (
        1,
        "name|new / Ada King|King, A. / Bo van Lind|Lind, B. / Cy Moss|Moss, C.",
    ),
    (1, "first|last|new / Ada|King|aking / Bo|Lind|blind / Cy||"),
    (
        1,
        "email|new / ada@north.example|north.example / none| / bo@south.example|south.example",
    ),
    (
        1,
        "place|new / 4 Elm St, Reno, NV|Reno / 12 Oak Rd, Salt Lake City, UT|Salt Lake City",
    ),
    (
        1,
        "phone|new / (503) 555-0141|503-555-0141 / 2065550112|206-555-0112 / +1 512 555 0178|512-555-0178",
    ),
    (
        1,
        "title|new / world health organisation|WHO / united nations|UN",
    ),
    (
        1,
        "note|name|new / Away|Ada King|King, A. / |Bo Lind|Lind, B. / |Cy Moss|Moss, C.",
    ),
    (1, "id|new / 42|00042 / 1387|01387"),
    (1, "qty|price|new / 3|2.5|7.5 / 4|1.2|4.8"),
    (1, "share|new / 0.1274|12.7% / 0.5|50.0%"),
    (1, "age|new / 37|30-39 / 50|50-59 / 8|0-9"),
    (2, "n|new / 71.8|72.0 / 71.2|71.0 / 96.7|97.0"),
    (1, "h|m|new / 9|45|09:45 / 6|5|06:05"),
    (1, "code|new / [A-1|[A-1] / [B-2]|[B-2] / [C-3|[C-3]"),
    (
        1,
        "day|new / 2024-W12-3|20 March 2024 / 2021-W01-1|4 January 2021",
    ),
    (
        1,
        "day|new / 2024-177|25 June 2024 / 2023-045|14 February 2023",
    ),
    (
        1,
        "day|new / 3252024|March 25, 2024 / 7142023|July 14, 2023",
    ),
    (2, "at|new / 11:12|11AM-1PM / 08:29|7AM-9AM / 16:40|3PM-5PM"),
    (
        3,
        "tel|new / 503 555 0141|+1 503 555 0141 / 206 555 0112|+1 206 555 0112 / 512 555 0178|+1 512 555 0178 / 030 1234567| / 020 7946 0958| / 415 555 0190|+1 415 555 0190",
    ),
    (
        3,
        "name|city|amount|new / ada|Oslo|40|low / bo|Lima|900|high / cy|Rome|75|low / di|Oslo|820|high / ed|Lima|12|low",
    ),
    (
        1,
        "price|new / $12.50|12.50 / -$1,200.25|-1200.25 / $3.10|3.10",
    ),
    (1, "price|qty|new / $12.50|3|37.50 / ($4.00)|2|-8.00"),
    (2, "weight|new / 5 kg|5 / 300 g|0.3 / 2 kg|2.00 / 50 g|0.05"),
    (
        2,
        "sales|new / $1.2M|1200000 / $300k|300000 / $2.5M|2500000 / $900|900 / tbc|",
    ),
    (
        3,
        "weight|new / 5 kg|heavy / 300 g|light / 8 kg|heavy / 900 g|light / 7 kg|heavy",
    ),
    (1, "inches|new / 7|17.78 / 12|30.48"),
    (
        1,
        "who|new / Lind, Bo|Bo Lind / Acme Ltd| / Moss, Cy|Cy Moss",
    ),
    (
        1,
        "day|new / 14-Nov-2021 09:10|Q4 2021 / Feb 3 2022 17:00|Q1 2022 / 05172020|Q2 2020",
    ),
    (
        1,
        "day|new / 2024-03-20|Wednesday, 2024W12 / 2021-01-01|Friday, 2020W53",
    ),
    (
        1,
        "day|new / 2024-03-25|25 March / 20/4/2024|20 April / 8/7/2024|8 July",
    ),
    (
        3,
        "place|new / 14 Elm St, Reno 89501|14 / 7 Oak Rd, Provo 84601|7 / 230 Mill Ln, Boise 83702|230 / Old Forge, Salem 97301| / 52 High St, Ogden 84401|52",
    ),
    (
        1,
        "kg|new / 7.5|  7.5   / 120|120.    / 36.1255| 36.1255 / 2|  2.   ",
    ),
    (
        1,
        "day|new / 2024-06-25|Tuesday 25 June / 2023-01-13|Friday 13 January",
    ),
    (1, "day|new / 25 Aug 2024|Q3 2024 / 2023-01-13|Q1 2023"),
    (1, "day|new / 03/04/2024|3 April / 05/06/2024|5 June"),
    (1, "at|new / 14:47|2:30 PM-3:00 PM / 09:05|9:00 AM-9:30 AM"),
    (
        2,
        "start|end|new / 2024-01-10|2024-01-25|15 / 2024-02-27|2024-03-02|4 / 2024-05-01|2024-05-01|0",
    ),
    (3, "paid|new / 5|5 / 7|12 / 11|23 / 1|24"),
    (
        3,
        "score|new / 81|pass / 34|fail / 62|pass / 12|fail / 95|pass",
    ),
    (
        2,
        "name|new / King, Ada|Ada K. / Bo Lind|Bo L. / Moss, Cy|Cy M. / Di Park|Di P.",
    ),
];

#[test]
fn the_first_examples_teach_the_rest() {
    let wrong = CASES.iter().filter_map(|(examples, whole)| {
        let begun = whole.split(" / ").enumerate().map(|(line, text)| {
            if line <= *examples {
                text
            } else {
                &text[..=text.rfind('|').unwrap()]
            }
        });
        let tables = tables(&[("t", &begun.collect::<Vec<_>>().join(" / "))]);
        let Ok(found) = from_column(&tables, "t", "new") else {
            return Some(format!("{whole}: nothing"));
        };
        let got = result(&found[0].script, &tables, "t");
        (got != *whole).then(|| format!("{got}: {:?}", found[0].script.sentences()))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_suggestion_is_short_and_points_to_the_row_in_doubt() {
    let found = suggest(
        "t",
        &table("name|last / Ada King|King / Bo Lind| / Cy van Moss|"),
        "last",
        false,
    )
    .unwrap();
    assert_eq!(found.formula.to_string(), r#"TEXTAFTER(name, " ", -1)"#);
    assert_eq!(
        found.words,
        "the part of name after the last space: “Bo Lind” gives “Lind”"
    );
    assert_eq!(found.doubtful_row, Some(2));
}

#[test]
fn values_that_follow_no_rule_are_not_guessed() {
    let tables = tables(&[(
        "t",
        "country|code / Peru|+51 / Kenya|+254 / Japan|+81 / Chile| / Nepal|",
    )]);
    assert_eq!(
        from_column(&tables, "t", "code").unwrap_err().code,
        Code::Unsupported
    );
}

#[test]
fn values_are_looked_up_in_another_table() {
    let tables = tables(&[
        ("t", "sku|item / B|Bolt / A| / Z|"),
        ("stock", "sku|item / A|Axle / B|Bolt"),
    ]);
    let found = from_column(&tables, "t", "item").unwrap();
    assert_eq!(
        result(&found[0].script, &tables, "t"),
        "sku|item / B|Bolt / A|Axle / Z|"
    );
}

#[test]
fn in_a_column_of_text_numbers_keep_to_the_places_that_were_shown() {
    for (begun, expected) in [
        ("n|new / 8.1275|8.13 / 6.5|6.5 / 14| / 2.718|", "14 2.72"),
        (
            "n|new / 3.712|3.7 / 0.2468|0.25 / 18.3|18 / 64.27| / 1.52|",
            "64 1.5",
        ),
    ] {
        let begun = table(begun);
        let as_text = |column: &Column| {
            Column::with_reading(column.name(), column.text().clone(), Reading::TEXT)
        };
        let as_text = begun.columns().iter().map(as_text).collect();
        let tables = [("t", begun.with_columns(as_text))].into_iter().collect();
        let found = from_column(&tables, "t", "new").unwrap();
        let rows = ran(&found[0].script, &tables).get("t").unwrap().to_rows();
        let filled = rows[rows.len() - 2..].iter().map(|row| row[1].as_str());
        assert_eq!(filled.collect::<Vec<_>>().join(" "), expected);
    }
}
