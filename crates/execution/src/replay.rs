//! Running a script on next month's files: what it remembers of its inputs, and what it makes of
//! the differences.

use std::collections::HashSet;

use reins_script::sentence::PartKind;
use reins_script::spelling::{means_missing, read_boolean};
use reins_script::steps::{Action, Convert, NewName, Rename};
use reins_script::wording::{counted, listed, nearest};
use reins_script::{
    Change, Check, Code, Formula, Input, InputColumn, Problem, Script, Seen, Spelling, Step, Type,
    Unit,
};
use reins_table::{Column, Doubt, Reading, Table, Tables};

use crate::{Effect, Run};

/// A share of rows must rise by this much, and double, to be worth a word.
const JUMP: f64 = 0.05;

/// The names, types and spellings that a script remembers of a table.
pub fn describe_columns(table: &Table) -> Vec<InputColumn> {
    let column = |column: &Column| InputColumn {
        name: column.name().to_owned(),
        kind: column.reading().kind,
        spelling: column.certain_spelling(),
    };
    table.columns().iter().map(column).collect()
}

/// The script with what a replay and an export need to know of this run. Call it before saving.
pub fn remember(script: &Script, tables: &Tables, run: &Run) -> Script {
    let tables = &adapt_inputs(script, tables).unwrap_or_else(|_| tables.clone());
    let mut script = Script {
        seen: Vec::new(),
        ..script.clone()
    };
    let (mut inputs, mut made): (Vec<&str>, HashSet<&str>) = Default::default();
    for (index, (step, done)) in script.steps.iter().zip(&run.steps).enumerate() {
        inputs.extend(done.read.names().filter(|name| !made.contains(name)));
        made.extend(done.read.names().chain(done.written.names()));
        let alone = Script {
            steps: vec![Step {
                when: None,
                tables: done
                    .read
                    .names()
                    .filter(|name| step.tables.iter().any(|own| own == name))
                    .map(str::to_owned)
                    .collect(),
                ..step.clone()
            }],
            lists: script.lists.clone(),
            ..Script::default()
        };
        let (foreseen, _) = alone.follow(&done.read.catalog());
        let entry = |table: &str| Seen {
            step: index + 1,
            op: step.action.definition().op.to_owned(),
            table: table.to_owned(),
            ..Seen::default()
        };
        script
            .seen
            .extend(done.deleted.iter().map(|name| entry(name)));
        for ((name, table), effect) in done.written.iter().zip(&done.effects) {
            let is_foreseen = foreseen
                .schema(name)
                .is_ok_and(|schema| *schema == table.schema())
                && !matches!(step.action, Action::Divide(_));
            let seen = Seen {
                unmatched: effect.unmatched,
                became_missing: effect.became_missing,
                multiplied: effect.multiplied > 0,
                unlisted: effect.unlisted.clone(),
                columns: (!is_foreseen).then(|| describe_columns(table)),
                plain_steps: crate::plain_edits::plain_steps(done, name),
                ..entry(name)
            };
            let is_watched = step.when.is_some()
                || !step.hazards().is_empty()
                || matches!(step.action, Action::Recode(_) | Action::Convert(_));
            if is_watched || seen != entry(name) {
                script.seen.push(Seen {
                    rows: effect.rows_in,
                    ..seen
                });
            }
        }
    }
    let outputs = script.outputs.iter().map(|output| output.table.clone());
    let checked = script.checks.iter().flat_map(Check::tables_read);
    inputs.extend(checked.chain(outputs).filter_map(|table| {
        tables
            .names()
            .find(|name| *name == table && made.insert(name))
    }));
    let input = |name: &str| {
        let known = script
            .inputs
            .iter()
            .find(|input| input.table == name)
            .cloned()
            .unwrap_or_default();
        Some(Input {
            table: name.to_owned(),
            columns: describe_columns(tables.get(name)?),
            ..known
        })
    };
    Script {
        inputs: tables
            .names()
            .filter(|name| inputs.contains(name))
            .filter_map(input)
            .collect(),
        ..script
    }
}

/// The tables read as the script remembers them, or what keeps it from starting.
pub fn adapt_inputs(script: &Script, tables: &Tables) -> Result<Tables, Vec<Problem>> {
    let (mut adapted, mut problems) = (tables.clone(), Vec::new());
    let needs = std::cell::LazyCell::new(|| Needs::of(script));
    for (input, table) in script
        .inputs
        .iter()
        .filter_map(|input| Some((input, tables.get(&input.table)?)))
    {
        let mut columns = Vec::new();
        for before in &input.columns {
            match table
                .column(source_column(script, input, table, &before.name))
                .map(|column| read_as_before(column, before).ok_or(column))
            {
                Ok(Ok(column)) => columns.push(column),
                Ok(Err(column)) if needs.needs_cells(script, column, before) => {
                    problems.push(explain_changed_type(input, column, before))
                }
                Err(_) if needs.names.contains(&before.name) => {
                    problems.push(explain_missing_column(input, table, before))
                }
                _ => {}
            }
        }
        adapted.insert(&input.table, table.clone().with(columns));
    }
    if problems.is_empty() {
        Ok(adapted)
    } else {
        Err(problems)
    }
}

/// The names of the columns that the steps mention, in whichever table.
pub fn named_columns(script: &Script) -> HashSet<String> {
    Needs::of(script).names
}

struct Needs {
    names: HashSet<String>,
    /// Some step picks its columns by their type, and would pass over one that has changed.
    by_type: bool,
}

impl Needs {
    fn of(script: &Script) -> Needs {
        let steps = || script.steps.iter().filter(|step| !step.off);
        let in_formulas = |step: &Step| {
            let formulas = step
                .names(PartKind::Formula)
                .into_iter()
                .filter_map(|text| text.parse::<Formula>().ok());
            formulas
                .flat_map(|formula| {
                    formula
                        .columns()
                        .into_iter()
                        .map(str::to_owned)
                        .collect::<Vec<_>>()
                })
                .collect::<Vec<_>>()
        };
        let is_broad = |step: &Step| {
            step.to_json()
                .get("columns")
                .is_some_and(|columns| !columns.is_array())
        };
        Needs {
            names: steps()
                .flat_map(|step| [step.names(PartKind::Column), in_formulas(step)].concat())
                .collect(),
            by_type: steps().any(|step| {
                let minds_types = step.action.definition().group == "Cells"
                    || matches!(step.action, Action::TotalRow(_) | Action::Unpivot(_))
                    || matches!(
                        step.to_json()["columns"].as_str(),
                        Some("numbers" | "texts")
                    );
                is_broad(step) && minds_types
            }),
        }
    }

    /// A step that converts the column deals with whatever it holds.
    fn needs_cells(&self, script: &Script, column: &Column, before: &InputColumn) -> bool {
        let converts = |step: &Step| {
            matches!(step.action, Action::Convert(_))
                && step
                    .names(PartKind::Column)
                    .iter()
                    .any(|name| name == column.name())
        };
        (self.by_type || self.names.contains(&before.name)) && !script.steps.iter().any(converts)
    }
}

/// The column that stands for a remembered one, once a mapping has been accepted as a renaming step.
fn source_column<'a>(script: &'a Script, input: &Input, table: &Table, name: &'a str) -> &'a str {
    let own = script
        .steps
        .iter()
        .filter(|step| !step.off && step.tables.contains(&input.table));
    let renames = own.filter_map(|step| {
        if let Action::Rename(rename) = &step.action {
            Some(&rename.names)
        } else {
            None
        }
    });
    renames
        .flatten()
        .find(|rename| rename.to == name && table.position(name).is_none())
        .map_or(name, |rename| &rename.from)
}

/// The column with the remembered type and spelling. `None` if it no longer holds what it did.
pub fn read_as_before(column: &Column, before: &InputColumn) -> Option<Column> {
    let (now, Some(kind)) = (column.reading(), before.kind) else {
        return Some(column.clone());
    };
    let is_settled = match now.doubt {
        Some(Doubt::DecimalMark | Doubt::List) => before.decimal_mark().is_some(),
        Some(Doubt::DateOrder) => before.spelling.date_order.is_some(),
        Some(Doubt::Century) => before.spelling.latest_year.is_some(),
        _ => false,
    };
    let fits = |own: Type| own == kind || own.unify(kind) != Type::Text;
    let reading = match now.kind {
        // A doubt that the script has no answer to stays, for the step that meets it.
        Some(own) if !is_settled && fits(own) => return Some(column.clone()),
        // Hours worked look like times of day until one passes 24.
        _ if kind == Type::Time && column.unit() == Some(Unit::duration()) => {
            return Some(column.clone());
        }
        _ if kind == Type::Text => Reading::TEXT,
        // One month may have nothing but `Y`, or nothing but `N/A`.
        _ if column.text().iter().flatten().all(|cell| {
            means_missing(cell) || kind == Type::Boolean && read_boolean(cell).is_some()
        }) =>
        {
            Reading::new(kind, before.spelling)
        }
        _ => Reading::infer_with(
            column.text(),
            Spelling {
                decimal_mark: before.decimal_mark(),
                ..before.spelling
            },
        ),
    };
    reading.kind.is_some_and(fits).then(|| {
        Column::with_reading(column.name(), column.text().clone(), reading)
            .with_order(column.order().cloned())
    })
}

fn explain_changed_type(input: &Input, column: &Column, before: &InputColumn) -> Problem {
    let kind = before.kind.unwrap_or_default();
    let widest = if kind.is_number() { Type::Float } else { kind };
    let row = column
        .text()
        .position(|cell| before.spelling.read(cell, widest).is_none());
    let evidence = column.evidence(row.unwrap_or(0));
    let message = format!(
        "The script expects {} in {} of {}, but row {} holds “{}”. Correct the file, or convert the column first.",
        kind.plural(),
        column.name(),
        input.table,
        evidence.row,
        evidence.cell
    );
    let convert = Step::new(&input.table, Convert::new(column.name(), widest));
    let problem = Problem::new(Code::WrongType, message).with_evidence(vec![evidence]);
    problem
        .with_fix(
            format!("Convert {} to {}", column.name(), kind.plural()),
            Change::InsertBefore(convert),
        )
        .at_step(1)
}

/// Proposes the columns that are new in this file: those with a like name first, then of a like type.
fn explain_missing_column(input: &Input, table: &Table, before: &InputColumn) -> Problem {
    let mut new: Vec<&Column> = table
        .columns()
        .iter()
        .filter(|column| {
            !input
                .columns
                .iter()
                .any(|known| known.name == column.name())
        })
        .collect();
    let near = nearest(&before.name, new.iter().map(|column| column.name())).map(str::to_owned);
    new.retain(|column| {
        near.as_deref() == Some(column.name()) || read_as_before(column, before).is_some()
    });
    new.sort_by_key(|column| {
        (
            near.as_deref() != Some(column.name()),
            column.reading().kind != before.kind,
        )
    });
    let remedy = match new.first() {
        Some(column) => format!(
            "If {} is the same thing, use it as {}.",
            column.name(),
            before.name
        ),
        None => "Add it to the file, or change the steps that use it.".to_owned(),
    };
    let problem = Problem::new(
        Code::UnknownColumn,
        format!(
            "The script needs a column {} in {}, but there is none. {remedy}",
            before.name, input.table
        ),
    );
    new.iter()
        .take(5)
        .fold(problem.at_step(1), |problem, column| {
            let rename = Rename {
                names: vec![NewName {
                    from: column.name().to_owned(),
                    to: before.name.clone(),
                }],
            };
            problem.with_fix(
                format!("Use {} as {}", column.name(), before.name),
                Change::InsertBefore(Step::new(&input.table, rename)),
            )
        })
}

/// Adds a note for each way in which the step at `index` fared worse than when it was saved.
pub(crate) fn note_drift(script: &Script, index: usize, effect: &mut Effect) {
    let Some(seen) = script
        .seen_at(index)
        .find(|seen| seen.table == effect.table)
    else {
        return;
    };
    let strangers: Vec<String> = effect
        .unlisted
        .iter()
        .filter(|value| !seen.unlisted.contains(value))
        .map(|value| format!("“{value}”"))
        .collect();
    if !strangers.is_empty() {
        effect.notes.push(format!(
            "The recoding in step {} has never seen {}.",
            index + 1,
            listed(strangers)
        ));
    }
    effect.notes.extend(jumps_in(index, effect, seen));
}

/// A way in which a step fared far worse than when it was saved.
pub struct Jump {
    /// Counted from 1.
    pub step: usize,
    pub topic: &'static str,
    pub text: String,
}

/// Where the steps left far more rows unmatched or blank than they did, or now repeat rows.
pub fn find_jumps(script: &Script, run: &Run) -> Vec<Jump> {
    let mut jumps = Vec::new();
    for (index, done) in run.steps.iter().enumerate() {
        for effect in &done.effects {
            let seen = script
                .seen_at(index)
                .find(|seen| seen.table == effect.table);
            let Some(seen) = seen else { continue };
            let jump = |topic, text| Jump {
                step: index + 1,
                topic,
                text,
            };
            let blanks = jumps_in(index, effect, seen).into_iter();
            jumps.extend(blanks.map(|text| jump("blanks and unmatched rows", text)));
            if effect.multiplied > 0 && !seen.multiplied {
                let text = format!(
                    "Step {} repeats {} that found several matches. When the script was saved, no row did.",
                    index + 1,
                    counted(effect.multiplied, "row")
                );
                jumps.push(jump("repeated rows", text));
            }
        }
    }
    jumps
}

fn jumps_in(index: usize, effect: &Effect, seen: &Seen) -> Vec<String> {
    let jump = |(now, before, what): (usize, usize, &str)| {
        let now = now as f64 / effect.rows_in.max(1) as f64;
        let before = before as f64 / seen.rows.max(1) as f64;
        (now > before + JUMP && now > 2.0 * before).then(|| {
            format!(
                "Step {} {what} {:.0}% of the rows, against {:.0}% when the script was saved.",
                index + 1,
                100.0 * now.min(1.0),
                100.0 * before
            )
        })
    };
    let counts = [
        (effect.unmatched, seen.unmatched, "found no match for"),
        (
            effect.became_missing,
            seen.became_missing,
            "left a blank in",
        ),
    ];
    counts.into_iter().filter_map(jump).collect()
}
