//! Groups tokens into terms: the longest phrases that mean something, each with all that it can mean.

use std::ops::Range;

use itertools::Itertools;
use rust_decimal::Decimal;

use crate::lexicon::{Entry, LEXICON};
use crate::link::{self, Fit, Held, Link};
use crate::scope::Scope;
use crate::sense::Sense::{self, *};
use crate::token::{Literal, Token, key, month};

const LONGEST_PHRASE: usize = 12;

#[derive(Debug, Clone, Default)]
pub(crate) struct Term {
    pub tokens: Range<usize>,
    /// Its place in the request, in bytes.
    pub span: Range<usize>,
    pub text: String,
    pub word: String,
    pub glued: bool,
    pub mark: bool,
    pub entry: Entry,
    /// The best first.
    pub columns: Vec<Link>,
    pub values: Vec<Held>,
    pub tables: Vec<usize>,
    pub role: Role,
}

/// How much a term matters, judging by the phrase that it stands in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Request,
    /// Part of a statement that leads up to the request: "the names are a mess".
    Remark,
    /// Part of an example or a restatement: "so 8% becomes 0.08".
    Example,
    /// Part of a reason, or of an example in brackets.
    Aside,
}

impl Term {
    pub fn is(&self, sense: Sense) -> bool {
        self.entry.senses.contains(&sense)
    }

    pub fn is_any(&self, senses: &[Sense]) -> bool {
        senses.iter().any(|sense| self.is(*sense))
    }

    pub fn literal(&self) -> Option<&Literal> {
        self.entry.literal.as_ref()
    }

    pub fn number(&self) -> Option<Decimal> {
        match self.literal()? {
            Literal::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn is_quoted(&self) -> bool {
        self.literal() == Some(&Literal::Quoted)
    }

    pub fn is_capitalised(&self) -> bool {
        self.text.starts_with(char::is_uppercase)
    }

    pub fn is_plural(&self) -> bool {
        crate::token::singular(&self.word) != self.word
    }

    /// A word that holds a sentence together, and is hardly ever a name.
    pub fn is_grammar(&self) -> bool {
        self.mark
            || self.is_any(&[
                Article, And, Or, But, Then, Where, If, With, To, As, By, Of, In, On, For, At,
                Origin, Is, Has, It, Not, Speaker, Each, All, Any, Only, Also, Than, Should, Else,
                Per, Except, Without,
            ])
    }

    pub fn is_unknown(&self) -> bool {
        !self.mark && !self.means_something()
    }

    fn means_something(&self) -> bool {
        !self.entry.senses.is_empty()
            || self.literal().is_some()
            || self.entry.character.is_some()
            || !self.columns.is_empty()
            || !self.values.is_empty()
            || !self.tables.is_empty()
    }
}

pub(crate) fn terms(request: &str, tokens: &[Token], from: usize, scope: &Scope) -> Vec<Term> {
    terms_within(request, tokens, from, usize::MAX, scope)
}

/// The terms of the next few sentences, which is as far as one clause can reach.
pub(crate) fn next_terms(request: &str, tokens: &[Token], from: usize, scope: &Scope) -> Vec<Term> {
    // "Then" parts the keys of a sort too, so it counts only before an order.
    let end = |(at, pair): (usize, &[Token])| match pair[0].word.as_str() {
        "." | ";" => Some(at + 1),
        "then" if tokens[from + at.saturating_sub(1)].word == "," => {
            LEXICON.entry(&pair[1].word)?.action.then_some(at)
        }
        _ => None,
    };
    let ends = tokens[from..].windows(2).enumerate().filter_map(end);
    let reach = ends.skip(2).find(|end| *end > 40).unwrap_or(usize::MAX);
    terms_within(request, tokens, from, reach, scope)
}

fn terms_within(
    request: &str,
    tokens: &[Token],
    from: usize,
    reach: usize,
    scope: &Scope,
) -> Vec<Term> {
    let mut terms = Vec::new();
    let mut start = from;
    while start < tokens.len().min(from.saturating_add(reach)) {
        let longest = (start + 2..=tokens.len().min(start + LONGEST_PHRASE)).rev();
        let mut phrases = longest.filter_map(|end| phrase(request, tokens, start..end, scope));
        let mut term = phrases
            .find(|term| !hides_name(term, request, tokens, scope))
            .unwrap_or_else(|| single(&tokens[start], start, scope));
        start = term.tokens.end;
        settle(&mut term, terms.last(), tokens.get(start));
        terms.push(term);
    }
    crate::remark::mark(&mut terms);
    terms
}

/// Gives the few words whose sense depends on their neighbours the one that they have here.
fn settle(term: &mut Term, last: Option<&Term>, next: Option<&Token>) {
    let opens = last.is_none_or(|last| last.mark || last.is(And));
    let is_order = |next: &Token| {
        next.word == "," && last.is_none()
            || LEXICON
                .entry(&next.word)
                .is_some_and(|next| next.action || next.senses.contains(&Make))
    };
    let has_number = last.is_some_and(|last| last.literal().is_some())
        || next.is_some_and(|next| next.literal.is_some());
    match term.word.as_str() {
        "then" if last.is_some_and(|last| last.is_any(&[Above, Below]) && !last.is(Filler)) => {
            term.entry.senses = vec![Than]
        }
        "first" | "second" | "third" | "last" if opens && next.is_some_and(is_order) => {
            term.entry = Entry {
                senses: vec![Then],
                light: true,
                ..Entry::default()
            };
            term.columns.clear();
        }
        "may" if has_number || term.is_capitalised() && !opens => term.entry = Entry::default(),
        // In "rename it to Requested" a polite word is a name.
        _ if term.entry.senses == [Filler]
            && term.is_capitalised()
            && term.tokens.len() == 1
            && last.is_some_and(|last| last.is_any(&[To, As, Called, With])) =>
        {
            term.entry = Entry::default()
        }
        // "For our Leeds shop" gives no reason.
        "for my" | "for our"
            if next.is_some_and(|next| next.text.starts_with(char::is_uppercase)) =>
        {
            term.entry = Entry {
                senses: vec![For],
                light: true,
                ..Entry::default()
            };
        }
        _ => {}
    }
}

fn phrase(request: &str, all: &[Token], range: Range<usize>, scope: &Scope) -> Option<Term> {
    let tokens = &all[range.clone()];
    if tokens
        .iter()
        .any(|token| token.literal == Some(Literal::Quoted) || token.text == "\n")
    {
        return None;
    }
    let span = tokens.first()?.span.start..tokens.last()?.span.end;
    let (text, word) = (
        &request[span.clone()],
        tokens.iter().map(|token| &token.word).join(" "),
    );
    let entry = LEXICON.entry(&word).cloned().unwrap_or_default();
    let mut term = Term {
        tokens: range,
        span,
        text: text.to_owned(),
        glued: tokens[0].glued,
        word,
        entry,
        ..Term::default()
    };
    // Punctuation must be as the name has it, or "a, b" would be the column ab.
    let plain = !tokens.iter().any(Token::is_mark);
    let marks = |text: &str| {
        text.chars()
            .filter(|c| !c.is_alphanumeric() && !c.is_whitespace())
            .collect::<String>()
    };
    let agrees = |name: &str| plain || marks(name) == marks(text);
    let known = tokens
        .iter()
        .all(|token| LEXICON.entry(&token.word).is_some());
    term.columns = if plain && tokens.len() <= 5 {
        link::columns(
            text,
            known || tokens.len() > 2 || tokens.iter().any(|token| token.word.len() < 3),
            scope,
        )
    } else {
        link::exact_columns(text, scope)
    };
    term.columns
        .retain(|link| agrees(&scope.sheets[link.sheet].columns[link.column].name));
    term.values = link::values(text, scope)
        .into_iter()
        .filter(|held| held.spellings.iter().any(|spelling| agrees(spelling)))
        .collect();
    if tokens.iter().all(|token| token.word.len() == 1) && plain {
        term.values.retain(|held| {
            held.spellings
                .iter()
                .any(|spelling| spelling.len() == text.len())
        });
    }
    term.tables = link::tables(text, true, scope)
        .into_iter()
        .filter(|sheet| agrees(&scope.sheets[*sheet].name))
        .collect();
    term.means_something().then_some(term)
}

/// "in order" must not take the first word of "order date".
fn hides_name(term: &Term, request: &str, tokens: &[Token], scope: &Scope) -> bool {
    if !term.columns.is_empty() || !term.values.is_empty() {
        return false;
    }
    let (last, end) = (term.tokens.end - 1, term.tokens.end);
    // What "has to go first" is not removed.
    let next = tokens.get(end).and_then(|next| LEXICON.entry(&next.word));
    if term.word.ends_with(" go")
        && next.is_some_and(|next| {
            next.senses.iter().any(|sense| {
                [In, To, At, On, Before, After, First, Last, Between, Next].contains(sense)
            }) || tokens[end].word == "right"
        })
    {
        return true;
    }
    // In "above 50 or below 10" a second limit follows.
    let has_limit = tokens.get(end).is_some_and(|next| {
        next.word == "than"
            || next
                .literal
                .as_ref()
                .is_some_and(|literal| *literal != Literal::Quoted)
            || month(&next.word).is_some()
    });
    if term.is_any(&[OrMore, OrLess, OrOlder, OrYounger]) && has_limit {
        return true;
    }
    // "It doesn't need to be exact" wants nothing removed, and "weight by site" is not "weighted by".
    let first = &tokens[term.tokens.start];
    let is_bent = !LEXICON.lists(&term.word)
        && !term.entry.senses.is_empty()
        && link::columns(&first.text, true, scope)
            .iter()
            .any(|link| link.fit <= Fit::Part);
    if is_bent
        || term.is(Remove)
            && tokens.get(end).is_some_and(|next| next.word == "to")
            && (term.word.ends_with("need") || term.word.ends_with("want"))
    {
        return true;
    }
    let names = |text: &str| {
        link::columns(text, true, scope)
            .iter()
            .any(|link| link.fit <= Fit::Inflected)
    };
    let reaches = tokens.get(end).is_some_and(|next| {
        !next.is_mark() && names(&request[tokens[last].span.start..next.span.end])
    });
    let is_column =
        |token: &Token| token.word.len() > 3 && !link::exact_columns(&token.text, scope).is_empty();
    reaches
        || term.is_any(&[Running, Plus, Reason])
            && tokens[term.tokens.clone()].iter().any(is_column)
}

fn single(token: &Token, index: usize, scope: &Scope) -> Term {
    let quoted = token.literal == Some(Literal::Quoted);
    let entry = LEXICON
        .entry(&token.word)
        .filter(|_| !quoted)
        .cloned()
        .unwrap_or_default();
    let known = !entry.senses.is_empty()
        || entry.literal.is_some()
        || token.literal.is_some()
        || month(&token.word).is_some();
    let mut term = Term {
        tokens: index..index + 1,
        span: token.span.clone(),
        text: token.text.clone(),
        word: token.word.clone(),
        glued: token.glued,
        mark: token.is_mark(),
        entry: Entry {
            literal: token.literal.clone().or(entry.literal.clone()),
            ..entry
        },
        columns: link::columns(&token.text, known, scope),
        values: link::values(&token.text, scope),
        tables: link::tables(&token.text, known, scope),
        role: Role::Request,
    };
    weigh_links(&mut term, token, scope);

    if quoted {
        term.columns.retain(|link| link.fit <= Fit::Respelt);
    }
    if term.is_unknown() {
        term.values = link::near_values(&token.text, scope);
    }
    if term.is_unknown()
        && let Some(entry) = LEXICON.misspelt(&token.word)
    {
        term.entry = entry.clone();
    }
    term
}

/// Decides between a word's senses and the columns that it resembles.
fn weigh_links(term: &mut Term, token: &Token, scope: &Scope) {
    let quoted = token.literal == Some(Literal::Quoted);
    // "Themes" is no form of "them", and "joined" is a column before it is the joined table.
    let is_column = term
        .columns
        .first()
        .is_some_and(|link| link.fit <= Fit::Inflected);
    if is_column
        && term.is_grammar()
        && (!LEXICON.lists(&token.word) || token.word.ends_with("ed") && term.is(It))
    {
        term.entry = Entry::default();
    }
    if term.is_grammar() || term.literal().is_some() && !quoted {
        keep_plain_links(term);
    }
    // A column called building has nothing to do with "build".
    if !LEXICON.lists(&token.word)
        && !quoted
        && term.columns.iter().any(|link| {
            link.fit == Fit::Exact
                || link.fit <= Fit::Part
                    && !token.word.ends_with("ed")
                    && !token.word.ends_with("ing")
                    && !token.word.ends_with('s')
        })
    {
        term.entry = Entry {
            literal: term.entry.literal.take(),
            ..Entry::default()
        };
    }
    // "Fill" and "filed" have one stem, but an order names no column by that alone.
    if term.entry.action && LEXICON.lists(&token.word) {
        let is_own_word = |link: &Link| {
            scope.sheets[link.sheet].columns[link.column]
                .key
                .starts_with(token.word.trim_end_matches(['e', 's', 'y']))
        };
        term.columns.retain(|link| {
            link.fit != Fit::Inflected
                || token.word.ends_with("ed")
                || token.word.ends_with("ing")
                || is_own_word(link)
        });
    }
}

/// A word of grammar or a number names a column or a table only where it can hardly be chance.
fn keep_plain_links(term: &mut Term) {
    // "OR" may be Oregon and "A" a grade, where "or" and "a" are not.
    let shouted = term.is_capitalised() && term.tokens.start > 0 && term.word != "i";
    let (is_word, length) = (term.literal().is_none(), term.word.len());
    term.columns.retain(|link| {
        link.fit == Fit::Exact && (shouted || !is_word || length > 1)
            || shouted && length == 1
            || !is_word && length == 4 && link.fit == Fit::Part
    });
    term.tables
        .retain(|_| !is_word && key(&term.text).len() == 4);
}
