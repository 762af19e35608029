//! Amounts, durations, periods, offsets and totals, as files spell them.

use itertools::Itertools;
use reins_formats::write;
use reins_script::{Order, Type};
use reins_table::{Column, Doubt};

use super::{csv, one, reread, written};

fn column(cells: &str) -> Column {
    Column::from_cells("x", cells.split('|'))
}

#[test]
fn signs_scales_and_units_are_read() {
    for (cells, unit, values) in [
        (
            "$1,200.50|($3.00)|-$4|$5-|N/A",
            "$",
            "1200.50 -3.00 -4.00 -5.00 ",
        ),
        ("-R$ 12,50|R$ 1.900,00", "R$", "-12.50 1900.00"),
        ("–€12.50|EUR 9|3 euros|€ −1", "€", "-12.50 9.00 3.00 -1.00"),
        ("CHF 1'200.50|Fr. 12.–", "CHF", "1200.50 12.00"),
        ("₹1,23,456|₹2.5 lakh", "₹", "123456 250000"),
        ("1,200円|3万円|▲500円", "JPY", "1200 30000 -500"),
        ("£950k|£1.2m|£2bn", "£", "950000 1200000 2000000000"),
        ("1,5 Mio. €|20 T€|3 k€", "€", "1500000 20000 3000"),
        ("$5 CAD|C$7", "CAD", "5 7"),
        ("950K|1.2M|3", "", "950000 1200000 3"),
        ("12.50 DR|900.00 CR", "", "-12.50 900.00"),
        ("12,50 S|900,00 H", "", "-12.50 900.00"),
        ("12.50|900.00 CR", "", "12.50 -900.00"),
        ("14%|-2.5 %|0", "%", "0.140 -0.025 0.000"),
        ("1.250.000 €|950.000 €|800 €", "€", "1250000 950000 800"),
        ("$5.00|$ -|$7.50", "$", "5.00 0.00 7.50"),
        (
            "Jan-24|January-24|Dec-23",
            "YYYY-MM",
            "2024-01-01 2024-01-01 2023-12-01",
        ),
        ("5 kg|2.5KG|7", "kg", "5.0 2.5 7.0"),
        ("5 ft 3 in|6'1\"", "in", "63 73"),
        ("27:15|120:00|-0:30", "h:mm", "27.25 120 -0.5"),
        (
            "1h 30m|45m|2 hours|1h15|PT2H|P1DT2H",
            "h:mm",
            "1.5 0.75 2 1.25 2 26",
        ),
        ("1 day, 2:30:00|0:15:00", "h:mm", "26.5 0.25"),
        (
            "Apr-2024|12/2023|março de 2024",
            "YYYY-MM",
            "2024-04-01 2023-12-01 2024-03-01",
        ),
        (
            "Q4 2023|2024-Q1|2. Quartal 2024",
            "YYYY-Qn",
            "2023-10-01 2024-01-01 2024-04-01",
        ),
        ("1m 30s|45s|2m 15s", "h:mm", "0.025 0.0125 0.0375"),
        ("50p|£1.20", "£", "0.50 1.20"),
        ("12€50|3€20", "€", "12.50 3.20"),
        ("1億2000万円|500万円", "JPY", "120000000 5000000"),
        ("Rs 500/-|Rs 1200/-", "rs", "500 1200"),
        ("1\u{200b}200|١٢٠|३०", "", "1200 120 30"),
        ("2H23|1H24", "YYYY-Hn", "2023-07-01 2024-01-01"),
        ("1H30|2H15", "h:mm", "1.5 2.25"),
        ("2024-W05|KW 1 2025", "YYYY-Wnn", "2024-01-29 2024-12-30"),
    ] {
        let column = column(cells);
        assert_eq!(column.reading().doubt, None, "{cells}");
        assert_eq!(
            column.unit().map_or("", |unit| unit.symbol()),
            unit,
            "{cells}"
        );
        assert_eq!(column.values().iter().join(" "), values, "{cells}");
    }
}

#[test]
fn what_only_looks_like_an_amount_stays_text() {
    for cells in [
        "12|12B|100",
        "4K|4L|4M",
        "80s|90s",
        "720p|1080p",
        "1'30\"|2'15\"",
        "H1-12|H2-14",
        "R12|R14",
        "RM-5|RM-7",
        "INR-001|INR-002",
        "18-24|65+",
        "+44|+49",
        "$5|5 kg",
        "$5|about $7",
        "1.2m|800",
        "12 DR|9 CR|4",
        "2010-11|2011-12",
        "1st|2nd",
        "36.50 C|37.20 C|36.80",
        "2.5 Cr|1.2 Cr|5000",
        "2024-07-01 09:00-10:00|2024-07-01 08:00-12:00",
        "▲5%|▲7%",
    ] {
        assert_eq!(column(cells).kind(), Type::Text, "{cells}");
    }
}

#[test]
fn a_mix_is_in_doubt() {
    for (cells, doubt) in [
        ("5 kg|300 g", Doubt::Unit),
        ("$5|€7", Doubt::Currency),
        ("20 °C|70 °F", Doubt::Currency),
        ("14%|0.15", Doubt::Percent),
        ("1.200 €|950 €", Doubt::DecimalMark),
        ("45:10|1:02:10", Doubt::Clock),
        ("Jan-64|Dec-43", Doubt::Century),
    ] {
        assert_eq!(column(cells).reading().doubt, Some(doubt), "{cells}");
    }
}

#[test]
fn columns_in_different_spellings_stack_without_a_change_of_value() {
    let stacked = |a: &str, b: &str| Column::concat("x", &[column(a), column(b)]);
    assert_eq!(
        stacked("1.234,50 €", "€12.25").values().iter().join(" "),
        "1234.50 12.25"
    );
    assert_eq!(
        stacked("12,50 €", "3.25").values().iter().join(" "),
        "12.50 3.25"
    );
    assert_eq!(stacked("$5", "€7").reading().doubt, Some(Doubt::Currency));
    assert_eq!(stacked("5%", "7").reading().doubt, Some(Doubt::Percent));
}

#[test]
fn text_has_the_order_of_what_it_stands_for() {
    for (cells, order) in [
        ("März|Mai|Januar", Order::Calendar),
        ("janv.|févr.|Total", Order::Calendar),
        ("lunes|martes|domingo", Order::Weekday),
        ("Karl|May|April|June", Order::Usual),
        ("MA|MO|WA", Order::Usual),
        ("T1-23|T2-21", Order::Usual),
        ("Summer|Autumn|Karl", Order::Usual),
        ("$10k-$20k|Under $10k|$100k+|Prefer not to say", Order::Size),
        ("A2|A10|B1", Order::Natural),
        ("A02|A10|B01", Order::Usual),
        ("25/03/2024|Pending|01/04/2024", Order::DayFirst),
    ] {
        assert_eq!(column(cells).text_order(), order, "{cells}");
    }
}

#[test]
fn measures_times_and_bands_among_text_sort_by_meaning() {
    for sorted in [
        "0.25 mg/L|0.5 mg/L|10 mg/L",
        "-12 dB|-3.5 dB|2 dB",
        "9:00 AM|1:00 PM|TBD",
        "9:00-10:00|10:00-11:00",
        "unter 500 €|1.000-5.000 €|über 10.000 €",
        "12|950|1.200|offen",
        "Dec 23|Jan 24|Feb 24",
        "Jan 15|Feb 2|Dec 23",
        "MON|Tues|Weds|thurs|Fri.",
        "Mon 09:00|Mon PM|Tue AM|Fri 7:00",
        "pondělí|úterý|středa",
        "월요일|화요일|금요일",
        "tammikuu|helmikuu|joulukuu",
        "一月|二月|十二月",
        "Jan-Mar|Apr-Jun|Oct-Dec",
        "28-30 Jan|9-12 Feb|27 Feb - 3 Mar",
        "3|3 bis|3 ter|3 quater|12|12 bis",
        "moins de 18 ans|de 18 à 24 ans|65 ans et plus",
        "Moins de 1 000 €|1 000 à 4 999 €|10 000 € ou plus",
        "bis 9 Mitarbeiter|10 bis 49 Mitarbeiter|ab 250 Mitarbeiter",
        "None|1-2|10+",
        "Less than a year|1-2 years|More than 10 years",
        "500K-1M|10M-100M|1B+",
        "1/4|1/2|1|1 1/2",
        "9-10am|11-12pm|1-2pm",
        "4T22|1T23|3T23",
        "KW 52/23|KW 1/24",
        "midnight|6 a. m.|noon|6pm",
        "1 Jan 2024 9am|1 Jan 2024 1pm",
        "2024-01-02 10:00 Asia/Tokyo|2024-01-02 03:00 Europe/London|open",
        "Q4FY22|Q1FY23",
        "Q4 2022/23|Q1 2023/24",
        "IV/2022|I/2023|III/2023",
        "Fall 2023|Spring 2024|Summer 2024",
        "Dec23|Jan24|Feb24",
        "2019|March 2020|15 June 2020|2021",
        "w/c 25 Dec 2023|w/c 1 Jan 2024",
        "5 Jan 2024|3 Feb 2024 (est.)|1 Mar 2024*",
        "28–30 November 2024|30 December – 2 January 2025|9–12 January 2025",
        "Nov 28-30, 2024|Dec 30, 2024 - Jan 2, 2025|Feb 27 - Mar 3, 2025",
        "28.11.–30.11.2024|09.01.–12.01.2025",
        "2024-07-01 08:00-12:00|2024-07-01 09:00-10:00",
    ] {
        let order = Some(column(sorted).text_order()).filter(|order| order.has_meaning());
        let key = |cell: &&str| order.and_then(|order| order.key(cell)).ok_or(());
        assert_eq!(sorted.rsplit('|').sorted_by_key(key).join("|"), sorted);
    }
}

#[test]
fn a_point_that_may_group_thousands_is_in_doubt() {
    let doubt = |file| csv(file).table.columns()[1].reading().doubt;
    assert_eq!(
        doubt("k,n / a,1.200 kg / b,950 kg"),
        Some(Doubt::DecimalMark)
    );
    assert_eq!(doubt("k,n / a,1.200 / b,950"), Some(Doubt::DecimalMark));
    assert_eq!(doubt("k,n / a,1.234 / b,2.500"), None);
}

#[test]
fn totals_among_records_are_marked() {
    let file = r#"[{"k":"A","n":5},{"k":"B","n":7},{"k":"Total","n":12}]"#;
    assert_eq!(*one("a.json", file).table.total_rows, [2]);
}

#[test]
fn rows_that_only_look_like_comments_or_columns_stay() {
    assert_eq!(
        csv("#,name / #N1,x / #N2,y / #N3,z / N4,w").table.height(),
        4
    );
    assert_eq!(
        csv("name / Ann  Lee / Bob  Ray / Cyd  Foo").table.height(),
        3
    );
}

#[test]
fn texts_that_look_the_same_are_one_key() {
    let table = csv("town / K\u{f6}ln / Ko\u{308}ln / Bonn").table;
    assert_eq!(table.distinct_rows(&["town"]).unwrap(), [0, 2]);
    assert_eq!(table.to_rows()[1], ["Ko\u{308}ln"]);
}

#[test]
fn rows_of_totals_are_marked() {
    for (file, rows) in [
        ("who,n / Total Care Ltd,5 / Ann,7 / Bo,9", vec![]),
        ("who,n / Ann,10 / Bo,20 / Cy,30", vec![]),
        (
            "who,n / Ann,$10 / Bo,$20 / Total,$30 / Average,$15",
            vec![2, 3],
        ),
        (
            "who,n / North total,12 / Ann,5 / Bo,7 / South total,3 / Cy,1 / Di,2",
            vec![0, 3],
        ),
        (
            "who;n / Miete;1.200,00 / Strom;65,50 / Summe Wohnen;1.265,50 / Bahn;40,00",
            vec![2],
        ),
        ("who,n / A,5 kg / B,700 g / Total weight,5.7 kg", vec![2]),
        ("who,n / A,7:30 / B,8:00 / Total,15:30", vec![2]),
        ("who,n / A,$1.2M / B,$300K / Total sales,$1.5M", vec![2]),
        ("who,n / A,5 / B,7 / **Total**,12", vec![2]),
        ("who,n / A,5 / B,7 / ÖSSZESEN,12", vec![2]),
        ("who,n / A,5000 / B,-4990 / C,25 / Total net,35", vec![3]),
        (
            "who,n / A,33.3 / B,33.3 / C,16.6 / D,16.6 / Total (rounded),100",
            vec![4],
        ),
        (
            "who,n / A,5 / B,7 / ,12 / C,10 / D,20 / ,30 / Total,42",
            vec![2, 5, 6],
        ),
        (
            "who,n / A,1 / B,1 / ,2 / C,10 / ,7 / D,20 / ,3 / E,4",
            vec![],
        ),
        (
            "g,who,n / N,A,5 / N,B,7 / N,All,12 / S,A,10 / S,B,20 / S,All,30",
            vec![2, 5],
        ),
        (
            "who,year,n / Ann,2024,7 / Total Care Ltd,2024,5 / Bo,2024,9",
            vec![],
        ),
        ("who,n / 東京,5 / 大阪,7 / 合計,12", vec![2]),
    ] {
        assert_eq!(*csv(file).table.total_rows, rows, "{file}");
    }
}

#[test]
fn lists_of_choices_are_written_as_typed() {
    for file in [
        "id,ticked\na,\"1,3\"\nb,\"2,4\"\n",
        "id;ticked\na;1,3\nb;2,10\n",
    ] {
        assert!(
            write::csv(&one("a.csv", file).table).contains("\"1,3\""),
            "{file}"
        );
    }
}

#[test]
fn comments_and_columns_of_fixed_width_are_found() {
    let comments = "# Gauges, checked weekly, by hand\n#,,\n".repeat(80);
    let table = one(
        "a.csv",
        format!("{comments}site,day,depth\nAlm,2024-03-01,1.5\nBerg,2024-03-02,2\n"),
    )
    .table;
    assert_eq!(
        (table.names().join(" "), table.height()),
        ("site day depth".into(), 2)
    );
    let ruled = "  id product name  stock\n---- ------------- -----\n   1 Tea 50 g         14\n  22 Oat milk         -3\n";
    assert_eq!(
        one("a.txt", ruled).table.to_rows()[0],
        ["1", "Tea 50 g", "14"]
    );
    let lined_up = "Qty Item        Shelves\n4   Brass hinge A1\n12  Latch       B2, B3, B4\n1   Bolt        C7\n";
    assert_eq!(
        one("a.txt", lined_up).table.to_rows()[1],
        ["12", "Latch", "B2, B3, B4"]
    );
}

#[test]
fn a_lone_pound_sign_is_one_and_polish_stays_polish() {
    assert_eq!(
        one("a.csv", b"what,paid\nCASH \xa320,5\n").table.to_rows()[0][0],
        "CASH £20"
    );
    let french = b"payee;Montant\nAna;1\xa0234,50\xa0\x80\nBo;12,00\xa0\x80\n".to_vec();
    assert_eq!(one("a.csv", french).table.to_rows()[1][1], "12,00\u{a0}€");
    let polish = b"miasto,n\n\xa3\xf3d\x9f,5\nBia\xb3ystok,7\nGda\xf1sk,9\n".to_vec();
    assert_eq!(one("a.csv", polish).table.to_rows()[0][0], "Łódź");
}

#[test]
fn amounts_come_back_from_parquet_and_json_keeps_utc() {
    let table = csv("paid,code,at / $9.50,007,2024-01-01T10:00:00Z / $10,12,").table;
    let back = reread(&table, "parquet").table;
    assert_eq!(back.columns()[0].values().iter().join(" "), "9.50 10.00");
    assert_eq!(back.columns()[1].kind(), Type::Text);
    assert!(String::from_utf8_lossy(&written(&table, "json")).contains("T10:00:00Z"));
}
