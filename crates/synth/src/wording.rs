//! A learned formula in words, for people who do not read formulas.

use itertools::Itertools;
use reins_script::Function::*;
use reins_script::spelling::format_value;
use reins_script::wording::listed;
use reins_script::{Formula, Function, Unit};
use reins_table::Table;

use crate::rules::{self, Rule};

const SHOWN_LETTERS: usize = 40;

/// `{0}` stands for the first argument, and so on. The first phrase whose arguments are there is taken.
const PHRASES: &[(Function, &str)] = &[
    (TextBefore, "the part of {0} before the {#2} {1}"),
    (TextBefore, "the part of {0} before {1}"),
    (TextAfter, "the part of {0} after the {#2} {1}"),
    (TextAfter, "the part of {0} after {1}"),
    (SplitPart, "the {#2} piece of {0}, cut at {1}"),
    (Left, "the first {1} characters of {0}"),
    (Right, "the last {1} characters of {0}"),
    (Mid, "{2} characters of {0}, from the {#1} on"),
    (Mid, "{0} from its {#1} character on"),
    (RegexExtract, "the {#2} {~1} in {0}"),
    (RegexExtract, "the first {~1} in {0}"),
    (RegexExtractAll, "every {~1} in {0}, joined with {2}"),
    (RegexReplace, "{0}, rewritten like your examples"),
    (RegexMatch, "{0} has a {~1}"),
    (RegexCount, "how often {0} has a {~1}"),
    (Substitute, "{0} with {1} replaced by {2}"),
    (Upper, "{0}, in capitals"),
    (Lower, "{0}, in small letters"),
    (Proper, "{0}, with each word capitalised"),
    (SentenceCase, "{0}, with a capital at the start"),
    (Trim, "{0} without stray spaces"),
    (Strip, "{0} without {1} at its ends"),
    (Strip, "{0}"),
    (Unaccent, "{0} without accents"),
    (PadLeft, "{0}, padded to {1} characters"),
    (PadRight, "{0}, padded at the end to {1} characters"),
    (Len, "the length of {0}"),
    (Occurrences, "the number of {1} in {0}"),
    (Value, "{0}"),
    (NumberIn, "the number in {0}"),
    (Amount, "{0} in {'1}"),
    (Text, "{0}, written like {@1}"),
    (Round, "{0}, rounded to {1} places"),
    (Round, "{0}, rounded"),
    (RoundDown, "{0}, rounded down"),
    (RoundUp, "{0}, rounded up"),
    (RoundSig, "{0}, rounded to {1} digits"),
    (Int, "{0}, rounded down"),
    (MRound, "{0}, rounded to the nearest {1}"),
    (Floor, "{0}, rounded down to a multiple of {1}"),
    (Ceiling, "{0}, rounded up to a multiple of {1}"),
    (Ceiling, "{0}, rounded up"),
    (Abs, "{0} without its sign"),
    (Negate, "minus {0}"),
    (Mod, "what is left of {0} after dividing by {1}"),
    (Add, "{(0} + {(1}"),
    (Subtract, "{(0} − {(1}"),
    (Multiply, "{(0} × {(1}"),
    (Divide, "{(0} ÷ {(1}"),
    (Caret, "{(0} to the power of {(1}"),
    (Ordinal, "{0} as 1st, 2nd and so on"),
    (DateValue, "the date in {0}"),
    (DateTimeValue, "the date and time in {0}"),
    (TimeValue, "the time in {0}"),
    (WeekNum, "the week number of {0}"),
    (DayOfYear, "the day of the year of {0}"),
    (DateAdd, "{0} plus {1} {'2}"),
    (DateDif, "the {'2} from {0} to {1}"),
    (NetworkDays, "the working days from {0} to {1}"),
    (StartOf, "the start of the {'1} of {0}"),
    (EoMonth, "the end of the month of {0}"),
    (RoundTime, "{0}, rounded {'2} to {1} minutes"),
    (RoundTime, "{0}, rounded to {1} minutes"),
    (Row, "the row's number"),
    (RunningSum, "the running total of {0}"),
    (Previous, "{0} of the row above"),
    (Switch, "what your examples give for the same {0}"),
    (Equal, "{0} is {1}"),
    (NotEqual, "{0} is not {1}"),
    (Greater, "{0} is above {1}"),
    (GreaterOrEqual, "{0} is at least {1}"),
    (Less, "{0} is below {1}"),
    (LessOrEqual, "{0} is at most {1}"),
    (IsBlank, "{0} is blank"),
    (NotBlank, "{0} is not blank"),
    (IsNa, "{0} is missing"),
    (Contains, "{0} contains {1}"),
    (Lacks, "{0} does not contain {1}"),
    (StartsWith, "{0} starts with {1}"),
    (EndsWith, "{0} ends with {1}"),
    (And, "{0} and {1}"),
];

const SMOOTHED: &[(&str, &str)] = &[
    (" 1 characters", " character"),
    (" 1 places", " 1 place"),
    ("st a space", "st space"),
    ("nd a space", "nd space"),
    ("rd a space", "rd space"),
];

/// What the commoner patterns of the search find.
const PATTERNS: &[(&str, &[&str])] = &[
    (
        "number",
        &[
            r"\d+",
            r"\d+(?:\.\d+)?",
            r"\d+\.\d+",
            crate::formula::NUMBER,
        ],
    ),
    ("digit", &[r"\d"]),
    ("letter", &[r"\p{L}"]),
    ("word", &[r"\p{L}+", r"[\p{L}\d]+", r"\S+"]),
    ("word in capitals", &[r"\p{Lu}+", r"\b[A-Z]{2,}\b"]),
    ("capitalised word", &[r"\p{Lu}\p{Ll}+"]),
    ("capital", &[r"\p{Lu}"]),
    ("initial", &[r"\b\p{L}", r"(?:^|\s)(\p{L})"]),
];

/// Each rule with what it gives on a row where they differ. No two read the same.
pub fn offers(table: &Table, rules: &[Rule]) -> Vec<String> {
    let row = rules::disputed_row(rules);
    let mut offers = rules
        .iter()
        .map(|rule| offer(table, rule, row))
        .collect_vec();
    for index in (0..offers.len()).rev() {
        if offers[..index].contains(&offers[index]) {
            offers[index] += &format!(" (by the formula {})", rules[index].formula);
        }
    }
    offers
}

/// Such as `the part of email after “@”: “bo@south.example” gives “south.example”`.
pub fn offer(table: &Table, rule: &Rule, row: Option<usize>) -> String {
    let is_wanted = |(own, value): &&(usize, reins_script::Value)| {
        row.map_or(!value.is_blank(), |row| *own == row)
    };
    let example = rule
        .sampled
        .iter()
        .find(is_wanted)
        .filter(|_| !rule.is_fixed())
        .map(|(row, value)| {
            let columns = rule
                .formula
                .columns()
                .into_iter()
                .unique()
                .filter_map(|name| table.column(name).ok());
            let cells = columns
                .map(|column| quote(&column.cell(*row)))
                .collect_vec();
            let verb = if cells.len() > 1 { "give" } else { "gives" };
            let given = if cells.is_empty() {
                format!("row {}", row + 1)
            } else {
                listed(cells)
            };
            match value.is_blank() {
                true => format!(". It does not fit {given}"),
                false => format!(": {given} {verb} {}", quote(&value.as_text())),
            }
        });
    phrase(&rule.formula) + &example.unwrap_or_default()
}

fn quote(text: &str) -> String {
    match text.char_indices().nth(SHOWN_LETTERS) {
        Some((end, _)) => format!("“{}…”", &text[..end]),
        None => format!("“{text}”"),
    }
}

fn phrase(formula: &Formula) -> String {
    let (function, arguments) = match formula {
        Formula::Column(name) => return name.clone(),
        Formula::Value(reins_script::Value::Text(text)) => {
            return match &**text {
                "" => "nothing".to_owned(),
                " " => "a space".to_owned(),
                text => quote(text),
            };
        }
        Formula::Value(value) if value.is_blank() => return "nothing".to_owned(),
        Formula::Value(value) => return value.to_string(),
        Formula::Call(function, arguments) => (*function, arguments.as_slice()),
    };
    let all = || arguments.iter().map(phrase);
    match (function, arguments) {
        (Multiply, [cell, one]) if *one == Formula::count(1) => {
            format!("{} as a plain number", phrase(cell))
        }
        (Amount, [cell, unit, ..]) if *unit == Formula::value(Unit::anything().symbol()) => {
            phrase(cell)
        }
        (Ampersand, _) => all().join(", then "),
        (Coalesce, _) => all().dedup().join(", or else "),
        (TextJoin, [sign, parts @ ..]) => format!(
            "{}, joined with {}",
            listed(parts.iter().map(phrase)),
            phrase(sign)
        ),
        (In, [cell, values @ ..]) => format!(
            "{} is {}",
            phrase(cell),
            values.iter().map(phrase).join(" or ")
        ),
        (If, _) => {
            let case = |case: &[Formula]| match case {
                [condition, then] => format!("{} if {}", phrase(then), phrase(condition)),
                _ => phrase(&case[0]),
            };
            arguments.chunks(2).map(case).join(", else ")
        }
        _ => {
            let mut own = PHRASES.iter().filter(|(known, _)| *known == function);
            let words = own.find_map(|(_, template)| fill(template, arguments));
            let words = words.unwrap_or_else(|| {
                format!(
                    "the {} of {}",
                    function.name().to_lowercase(),
                    listed(all())
                )
            });
            SMOOTHED
                .iter()
                .fold(words, |words, (rough, smooth)| words.replace(rough, smooth))
        }
    }
}

/// A mark before an argument's number says how it is written: `#` as a place, `~` as what a pattern
/// finds, `@` as a sample of a format, `'` bare, and `(` in brackets if it is itself a sum.
fn fill(template: &str, arguments: &[Formula]) -> Option<String> {
    let mut parts = template.split('{');
    let mut words = parts.next()?.to_owned();
    for part in parts {
        let (hole, rest) = part.split_once('}')?;
        let (mark, number) = hole.split_at(hole.len() - 1);
        let argument = arguments.get(number.parse::<usize>().ok()?)?;
        words += &match (mark, argument) {
            ("#", Formula::Value(place)) => ordinal(place.as_i64()?),
            ("~", Formula::Value(pattern)) => {
                let known = PATTERNS
                    .iter()
                    .find(|(_, patterns)| patterns.contains(&&*pattern.as_text()));
                known
                    .map_or("part like your examples", |(name, _)| name)
                    .to_owned()
            }
            ("@", Formula::Value(format)) => quote(&sample(&format.as_text())),
            ("'", Formula::Value(word)) => word.to_string(),
            ("(", Formula::Call(Add | Subtract, _)) => format!("({})", phrase(argument)),
            _ => phrase(argument),
        };
        words += rest;
    }
    Some(words)
}

fn ordinal(place: i64) -> String {
    const WORDS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
    let count = place.unsigned_abs().max(1) as usize;
    let word = WORDS
        .get(count - 1)
        .map_or_else(|| format!("{count}th"), |word| (*word).to_owned());
    match place {
        -1 => "last".to_owned(),
        ..0 => format!("{word}-last"),
        _ => word,
    }
}

fn sample(format: &str) -> String {
    let value = match format.contains(['0', '#']) {
        true => reins_script::spelling::read_number("1234.5", None),
        false => reins_script::spelling::read_date_time("2024-06-25 14:05:09", &Default::default())
            .map(reins_script::Value::DateTime),
    };
    format_value(&value.unwrap_or_default(), format)
}
