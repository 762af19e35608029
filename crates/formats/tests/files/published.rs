//! Files laid out as statistics offices, banks, survey tools and databases write them.

use super::*;

#[track_caller]
fn assert_reads(file: &str, table: &str) -> FoundTable {
    let found = csv(file);
    assert_eq!(shown(&found), table, "{file}");
    found
}

#[test]
fn many_notes_do_not_hide_the_separator() {
    let table = "area|2022|2023 / North|5|6 / South|7|9";
    let rows = "area,2022,2023 / North,5,6 / South,7,9";
    let found = assert_reads(
        &format!(
            "\"People, by area\" / \"Frequency: yearly\" /  / {rows} /  / Symbol legend: / ..,not available / \
             x,suppressed /  / Footnotes: / 1,\"Counted in May.\" / 2,\"Rounded.\" /  / \"How to cite\""
        ),
        table,
    );
    assert_says(&found, "not available");
    assert_reads(
        &format!(
            "# Data / # / # Free to use, copy, share, sell, or change / # Ask us, any day / {rows}"
        ),
        table,
    );
}

#[test]
fn details_under_the_header_become_labels() {
    let days = "2024-01-02,5.5,1 / 2024-01-03,5.6,2 / 2024-01-04,5.7,4";
    for (details, label) in [
        ("Unit:,Percent,Count / Multiplier:,1,1", "Percent, 1"),
        ("Ticker,ABC,ABC / Date,,", "ABC"),
        ("#date,#rate,#count", "#rate"),
        ("Day of trade,Mean rate,Deals", "Mean rate"),
        ("********,****,****", ""),
        ("(1),(2),(3)", ""),
        (",-,-", ""),
        ("---,----,-", ""),
        ("20d,14n,10s", "14n"),
        ("Series,0017,0018 / Period,,", "0017"),
    ] {
        let table = format!("day|rate|n / {}", days.replace(',', "|"));
        let found = assert_reads(&format!("day,rate,n / {details} / {days}"), &table);
        assert_eq!(found.labels.get("rate").map_or("", String::as_str), label);
    }
    assert_reads(
        "state,men,women / 1,2,3 / Goa,7,9 / Assam,8,4",
        "state|men|women / Goa|7|9 / Assam|8|4",
    );
    assert_reads(
        "GEO,NAME,B1,B2 / Geography,Area Name,Total,Margin / US01,Alabama,50,2 / US02,Alaska,7,1",
        "GEO|NAME|B1|B2 / US01|Alabama|50|2 / US02|Alaska|7|1",
    );
    assert_reads(
        &format!("LOG,Hill,Mk3,1234,Hourly / day,rate,n / TS,Deg C,Tot / {days}"),
        &format!("day|rate|n / {}", days.replace(',', "|")),
    );
    for file in [
        "id,a,b / 1,2,3 / 4,5,6 / 7,8,9",
        "id,age,n / A7,old,3 / 2,5,4 / 3,6,9 / 4,7,1",
        "id,age / A7,old / 2,5 / 3,6 / 4,7",
    ] {
        assert_reads(file, &file.replace(',', "|"));
    }
}

#[test]
fn a_closing_balance_is_no_booking() {
    let bookings =
        "day;payee;memo;out;in / 02.01.2024;Shop;food;-23,45; / 15.01.2024;Firm;pay;;+2500,00";
    for end in [
        "Balance;3.391,55",
        " / Closing balance;;;;3.391,55",
        "TRL;2",
        "---",
        "*****;*****;*****;*****;***** / **********",
    ] {
        let found = csv(&format!("{bookings} / {end}"));
        assert_eq!(
            write::csv(&found.table),
            "day,payee,memo,out,in\n02.01.2024,Shop,food,-23.45,\n15.01.2024,Firm,pay,,2500.00\n"
        );
        assert_says(&found, "below the table");
    }
}

#[test]
fn a_statement_comes_before_the_summary_above_it() {
    let file = format!(
        "item,sum\nCredits,20\nDebits,0\n\nday,payee,amount\n{}",
        "2024-01-15,Firm,1\n".repeat(20)
    );
    let found = all("a.csv", file);
    assert_eq!(
        (found[0].name.as_str(), found[0].table.height()),
        ("a_2", 20)
    );
    assert_eq!(found[0].options.table, Some(2));
    let meeting = "topic,people\nWeekly,3\n\nname,minutes,calls\nAnn,45,1\nBo,30,2\nCy,7,1\n";
    assert_eq!(all("a.csv", meeting)[0].table.height(), 3);
}

#[test]
fn a_total_under_another_name_is_pointed_out() {
    for (file, line) in [
        ("area,n / North,10 / South,20 / East,5 / All areas,35", 5),
        (
            "area,men,women / Wales,35,38 / North,10,11 / South,20,21 / East,5,6",
            2,
        ),
        (
            "item,memo,n,each,sum / Tea,,1,5,5 / Jam,,2,3,6 / ,,,Total,11",
            4,
        ),
        ("day,n / 2024-01-01,5 / 2024-01-02,6 / ,11", 4),
        (
            "what,paid / Buy,-$480.00 / Sell,$180.00 / Trades Total,-$300.00",
            4,
        ),
    ] {
        assert_says(&csv(file), &format!("Line {line} looks like a total"));
    }
    assert_eq!(
        said(&csv("area,n / North,10 / South,20 / East,5 / West,35")),
        ""
    );
}

#[test]
fn tables_laid_out_for_the_eye_give_bare_cells() {
    for file in [
        "| name | age | / |---|--:| / | Ann Lee |  31 | / | Bo      |   5 |",
        "+----+---+ / | name | age | / +----+---+ / | Ann Lee | 31 | / | Bo | 5 | / +----+---+ / 2 rows in set",
        " name | age / ------+----- /  Ann Lee |  31 /  Bo | 5 / (2 rows)",
        "┌───┬───┐ / │ name │ age │ / │ varchar │ int32 │ / ├───┼───┤ / │ Ann Lee │ 31 │ / │ Bo │ 5 │ / └───┴───┘",
        "name,age / Ann Lee,31 / Bo,5 / \u{1a}",
    ] {
        assert_reads(file, "name|age / Ann Lee|31 / Bo|5");
    }
    assert_eq!(
        csv("full  name / Ann Lee / Jo  Doe / Christopher")
            .table
            .width(),
        1
    );
}

#[test]
fn lines_that_spaces_line_up_are_split() {
    let rows = "Ann Lee    31   2\nBo          5   4\n";
    for (above, names) in [
        ("name      age   n\n", "name|age|n"),
        (
            "Ages in May\nCounted at the door\nname      age   n\n",
            "name|age|n",
        ),
        ("          age   n\n", "column_1|age|n"),
    ] {
        let file = format!("{above}{rows}");
        assert_eq!(
            accepting("Keep one column", "a.txt", &file).table.width(),
            1
        );
        assert_eq!(
            shown(&one("a.txt", &file)),
            format!("{names} / Ann Lee|31|2 / Bo|5|4")
        );
    }
}

#[test]
fn a_row_that_names_the_first_columns_is_part_of_the_header() {
    for (above, rows, names) in [
        (
            ",sold,sold / ,sum,mean / Area,,",
            "North,5,6 / South,7,9",
            "Area|sold sum|sold mean",
        ),
        (
            ",sold,sold / item,tea,jam / area,,",
            "North,5,6 / South,7,9",
            "area|sold tea|sold jam",
        ),
        (
            "Price,Close,Close / Ticker,AB,CD / Date,,",
            "2024-01-02,5,6 / 2024-01-03,7,9",
            "Date|Close AB|Close CD",
        ),
    ] {
        let table = format!("{names} / {}", rows.replace(',', "|"));
        let found = assert_reads(&format!("{above} / {rows}"), &table);
        assert_says(&found, "on line 3, which is read as part of the header");
    }
    assert_reads(
        ",,sold,sold / ,,sum,mean / area,item,, / North,tea,5,6 / South,jam,7,9",
        "area|item|sold sum|sold mean / North|tea|5|6 / South|jam|7|9",
    );
    let file = ",sold,sold\n,sum,mean\narea,,\nNorth,5,6\n";
    assert_eq!(
        shown(&accepting("Read it as data", "a.csv", file)),
        "column_1|sold sum|sold mean / area|| / North|5|6"
    );
}

#[test]
fn a_heading_over_a_group_of_rows_stays_a_row() {
    let groups = "Europe,, / Oslo,5,6 / Rome,7,9 / Asia,, / Pune,8,1";
    for (above, names) in [
        (",Men,Men / ,old,young", "column_1|Men old|Men young"),
        ("Year,2022,2023", "Year|2022|2023"),
    ] {
        let table = format!("{names} / {}", groups.replace(',', "|"));
        assert_reads(&format!("{above} / {groups}"), &table);
    }
    let found = assert_reads(
        ",Men,Men / Town,old,young / Europe,, / Oslo,5,6 / Rome,7,9",
        "Town|Men old|Men young / Europe|| / Oslo|5|6 / Rome|7|9",
    );
    assert_says(&found, "only “Europe” on line 3, which is read as data");
}

#[test]
fn json_tables_in_other_forms_get_their_names() {
    for json in [
        r#"{"city":{"0":"Oslo","1":"Rome"},"n":{"0":3,"1":4}}"#,
        r#"[{"page":1},[{"city":"Oslo","n":3},{"city":"Rome","n":4}]]"#,
        r#"{"fields":[{"id":"city"},{"id":"n"}],"records":[["Oslo",3],["Rome",4]]}"#,
        r#"{"meta":{"view":{"columns":[{"id":7,"name":"city"},{"id":8,"name":"n"}]}},"data":[["Oslo",3],["Rome",4]]}"#,
        r#"{"fields":[{"name":"a"},{"name":"b"},{"name":"c"}],"items":[{"city":"Oslo","n":3},{"city":"Rome","n":4}]}"#,
    ] {
        assert_eq!(shown(&all("a.json", json)[0]), "city|n / Oslo|3 / Rome|4");
    }
}

#[test]
fn the_heads_and_feet_of_statistical_tables_are_found() {
    let rows = "North,5,6 / South,7,9 / East,8,1";
    for (above, names, below) in [
        (
            "Table 2 Lending,,£ millions / area,men,women",
            "area|men|women",
            "",
        ),
        ("area,men,women / ,Persons,", "area|men|women", ""),
        ("area,men,women / ,LPM1,LPM2", "area|men|women", ""),
        (
            ",Under,65 and / State,18 years,over",
            "State|Under 18 years|65 and over",
            "",
        ),
        (
            "TIME,2021,2022 / GEO,,",
            "GEO|2021|2022",
            " /  / Special value,, / :,not available,",
        ),
        (
            "area,men,women",
            "area|men|women",
            " / ,,Source: a count / Notes:,, / 1,Counted in May.,",
        ),
    ] {
        assert_reads(
            &format!("{above} / {rows}{below}"),
            &format!("{names} / {}", rows.replace(',', "|")),
        );
    }
    assert_reads(
        "year,a,b,c / 1,2,3,4 / 1990,7,9,5 / 2000,8,4,6",
        "year|a|b|c / 1990|7|9|5 / 2000|8|4|6",
    );
    assert_reads(
        "Rota,,Contact: Ann / name,role,note / Ann,Lead, / Bo,Cook,late",
        "name|role|note / Ann|Lead| / Bo|Cook|late",
    );
}
