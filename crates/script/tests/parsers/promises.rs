//! What each parser promises of any text at all. The fuzz targets call these too.

use reins_script::formula::Context;
use reins_script::sentence::complete;
use reins_script::{Catalog, Check, Formula, Schema, Script, Step, Type};

fn catalog() -> Catalog {
    let columns = [
        ("a", Type::Integer),
        ("b", Type::Text),
        ("c", Type::Date),
        ("d", Type::Decimal),
    ];
    let schema = Schema::new(columns.map(|(name, kind)| (name, Some(kind))));
    Catalog::new(["t", "u"].map(|name| (name.to_owned(), schema.clone())))
}

/// Once written, a formula can be read again, and is then written the same.
pub fn formula(text: &str) {
    let Ok(formula) = text.parse::<Formula>() else {
        return;
    };
    let written = formula.to_string();
    let again = written.parse::<Formula>().map(|again| again.to_string());
    assert_eq!(again.as_ref(), Ok(&written), "{text}");
    let schema = &catalog().tables[0].1;
    formula.resolve(Context { table: "t", schema }).ok();
}

pub fn sentence(text: &str) {
    complete(text, &catalog());
    let steps = Step::parse(text).into_iter().collect();
    let checks = Check::parse(text).into_iter().collect();
    saved(&Script {
        steps,
        checks,
        ..Script::default()
    });
}

pub fn file(text: &str) {
    if let Ok(script) = Script::from_toml(text) {
        saved(&script);
    }
}

/// A script that was read can be checked, and once saved it opens as the same sentences.
fn saved(script: &Script) {
    script.follow(&catalog());
    script
        .checks
        .iter()
        .for_each(|check| drop(check.sentence()));
    if let Ok(file) = script.to_toml() {
        let again = Script::from_toml(&file).map(|again| again.sentences());
        assert_eq!(again, Ok(script.sentences()), "{file}");
    }
}
