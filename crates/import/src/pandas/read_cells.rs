//! The values and the dtype that pandas finds in a column of a file.

use itertools::Itertools;
use reins_script::{Formula, Function, Value};
use reins_table::Column;

use super::cast::{dtype_name, is_infinity, is_whole, read_float};
use super::formulas::{lit, only};
use super::kind::{Dtype, Kind, Missing};
use super::series::Series;
use super::value::Val;
use super::{Interpreter, R, unknown};

const USUAL_MISSING: [&str; 19] = [
    "", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN",
    "<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null",
];

const TRUE: [&str; 3] = ["True", "TRUE", "true"];

const FALSE: [&str; 3] = ["False", "FALSE", "false"];

/// The options that say what cells mean.
pub(super) struct Cells {
    pub dtypes: Val,
    pub missing: Val,
    pub keeps_usual: bool,
    pub thousands: String,
    pub decimal: String,
    pub is_workbook: bool,
}

/// What an option that may be a dictionary says of one column.
pub(super) fn option_for(option: &Val, label: &str) -> R {
    let Val::Dict(pairs) = option else {
        return Ok(option.clone());
    };
    let own = pairs
        .borrow()
        .iter()
        .find(|(key, _)| key.label().is_ok_and(|it| it == label))
        .cloned();
    Ok(own.map_or(Val::Absent, |(_, value)| value))
}

impl Interpreter<'_> {
    pub(super) fn as_read(&mut self, typed: &Series, options: &Cells) -> R<Series> {
        let label = typed.hint();
        let Some(id) = self.untouched(typed) else {
            return typed.unfit("reading");
        };
        let (cells, dtype) = (
            self.flow.cells(id, typed.frame.node)?,
            option_for(&options.dtypes, label)?,
        );
        let listed = option_for(&options.missing, label)?;
        let listed = if listed.is_given() {
            listed.one_or_several()?
        } else {
            Vec::new()
        };
        let mut words = listed
            .iter()
            .map(|it| self.str_of(it)?.text().map(str::to_owned))
            .collect::<R<Vec<_>>>()?;
        let mut numbers = words.iter().filter_map(|it| read_float(it)).collect_vec();
        let whole = numbers.iter().filter(|it| it.fract() == 0.0);
        words.extend(whole.flat_map(|it| [format!("{it:.0}"), format!("{it:.1}")]));
        words.extend(
            USUAL_MISSING
                .iter()
                .filter(|_| options.keeps_usual)
                .map(|it| (*it).to_owned()),
        );
        let texts = (0..cells.len()).map(|row| cells.cell(row)).collect_vec();
        let stays_text = matches!(
            dtype_name(&dtype),
            Ok("str" | "string" | "object" | "category")
        );
        // Only among numbers is 007 the same as a listed 7.
        let is_word =
            |text: &str| read_float(text).is_none() && !words.iter().any(|word| word == text);
        if stays_text
            || !numbers.is_empty()
                && options.thousands.is_empty()
                && options.decimal == "."
                && texts.iter().any(|text| is_word(text))
        {
            numbers.clear();
        }
        let is_missing = |text: &str| {
            words.iter().any(|word| word == text)
                || read_float(text).is_some_and(|it| numbers.contains(&it))
        };
        let met = texts
            .iter()
            .filter(|text| !text.is_empty() && is_missing(text))
            .unique()
            .sorted()
            .map(|text| lit(&**text))
            .collect_vec();
        let mut text = typed.clone();
        if !met.is_empty() {
            let is_word = fx!("TEXT(a)", id.formula()).then(Function::In, met);
            if listed.is_empty() && !cells.kind().is_number() && !cells.kind().is_day() {
                self.warn_of_blanks(typed, &is_word, "missing to pandas")?;
            }
            text = typed.of_type(
                only(self.negation(&is_word), typed.formula.clone()),
                Dtype::Text,
            );
        }
        if !is_missing("") {
            let missing = if text.formula == typed.formula {
                lit(false)
            } else {
                fx!("ISBLANK(a) and NOTBLANK(b)", text.formula, typed.formula)
            };
            text = self.settled(Series {
                kind: Kind {
                    missing: Missing::When(missing),
                    ..text.kind.clone()
                },
                ..text
            })?;
        }
        if stays_text {
            return self.cast(&text, &dtype);
        }
        let present = texts
            .iter()
            .map(|text| Some(&**text).filter(|text| !is_missing(text)))
            .collect_vec();
        let series = match self.numbers_as_read(&text, (&cells, id.formula()), &present, options)? {
            Some(numbers) => numbers,
            None if present
                .iter()
                .flatten()
                .all(|it| TRUE.contains(it) || FALSE.contains(it)) =>
            {
                let wanted = present
                    .iter()
                    .map(|it| it.map(|it| TRUE.contains(&it)).into())
                    .collect_vec();
                let own = Some(id.formula()).filter(|_| text.formula == typed.formula);
                let formula = self.fitting(
                    &typed.frame,
                    &wanted,
                    own.into_iter().chain([fx!("YESNO(a)", text.formula)]),
                    "reading true and false",
                )?;
                typed.of_type(
                    formula,
                    if present.contains(&None) {
                        Dtype::Flag
                    } else {
                        Dtype::Bool
                    },
                )
            }
            None if options.is_workbook && cells.unit().is_some() => {
                return unknown(format!("the formatted amounts in {label}"));
            }
            None if options.is_workbook && cells.kind().is_day() => {
                self.dates_if_all(&text, &"ISO8601".into(), false)?
            }
            None => text,
        };
        if dtype.is_given() {
            self.cast(&series, &dtype)
        } else {
            Ok(series)
        }
    }

    /// `None` unless every value is a number.
    fn numbers_as_read(
        &mut self,
        text: &Series,
        (cells, own): (&Column, Formula),
        present: &[Option<&str>],
        options: &Cells,
    ) -> R<Option<Series>> {
        let plain = |cell: &str| {
            let digits = if options.thousands.is_empty() {
                cell.to_owned()
            } else {
                cell.replace(&options.thousands, "")
            };
            let is_foreign = options.decimal != "." && digits.contains('.');
            (!is_foreign).then(|| digits.replace(&options.decimal, "."))
        };
        let Some(spelt) = present
            .iter()
            .flatten()
            .map(|cell| plain(cell))
            .collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        if !spelt
            .iter()
            .all(|it| read_float(it).is_some() || is_infinity(it))
        {
            return Ok(None);
        }
        if spelt
            .iter()
            .any(|it| is_infinity(it) || is_whole(it) && it.len() > 18)
        {
            return unknown(format!("the very large numbers in {}", text.hint()));
        }
        let value = |cell: &str| match plain(cell)? {
            whole if is_whole(&whole) => whole.trim().parse().ok().map(Value::Integer),
            other => read_float(&other).map(Value::float),
        };
        let wanted = present
            .iter()
            .map(|cell| cell.and_then(value).into())
            .collect_vec();
        let has_zeros = |cell: &str| matches!(cell.trim().as_bytes(), [b'0', b'0'..=b'9', ..]);
        let zeros = present
            .iter()
            .positions(|cell| cell.is_some_and(has_zeros))
            .collect_vec();
        if !zeros.is_empty() {
            let examples = self.examples(text, &zeros)?;
            self.warn(format!(
                "pandas reads {} as numbers, so {examples} lose their leading zeros.",
                text.hint()
            ));
        }
        // A cell that no step changed is written as it was typed.
        let is_plain = |row: usize| {
            present[row].map_or(cells.cell(row).is_empty(), |cell| {
                cell.trim_start_matches('-')
                    .starts_with(|c: char| c.is_ascii_digit())
                    && cell.ends_with(|c: char| c.is_ascii_digit())
                    && !cell.contains(['e', 'E', ',', ' '])
            })
        };
        let own = Some(own).filter(|_| zeros.is_empty() && (0..cells.len()).all(is_plain));
        let mut exact = text.formula.clone();
        for (mark, new) in [(&options.thousands, ""), (&options.decimal, ".")]
            .into_iter()
            .filter(|(mark, new)| mark != new)
        {
            exact = fx!("SUBSTITUTE(a, b, c)", exact, lit(mark.as_str()), lit(new));
        }
        let all = own
            .into_iter()
            .chain([&text.formula, &exact].map(|it| fx!("VALUE(a)", it)));
        let all = all.chain([fx!("VALUE(TEXT(a)) * 1", exact)]).collect_vec();
        let formula = self.fitting(&text.frame, &wanted, all, "reading numbers")?;
        let is_int = !present.contains(&None) && spelt.iter().all(|it| is_whole(it));
        Ok(Some(text.of_type(
            formula,
            if is_int { Dtype::Int } else { Dtype::Float },
        )))
    }
}
