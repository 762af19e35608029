//! Keeps cells from a model or an assistant that may not see them. A cell can become a name, as in
//! a pivot, or stand in a sentence, so only what is known to come from elsewhere is shown.

mod mask;
mod names;

use itertools::Itertools;

pub(crate) use mask::Mask;
pub use names::GivenNames;

fn split_words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// In small letters, with a space on both sides of each word, so that `contains` finds whole words.
pub(crate) fn pad_words(text: &str) -> String {
    format!(" {} ", split_words(text).join(" "))
}
