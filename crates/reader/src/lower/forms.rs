//! The rules that say how a column's cells look after a change.

use itertools::Itertools;
use reins_intent::{Kind, Node};
use reins_script::Formula;
use reins_script::check::kinds::{Forbidden, HasFormat, HasType, Range};
use reins_script::check::{Format, Limit, Rule};
use reins_script::spelling::read_time;
use reins_script::steps::Target;

use super::Lowering;
use super::test::{is_multiple, shape_like, time_like};
use super::value::{Precision, date_pattern};
use crate::literal::{count, number_formula};
use crate::refusal::{Failure, Lowered};

impl Lowering<'_> {
    /// How the cells of a column look once they have this value.
    pub(super) fn forms(&mut self, value: &Node, name: &str) -> Lowered<Vec<Rule>> {
        let column = name.to_owned();
        let format = |format: Format| {
            vec![Rule::from(HasFormat {
                column: name.to_owned(),
                format,
            })]
        };
        let holds = |is: Target| {
            vec![Rule::from(HasType {
                column: name.to_owned(),
                is,
            })]
        };
        let range = |limits: Vec<Limit>| {
            vec![Rule::from(Range {
                column: name.to_owned(),
                limits,
            })]
        };
        let said = value
            .children
            .iter()
            .skip(1)
            .find(|child| child.kind == Kind::Val);
        let mut rules = match value.kind {
            Kind::Upper => format(Format::Upper),
            Kind::Lower => format(Format::Lower),
            Kind::Title => format(Format::Title),
            Kind::Trimmed => format(Format::Trimmed),
            Kind::Squeezed => [format(Format::Trimmed), format(Format::SingleSpaced)].concat(),
            Kind::Digits => format(Format::Digits),
            Kind::AsNumber => [holds(Target::Number), format(Format::Bare)].concat(),
            Kind::AsYesNo => holds(Target::YesNo),
            Kind::AsWhole => holds(Target::WholeNumber),
            Kind::AsDate => holds(Target::Date),
            Kind::Padded if said.is_some() => format(Format::Length(
                self.padding(value)?
                    .0
                    .try_into()
                    .map_err(|_| Failure::Misread)?,
            )),
            Kind::Formatted => match said.map(|leaf| (date_pattern(&leaf.text), leaf)) {
                Some((_, leaf)) if read_time(&leaf.text).is_some() => format(time_like(&leaf.text)),
                Some((Some(pattern), _)) => format(Format::Written(pattern)),
                Some((None, leaf))
                    if count(&leaf.text).is_some() && leaf.text.contains(char::is_alphabetic) =>
                {
                    format(Format::Places(
                        count(&leaf.text)
                            .and_then(|places| places.try_into().ok())
                            .ok_or(Failure::Misread)?,
                    ))
                }
                Some((None, leaf))
                    if self
                        .step
                        .subject
                        .as_ref()
                        .is_some_and(|column| !column.is_ordered()) =>
                {
                    format(shape_like(&leaf.text))
                }
                _ => Vec::new(),
            },
            Kind::Rounded if value.children.len() > 1 => match self.precision(value)? {
                Precision::Places(0) => holds(Target::WholeNumber),
                Precision::Places(places @ 1..) => format(Format::Rounded(places.unsigned_abs())),
                Precision::Multiple(step) => {
                    self.rules_of(is_multiple(Formula::column(name), number_formula(step)))
                }
                _ => Vec::new(),
            },
            Kind::Joined if value.children.len() == 2 && value.has(Kind::This) => {
                match (&value.children[0], &value.children[1]) {
                    (start, _) if start.kind == Kind::Val => {
                        format(Format::Starts(self.separator(start)))
                    }
                    (_, end) if end.kind == Kind::Val => format(Format::Ends(self.separator(end))),
                    _ => Vec::new(),
                }
            }
            Kind::Without if !value.has(Kind::AtStart) && !value.has(Kind::AtEnd) => {
                let signs = value
                    .all(Kind::Val)
                    .filter(|leaf| crate::lexicon::LEXICON.class(&leaf.text).is_none());
                let values = signs
                    .map(|leaf| self.separator(leaf))
                    .filter(|sign| !sign.contains(char::is_alphabetic))
                    .collect_vec();
                (!values.is_empty())
                    .then(|| {
                        Forbidden {
                            column,
                            values,
                            within: true,
                            any_case: false,
                        }
                        .into()
                    })
                    .into_iter()
                    .collect()
            }
            Kind::AtMost => range(vec![Limit::AtMost(self.number(&value.children[1])?)]),
            Kind::AtLeast => range(vec![Limit::AtLeast(self.number(&value.children[1])?)]),
            Kind::Abs => range(vec![Limit::AtLeast(Formula::count(0))]),
            Kind::Rescaled => range(vec![
                Limit::AtLeast(Formula::count(0)),
                Limit::AtMost(Formula::count(1)),
            ]),
            _ => return Ok(Vec::new()),
        };
        // Spaces and letter case leave each other alone.
        let is_of_text = |node: &Node| {
            matches!(
                node.kind,
                Kind::Upper | Kind::Lower | Kind::Title | Kind::Trimmed | Kind::Squeezed
            )
        };
        if is_of_text(value) && is_of_text(&value.children[0]) {
            rules.extend(self.forms(&value.children[0], name)?);
        }
        Ok(rules)
    }
}
