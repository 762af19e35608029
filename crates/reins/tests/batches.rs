//! A run in batches gives what a run on the whole file gives, or stops.

#[path = "../../../tests/cases.rs"]
mod cases;

use std::fs;
use std::path::{Path, PathBuf};

use reins_checks::Finding;
use reins_formats::read::{self, Batches, ReadOptions};
use reins_formats::write::{self, Spool, WriteOptions};
use reins_replay::{Answers, Batched, Batching, Fit, Replay, Source};
use reins_script::{Check, Code, Script};

use crate::Folder;

/// The tables that were written, the steps' effects and the checks; or why there are none.
#[derive(Debug, PartialEq)]
enum Account {
    Done {
        tables: Vec<(String, String)>,
        effects: Vec<String>,
        checks: Vec<String>,
    },
    Question(String),
    Problem(String),
    NeedsWhole(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Whole,
    Batches,
    BatchesIfAlike,
}

struct Job {
    script: Script,
    /// The first is read in batches.
    files: Vec<PathBuf>,
    batch_bytes: usize,
    answers: Answers,
    _folder: Folder,
}

impl Job {
    fn new(script: Script, files: &[(&str, &[u8])]) -> Job {
        let folder = Folder::with(&[]);
        let write = |(name, bytes): &(&str, &[u8])| {
            let path = folder.0.path().join(format!("{name}.csv"));
            fs::write(&path, bytes).unwrap();
            path
        };
        Job {
            script,
            files: files.iter().map(write).collect(),
            batch_bytes: files[0].1.len() / 7,
            answers: Answers::new(),
            _folder: folder,
        }
    }

    fn on(sentences: &str, text: impl AsRef<[u8]>) -> Job {
        let (checks, steps): (Vec<_>, Vec<_>) = sentences
            .lines()
            .map(str::trim)
            .partition(|line| line.contains(" must "));
        let script = Script {
            checks: checks
                .iter()
                .map(|own| Check::parse(own).unwrap())
                .collect(),
            ..Script::parse(&steps.join("\n")).unwrap()
        };
        let shops = b"shop,town\ns0,Leeds\ns1,York\ns2,Leeds\n".as_slice();
        let files = [("t", text.as_ref()), ("shops", shops)];
        Job::new(
            script,
            &files[..1 + usize::from(sentences.contains("shops"))],
        )
    }

    /// With a script that remembers these files.
    fn saved(mut self) -> Job {
        let (fit, _) = self.fit(Way::Whole).unwrap();
        let origins: Vec<_> = fit.tables.iter().map(|table| table.input.clone()).collect();
        let run = fit.run.as_ref().unwrap();
        self.script = reins_replay::remember(&fit.script, &fit.start(), run, &origins);
        self
    }

    fn fit(&self, way: Way) -> Result<(Fit, Batched), reins_script::Problem> {
        fn source(path: &Path) -> Source<'_> {
            Source {
                name: path.file_name().unwrap().to_str().unwrap().to_owned(),
                table: None,
                modified: None,
                read: Box::new(|options| read::path(path, options)),
            }
        }
        let mut sources: Vec<Source> = self.files.iter().map(|path| source(path)).collect();
        if way != Way::Whole {
            let (_, first) = Batches::open(&self.files[0], self.batch_bytes)?;
            sources[0].read = Box::new(move |options| first.read(options));
        }
        let day = "2024-06-01".parse().unwrap();
        let replay = Replay::new(&self.script, sources, &ReadOptions::default(), day)?;
        let examine =
            |script: &_, start: &_, run: &_| reins_checks::examine(script, start, run, None);
        if way == Way::Whole {
            let fit = replay.fit(&self.answers, &|_| ())?;
            let findings = fit
                .run
                .iter()
                .flat_map(|run| examine(&fit.script, &fit.start(), run));
            let batched = Batched {
                findings: findings.collect(),
                ..Batched::default()
            };
            return Ok((fit, batched));
        }
        let exact = WriteOptions {
            exact: true,
            ..WriteOptions::default()
        };
        let batching = Batching {
            source: 0,
            path: &self.files[0],
            batch_bytes: self.batch_bytes,
            is_optional: way == Way::BatchesIfAlike,
            wants: &|_, _| true,
            spool: Some((exact, &|| Ok(Spool::temporary().unwrap()))),
            examine: &examine,
        };
        replay.fit_in_batches(&batching, &self.answers, &|_| ())
    }

    fn run(&self, way: Way) -> Account {
        let stopped = |problem: &reins_script::Problem| match problem.code {
            Code::TooLarge => Account::NeedsWhole(problem.message.clone()),
            _ => Account::Problem(problem.message.clone()),
        };
        let (fit, mut batched) = match self.fit(way) {
            Ok(both) => both,
            Err(problem) => return stopped(&problem),
        };
        let run = match (fit.open_question(), &fit.run) {
            (_, Err(problems)) if problems.iter().any(|own| own.code == Code::TooLarge) => {
                return stopped(&problems[0]);
            }
            (Some(question), _) => return Account::Question(question.text.clone()),
            (_, Err(problems)) => return stopped(&problems[0]),
            (_, Ok(run)) => run,
        };
        let text = |(name, table): (&str, &reins_table::Table)| {
            let mut bytes = Vec::new();
            match batched.spools.iter().position(|(own, _)| own == name) {
                Some(at) => batched.spools.remove(at).1.copy_to(&mut bytes).unwrap(),
                None => bytes = write::csv(table).into_bytes(),
            }
            (name.to_owned(), String::from_utf8(bytes).unwrap())
        };
        let check = |own: &Finding| {
            let detail = Some(own.account()).filter(|_| own.status.holds());
            format!("{} {:?} {detail:?}", own.sentence.text, own.status)
        };
        let effects = run.steps.iter().flat_map(|step| &step.effects);
        Account::Done {
            tables: run.written.iter().map(text).collect(),
            effects: effects.map(|effect| effect.summary()).collect(),
            checks: batched.findings.iter().map(check).collect(),
        }
    }

    #[track_caller]
    fn assert_alike(&self) -> String {
        let whole = self.run(Way::Whole);
        assert_eq!(self.run(Way::Batches), whole);
        match whole {
            Account::Done { mut tables, .. } => tables.pop().unwrap().1,
            other => panic!("{other:?}"),
        }
    }
}

fn orders(cell: impl Fn(usize) -> String) -> String {
    let row = |row: usize| format!("{row},s{},{},{}\n", row % 4, row % 7 + 1, cell(row));
    "id,shop,units,x\n".to_owned() + &(0..2_000).map(row).collect::<String>()
}

fn plain_orders() -> String {
    orders(|row| format!("{}.{}5", row % 50, row % 9))
}

const TOTAL: &str = "Summarise t for each shop: the sum of x as total, as a new table sums.";
const DOUBLE: &str = "Add a column y to t, computed as x * 2, at the end.";

#[test]
fn every_case_gives_the_same_in_batches_or_stops() {
    let (mut alike, mut stopped, mut different) = (0, Vec::new(), Vec::new());
    for case in cases::all() {
        for (lines, script) in &case.scripts {
            let read = reins_replay::required_inputs(script);
            let texts = read.iter().enumerate().map(|(at, input)| {
                let table = case.tables.get(&input.table)?;
                // Each row comes many times over, so that a batch sees only a few different ones.
                let times = if at == 0 { 24 } else { 1 };
                let rows = (0..table.height() * times).map(|row| (row / times) as u32);
                Some((
                    input.table.as_str(),
                    write::csv(&table.take(rows.collect())),
                ))
            });
            let Some(texts) = texts
                .collect::<Option<Vec<_>>>()
                .filter(|all| !all.is_empty())
            else {
                continue;
            };
            let files: Vec<_> = texts
                .iter()
                .map(|(name, text)| (*name, text.as_bytes()))
                .collect();
            let job = Job::new(script.clone(), &files);
            let (whole, batched) = (job.run(Way::Whole), job.run(Way::Batches));
            let Account::Done { tables, .. } = &batched else {
                if matches!(whole, Account::Done { .. }) {
                    stopped.push(format!("{lines}\n{batched:?}"));
                }
                continue;
            };
            // Only the account may differ, and then it must give up if the file could be read whole.
            let has_same_tables =
                matches!(&whole, Account::Done { tables: own, .. } if own == tables);
            let gives_up = || matches!(job.run(Way::BatchesIfAlike), Account::NeedsWhole(_));
            match whole == batched || has_same_tables && gives_up() {
                true => alike += 1,
                false => different.push(format!("{}: {lines}", case.name)),
            }
        }
    }
    assert!(different.is_empty(), "{}", different.join("\n\n"));
    assert!(
        alike > 10 * stopped.len(),
        "{alike}\n{}",
        stopped.join("\n")
    );
}

#[test]
fn a_filter_a_formula_a_lookup_and_a_summary_say_just_what_they_say_of_the_whole_file() {
    let job = Job::on(
        "Keep the rows of t where units > 2.
        Add a column value to t, computed as units * x, at the end.
        Join t with shops on shop, keeping every row of the first, with a row for every match, as a new table j.
        Summarise j for each town: the sum of value as total; the number of rows as n; the mean of value as usual; the number of different values in units as kinds, as a new table sums.
        In j, value must be at least 0.
        In j, the number of rows must be at least 1000.
        In sums, the total of n must be that of units in t at the start.",
        plain_orders(),
    );
    assert!(job.assert_alike().contains("\nYork,"));
    let mut job = job;
    job.script.checks.pop();
    assert_eq!(job.run(Way::BatchesIfAlike), job.run(Way::Whole));
}

#[test]
fn a_type_that_shows_only_late_holds_for_every_batch() {
    let late = |usual: &'static str, odd: &'static str| {
        orders(move |row| if row == 1_900 { odd } else { usual }.to_owned())
    };
    assert!(
        Job::on(DOUBLE, late("3", "0.125"))
            .assert_alike()
            .contains(",3,6.000\n")
    );
    assert!(
        Job::on(DOUBLE, late("", "4"))
            .assert_alike()
            .contains(",4,8\n")
    );
    assert!(
        Job::on(TOTAL, late("\"1.500\"", "\"1.234,5\""))
            .assert_alike()
            .contains("s1,750000")
    );
    Job::on(DOUBLE, late("\"1.500\"", "\"1.234,5\"")).assert_alike();
    let count = "Summarise t for each x: the number of rows as n, as a new table counts.";
    let codes =
        orders(|row| ["1", "1.0", "01"][usize::from(row > 500) + usize::from(row == 1_900)].into());
    assert_eq!(
        Job::on(count, codes).assert_alike(),
        "x,n\n1,501\n1.0,1498\n01,1\n"
    );
}

#[test]
fn files_as_people_save_them_are_cut_between_records() {
    let plain = plain_orders();
    let notes = orders(|row| format!("\"{row}\n\n\"\"said\"\", Zoë\""));
    let western = notes.chars().map(|letter| letter as u8).collect::<Vec<_>>();
    let files = [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")).into_bytes(),
        format!(
            "Orders of May\n\n{}",
            plain.replace(',', ";").replace('.', ",")
        )
        .into_bytes(),
        format!("sep=|\n{}\nSource: the till\n", plain.replace(',', "|")).into_bytes(),
        plain.replace("5\n1", "5\n\n1").trim_end().into(),
        (plain.clone() + &plain).into_bytes(),
        orders(|row| format!("{row}\" nail")).into_bytes(),
        notes.into_bytes(),
        western,
    ];
    for file in files {
        let table = Job::on(
            "Add a column y to t, computed as units * 2, at the end.",
            file,
        )
        .assert_alike();
        assert!(table.starts_with("id,shop,units,x,y\n0,s0,1,") && table.contains("\n1999,s3,5,"));
    }
}

#[test]
fn a_row_of_totals_at_the_end_is_never_summed() {
    let with = |last: &str| Job::on(TOTAL, plain_orders() + last);
    let mut job = with("Total,,7995,49899.3\n");
    let (fit, _) = job.fit(Way::Batches).unwrap();
    let question = fit.open_question().unwrap();
    job.answers
        .insert(question.key.clone(), question.choices[0].id.clone());
    let Account::Done { tables, .. } = job.run(Way::Batches) else {
        panic!()
    };
    assert_eq!(tables.last().unwrap().1, with("").assert_alike());
    for last in [",,7995,49899.3\n", "Total of May,all,7995,49899.3\n"] {
        let account = with(last).run(Way::Batches);
        assert!(
            matches!(&account, Account::NeedsWhole(why) if why.contains("Line 2002")),
            "{account:?}"
        );
    }
    with(",,3,4.5\n").assert_alike();
    let row = |row: usize| {
        format!(
            "{},{}\n",
            ["Ash", "Elm", "Total Care Ltd"][row % 3],
            row % 97 + 900
        )
    };
    let suppliers = "shop,x\n".to_owned() + &(0..2_001).map(row).collect::<String>();
    assert!(
        Job::on(TOTAL, suppliers)
            .assert_alike()
            .contains("Total Care Ltd,")
    );
}

#[test]
fn a_check_that_a_late_row_breaks_fails_and_says_where() {
    let text = orders(|row| {
        if row == 1_500 || row == 1_990 {
            "-1"
        } else {
            "1"
        }
        .to_owned()
    });
    let job = Job::on(
        &format!(
            "{DOUBLE}\nIn t, y must be at least 0.\nIn t, units must be unique.\nIn t, id must be unique."
        ),
        text,
    );
    job.assert_alike();
    let (_, batched) = job.fit(Way::Batches).unwrap();
    let detail = &batched.findings[0].detail;
    assert!(
        detail.starts_with("2 rows break it. Counting rows from line 1,"),
        "{detail}"
    );
    assert!(matches!(
        job.run(Way::BatchesIfAlike),
        Account::NeedsWhole(_)
    ));
}

#[test]
fn a_column_that_only_some_batches_lack_brings_no_question() {
    let job = Job::on(TOTAL, plain_orders()).saved();
    fs::write(
        &job.files[0],
        orders(|row| if row > 1_000 { "2" } else { "" }.into()),
    )
    .unwrap();
    job.assert_alike();
    fs::write(&job.files[0], orders(|_| String::new())).unwrap();
    assert!(
        matches!(job.run(Way::Batches), Account::Question(text) if text.contains("blank in every row"))
    );
    fs::write(
        &job.files[0],
        orders(|row| if row == 1_700 { "soon" } else { "2" }.into()),
    )
    .unwrap();
    assert!(matches!(job.run(Way::Batches), Account::Question(text) if text.contains("“soon”")));
}

#[test]
fn spellings_and_lost_values_are_compared_over_all_batches() {
    let rare =
        |odd: &'static str| orders(move |row| if row % 200 == 7 { odd } else { "paid" }.into());
    let job = Job::on("Remove the rows of t where x is \"void\".", rare("void")).saved();
    job.assert_alike();
    let far_apart = orders(|row| {
        ["Due", "void", "DUE"][usize::from(row > 50) + usize::from(row > 1_950)].into()
    });
    fs::write(&job.files[0], rare("cancelled")).unwrap();
    assert!(
        matches!(job.run(Way::Batches), Account::Question(text) if text.contains("no longer holds"))
    );
    fs::write(&job.files[0], far_apart).unwrap();
    assert!(matches!(job.run(Way::Batches), Account::Question(text) if text.contains("“DUE”")));
}

#[test]
fn a_step_whose_condition_does_not_hold_leaves_every_row() {
    for step in [
        "delete the table t",
        "summarise t for each x: the number of rows as n",
    ] {
        let job = Job::on(
            &format!("{DOUBLE}\nIf SUM(x) is below 0, {step}."),
            plain_orders(),
        );
        assert_eq!(job.assert_alike().lines().count(), 2_001);
    }
}

#[test]
fn a_quote_that_only_a_later_batch_escapes_is_not_read_otherwise() {
    let text = orders(|row| if row == 1_500 { r#""a \"b\", c""# } else { "d" }.into());
    let account =
        Job::on("Trim the spaces at the ends in the column x of t.", text).run(Way::Batches);
    assert!(matches!(account, Account::NeedsWhole(why) if why.contains("backslash")));
}

fn folder_with(sentence: &str, text: &str) -> Folder {
    let script = Script::parse(sentence).unwrap().to_toml().unwrap();
    Folder::with(&[("s.toml", &script), ("t.csv", text)])
}

#[test]
fn a_large_file_is_written_as_it_is_read() {
    let note = "n".repeat(1_000);
    let rows = |step| {
        (0..26_000)
            .step_by(step)
            .map(|row| format!("{row},{note}\n"))
    };
    let text = |step| "id,note\n".to_owned() + &rows(step).collect::<String>();
    let folder = folder_with("Keep the rows of t where MOD(id, 100) = 0.", &text(1));
    let output = folder
        .command(&["run", "s.toml", "t.csv"])
        .output()
        .unwrap();
    assert!(output.stdout == text(100).into_bytes());
    let (status, report) = folder.reins(&["run", "s.toml", "t.csv", "-o", "out/"]);
    assert_eq!(
        (status, report["effects"][0].as_str()),
        (0, Some("removes 25,740 of 26,000 rows"))
    );
    assert!(fs::read_to_string(folder.0.path().join("out/t.csv")).unwrap() == text(100));
    assert_eq!(
        fs::read_dir(folder.0.path().join("out")).unwrap().count(),
        1
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_sort_that_cannot_fit_is_refused_after_one_batch_with_other_ways_to_run_it() {
    let text = "id,x\n".to_owned() + &"1,2\n".repeat(300_000);
    let folder = folder_with("Sort t by x descending.", &text);
    let file = fs::File::options()
        .write(true)
        .open(folder.0.path().join("t.csv"));
    // The rest takes no room on the disk, and is never read.
    file.unwrap().set_len(1 << 40).unwrap();
    let (status, report) = folder.reins(&["run", "s.toml", "t.csv", "-o", "out.csv"]);
    let message = report["message"].as_str().unwrap();
    assert_eq!(status, 1);
    assert!(
        message.contains("need all at once") && message.contains("reins export s.toml --to duckdb"),
        "{message}"
    );
}
