//! Links words to the tables, columns and cell values that they may name.

use itertools::Itertools;

use crate::lexicon::{LEXICON, is_slip};
use crate::profile::Profile;
use crate::scope::{Scope, Sheet};
use crate::token::{key, singular, stem, words};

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

#[derive(Debug, Clone, Copy)]
pub(crate) struct Link {
    pub sheet: usize,
    pub column: usize,
    pub fit: Fit,
}

/// A value of a column, in each of its spellings.
#[derive(Debug, Clone)]
pub(crate) struct Held {
    pub sheet: usize,
    pub column: usize,
    pub spellings: Vec<String>,
    /// The words are the whole value, not a part of it or a slip.
    pub whole: bool,
}

/// The effort of comparing words with one column.
const LOOK: usize = 10;

/// Words that a name may leave out or add.
const JOINING: &[&str] = &["of", "the", "in", "on", "at", "per", "a", "to", "is", "has"];
/// Words that may follow a name without naming something else, as in "phone number".
const GENERIC: &[&str] = &[
    "nam", "number", "count", "amount", "cod", "level", "address", "addres", "dat", "scor", "typ",
    "status", "statu",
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
            abbreviations: LEXICON.abbreviations(stem),
            synonyms: LEXICON.synonyms(stem),
        }
    }

    /// How well it stands for a word of a column's name.
    fn fit(&self, own: &String, known: bool, column: &Profile) -> Option<Fit> {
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
        let is_clipping = !known
            && column.words.len() > 1
            && !said_less
            && own.len() > 3
            && ending.is_some_and(|ending| ending.len() > 3);
        match () {
            () if ending == Some("") => Some(Fit::Inflected),
            () if self.abbreviations.contains(own)
                || derived && (!known || said_less)
                || !known && (clipped || is_slip(said, own, 5)) =>
            {
                Some(Fit::Respelt)
            }
            () => (is_clipping || self.synonyms.contains(own)).then_some(Fit::Synonym),
        }
    }
}

fn each_column(scope: &Scope) -> impl Iterator<Item = (usize, usize, &Profile)> {
    scope.effort.spend(
        LOOK * scope
            .sheets
            .iter()
            .map(|sheet| sheet.columns.len())
            .sum::<usize>(),
    );
    scope.sheets.iter().enumerate().flat_map(|(at, sheet)| {
        sheet
            .columns
            .iter()
            .enumerate()
            .map(move |(index, column)| (at, index, column.as_ref()))
    })
}

/// The columns whose names have the very same letters and digits.
pub(crate) fn exact_columns(said: &str, scope: &Scope) -> Vec<Link> {
    let whole = key(said);
    let named = each_column(scope).filter(|(.., profile)| is_exact(said, &whole, profile));
    named
        .map(|(sheet, column, _)| Link {
            sheet,
            column,
            fit: Fit::Exact,
        })
        .collect()
}

fn is_exact(said: &str, key: &str, column: &Profile) -> bool {
    key == column.key && (!key.is_empty() || said == column.name.trim())
}

/// The columns that words may name, the best first. `known` says that the words are in the
/// vocabulary, and so are no slip or clipping.
pub(crate) fn columns(said: &str, known: bool, scope: &Scope) -> Vec<Link> {
    let (whole, parts) = (key(said), words(said).join(" "));
    let stems: Vec<String> = LEXICON.usual(&parts).split(' ').map(stem).collect();
    let (one, each) = (
        singular(&whole),
        stems.iter().map(|stem| Said::new(stem)).collect_vec(),
    );
    let fit = |column: &Profile| match () {
        () if is_exact(said, &whole, column) => Some(Fit::Exact),
        () if whole.is_empty() => None,
        () if stems == column.words || one == column.singular && whole.len() > 2 => {
            Some(Fit::Inflected)
        }
        () if !known
            && is_slip(&whole, &column.key, 5)
            && column.words.iter().all(|word| word.len() > 2) =>
        {
            Some(Fit::Respelt)
        }
        () => word_by_word(&each, known, column).or((stems == ["dat"]
            && known
            && !whole.ends_with("ed")
            && column.is_date())
        .then_some(Fit::PartSynonym)),
    };
    let mut links: Vec<Link> = each_column(scope)
        .filter_map(|(sheet, column, profile)| {
            Some(Link {
                sheet,
                column,
                fit: fit(profile)?,
            })
        })
        .collect();
    // "date" is all that counts of dateIn, but not beside a dateOut.
    let contested = links
        .iter()
        .filter(|link| link.fit == Fit::Part)
        .map(|link| link.sheet)
        .dedup()
        .collect_vec();
    for link in links
        .iter_mut()
        .filter(|link| link.fit != Fit::Exact && contested.contains(&link.sheet))
    {
        if scope.sheets[link.sheet].columns[link.column].words.len() > stems.len() {
            link.fit = link.fit.max(Fit::Part);
        }
    }
    links.sort_by_key(|link| link.fit);
    links
}

fn word_by_word(said: &[Said<'_>], known: bool, column: &Profile) -> Option<Fit> {
    let first = said.first()?;
    column
        .words
        .iter()
        .find_map(|own| first.fit(own, known, column))?;
    let joins = |word: &str| JOINING.contains(&word);
    let mut left: Vec<&String> = column.words.iter().collect();
    let (mut worst, mut last_place) = (Fit::Inflected, 0);
    for (index, one) in said.iter().enumerate() {
        let (word, is_first, is_last) = (one.stem, index == 0, index + 1 == said.len());
        let best = left
            .iter()
            .enumerate()
            .filter_map(|(at, own)| Some((one.fit(own, known, column)?, at)))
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
            None if is_last && !is_first && left.is_empty() && suits(word, column) => {}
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

pub(crate) fn values(said: &str, scope: &Scope) -> Vec<Held> {
    let key = crate::profile::value_key(said);
    let held = |(sheet, column, profile): (usize, usize, &Profile)| {
        Some(Held {
            sheet,
            column,
            spellings: profile.values.get(&key)?.clone(),
            whole: true,
        })
    };
    each_column(scope).filter_map(held).collect()
}

/// The one value of a column that has this word in it, or that it is a slip for.
pub(crate) fn near_values(said: &str, scope: &Scope) -> Vec<Held> {
    let word = singular(&key(said));
    let same = LEXICON.same_values(&stem(&word));
    let held = |(sheet, column, profile): (usize, usize, &Profile)| {
        let has_word = |spelling: &String| {
            spelling.split_whitespace().count() <= 3
                && words(spelling).iter().any(|own| singular(own) == word)
        };
        let fits = |(key, spellings): &(&String, &Vec<String>)| {
            is_slip(&word, key, 5)
                || !same.is_empty() && same.contains(&stem(key))
                || key.contains(&word) && word.len() > 2 && spellings.iter().any(has_word)
        };
        scope.effort.spend(LOOK * profile.values.len());
        let (_, spellings) = profile.values.iter().filter(fits).exactly_one().ok()?;
        profile.exhaustive.then(|| Held {
            sheet,
            column,
            spellings: spellings.clone(),
            whole: false,
        })
    };
    each_column(scope).filter_map(held).collect()
}

/// The tables named in full, or else those that have these words in their name.
pub(crate) fn tables(said: &str, known: bool, scope: &Scope) -> Vec<usize> {
    let (whole, said) = (
        singular(&key(said)),
        words(said).iter().map(|word| singular(word)).collect_vec(),
    );
    let position = |word: &str| {
        [["1", "first"], ["2", "second"], ["3", "third"]]
            .iter()
            .position(|ways| ways.contains(&word))
    };
    if let [a, b] = &said[..]
        && let Some(position) = [(a, b), (b, a)]
            .into_iter()
            .filter(|(noun, _)| ["table", "file", "sheet"].contains(&noun.as_str()))
            .find_map(|(_, place)| position(place))
        && !a.starts_with(char::is_numeric)
        && scope.sheets.iter().all(|sheet| key(&sheet.name) != whole)
    {
        return (position..scope.sheets.len()).take(1).collect();
    }
    let in_full = |sheet: &Sheet| {
        let name = singular(&key(&sheet.name));
        !whole.is_empty()
            && (name == whole
                || whole.ends_with("ed") && stem(&name) == stem(&whole)
                || !known && is_slip(&whole, &name, 6))
    };
    let in_part = |sheet: &Sheet| {
        let own = words(&sheet.name)
            .iter()
            .map(|word| singular(word))
            .collect_vec();
        sheet.sources.iter().all(|source| *source == sheet.name)
            && !said.is_empty()
            && said.iter().all(|word| {
                own.iter().any(|own| {
                    own == word || LEXICON.abbreviations(&stem(word)).contains(&stem(own))
                }) && !JOINING.contains(&word.as_str())
            })
    };
    let such = |fits: &dyn Fn(&Sheet) -> bool| {
        scope
            .sheets
            .iter()
            .positions(|sheet| fits(sheet))
            .collect_vec()
    };
    Some(such(&in_full))
        .filter(|found| !found.is_empty())
        .unwrap_or_else(|| such(&in_part))
}
