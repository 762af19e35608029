use reins_execution::run;
use reins_formats::read;
use reins_script::{Script, Step};
use reins_table::Tables;
use reins_table::interrupt::run_unless;

#[test]
fn a_step_stops_in_its_middle_and_leaves_its_table_usable() {
    let rows: String = (0..40_000).map(|row| format!("w{row}\n")).collect();
    let mut tables = Tables::default();
    tables.insert("t", read::csv(&format!("word\n{rows}")).unwrap());
    let sentence = r#"Set word of t to REGEXREPLACE(word, "w", "v")"#;
    let script = Script {
        steps: vec![Step::parse(sentence).unwrap()],
        ..Script::default()
    };
    assert!(run_unless(|| true, || run(&script, &tables)).is_none());
    let done = run_unless(|| false, || run(&script, &tables))
        .unwrap()
        .unwrap();
    let (_, table) = done.final_table().unwrap();
    assert_eq!(table.columns()[0].cell(39_999), "v39999");
}
