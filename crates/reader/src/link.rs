//! Links words to the tables, columns and cell values that they may name.

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::names::{is_slip, key, name_words, singular, stem};

use crate::lexicon::LEXICON;
use crate::profile::Profile;
use crate::scope::{Scope, Sheet};

/// How well words name a column, best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Exact,
    /// With another ending, such as a plural.
    Inflected,
    /// With an abbreviation or a slip.
    Respelt,
    /// Some of the name's words.
    Part,
    Synonym,
    PartSynonym,
}

/// Words that a name may leave out or add.
const JOINING: &[&str] = &["of", "the", "in", "on", "at", "per", "a", "to", "is", "has"];
/// Words that may follow a name without naming something else, as in "phone number".
const GENERIC: &[&str] = &[
    "nam", "number", "count", "amount", "cod", "level", "address", "addres", "dat", "scor", "typ",
    "status", "statu", "column", "col", "field", "valu", "figur", "cel", "entri", "reading",
    "read", "data",
];
/// Endings that make one word of another, as "smoker" of "smoke".
const DERIVED: &[&str] = &[
    "er", "r", "or", "al", "ion", "ation", "ment", "anc", "enc", "i", "t", "ur", "ship", "ant",
    "ent", "li",
];

/// The stem of a word that was said, with what the vocabulary has for it.
struct Said<'a> {
    stem: &'a str,
    abbreviations: &'static [String],
    synonyms: &'static [String],
}

impl Said<'_> {
    fn new(stem: &str) -> Said<'_> {
        Said {
            stem,
            abbreviations: LEXICON.abbreviations.of(stem),
            synonyms: LEXICON.synonyms.of(stem),
        }
    }

    /// How well it stands for a word of a column's name.
    fn fit(&self, own: &String, column: &Profile) -> Option<Fit> {
        let said = self.stem;
        let (short, long) = if said.len() < own.len() {
            (said, own.as_str())
        } else {
            (own.as_str(), said)
        };
        let ending = long.strip_prefix(short);
        let derived = short.len() >= 4 && ending.is_some_and(|ending| DERIVED.contains(&ending));
        let said_less = short.len() == said.len();
        let clipped = short.len() >= 3 && ending.is_some() && said_less;
        let is_clipping = column.words.len() > 1
            && !said_less
            && own.len() > 3
            && ending.is_some_and(|ending| ending.len() > 3);
        match () {
            () if ending == Some("") => Some(Fit::Inflected),
            () if self.abbreviations.contains(own)
                || derived
                || clipped
                || is_slip(said, own, 5) =>
            {
                Some(Fit::Respelt)
            }
            () => (is_clipping || self.synonyms.contains(own)).then_some(Fit::Synonym),
        }
    }
}

/// The columns that words may name, the best first.
pub(crate) fn columns(said: &str, sheet: &Sheet) -> Vec<(Fit, Rc<Profile>)> {
    let (whole, stems) = (key(said), LEXICON.stems(said));
    let (one, each) = (
        singular(&whole),
        stems.iter().map(|stem| Said::new(stem)).collect_vec(),
    );
    let fit = |column: &Profile| match () {
        () if whole == column.key && (!whole.is_empty() || said == column.name.trim()) => {
            Some(Fit::Exact)
        }
        () if whole.is_empty() => None,
        () if stems == column.words || one == column.singular && whole.len() > 2 => {
            Some(Fit::Inflected)
        }
        () if is_slip(&whole, &column.key, 5) && column.words.iter().all(|word| word.len() > 2) => {
            Some(Fit::Respelt)
        }
        () => word_by_word(&each, column)
            .or((stems == ["dat"] && column.is_date()).then_some(Fit::PartSynonym)),
    };
    let mut links = sheet
        .columns
        .iter()
        .filter_map(|column| Some((fit(column)?, Rc::clone(column))))
        .collect_vec();
    // "date" is all that counts of dateIn, but not beside a dateOut.
    if links.iter().any(|(fit, _)| *fit == Fit::Part) {
        for (fit, column) in &mut links {
            if *fit != Fit::Exact && column.words.len() > stems.len() {
                *fit = Fit::Part.max(*fit);
            }
        }
    }
    // Of names that differ only in their signs or capitals, the very one comes first.
    if links.iter().any(|(_, column)| column.name == said) {
        links.retain(|(fit, column)| *fit != Fit::Exact || column.name == said);
    }
    links.sort_by_key(|(fit, _)| *fit);
    links
}

fn word_by_word(said: &[Said<'_>], column: &Profile) -> Option<Fit> {
    let first = said.first()?;
    column.words.iter().find_map(|own| first.fit(own, column))?;
    let joins = |word: &str| JOINING.contains(&word);
    let mut left: Vec<&String> = column.words.iter().collect();
    let (mut worst, mut last_place) = (Fit::Inflected, 0);
    for (index, one) in said.iter().enumerate() {
        let (word, is_first, is_last) = (one.stem, index == 0, index + 1 == said.len());
        let best = left
            .iter()
            .enumerate()
            .filter_map(|(at, own)| Some((one.fit(own, column)?, at)))
            .min();
        match best {
            Some(_) if joins(word) && (is_first || is_last && left.len() > 1) => return None,
            Some((fit, at)) => {
                // "date of order" is order_date, but "number of orders" is not order_number.
                let place = column
                    .words
                    .iter()
                    .position(|own| own == left[at])
                    .unwrap_or(0);
                if place < last_place
                    && (!said.iter().any(|word| joins(word.stem))
                        || ["number", "no", "count", "total", "sum"].contains(&first.stem))
                {
                    return None;
                }
                (worst, last_place) = (worst.max(fit), place);
                left.remove(at);
            }
            None if ["of", "the"].contains(&word) && !is_first && !is_last => {}
            None if is_last && !is_first && suits(word, column) => {}
            None => return None,
        }
    }
    let whole = left.iter().all(|word| joins(word));
    let telling =
        said.len() > 1 || first.stem.len() > 1 || first.stem.chars().all(char::is_alphabetic);
    match worst {
        _ if !telling => None,
        _ if whole => Some(worst),
        Fit::Synonym => Some(Fit::PartSynonym),
        _ => Some(Fit::Part),
    }
}

/// Whether a generic word can follow the column's name: "page count", but not "status count".
fn suits(word: &str, column: &Profile) -> bool {
    match word {
        "count" | "amount" | "scor" => column.is_number(),
        "dat" => column.is_date(),
        "nam" => column.is_text(),
        _ => GENERIC.contains(&word),
    }
}

/// The spellings of the one value of a column that has this word in it, or that it is a slip for.
pub(crate) fn near_value<'a>(said: &str, column: &'a Profile) -> Option<&'a Vec<String>> {
    let word = singular(&key(said));
    let (stemmed, same) = (stem(&word), LEXICON.values.of(&stem(&word)));
    let is_respelt = |own: &str| {
        is_slip(&word, own, 4)
            || word.len() > 2 && stem(own) == stemmed
            || same.contains(&stem(own))
    };
    let has_word = |spelling: &String| {
        spelling.split_whitespace().count() <= 3
            && name_words(spelling).iter().any(|own| singular(own) == word)
    };
    let respelt = column
        .values
        .iter()
        .filter(|(own, _)| is_respelt(own))
        .exactly_one()
        .ok();
    let within = || {
        let holds = |(own, spellings): &(&String, &Vec<String>)| {
            word.len() > 2 && own.contains(&word) && spellings.iter().any(has_word)
        };
        column.values.iter().filter(holds).exactly_one().ok()
    };
    respelt
        .or_else(within)
        .filter(|_| column.exhaustive)
        .map(|(_, spellings)| spellings)
}

/// The tables named in full, or else those that have these words in their name.
pub(crate) fn tables(said: &str, scope: &Scope) -> Vec<Rc<Sheet>> {
    const NOUNS: [&str; 6] = ["table", "file", "sheet", "list", "tab", "one"];
    let singulars = |name: &str| {
        name_words(name)
            .iter()
            .map(|word| singular(word))
            .collect_vec()
    };
    let (whole, mut words) = (singular(&key(said)), singulars(said));
    words.retain(|word| !NOUNS.contains(&word.as_str()) && !JOINING.contains(&word.as_str()));
    let in_full = |sheet: &Sheet| {
        let name = singular(&key(&sheet.name));
        !whole.is_empty()
            && (name == whole || stem(&name) == stem(&whole) || is_slip(&whole, &name, 5))
    };
    let shares = |sheet: &Sheet, word: &String| {
        let is_same = |own: &String| {
            own == word || LEXICON.abbreviations.of(&stem(word)).contains(&stem(own))
        };
        sheet.sources.iter().all(|source| *source == sheet.name)
            && singulars(&sheet.name).iter().any(is_same)
    };
    let in_part = |sheet: &Sheet| !words.is_empty() && words.iter().all(|word| shares(sheet, word));
    let by_place = |sheet: &Sheet| {
        let place = words
            .iter()
            .exactly_one()
            .ok()
            .and_then(|word| crate::literal::ordinal(word));
        place.is_some_and(|place| scope.position(&sheet.name).map(|at| at + 1) == Some(place))
    };
    let in_some = |sheet: &Sheet| words.iter().any(|word| shares(sheet, word));
    let ways: [&dyn Fn(&Sheet) -> bool; 4] = [&in_full, &in_part, &by_place, &in_some];
    let found = ways.map(|fits| {
        scope
            .sheets
            .iter()
            .filter(|sheet| fits(sheet))
            .cloned()
            .collect_vec()
    });
    found
        .into_iter()
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}
