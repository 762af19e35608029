//! Columns that are one variable, and whose names are the values of another.

use std::ops::Range;

use foldhash::HashMap;
use itertools::Itertools;
use reins_script::steps::{Convert, Extract, Piece, Unpivot};
use reins_script::{NameParts, Place, Step, Type};

use super::{SECOND_FORM, ramp, select, with_and_without_blanks};
use crate::headers::{is_answer, is_counter, is_figure, is_summary, is_unnamed, time_variable};
use crate::measure::{Flaw, Property};
use crate::sample::Sample;
use crate::shape::{Likeness, likeness};

/// The three variables in a name such as `cases_north_f65`.
const CODE_PARTS: [(&str, &str); 3] = [
    (r"^(.+)_[^_]+$", "start"),
    (r"_([^_\d]+)\d+$", "letters"),
    (r"(\d+)$", "number"),
];

/// What neighbouring names have in common.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Kinship {
    Times,
    Figures,
    Answers,
    /// All but their numbers, which are left out here.
    Numbered(Vec<String>),
    /// Their first letters, and a code at the end.
    Coded(String),
    Start(Vec<String>),
    End(Vec<String>),
}

fn kinships(name: &str) -> Vec<Kinship> {
    let name_parts = NameParts::of(name);
    let parts = &name_parts.parts;
    if is_unnamed(&name_parts) || parts.is_empty() {
        return Vec::new();
    }
    let mut found = Vec::new();
    found.extend(time_variable(name).map(|_| Kinship::Times));
    found.extend(is_figure(name).then_some(Kinship::Figures));
    found.extend(is_answer(&name_parts).then_some(Kinship::Answers));
    let words = parts
        .iter()
        .filter(|part| !is_counter(part))
        .cloned()
        .collect_vec();
    if found.is_empty() && words.len() < parts.len() {
        found.push(Kinship::Numbered(words));
        found.extend(
            cut_code(name).map(|[start, ..]| Kinship::Coded(start.chars().take(3).collect())),
        );
    }
    for length in (1..=parts.len().min(3))
        .filter(|_| !found.contains(&Kinship::Times))
        .collect_vec()
    {
        found.push(Kinship::Start(parts[..length].to_vec()));
        found.push(Kinship::End(parts[parts.len() - length..].to_vec()));
    }
    found
}

impl Kinship {
    /// Names that are values need little from the cells. Names that share a word need them to agree.
    fn weigh(&self, count: usize, cells: Likeness) -> f64 {
        let written_alike = 0.4 + 0.6 * ramp(cells.loose, 0.3, 0.8);
        let strength = match self {
            Kinship::Times => 1.06 * written_alike,
            Kinship::Figures => 1.0 * written_alike,
            Kinship::Numbered(_) | Kinship::Answers => 0.95 * written_alike,
            Kinship::Coded(_) => 1.15 * written_alike,
            Kinship::Start(shared) | Kinship::End(shared) => {
                (0.62 + 0.08 * shared.len() as f64) * ramp(cells.overall(), 0.0, 0.85)
            }
        };
        strength * [0.52, 0.85, 0.92, 0.96].get(count - 2).unwrap_or(&1.0)
    }
}

pub(super) fn find(sample: &Sample<'_>) -> Vec<Flaw> {
    let runs = find_kindred_names(sample)
        .into_iter()
        .chain(find_like_cells(sample));
    let runs = runs.sorted_by(|(a, first), (b, second)| {
        (second.total_cmp(first)).then((a.start, a.end).cmp(&(b.start, b.end)))
    });
    let runs = runs.unique_by(|(run, _)| run.clone());
    runs.flat_map(|(run, evidence)| write_remedies(sample, run, evidence))
        .collect()
}

fn likeness_in(sample: &Sample<'_>, run: Range<usize>) -> Option<Likeness> {
    likeness(sample.columns[run].iter().map(|column| &column.mix))
}

fn find_kindred_names(sample: &Sample<'_>) -> Vec<(Range<usize>, f64)> {
    let mut members: HashMap<Kinship, Vec<usize>> = HashMap::default();
    for (at, column) in sample.columns.iter().enumerate() {
        for kinship in kinships(&column.name) {
            members.entry(kinship).or_default().push(at);
        }
    }
    let mut found = Vec::new();
    for (kinship, columns) in &members {
        for run in columns
            .chunk_by(|a, b| a + 1 == *b)
            .filter(|run| run.len() > 1)
        {
            let run = run[0]..run[run.len() - 1] + 1;
            let names = sample.columns[run.clone()]
                .iter()
                .map(|column| column.name.as_str());
            if matches!(kinship, Kinship::Coded(_)) && find_varying(names) != Some([true; 3]) {
                continue;
            }
            let unknown = Likeness {
                loose: 0.7,
                tight: 0.0,
                looks: 0.0,
            };
            let mut evidence = kinship.weigh(
                run.len(),
                likeness_in(sample, run.clone()).unwrap_or(unknown),
            );
            // Between columns that are no different, as quartiles between a minimum and a maximum, they are few of many.
            if *kinship != Kinship::Times
                && run.start > 1
                && [run.start - 1, run.end - 1]
                    .iter()
                    .all(|at| is_linked(sample, *at))
            {
                evidence *= 0.55;
            }
            // Bands end with a class such as “Don't know”. What follows years or numbers sums them up.
            let are_bands = *kinship == Kinship::Figures
                && run.clone().all(|at| {
                    let name = &sample.columns[at].name;
                    name.parse::<f64>().is_err() && time_variable(name).is_none()
                });
            let longer = extend(sample, &run).map(|run| {
                (
                    run,
                    evidence + if are_bands { 0.02 } else { -2.0 * SECOND_FORM },
                )
            });
            found.extend([(run, evidence)].into_iter().chain(longer));
        }
    }
    found
}

/// Whether the next column holds the same kind of thing as this one, and is no total.
fn is_linked(sample: &Sample<'_>, at: usize) -> bool {
    sample
        .columns
        .get(at + 1)
        .is_some_and(|next| !is_summary(&NameParts::of(&next.name)))
        && likeness_in(sample, at..at + 2).is_some_and(|cells| cells.tight > 0.6)
}

/// The run with the one or two columns that follow it, if they hold the same kind of thing.
fn extend(sample: &Sample<'_>, run: &Range<usize>) -> Option<Range<usize>> {
    let more = (run.end - 1..)
        .take_while(|at| is_linked(sample, *at))
        .count();
    (1..=2).contains(&more).then(|| run.start..run.end + more)
}

/// Where the names say nothing, as of school subjects or parties, only many like columns show it.
fn find_like_cells(sample: &Sample<'_>) -> Vec<(Range<usize>, f64)> {
    let is_candidate = |at: &usize| !is_summary(&NameParts::of(&sample.columns[*at].name));
    let columns = (1..sample.width()).filter(is_candidate).collect_vec();
    let links: [fn(Likeness) -> bool; 2] = [
        |cells| cells.tight > 0.5,
        |cells| cells.loose > 0.7 && cells.tight > 0.0,
    ];
    let runs = links.into_iter().flat_map(|are_alike| {
        columns.chunk_by(move |a, b| {
            a + 1 == *b && likeness_in(sample, *a..b + 1).is_none_or(are_alike)
        })
    });
    let weigh = |run: &[usize]| {
        let run = run[0]..run[run.len() - 1] + 1;
        let cells = likeness_in(sample, run.clone())?;
        let are_flags = sample.columns[run.clone()]
            .iter()
            .filter(|column| column.mix.is_flag())
            .count()
            * 2
            > run.len();
        let length = 0.42
            + 0.24 * ramp(run.len() as f64, 3.0, 6.0)
            + 0.12 * ramp(run.len() as f64, 6.0, 10.0);
        let breadth = 0.7 + 0.3 * ramp(run.len() as f64 / sample.width() as f64, 0.3, 0.75);
        let evidence =
            length * breadth * ramp(cells.overall(), 0.2, 0.92) * if are_flags { 0.8 } else { 1.0 };
        Some((run, evidence))
    };
    runs.filter(|run| run.len() > 2).filter_map(weigh).collect()
}

fn write_remedies(sample: &Sample<'_>, run: Range<usize>, evidence: f64) -> Vec<Flaw> {
    let columns = &sample.columns[run.clone()];
    let names = columns
        .iter()
        .map(|column| column.name.as_str())
        .collect_vec();
    let variable = names
        .iter()
        .map(|name| time_variable(name))
        .all_equal_value()
        .ok()
        .flatten();
    let name = sample.unused_name(variable.unwrap_or("name"));
    let decoding = decode_names(sample, &name, &names, variable.is_some());
    let blank = columns
        .iter()
        .map(|column| sample.height() - column.mix.cells)
        .sum();
    with_and_without_blanks(
        sample,
        (blank, run.len() * sample.height()),
        |skip_blanks| {
            let unpivot = Unpivot {
                columns: select(sample, &run),
                name: name.clone(),
                value: sample.unused_name("value"),
                skip_blanks,
            };
            Flaw {
                property: Property::NamedVariables,
                columns: run.clone(),
                evidence,
                remedy: format!(
                    "turn the columns from {} to {} into rows",
                    names[0],
                    names[names.len() - 1]
                ),
                steps: [vec![sample.step(unpivot)], decoding.clone()].concat(),
            }
        },
    )
}

/// A name that a program made up, such as `wk1` or `new_sp_m014`, as its start, letters and number.
fn cut_code(name: &str) -> Option<[&str; 3]> {
    let letters = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let (start, code) = letters.rsplit_once('_').unwrap_or(("", letters));
    let is_code = code == "X" || !code.is_empty() && code.chars().all(char::is_lowercase);
    (is_code && letters.len() < name.len()).then(|| [start, code, &name[letters.len()..]])
}

/// Which of those parts vary, if all the names are codes.
fn find_varying<'a>(names: impl Iterator<Item = &'a str>) -> Option<[bool; 3]> {
    let codes = names.map(cut_code).collect::<Option<Vec<_>>>()?;
    Some([0, 1, 2].map(|part| !codes.iter().map(|code| code[part]).all_equal()))
}

/// Reads the values out of codes, once they are in a column.
fn decode_names(sample: &Sample<'_>, column: &str, names: &[&str], are_times: bool) -> Vec<Step> {
    let extract = |(pattern, part): (&str, &str)| {
        sample.step(Extract {
            part: Piece::Pattern(pattern.to_owned()),
            column: column.to_owned(),
            name: sample.unused_name(&format!("{column}_{part}")),
            place: Place::Before(sample.unused_name("value")),
        })
    };
    match find_varying(names.iter().copied()) {
        Some([false, false, true]) if are_times => vec![sample.step(Convert {
            strip: true,
            ..Convert::new(column, Type::Integer)
        })],
        Some([true, true, true]) => CODE_PARTS.map(extract).into(),
        _ => Vec::new(),
    }
}
