//! Requests on two small tables, with what the reader makes of them.

use itertools::Itertools;
use reins_execution::run;
use reins_formats::read::csv;
use reins_script::{Decision, Script};
use reins_table::Tables;

use crate::{Context, complete, read, suggest};

mod descriptions;
mod jumbled;
mod trees;

fn tables() -> Tables {
    let mut tables = Tables::default();
    tables.insert("sales", csv(include_str!("sales.csv")).unwrap());
    tables.insert("shops", csv(include_str!("shops.csv")).unwrap());
    tables
}

fn in_sales(tables: &Tables) -> Context<'_> {
    Context {
        current: Some("sales"),
        ..Context::new(tables)
    }
}

fn likeliest(request: &str, context: &Context<'_>) -> Script {
    let offered = |mut missed: crate::NotUnderstood| missed.nearest.remove(0);
    read(request, context)
        .unwrap_or_else(offered)
        .remove(0)
        .script
}

#[test]
fn a_follow_up_revises_the_waiting_script() {
    let tables = tables();
    for (first, follow_up, same_as) in [
        (
            "sort by scoops",
            "no, descending",
            "sort by scoops descending",
        ),
        ("sort by scoops", "no, sort by buyer", "sort by buyer"),
        (
            "drop rows over 30% empty",
            "make it 50%",
            "drop rows over 50% empty",
        ),
        (
            "fill blank scoops with the mean",
            "use the median instead",
            "fill blank scoops with the median",
        ),
        (
            "drop shop id",
            "same for the other table",
            "drop shop id from both tables",
        ),
        ("drop notes, sort by buyer", "undo that", "drop notes"),
        (
            "add cost = scoops * unit price",
            "now sort by it",
            "add cost = scoops * unit price and sort by cost",
        ),
    ] {
        let script = likeliest(first, &in_sales(&tables));
        let context = Context {
            script: Some(&script),
            ..in_sales(&tables)
        };
        assert_eq!(
            likeliest(follow_up, &context).sentences(),
            likeliest(same_as, &in_sales(&tables)).sentences(),
            "{follow_up}"
        );
    }
}

#[test]
fn a_typed_answer_settles_its_question() {
    let (tables, request) = (tables(), "drop rows with too many blanks");
    let question = read(request, &in_sales(&tables)).unwrap()[0].decisions[0]
        .question
        .clone();
    let answered = |choice: &str| {
        let answers = [Decision {
            question: question.clone(),
            choice: choice.to_owned(),
        }];
        read(
            request,
            &Context {
                answers: &answers,
                ..in_sales(&tables)
            },
        )
    };
    assert_eq!(
        answered("about 15%")
            .unwrap()
            .into_iter()
            .exactly_one()
            .unwrap()
            .script,
        likeliest("drop rows over 15% empty", &in_sales(&tables))
    );
    assert!(answered("banana").unwrap_err().message.contains("banana"));
}

#[test]
fn a_value_far_down_a_long_table_is_linked_in_every_clause() {
    let rows = (0..3000)
        .map(|row| format!("{row},{}", if row == 2999 { "Void" } else { "ok" }))
        .join("\n");
    let mut tables = Tables::default();
    tables.insert("log", csv(&format!("n,state\n{rows}")).unwrap());
    let script = likeliest("sort by n, then keep the void ones", &Context::new(&tables));
    assert_eq!(
        run(&script, &tables)
            .unwrap()
            .final_table()
            .unwrap()
            .1
            .to_rows(),
        [["2999", "Void"]]
    );
}

#[test]
fn names_and_values_are_completed() {
    let tables = tables();
    assert_eq!(
        complete("sort by unit p", &in_sales(&tables))[0],
        "sort by unit_price"
    );
    assert_eq!(
        complete("keep dark c", &in_sales(&tables))[0],
        "keep dark cherry"
    );
    assert!(complete("sort by ", &in_sales(&tables)).is_empty());
}

#[test]
fn suggestions_start_with_what_needs_repair() {
    let suggestions = suggest("sales", tables().get("sales").unwrap());
    assert_eq!(
        suggestions[..2],
        ["Trim the spaces in buyer", "Convert tip to numbers"]
    );
}

#[test]
fn a_period_counts_from_today() {
    let today = crate::period::today();
    let rows = [-800, -40, -3, -1, 0, 2]
        .map(|days| format!("{days},{}", today + chrono::TimeDelta::days(days)));
    let mut tables = Tables::default();
    tables.insert(
        "orders",
        csv(&format!("n,sent\n{}", rows.join("\n"))).unwrap(),
    );
    for (request, kept) in [
        ("keep the orders sent in the last 30 days", "-3 -1 0"),
        ("orders sent yesterday", "-1"),
        ("remove orders older than 2 years", "-40 -3 -1 0 2"),
        ("keep orders sent more than a week ago", "-800 -40"),
        ("keep orders sent in the next 7 days", "0 2"),
        ("keep orders sent before last year", "-800"),
    ] {
        let done = run(&likeliest(request, &Context::new(&tables)), &tables).unwrap();
        assert_eq!(
            done.final_table()
                .unwrap()
                .1
                .to_rows()
                .iter()
                .map(|row| &row[0])
                .join(" "),
            kept,
            "{request}"
        );
    }
}

#[test]
fn a_request_past_the_limit_is_refused() {
    let message = read(&"sort ".repeat(700), &in_sales(&tables()))
        .unwrap_err()
        .message;
    assert!(message.contains("longer than 600 words"), "{message}");
}

#[test]
fn a_column_that_numbers_the_rows_is_no_measure() {
    let mut tables = Tables::default();
    let jobs = "job,cost\n101,50\n102,900\n103,70\n104,300\n105,20";
    tables.insert("repairs", csv(jobs).unwrap());
    let script = likeliest("keep the jobs over 100", &Context::new(&tables));
    let done = run(&script, &tables).unwrap();
    assert_eq!(done.final_table().unwrap().1.height(), 2);
}

#[test]
fn an_erased_word_stays_inside_other_words() {
    let tables = Tables::from_iter([("log", csv("note\non leave\nback soon").unwrap())]);
    let script = likeliest("delete \"on\" in note", &Context::new(&tables));
    let done = run(&script, &tables).unwrap();
    assert_eq!(
        done.final_table().unwrap().1.to_rows(),
        [["leave"], ["back soon"]]
    );
}

#[test]
fn the_oldest_age_is_the_largest() {
    let tables = Tables::from_iter([("trial", csv("arm,age\nx,30\nx,61\ny,45\ny,52").unwrap())]);
    let script = likeliest("oldest age in each arm", &Context::new(&tables));
    let done = run(&script, &tables).unwrap();
    assert_eq!(
        done.final_table().unwrap().1.to_rows(),
        [["x", "61"], ["y", "52"]]
    );
}

#[test]
fn a_month_in_a_date_is_not_the_column_of_that_name() {
    let tables = Tables::from_iter([(
        "orders",
        csv("sent,Feb\n2024-01-15,1\n2024-02-20,2").unwrap(),
    )]);
    let script = likeliest("orders from 1 Feb to 30 April 2024", &Context::new(&tables));
    let done = run(&script, &tables).unwrap();
    assert_eq!(
        done.final_table().unwrap().1.to_rows(),
        [["2024-02-20", "2"]]
    );
}
