//! Comparisons. A literal is read as whatever the other side holds, and finds its column if none is said.

use std::rc::Rc;

use itertools::Itertools;
use reins_intent::names::stem;
use reins_intent::{Kind, Node};
use reins_script::Unit;
use reins_script::spelling::{
    DateOrder, DecimalMark, means_missing, read_boolean, read_figure, read_period, read_time,
    write_duration,
};
use reins_script::{Amount, Formula, Function, Value, units};
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::flag_test;
use crate::link::{self, Fit};
use crate::literal::{Measure, Quantity, number_formula, ordinal};
use crate::lower::columns::Want;
use crate::lower::value::Term;
use crate::lower::{Lowering, doubt};
use crate::period::Period;
use crate::profile::{Nature, Profile};
use crate::refusal::{Failure, Lowered};

pub(super) fn operator(kind: Kind) -> Function {
    match kind {
        Kind::Gt => Function::Greater,
        Kind::Ge => Function::GreaterOrEqual,
        Kind::Lt => Function::Less,
        Kind::Le => Function::LessOrEqual,
        Kind::Between => Function::Between,
        _ => Function::Equal,
    }
}

/// The column equals any of the values.
pub(super) fn is_among(subject: Formula, values: Vec<Formula>) -> Formula {
    subject.then(
        if values.len() == 1 {
            Function::Equal
        } else {
            Function::In
        },
        values,
    )
}

/// The kind of column that a literal could be a value of.
fn suited_to(leaf: &Node) -> Want {
    let is_period = Period::read(&leaf.text, DateOrder::DayFirst).is_some();
    match Quantity::read(&leaf.text) {
        _ if leaf.text.contains([':', 'm']) && read_time(&leaf.text).is_some() => {
            |column| column.nature == Nature::Time || column.kind == reins_script::Type::DateTime
        }
        Some(quantity) if is_period && quantity.measure == Measure::Plain => Profile::is_ordered,
        _ if is_period => Profile::is_when,
        Some(_) => Profile::is_number,
        None => Profile::any,
    }
}

/// Whether `1m` is a million beside these numbers, and no metre or minute.
fn counts_millions(term: &Term) -> bool {
    term.column.as_ref().is_some_and(|column| {
        let is_measure = column
            .unit()
            .and_then(|unit| units::named(&unit))
            .is_some_and(|unit| unit.size().is_some());
        let most = column.sorted().last().and_then(|most| most.as_f64());
        !is_measure && most.is_some_and(|most| most >= 100_000.0)
    })
}

impl Lowering<'_> {
    pub(super) fn comparison(&mut self, node: &Node) -> Lowered<Formula> {
        let (subject, others) = node.children.split_first().ok_or(Failure::Misread)?;
        let others = others.iter().collect_vec();
        if !others.iter().all(|other| other.kind == Kind::Val) {
            return self.compare_values(node.kind, subject, &others);
        }
        let leaf = others[0];
        if subject.kind == Kind::Blanks {
            return self.compare_blanks(node.kind, subject, leaf);
        }
        let is_held =
            |column: &Profile| !column.is_ordered() && column.spellings(&leaf.text).is_some();
        let is_unsaid = subject.kind == Kind::Unsaid
            || subject.kind == Kind::Hint && !self.step.sheet.such(is_held).is_empty();
        let want = suited_to(leaf);
        let is_text = self.step.sheet.columns.iter().any(|column| is_held(column))
            || Quantity::read(&leaf.text).is_none()
                && Period::read(&leaf.text, DateOrder::DayFirst).is_none()
                && read_time(&leaf.text).is_none();
        if is_unsaid && node.kind == Kind::Is && is_text {
            return self.value_test(None, &others);
        }
        let term = match subject.kind {
            // "The month is March" is a period of the date itself.
            Kind::DatePart
                if count_only(leaf).is_none()
                    && Period::read(&leaf.text, DateOrder::DayFirst).is_some() =>
            {
                self.value(&subject.children[0], Profile::is_date)?
            }
            Kind::Unsaid if self.step.subject.is_none() => Term::of(&self.column_for(leaf, want)?),
            _ => match self.value(subject, want) {
                // In "the York depot", the noun only says what York is.
                Err(Failure::Absent { .. })
                    if node.kind == Kind::Is
                        && self.step.sheet.columns.iter().any(|column| is_held(column)) =>
                {
                    self.doubt(doubt::SLIGHT);
                    return self.value_test(None, &others);
                }
                term => term?,
            },
        };
        self.compare_literals(node.kind, &term, &others)
    }

    /// The column that a bare number or date is about. Its sign or unit may tell.
    fn column_for(&mut self, leaf: &Node, want: Want) -> Lowered<Rc<Profile>> {
        let quantity = Quantity::read(&leaf.text);
        let sheet = Rc::clone(&self.step.sheet);
        let marked: Vec<Rc<Profile>> =
            match quantity.as_ref().map(|quantity| &quantity.measure) {
                Some(Measure::Unit(unit)) => {
                    let linked = link::columns(unit, &sheet)
                        .into_iter()
                        .map(|(_, column)| column);
                    linked
                        .filter(|column| column.is_number())
                        .chain(sheet.such(|column| {
                            column.nature == Nature::Amount && column.holds_part(unit)
                        }))
                        .collect()
                }
                Some(Measure::Plain) if Period::read(&leaf.text, DateOrder::DayFirst).is_some() => {
                    let year = quantity
                        .as_ref()
                        .map(|quantity| quantity.number.to_string())
                        .unwrap_or_default();
                    sheet.such(|column| {
                        column.is_when() && (leaf.text.len() == 4 && column.holds_part(&year[..2]))
                    })
                }
                Some(Measure::Money) => link::columns("money", &sheet)
                    .into_iter()
                    .map(|(_, column)| column)
                    .filter(|column| column.is_number())
                    .collect(),
                _ => Vec::new(),
            };
        // The "Feb" of "1 Feb" is no unit, even if a column is called so.
        let marked = marked
            .into_iter()
            .filter(|column| want(column))
            .collect_vec();
        let column = if marked.is_empty() || self.last_summary().is_some() {
            self.unsaid_column(want)?
        } else {
            self.pick("Which column do you mean?", marked)?
        };
        self.step.subject = Some(Rc::clone(&column));
        Ok(column)
    }

    fn compare_values(&mut self, kind: Kind, subject: &Node, others: &[&Node]) -> Lowered<Formula> {
        if kind == Kind::Is && others.iter().any(|other| other.kind == Kind::EmptyCell) {
            let rest = others
                .iter()
                .filter(|other| other.kind != Kind::EmptyCell)
                .map(|other| (*other).clone());
            let rest = Node::new(kind, [subject.clone()].into_iter().chain(rest).collect());
            let listed = (rest.children.len() > 1)
                .then(|| self.comparison(&rest))
                .transpose()?;
            let blank = self
                .value(subject, Profile::any)?
                .formula
                .then(Function::IsBlank, []);
            return Ok(Formula::any(listed.into_iter().chain([blank])));
        }
        let want: Want = match others[0].kind {
            Kind::Today => Profile::is_date,
            Kind::Zero => Profile::is_number,
            _ if kind == Kind::Is => Profile::any,
            _ => Profile::is_ordered,
        };
        let term = self.value(subject, want)?;
        // "Above the average" is that of the column just named.
        let outer = std::mem::replace(&mut self.step.this, term.column.clone());
        let limit = |other: &&Node| match term.nature {
            Nature::Number | Nature::Amount => self.number(other),
            Nature::Date | Nature::DateText => self.date(other),
            _ => self.value(other, Profile::any).map(|other| other.formula),
        };
        let limits: Lowered<Vec<Formula>> = others.iter().map(limit).collect();
        self.step.this = outer;
        let (own, limits) = (self.readable(&term)?, limits?);
        if limits.contains(&own) {
            return Err(Failure::Misread);
        }
        Ok(if kind == Kind::Is {
            is_among(own, limits)
        } else {
            own.then(operator(kind), limits)
        })
    }

    fn compare_blanks(&mut self, kind: Kind, blanks: &Node, leaf: &Node) -> Lowered<Formula> {
        let cells = self.blank_cells(blanks)?;
        let (function, limit) = match Quantity::read(&leaf.text)
            .and_then(|quantity| quantity.as_amount())
            .ok_or(Failure::Misread)?
        {
            Amount::Count(count) => (Function::BlankCount, Formula::count(count)),
            Amount::Percent(percent) => (
                Function::BlankShare,
                number_formula(percent / Decimal::ONE_HUNDRED),
            ),
        };
        Ok(Formula::call(function, cells).then(operator(kind), [limit]))
    }

    fn compare_literals(&mut self, kind: Kind, term: &Term, leaves: &[&Node]) -> Lowered<Formula> {
        let times: Option<Vec<Formula>> = leaves.iter().map(|leaf| time_of(&leaf.text)).collect();
        let named = link::columns(&leaves[0].text, &self.step.sheet)
            .into_iter()
            .find(|(fit, _)| *fit == Fit::Exact);
        let is_held = term
            .column
            .as_ref()
            .is_some_and(|column| column.spellings(&leaves[0].text).is_some());
        let limits = match (term.nature, times) {
            _ if leaves.len() == 1
                && named.is_some()
                && !is_held
                && term.nature.is_number()
                && Quantity::read(&leaves[0].text).is_none() =>
            {
                self.doubt(doubt::SLIGHT);
                named.into_iter().map(|(_, column)| column.cell()).collect()
            }
            (Nature::Time, Some(times)) => times,
            (Nature::Time, None)
                if Quantity::read(&leaves[0].text)
                    .is_some_and(|quantity| quantity.unit().is_some()) =>
            {
                leaves
                    .iter()
                    .map(|leaf| self.number_in(leaf, term))
                    .try_collect()?
            }
            (Nature::Date, Some(times)) => {
                let time = term
                    .formula
                    .clone()
                    .then(Function::Text, [Formula::value("HH:MM:SS")])
                    .then(Function::TimeValue, []);
                return Ok(time.then(operator(kind), times));
            }
            (Nature::Date, _) if leaves.iter().all(|leaf| is_own_period(term, &leaf.text)) => {
                leaves
                    .iter()
                    .map(|leaf| Formula::value(leaf.text.as_str()))
                    .collect()
            }
            (Nature::Date | Nature::DateText, _) => return self.compare_dates(kind, term, leaves),
            (Nature::Number | Nature::Amount, _)
                if kind == Kind::Is && means_missing(&leaves[0].text) =>
            {
                return Ok(term.formula.clone().then(Function::IsBlank, []));
            }
            (Nature::Number | Nature::Amount, _) if !is_held || kind != Kind::Is => {
                if let Some((column, yes)) = term
                    .column
                    .as_ref()
                    .filter(|column| column.is_flag())
                    .zip(read_boolean(&leaves[0].text))
                {
                    return Ok(flag_test(column, yes));
                }
                leaves
                    .iter()
                    .map(|leaf| self.number_in(leaf, term))
                    .try_collect()?
            }
            _ if kind == Kind::Is && term.column.is_some() => {
                return self.value_test(term.column.clone(), leaves);
            }
            // Words are neither above nor below a number.
            _ if Quantity::read(&leaves[0].text).is_some()
                && (term.column.as_ref()).is_some_and(|column| {
                    !column.cells.is_empty() && !column.cells.concat().contains(char::is_numeric)
                }) =>
            {
                return Err(Failure::Misread);
            }
            _ => {
                self.doubt(if kind == Kind::Is { 1.0 } else { doubt::GRAVE });
                leaves
                    .iter()
                    .map(|leaf| Formula::value(self.literal(leaf).as_str()))
                    .collect()
            }
        };
        Ok(if kind == Kind::Is {
            is_among(term.formula.clone(), limits)
        } else {
            term.formula.clone().then(operator(kind), limits)
        })
    }

    /// A number on the scale of what it is compared with or added to.
    pub(in crate::lower) fn number_in(&mut self, leaf: &Node, term: &Term) -> Lowered<Formula> {
        let year = Period::read(&leaf.text, DateOrder::DayFirst)
            .filter(|_| term.column.as_ref().is_some_and(|column| column.is_year()));
        if let Some((first, _)) = year.and_then(|year| year.ends()) {
            return Ok(first.year());
        }
        let is_place = matches!(term.formula, Formula::Call(Function::Row, _))
            || Quantity::read(&leaf.text).is_none();
        if let Some(place) = ordinal(&leaf.text).filter(|_| is_place) {
            return Ok(Formula::count(place));
        }
        let leaf = &self.settle_marks(leaf, term)?;
        if let Some(amount) = term
            .column
            .as_ref()
            .and_then(|column| self.amount_in(leaf, column))
        {
            return Ok(amount);
        }
        let quantity = Quantity::read(&leaf.text).ok_or(Failure::Misread)?;
        let is_fraction = |column: &Rc<Profile>| {
            column.nature == Nature::Number
                && column
                    .sorted()
                    .iter()
                    .all(|value| value.as_f64().is_some_and(|number| number.abs() <= 1.0))
        };
        let own_unit = term.unit.clone().or_else(|| term.column.as_ref()?.unit());
        let sizes = quantity
            .unit()
            .and_then(units::named)
            .zip(own_unit.as_deref().and_then(units::named));
        Ok(number_formula(match (&quantity.measure, sizes) {
            (Measure::Percent, _)
                if term
                    .column
                    .as_ref()
                    .map_or(term.unit.is_none(), is_fraction) =>
            {
                quantity.as_factor()
            }
            (Measure::Unit(unit), _) if unit == "m" && counts_millions(term) => {
                quantity.number * Decimal::from(1_000_000)
            }
            (_, Some((said, own))) if said.quantity() == own.quantity() => {
                (said.convert(quantity.number, own).ok_or(Failure::Misread)?)
                    .round_dp(9)
                    .normalize()
            }
            (Measure::Unit(unit), _)
                if own_unit.as_ref().is_some_and(|own| stem(own) != stem(unit))
                    && units::named(unit).is_some() =>
            {
                self.doubt(doubt::GRAVE);
                quantity.number
            }
            _ => quantity.number,
        }))
    }

    /// Beside decimal commas, `1.500` may be either number. Nobody writes one as `1.000`.
    fn settle_marks(&mut self, leaf: &Node, term: &Term) -> Lowered<Node> {
        let [point, comma] =
            [DecimalMark::Point, DecimalMark::Comma].map(|mark| read_figure(&leaf.text, mark));
        let with = |text: String| Node {
            text,
            ..leaf.clone()
        };
        let mark = term
            .column
            .as_ref()
            .and_then(|column| column.column.reading().spelling.decimal_mark);
        let Some((point, comma)) = point
            .zip(comma)
            .filter(|(point, comma)| point.number != comma.number)
        else {
            return Ok(leaf.clone());
        };
        let (large, small) = (
            point.number.max(comma.number),
            point.number.min(comma.number),
        );
        let thousands = with(leaf.text.replacen(['.', ','], "", 1));
        if leaf.text.contains(".000") || leaf.text.contains(",000") {
            return Ok(thousands);
        }
        if mark != Some(DecimalMark::Comma) {
            return Ok(leaf.clone());
        }
        let decimals = with(leaf.text.replacen(',', ".", 1));
        let options = [
            (large.to_string(), thousands),
            (small.normalize().to_string(), decimals),
        ];
        self.choose(&format!("Which number is “{}”?", leaf.text), options)
    }

    /// A limit for a column that has a unit, with a unit of its own, so that it holds in any.
    fn amount_in(&mut self, leaf: &Node, column: &Profile) -> Option<Formula> {
        let unit = column
            .column
            .unit()
            .or((column.nature == Nature::Time).then(Unit::duration))?;
        let in_words = || {
            let quantity = Quantity::read(&leaf.text)?;
            let is_fraction =
                quantity.measure == Measure::Plain && quantity.number.abs() < Decimal::ONE;
            match &quantity.measure {
                Measure::Unit(word) => Some(format!("{} {word}", quantity.number)),
                _ if column.is_percent() && is_fraction => Some(format!(
                    "{}%",
                    (quantity.number * Decimal::ONE_HUNDRED).normalize()
                )),
                _ => column.is_percent().then(|| format!("{}%", quantity.number)),
            }
        };
        let named = |said: String| {
            Some((
                read_figure(&said, DecimalMark::Point).filter(|figure| figure.unit.is_some())?,
                said,
            ))
        };
        let (figure, said) = named(leaf.text.clone()).or_else(|| named(in_words()?))?;
        let is_other = figure.in_unit(unit).is_none();
        match unit.quantity() {
            _ if is_other => self.doubt(doubt::REAL),
            units::Quantity::Money => {}
            _ if column.nature == Nature::Time => {
                return Some(Formula::value(
                    write_duration(figure.in_unit(unit)?.to_f64()?, false).as_str(),
                ));
            }
            _ => return Some(Formula::value(said.as_str())),
        }
        None
    }

    /// Cells are any of some values, in the given column or in those that hold them.
    pub(in crate::lower) fn value_test(
        &mut self,
        column: Option<Rc<Profile>>,
        leaves: &[&Node],
    ) -> Lowered<Formula> {
        let mut exact: Vec<(Rc<Profile>, Vec<String>)> = Vec::new();
        let mut others = Vec::new();
        for leaf in leaves {
            let said = self.literal(leaf);
            let Some(column) = self.holder(column.as_ref(), &said)? else {
                others.push(self.yes_test_of_name(&said)?);
                continue;
            };
            self.step.subject = Some(Rc::clone(&column));
            let near = link::near_value(&said, &column);
            match (
                read_boolean(&said).filter(|_| column.is_flag()),
                column.spellings(&said).or(near),
            ) {
                (Some(yes), _) => others.push(flag_test(&column, yes)),
                (_, Some(_)) if self.means_list_item(&column, &said)? => {
                    let item = format!(r"(?i)(^|[;,|])\s*{}\s*($|[;,|])", regex::escape(&said));
                    others.push(
                        column
                            .cell()
                            .then(Function::RegexMatch, [Formula::value(item.as_str())]),
                    );
                }
                (_, Some(spellings)) => {
                    self.doubt(if column.spellings(&said).is_some() {
                        1.0
                    } else {
                        doubt::SLIGHT
                    });
                    match exact.iter_mut().find(|(own, _)| own.name == column.name) {
                        Some((_, known)) => known.extend(spellings.iter().cloned()),
                        None => exact.push((Rc::clone(&column), spellings.clone())),
                    }
                }
                _ if column.holds_part(&said) => {
                    self.doubt(doubt::REAL);
                    others.push(
                        column
                            .cell()
                            .then(Function::Contains, [Formula::value(said.as_str())]),
                    );
                }
                // Next month's file may have it.
                _ => {
                    self.doubt(if column.exhaustive {
                        doubt::GRAVE
                    } else {
                        doubt::REAL
                    });
                    self.caveat = column
                        .exhaustive
                        .then(|| format!("No cell of {} is “{said}”.", column.name));
                    exact.push((column, vec![said]));
                }
            }
        }
        let listed = |(column, spellings): (Rc<Profile>, Vec<String>)| {
            is_among(
                column.cell(),
                spellings
                    .iter()
                    .unique()
                    .map(|value| Formula::value(value.as_str()))
                    .collect(),
            )
        };
        Ok(Formula::any(exact.into_iter().map(listed).chain(others)))
    }

    /// Asks, if a value is both a whole cell and an item of the lists in others.
    fn means_list_item(&mut self, column: &Profile, said: &str) -> Lowered<bool> {
        let has_item = |cell: &String| {
            cell.contains([';', ',', '|'])
                && cell
                    .split([';', ',', '|'])
                    .any(|item| item.trim().eq_ignore_ascii_case(said))
        };
        let options = [("Only alone", false), ("Also in a list", true)];
        let options = options
            .into_iter()
            .rev()
            .skip(usize::from(!column.cells.iter().any(has_item)));
        self.choose(
            &format!("Where in {} does “{said}” count?", column.name),
            options,
        )
    }

    /// The column that holds a value. The one that was named counts unless only another holds it.
    pub(in crate::lower) fn holder(
        &mut self,
        named: Option<&Rc<Profile>>,
        said: &str,
    ) -> Lowered<Option<Rc<Profile>>> {
        let is_exact = |column: &Profile| column.spellings(said).is_some();
        let is_near = |column: &Profile| link::near_value(said, column).is_some();
        let is_part =
            |column: &Profile| column.is_text() && said.len() > 2 && column.holds_part(said);
        let sheet = Rc::clone(&self.step.sheet);
        if let Some(named) = named {
            let elsewhere = sheet.such(is_exact).into_iter().exactly_one().ok();
            let is_own = is_exact(named) || is_near(named) || is_part(named) || named.is_flag();
            self.doubt(if is_own || elsewhere.is_none() {
                1.0
            } else {
                doubt::REAL
            });
            return Ok(Some(
                elsewhere
                    .filter(|_| !is_own)
                    .unwrap_or_else(|| Rc::clone(named)),
            ));
        }
        if let Some(subject) = self
            .step
            .subject
            .clone()
            .or(self.step.this.clone())
            .filter(|subject| is_exact(subject))
        {
            return Ok(Some(subject));
        }
        let names_flag = link::columns(said, &sheet)
            .iter()
            .any(|(_, column)| column.is_flag());
        let found = [
            sheet.such(is_exact),
            sheet.such(|column| !names_flag && is_near(column)),
            sheet.such(|column| !names_flag && is_part(column)),
        ];
        match found.into_iter().find(|found| !found.is_empty()) {
            Some(found) => self
                .pick(&format!("In which column should it be “{said}”?"), found)
                .map(Some),
            None => Ok(None),
        }
    }

    /// A word that is no value may be the name of a yes-or-no column, perhaps denied, as "unpaid" is.
    fn yes_test_of_name(&mut self, said: &str) -> Lowered<Formula> {
        let lower = said.to_lowercase();
        for prefix in ["", "un", "non-", "non ", "not ", "in"] {
            let linked = lower
                .strip_prefix(prefix)
                .map(|name| link::columns(name, &self.step.sheet))
                .unwrap_or_default();
            if let Some((_, column)) = linked.into_iter().find(|(_, column)| column.is_flag()) {
                let yes = flag_test(&column, true);
                return Ok(if prefix.is_empty() {
                    yes
                } else {
                    super::negate(yes)
                });
            }
        }
        Err(self.absent(said))
    }
}

/// Whether the column holds periods, and the words name one of that kind.
fn is_own_period(term: &Term, said: &str) -> bool {
    let unit = term.column.as_ref().and_then(|column| column.column.unit());
    read_period(said, None).is_some_and(|(_, own)| unit == Some(own))
}

fn count_only(leaf: &Node) -> Option<u32> {
    leaf.text.parse().ok()
}

fn time_of(said: &str) -> Option<Formula> {
    let said = match said.to_lowercase().as_str() {
        "noon" | "midday" => "12:00".to_owned(),
        "midnight" => "00:00".to_owned(),
        said => (said
            .replace(" o'clock", ":00")
            .replace(" in the morning", "am"))
        .replace(" in the afternoon", "pm")
        .replace(" in the evening", "pm"),
    };
    read_time(&said).map(|time| Formula::Value(Value::Time(time)))
}
