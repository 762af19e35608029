//! A script that puts twelve files under one another is about however many there are.

use itertools::Itertools;
use reins_script::steps::{Action, Append};
use reins_script::wording::counted;
use reins_script::{Input, InputColumn, Problem, Script, Step, Type};

use crate::files::Files;
use crate::likeness::Likeness;
use crate::question::{Ask, Decisions, Doubt};

fn result_of(step: &Step) -> Option<&String> {
    step.into.as_ref().or(step.tables.first())
}

/// The inputs that a step appends, if they have the same columns and nothing else reads them.
fn appended_inputs<'s>(script: &'s Script, step: &Step) -> Option<Vec<&'s Input>> {
    let is_plain = matches!(step.action, Action::Append(Append { list: None, .. }))
        && !step.off
        && step.only.is_none()
        && step.when.is_none();
    let input = |table: &String| script.inputs.iter().find(|input| input.table == *table);
    let inputs: Vec<&Input> = step
        .tables
        .iter()
        .filter(|_| is_plain)
        .map(input)
        .collect::<Option<_>>()?;
    let names = |input: &&Input| {
        input
            .columns
            .iter()
            .map(|c| c.name.clone())
            .sorted()
            .collect_vec()
    };
    let mut before = script
        .steps
        .iter()
        .take_while(|other| *other != step)
        .flat_map(Step::tables_read);
    let after = script
        .steps
        .iter()
        .skip_while(|other| *other != step)
        .skip(1);
    let mut after = (after.flat_map(Step::tables_read))
        .chain(script.checks.iter().flat_map(|check| check.tables_read()))
        .filter(|table| Some(table) != result_of(step));
    let is_whole = inputs.len() > 1
        && inputs.iter().map(names).all_equal()
        && inputs
            .iter()
            .all(|input| !input.several && !input.columns.is_empty())
        && !before.any(|table| step.tables.contains(&table))
        && !after.any(|table| step.tables.contains(&table));
    is_whole.then_some(inputs)
}

/// The input that takes the place of a step and of the tables that it appends.
fn merged_input(step: &Step, inputs: &[&Input]) -> Option<Input> {
    let Action::Append(Append { source, .. }) = &step.action else {
        return None;
    };
    let mut merged = Input {
        table: result_of(step)?.clone(),
        several: true,
        source: source.clone(),
        ..inputs[0].clone()
    };
    merged
        .reading
        .retain(|option, _| !["sheet", "member", "table"].contains(&option.as_str()));
    merged
        .layout
        .iter_mut()
        .for_each(|layout| layout.passed_over.clear());
    merged.columns.extend(
        source
            .iter()
            .map(|name| InputColumn::new(name, Some(Type::Text))),
    );
    Some(merged)
}

/// Offers one input for any number of files where the files are not those that a step appends.
pub(crate) fn merge_appended_inputs(
    script: &mut Script,
    files: &Files,
    decisions: &mut Decisions,
) -> Result<(), Problem> {
    for index in (0..script.steps.len()).rev() {
        let step = script.steps[index].clone();
        let merged = appended_inputs(script, &step).and_then(|inputs| merged_input(&step, &inputs));
        let Some(mut merged) = merged else { continue };
        let mut alike = Vec::new();
        for source in 0..files.sources.len() {
            let name = files.table_name(source);
            let is_other =
                |input: &Input| input.table == name && !step.tables.contains(&input.table);
            if !script.inputs.iter().any(is_other) {
                let mut parts = files.parts_for(&merged, source)?;
                parts.retain(|part| Likeness::of(&merged, &part.found).is_close());
                match parts.len() {
                    1 => alike.push(name.to_owned()),
                    _ => alike.extend(parts.into_iter().map(|part| part.found.name)),
                }
            }
        }
        let is_given = |source: &crate::Source| {
            source
                .table
                .as_ref()
                .is_some_and(|name| step.tables.contains(name))
        };
        if alike.is_empty()
            || alike.iter().sorted().eq(step.tables.iter().sorted())
            || files.sources.iter().any(is_given)
        {
            continue;
        }
        let text = format!(
            "Step {} appends {}, but the files hold {} with their columns, not all under the same names.",
            index + 1,
            counted(step.tables.len(), "table"),
            counted(alike.len(), "table")
        );
        let doubt = Doubt::new(Ask::Always, "appended tables", text)
            .choice("all", "Append all that there are")
            .choice("each", "Match them to the script's tables one by one");
        if decisions.decide(&mut merged, doubt) == "all" {
            script
                .inputs
                .retain(|input| !step.tables.contains(&input.table));
            script.inputs.insert(0, merged);
            script.steps.remove(index);
            script.seen.retain(|seen| seen.step != index + 1);
            (script.seen.iter_mut().filter(|seen| seen.step > index))
                .for_each(|seen| seen.step -= 1);
        }
    }
    Ok(())
}
