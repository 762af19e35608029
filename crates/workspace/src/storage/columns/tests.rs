use reins_execution::run;
use reins_script::{Edit, Script};
use reins_table::{Tables, edit};

use super::*;

fn bytes(store: &ColumnStore) -> u64 {
    let files = fs::read_dir(&store.folder).unwrap();
    files
        .map(|file| file.unwrap().metadata().unwrap().len())
        .sum()
}

fn assert_comes_back(store: &ColumnStore, table: &Table) {
    let manifest = serde_json::to_string(&store.save(table).unwrap()).unwrap();
    for fresh in [
        ColumnStore::new(store.folder.clone()),
        ColumnStore::foreign(store.folder.clone()),
    ] {
        let back = fresh
            .load(&serde_json::from_str(&manifest).unwrap())
            .unwrap();
        assert_eq!(back.to_rows(), table.to_rows());
        assert_eq!(back.schema(), table.schema());
        assert!((0..table.height()).all(|row| back.row_id(row) == table.row_id(row)));
    }
}

#[test]
fn every_kind_of_column_comes_back() {
    let folder = tempfile::tempdir().unwrap();
    let store = ColumnStore::new(folder.path().into());
    let rows = [
        ["007", "1,50", "25.06.2024", "09:00", "true", ""],
        ["", "2,25", "", "", "", ""],
    ];
    let typed = Table::from_rows(&["code", "price", "day", "time", "flag", "blank"], &rows);
    let computed = |column: &Column| Column::from_values(column.name(), column.values().clone());
    let values = typed.with_columns(typed.columns().iter().map(computed).collect());
    for table in [typed, values] {
        assert_comes_back(&store, &table);
        assert_comes_back(&store, &table.take_or_blank([Some(1), None, Some(0)]));
        assert_comes_back(&store, &table.head(0));
    }
    assert_comes_back(&store, &Table::from_rows::<_, [&str; 1], _>(&["a"], &[]));
}

#[test]
fn a_version_costs_what_it_changed() {
    let folder = tempfile::tempdir().unwrap();
    let store = ColumnStore::new(folder.path().into());
    let cells = (0..50_000).map(|row| format!("a cell too long to be inline {row}"));
    let mut tables = Tables::from_iter([("t", Table::new(vec![Column::from_cells("a", cells)]))]);
    store.save(tables.get("t").unwrap()).unwrap();
    let first = bytes(&store);

    let table = "t".to_owned();
    let edits = [
        Edit::Set {
            table: table.clone(),
            row: 7,
            column: "a".into(),
            value: "typed".into(),
        },
        Edit::DeleteRow {
            table: table.clone(),
            row: 3,
        },
        Edit::InsertRow { table, at: 40_000 },
    ];
    for one in &edits {
        tables = edit::apply(&tables, one).unwrap();
        store.save(tables.get("t").unwrap()).unwrap();
    }
    assert!(bytes(&store) - first < 4_000);

    let sorted = run(&Script::parse("Sort t by a").unwrap(), &tables)
        .unwrap()
        .tables;
    assert_comes_back(&store, sorted.get("t").unwrap());
    assert!(bytes(&store) - first < first / 4);
}
