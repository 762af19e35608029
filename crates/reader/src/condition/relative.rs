//! Periods that count from today. A script has no today, so its sentence shows the days meant.

use std::ops::Range;

use chrono::{Datelike, Months, NaiveDate, TimeDelta};
use reins_script::{Formula, Function};

use super::Window;
use super::atom::{Atom, Test};
use super::compare::{BEFORE_OPERAND, mirrored};
use super::operand::Operand;
use super::period::Period;
use crate::clause::Clause;
use crate::profile::Profile;
use crate::sense::Sense::{self, *};

#[derive(Debug, Clone, Copy)]
enum Length {
    Days(i64),
    Months(i64),
}

const LENGTHS: &[(Sense, Length)] = &[
    (Day, Length::Days(1)),
    (Week, Length::Days(7)),
    (Month, Length::Months(1)),
    (Quarter, Length::Months(3)),
    (Year, Length::Months(12)),
];

/// How many periods away from the present one each word points.
const OFFSETS: &[(&str, i64)] = &[
    ("this", 0),
    ("current", 0),
    ("last", -1),
    ("previous", -1),
    ("past", -1),
    ("next", 1),
    ("coming", 1),
];

type Days = (NaiveDate, NaiveDate);

pub(crate) fn today() -> NaiveDate {
    chrono::Local::now().date_naive()
}

impl Length {
    fn after(self, day: NaiveDate, count: i64) -> Option<NaiveDate> {
        match self {
            Length::Days(days) => {
                day.checked_add_signed(TimeDelta::try_days(days.checked_mul(count)?)?)
            }
            Length::Months(months) => {
                let distance =
                    Months::new(months.checked_mul(count)?.unsigned_abs().try_into().ok()?);
                if count < 0 {
                    day.checked_sub_months(distance)
                } else {
                    day.checked_add_months(distance)
                }
            }
        }
    }

    /// The period of the calendar that is `offset` away from the one that holds the day.
    fn whole(self, day: NaiveDate, offset: i64) -> Option<Days> {
        let start = match self {
            Length::Days(days) => {
                day - TimeDelta::days(i64::from(day.weekday().num_days_from_monday()) % days)
            }
            Length::Months(months) => day
                .with_day(1)?
                .with_month0(day.month0() - day.month0() % months as u32)?,
        };
        Some((
            self.after(start, offset)?,
            self.after(start, offset + 1)?.pred_opt()?,
        ))
    }

    /// So many of them from the day on, or up to the day if `count` is negative.
    fn stretch(self, day: NaiveDate, count: i64) -> Option<Days> {
        let other = self.after(day, count)?;
        Some(if count < 0 {
            (other.succ_opt()?, day)
        } else {
            (day, other)
        })
    }
}

impl<'a> Clause<'a> {
    fn length_at(&self, at: usize) -> Option<Length> {
        self.meaning(at, LENGTHS)
            .filter(|_| self.is_free(at) && self.term(at).tokens.len() == 1)
    }

    /// "30 days", "a month".
    fn distance_at(&self, at: usize) -> Option<(i64, Length)> {
        let count = self
            .count_at(at)
            .or((self.term(at).word == "a").then_some(1))?;
        Some((count.try_into().ok()?, self.length_at(at + 1)?))
    }

    /// "Yesterday", "last month", "the past 30 days", "2 weeks ago", and where it ends.
    pub(super) fn relative_at(&self, at: usize) -> Option<(Days, usize)> {
        let (term, today) = (self.term(at), today());
        if let Some(offset) = self.meaning(at, &[(Yesterday, -1), (Tomorrow, 1)]) {
            return Some((Length::Days(1).whole(today, offset)?, at + 1));
        }
        if let Some((count, length)) = self.distance_at(at).filter(|_| self.is(at + 2, Ago)) {
            return Some((
                Length::Days(1).whole(length.after(today, -count)?, 0)?,
                at + 3,
            ));
        }
        let (_, offset) = OFFSETS.iter().find(|(word, _)| *word == term.word)?;
        let (days, end) = match self.distance_at(at + 1) {
            Some((count, length)) if count * offset != 0 => {
                (length.stretch(today, count * offset)?, at + 3)
            }
            // "Last month" is one of the calendar, and "the last month" ends today.
            _ if *offset != 0
                && self.term(at.wrapping_sub(1)).word == "the"
                && term.word != "previous" =>
            {
                (self.length_at(at + 1)?.stretch(today, *offset)?, at + 2)
            }
            _ => (self.length_at(at + 1)?.whole(today, *offset)?, at + 2),
        };
        // "The last week of March" does not count from today.
        (!self.term(end).is(Of)).then_some((days, end))
    }

    /// A test that starts with such a period. "Today" counts only beside a date or its rows.
    pub(super) fn recent(&mut self, at: usize, window: &Window<'a>) -> Option<Atom<'a>> {
        let before = self.skip_back(at, &[Is, Not, On]);
        let is_today = self.term(at).word.starts_with("today")
            && (self.can_name(before, Profile::is_date)
                || self.term(before).is_any(&[Origin, Deed])
                || self.is_rows(before)
                || self.is_rows(at + 1));
        let (days, end) = self
            .relative_at(at)
            .or(is_today.then(|| ((today(), today()), at + 1)))?;
        let function = if self.is(end, OrMore) {
            Function::GreaterOrEqual
        } else {
            Function::Equal
        };
        self.mark_all(at..end + usize::from(function != Function::Equal));
        self.take_at(self.previous(at), &[Per, Above]);
        self.finish(
            function,
            &Operand::Period(Period::of_days(days)),
            at..end,
            window,
            false,
        )
    }

    /// "Older than 2 years", "more than 30 days ago", "over a week after the order date".
    pub(super) fn elapsed(&mut self, at: usize, window: &Window<'a>) -> Option<Atom<'a>> {
        let within = (self.term(at).word == "within").then_some(Function::LessOrEqual);
        let function = self
            .meaning(at, BEFORE_OPERAND)
            .filter(|_| !self.is_any(at, &[Before, After]) && self.term(at).word != "since")
            .or(within)?;
        let start = at + 1 + usize::from(self.is(at + 1, Than));
        let (count, length) = self.distance_at(start).or_else(|| {
            Some((self.count_at(start)?.try_into().ok()?, Length::Months(12)))
                .filter(|_| self.term(start + 1).word.ends_with(" old"))
        })?;
        let (end, other) = (start + 2, self.next(start + 2));
        if self.is_any(end, &[After, Before])
            && self.is_column(other)
            && self.can_name(other, Profile::is_date)
        {
            return self.apart(function, count, length, at..other + 1, window);
        }
        let has_ages = self
            .sheet()
            .columns
            .iter()
            .any(|column| column.is_number() && column.has_word("age"));
        let by_age = self.is_any(at, &[Older, Younger])
            || self.is(end, Old)
            || self.term(start + 1).word.ends_with(" old");
        (self.is(end, Ago) || by_age && !has_ages).then_some(())?;
        self.mark_all(at..end + usize::from(self.is_any(end, &[Ago, Old])));
        let day = length.after(today(), -count)?;
        self.finish(
            mirrored(function),
            &Operand::Period(Period::of_days((day, day))),
            at..end,
            window,
            false,
        )
    }

    /// A comparison with a date that lies some way after or before another column's.
    fn apart(
        &mut self,
        function: Function,
        count: i64,
        length: Length,
        place: Range<usize>,
        window: &Window<'a>,
    ) -> Option<Atom<'a>> {
        let is_before = self.is(self.previous(place.end - 1), Before);
        let other = self.column_at(place.end - 1, Profile::is_date)?;
        self.mark_all(place.clone());
        let column = self.compared(&Operand::Column(other), &place, &window.range, window.usual)?;
        let (each, unit) = match length {
            Length::Days(days) => (days, "days"),
            Length::Months(months) => (months, "months"),
        };
        let amount = count.checked_mul(if is_before { -each } else { each })?;
        let limit = self.dates(other)?.then(
            Function::DateAdd,
            [Formula::value(amount), Formula::value(unit)],
        );
        Some(Atom::new(
            column,
            Test::Compare(
                if is_before {
                    mirrored(function)
                } else {
                    function
                },
                self.dates(column)?,
                limit,
            ),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_follow_the_calendar() {
        let shown =
            |days: Option<Days>| days.map(|(first, last)| format!("{first} {last}")).unwrap();
        let sunday = "2024-03-31".parse().unwrap();
        assert_eq!(
            shown(Length::Months(1).whole(sunday, -1)),
            "2024-02-01 2024-02-29"
        );
        assert_eq!(
            shown(Length::Months(3).whole(sunday, -1)),
            "2023-10-01 2023-12-31"
        );
        assert_eq!(
            shown(Length::Days(7).whole(sunday, 0)),
            "2024-03-25 2024-03-31"
        );
        assert_eq!(
            shown(Length::Days(1).stretch(sunday, -7)),
            "2024-03-25 2024-03-31"
        );
        assert_eq!(Length::Days(7).after(sunday, i64::MAX), None);
    }
}
