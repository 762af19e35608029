//! Units of measure, from the table in `units.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rust_decimal::Decimal;
use serde::Deserialize;

/// What a unit measures. Only units of one quantity convert into each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quantity {
    Time,
    Data,
    Length,
    Weight,
    Volume,
    Area,
    Speed,
    Energy,
    Pressure,
    Angle,
}

/// The ratio of two sizes of one quantity converts between their units.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unit {
    pub quantity: Quantity,
    pub size: Decimal,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Section {
    conversions: Vec<(String, String)>,
    units: BTreeMap<String, Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    size: String,
    #[serde(default)]
    words: String,
}

static TABLE: LazyLock<BTreeMap<Quantity, Section>> =
    LazyLock::new(|| toml::from_str(include_str!("units.toml")).expect("the table is valid"));

impl Entry {
    fn size(&self) -> Decimal {
        self.size.parse().expect("a size is a number")
    }
}

/// The unit that a word names. The word is singular and in lower case.
pub fn named(word: &str) -> Option<Unit> {
    let is_named = |entry: &&Entry| entry.words.split_whitespace().any(|own| own == word);
    TABLE.iter().find_map(|(quantity, section)| {
        Some(Unit {
            quantity: *quantity,
            size: section.units.values().find(is_named)?.size(),
        })
    })
}

/// The factors of the conversions that people often make, each quantity's together.
pub fn common_factors() -> impl Iterator<Item = (Quantity, Decimal)> {
    TABLE.iter().flat_map(|(quantity, section)| {
        section.conversions.iter().map(move |(from, to)| {
            let factor = section.units[from].size() / section.units[to].size();
            (*quantity, factor.normalize())
        })
    })
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn sizes_give_the_known_factors() {
        let known = "60 3600 24 7 12 52 365 1440 86400 1024 1048576 1073741824 2.54 25.4 0.0254 \
            0.3048 30.48 0.9144 1.609344 1609.344 1.852 3 36 1760 5280 0.0003048 \
            0.45359237 453.59237 28.349523125 0.028349523125 16 14 6.35029318 \
            3.785411784 4.54609 29.5735295625 0.0295735295625 0.09290304 9 4046.8564224 \
            0.40468564224 2.589988110336 0.44704 3.6 4.184 6.894757293 57.29577951308232";
        assert_eq!(common_factors().map(|(_, factor)| factor).join(" "), known);
    }

    #[test]
    fn each_word_names_one_unit() {
        let entries = TABLE.values().flat_map(|section| section.units.values());
        for entry in entries {
            for word in entry.words.split_whitespace() {
                assert_eq!(named(word).map(|unit| unit.size), Some(entry.size()));
            }
        }
        assert_eq!(named(""), None);
    }
}
