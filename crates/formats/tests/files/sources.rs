//! Web pages, XML, statistics packages, SQLite and PDF. The samples were written by pandas,
//! pyreadstat and Chromium's print to PDF.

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
