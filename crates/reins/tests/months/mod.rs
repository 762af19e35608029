//! Next month's files go through saved scripts, on the command line and through the page's routes.
//! Every run is right or stops. `REINS_SEED` gives other sales.

#[path = "../../../server/tests/api/app.rs"]
#[expect(dead_code, reason = "the server's tests use the rest")]
mod app;
mod changes;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::Folder;
use app::App;
use changes::{Expect, Month, SHOPS, Sale, money};

const REGIONS: &str = "shop,region\nAshby,East\nBrill,West\nCafé Nord,East\nDorn,West\n";
const MOST_QUESTIONS: usize = 3;

struct Job {
    steps: &'static str,
    /// The right result, as lines in any order.
    result: fn(&[Sale]) -> Vec<String>,
}

fn totals<'a>(sales: impl Iterator<Item = &'a Sale>, key: fn(&Sale) -> String) -> Vec<String> {
    let mut totals: BTreeMap<String, i64> = BTreeMap::new();
    sales.for_each(|sale| *totals.entry(key(sale)).or_default() += sale.cents);
    totals
        .into_iter()
        .map(|(key, cents)| format!("{key},{}", money(cents)))
        .collect()
}

const JOBS: [Job; 5] = [
    Job {
        steps: "Summarise t: the number of rows as n; the sum of amount as s",
        result: |sales| {
            vec![format!(
                "{},{}",
                sales.len(),
                money(sales.iter().map(|sale| sale.cents).sum())
            )]
        },
    },
    Job {
        steps: "Keep the rows of t where status is \"paid\"\nSummarise t for each shop: the sum of amount as s",
        result: |sales| {
            totals(sales.iter().filter(|sale| sale.is_paid), |sale| {
                sale.shop.into()
            })
        },
    },
    Job {
        steps: "Remove duplicate rows from t, comparing every column\nSummarise t for each shop: the sum of amount as s",
        result: |sales| totals(sales[..sales.len() - 1].iter(), |sale| sale.shop.into()),
    },
    Job {
        steps: "Add a column m to t, computed as MONTH(day)\nSummarise t for each m: the sum of amount as s",
        result: |sales| totals(sales.iter(), |sale| sale.month.to_string()),
    },
    Job {
        steps: "Join t with regions on shop, keeping only rows that match, as a new table j\nSummarise j for each region: the sum of amount as s",
        result: |sales| {
            totals(sales.iter(), |sale| {
                if [SHOPS[0], SHOPS[2]].contains(&sale.shop) {
                    "East"
                } else {
                    "West"
                }
                .into()
            })
        },
    },
];

#[derive(Debug, PartialEq)]
enum Reply {
    Table(Vec<String>),
    /// With the number of its choices.
    Question(usize),
    Refusal,
}

fn table(csv: &str) -> Reply {
    let line = |line: &str| {
        let (key, sum) = line.rsplit_once(',').unwrap();
        format!(
            "{key},{}",
            sum.parse()
                .map_or(sum.to_owned(), |sum: f64| format!("{sum:.2}"))
        )
    };
    let mut lines: Vec<String> = csv.lines().skip(1).map(line).collect();
    lines.sort();
    Reply::Table(lines)
}

type Files = [(&'static str, Vec<u8>)];

fn on_command_line(folder: &Folder, files: &Files, answers: &[usize]) -> Reply {
    let mut arguments = ["run", "s.toml", "-o", "out.csv"]
        .map(String::from)
        .to_vec();
    for (name, bytes) in files {
        std::fs::write(folder.0.path().join(name), bytes).unwrap();
        arguments.push((*name).to_owned());
    }
    arguments.extend(
        answers
            .iter()
            .map(|answer| format!("--answer={}", answer + 1)),
    );
    match folder.reins(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        (0, _) => table(&folder.read("out.csv").unwrap()),
        (3, report) => Reply::Question(report["question"]["choices"].as_array().unwrap().len()),
        (1, _) => Reply::Refusal,
        other => panic!("{other:?}"),
    }
}

fn in_page(app: &mut App, script: &str, files: &Files, answers: &[usize]) -> Reply {
    let mut state = app
        .upload(&format!("/api/scripts/{script}/run"), files)
        .ok();
    app.enter(&state);
    let last =
        |state: &Value| state["messages"].as_array().unwrap().last().unwrap()["body"].clone();
    if last(&state)["type"] == "replay" {
        let mut request = json!({"subject": {"kind": "saved", "script": script}, "answers": {}});
        let mut answers = answers.iter();
        loop {
            let view = app.post("/replay/trial", request.clone()).ok();
            let questions = view["questions"].as_array().unwrap();
            let Some(open) = questions
                .iter()
                .find(|question| question["chosen"].is_null())
            else {
                break;
            };
            let choices = open["choices"].as_array().unwrap();
            let Some(answer) = answers.next() else {
                return Reply::Question(choices.len());
            };
            request["answers"][open["key"].as_str().unwrap()] = choices[*answer]["id"].clone();
        }
        state = app.post("/replay", request).ok();
    }
    match last(&state)["versions"].as_array() {
        Some(versions) => table(&app.download(&versions.last().unwrap()["id"])),
        None => Reply::Refusal,
    }
}

/// Whether some answers, after those given, lead to the right table.
fn can_be_answered(
    run: &mut dyn FnMut(&[usize]) -> Reply,
    right: &Reply,
    answers: &[usize],
) -> bool {
    match run(answers) {
        Reply::Question(choices) if answers.len() < MOST_QUESTIONS => {
            (0..choices).any(|choice| can_be_answered(run, right, &[answers, &[choice]].concat()))
        }
        reply => reply == *right,
    }
}

fn find_fault(run: &mut dyn FnMut(&[usize]) -> Reply, job: &Job, month: &Month) -> Option<String> {
    let mut right = (job.result)(&month.truth);
    right.sort();
    let right = Reply::Table(right);
    match (run(&[]), month.expect) {
        (reply, _) if reply == right => None,
        (Reply::Table(wrong), _) => Some(format!("is wrong: {wrong:?}, not {right:?}")),
        (_, Expect::MayFail) => None,
        (_, Expect::MayAsk) if can_be_answered(run, &right, &[]) => None,
        (stop, _) => Some(format!("stops: {stop:?}")),
    }
}

#[test]
fn every_run_is_right_or_stops() {
    let seed = std::env::var("REINS_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut rng = fastrand::Rng::with_seed(seed);
    let may = changes::file(&changes::sales(&mut rng, 5));
    let (months, mut faults) = (changes::months(&mut rng), Vec::new());
    assert!(months.len() >= 25);
    for job in &JOBS {
        let start = [("t.csv", may.as_str()), ("regions.csv", REGIONS)];
        let start = &start[..if job.steps.contains("regions") { 2 } else { 1 }];
        let folder = Folder::with(start);
        let names: Vec<&str> = start.iter().map(|(name, _)| *name).collect();
        folder.done(&[&["ask", job.steps, "--yes", "--save", "s.toml"], &names[..]].concat());
        let mut app = App::with(start);
        app.run(&job.steps.lines().collect::<Vec<_>>());
        let saved = app
            .post("/script/save", json!({"name": "s", "from_files": true}))
            .ok();
        for month in &months {
            let mut files = month.files.clone();
            files.extend(
                start
                    .get(1)
                    .map(|(_, text)| ("areas.csv", text.as_bytes().to_vec())),
            );
            let typed = find_fault(
                &mut |answers| on_command_line(&folder, &files, answers),
                job,
                month,
            );
            let dropped = find_fault(
                &mut |answers| in_page(&mut app, saved["id"].as_str().unwrap(), &files, answers),
                job,
                month,
            );
            for (place, fault) in [("command line", typed), ("page", dropped)] {
                faults.extend(
                    fault.map(|fault| format!("{}; {place}; {:?} {fault}", month.name, job.steps)),
                );
            }
        }
    }
    assert!(
        faults.is_empty(),
        "With seed {seed}:\n{}",
        faults.join("\n")
    );
}
