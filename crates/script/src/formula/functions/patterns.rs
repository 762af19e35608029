//! Regular expressions, in the syntax of the `regex` crate, which matches in linear time.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::LazyLock;

use compact_str::CompactString;
use regex::{Regex, RegexBuilder};

use super::strings::{check_length, join_texts, nth};
use super::{
    BOOLEAN, Body, Computed, Definition, Fault, Function, INTEGER, TEXT, at, integer_argument,
};
use crate::{Code, Problem, Value};

const MOST_CACHED: usize = 128;
const MOST_COMPILED_BYTES: usize = 8 << 20;

pub(super) const DEFINITIONS: &[Definition] = &[
    Definition {
        function: Function::RegexMatch,
        name: "REGEXMATCH",
        signature: "text pattern",
        gives: BOOLEAN,
        about: "Whether the pattern occurs in the text.",
        example: r#"REGEXMATCH("A-12", "^[A-Z]-\d+$")"#,
        body: Body::Row(|a| with_regex(a, |text, regex| Ok(regex.is_match(text).into()))),
    },
    Definition {
        function: Function::RegexExtract,
        name: "REGEXEXTRACT",
        signature: "text pattern occurrence:number?",
        gives: TEXT,
        about: "What the pattern matches, or its first bracketed group. A negative occurrence counts from the end.",
        example: r#"REGEXEXTRACT("PO 4471, box 2", "\d+")"#,
        body: Body::Text(|text, a, _| {
            Ok(extract(
                text,
                &*cached_regex(a)?,
                integer_argument(a, 2, 1).unwrap_or(0),
            ))
        }),
    },
    Definition {
        function: Function::RegexExtractAll,
        name: "REGEXEXTRACTALL",
        signature: "text pattern separator:text",
        gives: TEXT,
        about: "Every match, or its first bracketed group, joined by a separator.",
        example: r#"REGEXEXTRACTALL("Ada King", "[A-Z]", ".")"#,
        body: Body::Row(|a| {
            with_regex(a, |text, regex| {
                join_texts(
                    matches(text, regex)
                        .map(Value::text)
                        .collect::<Vec<_>>()
                        .iter(),
                    at(a, 2),
                )
            })
        }),
    },
    Definition {
        function: Function::RegexReplace,
        name: "REGEXREPLACE",
        signature: "text pattern new:text",
        gives: TEXT,
        about: "With every match replaced. $1 in the new text stands for the first bracketed group.",
        example: r#"REGEXREPLACE("(555) 010", "\D", "")"#,
        body: Body::Text(|text, a, new| {
            replace(text, &*cached_regex(a)?, &at(a, 2).as_text(), new)
        }),
    },
    Definition {
        function: Function::RegexCount,
        name: "REGEXCOUNT",
        signature: "text pattern",
        gives: INTEGER,
        about: "How often the pattern occurs.",
        example: r#"REGEXCOUNT("one two", "\w+")"#,
        body: Body::Row(|a| {
            with_regex(a, |text, regex| {
                Ok(Value::count(regex.find_iter(text).count()))
            })
        }),
    },
];

/// The compiled pattern, or a problem that says what is wrong with it.
pub fn pattern(text: &str) -> Result<Regex, Problem> {
    RegexBuilder::new(text).size_limit(MOST_COMPILED_BYTES).build().map_err(|error| {
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.');
        let message = format!("The pattern {text} cannot be used: {cause}. To look for a bracket or another sign itself, put \\ before it.");
        Problem::new(Code::BadFormula, message)
    })
}

struct Compiled {
    regex: Regex,
    /// For a pattern of one class of characters, such as `\D`: which ASCII characters are in it.
    /// Removing those needs no search.
    ascii: Option<[bool; 128]>,
}

impl Compiled {
    fn new(regex: Regex) -> Compiled {
        static ONE_CLASS: LazyLock<Option<Regex>> =
            LazyLock::new(|| Regex::new(r"^(\\[dDsSwW]|\[[^\[\]]+\])\+?$").ok());
        let is_one_class = ONE_CLASS
            .as_ref()
            .is_some_and(|form| form.is_match(regex.as_str()));
        let ascii = is_one_class.then(|| {
            std::array::from_fn(|code| regex.is_match(&char::from(code as u8).to_string()))
        });
        Compiled { regex, ascii }
    }
}

impl Deref for Compiled {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        &self.regex
    }
}

fn with_regex(arguments: &[Value], search: impl FnOnce(&str, &Compiled) -> Computed) -> Computed {
    match at(arguments, 0) {
        Value::Blank => Ok(Value::Blank),
        text => search(&text.as_text(), &*cached_regex(arguments)?),
    }
}

/// The pattern that is the second argument.
fn cached_regex(arguments: &[Value]) -> Result<Rc<Compiled>, Fault> {
    thread_local! {
        static COMPILED: RefCell<Vec<Rc<Compiled>>> = const { RefCell::new(Vec::new()) };
    }
    let source = at(arguments, 1).as_text();
    COMPILED.with_borrow_mut(|compiled| {
        if let Some(known) = compiled.iter().find(|known| known.as_str() == source) {
            return Ok(Rc::clone(known));
        }
        let regex = Rc::new(Compiled::new(
            pattern(&source).map_err(|_| Fault::BadPattern)?,
        ));
        compiled.truncate(MOST_CACHED);
        compiled.insert(0, Rc::clone(&regex));
        Ok(regex)
    })
}

fn matches<'a>(text: &'a str, regex: &Regex) -> impl Iterator<Item = &'a str> {
    let group = usize::from(regex.captures_len() > 1);
    regex
        .captures_iter(text)
        .map(move |found| found.get(group).map_or("", |part| part.as_str()))
}

fn extract<'a>(text: &'a str, regex: &Regex, occurrence: i64) -> &'a str {
    if regex.captures_len() == 1 {
        return nth(regex.find_iter(text), occurrence).map_or("", |found| found.as_str());
    }
    nth(matches(text, regex), occurrence).unwrap_or_default()
}

/// Adds the bytes of an ASCII text that are not matched. Each is written, and kept or overwritten,
/// because a branch on it would be mispredicted.
fn remove(text: &str, matched: &[bool; 128], rest: &mut CompactString) {
    for piece in text.as_bytes().chunks(64) {
        let (mut kept, mut count) = ([0; 64], 0);
        for byte in piece {
            kept[count % 64] = *byte;
            count += usize::from(!matched[usize::from(byte & 127)]);
        }
        rest.push_str(str::from_utf8(&kept[..count]).unwrap_or_default());
    }
}

fn replace<'a>(
    text: &'a str,
    regex: &Compiled,
    new: &str,
    whole: &'a mut CompactString,
) -> Result<&'a str, Fault> {
    if let Some(matched) = &regex.ascii
        && new.is_empty()
        && text.is_ascii()
    {
        remove(text, matched, whole);
        return Ok(whole);
    }
    if (text.len() + 1).saturating_mul(new.len()) > 1 << 16 {
        check_length(
            regex.find_iter(text).count() * new.len() + new.matches('$').count() * text.len(),
        )?;
    }
    // The library reads `$1x` as a group named `1x`, and `$x` as one named `x`; people mean neither.
    let template = match new.contains('$') {
        true => Cow::Owned(replacement(
            new,
            |group| format!("${{{group}}}"),
            &[('$', "$$")],
        )),
        false => Cow::Borrowed(new),
    };
    whole.push_str(&regex.replace_all(text, template));
    Ok(whole)
}

/// A replacement text in the notation of one engine or another. In ours, `$1` is a group and `$$` a dollar.
pub fn replacement(new: &str, group: fn(char) -> String, escapes: &[(char, &str)]) -> String {
    let mut template = String::new();
    let mut letters = new.chars().peekable();
    while let Some(letter) = letters.next() {
        let follower =
            letters.next_if(|next| letter == '$' && (next.is_ascii_digit() || *next == '$'));
        match (
            follower,
            escapes.iter().find(|(special, _)| *special == letter),
        ) {
            (Some(digit @ '0'..='9'), _) => template.push_str(&group(digit)),
            (_, Some((_, escaped))) => template.push_str(escaped),
            (_, None) => template.push(letter),
        }
    }
    template
}
