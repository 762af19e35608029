//! The words that name a row of totals.

use std::iter::once;
use std::sync::LazyLock;

use reins_script::totals::{CERTAIN, LIKELY};

/// With fewer slots, many ordinary words would share one with a label.
const SLOT_BITS: usize = 16;
const LONGEST_LABEL: usize = 60;
/// What may stand around a label, as in `**Total:**`.
const AROUND: &[u8] = b" \t:.*_=>-";

/// These name a row of totals only if its number is the mean of the others.
const MEANS: &[&str] = &[
    "average",
    "mean",
    "durchschnitt",
    "mittelwert",
    "moyenne",
    "promedio",
    "média",
    "gemiddelde",
];
/// How a row for the whole begins, as in `All regions`.
const WHOLE: &[&str] = &[
    "all",
    "alle",
    "tous",
    "toutes",
    "todos",
    "todas",
    "tutti",
    "tutte",
    "combined",
    "ytd",
    "year to date",
    "full year",
    "balance due",
    "amount due",
    "t o t a l",
    "∑",
];

/// What a label says of its row.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    /// The row has no words.
    None,
    /// It is a total if it is the mean of the others.
    Mean,
    /// It is a total if it is their sum, and otherwise may be a note, as `All figures in tonnes` is.
    Whole,
    /// It is a total if it is their sum.
    Likely,
    Certain,
}

/// Knows how the labels of totals begin and end, to rule out nearly every cell at a glance.
pub struct LabelMatcher {
    edges: [bool; 1 << SLOT_BITS],
}

impl LabelMatcher {
    pub fn shared() -> &'static LabelMatcher {
        static MATCHER: LazyLock<LabelMatcher> = LazyLock::new(LabelMatcher::new);
        &MATCHER
    }

    fn new() -> LabelMatcher {
        let mut edges = [false; _];
        for word in [CERTAIN, LIKELY, MEANS, WHOLE].concat() {
            let capitalised = reins_script::wording::capitalised(word);
            let spellings = once(word.to_owned()).chain([word.to_uppercase(), capitalised]);
            let slots = spellings.filter_map(|word| hash_edges(word.as_bytes()));
            slots.flatten().for_each(|slot| edges[slot] = true);
        }
        LabelMatcher { edges }
    }

    #[inline(always)]
    pub fn read(&self, cell: &str) -> Option<Label> {
        if let [b'0'..=b'9', .., b'0'..=b'9'] = cell.as_bytes() {
            return None;
        }
        let label = strip(cell);
        let [start, end] = hash_edges(label.as_bytes())?;
        (self.edges[start] | self.edges[end] && label.len() <= LONGEST_LABEL)
            .then(|| read_label(label))?
    }
}

#[inline(always)]
fn strip(cell: &str) -> &str {
    let is_around = |byte: &u8| *byte < b'A' && AROUND.contains(byte) || *byte == b'_';
    let cell = &cell[cell.bytes().take_while(is_around).count()..];
    &cell[..cell.len() - cell.bytes().rev().take_while(is_around).count()]
}

#[inline(always)]
fn hash_edges(text: &[u8]) -> Option<[usize; 2]> {
    let slot = |[a, b, c]: [u8; 3], side: u8| {
        let letters = u32::from_le_bytes([a, b, c, side]) | 0x20_2020;
        (letters.wrapping_mul(0x9e37_79b1) >> (32 - SLOT_BITS)) as usize
    };
    Some([slot(*text.first_chunk()?, 0), slot(*text.last_chunk()?, 1)])
}

pub fn speaks_of_total(label: &str) -> bool {
    read_label(label).is_some_and(|label| label != Label::Whole)
}

fn read_label(label: &str) -> Option<Label> {
    let label = strip(label).to_lowercase();
    // Chinese, Japanese and Thai put no space between words.
    let is_break = |word: &str, next: Option<char>| {
        next.is_none_or(|next| {
            " :,(-*/.".contains(next)
                || word
                    .chars()
                    .any(|own| own >= '\u{e00}' && !own.is_lowercase())
        })
    };
    let begins = |word: &&str| {
        label
            .strip_prefix(*word)
            .is_some_and(|rest| is_break(word, rest.chars().next()))
    };
    let ends = |word: &&str| {
        label
            .strip_suffix(*word)
            .is_some_and(|rest| is_break(word, rest.chars().next_back()))
    };
    let is_edge = |word: &&str| begins(word) || ends(word);
    if CERTAIN.iter().any(is_edge) || LIKELY.contains(&label.as_str()) {
        Some(Label::Certain)
    } else if LIKELY.iter().any(is_edge) {
        Some(Label::Likely)
    } else if WHOLE.iter().any(begins) {
        Some(Label::Whole)
    } else {
        MEANS.contains(&label.as_str()).then_some(Label::Mean)
    }
}
