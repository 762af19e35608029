//! Cuts a request into words, numbers, quotations and marks.

use std::ops::Range;
use std::sync::LazyLock;

use chrono::NaiveTime;
use itertools::Itertools;
use regex::Regex;
use reins_script::spelling::{DecimalMark, MONTHS, read_number, read_time};
use reins_script::wording::without_accents;
use rust_decimal::Decimal;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Literal {
    Number(Decimal),
    Percent(Decimal),
    Ordinal(usize),
    Time(NaiveTime),
    /// A date in digits, which may have two meanings.
    Date,
    /// A format such as `DD/MM/YYYY`.
    Pattern,
    Quoted,
}

#[derive(Debug, Clone)]
pub(crate) struct Token {
    /// As typed, without quotation marks.
    pub text: String,
    /// In small letters, without accents or apostrophes, and with spaces for hyphens.
    pub word: String,
    pub span: Range<usize>,
    pub literal: Option<Literal>,
    /// No space comes before it.
    pub glued: bool,
}

/// Anything but spaces, punctuation and symbols. The Unicode classes take long to compile.
const LETTER: &str = r"[0-9A-Z_a-z\u{c0}-\u{d6}\u{d8}-\u{f6}\u{f8}-\u{1fff}\u{2c00}-\u{10ffff}]";

/// The kinds of token, in the order in which they are tried.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    let (start, end) = (r"(?-u:\b{start-half})", r"(?-u:\b{end-half})");
    let pieces = [
        format!(r#"(?<quoted>"[^"]*"|“[^”]*”|`[^`]*`|{start}'[^']*'{end}|‘[^’]*’)"#),
        r"(?<date>(?-u:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}\b|[12]\d{3}-[01]\d\b))".to_owned(),
        r"(?<time>(?i-u:\d\d?(:\d\d){1,2}( ?[ap]m\b)?|\d\d? ?[ap]m\b))".to_owned(),
        r"(?<pattern>(?i-u:(yyyy|yy|m{1,4}|d{1,4}|mon)(([-/.]|,? )(yyyy|yy|m{1,4}|d{1,4}|mon))+\b|yyyy(mmdd)?\b|hh:mm(:ss)?))".to_owned(),
        r"(?<ordinal>(?i-u:\d+(st|nd|rd|th)\b))".to_owned(),
        format!(r"(?<number>({start}-)?[$€£]?(?i-u:(\d{{1,3}}(,\d{{3}})+\b|\d+|\B\.\d+)(\.\d+)?( ?%| percent\b| per cent\b|[km]\b| thousand\b| million\b)?))"),
        format!(r"(?i-u:[a-z]/[a-z]\b|e\.g\.?|i\.e\.?|d\.p\.?|[\w.+-]+@[\w-]+(\.[\w-]+)+)|{LETTER}+((['’]|\.[a-z]){LETTER}+)*"),
        r"->|=>|>=|<=|!=|<>|==|--|\.\.\.|\n|[^ \t\r\u{a0}]".to_owned(),
    ];
    Regex::new(&pieces.join("|")).expect("the pattern is valid")
});

pub(crate) fn tokenise(request: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    for found in PIECE.captures_iter(request) {
        let (span, typed) = (found.get_match().range(), &found[0]);
        let is = |kind: &str| found.name(kind).is_some();
        let literal = match () {
            () if is("quoted") => Some(Literal::Quoted),
            () if is("date") => Some(Literal::Date),
            () if is("time") => read_time(typed).map(Literal::Time),
            () if is("pattern") => Some(Literal::Pattern),
            () if is("ordinal") => typed[..typed.len() - 2].parse().ok().map(Literal::Ordinal),
            () if is("number") => number(typed),
            () => None,
        };
        let mut inside = typed.chars();
        if is("quoted") {
            inside.next();
            inside.next_back();
        }
        let text = inside.as_str().to_owned();
        let word = if typed == "\n" {
            ";".to_owned()
        } else {
            without_accents(&text)
                .to_lowercase()
                .replace(['\'', '’'], "")
        };
        let glued = tokens
            .last()
            .is_some_and(|last| last.span.end == span.start);
        tokens.push(Token {
            word: if word.is_empty() { text.clone() } else { word },
            text,
            span,
            literal,
            glued,
        });
    }
    without_numbering(without_hyphens(tokens))
}

fn number(typed: &str) -> Option<Literal> {
    let end = typed.rfind(|c: char| c.is_ascii_digit())? + 1;
    let digits = typed[..end].replace(['$', '€', '£'], "");
    let number = read_number(&digits, Some(DecimalMark::Point))?.as_decimal()?;
    let times = |factor: i64| {
        number
            .checked_mul(factor.into())
            .map(|n| Literal::Number(n.normalize()))
    };
    match typed[end..].trim().to_lowercase().as_str() {
        "" => Some(Literal::Number(number)),
        // "800m" is metres, and "$2m" or "1.5m" may be either, so only money counts in millions.
        "m" if digits.len() == end => Some(Literal::Number(number)),
        "k" | "thousand" => times(1000),
        "m" | "million" => times(1_000_000),
        _ => Some(Literal::Percent(number)),
    }
}

/// A hyphen inside a word is no token; the dash of a range, as in 5-10 and Jan-Mar, is.
fn without_hyphens(tokens: Vec<Token>) -> Vec<Token> {
    let bound = |token: &Token| token.literal.is_some() || month(&token.word).is_some();
    let is_hyphen = |index: usize| {
        let (Some(before), Some(after)) =
            (tokens.get(index.wrapping_sub(1)), tokens.get(index + 1))
        else {
            return false;
        };
        tokens[index].word == "-"
            && tokens[index].glued
            && after.glued
            && !before.is_mark()
            && !after.is_mark()
            && !(bound(before) && bound(after))
    };
    (0..tokens.len())
        .filter(|index| !is_hyphen(*index))
        .map(|index| tokens[index].clone())
        .collect()
}

/// The numbers of a list, as in "1) … 2) …", become full stops.
fn without_numbering(mut tokens: Vec<Token>) -> Vec<Token> {
    let mut places: Vec<usize> = Vec::new();
    for (index, pair) in tokens.windows(2).enumerate() {
        let opens = !places.is_empty()
            || index == 0
            || [":", ";", ".", "("].contains(&tokens[index - 1].word.as_str());
        let followed = tokens.get(index + 2).is_some_and(|next| !next.is_mark());
        if opens
            && followed
            && (pair[0].word == (places.len() + 1).to_string()
                || pair[1].word == ")"
                    && pair[0].word.bytes().eq([b'a' + places.len().min(25) as u8]))
            && [")", "."].contains(&pair[1].word.as_str())
        {
            places.push(index);
        }
    }
    for index in places
        .iter()
        .filter(|_| places.len() > 1)
        .flat_map(|place| [*place, place + 1])
    {
        (tokens[index].word, tokens[index].literal) = (";".to_owned(), None);
    }
    tokens
}

impl Token {
    pub fn is_mark(&self) -> bool {
        self.literal.is_none() && !self.word.chars().any(char::is_alphanumeric)
    }
}

/// The month, from 1, that a word names.
pub(crate) fn month(word: &str) -> Option<u32> {
    let fits =
        |name: &&str| name.eq_ignore_ascii_case(word) || name[..3].eq_ignore_ascii_case(word);
    let position = MONTHS
        .iter()
        .position(fits)
        .or((word == "sept").then_some(8));
    position.map(|index| index as u32 + 1)
}

/// The letters and digits of a name, which is what must agree for two spellings to be one name.
pub(crate) fn key(text: &str) -> String {
    without_accents(text)
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// The words of a name such as `StudentID`, `unit_price` or `Q1 sales`.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ')
        .chain(without_accents(name).chars())
        .tuple_windows()
    {
        if before.is_lowercase() && letter.is_uppercase()
            || before.is_alphabetic() && letter.is_numeric()
        {
            spaced.push(' ');
        }
        spaced.extend(
            letter
                .to_lowercase()
                .filter(|c| *c != '\'')
                .map(|c| if c.is_alphanumeric() { c } else { ' ' }),
        );
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

pub(crate) fn singular(word: &str) -> String {
    let hissing = ["sses", "uses", "xes", "ches", "shes"]
        .iter()
        .any(|ending| word.ends_with(ending))
        && !word.ends_with("ouses");
    match word.strip_suffix('s') {
        Some(rest) if rest.len() > 3 && rest.ends_with("ie") => {
            format!("{}y", &rest[..rest.len() - 2])
        }
        Some(rest) if hissing && rest.len() > 3 => rest[..rest.len() - 1].to_owned(),
        Some(rest) if rest.len() > 1 && !rest.ends_with('s') && !rest.ends_with("tu") => {
            rest.to_owned()
        }
        _ => word.to_owned(),
    }
}

/// A word without its regular ending, so that "hired", "hires" and "hire" agree.
pub(crate) fn stem(word: &str) -> String {
    let mut stem = singular(word).replace("iz", "is");
    if let Some(rest) = ["ing", "ed"]
        .iter()
        .find_map(|ending| stem.strip_suffix(ending))
        .filter(|rest| rest.len() > 2)
    {
        stem.truncate(rest.len());
    }
    let mut ending = stem.chars().rev();
    let (last, before) = (ending.next(), ending.next());
    if stem.len() > 3
        && (last == Some('e') || last == before && last.is_some_and(|c| c.is_ascii_alphabetic()))
    {
        stem.pop();
    } else if stem.len() > 3 && last == Some('y') {
        stem.pop();
        stem.push('i');
    }
    stem
}
