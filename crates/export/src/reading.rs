//! Code that reads an input as the script read it, or the reason why a target cannot.

use itertools::Itertools;
use reins_script::plan::Scope;
use reins_script::totals::{CERTAIN, LABEL_COLUMNS, LIKELY};
use reins_script::{Formula, Function, Input, InputColumn, Layout, Oddity, Problem, Type};

use crate::Target;
use crate::dialect::refusal;
use crate::frame::Frame;
use crate::rewrite::apply_rule;
use crate::writer::{Outcome, Writer};

/// The options that the code can follow, or that the remembered types and layout already hold.
const FOLLOWED: [&str; 11] = [
    "encoding",
    "delimiter",
    "quote",
    "header_row",
    "all_text",
    "keep_empty_rows",
    "keep_empty_columns",
    "keep_notes",
    "one_table",
    "trim",
    "decimal_comma",
];
/// With these, a plain reader still gives the rows that Reins gave.
const HARMLESS: [Oddity; 3] = [Oddity::Totals, Oddity::ShortRows, Oddity::SwallowedRows];
/// Each as Reins, Python, DuckDB and Java name it. DuckDB's Latin-1 stops at a sign that only
/// windows-1252 has.
const ENCODINGS: [[&str; 4]; 9] = [
    ["utf-8", "utf-8-sig", "utf-8", "UTF-8"],
    ["utf-16le", "utf-16", "utf-16", "UTF-16"],
    ["windows-1250", "cp1250", "", "windows-1250"],
    ["windows-1251", "cp1251", "", "windows-1251"],
    ["windows-1252", "cp1252", "latin-1", "windows-1252"],
    ["iso-8859-2", "iso8859-2", "", "ISO-8859-2"],
    ["shift_jis", "cp932", "", "windows-31j"],
    ["gbk", "gb18030", "", "GB18030"],
    ["euc-kr", "cp949", "", "x-windows-949"],
];

/// How a file of delimited text is split into rows and cells.
struct Reading {
    separator: String,
    /// Empty for none.
    quote: String,
    encoding: &'static str,
    skipped_lines: usize,
    has_header: bool,
    drops_empty_rows: bool,
    trims: bool,
}

fn cannot(input: &Input, why: &str) -> Problem {
    refusal(format!(
        "{} {why}. Write it as plain CSV with reins convert, and make the script on that file",
        input.table
    ))
}

/// Refuses all that Reins did to the file beyond splitting it.
fn allow(input: &Input, target: Target) -> Outcome {
    let layout = input.layout.clone().unwrap_or_default();
    let is_parquet = layout.format == "parquet" && target == Target::Pyspark;
    let option = input
        .reading
        .keys()
        .find(|option| !FOLLOWED.contains(&option.as_str()));
    let oddity = layout
        .oddities
        .keys()
        .find(|oddity| !HARMLESS.contains(oddity));
    let why = match () {
        () if input.several => "is made of several files".to_owned(),
        () if is_parquet
            && input
                .columns
                .iter()
                .any(|column| column.kind == Some(Type::Time)) =>
        {
            "has times of day, which Spark cannot read from Parquet".to_owned()
        }
        () if !is_parquet && !["", "delimited"].contains(&layout.format.as_str()) => {
            format!(
                "was read from a {} file, and the code reads delimited text",
                layout.format
            )
        }
        () if let Some(option) = option => format!("is read with the option {option}"),
        () if let Some(oddity) = oddity => format!("comes from a file with {}", oddity.name()),
        () if let Some(topic) = input.answers.keys().next() => {
            format!("is read by a kept answer ({topic})")
        }
        () => return Ok(()),
    };
    Err(cannot(input, &why))
}

impl Reading {
    /// A script of format 1 knows only what a person chose.
    fn of(input: &Input, target: Target) -> Result<Reading, Problem> {
        allow(input, target)?;
        let option = |name: &str| input.reading.get(name).and_then(|value| value.as_str());
        let header_row = input.reading.get("header_row").and_then(|row| row.as_u64());
        let layout = input.layout.clone().unwrap_or(Layout {
            first_line: header_row.unwrap_or(1) as usize,
            headerless: header_row == Some(0),
            ..Layout::default()
        });
        let separator = match layout
            .delimiter
            .as_deref()
            .or(option("delimiter"))
            .unwrap_or(",")
        {
            "tab" => "\t",
            // A file of one column is split at a sign that no text holds.
            "" | "none" => "\u{1f}",
            own if own.len() == 1 && own != " " => own,
            own => return Err(cannot(input, &format!("has the separator “{own}”"))),
        };
        let named = layout
            .encoding
            .as_deref()
            .or(option("encoding"))
            .unwrap_or("utf-8");
        let names = ENCODINGS
            .iter()
            .find(|names| names[0].eq_ignore_ascii_case(named));
        let encoding = names.map_or("", |names| match target {
            Target::Pandas | Target::Notebook => names[1],
            Target::Duckdb => names[2],
            Target::Pyspark => names[3],
        });
        if encoding.is_empty() {
            return Err(cannot(input, &format!("is in the encoding {named}")));
        }
        if layout.first_line > 1 && target == Target::Pyspark {
            return Err(cannot(
                input,
                "has lines above its header, which Spark cannot skip",
            ));
        }
        Ok(Reading {
            separator: separator.to_owned(),
            quote: option("quote").unwrap_or("\"").replace("none", ""),
            encoding,
            skipped_lines: layout.first_line.saturating_sub(1),
            has_header: !layout.headerless,
            drops_empty_rows: input.layout.is_some()
                && !input.reading.contains_key("keep_empty_rows"),
            trims: input.reading.contains_key("trim"),
        })
    }
}

impl Writer<'_> {
    /// Reads the input at a position among the script's into `frame`.
    pub fn load(&mut self, input: &Input, position: usize, frame: &Frame) -> Outcome {
        let reading = Reading::of(input, self.dialect.target)?;
        if self.dialect.target == Target::Duckdb {
            return self.load_by_position(input, &reading, frame);
        }
        let text = |text: &str| self.dialect.text(text);
        let settings = [
            (
                reading.separator != ",",
                format!("separator={}", text(&reading.separator)),
            ),
            (
                reading.quote != "\"",
                format!("quote={}", text(&reading.quote)),
            ),
            (
                !ENCODINGS[0].contains(&reading.encoding),
                format!("encoding={}", text(reading.encoding)),
            ),
            (
                reading.skipped_lines > 0,
                format!("skip={}", reading.skipped_lines),
            ),
            (!reading.has_header, "header=False".to_owned()),
            (!reading.drops_empty_rows, "empty_rows=True".to_owned()),
            (reading.trims, "trim=True".to_owned()),
        ];
        let names = format!(
            "[{}]",
            input
                .columns
                .iter()
                .map(|column| text(&column.name))
                .join(", ")
        );
        let settings = settings
            .into_iter()
            .filter(|(is_set, _)| *is_set)
            .map(|(_, code)| code);
        let arguments = [text(&input.table), position.to_string(), names]
            .into_iter()
            .chain(settings);
        self.emit("load", frame, &arguments.map(Into::into).collect_vec(), &[])
    }

    /// Knows a total by its label alone. Where the script's own file had one, its steps deal with it.
    pub fn stop_at_totals(&mut self, input: &Input) -> Outcome {
        let had_none = |layout: &Layout| !layout.oddities.contains_key(&Oddity::Totals);
        let cell = |column: &InputColumn| Formula::column(&column.name).then(Function::Text, []);
        let numbers = (input.columns.iter())
            .filter(|column| column.kind.is_some_and(Type::is_number))
            .map(|column| cell(column).then(Function::NotBlank, []))
            .collect_vec();
        if numbers.is_empty() || !input.layout.as_ref().is_some_and(had_none) {
            return Ok(());
        }
        let words = |words: &[&str]| {
            words
                .iter()
                .map(|word| word.to_lowercase())
                .unique()
                .join("|")
        };
        let (certain, likely) = (words(CERTAIN), words(LIKELY));
        let pattern = format!(
            "[|] *(?:(?:{likely}):*|(?:[^|]* )?(?:{certain}):*|(?:{certain})[ :][^|]*) *[|]"
        );
        let cells = input.columns.iter().map(cell);
        let first = Formula::call(Function::Coalesce, cells.clone().chain([Formula::BLANK]));
        let labels =
            Formula::value("|").then(Function::TextJoin, cells.take(LABEL_COLUMNS).chain([first]));
        let parts = [
            labels,
            Formula::value(pattern.as_str()),
            Formula::any(numbers),
        ];
        let mut frame = self.tables[&input.table].clone();
        let is_total = apply_rule(r#"c and REGEXMATCH(LOWER(CONCAT("|", a, "|")), b)"#, &parts)?;
        let is_total = Formula::column(self.scratch_formula(&mut frame, "total", &is_total)?);
        // A column of nothing but such words names kinds of rows.
        let is_odd = apply_rule("a and COUNTIF(a) * 4 <= ROWS() * 3", &[is_total])?;
        let message = format!(
            "{} has a row of totals, which the script was not made for. Remove it from the file.",
            input.table
        );
        self.stop(&mut frame, &is_odd, &Scope::default(), &message)?;
        self.drop_scratch(&mut frame)
    }

    /// DuckDB's own detection of a file's form drops rows that start with `#`, and fails on short
    /// ones. So it gets the form, and one column more than the file has, which must stay empty.
    fn load_by_position(&mut self, input: &Input, reading: &Reading, frame: &Frame) -> Outcome {
        let text = |text: &str| self.dialect.text(text);
        let cells = (0..=input.columns.len())
            .map(|at| format!("c{at}"))
            .collect_vec();
        let (extra, own) = cells
            .split_last()
            .map_or(("", &[][..]), |(last, own)| (last.as_str(), own));
        // DuckDB takes a file's name as a glob.
        let escaped = |letter: char| match "[*?".contains(letter) {
            true => format!("[{letter}]"),
            false => letter.into(),
        };
        let ending = if reading.separator == "\t" {
            "[ct]sv"
        } else {
            "csv"
        };
        let file = format!("{}.{ending}", input.table.chars().map(escaped).join(""));
        let named = || own.iter().zip(&input.columns);
        let is_header = named()
            .map(|(cell, column)| {
                format!("is_named(nfc_normalize({cell}), {})", text(&column.name))
            })
            .join(" AND ");
        let is_misread = match reading.has_header {
            true if reading.drops_empty_rows => format!("(_row = 1) <> ({is_header})"),
            true => format!("_row = 1 AND NOT ({is_header})"),
            false => "false".to_owned(),
        };
        let selected = named().map(|(cell, column)| {
            let cell = if reading.trims {
                format!("trimmed({cell})")
            } else {
                cell.clone()
            };
            format!(
                "nullif(nfc_normalize({cell}), '') AS {}",
                self.dialect.name(&column.name)
            )
        });
        let mut stays = format!("_row > {}", usize::from(reading.has_header));
        if reading.drops_empty_rows {
            stays += &format!(
                r" AND regexp_matches(concat({}), '[^\s\pZ]')",
                own.join(", ")
            );
        }
        let message =
            format!("{file} does not have the header and columns that the script was made on.");
        let arguments = [
            self.dialect.exact_text(&file),
            text(&reading.separator),
            text(&reading.quote),
            text(reading.encoding),
            reading.skipped_lines.to_string(),
            cells
                .iter()
                .map(|cell| format!("{cell}: 'VARCHAR'"))
                .join(", "),
            format!("{extra} <> '' OR {is_misread}"),
            text(&message),
            selected.collect_vec().join(", "),
            stays,
        ];
        self.emit("load", frame, &arguments.map(Into::into), &[])
    }
}
