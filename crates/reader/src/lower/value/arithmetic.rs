//! Sums, percentages, rounding and units.

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::{Kind, Node, split_words};
use reins_script::Unit;
use reins_script::spelling::zone_named;
use reins_script::steps::{Interpret, Meaning};
use reins_script::{Formula, Function, units};
use rust_decimal::Decimal;

use super::Term;
use crate::link::{self, Fit};
use crate::literal::{Measure, Quantity, count, number_formula, quantity_in, words_of};
use crate::lower::{Lowering, doubt, option};
use crate::period::{TimeUnit, duration};
use crate::profile::{Nature, Profile};
use crate::refusal::{Failure, Lowered};

/// How far to round.
pub(in crate::lower) enum Precision {
    Places(i8),
    Multiple(Decimal),
}

const WHOLE: [&str; 12] = [
    "whole", "integer", "int", "no", "pound", "dollar", "euro", "unit", "quid", "buck", "full",
    "number",
];
const CENTS: [&str; 5] = ["cent", "penny", "pence", "hundredth", "p"];

impl Lowering<'_> {
    pub(super) fn arithmetic(&mut self, node: &Node) -> Lowered<Term> {
        let first = &node.children[0];
        let hundred = || [Formula::count(100)];
        Ok(Term::number(match node.kind {
            Kind::Formula | Kind::Plus | Kind::Minus => {
                let mut term = match node.kind {
                    Kind::Formula => self.typed_formula(&first.text)?,
                    _ => self.sum_or_difference(node)?,
                };
                term.formula = self.as_meant(term.formula)?;
                return Ok(term);
            }
            Kind::Times => {
                let factors: Vec<Formula> = node
                    .children
                    .iter()
                    .map(|child| self.number(child))
                    .try_collect()?;
                factors
                    .into_iter()
                    .reduce(|product, factor| product.then(Function::Multiply, [factor]))
                    .ok_or(Failure::Misread)?
            }
            Kind::Over => {
                let parts = [self.number(first)?, self.number(&node.children[1])?];
                self.as_meant(Formula::call(Function::Divide, parts))?
            }
            Kind::Power => self
                .number(first)?
                .then(Function::Caret, [self.number(&node.children[1])?]),
            Kind::Negated => self.number(first)?.then(Function::Negate, []),
            Kind::MadeNegative => self
                .number(first)?
                .then(Function::Abs, [])
                .then(Function::Negate, []),
            Kind::Abs => self.number(first)?.then(Function::Abs, []),
            Kind::Sqrt => self.number(first)?.then(Function::Sqrt, []),
            Kind::Log => self.number(first)?.then(Function::Ln, []),
            Kind::Log10 => self.number(first)?.then(Function::Log10, []),
            Kind::ZScore | Kind::Rescaled => {
                let value = self.number(first)?;
                let of = |function: Function| value.clone().then(function, []);
                let (origin, spread) = match node.kind {
                    Kind::ZScore => (of(Function::Average), of(Function::Stdev)),
                    _ => (
                        of(Function::Min),
                        of(Function::Max).then(Function::Subtract, [of(Function::Min)]),
                    ),
                };
                value
                    .then(Function::Subtract, [origin])
                    .then(Function::Divide, [spread])
            }
            Kind::AtMost | Kind::AtLeast => {
                let (value, limit) = (self.number(first)?, self.number(&node.children[1])?);
                let beyond = if node.kind == Kind::AtMost {
                    Function::Greater
                } else {
                    Function::Less
                };
                value
                    .clone()
                    .then(beyond, [limit.clone()])
                    .then(Function::If, [limit, value])
            }
            Kind::Percent => {
                let ratio = self
                    .number(first)?
                    .then(Function::Divide, [self.number(&node.children[1])?]);
                return Ok(Term::counting(
                    ratio.then(Function::Multiply, hundred()),
                    "%",
                ));
            }
            Kind::PercentChange => {
                let (from, to) = (self.number(first)?, self.number(&node.children[1])?);
                let from = if from == to {
                    from.then(Function::Previous, [])
                } else {
                    from
                };
                let change = to
                    .then(Function::Subtract, [from.clone()])
                    .then(Function::Divide, [from]);
                return Ok(Term::counting(
                    change.then(Function::Multiply, hundred()),
                    "%",
                ));
            }
            Kind::Rounded => {
                let term = self.number_term(first)?;
                return Ok(Term {
                    unit: term.unit,
                    ..Term::number(self.rounded(node, term.formula)?)
                });
            }
            Kind::InUnit if zone_named(&node.children[1].text).is_some() => {
                return self.in_zone(node);
            }
            Kind::InUnit => self.in_unit(node)?,
            Kind::AsWhole => self.number(first)?.then(Function::Round, []),
            Kind::AsFraction => match self.number_term(first)? {
                term if term.is_percent() => {
                    term.formula.then(Function::Multiply, [Formula::count(1)])
                }
                term => term.formula.then(Function::Divide, hundred()),
            },
            _ => match self.value(first, Profile::any)? {
                term if term.is_percent() => term.formula.then(Function::Multiply, hundred()),
                term if term.nature.is_number() => {
                    term.formula.then(Function::Multiply, [Formula::count(1)])
                }
                term => term.formula.then(
                    Function::Value,
                    node.has(Kind::DecimalComma).then(|| Formula::value(",")),
                ),
            },
        }))
    }

    /// People divide a percentage by 100 although it is a fraction already, take one off a price,
    /// and subtract times that lie on two days.
    fn as_meant(&mut self, formula: Formula) -> Lowered<Formula> {
        let Formula::Call(function, parts) = formula else {
            return Ok(formula);
        };
        let parts: Vec<Formula> = parts
            .into_iter()
            .map(|part| self.as_meant(part))
            .try_collect()?;
        let sheet = Rc::clone(&self.step.sheet);
        let is_share = |part: &Formula| matches!(part, Formula::Column(name) if sheet.column(name).is_some_and(|own| own.is_percent()));
        let has_share = |part: &Formula| match part {
            Formula::Call(Function::Multiply, factors) => factors.iter().any(is_share),
            part => is_share(part),
        };
        let whole = Formula::call(function, parts.clone());
        Ok(match (function, &parts[..]) {
            (Function::Divide, [share, Formula::Value(by)])
                if has_share(share) && by.as_f64() == Some(100.0) =>
            {
                match share {
                    Formula::Column(_) => {
                        share.clone().then(Function::Multiply, [Formula::count(1)])
                    }
                    product => product.clone(),
                }
            }
            (Function::Add | Function::Subtract, [price @ Formula::Column(_), share])
                if is_share(share) && !is_share(price) =>
            {
                price.clone().then(
                    Function::Multiply,
                    [Formula::count(1).then(function, [share.clone()])],
                )
            }
            (Function::Subtract, [end, start]) if self.passes_midnight(start, end)? => {
                let is_next_day = end.clone().then(Function::Less, [start.clone()]);
                let added = is_next_day.then(Function::If, [24, 0].map(Formula::count));
                whole.then(Function::Add, [added])
            }
            _ => whole,
        })
    }

    fn sum_or_difference(&mut self, node: &Node) -> Lowered<Term> {
        let (first, rest) = node.children.split_first().ok_or(Failure::Misread)?;
        let (function, sign) = if node.kind == Kind::Plus {
            (Function::Add, 1)
        } else {
            (Function::Subtract, -1)
        };
        let is_time = rest.iter().any(|other| {
            other.kind == Kind::Today || other.kind == Kind::Val && duration(&other.text).is_some()
        });
        let mut term = match first.kind {
            Kind::Val if rest.iter().any(|other| self.is_date_column(other)) => {
                Term::new(self.day_of(first)?, Nature::Date)
            }
            _ => self.value(
                first,
                if is_time {
                    Profile::is_date
                } else {
                    Profile::is_ordered
                },
            )?,
        };
        if term.nature.is_date() || term.nature == Nature::Time {
            return rest.iter().try_fold(term, |term, other| {
                self.shifted(&term, other, function, sign)
            });
        }
        if term.column.is_some() && !term.nature.is_number() {
            term = self.number_term(first)?;
        }
        for other in rest {
            let percent =
                Quantity::read(&other.text).filter(|quantity| quantity.measure == Measure::Percent);
            term.formula = match percent {
                Some(percent) => term.formula.then(
                    Function::Multiply,
                    [number_formula(
                        Decimal::ONE + percent.as_factor() * Decimal::from(sign),
                    )],
                ),
                None if other.kind == Kind::Val => term
                    .formula
                    .clone()
                    .then(function, [self.number_in(other, &term)?]),
                None => match self.number_term(other)? {
                    // A price less a discount of 10% is nine tenths of it.
                    share if share.is_percent() && !term.is_percent() => {
                        let factor = Formula::count(1).then(function, [share.formula]);
                        term.formula.then(Function::Multiply, [factor])
                    }
                    other => term.formula.then(function, [other.formula]),
                },
            };
        }
        Ok(Term::number(term.formula))
    }

    fn is_date_column(&self, node: &Node) -> bool {
        node.kind == Kind::Col
            && link::columns(&node.text, &self.step.sheet)
                .first()
                .is_some_and(|(_, column)| column.is_date())
    }

    /// A date moved by a length of time, or less another date.
    fn shifted(
        &mut self,
        term: &Term,
        other: &Node,
        function: Function,
        sign: i64,
    ) -> Lowered<Term> {
        let date = self.readable(term)?;
        let nature = if term.nature == Nature::Time {
            Nature::Time
        } else {
            Nature::Date
        };
        if other.kind != Kind::Val {
            let other = self.value(other, Profile::is_ordered)?;
            let moved = date.then(function, [self.readable(&other)?]);
            return Ok(if other.nature.is_number() {
                Term::new(moved, nature)
            } else {
                Term::counting(moved, "day")
            });
        }
        match duration(&other.text)
            .or_else(|| Some((count(&other.text)?.try_into().ok()?, TimeUnit::Day)))
        {
            Some((length, unit)) => Ok(Term::new(
                date.then(
                    Function::DateAdd,
                    [Formula::value(length * sign), Formula::value(unit.name())],
                ),
                nature,
            )),
            None => Ok(Term::counting(
                date.then(function, [self.day_of(other)?]),
                "day",
            )),
        }
    }

    /// A formula in symbols, whose names may be as loose as any others.
    fn typed_formula(&mut self, said: &str) -> Lowered<Term> {
        let said = said
            .replace(['×', '·'], "*")
            .replace('÷', "/")
            .replace('−', "-")
            .replace("**", "^")
            .replace(" x ", " * ");
        let (words, mut written, mut at) = (split_words(&said), String::new(), 0);
        let mut columns = Vec::new();
        while let Some(word) = words.get(at) {
            let is_word = |at: usize| said[words[at].clone()].contains(char::is_alphanumeric);
            let is_number = said[word.clone()].bytes().all(|byte| byte.is_ascii_digit());
            let named = |end: &usize| {
                let links = link::columns(&said[word.start..words[*end].end], &self.step.sheet);
                let is_run = (at..=*end).all(is_word);
                is_word(at)
                    && links.first().is_some_and(|(fit, column)| {
                        if is_run && !is_number {
                            true
                        } else {
                            column.name == said[word.start..words[*end].end] && *fit == Fit::Exact
                        }
                    })
            };
            let is_call =
                said[word.end..].starts_with('(') && Function::named(&said[word.clone()]).is_some();
            match (at..words.len().min(at + 8))
                .rev()
                .find(named)
                .filter(|_| !is_call)
            {
                Some(end) => {
                    let leaf = Node::leaf(Kind::Col, &said[word.start..words[end].end], 0..0);
                    written += &format!(" [{}] ", columns.len());
                    columns.push(self.value(&leaf, Profile::is_ordered)?);
                    at = end;
                }
                None if is_word(at) && !is_number && !is_call && said[word.clone()].len() > 1 => {
                    return Err(self.absent(&said[word.clone()]));
                }
                None => {
                    written += &said[word.clone()]
                        .replace(['$', '£', '€', '[', ']'], "")
                        .replace(['x', 'X'], if is_call { "X" } else { "*" })
                }
            }
            at += 1;
        }
        let formula: Formula = written
            .trim_start_matches('=')
            .parse()
            .map_err(|_| Failure::Misread)?;
        let formulas: Vec<Formula> = columns
            .iter()
            .map(|term| self.readable(term))
            .try_collect()?;
        let linked = |name: &str| {
            name.parse()
                .ok()
                .and_then(|at: usize| formulas.get(at).cloned())
                .unwrap_or_else(|| Formula::column(name))
        };
        Ok(Term::number(formula.map_columns(&linked)))
    }

    pub(in crate::lower) fn precision(&mut self, node: &Node) -> Lowered<Precision> {
        let places = |said: &str| {
            let words = words_of(said);
            let says = |some: &[&str]| words.iter().any(|word| some.contains(&word.as_str()));
            match () {
                () if says(&CENTS) && count(said).is_none() => Some(2),
                () if says(&["tenth"]) => Some(1),
                () => count(said)
                    .or_else(|| {
                        (says(&WHOLE) || words.iter().any(|word| units::named(word).is_some()))
                            .then_some(0)
                    })?
                    .try_into()
                    .ok(),
            }
        };
        if let Some(nearest) = option(node, Kind::Nearest) {
            let multiple = Quantity::read(&nearest.text)
                .filter(|_| !words_of(&nearest.text).contains(&"tenth".to_owned()));
            return Ok(match multiple.map(|quantity| quantity.as_factor()) {
                Some(multiple) if multiple == Decimal::ONE => Precision::Places(0),
                Some(multiple) if multiple > Decimal::ZERO => Precision::Multiple(multiple),
                _ => Precision::Places(places(&nearest.text).ok_or(Failure::Misread)?),
            });
        }
        Ok(Precision::Places(match node.child(Kind::Val) {
            Some(leaf) => places(&leaf.text)
                .filter(|places| *places <= 15)
                .ok_or(Failure::Misread)?,
            None if node.has(Kind::Up) || node.has(Kind::Down) => 0,
            None => {
                let options = [
                    ("Whole numbers", 0),
                    ("1 decimal place", 1),
                    ("2 decimal places", 2),
                ];
                self.choose_or("Round to what?", options, |answer| {
                    quantity_in(answer)?.number.try_into().ok()
                })?
            }
        }))
    }

    pub(in crate::lower) fn rounded(&mut self, node: &Node, value: Formula) -> Lowered<Formula> {
        let direction = usize::from(node.has(Kind::Up)) + 2 * usize::from(node.has(Kind::Down));
        Ok(match self.precision(node)? {
            Precision::Places(places) => value.then(
                [Function::Round, Function::RoundUp, Function::RoundDown][direction],
                [Formula::value(i64::from(places))],
            ),
            Precision::Multiple(multiple) => value.then(
                [Function::MRound, Function::Ceiling, Function::Floor][direction],
                [number_formula(multiple)],
            ),
        })
    }

    fn in_unit(&mut self, node: &Node) -> Lowered<Formula> {
        let term = self.number_term(&node.children[0])?;
        let last_word = |leaf: &Node| words_of(&leaf.text).pop().unwrap_or_default();
        let (value, to) = (term.formula, last_word(&node.children[1]));
        let held = term.column.as_ref().and_then(|column| column.column.unit());
        let own = term.unit.or_else(|| term.column.as_ref()?.unit());
        let from = option(node, Kind::From).map(last_word).or(own);
        let [nine_fifths, freezing] = [Decimal::new(18, 1), Decimal::from(32)].map(number_formula);
        match to.as_str() {
            "f" | "fahrenheit" => {
                return Ok(value
                    .then(Function::Multiply, [nine_fifths])
                    .then(Function::Add, [freezing]));
            }
            "c" | "celsiu" | "centigrade" => {
                return Ok(value
                    .then(Function::Subtract, [freezing])
                    .then(Function::Divide, [nine_fifths]));
            }
            "thousand" | "million" | "k" => {
                return Ok(value.then(Function::Divide, [self.number(&node.children[1])?]));
            }
            _ => {}
        }
        let goal = units::named(&to).ok_or_else(|| {
            Failure::cannot(format!(
                "I have no fixed rate for converting to {}. Say what to multiply by.",
                node.children[1].text
            ))
        })?;
        let start = held
            .or_else(|| units::named(from.as_deref()?))
            .filter(|start| start.quantity() == goal.quantity());
        let start = start.ok_or_else(|| {
            Failure::Unsuited(format!(
                "Say which unit to convert from, as in “from kg to {to}”."
            ))
        })?;
        let is_mixed = term
            .column
            .as_ref()
            .is_some_and(|column| column.column.reading().doubt.is_some());
        if let Some(column) = term.column.as_ref().filter(|_| is_mixed) {
            self.prepare(Interpret {
                column: column.name.clone(),
                meaning: Meaning::Unit(goal),
            })?;
            return Ok(value.then(Function::Multiply, [Formula::count(1)]));
        }
        self.doubt(if start == goal && held != Some(Unit::duration()) {
            doubt::GRAVE
        } else {
            1.0
        });
        // Of a factor and its inverse, the one that ends is exact.
        let factors = start
            .convert(Decimal::ONE, goal)
            .zip(goal.convert(Decimal::ONE, start));
        let (factor, inverse) = factors.ok_or(Failure::Misread)?;
        Ok(if factor.scale() <= inverse.scale() {
            value.then(Function::Multiply, [number_formula(factor.round_dp(15))])
        } else {
            value.then(Function::Divide, [number_formula(inverse.round_dp(15))])
        })
    }
}
