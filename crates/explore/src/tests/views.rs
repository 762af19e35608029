//! Profiles, views, clusters and charts.

use super::*;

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
    let details = column(&["3", "1", "", "N/A", "3", "10"]).details(None, &[], "");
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
        column(&["1", "2", "4", "9"])
            .details(None, &[], "")
            .statistics[2]
            .value,
        "3"
    );
    assert_eq!(
        column(&["1", "2", "9"]).details(None, &[], "").statistics[2].value,
        "2"
    );
    assert_eq!(column(&[]).details(None, &[], "").profile.rows, 0);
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
    let patterns = column(&cells).details(None, &[], "").patterns;
    assert_eq!(
        (patterns[0].text.as_str(), patterns[0].count),
        ("AA-999", 2)
    );
    for pattern in patterns {
        let view: ViewSpec = serde_json::from_value(
            json!({"facets": [{"column": "x", "patterns": [pattern.text]}]}),
        )
        .unwrap();
        let shown = view.visible_rows(&table, &census, None).unwrap().unwrap();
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
        let shown = view.visible_rows(table, &census, None).unwrap().unwrap();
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
fn a_range_of_days_takes_in_all_of_its_last_day() {
    let table =
        csv("at / 2024-02-29 23:00 / 2024-03-01 00:00 / 2024-03-31 18:30 / 2024-04-01 00:00");
    let view = json!({"facets": [{"column": "at", "from": "2024-03-01", "to": "2024-03-31"}]});
    let view: ViewSpec = serde_json::from_value(view).unwrap();
    assert_eq!(
        view.visible_rows(&table, &census, None).unwrap().unwrap(),
        [false, true, true, false]
    );
}

#[test]
fn bars_keep_the_longest_in_the_order_of_their_values() {
    let rows: String = (2..40).map(|n| format!(" / {n},{n}")).collect();
    let spec = json!({"kind": "bar", "x": "x", "y": "y", "mean": false, "view": {}});
    let spec: ChartSpec = serde_json::from_value(spec).unwrap();
    let chart = spec
        .chart(&csv(&format!("x,y / 1,-90 / 1.0,-10{rows}")), &census)
        .unwrap();
    let heights: Vec<f64> = chart.points.iter().map(|point| point.y).collect();
    assert_eq!(
        (heights.len(), &heights[..3]),
        (30, &[-100.0, 11.0, 12.0][..])
    );
}
