//! Numbers as people write them.

use std::borrow::Cow;
use std::str::FromStr;

use compact_str::CompactString;
use rust_decimal::Decimal;

use super::DecimalMark;
use crate::Value;
use crate::wording::is_unseen;

/// An integer, an exact decimal or, with an exponent, a float. Thousands marks must fall where
/// thousands do. Brackets and a trailing minus mean a negative number.
pub fn read_number(text: &str, mark: Option<DecimalMark>) -> Option<Value> {
    if mark != Some(DecimalMark::Comma)
        && let Some((digits, scale)) = plain_number(text)
    {
        return Some(match scale {
            0 => Value::Integer(digits),
            _ => Value::Decimal(Decimal::new(digits, scale)),
        });
    }
    if mark.is_some()
        && let Some(plain) = in_plain_signs(text)
    {
        return read_number(&plain, mark);
    }
    let (negative, digits) = split_sign(text.trim());
    let point = if mark == Some(DecimalMark::Comma) {
        ','
    } else {
        '.'
    };
    let (digits, exponent) = digits
        .split_once(['e', 'E'])
        .map_or((digits, None), |(d, e)| (d, Some(e)));
    let (whole, fraction) = digits.split_once(point).unwrap_or((digits, ""));
    if whole.len() + fraction.len() == 0 || !fraction.bytes().all(|b| b.is_ascii_digit()) {
        return None;
    }
    let mut plain = CompactString::new(if negative { "-0" } else { "0" });
    push_ungrouped(whole, mark.is_some(), &mut plain)?;
    if !fraction.is_empty() {
        plain.push('.');
        plain.push_str(fraction);
    }
    let float = |text: &str| {
        f64::from_str(text)
            .ok()
            .filter(|n| n.is_finite())
            .map(Value::float)
    };
    if let Some(exponent) = exponent {
        return float(&format!("{plain}e{}", i32::from_str(exponent).ok()?));
    }
    let exact = i64::from_str(&plain).ok().map(Value::Integer);
    exact
        .or_else(|| Decimal::from_str_exact(&plain).ok().map(Value::Decimal))
        .or_else(|| float(&plain))
}

/// The text with plain signs for full-width ones and for the digits of other scripts, and without
/// characters of no width. `None` if it has none of these.
#[inline]
pub fn in_plain_signs(text: &str) -> Option<String> {
    const ZEROS: [char; 5] = ['٠', '۰', '०', '০', '๐'];
    let plain = |sign: char| match sign {
        '！'..='～' => Some(char::from((sign as u32 - 0xfee0) as u8)),
        '\u{66a}' => Some('%'),
        '\u{66b}' => Some('.'),
        '\u{66c}' => Some(','),
        _ if is_unseen(sign) => None,
        _ => (ZEROS.iter())
            .find_map(|zero| char::from_digit((sign as u32).checked_sub(*zero as u32)?, 10))
            .or(Some(sign)),
    };
    let differs = |sign: char| !sign.is_ascii() && plain(sign) != Some(sign);
    (!text.is_ascii() && text.contains(differs)).then(|| text.chars().filter_map(plain).collect())
}

/// The one number in a text such as `$1,200`, `~50` or `12 kg`. An error such as `#DIV/0!` has none.
pub fn read_number_within(text: &str, mark: Option<DecimalMark>) -> Option<Value> {
    if text.starts_with('#') && text.ends_with('!') {
        return None;
    }
    read_number(text, mark).or_else(|| {
        let text = &in_plain_signs(text).map_or(Cow::from(text), Cow::from);
        let mut start = text.find(|c: char| c.is_ascii_digit())?;
        let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
        if text[..start]
            .strip_suffix('.')
            .is_some_and(|rest| !rest.ends_with(char::is_alphabetic))
        {
            start -= 1;
        }
        let (before, after) = (&text[..start], &text[end..]);
        let minus = before
            .split_once(['-', '−'])
            .is_some_and(|(lead, _)| !lead.ends_with(char::is_alphabetic));
        let negative = minus || before.contains('(') && after.contains(')');
        read_number(
            &format!("{}{}", if negative { "-" } else { "" }, &text[start..end]),
            mark,
        )
    })
}

/// The digits of a short number with at most a point in it, and how many are decimals. Nearly
/// every cell is of this form, and reading it takes one pass.
#[inline]
pub fn plain_number(text: &str) -> Option<(i64, u32)> {
    let bytes = text.as_bytes();
    let (sign, digits) = bytes
        .strip_prefix(b"-")
        .map_or((1, bytes), |rest| (-1, rest));
    if digits.len() > 18 || !digits.last()?.is_ascii_digit() {
        return None;
    }
    let (mut mantissa, mut scale) = (0i64, None);
    for (index, byte) in digits.iter().enumerate() {
        match byte {
            b'0'..=b'9' => mantissa = mantissa * 10 + i64::from(byte - b'0'),
            b'.' if scale.is_none() => scale = Some((digits.len() - index - 1) as u32),
            _ => return None,
        }
    }
    Some((sign * mantissa, scale.unwrap_or(0)))
}

fn split_sign(text: &str) -> (bool, &str) {
    let bracketed = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    match bracketed
        .or_else(|| text.strip_prefix(['-', '−']))
        // `100,-` has no cents, and is not negative.
        .or_else(|| {
            text.strip_suffix('-')
                .filter(|rest| !rest.ends_with([',', '.']))
        }) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn push_ungrouped(whole: &str, may_group: bool, plain: &mut CompactString) -> Option<()> {
    let groups: Vec<&str> = whole
        .split([',', '.', ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'])
        .collect();
    if let [first, middle @ .., last] = groups.as_slice() {
        // Indian grouping has pairs before the last three digits.
        let even = [3, 2]
            .iter()
            .any(|size| middle.iter().all(|group| group.len() == *size));
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !(may_group && leads && even && last.len() == 3) {
            return None;
        }
    }
    for group in groups {
        group
            .bytes()
            .all(|b| b.is_ascii_digit())
            .then(|| plain.push_str(group))?;
    }
    Some(())
}
