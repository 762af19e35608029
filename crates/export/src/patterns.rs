//! Regular expressions and format patterns, in each target's own notation.

use reins_script::formula::{pattern, replacement};
use reins_script::spelling::{DatePart, NumberPattern, USUAL_LATEST_YEAR, date_parts};
use reins_script::{Formula, Function, Problem, Type, Value};

use crate::Target;
use crate::dialect::{Expression, Translation, refusal};
use crate::frame::Frame;
use crate::rewrite::apply_rule;
use crate::writer::Writer;

/// How a replacement refers to a bracketed group.
type GroupSign = fn(char) -> String;

/// What DuckDB needs for each class, alone and between brackets, since its own know ASCII alone.
const CLASSES: [(char, &str, &str); 6] = [
    ('w', r"[\pL\pN_]", r"\pL\pN_"),
    ('W', r"[^\pL\pN_]", r"\W"),
    ('s', r"[\s\pZ]", r"\s\pZ"),
    ('S', r"[^\s\pZ]", r"\S"),
    ('d', r"\p{Nd}", r"\p{Nd}"),
    ('D', r"\P{Nd}", r"\P{Nd}"),
];

/// Copies a pattern with `escape` for each escaped letter, which is told whether it stands between
/// brackets. Groups lose their names, which each target writes in its own way.
fn rewrite_pattern(pattern: &str, escape: impl Fn(char, bool) -> Option<&'static str>) -> String {
    let (mut written, mut in_class, mut rest) = (String::new(), false, pattern);
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        if let Some(escaped) = rest.chars().next().filter(|_| letter == '\\') {
            rest = &rest[escaped.len_utf8()..];
            written += &escape(escaped, in_class).map_or(format!("\\{escaped}"), str::to_owned);
            continue;
        }
        in_class = letter == '[' || in_class && letter != ']';
        written.push(letter);
        let name = rest.strip_prefix("?<").or(rest.strip_prefix("?P<"));
        if let Some((_, after)) = name
            .filter(|_| letter == '(' && !in_class)
            .and_then(|name| name.split_once('>'))
        {
            rest = after;
        }
    }
    written
}

/// DuckDB's `\b` sees a boundary beside any accented letter. Where only a match counts, one at
/// an end of the pattern can take in the letter beyond it.
fn for_duckdb(function: Function, pattern: &str) -> Result<String, Problem> {
    let (flags, mut middle) = pattern.split_at(if pattern.starts_with("(?i)") { 4 } else { 0 });
    let (mut before, mut after) = ("", "");
    if function == Function::RegexMatch && !middle.contains('|') {
        if let Some(rest) = middle
            .strip_prefix(r"\b")
            .filter(|rest| rest.starts_with(char::is_alphanumeric))
        {
            (before, middle) = (r"(?:^|\W)", rest);
        }
        let ends_in_letter = |rest: &&str| {
            rest.strip_suffix(char::is_alphanumeric)
                .is_some_and(|start| !start.ends_with('\\'))
        };
        if let Some(rest) = middle.strip_suffix(r"\b").filter(ends_in_letter) {
            (middle, after) = (rest, r"(?:$|\W)");
        }
    }
    if rewrite_pattern(middle, |letter, _| (letter == 'b').then_some("\0")).contains('\0') {
        return Err(refusal(format!(
            "it does not know where a word with accents ends, as {pattern} asks"
        )));
    }
    Ok(rewrite_pattern(
        &format!("{flags}{before}{middle}{after}"),
        |letter, in_class| {
            let (_, alone, inside) = CLASSES.iter().find(|(own, ..)| *own == letter)?;
            Some(if in_class { inside } else { alone })
        },
    ))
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
                    for_duckdb(function, &source)?,
                    |group| format!("\\{group}"),
                    &[('\\', r"\\")],
                ),
                Target::Pyspark => (
                    format!("(?U){}", rewrite_pattern(&source, |_, _| None)),
                    |group| format!("${group}"),
                    &[('\\', r"\\"), ('$', r"\$")],
                ),
                _ if source.contains(r"\p") || source.contains("[[:") => {
                    return Err(refusal(format!(
                        "Python does not know the classes of letters in {source}"
                    )));
                }
                _ => (
                    rewrite_pattern(&source, |_, _| None),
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
        let moment = self.call(frame, "PARSE.moment", &arguments, Some(Type::DateTime))?;
        if !date_parts(pattern)
            .iter()
            .any(|part| matches!(part, DatePart::Year(..=2)))
        {
            return Ok(moment);
        }
        // Each target has a century of its own for years of two digits.
        let moment = Formula::column(self.scratch(frame, "moment", moment)?);
        let rule = r#"IF(YEAR(a) > b, DATEADD(a, -100, "years"), a)"#;
        let latest = Formula::value(i64::from(USUAL_LATEST_YEAR));
        self.expression(frame, &apply_rule(rule, &[moment, latest])?)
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
