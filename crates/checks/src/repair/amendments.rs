//! Repairs that change the step at which a failure arises.

use itertools::Itertools;
use reins_script::check::Amendment;
use reins_script::steps::{self, Action, Band, Bin, Convert, DateForm, Direction, Matches, Target};
use reins_script::{Formula, Function, Step};

use super::Proposal;
use crate::{Finding, History};

/// Each comparison with the one that differs from it only at the boundary.
const BOUNDARIES: [(Function, Function); 4] = [
    (Function::Greater, Function::GreaterOrEqual),
    (Function::GreaterOrEqual, Function::Greater),
    (Function::Less, Function::LessOrEqual),
    (Function::LessOrEqual, Function::Less),
];

type Variants = Vec<Amendment>;

fn one(text: impl Into<String>, action: impl Into<Action>) -> Variants {
    vec![Amendment::new(text, action)]
}

fn ideas(history: &History, at: usize, variants: Variants) -> Vec<Proposal> {
    let idea = |Amendment { text, action }| {
        let mut steps = history.script.steps.clone();
        steps[at - 1] = Step {
            action,
            ..steps[at - 1].clone()
        };
        Proposal {
            text,
            steps,
            clamps: false,
        }
    };
    variants.into_iter().map(idea).collect()
}

/// The culprit with other options, and any step before it whose options the rule speaks of.
pub(super) fn amend_culprit(history: &History, finding: &Finding) -> Vec<Proposal> {
    let writes = |stage: &&crate::Stage| {
        let flow = history.flow(stage.step, &stage.table);
        Some(stage.step) == finding.step
            || flow.is_some_and(|flow| stage.columns.iter().any(|name| flow.writes(name)))
    };
    let steps = finding.step.into_iter().chain(
        finding
            .stages
            .iter()
            .rev()
            .filter(writes)
            .map(|stage| stage.step),
    );
    let of_step = |at: usize| {
        let action = &history.script.steps[at - 1].action;
        let amendments = finding.check.rule.amendments(action, variants(action));
        ideas(history, at, amendments)
    };
    steps.unique().flat_map(of_step).collect()
}

/// The options of a step that are worth varying, whatever the rule.
fn variants(action: &Action) -> Variants {
    match action.clone() {
        Action::Convert(convert) => convert_variants(convert),
        Action::Bin(bin) => band_variants(&bin),
        Action::Round(round) => [
            ("to the nearest", Direction::Nearest),
            ("up", Direction::Up),
            ("down", Direction::Down),
        ]
        .into_iter()
        .flat_map(|(way, direction)| {
            one(
                format!("Round {way}"),
                steps::Round {
                    direction,
                    ..round.clone()
                },
            )
        })
        .collect(),
        Action::Join(join) => one(
            "Take the first match alone",
            steps::Join {
                matches: Matches::First,
                ..join
            },
        ),
        Action::Replace(replace) => one(
            "Replace it in any letter case",
            steps::Replace {
                any_case: true,
                ..replace
            },
        ),
        Action::Filter(filter) => (move_boundaries(&filter.condition).into_iter())
            .flat_map(|condition| {
                one(
                    "Move the boundary",
                    steps::Filter {
                        condition,
                        ..filter.clone()
                    },
                )
            })
            .collect(),
        Action::AddColumn(add) => move_boundaries(&add.formula)
            .into_iter()
            .flat_map(|formula| {
                one(
                    "Move the boundary",
                    steps::AddColumn {
                        formula,
                        ..add.clone()
                    },
                )
            })
            .collect(),
        _ => Vec::new(),
    }
}

fn convert_variants(convert: Convert) -> Variants {
    if matches!(convert.to, Target::Date | Target::DateTime) {
        let orders = [("day", DateForm::DayFirst), ("month", DateForm::MonthFirst)];
        let read = |(first, order)| {
            one(
                format!("Read any spelling with the {first} first"),
                Convert {
                    order,
                    ..convert.clone()
                },
            )
        };
        return orders.into_iter().flat_map(read).collect();
    }
    let comma = Convert {
        decimal_comma: !convert.decimal_comma,
        ..convert.clone()
    };
    let mark = if comma.decimal_comma {
        "comma"
    } else {
        "point"
    };
    let stripped = one(
        "Strip the signs and units around the numbers",
        Convert {
            strip: true,
            ..convert
        },
    );
    [
        stripped,
        one(format!("Read the numbers with a decimal {mark}"), comma),
    ]
    .concat()
}

fn include_lower(band: &mut Band, include: bool) {
    let limit = band.from.take().or(band.above.take());
    *(if include {
        &mut band.from
    } else {
        &mut band.above
    }) = limit;
}

fn include_upper(band: &mut Band, include: bool) {
    let limit = band.up_to.take().or(band.below.take());
    *(if include {
        &mut band.up_to
    } else {
        &mut band.below
    }) = limit;
}

/// The smallest changes come first: one boundary, then all of them, then the ends.
fn band_variants(bin: &Bin) -> Variants {
    let changed = |text: String, change: &dyn Fn(&mut [Band])| {
        let mut bin = bin.clone();
        change(&mut bin.bands);
        one(text, bin)
    };
    let mut variants = Vec::new();
    for (index, band) in bin.bands.iter().enumerate() {
        if let Some(limit) = &band.above {
            variants.extend(changed(
                format!("Count {limit} as {}", band.label),
                &|bands| {
                    include_lower(&mut bands[index], true);
                    bands[..index]
                        .iter_mut()
                        .filter(|lower| lower.up_to == band.above)
                        .for_each(|lower| include_upper(lower, false));
                },
            ));
        }
        if let Some(limit) = &band.below {
            variants.extend(changed(
                format!("Count {limit} as {}", band.label),
                &|bands| {
                    include_upper(&mut bands[index], true);
                    bands[index + 1..]
                        .iter_mut()
                        .filter(|higher| higher.from == band.below)
                        .for_each(|higher| include_lower(higher, false));
                },
            ));
        }
    }
    for (side, upward) in [("above", true), ("below", false)] {
        variants.extend(changed(
            format!("Count each boundary in the band {side} it"),
            &|bands| {
                let last = bands.len().saturating_sub(1);
                for (index, band) in bands.iter_mut().enumerate() {
                    include_lower(band, upward || index == 0);
                    include_upper(band, !upward || index == last);
                }
            },
        ));
    }
    variants.extend(changed(
        "Start each band where the one before it ends".to_owned(),
        &|bands| {
            for index in 1..bands.len() {
                (bands[index].above, bands[index].from) = (
                    bands[index - 1].up_to.clone(),
                    bands[index - 1].below.clone(),
                );
            }
        },
    ));
    variants
}

/// The formula with each comparison in turn taking or leaving its boundary.
fn move_boundaries(formula: &Formula) -> Vec<Formula> {
    let Formula::Call(function, arguments) = formula else {
        return Vec::new();
    };
    let twin = BOUNDARIES.iter().find(|(test, _)| test == function);
    let mut all = Vec::from_iter(twin.map(|(_, twin)| Formula::call(*twin, arguments.clone())));
    for (index, argument) in arguments.iter().enumerate() {
        for changed in move_boundaries(argument) {
            let mut arguments = arguments.clone();
            arguments[index] = changed;
            all.push(Formula::Call(*function, arguments));
        }
    }
    all
}

/// A banding may use the wrong column, or may not reach far enough. Columns that were made from
/// the one it uses are the likely ones to have been meant.
pub(super) fn amend_inputs(history: &History, finding: &Finding) -> Vec<Proposal> {
    let Some(at) = finding.step else {
        return Vec::new();
    };
    let Action::Bin(bin) = &history.script.steps[at - 1].action else {
        return Vec::new();
    };
    let mut kin = vec![bin.column.clone()];
    for flow in history.flows.iter().filter(|flow| flow.step < at) {
        let is_kin = |from: &[String]| from.iter().any(|name| kin.contains(name));
        let made = flow
            .made
            .iter()
            .filter(|(_, from)| is_kin(from))
            .map(|(name, _)| name.clone())
            .collect_vec();
        kin.extend(made);
    }
    let named = finding.check.columns().into_iter().map(str::to_owned);
    let others = named
        .chain(kin.into_iter().rev())
        .unique()
        .filter(|name| ![&bin.column, &bin.name].contains(&name));
    let swapped = others.flat_map(|column| {
        one(
            format!("Band {column}, not {}", bin.column),
            Bin {
                column,
                ..bin.clone()
            },
        )
    });
    let mut all = ideas(history, at, swapped.collect());
    let mut open = bin.clone();
    if let [first, .., last] = open.bands.as_mut_slice() {
        (first.from, first.above, last.below, last.up_to) = (None, None, None, None);
        let stretched = ideas(
            history,
            at,
            one(
                "Put values beyond the ends in the first and last band",
                open,
            ),
        );
        all.extend(stretched.into_iter().map(|idea| Proposal {
            clamps: true,
            ..idea
        }));
    }
    all
}
