//! `reins import` and `reins trace`. pandas itself says what each case of `tests/pandas` must give.

use std::path::Path;
use std::process::Command;

use crate::Folder;

const START: &str = "import numpy as np\nimport pandas as pd\ndf = pd.read_csv('orders.csv')\nitems = pd.read_csv('items.csv')\n";
const ORDERS: (&str, &str) = (
    "orders.csv",
    include_str!("../../../tests/pandas/orders.csv"),
);
const ITEMS: (&str, &str) = ("items.csv", include_str!("../../../tests/pandas/items.csv"));

fn python(folder: &Path, code: &str) {
    let python =
        std::env::var_os("REINS_PYTHON").expect("REINS_PYTHON is not set: run scripts/test");
    assert!(
        Command::new(python)
            .args(["-c", code])
            .current_dir(folder)
            .status()
            .unwrap()
            .success()
    );
}

/// pandas writes 3.0 for 3, a capital in True, and midnight after a date.
fn values(csv: &str) -> Vec<Vec<String>> {
    let plain = |cell: &str| match cell.parse::<f64>() {
        Ok(number) if !cell.starts_with('0') || number < 1.0 => format!("{:.7}", number + 0.0),
        _ => cell
            .trim_end_matches(" 00:00:00")
            .replace("True", "true")
            .replace("False", "false"),
    };
    csv.lines()
        .map(|line| line.split(',').map(plain).collect())
        .collect()
}

#[test]
fn each_case_gives_what_pandas_gives_and_so_does_its_saved_script() {
    let cases: Vec<&str> = include_str!("../../../tests/pandas/cases.txt")
        .split("\n\n")
        .collect();
    let folder = Folder::with(&[ORDERS, ITEMS]);
    for (at, case) in cases.iter().enumerate() {
        std::fs::write(
            folder.0.path().join(format!("{at}.py")),
            format!("{START}{case}\ndf.to_csv('{at}.out', index=False)\n"),
        )
        .unwrap();
    }
    python(
        folder.0.path(),
        "import glob, runpy\nfor path in glob.glob('*.py'): runpy.run_path(path)",
    );
    let fault = |(at, case): (usize, &&str)| {
        let wanted = folder.read(&format!("{at}.out")).unwrap();
        let code = format!("{at}.py");
        let commands: [&[&str]; 2] = [&["import", &code, "--save", "s.toml"], &["run", "s.toml"]];
        commands.into_iter().find_map(|command| {
            let (status, report) = folder.reins(
                &[
                    command,
                    &["orders.csv", "items.csv", "--exact", "-o", "got.csv"],
                ]
                .concat(),
            );
            let got = folder
                .read("got.csv")
                .filter(|_| status == 0)
                .unwrap_or_default();
            (values(&got) != values(&wanted)).then(|| {
                format!(
                    "{case}\n{}: {} {} {:#}\n{got}not\n{wanted}",
                    command[0], report["message"], report["question"], report["steps"]
                )
            })
        })
    };
    let faults: Vec<String> = cases.iter().enumerate().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_line_that_is_not_taken_over_is_named() {
    let code = format!(
        "{START}df['a'] = df.item.map(hash)\nprint(df)\ndf['b'] = df.sample(frac=1).id\ndf.to_csv('out.csv', index=False)"
    );
    let folder = Folder::with(&[ORDERS, ITEMS, ("code.py", &code)]);
    let (status, report) = folder.reins(&[
        "import",
        "code.py",
        "orders.csv",
        "items.csv",
        "-o",
        "out.csv",
    ]);
    assert_eq!((status, folder.read("out.csv")), (3, None));
    let lines = report["message"]
        .as_str()
        .unwrap()
        .lines()
        .filter(|line| line.starts_with("Line"));
    assert_eq!(
        lines.collect::<Vec<_>>(),
        [
            "Line 5: Reins does not take over hash.",
            "Line 7: Reins does not take over sample of a table."
        ]
    );
}

#[test]
fn what_would_differ_from_pandas_is_refused() {
    let accents = ("accents.csv", "k\ncaf\u{e9}\ncafe\u{301}\n");
    for (code, why) in [
        (
            "df = df.sort_values('price').head(5)",
            "Rows tie in this sort",
        ),
        (
            "df['x'] = df.qty.values.mean()",
            "an array with missing values",
        ),
        ("df = df.groupby('item').agg({'qty': sum})", "Python's sum"),
        (
            "df['size'] = 1; df['x'] = df.apply(lambda row: row.size, axis=1)",
            "is not the row's cell",
        ),
        (
            "for i, row in df.iterrows(): df.at[i, 'id'] = df.id.max() + 1",
            "while it changes it",
        ),
        (
            "df['x'] = df.id.apply(lambda it, seen=[]: seen.append(it) or len(seen))",
            "remembers earlier rows",
        ),
        ("from cleaning import *", "import *"),
        (
            "df = pd.read_csv('accents.csv').drop_duplicates()",
            "two spellings",
        ),
        (
            "df = df.pivot_table('qty', 'item', 'region').melt()",
            "without var_name",
        ),
        (
            "df['day'] = pd.to_datetime(df.day); df = df.resample('MS', on='day').sum()",
            "a period that has none",
        ),
    ] {
        let code = format!("{START}{code}\ndf.to_csv('out.csv', index=False)");
        let folder = Folder::with(&[ORDERS, ITEMS, accents, ("code.py", &code)]);
        let (status, report) = folder.reins(&[
            "import",
            "code.py",
            "orders.csv",
            "items.csv",
            "accents.csv",
        ]);
        let message = report["message"].to_string();
        assert!(
            status == 3 && message.contains("Line 5") && message.contains(why),
            "{code}\n{message}"
        );
    }
}

#[test]
fn a_surprise_and_a_failed_check_point_at_their_line() {
    let code = format!(
        "{START}df['item'] = df.item.str.upper()\ndf['item'] = df.item.map({{'LAMP': 'Light'}})\ndf = df.rename(columns={{'Price': 'cost', 'day': 'date'}})\ndf['large'] = df.qty > 1\ndf.to_csv('out.csv', index=False)"
    );
    let folder = Folder::with(&[ORDERS, ITEMS, ("code.py", &code)]);
    let (status, report) = folder.reins(&[
        "import",
        "code.py",
        "orders.csv",
        "items.csv",
        "--expect",
        "item must never be blank",
    ]);
    assert_eq!(
        (status, &report["checks"][0]["line"]),
        (4, &"line 6".into())
    );
    let origins = report["origins"].to_string();
    assert!(
        origins.contains("lose their leading zeros")
            && origins.contains("This blanks 5 values of item")
            && origins.contains("no column Price to rename")
            && origins.contains("false for 1 row with no qty"),
        "{origins}"
    );
}

#[test]
fn a_recipe_is_taken_over_with_its_facets() {
    let recipe = r#"[
      {"op": "core/text-transform", "columnName": "customer", "expression": "grel:value.trim().replace(/\\s+/, '_').toUppercase()", "onError": "keep-original"},
      {"op": "core/mass-edit", "columnName": "region", "expression": "value", "edits": [{"from": ["north"], "to": "North"}]},
      {"op": "core/row-removal", "engineConfig": {"mode": "row-based", "facets": [
        {"type": "list", "columnName": "region", "expression": "value", "invert": true, "selection": [{"v": {"v": "North"}}]}]}},
      {"op": "core/column-addition", "baseColumnName": "day", "newColumnName": "year", "columnInsertIndex": 0,
        "expression": "grel:if(cells['item'].value == 'Lamp', value.split('-')[0], 'none')"},
      {"op": "core/column-reorder", "columnNames": ["year", "customer"]}
    ]"#;
    let folder = Folder::with(&[
        ORDERS,
        ("recipe.json", recipe),
        ("odd.json", r#"[{"op": "core/recon"}]"#),
    ]);
    folder.done(&["import", "recipe.json", "orders.csv", "-o", "out.csv"]);
    assert_eq!(
        folder.read("out.csv").unwrap(),
        "year,customer\n2024,ANN_LEE\n2024,\"DIAZ,_CY\"\nnone,ÉMILE_ROUX\n2024,ANN_LEE\n"
    );
    let (status, report) = folder.reins(&["import", "odd.json", "orders.csv"]);
    assert!(status == 3 && report["message"].to_string().contains("Operation 1: "));
}

#[test]
fn a_script_with_a_while_loop_is_traced_to_the_line_that_breaks_a_check() {
    let code = format!(
        "{START}df = df.dropna(subset=['qty'])\nwhile df.qty.max() > 4:\n    df['qty'] = df.qty - 2\ndf['item'] = df.item.str.upper()\ndf.to_csv('out.csv')"
    );
    let folder = Folder::with(&[ORDERS, ITEMS, ("code.py", &code)]);
    let (status, report) = folder.reins(&[
        "trace",
        "code.py",
        "--expect",
        "In df, qty must be above 0.",
        "-o",
        "trace.reins",
    ]);
    assert_eq!(
        (status, &report["checks"][0]["line"]),
        (4, &"line 7".into()),
        "{report}"
    );
    assert!(
        std::fs::read(folder.0.path().join("trace.reins"))
            .unwrap()
            .starts_with(b"PK")
    );
}
