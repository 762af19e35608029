//! Tries remedies with the real steps, and ranks the chains by what they gain.

use itertools::Itertools;
use reins_script::wording::capitalised;
use reins_script::{Script, Step};
use reins_table::Table;

use crate::measure::{Flaw, Measure, Property};
use crate::sample::{KnownShapes, Sample};

const MOST_OFFERS: usize = 3;
const MOST_COLUMNS: usize = 2_000;
/// How many flaws are tried as the first, second, third and fourth of a chain.
const BREADTH: [usize; 4] = [7, 2, 1, 1];
/// What a chain must gain by each further remedy.
const LINK_COST: f64 = 0.15;
/// Once a table is known to be untidy, an offer that gains this little may stand beside the best.
const LEAST_ALTERNATIVE: f64 = -0.15;

/// One way to make a table relational.
#[derive(Debug, Clone)]
pub struct Offer {
    /// Such as “Turn the columns from 2019 to 2024 into rows”.
    pub text: String,
    pub script: Script,
    /// What the script makes of the table's first rows.
    pub preview: Table,
}

#[derive(Clone, Default)]
struct Chain {
    remedies: Vec<String>,
    steps: Vec<Step>,
    last: Option<Property>,
    gain: f64,
    result: Table,
}

#[derive(Default)]
struct Search {
    known: KnownShapes,
    found: Vec<Chain>,
}

/// Up to three reshapings, the likeliest first. A relational table gets none.
pub fn offers(name: &str, table: &Table) -> Vec<Offer> {
    if table.height() == 0 || !(1..=MOST_COLUMNS).contains(&table.width()) {
        return Vec::new();
    }
    let mut search = Search::default();
    let sample = Sample::new(name, table, table.height(), &mut search.known);
    let measure = Measure::of(&sample);
    if measure.flaws.iter().any(|flaw| flaw.excess() > 0.0) {
        search.extend(&Chain::default(), &sample, &measure);
    }
    let mut chains = search.found;
    chains.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    let is_untidy = chains.first().is_some_and(|best| best.gain > 0.0);
    let offer = |chain: Chain| Offer {
        text: capitalised(&chain.remedies.join(", then ")),
        script: Script::new(chain.steps),
        preview: chain.result,
    };
    (chains.into_iter())
        .filter(|chain| is_untidy && chain.gain > LEAST_ALTERNATIVE)
        .unique_by(|chain| chain.remedies.clone())
        .take(MOST_OFFERS)
        .map(offer)
        .collect()
}

impl Search {
    fn extend(&mut self, chain: &Chain, sample: &Sample<'_>, measure: &Measure) {
        let (cost, least) = match chain.last {
            None => (0.0, LEAST_ALTERNATIVE),
            Some(_) => (LINK_COST, 0.0),
        };
        let is_open = |flaw: &&Flaw| Some(flaw.property) > chain.last && flaw.excess() > least;
        let breadth = BREADTH.get(chain.remedies.len()).copied().unwrap_or(0);
        let open = measure.flaws.iter().filter(is_open);
        for flaw in open.unique_by(|flaw| &flaw.remedy).take(breadth) {
            reins_table::interrupt::check();
            let Some(after) = sample.after(&flaw.steps, &mut self.known) else {
                continue;
            };
            let left = Measure::of(&after);
            let longer = Chain {
                remedies: [&chain.remedies[..], std::slice::from_ref(&flaw.remedy)].concat(),
                steps: [&chain.steps[..], &flaw.steps].concat(),
                last: Some(flaw.property),
                gain: chain.gain + measure.gain(flaw, &left) - cost,
                result: after.table.clone(),
            };
            self.extend(&longer, &after, &left);
            self.found.push(longer);
        }
    }
}
