//! Reads a table or a query from PostgreSQL or MySQL, and never writes.
//!
//! The rows come as a JSON file, which is then read like any other. Neither that file nor a message
//! holds the address, since it may hold a password.

use std::io::Write;
use std::time::Duration;

use futures::TryStreamExt;
use percent_encoding::percent_decode_str;
use reins_script::wording::listed;
use reins_script::{Code, Problem};
use serde_json::Value as Json;
use sqlx::{
    AssertSqlSafe, Column, ColumnIndex, Connection, Database, Decode, Executor, MySql, Postgres,
    Row, SqlSafeStr, Statement, TypeInfo,
};
use url::Url;

const PATIENCE: Duration = Duration::from_secs(15);
const MOST_BYTES: usize = 2_000_000_000;

/// A server, and what to read from it.
pub struct Source {
    url: Url,
    /// A table's name, or a query. With neither, the tables are listed.
    wanted: String,
}

fn failed(error: impl std::fmt::Display) -> Problem {
    Problem::new(
        Code::BadFile,
        format!(
            "The database cannot be read: {}.",
            error.to_string().trim_end_matches('.')
        ),
    )
}

/// The server's own words. The library adds a line number, which is of the server's source code.
fn refused(error: sqlx::Error) -> Problem {
    match error.as_database_error() {
        Some(error) => failed(error.message()),
        None => failed(error),
    }
}

/// Whether an argument is the address of a database, and not a path.
pub fn is_address(text: &str) -> bool {
    ["postgres://", "postgresql://", "mysql://", "mariadb://"]
        .iter()
        .any(|scheme| text.starts_with(scheme))
}

impl Source {
    /// From an address such as `postgres://ann@host/shop#orders`.
    pub fn parse(address: &str) -> Result<Source, Problem> {
        let (server, wanted) = address.split_once('#').unwrap_or((address, ""));
        let url = Url::parse(server.trim())
            .ok()
            .filter(|_| is_address(server.trim()));
        let url = url.ok_or_else(|| {
            failed("write its address as postgres://user@host/name or mysql://user@host/name")
        })?;
        Ok(Source {
            url,
            wanted: wanted.trim().to_owned(),
        })
    }

    /// Gives the password apart from the address, so that it needs no escapes.
    pub fn with_password(mut self, password: &str) -> Source {
        if !password.is_empty() {
            let escaped =
                percent_encoding::utf8_percent_encode(password, percent_encoding::NON_ALPHANUMERIC)
                    .to_string();
            let _ = self.url.set_password(Some(&escaped));
        }
        self
    }

    fn is_query(&self) -> bool {
        let first = self
            .wanted
            .split_whitespace()
            .next()
            .unwrap_or_default()
            .to_lowercase();
        self.wanted.contains(char::is_whitespace)
            && (["select", "with", "values", "table"].contains(&first.as_str())
                || first.starts_with(['(', '-', '/']))
    }

    /// For its table. A query's is named after the database.
    pub fn file_name(&self) -> String {
        let database = percent_decode_str(self.url.path().trim_matches('/')).decode_utf8_lossy();
        let name = if self.is_query() {
            &database
        } else {
            self.wanted.rsplit('.').next().unwrap_or_default()
        };
        format!("{}.json", name.replace(['/', '\\'], "_"))
    }

    fn is_postgres(&self) -> bool {
        self.url.scheme().starts_with("postgres")
    }

    /// The names of the tables and views that the user can read.
    pub async fn tables(&self) -> Result<Vec<String>, Problem> {
        Ok(self
            .list()
            .await?
            .into_iter()
            .map(|(name, _)| name)
            .collect())
    }

    /// Each table's name, and how a query writes it.
    async fn list(&self) -> Result<Vec<(String, String)>, Problem> {
        let query = match self.is_postgres() {
            true => {
                "SELECT CASE WHEN table_schema = current_schema() THEN '' ELSE table_schema || '.' END || table_name, \
                     format('%I.%I', table_schema, table_name) FROM information_schema.tables \
                     WHERE table_schema NOT IN ('pg_catalog', 'information_schema') ORDER BY 1"
            }
            false => {
                "SELECT table_name, CONCAT('`', REPLACE(table_name, '`', '``'), '`') \
                     FROM information_schema.tables WHERE table_schema = DATABASE() ORDER BY 1"
            }
        };
        let mut bytes = Vec::new();
        self.run(query, &mut bytes).await?;
        let listing: Json = serde_json::from_slice(&bytes).map_err(failed)?;
        Ok(listing["data"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|row| Some((row[0].as_str()?.to_owned(), row[1].as_str()?.to_owned())))
            .collect())
    }

    /// Writes the rows as JSON.
    pub async fn fetch(&self, out: &mut (dyn Write + Send)) -> Result<(), Problem> {
        if self.is_query() {
            return self.run(&self.wanted, out).await;
        }
        let tables = self.list().await?;
        let Some((_, quoted)) = tables.iter().find(|(name, _)| *name == self.wanted) else {
            return Err(failed(format!(
                "name one of its tables after a #, or give a query there. It has {}",
                if tables.is_empty() {
                    "none".to_owned()
                } else {
                    listed(tables.iter().map(|(name, _)| name))
                }
            )));
        };
        self.run(&format!("SELECT * FROM {quoted}"), out).await
    }

    async fn run(&self, query: &str, out: &mut (dyn Write + Send)) -> Result<(), Problem> {
        match self.is_postgres() {
            true => {
                run::<Postgres>(
                    self.url.as_str(),
                    "SET default_transaction_read_only = on",
                    query,
                    out,
                )
                .await
            }
            false => {
                run::<MySql>(
                    self.url.as_str(),
                    "SET SESSION TRANSACTION READ ONLY",
                    query,
                    out,
                )
                .await
            }
        }
    }
}

/// The server's own spelling of a value, as JSON.
fn cell(bytes: Option<&[u8]>, kind: &str) -> Json {
    match (bytes.map(std::str::from_utf8), kind) {
        (None, _) => Json::Null,
        (Some(Ok(flag)), "BOOL") => (flag == "t").into(),
        (Some(Ok(text)), _) if kind != "BIT" => text.into(),
        _ => bytes
            .into_iter()
            .flatten()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
            .into(),
    }
}

async fn run<D: Database>(
    url: &str,
    read_only: &'static str,
    query: &str,
    out: &mut (dyn Write + Send),
) -> Result<(), Problem>
where
    for<'c> &'c mut D::Connection: Executor<'c, Database = D>,
    for<'r> Text<'r>: Decode<'r, D>,
    usize: ColumnIndex<D::Row>,
{
    let connected = tokio::time::timeout(PATIENCE, D::Connection::connect(url)).await;
    let mut connection = connected
        .map_err(|_| failed("it does not answer"))?
        .map_err(refused)?;
    connection.execute(read_only).await.map_err(refused)?;
    // Only a single statement can be prepared, so none can come before it that allows writing again.
    let statement = connection
        .prepare(AssertSqlSafe(query).into_sql_str())
        .await
        .map_err(refused)?;
    let (names, kinds): (Vec<&str>, Vec<&str>) = statement
        .columns()
        .iter()
        .map(|it| (it.name(), it.type_info().name()))
        .unzip();
    if names.is_empty() {
        return Err(failed("the query gives no table"));
    }
    write!(out, "{{\"columns\":{},\"data\":[", Json::from(names)).map_err(failed)?;
    let (mut rows, mut written) = (connection.fetch(AssertSqlSafe(query)), 0);
    while let Some(row) = rows.try_next().await.map_err(refused)? {
        let value = |(at, kind): (usize, &&str)| {
            Ok(cell(
                row.try_get_unchecked::<Option<Text>, _>(at)?.map(|it| it.0),
                kind,
            ))
        };
        let line = kinds
            .iter()
            .enumerate()
            .map(value)
            .collect::<sqlx::Result<Json>>()
            .map_err(failed)?
            .to_string();
        writeln!(out, "{}{line}", if written == 0 { "" } else { "," }).map_err(failed)?;
        written += line.len();
        if written > MOST_BYTES {
            return Err(Problem::new(
                Code::TooLarge,
                "The rows come to more than 2 GB. Give a query that takes fewer.",
            ));
        }
    }
    write!(out, "]}}").map_err(failed)
}

/// A value as it came over the wire, which for a plain query is text.
struct Text<'r>(&'r [u8]);

impl<'r> Decode<'r, Postgres> for Text<'r> {
    fn decode(value: sqlx::postgres::PgValueRef<'r>) -> Result<Self, sqlx::error::BoxDynError> {
        value.as_bytes().map(Text)
    }
}

impl<'r> Decode<'r, MySql> for Text<'r> {
    fn decode(value: sqlx::mysql::MySqlValueRef<'r>) -> Result<Self, sqlx::error::BoxDynError> {
        <&[u8] as Decode<MySql>>::decode(value).map(Text)
    }
}
