use std::sync::Arc;

use reins_script::{Script, SortKey};
use serde_json::json;

use super::*;
use crate::{Column, Table, Tables, read, run};

fn census(column: &Column) -> Arc<Census> {
    Arc::new(Census::of(column))
}

fn csv(lines: &str) -> Table {
    read::csv(&lines.replace(" / ", "\n")).unwrap()
}

fn column(cells: &[&str]) -> Census {
    Census::of(&Column::from_cells("x", cells))
}

fn named(tables: &[(&str, &str)]) -> Tables {
    tables
        .iter()
        .map(|(name, lines)| (*name, csv(lines)))
        .collect()
}

fn result(script: &Script, tables: &Tables) -> Vec<String> {
    let run = run(script, tables).unwrap();
    run.final_table()
        .unwrap()
        .1
        .to_rows()
        .iter()
        .map(|row| row.join(","))
        .collect()
}

#[test]
fn amounts_in_several_units_are_not_offered_as_plain_numbers() {
    let offers = |cells: &[&str]| {
        column_suggestions("t", "x", &column(cells))
            .iter()
            .any(|found| found.title == "Numbers held as text")
    };
    assert!(offers(&["5 lbs", "1 lb", "12", "~7 LB"]));
    assert!(!offers(&["5 kg", "300 g", "2 kg"]));
    assert!(!offers(&["$5", "€7", "$9"]));
}

#[test]
fn totals_leave_out_identifiers_alone() {
    let (before, after) = (
        csv("order_id,CustomerID,paid / 1,2,3"),
        csv("order_id,CustomerID,paid / 1,2,3 / 1,2,3"),
    );
    assert_eq!(
        changed_totals(&before, &after)
            .map(|(name, ..)| name)
            .collect::<Vec<_>>(),
        ["paid"]
    );
}

#[test]
fn a_profile_counts_every_row() {
    let details = column(&["3", "1", "", "N/A", "3", "10"]).details(None, "");
    let Profile {
        rows,
        missing,
        distinct,
        bins,
        ..
    } = &details.profile;
    assert_eq!((*rows, *missing, *distinct), (6, 2, 3));
    assert_eq!(
        bins.iter().map(|bin| bin.count).collect::<Vec<_>>(),
        [1, 0, 2, 0, 0, 0, 0, 0, 0, 1]
    );
    let statistics: Vec<_> = details
        .statistics
        .iter()
        .map(|s| s.value.as_str())
        .collect();
    assert_eq!(statistics, ["1", "10", "3", "4.25", "3.948"]);
    assert_eq!(
        column(&["1", "2", "4", "9"]).details(None, "").statistics[2].value,
        "3"
    );
    assert_eq!(
        column(&["1", "2", "9"]).details(None, "").statistics[2].value,
        "2"
    );
    assert_eq!(column(&[]).details(None, "").profile.rows, 0);
}

#[test]
fn each_pattern_selects_the_rows_that_it_counts() {
    let long = "Ab 1 ".repeat(9);
    let cells = [
        "AB-123",
        "CD-456",
        "Zoë (x)",
        "张伟 3",
        "a.b",
        "a+b",
        &long,
        &long[..24],
        "",
    ];
    let table = Table::new(vec![Column::from_cells("x", cells)]);
    let patterns = column(&cells).details(None, "").patterns;
    assert_eq!(
        (patterns[0].text.as_str(), patterns[0].count),
        ("AA-999", 2)
    );
    for pattern in patterns {
        let view: ViewSpec = serde_json::from_value(
            json!({"facets": [{"column": "x", "patterns": [pattern.text]}]}),
        )
        .unwrap();
        let shown = view.shown(&table, &census, None).unwrap().unwrap();
        assert_eq!(
            shown.iter().filter(|shown| **shown).count(),
            pattern.count,
            "{}",
            pattern.text
        );
    }
}

#[test]
fn a_view_and_its_steps_give_the_same_rows() {
    let tables = named(&[(
        "t",
        "id,city,qty,day / 1,Oslo,5,25.06.2024 / 2,,1.50,01.07.2024 / 3,Rome,, / 4,oslo,9,02.07.2024",
    )]);
    let table = tables.get("t").unwrap();
    for (spec, ids) in [
        (
            json!({"facets": [{"column": "city", "values": ["Oslo"], "blanks": true}]}),
            "12",
        ),
        (
            json!({"facets": [{"column": "city", "values": ["Oslo"], "invert": true}]}),
            "234",
        ),
        (
            json!({"facets": [{"column": "qty", "values": ["1.50"]}, {"column": "id", "values": ["2", "3"]}]}),
            "2",
        ),
        (
            json!({"facets": [{"column": "qty", "from": "2", "invert": true}, {"column": "id", "to": "2"}]}),
            "2",
        ),
        (
            json!({"facets": [{"column": "day", "from": "2024-07-01", "to": "2024-07-31"}, {"column": "gone", "blanks": true}]}),
            "24",
        ),
        (
            json!({"search": {"text": "OSL", "pattern": false, "match_case": false}, "sort": [{"column": "qty", "descending": true}]}),
            "41",
        ),
        (
            json!({"search": {"text": "^o", "column": "city", "pattern": true, "match_case": true}}),
            "4",
        ),
    ] {
        let view: ViewSpec = serde_json::from_value(spec).unwrap();
        let shown = view.shown(table, &census, None).unwrap().unwrap();
        let rows = view
            .order(table)
            .unwrap()
            .into_iter()
            .filter(|row| shown[*row as usize]);
        assert_eq!(
            rows.map(|row| (row + 1).to_string()).collect::<String>(),
            ids
        );
        let script = Script::parse(
            &view
                .steps("t", table, false)
                .unwrap()
                .sentences()
                .join("\n"),
        )
        .unwrap();
        assert_eq!(
            result(&script, &tables)
                .iter()
                .map(|row| &row[..1])
                .collect::<String>(),
            ids
        );
    }
}

#[test]
fn the_order_on_screen_becomes_a_step_where_it_matters() {
    let by = || vec![SortKey::new("k", false)];
    let fill = Script::parse("Fill the blanks in the column v of t with the value above.").unwrap();
    let sorted = follow_sort(&fill, "t", by()).unwrap();
    assert_eq!(
        result(&sorted, &named(&[("t", "k,v / 2, / 3,b / 1,a")])),
        ["1,a", "2,a", "3,b"]
    );
    assert_eq!(follow_sort(&sorted, "t", by()), None);
    assert_eq!(
        follow_sort(
            &Script::parse("Fill the blanks in the column v of t with the mean.").unwrap(),
            "t",
            by()
        ),
        None
    );
}

#[test]
fn each_method_finds_its_kind_of_variant() {
    let cells = [
        "Marta Okafor",
        "Marta Okafor",
        "okafor, MARTA",
        "MartaOkafor",
        "Marta Okafr",
        "M. Okafor",
        "Stephen",
        "Steven",
        "Unit 12",
        "Unit 13",
        "1.5",
        "15",
        "A+",
        "A-",
        "A",
    ];
    let found = |method| {
        let clusters = column(&cells).clusters(method).clusters;
        clusters
            .iter()
            .map(|cluster| {
                cluster
                    .iter()
                    .map(|value| value.text.as_str())
                    .collect::<Vec<_>>()
                    .join("=")
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(
        found(ClusterMethod::Fingerprint),
        ["Marta Okafor=okafor, MARTA"]
    );
    assert_eq!(found(ClusterMethod::Ngram), ["Marta Okafor=MartaOkafor"]);
    assert_eq!(
        found(ClusterMethod::Sound),
        ["Marta Okafor=okafor, MARTA=Marta Okafr", "Stephen=Steven"]
    );
    assert_eq!(
        found(ClusterMethod::Typos),
        ["Marta Okafor=MartaOkafor=Marta Okafr"]
    );
    assert_eq!(
        found(ClusterMethod::Similar)[0],
        "Marta Okafor=okafor, MARTA=MartaOkafor=Marta Okafr=M. Okafor"
    );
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
            &["£2,350", "£7.50", "n/a"],
            "Numbers held as text (2): £2,350 > 2350",
        ),
        (
            &["1,5 kg", "12 kg"],
            "Numbers held as text (2): 1,5 kg > 1.5",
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
        ranked(table_suggestions(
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
            ("A column for each year".into(), 3),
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

fn reviewed(tables: &Tables) -> JoinReview {
    let script = Script::parse("Join orders with customers on key.").unwrap();
    JoinReview::of(&script, 0, &run(&script, tables).unwrap().steps[0])
        .unwrap()
        .unwrap()
}

#[test]
fn a_join_says_what_repeated_rows_do_to_a_total() {
    let tables = named(&[
        ("orders", "key,amount / A,10 / ,5"),
        ("customers", "key,name / A,x / A,y / ,z"),
    ]);
    let review = reviewed(&tables);
    assert_eq!(
        review.warnings,
        [
            "Several rows of customers match 1 row, so 2 rows become 3. The total of amount goes from 15 to 25.",
            "key is blank in 1 row, and a blank never matches.",
        ]
    );
    assert_eq!(
        result(&review.remedies[0].source, &tables),
        ["A,10,x", ",5,"]
    );
}

#[test]
fn near_misses_are_explained_and_can_be_mended() {
    let tables = named(&[
        ("orders", "key / 007 / Acme\u{a0} / Zed"),
        ("customers", "key,name / 7,x / acme,y"),
    ]);
    let review = reviewed(&tables);
    let why: Vec<_> = review
        .near_misses
        .iter()
        .map(|miss| miss.differs_in.as_str())
        .collect();
    assert_eq!(
        (review.matched, why),
        (0, vec!["leading zeros", "a no-break space and letter case"])
    );
    assert_eq!(
        result(&review.remedies[0].source, &tables),
        ["7,x", "acme,y", "Zed,"]
    );
    assert_eq!(
        result(&review.remedies[1].source, &tables),
        ["7,x", "acme,y", "zed,"]
    );
}

#[test]
fn drifting_headers_are_paired_and_remembered() {
    let tables = named(&[
        ("jan", "id,Amount,Quantity,note / 1,5,2,a"),
        ("feb", "id,qty,amount_usd,region / 2,3,6,b"),
    ]);
    let review = HeaderReview::of(&tables, &[]).unwrap();
    let same: Vec<(String, String)> = review
        .columns
        .into_iter()
        .filter_map(|column| Some((column.name, column.same_as?)))
        .collect();
    assert_eq!(
        same,
        [
            ("qty".into(), "Quantity".into()),
            ("amount_usd".into(), "Amount".into())
        ]
    );
    assert_eq!(HeaderReview::of(&tables, &same).unwrap().columns.len(), 2);
    let mut script =
        Script::parse("Append jan and feb, renaming columns by the list same.").unwrap();
    script.lists.insert(
        "same".into(),
        [same, vec![("Total".into(), "Amount".into())]].concat(),
    );
    assert_eq!(result(&script, &tables), ["1,5,2,a,", "2,6,3,,b"]);
}

#[test]
fn charts_cover_the_rows_in_view() {
    let table =
        csv("city,year,qty / Oslo,2021,1 / Rome,2020,5 / Oslo,2020,2 / ,2021,4 / Rome,2021,");
    let points = |kind: &str, x: &str, view| {
        let spec: ChartSpec = serde_json::from_value(
            json!({"kind": kind, "x": x, "y": "qty", "mean": false, "view": view}),
        )
        .unwrap();
        spec.chart(&table, &census).map(|chart| {
            chart
                .points
                .iter()
                .map(|point| format!("{}={}", point.label, point.y))
                .collect::<Vec<_>>()
        })
    };
    assert_eq!(
        points("bar", "city", json!({})).unwrap(),
        ["Rome=5", "Oslo=3", "(blank)=4"]
    );
    assert_eq!(
        points("line", "year", json!({})).unwrap(),
        ["2020=7", "2021=5"]
    );
    assert_eq!(
        points(
            "scatter",
            "year",
            json!({"facets": [{"column": "city", "values": ["Oslo"]}]})
        )
        .unwrap(),
        ["2021=1", "2020=2"]
    );
    assert!(points("line", "city", json!({})).is_err());
}

#[test]
fn wide_columns_become_tidy_rows() {
    let tidied = |lines: &str| {
        let tables = named(&[("t", lines)]);
        let profile = |column: &Column| Census::of(column).profile();
        let found = table_suggestions("t", tables.get("t").unwrap(), &tables, &census, &profile);
        result(&found[0].remedies[0].source, &tables)
    };
    assert_eq!(
        tidied("song,wk1,wk2,wk3 / a,9,7,NA / b,4,NA,NA"),
        ["a,1,9", "a,2,7", "b,1,4"]
    );
    let names =
        ["in_m", "in_f", "inb_m", "inb_f"].map(|stem| format!("{stem}014,{stem}15,{stem}65"));
    let names = names.join(",").replace("in", "new");
    assert_eq!(
        tidied(&format!("land,{names} / x{}", ",1".repeat(12)))[9],
        "x,newb_f014,1,newb,f,014"
    );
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
        rejoining(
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
