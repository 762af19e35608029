//! Reviews of joins, and headers that drift.

use super::*;

fn reviewed(tables: &Tables) -> JoinReview {
    let script = Script::parse("Join orders with customers on key.").unwrap();
    JoinReview::of(&script, 0, &run(&script, tables).unwrap().steps[0])
        .unwrap()
        .unwrap()
}

#[test]
fn a_join_says_what_repeated_rows_do_to_a_total() {
    let tables = named(&[
        ("orders", "key,amount / A,10 / ,5"),
        ("customers", "key,name / A,x / A,y / ,z"),
    ]);
    let review = reviewed(&tables);
    assert_eq!(
        review.warnings,
        [
            "Several rows of customers match 1 row, so 2 rows become 3. The total of amount goes from 15 to 25.",
            "key is blank in 1 row, and a blank never matches.",
        ]
    );
    assert_eq!(
        result(&review.remedies[0].source, &tables),
        ["A,10,x", ",5,"]
    );
}

#[test]
fn near_misses_are_explained_and_can_be_mended() {
    let tables = named(&[
        ("orders", "key / 007 / Acme\u{a0} / Zed"),
        ("customers", "key,name / 7,x / acme,y"),
    ]);
    let review = reviewed(&tables);
    let why: Vec<_> = review
        .near_misses
        .iter()
        .map(|miss| miss.differs_in.as_str())
        .collect();
    assert_eq!(
        (review.matched, why),
        (0, vec!["leading zeros", "a no-break space and letter case"])
    );
    assert_eq!(
        result(&review.remedies[0].source, &tables),
        ["7,x", "acme,y", "Zed,"]
    );
    assert_eq!(
        result(&review.remedies[1].source, &tables),
        ["007,x", "Acme\u{a0},y", "Zed,"]
    );
}

#[test]
fn drifting_headers_are_paired_and_remembered() {
    let tables = named(&[
        ("jan", "id,Amount,Quantity,note / 1,5,2,a"),
        ("feb", "id,qty,amount_usd,region / 2,3,6,b"),
    ]);
    let review = HeaderReview::of(&tables, &[]).unwrap();
    let same: Vec<(String, String)> = review
        .columns
        .into_iter()
        .filter_map(|column| Some((column.name, column.same_as?)))
        .collect();
    assert_eq!(
        same,
        [
            ("qty".into(), "Quantity".into()),
            ("amount_usd".into(), "Amount".into())
        ]
    );
    assert_eq!(HeaderReview::of(&tables, &same).unwrap().columns.len(), 2);
    let mut script =
        Script::parse("Append jan and feb, renaming columns by the list same.").unwrap();
    script.lists.insert(
        "same".into(),
        [same, vec![("Total".into(), "Amount".into())]].concat(),
    );
    assert_eq!(result(&script, &tables), ["1,5,2,a,", "2,6,3,,b"]);
}

#[test]
fn a_review_counts_the_keys_that_it_does_not_list_and_explains_a_dash() {
    let orders = format!(
        "key / C-005 / {}",
        (0..127)
            .map(|n| format!("k{n}"))
            .collect::<Vec<_>>()
            .join(" / ")
    );
    let review = reviewed(&named(&[
        ("orders", &orders),
        ("customers", "key,name / C005,x"),
    ]));
    assert_eq!((review.unmatched.len(), review.unmatched_keys), (50, 128));
    assert_eq!(review.near_misses[0].differs_in, "punctuation");
}

#[test]
fn names_with_a_word_of_their_own_are_not_proposed_as_the_same() {
    let tables = named(&[
        ("jan", "Start date,Net amount,First name / 2024-01-01,5,a"),
        ("feb", "End date,Gross amount,Last name / 2024-02-01,6,b"),
    ]);
    let review = HeaderReview::of(&tables, &[]).unwrap();
    assert!(review.columns.iter().all(|column| column.same_as.is_none()));
}
