//! Compares a table's columns with the remembered ones: missing, renamed, new, moved and emptied.

use itertools::Itertools;
use reins_formats::read::{FoundTable, Notice};
use reins_script::wording::{counted, listed, nearest, unused};
use reins_script::{Input, InputColumn, Type, Value};
use reins_table::{Column, Table, Text};

use crate::files::Part;
use crate::likeness::{folded_name, own_columns};
use crate::needs::Needs;
use crate::question::{Ask, Decisions, Doubt};

const NO_COLUMN: &str = "(none)";
const MOST_CHOICES: usize = 40;

pub(crate) struct Comparison<'a, 'd> {
    pub input: &'a mut Input,
    pub needs: &'a Needs,
    pub decisions: &'a mut Decisions<'d>,
}

fn missing_notice(name: &str) -> Notice {
    Notice::new(format!("There is no column {name} this time."))
}

fn rename(found: &mut FoundTable, from: &str, to: &str) {
    let renamed = |column: &Column| match column.name() == from {
        true => column.with_name(to),
        false => column.clone(),
    };
    found.table = (found.table).with_columns(found.table.columns().iter().map(renamed).collect());
    let totals = &mut found.table.stated_totals;
    if let Some(total) = totals.remove(from) {
        totals.insert(to.to_owned(), total);
    }
    if let Some(label) = found.labels.remove(from) {
        found.labels.insert(to.to_owned(), label);
    }
    found
        .notices
        .push(Notice::new(format!("The column {from} is used as {to}.")));
}

impl Comparison<'_, '_> {
    pub fn decide(&mut self, doubt: Doubt) -> String {
        self.decisions.decide(self.input, doubt)
    }

    fn new_columns<'t>(&self, table: &'t Table) -> Vec<&'t Column> {
        let is_known = |name: &str| self.input.columns.iter().any(|known| known.name == name);
        table
            .columns()
            .iter()
            .filter(|column| !is_known(column.name()))
            .collect()
    }

    /// Gives the part's columns the names that the script knows them by.
    pub fn match_names(&mut self, part: &mut Part) {
        let remembered = own_columns(self.input).cloned().collect_vec();
        let is_missing =
            |part: &Part, before: &InputColumn| part.found.table.position(&before.name).is_none();
        for before in &remembered {
            if is_missing(part, before) {
                let is_same =
                    |column: &&Column| folded_name(column.name()) == folded_name(&before.name);
                let same = self
                    .new_columns(&part.found.table)
                    .into_iter()
                    .filter(is_same);
                if let Some(name) = same
                    .exactly_one()
                    .ok()
                    .map(|column| column.name().to_owned())
                {
                    rename(&mut part.found, &name, &before.name);
                }
            }
        }
        for before in &remembered {
            if is_missing(part, before) {
                self.replace_missing(part, before);
            }
            self.settle_namesake(part, &before.name);
        }
        remove_repeated_headers(&mut part.found, &remembered);
        if part.found.table.headerless
            && !remembered.is_empty()
            && part.found.table.width() != remembered.len()
        {
            let text = format!(
                "{} has no header, and {} where the script knows {}. They may not be in their old places.",
                part.label(),
                counted(part.found.table.width(), "column"),
                remembered.len()
            );
            self.decide(Doubt::new(Ask::Always, "width", text).choice("go on", "Go on"));
        }
    }

    /// The script's file had no header, and this one seemed to have one.
    pub fn settle_first_row(&mut self, part: &mut Part) {
        let table = &part.found.table;
        if part.found.options.header_row != Some(0)
            || self.input.reading.contains_key("header_row")
            || table.height() == 0
        {
            return;
        }
        let cells = listed(
            table
                .columns()
                .iter()
                .map(|column| format!("“{}”", column.evidence(0).cell)),
        );
        let text = format!(
            "The script was made on a file with no header, but {} starts with {cells}.",
            part.label()
        );
        let doubt = Doubt::new(Ask::Always, "first row", text)
            .choice("header", "That is a header: leave it out")
            .choice("data", "That is a row of data");
        if self.decide(doubt) == "header" {
            part.found.table = retyped(&table.take((1..table.height() as u32).collect()));
            part.found.notices.push(Notice::new(
                "Left out the header, which the script does not know.",
            ));
        }
        // The next file is looked at anew.
        part.found.options.header_row = None;
    }

    /// Reading numbers the second of two columns with one name, and either may be the old one.
    fn settle_namesake(&mut self, part: &mut Part, name: &str) {
        let second = unused(name, |own| own == name);
        let mut new = self.new_columns(&part.found.table).into_iter();
        if !self.needs.used.contains(name) || new.all(|column| column.name() != second) {
            return;
        }
        let text = format!(
            "{} has both {name} and {second}. Which is the script's {name}?",
            part.label()
        );
        let doubt = Doubt::new(Ask::IfItMatters, format!("second {name}"), text)
            .lasting("first", format!("Use {name}"))
            .lasting("second", format!("Use {second}, and leave out {name}"));
        if self.decide(doubt) == "second" {
            part.found.table = part.found.table.without(&[name]);
            rename(&mut part.found, &second, name);
        }
    }

    fn replace_missing(&mut self, part: &mut Part, before: &InputColumn) {
        let name = &before.name;
        let mut new = self.new_columns(&part.found.table);
        let near = nearest(name, new.iter().map(|column| column.name()));
        let place = own_columns(self.input).position(|known| known.name == *name);
        new.sort_by_key(|column| {
            (
                near != Some(column.name()),
                part.found.table.position(column.name()) != place,
                column.reading().kind != before.kind,
            )
        });
        let new = new
            .iter()
            .take(MOST_CHOICES)
            .map(|column| column.name().to_owned())
            .collect_vec();
        let is_needed = self.needs.used.contains(name) && !self.needs.stacked.contains(name);
        // Among several files, a renamed column would come out as two half-empty ones.
        if is_needed || self.input.several && !new.is_empty() {
            let text = format!(
                "The script expects a column {name} in {}, but there is none.",
                part.label()
            );
            let doubt = Doubt::new(Ask::Always, format!("column {name}"), text);
            let doubt = (new.iter())
                .fold(doubt, |doubt, other| {
                    doubt.lasting(other, format!("Use {other} as {name}"))
                })
                .lasting(NO_COLUMN, format!("Go on with no values for {name}"));
            let chosen = self.decide(doubt);
            if new.contains(&chosen) {
                return rename(&mut part.found, &chosen, name);
            }
        }
        let found = &mut part.found;
        found.notices.push(missing_notice(name));
        if self.needs.named.contains(name) {
            found.table = found
                .table
                .clone()
                .with([Column::blank(name, found.table.height())]);
        }
    }

    /// A selector such as “every column except shop” would take in a new column unasked.
    pub fn settle_new_columns(&mut self, found: &mut FoundTable) {
        let new = self.new_columns(&found.table).into_iter();
        let new = new.map(|column| column.name().to_owned()).collect_vec();
        let without = found.table.without(&new);
        if new.is_empty()
            || self
                .needs
                .treats_alike(&self.input.table, [&found.table, &without])
        {
            return;
        }
        let names = listed(&new);
        let text = format!(
            "{} now also has {names}. That changes what the steps do, because they pick their columns by a rule.",
            self.input.table
        );
        let mut doubt = Doubt::new(Ask::IfOtherColumnsChange, format!("new {names}"), text)
            .choice("take in", format!("Take in {names}"))
            .lasting("leave out", format!("Leave out {names}"));
        for name in new.iter().filter(|_| new.len() > 1).take(MOST_CHOICES) {
            doubt = doubt.lasting(&format!("only {name}"), format!("Take in only {name}"));
        }
        let chosen = self.decide(doubt.or_always(
            "new columns",
            "Take in every new column, in later files too",
        ));
        if chosen != "take in" {
            let gone = new
                .into_iter()
                .filter(|name| chosen != format!("only {name}"))
                .collect_vec();
            found.table = found.table.without(&gone);
            found.notices.push(Notice::new(format!(
                "Left out {}, which the script does not know.",
                listed(gone)
            )));
        }
    }

    /// A selector such as “the columns from jan to dec” goes by position.
    pub fn settle_order(&mut self, found: &mut FoundTable) {
        let place = |column: &Column| {
            self.input
                .columns
                .iter()
                .position(|known| known.name == column.name())
        };
        let columns = found.table.columns();
        let mut known = columns
            .iter()
            .filter(|column| place(column).is_some())
            .sorted_by_key(|column| place(column));
        let in_order = |column| {
            place(column)
                .and_then(|_| known.next())
                .unwrap_or(column)
                .clone()
        };
        let ordered = found
            .table
            .with_columns(columns.iter().map(in_order).collect());
        if ordered.names().eq(found.table.names())
            || self
                .needs
                .treats_alike(&self.input.table, [&found.table, &ordered])
        {
            return;
        }
        let text = format!(
            "The columns of {} come in another order, and the steps go by their position.",
            self.input.table
        );
        let doubt = Doubt::new(Ask::IfItMatters, "order of columns", text)
            .lasting("as they come", "Take them as they come")
            .lasting("as before", "Put them in the order that they had");
        if self.decide(doubt) == "as before" {
            found.table = ordered;
        }
    }

    /// A file with no rows, or with nothing in a column that counts, is often a failed export.
    pub fn doubt_emptiness(&mut self, found: &FoundTable) {
        let (name, table) = (self.input.table.clone(), &found.table);
        if self
            .input
            .layout
            .as_ref()
            .is_none_or(|layout| layout.rows == 0)
        {
            return;
        }
        if table.height() == 0 {
            let doubt = Doubt::of_lack("no rows", format!("{name} has no rows this time."));
            self.decide(doubt.lasting("go on", "Go on"));
            return;
        }
        for before in self.input.columns.clone() {
            let column = table.column(&before.name).ok();
            // A column that stands in for a missing one has been asked about.
            let is_empty = !found.notices.contains(&missing_notice(&before.name))
                && column.is_some_and(|column| {
                    (0..column.len()).all(|row| column.cell(row).trim().is_empty())
                });
            if is_empty && before.kind.is_some() && self.needs.used.contains(&before.name) {
                let text = format!("{} in {name} is blank in every row this time.", before.name);
                let doubt = Doubt::of_lack(format!("blank {}", before.name), text);
                self.decide(doubt.lasting("go on", "Go on"));
            }
        }
    }

    /// Times on what were days would split their groups, and fall outside a range's last day.
    pub fn settle_new_times(&mut self, found: &mut FoundTable) {
        for before in self.input.columns.clone() {
            let Ok(column) = found.table.column(&before.name) else {
                continue;
            };
            let has_times = before.kind == Some(Type::Date) && column.kind() == Type::DateTime;
            if !has_times
                || !self.needs.used.contains(&before.name)
                || column.reading().doubt.is_some()
            {
                continue;
            }
            let text = format!(
                "{} in {} now holds times as well as days.",
                before.name, self.input.table
            );
            let doubt = Doubt::new(Ask::IfItMatters, format!("times in {}", before.name), text)
                .lasting("days", "Use only the days")
                .choice("times", "Keep the times");
            if self.decide(doubt) == "days" {
                let values = column.values();
                let days = Text::from_values(column.len(), |row| {
                    values.get(row).as_date().map(Value::Date).into()
                });
                found.table = found
                    .table
                    .clone()
                    .with([Column::from_text(&before.name, days)]);
            }
        }
    }
}

/// Files that were joined end to end repeat their header, not always to the letter. That shows
/// as a name in a column that held numbers or dates.
fn remove_repeated_headers(found: &mut FoundTable, remembered: &[InputColumn]) {
    let table = &found.table;
    let has_turned = |column: &&Column| {
        let before = remembered
            .iter()
            .find(|before| before.name == column.name());
        column.reading().kind == Some(Type::Text)
            && before
                .and_then(|before| before.kind)
                .is_some_and(|kind| kind != Type::Text)
    };
    let turned = table.columns().iter().filter(has_turned).collect_vec();
    if turned.is_empty() {
        return;
    }
    let holds_name =
        |column: &Column, row| folded_name(&column.cell(row)) == folded_name(column.name());
    let is_header = |row: &u32| {
        let row = *row as usize;
        turned.iter().any(|column| holds_name(column, row))
            && table
                .columns()
                .iter()
                .filter(|column| holds_name(column, row))
                .count()
                * 2
                >= table.width()
    };
    let (headers, rows): (Vec<u32>, Vec<u32>) = (0..table.height() as u32).partition(is_header);
    if !headers.is_empty() {
        found.table = retyped(&table.take(rows));
        let text = format!(
            "Left out {} where the header is repeated.",
            counted(headers.len(), "row")
        );
        found.notices.push(Notice::new(text));
    }
}

/// The same cells, whose types are decided anew.
fn retyped(table: &Table) -> Table {
    let anew = |column: &Column| Column::from_text(column.name(), Text::concat(&[column.text()]));
    table
        .with_columns(table.columns().iter().map(anew).collect())
        .with_row_ids(None)
}
