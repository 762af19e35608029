//! Units of measure, currencies and periods, from the table in `units.toml`.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::LazyLock;

use compact_str::CompactString;
use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
    Power,
    Temperature,
    Share,
    Count,
    Number,
    Period,
    Money,
}

/// One unit of the table. It is stored as its symbol.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Unit(u16);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Section {
    #[serde(default)]
    conversions: Vec<(String, String)>,
    #[serde(default)]
    others: String,
    units: BTreeMap<String, Entry>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    size: Option<String>,
    signs: String,
    words: String,
    point: bool,
}

struct Definition {
    quantity: Quantity,
    size: Option<Decimal>,
    entry: Entry,
}

static TABLE: LazyLock<BTreeMap<Quantity, Section>> =
    LazyLock::new(|| toml::from_str(include_str!("units.toml")).expect("the table is valid"));

static DEFINITIONS: LazyLock<Vec<Definition>> = LazyLock::new(|| {
    let of_section = |(quantity, section): (&Quantity, &'static Section)| {
        let others = section.others.split_whitespace().map(|sign| Entry {
            signs: sign.to_owned(),
            ..Entry::default()
        });
        let quantity = *quantity;
        let entries = section.units.values().cloned().chain(others);
        entries.map(move |entry| Definition {
            quantity,
            size: entry.size(),
            entry,
        })
    };
    TABLE.iter().flat_map(of_section).collect()
});

static BY_SIGN: LazyLock<HashMap<String, Unit>> = LazyLock::new(|| {
    let spelt = |unit: Unit| unit.spellings().map(move |sign| (sign, unit));
    Unit::all().flat_map(spelt).collect()
});

impl Entry {
    fn size(&self) -> Option<Decimal> {
        Some(self.size.as_ref()?.parse().expect("a size is a number"))
    }
}

macro_rules! known_units {
    ($($(#[$about:meta])* $name:ident $symbol:literal,)*) => {
        impl Unit {
            $($(#[$about])*
            pub fn $name() -> Unit {
                static UNIT: LazyLock<Unit> = LazyLock::new(|| BY_SIGN[$symbol]);
                *UNIT
            })*
        }
    };
}

known_units! {
    /// For numbers with signs or scales, and no unit.
    number "number",
    /// For numbers that are taken as they stand, whatever their units.
    anything "anything",
    /// Its values are fractions, and a bare number is so many hundredths.
    percent "%",
    /// Like `percent`, and a bare number is the fraction itself.
    fraction "fraction",
    /// Its values are hours, written as `27:15`.
    duration "h:mm",
    /// Like `duration`, where `27:15` is minutes and seconds.
    short_duration "m:ss",
    /// The smallest part of a duration.
    second "s",
    /// What `m` means beside hours.
    minute "min",
    /// What `m` means by itself.
    metre "m",
    /// What a date counts in.
    day "days",
    /// Half a year, as a period.
    half_year "YYYY-Hn",
    /// A period, whose value is its first day.
    quarter "YYYY-Qn",
    /// A period, whose value is its first day.
    month "YYYY-MM",
    /// An ISO week, whose value is its Monday.
    week "YYYY-Wnn",
}

impl Unit {
    /// Every unit of the table.
    pub fn all() -> impl Iterator<Item = Unit> {
        (0..DEFINITIONS.len() as u16).map(Unit)
    }

    /// The unit that a cell spells this way. Spaces and points do not count.
    pub fn spelt(text: &str) -> Option<Unit> {
        let is_kept = |letter: &char| !letter.is_whitespace() && *letter != '.';
        let sign: CompactString = text.chars().filter(is_kept).collect();
        let in_any_case = || BY_SIGN.get(sign.to_lowercase().as_str());
        let found = BY_SIGN.get(sign.as_str());
        found
            .or_else(|| in_any_case().filter(|_| sign.len() > 1))
            .copied()
    }

    /// Every way that a cell may spell it.
    pub fn spellings(self) -> impl Iterator<Item = String> {
        let entry = &self.definition().entry;
        let words = entry.words.split_whitespace();
        let plurals = words.clone().filter(|word| word.len() > 1);
        let singulars = entry.signs.split_whitespace().chain(words);
        (singulars.map(str::to_owned)).chain(plurals.map(|word| format!("{word}s")))
    }

    fn definition(self) -> &'static Definition {
        &DEFINITIONS[usize::from(self.0)]
    }

    /// Such as `kg` or `€`.
    pub fn symbol(self) -> &'static str {
        let signs = &self.definition().entry.signs;
        signs.split_whitespace().next().unwrap_or_default()
    }

    /// What it measures.
    pub fn quantity(self) -> Quantity {
        self.definition().quantity
    }

    /// In its quantity's unit of size 1. A currency has none.
    pub fn size(self) -> Option<Decimal> {
        self.definition().size
    }

    /// Whether it is a currency whose users write a decimal point.
    pub fn has_decimal_point(self) -> bool {
        self.definition().entry.point
    }

    /// Whether it is a length of time written with colons.
    pub fn is_duration(self) -> bool {
        self == Unit::duration() || self == Unit::short_duration()
    }

    /// Whether its values would be misread without it, so that a computed cell is written in it.
    pub fn is_written(self) -> bool {
        self.is_duration() || matches!(self.quantity(), Quantity::Share | Quantity::Period)
    }

    /// So much of this unit in another, if they convert.
    pub fn convert(self, number: Decimal, to: Unit) -> Option<Decimal> {
        if self == to {
            return Some(number);
        }
        let (own, other) =
            (self.size().zip(to.size())).filter(|_| self.quantity() == to.quantity())?;
        Some(number.checked_mul(own)?.checked_div(other)?.normalize())
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.symbol())
    }
}

impl fmt::Debug for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.symbol())
    }
}

impl Serialize for Unit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Unit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Unit, D::Error> {
        let sign = String::deserialize(deserializer)?;
        let unknown = || format!("“{sign}” is not a unit or a currency that Reins knows");
        Unit::spelt(&sign).ok_or_else(|| serde::de::Error::custom(unknown()))
    }
}

/// The unit that a word of a request names. The word is singular and in lower case.
pub fn named(word: &str) -> Option<Unit> {
    Unit::all().find(|unit| {
        let mut words = unit.definition().entry.words.split_whitespace();
        words.any(|own| own == word)
    })
}

/// The factors of the conversions that people often make, each quantity's together.
pub fn common_factors() -> impl Iterator<Item = (Quantity, Decimal)> {
    TABLE.iter().flat_map(|(quantity, section)| {
        section.conversions.iter().filter_map(move |(from, to)| {
            let factor = section.units[from].size()? / section.units[to].size()?;
            Some((*quantity, factor.normalize()))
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
    fn each_spelling_names_one_unit() {
        for unit in Unit::all() {
            for sign in unit.spellings() {
                assert_eq!(Unit::spelt(&sign), Some(unit), "{sign}");
            }
        }
        assert_eq!(named(""), None);
    }
}
