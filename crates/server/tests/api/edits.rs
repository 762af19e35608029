//! Hand edits stay on their records when earlier steps change.

use serde_json::{Value, json};

use crate::app::App;

const SALES: (&str, &str) = (
    "sales.csv",
    "city,name,amount\nOslo,ada,40\nLima,bo,900\nRome,cy,75\nOslo,di,820\nLima,ed,12\n",
);

/// Opens the whole history, and puts a sentence in the place of one step.
fn revise(app: &App, index: usize, text: &str) {
    app.post("/history/open", json!({})).ok();
    app.change_script(json!({"action": "replace", "index": index, "text": text}));
}

fn last_effect(app: &App) -> Value {
    let preview = app.post("/script/preview", json!({})).ok();
    preview["steps"].as_array().unwrap().last().unwrap()["effect"].clone()
}

#[test]
fn an_edit_whose_row_is_gone_is_reported_and_does_not_block() {
    let app = App::with(&[SALES]);
    app.run(&["Keep the rows of sales where amount > 100"]);
    app.set("sales", 0, "amount", "950");
    revise(&app, 0, "Keep the rows of sales where amount < 100");
    assert_eq!(
        last_effect(&app),
        "keeps all 3 rows. The edits to 1 row no longer apply, because the table has no such row at this step: “Lima, bo, 900”."
    );
    app.run(&[]);
    assert_eq!(
        app.csv("sales"),
        "city,name,amount\nOslo,ada,40\nRome,cy,75\nLima,ed,12\n"
    );
    revise(&app, 0, "Keep the rows of sales where amount > 850");
    app.run(&[]);
    assert_eq!(app.csv("sales"), "city,name,amount\nLima,bo,950\n");
}

#[test]
fn an_edit_follows_its_group_and_its_piece() {
    let app = App::with(&[SALES]);
    app.run(&[
        "Sort sales by amount",
        "Summarise sales for each city: the sum of amount as total, as a new table totals",
    ]);
    app.set("totals", 0, "total", "1");
    revise(&app, 0, "Keep the rows of sales where amount > 50");
    app.run(&[]);
    assert_eq!(app.csv("totals"), "city,total\nLima,1\nRome,75\nOslo,820\n");

    let app = App::with(&[("t.csv", "who,tags,n\nAnn,a;b,1\n")]);
    app.run(&[
        "Split tags of t into rows at \";\"",
        "Keep the rows of t where tags is \"a\"",
    ]);
    app.set("t", 0, "n", "2");
    revise(&app, 1, "Sort t by tags descending");
    app.run(&[]);
    assert_eq!(app.csv("t"), "who,tags,n\nAnn,b,1\nAnn,a,2\n");
}

#[test]
fn any_number_of_edits_is_one_step() {
    let rows: String = (0..2000).map(|row| format!("{row},a,b\n")).collect();
    let app = App::with(&[("t.csv", &format!("n,x,y\n{rows}"))]);
    let cell = |row: usize, column: &str| json!({"edit": "set", "table": "t", "row": row, "column": column, "value": format!("{column}{row}")});
    let edits: Vec<_> = (0..2000)
        .flat_map(|row| ["n", "x", "y"].map(|column| cell(row, column)))
        .collect();
    app.post(
        "/edits",
        json!({"head": app.state()["head"], "edits": edits}),
    )
    .ok();
    let pasted = app.csv("t");
    let state = app.post("/history/open", json!({})).ok();
    assert_eq!(state["script"]["steps"].as_array().unwrap().len(), 1);
    app.run(&[]);
    assert_eq!(app.csv("t"), pasted);
}

#[test]
fn examples_give_way_to_the_formula_that_they_taught() {
    let app = App::with(&[("t.csv", "n\n2\n5\n7\n")]);
    app.run(&["Set the column n of t to n * 2"]);
    app.edit(json!({"edit": "insert_column", "table": "t", "at": 1, "name": "label"}));
    app.set("t", 0, "label", "4 kg net");
    let state = app.set("t", 1, "label", "10 kg net");
    let version = state["tables"][0]["id"].as_str().unwrap();
    let found = app
        .get(&format!(
            "/versions/{version}/formula?column=label&asked=true"
        ))
        .ok();
    app.change_script(json!({"action": "add", "step": found["step"]}));
    app.run(&[]);
    revise(&app, 0, "Set the column n of t to n * 3");
    assert!(app.state()["script"]["source"]["lists"].is_null());
    app.run(&[]);
    assert_eq!(
        app.csv("t"),
        "n,label\n6,6 kg net\n15,15 kg net\n21,21 kg net\n"
    );
}

/// A row of the model, which knows who it is.
#[derive(Clone)]
struct Row {
    id: usize,
    name: String,
    n: usize,
}

#[derive(Clone, Debug)]
enum Deed {
    Sort(bool),
    Above(usize),
    Upper,
    Times(usize),
    Stack,
    Name(usize, String),
    Number(usize, usize),
    Delete(usize),
    Add(usize),
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, end: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % end
    }

    /// Few values, so that many rows are alike.
    fn rows(&mut self, first: usize) -> Vec<Row> {
        let row = |id| Row {
            id,
            name: ["ada", "bo", "cy"][self.below(3)].into(),
            n: 1 + self.below(4),
        };
        (first..first + 8).map(row).collect()
    }

    fn step(&mut self) -> Deed {
        match self.below(4) {
            0 => Deed::Sort(self.below(2) == 0),
            1 => Deed::Above(self.below(3)),
            2 => Deed::Upper,
            _ => Deed::Times(2 + self.below(2)),
        }
    }
}

impl Deed {
    fn sentence(&self) -> String {
        match self {
            Deed::Sort(down) => format!(
                "Sort t by n {}",
                if *down { "descending" } else { "ascending" }
            ),
            Deed::Above(limit) => format!("Keep the rows of t where n > {limit}"),
            Deed::Upper => "Set the column name of t to UPPER(name)".into(),
            Deed::Times(factor) => format!("Set the column n of t to n * {factor}"),
            _ => "Copy the rows of u where true into t".into(),
        }
    }

    fn model(&self, rows: &mut Vec<Row>, more: &[Row]) {
        match self {
            Deed::Sort(false) => rows.sort_by_key(|row| row.n),
            Deed::Sort(true) => rows.sort_by_key(|row| std::cmp::Reverse(row.n)),
            Deed::Above(limit) => rows.retain(|row| row.n > *limit),
            Deed::Upper => rows
                .iter_mut()
                .for_each(|row| row.name.make_ascii_uppercase()),
            Deed::Times(factor) => rows.iter_mut().for_each(|row| row.n *= factor),
            Deed::Stack => rows.extend_from_slice(more),
            Deed::Name(id, name) => rows
                .iter_mut()
                .filter(|row| row.id == *id)
                .for_each(|row| row.name = name.clone()),
            Deed::Number(id, n) => rows
                .iter_mut()
                .filter(|row| row.id == *id)
                .for_each(|row| row.n = *n),
            Deed::Delete(id) => rows.retain(|row| row.id != *id),
            Deed::Add(id) => rows.push(Row {
                id: *id,
                name: "new".into(),
                n: 3,
            }),
        }
    }
}

fn csv(rows: &[Row]) -> String {
    let lines: String = rows
        .iter()
        .map(|row| format!("{},{}\n", row.name, row.n))
        .collect();
    format!("name,n\n{lines}")
}

fn edit_by_hand(app: &App, dice: &mut Dice, rows: &[Row], fresh: usize) -> Deed {
    let row = dice.below(rows.len().max(1));
    match dice.below(5) {
        kind if kind == 0 || rows.len() < 2 => {
            app.edit(json!({"edit": "insert_row", "table": "t", "at": rows.len()}));
            app.set("t", rows.len(), "name", "new");
            app.set("t", rows.len(), "n", "3");
            Deed::Add(fresh)
        }
        1 => {
            app.edit(json!({"edit": "delete_row", "table": "t", "row": row}));
            Deed::Delete(rows[row].id)
        }
        2 => {
            app.set("t", row, "n", &(10_007 + fresh).to_string());
            Deed::Number(rows[row].id, 10_007 + fresh)
        }
        _ => {
            app.set("t", row, "name", &format!("typed{fresh}"));
            Deed::Name(rows[row].id, format!("typed{fresh}"))
        }
    }
}

#[test]
fn random_steps_and_edits_agree_with_a_model_that_tracks_rows() {
    for seed in 0..20 {
        let mut dice = Dice(seed);
        let (start, more) = (dice.rows(0), dice.rows(8));
        let app = App::with(&[("t.csv", &csv(&start)), ("u.csv", &csv(&more))]);
        let mut deeds = vec![dice.step(), dice.step()];
        if seed % 2 == 0 {
            deeds.insert(1, Deed::Stack);
        }
        let mut second = Value::Null;
        for deed in &deeds {
            app.run(&[&deed.sentence()]);
            second = app.state()["head"].clone();
        }
        let expected = |deeds: &[Deed]| {
            let mut rows = start.clone();
            deeds.iter().for_each(|deed| deed.model(&mut rows, &more));
            rows
        };
        // First from the later step, so that its edits must then be traced further back.
        for (from, changed) in [
            (second, deeds.len() - 1),
            (Value::Null, 0),
            (Value::Null, 0),
        ] {
            for _ in 0..5 {
                let deed = match dice.below(4) {
                    0 => dice.step(),
                    _ => edit_by_hand(&app, &mut dice, &expected(&deeds), 100 + deeds.len()),
                };
                if matches!(
                    deed,
                    Deed::Sort(_) | Deed::Above(_) | Deed::Upper | Deed::Times(_)
                ) {
                    app.run(&[&deed.sentence()]);
                }
                deeds.push(deed);
            }
            deeds[changed] = dice.step();
            app.post("/history/open", json!({"change": from})).ok();
            app.change_script(
                json!({"action": "replace", "index": 0, "text": deeds[changed].sentence()}),
            );
            app.run(&[]);
            assert_eq!(
                app.csv("t"),
                csv(&expected(&deeds)),
                "seed {seed}: {deeds:?}"
            );
        }
    }
}

#[test]
fn a_typed_cell_follows_its_row_if_the_table_changed_meanwhile() {
    let app = App::with(&[SALES]);
    let head = app.state()["head"].clone();
    let type_in = |row: usize| {
        let edit = json!({"edit": "set", "table": "sales", "row": row, "column": "city", "value": "Quito"});
        app.post("/edits", json!({"head": head, "edits": [edit]}))
    };
    app.edit(json!({"edit": "delete_row", "table": "sales", "row": 0}));
    type_in(1).ok();
    assert_eq!(type_in(0).json()["code"], "stale");
    assert!(
        app.csv("sales")
            .starts_with("city,name,amount\nQuito,bo,900\nRome,cy,75\n")
    );
}

#[test]
fn typing_takes_no_row_out_of_a_view() {
    let app = App::with(&[SALES]);
    let view =
        json!({"facets": [{"column": "city", "values": ["Lima"]}], "since": app.state()["head"]});
    let version = app.set("sales", 1, "city", "Quito")["tables"][0]["id"].clone();
    let open = app
        .post(
            &format!("/versions/{}/view", version.as_str().unwrap()),
            view,
        )
        .ok();
    assert_eq!(
        (&open["rows"], &open["outdated"]),
        (&json!(2), &json!(true))
    );
}

#[test]
fn rows_chosen_before_the_waiting_steps_are_the_rows_that_are_kept() {
    let app = App::with(&[("t.csv", "area,n\nNorth,1\nnorth,2\n")]);
    app.add("Set the column area of t to PROPER(area)");
    let version = app.state()["tables"][0]["id"].clone();
    let view = json!({"facets": [{"column": "area", "values": ["North"]}]});
    let path = format!("/versions/{}/view/steps", version.as_str().unwrap());
    app.post(&path, json!({"view": view, "then": {"action": "keep"}}))
        .ok();
    app.run(&[]);
    assert_eq!(app.csv("t"), "area,n\nNorth,1\n");
}

#[test]
fn an_edit_of_an_earlier_edited_version_makes_a_new_one() {
    let app = App::with(&[SALES]);
    let start = app.state()["head"].clone();
    let edited = app.set("sales", 0, "name", "a")["head"].clone();
    app.post("/goto", json!({"change": start})).ok();
    app.set("sales", 0, "name", "b");
    app.post("/goto", json!({"change": edited})).ok();
    app.set("sales", 0, "name", "c");
    assert_eq!(app.names(), ["sales_v4"]);
}

#[test]
fn a_step_is_made_for_the_table_in_view_and_sees_its_own_columns() {
    let app = App::with(&[SALES, ("costs.csv", "name,amount\nrent,5\n")]);
    let script = app.change_script(
        json!({"action": "add", "text": "drop the amount column", "table": "costs"}),
    );
    assert_eq!(script["steps"][0]["step"]["tables"], json!(["costs"]));
    let width = |step: usize| {
        app.get(&format!("/script/tables?step={step}")).ok()[1]["columns"]
            .as_array()
            .unwrap()
            .len()
    };
    assert_eq!([width(0), width(1)], [2, 1]);
}

#[test]
fn a_project_in_the_bin_takes_no_work() {
    let app = App::with(&[SALES]);
    app.delete("");
    assert_eq!(app.state()["deleted"], true);
    app.post("/tables", json!({})).refused(409);
}

#[test]
fn an_archive_among_files_opens_as_its_project() {
    let mut app = App::with(&[SALES]);
    app.set("sales", 0, "name", "a");
    let archive = [("copy (1).zip", app.get("/archive").bytes)];
    assert!(
        app.upload("/files", &archive)
            .refused(422)
            .contains("whole project")
    );
    let state = app.upload("/api/projects/upload", &archive).ok();
    app.enter(&state);
    assert_eq!(app.names(), ["sales_v2"]);
}
