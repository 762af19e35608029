//! How far a table is from a relation.

use std::ops::Range;

use reins_script::Step;

use crate::flaws;
use crate::sample::Sample;

/// Tidy tables show this much evidence of a flaw by chance.
pub(crate) const CHANCE: f64 = 0.5;

/// What is true of a relation. A chain of remedies restores them in this order, each at most once:
/// two that multiply rows in the same way would pair values that have nothing to do with each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Property {
    /// A column holds one kind of thing, whatever the row.
    UniformColumns,
    /// Every row is a record.
    OnlyRecords,
    /// A record is whole without the rows above it.
    WholeRecords,
    /// A cell holds one value.
    SingleValues,
    /// A variable has one column, and no name is a value.
    NamedVariables,
}

/// A way in which some columns may lack a property, and the steps that would give it to them.
/// Flaws of one property that share a column are rival accounts of the same thing.
pub(crate) struct Flaw {
    pub property: Property,
    pub columns: Range<usize>,
    /// From 0 for none to about 1 for certain.
    pub evidence: f64,
    /// An instruction, starting with a small letter.
    pub remedy: String,
    pub steps: Vec<Step>,
}

impl Flaw {
    pub fn excess(&self) -> f64 {
        self.evidence - CHANCE
    }
}

/// A table's flaws, the surest first.
pub(crate) struct Measure {
    pub flaws: Vec<Flaw>,
    /// For each property, the evidence against it beyond chance. A relation has none.
    lack: [f64; Property::NamedVariables as usize + 1],
}

impl Measure {
    pub fn of(sample: &Sample<'_>) -> Measure {
        let mut flaws = flaws::find(sample);
        flaws.sort_by(|a, b| b.evidence.total_cmp(&a.evidence));
        let mut measure = Measure {
            flaws: Vec::new(),
            lack: Default::default(),
        };
        let mut counted: Vec<&Flaw> = Vec::new();
        for flaw in flaws.iter().filter(|flaw| flaw.excess() > 0.0) {
            let is_rival = |other: &&Flaw| {
                let (own, theirs) = (&flaw.columns, &other.columns);
                other.property == flaw.property && own.start < theirs.end && theirs.start < own.end
            };
            if !counted.iter().any(is_rival) {
                measure.lack[flaw.property as usize] += flaw.excess();
                counted.push(flaw);
            }
        }
        Measure { flaws, ..measure }
    }

    /// How much nearer to a relation a flaw's remedy brought the table. It earns no more than the
    /// evidence for it and nothing for other flaws that it hides, and pays for those that it brings.
    pub fn gain(&self, mended: &Flaw, after: &Measure) -> f64 {
        let of = |(property, (before, after)): (usize, (&f64, &f64))| {
            let (drop, most) = (before - after, mended.excess());
            match property == mended.property as usize {
                // A remedy that leaves some of its own flaw has still gone part of the way.
                true => f64::midpoint(most, most.min(drop)),
                false => drop.min(0.0),
            }
        };
        self.lack.iter().zip(&after.lack).enumerate().map(of).sum()
    }
}
