//! The keys by which text is put in an order other than the alphabet's.

use reins_script::plan::Scope;
use reins_script::spelling::{MONTHS, WEEKDAYS};
use reins_script::{Formula, Function, NUMBER_WIDTH, Order, Problem, Unit};

use crate::amounts::read_period;
use crate::dialect::refusal;
use crate::frame::Frame;
use crate::rewrite::apply_rule;
use crate::writer::Writer;

impl Writer<'_> {
    /// The code knows fewer spellings than Reins does, and stops at one that it cannot place.
    pub fn order_key(
        &mut self,
        frame: &mut Frame,
        text: &Formula,
        order: Order,
    ) -> Result<Formula, Problem> {
        let key = key_formula(text, order)?;
        let needs_place = match order {
            Order::Natural => return Ok(key),
            Order::Calendar | Order::Weekday => "not ISNA(b)",
            _ => r#"REGEXMATCH(b, "[0-9]")"#,
        };
        let is_lost = apply_rule(
            &format!("ISBLANK(a) and {needs_place}"),
            &[key.clone(), text.clone()],
        )?;
        let message = format!(
            "{text} holds a cell that only Reins itself can put in order {}.",
            order.words()
        );
        self.stop(frame, &is_lost, &Scope::default(), &message)
            .map(|()| key)
    }
}

/// The same keys as Reins makes, since those of constants are made by Reins.
fn key_formula(text: &Formula, order: Order) -> Result<Formula, Problem> {
    let cell = std::slice::from_ref(text);
    let by_name = |names: &[&str]| {
        let cases = names.iter().flat_map(|name| {
            let (whole, key) = (name.to_lowercase(), order.key(name).unwrap_or_default());
            [whole[..3].to_owned(), key.clone(), whole, key]
                .map(|text| Formula::value(text.as_str()))
        });
        Ok(apply_rule("LOWER(STRIP(a))", cell)?.then(Function::Switch, cases))
    };
    let by_date = |order: &str| {
        let mut cases = Vec::new();
        for (unit, number) in [
            (Unit::month(), "[0-9]{2}"),
            (Unit::quarter(), "Q[1-4]"),
            (Unit::week(), "W[0-9]{2}"),
        ] {
            cases.push(apply_rule(
                &format!(r#"REGEXMATCH(a, "^[0-9]{{4}}-{number}$")"#),
                cell,
            )?);
            cases.push(read_period(text.clone(), unit)?);
        }
        cases.push(apply_rule(
            &format!(r#"DATETIMEVALUE(a, "{order}")"#),
            cell,
        )?);
        apply_rule(
            r#"TEXT(a, "YYYY-MM-DD hh:mm:ss")"#,
            &[Formula::call(Function::If, cases)],
        )
    };
    match order {
        Order::Calendar => by_name(&MONTHS),
        Order::Weekday => by_name(&WEEKDAYS),
        Order::Natural => {
            let padded = format!(
                r#"REGEXREPLACE(LOWER(UNACCENT(STRIP(a))), "([0-9]+)", "{}$1")"#,
                "0".repeat(NUMBER_WIDTH)
            );
            apply_rule(
                &format!(r#"REGEXREPLACE({padded}, "0*([0-9]{{{NUMBER_WIDTH},}})", "$1")"#),
                cell,
            )
        }
        Order::Date => by_date(""),
        Order::DayFirst => by_date("DMY"),
        Order::MonthFirst => by_date("MDY"),
        Order::Unicode => Err(refusal("it cannot compare text with capitals first")),
        _ => Err(refusal(
            "it cannot put bands or times of day in order. List them in a step that gives values an order",
        )),
    }
}
