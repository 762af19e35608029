//! Text. Positions count letters from 1, and a blank stays blank.

use compact_str::CompactString;
use itertools::{Either, Itertools};

use super::{BOOLEAN, Body, Computed, Fault, Function, INTEGER, TEXT, at, on_text, whole};
use crate::Value;
use crate::spelling::format_value;
use crate::wording::{capitalised, without_accents};

/// No formula makes a longer text than this, in bytes.
const LONGEST: usize = 1 << 24;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        name: "&",
        signature: "a:text b:text",
        gives: TEXT,
        about: "Joins two texts. A blank adds nothing.",
        example: r#""A-" & 7"#,
        body: Body::Row(concat),
    },
    Function {
        name: "CONCAT",
        signature: "text…",
        gives: TEXT,
        about: "Joins texts. A blank adds nothing.",
        example: r#"CONCAT("a", "", "c")"#,
        body: Body::Row(concat),
    },
    Function {
        name: "TEXTJOIN",
        signature: "separator:text text…",
        gives: TEXT,
        about: "Joins the texts that are not blank, with a separator between them.",
        example: r#"TEXTJOIN(", ", "a", "", "c")"#,
        body: Body::Row(|a| joined(a.iter().skip(1), at(a, 0))),
    },
    Function {
        name: "TEXT",
        signature: "value pattern:text?",
        gives: TEXT,
        about: "A value as text: as it was typed, or in a pattern such as DD/MM/YYYY or #,##0.00.",
        example: r#"TEXT(1234.5, "$#,##0.00")"#,
        body: Body::Row(formatted),
    },
    Function {
        name: "LEN",
        signature: "text",
        gives: INTEGER,
        about: "The number of characters.",
        example: r#"LEN("Zoë")"#,
        body: Body::Row(|a| on_text(a, |text| Value::count(text.chars().count()))),
    },
    Function {
        name: "UPPER",
        signature: "text",
        gives: TEXT,
        about: "In capitals.",
        example: r#"UPPER("Zoë")"#,
        body: Body::Text(|text, _, new| {
            Ok(recased(
                text,
                str::make_ascii_uppercase,
                str::to_uppercase,
                new,
            ))
        }),
    },
    Function {
        name: "LOWER",
        signature: "text",
        gives: TEXT,
        about: "In small letters.",
        example: r#"LOWER("Zoë")"#,
        body: Body::Text(|text, _, new| Ok(lowered(text, new))),
    },
    Function {
        name: "PROPER",
        signature: "text",
        gives: TEXT,
        about: "Each word with a capital.",
        example: r#"PROPER("o'neil's BAKE-shop")"#,
        body: Body::Text(|text, _, new| Ok(proper(text, new))),
    },
    Function {
        name: "SENTENCECASE",
        signature: "text",
        gives: TEXT,
        about: "A capital, then small letters.",
        example: r#"SENTENCECASE("OUT of Stock")"#,
        body: Body::Row(|a| on_text(a, |text| Value::text(capitalised(&text.to_lowercase())))),
    },
    Function {
        name: "TRIM",
        signature: "text",
        gives: TEXT,
        about: "Without spaces at the ends, and with single spaces inside.",
        example: r#"TRIM(" a   b ")"#,
        body: Body::Text(|text, _, new| Ok(trim(text, new))),
    },
    Function {
        name: "STRIP",
        signature: "text characters:text?",
        gives: TEXT,
        about: "Without spaces, or without the given characters, at the ends.",
        example: r#"STRIP("--a-b-", "-")"#,
        body: Body::Text(|text, a, _| Ok(strip(text, a))),
    },
    Function {
        name: "UNACCENT",
        signature: "text",
        gives: TEXT,
        about: "Latin letters without their accents.",
        example: r#"UNACCENT("Zoë")"#,
        body: Body::Row(|a| on_text(a, |text| Value::text(without_accents(text)))),
    },
    Function {
        name: "LEFT",
        signature: "text count:number?",
        gives: TEXT,
        about: "The first characters.",
        example: r#"LEFT("Reins", 2)"#,
        body: Body::Text(|text, a, _| Ok(slice(text, Some(0), whole(a, 1, 1)))),
    },
    Function {
        name: "RIGHT",
        signature: "text count:number?",
        gives: TEXT,
        about: "The last characters.",
        example: r#"RIGHT("Reins", 3)"#,
        body: Body::Text(|text, a, _| {
            let skip = |count: i64| (text.chars().count() as i64).saturating_sub(count);
            Ok(slice(text, whole(a, 1, 1).map(skip), Some(i64::MAX)))
        }),
    },
    Function {
        name: "MID",
        signature: "text start:number count:number?",
        gives: TEXT,
        about: "The characters from a position.",
        example: r#"MID("Reins", 2, 3)"#,
        body: Body::Text(|text, a, _| {
            let skip = whole(a, 1, 1).map(|start| start.saturating_sub(1));
            Ok(slice(text, skip, whole(a, 2, i64::MAX)))
        }),
    },
    Function {
        name: "FIND",
        signature: "part:text text",
        gives: INTEGER,
        about: "The position of a part, or blank.",
        example: r#"FIND("@", "jo@x.org")"#,
        body: Body::Row(|a| Ok(find(&at(a, 1).as_text(), &at(a, 0).as_text()))),
    },
    Function {
        name: "SEARCH",
        signature: "part:text text",
        gives: INTEGER,
        about: "The position of a part in any letter case, or blank.",
        example: r#"SEARCH("X", "jo@x.org")"#,
        body: Body::Row(|a| Ok(find(&lower(a, 1), &lower(a, 0)))),
    },
    Function {
        name: "CONTAINS",
        signature: "text part:text",
        gives: BOOLEAN,
        about: "Whether the text holds the part, in any letter case.",
        example: r#"CONTAINS("Follow-up", "follow")"#,
        body: Body::Row(|a| on_text(a, |_| lower(a, 0).contains(lower(a, 1).as_str()))),
    },
    Function {
        name: "LACKS",
        signature: "text part:text",
        gives: BOOLEAN,
        about: "Whether the text does not hold the part, in any letter case. A blank holds nothing.",
        example: r#"LACKS("", "x")"#,
        body: Body::Row(|a| Ok((!lower(a, 0).contains(lower(a, 1).as_str())).into())),
    },
    Function {
        name: "STARTSWITH",
        signature: "text part:text",
        gives: BOOLEAN,
        about: "Whether the text starts with the part, in any letter case.",
        example: r#"STARTSWITH("PO-12", "po")"#,
        body: Body::Row(|a| on_text(a, |_| lower(a, 0).starts_with(lower(a, 1).as_str()))),
    },
    Function {
        name: "ENDSWITH",
        signature: "text part:text",
        gives: BOOLEAN,
        about: "Whether the text ends with the part, in any letter case.",
        example: r#"ENDSWITH("a.csv", ".CSV")"#,
        body: Body::Row(|a| on_text(a, |_| lower(a, 0).ends_with(lower(a, 1).as_str()))),
    },
    Function {
        name: "SUBSTITUTE",
        signature: "text old:text new:text",
        gives: TEXT,
        about: "With every occurrence of a part replaced.",
        example: r#"SUBSTITUTE("a-b-c", "-", "")"#,
        body: Body::Text(substitute),
    },
    Function {
        name: "TEXTBEFORE",
        signature: "text separator:text occurrence:number?",
        gives: TEXT,
        about: "What comes before a separator, or blank. A negative occurrence counts from the end.",
        example: r#"TEXTBEFORE("a.b.c", ".", -1)"#,
        body: Body::Text(|text, a, _| Ok(around(text, a).unwrap_or_default().0)),
    },
    Function {
        name: "TEXTAFTER",
        signature: "text separator:text occurrence:number?",
        gives: TEXT,
        about: "What comes after a separator, or blank. A negative occurrence counts from the end.",
        example: r#"TEXTAFTER("jo@x.org", "@")"#,
        body: Body::Text(|text, a, _| Ok(around(text, a).unwrap_or_default().1)),
    },
    Function {
        name: "SPLITPART",
        signature: "text separator:text piece:number",
        gives: TEXT,
        about: "One piece between separators. A negative number counts from the end.",
        example: r#"SPLITPART("a-b-c", "-", 2)"#,
        body: Body::Text(|text, a, _| Ok(split_part(text, a).unwrap_or_default())),
    },
    Function {
        name: "OCCURRENCES",
        signature: "text part:text",
        gives: INTEGER,
        about: "How often the part occurs.",
        example: r#"OCCURRENCES("a-b-c", "-")"#,
        body: Body::Row(|a| {
            on_text(a, |text| {
                (!at(a, 1).is_blank())
                    .then(|| Value::count(text.matches(&*at(a, 1).as_text()).count()))
            })
        }),
    },
    Function {
        name: "PADLEFT",
        signature: "text width:number filler:text?",
        gives: TEXT,
        about: "Filled on the left to a width, with zeros unless another filler is given.",
        example: r#"PADLEFT("42", 5)"#,
        body: Body::Row(|a| pad(a, "0", true)),
    },
    Function {
        name: "PADRIGHT",
        signature: "text width:number filler:text?",
        gives: TEXT,
        about: "Filled on the right to a width, with spaces unless another filler is given.",
        example: r#"PADRIGHT("ab", 4, ".")"#,
        body: Body::Row(|a| pad(a, " ", false)),
    },
    Function {
        name: "REPT",
        signature: "text times:number",
        gives: TEXT,
        about: "The text repeated.",
        example: r#"REPT("ab", 2)"#,
        body: Body::Row(|a| {
            repeated(&at(a, 0).as_text(), whole(a, 1, 0).unwrap_or(0)).map(Value::text)
        }),
    },
    Function {
        name: "CHAR",
        signature: "code:number",
        gives: TEXT,
        about: "The character with a Unicode number.",
        example: "CHAR(65)",
        body: Body::Row(|a| {
            Ok(whole(a, 0, 0)
                .and_then(|code| char::from_u32(code.try_into().ok()?))
                .map(|c| Value::text(c.to_string()))
                .into())
        }),
    },
    Function {
        name: "CODE",
        signature: "text",
        gives: INTEGER,
        about: "The Unicode number of the first character.",
        example: r#"CODE("A")"#,
        body: Body::Row(|a| on_text(a, |text| text.chars().next().map(|c| c as i64))),
    },
];

pub(super) fn within_limit(length: usize) -> Result<(), Fault> {
    if length > LONGEST {
        Err(Fault::TooLong)
    } else {
        Ok(())
    }
}

fn concat(texts: &[Value]) -> Computed {
    joined(texts.iter(), &Value::Blank)
}

pub(super) fn joined<'a>(texts: impl Iterator<Item = &'a Value>, separator: &Value) -> Computed {
    let mut whole = CompactString::default();
    for text in texts.filter(|text| !text.is_blank()) {
        if !whole.is_empty() {
            whole.push_str(&separator.as_text());
        }
        whole.push_str(&text.as_text());
        within_limit(whole.len())?;
    }
    Ok(Value::text(whole))
}

fn formatted(arguments: &[Value]) -> Computed {
    Ok(match arguments {
        [value, Value::Text(pattern)] => Value::text(format_value(value, pattern)),
        _ => Value::text(at(arguments, 0).as_text()),
    })
}

fn lower(arguments: &[Value], index: usize) -> CompactString {
    let mut lower = CompactString::default();
    lowered(&at(arguments, index).as_text(), &mut lower);
    lower
}

fn lowered<'a>(text: &str, new: &'a mut CompactString) -> &'a str {
    recased(text, str::make_ascii_lowercase, str::to_lowercase, new)
}

#[inline]
fn recased<'a>(
    text: &str,
    ascii: fn(&mut str),
    any: fn(&str) -> String,
    new: &'a mut CompactString,
) -> &'a str {
    if text.is_ascii() {
        new.push_str(text);
        ascii(new);
    } else {
        new.push_str(&any(text));
    }
    new
}

fn proper<'a>(text: &str, proper: &'a mut CompactString) -> &'a str {
    let (mut letters, mut after_apostrophe) = (0, false);
    for (index, letter) in text.char_indices() {
        // O'Neil starts anew after its apostrophe; Neil's and I'm do not.
        let name_goes_on = after_apostrophe
            && letters == 1
            && text[index..]
                .chars()
                .take_while(|c| c.is_alphabetic())
                .count()
                > 2;
        if letters == 0 || name_goes_on {
            proper.extend(letter.to_uppercase());
        } else {
            proper.extend(letter.to_lowercase());
        }
        after_apostrophe = matches!(letter, '\'' | '’');
        if !after_apostrophe {
            letters = if letter.is_alphanumeric() {
                letters + 1
            } else {
                0
            };
        }
    }
    proper
}

/// Most cells plainly have no space at their ends.
#[inline]
fn stripped(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] => text,
        _ => text.trim(),
    }
}

fn trim<'a>(text: &'a str, new: &'a mut CompactString) -> &'a str {
    let text = stripped(text);
    // No early exit and no branch, since nearly every cell is plain.
    let has_odd = |bytes: &[u8; 9]| {
        let is_odd = |at: usize| {
            (bytes[at] < b' ') | (bytes[at] > 127) | (bytes[at] == b' ') & (bytes[at + 1] == b' ')
        };
        (0..8).fold(false, |found, at| found | is_odd(at))
    };
    let bytes = text.as_bytes();
    let starts = (0..bytes.len()).step_by(8);
    let mut pieces = starts.filter_map(|start| bytes[start..].first_chunk());
    let is_plain = match bytes.last_chunk() {
        Some(last) => !has_odd(last) && !pieces.any(has_odd),
        None => bytes.iter().all(u8::is_ascii_graphic),
    };
    if is_plain {
        return text;
    }
    new.extend(Itertools::intersperse(text.split_whitespace(), " "));
    new
}

/// Where a separator occurs. One byte, the usual case, needs no searcher to be set up for each cell.
#[inline]
fn offsets<'a>(text: &'a str, separator: &'a str) -> impl Iterator<Item = usize> + 'a {
    match separator.as_bytes() {
        [byte] => Either::Left(text.bytes().positions(move |own| own == *byte)),
        _ => Either::Right(text.match_indices(separator).map(|(offset, _)| offset)),
    }
}

fn split_part<'a>(text: &'a str, arguments: &[Value]) -> Option<&'a str> {
    let (separator, mut start) = (at(arguments, 1).as_text(), 0);
    let pieces = offsets(text, &separator)
        .chain([text.len()])
        .map(|end| std::mem::replace(&mut start, end + separator.len())..end);
    nth(pieces, whole(arguments, 2, 1)?).map(|piece| &text[piece])
}

fn strip<'a>(text: &'a str, arguments: &[Value]) -> &'a str {
    match arguments.get(1) {
        Some(characters) => text.trim_matches(|c| characters.as_text().contains(c)),
        None => stripped(text),
    }
}

/// Empty if a number is blank.
fn slice(text: &str, skip: Option<i64>, count: Option<i64>) -> &str {
    let offset = |text: &str, letters: i64| {
        text.char_indices()
            .nth(letters.max(0) as usize)
            .map_or(text.len(), |(offset, _)| offset)
    };
    skip.zip(count).map_or("", |(skip, count)| {
        let rest = &text[offset(text, skip)..];
        &rest[..offset(rest, count)]
    })
}

fn find(text: &str, part: &str) -> Value {
    text.find(part)
        .filter(|_| !part.is_empty())
        .map(|offset| Value::count(text[..offset].chars().count() + 1))
        .into()
}

fn substitute<'a>(
    text: &'a str,
    arguments: &[Value],
    whole: &'a mut CompactString,
) -> Result<&'a str, Fault> {
    let (old, new, mut start) = (at(arguments, 1).as_text(), at(arguments, 2).as_text(), 0);
    if old.is_empty() {
        return Ok(text);
    }
    for offset in offsets(text, &old) {
        whole.push_str(&text[start..offset]);
        whole.push_str(&new);
        within_limit(whole.len())?;
        start = offset + old.len();
    }
    if start == 0 {
        return Ok(text);
    }
    whole.push_str(&text[start..]);
    Ok(whole)
}

/// The item at a position counted from 1, or from the end if it is negative.
#[inline]
pub(super) fn nth<T>(mut items: impl Iterator<Item = T>, position: i64) -> Option<T> {
    match position {
        1.. => items.nth(position as usize - 1),
        0 => None,
        _ => items
            .collect_vec()
            .into_iter()
            .nth_back(position.unsigned_abs() as usize - 1),
    }
}

#[inline]
fn around<'a>(text: &'a str, arguments: &[Value]) -> Option<(&'a str, &'a str)> {
    let separator = Some(at(arguments, 1).as_text()).filter(|separator| !separator.is_empty())?;
    let offset = nth(offsets(text, &separator), whole(arguments, 2, 1)?)?;
    Some((&text[..offset], &text[offset + separator.len()..]))
}

fn repeated(text: &str, times: i64) -> Result<String, Fault> {
    let times = times.max(0) as usize;
    within_limit(text.len().saturating_mul(times)).map(|()| text.repeat(times))
}

fn pad(arguments: &[Value], usual: &str, left: bool) -> Computed {
    let (text, Some(width)) = (at(arguments, 0).as_text(), whole(arguments, 1, 0)) else {
        return Ok(Value::Blank);
    };
    let missing = if text.is_empty() {
        0
    } else {
        width.saturating_sub(text.chars().count() as i64).max(0)
    };
    let filler = repeated(
        &arguments.get(2).map_or(usual.into(), Value::as_text),
        missing,
    )?;
    let filler: String = filler.chars().take(missing as usize).collect();
    Ok(Value::text(if left {
        filler + &text
    } else {
        text.into_owned() + &filler
    }))
}
