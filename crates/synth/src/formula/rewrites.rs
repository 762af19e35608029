//! Ways to change a text throughout.

use itertools::Itertools;
use reins_script::Function;
use reins_script::formula::Bound;

use super::term::{Template, X, call, int, text};
use super::tokens::{separators, splits, tokens, words};

/// A pattern, a test for whether a text can hold it, and the cost.
type Piece = (&'static str, fn(char) -> bool, f32);

/// What people remove.
const REMOVED: &[Piece] = &[
    (r"\D", char::is_numeric, 2.6),
    (r"\d", char::is_numeric, 3.4),
    (r"[^\d.-]", char::is_numeric, 3.6),
    (r"[^\p{L}\d]", |letter| !letter.is_alphanumeric(), 3.5),
    (r"[^\p{L}\d\s]", |letter| letter.is_ascii_punctuation(), 3.6),
    (r"\P{L}", char::is_alphabetic, 3.9),
    (r"^0+\B", |digit| digit == '0', 2.4),
    (r"<[^>]*>", |sign| sign == '<', 2.8),
    (r"\s*\([^)]*\)", |sign| sign == '(', 2.8),
    (r"\s*\[[^\]]*\]", |sign| sign == '[', 2.8),
];

/// What people list from a text, however often it occurs.
const REPEATED: &[Piece] = &[
    (r"\b\p{L}", char::is_alphabetic, 4.0),
    (r"(?:^|\s)(\p{L})", char::is_whitespace, 3.95),
    (r"\p{Lu}", char::is_uppercase, 4.2),
    (r"\d+", char::is_numeric, 4.0),
    (r"[\p{L}\d]+", char::is_alphanumeric, 4.1),
    (r"\p{L}+", char::is_alphabetic, 4.6),
    (r"\b[A-Z]{2,}\b", char::is_uppercase, 4.6),
    (r"\S+", char::is_whitespace, 4.4),
    (r"\(([^)]*)\)", |sign| sign == '(', 4.6),
    (r"\S", char::is_alphanumeric, 5.5),
    (r"\S\S?", char::is_alphanumeric, 6.0),
];

fn replace(pattern: &str, new: &str, cost: f32) -> Template {
    Template::of(Function::RegexReplace, [text(pattern), text(new)], cost)
}

/// The rewrites worth trying on `cell` when `output` is wanted.
pub fn rewrites(cell: &str, output: &str) -> Vec<Template> {
    let joints: Vec<&str> = separators(output).into_iter().take(5).chain([""]).collect();
    let mut ops = vec![
        Template::of(Function::Trim, [], 1.0),
        Template::of(Function::Unaccent, [], 2.0),
        Template::of(Function::Proper, [], 1.6),
    ];
    ops.extend(
        REMOVED
            .iter()
            .filter(|(_, needs, _)| cell.contains(*needs))
            .map(|(pattern, _, cost)| replace(pattern, "", *cost)),
    );
    for joint in &joints {
        let listed = REPEATED
            .iter()
            .filter(|(_, needs, _)| cell.contains(*needs));
        ops.extend(listed.map(|(pattern, _, cost)| {
            Template::of(
                Function::RegexExtractAll,
                [text(pattern), text(joint)],
                *cost,
            )
        }));
        let changed = separators(cell)
            .into_iter()
            .filter(|old| old != joint)
            .take(8);
        ops.extend(
            changed.map(|old| Template::of(Function::Substitute, [text(old), text(joint)], 3.0)),
        );
        if !joint.is_empty() && cell.contains(char::is_uppercase) {
            ops.push(replace(r"(\p{Ll})(\p{Lu})", &format!("$1{joint}$2"), 3.8));
        }
    }
    if cell.contains('<') {
        ops.push(Template::new(
            call(Function::Trim, [replace("<[^>]*>", " ", 0.0).template]),
            3.4,
        ));
    }
    let is_sign = |letter: &char| !letter.is_alphanumeric();
    let edges: String = cell
        .chars()
        .take_while(is_sign)
        .chain(cell.chars().rev().take_while(is_sign))
        .unique()
        .collect();
    for stripped in [
        edges.clone(),
        edges.replace(
            |sign| output.starts_with(sign) || output.ends_with(sign),
            "",
        ),
    ] {
        ops.extend(
            (!stripped.trim().is_empty())
                .then(|| Template::of(Function::Strip, [text(&stripped)], 2.2)),
        );
    }
    ops.extend(paddings(cell, output));
    ops.extend(regroup_digits(cell, output));
    ops
}

/// The digits of a phone number or a code, however they were grouped, in the groups of the output.
fn regroup_digits(cell: &str, output: &str) -> Option<Template> {
    let digits = |text: &str| {
        text.matches(|digit: char| digit.is_ascii_digit())
            .collect::<String>()
    };
    let (own, wanted) = (digits(cell), digits(output));
    // A North American number may start with its country's 1.
    let country = if wanted.len() == 10 { "1?" } else { "" };
    let is_same = own == wanted || !country.is_empty() && own.strip_prefix('1') == Some(&wanted);
    let (mut groups, mut layout) = (Vec::new(), String::new());
    for (_, token) in tokens(output) {
        if token.starts_with(char::is_numeric) {
            groups.push(format!(r"(\d{{{}}})", token.len()));
            layout.push_str(&format!("${}", groups.len()));
        } else {
            layout.push_str(&token.replace('$', "$$"));
        }
    }
    if !is_same
        || wanted.len() < 7
        || !(2..=6).contains(&groups.len())
        || output.contains(char::is_alphabetic)
    {
        return None;
    }
    let whole = call(
        Function::RegexExtract,
        [
            replace(r"\D", "", 0.0).template,
            text(&format!(r"^{country}(\d{{{}}})$", wanted.len())),
        ],
    );
    Some(Template::new(
        call(
            Function::RegexReplace,
            [whole, text(&groups.concat()), text(&layout)],
        ),
        if wanted.len() == 8 { 9.0 } else { 6.0 },
    ))
}

fn paddings(cell: &str, output: &str) -> Vec<Template> {
    let mut ops = Vec::new();
    for padded in words(output)
        .chain([output])
        .filter(|padded| padded.len() >= cell.len())
        .unique()
        .take(6)
    {
        let width = || int(padded.chars().count() as i64);
        for (function, filler) in [
            (Function::PadLeft, padded.strip_suffix(cell)),
            (Function::PadRight, padded.strip_prefix(cell)),
        ] {
            match filler.map(|filler| filler.chars().all_equal_value()) {
                Some(Ok('0')) if function == Function::PadLeft => ops.push(Template::of(
                    function,
                    [width()],
                    if cell.contains(char::is_numeric) {
                        2.0
                    } else {
                        4.0
                    },
                )),
                Some(Ok(filler)) if !filler.is_alphanumeric() || "0xX".contains(filler) => ops
                    .push(Template::of(
                        function,
                        [width(), text(&filler.to_string())],
                        5.0,
                    )),
                _ => {}
            }
        }
    }
    ops
}

/// The one stretch of whole tokens in which two texts differ.
fn difference<'a>(cell: &'a str, output: &'a str) -> (&'a str, &'a str) {
    let (old, new) = (tokens(cell), tokens(output));
    let start: usize = old
        .iter()
        .zip(&new)
        .take_while(|(a, b)| a.1 == b.1)
        .map(|(a, _)| a.1.len())
        .sum();
    let (old, new) = (&cell[start..], &output[start..]);
    let end: usize = tokens(old)
        .iter()
        .rev()
        .zip(tokens(new).iter().rev())
        .take_while(|(a, b)| a.1 == b.1)
        .map(|(a, _)| a.1.len())
        .sum();
    (&old[..old.len() - end], &new[..new.len() - end])
}

/// Replacements read off the examples, as pairs of a cell and its result.
pub fn replacements(examples: &[(&str, &str)]) -> Vec<Template> {
    let mut ops = Vec::new();
    let stretches = examples
        .iter()
        .map(|(cell, output)| difference(cell, output));
    // Replacing a whole cell is a recoding, which is not looked for here.
    if stretches
        .clone()
        .zip(examples)
        .all(|((old, _), (cell, _))| old.len() < cell.len())
    {
        ops.extend(substitutions(stretches, examples));
    }
    let aligned = |(cell, output): &(&'_ str, &'_ str)| {
        tokens(cell).len() == tokens(output).len() && tokens(cell).len() > 1
    };
    if examples.iter().all(aligned) {
        let pairs = examples
            .iter()
            .flat_map(|(cell, output)| tokens(cell).into_iter().zip(tokens(output)));
        ops.extend(substitutions(
            pairs.map(|(old, new)| (old.1, new.1)),
            examples,
        ));
    }
    let kept = |sign: char| {
        sign.is_alphanumeric() || examples.iter().any(|(_, output)| output.contains(sign))
    };
    let gone: String = examples
        .iter()
        .flat_map(|(cell, _)| cell.chars())
        .filter(|sign| !kept(*sign))
        .unique()
        .collect();
    if gone.chars().count() > 1 {
        ops.push(replace(&format!("[{}]", regex::escape(&gone)), "", 3.4));
    }
    ops
}

fn substitutions<'a>(
    pairs: impl Iterator<Item = (&'a str, &'a str)>,
    examples: &[(&str, &str)],
) -> Option<Template> {
    let pairs: Vec<(&str, &str)> = pairs
        .filter(|(old, new)| old != new)
        .unique()
        .sorted_by_key(|(old, _)| std::cmp::Reverse(old.len()))
        .collect();
    if !(1..=4).contains(&pairs.len()) || pairs.iter().any(|(old, _)| old.is_empty()) {
        return None;
    }
    let spelled = |part: &str| {
        part.chars()
            .map(|letter| if letter.is_numeric() { 1.5 } else { 0.4 })
            .sum::<f32>()
    };
    let cost = pairs
        .iter()
        .map(|(old, new)| 3.0 + spelled(old) + spelled(new))
        .sum();
    let substitute = |inner: Bound, (old, new): &(&str, &str)| {
        let inside_word = |(cell, _): &(&str, &str)| {
            cell.match_indices(old)
                .any(|(at, _)| splits(cell, at) || splits(cell, at + old.len()))
        };
        // `St` must not be found in `Stone`.
        if old.chars().all(char::is_alphabetic)
            && (old.len() <= 4 || examples.iter().any(inside_word))
        {
            let pattern = format!(r"\b{old}\b");
            if examples.iter().any(|(cell, _)| {
                cell.split(|letter: char| !letter.is_alphanumeric())
                    .contains(old)
            }) {
                return call(
                    Function::RegexReplace,
                    [inner, text(&pattern), text(&new.replace('$', "$$"))],
                );
            }
        }
        call(Function::Substitute, [inner, text(old), text(new)])
    };
    // A different number for each example only remembers them.
    let remembers = pairs.len() > 1
        && pairs
            .iter()
            .all(|(old, new)| old.contains(char::is_numeric) && new.contains(char::is_numeric));
    (!remembers).then(|| Template::new(pairs.iter().fold(X, substitute), cost))
}
