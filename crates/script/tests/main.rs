use insta::assert_snapshot;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use reins_script::sentence::{FieldKind, FormField, complete, forms};
use reins_script::{Catalog, Formula, Function, Schema, Script, Step, Type};
use serde_json::{Value as Json, json};

mod parsers;

fn name() -> BoxedStrategy<String> {
    let words = [
        "and",
        "every",
        "column",
        "columns",
        "in",
        "of",
        "to",
        "is",
        "not",
        "blank",
        "rows",
        "the",
        "a",
        "as",
        "into",
        "where",
        "contains",
        "from",
        "only",
        "descending",
        "matches",
        "on",
        "with",
        "1e5",
        "2024",
        "SUM",
    ];
    prop_oneof![
        prop::sample::select(words.to_vec()).prop_map(str::to_owned),
        "[a-cé_]{1,4}",
        r#"[a \]\["'“”,.;:%()\\\n*$-]{1,6}"#
    ]
    .boxed()
}

fn formula() -> BoxedStrategy<Formula> {
    let leaf = prop_oneof![
        name().prop_map(Formula::Column),
        name().prop_map(|text| Formula::value(text.as_str())),
        (-99i64..99).prop_map(Formula::value),
        Just(Formula::BLANK),
        Just("-1.50".parse().unwrap())
    ];
    let functions = [
        (Function::Add, 2),
        (Function::Subtract, 2),
        (Function::Multiply, 2),
        (Function::Caret, 2),
        (Function::Ampersand, 2),
        (Function::Equal, 2),
        (Function::NotEqual, 2),
        (Function::LessOrEqual, 2),
        (Function::And, 2),
        (Function::Or, 3),
        (Function::Not, 1),
        (Function::Negate, 1),
        (Function::IsBlank, 1),
        (Function::In, 3),
        (Function::Between, 3),
        (Function::Lacks, 2),
        (Function::If, 3),
        (Function::Row, 0),
    ];
    let call = move |inner| {
        (
            prop::sample::select(functions.to_vec()),
            prop::collection::vec(inner, 3),
        )
            .prop_map(|((function, count), arguments): (_, Vec<Formula>)| {
                Formula::call(function, arguments.into_iter().take(count))
            })
    };
    leaf.prop_recursive(3, 12, 3, call).boxed()
}

fn field(field: &FormField) -> BoxedStrategy<Json> {
    match field.kind {
        FieldKind::Count => (1..100).prop_map(Json::from).boxed(),
        FieldKind::Number => (1..100).prop_map(|n| json!(f64::from(n) / 8.0)).boxed(),
        FieldKind::Amount => "[1-9]%?".prop_map(Json::from).boxed(),
        FieldKind::Formula | FieldKind::Condition => {
            formula().prop_map(|formula| json!(formula)).boxed()
        }
        FieldKind::Flag => any::<bool>().prop_map(Json::from).boxed(),
        FieldKind::Items => prop::collection::vec(filled(&field.fields), 1..4)
            .prop_map(Json::from)
            .boxed(),
        FieldKind::Choice | FieldKind::Columns => {
            prop::strategy::Union::new(field.choices.iter().map(|choice| {
                let (tag, bare) = (choice.value.clone(), choice.fields.is_empty());
                filled(&choice.fields).prop_map(move |held| {
                    if bare {
                        json!(tag)
                    } else if tag.is_empty() {
                        held
                    } else {
                        json!({ &tag: held })
                    }
                })
            }))
            .boxed()
        }
        _ => name().prop_map(Json::from).boxed(),
    }
}

fn filled(fields: &[FormField]) -> BoxedStrategy<Json> {
    if let [only] = fields
        && only.name.is_empty()
    {
        return field(only);
    }
    let entry = |one: &FormField| {
        let (name, optional) = (one.name.clone(), one.optional);
        (field(one), any::<bool>()).prop_map(move |(value, left_out)| {
            (!(optional && left_out)).then(|| (name.clone(), value))
        })
    };
    fields
        .iter()
        .map(entry)
        .collect::<Vec<_>>()
        .prop_map(|entries| Json::Object(entries.into_iter().flatten().collect()))
        .boxed()
}

fn step() -> impl Strategy<Value = Step> {
    prop::strategy::Union::new(forms().into_iter().map(|form| {
        filled(&form.fields).prop_map(move |mut json| {
            json["op"] = json!(form.op);
            if let Some(unit) = json.pointer_mut("/meaning/unit") {
                *unit = json!("kg");
            }
            Step::from_json(json.clone()).unwrap_or_else(|problem| panic!("{json}: {problem}"))
        })
    }))
}

fn catalog() -> Catalog {
    Catalog::new([(
        "sales".to_owned(),
        Schema::new([
            ("price", Some(Type::Decimal)),
            ("Item name", Some(Type::Text)),
        ]),
    )])
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_formula_reads_back(formula in formula()) {
        prop_assert_eq!(formula.to_string().parse::<Formula>(), Ok(formula));
    }

    #[test]
    fn a_step_reads_back_from_its_sentence_and_its_file(step in step()) {
        let sentence = step.sentence().text;
        prop_assert_eq!(Step::parse(&sentence), Ok(step.clone()), "{}", sentence);
        let script = Script::new([step]);
        prop_assert_eq!(Script::from_toml(&script.to_toml().unwrap()), Ok(script));
    }


}

fn problem(sentences: &str) -> String {
    let problems = Script::parse(sentences).map_or_else(
        |problem| vec![problem],
        |script| script.follow(&catalog()).1,
    );
    problems
        .iter()
        .map(|problem| problem.message.as_str())
        .collect::<Vec<_>>()
        .join("\n")
}

#[test]
fn problems_say_what_to_do() {
    assert_snapshot!(problem("Sort sales by prise"), @"sales has no column prise. Did you mean price?");
    assert_snapshot!(problem("Sort sales with price"), @"After “Sort sales” should come “and” or “by”. A name with spaces goes in square brackets.");
    assert_snapshot!(problem("Keep the rows of sales where LENN(price) > 1"), @"There is no function LENN. Did you mean LEN?");
    assert_snapshot!(problem("Keep the rows of sales where LEFT() is 1"), @"LEFT is written LEFT(text, [count]), but has 0 values here.");
}

#[test]
fn a_faulty_step_is_not_blamed_on_later_ones() {
    let script = "Add a column tax to sales, computed as prise * 2\nSort sales by tax\nSort sales by nothing";
    assert_eq!(problem(script).lines().count(), 2);
}

#[test]
fn columns_after_a_pivot_wait_for_the_data() {
    assert_eq!(
        problem(
            "Pivot sales with a column for each [Item name], holding the sum of price\nSort sales by Lamp"
        ),
        ""
    );
}

#[test]
fn completion_offers_words_tables_and_columns() {
    let texts = |typed| {
        complete(typed, &catalog())
            .into_iter()
            .map(|completion| completion.text)
            .collect::<Vec<_>>()
    };
    assert_eq!(texts("sor"), ["Sort "]);
    assert_eq!(texts("Sort sales by it")[0], "Sort sales by [Item name] ");
}

#[test]
fn a_script_file_is_strict() {
    let message = |text: &str| Script::from_toml(text).unwrap_err().to_string();
    assert_snapshot!(message("format = 3"), @"This script has format 3, and this Reins reads up to format 2. Update Reins to open it.");
    assert_snapshot!(message("format = 1\n[[steps]]\nop = 'sort'\ntables = ['t']"), @"Step 1: The step sort needs “by”.");
    assert!(
        message("format = 1\n[[steps]]\nop = 'transpose'\ntables = ['t']\nbear = true")
            .contains("unknown field `bear`")
    );
}

#[test]
fn every_hazard_has_answers() {
    let hazards =
        Step::parse("Remove duplicate rows from sales, comparing price, keeping the last of each")
            .unwrap()
            .hazards();
    let answers: Vec<&str> = hazards[0]
        .options
        .iter()
        .map(|(answer, _)| answer.as_str())
        .collect();
    assert_eq!(
        answers[..2],
        ["Keeping the last of each", "Keeping the first of each"]
    );
}
