use insta::assert_snapshot;
use reins_execution::{Run, remember, run};
use reins_formats::{read, write};
use reins_script::{Problem, Script};
use reins_table::Tables;

fn tables(csv: &str) -> Tables {
    [("t", read::csv(csv).unwrap())].into_iter().collect()
}

fn saved(sentences: &str, csv: &str) -> Script {
    let (script, tables) = (Script::parse(sentences).unwrap(), tables(csv));
    Script::from_toml(
        &remember(&script, &tables, &run(&script, &tables).unwrap())
            .to_toml()
            .unwrap(),
    )
    .unwrap()
}

fn result(run: Result<Run, Vec<Problem>>) -> String {
    run.map_or_else(
        |problems| problems[0].message.clone(),
        |run| write::csv(run.final_table().unwrap().1),
    )
}

#[test]
fn a_renamed_column_stops_the_script_and_proposes_a_mapping() {
    let script = saved(
        "Set Amount to \"0\" in the one row of t where id is 2",
        "id,Amount\n1,5\n2,7\n",
    );
    let next = tables("extra,amount_usd,id\nx,8,2\ny,9,1\n");
    let problems = run(&script, &next).unwrap_err();
    assert_snapshot!(problems[0].message, @"The script needs a column Amount in t, but there is none. If amount_usd is the same thing, use it as Amount.");
    let mapped = script.with_change(1, &problems[0].fixes[0].change);
    assert_eq!(
        result(run(&mapped, &next)),
        "extra,Amount,id\nx,0,2\ny,9,1\n"
    );
}

#[test]
fn a_changed_type_stops_the_script() {
    let script = saved(
        "Fill the blanks in every column of t with the mean",
        "n\n1\n3\n",
    );
    assert_snapshot!(result(run(&script, &tables("n\n1\nabout 3\n"))), @"The script expects whole numbers in n of t, but row 2 holds “about 3”. Correct the file, or convert the column first.");
}

#[test]
fn spellings_and_types_are_read_as_before() {
    let script = saved(
        "Add a column m to t, computed as MONTH(day) + amount\nSort t by code",
        "day,amount,code\n06/25/2024,\"1,50\",A7\n",
    );
    let next = tables("day,amount,code\n03/04/2024,\"1,234\",9\n05/04/2024,,10\n");
    assert_eq!(
        result(run(&script, &next)),
        "day,amount,code,m\n03/04/2024,1.234,9,4.234\n05/04/2024,,10,\n"
    );
}

#[test]
fn new_values_and_jumps_are_reported() {
    let script = saved(
        "Recode v of t: \"Y\" to \"yes\"\nConvert n of t to numbers, leaving blank those that do not convert",
        "v,n\nY,1\nmaybe,007\n",
    );
    let run = run(&script, &tables("v,n\nmaybe,x\nja,2\n")).unwrap();
    let notes: Vec<&str> = run
        .steps
        .iter()
        .flat_map(|step| &step.effects[0].notes)
        .map(String::as_str)
        .collect();
    assert_eq!(
        notes,
        [
            "The recoding in step 1 has never seen “ja”.",
            "Step 2 left a blank in 50% of the rows, against 0% when the script was saved."
        ]
    );
}
