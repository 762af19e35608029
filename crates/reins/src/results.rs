//! What every command does with a script that has run.

use reins_agents::{Context, Model, checks};
use reins_checks::{Depth, History};
use reins_execution::Run;
use reins_script::Script;
use reins_script::wording::{counted, listed};
use reins_table::Table;

use crate::files::{LoadedTables, Output};
use crate::progress;
use crate::report::{CheckLine, Failure, Report};

pub(crate) fn deliver(
    script: &Script,
    run: &Run,
    loaded: &LoadedTables,
    output: &Output,
    model: Option<&Model>,
    report: &mut Report,
) -> Result<(), Failure> {
    report.steps = script.sentences();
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
    }
    evaluate_checks(
        &Context {
            model,
            ..Context::new(&loaded.tables)
        },
        script,
        run,
        report,
    );
    let written: Vec<(&str, &Table)> = match run.written.is_empty() {
        true => run.final_table().into_iter().collect(),
        false => run.written.iter().collect(),
    };
    Ok(output.write(loaded, &written, report.json)?)
}

pub(crate) fn evaluate_checks(cx: &Context, script: &Script, run: &Run, report: &mut Report) {
    let _spinner = progress::spinner("Checking");
    let findings = checks::examine(cx, &History::new(script, cx.tables, run), Depth::Result);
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
                status: finding.status.word().to_owned(),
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
