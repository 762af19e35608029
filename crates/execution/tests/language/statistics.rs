use reins_execution::run;

use super::cases;

/// The statistic and p-value from SciPy 1.17.1, for each script of the case `test`.
const FROM_SCIPY: [(f64, f64); 12] = [
    (-2.8987769111, 0.0230260649),
    (-2.7481384260, 0.0412696414),
    (2.0739955445, 0.0717819888),
    (1.9389277061, 0.0525101417),
    (1.6000000000, 0.2059032107),
    (6.0000000000, 0.0497870684),
    (0.1051070082, 0.7878392341),
    (-0.0166666667, 0.9660548040),
    (1.0000000000, 0.0317460317),
    (4.0000000000, 0.6285714286),
    (4.0000000000, 0.1724473447),
    (1.9823653891, 0.2183016620),
];

#[test]
fn tests_agree_with_scipy() {
    let case = cases::all()
        .into_iter()
        .find(|case| case.name == "test")
        .unwrap();
    assert_eq!(case.scripts.len(), FROM_SCIPY.len());
    for ((lines, script), (statistic, p)) in case.scripts.iter().zip(FROM_SCIPY) {
        let run = run(script, &case.tables).unwrap();
        let cell = |name| {
            run.final_table()
                .unwrap()
                .1
                .column(name)
                .unwrap()
                .value(0)
                .as_f64()
                .unwrap()
        };
        assert!(
            (cell("statistic") - statistic).abs() < 1e-8,
            "{lines}: {}",
            cell("statistic")
        );
        assert!(
            (cell("p_value") - p).abs() < 1e-8,
            "{lines}: {}",
            cell("p_value")
        );
    }
}
