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
        body: Body::Row(|a| {
            on_text(a, |text| {
                Value::text(recased(text, str::make_ascii_uppercase, str::to_uppercase))
            })
        }),
    },
    Function {
        name: "LOWER",
        signature: "text",
        gives: TEXT,
        about: "In small letters.",
        example: r#"LOWER("Zoë")"#,
        body: Body::Row(|a| on_text(a, |_| Value::text(lower(a, 0)))),
    },
    Function {
        name: "PROPER",
        signature: "text",
        gives: TEXT,
        about: "Each word with a capital.",
        example: r#"PROPER("o'neil's BAKE-shop")"#,
        body: Body::Row(|a| on_text(a, proper)),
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
        body: Body::Row(|a| on_text(a, trim)),
    },
    Function {
        name: "STRIP",
        signature: "text characters:text?",
        gives: TEXT,
        about: "Without spaces, or without the given characters, at the ends.",
        example: r#"STRIP("--a-b-", "-")"#,
        body: Body::Row(strip),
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
        body: Body::Row(|a| on_text(a, |text| Some(slice(text, 0, whole(a, 1, 1)?)))),
    },
    Function {
        name: "RIGHT",
        signature: "text count:number?",
        gives: TEXT,
        about: "The last characters.",
        example: r#"RIGHT("Reins", 3)"#,
        body: Body::Row(|a| {
            on_text(a, |text| {
                Some(slice(
                    text,
                    (text.chars().count() as i64).saturating_sub(whole(a, 1, 1)?),
                    i64::MAX,
                ))
            })
        }),
    },
    Function {
        name: "MID",
        signature: "text start:number count:number?",
        gives: TEXT,
        about: "The characters from a position.",
        example: r#"MID("Reins", 2, 3)"#,
        body: Body::Row(|a| {
            on_text(a, |text| {
                Some(slice(
                    text,
                    whole(a, 1, 1)?.saturating_sub(1),
                    whole(a, 2, i64::MAX)?,
                ))
            })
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
        body: Body::Row(substitute),
    },
    Function {
        name: "TEXTBEFORE",
        signature: "text separator:text occurrence:number?",
        gives: TEXT,
        about: "What comes before a separator, or blank. A negative occurrence counts from the end.",
        example: r#"TEXTBEFORE("a.b.c", ".", -1)"#,
        body: Body::Row(|a| on_text(a, |text| Some(Value::text(around(text, a)?.0)))),
    },
    Function {
        name: "TEXTAFTER",
        signature: "text separator:text occurrence:number?",
        gives: TEXT,
        about: "What comes after a separator, or blank. A negative occurrence counts from the end.",
        example: r#"TEXTAFTER("jo@x.org", "@")"#,
        body: Body::Row(|a| on_text(a, |text| Some(Value::text(around(text, a)?.1)))),
    },
    Function {
        name: "SPLITPART",
        signature: "text separator:text piece:number",
        gives: TEXT,
        about: "One piece between separators. A negative number counts from the end.",
        example: r#"SPLITPART("a-b-c", "-", 2)"#,
        body: Body::Row(|a| {
            on_text(a, |text| {
                split_part(text, &at(a, 1).as_text(), whole(a, 2, 1)?)
            })
        }),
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
    recased(
        &at(arguments, index).as_text(),
        str::make_ascii_lowercase,
        str::to_lowercase,
    )
}

fn recased(text: &str, ascii: fn(&mut str), any: fn(&str) -> String) -> CompactString {
    if !text.is_ascii() {
        return any(text).into();
    }
    let mut copy = CompactString::new(text);
    ascii(&mut copy);
    copy
}

fn proper(text: &str) -> Value {
    let mut proper = CompactString::default();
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
    Value::text(proper)
}

fn trim(text: &str) -> Value {
    let text = text.trim();
    let is_plain =
        |pair: &[u8]| pair[0] > b' ' && pair[0] < 128 || pair[0] == b' ' && pair[1] != b' ';
    if text.as_bytes().windows(2).all(is_plain) {
        Value::text(text)
    } else {
        Value::text(text.split_whitespace().join(" "))
    }
}

/// Where a separator occurs. One byte, the usual case, needs no searcher to be set up for each cell.
fn offsets<'a>(text: &'a str, separator: &'a str) -> impl Iterator<Item = usize> + 'a {
    match separator.as_bytes() {
        [byte] => Either::Left(text.bytes().positions(move |own| own == *byte)),
        _ => Either::Right(text.match_indices(separator).map(|(offset, _)| offset)),
    }
}

fn split_part(text: &str, separator: &str, position: i64) -> Option<Value> {
    let mut start = 0;
    let pieces = offsets(text, separator)
        .chain([text.len()])
        .map(|end| std::mem::replace(&mut start, end + separator.len())..end);
    nth(pieces, position).map(|piece| Value::text(&text[piece]))
}

fn strip(arguments: &[Value]) -> Computed {
    on_text(arguments, |text| match arguments.get(1) {
        Some(characters) => Value::text(text.trim_matches(|c| characters.as_text().contains(c))),
        None => Value::text(text.trim()),
    })
}

fn slice(text: &str, skip: i64, count: i64) -> Value {
    let offset = |text: &str, letters: i64| {
        text.char_indices()
            .nth(letters.max(0) as usize)
            .map_or(text.len(), |(offset, _)| offset)
    };
    let rest = &text[offset(text, skip)..];
    Value::text(&rest[..offset(rest, count)])
}

fn find(text: &str, part: &str) -> Value {
    text.find(part)
        .filter(|_| !part.is_empty())
        .map(|offset| Value::count(text[..offset].chars().count() + 1))
        .into()
}

fn substitute(arguments: &[Value]) -> Computed {
    let (text, old, new) = (
        at(arguments, 0).as_text(),
        at(arguments, 1).as_text(),
        at(arguments, 2).as_text(),
    );
    if old.is_empty() {
        return Ok(Value::text(text));
    }
    if new.len() > old.len() {
        within_limit(text.matches(&*old).count() * new.len())?;
    }
    Ok(Value::text(text.replace(&*old, &new)))
}

/// The item at a position counted from 1, or from the end if it is negative.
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
