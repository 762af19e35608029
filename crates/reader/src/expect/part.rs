//! A stretch of words that says one thing: its mood, and the columns that it is about.

use std::ops::{Deref, Range};

use itertools::Itertools;
use reins_script::Check;
use reins_script::check::Rule;
use reins_table::Tables;

use super::cue::{Cue, Words};
use super::draft::Draft;
use crate::choice::Choices;
use crate::clause::{Clause, NOWHERE};
use crate::link::Fit;
use crate::mention::Suits;
use crate::profile::Profile;
use crate::scope::Scope;
use crate::sense::Sense::*;
use crate::term::Term;

/// What all the parts of one text share, and what the earlier ones spoke of.
#[derive(Clone)]
pub(super) struct Setting<'a> {
    text: &'a str,
    scope: &'a Scope,
    choices: &'a Choices<'a>,
    pub start: &'a Tables,
    pub table: usize,
    /// Some sentence gives an order, so a plain statement may only tell how things were.
    pub has_commands: bool,
    /// The column that “it” would mean.
    pub spoken: Option<&'a Profile>,
    /// The part before, whose values “those” would mean.
    pub before: &'a [Term],
}

#[derive(Clone)]
pub(super) struct Part<'a> {
    pub clause: Clause<'a>,
    pub setting: Setting<'a>,
    words: Words,
}

/// Columns that something is said of. It is `firm` if the words can mean no others.
pub(super) struct Subject<'a> {
    pub columns: Vec<&'a Profile>,
    pub firm: bool,
}

impl<'a> Deref for Part<'a> {
    type Target = Clause<'a>;

    fn deref(&self) -> &Clause<'a> {
        &self.clause
    }
}

impl<'a> Setting<'a> {
    pub fn new(
        text: &'a str,
        scope: &'a Scope,
        choices: &'a Choices<'a>,
        start: &'a Tables,
        sentences: &[&'a [Term]],
    ) -> Setting<'a> {
        let table = scope.sheets.len() - 1;
        let setting = Setting {
            text,
            scope,
            choices,
            start,
            table,
            has_commands: false,
            spoken: None,
            before: &[],
        };
        Setting {
            has_commands: sentences
                .iter()
                .any(|terms| setting.part(terms).is_command()),
            ..setting
        }
    }

    pub fn part(&self, terms: &'a [Term]) -> Part<'a> {
        Part {
            clause: Clause::new(self.text, self.scope, terms, self.table, self.choices),
            setting: self.clone(),
            words: Words::of(terms),
        }
    }

    pub fn remember(&mut self, part: &Part<'a>) {
        let named = part.columns(part.all(), Profile::any);
        let is_exact = |(at, _): &&(usize, &Profile)| part.fit(*at) <= Some(Fit::Respelt);
        if let Some((at, column)) = named
            .iter()
            .find(|(at, _)| part.introduces(*at))
            .or_else(|| named.iter().find_or_first(is_exact))
        {
            self.spoken = (part.linked(*at).len() == 1).then_some(*column);
        }
        self.before = part.terms;
    }
}

impl<'a> Part<'a> {
    /// Where the cue occurs, other than inside one name.
    pub fn find(&self, cue: Cue) -> Vec<Range<usize>> {
        let is_name = |range: &Range<usize>| {
            range.len() == 1 && self.is_name(range.start) && !self.commands_at(range.start)
        };
        self.words
            .find(cue)
            .into_iter()
            .filter(|range| !is_name(range))
            .collect()
    }

    pub fn first(&self, cue: Cue) -> Option<Range<usize>> {
        self.find(cue).into_iter().next()
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.first(cue).is_some()
    }

    pub fn opening(&self) -> usize {
        let is_idle = |at: &usize| {
            let term = self.term(*at);
            term.is_any(&[Filler, And, Then, But, Also, Only, Comma])
                && !term.entry.action
                && !self.is_name(*at)
                || term.is(Then)
        };
        self.all().find(|at| !is_idle(at)).unwrap_or(NOWHERE)
    }

    pub fn commands_at(&self, at: usize) -> bool {
        let (term, next) = (self.term(at), self.term(at + 1));
        let is_verb = term.entry.action
            || term.is_any(&[
                Make, Show, Calculate, Tidy, Capitalise, Multiply, Divide, Subtract, Increase,
                Decrease, Double, Halve,
            ]) && !term.is(Has)
            || term.is_any(&[Upper, Lower, Title])
                && (next.is_any(&[Article, All, Each, It]) || self.is_column(at + 1))
            || ["cap", "clamp", "blank", "floor"].contains(&term.word.as_str())
                && (next.is_any(&[Article, It, Out, All, Any]) || term.word != "blank");
        let is_noun = term.is_plural() && term.tokens.len() == 1
            || term.word.ends_with("ing")
            || term.word.ends_with("ed")
            || next.is_any(&[Should, Is]) && !next.is(It)
            || term.is_any(&[Alphabetise, Chronological, New, Repeated])
                && !term.word.ends_with('e')
            || self.is_name(at) && !next.is_any(&[Article, It, By, All, Each]);
        is_verb && !is_noun && !term.is(Should)
    }

    pub fn is_command(&self) -> bool {
        self.commands_at(self.opening())
            || self.term(self.opening()).is(Speaker) && self.says(&[Want])
    }

    /// Whether it says how the table must be, in so many words.
    pub fn insists(&self) -> bool {
        self.is_command()
            || self.has(Cue::Modal)
            || self.has(Cue::Assurance)
            || self.bans()
            || !self.setting.has_commands
    }

    pub fn bans(&self) -> bool {
        let first = self
            .all()
            .find(|at| {
                !self.term(*at).is_any(&[And, But, Then])
                    && !["so", "so that"].contains(&self.term(*at).word.as_str())
            })
            .unwrap_or(0);
        let after = self
            .first(Cue::Assurance)
            .map_or(first, |assurance| self.skip(assurance.end, &[Where]));
        self.find(Cue::Ban).iter().any(|ban| {
            [
                first,
                first + usize::from(self.term(first).is(Speaker)),
                after,
            ]
            .contains(&ban.start)
        })
    }

    pub fn promises(&self) -> bool {
        let is_past = self.has(Cue::Earlier)
            && !self.is_command()
            && !self.has(Cue::Modal)
            && !self.has(Cue::Assurance)
            && !self.bans();
        let is_strict = self.has(Cue::Denial)
            || self.has(Cue::SameRows)
            || self.has(Cue::SameTotal)
            || self.says(&[Only]) && self.says(&[Or, And, Comma]);
        let is_tolerant = self.has(Cue::Tolerated) && !is_strict;
        !is_past && !is_tolerant && !self.says(&[Header, Ask])
    }

    /// The terms before any example, or word on what the result is for.
    pub fn body(&self) -> Range<usize> {
        let example = self.all().find(|at| {
            self.term(*at).is(Example) && self.term(at.wrapping_sub(1)).is_any(&[Comma, Open])
        });
        0..self
            .first(Cue::Purpose)
            .map(|purpose| purpose.start)
            .into_iter()
            .chain(example)
            .min()
            .unwrap_or(self.len())
    }

    /// Each column that the range names, with its position. Faint names count if there are no others.
    pub fn columns(&self, range: Range<usize>, suits: Suits) -> Vec<(usize, &'a Profile)> {
        let range = range.start..range.end.min(self.len());
        let named = |at: usize| {
            // “Both course ratings” means every column with those words in its name.
            let links = self
                .term(at)
                .columns
                .iter()
                .filter(|link| link.sheet == self.table && link.fit <= Fit::Part);
            let all = links
                .map(|link| self.sheet().columns[link.column].as_ref())
                .collect_vec();
            let is_all = all.len() > 1
                && self.term(self.previous(at)).is_any(&[Both, All])
                && self.fit(at) > Some(Fit::Exact);
            let columns = if is_all { all } else { self.linked(at) };
            columns
                .into_iter()
                .filter(|column| suits(column))
                .map(move |column| (at, column))
        };
        let is_verb = |at: &usize| *at == self.opening() && self.commands_at(*at);
        let clear = range
            .clone()
            .filter(|at| self.is_column(*at) && !is_verb(at))
            .flat_map(named)
            .collect_vec();
        let is_faint = |at: &usize| {
            let term = self.term(*at);
            let is_rows = self.is_rows(*at) && self.fit(*at) > Some(Fit::Inflected);
            self.is_free(*at)
                && !is_verb(at)
                && !is_rows
                && !term.is_grammar()
                && term.literal().is_none()
                && term.values.is_empty()
                && !term.is_any(&[CellWord, ColumnWord, TableWord, NumberWord])
        };
        if clear.is_empty() {
            range.filter(is_faint).flat_map(named).collect()
        } else {
            clear
        }
    }

    /// The list of columns nearest to the words at `cue`, or else the one that “it” means.
    pub fn subject(&self, cue: &Range<usize>, suits: Suits) -> Subject<'a> {
        let end = self
            .all()
            .find(|at| *at >= cue.end && self.term(*at).is_any(&[Except, If]))
            .unwrap_or(self.len());
        let mut named = [
            self.columns(0..cue.start, suits),
            self.columns(cue.end..end, suits),
        ]
        .concat();
        if named.iter().any(|(at, _)| self.is_column(*at)) {
            named.retain(|(at, _)| self.is_column(*at));
        }
        if named.is_empty() {
            named = self.columns(cue.clone(), suits);
        }
        let listed = |a: &(usize, &Profile), b: &(usize, &Profile)| {
            (a.0 + 1..b.0).all(|at| {
                self.term(at)
                    .is_any(&[And, Or, Comma, Article, Slash, ColumnWord])
            })
        };
        let lists = named.chunk_by(listed).collect_vec();
        let is_source = |list: &&[(usize, &Profile)]| {
            lists.len() > 1
                && self
                    .term(self.previous(list[0].0))
                    .is_any(&[Origin, By, Per, Where, Times, Over, Plus, Minus])
        };
        let is_new = |list: &&[(usize, &Profile)]| self.is_new(list[0].1);
        let distance = |list: &&[(usize, &Profile)]| {
            list.iter()
                .map(|(at, _)| {
                    if *at < cue.start {
                        cue.start - at
                    } else {
                        at + 2 - cue.end.min(*at)
                    }
                })
                .min()
        };
        let Some(list) = lists.iter().copied().min_by_key(|list| {
            (
                !is_new(list),
                !self.introduces(list[0].0),
                is_source(list),
                distance(list),
            )
        }) else {
            return self.spoken_subject(cue, suits);
        };
        let is_plain = list
            .iter()
            .all(|(at, _)| self.fit(*at) <= Some(Fit::Respelt))
            && list.iter().map(|(at, _)| at).all_unique();
        Subject {
            columns: list
                .iter()
                .map(|(_, column)| *column)
                .unique_by(|column| &column.name)
                .collect(),
            firm: is_plain
                && (lists.len() == 1 || is_new(&list))
                && self.insists()
                && !self.is_restricted(),
        }
    }

    /// The column that “it” means, where the words name none.
    fn spoken_subject(&self, cue: &Range<usize>, suits: Suits) -> Subject<'a> {
        let is_strange = |at: usize| {
            self.is_foreign(at)
                && !cue.contains(&at)
                && self.find(Cue::Modal).iter().all(|modal| modal.start != at)
        };
        let points = self.says(&[It, One])
            || self.all().any(|at| self.term(at).word == "there")
            || !self.all().any(is_strange);
        let spoken = self.setting.spoken.filter(|column| {
            suits(column) && points && self.columns(self.all(), Profile::any).is_empty()
        });
        Subject {
            columns: spoken.into_iter().collect(),
            firm: false,
        }
    }

    /// Whether no table had such a column at the start.
    pub fn is_new(&self, column: &Profile) -> bool {
        self.setting
            .start
            .iter()
            .all(|(_, table)| table.position(&column.name).is_none())
    }

    /// Whether the column at this term is one that the words bring into being.
    pub fn introduces(&self, at: usize) -> bool {
        let (before, after) = (self.term(self.previous(at)), self.term(at + 1));
        let is_made = before.is_any(&[Add, Calculate])
            && (after.is_any(&[As, Equals, Colon, ColumnWord, Origin]) || before.is(Add));
        is_made || before.is(Called) || before.is(ColumnWord) && self.says(&[New, Add])
    }

    /// Whether it is about some rows only.
    pub fn is_restricted(&self) -> bool {
        let is_value = |at: usize| {
            self.is_name(at)
                && self.fit(at).is_none()
                && self.term(at).literal().is_none()
                && self.term(self.previous(at)).is_any(&[For, In, On])
        };
        self.says(&[If, Except]) || self.all().any(is_value)
    }

    pub fn draft(&self, rule: Rule, firm: bool) -> Draft {
        Draft {
            readings: vec![Check::new(&self.sheet().name, rule)],
            firm,
            only_warns: false,
        }
    }

    /// A draft for each of the subject's columns. If the part is about some rows only, they just warn.
    pub fn each(&self, subject: &Subject<'a>, rule: impl Fn(String) -> Rule) -> Vec<Draft> {
        let draft = |column: &&Profile| Draft {
            only_warns: self.is_restricted(),
            ..self.draft(rule(column.name.clone()), subject.firm)
        };
        subject.columns.iter().map(draft).collect()
    }
}

impl Subject<'_> {
    pub fn doubted(self) -> Self {
        Subject {
            firm: false,
            ..self
        }
    }
}
