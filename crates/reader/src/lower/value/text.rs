//! Text that is cut from, or put together of, other text.

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::{Formula, Function};

use super::Term;
use crate::lexicon::LEXICON;
use crate::literal::{count, ordinal, quantity_in, words_of};
use crate::lower::{Lowering, option, value_nodes};
use crate::profile::Profile;
use crate::refusal::{Failure, Lowered};

fn literal(text: &str) -> Formula {
    Formula::value(text)
}

impl Lowering<'_> {
    pub(super) fn text_value(&mut self, node: &Node) -> Lowered<Term> {
        if node.kind == Kind::Joined {
            return self.joined(node).map(Term::text);
        }
        let (subject, rest) = node.children.split_first().ok_or(Failure::Misread)?;
        let text = self.text(subject)?;
        let leaves = rest
            .iter()
            .filter(|child| child.kind == Kind::Val)
            .collect_vec();
        let so_many = || {
            leaves
                .first()
                .map_or(Some(1), |leaf| count(&leaf.text))
                .ok_or(Failure::Misread)
        };
        let replace = |text: Formula, pattern: &str, with: &str| {
            text.then(Function::RegexReplace, [literal(pattern), literal(with)])
        };
        let trimmed = |text: Formula| text.then(Function::Strip, []);
        Ok(Term::text(match node.kind {
            Kind::AsText => text.then(Function::Text, []),
            Kind::Upper => text.then(Function::Upper, []),
            Kind::Lower => text.then(Function::Lower, []),
            Kind::Title => text.then(Function::Proper, []),
            Kind::SentenceCase => text.then(Function::SentenceCase, []),
            Kind::SnakeCase => {
                let parted = replace(
                    replace(text, r"(\p{Ll})(\p{Lu})", "$1_$2"),
                    r"[^\p{L}\p{N}]+",
                    "_",
                );
                parted
                    .then(Function::Strip, [literal("_")])
                    .then(Function::Lower, [])
            }
            Kind::Trimmed => trimmed(text),
            Kind::Squeezed => text.then(Function::Trim, []),
            Kind::Unaccented => text.then(Function::Unaccent, []),
            Kind::Without => replace(text, &self.unwanted(node)?, ""),
            Kind::Replaced => text.then(
                Function::Substitute,
                leaves.iter().map(|leaf| literal(&self.sign_or_text(leaf))),
            ),
            Kind::Padded => {
                let (width, filler) = self.padding(node)?;
                text.then(
                    if node.has(Kind::AtEnd) {
                        Function::PadRight
                    } else {
                        Function::PadLeft
                    },
                    [Formula::count(width), literal(&filler)],
                )
            }
            Kind::Flipped => {
                let column = self.step.subject.as_ref();
                match column.is_some_and(|column| column.holds_part(",")) {
                    true => replace(text, r"^\s*([^,]+?)\s*,\s*(.+?)\s*$", "$2 $1"),
                    // Where a surname of several words starts is a guess.
                    false => {
                        self.doubt(crate::lower::doubt::REAL);
                        let options = [("Lee, Ann", "$2, $1"), ("Lee Ann", "$2 $1")];
                        let with = self.choose("How should Ann Lee be written?", options)?;
                        replace(text, r"^\s*(.+?)\s+(\S+)\s*$", with)
                    }
                }
            }
            Kind::Length => return Ok(Term::number(text.then(Function::Len, []))),
            Kind::WordCount => {
                return Ok(Term::number(
                    text.then(Function::RegexCount, [literal(r"\S+")]),
                ));
            }
            Kind::Left => text.then(Function::Left, [Formula::count(so_many()?)]),
            Kind::Right => text.then(Function::Right, [Formula::count(so_many()?)]),
            Kind::WithoutLeft => text.then(Function::Mid, [Formula::count(so_many()? + 1)]),
            Kind::WithoutRight => replace(text, &format!(".{{0,{}}}$", so_many()?), ""),
            Kind::Word => {
                let said = words_of(&leaves[0].text);
                let place = match said
                    .iter()
                    .any(|word| ["last", "final", "end", "surname"].contains(&word.as_str()))
                {
                    true => -1,
                    false => ordinal(&leaves[0].text)
                        .or(said.contains(&"middle".to_owned()).then_some(2))
                        .ok_or(Failure::Misread)? as i64,
                };
                match option(node, Kind::Sep).map(|leaf| self.separator(leaf)) {
                    Some(separator) if separator != " " => trimmed(text.then(
                        Function::SplitPart,
                        [literal(&separator), Formula::value(place)],
                    )),
                    _ => text
                        .then(Function::Trim, [])
                        .then(Function::SplitPart, [literal(" "), Formula::value(place)]),
                }
            }
            Kind::TextBefore => {
                trimmed(text.then(Function::TextBefore, [literal(&self.separator(leaves[0]))]))
            }
            Kind::TextAfter => {
                trimmed(text.then(Function::TextAfter, [literal(&self.separator(leaves[0]))]))
            }
            Kind::TextBetween => {
                let (start, end) = match (&leaves[..], LEXICON.class(&leaves[0].text)) {
                    ([_], Some(class)) if class.contains('(') => ("(".to_owned(), ")".to_owned()),
                    ([_], Some(_)) => ("[".to_owned(), "]".to_owned()),
                    _ => (
                        self.separator(leaves[0]),
                        self.separator(leaves[leaves.len() - 1]),
                    ),
                };
                trimmed(
                    text.then(Function::TextAfter, [literal(&start)])
                        .then(Function::TextBefore, [literal(&end)]),
                )
            }
            Kind::Digits => replace(text, r"\D", ""),
            Kind::Found => return self.found(text, &leaves),
            _ => return Err(Failure::Misread),
        }))
    }

    /// A sign by its name, or else the text as it is.
    pub(in crate::lower) fn separator(&self, leaf: &Node) -> String {
        LEXICON
            .character(&leaf.text)
            .filter(|_| !self.is_quoted(leaf))
            .map_or_else(|| self.literal(leaf), str::to_owned)
    }

    /// A regular expression for what a `without` node takes out. A word goes with the space beside it.
    pub(in crate::lower) fn unwanted(&mut self, node: &Node) -> Lowered<String> {
        let mut ways = Vec::new();
        for leaf in node.children[1..]
            .iter()
            .filter(|child| child.kind == Kind::Val)
        {
            let (text, column) = (self.sign_or_text(leaf), self.step.subject.clone());
            let class = LEXICON
                .class(&leaf.text)
                .filter(|_| !self.is_word_of_cells(leaf));
            let is_zeros = words_of(&leaf.text)
                .iter()
                .any(|word| ["zero", "zeros", "0s"].contains(&word.as_str()));
            if class.is_none()
                && !is_zeros
                && column.is_some_and(|column| !column.holds_part(&text))
            {
                self.doubt(crate::lower::doubt::REAL);
            }
            let edge = |end: Option<char>| {
                if end.is_some_and(char::is_alphabetic) {
                    r"\b"
                } else {
                    ""
                }
            };
            let (start, end, plain) = (
                edge(text.chars().next()),
                edge(text.chars().next_back()),
                regex::escape(&text).replace(r"\-", "-"),
            );
            ways.push(match class {
                Some(class) => class.to_owned(),
                None if is_zeros => "0+".to_owned(),
                None if text == " " => r"\s+".to_owned(),
                None if start.is_empty() && end.is_empty() => plain,
                None if node.has(Kind::AtStart) => format!(r"(?i:{plain})\s*"),
                None if node.has(Kind::AtEnd) => format!(r"\s*(?i:{plain})"),
                // "On" stays inside "soon".
                None => format!(r"(?i:^{plain}{end}\s*|\s+{plain}{end}|{start}{plain}{end})"),
            });
        }
        let any = ways.join("|");
        Ok(match () {
            () if node.has(Kind::AtStart) => format!("^(?:{any})"),
            () if node.has(Kind::AtEnd) => format!("(?:{any})$"),
            () => any,
        })
    }

    pub(in crate::lower) fn padding(&mut self, node: &Node) -> Lowered<(usize, String)> {
        let filler = option(node, Kind::Sep).map(|leaf| {
            if count(&leaf.text) == Some(0) {
                "0".to_owned()
            } else {
                self.separator(leaf)
            }
        });
        let said = node.children[1..]
            .iter()
            .find(|child| child.kind == Kind::Val);
        let width = match said {
            Some(leaf) if leaf.text.starts_with('0') => leaf.text.len(),
            Some(leaf) => count(&leaf.text).ok_or(Failure::Misread)?,
            None => {
                let cells = self.step.subject.iter().flat_map(|column| &column.cells);
                let longest = cells.map(|cell| cell.chars().count()).max().unwrap_or(1);
                let options =
                    (longest..longest + 3).map(|width| (format!("{width} characters"), width));
                self.choose_or("How long should the values be?", options, |answer| {
                    quantity_in(answer)?.number.try_into().ok()
                })?
            }
        };
        Ok((width, filler.unwrap_or_else(|| "0".to_owned())))
    }

    fn found(&mut self, text: Formula, leaves: &[&Node]) -> Lowered<Term> {
        let (said, words) = (&leaves[0].text, words_of(&leaves[0].text));
        let says = |some: &[&str]| words.iter().any(|word| some.contains(&word.as_str()));
        let extract = |pattern: &str| {
            Ok(Term::text(
                text.clone()
                    .then(Function::RegexExtract, [literal(pattern)]),
            ))
        };
        match (
            leaves.get(1).and_then(|leaf| count(&leaf.text)),
            LEXICON.findable(said),
        ) {
            (Some(digits), _) if !says(&["letter"]) => {
                extract(&format!(r"(?:^|\D)(\d{{{digits}}})(?:\D|$)"))
            }
            _ if says(&["domain"])
                && self
                    .step
                    .subject
                    .as_ref()
                    .is_some_and(|column| column.holds_part("@")) =>
            {
                Ok(Term::text(
                    text.then(Function::TextAfter, [literal("@")])
                        .then(Function::Strip, []),
                ))
            }
            (_, Some(pattern)) => extract(pattern),
            _ if says(&["initial"]) => Ok(Term::text(text.then(
                Function::RegexExtractAll,
                [literal(r"\b\p{L}"), literal("")],
            ))),
            _ if says(&["number", "digit", "amount", "figure", "numeric"]) => {
                Ok(Term::number(text.then(Function::NumberIn, [])))
            }
            _ => Err(Failure::Unsuited(format!(
                "I cannot tell which part is the {said}. Say what comes before or after it, or type it into a few cells."
            ))),
        }
    }

    fn joined(&mut self, node: &Node) -> Lowered<Formula> {
        let nodes = value_nodes(node);
        let mut parts = Vec::new();
        for part in &nodes {
            match part.kind.class() {
                "Columns" => parts.extend(
                    self.select(&[part], Profile::any)?
                        .columns
                        .iter()
                        .map(|column| column.cell()),
                ),
                _ if part.kind == Kind::Val => parts.push(literal(&self.separator(part))),
                _ => parts.push(self.text(part)?),
            }
        }
        if let Some(laid_out) = option(node, Kind::Like)
            .filter(|_| !node.has(Kind::Sep))
            .and_then(|example| self.laid_out_like(&example.text, &parts))
        {
            return Ok(laid_out);
        }
        let literals = nodes
            .iter()
            .filter(|part| part.kind == Kind::Val)
            .collect_vec();
        // "Mr" wants a space after it, and "INV" may not.
        let is_word = |leaf: &&&Node| {
            !self.is_quoted(leaf)
                && LEXICON.character(&leaf.text).is_none()
                && leaf.text.contains(char::is_lowercase)
                && leaf
                    .text
                    .trim_end_matches('.')
                    .chars()
                    .all(char::is_alphabetic)
        };
        let separator = match option(node, Kind::Sep) {
            Some(leaf) => self.separator(leaf),
            None if literals.iter().all(is_word) => {
                let options = [
                    ("A space", " "),
                    ("A comma and a space", ", "),
                    ("A dash", "-"),
                    ("Nothing", ""),
                ]
                .map(|(label, sign)| (label, sign.to_owned()));
                let typed = |answer: &str| {
                    Some(
                        LEXICON
                            .character(answer)
                            .unwrap_or(answer.trim_matches('"'))
                            .to_owned(),
                    )
                };
                self.choose_or("What should stand between the values?", options, typed)?
            }
            None => String::new(),
        };
        if literals.is_empty() {
            return Ok(literal(&separator).then(Function::TextJoin, parts));
        }
        let parts = parts
            .into_iter()
            .interleave_shortest(std::iter::repeat_n(literal(&separator), nodes.len() - 1))
            .filter(|part| *part != literal(""));
        parts
            .reduce(|text, part| text.then(Function::Ampersand, [part]))
            .ok_or(Failure::Misread)
    }

    /// Takes what stands between the parts from an example of the result.
    fn laid_out_like(&self, example: &str, parts: &[Formula]) -> Option<Formula> {
        let mut gaps = Vec::new();
        let mut rest = example;
        for (at, part) in parts.iter().enumerate() {
            let column = part
                .columns()
                .first()
                .and_then(|name| self.step.sheet.column(name));
            let cells = column
                .into_iter()
                .flat_map(|column| &column.cells)
                .map(|cell| cell.trim());
            let known = cells
                .filter_map(|cell| Some((rest.find(cell)?, cell.len())))
                .min_by_key(|(start, length)| (*start, std::cmp::Reverse(*length)));
            let guessed = || {
                let start = rest.find(char::is_alphanumeric)?;
                let end = if at + 1 == parts.len() {
                    rest.rfind(char::is_alphanumeric)
                        .map(|last| rest.ceil_char_boundary(last + 1))
                } else {
                    rest[start..]
                        .find(|letter: char| !letter.is_alphanumeric())
                        .map(|length| start + length)
                };
                Some((start, end? - start))
            };
            let (start, length) = known
                .filter(|(start, _)| !rest[..*start].contains(char::is_alphanumeric))
                .or_else(guessed)?;
            gaps.push(&rest[..start]);
            rest = &rest[start + length..];
        }
        if gaps[0].is_empty() && rest.is_empty() && gaps[1..].iter().all_equal() {
            return Some(literal(gaps.get(1)?).then(Function::TextJoin, parts.iter().cloned()));
        }
        let pieces = gaps
            .into_iter()
            .chain([rest])
            .map(literal)
            .interleave(parts.iter().cloned());
        Some(Formula::call(
            Function::Concat,
            pieces.filter(|piece| *piece != literal("")),
        ))
    }
}
