//! What the command line and the HTTP API call the formats.

use serde_json::json;

use super::*;

#[test]
fn an_output_is_chosen_by_its_name_or_extension() {
    for (given, name, extension) in [
        ("CSV", "csv", "csv"),
        ("txt", "csv", "csv"),
        ("excel-csv", "excel-csv", "csv"),
        ("ndjson", "jsonl", "jsonl"),
    ] {
        let format = OutputFormat::from_name(given).unwrap();
        assert_eq!((&*format.name(), format.extension()), (name, extension));
    }
    assert_eq!(
        OutputFormat::from_name("ods").unwrap_err().message,
        "Reins does not write “ods” files. It writes csv, excel-csv, tsv, xlsx, parquet, json, jsonl and sqlite."
    );
}

#[test]
fn the_api_takes_the_names_that_its_schema_lists() {
    let schema = json!(<OutputFormat as utoipa::PartialSchema>::schema());
    let listed: Vec<OutputFormat> = serde_json::from_value(schema["enum"].clone()).unwrap();
    let names = listed.into_iter().map(OutputFormat::name);
    assert!(names.eq(OutputFormat::all().map(OutputFormat::name)));
    assert_eq!(schema["enum"][1], "excel_csv");
    assert!(serde_json::from_value::<OutputFormat>(json!("txt")).is_err());
}

#[test]
fn a_table_names_the_format_that_it_was_read_as() {
    let table = csv("a,b / 1,x").table;
    let read_as = |output| json!(reread(&table, output).source.format);
    assert_eq!(
        ["tsv", "xlsx", "parquet", "jsonl"].map(read_as),
        ["delimited", "workbook", "parquet", "json"]
    );
}
