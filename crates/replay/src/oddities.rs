//! Asks about what reading found in a file and the script has not met: totals, cut rows and the like.

use reins_formats::read::{Notice, Offer, ReadOptions};
use reins_script::{Input, Oddity, Problem};

use crate::files::{Files, Part};
use crate::needs::Needs;
use crate::question::{Ask, Decisions, Doubt};

/// These make a wrong result of nearly any script, whatever it was made on.
const GRAVE: [Oddity; 2] = [Oddity::Totals, Oddity::SwallowedRows];

fn is_new(input: &Input, needs: &Needs, oddity: Oddity, rows: usize) -> bool {
    if oddity == Oddity::WrongTotal {
        // A script that leaves out the totals of one file has a check for them.
        return input.several || !input.reading.contains_key("drop_totals");
    }
    let Some(layout) = &input.layout else {
        return GRAVE.contains(&oddity) && !input.columns.is_empty();
    };
    let before = layout.oddities.get(&oddity).copied().unwrap_or(0);
    match oddity {
        Oddity::RowsLeftOut | Oddity::Repairs => false,
        Oddity::BeyondRange => rows != before,
        Oddity::RowsBelow | Oddity::Labels => rows > before,
        // A customer called Total is no reason to count a real one.
        Oddity::Totals if needs.counts_totals => rows > before,
        _ => before == 0,
    }
}

/// The range with its end moved, so that as many rows stay below it as did before.
fn moved_range(input: &Input, part: &Part, rows: usize) -> Option<Offer> {
    let before = *input.layout.as_ref()?.oddities.get(&Oddity::BeyondRange)?;
    let range = part.found.options.range.as_deref()?.trim();
    let start = range.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let end = (range[start.len()..].parse::<usize>().ok()? + rows).checked_sub(before)?;
    let range = format!("{start}{end}");
    Some(Offer {
        text: format!("Read {range}, which leaves out as many rows as before"),
        options: ReadOptions {
            range: Some(range),
            ..part.found.options.clone()
        },
    })
}

/// The other reading that the person chose, if any.
fn choose_reading(
    input: &mut Input,
    part: &Part,
    notice: &Notice,
    (oddity, rows): (Oddity, usize),
    decisions: &mut Decisions,
) -> Option<ReadOptions> {
    let moved = moved_range(input, part, rows).filter(|_| oddity == Oddity::BeyondRange);
    let offers = [
        ("move the range", moved),
        ("read otherwise", notice.offer.clone()),
    ];
    let offers: Vec<(&str, Offer)> = (offers.into_iter())
        .filter_map(|(id, offer)| Some((id, offer?)))
        .collect();
    let ask = if offers.is_empty() {
        Ask::Always
    } else {
        Ask::IfItMatters
    };
    let mut doubt = Doubt::new(ask, oddity.name(), format!("{}: {notice}", part.label()));
    let as_it_is = |doubt: Doubt| doubt.choice("go on", "Go on with the table as it was read");
    let is_offer_likelier = GRAVE.contains(&oddity) || oddity == Oddity::BeyondRange;
    if !is_offer_likelier {
        doubt = as_it_is(doubt);
    }
    for (id, offer) in &offers {
        doubt = doubt.lasting(id, &offer.text);
    }
    let chosen = decisions.decide(
        input,
        if is_offer_likelier {
            as_it_is(doubt)
        } else {
            doubt
        },
    );
    let offer = offers.into_iter().find(|(id, _)| *id == chosen);
    offer.map(|(_, offer)| offer.options)
}

/// The part, read again in whichever way each new oddity is settled.
pub(crate) fn settle_oddities(
    input: &mut Input,
    mut part: Part,
    files: &Files,
    needs: &Needs,
    decisions: &mut Decisions,
) -> Result<Part, Problem> {
    let mut settled = Vec::new();
    loop {
        let next = part.found.notices.iter().find_map(|notice| {
            let (oddity, rows) = notice.oddity?;
            let is_open = !settled.contains(&oddity) && is_new(input, needs, oddity, rows);
            is_open.then_some((notice, (oddity, rows)))
        });
        let Some((notice, oddity)) = next else {
            return Ok(part);
        };
        settled.push(oddity.0);
        if let Some(options) = choose_reading(input, &part, notice, oddity, decisions) {
            let name = part.found.name;
            part = files.read(part.source, &options)?.swap_remove(0);
            part.found.name = name;
        }
    }
}

/// A step that goes by the position of rows may have been meant for a total that is now missing.
pub(crate) fn doubt_missing_totals(input: &mut Input, part: &Part, decisions: &mut Decisions) {
    let had_totals =
        (input.layout.as_ref()).is_some_and(|l| l.oddities.contains_key(&Oddity::Totals));
    let is_total = |notice: &Notice| matches!(notice.oddity, Some((Oddity::Totals, _)));
    if had_totals && !part.found.notices.iter().any(is_total) {
        let text = format!(
            "{} has no row of totals. The script was made on a file that had one, and picks rows by their position.",
            part.label()
        );
        let doubt = Doubt::of_lack("no totals", text).choice("go on", "Go on");
        decisions.decide(input, doubt);
    }
}
