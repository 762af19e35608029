//! Text as words, numbers and signs.

use itertools::Itertools;

/// `a` for a letter, `0` for a digit, a space for any space; a sign stands for itself.
pub fn class(letter: char) -> char {
    match letter {
        _ if letter.is_alphabetic() => 'a',
        _ if letter.is_numeric() => '0',
        _ if letter.is_whitespace() => ' ',
        sign => sign,
    }
}

/// Whether two neighbours belong to one word or one number. `camelCase` is two words.
pub fn are_joined(left: char, right: char) -> bool {
    left.is_alphanumeric()
        && class(left) == class(right)
        && !(left.is_lowercase() && right.is_uppercase())
}

/// Whether a byte offset falls inside a word or a number.
pub fn splits(text: &str, offset: usize) -> bool {
    let (before, after) = text.split_at(offset);
    before
        .chars()
        .next_back()
        .zip(after.chars().next())
        .is_some_and(|(left, right)| are_joined(left, right))
}

/// Each word, number and single sign, with its offset.
pub fn tokens(text: &str) -> Vec<(usize, &str)> {
    let starts = text
        .char_indices()
        .map(|(offset, _)| offset)
        .filter(|offset| !splits(text, *offset));
    starts
        .chain([text.len()])
        .tuple_windows()
        .map(|(start, end)| (start, &text[start..end]))
        .collect()
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    tokens(text)
        .into_iter()
        .map(|(_, token)| token)
        .filter(|token| token.starts_with(char::is_alphanumeric))
}

/// The different signs and spaces of a text, and then its runs of several.
pub fn separators(text: &str) -> Vec<&str> {
    let single = text
        .matches(|letter: char| !letter.is_alphanumeric())
        .unique()
        .take(12);
    let runs = text
        .split(char::is_alphanumeric)
        .filter(|run| (2..=4).contains(&run.chars().count()))
        .unique()
        .take(5);
    single.chain(runs).collect()
}

/// The classes of a text's tokens: `a 0-0` for `Room 12-3`.
pub fn shape(text: &str) -> String {
    text.chars().map(class).dedup().take(40).collect()
}

/// How unlike two texts look, from 0 to about 1.
pub fn shape_distance(a: &str, b: &str) -> f32 {
    let lengths = a.len().abs_diff(b.len()) as f32 / a.len().max(b.len()).max(1) as f32;
    1.0 - strsim::normalized_levenshtein(&shape(a), &shape(b)) as f32 + 0.1 * lengths
}

/// The length in bytes of what two texts start with alike, in any letter case.
pub fn common_start(a: &str, b: &str) -> usize {
    let same = |(x, y): &(char, char)| x == y || x.to_lowercase().eq(y.to_lowercase());
    a.chars()
        .zip(b.chars())
        .take_while(same)
        .map(|(letter, _)| letter.len_utf8())
        .sum()
}

/// The longest stretches of `text` that start a token there and in `output`, as byte ranges.
pub fn shared_stretches(text: &str, output: &str) -> Vec<(usize, usize)> {
    let starts = |text| {
        tokens(text)
            .into_iter()
            .filter(|(_, token)| token.starts_with(char::is_alphanumeric))
            .map(|(offset, _)| offset)
    };
    let targets: Vec<usize> = starts(output).take(24).collect();
    let stretch = |start: usize| {
        let length = targets
            .iter()
            .map(|target| common_start(&text[start..], &output[*target..]))
            .max()?;
        let whole = if start + length < text.len() && length < output.len() {
            text[start..start + length].trim_end().len()
        } else {
            length
        };
        (whole > 0).then_some((start, start + whole))
    };
    let mut stretches: Vec<(usize, usize)> = starts(text).take(600).filter_map(stretch).collect();
    stretches.dedup_by(|later, earlier| later.1 <= earlier.1);
    stretches.sort_by_key(|(start, end)| std::cmp::Reverse(end - start));
    stretches
}
