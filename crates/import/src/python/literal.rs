//! Python's literals of numbers and strings.

use super::Expr;

pub(super) fn number(text: &str, is_float: bool) -> Expr {
    let plain = text.replace('_', "");
    let read = match is_float {
        true => plain.parse().ok().map(Expr::Float),
        false => plain.parse().ok().map(Expr::Int),
    };
    read.unwrap_or_else(|| Expr::Other(format!("the number {text}")))
}

/// What the text between quotes stands for; `None` at an escape by name, as in `\N{DASH}`.
pub(super) fn unescape(text: &str) -> Option<String> {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('\\') {
        plain.push_str(before);
        let Some(letter) = after.chars().next() else {
            return Some(plain + "\\");
        };
        let code = |digits: &str, radix| char::from_u32(u32::from_str_radix(digits, radix).ok()?);
        let mut length = letter.len_utf8();
        match letter {
            '\n' => {}
            'N' => return None,
            'x' | 'u' | 'U' => {
                length = 1 + (2 << "xuU".find(letter)?);
                plain.push(code(after.get(1..length)?, 16)?);
            }
            '0'..='7' => {
                length = after.chars().take(3).take_while(|c| c.is_digit(8)).count();
                plain.push(code(&after[..length], 8)?);
            }
            _ => match "ntrabfv\\'\"".find(letter) {
                Some(at) => plain.push(char::from(b"\n\t\r\x07\x08\x0c\x0b\\'\""[at])),
                None => plain.extend(['\\', letter]),
            },
        }
        rest = &after[length..];
    }
    Some(plain + rest)
}
