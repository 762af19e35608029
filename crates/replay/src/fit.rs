//! Finds out which differences matter, by trying the script under each choice.

use std::ops::ControlFlow;

use chrono::NaiveDate;
use reins_execution::run_watched;
use reins_formats::read::{FoundTable, Notice, ReadOptions};
use reins_script::{Input, Problem, Script};
use reins_table::Tables;

use crate::attempt::{doubt_jumps, fit_tables, run_with_fixes};
use crate::files::{Files, Source};
use crate::needs::required_inputs;
use crate::outcome::{Outcome, agree, summarise};
use crate::question::{ALWAYS, Answers, Ask, Decisions, ReplayQuestion};
use crate::stack::PERIODS;

/// Each choice that is tried costs a run, so only so many of one question are.
const MOST_TRIED: usize = 4;
/// Later questions show no effects until the earlier ones are answered.
const MOST_EXPLAINED: usize = 3;

/// A script and the files to run it on.
pub struct Replay<'a> {
    pub(crate) script: Script,
    pub(crate) files: Files<'a>,
    today: Option<NaiveDate>,
}

/// One table as the script is to see it.
#[derive(Clone)]
pub struct FittedTable {
    /// Under its input's name. Its notices tell all that was done to it.
    pub found: FoundTable,
    /// What a script is to remember of its files.
    pub input: Input,
    /// Otherwise it was in the files, and the script does not read it.
    pub is_input: bool,
    /// The position of each source that it came from, and how that was read.
    pub parts: Vec<(usize, ReadOptions)>,
}

/// A script fitted to some files. It holds only if no question is open.
pub struct Fit {
    /// With the answers, and with its live dates counted.
    pub script: Script,
    pub tables: Vec<FittedTable>,
    /// The open ones, and those that an answer or a sure match has settled.
    pub questions: Vec<ReplayQuestion>,
    pub run: Outcome,
    /// The day that live dates count from, if the script has any.
    pub today: Option<NaiveDate>,
    guessed_fixes: usize,
}

impl Fit {
    /// What a choice gives. A figure that rests on a guessed fix would mislead.
    fn effect(&self) -> String {
        match self.guessed_fixes > 0 {
            true => "leaves another question".to_owned(),
            false => summarise(&self.run),
        }
    }

    /// The tables that the run started from.
    pub fn start(&self) -> Tables {
        start_tables(&self.tables)
    }

    /// The first question that has no answer.
    pub fn open_question(&self) -> Option<&ReplayQuestion> {
        self.questions
            .iter()
            .find(|question| question.chosen.is_none())
    }
}

/// The inputs come last, because a script with no steps gives its last table.
pub(crate) fn start_tables(tables: &[FittedTable]) -> Tables {
    let (inputs, others): (Vec<_>, Vec<_>) = tables.iter().partition(|table| table.is_input);
    let named = |table: &FittedTable| (table.found.name.clone(), table.found.table.clone());
    others.into_iter().chain(inputs).map(named).collect()
}

/// The reading option `stack` is an input that takes several tables, and names their files first.
fn spell_out_stacking(input: &mut Input, is_asked_for: bool) {
    let was_stacked = input.reading.remove("stack").is_some();
    if was_stacked || is_asked_for && !input.several {
        let first = input.columns.first().filter(|_| was_stacked);
        input.source = Some(first.map_or("source", |column| &column.name).to_owned());
        input.several = true;
        input.answers.insert(PERIODS.to_owned(), "both".to_owned());
    }
}

impl<'a> Replay<'a> {
    /// `given` overrides the options that the script remembers. Live dates count from `today`.
    pub fn new(
        script: &Script,
        sources: Vec<Source<'a>>,
        given: &ReadOptions,
        today: NaiveDate,
    ) -> Result<Replay<'a>, Problem> {
        let today = script.has_live_dates().then_some(today);
        let mut script = Script {
            inputs: required_inputs(script),
            ..today.map_or_else(|| Ok(script.clone()), |today| script.on_day(today))?
        };
        let files = Files::new(sources, given);
        let is_alone = script.inputs.len() == 1;
        for input in &mut script.inputs {
            // An input with one file is a table to look things up in.
            let is_stacked = given.stack && (is_alone || files.count_like(input)? > 1);
            spell_out_stacking(input, is_stacked);
        }
        Ok(Replay {
            script,
            files,
            today,
        })
    }

    /// Fits the files under these answers. `watch` hears of each step of the run, counted from 1.
    pub fn fit(&self, answers: &Answers, watch: &dyn Fn(usize)) -> Result<Fit, Problem> {
        let (mut fit, met) = self.attempt(answers, watch)?;
        let mut explained = 0;
        for (ask, mut question) in met {
            if question.chosen.is_none() && (ask != Ask::Always || explained < MOST_EXPLAINED) {
                if self.try_choices(&fit, answers, ask, &mut question) {
                    continue;
                }
                explained += 1;
            }
            fit.questions.push(question);
        }
        Ok(fit)
    }

    fn attempt(
        &self,
        answers: &Answers,
        watch: &dyn Fn(usize),
    ) -> Result<(Fit, Vec<(Ask, ReplayQuestion)>), Problem> {
        let mut decisions = Decisions::new(answers);
        let fitted = fit_tables(&self.script, &self.files, &mut decisions)?;
        let start = start_tables(&fitted.1);
        Ok(self.run(fitted, decisions, &mut |script, _| {
            run_watched(script, &start, &mut |step| {
                watch(step);
                ControlFlow::Continue(())
            })
        }))
    }

    /// Runs the fitted script by means of `run`, and gives all the doubts that were met.
    pub(crate) fn run(
        &self,
        (mut script, mut tables): (Script, Vec<FittedTable>),
        mut decisions: Decisions,
        run: &mut dyn FnMut(&Script, bool) -> Outcome,
    ) -> (Fit, Vec<(Ask, ReplayQuestion)>) {
        let run = run_with_fixes(&mut script, &mut decisions, run);
        if self
            .script
            .inputs
            .iter()
            .any(|input| input.layout.is_some())
        {
            doubt_jumps(&mut script, &run, &mut decisions);
        }
        if let Some((table, input)) = tables.first_mut().zip(script.inputs.first()) {
            table.input.answers.clone_from(&input.answers);
            let day = self
                .today
                .map(|today| Notice::new(format!("Dates count from {today}.")));
            table.found.notices.extend(day);
        }
        let fit = Fit {
            script,
            tables,
            questions: Vec::new(),
            run,
            today: self.today,
            guessed_fixes: decisions.guessed_fixes,
        };
        (fit, decisions.met)
    }

    /// Gives the choices their effects, and says whether the question can go unasked.
    fn try_choices(
        &self,
        fit: &Fit,
        answers: &Answers,
        ask: Ask,
        question: &mut ReplayQuestion,
    ) -> bool {
        let mut is_harmless = ask != Ask::Always;
        for (at, choice) in question.choices.iter_mut().enumerate().take(MOST_TRIED) {
            // The run so far took the first choice, and the first fix of each problem.
            if (at == 0 || choice.id == ALWAYS) && fit.guessed_fixes == 0 {
                choice.effect = fit.effect();
                continue;
            }
            let mut answers = answers.clone();
            answers.insert(question.key.clone(), choice.id.clone());
            let other = self.attempt(&answers, &|_| ()).map(|(other, _)| other);
            let may_be_wider = ask == Ask::IfOtherColumnsChange;
            is_harmless = is_harmless
                && other
                    .as_ref()
                    .is_ok_and(|other| agree(&fit.script, &fit.run, &other.run, may_be_wider));
            choice.effect = other.map_or_else(|problem| problem.message, |other| other.effect());
        }
        is_harmless
    }
}
