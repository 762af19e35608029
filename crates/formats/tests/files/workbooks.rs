//! Workbooks, in and out.

use std::io::{Cursor, Read, Write};

use reins_table::Column;
use rust_xlsxwriter::{Format as Style, Workbook, Worksheet};

use super::*;

/// A workbook with these rows, where `|` separates cells, and whatever `more` adds.
fn book(rows: &str, more: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    for (row, line) in (0..).zip(rows.split(" / ")) {
        for (column, cell) in (0..)
            .zip(line.split('|'))
            .filter(|(_, cell)| !cell.is_empty())
        {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, cell).unwrap(),
            };
        }
    }
    more(sheet);
    workbook.save_to_buffer().unwrap()
}

/// The workbook with a piece of its sheet's XML replaced.
fn patched(book: Vec<u8>, old: &str, new: &str) -> Vec<u8> {
    let (mut from, mut to) = (
        zip::ZipArchive::new(Cursor::new(book)).unwrap(),
        zip::ZipWriter::new(Cursor::new(Vec::new())),
    );
    for index in 0..from.len() {
        let (mut file, mut xml) = (from.by_index(index).unwrap(), String::new());
        file.read_to_string(&mut xml).unwrap();
        assert!(
            !file.name().unwrap().ends_with("sheet1.xml") || xml.contains(old),
            "{xml}"
        );
        to.start_file(
            file.name().unwrap(),
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
        to.write_all(xml.replace(old, new).as_bytes()).unwrap();
    }
    to.finish().unwrap().into_inner()
}

fn formatted(sheet: &mut Worksheet, (row, column): (u32, u16), number: f64, code: &str) {
    sheet
        .write_number_with_format(row, column, number, &Style::new().set_num_format(code))
        .unwrap();
}

#[test]
fn dates_times_and_mixed_columns_keep_their_values() {
    let bytes = book("day|at|code / ||1 / ||2 / ||A7", |sheet| {
        formatted(sheet, (1, 0), 40996.0, "dd/mm/yyyy");
        formatted(sheet, (1, 1), (9.0 * 60.0 + 46.0) / 1440.0, "hh:mm");
    });
    assert_eq!(
        shown(&one("a.xlsx", bytes)),
        "day|at|code / 2012-03-28|09:46|1 / ||2 / ||A7"
    );
}

#[test]
fn empty_columns_between_groups_of_figures_split_no_table() {
    let rows = "Oslo|5|1||9|3 / Rome|7|2||4|8 / Pune|6|4||6|1";
    let bytes = book(&format!("Town|Men|||Women / |n|%||n|% / {rows}"), |_| {});
    assert_eq!(
        shown(&one("a.xlsx", bytes)),
        format!(
            "Town|Men n|Men %|Women n|Women % / {}",
            rows.replace("||", "|")
        )
    );
    let lookup = "town|n||id|rate / Oslo|5||1|9 / Rome|7||2|4 / Pune|6||3|6 / Lima|2||4|1 / Kiel|3";
    assert_eq!(all("a.xlsx", book(lookup, |_| {})).len(), 2);
}

#[test]
fn group_names_that_no_column_needs_can_be_left_out() {
    let bytes = book("Who||What / name|town|n|cost / Ann|Oslo|1|5", |sheet| {
        sheet.merge_range(0, 0, 0, 1, "Who", &Style::new()).unwrap();
        sheet
            .merge_range(0, 2, 0, 3, "What", &Style::new())
            .unwrap();
    });
    assert_eq!(
        shown(&accepting("Use only row 2", "a.xlsx", bytes)),
        "name|town|n|cost / Ann|Oslo|1|5"
    );
}

#[test]
fn a_sheet_that_lists_the_others_comes_after_them() {
    let mut workbook = Workbook::new();
    for (name, rows) in [
        ("Summary", [["sheet", "unit"], ["Rates", "Percent"]]),
        ("Rates", [["town", "rate"], ["Oslo", "5"]]),
    ] {
        let sheet = workbook.add_worksheet().set_name(name).unwrap();
        sheet.write_row_matrix(0, 0, rows).unwrap();
    }
    assert_eq!(
        all("a.xlsx", workbook.save_to_buffer().unwrap())[0].name,
        "Rates"
    );
}

#[test]
fn what_is_hidden_or_not_worked_out_is_seen_far_down_a_sheet() {
    let bytes = book(&format!("a|b{}", " / 1|2".repeat(12_000)), |sheet| {
        sheet.set_row_hidden(5_000).unwrap();
        sheet.write_formula(11_000, 1, "=1+1").unwrap();
    });
    let found = one("a.xlsx", patched(bytes, "</f><v>0</v>", "</f>"));
    assert_says(&found, "row 5001, hidden");
    assert_says(&found, "no stored result in B11001");
}

#[test]
fn a_wrong_stored_size_and_a_caption_hide_nothing() {
    let found = one(
        "a.xlsx",
        patched(book("Prices / item|price / tea|3", |_| {}), "A1:B3", "A1"),
    );
    assert_eq!(shown(&found), "item|price / tea|3");
    assert_says(&found, "Prices");
}

#[test]
fn a_merged_label_is_repeated_in_its_own_rows_and_an_amount_only_if_asked() {
    let bytes = book("team|name|fee / |Ann| / |Bo| / |Cy|3", |sheet| {
        _ = sheet.merge_range(1, 0, 2, 0, "Red", &Style::new()).unwrap();
        _ = sheet.merge_range(1, 2, 2, 2, "5", &Style::new()).unwrap();
    });
    assert_eq!(
        shown(&one("a.xlsx", &bytes)),
        "team|name|fee / Red|Ann|5 / Red|Bo| / |Cy|3"
    );
    assert_eq!(
        shown(&accepting("Keep it in", "a.xlsx", bytes.clone())),
        "team|name|fee / Red|Ann|5 / |Bo| / |Cy|3"
    );
    assert_eq!(
        shown(&accepting("Repeat the value", "a.xlsx", bytes)),
        "team|name|fee / Red|Ann|5 / Red|Bo|5 / |Cy|3"
    );
}

#[test]
fn merged_headers_name_the_columns_under_them() {
    let bytes = book(" / |Q1|Q2 / North|1|2 / South|3|5", |sheet| {
        sheet
            .merge_range(0, 0, 1, 0, "Region", &Style::new())
            .unwrap();
        sheet
            .merge_range(0, 1, 0, 2, "Sales", &Style::new())
            .unwrap();
    });
    assert_eq!(
        shown(&one("a.xlsx", bytes)),
        "Region|Sales Q1|Sales Q2 / North|1|2 / South|3|5"
    );
}

#[test]
fn errors_and_blanks_are_counted_apart() {
    let bytes = book("id|rate / 1|0.4 / 2|99 / 3|", |_| {});
    let found = one(
        "a.xlsx",
        patched(
            bytes,
            r#"<c r="B3"><v>99</v>"#,
            r#"<c r="B3" t="e"><v>#DIV/0!</v>"#,
        ),
    );
    assert_eq!(shown(&found), "id|rate / 1|0.4 / 2|#DIV/0! / 3|");
    assert_eq!(found.table.columns()[1].values().blanks(), 1);
    assert_says(&found, "error in 1 cell");
}

#[test]
fn formats_add_meaning_but_never_round() {
    let bytes = book("zip|price|share|sum / |||99", |sheet| {
        formatted(sheet, (1, 0), 123.0, "00000");
        formatted(sheet, (1, 1), 0.1 + 0.2, "[$€-407] #,##0.00");
        formatted(sheet, (1, 2), 0.125, "0.0");
    });
    let found = one("a.xlsx", patched(bytes, "<v>99</v>", "<f>A2+B2</f>"));
    assert_eq!(shown(&found), "zip|price|share|sum / 00123|€0.30|0.125|");
    assert_says(&found, "no stored result in D2");
}

#[test]
fn percent_and_currency_formats_are_units() {
    for (number, code, cell, value) in [
        (0.07, "0%", "7%", "0.07"),
        (0.07, "0.0%", "7.0%", "0.070"),
        (14.0, r#"0"%""#, "14%", "0.14"),
        (
            -1200.5,
            r##""£"#,##0.00;[Red]\-"£"#,##0.00"##,
            "-£1200.50",
            "-1200.50",
        ),
        (1.659, r"#,##0.000\ [$€-407]", "1.659 €", "1.659"),
        (5.0, r"_($* #,##0.00_);_($* (#,##0.00)", "$5.00", "5.00"),
        (5.0, "[$CHF] 0.00", "CHF 5.00", "5.00"),
        (2.5, r#"General" kg""#, "2.5 kg", "2.5"),
        (5.0, r"#,##0.00\ _€", "5.00", "5.00"),
        (5000.0, r#"0,"€""#, "5000", "5000"),
        (1.5, r#""$"0.0"m""#, "1.5", "1.5"),
        (5.0, r#""No. "0"#, "5", "5"),
        (1.5, "[h]:mm", "36:00", "36"),
    ] {
        let found = one(
            "a.xlsx",
            book("id|x / a", |sheet| formatted(sheet, (1, 1), number, code)),
        );
        let column = &found.table.columns()[1];
        assert_eq!(column.cell(0), cell, "{code}");
        assert_eq!(
            column.certain_values().unwrap().get(0).as_f64(),
            value.parse().ok(),
            "{code}"
        );
    }
}

/// Each cell of the first row of data, as it is stored, with its format.
fn stored(bytes: Vec<u8>) -> Vec<String> {
    let mut book: calamine::Xlsx<_> = calamine::Reader::new(Cursor::new(bytes)).unwrap();
    let (mut reader, mut cells) = (book.worksheet_cells_reader("table").unwrap(), Vec::new());
    while let Some((cell, style)) = reader.next_cell_with_style_id().unwrap() {
        let code = &reader.styles()[style]
            .number_format
            .as_ref()
            .unwrap()
            .format_code;
        let value = calamine::Data::from(cell.get_value().clone());
        cells.extend((cell.get_position().0 == 1).then(|| format!("{value} as {code}")));
    }
    cells
}

#[test]
fn amounts_are_written_as_numbers_with_their_formats() {
    for (cells, first) in [
        (["£1,200.50", "-£3.00"], r##"1200.5 as "£"#,##0.00"##),
        (["1.200,50 €", "3,00 €"], r#"1200.5 as #,##0.00 "€""#),
        (["($5)", "$7"], r##"-5 as "$"#,##0_);("$"#,##0)"##),
        (["12.50 DR", "3.00 CR"], "-12.5 as 0.00"),
        (["12.5%", "7%"], "0.125 as 0.0%"),
        (["5 kg", "2 kg"], r#"5 as 0 "kg""#),
        (["36:00", "27:15"], "1.5 as [h]:mm"),
        (["25.06.2024", "01.07.2024"], r"45468 as dd\.mm\.yyyy"),
        (["12:00", "09:30"], "0.5 as hh:mm"),
        (["Y", "N"], "Y as @"),
        (["Q1 2024", "Q2 2024"], "Q1 2024 as @"),
        (["$5", "€4"], "$5 as @"),
    ] {
        let table = Table::new(vec![Column::from_cells("x", cells)]);
        assert_eq!(stored(written(&table, "xlsx")), [first]);
        let (own, again) = (&table.columns()[0], reread(&table, "xlsx").table);
        let meaning = |column: &Column| (column.unit(), column.values().iter().collect::<Vec<_>>());
        assert_eq!(meaning(&again.columns()[0]), meaning(own), "{first}");
    }
}

#[test]
fn a_sheet_has_a_filter_its_labels_and_its_highlights() {
    let sheet = write::Sheet {
        labels: [("n".to_owned(), "How many?".to_owned())].into(),
        highlighted: vec![1],
        ..write::Sheet::new("t", &csv("a,n / x,1 / y, / z,2 / Total,3").table)
    };
    let options = WriteOptions {
        format: OutputFormat::XLSX,
        ..WriteOptions::default()
    };
    let mut bytes = Vec::new();
    write::sheets_to(&mut bytes, &[sheet], &options).unwrap();
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut part = |name: &str| std::io::read_to_string(zip.by_name(name).unwrap()).unwrap();
    let cells = part("xl/worksheets/sheet1.xml");
    assert!(cells.contains(r#"<autoFilter ref="A1:B4"/>"#), "{cells}");
    let style =
        |cell: &str| cells.split(&format!(r#"r="{cell}" s="#)).nth(1).unwrap()[..3].to_owned();
    assert_eq!(style("A2"), style("A4"));
    assert_ne!(style("A2"), style("A3"));
    assert_ne!(style("B2"), style("B3"));
    assert!(part("xl/comments1.xml").contains("How many?"));
}

#[test]
fn a_hidden_row_is_read_and_can_be_left_out() {
    let bytes = book("name|age / Ann|31 / Bo|45", |sheet| {
        _ = sheet.set_row_hidden(1).unwrap()
    });
    assert_says(&one("a.xlsx", &bytes), "includes row 2, hidden");
    assert_eq!(
        shown(&accepting("Leave out hidden", "a.xlsx", bytes)),
        "name|age / Bo|45"
    );
}

#[test]
fn a_cell_in_the_far_corner_costs_nothing() {
    let found = one(
        "a.xlsx",
        book("name|age / Ann|31 / Bo|45", |sheet| {
            _ = sheet.write(1_048_575, 16_383, "oops").unwrap()
        }),
    );
    assert_eq!(shown(&found), "name|age / Ann|31 / Bo|45");
    assert_says(&found, "oops");
}

#[test]
fn each_table_gets_a_sheet_and_each_sheet_a_table() {
    let (a, b) = (
        csv("n,text / -1.50,=same as above").table,
        csv("n,text / 2.25,b").table,
    );
    let mut bytes = Vec::new();
    write::to(
        &mut bytes,
        &[("a/b", &a), ("A:B", &b)],
        &WriteOptions {
            format: OutputFormat::XLSX,
            ..WriteOptions::default()
        },
    )
    .unwrap();
    let found = all("both.xlsx", &bytes);
    assert_eq!(
        found
            .iter()
            .map(|found| format!("{}: {}", found.name, shown(found)))
            .collect::<Vec<_>>(),
        [
            "a_b: n|text / -1.50|=same as above",
            "A_B_2: n|text / 2.25|b"
        ]
    );
    assert_eq!(
        shown(&accepting("Open them as one", "both.xlsx", &bytes)),
        "source|n|text / a_b|-1.50|=same as above / A_B_2|2.25|b"
    );
    let mut xml = String::new();
    zip::ZipArchive::new(Cursor::new(bytes))
        .unwrap()
        .by_name("xl/worksheets/sheet1.xml")
        .unwrap()
        .read_to_string(&mut xml)
        .unwrap();
    assert!(
        xml.contains(r#"state="frozen""#) && xml.contains("<v>-1.5</v>") && !xml.contains("<f>"),
        "{xml}"
    );
}

#[test]
fn a_cover_sheet_comes_after_the_tables() {
    let (cover, data) = (csv("About / Made in March").table, csv("a,b / 1,2").table);
    let mut bytes = Vec::new();
    write::to(
        &mut bytes,
        &[("Start", &cover), ("Contents", &data), ("Data", &data)],
        &WriteOptions {
            format: OutputFormat::XLSX,
            ..WriteOptions::default()
        },
    )
    .unwrap();
    assert_eq!(
        all("a.xlsx", bytes)
            .iter()
            .map(|found| found.name.as_str())
            .collect::<Vec<_>>(),
        ["Data", "Start", "Contents"]
    );
}

#[test]
fn what_a_sheet_cannot_hold_is_refused_and_the_old_file_stays() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.xlsx");
    std::fs::write(&path, "earlier").unwrap();
    let refusal = |column: Column| {
        let options = WriteOptions {
            format: OutputFormat::XLSX,
            ..WriteOptions::default()
        };
        write::path(
            &path,
            &[write::Sheet::new("notes", &Table::new(vec![column]))],
            &options,
        )
        .unwrap_err()
        .message
    };
    let long = refusal(Column::from_cells(
        "text",
        ["short".to_owned(), "x".repeat(40_000)],
    ));
    assert!(
        long.contains("Row 2 of text") && long.contains("32,767"),
        "{long}"
    );
    assert!(refusal(Column::blank("text", 1_048_576)).contains("1,048,576 rows with its header"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "earlier");
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
}

/// Whoever has the earlier file open keeps all of it, so a stopped run cannot leave half of one.
#[cfg(unix)]
#[test]
fn an_earlier_output_is_replaced_in_one_step() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv");
    std::fs::write(&path, "earlier").unwrap();
    let earlier = std::fs::File::open(&path).unwrap();
    write::path(
        &path,
        &[write::Sheet::new("t", &csv("a / 1").table)],
        &WriteOptions::default(),
    )
    .unwrap();
    assert_eq!(std::io::read_to_string(earlier).unwrap(), "earlier");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "a\n1\n");
}

/// LibreOffice saved both from one workbook. Its second row of data and its last column are hidden.
#[test]
fn xls_and_ods_keep_formats_errors_merges_and_hidden_rows() {
    for (name, bytes) in [
        ("staff.xls", include_bytes!("samples/staff.xls").as_slice()),
        ("staff.ods", include_bytes!("samples/staff.ods")),
    ] {
        let found = all(name, bytes);
        assert_eq!(
            shown(&found[0])
                .replace(":00|", "|")
                .replace("|14|", "|14:00|"),
            "team|name|zip|pay|day|at|rate|secret / Red|Zoë|00123|€0.30|2012-03-28|09:46|0.4|1 / \
             Red|Bo|02210|€5.00|2024-06-25|14:00|#DIV/0!|2 / |Cy|94105|€1234.50|1999-12-31|00:30||A7",
            "{name}"
        );
        for words in [
            "Staff list",
            "includes row 4, hidden",
            "hidden on the sheet: H",
            "error in 1 cell",
            "A3:A4",
        ] {
            assert_says(&found[0], words);
        }
        assert_eq!(accepting("Leave out hidden", name, bytes).table.height(), 2);
        assert_eq!(
            shown(&found[1]),
            "Region|Sales Q1|Sales Q2 / North|7.00|7.00 / North|7.00|7.00 / South|3|0.125"
        );
    }
}

#[test]
fn a_point_is_a_mark_of_thousands_only_in_a_cell_of_text() {
    let rows = "price|n / 2,5|3 / 4,25|1.125";
    let typed = book(rows, |sheet| _ = sheet.write(2, 1, "1.125").unwrap());
    for (bytes, value) in [(typed, "1125"), (book(rows, |_| {}), "1.125")] {
        assert_eq!(
            one("a.xlsx", bytes).table.columns()[1].value(1).to_string(),
            value
        );
    }
}

#[test]
fn numbers_stored_as_text_stay_text_into_the_next_workbook() {
    let bytes = book("code|id / a|a / b|b", |sheet| {
        for (row, (code, id)) in (1..).zip([("1.1", "17"), ("1.10", "4")]) {
            sheet
                .write(row, 0, code)
                .unwrap()
                .write(row, 1, id)
                .unwrap();
        }
    });
    let table = one("a.xlsx", bytes).table;
    assert!(table.columns()[1].kind().is_number());
    let options = write::WriteOptions {
        format: write::OutputFormat::from_name("xlsx").unwrap(),
        ..Default::default()
    };
    let mut next = Vec::new();
    write::to(&mut next, &[("t", &table)], &options).unwrap();
    let next = one("b.xlsx", next);
    assert_eq!(shown(&next), "code|id / 1.1|17 / 1.10|4");
    assert_eq!(next.stored_as_text, ["code", "id"]);
}

#[test]
fn formulas_that_were_never_calculated_are_not_zeros() {
    let bytes = book("qty|twice / 2|a / 4|b", |sheet| {
        sheet
            .write_formula(1, 1, "=A2*2")
            .unwrap()
            .write_formula(2, 1, "=A3*2")
            .unwrap();
    });
    let found = one("a.xlsx", bytes);
    assert_eq!(shown(&found), "qty|twice / 2| / 4|");
    assert_says(&found, "A formula has no stored result in B2 and B3");
    assert!(found.table.columns()[1].certain_values().is_err());
}
