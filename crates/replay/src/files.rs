//! The files of a replay, and the tables in them. Each way of reading a file is tried once.

use std::cell::RefCell;
use std::time::SystemTime;

use itertools::Itertools;
use reins_formats::read::{FoundTable, Notice, ReadOptions, table_name};
use reins_script::wording::unused;
use reins_script::{Input, Problem};
use reins_table::Column;

use crate::likeness::Likeness;

type Found = Result<Vec<FoundTable>, Problem>;

/// A file, or a table that is at hand already.
pub struct Source<'a> {
    /// With its extension.
    pub name: String,
    /// The table that it was given as.
    pub table: Option<String>,
    pub modified: Option<SystemTime>,
    pub read: Box<dyn Fn(&ReadOptions) -> Found + 'a>,
}

/// One table of one source.
#[derive(Clone)]
pub(crate) struct Part {
    pub source: usize,
    /// Its file's name, made unique among the sources.
    pub file: String,
    pub found: FoundTable,
}

impl Part {
    /// Where it lies in its file, such as “sheet June”.
    pub fn place(&self) -> Vec<String> {
        place_of(&self.found.options)
    }

    /// Tells it from every other part, as “june.xlsx, sheet Sales” does.
    pub fn label(&self) -> String {
        [self.file.clone()]
            .into_iter()
            .chain(self.place())
            .join(", ")
    }

    /// Puts a column in that is read otherwise. `how` takes the place of what was said of its doubt.
    pub fn reread(&mut self, column: Column, how: String) {
        let found = &mut self.found;
        let doubt = found
            .table
            .column(column.name())
            .ok()
            .and_then(Column::describe_doubt);
        if let Some((_, said)) = doubt {
            found
                .notices
                .retain(|notice| !notice.text.starts_with(&said));
        }
        found.notices.push(Notice::new(how));
        found.table = std::mem::take(&mut found.table).with([column]);
    }

    /// Whether both hold the same cells, perhaps read in different ways.
    pub fn overlaps(&self, other: &Part) -> bool {
        self.source == other.source && self.found.options.overlaps(&other.found.options)
    }
}

pub(crate) fn place_of(options: &ReadOptions) -> Vec<String> {
    let places = [
        options.member.clone(),
        options.sheet.as_ref().map(|sheet| format!("sheet {sheet}")),
        options.records.clone(),
        options.table.map(|number| format!("table {number}")),
    ];
    places.into_iter().flatten().collect()
}

/// The options without those that pick one table of a file.
pub(crate) fn without_picks(options: &ReadOptions) -> ReadOptions {
    ReadOptions {
        member: None,
        sheet: None,
        table: None,
        ..options.clone()
    }
}

/// The options without those that say where a table lies on its sheet.
fn without_positions(options: &ReadOptions) -> ReadOptions {
    ReadOptions {
        range: None,
        header_row: None,
        header_rows: None,
        ..options.clone()
    }
}

pub(crate) struct Files<'a> {
    pub sources: Vec<Source<'a>>,
    /// What the person chose for this run. It overrides what the script remembers.
    pub given: ReadOptions,
    names: Vec<String>,
    known: RefCell<Vec<(usize, ReadOptions, Found)>>,
}

impl<'a> Files<'a> {
    pub fn new(sources: Vec<Source<'a>>, given: &ReadOptions) -> Self {
        let mut names: Vec<String> = Vec::new();
        for source in &sources {
            names.push(unused(&source.name, |name| {
                names.iter().any(|known| known == name)
            }));
        }
        Files {
            sources,
            given: ReadOptions {
                stack: false,
                ..given.clone()
            },
            names,
            known: RefCell::default(),
        }
    }

    /// The name of the table that a source would be by itself.
    pub fn table_name(&self, source: usize) -> &str {
        let source = &self.sources[source];
        (source.table.as_deref()).unwrap_or_else(|| table_name(&source.name))
    }

    pub fn read(&self, source: usize, options: &ReadOptions) -> Result<Vec<Part>, Problem> {
        let options = options.override_with(&self.given)?;
        let mut known = self.known.borrow_mut();
        let at = known
            .iter()
            .position(|(own, how, _)| *own == source && *how == options);
        let at = at.unwrap_or_else(|| {
            let found = (self.sources[source].read)(&options);
            known.push((source, options, found));
            known.len() - 1
        });
        let part = |found| Part {
            source,
            file: self.names[source].clone(),
            found,
        };
        Ok(known[at].2.clone()?.into_iter().map(part).collect())
    }

    /// Every table of a source, read as an input was. If none then has the input's columns, the
    /// header may have moved or the separator changed, and they are looked for anew.
    pub fn parts_for(&self, input: &Input, source: usize) -> Result<Vec<Part>, Problem> {
        let options = ReadOptions::from_map(&input.reading)?;
        let is_like = |parts: &Vec<Part>| {
            (parts.iter()).any(|part| Likeness::of(input, &part.found).is_close())
        };
        let as_before = self.read_each_part(source, &options).unwrap_or_default();
        if is_like(&as_before) {
            return Ok(as_before);
        }
        let afresh = ReadOptions {
            encoding: None,
            delimiter: None,
            quote: None,
            records: None,
            ..without_picks(&without_positions(&options))
        };
        let was_headerless = input
            .layout
            .as_ref()
            .is_some_and(|layout| layout.headerless);
        let first_line = ReadOptions {
            header_row: Some(usize::from(!was_headerless)),
            ..afresh.clone()
        };
        let mut others = [afresh, first_line].into_iter();
        let fitting = others.find_map(|options| self.read(source, &options).ok().filter(is_like));
        Ok(fitting.unwrap_or(as_before))
    }

    /// How many tables have the columns of an input.
    pub fn count_like(&self, input: &Input) -> Result<usize, Problem> {
        let parts = (0..self.sources.len()).map(|source| self.parts_for(input, source));
        let is_like = |part: &Part| Likeness::of(input, &part.found).is_close();
        parts
            .flatten_ok()
            .filter_ok(is_like)
            .process_results(|parts| parts.count())
    }

    /// A position holds on one sheet at a time, so each is then read by itself.
    fn read_each_part(&self, source: usize, options: &ReadOptions) -> Result<Vec<Part>, Problem> {
        let whole = without_picks(options);
        if whole == *options || without_positions(options) == *options {
            return self.read(source, &whole);
        }
        let picked = |part: Part| ReadOptions {
            member: part.found.options.member,
            sheet: part.found.options.sheet,
            table: options.table.and(part.found.options.table),
            ..whole.clone()
        };
        let parts = self.read(source, &without_positions(&whole))?.into_iter();
        let read = |options: ReadOptions| self.read(source, &options).unwrap_or_default();
        Ok(parts.map(picked).dedup().flat_map(read).collect())
    }
}
