//! `reins tidy`.

use crate::Folder;

const WIDE: &str = "shop,2022,2023,2024\nEly,4,5,6\nWells,7,8,9\n";

#[test]
fn even_one_offer_is_asked_and_its_script_takes_in_next_years_column() {
    let next = "shop,2023,2024,2025\nEly,5,6,3\n";
    let folder = Folder::with(&[("sales.csv", WIDE), ("next.csv", next)]);
    let (status, report) = folder.reins(&["tidy", "sales.csv", "-o", "out.csv"]);
    assert_eq!((status, folder.read("out.csv")), (3, None));
    let choices = &report["question"]["choices"];
    assert_eq!(
        choices[0]["text"],
        "Turn the columns from 2022 to 2024 into rows"
    );
    assert_eq!(choices[0]["effect"], "makes 6 rows and 3 columns");
    assert_eq!(choices[1]["text"], "Leave it as it is");

    folder.done(&["tidy", "sales.csv", "--answer", "2", "-o", "same.csv"]);
    assert_eq!(folder.read("same.csv").unwrap(), WIDE);

    folder.done(&["tidy", "sales.csv", "--yes", "--save", "tidy.toml"]);
    let (_, report) = folder.reins(&["run", "tidy.toml", "next.csv"]);
    assert_eq!(report["question"]["choices"][0]["text"], "Take in 2025");
    folder.done(&[
        "run",
        "tidy.toml",
        "next.csv",
        "--answer",
        "1",
        "-o",
        "out.csv",
    ]);
    assert_eq!(
        folder.read("out.csv").unwrap(),
        "shop,year,value\nEly,2023,5\nEly,2024,6\nEly,2025,3\n"
    );
}

#[test]
fn a_tidy_table_is_done_unchanged() {
    let long = "shop,year,value\nEly,2023,5\nEly,2024,6\n";
    let folder = Folder::with(&[("sales.csv", long), ("wide.csv", WIDE)]);
    folder.done(&["tidy", "sales.csv", "-o", "out.csv"]);
    assert_eq!(folder.read("out.csv").unwrap(), long);
    let (status, report) = folder.reins(&["tidy", "sales.csv", "wide.csv"]);
    assert_eq!(status, 1);
    assert!(report["message"].as_str().unwrap().contains("one table"));
}
