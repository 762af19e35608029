//! Patterns of dates and numbers, from their names or from an example.

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::spelling::{format_value, read_with_pattern};
use reins_script::{Formula, Function, Value};

use super::Term;
use crate::lexicon::LEXICON;
use crate::literal::{count, words_of};
use crate::lower::Lowering;
use crate::profile::{Nature, Profile};
use crate::refusal::{Failure, Lowered};

const USUAL_DATES: [&str; 5] = [
    "YYYY-MM-DD",
    "DD/MM/YYYY",
    "MM/DD/YYYY",
    "D MMMM YYYY",
    "D MMM YYYY",
];
const EXAMPLE_DATES: [&str; 26] = [
    "YYYY-MM-DD",
    "YYYY/MM/DD",
    "YYYYMMDD",
    "YYYY-MM",
    "DD/MM/YYYY",
    "MM/DD/YYYY",
    "D/M/YYYY",
    "M/D/YYYY",
    "DD.MM.YYYY",
    "DD-MM-YYYY",
    "MM-DD-YYYY",
    "DD/MM/YY",
    "MM/DD/YY",
    "MM/YYYY",
    "D MMMM YYYY",
    "DD MMMM YYYY",
    "D MMM YYYY",
    "DD MMM YYYY",
    "DD-MMM-YYYY",
    "DD-MMM-YY",
    "MMMM D, YYYY",
    "MMM D, YYYY",
    "MMMM YYYY",
    "MMM YYYY",
    "MMM-YY",
    "HH:MM",
];

/// The pattern that words spell out or name, as "dd/mm/yyyy" and "ISO" do.
pub(in crate::lower) fn date_pattern(said: &str) -> Option<String> {
    let upper = said
        .to_uppercase()
        .replace("MONTH", "MMMM")
        .replace("MON", "MMM")
        .replace("AM/PM", "");
    let is_spelt = upper
        .chars()
        .all(|letter| "YMDHS".contains(letter) || !letter.is_alphanumeric())
        && upper.contains(['Y', 'M', 'D']);
    match LEXICON
        .pattern(said)
        .filter(|pattern| pattern.contains('M'))
    {
        Some(named) => Some(named.to_owned()),
        None => (is_spelt && upper.len() > 2).then(|| {
            if said.to_uppercase().contains("AM/PM") {
                format!("{upper}AM/PM")
            } else {
                upper
            }
        }),
    }
}

/// The patterns in which some date would look like the example.
fn patterns_like(example: &str) -> Vec<String> {
    let fits = |pattern: &&str| {
        read_with_pattern(example, pattern).is_some_and(|moment| {
            format_value(&Value::DateTime(moment), pattern).eq_ignore_ascii_case(example)
        })
    };
    let mut fitting = EXAMPLE_DATES
        .into_iter()
        .filter(fits)
        .map(str::to_owned)
        .collect_vec();
    // An example with two digits does not say that one would be padded, or not.
    fitting = fitting
        .into_iter()
        .unique_by(|pattern| pattern.chars().dedup().collect::<String>())
        .collect();
    fitting
}

/// "£1,234.50" gives `£#,##0.00`.
fn number_pattern(said: &str) -> Option<String> {
    if let Some(named) = LEXICON.pattern(said) {
        return Some(named.to_owned());
    }
    if !said.contains(['.', ',', '%', '#'])
        || words_of(said)
            .iter()
            .any(|word| ["decimal", "dp", "place"].contains(&word.as_str()))
    {
        return Some(
            format!(
                "0.{}",
                "0".repeat(count(said.split_whitespace().next()?).filter(|places| *places < 16)?)
            )
            .trim_end_matches('.')
            .to_owned(),
        );
    }
    let is_digit = |letter: char| letter.is_ascii_digit() || letter == '#';
    let (start, end) = (said.find(is_digit)?, said.rfind(is_digit)? + 1);
    let (whole, places) = said[start..end]
        .split_once('.')
        .unwrap_or((&said[start..end], ""));
    let places = if places.is_empty() {
        String::new()
    } else {
        format!(".{}", "0".repeat(places.len()))
    };
    Some(format!(
        "{}{}{places}{}",
        &said[..start],
        if whole.contains(',') { "#,##0" } else { "0" },
        &said[end..]
    ))
}

impl Lowering<'_> {
    pub(super) fn formatted(&mut self, node: &Node) -> Lowered<Term> {
        let said = node.children[1..]
            .iter()
            .find(|child| child.kind == Kind::Val)
            .map(|leaf| leaf.text.as_str());
        let is_date =
            said.is_none_or(|said| date_pattern(said).is_some() || !patterns_like(said).is_empty());
        let mut term = match node.children[0].kind {
            Kind::DatePart => self.value(&node.children[0].children[0], Profile::is_date)?,
            _ => self.value(
                &node.children[0],
                if is_date {
                    Profile::is_date
                } else {
                    Profile::any
                },
            )?,
        };
        if let Some(shaped) = said
            .filter(|_| !term.nature.is_date())
            .and_then(|said| digits_in_shape(said, &term))
        {
            return Ok(Term::text(shaped));
        }
        if said.is_some() && (node.has(Kind::DayFirst) || node.has(Kind::MonthFirst)) {
            let order = node
                .children
                .iter()
                .filter(|child| matches!(child.kind, Kind::DayFirst | Kind::MonthFirst))
                .cloned();
            term = self.date_value(&Node::new(
                Kind::AsDate,
                [node.children[0].clone()]
                    .into_iter()
                    .chain(order)
                    .collect(),
            ))?;
        }
        let pattern = self.pattern(node, term.nature)?;
        Ok(Term::text(
            self.readable(&term)?
                .then(Function::Text, [Formula::value(pattern.as_str())]),
        ))
    }

    /// The pattern that a `formatted` node gives to such values.
    pub(in crate::lower) fn pattern(&mut self, node: &Node, nature: Nature) -> Lowered<String> {
        let said = node.children[1..]
            .iter()
            .find(|child| child.kind == Kind::Val)
            .map(|leaf| leaf.text.as_str());
        if nature.is_number() {
            let options =
                ["#,##0.00", "$#,##0.00", "£#,##0.00", "€#,##0.00", "#,##0"].map(|pattern| {
                    (
                        format_value(&Value::Float(1234.5), pattern),
                        pattern.to_owned(),
                    )
                });
            return said.and_then(number_pattern).map_or_else(
                || self.choose_or("How should the numbers look?", options, number_pattern),
                Ok,
            );
        }
        if !nature.is_date() && nature != Nature::Time {
            return Err(Failure::Misread);
        }
        let mut options = match said {
            Some(said) => {
                date_pattern(said).map_or_else(|| patterns_like(said), |pattern| vec![pattern])
            }
            None if node.has(Kind::DayFirst) => vec![USUAL_DATES[1].to_owned()],
            None if node.has(Kind::MonthFirst) => vec![USUAL_DATES[2].to_owned()],
            None => Vec::new(),
        };
        if options.is_empty() {
            options = USUAL_DATES.map(str::to_owned).to_vec();
        }
        self.choose_or(
            "Which format should the dates have?",
            options
                .into_iter()
                .map(|pattern| (pattern.clone(), pattern)),
            date_pattern,
        )
    }
}

/// Lays out the cells that have as many digits as an example such as (555) 010-4477, and leaves the others.
fn digits_in_shape(example: &str, term: &Term) -> Option<Formula> {
    let is_place =
        |letter: char| letter.is_ascii_digit() || matches!(letter, 'X' | 'x' | '#' | 'N' | 'n');
    let column = term.column.as_ref().filter(|_| {
        example.chars().filter(|letter| is_place(*letter)).count() >= 7
            && example.contains(['-', ' ', '('])
    })?;
    let (mut pattern, mut layout, mut groups) = (String::from("^\\D*"), String::new(), 0);
    for (is_digits, run) in &example.chars().chunk_by(|letter| is_place(*letter)) {
        if is_digits {
            groups += 1;
            pattern += &format!("(\\d{{{}}})\\D*", run.count());
            layout += &format!("${{{groups}}}");
        } else {
            layout.extend(run);
        }
    }
    Some(column.cell().then(
        Function::RegexReplace,
        [
            Formula::value(format!("{pattern}$").as_str()),
            Formula::value(layout.as_str()),
        ],
    ))
}
