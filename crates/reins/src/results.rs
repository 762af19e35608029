//! What every command does with a script that has run.

use reins_agents::{Context, Model, checks};
use reins_checks::{Depth, Finding, History, Status};
use reins_execution::Run;
use reins_formats::write::Sheet;
use reins_script::Script;
use reins_script::wording::{counted, listed};
use reins_table::Table;

use crate::files::{LoadedTables, Output};
use crate::progress;
use crate::report::{CheckLine, Failure, Report};

const MOST_DOUBTFUL: usize = 200;

pub(crate) fn deliver(
    script: &Script,
    run: &Run,
    loaded: &LoadedTables,
    output: &Output,
    model: Option<&Model>,
    report: &mut Report,
) -> Result<(), Failure> {
    examine(script, run, loaded, model, report);
    write(script, run, loaded, output, report)
}

/// Reports the steps, their effects and the checks.
pub(crate) fn examine(
    script: &Script,
    run: &Run,
    loaded: &LoadedTables,
    model: Option<&Model>,
    report: &mut Report,
) {
    report.steps = script.sentences();
    report.origins = script
        .steps
        .iter()
        .map(|step| step.origin.as_deref().cloned())
        .collect();
    report.effects = run
        .steps
        .iter()
        .map(|step| {
            step.effects
                .iter()
                .map(|effect| effect.summary())
                .collect::<Vec<_>>()
        })
        .map(describe_effects)
        .collect();
    for effect in run.steps.iter().flat_map(|step| &step.effects) {
        report.notices.extend(effect.notes.iter().cloned());
        report
            .doubtful
            .extend(effect.doubtful.iter().take(MOST_DOUBTFUL).cloned());
    }
    let cx = Context {
        model,
        ..Context::new(&loaded.tables)
    };
    match &loaded.findings {
        Some(findings) => report_findings(script, findings, report),
        None => evaluate_checks(&cx, script, run, report),
    }
}

/// A folder takes every table that was written. A workbook takes the script's outputs, or else
/// the tables of the last step. Any other file takes the final table.
pub(crate) fn write(
    script: &Script,
    run: &Run,
    loaded: &LoadedTables,
    output: &Output,
    report: &mut Report,
) -> Result<(), Failure> {
    let sheet = |(name, table): (&str, &Table)| Sheet::new(name, table);
    let last_step = run.steps.iter().rfind(|step| !step.written.is_empty());
    let is_last =
        |(name, _): &(&str, &Table)| last_step.is_some_and(|step| step.written.get(name).is_some());
    let last: Vec<Sheet> = run.written.iter().filter(is_last).map(sheet).collect();
    let sheets = if output.is_folder() && !run.written.is_empty() {
        run.written.iter().map(sheet).collect()
    } else if output.takes_several() && !script.outputs.is_empty() {
        reins_replay::sheets(&script.outputs, &run.tables)?
    } else if output.takes_several() && !last.is_empty() {
        last
    } else {
        if let [_, .., only] = last.as_slice() {
            report.notices.push(format!(
                "Of the last step's {}, only {} is written. To write them all, use -o DIR/ or -o FILE.xlsx.",
                counted(last.len(), "table"),
                only.name
            ));
        }
        run.final_table().into_iter().map(sheet).collect()
    };
    Ok(output.write(loaded, sheets, report.json)?)
}

pub(crate) fn evaluate_checks(cx: &Context, script: &Script, run: &Run, report: &mut Report) {
    let _spinner = progress::spinner("Checking");
    let findings = checks::examine(cx, &History::new(script, cx.tables, run), Depth::Result);
    report_findings(script, &findings, report);
}

fn report_findings(script: &Script, findings: &[Finding], report: &mut Report) {
    report.checks.extend(
        findings
            .iter()
            .filter(|finding| !finding.off)
            .map(|finding| CheckLine {
                text: finding.sentence.text.clone(),
                columns: finding
                    .check
                    .columns()
                    .into_iter()
                    .map(str::to_owned)
                    .collect(),
                step: finding.step,
                line: (finding
                    .step
                    .and_then(|step| script.steps.get(step.checked_sub(1)?)))
                .and_then(|step| Some(step.origin.as_ref()?.to_string())),
                status: match finding.status {
                    Status::Guard if finding.check.restates => Status::Unchecked,
                    Status::Guard => Status::Pass,
                    status => status,
                }
                .word()
                .to_owned(),
                guard: finding.status == Status::Guard,
                detail: finding.account(),
            }),
    );
}

/// One step's effect on all the tables that it wrote.
fn describe_effects(effects: Vec<String>) -> String {
    match effects.len() {
        0 => "writes no table".to_owned(),
        1 | 2 => listed(effects),
        count => format!("writes {}", counted(count, "table")),
    }
}
