//! What the network is shown of a request: the pieces of its words, and clues from the tables.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use crate::names::{is_slip, key, name_words, singular, stem, strip_accents, value_key};
use crate::words::split_words;

/// A rare word's middle pieces say little, and each costs as much as a word.
const MOST_PIECES: usize = 4;
/// Names and values are looked for in stretches of up to this many words.
const LONGEST_NAME: usize = 8;

static PIECES: LazyLock<HashMap<&str, u32>> = LazyLock::new(|| {
    include_str!(concat!(env!("OUT_DIR"), "/pieces.txt"))
        .lines()
        .zip(0..)
        .collect()
});

/// What a column's cells stand for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Text,
    Numbers,
    Dates,
    YesNo,
}

/// The names that a request may use.
#[derive(Debug, Clone, Default)]
pub struct Names {
    tables: HashSet<String>,
    columns: HashMap<String, Holds>,
    /// The stems of the words in the names of columns.
    parts: HashSet<String>,
    values: HashSet<String>,
}

impl Names {
    pub fn add_table(&mut self, name: &str) {
        self.tables.insert(singular(&key(name)));
    }

    pub fn add_column(&mut self, name: &str, holds: Holds) {
        self.columns.entry(singular(&key(name))).or_insert(holds);
        self.parts
            .extend(name_words(name).iter().map(|word| stem(word)));
    }

    /// Takes a value's [`value_key`].
    pub fn add_value(&mut self, key: String) {
        self.values.insert(key);
    }
}

/// Something known of a word, beside its letters. Each is one bit.
#[derive(Clone, Copy)]
pub(crate) enum Clue {
    StartsColumn,
    InColumn,
    Numbers,
    Dates,
    YesNo,
    NearColumn,
    StartsValue,
    InValue,
    InTable,
    Capitalised,
    AllCapitals,
    NoSpaceBefore,
    StartsLine,
    HasDigit,
    SeveralTables,
    LaterPiece,
}

impl Clue {
    pub fn bit(self) -> u16 {
        1 << self as u16
    }
}

pub(crate) struct Input {
    pub words: Vec<Range<usize>>,
    /// With the marks of start and end around them.
    pub pieces: Vec<u32>,
    /// For each piece.
    pub clues: Vec<u16>,
    /// For each word, its pieces.
    pub pieces_of: Vec<Range<usize>>,
}

impl Input {
    pub fn new(text: &str, names: &Names) -> Input {
        let words = split_words(text);
        let (mut pieces, mut clues, mut pieces_of) = (vec![PIECES["[CLS]"]], vec![0], Vec::new());
        for (word, own) in words.iter().zip(find_clues(text, &words, names)) {
            let start = pieces.len();
            pieces.extend(split_pieces(&text[word.clone()]));
            clues.push(own);
            clues.resize(pieces.len(), own | Clue::LaterPiece.bit());
            pieces_of.push(start..pieces.len());
        }
        pieces.push(PIECES["[SEP]"]);
        clues.push(0);
        Input {
            words,
            pieces,
            clues,
            pieces_of,
        }
    }
}

/// WordPiece: the longest piece that the vocabulary has, again and again.
pub(crate) fn split_pieces(word: &str) -> Vec<u32> {
    let plain: String = strip_accents(word)
        .take(40)
        .flat_map(char::to_lowercase)
        .collect();
    let plain = plain.replace(['’', '‘'], "'").replace(['“', '”'], "\"");
    let mut pieces = Vec::new();
    for mut rest in plain.split('_').filter(|part| !part.is_empty()) {
        let mut prefix = "";
        while !rest.is_empty() {
            let mut ends = rest
                .char_indices()
                .map(|(at, letter)| at + letter.len_utf8())
                .rev();
            let found = ends.find_map(|end| {
                Some((
                    *PIECES.get(format!("{prefix}{}", &rest[..end]).as_str())?,
                    end,
                ))
            });
            let (piece, end) = found.unwrap_or((PIECES["[UNK]"], rest.len()));
            pieces.push(piece);
            (rest, prefix) = (&rest[end..], "##");
        }
    }
    if pieces.len() > MOST_PIECES {
        pieces.drain(MOST_PIECES - 1..pieces.len() - 1);
    }
    if pieces.is_empty() {
        pieces.push(PIECES["_"]);
    }
    pieces
}

fn find_clues(text: &str, words: &[Range<usize>], names: &Names) -> Vec<u16> {
    let mut clues: Vec<u16> = words
        .iter()
        .map(|word| spelling_clues(text, word, names))
        .collect();
    let column = |said: &str| {
        Some(match names.columns.get(&singular(&key(said)))? {
            Holds::Text => 0,
            Holds::Numbers => Clue::Numbers.bit(),
            Holds::Dates => Clue::Dates.bit(),
            Holds::YesNo => Clue::YesNo.bit(),
        })
    };
    let value = |said: &str| names.values.contains(&value_key(said)).then_some(0);
    let table = |said: &str| names.tables.contains(&singular(&key(said))).then_some(0);
    let mut mark = |find: &dyn Fn(&str) -> Option<u16>, first: Clue, later: Clue| {
        let is_sign = |at: usize| !text[words[at].clone()].contains(char::is_alphanumeric);
        let mut start = 0;
        while start < words.len() {
            let ends = (start..words.len().min(start + LONGEST_NAME)).rev();
            let found = ends
                .filter(|end| !is_sign(start) && !is_sign(*end))
                .find_map(|end| Some((end, find(&text[words[start].start..words[end].end])?)));
            if let Some((end, more)) = found {
                clues[start] |= first.bit() | more;
                clues[start + 1..=end]
                    .iter_mut()
                    .for_each(|clue| *clue |= later.bit() | more);
                start = end;
            }
            start += 1;
        }
    };
    mark(&column, Clue::StartsColumn, Clue::InColumn);
    mark(&value, Clue::StartsValue, Clue::InValue);
    mark(&table, Clue::InTable, Clue::InTable);
    clues
}

fn spelling_clues(text: &str, word: &Range<usize>, names: &Names) -> u16 {
    let (before, typed) = (&text[..word.start], &text[word.clone()]);
    let (plain, gap) = (key(typed), &before[before.trim_end().len()..]);
    let is_near = plain.len() > 2
        && (names.parts.contains(&stem(&plain))
            || names
                .parts
                .iter()
                .chain(names.columns.keys())
                .any(|known| is_slip(&plain, known, 5)));
    let clues = [
        (Clue::NearColumn, is_near),
        (Clue::Capitalised, typed.starts_with(char::is_uppercase)),
        (
            Clue::AllCapitals,
            typed.contains(char::is_uppercase) && !typed.contains(char::is_lowercase),
        ),
        (Clue::NoSpaceBefore, gap.is_empty() && !before.is_empty()),
        (Clue::StartsLine, gap.contains('\n')),
        (Clue::HasDigit, typed.contains(char::is_numeric)),
        (Clue::SeveralTables, names.tables.len() > 1),
    ];
    clues
        .iter()
        .filter(|(_, holds)| *holds)
        .map(|(clue, _)| clue.bit())
        .sum()
}
