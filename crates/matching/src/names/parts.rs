//! Splits a person's name into its parts, each as it was typed.

use itertools::Itertools;

const TITLES: &str = "mr mrs ms miss mx dr doctor prof professor sir dame lord lady rev revd \
    reverend fr hon capt col sgt lt maj cllr rabbi herr frau mme mlle sra";
const SUFFIXES: &str = "jr jnr sr snr ii iii iv phd md esq dds mba cpa rn obe mbe cbe qc kc mp";
/// These belong to the last name that follows them.
const PARTICLES: &str =
    "van von de del della der den di da das do dos du la le ter ten al el bin binti ibn st mac zu";
/// Words that show a couple or an organisation.
const NO_PERSON: &str = "and & + und the of for ltd limited inc llc llp plc gmbh co corp company \
    corporation group trust bank school university college council club society association \
    foundation church services family";
const MOST_WORDS: usize = 10;

#[derive(Debug, Default, PartialEq)]
pub(crate) struct PersonName {
    pub title: String,
    pub first: String,
    pub middle: String,
    pub last: String,
    pub suffix: String,
}

fn is_among(word: &str, list: &str) -> bool {
    let word = word.replace('.', "");
    list.split(' ').any(|own| own.eq_ignore_ascii_case(&word))
}

/// Takes the suffixes off the end, as far as `least` words are left.
fn take_suffixes<'a>(words: &mut Vec<&'a str>, least: usize) -> Vec<&'a str> {
    let is_suffix = |word: &&&str| is_among(word, SUFFIXES);
    let count = words.iter().skip(least).rev().take_while(is_suffix).count();
    words.split_off(words.len() - count)
}

/// Takes the titles off the start, as far as `least` words are left.
fn take_titles<'a>(words: &mut Vec<&'a str>, least: usize) -> Vec<&'a str> {
    let most = words.len().saturating_sub(least);
    let is_title = |word: &&&str| is_among(word, TITLES);
    let count = words[..most].iter().take_while(is_title).count();
    words.drain(..count).collect()
}

/// Where the last name starts among words with no comma.
fn find_last_name(words: &[&str], has_title: bool) -> usize {
    let is_capitals = |word: &&str| {
        word.chars().filter(|c| c.is_uppercase()).count() > 2 && !word.contains(char::is_lowercase)
    };
    let capitals = words.iter().rev().copied().take_while(is_capitals).count();
    let mut start = words.len()
        - if capitals < words.len() {
            capitals.max(1)
        } else {
            1
        };
    // Al and Van are first names too, where nothing else could be.
    let least = usize::from(!has_title && words[0].starts_with(char::is_uppercase));
    while start > least && is_among(words[start - 1], PARTICLES) {
        start -= 1;
    }
    start
}

impl PersonName {
    /// `None` for a couple, an organisation or a single word.
    pub fn parse(text: &str) -> Option<PersonName> {
        let is_foreign = |c: char| c.is_numeric() || matches!(c, '@' | '/' | ';' | '&');
        let mut pieces: Vec<Vec<&str>> = (text.split(','))
            .map(|piece| piece.split_whitespace().collect_vec())
            .filter(|words| !words.is_empty())
            .collect();
        let words = || pieces.iter().flatten();
        if text.contains(is_foreign)
            || !(2..=MOST_WORDS).contains(&words().count())
            || words().any(|word| is_among(word, NO_PERSON) || !word.contains(char::is_alphabetic))
        {
            return None;
        }
        let is_suffixes = |words: &mut Vec<&str>| words.iter().all(|w| is_among(w, SUFFIXES));
        let mut suffixes = Vec::new();
        while let Some(more) = pieces.pop_if(is_suffixes) {
            suffixes.splice(..0, more);
        }
        let (titles, given, last) = match pieces.as_mut_slice() {
            [words] => {
                suffixes.splice(..0, take_suffixes(words, 2));
                // A remark in brackets at the end is no last name.
                words.last().filter(|word| !word.ends_with(')'))?;
                let titles = take_titles(words, 1);
                let last = words.split_off(find_last_name(words, !titles.is_empty()));
                (titles, words, last)
            }
            [last, given] => {
                suffixes.splice(
                    ..0,
                    [take_suffixes(last, 1), take_suffixes(given, 1)].concat(),
                );
                let titles = [take_titles(last, 1), take_titles(given, 0)].concat();
                (titles, given, last.clone())
            }
            _ => return None,
        };
        Some(PersonName {
            title: titles.join(" "),
            first: given.iter().take(1).join(" "),
            middle: given.iter().skip(1).join(" "),
            last: last.join(" "),
            suffix: suffixes.join(" "),
        })
    }

    pub fn into_parts(self) -> [String; 5] {
        [self.title, self.first, self.middle, self.last, self.suffix]
    }
}
