use reins_agents::{Answer, Context, Conversation, Question, Reply};
use reins_script::{Candidate, Decision, Script};

use crate::{proposal, question, result, tables};

fn candidate(sentences: &str, open: &[&str]) -> Candidate {
    let script = Script::parse(sentences).unwrap();
    let open = open
        .iter()
        .map(|field| (script.steps.len() - 1, field.to_string()))
        .collect();
    Candidate {
        script,
        open,
        ..Candidate::default()
    }
}

fn cutoffs(limits: &[u32]) -> Vec<Candidate> {
    let reading = |limit: &u32| Candidate {
        decisions: vec![Decision {
            question: "How old?".into(),
            choice: format!("Before {limit}"),
        }],
        ..candidate(
            &format!("Remove the rows of books where year < {limit}"),
            &[],
        )
    };
    limits.iter().map(reading).collect()
}

fn choices(question: &Question) -> Vec<String> {
    question
        .choices
        .iter()
        .map(|choice| format!("{}: {}", choice.text, choice.effect))
        .collect()
}

fn texts(question: &Question) -> Vec<&str> {
    question
        .choices
        .iter()
        .map(|choice| choice.text.as_str())
        .collect()
}

const BOOKS: &[(&str, &str)] = &[("books", "year / 1950 / 1995 / 2020")];

#[test]
fn readings_with_one_result_are_one_choice_and_the_question_survives_storage() {
    let tables = tables(BOOKS);
    let (cx, mut conversation) = (Context::new(&tables), Conversation::default());
    assert_eq!(
        result(conversation.choose(&cx, cutoffs(&[2000, 2010]))),
        "2020"
    );
    let asked = question(conversation.choose(&cx, cutoffs(&[2000, 2010, 1960])));
    assert_eq!(
        choices(&asked),
        [
            "Before 2000: removes 2 of 3 rows",
            "Before 1960: removes 1 of 3 rows"
        ]
    );

    let mut conversation: Conversation =
        serde_json::from_str(&serde_json::to_string(&conversation).unwrap()).unwrap();
    assert!(conversation.answer(&cx, Answer::Choice(7)).is_err());
    assert!(
        conversation
            .answer(&cx, Answer::Text("purple".into()))
            .is_err()
    );
    assert_eq!(conversation.question(), Some(&asked));
    assert_eq!(
        result(conversation.answer(&cx, Answer::Text("before 1960".into()))),
        "1995 / 2020"
    );
    assert_eq!(result(conversation.regenerate(&cx)), "2020");
    assert!(matches!(
        conversation.regenerate(&cx),
        Ok(Reply::Unsupported { .. })
    ));
}

#[test]
fn a_reading_that_fails_is_no_choice() {
    let tables = tables(BOOKS);
    let candidates = vec![
        candidate("Sort books by age", &[]),
        candidate("Sort books by year descending", &[]),
    ];
    assert_eq!(
        result(Conversation::default().choose(&Context::new(&tables), candidates)),
        "2020 / 1995 / 1950"
    );
}

#[test]
fn the_order_of_day_and_month_is_asked_only_if_it_matters() {
    let sort = || vec![candidate("Sort t by day", &[])];
    let same_either_way = tables(&[("t", "day / 05/06/2024 / 03/04/2024")]);
    assert_eq!(
        result(Conversation::default().choose(&Context::new(&same_either_way), sort())),
        "03/04/2024 / 05/06/2024"
    );

    let tables = tables(&[("t", "day / 03/04/2024 / 05/01/2024")]);
    let (cx, mut conversation) = (Context::new(&tables), Conversation::default());
    let asked = question(conversation.choose(&cx, sort()));
    assert_eq!(
        choices(&asked)[0],
        "Day first: keeps all 2 rows; day in row 1 is “05/01/2024”"
    );
    let script = proposal(conversation.answer(&cx, Answer::Text("month".into()))).script;
    assert_eq!(
        script.sentences()[0],
        "Read day of t as dates with the month first."
    );
}

#[test]
fn dates_in_both_orders_name_both_rows() {
    let tables = tables(&[("t", "day / 03/04/2024 / 25/06/2024 / 06/25/2024")]);
    let asked = question(Conversation::default().choose(
        &Context::new(&tables),
        vec![candidate("Convert day of t to dates", &[])],
    ));
    let said = format!("{} {:?}", asked.text, choices(&asked));
    assert!(
        said.contains("25/06/2024") && said.contains("06/25/2024"),
        "{said}"
    );
}

#[test]
fn the_century_and_a_lone_comma_are_asked() {
    let tables = tables(&[("t", "born|price / 17-Mar-24|1,234 / 28-Oct-61|1,234")]);
    let (cx, mut conversation) = (Context::new(&tables), Conversation::default());
    question(conversation.choose(&cx, vec![candidate("Convert born of t to dates", &[])]));
    assert_eq!(
        result(conversation.answer(&cx, Answer::Choice(0))),
        "2024-03-17|1,234 / 1961-10-28|1,234"
    );
    assert_eq!(
        question(conversation.choose(
            &cx,
            vec![candidate("Summarise t: the sum of price as total", &[])]
        ))
        .choices
        .len(),
        2
    );
    assert_eq!(result(conversation.answer(&cx, Answer::Choice(0))), "2468");
}

#[test]
fn a_value_that_does_not_convert_is_named_and_its_amount_can_be_taken() {
    let tables = tables(&[("t", "n / 1 / 2.5 / ~50")]);
    let (cx, mut conversation) = (Context::new(&tables), Conversation::default());
    let asked = question(conversation.choose(
        &cx,
        vec![candidate("Summarise t: the sum of n as total", &[])],
    ));
    assert!(
        asked.text.contains("“~50”, first in row 3"),
        "{}",
        asked.text
    );
    assert_eq!(result(conversation.answer(&cx, Answer::Choice(1))), "53.5");
}

#[test]
fn one_currency_is_totalled_without_asking_but_mixed_units_and_losses_are_asked() {
    let total = |cells: &str| {
        let tables = tables(&[("t", cells)]);
        Conversation::default().choose(
            &Context::new(&tables),
            vec![candidate("Summarise t: the sum of n as total", &[])],
        )
    };
    assert_eq!(result(total("n / $5 / $7")), "12");
    assert_eq!(proposal(total("n / $5 / $7")).script.steps.len(), 1);
    assert_eq!(
        texts(&question(total("n / 5 kg / 300 g"))),
        ["Count in kg", "Count in g"]
    );
    assert_eq!(
        texts(&question(total("n / $5 / €7 / $1")))[0],
        "Keep them apart"
    );
    assert_eq!(
        texts(&question(total("n / 5 / lots"))),
        [
            "Leave those cells blank",
            "Stop, so that I can correct them"
        ]
    );
}

#[test]
fn a_join_asks_about_repeated_keys_and_unmatched_rows() {
    let tables = tables(&[
        ("orders", "key|amount / A|10 / |5"),
        ("customers", "key|name / A|x / A|y / |z"),
    ]);
    let (cx, mut conversation) = (Context::new(&tables), Conversation::default());
    let join = vec![candidate(
        "Join orders with customers on key, as a new table both",
        &["matches", "kind"],
    )];
    let asked = question(conversation.choose(&cx, join));
    assert_eq!(
        texts(&asked),
        [
            "Keep a row for every match",
            "Keep the first match alone",
            "Stop if a row has several matches"
        ]
    );
    let effect = &asked.choices[0].effect;
    assert!(
        effect.contains("3 rows") && effect.contains("the total of amount goes from 15 to 25"),
        "{effect}"
    );
    assert!(
        question(conversation.answer(&cx, Answer::Choice(1)))
            .text
            .contains("no match")
    );
    assert_eq!(
        result(conversation.answer(&cx, Answer::Choice(1))),
        "A|10|x"
    );
}

#[test]
fn a_join_in_which_every_row_matches_once_asks_nothing() {
    let tables = tables(&[("orders", "key / A"), ("customers", "key|name / A|x / B|y")]);
    let join = vec![candidate(
        "Join orders with customers on key",
        &["kind", "matches"],
    )];
    assert_eq!(
        result(Conversation::default().choose(&Context::new(&tables), join)),
        "A|x"
    );
}

#[test]
fn duplicates_are_asked_about_only_if_they_disagree() {
    let dedupe = |cells: &str| {
        let tables = tables(&[("t", cells)]);
        Conversation::default().choose(
            &Context::new(&tables),
            vec![candidate(
                "Remove duplicate rows from t, comparing id",
                &["keep"],
            )],
        )
    };
    assert_eq!(result(dedupe("id|v / 1|a / 2|b / 1|a")), "1|a / 2|b");
    assert_eq!(
        texts(&question(dedupe("id|v / 1|a / 2|b / 1|c"))),
        ["Keep the first of each", "Keep the last of each"]
    );
}

#[test]
fn two_rows_for_one_cell_of_a_pivot_are_asked_about() {
    let tables = tables(&[("t", "a|b|n / x|p|1 / x|p|3")]);
    let (cx, mut conversation) = (Context::new(&tables), Conversation::default());
    let asked = question(conversation.choose(
        &cx,
        vec![candidate(
            "Pivot t with a row for each a, a column for each b, holding the only n",
            &[],
        )],
    ));
    assert_eq!(asked.choices[0].text, "Add them up");
    assert_eq!(result(conversation.answer(&cx, Answer::Choice(0))), "x|4");
}

#[test]
fn blanks_that_empty_a_sum_are_asked_about_once() {
    let tables = tables(&[("t", "credit|debit / 5| / |2")]);
    let cx = Context::new(&tables);
    for (choice, rows) in [(0, "5||5 / |2|-2"), (1, "5|| / |2|")] {
        let mut conversation = Conversation::default();
        question(conversation.choose(
            &cx,
            vec![candidate(
                "Add a column net to t, computed as credit - debit",
                &[],
            )],
        ));
        assert_eq!(
            result(conversation.answer(&cx, Answer::Choice(choice))),
            rows
        );
    }
}

#[test]
fn blanks_in_a_sum_are_answered_in_words_and_no_other_cell_is_filled() {
    let tables = tables(&[("t", "credit|debit / 5| / 7| / |2")]);
    let cx = Context::new(&tables);
    for (step, answer, rows) in [
        (
            "Add a column net to t, computed as credit - debit",
            "treating blanks as zero",
            "5||5 / 7||7 / |2|-2",
        ),
        (
            "Add a column net to t, computed as credit - debit",
            "no",
            "5|| / 7|| / |2|",
        ),
        (
            "Set the column credit of t to cell - debit",
            "yes please",
            "5| / 7| / -2|2",
        ),
    ] {
        let mut conversation = Conversation::default();
        question(conversation.choose(&cx, vec![candidate(step, &[])]));
        let negated = Answer::Text("do not count blanks as zero".into());
        assert!(conversation.answer(&cx, negated).is_err());
        assert_eq!(
            result(conversation.answer(&cx, Answer::Text(answer.into()))),
            rows
        );
    }
}

#[test]
fn an_open_option_follows_its_step_past_an_added_conversion() {
    let tables = tables(&[("t", "id|n / 1|$5 / 1|$7")]);
    let steps =
        "Add a column twice to t, computed as n * 2\nRemove duplicate rows from t, comparing id";
    let asked = question(
        Conversation::default().choose(&Context::new(&tables), vec![candidate(steps, &["keep"])]),
    );
    assert_eq!(asked.text, "Which of the duplicates should stay?");
}

#[test]
fn a_reading_to_confirm_names_only_the_new_steps() {
    let tables = tables(&[("sales", "town|price / Quimper|30 / Zagreb|20")]);
    let first = Conversation::default().send(&Context::new(&tables), "sort by price", &[]);
    let waiting = proposal(first).script;
    let cx = Context {
        script: Some(&waiting),
        ..Context::new(&tables)
    };
    let asked = question(Conversation::default().send(&cx, "keep rows where town is Oslo", &[]));
    assert_eq!(
        asked.choices[0].text,
        "Keep the rows of sales where town is \"Oslo\"."
    );
}

#[test]
fn a_number_or_a_choices_words_in_the_chat_answer_the_open_question() {
    let tables = tables(&[("sales", "town|price / Quimper|30 / Zagreb|20")]);
    let cx = Context::new(&tables);
    let mut conversation = Conversation::default();
    let asked = question(conversation.send(&cx, "keep rows where town is Oslo", &[]));
    assert!(
        asked.text.starts_with("No cell of town is “Oslo”."),
        "{}",
        asked.text
    );
    for yes in ["1", "Yes!", &asked.choices[0].text] {
        let script = proposal(conversation.clone().send(&cx, yes, &[])).script;
        assert_eq!(script.sentences(), [asked.choices[0].text.clone()]);
    }
    let reply = conversation.send(&cx, "no", &[]).unwrap();
    assert!(matches!(reply, reins_agents::Reply::Unsupported { .. }));
    assert!(conversation.question().is_none());
}

#[test]
fn words_that_lead_nowhere_leave_the_question_open() {
    let tables = tables(&[("books", "title|year / A|1990 / B|2005 / C|2020")]);
    let (cx, mut conversation) = (Context::new(&tables), Conversation::default());
    let asked = question(conversation.choose(&cx, cutoffs(&[2000, 2010])));
    for words in ["yes", "7", "tell me a joke"] {
        let reply = conversation.send(&cx, words, &[]);
        assert!(
            matches!(reply, Err(_) | Ok(Reply::Unsupported { .. })),
            "{words}"
        );
        assert_eq!(conversation.question(), Some(&asked), "{words}");
    }
    assert_eq!(result(conversation.send(&cx, "before 2010", &[])), "C|2020");
}

#[test]
fn a_number_is_a_position_where_the_choices_do_not_differ_in_numbers() {
    let tables = tables(&[("t", "a|b / 1|9 / 9|1")]);
    let (cx, mut conversation) = (Context::new(&tables), Conversation::default());
    let readings = ["a", "b"].map(|name| Candidate {
        decisions: vec![Decision {
            question: "Which?".into(),
            choice: format!("{name} above 5"),
        }],
        ..candidate(&format!("Keep the rows of t where {name} > 5"), &[])
    });
    question(conversation.choose(&cx, readings.to_vec()));
    assert_eq!(result(conversation.send(&cx, "2", &[])), "1|9");
}

#[test]
fn keys_that_look_alike_or_hold_lists_are_asked_about() {
    for (rows, answered) in [
        (
            "k|n / Lions|3 / Lions\u{200b}|4 / Owls|1",
            ["Lions|7 / Owls|1", "Lions|3 / Lions\u{200b}|4 / Owls|1"],
        ),
        (
            "k|n / Bus; Train|1 / Bike|2 / Train;Bike;Bus|4 / Train|8",
            [
                "Bus|5 / Train|13 / Bike|6",
                "Bus; Train|1 / Bike|2 / Train;Bike;Bus|4 / Train|8",
            ],
        ),
    ] {
        let tables = tables(&[("t", rows)]);
        for (answer, wanted) in ["yes", "no"].into_iter().zip(answered) {
            let (cx, mut conversation) = (Context::new(&tables), Conversation::default());
            question(conversation.choose(
                &cx,
                vec![candidate("Summarise t for each k: the sum of n as s", &[])],
            ));
            assert_eq!(result(conversation.send(&cx, answer, &[])), wanted);
        }
    }
}
