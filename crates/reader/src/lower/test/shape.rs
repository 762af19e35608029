//! Tests of how cells are written. They are the conditions that checks use.

use reins_intent::{Kind, Node};
use reins_script::check::Format;
use reins_script::{Formula, Function};

use crate::lexicon::LEXICON;
use crate::literal::count;
use crate::lower::Lowering;
use crate::lower::value::date_pattern;
use crate::profile::{Nature, Profile};
use crate::refusal::{Failure, Lowered};

impl Lowering<'_> {
    pub(super) fn shape_test(&mut self, node: &Node) -> Lowered<Formula> {
        let mut each = Vec::new();
        for column in self.selection(node, Profile::any)?.columns {
            let text = column.cell().then(Function::Text, []);
            each.push(match node.kind {
                Kind::IsNumber => text.then(Function::IsNumber, []),
                Kind::IsWhole => text
                    .then(Function::Value, [])
                    .then(Function::Mod, [Formula::count(1)])
                    .then(Function::Equal, [Formula::count(0)]),
                Kind::IsDate if column.kind.is_day() => column.cell().then(Function::NotBlank, []),
                Kind::IsDate => {
                    let reads = |order: &str| {
                        text.clone()
                            .then(Function::DateValue, [Formula::value(order)])
                            .then(Function::NotBlank, [])
                    };
                    Formula::any(["DMY", "MDY"].map(reads))
                }
                _ => format_of(node, &column)
                    .ok_or(Failure::Misread)?
                    .holds(column.cell()),
            });
        }
        Ok(Formula::all(each))
    }
}

/// The format that a test asks a column's cells to have, if it is such a test.
pub(crate) fn format_of(node: &Node, column: &Profile) -> Option<Format> {
    let said = node.child(Kind::Val).map_or("", |leaf| leaf.text.as_str());
    Some(match node.kind {
        Kind::IsEmail => Format::Email,
        Kind::IsUrl => Format::Url,
        Kind::IsUpper => Format::Upper,
        Kind::IsLower => Format::Lower,
        Kind::IsTitle => Format::Title,
        Kind::IsTrimmed => Format::Trimmed,
        Kind::IsSingleSpaced => Format::SingleSpaced,
        Kind::OnlyDigits => Format::Digits,
        Kind::OnlyLetters => Format::Letters,
        Kind::HasPlaces => Format::Rounded(count(said)?.try_into().ok()?),
        Kind::MadeOf => Format::Pattern(
            node.all(Kind::Run)
                .map(run_pattern)
                .collect::<Option<_>>()?,
        ),
        Kind::Shaped if column.nature == Nature::Time => time_like(said),
        Kind::Shaped => match date_pattern(said)
            .filter(|_| column.is_date() || said.to_lowercase().contains("yy"))
        {
            Some(pattern) => Format::Written(pattern),
            None => shape_like(said),
        },
        _ => return None,
    })
}

fn run_pattern(run: &Node) -> Option<String> {
    let said = &run.children[0].text;
    let text = regex::escape(LEXICON.character(said).unwrap_or(said));
    Some(match (LEXICON.class(said), run.children.get(1)) {
        (Some(class), Some(times)) => format!("{class}{{{}}}", count(&times.text)?),
        (Some(class), None) if said.ends_with('s') => format!("{class}+"),
        (Some(class), None) => class.to_owned(),
        (None, None) => text,
        (None, Some(_)) => return None,
    })
}

/// An example of a time does not say whether the hour has a zero before it.
pub(crate) fn time_like(example: &str) -> Format {
    let seconds = if example.matches(':').count() > 1 {
        r":\d\d"
    } else {
        ""
    };
    let half = if example.to_lowercase().contains("pm") || example.to_lowercase().contains("am") {
        r" ?[AaPp][Mm]"
    } else {
        ""
    };
    Format::Pattern(format!(r"\d?\d:\d\d{seconds}{half}"))
}

pub(crate) fn shape_like(example: &str) -> Format {
    Format::Shape(example.chars().flat_map(shape_of).collect())
}

/// What a character of an example stands for in a [`Format::Shape`].
fn shape_of(letter: char) -> Vec<char> {
    match letter {
        '0'..='9' | '#' | 'N' | 'n' => vec!['#'],
        'X' | 'x' => vec!['?'],
        _ if letter.is_uppercase() => vec!['A'],
        _ if letter.is_lowercase() => vec!['a'],
        '?' | '\\' => vec!['\\', letter],
        _ => vec![letter],
    }
}
