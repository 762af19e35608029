//! Dates that count from the day of the run. A formula holds the date together with its words, as
//! in `"2024-05-01" (start of last month)`, so a step computes with just what its sentence shows.

use std::fmt;

use chrono::{Local, NaiveDate};

use crate::sentence::{Part, PartKind};
use crate::{Check, Code, Formula, Function, Problem, Script, Sentence, Step, Value};

const NEAR_DAYS: [(&str, i64); 3] = [("yesterday", -1), ("today", 0), ("tomorrow", 1)];
const NEAR_PERIODS: [(&str, i64); 3] = [("last", -1), ("this", 0), ("next", 1)];
const UNITS: [&str; 5] = ["day", "week", "month", "quarter", "year"];

/// The date on this computer's clock.
pub fn today() -> NaiveDate {
    Local::now().date_naive()
}

/// A day as words give it, such as “30 days ago” or “end of last month”.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LiveDay {
    offset: i64,
    unit: &'static str,
    edge: Option<Edge>,
}

/// The first or the last day of a week, month, quarter or year.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    Start,
    End,
}

impl LiveDay {
    pub const TODAY: LiveDay = LiveDay {
        offset: 0,
        unit: "day",
        edge: None,
    };

    /// So many days, weeks, months, quarters or years from today. `None` for any other unit.
    pub fn away(offset: i64, unit: &str) -> Option<LiveDay> {
        let unit = UNITS.into_iter().find(|known| *known == unit)?;
        let edge = None;
        Some(LiveDay { offset, unit, edge })
    }

    /// One end of the last (-1), this (0) or the next (1) calendar unit.
    pub fn edge_of(edge: Edge, offset: i64, unit: &str) -> Option<LiveDay> {
        let day = LiveDay::away(offset, unit).filter(|_| (-1..=1).contains(&offset))?;
        let edge = (unit != "day").then_some(edge);
        Some(LiveDay { edge, ..day })
    }

    /// Reads what `Display` writes.
    pub fn parse(words: &str) -> Option<LiveDay> {
        let words = words.to_lowercase();
        let among = |known: [(&str, i64); 3], word: &str| {
            known
                .into_iter()
                .find(|(own, _)| *own == word)
                .map(|(_, n)| n)
        };
        let away = |count: &str, unit: &str, sign: i64| {
            let count = i64::from(count.parse::<u32>().ok()?);
            LiveDay::away(sign * count, unit.strip_suffix('s').unwrap_or(unit))
        };
        let edge = |edge, side, unit| LiveDay::edge_of(edge, among(NEAR_PERIODS, side)?, unit);
        match words.split_whitespace().collect::<Vec<_>>()[..] {
            [word] => LiveDay::away(among(NEAR_DAYS, word)?, "day"),
            [count, unit, "ago"] => away(count, unit, -1),
            [count, unit, "from", "today"] => away(count, unit, 1),
            ["start", "of", side, unit] => edge(Edge::Start, side, unit),
            ["end", "of", side, unit] => edge(Edge::End, side, unit),
            _ => None,
        }
    }

    /// The formula that computes it from a given today.
    pub fn counted_from(self, today: Formula) -> Formula {
        let shifted = |day: Formula, by: i64, unit: &str| match by {
            0 => day,
            _ => day.then(
                Function::DateAdd,
                [Formula::value(by), Formula::value(unit)],
            ),
        };
        let Some(edge) = self.edge else {
            return shifted(today, self.offset, self.unit);
        };
        let start = today.then(Function::StartOf, [Formula::value(self.unit)]);
        match edge {
            Edge::Start => shifted(start, self.offset, self.unit),
            Edge::End => shifted(shifted(start, self.offset + 1, self.unit), -1, "day"),
        }
    }

    /// `None` if it lies outside the calendar.
    pub fn on(self, today: NaiveDate) -> Option<NaiveDate> {
        let formula = self.counted_from(Formula::Value(Value::Date(today)));
        formula.evaluate(|_| Value::Blank).ok()?.as_date()
    }

    /// The words, with the date that they give on `today`.
    pub fn formula(self, today: NaiveDate) -> Option<Formula> {
        let parts = [self.on(today)?.to_string(), self.to_string()];
        let parts = parts.map(|text| Formula::value(text.as_str()));
        Some(Formula::call(Function::Live, parts))
    }

    /// The live day that a formula is, if it is one.
    pub fn of(formula: &Formula) -> Option<LiveDay> {
        match formula {
            Formula::Call(Function::Live, arguments) => match arguments.as_slice() {
                [Formula::Value(_), Formula::Value(words)] => LiveDay::parse(&words.as_text()),
                _ => None,
            },
            _ => None,
        }
    }
}

impl fmt::Display for LiveDay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let LiveDay { offset, unit, edge } = *self;
        let word = |known: [(&'static str, i64); 3]| {
            known
                .into_iter()
                .find(|(_, n)| *n == offset)
                .map(|(word, _)| word)
        };
        let (count, ending) = (offset.abs(), if offset.abs() == 1 { "" } else { "s" });
        match (
            edge,
            word(NEAR_DAYS).filter(|_| unit == "day"),
            word(NEAR_PERIODS),
        ) {
            (Some(Edge::Start), _, Some(side)) => write!(f, "start of {side} {unit}"),
            (Some(Edge::End), _, Some(side)) => write!(f, "end of {side} {unit}"),
            (_, Some(day), _) => f.write_str(day),
            _ if offset < 0 => write!(f, "{count} {unit}{ending} ago"),
            _ => write!(f, "{count} {unit}{ending} from today"),
        }
    }
}

type Swap<'a> = dyn FnMut(LiveDay) -> Option<Formula> + 'a;

impl Script {
    /// Whether some date counts from the day of the run.
    pub fn has_live_dates(&self) -> bool {
        let mut has_one = false;
        // No date is swapped, so no sentence is read again, and that cannot fail.
        let _ = self.swap_live_dates(&mut |_| {
            has_one = true;
            None
        });
        has_one
    }

    /// The script with each live date counted from `today`.
    pub fn on_day(&self, today: NaiveDate) -> Result<Script, Problem> {
        let mut too_far = None;
        let script = self.swap_live_dates(&mut |day| {
            let formula = day.formula(today);
            too_far = too_far.or(formula.is_none().then_some(day));
            formula
        })?;
        too_far.map_or(Ok(script), |day| {
            let message = format!("Counted from {today}, “{day}” is outside the calendar.");
            Err(Problem::new(Code::Overflow, message))
        })
    }

    /// The script with a plain date, counted from `today`, in the place of each live one.
    pub fn with_fixed_dates(&self, today: NaiveDate) -> Result<Script, Problem> {
        let fixed = &mut |day: LiveDay| Some(Formula::Value(Value::Date(day.on(today)?)));
        self.on_day(today)?.swap_live_dates(fixed)
    }

    /// The script with what `swap` gives in the place of each live date.
    pub fn swap_live_dates(&self, swap: &mut Swap) -> Result<Script, Problem> {
        let mut script = self.clone();
        for step in &mut script.steps {
            if let Some(text) = swap_in_sentence(&step.sentence(), swap) {
                let off = step.off;
                *step = Step {
                    off,
                    ..Step::parse(&text)?
                };
            }
        }
        for check in &mut script.checks {
            if let Some(text) = swap_in_sentence(&check.sentence(), swap) {
                check.rule = Check::parse(&text)?.rule;
            }
        }
        for condition in script
            .outputs
            .iter_mut()
            .flat_map(|output| &mut output.highlight)
        {
            *condition = swap_in_formula(condition, swap);
        }
        Ok(script)
    }
}

fn swap_in_sentence(sentence: &Sentence, swap: &mut Swap) -> Option<String> {
    let part = |part: &Part| {
        let old = (part.kind == PartKind::Formula).then(|| part.text.parse::<Formula>().ok());
        let new = (old.flatten())
            .and_then(|old| Some(swap_in_formula(&old, swap)).filter(|new| *new != old));
        new.map_or_else(|| part.text.clone(), |new| new.to_string())
    };
    Some(sentence.parts.iter().map(part).collect()).filter(|text| *text != sentence.text)
}

fn swap_in_formula(formula: &Formula, swap: &mut Swap) -> Formula {
    match (LiveDay::of(formula), formula) {
        (Some(day), _) => swap(day).unwrap_or_else(|| formula.clone()),
        (None, Formula::Call(function, arguments)) => Formula::call(
            *function,
            arguments.iter().map(|part| swap_in_formula(part, swap)),
        ),
        _ => formula.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_give_their_day_and_read_back() {
        let today = "2024-03-31".parse().unwrap();
        for (words, date) in [
            ("today", "2024-03-31"),
            ("yesterday", "2024-03-30"),
            ("1 month ago", "2024-02-29"),
            ("30 days from today", "2024-04-30"),
            ("start of last month", "2024-02-01"),
            ("end of last month", "2024-02-29"),
            ("start of this week", "2024-03-25"),
            ("end of next quarter", "2024-06-30"),
            ("end of last year", "2023-12-31"),
        ] {
            let day = LiveDay::parse(words).unwrap();
            assert_eq!(day.to_string(), words);
            assert_eq!(day.on(today).unwrap().to_string(), date, "{words}");
        }
    }

    #[test]
    fn live_dates_move_and_fixed_ones_stay() {
        let sentence = |start| {
            format!(
                r#"Keep the rows of t where d is at least "{start}" (start of last month) and d is not "2020-01-01"."#
            )
        };
        let script = Script::parse(&sentence("2020-01-01")).unwrap();
        let script = Script::from_toml(&script.to_toml().unwrap()).unwrap();
        let later = script.on_day("2025-01-15".parse().unwrap()).unwrap();
        assert_eq!(later.sentences(), [sentence("2024-12-01")]);
        assert!(script.has_live_dates());
    }
}
