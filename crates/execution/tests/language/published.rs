//! The tables that people publish, against pandas 3.1.2 and SciPy 1.17.1.

use reins_execution::run;
use reins_script::Script;

use super::cases;

const NONE: f64 = f64::NAN;

/// Compares some columns of the result's first rows, row by row.
#[track_caller]
fn assert_gives(case: &str, sentences: &str, columns: &[&str], expected: &[f64]) {
    let case = cases::all().into_iter().find(|own| own.name == case);
    let run = run(&Script::parse(sentences).unwrap(), &case.unwrap().tables).unwrap();
    let table = run.final_table().unwrap().1.select(columns).unwrap();
    let cells = table.to_rows().concat();
    assert!(cells.len() >= expected.len(), "{cells:?}");
    for (cell, expected) in cells.iter().zip(expected) {
        let is_near = cell
            .parse()
            .is_ok_and(|got: f64| (got - expected).abs() < 2e-6);
        assert!(
            is_near || cell.is_empty() && expected.is_nan(),
            "{expected} in {cells:?}"
        );
    }
}

#[test]
fn crosstabs_agree_with_pandas_crosstab() {
    let crosstab = |rows: &str, column: &str, options: &str| {
        format!(
            "Cross-tabulate poll with a row for each {rows}, a column for each {column}, showing {options}, rounded to 6 places"
        )
    };
    assert_gives(
        "crosstab",
        &crosstab("sex", "wave", "counts"),
        &["Jan", "Feb", "Mar", "Total"],
        &[1., 2., 2., 5., 0., 2., 2., 4., 1., 4., 4., 9.],
    );
    assert_gives(
        "crosstab",
        &crosstab("wave", "vote", "percentages of each row"),
        &["No", "Unsure", "Yes"],
        &[
            0., 0., 100., 66.666667, 0., 33.333333, 25., 25., 50., 37.5, 12.5, 50.,
        ],
    );
    assert_gives(
        "crosstab",
        &crosstab(
            "vote",
            "sex",
            "percentages of each column, weighted by weight",
        ),
        &["F", "M", "Total"],
        &[
            17.741935, 51.724138, 28.571429, 0., 17.241379, 5.494505, 82.258065, 31.034483,
            65.934066,
        ],
    );
    assert_gives(
        "crosstab",
        &crosstab("sex", "vote", "percentages of the total"),
        &["No", "Yes", "Total"],
        &[
            11.111111, 44.444444, 55.555556, 22.222222, 11.111111, 44.444444, 33.333333, 55.555556,
            100.,
        ],
    );
}

#[test]
fn frequencies_agree_with_pandas_groupby_and_get_dummies() {
    assert_gives(
        "frequencies",
        "Count the answers in vote of poll, weighted by weight, rounded to 6 places",
        &["percent"],
        &[28.571429, 5.494505, 65.934066],
    );
    for answers in [
        "news of poll, with several in a cell separated by \";\"",
        "tv, radio and web of poll, as several answers to one question",
        "radio, tv and web of poll, as tick boxes of one question",
    ] {
        assert_gives(
            "frequencies",
            &format!("Count the answers in {answers}, rounded to 6 places"),
            &["percent"],
            &[33.333333, 55.555556, 55.555556],
        );
    }
}

#[test]
fn scales_agree_with_pandas_and_scipy_pearsonr() {
    let reversed = |then: &str| format!("Reverse q3 of poll on a scale from 1 to 5\n{then}");
    assert_gives(
        "reliability",
        &reversed("Average q1, q2 and q3 of poll into the scale score"),
        &["score"],
        &[
            4.333333, 2., 4.666667, 3., 1.333333, 4., 4.666667, 2.666667, 5., 4.,
        ],
    );
    assert_gives(
        "reliability",
        &reversed("Work out Cronbach's alpha for q1, q2 and q3 of poll"),
        &[
            "stdev",
            "item_rest_correlation",
            "alpha_without_item",
            "alpha",
        ],
        &[
            1.488048, 0.949737, 0.797468, 0.922794, 1.187735, 0.771615, 0.948546, 0.922794,
            1.407886, 0.837321, 0.893733, 0.922794,
        ],
    );
}

#[test]
fn a_codebook_and_the_ends_of_groups_agree_with_pandas() {
    assert_gives(
        "codebook",
        "Describe weight and q2 of poll in a codebook",
        &["filled", "different", "smallest", "largest", "mean"],
        &[10., 10., 0.5, 1.5, 1.04, 8., 4., 2., 5., 3.375],
    );
    assert_gives(
        "codebook",
        "Summarise poll for each sex: the number of different values in wave as waves; the first q2 as start; the last q1 as end",
        &["waves", "start", "end"],
        &[3., 5., 4., 2., 2., 2.],
    );
}

#[test]
fn joins_by_date_agree_with_pandas_merge_asof() {
    for (options, rates) in [
        (
            "on or before its day matching since",
            [0.92, 1.17, NONE, NONE, NONE, 0.92],
        ),
        (
            "before its day matching since, at most 45 days away",
            [0.92, NONE, NONE, NONE, NONE, 0.9],
        ),
        (
            "on or after its day matching since",
            [0.93, 1.17, 0.9, NONE, NONE, 0.92],
        ),
    ] {
        let sentence =
            format!("Join payments with rates on currency, taking the nearest row {options}");
        assert_gives("join_by_date", &sentence, &["rate"], &rates);
    }
}
