use std::fs;
use std::path::PathBuf;

use reins_workspace::Checkup;
use serde_json::json;
use tempfile::TempDir;

use crate::app::{App, each, files_under, open};

fn cell_files(app: &App) -> Vec<PathBuf> {
    let mut files = files_under(&app.folder.path().join("projects"));
    files.retain(|file| file.parent().unwrap().ends_with("cells"));
    files
}

fn worked_on() -> App {
    let rows = (0..30_000).map(|row| {
        format!(
            "{row},a name that is not short {},{}.50\n",
            row % 977,
            row % 13
        )
    });
    let csv = format!("id,name,price\n{}", rows.collect::<String>());
    let app = App::with(&[("items.csv", &csv), ("other.csv", "a\n1\n")]);
    app.set("items", 3, "name", "typed");
    app.run(&[
        "Set name of items to UPPER(name)",
        "Add a column double to items, computed as price * 2",
        r#"Add a column label to items, computed as CONCAT(name, " ", id)"#,
        "Sort items by name",
    ]);
    app
}

fn zero(file: &PathBuf) {
    let mut bytes = fs::read(file).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle..]
        .iter_mut()
        .take(4096)
        .for_each(|byte| *byte = 0);
    fs::write(file, bytes).unwrap();
}

fn checkup(folder: &TempDir) -> Checkup {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    runtime.block_on(Checkup::of(folder.path())).unwrap()
}

#[test]
fn damaged_cells_are_named_and_computed_again() {
    let shorten = |file: &PathBuf| fs::write(file, &fs::read(file).unwrap()[..5]).unwrap();
    let remove = |file: &PathBuf| fs::remove_file(file).unwrap();
    let app = worked_on();
    let (whole, version) = (app.csv("items"), app.state()["tables"][0]["id"].clone());
    let mut app = app;
    for harm in [zero, shorten, remove] {
        app = app.restart();
        let large = cell_files(&app)
            .into_iter()
            .filter(|file| file.metadata().unwrap().len() > 100_000);
        large.for_each(|file| harm(&file));
        assert_eq!(each(&app.state()["tables"], "is_damaged"), [true, false]);
        assert_eq!(app.csv("other"), "a\n1\n");
        let download = format!("/versions/{}/download", version.as_str().unwrap());
        assert!(app.get(&download).refused(409).contains("items_v3"));
        assert!(app.get("/archive").refused(409).contains("items_v1"));
        let state = app.post("/mend", json!({})).ok();
        assert_eq!(each(&state["tables"], "is_damaged"), [false, false]);
        assert!(app.csv("items") == whole);
    }
}

#[test]
fn the_doctor_mends_cells_and_never_makes_up_others() {
    let app = worked_on();
    let (project, files, whole) = (app.project.clone(), cell_files(&app), app.csv("items"));
    let folder = app.stop();
    files.iter().for_each(|file| fs::remove_file(file).unwrap());
    assert_eq!(checkup(&folder).left, [""; 0]);
    let app = App {
        project,
        ..App::on(folder, None)
    };
    assert!(app.csv("items") == whole);

    let folder = app.stop();
    files.iter().for_each(|file| fs::remove_file(file).unwrap());
    for file in files_under(&folder.path().join("projects")) {
        fs::write(
            &file,
            fs::read_to_string(&file)
                .unwrap()
                .replace("short 7,", "short 8,"),
        )
        .unwrap();
    }
    let left = checkup(&folder).left;
    assert!(
        left[0].contains("cannot compute items_v1, items_v2 and items_v3"),
        "{left:?}"
    );
    assert!(
        left[1].contains("the upload items.csv is damaged"),
        "{left:?}"
    );
}

/// Two projects, once the database's copy has them.
fn copied() -> (String, TempDir) {
    let app = App::with(&[("first.csv", "a\n1\n")]);
    app.upload("/api/projects/upload", &[("second.csv", "b\n2\n")])
        .ok();
    let copy = app.folder.path().join("reins.db.copy");
    while !String::from_utf8_lossy(&fs::read(&copy).unwrap_or_default()).contains("second.csv") {
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    (app.project.clone(), app.stop())
}

#[test]
fn a_damaged_or_missing_database_comes_back_from_its_copy() {
    let (project, mut folder) = copied();
    for is_removed in [true, false] {
        let database = folder.path().join("reins.db");
        let _ = fs::remove_file(folder.path().join("reins.db-wal"));
        match is_removed {
            true => fs::remove_file(database).unwrap(),
            false => fs::write(database, [7; 9000]).unwrap(),
        }
        let refusal = tokio::runtime::Runtime::new()
            .unwrap()
            .block_on(open(folder.path(), None));
        assert!(refusal.err().unwrap().to_string().contains("reins doctor"));
        assert_eq!(checkup(&folder).mended.len(), 1);
        let app = App {
            project: project.clone(),
            ..App::on(folder, None)
        };
        assert_eq!(app.csv("first"), "a\n1\n");
        folder = app.stop();
    }
}

#[test]
fn restoring_destroys_neither_the_old_database_nor_uploads_that_the_copy_lacks() {
    let (_, folder) = copied();
    let mut projects = fs::read_dir(folder.path().join("projects")).unwrap();
    let newer = projects
        .next()
        .unwrap()
        .unwrap()
        .path()
        .join("uploads/newer");
    fs::write(&newer, "a\n2\n").unwrap();
    let damage = |name: &str, byte: u8| {
        let _ = fs::remove_file(folder.path().join("reins.db-wal"));
        // A new file, since a connection that is still closing may write to the old one.
        fs::remove_file(folder.path().join(name)).unwrap();
        fs::write(folder.path().join(name), [byte; 9000]).unwrap();
    };
    damage("reins.db", 7);
    assert!(checkup(&folder).mended[0].contains("Its copy has taken its place"));
    damage("reins.db", 8);
    damage("reins.db.copy", 9);
    assert!(checkup(&folder).mended[0].contains("no whole copy"));
    let first = fs::read(folder.path().join("reins.db.damaged/1/reins.db")).unwrap();
    assert!(newer.exists());
    assert!(first == [7; 9000]);
}

#[test]
fn one_broken_record_keeps_no_other_project_from_opening() {
    let (project, folder) = copied();
    let cut = "UPDATE projects SET body = substr(body, 1, 20) WHERE body LIKE '%first%'";
    let database = rusqlite::Connection::open(folder.path().join("reins.db")).unwrap();
    assert_eq!(database.execute(cut, []).unwrap(), 1);
    drop(database);
    let app = App {
        project: project.clone(),
        ..App::on(folder, None)
    };
    assert_eq!(each(&app.get("/api/projects").ok(), "name"), ["second"]);
    assert!(app.get("").refused(409).contains("reins doctor"));
    let folder = app.stop();
    assert_eq!(
        checkup(&folder).mended,
        ["Took 1 damaged record from the database's copy."]
    );
    assert_eq!(
        App {
            project,
            ..App::on(folder, None)
        }
        .csv("first"),
        "a\n1\n"
    );
}
