//! Parts of dates, and the time between two.

use reins_intent::{Kind, Node};
use reins_script::{Formula, Function, Unit, Value};

use super::{Term, date_pattern};
use crate::literal::words_of;
use crate::lower::{Lowering, option};
use crate::period::{TimeUnit, live_today};
use crate::profile::{Nature, Profile};
use crate::refusal::{Failure, Lowered};

impl Lowering<'_> {
    pub(super) fn date_value(&mut self, node: &Node) -> Lowered<Term> {
        match node.kind {
            Kind::Elapsed => self.elapsed(node),
            Kind::DatePart => self.date_part(node, false),
            _ => {
                let order = [(Kind::DayFirst, "DMY"), (Kind::MonthFirst, "MDY")]
                    .into_iter()
                    .find(|(kind, _)| node.has(*kind));
                let date = match order {
                    Some((_, order)) => self
                        .text(&node.children[0])?
                        .then(Function::Text, [])
                        .then(Function::DateValue, [Formula::value(order)]),
                    None => self.date(&node.children[0])?,
                };
                Ok(Term::new(date, Nature::Date))
            }
        }
    }

    pub(super) fn in_zone(&mut self, node: &Node) -> Lowered<Term> {
        let term = self.value(&node.children[0], Profile::is_date)?;
        let zones = [Some(&node.children[1]), option(node, Kind::From)]
            .into_iter()
            .flatten();
        let zones: Vec<Formula> = zones
            .map(|zone| Formula::value(zone.text.as_str()))
            .collect();
        let has_offsets = term
            .column
            .as_ref()
            .is_some_and(|column| column.column.reading().spelling.zones.is_some());
        if zones.len() == 1 && !has_offsets {
            return Err(Failure::Unsuited(
                "Say which zone the times are in, as in “from London to Tokyo”.".to_owned(),
            ));
        }
        Ok(Term::new(
            term.formula.then(Function::InZone, zones),
            Nature::Date,
        ))
    }

    /// The day that stands for a period in these parts of it. A week belongs where its Thursday is.
    fn day_within(&self, date: Formula, parts: &[TimeUnit]) -> Lowered<Formula> {
        let column = self
            .step
            .subject
            .as_ref()
            .filter(|column| column.cell() == date);
        let Some((name, period)) =
            column.and_then(|column| Some((&column.name, column.column.unit()?)))
        else {
            return Ok(date);
        };
        let within: &[TimeUnit] = match period {
            _ if period == Unit::week() && parts.contains(&TimeUnit::Week) => return Ok(date),
            _ if period == Unit::week() => return Ok(date.then(Function::Add, [Formula::count(3)])),
            _ if period == Unit::quarter() => &[TimeUnit::Month, TimeUnit::Week],
            _ if period == Unit::half_year() => {
                &[TimeUnit::Quarter, TimeUnit::Month, TimeUnit::Week]
            }
            _ => &[TimeUnit::Week],
        };
        match parts.iter().find(|part| within.contains(part)) {
            Some(part) => Err(Failure::Unsuited(format!(
                "{name} holds longer periods, which do not tell the {}.",
                part.name()
            ))),
            None => Ok(date),
        }
    }

    /// Whether an end that is earlier in the day than its start is on the next day.
    pub(super) fn passes_midnight(&mut self, start: &Formula, end: &Formula) -> Lowered<bool> {
        let clock = |time: &Formula| match time {
            Formula::Column(name) => self
                .step
                .sheet
                .column(name)
                .filter(|own| own.nature == Nature::Time)
                .cloned(),
            _ => None,
        };
        let Some((start, end)) = clock(start).zip(clock(end)) else {
            return Ok(false);
        };
        let mut times = start.column.values().iter().zip(end.column.values().iter());
        if !times.any(|pair| matches!(pair, (Value::Time(start), Value::Time(end)) if end < start))
        {
            return Ok(false);
        }
        self.choose(
            &format!(
                "What does it mean where {} is earlier than {}?",
                end.name, start.name
            ),
            [
                ("It is on the next day", true),
                ("The difference is negative", false),
            ],
        )
    }

    fn elapsed(&mut self, node: &Node) -> Lowered<Term> {
        let (from, to) = (&node.children[0], &node.children[1]);
        let said = node
            .children
            .get(2)
            .map(|leaf| words_of(&leaf.text))
            .unwrap_or_default();
        let says = |words: &[&str]| said.iter().any(|word| words.contains(&word.as_str()));
        if from.kind != Kind::Val && to.kind == Kind::Today {
            let column = self
                .value(from, Profile::is_when)?
                .column
                .filter(|column| column.is_year());
            if let Some(year) = column {
                let now = live_today().year();
                return Ok(Term::counting(
                    now.then(Function::Subtract, [year.cell()]),
                    "year",
                ));
            }
        }
        let start = self.date(from)?;
        let is_clock = self
            .step
            .subject
            .as_ref()
            .is_some_and(|column| column.nature == Nature::Time);
        let end = self.date(to)?;
        if start == end {
            return Err(Failure::Misread);
        }
        if says(&["working", "busines", "business", "workday", "weekday"]) {
            return Ok(Term::counting(
                start.then(Function::NetworkDays, [end]),
                "day",
            ));
        }
        let unit = match said.iter().find_map(|word| TimeUnit::named(word)) {
            Some(unit) => unit,
            None if says(&["age", "old"]) => TimeUnit::Year,
            None if is_clock => self.choose(
                "In which unit?",
                [("Minutes", TimeUnit::Minute), ("Hours", TimeUnit::Hour)],
            )?,
            None => TimeUnit::Day,
        };
        let passes_midnight = self.passes_midnight(&start, &end)?;
        let whole = |unit: TimeUnit| {
            let name = Formula::value(format!("{}s", unit.name()).as_str());
            let length = start.clone().then(Function::DateDif, [end.clone(), name]);
            match unit {
                TimeUnit::Minute if passes_midnight => {
                    length.then(Function::Mod, [Formula::count(24 * 60)])
                }
                _ => length,
            }
        };
        let formula = match unit {
            TimeUnit::Hour => whole(TimeUnit::Minute).then(Function::Divide, [Formula::count(60)]),
            _ => whole(unit),
        };
        Ok(Term::counting(formula, unit.name()))
    }

    /// As the key of a group, a month or a quarter keeps its year.
    pub(in crate::lower) fn date_part(&mut self, node: &Node, is_key: bool) -> Lowered<Term> {
        let said = &node.children[1].text;
        let words = words_of(said);
        let says = |some: &[&str]| words.iter().any(|word| some.contains(&word.as_str()));
        let units: Vec<TimeUnit> = words
            .iter()
            .filter_map(|word| TimeUnit::named(word))
            .collect();
        if units == [TimeUnit::Year] && node.children[0].kind != Kind::Val {
            let term = self.value(&node.children[0], Profile::is_when)?;
            if term.column.as_ref().is_some_and(|column| column.is_year()) {
                return Ok(term);
            }
        }
        let date = self.date(&node.children[0])?;
        let date = self.day_within(date, &units)?;
        let part = |function: Function| Term::number(date.clone().then(function, []));
        let written = |pattern: &str| {
            Term::text(date.clone().then(Function::Text, [Formula::value(pattern)]))
        };
        let start_of = |unit: TimeUnit| {
            Term::new(
                date.clone()
                    .then(Function::StartOf, [Formula::value(unit.name())]),
                Nature::Date,
            )
        };
        let quarter = Term::text(Formula::call(
            Function::Concat,
            [
                part(Function::Year).formula,
                Formula::value("-Q"),
                part(Function::Quarter).formula,
            ],
        ));
        let week = Term::text(Formula::call(
            Function::Concat,
            [
                part(Function::WeekYear).formula,
                Formula::value("-W"),
                part(Function::WeekNum)
                    .formula
                    .then(Function::PadLeft, [Formula::count(2)]),
            ],
        ));
        let (as_number, as_name) = (
            says(&["number", "no", "num", "numeric"]),
            says(&["name", "named", "word"]),
        );
        Ok(match units[..] {
            [unit] if says(&["start", "beginning", "first", "commencing"]) => start_of(unit),
            [TimeUnit::Month] if says(&["end", "last"]) => {
                Term::new(date.then(Function::EoMonth, []), Nature::Date)
            }
            [TimeUnit::Year] => part(Function::Year),
            [TimeUnit::Year, TimeUnit::Month]
            | [TimeUnit::Month, TimeUnit::Year]
            | [TimeUnit::Month]
                if units.len() == 2 || is_key && !as_number && !as_name =>
            {
                written("YYYY-MM")
            }
            [TimeUnit::Month, ..] if as_number => part(Function::Month),
            [TimeUnit::Month] if as_name => written("MMMM"),
            [TimeUnit::Month] => {
                let options = [
                    ("As a number, such as 8", part(Function::Month)),
                    ("By name, such as August", written("MMMM")),
                    ("With its year, such as 2024-08", written("YYYY-MM")),
                    ("In short, such as Aug", written("MMM")),
                ];
                self.choose("How should the month be written?", options)?
            }
            [TimeUnit::Quarter] if as_number => part(Function::Quarter),
            [TimeUnit::Quarter] => {
                let short = Term::text(
                    Formula::value("Q")
                        .then(Function::Ampersand, [part(Function::Quarter).formula]),
                );
                let mut options = [
                    ("As a number, such as 3", part(Function::Quarter)),
                    ("Such as Q3", short),
                    ("With its year, such as 2024-Q3", quarter),
                ];
                options.rotate_right(usize::from(is_key));
                self.choose("How should the quarter be written?", options)?
            }
            [TimeUnit::Year, TimeUnit::Quarter] | [TimeUnit::Quarter, TimeUnit::Year] => quarter,
            [TimeUnit::Week] if is_key && !as_number => self.choose(
                "How should the week be written?",
                [
                    ("By its Monday", start_of(TimeUnit::Week)),
                    ("With its year, such as 2024-W05", week),
                    ("By its number", part(Function::WeekNum)),
                ],
            )?,
            [TimeUnit::Week, ..] if !says(&["day"]) => part(Function::WeekNum),
            _ if says(&["weekday", "dow"])
                || units.contains(&TimeUnit::Week)
                || units == [TimeUnit::Day] && as_name =>
            {
                if as_number {
                    part(Function::Weekday)
                } else {
                    written("DDDD")
                }
            }
            [TimeUnit::Day, TimeUnit::Year] => part(Function::DayOfYear),
            [TimeUnit::Day] if is_key && !as_number => start_of(TimeUnit::Day),
            [TimeUnit::Day, ..] => part(Function::Day),
            [TimeUnit::Hour, ..] => part(Function::Hour),
            [TimeUnit::Minute] => part(Function::Minute),
            _ if says(&["decade"]) => Term::number(
                part(Function::Year)
                    .formula
                    .then(Function::Floor, [Formula::count(10)]),
            ),
            _ if says(&["date"]) => written("YYYY-MM-DD"),
            _ if says(&["time"]) => written("HH:MM"),
            _ => written(&date_pattern(said).ok_or(Failure::Misread)?),
        })
    }
}
