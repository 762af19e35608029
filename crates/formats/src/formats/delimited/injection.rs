//! Prevents CSV injection: escapes text that a spreadsheet would run as a formula, in a way that
//! reading undoes.

use reins_script::spelling::read_number;

/// Whether the cell must be written after an apostrophe. A cell that already looks escaped gets
/// one more, so that reading can always take one away.
#[inline]
pub fn needs_escape(cell: &str) -> bool {
    // A table, because digits and letters side by side would keep a branch guessing.
    const MAY_START: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0);
        while byte < 256 {
            table[byte] = !matches!(byte as u8, b'0'..=b'9' | b'A'..=b'z' | b'(');
            byte += 1;
        }
        table
    };
    cell.as_bytes()
        .first()
        .is_some_and(|byte| MAY_START[usize::from(*byte)])
        && is_formula(cell.trim_start_matches('\''))
}

pub fn is_escaped(cell: &str) -> bool {
    cell.strip_prefix('\'').is_some_and(needs_escape)
}

fn is_formula(cell: &str) -> bool {
    let cell = cell.trim_start();
    let Some(rest) = cell.strip_prefix(['=', '+', '-', '@', '＝', '＋', '－', '＠']) else {
        return false;
    };
    // A signed amount or a row of dashes computes nothing.
    let is_amount = rest
        .chars()
        .all(|c| c.is_ascii_digit() || c.is_whitespace() || ".,%$€£¥".contains(c));
    let is_inert =
        is_amount || rest.bytes().all(|byte| byte == b'-') || read_number(cell, None).is_some();
    !(rest.is_empty() || cell.starts_with(['+', '-']) && is_inert)
}
