mod checks;
mod endpoint;
mod failures;
mod limits;
mod pipeline;
mod providers;
mod questions;
mod second_opinion;
mod withheld;

use reins_agents::{Proposal, Question, Reply};
use reins_script::Problem;
use reins_table::{Table, Tables};

/// Lines are separated by ` / `, and cells by `|`.
fn table(text: &str) -> Table {
    let lines: Vec<Vec<&str>> = text
        .split(" / ")
        .map(|line| line.split('|').collect())
        .collect();
    Table::from_rows(&lines[0], &lines[1..])
}

fn tables(named: &[(&str, &str)]) -> Tables {
    named
        .iter()
        .map(|(name, text)| (*name, table(text)))
        .collect()
}

#[track_caller]
fn proposal(reply: Result<Reply, Problem>) -> Proposal {
    match reply {
        Ok(Reply::Script(proposal)) => proposal,
        other => panic!("expected a script: {other:?}"),
    }
}

#[track_caller]
fn question(reply: Result<Reply, Problem>) -> Question {
    match reply {
        Ok(Reply::Question(question)) => question,
        other => panic!("expected a question: {other:?}"),
    }
}

/// The rows of the final table, written as `table` reads them.
#[track_caller]
fn result(reply: Result<Reply, Problem>) -> String {
    let proposal = proposal(reply);
    let run = proposal
        .run
        .unwrap_or_else(|| panic!("{:?}", proposal.problems));
    run.final_table()
        .unwrap()
        .1
        .to_rows()
        .iter()
        .map(|row| row.join("|"))
        .collect::<Vec<_>>()
        .join(" / ")
}
