use proptest::prelude::*;
use reins_script::Type;
use serde_json::{Value, json};

use super::*;

fn edited(tables: &Tables, edits: Value) -> Result<Tables, Problem> {
    apply_all(tables, &serde_json::from_value::<Vec<Edit>>(edits).unwrap())
}

fn column_of(cells: &[&str]) -> Tables {
    Tables::from_iter([("t", Table::new(vec![Column::from_cells("a", cells)]))])
}

fn set(row: usize, value: &str) -> Edit {
    Edit::Set {
        table: "t".into(),
        row,
        column: "a".into(),
        value: value.into(),
    }
}

#[test]
fn a_column_takes_the_type_of_all_its_cells() {
    let kind = |cells: &[&str], value| {
        let tables = apply(&column_of(cells), &set(0, value)).unwrap();
        tables.get("t").unwrap().columns()[0].kind()
    };
    assert_eq!(kind(&["1", "2"], "3"), Type::Integer);
    assert_eq!(kind(&["1", "2"], "N/A"), Type::Integer);
    assert_eq!(kind(&["1", "2"], "2.5"), Type::Decimal);
    assert_eq!(kind(&["1", "2"], "007"), Type::Text);
    assert_eq!(kind(&["~50", "2"], "50"), Type::Integer);
    assert_eq!(kind(&["x", "y"], "50"), Type::Text);
    assert_eq!(kind(&["", ""], "2024-06-25"), Type::Date);
}

#[test]
fn copies_between_tables_lose_no_cell() {
    let tables = Tables::from_iter([
        (
            "t",
            Table::from_rows(&["a", "b"], &[["1", "x"], ["2", "y"], ["3", "z"]]),
        ),
        ("u", Table::from_rows(&["b"], &[["w"]])),
    ]);
    let edits = json!([
        {"edit": "copy_row", "table": "t", "row": 1, "to_table": "u", "to": 0},
        {"edit": "copy_column", "table": "t", "column": "a", "to_table": "u", "to": 0},
    ]);
    let after = edited(&tables, edits).unwrap();
    let u = after.get("u").unwrap();
    assert_eq!(u.names().collect::<Vec<_>>(), ["a_2", "b", "a"]);
    assert_eq!(
        u.to_rows(),
        [["1", "y", "2"], ["2", "w", ""], ["3", "", ""]]
    );
}

#[test]
fn an_impossible_edit_says_why() {
    let message = |edit| {
        edited(&column_of(&["1"]), json!([edit]))
            .unwrap_err()
            .message
    };
    assert_eq!(
        message(json!({"edit": "delete_row", "table": "t", "row": 4})),
        "t has 1 row, so there is no row 5."
    );
    assert_eq!(
        message(json!({"edit": "insert_column", "table": "t", "at": 0, "name": "a"})),
        "t already has a column a. Choose another name."
    );
}

#[test]
fn layers_stay_few_however_many_edits_there_are() {
    let mut tables = column_of(&["x"; 1000]);
    for row in 0..1000 {
        tables = apply(&tables, &set(row, "y")).unwrap();
        if row % 300 == 0 {
            tables = apply(
                &tables,
                &Edit::InsertRow {
                    table: "t".into(),
                    at: 0,
                },
            )
            .unwrap();
        }
    }
    let top = &tables.get("t").unwrap().columns()[0];
    let layers = top.layers().count();
    assert!(layers < 12, "{layers} layers");
}

#[test]
fn a_new_row_does_not_inherit_what_was_typed_in_a_removed_one() {
    let table = || "t".to_owned();
    let insert = |at| Edit::InsertRow { table: table(), at };
    let first = [
        insert(1),
        set(1, "gone"),
        Edit::DeleteRow {
            table: table(),
            row: 1,
        },
    ];
    let tables = apply_all(&column_of(&["a"]), &first).unwrap();
    let tables = apply_all(&tables, &[insert(0)]).unwrap();
    assert_eq!(tables.get("t").unwrap().to_rows().concat(), ["", "a"]);
}

proptest! {
    #[test]
    fn edits_do_what_they_would_to_a_list(
        gestures in prop::collection::vec((0..5, 0..99usize, 0..99usize), 0..40),
        batch in 1..20usize,
    ) {
        let start = ["a", "b", "c", "d", "e"];
        let mut cells = start.map(String::from).to_vec();
        let mut edits = Vec::new();
        for (kind, a, b) in gestures {
            let (table, rows) = ("t".to_owned(), cells.len());
            let (row, to, at) = (a % rows.max(1), b % rows.max(1), b % (rows + 1));
            edits.push(match kind {
                1 if rows > 0 => { cells[row] = b.to_string(); set(row, &cells[row]) }
                2 if rows > 0 => { cells.remove(row); Edit::DeleteRow { table, row } }
                3 if rows > 0 => { let cell = cells.remove(row); cells.insert(to, cell); Edit::MoveRow { table, row, to } }
                4 if rows > 0 => { cells.insert(at, cells[row].clone()); Edit::CopyRow { to_table: table.clone(), table, row, to: at } }
                _ => { cells.insert(at, String::new()); Edit::InsertRow { table, at } }
            });
        }
        let after = edits.chunks(batch).fold(column_of(&start), |tables, edits| apply_all(&tables, edits).unwrap());
        let table = after.get("t").unwrap();
        prop_assert_eq!(&table.to_rows().concat(), &cells);
        let whole: Vec<_> = table.columns()[0].text().iter().map(Option::unwrap_or_default).collect();
        prop_assert_eq!(whole, cells);
    }
}
