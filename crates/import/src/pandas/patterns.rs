//! Python's regular expressions, as Reins' own.

use itertools::Itertools;
use reins_script::Formula;

use super::arguments::Args;
use super::formulas::{all_of, any_of, lit};
use super::kind::{Dtype, Kind, Missing, Null};
use super::series::Series;
use super::value::Val;
use super::{Interpreter, R, refuse, stops, unknown};

pub(super) const IGNORE_CASE: i64 = 2;

/// The pattern in Reins' syntax. With `only`, no other group captures.
fn translated(python: &str, only: Option<usize>) -> R<String> {
    let (mut ours, mut letters) = (String::new(), python.chars().peekable());
    let (mut class_start, mut groups, mut after_repeat) = (None, 0, false);
    while let Some(letter) = letters.next() {
        let was_after_repeat = std::mem::take(&mut after_repeat);
        match (letter, class_start) {
            ('\\', _) => match letters.next() {
                Some('Z') => ours.push_str(r"\z"),
                Some('p' | 'P') => return stops("Python has no \\p in patterns"),
                Some(next) if next.is_ascii_alphanumeric() => ours.extend(['\\', next]),
                Some(next) => ours.push_str(&regex::escape(&next.to_string())),
                None => ours.push('\\'),
            },
            ('[', None) => {
                ours.push('[');
                ours.extend(letters.next_if_eq(&'^'));
                class_start = Some(ours.len());
            }
            (']', Some(start)) if ours.len() > start => {
                ours.push(']');
                class_start = None;
            }
            ('[' | ']' | '&' | '~', Some(_)) => ours.extend(['\\', letter]),
            ('-', Some(_)) if ours.ends_with('-') && !ours.ends_with(r"\-") => {
                return unknown("-- in a pattern");
            }
            ('(', None) => {
                let ahead: String = letters.clone().take(3).collect();
                let captures = ahead == "?P<" || !ahead.starts_with('?');
                groups += usize::from(captures);
                if ahead == "?P<" && only.is_some() {
                    letters.by_ref().find(|it| *it == '>');
                }
                ours.push_str(if captures && only.is_some_and(|it| it != groups) {
                    "(?:"
                } else {
                    "("
                });
            }
            ('{', None)
                if !letters
                    .peek()
                    .is_some_and(|it| it.is_ascii_digit() || *it == ',') =>
            {
                ours.push_str(r"\{")
            }
            ('{', None) if letters.peek() == Some(&',') => ours.push_str("{0"),
            ('+', None) if was_after_repeat => return unknown("a possessive repeat in a pattern"),
            _ => {
                after_repeat = class_start.is_none() && "*+?}".contains(letter);
                ours.push(letter);
            }
        }
    }
    match reins_script::formula::pattern(&ours) {
        Ok(_) => Ok(ours),
        Err(_) => refuse(format!(
            "Reins cannot use the pattern {python}. It does not look ahead, behind or back to a group."
        )),
    }
}

pub(super) fn compiled(python: &str) -> R<regex::Regex> {
    Ok(reins_script::formula::pattern(&translated(python, None)?)?)
}

/// A pattern with its flags written in it. `anchors` are put before and after.
pub(super) fn with_flags(pattern: &Val, flags: &Val, (before, after): (&str, &str)) -> R<String> {
    let text = match pattern {
        Val::Pattern(text) => text,
        other => other.text()?,
    };
    let flags = flags.clone().or(Val::Int(0)).int()?;
    if flags & !(IGNORE_CASE | 8 | 16 | 32) != 0 {
        return unknown("this flag of a pattern");
    }
    let letters: String = [(IGNORE_CASE, 'i'), (8, 'm'), (16, 's')]
        .iter()
        .filter(|(bit, _)| flags & bit != 0)
        .map(|it| it.1)
        .collect();
    let flags = if letters.is_empty() {
        letters
    } else {
        format!("(?{letters})")
    };
    let is_anchored = text.starts_with('^') && !text.contains('|') && after.is_empty();
    Ok(if before.is_empty() || is_anchored {
        format!("{flags}{text}")
    } else {
        format!("{flags}{before}(?:{text}){after}")
    })
}

pub(super) fn anchors(function: &str) -> (&'static str, &'static str) {
    match function {
        "match" => ("^", ""),
        "fullmatch" => ("^", "$"),
        _ => ("", ""),
    }
}

fn replacement(python: &str, regex: &regex::Regex) -> R<String> {
    let (mut ours, mut letters) = (String::new(), python.chars().peekable());
    while let Some(letter) = letters.next() {
        match (letter, letters.next_if(|_| letter == '\\')) {
            ('$', _) => ours.push_str("$$"),
            (_, None) => ours.push(letter),
            (_, Some(digit @ '1'..='9')) if !letters.peek().is_some_and(char::is_ascii_digit) => {
                ours.extend(['$', digit])
            }
            (_, Some('g')) => {
                let name: String = letters
                    .by_ref()
                    .skip(1)
                    .take_while(|it| *it != '>')
                    .collect();
                match name
                    .parse()
                    .ok()
                    .or_else(|| regex.capture_names().position(|it| it == Some(&name)))
                {
                    Some(group @ 0..=9) => ours.push_str(&format!("${group}")),
                    _ => return unknown("this group in a replacement"),
                }
            }
            (_, Some('n')) => ours.push('\n'),
            (_, Some('t')) => ours.push('\t'),
            (_, Some('\\')) => ours.push('\\'),
            (_, Some(sign)) if !sign.is_ascii_alphanumeric() => ours.extend(['\\', sign]),
            _ => return unknown("this escape in a replacement"),
        }
    }
    Ok(ours)
}

impl Interpreter<'_> {
    fn pattern_for(&mut self, text: &Series, python: &str, only: Option<usize>) -> R<Formula> {
        // Python's `$` also matches before a last line break.
        if python.contains('$')
            && self
                .cells(text)?
                .text()
                .position(|cell| cell.ends_with('\n'))
                .is_some()
        {
            return unknown("$ in a pattern, on a text that ends in a line break");
        }
        Ok(lit(translated(python, only)?.as_str()))
    }

    pub(super) fn matches(&mut self, text: &Series, pattern: &str) -> R<Formula> {
        let test = fx!(
            "REGEXMATCH(a, b)",
            text.formula,
            self.pattern_for(text, pattern, None)?
        );
        Ok(if compiled(pattern)?.is_match("") {
            any_of([test, self.empty_rows(text)?])
        } else {
            test
        })
    }

    pub(super) fn count_matches(&mut self, text: &Series, pattern: &str) -> R<Formula> {
        match compiled(pattern)?.is_match("") {
            true => unknown("counting a pattern that matches nothing"),
            false => Ok(fx!(
                "REGEXCOUNT(a, b)",
                text.formula,
                self.pattern_for(text, pattern, None)?
            )),
        }
    }

    /// Every match of a pattern with at most one group, with a mark between them.
    pub(super) fn all_matches(&mut self, text: &Series, pattern: &str, mark: &str) -> R<Formula> {
        let (regex, cells) = (compiled(pattern)?, self.cells(text)?);
        let is_empty = |found: regex::Captures| {
            found
                .get(regex.captures_len() - 1)
                .is_none_or(|it| it.is_empty())
        };
        match regex.captures_len() > 2
            || cells
                .text()
                .position(|cell| regex.captures_iter(cell).any(is_empty))
                .is_some()
        {
            true => unknown("findall with several groups or empty matches"),
            false => Ok(fx!(
                "REGEXEXTRACTALL(a, b, c)",
                text.formula,
                self.pattern_for(text, pattern, None)?,
                lit(mark)
            )),
        }
    }

    pub(super) fn substitute(&mut self, text: &Series, pattern: &str, new: &Val) -> R<Series> {
        let regex = compiled(pattern)?;
        let new = replacement(new.text()?, &regex)?;
        let is_one_place = pattern.starts_with('^') && !pattern.contains('|');
        if regex.is_match("") && !new.is_empty() && !is_one_place {
            return unknown("replacing a pattern that also matches nothing");
        }
        let mut formula = fx!(
            "REGEXREPLACE(a, b, c)",
            text.formula,
            self.pattern_for(text, pattern, None)?,
            lit(new.as_str())
        );
        if regex.is_match("")
            && !new.is_empty()
            && self.any_row(&text.frame, &self.empty_rows(text)?)?
        {
            let of_empty = regex.replace(
                "",
                reins_script::formula::replacement(
                    &new,
                    |group| format!("${{{group}}}"),
                    &[('$', "$$")],
                ),
            );
            formula = fx!(
                "IF(a, b, c)",
                self.empty_rows(text)?,
                lit(&*of_empty),
                formula
            );
        }
        self.text_from(text, formula)
    }

    /// What a group caught in the first match. It is missing where it took no part.
    pub(super) fn group_text(&mut self, text: &Series, pattern: &str, group: usize) -> R<Series> {
        let (regex, cells) = (compiled(pattern)?, self.cells(text)?);
        if group >= regex.captures_len() {
            return stops("the pattern has no such group");
        }
        let formula = fx!(
            "REGEXEXTRACT(a, b)",
            text.formula,
            self.pattern_for(text, pattern, Some(group))?
        );
        let is_empty = |cell: &str| {
            regex
                .captures(cell)
                .and_then(|it| it.get(group))
                .is_some_and(|it| it.is_empty())
        };
        let empty = (0..cells.len())
            .filter(|row| !cells.cell(*row).is_empty() && is_empty(&cells.cell(*row)))
            .collect_vec();
        let matched = self.matches(text, pattern)?;
        let missing = match self.rows_where(
            &text.frame,
            &all_of([matched.clone(), fx!("ISBLANK(a)", formula)]),
        )? {
            _ if empty.is_empty() && !is_empty("") => Missing::Blank,
            blank if blank == empty || is_empty("") => Missing::When(self.negation(&matched)),
            _ => Missing::Unknown,
        };
        let kind = Kind {
            dtype: Dtype::Text,
            missing,
            ..text.kind.clone()
        };
        self.settled(Series {
            kind,
            ..text.of_type(formula, Dtype::Text)
        })
    }

    pub(super) fn extract(&mut self, text: &Series, args: Args) -> R {
        let [pattern, flags, expand] = args.bind(["pat", "flags", "expand"])?;
        let pattern = with_flags(&pattern, &flags, anchors(""))?;
        let regex = compiled(&pattern)?;
        self.warn_of_matches(text, &regex)?;
        let mut columns = Vec::new();
        for (group, name) in regex.capture_names().enumerate().skip(1) {
            let label = name.map_or(Val::Int(group as i64 - 1), Val::from).label()?;
            columns.push((label, Val::from(self.group_text(text, &pattern, group)?)));
        }
        match columns.as_slice() {
            [] => stops("the pattern has no group"),
            [(_, only)] if !expand.flag(true)? => Ok(only.clone()),
            _ => self.frame_of(columns).map(Val::from),
        }
    }

    /// A function of `re`.
    pub(super) fn regex_function(&mut self, name: &str, mut args: Args) -> R {
        let pattern = args.shift("pattern");
        match name {
            "escape" => return Ok(Val::Str(regex::escape(pattern.text()?))),
            "compile" => {
                return with_flags(&pattern, &args.one("flags")?, anchors("")).map(Val::Pattern);
            }
            _ => {}
        }
        let new = if name == "sub" {
            args.shift("repl")
        } else {
            Val::Absent
        };
        let [text, flags] = args.bind([
            "string",
            if ["sub", "split"].contains(&name) {
                "*flags"
            } else {
                "flags"
            },
        ])?;
        let pattern = with_flags(&pattern, &flags, anchors(name))?;
        let work = |it: &mut Self, cell: &Series| {
            if !cell.is_single() || !matches!(cell.dtype(), Dtype::Text | Dtype::Category(_)) {
                return cell.unfit(&format!("re.{name}"));
            }
            it.reject_missing(cell, "TypeError")?;
            match name {
                "sub" => it.substitute(cell, &pattern, &new).map(Val::from),
                "search" | "match" | "fullmatch" => {
                    Ok(Val::Match(cell.clone().into(), pattern.clone()))
                }
                "split" => it.split_at_pattern(cell, &pattern).map(Val::from),
                "findall" => it.find_all(cell, &pattern).map(Val::from),
                _ => unknown(format!("re.{name}")),
            }
        };
        match &text {
            Val::Series(cell) => work(self, cell),
            Val::Str(own)
                if ["search", "match", "fullmatch"].contains(&name)
                    && !compiled(&pattern)?.is_match(own) =>
            {
                Ok(Val::None)
            }
            constant => self.on_unit(constant, work),
        }
    }

    pub(super) fn match_method(
        &mut self,
        text: &Series,
        pattern: &str,
        name: &str,
        args: Args,
    ) -> R {
        let (regex, matched) = (compiled(pattern)?, self.matches(text, pattern)?);
        self.raises(&self.negation(&matched), "AttributeError")?;
        let mut group = |group: usize| {
            let found = self.group_text(text, pattern, group)?;
            self.folded(
                Series {
                    kind: Kind {
                        null: Null::None,
                        ..found.kind.clone()
                    },
                    ..found
                }
                .into(),
            )
        };
        match (name, args.one("group")?) {
            ("groups", Val::Absent) => (1..regex.captures_len())
                .map(group)
                .collect::<R<_>>()
                .map(Val::Tuple),
            ("group", Val::Str(name)) => group(
                regex
                    .capture_names()
                    .position(|it| it == Some(&name))
                    .unwrap_or(usize::MAX),
            ),
            ("group", number) => group(number.or(Val::Int(0)).count()?),
            _ => unknown(format!("{name} of a match")),
        }
    }
}
