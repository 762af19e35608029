//! Web pages, XML, statistics packages, SQLite and PDF. The samples were written by pandas,
//! pyreadstat, LibreOffice and Chromium's print to PDF.

use super::*;

#[test]
fn a_web_page_gives_its_tables_whatever_its_name() {
    let page = "<h1>Statement</h1><script>let a = '<table>'</script><table>\
        <tr><th rowspan=2>Payee<th colspan=2>Amount<tr><th>In<th>Out\
        <tr><td>Fish &amp; <b>chips</b><td><td>4.50<tr><td>Pay<td>900.00<td></table>";
    let table = "Payee|Amount In|Amount Out / Fish & chips||4.50 / Pay|900.00|";
    assert_eq!(shown(&one("bank.xls", page)), table);
    let archive = format!(
        "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=\"b\"\r\n\r\n--b\r\n\
         Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n{}\r\n--b--\r\n",
        page.replace('=', "=3D")
    );
    assert_eq!(shown(&one("bank.mht", archive)), table);
    assert!(refusal("a.html", "<html><p>Sign in</p></html>").contains("no table"));
}

#[test]
fn xml_gives_its_records_and_fetches_nothing() {
    let records = r#"<?xml version="1.0"?><staff><p id="007"><name>A &amp; B</name></p><p id="012"><name>C</name></p></staff>"#;
    assert_eq!(
        shown(&one("staff.xml", records)),
        "id|name / 007|A & B / 012|C"
    );

    let folder = tempfile::tempdir().unwrap();
    let secret = folder.path().join("secret.txt");
    std::fs::write(&secret, "hidden").unwrap();
    let outside = format!(
        r#"<?xml version="1.0"?><!DOCTYPE r [<!ENTITY e SYSTEM "file://{}">]><r><p><a>&e;</a></p><p><a>2</a></p></r>"#,
        secret.display()
    );
    assert!(refusal("a.xml", outside).contains("&e;"));
}

#[test]
fn an_excel_2003_sheet_keeps_its_gaps() {
    let cell = |at: usize, text: &str| {
        format!(r#"<Cell ss:Index="{at}"><Data ss:Type="String">{text}</Data></Cell>"#)
    };
    let book = format!(
        r#"<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet ss:Name="S"><Table><Row>{}{}{}</Row><Row>{}{}</Row></Table></Worksheet></Workbook>"#,
        cell(1, "id"),
        cell(2, "note"),
        cell(3, "town"),
        cell(1, "007"),
        cell(3, "Oslo")
    );
    assert_eq!(shown(&one("a.xls", book)), "id|note|town / 007||Oslo");
}

#[test]
fn statistics_files_give_labels_dates_and_missing_values() {
    let table = |refused: &str| {
        format!(
            "id|name|mood|pay|start / 007|Åsa & co|Low|1200.5|2024-06-25 / 012|Bo <b>|High||2023-01-02 / 120|Chloé|{refused}|-3.25|"
        )
    };
    let spss = include_bytes!("samples/survey.sav");
    let stata = include_bytes!("samples/survey.dta");
    for (found, refused) in [(one("a.sav", spss), ""), (one("a.dta", stata), "Refused")] {
        assert_eq!(shown(&found), table(refused));
        assert_eq!(found.labels["mood"], "How do you feel?");
    }
    assert!(shown(&accepting("Keep the codes", "a.sav", spss)).ends_with("Chloé|9|-3.25|"));
    assert!(refusal("a.sav", &spss[..300]).contains("damaged"));
    assert!(refusal("a.dta", &stata[..300]).contains("damaged"));
}

#[test]
fn a_statement_of_several_pages_is_one_table() {
    let printed = one("a.pdf", include_bytes!("samples/statement.pdf"));
    assert_eq!(
        shown(&printed),
        shown(&one("a.csv", include_bytes!("samples/statement.csv")))
    );
}

#[test]
fn printed_cells_stay_whole_and_under_their_headings() {
    // Its dates and texts take two lines, with the figures centred beside them.
    let centred = one("a.pdf", include_bytes!("samples/centred.pdf"));
    assert_eq!(
        shown(&centred),
        "Date|Text|Ref|Out / 2024-01-05|Thames Water|00549|709.51 / \
         2024-01-07|Transfer to the savings account|01379|316.47 / 2024-01-09|ATM|00509|748.62"
    );
    // Headings stand at the left of their columns, and figures at the right.
    let sheet = one("a.pdf", include_bytes!("samples/sheet.pdf"));
    assert_eq!(
        shown(&sheet),
        "zip|pct|money|time / 00501|0.0%|£1,200.50|09:30 / 00502|14.5%|£1,201.50|09:31 / \
         00503|29.0%|£1,202.50|09:32"
    );
}

#[test]
fn an_index_of_pandas_gets_its_names_and_fills_its_rows() {
    let page = "<table><thead><tr><th><th><th>sold<tr><th>shop<th>item<th></thead>\
        <tr><th rowspan=2>Ely<th>Tea<td><comment>a note</comment>4<tr><th>Jam<td>5\
        <tr><th rowspan=2>Wells<th>Tea<td>6<tr><th>Jam<td>7</table>";
    assert_eq!(
        shown(&one("a.html", page)),
        "shop|item|sold / Ely|Tea|4 / Ely|Jam|5 / Wells|Tea|6 / Wells|Jam|7"
    );
}

#[test]
fn an_excel_2003_sheet_follows_its_number_formats() {
    let cells = [
        ("00000", "Number", "501"),
        ("Percent", "Number", "0.14499999999999999"),
        ("&quot;£&quot;#,##0.00", "Number", "1200.5"),
        ("[h]:mm", "DateTime", "1900-01-01T03:15:00.000"),
        ("Short Time", "DateTime", "1899-12-31T27:15:00.000"),
        ("Short Date", "DateTime", "2024-06-25T00:00:00.000"),
    ];
    let (mut styles, mut names, mut row) = (String::new(), String::new(), String::new());
    for (id, (format, kind, text)) in ('a'..).zip(cells) {
        styles += &format!(r#"<Style ID="{id}"><NumberFormat Format="{format}"/></Style>"#);
        names += &format!(r#"<Cell><Data Type="String">{id}</Data></Cell>"#);
        // The first takes its column's style.
        let style = if id == 'a' {
            String::new()
        } else {
            format!(r#"StyleID="{id}""#)
        };
        row += &format!(r#"<Cell {style}><Data Type="{kind}">{text}</Data></Cell>"#);
    }
    let book = format!(
        r#"<?xml version="1.0"?><Workbook><Styles>{styles}</Styles><Worksheet><Table><Column StyleID="a"/><Row>{names}</Row><Row>{row}</Row></Table></Worksheet></Workbook>"#
    );
    assert_eq!(
        shown(&one("a.xml", book)),
        "a|b|c|d|e|f / 00501|14.50%|£1200.50|27:15|27:15|2024-06-25"
    );
}
