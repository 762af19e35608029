//! The layouts that people make for the eye. Each file weighs the evidence for one, and writes its remedy.

mod groups;
mod headings;
mod labels;
mod lists;
mod sideways;
mod stacked;
mod wide;

use std::ops::Range;

use reins_script::Columns;

pub use lists::find_separator;

use crate::measure::Flaw;
use crate::sample::Sample;

/// How much less likely a remedy's second form is than its first.
const SECOND_FORM: f64 = 0.12;
/// Up to this many columns are named in a sentence as those that stay.
const MOST_NAMED: usize = 6;

pub(crate) fn find(sample: &Sample<'_>) -> Vec<Flaw> {
    let finders = [
        sideways::find,
        stacked::find,
        headings::find,
        labels::find,
        lists::find,
        groups::find,
        wide::find,
    ];
    finders.iter().flat_map(|find| find(sample)).collect()
}

/// 0 up to `low`, 1 from `high`, and a straight line between.
fn ramp(value: f64, low: f64, high: f64) -> f64 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

/// The evidence that cells belong together in some other way than by their column, from how much
/// purer that makes them. Sizes alone, as of large and small countries, stay near chance.
fn weigh_purity(gained: f64) -> f64 {
    (0.3 + 1.5 * gained).min(1.1)
}

/// Columns that reach the table's end are selected so that next year's column is among them.
fn select(sample: &Sample<'_>, columns: &Range<usize>) -> Columns {
    let name = |at: usize| sample.columns[at].name.clone();
    match columns.start {
        0 if columns.end == sample.width() => Columns::All,
        1..=MOST_NAMED if columns.end == sample.width() => {
            Columns::Except((0..columns.start).map(name).collect())
        }
        _ => Columns::Range {
            from: name(columns.start),
            to: name(columns.end - 1),
        },
    }
}

/// A flaw whose remedy makes rows, once keeping those that are `blank` and once leaving them out.
/// Keeping them loses nothing, and so comes first unless thousands would bury the rest.
fn with_and_without_blanks(
    sample: &Sample<'_>,
    (blank, made): (usize, usize),
    flaw: impl Fn(bool) -> Flaw,
) -> Vec<Flaw> {
    let in_whole = blank * sample.whole_height / sample.height();
    let are_burying = share(blank, made) > 0.7 && in_whole > 5_000;
    let form = |skip_blanks: bool| {
        let mut flaw = flaw(skip_blanks);
        if skip_blanks {
            flaw.remedy.push_str(", without blanks");
        }
        if skip_blanks != are_burying {
            flaw.evidence -= SECOND_FORM;
        }
        flaw
    };
    let forms = [false]
        .into_iter()
        .chain((share(blank, made) > 0.1).then_some(true));
    forms.map(form).collect()
}
