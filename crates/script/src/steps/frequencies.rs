use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::tally::{BLANKS_QUESTION, figure, name_blanks, percent, weigh};
use super::{Definition, Kind};
use crate::lowering::{Lowering, Outcome};
use crate::plan::{Op, Scope, Set, Stop};
use crate::wording::unused;
use crate::{Code, Columns, Formula, Function, Place, Problem, SortKey};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Frequencies {
    pub columns: Columns,
    pub answers: Answers,
    pub weight: Option<String>,
    pub blanks: bool,
    pub commonest_first: bool,
    /// 1 unless given.
    pub places: Option<usize>,
}

/// How a question's answers are written down.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answers {
    /// Each column is a question.
    #[default]
    Single,
    /// Each column is a question, and its cells hold lists.
    Separated(String),
    /// The columns are one question, and each cell holds an answer.
    Spread,
    /// The columns are one question, and each name is an answer.
    Ticked,
}

/// The columns of a table that has a row for each answer that somebody gave.
struct Given {
    person: String,
    answer: String,
    weight: String,
    is_chosen: Formula,
}

impl Kind for Frequencies {
    const DEFINITION: Definition = Definition {
        op: "frequencies",
        title: "Frequency table",
        group: "Report",
        about: "Counts how many rows gave each answer, and what percentage that is of the base: \
            the rows that answered. Where a row can give several answers, the percentages add up \
            to more than 100.",
        sentence: "count the answers in {columns:columns} of $tables<answers|single=, with one in \
            each cell|separated=, with several in a cell separated by {:text}|spread=, as several \
            answers to one question|ticked=, as tick boxes of one question>[, weighted by \
            {weight:column}]$blanks<commonest_first|false=, in order|true=, the commonest \
            first>[, rounded to {places:count} places]",
        hazards: &[BLANKS_QUESTION],
        makes: Some("frequencies"),
        ..Definition::USUAL
    };

    fn lower(&self, to: &mut Lowering<'_>) -> Outcome {
        to.apply_only()?;
        let mut columns = to.select(&self.columns)?;
        if !matches!(self.columns, Columns::Named(_)) {
            columns.retain(|name| Some(name) != self.weight.as_ref());
        }
        let questions: Vec<&[String]> = match self.answers {
            Answers::Single | Answers::Separated(_) => columns.chunks(1).collect(),
            Answers::Spread | Answers::Ticked => columns.chunks(usize::MAX).collect(),
        };
        let name = match (&columns[..], &self.answers) {
            ([only], Answers::Single | Answers::Separated(_)) => only,
            _ => "answer",
        };
        let count = |question: &&[String]| {
            let mut part = to.clone();
            let given = self.list_answers(&mut part, question)?;
            self.count(&mut part, &given, name)?;
            if questions.len() > 1 {
                let label = Set::new("question", Formula::value(question[0].as_str()));
                let as_text = Formula::column(name).then(Function::Text, []);
                part.set(name, as_text)?;
                part.add(vec![label], Scope::default(), &Place::First)?;
            }
            Ok(part)
        };
        let parts = questions
            .iter()
            .map(count)
            .collect::<Result<_, Problem>>()?;
        to.become_stack(parts)
    }
}

impl Frequencies {
    fn list_answers(&self, to: &mut Lowering<'_>, columns: &[String]) -> Result<Given, Problem> {
        let [person, weight, cell] = ["person", "weight", "cell"].map(|hint| to.scratch(hint));
        // Under its own name, a question about its spelling can be answered.
        let answer = match self.answers {
            Answers::Single | Answers::Separated(_) => columns[0].clone(),
            Answers::Spread | Answers::Ticked => to.scratch("answer"),
        };
        let is_filled = |name: &String| Formula::column(name).then(Function::NotBlank, []);
        let counts = match self.blanks {
            true => Formula::value(true),
            false => Formula::any(columns.iter().map(is_filled)),
        };
        let is_ticked = |name: &String| {
            let said = Formula::column(name)
                .then(Function::Text, [])
                .then(Function::YesNo, []);
            Formula::all([
                is_filled(name),
                said.then(Function::Coalesce, [Formula::value(true)]),
            ])
        };
        let weighed = weigh(to, self.weight.as_deref(), counts.clone())?;
        if self.answers == Answers::Ticked {
            for name in columns {
                require_one_mark(to, name, is_ticked(name))?;
            }
        }
        to.filter(counts, Scope::default())?;
        let sets = [
            Set::new(&person, Formula::call(Function::Row, [])),
            Set::new(&weight, weighed),
        ];
        to.compute(sets, Scope::default())?;
        to.push(Op::Keep(
            [&[person.clone(), weight.clone()], columns].concat(),
        ));
        let unpivot = |name: &String, value: &String| Op::Unpivot {
            columns: columns.to_vec(),
            name: name.clone(),
            value: value.clone(),
        };
        let mut is_chosen = Formula::value(true);
        match &self.answers {
            Answers::Ticked => {
                let ticks = columns
                    .iter()
                    .map(|name| (to.scratch(&format!("tick {name}")), name.clone()))
                    .collect_vec();
                let sets = ticks
                    .iter()
                    .map(|(tick, name)| Set::new(tick, is_ticked(name)));
                to.compute(sets, Scope::default())?;
                to.push(Op::Drop(columns.to_vec()));
                to.push(Op::Rename(ticks));
                to.push(unpivot(&answer, &cell));
                is_chosen = Formula::column(&cell);
            }
            Answers::Spread => to.push(unpivot(&cell, &answer)),
            Answers::Separated(separator) => to.push(Op::Explode {
                column: answer.clone(),
                separator: separator.clone(),
                only: None,
            }),
            Answers::Single => {}
        }
        if matches!(self.answers, Answers::Spread | Answers::Separated(_)) {
            let gave_none = (Formula::column(&answer).then(Function::Count, []))
                .then(Function::Equal, [Formula::count(0)]);
            let stays = [is_filled(&answer)]
                .into_iter()
                .chain(self.blanks.then_some(gave_none));
            to.filter(
                Formula::any(stays),
                Scope::new(std::slice::from_ref(&person), &[]),
            )?;
            to.push(Op::Dedupe {
                columns: vec![person.clone(), answer.clone()],
                blank_keys: true,
            });
        }
        Ok(Given {
            person,
            answer,
            weight,
            is_chosen,
        })
    }

    fn count(&self, to: &mut Lowering<'_>, given: &Given, name: &str) -> Outcome {
        let Given {
            person,
            answer,
            weight,
            is_chosen,
        } = given;
        let [is_first, count, part, base, whole] =
            ["first", "count", "part", "base", "whole"].map(|hint| to.scratch(hint));
        let of = |name: &String, function: Function| Formula::column(name).then(function, []);
        let weight_where = |condition: Formula| {
            let weight = condition.then(Function::If, [Formula::column(weight), Formula::count(0)]);
            weight.then(Function::Sum, [])
        };
        // The rows of one person stand together.
        let starts =
            of(person, Function::Previous).then(Function::NotEqual, [Formula::column(person)]);
        to.set(&is_first, starts)?;
        let bases = [
            Set::new(&base, of(&is_first, Function::CountIf)),
            Set::new(&whole, weight_where(Formula::column(&is_first))),
        ];
        to.compute(bases, Scope::default())?;
        let sums = [
            Set::new(&count, is_chosen.clone().then(Function::CountIf, [])),
            Set::new(&part, weight_where(is_chosen.clone())),
            Set::new(&base, of(&base, Function::Max)),
            Set::new(&whole, of(&whole, Function::Max)),
        ];
        to.group(std::slice::from_ref(answer), sums)?;
        // Answers that have columns of their own are in the questionnaire's order already.
        if self.answers != Answers::Ticked {
            to.push(Op::Sort(vec![SortKey::new(answer, false)]));
        }
        if self.commonest_first {
            to.push(Op::Sort(vec![SortKey::new(&part, true)]));
        }
        to.push(Op::Rename(vec![(answer.clone(), name.to_owned())]));
        let heading = |wanted: &str| unused(wanted, |taken| taken == name);
        let rounded = |wanted: &str, number: Formula| {
            figure(&heading(wanted), number, self.places.unwrap_or(1))
        };
        let share = |part: Formula| percent(part, Formula::column(&whole));
        let (is_weighted, is_single) = (self.weight.is_some(), self.answers == Answers::Single);
        let figures = [
            (true, Set::new(heading("count"), Formula::column(&count))),
            (
                is_weighted,
                rounded("weighted_count", Formula::column(&part))?,
            ),
            (true, rounded("percent", share(Formula::column(&part)))?),
            (
                is_single,
                rounded("cumulative_percent", share(of(&part, Function::RunningSum)))?,
            ),
            (true, Set::new(heading("base"), Formula::column(&base))),
            (
                is_weighted,
                rounded("weighted_base", Formula::column(&whole))?,
            ),
        ];
        let figures = figures.into_iter().filter(|(is_shown, _)| *is_shown);
        let figures = figures.map(|(_, set)| set).collect_vec();
        let names = [name]
            .into_iter()
            .chain(figures.iter().map(|set| set.name.as_str()));
        let keep = Op::Keep(names.map(str::to_owned).collect());
        let blanks = self.blanks.then(|| name_blanks(name));
        to.compute(figures.into_iter().chain(blanks), Scope::default())?;
        to.push(keep);
        Ok(())
    }
}

/// Of two marks, such as 1 and 2 or Checked and Unchecked, one probably means no.
fn require_one_mark(to: &mut Lowering<'_>, column: &str, is_ticked: Formula) -> Outcome {
    let text = Formula::column(column).then(Function::Text, []);
    let is_yes = text.clone().then(Function::YesNo, []);
    let mark = is_yes.then(
        Function::If,
        [Formula::value("yes"), text.then(Function::Lower, [])],
    );
    let first = (is_ticked.clone().then(Function::If, [mark.clone()])).then(Function::First, []);
    let usual = to.scratch("mark");
    to.set(&usual, first)?;
    to.stop(Stop {
        condition: Formula::all([
            is_ticked,
            mark.then(Function::NotEqual, [Formula::column(&usual)]),
        ]),
        column: column.to_owned(),
        code: Code::Stopped,
        expected: format!("A tick box expects one mark in {column}, beside blanks, 0 and no"),
        remedy: "Recode its cells to yes and no first.".to_owned(),
        fixes: Vec::new(),
    })?;
    to.push(Op::Drop(vec![usual]));
    Ok(())
}
