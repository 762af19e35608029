use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Definition, JoinKind, Key, Kind, Matches};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Join, Op, Plan, Scope, Set, Stop};
use crate::{Code, Formula, Function, Problem, SortKey};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JoinByDate {
    pub other: String,
    pub on: Vec<Key>,
    pub nearest: Nearest,
    pub date: String,
    pub other_date: Option<String>,
    pub days: Option<usize>,
    pub ties: Ties,
}

/// On which side of a row's date its match lies.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Nearest {
    #[default]
    OnOrBefore,
    Before,
    OnOrAfter,
}

/// Which of the other table's rows counts, where several have the same key and date.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ties {
    #[default]
    Stop,
    First,
    Last,
}

/// The columns of one list that holds the dates of both tables.
struct Timeline {
    keys: Vec<String>,
    when: String,
    /// The number of a row of the first table, or else of the second.
    own: String,
    other: String,
}

impl Kind for JoinByDate {
    const DEFINITION: Definition = Definition {
        op: "join_by_date",
        title: "Join to the nearest date",
        group: "Tables",
        about: "Gives each row the columns of the other table's row that was in force at its date, \
            such as a price or a rate of exchange. Every row stays, and neither table has to be \
            sorted.",
        sentence: "join $tables with {other:table}[ on (on| and |$pair)], taking the nearest row \
            <nearest|on_or_before=on or before|before=before|on_or_after=on or after> its \
            {date:column}[ matching {other_date:column}][, at most {days:count} days \
            away]<ties|stop=, stopping if a date has several rows|first=, with the first row of a \
            date|last=, with the last row of a date>",
        makes: Some("joined"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        let mut right = to.other(Some(&self.other))?;
        let (own_keys, other_keys): (Vec<_>, Vec<_>) =
            Key::pairs(&self.on, to, &right)?.into_iter().unzip();
        let other_date = self.other_date.as_ref().unwrap_or(&self.date);
        let line = Timeline {
            keys: (1..=self.on.len())
                .map(|at| to.scratch(&format!("key{at}")))
                .collect(),
            when: to.scratch("when"),
            own: to.scratch("own"),
            other: to.scratch("other"),
        };
        to.set(&line.own, Formula::call(Function::Row, []))?;
        right.set(&line.other, Formula::call(Function::Row, []))?;
        let mut own = line.place(to, &own_keys, &self.date)?;
        let mut others = line.place(&right, &other_keys, other_date)?;
        self.settle_ties(&mut others, &line, other_date)?;
        for (side, number) in [(&mut own, &line.own), (&mut others, &line.other)] {
            side.push(Op::Keep(
                [&line.keys[..], &[line.when.clone(), number.clone()]].concat(),
            ));
        }
        // Sorts are stable, so on one date a row sees those that were listed before it.
        let (mut pairs, rest) = match self.nearest {
            Nearest::Before => (own, others),
            Nearest::OnOrBefore | Nearest::OnOrAfter => (others, own),
        };
        pairs.push(Op::Append(vec![rest.plan]));
        self.pair_up(&mut pairs, &line)?;
        let keys = other_keys.iter().map(String::as_str).collect_vec();
        right.rename_clashes(&to.schema, &keys);
        right.push(Op::Drop(other_keys));
        to.push(look_up(pairs.plan, &line.own));
        to.push(look_up(right.plan, &line.other));
        to.push(Op::Drop(vec![line.own, line.other]));
        Ok(())
    }
}

fn look_up(right: Plan, key: &str) -> Op {
    Op::Join(Join {
        right,
        kind: JoinKind::Left,
        keys: vec![(key.to_owned(), key.to_owned())],
        condition: None,
        matches: Matches::All,
    })
}

impl Timeline {
    /// One table, with its keys and dates under the names that both share.
    fn place<'a>(
        &self,
        side: &Lowering<'a>,
        keys: &[String],
        date: &str,
    ) -> Result<Lowering<'a>, Problem> {
        let (mut side, cell) = (side.clone(), side.column(date)?);
        side.formula(&cell.clone().then(Function::Year, [])).map_err(|problem| Problem {
            message: format!("A join by date needs dates, but {date} of {} holds other values. Convert it first.", side.table),
            ..problem
        })?;
        let keys = self
            .keys
            .iter()
            .zip(keys)
            .map(|(name, key)| Set::new(name, Formula::column(key)));
        // Computed, so that each table's spelling of dates is settled before they meet.
        let when = Set::new(&self.when, cell.then(Function::Add, [Formula::count(0)]));
        side.compute(keys.chain([when]), Scope::default())?;
        Ok(side)
    }
}

impl JoinByDate {
    /// Leaves the other table with one row for each key and date, and none that lacks either.
    fn settle_ties(&self, others: &mut Lowering<'_>, line: &Timeline, date: &str) -> Outcome {
        let per = [&line.keys[..], std::slice::from_ref(&line.when)].concat();
        let is_usable = Formula::all(
            per.iter()
                .map(|name| Formula::column(name).then(Function::NotBlank, [])),
        );
        let counts = others.scratch("counts");
        let chosen = match self.ties {
            Ties::Stop | Ties::First => Formula::count(1),
            Ties::Last => Formula::call(Function::Rows, []),
        };
        let is_chosen = Formula::call(Function::Row, []).then(Function::Equal, [chosen]);
        others.compute([Set::new(&counts, is_chosen)], Scope::new(&per, &[]))?;
        if self.ties == Ties::Stop {
            let fixes = [
                ("Take the last of them", Ties::Last),
                ("Take the first of them", Ties::First),
            ];
            let fix = |(text, ties)| {
                others.replacement_fix(
                    text,
                    JoinByDate {
                        ties,
                        ..self.clone()
                    },
                )
            };
            others.stop(Stop {
                condition: Formula::all([is_usable.clone(), Formula::column(&counts).fails()]),
                column: date.to_owned(),
                code: Code::RepeatedKey,
                expected: format!(
                    "The join expects each date once in {date} of {}",
                    self.other
                ),
                remedy: "Add a key that tells such rows apart, or say which one counts.".to_owned(),
                fixes: fixes.map(fix).to_vec(),
            })?;
        }
        others.filter(
            Formula::all([is_usable, Formula::column(counts)]),
            Scope::default(),
        )
    }

    /// From the timeline to a row for each of the first table's, with the number of its match.
    fn pair_up(&self, pairs: &mut Lowering<'_>, line: &Timeline) -> Outcome {
        let (when, other) = (Formula::column(&line.when), Formula::column(&line.other));
        let is_other = other.clone().then(Function::NotBlank, []);
        let found = is_other
            .then(Function::If, [when.clone()])
            .then(Function::FillDown, []);
        let is_later = self.nearest == Nearest::OnOrAfter;
        let is_near = self.days.map(|days| {
            let (first, last) = if is_later {
                (when.clone(), found)
            } else {
                (found, when.clone())
            };
            let limit = first.then(Function::Add, [Formula::count(days)]);
            limit.then(Function::GreaterOrEqual, [last])
        });
        let has_match = Formula::all(
            [when.then(Function::NotBlank, [])]
                .into_iter()
                .chain(is_near),
        );
        let matched = has_match.then(Function::If, [other.then(Function::FillDown, [])]);
        let scope = Scope::new(&line.keys, &[SortKey::new(&line.when, is_later)]);
        pairs.compute([Set::new(&line.other, matched)], scope)?;
        pairs.filter(
            Formula::column(&line.own).then(Function::NotBlank, []),
            Scope::default(),
        )?;
        pairs.push(Op::Keep(vec![line.own.clone(), line.other.clone()]));
        Ok(())
    }
}
