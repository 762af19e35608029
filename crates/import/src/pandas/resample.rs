//! `resample` and `pd.Grouper`: groups by day, week, month, quarter or year.

use itertools::Itertools;

use super::arguments::Args;
use super::dates::{period_unit, unit_name};
use super::formulas::lit;
use super::frame::Frame;
use super::kind::Dtype;
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, unknown};

impl Interpreter<'_> {
    pub(super) fn resample(&mut self, frame: &Frame, only: Option<&Series>, args: Args) -> R {
        let [rule, on] = args.bind(["rule", "*on"])?;
        let grouper = Val::Tuple(vec![on, rule]).member("Grouper");
        let mut groups = self.group_by(frame, only, Args::of([grouper]))?;
        groups.is_resampled = true;
        Ok(Val::Groups(groups.into()))
    }

    /// The day by which pandas names each row's period. By itself, such a key also gets a group
    /// for each period that has no row.
    pub(super) fn period_key(
        &mut self,
        frame: &Frame,
        (column, rule): (&Val, &Val),
        is_alone: bool,
    ) -> R<Series> {
        let dates = match column.is_given() {
            true => self.column(frame, &column.label()?)?,
            false => Series {
                shape: Shape::Labelled,
                ..self.index_values(frame)?
            },
        };
        if *dates.dtype() != Dtype::Moment {
            return dates.unfit("grouping by periods");
        }
        let (unit, rule) = (period_unit(rule)?, rule.text()?);
        let start = self.period(&dates, unit)?.formula;
        let (count, name) = if unit == 'Q' {
            (3, "month")
        } else {
            (1, unit_name(unit))
        };
        let next = fx!(
            "DATEADD(a, b, c)",
            start,
            lit(count),
            lit(format!("{name}s").as_str())
        );
        let mut days = |formula| {
            let cells = self.evaluate(frame, formula)?;
            R::Ok(
                cells
                    .values()
                    .iter()
                    .filter_map(|it| it.as_date_time())
                    .sorted()
                    .dedup()
                    .collect_vec(),
            )
        };
        let (starts, nexts) = (days(&start)?, days(&next)?);
        if is_alone
            && starts
                .iter()
                .skip(1)
                .zip(&nexts)
                .any(|(start, next)| start != next)
        {
            return unknown("a row for a period that has none");
        }
        let is_named_by_start = unit == 'D' || rule.ends_with('S');
        let day = if is_named_by_start {
            start
        } else {
            fx!(r#"DATEADD(a, -1, "days")"#, next)
        };
        Ok(dates.of_type(day, Dtype::Moment))
    }
}
