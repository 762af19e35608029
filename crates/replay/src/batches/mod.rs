//! Replays a script on a delimited file batch by batch, so that memory does not grow with it.
//!
//! The first batch stands for the file while the files are matched to the inputs. Then every batch
//! is compared with what the script remembers, like a month's file, and run.

mod in_order;
mod pass;

use std::path::Path;

use itertools::Itertools;
use reins_checks::Finding;
use reins_execution::Run;
use reins_execution::batches::Forms;
use reins_formats::read::needs_whole_file;
use reins_formats::write::{Spool, WriteOptions};
use reins_script::{Problem, Script};
use reins_table::Tables;

use crate::attempt::fit_tables;
use crate::fit::{Fit, Replay, start_tables};
use crate::needs::Needs;
use crate::question::{Answers, Decisions, ReplayQuestion};
use pass::{Ending, Pass};

/// A pass is void only if a column's type has widened, which it cannot do often.
const MOST_PASSES: usize = 16;

type MakeSpool<'a> = &'a dyn Fn() -> Result<Spool, Problem>;

/// The file to be read in batches, and what is wanted of the run.
pub struct Batching<'a> {
    /// Its position among the sources. That source gives only its first batch.
    pub source: usize,
    pub path: &'a Path,
    pub batch_bytes: usize,
    /// Gives up wherever a run on the whole file would say more: at a question, a broken check or a
    /// note on some of the rows. Also where most of the file would be kept anyway.
    pub is_optional: bool,
    /// Whether a table is to be written, given its name and whether the last step wrote it.
    pub wants: &'a dyn Fn(&str, bool) -> bool,
    /// How and where to write such a table as it comes. Otherwise it is kept in memory.
    pub spool: Option<(WriteOptions, MakeSpool<'a>)>,
    /// Gives the findings of a run, from its script and the tables that it started from.
    pub examine: &'a dyn Fn(&Script, &Tables, &Run) -> Vec<Finding>,
}

/// What a run in batches gives beside the [`Fit`], whose larger tables have only their first batch.
#[derive(Default)]
pub struct Batched {
    pub findings: Vec<Finding>,
    /// The tables that were written as they came.
    pub spools: Vec<(String, Spool)>,
    /// Of the later batches, and of the steps on all.
    pub notices: Vec<String>,
}

fn is_open(question: &ReplayQuestion) -> bool {
    question.chosen.is_none()
}

impl Replay<'_> {
    /// Like `fit`, but every open doubt is a question, since trying a choice would cost a pass.
    /// A problem of the kind `TooLarge`, here or in the run, says why batches will not do.
    pub fn fit_in_batches(
        &self,
        batching: &Batching,
        answers: &Answers,
        watch: &dyn Fn(usize),
    ) -> Result<(Fit, Batched), Problem> {
        let mut decisions = Decisions::new(answers);
        let fitted = fit_tables(&self.script, &self.files, &mut decisions)?;
        let met = || decisions.met.iter().map(|(_, question)| question);
        let is_asking = met().any(|own| is_open(own) && !own.is_about_lack);
        let lacks = met().filter(|own| own.is_about_lack);
        let lacks = lacks.map(|own| own.key.clone()).collect_vec();
        let (start, tables) = (start_tables(&fitted.1), fitted.1.clone());
        let large = (tables.iter())
            .filter(|table| table.parts.iter().any(|(own, _)| *own == batching.source))
            .exactly_one();
        let (needs, mut ending) = (Needs::of(&self.script), Ending::default());
        let (mut fit, met) = self.run(fitted, decisions, &mut |script, is_guess| {
            if is_asking || is_guess {
                return Err(Vec::new());
            }
            let large = large
                .as_ref()
                .ok()
                .filter(|own| own.is_input && !own.input.several);
            let input = |name: &str| self.script.inputs.iter().find(|own| own.table == name);
            let (large, input) = (large.and_then(|own| Some((*own, input(&own.found.name)?))))
                .ok_or_else(|| {
                    vec![needs_whole_file(
                        "It is not by itself one input of the script.",
                    )]
                })?;
            let pass = Pass {
                script,
                start: &start,
                large,
                input,
                needs: &needs,
                answers,
                given: &self.files.given,
                forms: Forms::default(),
            };
            for _ in 0..MOST_PASSES {
                ending = Ending::default();
                if let Some(outcome) = pass.run(batching, &mut ending, watch).transpose() {
                    return outcome;
                }
            }
            Err(vec![needs_whole_file(
                "Its batches do not agree on its columns' types.",
            )])
        });
        let still_lacks = |own: &ReplayQuestion| {
            let is_large = large
                .as_ref()
                .is_ok_and(|large| own.key.starts_with(&format!("{}: ", large.found.name)));
            !is_large || !lacks.contains(&own.key) || ending.lacks.contains(&own.key)
        };
        let questions = met.into_iter().map(|(_, question)| question);
        fit.questions = questions
            .filter(still_lacks)
            .chain(ending.question)
            .collect();
        let is_large = |name: &str| large.as_ref().is_ok_and(|own| own.found.name == name);
        for table in fit
            .tables
            .iter_mut()
            .filter(|own| is_large(&own.found.name))
        {
            table.input.answers.extend(ending.answers.clone());
        }
        Ok((fit, ending.batched))
    }
}
