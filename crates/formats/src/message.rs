//! Pieces of notices and problems.

use reins_script::{Code, Problem};

pub fn bad_file(message: impl Into<String>) -> Problem {
    Problem::new(Code::BadFile, message)
}

/// Says which file the problem is about.
pub fn in_file(file_name: &str, problem: Problem) -> Problem {
    Problem {
        message: format!("{file_name} cannot be read. {}", problem.message),
        ..problem
    }
}

/// The start of a text, short enough for a message.
pub fn excerpt(text: &str, letters: usize) -> String {
    match text.char_indices().nth(letters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// "line 4", "lines 4 and 9".
pub fn list_numbers(noun: &str, numbers: impl IntoIterator<Item = u32>) -> String {
    let numbers: Vec<u32> = numbers.into_iter().collect();
    match numbers.as_slice() {
        [one] => format!("{noun} {one}"),
        [first, _, .., last] if last.checked_sub(*first) == Some(numbers.len() as u32 - 1) => {
            format!("{noun}s {first} to {last}")
        }
        _ => format!("{noun}s {}", reins_script::wording::listed(numbers)),
    }
}
