//! Cutting, joining and respelling text, for the functions on text and patterns.

use compact_str::CompactString;
use itertools::{Either, Itertools};

use super::{Computed, Fault, at, integer_argument};
use crate::Value;
use crate::spelling::format_value;
use crate::wording::{composed, is_unseen};

/// No formula makes a longer text than this, in bytes.
const LONGEST: usize = 1 << 24;

pub(super) fn check_length(length: usize) -> Result<(), Fault> {
    if length > LONGEST {
        Err(Fault::TooLong)
    } else {
        Ok(())
    }
}

pub(super) fn concat(texts: &[Value]) -> Computed {
    join_texts(texts.iter(), &Value::Blank)
}

pub(super) fn join_texts<'a>(
    texts: impl Iterator<Item = &'a Value>,
    separator: &Value,
) -> Computed {
    let mut whole = CompactString::default();
    for text in texts.filter(|text| !text.is_blank()) {
        if !whole.is_empty() {
            whole.push_str(&separator.as_text());
        }
        whole.push_str(&text.as_text());
        check_length(whole.len())?;
    }
    Ok(Value::text(whole))
}

pub(super) fn format_text(arguments: &[Value]) -> Computed {
    Ok(match arguments {
        [value, Value::Text(pattern)] => Value::text(format_value(value, pattern)),
        _ => Value::text(at(arguments, 0).as_text()),
    })
}

pub(super) fn lower(arguments: &[Value], index: usize) -> CompactString {
    let mut lower = CompactString::default();
    to_lower(&composed(&at(arguments, index).as_text()), &mut lower);
    lower
}

pub(super) fn to_lower<'a>(text: &str, new: &'a mut CompactString) -> &'a str {
    change_case(text, str::make_ascii_lowercase, str::to_lowercase, new)
}

#[inline]
pub(super) fn change_case<'a>(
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

pub(super) fn proper<'a>(text: &str, proper: &'a mut CompactString) -> &'a str {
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

pub(super) fn title<'a>(text: &str, title: &'a mut CompactString) -> &'a str {
    let mut is_inside = false;
    for letter in text.chars() {
        match is_inside {
            true => title.extend(letter.to_lowercase()),
            false => title.extend(letter.to_uppercase()),
        }
        is_inside = letter.is_lowercase() || letter.is_uppercase();
    }
    title
}

/// Inside a word, these are part of its spelling.
fn is_joiner(letter: char) -> bool {
    matches!(letter, '\u{200c}' | '\u{200d}')
}

/// Most cells plainly have no space at their ends.
#[inline]
fn strip_spaces(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] => text,
        _ => text.trim_matches(|letter: char| {
            letter.is_whitespace() || is_unseen(letter) || is_joiner(letter)
        }),
    }
}

pub(super) fn trim<'a>(text: &'a str, new: &'a mut CompactString) -> &'a str {
    let text = strip_spaces(text);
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
    let words = text
        .split_whitespace()
        .filter(|word| !word.chars().all(is_unseen));
    new.extend(Itertools::intersperse(words, " ").flat_map(|word| word.split(is_unseen)));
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

pub(super) fn split_part<'a>(text: &'a str, arguments: &[Value]) -> Option<&'a str> {
    let (separator, mut start) = (at(arguments, 1).as_text(), 0);
    let pieces = offsets(text, &separator)
        .chain([text.len()])
        .map(|end| std::mem::replace(&mut start, end + separator.len())..end);
    nth(pieces, integer_argument(arguments, 2, 1)?).map(|piece| &text[piece])
}

pub(super) fn strip<'a>(text: &'a str, arguments: &[Value]) -> &'a str {
    match arguments.get(1) {
        Some(characters) => text.trim_matches(|c| characters.as_text().contains(c)),
        None => strip_spaces(text),
    }
}

/// Empty if a number is blank.
pub(super) fn slice(text: &str, skip: Option<i64>, count: Option<i64>) -> &str {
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

pub(super) fn find(text: &str, part: &str) -> Value {
    text.find(part)
        .filter(|_| !part.is_empty())
        .map(|offset| Value::count(text[..offset].chars().count() + 1))
        .into()
}

pub(super) fn substitute<'a>(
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
        check_length(whole.len())?;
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
pub(super) fn split_around<'a>(text: &'a str, arguments: &[Value]) -> Option<(&'a str, &'a str)> {
    let separator = Some(at(arguments, 1).as_text()).filter(|separator| !separator.is_empty())?;
    let offset = nth(
        offsets(text, &separator),
        integer_argument(arguments, 2, 1)?,
    )?;
    Some((&text[..offset], &text[offset + separator.len()..]))
}

pub(super) fn repeat_text(text: &str, times: i64) -> Result<String, Fault> {
    let times = times.max(0) as usize;
    check_length(text.len().saturating_mul(times)).map(|()| text.repeat(times))
}

pub(super) fn pad(arguments: &[Value], usual: &str, left: bool) -> Computed {
    let (text, Some(width)) = (
        at(arguments, 0).as_text(),
        integer_argument(arguments, 1, 0),
    ) else {
        return Ok(Value::Blank);
    };
    let missing = if text.is_empty() {
        0
    } else {
        width.saturating_sub(text.chars().count() as i64).max(0)
    };
    let filler = repeat_text(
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
