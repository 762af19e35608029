//! Countries by name or ISO 3166 code. Nothing is guessed from a part of a name.

use std::sync::LazyLock;

use celes::Country;
use foldhash::HashMap;
use reins_script::Problem;
use reins_script::wording::without_accents;

/// Names that the libraries lack: short forms, former names, and countries' names for themselves.
const OTHER_NAMES: &str = "AE UAE; AT Österreich; BE België, Belgique; BR Brasil; \
    CD DRC, DR Congo, Democratic Republic of Congo, Congo Democratic Republic; \
    CG Republic of Congo; CH Schweiz, Suisse, Svizzera; CN PRC, 中国; CV Cape Verde; \
    CZ Czech Republic, Česko; DE Deutschland; DK Danmark; EE Eesti; ES España; FI Suomi; \
    GB UK, Britain, Wales, Northern Ireland; GR Ελλάδα; HR Hrvatska; HU Magyarország; \
    IE Éire, Republic of Ireland; IS Ísland; IT Italia; JP 日本; KR 대한민국; LA Lao PDR; LT Lietuva; \
    LV Latvija; MM Burma; MO Macau; NL Nederland; NO Norge; PL Polska; RU Россия; SE Sverige; \
    SI Slovenija; SK Slovensko, Slovak Republic; SZ Swaziland; TL East Timor; TR Turkey; \
    UA Україна";
/// Each could be either of two countries.
const AMBIGUOUS: [&str; 4] = ["congo", "korea", "virginislands", "macedonia"];

static BY_NAME: LazyLock<HashMap<String, Country>> = LazyLock::new(|| {
    let mut by_name = HashMap::default();
    for country in Country::get_countries() {
        by_name.extend([name(&country), country.long_name].map(|name| (key(name), country)));
    }
    for (code, names) in OTHER_NAMES
        .split("; ")
        .filter_map(|line| line.split_once(' '))
    {
        if let Ok(country) = Country::from_alpha2(code) {
            by_name.extend(names.split(", ").map(|name| (key(name), country)));
        }
    }
    by_name
});

fn key(name: &str) -> String {
    let name = without_accents(name).to_lowercase().replace('&', " and ");
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let spelt_out = words.map(|word| match word {
        "the" => "",
        "st" => "saint",
        "rep" => "republic",
        "dem" => "democratic",
        word => word,
    });
    spelt_out.collect()
}

pub(super) fn find(text: &str) -> Option<Country> {
    // N/A is not Namibia, though NA is.
    if text.contains('/') || text.eq_ignore_ascii_case("n.a.") {
        return None;
    }
    let look_up = |key: String| {
        if AMBIGUOUS.contains(&key.as_str()) {
            return None;
        }
        BY_NAME.get(&key).copied().or_else(|| key.parse().ok())
    };
    // As in “Korea, Republic of” and “Bolivia (Plurinational State of)”.
    let turned = || text.split_once([',', '(']).map(|(a, b)| format!("{b} {a}"));
    look_up(key(text)).or_else(|| look_up(key(&turned()?)))
}

pub(super) fn require(text: &str) -> Result<Country, Problem> {
    find(text).ok_or_else(|| {
        super::bad_step(format!(
            "“{text}” is no known country. Give its name, or a code such as GB."
        ))
    })
}

/// Its everyday name in English.
pub(super) fn name(country: &Country) -> &'static str {
    country_emoji::code_to_name(country.alpha2).unwrap_or(country.long_name)
}
