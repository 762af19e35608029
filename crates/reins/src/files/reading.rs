//! The options for reading, as flags.

use reins_formats::read::{Notice, ReadOptions};
use serde_json::Value;

#[derive(Clone, clap::Args, Default)]
#[command(next_help_heading = "Reading")]
pub(crate) struct ReadingFlags {
    /// Read every cell as typed
    #[arg(long)]
    all_text: bool,
    /// The line of the header, from 1; 0 means no header
    #[arg(long, value_name = "N")]
    header_row: Option<usize>,
    /// How many rows make up the header
    #[arg(long, value_name = "N")]
    header_rows: Option<usize>,
    /// The separator, or tab, space or none
    #[arg(long, value_name = "C")]
    delimiter: Option<String>,
    /// The quotation mark, or none
    #[arg(long, value_name = "C")]
    quote: Option<String>,
    /// Such as utf-16le or windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// One file of a zip archive
    #[arg(long, value_name = "NAME")]
    member: Option<String>,
    /// One sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// One of several tables on a sheet, from 1
    #[arg(long, value_name = "N")]
    table_number: Option<usize>,
    /// The cells of the table with its header, such as B9:F19
    #[arg(long, value_name = "CELLS")]
    range: Option<String>,
    /// Where the records of a JSON file are, such as data.items
    #[arg(long, value_name = "PATH")]
    records: Option<String>,
    /// Keep every row below the header, even the empty ones
    #[arg(long)]
    keep_empty_rows: bool,
    /// Keep columns with no name and no values
    #[arg(long)]
    keep_empty_columns: bool,
    /// Keep footnotes and repeats of the header as rows
    #[arg(long)]
    keep_notes: bool,
    /// Do not look for several tables on a sheet
    #[arg(long)]
    one_table: bool,
    /// Read files or sheets with the same columns as one table, with a source column
    #[arg(long)]
    stack: bool,
    /// Leave out rows of totals; a saved script checks each file against its own
    #[arg(long)]
    drop_totals: bool,
    /// Leave out rows that are hidden on the sheet
    #[arg(long)]
    drop_hidden: bool,
    /// Repeat the value of a merged cell in each of its rows
    #[arg(long)]
    fill_merged: bool,
    /// Leave a merged label in its first row alone
    #[arg(long)]
    keep_merged: bool,
    /// Give each item of a JSON list a column of its own
    #[arg(long)]
    split_lists: bool,
    /// Read the other lines of JSON Lines when some are broken
    #[arg(long)]
    skip_broken: bool,
    /// Remove the spaces around cells, and make no-break spaces plain ones
    #[arg(long)]
    trim: bool,
    /// Read 1.234 as over a thousand, and 1,234 as a little over one
    #[arg(long)]
    decimal_comma: bool,
    /// Of SPSS and Stata, keep the codes that labels and declared missing values stand for
    #[arg(long)]
    keep_codes: bool,
    /// Read a column's numbers as the dates that a spreadsheet counts; repeatable
    #[arg(long, value_name = "COLUMN")]
    serial_dates: Vec<String>,
}

impl ReadingFlags {
    pub(crate) fn options(&self) -> ReadOptions {
        ReadOptions {
            member: self.member.clone(),
            sheet: self.sheet.clone(),
            table: self.table_number,
            range: self.range.clone(),
            records: self.records.clone(),
            encoding: self.encoding.clone(),
            delimiter: self.delimiter.clone(),
            quote: self.quote.clone(),
            header_row: self.header_row,
            header_rows: self.header_rows,
            all_text: self.all_text,
            keep_empty_rows: self.keep_empty_rows,
            keep_empty_columns: self.keep_empty_columns,
            keep_notes: self.keep_notes,
            one_table: self.one_table,
            stack: self.stack,
            drop_totals: self.drop_totals,
            drop_hidden: self.drop_hidden,
            fill_merged: self.fill_merged,
            keep_merged: self.keep_merged,
            split_lists: self.split_lists,
            skip_broken: self.skip_broken,
            trim: self.trim,
            decimal_comma: self.decimal_comma,
            keep_codes: self.keep_codes,
            serial_dates: self.serial_dates.clone(),
        }
    }
}

fn format_flag(name: &str, value: Value) -> String {
    match value {
        Value::Bool(_) => format!("--{name}"),
        Value::String(text)
            if text
                .chars()
                .all(|c| c.is_alphanumeric() || "._:/".contains(c)) =>
        {
            format!("--{name} {text}")
        }
        Value::String(text) => format!("--{name}='{}'", text.replace('\'', r"'\''")),
        Value::Array(items) => items
            .into_iter()
            .map(|item| format_flag(name, item))
            .collect::<Vec<_>>()
            .join(" "),
        number => format!("--{name} {number}"),
    }
}

/// The flags that give `wanted`, beyond those that gave `given`.
pub(crate) fn format_flags(wanted: &ReadOptions, given: &ReadOptions) -> String {
    let given = given.to_map();
    let named = |(key, value): (String, Value)| {
        let name = if key == "table" {
            "table-number".to_owned()
        } else {
            key.replace('_', "-")
        };
        format_flag(&name, value)
    };
    wanted
        .to_map()
        .into_iter()
        .filter(|(key, value)| given.get(key) != Some(value))
        .map(named)
        .collect::<Vec<_>>()
        .join(" ")
}

/// A notice, with the flags that take up its offer.
pub(crate) fn describe_notice(notice: &Notice, given: &ReadOptions) -> String {
    match notice
        .offer
        .as_ref()
        .map(|offer| (&offer.text, format_flags(&offer.options, given)))
    {
        Some((offer, flags)) if !flags.is_empty() => format!("{notice} {offer}: {flags}"),
        _ => notice.to_string(),
    }
}
