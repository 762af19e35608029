//! One pass from the files to a run, under some answers. An open question takes its first choice.

use itertools::Itertools;
use reins_execution::{Jump, find_jumps};
use reins_formats::read::{FoundTable, Notice, ReadOptions};
use reins_script::wording::{counted, unused};
use reins_script::{Code, Input, InputColumn, Problem, Script};

use crate::appended::merge_appended_inputs;
use crate::assign::Assignment;
use crate::columns::Comparison;
use crate::files::{Files, Part, without_picks};
use crate::fit::FittedTable;
use crate::needs::Needs;
use crate::oddities::{doubt_missing_totals, settle_oddities};
use crate::outcome::Outcome;
use crate::question::{Ask, Decisions, Doubt};
use crate::remember::layout_of;
use crate::stack::share_columns;

/// How many problems in a row are mended by their fixes.
const MOST_FIXES: usize = 20;

/// The script and its tables, fitted to each other.
pub(crate) fn fit_tables(
    script: &Script,
    files: &Files,
    decisions: &mut Decisions,
) -> Result<(Script, Vec<FittedTable>), Problem> {
    let mut script = script.clone();
    merge_appended_inputs(&mut script, files, decisions)?;
    let needs = Needs::of(&script);
    let is_new_folder = |input: &Input| input.several && input.columns.is_empty();
    let new_folders = script.inputs.iter().positions(is_new_folder).collect_vec();
    for at in &new_folders {
        script.inputs[*at].columns = first_columns(&script.inputs[*at], files)?;
    }
    let assignment = Assignment::new(files, &mut script.inputs, decisions)?;
    let leftovers = assignment.leftovers()?;
    let mut tables = Vec::new();
    let assigned = assignment.parts.into_iter().zip(assignment.declined);
    for (input, (parts, declined)) in script.inputs.iter_mut().zip(assigned) {
        let (needs, decisions) = (&needs, &mut *decisions);
        if !parts.is_empty() {
            tables.push(
                Comparison {
                    input,
                    needs,
                    decisions,
                }
                .fit(parts, &declined, files)?,
            );
        }
    }
    for part in leftovers {
        tables.push(leftover(&script, &tables, part));
    }
    Ok((script, tables))
}

/// What the other files of a folder are lined up with, when nothing is remembered yet.
fn first_columns(input: &Input, files: &Files) -> Result<Vec<InputColumn>, Problem> {
    for source in 0..files.sources.len() {
        let parts = files.parts_for(input, source)?;
        if let Some(part) = parts.first().filter(|part| part.found.table.width() > 0) {
            let names = input
                .source
                .as_deref()
                .into_iter()
                .filter(|name| part.found.table.position(name).is_none());
            return Ok(names
                .chain(part.found.table.names())
                .map(|name| InputColumn::new(name, None))
                .collect());
        }
    }
    Ok(Vec::new())
}

/// A table that is no input keeps its own name, since a step written by hand may read it.
fn leftover(script: &Script, tables: &[FittedTable], part: Part) -> FittedTable {
    let is_taken = |name: &str| tables.iter().any(|table| table.found.name == name);
    let (label, mut found) = (part.label(), part.found);
    found.name = unused(&found.name, is_taken);
    let checked = script.checks.iter().flat_map(|check| check.tables_read());
    let is_read = (script
        .steps
        .iter()
        .flat_map(|step| step.tables_read())
        .chain(checked))
    .contains(&found.name);
    if !is_read {
        let rows = counted(found.table.height(), "row");
        found.notices.insert(
            0,
            Notice::new(format!(
                "The script does not use {label}, which has {rows}."
            )),
        );
    }
    FittedTable {
        input: crate::describe(&found),
        is_input: is_read,
        parts: vec![(part.source, found.options.clone())],
        found,
    }
}

impl Comparison<'_, '_> {
    pub fn fit(
        &mut self,
        parts: Vec<Part>,
        declined: &[Part],
        files: &Files,
    ) -> Result<FittedTable, Problem> {
        let mut parts = self.line_up(parts, files)?;
        let mut found = match self.input.several {
            true => self.combine(&mut parts)?,
            false => parts[0].found.clone(),
        };
        if !self.input.several && (found.name != self.input.table || !declined.is_empty()) {
            found
                .notices
                .insert(0, Notice::new(format!("Read from {}.", parts[0].label())));
        }
        found.name.clone_from(&self.input.table);
        if self
            .input
            .columns
            .iter()
            .any(|column| column.kind.is_some())
        {
            self.settle_new_columns(&mut found);
            self.settle_order(&mut found);
            self.settle_new_times(&mut found);
            self.settle_categories(&mut found);
            self.doubt_emptiness(&found);
        }
        self.input
            .columns
            .retain(|column| found.table.position(&column.name).is_some());
        self.input.reading = found.options.to_map();
        self.input.layout = self.next_layout(&found, &parts, declined);
        Ok(FittedTable {
            input: Input {
                columns: Vec::new(),
                ..self.input.clone()
            },
            is_input: true,
            parts: parts
                .into_iter()
                .map(|part| (part.source, part.found.options))
                .collect(),
            found,
        })
    }

    /// Each part with the remembered names, types and spellings.
    fn line_up(&mut self, parts: Vec<Part>, files: &Files) -> Result<Vec<Part>, Problem> {
        let mut settled = Vec::new();
        for part in parts {
            if self.needs.counts_rows {
                doubt_missing_totals(self.input, &part, self.decisions);
            }
            let mut part = settle_oddities(self.input, part, files, self.needs, self.decisions)?;
            self.settle_first_row(&mut part);
            self.match_names(&mut part);
            self.doubt_labels(&part);
            settled.push(part);
        }
        for at in 0..settled.len() {
            self.settle_marks(&mut settled, at);
            self.settle_units(&mut settled[at]);
        }
        for part in &mut settled {
            self.settle_spellings(part);
        }
        Ok(settled)
    }

    fn combine(&mut self, parts: &mut [Part]) -> Result<FoundTable, Problem> {
        share_columns(parts)?;
        let repeating = if parts.len() > 1 {
            self.settle_repeated_rows(parts)
        } else {
            Vec::new()
        };
        let gone = self.settle_periods(parts, &repeating);
        let stays = |at: &usize| !gone.contains(at);
        let mut found = self.stack(
            &(0..parts.len())
                .filter(stays)
                .map(|at| parts[at].clone())
                .collect_vec(),
        )?;
        for part in gone.iter().map(|at| &parts[*at]) {
            found.notices.push(Notice::new(format!(
                "Left out {}, whose period another file covers.",
                part.label()
            )));
        }
        found.options = without_picks(&ReadOptions::from_map(&self.input.reading)?);
        Ok(found)
    }

    /// What was passed over stays so, also in a month that does not have it.
    fn next_layout(
        &self,
        found: &FoundTable,
        parts: &[Part],
        declined: &[Part],
    ) -> Option<reins_script::Layout> {
        let mut layout = layout_of(found)?;
        let before = self
            .input
            .layout
            .iter()
            .flat_map(|layout| layout.passed_over.clone());
        let declined = declined.iter().map(|part| part.place().join(", "));
        let is_used = |place: &String| {
            parts
                .iter()
                .any(|part| part.place().contains(place) || part.place().join(", ") == *place)
        };
        let all = before.chain(declined).chain(layout.passed_over);
        layout.passed_over = all
            .filter(|place| !place.is_empty() && !is_used(place))
            .unique()
            .collect();
        layout.uneven = self
            .input
            .layout
            .iter()
            .flat_map(|layout| layout.uneven.clone())
            .collect();
        Some(layout)
    }
}

/// Runs the script. A problem that has ready fixes is a question like any other. `run` hears
/// whether a fix was only guessed.
pub(crate) fn run_with_fixes(
    script: &mut Script,
    decisions: &mut Decisions,
    run: &mut dyn FnMut(&Script, bool) -> Outcome,
) -> Outcome {
    let mut outcome = run(script, false);
    let mut asked = None;
    for _ in 0..MOST_FIXES {
        let problem = outcome.as_ref().err().and_then(|problems| problems.first());
        let Some(problem) =
            problem.filter(|problem| !problem.fixes.is_empty() && problem.code != Code::Internal)
        else {
            break;
        };
        let doubt = Doubt::new(Ask::Always, problem.to_string(), &problem.message);
        let doubt =
            (problem.fixes.iter()).fold(doubt, |doubt, fix| doubt.choice(&fix.text, &fix.text));
        let chosen = decisions.decide(&mut Input::default(), doubt);
        if decisions.is_last_open() {
            asked = asked.or(Some(decisions.met.len()));
            decisions.guessed_fixes += 1;
        }
        let Some(fix) = problem.fixes.iter().find(|fix| fix.text == chosen) else {
            break;
        };
        *script = script.with_change(problem.step.unwrap_or(1), &fix.change);
        outcome = run(script, decisions.guessed_fixes > 0);
    }
    // What follows from a fix that nobody has chosen is not asked yet.
    decisions.met.truncate(asked.unwrap_or(usize::MAX));
    outcome
}

/// Rows that find no match where nearly all did are often keys in another spelling.
pub(crate) fn doubt_jumps(script: &mut Script, outcome: &Outcome, decisions: &mut Decisions) {
    let jumps = outcome
        .iter()
        .flat_map(|run| find_jumps(script, run))
        .collect_vec();
    let Some(input) = script.inputs.first_mut() else {
        return;
    };
    for Jump { step, topic, text } in jumps {
        let doubt = Doubt::new(Ask::Always, format!("{topic} of step {step}"), text)
            .choice("go on", "Go on")
            .or_always(topic, "Go on, and never stop for this");
        decisions.decide(input, doubt);
    }
}
