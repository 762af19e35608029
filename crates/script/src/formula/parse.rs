//! Reads formulas. A formula may sit inside a sentence, so reading stops where it ends.

use rust_decimal::Decimal;

use super::{Formula, Function};
use crate::live::{LiveDay, today};
use crate::spelling::read_number;
use crate::wording::nearest;
use crate::{Code, Problem, Value};

const MOST_DEPTH: usize = 64;
const MOST_OPERATORS: usize = 300;
const MOST_BYTES: usize = 1 << 20;

/// Words that a bare name cannot be.
pub(super) const KEYWORDS: &[&str] = &[
    "and", "or", "not", "is", "true", "false", "blank", "empty", "missing", "above", "below",
    "before", "after", "between", "at", "one",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operands {
    None,
    One,
    Range,
    List,
}

/// Comparisons in words and symbols. A longer phrase comes before its start, and the first
/// phrase of a function is the one that is written.
pub(super) const COMPARISONS: &[(&str, Function, Operands)] = &[
    ("is not blank", Function::NotBlank, Operands::None),
    ("is not empty", Function::NotBlank, Operands::None),
    ("is not missing", Function::NotBlank, Operands::None),
    ("is blank", Function::IsBlank, Operands::None),
    ("is empty", Function::IsBlank, Operands::None),
    ("is missing", Function::IsBlank, Operands::None),
    ("is not one of", Function::NotIn, Operands::List),
    ("is one of", Function::In, Operands::List),
    ("is between", Function::Between, Operands::Range),
    ("is at least", Function::GreaterOrEqual, Operands::One),
    ("is at most", Function::LessOrEqual, Operands::One),
    ("is above", Function::Greater, Operands::One),
    ("is after", Function::Greater, Operands::One),
    ("is below", Function::Less, Operands::One),
    ("is before", Function::Less, Operands::One),
    ("is not", Function::NotEqual, Operands::One),
    ("is", Function::Equal, Operands::One),
    ("contains", Function::Contains, Operands::One),
    ("does not contain", Function::Lacks, Operands::One),
    ("starts with", Function::StartsWith, Operands::One),
    ("ends with", Function::EndsWith, Operands::One),
    ("matches", Function::RegexMatch, Operands::One),
    (">=", Function::GreaterOrEqual, Operands::One),
    ("<=", Function::LessOrEqual, Operands::One),
    ("<>", Function::NotEqual, Operands::One),
    ("!=", Function::NotEqual, Operands::One),
    (">", Function::Greater, Operands::One),
    ("<", Function::Less, Operands::One),
    ("==", Function::Equal, Operands::One),
    ("=", Function::Equal, Operands::One),
];

/// Binary operators, from the loosest to the tightest.
pub(super) const ARITHMETIC: &[&[Function]] = &[
    &[Function::Ampersand],
    &[Function::Add, Function::Subtract],
    &[Function::Multiply, Function::Divide],
    &[Function::Caret],
];

/// Whether a letter can be part of a bare name.
pub fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The unread rest of a text. A method that finds nothing leaves it where it was.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Cursor<'a>(pub &'a str);

impl<'a> Cursor<'a> {
    /// Takes the words or symbols of `phrase`, whatever their letter case and spacing.
    pub fn take(&mut self, phrase: &str) -> bool {
        let mut rest = self.0;
        for word in phrase.split_whitespace() {
            rest = rest.trim_start();
            match rest.split_at_checked(word.len()) {
                Some((start, after))
                    if start.eq_ignore_ascii_case(word)
                        && !(word.ends_with(is_word_letter)
                            && after.starts_with(is_word_letter)) =>
                {
                    rest = after;
                }
                _ => return false,
            }
        }
        self.0 = rest;
        true
    }

    pub fn word(&mut self) -> Option<&'a str> {
        let start = self.0.trim_start();
        let (word, rest) =
            start.split_at(start.find(|c| !is_word_letter(c)).unwrap_or(start.len()));
        word.starts_with(|c: char| !c.is_numeric()).then(|| {
            self.0 = rest;
            word
        })
    }

    /// Text between two marks, in which a doubled closing mark stands for itself.
    fn take_enclosed(&mut self, open: char, close: char) -> Option<String> {
        let mut rest = self.0.trim_start().strip_prefix(open)?;
        let mut text = String::new();
        loop {
            let (piece, after) = rest.split_once(close)?;
            text.push_str(piece);
            let Some(more) = after.strip_prefix(close) else {
                self.0 = after;
                return Some(text);
            };
            text.push(close);
            rest = more;
        }
    }

    pub fn take_quoted(&mut self) -> Option<String> {
        [('"', '"'), ('“', '”'), ('\'', '\'')]
            .into_iter()
            .find_map(|(open, close)| self.take_enclosed(open, close))
    }

    pub fn take_bracketed(&mut self) -> Option<String> {
        self.take_enclosed('[', ']')
    }

    /// The digits of a number, with its sign and decimals.
    pub fn digits(&mut self) -> Option<&'a str> {
        let start = self.0.trim_start();
        let bytes = start.as_bytes();
        let run = |from: usize| {
            from + bytes
                .iter()
                .skip(from)
                .take_while(|byte| byte.is_ascii_digit())
                .count()
        };
        let sign = usize::from(start.starts_with('-'));
        let mut end = run(sign);
        if bytes.get(end) == Some(&b'.') && run(end + 1) > end + 1 {
            end = run(end + 1);
        }
        if end > sign && bytes.get(end) == Some(&b'e') {
            let from = end + 1 + usize::from(bytes.get(end + 1) == Some(&b'-'));
            end = if run(from) > from { run(from) } else { end };
        }
        (end > sign).then(|| {
            self.0 = &start[end..];
            &start[..end]
        })
    }
}

struct Parser<'a> {
    at: Cursor<'a>,
    depth: usize,
}

type Parsed = Result<Formula, Problem>;

fn bad_formula(message: String) -> Problem {
    Problem::new(Code::BadFormula, message)
}

pub(super) fn parse_formula(text: &str) -> Parsed {
    let mut at = Cursor(text);
    at.take("=");
    let formula = formula_at(&mut at)?;
    match at.0.trim() {
        "" => Ok(formula),
        rest => Err(bad_formula(format!(
            "The formula should end before “{}”. Put a name with spaces in square brackets, and text in quotes.",
            start_of(rest)
        ))),
    }
}

pub(crate) fn formula_at(at: &mut Cursor<'_>) -> Parsed {
    if at.0.len() > MOST_BYTES {
        return Err(bad_formula(
            "The formula is longer than 1 MB. Use a recoding or a join for long lists.".to_owned(),
        ));
    }
    let mut parser = Parser { at: *at, depth: 0 };
    let formula = parser.disjunction()?;
    *at = parser.at;
    Ok(formula)
}

fn height(formula: &Formula) -> usize {
    match formula {
        Formula::Call(_, arguments) => 1 + arguments.iter().map(height).max().unwrap_or(0),
        _ => 0,
    }
}

fn start_of(text: &str) -> String {
    text.trim().chars().take(30).collect()
}

impl Parser<'_> {
    fn parse_nested(&mut self, read: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            return Err(self.too_deep());
        }
        let formula = read(self)?;
        self.depth -= 1;
        // A chain that starts with a bracket grows on top of the chain inside it.
        if height(&formula) > MOST_DEPTH + MOST_OPERATORS {
            return Err(self.too_deep());
        }
        Ok(formula)
    }

    /// What follows “not” or a minus sign. It is written in brackets, which must add no level.
    fn parse_signed(&mut self, read: fn(&mut Self) -> Parsed) -> Parsed {
        if self.at.0.trim_start().starts_with('(') {
            read(self)
        } else {
            self.parse_nested(read)
        }
    }

    fn too_deep(&self) -> Problem {
        bad_formula(format!(
            "A formula can nest {MOST_DEPTH} levels and chain {MOST_OPERATORS} operators. Split it into several steps."
        ))
    }

    fn expect(&mut self, phrase: &str) -> Result<(), Problem> {
        if self.at.take(phrase) {
            Ok(())
        } else {
            Err(self.expected(&format!("“{phrase}”")))
        }
    }

    fn expected(&self, what: &str) -> Problem {
        bad_formula(match start_of(self.at.0).as_str() {
            "" | "." => format!("The formula ends where {what} should follow."),
            rest => format!("The formula needs {what} before “{rest}”."),
        })
    }

    fn parse_separated(
        &mut self,
        separator: &str,
        item: fn(&mut Self) -> Parsed,
    ) -> Result<Vec<Formula>, Problem> {
        let mut items = vec![item(self)?];
        while self.at.take(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn disjunction(&mut self) -> Parsed {
        self.parse_nested(|parser| {
            let both = |parser: &mut Self| {
                parser
                    .parse_separated("and", Self::negation)
                    .map(Formula::all)
            };
            parser.parse_separated("or", both).map(Formula::any)
        })
    }

    fn negation(&mut self) -> Parsed {
        if self.at.take("not") {
            return Ok(self.parse_signed(Self::negation)?.then(Function::Not, []));
        }
        let left = self.arithmetic(0)?;
        let Some((_, function, operands)) =
            COMPARISONS.iter().find(|(phrase, ..)| self.at.take(phrase))
        else {
            return Ok(left);
        };
        let rest = match operands {
            Operands::None => Vec::new(),
            Operands::One => vec![self.arithmetic(0)?],
            Operands::Range => vec![
                self.arithmetic(0)?,
                self.expect("and").and_then(|()| self.arithmetic(0))?,
            ],
            Operands::List => self.expect("(").and_then(|()| self.arguments())?,
        };
        Ok(left.then(*function, rest))
    }

    fn arithmetic(&mut self, level: usize) -> Parsed {
        let Some(symbols) = ARITHMETIC.get(level) else {
            return self.operand();
        };
        let mut left = self.arithmetic(level + 1)?;
        let mut operators = 0;
        while let Some(operator) = symbols.iter().find(|symbol| self.at.take(symbol.name())) {
            operators += 1;
            if operators > MOST_OPERATORS {
                return Err(self.too_deep());
            }
            left = left.then(*operator, [self.arithmetic(level + 1)?]);
        }
        Ok(left)
    }

    fn arguments(&mut self) -> Result<Vec<Formula>, Problem> {
        if self.at.take(")") {
            return Ok(Vec::new());
        }
        let arguments = self.parse_separated(",", Self::disjunction)?;
        self.expect(")").map(|()| arguments)
    }

    fn operand(&mut self) -> Parsed {
        if let Some(digits) = self.at.digits() {
            let number = read_number(digits, None)
                .ok_or_else(|| bad_formula(format!("{digits} is too large a number.")))?;
            let share = number.as_decimal().filter(|_| self.at.take("%"));
            return Ok(Formula::Value(share.map_or(number, |share| {
                Value::Decimal(share / Decimal::ONE_HUNDRED)
            })));
        }
        if let Some(text) = self.at.take_quoted() {
            let text = Formula::value(text.as_str());
            return Ok(match self.live_words() {
                Some(day) => text.then(Function::Live, [Formula::value(day.to_string().as_str())]),
                None => text,
            });
        }
        if let Some(name) = self.at.take_bracketed() {
            return Ok(Formula::Column(name));
        }
        if self.at.take("-") {
            return Ok(self.parse_signed(Self::operand)?.then(Function::Negate, []));
        }
        if self.at.take("(") {
            let inner = self.disjunction()?;
            return self.expect(")").map(|()| inner);
        }
        let word = self
            .at
            .word()
            .ok_or_else(|| self.expected("a value, a column or a function"))?;
        if self.at.0.starts_with('(') {
            return self.call(word);
        }
        Ok(match word.to_ascii_lowercase().as_str() {
            "true" => Formula::value(true),
            "false" => Formula::value(false),
            "blank" => Formula::BLANK,
            _ => Formula::column(word),
        })
    }

    /// The brackets after a live date, as in `"2024-05-01" (start of last month)`.
    fn live_words(&mut self) -> Option<LiveDay> {
        let (words, rest) = self.at.0.trim_start().strip_prefix('(')?.split_once(')')?;
        LiveDay::parse(words).inspect(|_| self.at.0 = rest)
    }

    fn call(&mut self, name: &str) -> Parsed {
        if name.eq_ignore_ascii_case("today")
            && let Some(formula) = LiveDay::TODAY.formula(today())
        {
            self.expect("(")?;
            return self.expect(")").map(|()| formula);
        }
        let function = Function::named(name).ok_or_else(|| {
            let near = nearest(name, Function::all().map(Function::name));
            bad_formula(format!(
                "There is no function {name}.{}",
                near.map(|near| format!(" Did you mean {near}?"))
                    .unwrap_or_default()
            ))
        })?;
        self.expect("(")?;
        Ok(Formula::Call(function, self.arguments()?))
    }
}
