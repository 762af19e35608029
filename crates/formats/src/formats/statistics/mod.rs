//! SPSS and Stata, whose numbers may be codes for labels, or for reasons why a value is missing.

mod spss;
mod stata;

use std::sync::Arc;

use itertools::Itertools;
use reins_script::wording::{counted, listed};
use reins_script::{Problem, Value};
use reins_table::{Column, Table, Values};

use crate::format::{FileFormat, ReadResult, Reader};
use crate::found::{FoundTable, Notice};
use crate::layout::names;
use crate::message::bad_file;
use crate::request::ReadRequest;
use crate::{budget, limits};

/// The memory that a cell takes on its way into a column.
const CELL_BYTES: usize = 64;

pub const SPSS: FileFormat = FileFormat {
    name: "spss",
    extensions: &["sav", "zsav"],
    reader: Reader::Binary {
        sniff: |bytes| bytes.starts_with(b"$FL2@(#)") || bytes.starts_with(b"$FL3@(#)"),
        read: |bytes, request| to_table(spss::read(&bytes)?, request),
    },
    outputs: &[],
};
pub const STATA: FileFormat = FileFormat {
    name: "stata",
    extensions: &["dta"],
    reader: Reader::Binary {
        sniff: |bytes| {
            bytes.starts_with(b"<stata_dta>") || matches!(bytes, [104..=115, 1 | 2, 1, 0, ..])
        },
        read: |bytes, request| to_table(stata::read(&bytes)?, request),
    },
    outputs: &[],
};

#[derive(Default)]
struct Variable {
    name: String,
    label: String,
    values: Vec<Value>,
    value_labels: Vec<(Value, String)>,
    /// The rows that hold a code for a missing value, and that code.
    declared_missing: Vec<(usize, Value)>,
}

fn damaged(error: impl std::fmt::Display) -> Problem {
    bad_file(format!(
        "It is damaged, or of a version that Reins does not read ({error})."
    ))
}

/// Refuses a file that would not fit.
fn check_size(rows: usize, columns: usize, bytes: usize) -> Result<(), Problem> {
    limits::check_dimensions(rows, columns, bytes)?;
    budget::claim(rows.saturating_mul(columns).saturating_mul(CELL_BYTES)).map(drop)
}

/// Both store whole numbers as floats.
fn number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 {
        Value::Integer(number as i64)
    } else {
        Value::float(number)
    }
}

impl Variable {
    /// The labels, in the order of their codes, if every value has one.
    fn as_labels(&self) -> Option<Column> {
        let all = self
            .value_labels
            .iter()
            .sorted_by(|a, b| a.0.order(&b.0))
            .collect_vec();
        let label = |value: &Value| match value {
            Value::Blank => Some(""),
            _ => all
                .binary_search_by(|it| it.0.order(value))
                .ok()
                .map(|at| all[at].1.as_str()),
        };
        let cells = self
            .values
            .iter()
            .map(label)
            .collect::<Option<Vec<_>>>()
            .filter(|_| !all.is_empty())?;
        let order: Arc<[String]> = all.iter().map(|it| it.1.clone()).unique().collect();
        Some(Column::from_cells(&self.name, cells).with_order(Some(order)))
    }
}

fn to_table(variables: Vec<Variable>, request: &ReadRequest) -> ReadResult {
    let (names, renamed) =
        names::make_unique(&variables.iter().map(|it| it.name.clone()).collect_vec());
    let keeps_codes = request.options.keep_codes;
    let (mut columns, mut labels, mut labelled, mut blanked) =
        (Vec::new(), Vec::new(), Vec::new(), 0);
    for (name, mut variable) in names.into_iter().zip(variables) {
        blanked += variable.declared_missing.len();
        for (row, code) in std::mem::take(&mut variable.declared_missing) {
            variable.values[row] = if keeps_codes { code } else { Value::Blank };
        }
        let shown = variable.as_labels().filter(|_| !keeps_codes);
        labelled.extend(shown.is_some().then(|| name.clone()));
        // Codes that stay are explained beside the question.
        let key = variable
            .value_labels
            .iter()
            .filter(|_| shown.is_none())
            .map(|(code, label)| format!("{code} = {label}"))
            .join(", ");
        let label = [variable.label, key]
            .into_iter()
            .filter(|it| !it.is_empty())
            .join(": ");
        labels.extend((!label.is_empty()).then(|| (name.clone(), label)));
        columns.push(
            shown
                .unwrap_or_else(|| Column::from_values("", Values::of(&variable.values, None)))
                .with_name(&name),
        );
    }
    let said = [
        (!labelled.is_empty()).then(|| {
            format!(
                "The codes in {} are shown by their labels.",
                listed(&labelled)
            )
        }),
        (blanked > 0 && !keeps_codes).then(|| {
            format!(
                "Left {} blank that the file declares as missing.",
                counted(blanked, "cell")
            )
        }),
    ];
    let offer = |text| {
        Notice::new(text).offering(
            "Keep the codes",
            request.options.with(|options| options.keep_codes = true),
        )
    };
    Ok(vec![FoundTable {
        has_declared_types: true,
        labels: labels.into_iter().collect(),
        notices: renamed
            .into_iter()
            .chain(said.into_iter().flatten().map(offer))
            .collect(),
        ..FoundTable::new(request.name, Table::new(columns), request.options)
    }])
}
