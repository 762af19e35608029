//! Separators, quotes, line ends and encodings.

use super::*;

#[test]
fn every_dialect_gives_the_same_table() {
    for file in [
        "id,name\n1,Ann Lee\n2,Bo\n",
        "id;name\r\n1;Ann Lee\r\n2;Bo",
        "id\tname\r1\tAnn Lee\r2\tBo\r",
        "id|name\n1|Ann Lee\r\n2|Bo\n\n\n",
        "id, name\n1, \"Ann Lee\"\n2, Bo\n",
        "\"id\",\"name\"\n\"1\",\"Ann Lee\"\n\"2\",\"Bo\"\n",
        "'id','name'\n1,'Ann Lee'\n2,'Bo'\n",
        "\"id,name\"\n\"1,\"\"Ann Lee\"\"\"\n\"2,Bo\"\n",
        "id,name\n=\"1\",Ann Lee\n=\"2\",Bo\n",
        "sep=;\nid;name\n1;Ann Lee\n2;Bo\n",
        "id ,name\u{a0},\n1,Ann Lee,\n,,\n2,Bo,\n,,\n",
        "```csv\nid,name\n1,Ann Lee\n2,Bo\n```\n",
    ] {
        assert_eq!(
            shown(&one("a.csv", file)),
            "id|name / 1|Ann Lee / 2|Bo",
            "{file:?}"
        );
    }
}

#[test]
fn a_dialect_that_other_programs_would_misread_counts_as_a_repair() {
    let is_repaired = |file: &str| {
        one("a.csv", file)
            .notices
            .iter()
            .any(|own| own.oddity.is_some())
    };
    assert!(
        is_repaired("id, name\n1, Ann\n2, Bo\n")
            && is_repaired("'id','name'\n1,'Ann Lee'\n2,'Bo'\n")
    );
    assert!(!is_repaired("id,name\n1,\"Ann\"\n2,Bo\n"));
}

#[test]
fn a_quote_that_is_escaped_only_far_down_reads_as_it_does_in_a_short_file() {
    for rows in [3, 3_000] {
        let rows = "1,\"plain, text\",2\n".repeat(rows);
        let file = format!("id,note,n\n{rows}7,\"a \\\"b\\\", c\",8\n1,end,2\n");
        assert!(shown(&one("a.csv", file)).ends_with("2 / 7|a \"b\", c|8 / 1|end|2"));
    }
}

#[test]
fn a_separator_inside_cells_is_not_taken_for_the_separator() {
    for (file, table) in [
        ("a;b / 1,5;2,5 / 3,5;4,5", "a|b / 1,5|2,5 / 3,5|4,5"),
        ("1,5;2,5 / 3,5;4,25", "1,5|2,5 / 3,5|4,25"),
        (
            "freq,unit,sex,age,geo\t2022\t2023 / A,PC,T,Y15,AT\t5\t6 / A,PC,T,Y15,BE\t7\t8",
            "freq,unit,sex,age,geo|2022|2023 / A,PC,T,Y15,AT|5|6 / A,PC,T,Y15,BE|7|8",
        ),
        (
            "id, name, note / 1, Ann,\"a, b\" / 2, Bo, c",
            "id|name|note / 1|Ann|a, b / 2|Bo|c",
        ),
        (
            r#""name" "ok" / "1" "Ann Lee" TRUE / "2" "Bo" NA"#,
            "column_1|name|ok / 1|Ann Lee|TRUE / 2|Bo|NA",
        ),
        (
            "Made in May. / From Ibis and Sons, Inc. /  / ,a,b / 192601,   2.5,  -1.5 / 192602,   3.5,   0.5 / \
             192603,   1.5,   2.5 / 192604,   4.5,   1.5 / 192605,   0.5,   3.5",
            "column_1|a|b / 192601|2.5|-1.5 / 192602|3.5|0.5 / 192603|1.5|2.5 / 192604|4.5|1.5 / 192605|0.5|3.5",
        ),
        ("id,tags / 1,a;b;c / 2,d;e;f", "id|tags / 1|a;b;c / 2|d;e;f"),
        (
            "name / Lee, Ann / Doe, Jo / Roe, Al",
            "name / Lee, Ann / Doe, Jo / Roe, Al",
        ),
        ("tags / a;b / c;d / e", "tags / a;b / c;d / e"),
        (
            "tags / a|b|c / d|e|f / g|h|i",
            "tags / a|b|c / d|e|f / g|h|i",
        ),
        (
            "full name / Ann Lee / Jo Doe",
            "full name / Ann Lee / Jo Doe",
        ),
        ("start / 09:00 / 10:30", "start / 09:00 / 10:30"),
        (
            "day / Jan 5, 2024 / Feb 6, 2024",
            "day / Jan 5, 2024 / Feb 6, 2024",
        ),
        ("x  y  z /  1  2  3 / 10 20 30", "x|y|z / 1|2|3 / 10|20|30"),
        (
            "Sales, by region / region;sold / North;5 / South;7",
            "region|sold / North|5 / South|7",
        ),
    ] {
        assert_eq!(shown(&csv(file)), table);
    }
}

#[test]
fn encodings_keep_the_header_and_the_accents() {
    let text = "id;name\n1;Zoë\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(bytes)
            .collect::<Vec<u8>>()
    };
    for bytes in [
        format!("\u{feff}{text}").into_bytes(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        b"id;name\n1;Zo\xeb\n".to_vec(),
    ] {
        assert_eq!(shown(&one("a.csv", bytes)), "id|name / 1|Zoë");
    }
    let late = one(
        "a.csv",
        [
            b"id;name\n".as_slice(),
            &b"1;Ann\n".repeat(4998),
            b"2;Zo\xeb\n",
        ]
        .concat(),
    );
    assert_eq!(late.table.columns()[1].cell(4998), "Zoë");
    assert_says(&late, "windows-1252");
}

#[test]
fn other_encodings_are_read() {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251};
    for (encoding, file) in [
        (WINDOWS_1250, "name,town\nŁukasz,Łomża\nŁ. Nowak,Łódź"),
        (WINDOWS_1251, "имя,город\nАнна,Москва"),
        (SHIFT_JIS, "名前,住所\n山田さん,東京都"),
        (GBK, "姓名,城市（省）\n张三,北京市\n李四,（上海）"),
    ] {
        let found = one("a.csv", encoding.encode(file).0);
        assert_eq!(shown(&found), file.replace(',', "|").replace('\n', " / "));
    }
}

#[test]
fn a_guessed_encoding_is_named() {
    let pounds = one("a.csv", b"item,price\ntea,\xa35\njam,\xa36\n");
    assert_says(&pounds, "is not UTF-8, and was read as");
    let mixed = ["name,town\nZoë,Köln\n".as_bytes(), b"Bo\x92s,Oslo\n"].concat();
    assert_says(&one("a.csv", mixed), "is not UTF-8, and was read as");
}

#[test]
fn stray_quotes_join_no_rows() {
    assert_eq!(
        shown(&csv("item,size / pipe,3\" / bolt,5 / nut,7\"")),
        "item|size / pipe|3\" / bolt|5 / nut|7\""
    );
    for (file, table) in [
        (
            "item,size / pipe,\"3 / bolt,5 / nut,7",
            "item|size / pipe|\"3 / bolt|5 / nut|7",
        ),
        (
            "item,size / \"pipe,3 / bolt,5\" / nut,7",
            "item|size / \"pipe|3 / bolt|5\" / nut|7",
        ),
        (
            "item,size / \"pipe,3 / \"bolt, big\",5",
            "item|size / \"pipe|3 / bolt, big|5",
        ),
        (
            "item,size / \"a \"big\" one, red\",3 / bolt,5",
            "item|size / a \"big\" one, red|3 / bolt|5",
        ),
    ] {
        let found = csv(file);
        assert_eq!(shown(&found), table);
        assert_says(&found, "quotation mark on line 2");
    }
    assert_eq!(
        shown(&csv("item,size / \"a \\\"b\\\", c\",3 / d,5")),
        "item|size / a \"b\", c|3 / d|5"
    );
    assert_eq!(
        shown(&csv("path,size / \"C:\\a\\\",3 / d,5")),
        "path|size / C:\\a\\|3 / d|5"
    );
}

#[test]
fn a_quoted_cell_that_swallows_rows_is_pointed_out() {
    let file = "item,size\npipe,\"3\nbolt,5\nnut,7\"\n";
    assert_says(&one("a.csv", file), "line 2 takes in further lines");
    assert_eq!(
        accepting("Read quotation marks as text", "a.csv", file)
            .table
            .height(),
        3
    );
}

#[test]
fn ragged_rows_lose_nothing() {
    let found = csv("a,b,c / 1,2,3 / 4,5 / 6,7,8,9 / 1,2,3");
    assert_eq!(
        shown(&found),
        "a|b|c|column_4 / 1|2|3| / 4|5|| / 6|7|8|9 / 1|2|3|"
    );
    assert_says(&found, "fewer on line 3");
    assert_says(&found, "more on line 4");
    let slip = csv("a,b,c / x,1,p / y,2,q / z,,3,r / w,4,s");
    assert_eq!(shown(&slip), "a|b|c / x|1|p / y|2|q / z|3|r / w|4|s");
    assert_says(&slip, "line 4");
    assert_eq!(
        shown(&csv("\"a\",\"b\" / \"r1\",1,2 / \"r2\",3,4")),
        "column_1|a|b / r1|1|2 / r2|3|4"
    );
}

#[test]
fn cells_with_line_breaks_survive_being_read_in_parallel() {
    let cell = "first\n\"second\", 2\n".repeat(40);
    let rows: String = (0..4000)
        .map(|row| format!("{row},\"{}\"\r\n", cell.replace('"', "\"\"")))
        .collect();
    let found = one("a.csv", format!("id,text\r\n{rows}5\r\n"));
    assert_eq!(found.table.height(), 4001);
    assert!(
        (0..4000).all(|row| found.table.columns()[1].cell(row) == cell
            && found.table.columns()[0].cell(row) == row.to_string())
    );
    assert_says(&found, "fewer on line 324002");
}

#[test]
fn odd_names_work_like_any_other() {
    let found = one(
        "sales [1].csv",
        "*,^a$,,x,x,\"say \"\"hi\"\"\nnow\"\n1,2,3,4,5,6\n",
    );
    assert_eq!(found.name, "sales [1]");
    for format in &output_names() {
        assert_eq!(
            shown(&reread(&found.table, format)),
            "*|^a$|column_3|x|x_2|say \"hi\"\nnow / 1|2|3|4|5|6"
        );
    }
    assert_eq!(
        shown(&csv("a,a,a_2,a / 1,2,3,4")),
        "a|a_3|a_2|a_4 / 1|2|3|4"
    );
}

#[test]
fn what_is_no_table_or_too_large_is_refused() {
    assert!(refusal("a.csv", "%PDF-1.7").contains("PDF"));
    assert!(refusal("a.csv", b"i\0d\0,\0n\0\n\0").contains("utf-16le"));
    assert!(refusal("a.xlsx", b"PK\x03\x04 and no more").contains("damaged"));
    assert!(refusal("a.csv", "a,".repeat(30_000)).contains("20,000 columns"));
    assert!(
        refusal(
            "a.csv",
            format!("{}\n{}", "a,".repeat(19_000), "1\n".repeat(5_000))
        )
        .contains("nearly all are empty")
    );
    assert_eq!(one("a.csv", "").table.width(), 0);
}
