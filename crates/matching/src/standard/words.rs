//! Finds keywords in a text, whatever its letter case, accents and spacing.

use std::cmp::Reverse;
use std::ops::Range;

use aho_corasick::AhoCorasick;
use itertools::Itertools;
use reins_script::Problem;
use reins_script::steps::KeywordFit;
use reins_script::wording::without_accents;

pub(super) struct Keywords {
    finder: AhoCorasick,
    /// The position of each among the keywords given, some of which were blank.
    positions: Vec<usize>,
}

/// A text in lower case, with no accents and single spaces.
struct Folded {
    text: String,
    /// For each byte, and for the end, where its letter starts in the text as typed.
    origins: Vec<usize>,
}

impl Folded {
    fn new(typed: &str) -> Folded {
        let (mut text, mut origins) = (String::new(), Vec::new());
        for (at, letter) in typed.char_indices() {
            match letter {
                _ if letter.is_whitespace() && text.ends_with(' ') => {}
                _ if letter.is_whitespace() => text.push(' '),
                '’' => text.push('\''),
                _ => {
                    let plain = without_accents(&typed[at..at + letter.len_utf8()]);
                    let lower = plain.chars().flat_map(char::to_lowercase);
                    text.extend(lower.map(|letter| if letter == 'ς' { 'σ' } else { letter }));
                }
            }
            origins.resize(text.len(), at);
        }
        origins.push(typed.len());
        Folded { text, origins }
    }

    fn letters_around(&self, at: usize) -> Option<(char, char)> {
        // Scripts from Thai on to Chinese put no spaces between words.
        let is_spaced = |letter: &char| {
            letter.is_alphanumeric()
                && !matches!(letter, '\u{e00}'..='\u{109f}' | '\u{2e80}'..='\u{9fff}')
        };
        let before = self.text[..at].chars().next_back().filter(is_spaced);
        before.zip(self.text[at..].chars().next().filter(is_spaced))
    }

    /// Banks run numbers and names together, as in 4021TESCO.
    fn starts_word(&self, at: usize) -> bool {
        self.letters_around(at)
            .is_none_or(|(before, after)| before.is_numeric() != after.is_numeric())
    }

    /// The “st” of 1st and the “s” of John's are no words.
    fn is_whole(&self, span: &Range<usize>) -> bool {
        let before = self.text[..span.start].strip_suffix('\'');
        self.letters_around(span.start).is_none()
            && self.letters_around(span.end).is_none()
            && !before.is_some_and(|before| before.ends_with(char::is_alphabetic))
    }
}

impl Keywords {
    pub fn new<'a>(keywords: impl Iterator<Item = &'a str>) -> Result<Keywords, Problem> {
        let folded = keywords.map(|keyword| Folded::new(keyword.trim()).text);
        let (positions, folded): (Vec<_>, Vec<_>) =
            (folded.enumerate().filter(|(_, word)| !word.is_empty())).unzip();
        let finder = AhoCorasick::new(folded)
            .map_err(|error| super::bad_step(format!("There are too many keywords: {error}.")))?;
        Ok(Keywords { finder, positions })
    }

    fn find(&self, cell: &Folded, fit: KeywordFit) -> impl Iterator<Item = (usize, Range<usize>)> {
        (self.finder.find_overlapping_iter(&cell.text))
            .map(|found| (self.positions[found.pattern().as_usize()], found.range()))
            .filter(move |(_, span)| match fit {
                KeywordFit::WordStart => cell.starts_word(span.start),
                KeywordFit::WholeWord => cell.is_whole(span),
                KeywordFit::Anywhere => true,
            })
    }

    /// The position of the first keyword that the cell holds.
    pub fn first_in(&self, cell: &str, fit: KeywordFit) -> Option<usize> {
        let cell = Folded::new(cell);
        self.find(&cell, fit).map(|(keyword, _)| keyword).min()
    }

    /// The cell with each whole keyword replaced, unless it holds none.
    pub fn replace<'a>(&self, cell: &str, with: impl Fn(usize) -> &'a str) -> Option<String> {
        let folded = Folded::new(cell);
        let found = (self.find(&folded, KeywordFit::WholeWord))
            .sorted_by_key(|(keyword, span)| (span.start, Reverse(span.end), *keyword));
        let (mut new, mut done) = (String::new(), 0);
        for (keyword, span) in found {
            let (start, end) = (folded.origins[span.start], folded.origins[span.end]);
            if start >= done {
                new.push_str(&cell[done..start]);
                new.push_str(with(keyword));
                done = end;
                // A word that is removed takes one of its spaces along.
                if with(keyword).is_empty() && new.ends_with(' ') {
                    new.pop();
                } else if new.is_empty() && cell[done..].starts_with(' ') {
                    done += 1;
                }
            }
        }
        (done > 0).then(|| new + &cell[done..])
    }
}
