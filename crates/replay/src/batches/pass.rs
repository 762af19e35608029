//! One pass over the batches of a file.

use std::collections::BTreeMap;
use std::io::Write;

use itertools::Itertools;
use reins_checks::{Counts, Tally};
use reins_execution::Run;
use reins_execution::batches::{Forms, Part, Schedule, State, Sum, Version};
use reins_formats::read::{Batch, Batches, FoundTable, ReadOptions, needs_whole_file};
use reins_formats::write::{self, WriteOptions};
use reins_script::wording::{counted, grouped};
use reins_script::{Input, Problem, Script};
use reins_table::{Tables, memory};

use super::in_order::map_in_order;
use super::{Batched, Batching, is_open};
use crate::columns::Comparison;
use crate::files::{Files, Source};
use crate::fit::FittedTable;
use crate::needs::Needs;
use crate::question::{Answers, Decisions, ReplayQuestion};
use crate::variants::Categories;

/// The memory that is set aside for a worker, as a multiple of its batch.
const WORKER_FACTOR: usize = 24;
/// One thread reads the file at a time, so more would only wait.
const MOST_WORKERS: usize = 8;
const MOST_NOTICES: usize = 10;
/// A void pass starts again if it has not come this far. Otherwise it goes on to see all the types.
const EARLY: f64 = 0.125;

/// What all passes under one set of answers share.
pub(super) struct Pass<'a> {
    pub script: &'a Script,
    pub start: &'a Tables,
    /// The first batch as it was fitted, and what the script remembers of its input.
    pub large: &'a FittedTable,
    pub input: &'a Input,
    pub needs: &'a Needs,
    pub answers: &'a Answers,
    pub given: &'a ReadOptions,
    pub forms: Forms,
}

/// What a pass finds beside the run.
#[derive(Default)]
pub(super) struct Ending {
    pub batched: Batched,
    /// That of the batch at which it stopped.
    pub question: Option<ReplayQuestion>,
    /// The keys of the doubts about what every batch lacks.
    pub lacks: Vec<String>,
    /// Those that a script is to keep.
    pub answers: BTreeMap<String, String>,
}

enum Stop {
    Void,
    Question(ReplayQuestion),
    Problems(Vec<Problem>),
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Stop {
        Stop::Problems(vec![problem])
    }
}

/// A batch as the script is to see it.
struct Fitted {
    found: FoundTable,
    lacks: Vec<String>,
    answers: BTreeMap<String, String>,
}

/// What remains of a batch.
struct Done {
    progress: f64,
    /// Unless it reads the same in all.
    encoding: Option<String>,
    notices: Vec<String>,
    lacks: Vec<String>,
    answers: BTreeMap<String, String>,
    categories: Categories,
    part: Part,
    counts: Counts,
    /// For each table that is written as it comes.
    texts: Vec<Vec<u8>>,
}

/// What a worker does to each batch.
struct Work<'a> {
    pass: &'a Pass<'a>,
    schedule: &'a Schedule<'a>,
    tally: &'a Tally,
    spooled: Vec<(Version, WriteOptions)>,
}

fn place_of(batch: &Batch) -> String {
    let line = grouped(&batch.first_line().to_string());
    format!("Counting rows from line {line} of the file")
}

/// Whether the run's table of this name is to be written.
fn is_wanted(
    name: &str,
    script: &Script,
    batching: &Batching,
    (run, is_over): (&Run, bool),
) -> bool {
    let last = run.steps.iter().rfind(|step| !step.written.is_empty());
    let is_last = is_over
        && (last.is_some_and(|step| step.written.get(name).is_some())
            || run.final_table().is_some_and(|(own, _)| own == name));
    let is_result = is_last || run.written.get(name).is_some() || !script.outputs.is_empty();
    is_result && (batching.wants)(name, is_last)
}

impl Pass<'_> {
    /// `None` if a column's type has widened, so that the pass is void.
    pub fn run(
        &self,
        batching: &Batching,
        ending: &mut Ending,
        watch: &dyn Fn(usize),
    ) -> Result<Option<Run>, Vec<Problem>> {
        self.forms.begin();
        let outcome = self.attempt(batching, ending, watch);
        if batching.is_optional && self.forms.has_reread() {
            return Err(vec![needs_whole_file(
                "Its batches differ in a column's type.",
            )]);
        }
        match outcome {
            _ if self.forms.has_widened() => Ok(None),
            Ok(run) => Ok(Some(run)),
            Err(Stop::Void) => Ok(None),
            Err(Stop::Problems(problems)) => Err(problems),
            Err(Stop::Question(question)) => {
                (ending.question, ending.lacks) = (Some(question), Vec::new());
                Err(Vec::new())
            }
        }
    }

    fn attempt(
        &self,
        batching: &Batching,
        ending: &mut Ending,
        watch: &dyn Fn(usize),
    ) -> Result<Run, Stop> {
        let (mut batches, first) = Batches::open(batching.path, batching.batch_bytes)?;
        batches.follow(&first, &self.large.found)?;
        let name = &self.large.found.name;
        let mut schedule =
            Schedule::new(self.script, self.start, name, &self.forms).map_err(Stop::Problems)?;
        let so_far = (&schedule.first.run, !schedule.ends_later());
        let wanted = (schedule.batched.iter())
            .filter(|own| schedule.state(&own.table) == State::Batched((*own).clone()))
            .filter(|own| is_wanted(&own.table, self.script, batching, so_far));
        let wanted = wanted.cloned().collect_vec();
        let mut spooled = Vec::new();
        for version in &wanted {
            match batching.spool.as_ref().filter(|_| !schedule.keeps(version)) {
                Some((options, open)) => {
                    spooled.push((version.clone(), options.clone()));
                    ending.batched.spools.push((version.table.clone(), open()?));
                }
                None => schedule.keep(version),
            }
        }
        let tally = Tally::new(&mut schedule);
        let work = Work {
            pass: self,
            schedule: &schedule,
            tally: &tally,
            spooled,
        };
        let mut intake = Intake {
            batching,
            ending,
            picks_rows: schedule.picks_rows(),
            sum: Sum::new(&schedule),
            counts: Counts::default(),
            categories: Categories::default(),
            encoding: None,
            notices: 0,
        };
        let done = work.on(first)?;
        intake.ending.lacks.clone_from(&done.lacks);
        intake.take(done)?;
        let workers = (memory::free() / (WORKER_FACTOR * batching.batch_bytes))
            .clamp(1, rayon::current_num_threads().min(MOST_WORKERS));
        let take = |done: Result<Done, Stop>| match done? {
            done if !self.forms.has_widened() => intake.take(done),
            done if done.progress < EARLY => Err(Stop::Void),
            _ => Ok(()),
        };
        map_in_order(batches, workers, |batch| work.on(batch?), take)?;
        if self.forms.has_widened() {
            return Err(Stop::Void);
        }
        let Intake {
            sum,
            counts,
            categories,
            notices,
            ending,
            ..
        } = intake;
        if let Some(more) = notices.checked_sub(MOST_NOTICES).filter(|more| *more > 0) {
            let text = format!(
                "Later rows gave {} like these.",
                counted(more, "more notice")
            );
            ending.batched.notices.push(text);
        }
        ending.answers.extend(self.compare(&categories)?);
        let mut finished = sum.finish(watch)?;
        let is_lost = |name: &String| {
            is_wanted(name, self.script, batching, (&finished.run, true))
                && wanted.iter().all(|own| own.table != *name)
        };
        if finished.partial.iter().any(is_lost) {
            return Err(needs_whole_file("Which table it gives shows only at the end.").into());
        }
        let findings = &mut ending.batched.findings;
        *findings = (batching.examine)(self.script, &finished.start, &finished.run);
        if !tally.settle(&schedule, &mut finished, &counts, findings) && batching.is_optional {
            return Err(needs_whole_file("A check does not hold.").into());
        }
        if let Some(own) = findings
            .iter()
            .find(|own| !own.warns && own.detail == Tally::NEEDS_ALL)
        {
            let check = &own.sentence.text;
            return Err(needs_whole_file(format!(
                "The check “{check}” needs all of it at once, unless it is switched off."
            ))
            .into());
        }
        Ok(finished.run)
    }

    /// Compares the categories of all batches with the remembered ones, and gives the lasting answers.
    fn compare(&self, categories: &Categories) -> Result<BTreeMap<String, String>, Stop> {
        let (mut input, mut decisions) = (self.input.clone(), Decisions::new(self.answers));
        let mut comparison = Comparison {
            input: &mut input,
            needs: self.needs,
            decisions: &mut decisions,
        };
        if !comparison.doubt_variants(categories).is_empty() {
            return Err(
                needs_whole_file("A cell's usual spelling depends on all the rows.").into(),
            );
        }
        comparison.doubt_lost_texts(categories);
        let mut met = decisions.met.into_iter().map(|(_, question)| question);
        (met.find(is_open)).map_or(Ok(input.answers), |question| Err(Stop::Question(question)))
    }

    /// Compares a batch with what the script remembers.
    fn fit(&self, batch: &Batch) -> Result<Fitted, Stop> {
        let source = Source {
            name: batch.file_name().to_owned(),
            table: None,
            modified: None,
            read: Box::new(|options| batch.read(options)),
        };
        let files = Files::new(vec![source], self.given);
        let parts = files.read(0, &self.large.parts[0].1)?;
        let unlike =
            || needs_whole_file("It holds several tables, or its columns change on the way.");
        if parts.len() != 1 || parts[0].found.header != self.large.found.header {
            return Err(unlike().into());
        }
        let (mut input, mut decisions) = (self.input.clone(), Decisions::new(self.answers));
        let mut comparison = Comparison {
            input: &mut input,
            needs: self.needs,
            decisions: &mut decisions,
        };
        let found = comparison.fit(parts, &[], &files)?.found;
        let met = decisions.met.into_iter().map(|(_, question)| question);
        let (lacks, others): (Vec<_>, Vec<_>) = met.partition(|own| own.is_about_lack);
        if let Some(question) = others.into_iter().find(is_open) {
            return Err(Stop::Question(question));
        }
        if !found.table.names().eq(self.large.found.table.names()) {
            return Err(unlike().into());
        }
        Ok(Fitted {
            found,
            lacks: lacks.into_iter().map(|own| own.key).collect(),
            answers: input.answers,
        })
    }
}

impl Work<'_> {
    fn on(&self, batch: Batch) -> Result<Done, Stop> {
        let place = place_of(&batch);
        let placed = |text: &mut String| {
            if batch.first_line() > 1 && text.contains("row") {
                *text = format!("{place}: {text}");
            }
        };
        self.try_on(&batch, &place).map_err(|mut stop| {
            match &mut stop {
                Stop::Question(question) => placed(&mut question.text),
                Stop::Problems(all) => all.iter_mut().for_each(|own| placed(&mut own.message)),
                Stop::Void => {}
            }
            stop
        })
    }

    fn try_on(&self, batch: &Batch, place: &str) -> Result<Done, Stop> {
        let Fitted {
            found,
            lacks,
            answers,
        } = self.pass.fit(batch)?;
        let remembers = self.pass.input.layout.is_some();
        let categories = remembers.then(|| Categories::of(&found.table, self.pass.needs));
        let run = (self.schedule.run_batch(found.table)).map_err(Stop::Problems)?;
        let (part, is_first) = (self.schedule.condense(&run)?, batch.first_line() == 1);
        let said = &self.pass.large.found.notices;
        let notices = found.notices.iter().filter(|notice| {
            !is_first && (notice.oddity.is_some() || said.iter().all(|own| own.text != notice.text))
        });
        let notices = notices.map(|notice| &notice.text).chain(part.notes());
        let render = |(version, options): &(Version, WriteOptions)| {
            let options = WriteOptions {
                continues: !is_first,
                ..options.clone()
            };
            let mut text = Vec::new();
            write::to(&mut text, &[("", run.table(version)?)], &options).map(|()| text)
        };
        Ok(Done {
            progress: batch.progress,
            encoding: found.source.encoding.filter(|_| !batch.is_ascii()),
            notices: notices.map(|text| format!("{place}: {text}")).collect(),
            lacks,
            answers,
            categories: categories.unwrap_or_default(),
            counts: self.tally.count(self.schedule, &run, place),
            texts: self.spooled.iter().map(render).try_collect()?,
            part,
        })
    }
}

/// Takes in what remains of each batch, in order.
struct Intake<'a> {
    batching: &'a Batching<'a>,
    ending: &'a mut Ending,
    picks_rows: bool,
    sum: Sum<'a>,
    counts: Counts,
    categories: Categories,
    encoding: Option<String>,
    notices: usize,
}

impl Intake<'_> {
    fn take(&mut self, done: Done) -> Result<(), Stop> {
        if self.batching.is_optional && (!done.notices.is_empty() || done.counts.has_findings()) {
            return Err(needs_whole_file("There is something to say of some of its rows.").into());
        }
        if let Some(own) = done.encoding
            && *self.encoding.get_or_insert_with(|| own.clone()) != own
        {
            return Err(needs_whole_file(
                "Its parts seem to differ in encoding; --encoding names one.",
            )
            .into());
        }
        let Ending {
            batched,
            lacks,
            answers,
            ..
        } = &mut *self.ending;
        let room = MOST_NOTICES.saturating_sub(self.notices);
        self.notices += done.notices.len();
        batched.notices.extend(done.notices.into_iter().take(room));
        lacks.retain(|key| done.lacks.contains(key));
        answers.extend(done.answers);
        for ((_, spool), text) in batched.spools.iter_mut().zip(&done.texts) {
            spool.write_all(text).map_err(write::cannot_write)?;
        }
        self.counts.add(done.counts);
        self.categories.add(done.categories);
        self.sum.add(done.part)?;
        Ok(self.check_memory(done.progress)?)
    }

    /// What is kept must fit twice, since it is copied at the end and then worked on.
    fn check_memory(&self, progress: f64) -> Result<(), Problem> {
        let (rows, summaries) = self.sum.bytes()?;
        let foreseen = (rows as f64 / progress) as usize;
        let size = self
            .batching
            .path
            .metadata()
            .map_or(0, |about| about.len() as usize);
        if self.batching.is_optional && foreseen + summaries > size {
            return Err(needs_whole_file("Its steps need most of it at once."));
        }
        let needed = summaries
            + if self.picks_rows {
                rows
            } else {
                2 * foreseen - rows
            };
        let subject = || "The rows that its steps and checks need all at once".to_owned();
        memory::claim(needed, subject).map(drop)
    }
}
