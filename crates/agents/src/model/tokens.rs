//! How many tokens a text takes. Each model has its own tokeniser, so nothing here is exact.

/// Close to SmolLM2's count, which spends a token on each digit and on most signs. Large models take fewer.
pub fn estimate_tokens(text: &str) -> usize {
    let class = |byte: &u8| {
        (
            byte.is_ascii_alphabetic(),
            byte.is_ascii_punctuation(),
            *byte == b' ',
        )
    };
    let cost = |run: &[u8]| match class(&run[0]) {
        (true, ..) if run.iter().all(u8::is_ascii_uppercase) => run.len().div_ceil(3),
        (true, ..) => run.len().div_ceil(7),
        (_, true, _) => run.len().div_ceil(2),
        (.., true) => usize::from(run.len() > 1),
        _ => run.len(),
    };
    let runs = text.as_bytes().chunk_by(|a, b| class(a) == class(b));
    runs.map(cost).sum()
}

/// No tokeniser takes fewer, because a token does not span two words.
pub(super) fn fewest_tokens(text: &str) -> usize {
    text.split_whitespace().count()
}
