//! Regular expressions and format patterns, in each target's own notation.

use reins_script::formula::{pattern, replacement};
use reins_script::spelling::{DatePart, NumberPattern, date_parts};
use reins_script::{Formula, Function, Type, Value};

use crate::Target;
use crate::dialect::{Expression, Translation, refusal};
use crate::frame::Frame;
use crate::rewrite::apply_rule;
use crate::writer::Writer;

/// How a replacement refers to a bracketed group.
type GroupSign = fn(char) -> String;

/// DuckDB's `\w` knows ASCII alone.
fn with_unicode_words(pattern: &str) -> String {
    let (mut written, mut in_class) = (String::new(), false);
    let mut letters = pattern.chars();
    while let Some(letter) = letters.next() {
        match (letter, (letter == '\\').then(|| letters.next()).flatten()) {
            (_, Some('w')) => written += if in_class { r"\pL\pN_" } else { r"[\pL\pN_]" },
            (_, Some('W')) if !in_class => written += r"[^\pL\pN_]",
            (_, Some(escaped)) => written.extend([letter, escaped]),
            _ => {
                in_class = letter == '[' || in_class && letter != ']';
                written.push(letter);
            }
        }
    }
    written
}

/// For `strftime`, or for Java's formatter.
fn date_pattern(pattern: &str, target: Target, for_reading: bool) -> String {
    let parts = date_parts(pattern);
    let twelve = parts.contains(&DatePart::Meridiem);
    let written = |part: &DatePart| {
        let number = |code: char, java: &str, run: usize| {
            (
                format!("%{}{code}", if run == 1 && !for_reading { "-" } else { "" }),
                java.repeat(run.min(2)),
            )
        };
        let fixed = |code: &str, java: &str| (code.to_owned(), java.to_owned());
        let (code, java) = match *part {
            DatePart::Year(..=2) => fixed("%y", "yy"),
            DatePart::Year(_) => fixed("%Y", "yyyy"),
            DatePart::Month(3) => fixed("%b", "MMM"),
            DatePart::Month(4..) => fixed("%B", "MMMM"),
            DatePart::Month(run) => number('m', "M", run),
            DatePart::Day(3) => fixed("%a", "EEE"),
            DatePart::Day(4..) => fixed("%A", "EEEE"),
            DatePart::Day(run) => number('d', "d", run),
            DatePart::Hour(run) if twelve => number('I', "h", run),
            DatePart::Hour(run) => number('H', "H", run),
            DatePart::Minute(run) => number('M', "m", run),
            DatePart::Second(run) => number('S', "s", run),
            DatePart::Meridiem => fixed("%p", "a"),
            DatePart::Literal('%') => fixed("%%", "%"),
            DatePart::Literal('\'') => fixed("'", "''"),
            DatePart::Literal(letter) if "-/:., ".contains(letter) => {
                (letter.into(), letter.into())
            }
            DatePart::Literal(letter) => (letter.into(), format!("\0{letter}\0")),
        };
        if target == Target::Pyspark {
            java
        } else {
            code
        }
    };
    // Neighbouring letters share one pair of quotes: two quotes in a row would be a quote itself.
    parts
        .iter()
        .map(written)
        .collect::<String>()
        .replace("\0\0", "")
        .replace('\0', "'")
}

impl Writer<'_> {
    pub fn regex(
        &mut self,
        frame: &mut Frame,
        function: Function,
        arguments: &[Formula],
        kind: Option<Type>,
    ) -> Translation {
        let (text, source, last) = match arguments {
            [text, Formula::Value(source), rest @ ..] => (text, source.as_text(), rest.first()),
            _ => return Err(refusal(format!("its {function} takes a fixed pattern"))),
        };
        let group = if pattern(&source)?.captures_len() > 1 {
            "1"
        } else {
            "0"
        };
        let (source, group_sign, escapes): (String, GroupSign, &[(char, &str)]) =
            match self.dialect.target {
                Target::Duckdb => (
                    with_unicode_words(&source),
                    |group| format!("\\{group}"),
                    &[('\\', r"\\")],
                ),
                Target::Pyspark => (
                    format!("(?U){source}"),
                    |group| format!("${group}"),
                    &[('\\', r"\\"), ('$', r"\$")],
                ),
                _ if source.contains(r"\p") || source.contains("[[:") => {
                    return Err(refusal(format!(
                        "Python does not know the classes of letters in {source}"
                    )));
                }
                _ => (
                    source.into_owned(),
                    |group| format!("\\g<{group}>"),
                    &[('\\', r"\\")],
                ),
            };
        let mut values = vec![
            self.expression(frame, text)?,
            self.text_constant(frame, &source)?,
        ];
        values.extend(match (function, last) {
            (Function::RegexReplace, Some(Formula::Value(new))) => {
                Some(self.text_constant(frame, &replacement(&new.as_text(), group_sign, escapes))?)
            }
            (Function::RegexReplace, _) => {
                return Err(refusal("its REGEXREPLACE takes a fixed replacement"));
            }
            (_, last) => last
                .map(|last| self.text_argument(frame, last))
                .transpose()?,
        });
        Ok(Expression {
            column: self
                .dialect
                .fill(function.name(), &values, &[('g', group)])?,
            bare: None,
            kind,
        })
    }

    pub fn format_moment(&self, frame: &Frame, value: Expression, pattern: &str) -> Translation {
        self.call(
            frame,
            "FORMAT.moment",
            &[
                value,
                self.text_constant(frame, &date_pattern(pattern, self.dialect.target, false))?,
            ],
            Some(Type::Text),
        )
    }

    pub fn parse_moment(
        &mut self,
        frame: &mut Frame,
        text: &Formula,
        pattern: &str,
    ) -> Translation {
        let arguments = [
            self.expression(frame, text)?,
            self.text_constant(frame, &date_pattern(pattern, self.dialect.target, true))?,
        ];
        self.call(frame, "PARSE.moment", &arguments, Some(Type::DateTime))
    }

    pub fn format_value(
        &mut self,
        frame: &mut Frame,
        value: &Formula,
        pattern: &str,
    ) -> Translation {
        let kind = frame.kind(value)?.unwrap_or_default();
        let Some(form) = NumberPattern::parse(pattern).filter(|_| kind.is_number()) else {
            let value = self.expression(frame, value)?;
            return if kind.is_day() || kind == Type::Time {
                self.format_moment(frame, value, pattern)
            } else {
                self.to_text(frame, value)
            };
        };
        let scaled = if form.is_percent {
            apply_rule("a * 100", std::slice::from_ref(value))?
        } else {
            value.clone()
        };
        let rounded = Formula::column(self.scratch_formula(
            frame,
            "rounded",
            &scaled.then(Function::Round, [Formula::count(form.most_places)]),
        )?);
        let settings = [
            self.expression_as(frame, &rounded.clone().then(Function::Abs, []), Type::Float)?,
            self.literal(frame, &Value::count(form.most_places))?,
            self.literal(frame, &form.is_grouped.into())?,
        ];
        let digits = self.call(frame, "FORMAT.number", &settings, Some(Type::Text))?;
        let mut digits = Formula::column(self.scratch(frame, "digits", digits)?);
        if form.least_digits > 1 {
            digits = digits.then(
                Function::PadLeft,
                [Formula::count(
                    form.least_digits + form.most_places + usize::from(form.most_places > 0),
                )],
            );
        }
        if form.least_places < form.most_places {
            let spare = format!(r"(\.\d{{{}}}\d*?)0*$", form.least_places);
            digits = digits
                .then(
                    Function::RegexReplace,
                    [Formula::value(spare.as_str()), Formula::value("$1")],
                )
                .then(Function::Strip, [Formula::value(".")]);
        }
        let text = Formula::call(
            Function::Concat,
            [
                apply_rule(r#"IF(a < 0, "-")"#, std::slice::from_ref(&rounded))?,
                Formula::value(form.before),
                digits,
                Formula::value(form.after),
            ],
        );
        self.expression(
            frame,
            &rounded
                .then(Function::NotBlank, [])
                .then(Function::If, [text]),
        )
    }
}
