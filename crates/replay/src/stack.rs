//! Puts the tables of several files under one another, and asks about what came in twice.

use std::hash::BuildHasher;

use chrono::NaiveDate;
use foldhash::HashMap;
use foldhash::quality::FixedState;
use itertools::Itertools;
use reins_formats::read::{self, FoundTable, Notice, table_name};
use reins_script::Problem;
use reins_script::wording::{composed, counted, listed};
use reins_table::{Column, Table};

use crate::columns::Comparison;
use crate::files::Part;
use crate::question::{Ask, Doubt};

/// The topic of the answer that files may cover the same days.
pub(crate) const PERIODS: &str = "overlapping periods";

/// A number for each row, which equal rows share.
pub(crate) fn hash_rows<'c>(rows: usize, columns: impl Iterator<Item = &'c Column>) -> Vec<u64> {
    let (state, mut hashes) = (FixedState::default(), vec![0; rows]);
    for column in columns {
        for (hash, value) in hashes.iter_mut().zip(column.values().iter()) {
            // `5.0` is `5`.
            *hash = match value.as_decimal().filter(|_| column.kind().is_number()) {
                Some(number) => state.hash_one((*hash, number)),
                None => state.hash_one((*hash, composed(&value.as_text()))),
            };
        }
    }
    hashes
}

fn dates_of(table: &Table) -> Option<&Column> {
    table.columns().iter().find(|column| column.kind().is_day())
}

fn period_of(part: &Part) -> Option<(NaiveDate, NaiveDate)> {
    let dates = dates_of(&part.found.table)?.certain_values().ok()?;
    dates
        .iter()
        .filter_map(|value| value.as_date())
        .minmax()
        .into_option()
}

/// The days that both cover, if that is most of the shorter period. Statements often share an edge.
fn shared_period(
    a: (NaiveDate, NaiveDate),
    b: (NaiveDate, NaiveDate),
) -> Option<(NaiveDate, NaiveDate)> {
    let shared = (a.0.max(b.0), a.1.min(b.1));
    let days = |(first, last): (NaiveDate, NaiveDate)| (last - first).num_days();
    (days(shared) * 2 > days(a).min(days(b))).then_some(shared)
}

/// Gives every part the columns that any has, in one order.
pub(crate) fn share_columns(parts: &mut [Part]) -> Result<(), Problem> {
    let names = parts.iter().flat_map(|part| part.found.table.names());
    let names = names.unique().map(str::to_owned).collect_vec();
    for table in parts.iter_mut().map(|part| &mut part.found.table) {
        let missing = names.iter().filter(|name| table.position(name).is_none());
        let blanks = missing
            .map(|name| Column::blank(name, table.height()))
            .collect_vec();
        *table = table.clone().with(blanks).select(&names)?;
    }
    Ok(())
}

impl Comparison<'_, '_> {
    /// A row that a file has twice is two records; one that an earlier file has too may be one.
    /// Gives the positions of the parts that had such rows.
    pub fn settle_repeated_rows(&mut self, parts: &mut [Part]) -> Vec<usize> {
        let mut earlier: HashMap<u64, (u32, usize)> = HashMap::default();
        let mut repeating = Vec::new();
        for at in 0..parts.len() {
            let table = &parts[at].found.table;
            let (mut own, mut fresh, mut first) =
                (HashMap::<u64, u32>::default(), Vec::new(), None);
            for (row, hash) in (0..).zip(hash_rows(table.height(), table.columns().iter())) {
                let count = own.entry(hash).and_modify(|count| *count += 1).or_insert(1);
                match earlier.get(&hash).filter(|(most, _)| most >= count) {
                    Some((_, part)) => first = first.or(Some(*part)),
                    None => fresh.push(row),
                }
            }
            for (hash, count) in own {
                let known = earlier.entry(hash).or_insert((count, at));
                known.0 = known.0.max(count);
            }
            // With no date to tell them apart, a few equal rows are a coincidence.
            let is_telling = dates_of(table).is_some() || fresh.len() * 2 <= table.height();
            if let Some(other) = first
                .filter(|_| is_telling)
                .map(|first| parts[first].label())
            {
                self.settle_repeats_in(&mut parts[at], &other, fresh);
                repeating.push(at);
            }
        }
        repeating
    }

    fn settle_repeats_in(&mut self, part: &mut Part, other: &str, fresh: Vec<u32>) {
        let (label, rows) = (
            part.label(),
            counted(part.found.table.height() - fresh.len(), "row"),
        );
        let (topic, text) = match fresh.is_empty() {
            true => (
                "a file twice",
                format!("Every row of {label} is also in {other}."),
            ),
            false => (
                "rows twice",
                format!("{label} has {rows} that {other} has too."),
            ),
        };
        let doubt = Doubt::new(Ask::Always, topic, text)
            .lasting("once", "Count a row once if several files have it")
            .lasting("each", "Count it for each file: they are different records");
        if self.decide(doubt) == "once" {
            part.found.table = part.found.table.take(fresh);
            part.found.notices.push(Notice::new(format!(
                "Left out {rows} that {other} has too."
            )));
        }
    }

    /// A period that was exported twice need not have the same rows twice. Gives the positions of
    /// the parts to leave out.
    pub fn settle_periods(&mut self, parts: &[Part], repeating: &[usize]) -> Vec<usize> {
        let periods = parts.iter().map(period_of).collect_vec();
        let mut gone = Vec::new();
        for (a, b) in (0..parts.len()).tuple_combinations() {
            let is_open = !repeating.contains(&b) && !gone.contains(&a) && !gone.contains(&b);
            let shared = periods[a]
                .zip(periods[b])
                .and_then(|(a, b)| shared_period(a, b));
            // The tables of one file were exported together.
            let Some((first, last)) =
                shared.filter(|_| is_open && parts[a].source != parts[b].source)
            else {
                continue;
            };
            let (one, other) = (parts[a].label(), parts[b].label());
            let text = format!("{one} and {other} both cover {first} to {last}.");
            let doubt = Doubt::new(Ask::Always, format!("period of {one} and {other}"), text)
                .lasting("both", "Use both: they hold different records")
                .lasting("first", format!("Use only {one}"))
                .lasting("second", format!("Use only {other}"))
                .or_always(
                    PERIODS,
                    "Use all files whatever their periods, later ones too",
                );
            match self.decide(doubt).as_str() {
                "first" => gone.push(b),
                "second" => gone.push(a),
                _ => {}
            }
        }
        gone
    }

    /// One table of parts that have the same columns, with each row's file if the input names it.
    pub fn stack(&self, parts: &[Part]) -> Result<FoundTable, Problem> {
        let is_one_file = parts.iter().map(|part| part.source).all_equal();
        let named = |part: &Part| match is_one_file || part.place().is_empty() {
            true => part.found.clone(),
            false => FoundTable {
                name: format!("{}: {}", table_name(&part.file), part.found.name),
                ..part.found.clone()
            },
        };
        let mut found = read::stack(&self.input.table, parts.iter().map(named).collect())?;
        let mut columns = found.table.columns().to_vec();
        let sources = columns.remove(0);
        if let Some(name) = &self.input.source {
            let name = reins_script::wording::unused(name, |name| {
                columns.iter().any(|c| c.name() == name)
            });
            let is_last = self
                .input
                .columns
                .last()
                .is_some_and(|last| last.name == name);
            columns.insert(
                if is_last { columns.len() } else { 0 },
                sources.with_name(&name),
            );
        }
        found.table = found.table.with_columns(columns);
        found.table.headerless =
            parts.iter().all(|part| part.found.table.headerless) && self.input.source.is_none();
        let sizes = parts.iter().map(|part| {
            format!(
                "{} ({})",
                part.label(),
                counted(part.found.table.height(), "row")
            )
        });
        found.notices[0] = Notice::new(format!(
            "Read {} as one: {}.",
            counted(parts.len(), "table"),
            listed(sizes)
        ));
        Ok(found)
    }
}
