//! The files that a command reads and writes.

use std::path::{Path, PathBuf};

use reins_engine::{Table, Tables};
use reins_script::{Code, Problem, Script};

#[derive(clap::Args)]
pub struct Inputs {
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

#[derive(clap::Args)]
pub struct Output {
    #[arg(short, long)]
    output: Option<String>,
}

pub struct Loaded {
    pub tables: Tables,
    pub notices: Vec<String>,
}

fn bad(error: impl ToString) -> Problem {
    Problem::new(Code::BadFile, error.to_string())
}

fn read(path: &Path) -> csv::Result<(String, Table)> {
    let mut reader = csv::Reader::from_path(path)?;
    let names: Vec<String> = reader.headers()?.iter().map(str::to_owned).collect();
    let rows: Vec<Vec<String>> = reader.deserialize().collect::<Result<_, _>>()?;
    Ok((
        path.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned(),
        Table::from_rows(&names, &rows),
    ))
}

fn write(out: impl std::io::Write, table: &Table) -> Result<(), Problem> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(table.names()).map_err(bad)?;
    table
        .to_rows()
        .iter()
        .try_for_each(|row| writer.write_record(row))
        .map_err(bad)
}

impl Inputs {
    pub fn load(&self) -> Result<Loaded, Problem> {
        let tables = self
            .files
            .iter()
            .map(|path| read(path).map_err(bad))
            .collect::<Result<_, _>>()?;
        Ok(Loaded {
            tables,
            notices: Vec::new(),
        })
    }

    pub fn load_for(&self, _: &Script) -> Result<Loaded, Problem> {
        self.load()
    }
}

impl Loaded {
    pub fn remember(&self, _: &mut Script) {}
}

impl Output {
    pub fn write(&self, _: &Loaded, written: &[(&str, &Table)], json: bool) -> Result<(), Problem> {
        let create = |path: &str| std::fs::File::create(path).map_err(bad);
        match (self.output.as_deref(), written.last()) {
            (Some(folder), _) if folder.ends_with('/') => {
                std::fs::create_dir_all(folder).map_err(bad)?;
                written.iter().try_for_each(|(name, table)| {
                    write(
                        create(&format!("{folder}{}.csv", name.replace('/', "_")))?,
                        table,
                    )
                })
            }
            (Some(path), Some((_, table))) => write(create(path)?, table),
            (None, Some((_, table))) if !json => write(std::io::stdout(), table),
            _ => Ok(()),
        }
    }
}
