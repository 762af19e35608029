//! Checks in the conversation: those that a request's words give, their evaluation, and repair.

mod asking;
mod repair;

use reins_checks::{Depth, Finding, History, Status};
use reins_reader::Wording;
use reins_script::check::kinds::Unread;
use reins_script::{Check, Code, Problem, Script};
use reins_table::Tables;

pub(crate) use asking::forms;
pub use asking::test_data;
pub use repair::{Repairs, repairs, report};

use crate::task::MOST_REQUEST_BYTES;
use crate::task::{Source, Task};
use crate::{Context, Proposal};

/// Evaluates the checks. Those in free words go to the model, if there is one.
pub fn examine(cx: &Context, history: &History, depth: Depth) -> Vec<Finding> {
    let judge = |statement: &str, columns: &[String], rows: &[Vec<String>]| {
        asking::judge(cx, statement, columns, rows)
    };
    history.examine(depth, cx.model.map(|_| &judge as _))
}

/// Reads a description of `result`, whose likeliest table comes last. The model gets only a
/// description of which Reins could not read every sentence. What nobody read stands as unchecked.
pub fn describe(cx: &Context, text: &str, result: &Tables) -> Result<Vec<Check>, Problem> {
    if text.len() > MOST_REQUEST_BYTES {
        return Err(Problem::new(
            Code::TooLarge,
            "A description can be 50,000 characters long.",
        ));
    }
    let (mut checks, mut prose, mut problem) = (Vec::new(), Vec::new(), None);
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        match Check::parse(line).and_then(|check| check.lower(&catalog(cx, result)).map(|_| check))
        {
            Ok(check) => checks.push(check),
            Err(found) => {
                problem = problem.or(Some(found).filter(|found| found.code != Code::BadSentence));
                prose.push(line);
            }
        }
    }
    let prose = prose.join("\n");
    let reins_reader::Expected {
        checks: read,
        mut unread,
    } = reins_reader::expect(&prose, Wording::Description, result, cx.tables);
    checks.extend(read);
    if cx.model.is_some() && !unread.is_empty() {
        // The sentences stay unread if the model fails, which matters only if there are no others.
        let more = match asking::write_checks(cx, &prose, result, &checks) {
            Err(failure) if checks.is_empty() => return Err(failure),
            more => more.unwrap_or_default(),
        };
        let is_quoted = |sentence: &str| {
            more.iter()
                .flat_map(|check| &check.asked)
                .any(|asked| sentence.contains(asked.as_str()))
        };
        unread.retain(|sentence| !is_quoted(sentence));
        checks.extend(more);
    }
    if checks.is_empty() {
        let advice = "I found nothing to check in these words. Name a column and say what must be true of it, as in “amount must be a number above 0”.";
        return Err(Problem::new(
            Code::Unsupported,
            problem.map_or(advice.to_owned(), |problem| problem.message),
        ));
    }
    let table = checks[0].table.clone();
    let unread = unread.into_iter().map(|words| Check {
        asked: Some(words.clone()),
        ..Check::new(&table, Unread { words })
    });
    checks.extend(unread);
    Ok(checks)
}

/// Like `describe`, but words that give no check at all stand as unchecked too.
pub fn describe_or_keep(cx: &Context, text: &str, result: &Tables) -> Result<Vec<Check>, Problem> {
    describe(cx, text, result).or_else(|problem| match result.names().last() {
        Some(table) if problem.code == Code::Unsupported => Ok(vec![Check::new(
            table,
            Unread {
                words: text.to_owned(),
            },
        )]),
        _ => Err(problem),
    })
}

/// The tables that a check's plan may read.
pub(crate) fn catalog(cx: &Context, result: &Tables) -> reins_script::Catalog {
    let mut catalog = cx.tables.catalog();
    for (name, table) in cx.tables.iter() {
        catalog.set(&reins_script::check::at_start(name), table.schema());
    }
    result
        .iter()
        .for_each(|(name, table)| catalog.set(name, table.schema()));
    catalog
}

/// Gives a proposed script the checks of the one that it replaces, and those of its own request.
pub(crate) fn attach(cx: &Context, task: &Task, proposal: &mut Proposal) {
    let script = &mut proposal.script;
    if let Some(base) = task.base.as_ref().filter(|_| script.checks.is_empty()) {
        script.checks.clone_from(&base.checks);
    }
    let Some(run) = &proposal.run else { return };
    // A request that was made later overrules an earlier one, but not a check that was typed.
    if script.checks.iter().any(|check| check.asked.is_some()) {
        let overruled = find_overruled(cx, task.base.as_ref(), script, run);
        for check in &overruled {
            proposal.notices.push(format!(
                "This request replaces an earlier one, so I dropped its check: {}",
                check.sentence().text
            ));
        }
        script.checks.retain(|check| !overruled.contains(check));
    }
    let result: Tables = run
        .final_table()
        .into_iter()
        .map(|(name, table)| (name, table.clone()))
        .collect();
    // The reader's checks would hold the script to a reading that the person may have turned down.
    let mut checks = match task.is_disputed {
        true => Vec::new(),
        false => reins_reader::expect(&task.text, Wording::Request, &result, cx.tables).checks,
    };
    if task.source == Source::Model && !task.text.is_empty() {
        let cx = &Context {
            script: Some(script),
            ..cx.clone()
        };
        // Two readers that agree are evidence.
        checks.iter_mut().for_each(|check| check.restates = false);
        match asking::write_checks(cx, &task.text, &result, &checks) {
            // Nobody has looked at these yet, so they only warn.
            Ok(more) => checks.extend(more.into_iter().map(|check| Check {
                warn: true,
                ..check
            })),
            Err(problem) => proposal
                .notices
                .push(format!("The model added no checks. {}", problem.message)),
        }
    }
    checks.retain(|check| !script.checks.iter().any(|known| known.is_like(check)));
    script.checks.extend(checks);
}

/// The checks of earlier requests that the new steps break.
fn find_overruled(
    cx: &Context,
    base: Option<&Script>,
    script: &Script,
    run: &reins_execution::Run,
) -> Vec<Check> {
    let broken = |script: &Script, run: &reins_execution::Run| -> Vec<Check> {
        let findings = reins_checks::examine(script, cx.tables, run, None).into_iter();
        let is_broken =
            |finding: &Finding| finding.status >= Status::Warn && finding.check.asked.is_some();
        findings
            .filter(is_broken)
            .map(|finding| finding.check)
            .collect()
    };
    let mut now = broken(script, run);
    if let Some(base) = base.filter(|_| !now.is_empty())
        && let Ok(earlier) = reins_execution::run(base, cx.tables)
    {
        let before = broken(base, &earlier);
        now.retain(|check| !before.contains(check));
    }
    now
}
