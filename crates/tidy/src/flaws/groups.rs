//! Groups of columns that repeat: item 1, price 1, item 2, price 2.

use std::ops::Range;

use itertools::Itertools;
use reins_script::steps::{ColumnGroup, UnpivotGroups};
use reins_script::wording::{listed, unused};
use reins_script::{Columns, NameParts};

use super::{ramp, select, share, with_and_without_blanks};
use crate::headers::{is_counter, is_unnamed, is_value, time_variable};
use crate::measure::{Flaw, Property};
use crate::sample::{Sample, SampledColumn};
use crate::shape::{Likeness, likeness};

/// Where in a name the label of its group may be. The rest is its stem.
#[derive(Clone, Copy)]
enum LabelAt {
    Start(usize),
    End(usize),
    AfterStem(usize),
    BeforeStem(usize),
    FirstNumber,
    LastNumber,
}

impl LabelAt {
    fn all() -> impl Iterator<Item = LabelAt> {
        use LabelAt::*;
        let sized = (1..=4).flat_map(|length| {
            [
                End(length),
                Start(length),
                AfterStem(length),
                BeforeStem(length),
            ]
        });
        sized.chain([FirstNumber, LastNumber])
    }

    fn find(self, parts: &[String]) -> Option<Range<usize>> {
        let (count, mut numbers) = (parts.len(), parts.iter().positions(|part| is_counter(part)));
        let label = match self {
            LabelAt::Start(length) => 0..length,
            LabelAt::End(length) => count.checked_sub(length)?..count,
            LabelAt::AfterStem(length) => length..count,
            LabelAt::BeforeStem(length) => 0..count.checked_sub(length)?,
            LabelAt::FirstNumber => numbers.next().map(|at| at..at + 1)?,
            LabelAt::LastNumber => numbers.next_back().map(|at| at..at + 1)?,
        };
        (!label.is_empty() && label.len() < count).then_some(label)
    }
}

/// A column's name, read as a stem and a label.
struct Member {
    column: usize,
    stem: Vec<String>,
    label: Vec<String>,
    written_stem: String,
}

pub(super) fn find(sample: &Sample<'_>) -> Vec<Flaw> {
    let names = sample
        .columns
        .iter()
        .map(|column| NameParts::of(&column.name))
        .collect_vec();
    let readings = LabelAt::all().map(|label_at| read_names(&names, label_at));
    let readings = readings
        .filter(|(columns, _)| !columns.is_empty())
        .unique()
        .collect_vec();
    let most = readings
        .iter()
        .map(|(columns, _)| columns.len())
        .max()
        .unwrap_or(0);
    let weighed = readings
        .iter()
        .filter_map(|(columns, stems)| weigh(sample, columns, stems, share(columns.len(), most)));
    weighed.flatten().collect()
}

/// The columns whose stem and label both recur, and those stems.
fn read_names(names: &[NameParts<'_>], label_at: LabelAt) -> (Vec<usize>, Vec<String>) {
    let read = |(column, name): (usize, &NameParts<'_>), label: Range<usize>| {
        let (before, after) = (0..label.start, label.end..name.parts.len());
        let written = [name.text(before.clone()), name.text(after.clone())];
        Member {
            column,
            stem: [&name.parts[before], &name.parts[after]].concat(),
            label: name.parts[label].to_vec(),
            written_stem: written.iter().filter(|text| !text.is_empty()).join(" "),
        }
    };
    let named = || {
        names
            .iter()
            .enumerate()
            .filter(|(_, name)| !is_unnamed(name))
    };
    let mut members = named()
        .filter_map(|name| Some(read(name, label_at.find(&name.1.parts)?)))
        .collect_vec();
    // Where a header repeats, its first column has no number.
    let numbered = members
        .iter()
        .filter(|member| member.label.iter().all(|part| is_counter(part)));
    let stems = numbered.map(|member| member.stem.clone()).counts();
    let bare = named()
        .filter(|(_, name)| stems.contains_key(&name.parts))
        .map(|name| read(name, 0..0))
        .collect_vec();
    members.retain(|member| bare.iter().all(|bare| bare.column != member.column));
    members.extend(bare);
    loop {
        let stems = members.iter().map(|member| member.stem.clone()).counts();
        let labels = members.iter().map(|member| member.label.clone()).counts();
        let before = members.len();
        members.retain(|member| stems[&member.stem] > 1 && labels[&member.label] > 1);
        if members.len() == before {
            break;
        }
    }
    members.sort_by_key(|member| member.column);
    let stems = members.iter().unique_by(|member| &member.stem);
    let stems = stems.map(|member| member.written_stem.clone()).collect();
    (members.iter().map(|member| member.column).collect(), stems)
}

/// The columns of one stem should be alike, those of one group unlike, and the labels values.
/// `reach` is how many columns this reading explains, as a share of the most that any does.
fn weigh(
    sample: &Sample<'_>,
    columns: &[usize],
    stems: &[String],
    reach: f64,
) -> Option<Vec<Flaw>> {
    let names = columns
        .iter()
        .map(|at| sample.columns[*at].name.clone())
        .collect_vec();
    let fullness = |groups: usize| share(columns.len(), groups * stems.len());
    let groups = ColumnGroup::arrange(&names, stems)
        .ok()
        .filter(|groups| fullness(groups.len()) > 0.6)?;
    let column =
        |name: &Option<String>| Some(&sample.columns[sample.table.position(name.as_ref()?)?]);
    let grid = groups
        .iter()
        .map(|group| group.columns.iter().map(column).collect_vec())
        .collect_vec();
    let down = (0..stems.len())
        .filter_map(|stem| likeness(grid.iter().filter_map(|group| Some(&group[stem]?.mix))));
    let across = grid
        .iter()
        .filter_map(|group| likeness(group.iter().flatten().map(|column| &column.mix)));
    let (down, across) = (Likeness::mean(down)?, Likeness::mean(across)?);
    let counts = |text: &str| {
        is_value(text)
            || NameParts::of(text).parts.last().is_none_or(|part| {
                is_counter(part) || part.len() == 1 && part.starts_with(char::is_alphabetic)
            })
    };
    let labels = share(
        groups.iter().filter(|group| counts(&group.label)).count(),
        groups.len(),
    );
    let valued_stems = share(
        stems.iter().filter(|stem| is_value(stem)).count(),
        stems.len(),
    );
    let evidence = (0.3
        + 0.45 * labels
        + 0.2 * ((down.overall() - across.overall()) / 0.3).clamp(-1.0, 1.0)
        + 0.1 * ramp(groups.len() as f64, 2.0, 4.0)
        + 0.15 * ramp(columns.len() as f64, 4.0, 10.0)
        - 0.5 * valued_stems)
        .min(1.1)
        * f64::midpoint(1.0, reach)
        * (0.4 + 0.6 * ramp(down.loose, 0.3, 0.75))
        * (0.5 + 0.5 * ramp(fullness(groups.len()), 0.6, 0.95));
    let span = columns[0]..columns[columns.len() - 1] + 1;
    let variable = groups
        .iter()
        .map(|group| time_variable(&group.label))
        .all_equal_value()
        .ok()
        .flatten();
    let name = unused(&sample.unused_name(variable.unwrap_or("group")), |name| {
        stems.iter().any(|stem| stem == name)
    });
    let is_empty = |(group, row): &(&Vec<_>, usize)| {
        group
            .iter()
            .flatten()
            .all(|column: &&SampledColumn| column.is_blank[*row])
    };
    let blank = grid
        .iter()
        .cartesian_product(0..sample.height())
        .filter(is_empty)
        .count();
    Some(with_and_without_blanks(
        sample,
        (blank, groups.len() * sample.height()),
        |skip_blanks| Flaw {
            property: Property::NamedVariables,
            columns: span.clone(),
            evidence,
            remedy: format!("make a row for each group of {}", listed(stems)),
            steps: vec![sample.step(UnpivotGroups {
                columns: match span.len() == columns.len() {
                    true => select(sample, &span),
                    false => Columns::named(&names),
                },
                stems: stems.to_vec(),
                name: name.clone(),
                skip_blanks,
            })],
        },
    ))
}
