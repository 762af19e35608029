//! SQLite files. Only stored tables are read, since a view is a program.

use itertools::Itertools;
use polars_buffer::Buffer;
use reins_script::wording::{listed, unused};
use reins_script::{Code, Problem, Type, Value};
use reins_table::{Column, Table};
use rusqlite::types::{Value as Stored, ValueRef};
use rusqlite::{Connection, MAIN_DB};

use crate::format::{FileFormat, OutputFormat, ReadResult, Reader, Sheet, Sink, Writer};
use crate::found::{FoundTable, Notice};
use crate::layout::names;
use crate::message::bad_file;
use crate::render::typed_columns;
use crate::request::ReadRequest;
use crate::{budget, limits, sheets};

/// The file, the cells as texts, and those in columns.
const MEMORY_FACTOR: usize = 12;

pub const FORMAT: FileFormat = FileFormat {
    name: "sqlite",
    extensions: &["sqlite", "sqlite3", "db"],
    reader: Reader::Binary {
        sniff: |bytes| bytes.starts_with(b"SQLite format 3\0"),
        read,
    },
    outputs: &[OutputFormat {
        name: "sqlite",
        extensions: &["sqlite", "sqlite3", "db"],
        writer: Writer::SeveralTables(write),
    }],
};

fn damaged(error: rusqlite::Error) -> Problem {
    bad_file(format!("It is a damaged database ({error})."))
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// SQLite keeps yes and no as 1 and 0, in a column that says so.
fn cell(value: ValueRef, is_flag: bool) -> String {
    match value {
        ValueRef::Integer(flag @ (0 | 1)) if is_flag => (flag == 1).to_string(),
        ValueRef::Null => String::new(),
        ValueRef::Integer(number) => number.to_string(),
        ValueRef::Real(number) => number.to_string(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into_owned(),
        ValueRef::Blob(bytes) => bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
    }
}

fn read_table(
    database: &Connection,
    name: &str,
    most_bytes: u64,
    request: &ReadRequest,
) -> ReadResult {
    let mut statement = database
        .prepare(&format!("SELECT * FROM {}", quoted(name)))
        .map_err(damaged)?;
    let (names, renamed) =
        names::make_unique(&statement.column_names().map(str::to_owned).collect_vec());
    let is_flag = |column: &str| {
        let query = "SELECT 1 FROM pragma_table_info(?) WHERE name = ? AND type LIKE 'bool%'";
        database
            .query_row(query, [name, column], |_| Ok(()))
            .is_ok()
    };
    let flags = statement.column_names().map(is_flag).collect_vec();
    let (mut columns, mut rows, mut bytes) = (
        vec![Vec::new(); names.len()],
        statement.query([]).map_err(damaged)?,
        0,
    );
    while let Some(row) = rows.next().map_err(damaged)? {
        for (at, cells) in columns.iter_mut().enumerate() {
            let cell = cell(row.get_ref(at).map_err(damaged)?, flags[at]);
            bytes += cell.len() as u64 + 1;
            cells.push(cell);
        }
        // A computed column can be of any size.
        limits::check_unpacked_size(bytes, most_bytes)?;
    }
    let table = Table::new(
        names
            .iter()
            .zip(columns)
            .map(|(name, cells)| Column::from_cells(name, cells))
            .collect(),
    );
    Ok(vec![FoundTable {
        stores_fractions: true,
        notices: renamed.into_iter().collect(),
        ..FoundTable::new(request.name, table, request.options)
    }])
}

fn read(bytes: Buffer<u8>, request: &ReadRequest) -> ReadResult {
    let _room = budget::claim(bytes.len() * MEMORY_FACTOR)?;
    // In memory there is no write-ahead log, so the header must not ask for one.
    let copy = std::io::Read::chain(
        std::io::Read::chain(&bytes[..18], &[1u8, 1][..]),
        &bytes[20..],
    );
    let mut database = Connection::open_in_memory().map_err(damaged)?;
    database
        .deserialize_read_exact(MAIN_DB, copy, bytes.len(), true)
        .map_err(damaged)?;
    database
        .execute_batch("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON")
        .map_err(damaged)?;
    let listing = "SELECT name, rootpage > 0 FROM sqlite_schema WHERE type IN ('table', 'view') AND substr(name, 1, 7) <> 'sqlite_'";
    let all: Vec<(String, bool)> = (database
        .prepare(listing)
        .and_then(|mut it| it.query_map([], |row| row.try_into())?.collect()))
    .map_err(damaged)?;
    let (stored, others): (Vec<_>, Vec<_>) = all.into_iter().partition_map(|(name, is_stored)| {
        if is_stored {
            itertools::Either::Left(name)
        } else {
            itertools::Either::Right(name)
        }
    });
    let most = limits::unpacked_size_limit(bytes.len());
    let mut tables = sheets::read_each(&stored, request, |at, request| {
        read_table(&database, &stored[at], most, request)
    })?;
    tables.sort_by_key(|found| std::cmp::Reverse(found.table.height()));
    if let Some(first) = tables.first_mut().filter(|_| !others.is_empty()) {
        first.notices.push(Notice::new(format!(
            "Left out the views {}.",
            listed(others)
        )));
    }
    Ok(tables)
}

fn stored(value: Value) -> Stored {
    match value {
        Value::Blank => Stored::Null,
        Value::Integer(number) => Stored::Integer(number),
        Value::Boolean(flag) => Stored::Integer(flag.into()),
        // SQLite has no decimals, so one with more digits than a float holds stays text.
        Value::Decimal(number) if number.mantissa().unsigned_abs() >= 10u128.pow(15) => {
            Stored::Text(number.to_string())
        }
        Value::Decimal(_) | Value::Float(_) => value.as_f64().into(),
        other => Stored::Text(other.to_string()),
    }
}

fn write_table(database: &Connection, name: &str, table: &Table) -> rusqlite::Result<()> {
    let (mut taken, values) = (Vec::new(), typed_columns(table));
    let definition = |column: &Column| {
        let name = unused(column.name(), |name| taken.contains(&name.to_lowercase()));
        taken.push(name.to_lowercase());
        let kind = match column.kind() {
            Type::Integer => "INTEGER",
            Type::Boolean => "BOOLEAN",
            Type::Decimal => "",
            Type::Float => "REAL",
            _ => "TEXT",
        };
        format!("{} {kind}", quoted(&name))
    };
    database.execute(
        &format!(
            "CREATE TABLE {} ({})",
            quoted(name),
            table.columns().iter().map(definition).join(", ")
        ),
        [],
    )?;
    let mut insert = database.prepare(&format!(
        "INSERT INTO {} VALUES ({})",
        quoted(name),
        vec!["?"; table.width()].join(", ")
    ))?;
    (0..table.height()).try_for_each(|row| {
        insert
            .execute(rusqlite::params_from_iter(
                values.iter().map(|it| stored(it.get(row))),
            ))
            .map(drop)
    })
}

fn write(out: Sink, sheets: &[Sheet]) -> Result<(), Problem> {
    let failed = |error: &dyn std::fmt::Display| {
        Problem::new(
            Code::BadFile,
            format!("The database cannot be written: {error}."),
        )
    };
    let mut database = Connection::open_in_memory().map_err(|it| failed(&it))?;
    database.execute_batch("BEGIN").map_err(|it| failed(&it))?;
    sheets
        .iter()
        .try_for_each(|sheet| write_table(&database, &sheet.name, &sheet.table))
        .map_err(|it| failed(&it))?;
    database.execute_batch("COMMIT").map_err(|it| failed(&it))?;
    out.write_all(&database.serialize(MAIN_DB).map_err(|it| failed(&it))?)
        .map_err(|it| failed(&it))
}
