//! The list that splitting a text gives. No step holds a list, so each piece is a formula on the text.

use reins_script::steps::{Expand, SplitRows};
use reins_script::{Formula, Step};

use super::arguments::Args;
use super::formulas::{all_of, lit, only};
use super::frame::{Frame, Labels, Level};
use super::kind::{Dtype, Kind, Missing, Null};
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, stops, unknown};
use crate::flow::plain;

/// Stands where a pattern matched, so that the text can be split there.
const MARK: &str = "¦";
const MOST_PIECES: usize = 50;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Split {
    /// `None` for runs of spaces.
    separator: Option<String>,
    /// The most cuts that are made.
    limit: Option<i64>,
    from_right: bool,
    /// An empty text has no pieces, and not one empty piece.
    skips_empty: bool,
}

fn split_of(series: &Series) -> R<&Split> {
    match series.dtype() {
        Dtype::Pieces(split) => Ok(split),
        _ => series.unfit("a list's method"),
    }
}

impl Interpreter<'_> {
    fn split_as(&self, text: &Series, split: Split) -> Series {
        Series {
            kind: Kind {
                dtype: Dtype::Pieces(split),
                ..text.kind.clone()
            },
            ..text.clone()
        }
    }

    fn marked(&mut self, text: &Series, marked: Series, skips_empty: bool) -> R<Series> {
        match self
            .cells(text)?
            .text()
            .position(|cell| cell.contains(MARK))
        {
            Some(_) => unknown(format!("splitting a text that holds {MARK}")),
            None => Ok(self.split_as(
                &marked,
                Split {
                    separator: Some(MARK.to_owned()),
                    limit: None,
                    from_right: false,
                    skips_empty,
                },
            )),
        }
    }

    pub(super) fn split_at_pattern(&mut self, text: &Series, pattern: &str) -> R<Series> {
        if super::patterns::compiled(pattern)?.captures_len() > 1 {
            return unknown("splitting at a pattern with groups");
        }
        let marked = self.substitute(text, pattern, &MARK.into())?;
        self.marked(text, marked, false)
    }

    pub(super) fn find_all(&mut self, text: &Series, pattern: &str) -> R<Series> {
        let found = self
            .all_matches(text, pattern, MARK)
            .and_then(|it| self.text_from(text, it))?;
        self.marked(text, found, true)
    }

    pub(super) fn split(&mut self, text: &Series, from_right: bool, args: Args) -> R {
        let names = if text.is_single() {
            ["sep", "maxsplit", "*expand", "*regex"]
        } else {
            ["pat", "n", "*expand", "*regex"]
        };
        let [separator, limit, expand, regex] = args.bind(names)?;
        let limit = Some(limit.or(Val::Int(-1)).int()?).filter(|it| *it > 0);
        let separator = separator
            .is_given()
            .then(|| separator.text().map(str::to_owned))
            .transpose()?;
        let is_long = separator.as_ref().is_some_and(|it| it.chars().count() > 1);
        let is_pattern = regex.flag(is_long && !text.is_single() && !from_right)?;
        let pieces = match separator {
            Some(separator) if separator.is_empty() => return stops("it splits at an empty text"),
            Some(pattern) if is_pattern && pattern.contains(|c| r"\.^$*+?()[]{}|".contains(c)) => {
                match limit {
                    Some(_) => return unknown("a limit to splitting at a pattern"),
                    None => self.split_at_pattern(text, &pattern)?,
                }
            }
            _ if from_right && limit.is_some_and(|it| it > 1) => {
                return unknown("rsplit into more than two pieces");
            }
            separator => {
                let (skips_empty, from_right) =
                    (separator.is_none(), from_right && limit.is_some());
                self.split_as(
                    text,
                    Split {
                        separator,
                        limit,
                        from_right,
                        skips_empty,
                    },
                )
            }
        };
        if !expand.flag(false)? {
            return Ok(pieces.into());
        }
        let mut columns = Vec::new();
        for at in 0..self.most_pieces(&pieces)?.max(1) as i64 {
            columns.push((Val::Int(at).label()?, self.piece(&pieces, at)?.into()));
        }
        self.frame_of(columns).map(Val::from)
    }

    pub(super) fn piece_count(&mut self, series: &Series) -> R<Series> {
        let (split, text) = (split_of(series)?, &series.formula);
        let all = match &split.separator {
            None => fx!(r#"REGEXCOUNT(a, "\S+")"#, text),
            Some(separator) => fx!("OCCURRENCES(a, b) + 1", text, lit(separator.as_str())),
        };
        let count = split.limit.map_or(all.clone(), |limit| {
            only(
                fx!("NOTBLANK(a)", text),
                fx!("MIN(a, b)", all, lit(limit + 1)),
            )
        });
        let count = self.with_empty(series, count, lit(i64::from(!split.skips_empty)))?;
        self.typed(series, count, Dtype::Int)
    }

    fn most_pieces(&mut self, series: &Series) -> R<usize> {
        let counts = self.piece_count(series).and_then(|it| self.cells(&it))?;
        match counts
            .values()
            .iter()
            .filter_map(|count| count.as_i64())
            .max()
            .unwrap_or(0) as usize
        {
            most @ ..=MOST_PIECES => Ok(most),
            _ => unknown(format!(
                "going through more than {MOST_PIECES} pieces of a text"
            )),
        }
    }

    fn piece_formula(split: &Split, text: &Formula, at: i64) -> Formula {
        let number = lit(if at < 0 { at } else { at.saturating_add(1) });
        let separator = lit(split.separator.as_deref().unwrap_or(" "));
        match (&split.separator, split.limit, split.from_right) {
            (_, Some(limit), _) if at > limit => Formula::BLANK,
            (None, _, true) if at == 0 => fx!(
                r#"REGEXREPLACE(REGEXREPLACE(a, "\s+$", ""), "(\S)\s+\S+$", "$1")"#,
                text
            ),
            (None, _, true) => fx!(r#"REGEXEXTRACT(a, "\S\s+(\S+)\s*$")"#, text),
            (Some(_), _, true) if at == 0 => fx!(
                "IF(FIND(b, a) > 0, TEXTBEFORE(a, b, -1), a)",
                text,
                separator
            ),
            (Some(_), _, true) => fx!("TEXTAFTER(a, b, -1)", text, separator),
            (None, Some(limit), _) if at == limit => fx!(
                "REGEXEXTRACT(a, b)",
                text,
                lit(format!(r"(?s)^\s*(?:\S+\s+){{{limit}}}(\S.*)").as_str())
            ),
            (Some(_), Some(limit), _) if at == limit => {
                fx!("TEXTAFTER(a, b, c)", text, separator, lit(limit))
            }
            (None, ..) => fx!(r#"REGEXEXTRACT(a, "\S+", b)"#, text, number),
            (Some(_), ..) => fx!("SPLITPART(a, b, c)", text, separator, number),
        }
    }

    /// Counted from 0, or from the end if negative. It is missing where there is none.
    pub(super) fn piece(&mut self, series: &Series, at: i64) -> R<Series> {
        let (split, count) = (split_of(series)?, self.piece_count(series)?.formula);
        let formula = match split.limit.filter(|_| at < 0) {
            Some(limit @ ..=8) => {
                let case = |count: i64| {
                    [
                        lit(count),
                        Self::piece_formula(split, &series.formula, count + at),
                    ]
                };
                count.clone().then(
                    reins_script::Function::Switch,
                    (at.saturating_neg()..=limit + 1).flat_map(case),
                )
            }
            Some(_) => return unknown("a piece from the end after so many cuts"),
            None => Self::piece_formula(split, &series.formula, at),
        };
        let exists = fx!(
            "a >= b",
            count,
            lit(if at < 0 {
                at.saturating_neg()
            } else {
                at.saturating_add(1)
            })
        );
        self.text_missing(series, formula, self.negation(&exists))
    }

    /// Every piece, with the rows that have it.
    pub(super) fn pieces(&mut self, series: &Series) -> R<Vec<(Formula, Series)>> {
        let (count, most) = (self.piece_count(series)?.formula, self.most_pieces(series)?);
        if Some(series.frame.node) != self.unit && split_of(series)?.limit.is_none() {
            self.notice(format!("The steps go through {most} pieces of a text, which is the most that these files have."));
        }
        (0..most as i64)
            .map(|at| Ok((fx!("a > b", count, lit(at)), self.piece(series, at)?)))
            .collect()
    }

    pub(super) fn join_pieces(&mut self, series: &Series, between: &str) -> R<Series> {
        let (split, text) = (split_of(series)?, &series.formula);
        let formula = match (&split.separator, split.limit) {
            (Some(separator), None) => fx!(
                "SUBSTITUTE(a, b, c)",
                text,
                lit(separator.as_str()),
                lit(between)
            ),
            (None, None) => {
                let exact = fx!(r#"REGEXEXTRACTALL(a, "\S+", b)"#, text, lit(between));
                self.shorter(&series.frame, fx!("TRIM(a)", text), exact.clone())
                    .map(|it| if between == " " { it } else { exact })?
            }
            _ => return unknown("joining pieces after a limit to splitting"),
        };
        self.text_from(series, formula)
    }

    /// The pieces from one position up to another, as a list again.
    pub(super) fn slice_pieces(&mut self, series: &Series, start: i64, end: Option<i64>) -> R {
        let count = self.piece_count(series)?.formula;
        let bound = |at: i64| {
            if at < 0 {
                fx!("a + b", count, lit(at))
            } else {
                lit(at)
            }
        };
        let mut items = Vec::new();
        for (at, (when, piece)) in (0..).zip(self.pieces(series)?) {
            if start > at || end.is_some_and(|end| (0..=at).contains(&end)) {
                continue;
            }
            let after = (start < 0).then(|| fx!("a >= b", lit(at), bound(start)));
            let before = end
                .filter(|end| *end < 0)
                .map(|end| fx!("a < b", lit(at), bound(end)));
            items.push(
                Val::from(piece)
                    .sometimes(Some(all_of([when].into_iter().chain(after).chain(before)))),
            );
        }
        Ok(Val::list(items))
    }

    /// A column of lists, without the pieces at either end.
    pub(super) fn sliced_pieces(
        &mut self,
        series: &Series,
        [start, end, step]: &[Val; 3],
    ) -> R<Series> {
        let (split, count) = (split_of(series)?.clone(), self.piece_count(series)?.formula);
        let separator = split.separator.clone().unwrap_or(" ".to_owned());
        let whole = self.join_pieces(series, &separator)?.formula;
        let (template, at) = match (start.clone().or(Val::Int(0)), end, step.is_given()) {
            (Val::Int(at @ 1..), Val::None, false) => ("TEXTAFTER(a, b, c)", at),
            (Val::Int(0), Val::Int(at @ ..=-1), false) => ("TEXTBEFORE(a, b, c)", *at),
            (Val::Int(0), Val::Int(at @ 1..), false) => ("IF(d > c, TEXTBEFORE(a, b, c), a)", *at),
            _ => return unknown("this slice of a list"),
        };
        let text = self.text_from(
            series,
            fx!(template, whole, lit(separator.as_str()), lit(at), count),
        )?;
        Ok(self.split_as(
            &text,
            Split {
                skips_empty: true,
                ..split
            },
        ))
    }

    pub(super) fn explode(&mut self, frame: &Frame, label: &str) -> R<Frame> {
        let series = self.column(frame, label)?;
        let Split {
            separator: Some(separator),
            limit: None,
            skips_empty,
            ..
        } = split_of(&series)?.clone()
        else {
            return unknown("explode after this kind of split");
        };
        let named = frame
            .index
            .iter()
            .map(|level| level.name.clone())
            .collect::<Option<Vec<_>>>();
        let frame = if named.is_some() {
            self.reset_index(frame, None, false)?
        } else {
            frame.clone()
        };
        let mut columns = self.carried_columns(&frame, false);
        let (name, mark) = (plain(label), regex::escape(&separator));
        // Reins' own step trims the pieces, drops empty ones, and minds brackets.
        let is_odd = fx!(
            "REGEXMATCH(a, b)",
            series.formula,
            lit(format!(r"(^|{mark})(\s|{mark}|$)|\s({mark}|$)|\(").as_str())
        );
        let has_empty = !skips_empty && self.any_row(&series.frame, &self.empty_rows(&series)?)?;
        let long = if self.any_row(&series.frame, &is_odd)? || has_empty {
            let number = self.spare_label(&frame, "_piece");
            let to = fx!(
                "COALESCE(OCCURRENCES(a, b), 0) + 1",
                Formula::column(&name),
                lit(separator.as_str())
            );
            columns.push((number.clone(), Kind::of(Dtype::Int)));
            let long = self.reshaped(
                &[&frame],
                Step::new(
                    "",
                    Expand {
                        name: number.clone(),
                        from: lit(1),
                        to,
                        ..Expand::default()
                    },
                ),
                columns,
            )?;
            let (text, at) = (
                self.column(&long, label)?,
                self.column(&long, &number)?.formula,
            );
            let missing = if skips_empty {
                fx!("ISBLANK(a)", text.formula)
            } else {
                text.missing()?
            };
            let text = Series {
                kind: Kind {
                    null: Null::Nan,
                    missing: Missing::Blank,
                    ..text.kind.clone()
                },
                shape: Shape::Labelled,
                ..text
            };
            let piece = self.text_missing(
                &text,
                fx!(
                    "SPLITPART(a, b, c)",
                    text.formula,
                    lit(separator.as_str()),
                    at
                ),
                missing,
            )?;
            let long = self.with_columns(&long, vec![(label.to_owned(), piece)])?;
            self.without(&long, &[number])?
        } else {
            columns
                .iter_mut()
                .filter(|(own, _)| own == label)
                .for_each(|(_, kind)| *kind = Kind::of(Dtype::Text));
            self.reshaped(
                &[&frame],
                Step::new(
                    "",
                    SplitRows {
                        column: name,
                        separator,
                    },
                ),
                columns,
            )?
        };
        match named {
            Some(names) => self.set_index(&long, &names, true),
            None => Ok(Frame {
                index: vec![Level {
                    name: None,
                    labels: Labels::Lost(long.node),
                }],
                ..long
            }),
        }
    }
}
