//! What a row must be like for a learned formula to mean anything there. The conditions follow
//! from the formula and its examples, not from the table at hand, so they hold for other tables too.

use itertools::Itertools;
use reins_script::Function::*;
use reins_script::{Formula, Function, Value};
use reins_table::Table;

use crate::formula::words;
use crate::rules::Examples;

/// Functions that may give a blank for a cell that is not one.
const MAY_FAIL: &[Function] = &[
    TextBefore,
    TextAfter,
    SplitPart,
    Mid,
    RegexExtract,
    RegexExtractAll,
    DateValue,
    DateTimeValue,
    TimeValue,
    Function::Value,
    NumberIn,
    Amount,
    Arabic,
    Decimal,
    Switch,
    If,
];
const CUTS: &[Function] = &[TextBefore, TextAfter, SplitPart, RegexExtract];
/// So many digits in one cell are a phone number or the like.
const LONG_NUMBER: usize = 7;

fn count_calls(formula: &Formula, functions: &[Function]) -> usize {
    let Formula::Call(function, arguments) = formula else {
        return 0;
    };
    let within = arguments
        .iter()
        .map(|argument| count_calls(argument, functions));
    usize::from(functions.contains(function)) + within.sum::<usize>()
}

pub fn may_fail(formula: &Formula) -> bool {
    count_calls(formula, MAY_FAIL) > 0
}

/// The plainest condition that says the same.
pub fn simplify(need: Formula) -> Formula {
    let Formula::Call(NotBlank, tested) = &need else {
        return need;
    };
    let [Formula::Call(function, arguments)] = tested.as_slice() else {
        return need;
    };
    let Some((inner, rest)) = arguments.split_first() else {
        return need;
    };
    let is_sign = |sign: &Value| !sign.as_text().contains(char::is_alphabetic);
    let is_end = |piece: &Value| matches!(piece.as_i64(), Some(1 | -1));
    let filled = || simplify(inner.clone().then(NotBlank, []));
    match (function, rest) {
        (TextBefore | TextAfter, [Formula::Value(sign), which @ ..])
            if is_sign(sign)
                && which
                    .iter()
                    .all(|which| matches!(which, Formula::Value(piece) if is_end(piece))) =>
        {
            inner.clone().then(Contains, [Formula::Value(sign.clone())])
        }
        (SplitPart, [_, Formula::Value(piece)]) if is_end(piece) => filled(),
        _ if !MAY_FAIL.contains(function)
            && rest.iter().all(|other| other.columns().is_empty()) =>
        {
            filled()
        }
        _ => need,
    }
}

/// What all the examples have in common, and the formula takes for granted. `own` says that it
/// rewrites its own column.
pub fn from_examples(
    table: &Table,
    formula: &Formula,
    examples: &Examples,
    own: bool,
) -> Vec<Formula> {
    let [name] = formula.columns()[..] else {
        return Vec::new();
    };
    let Ok(column) = table.column(name) else {
        return Vec::new();
    };
    let shown = examples
        .iter()
        .map(|(row, typed)| (column.cell(*row).into_owned(), typed.as_str()))
        .collect_vec();
    let cell = Formula::column(name);
    let rearranges = (own || shown.iter().all(swaps_words)) && count_calls(formula, CUTS) > 1;
    let signs = same_signs(&shown)
        .filter(|_| rearranges)
        .map(|(sign, count)| {
            let found = cell
                .clone()
                .then(Occurrences, [Formula::value(sign.to_string().as_str())]);
            found.then(Equal, [Formula::count(count)])
        });
    let digits = national_number(&shown).map(|pattern| {
        cell.clone()
            .then(RegexMatch, [Formula::value(pattern.as_str())])
    });
    let leads = takes_leading_number(formula, &shown).then(|| {
        cell.clone()
            .then(RegexMatch, [Formula::value(r"^\s*[-+]?\d")])
    });
    let count_letters = |text: &Formula| {
        let others = [Formula::value(r"[\s,.;:()/-]"), Formula::value("")];
        text.clone().then(RegexReplace, others).then(Len, [])
    };
    // With more or fewer words than the examples have, a swap would drop or double some.
    let whole = (rearranges && shown.iter().all(swaps_words))
        .then(|| count_letters(formula).then(Equal, [count_letters(&cell)]));
    let has_digit = |(cell, _): &(String, &str)| cell.contains(char::is_numeric);
    let coded = (count_calls(formula, &[RegexExtractAll]) > 0 && shown.iter().all(has_digit))
        .then(|| cell.clone().then(RegexMatch, [Formula::value(r"\d")]));
    let all = signs.chain(digits).chain(leads);
    all.chain(whole).chain(coded).collect()
}

/// Whether several examples are each the number that starts a text. Where a text starts otherwise,
/// its first number is something else, as a postcode is in an address with no house number.
fn takes_leading_number(formula: &Formula, shown: &[(String, &str)]) -> bool {
    let leads = |(cell, typed): &(String, &str)| {
        let rest = cell.strip_prefix(typed).unwrap_or_default();
        typed.starts_with(char::is_numeric)
            && !typed.contains(char::is_alphabetic)
            && rest.contains(char::is_alphabetic)
            && rest.contains(char::is_numeric)
    };
    count_calls(formula, &[RegexExtract]) == 1 && shown.len() > 1 && shown.iter().all(leads)
}

/// Whether the result is the cell's own words in another order.
fn swaps_words((cell, typed): &(String, &str)) -> bool {
    !typed.contains(char::is_numeric)
        && words(cell).ne(words(typed))
        && words(cell).sorted().eq(words(typed).sorted())
}

/// The signs that every example has equally often, and loses. The comma of “King, Ada” is what
/// says that its words are in that order.
fn same_signs<'a>(shown: &'a [(String, &str)]) -> impl Iterator<Item = (char, usize)> + 'a {
    let first = shown.iter().take(1).flat_map(|(cell, _)| cell.chars());
    first
        .filter(char::is_ascii_punctuation)
        .unique()
        .filter_map(|sign| {
            let count = shown
                .iter()
                .map(|(cell, _)| cell.matches(sign).count())
                .all_equal_value()
                .ok()?;
            shown
                .iter()
                .all(|(_, typed)| !typed.contains(sign))
                .then_some((sign, count))
        })
}

/// If the examples put digits before long numbers of one length, as a country's code, the pattern
/// of such numbers. One of another length, or that starts with a 0 or a +, is from elsewhere.
fn national_number(shown: &[(String, &str)]) -> Option<String> {
    let digits = |text: &str| {
        text.matches(|digit: char| digit.is_ascii_digit())
            .collect::<String>()
    };
    let length = shown
        .iter()
        .map(|(cell, _)| digits(cell).len())
        .all_equal_value()
        .ok()?;
    let trunk = shown
        .iter()
        .map(|(cell, _)| digits(cell).starts_with('0'))
        .all_equal_value()
        .ok()?;
    let gains_code = |(cell, typed): &(String, &str)| {
        typed.starts_with('+')
            && !cell.contains('+')
            && digits(typed).ends_with(digits(cell).trim_start_matches('0'))
    };
    let first = if trunk { "0" } else { "[1-9]" };
    (length >= LONG_NUMBER && shown.iter().all(gains_code))
        .then(|| format!(r"^[^\d+]*{first}(?:\D*\d){{{}}}\D*$", length - 1))
}

/// The condition that a cut gives a number, if all of several examples are numbers.
pub fn gives_number(formula: &Formula, examples: &Examples) -> Option<Formula> {
    let is_number =
        |(_, typed): &(usize, String)| typed.chars().all(|digit| digit.is_ascii_digit());
    let is_cut = matches!(
        formula,
        Formula::Call(TextBefore | TextAfter | SplitPart | Left | Right | Mid, _)
    );
    (is_cut && examples.len() > 1 && examples.iter().all(is_number))
        .then(|| formula.clone().then(RegexMatch, [Formula::value(r"\d")]))
}
