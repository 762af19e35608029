//! Decides whether a replay reads its largest file in batches.

use std::path::Path;

use reins_agents::{Context, Model, checks};
use reins_checks::{Depth, History};
use reins_execution::Run;
use reins_formats::read::{Batches, MOST_BYTES, ReadOptions, TEXT_FACTOR, WHOLE_FACTOR};
use reins_replay::{Answers, Batched, Batching, Fit, Replay, Source};
use reins_script::{Code, Problem, Script};
use reins_table::{Tables, memory};

use super::{Asker, Output};
use crate::report::Failure;

/// It stays in the processor's cache while it is worked on.
const BATCH_BYTES: usize = 8 << 20;
/// A join goes through its other table once for each batch, so a batch is this many times the other files.
const TIMES_OTHERS: usize = 8;
/// At least this many batches fit in memory.
const LEAST_FITTING: usize = 64;
/// A smaller file is as quickly read whole.
const LEAST_BATCHES: usize = 3;

/// Where a run's tables go. A run in batches must know that beforehand.
pub(crate) struct Destination<'a> {
    pub output: &'a Output,
    /// Nothing goes to standard output.
    pub json: bool,
    pub judge: Option<&'a Model>,
    /// The script is to remember the files, for which it must see all their rows.
    pub saves: bool,
    /// The script's file, for advice on other ways to run it.
    pub script: &'a Path,
}

/// The largest of a replay's files, if it is worth reading in batches.
pub(super) struct LargeFile<'a> {
    source: usize,
    path: &'a Path,
    size: usize,
    batch_bytes: usize,
}

impl<'a> LargeFile<'a> {
    pub fn find(paths: impl Iterator<Item = &'a Path>) -> Option<LargeFile<'a>> {
        let size = |path: &Path| path.metadata().map_or(0, |about| about.len() as usize);
        let files: Vec<_> = paths.map(|path| (path, size(path))).collect();
        let suitable = (0..)
            .zip(&files)
            .filter(|(_, (path, _))| Batches::suit(path));
        let (source, &(path, size)) = suitable.max_by_key(|(_, (_, size))| *size)?;
        let others = files.iter().map(|(_, size)| size).sum::<usize>() - size;
        let batch_bytes = (TIMES_OTHERS * others).min(memory::free() / LEAST_FITTING);
        let batch_bytes = batch_bytes.max(BATCH_BYTES);
        (size >= LEAST_BATCHES * batch_bytes).then_some(LargeFile {
            source,
            path,
            size,
            batch_bytes,
        })
    }

    /// Has the file's source give only its first batch.
    pub fn shorten(&self, sources: &mut [Source<'a>]) -> Result<(), Problem> {
        let (_, first) = Batches::open(self.path, self.batch_bytes)?;
        sources[self.source].read = Box::new(move |options: &ReadOptions| first.read(options));
        Ok(())
    }

    fn fits(&self, times: usize) -> bool {
        self.size <= MOST_BYTES && times * self.size <= memory::free()
    }

    /// `None` if the file is to be read whole after all.
    pub fn replay(
        &self,
        replay: Result<Replay, Problem>,
        script: &Script,
        to: &Destination,
        asker: &mut Asker,
    ) -> Result<Option<(Fit, Batched)>, Failure> {
        if to.saves && self.fits(WHOLE_FACTOR) {
            return Ok(None);
        }
        let options = to.output.options()?;
        let spool = || to.output.spool();
        let examine = |script: &Script, start: &Tables, run: &Run| {
            let cx = Context {
                model: to.judge,
                ..Context::new(start)
            };
            checks::examine(&cx, &History::new(script, start, run), Depth::Result)
        };
        let batching = Batching {
            source: self.source,
            path: self.path,
            batch_bytes: self.batch_bytes,
            is_optional: self.fits(TEXT_FACTOR),
            wants: &|name, is_last| to.output.takes(script, name, is_last, to.json),
            spool: (options.format.can_be_continued()).then_some((options, &spool)),
            examine: &examine,
        };
        let bar = asker.progress;
        let (mut batched, mut cause) = (Batched::default(), None);
        let mut fit = |answers: &Answers| {
            let replay = replay.as_ref().map_err(Problem::clone)?;
            let watch = |step| bar.set_position(step as u64 - 1);
            let fit;
            (fit, batched) = replay.fit_in_batches(&batching, answers, &watch)?;
            Ok(fit)
        };
        if batching.is_optional {
            let is_done = |fit: &Fit| fit.run.is_ok() && fit.open_question().is_none();
            let fit = fit(&Answers::new()).ok().filter(is_done);
            return Ok(fit.map(|fit| (fit, batched)));
        }
        let unused = asker.answers.clone();
        let settled = asker.settle(&mut |answers| {
            let fit = fit(answers);
            let problem = match &fit {
                Ok(fit) => fit.run.as_ref().err().and_then(|all| all.first()),
                Err(problem) => Some(problem),
            };
            cause = problem.filter(|own| own.code == Code::TooLarge).cloned();
            fit
        });
        match cause {
            None => Ok(Some((settled?, batched))),
            Some(_) if self.fits(WHOLE_FACTOR) => {
                *asker.answers = unused;
                Ok(None)
            }
            Some(cause) => Err(self.refusal(&cause, to)),
        }
    }

    fn refusal(&self, cause: &Problem, to: &Destination) -> Failure {
        let file = self.path.display();
        let cause =
            format!("{file} is too large to hold in memory, and cannot be run in batches. {cause}");
        to.advise(cause)
    }
}

impl Destination<'_> {
    /// The failure of a run that does not fit, with the commands that would run it.
    pub(super) fn advise(&self, cause: String) -> Failure {
        let script = self.script.display();
        Failure::Error(format!(
            "{cause}\nDuckDB and Spark can use the disk:\n  \
            reins export {script} --to duckdb > script.sql && duckdb -csv < script.sql > result.csv\n  \
            reins run {script} FILE... --spark 'local[*]' -o result.parquet"
        ))
    }
}
