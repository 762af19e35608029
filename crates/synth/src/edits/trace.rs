//! What a demonstration comes to, whatever the order of its gestures and however many were undone.

use std::collections::{BTreeMap, BTreeSet};

use reins_script::wording::unused;
use reins_script::{Edit, Problem};
use reins_table::{Table, Tables};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Row {
    /// By its position before the edits.
    Original(u32),
    /// By the index of its table, and its position there before the edits.
    Copied(u32, u32),
    Typed,
    /// Made to hold a copied column that is longer than the table.
    Padding,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    Original,
    Inserted,
    Copied {
        table: String,
        column: String,
    },
    /// It came with a copied row.
    WithRow,
}

#[derive(Debug, Clone)]
pub struct TracedColumn {
    /// Its name until the columns are renamed, at the end of the script.
    pub working: String,
    pub name: String,
    pub origin: Origin,
    pub moved: bool,
    /// What was typed on original rows.
    pub typed: BTreeMap<u32, String>,
}

/// The parts of a demonstration that each have a rule of their own.
#[derive(Debug, Clone, PartialEq)]
pub enum Topic {
    /// A new column, by its working name.
    Column(String),
    Cells(String),
    Deleted,
    /// By the index of their table.
    CopiedRows(u32),
    Order,
    TypedRows,
}

#[derive(Debug, Clone)]
pub struct Trace {
    pub name: String,
    pub rows: Vec<Row>,
    pub columns: Vec<TracedColumn>,
    pub moved_rows: BTreeSet<u32>,
    pub deleted_rows: BTreeSet<u32>,
    pub before: Table,
    pub after: Table,
    /// Every working name, those of deleted columns too.
    names: Vec<String>,
}

pub struct Demonstration {
    /// One for each table.
    pub traces: Vec<Trace>,
    /// With the index of the table, in the order in which they were begun.
    pub topics: Vec<(usize, Topic)>,
}

impl Demonstration {
    pub fn of(tables: &Tables, edits: &[Edit]) -> Result<Demonstration, Problem> {
        let mut shown = Demonstration {
            traces: tables
                .iter()
                .map(|(name, table)| Trace::new(name, table))
                .collect(),
            topics: Vec::new(),
        };
        let mut current = tables.clone();
        for (number, edit) in (1..).zip(edits) {
            current = reins_table::edit::apply(&current, edit).map_err(|problem| Problem {
                message: format!("Edit {number}: {}", problem.message),
                ..problem
            })?;
            let index = shown.index(edit.target());
            shown.traces[index].after = current.table(edit.target())?.clone();
            let topic = shown.follow(index, edit).map(|topic| (index, topic));
            shown.traces[index].catch_up();
            shown
                .topics
                .extend(topic.filter(|topic| !shown.topics.contains(topic)));
        }
        // Rows are put in their places once the rules have had their say.
        shown.topics.sort_by_key(|(_, topic)| match topic {
            Topic::Order => 1,
            Topic::TypedRows => 2,
            _ => 0,
        });
        Ok(shown)
    }

    fn index(&self, name: &str) -> usize {
        self.traces
            .iter()
            .position(|trace| trace.name == name)
            .unwrap_or(0)
    }

    /// The engine has accepted the edit, so its positions and names exist.
    fn follow(&mut self, index: usize, edit: &Edit) -> Option<Topic> {
        match edit {
            Edit::CopyRow { table, row, to, .. } => {
                let from = self.index(table);
                let source = &self.traces[from];
                let (row, topic) = match source.rows[*row] {
                    Row::Original(row) if source.is_as_it_was(row) => (
                        Row::Copied(from as u32, row),
                        Topic::CopiedRows(from as u32),
                    ),
                    _ => (Row::Typed, Topic::TypedRows),
                };
                self.traces[index].rows.insert(*to, row);
                Some(topic)
            }
            Edit::CopyColumn {
                table, column, to, ..
            } => {
                let column = self.traces[self.index(table)]
                    .columns
                    .iter()
                    .find(|traced| traced.name == *column)?
                    .working
                    .clone();
                Some(self.traces[index].add(
                    *to,
                    Origin::Copied {
                        table: table.clone(),
                        column,
                    },
                ))
            }
            _ => self.traces[index].follow(edit),
        }
    }
}

impl Trace {
    fn new(name: &str, table: &Table) -> Trace {
        let traced = |name: &str| TracedColumn {
            working: name.to_owned(),
            name: name.to_owned(),
            origin: Origin::Original,
            moved: false,
            typed: BTreeMap::new(),
        };
        Trace {
            name: name.to_owned(),
            rows: (0..table.height() as u32).map(Row::Original).collect(),
            columns: table.names().map(traced).collect(),
            moved_rows: BTreeSet::new(),
            deleted_rows: BTreeSet::new(),
            before: table.clone(),
            after: table.clone(),
            names: table.names().map(str::to_owned).collect(),
        }
    }

    fn follow(&mut self, edit: &Edit) -> Option<Topic> {
        let place = |name: &String| self.columns.iter().position(|traced| traced.name == *name);
        match edit {
            Edit::Set {
                row, column, value, ..
            } => return self.type_in(*row, place(column)?, value),
            Edit::InsertColumn { at, .. } => return Some(self.add(*at, Origin::Inserted)),
            Edit::InsertRow { at, .. } => {
                self.rows.insert(*at, Row::Typed);
                return Some(Topic::TypedRows);
            }
            Edit::DeleteRow { row, .. } => {
                let Row::Original(row) = self.rows.remove(*row) else {
                    return None;
                };
                self.deleted_rows.insert(row);
                return Some(Topic::Deleted);
            }
            Edit::MoveRow { row, to, .. } => {
                let moved = self.rows.remove(*row);
                self.rows.insert(*to, moved);
                let Row::Original(row) = moved else {
                    return None;
                };
                self.moved_rows.insert(row);
                return Some(Topic::Order);
            }
            Edit::DeleteColumn { column, .. } => drop(self.columns.remove(place(column)?)),
            Edit::MoveColumn { column, to, .. } => {
                let moved = self.columns.remove(place(column)?);
                self.columns.insert(
                    *to,
                    TracedColumn {
                        moved: true,
                        ..moved
                    },
                );
            }
            Edit::RenameColumn { .. } | Edit::CopyRow { .. } | Edit::CopyColumn { .. } => {}
        }
        None
    }

    fn type_in(&mut self, row: usize, column: usize, value: &str) -> Option<Topic> {
        let (Row::Original(original), traced) = (self.rows[row], &mut self.columns[column]) else {
            self.rows[row] = Row::Typed;
            return Some(Topic::TypedRows);
        };
        traced.typed.insert(original, value.to_owned());
        (traced.origin != Origin::Inserted).then(|| Topic::Cells(traced.working.clone()))
    }

    fn add(&mut self, at: usize, origin: Origin) -> Topic {
        let name = self.after.columns()[at].name().to_owned();
        let working = unused(&name, |name| self.names.iter().any(|known| known == name));
        self.names.push(working.clone());
        self.columns.insert(
            at,
            TracedColumn {
                working: working.clone(),
                name,
                origin,
                moved: false,
                typed: BTreeMap::new(),
            },
        );
        Topic::Column(working)
    }

    /// Takes over the names, columns and rows that the engine made up.
    fn catch_up(&mut self) {
        for at in self.columns.len()..self.after.width() {
            self.add(at, Origin::WithRow);
        }
        self.columns
            .iter_mut()
            .zip(self.after.names())
            .for_each(|(traced, name)| name.clone_into(&mut traced.name));
        self.rows.resize(self.after.height(), Row::Padding);
    }

    fn is_as_it_was(&self, row: u32) -> bool {
        self.columns.len() == self.before.width()
            && self.columns.iter().all(|traced| {
                traced.origin == Origin::Original
                    && traced.name == traced.working
                    && !traced.typed.contains_key(&row)
            })
    }

    pub fn column(&self, working: &str) -> Option<&TracedColumn> {
        self.columns.iter().find(|traced| traced.working == working)
    }

    /// The original rows that are still there, and that the person did something with.
    pub fn touched_rows(&self) -> BTreeSet<u32> {
        let typed = self.columns.iter().flat_map(|traced| traced.typed.keys());
        typed
            .chain(&self.moved_rows)
            .filter(|row| !self.deleted_rows.contains(row))
            .copied()
            .collect()
    }
}
