//! Plain CSV in and out, until the engine reads and writes files.

pub mod read {
    use reins_engine::Table;
    use reins_script::{Code, Problem};

    pub type Notice = String;
    pub type ReadOptions = serde_json::Map<String, serde_json::Value>;
    pub struct Opened {
        pub tables: Vec<Found>,
    }
    pub struct Found {
        pub name: String,
        pub table: Table,
        pub notices: Vec<Notice>,
        pub options: ReadOptions,
    }

    pub fn bytes(name: &str, bytes: Vec<u8>, options: &ReadOptions) -> Result<Opened, Problem> {
        let bad = |error: csv::Error| {
            Problem::new(Code::BadFile, format!("{name} is not a CSV file: {error}"))
        };
        let mut reader = csv::Reader::from_reader(bytes.as_slice());
        let names: Vec<String> = reader
            .headers()
            .map_err(bad)?
            .iter()
            .map(str::to_owned)
            .collect();
        let rows: Vec<Vec<String>> = reader
            .deserialize()
            .collect::<Result<_, _>>()
            .map_err(bad)?;
        let name = name
            .rsplit_once('.')
            .map_or(name, |(stem, _)| stem)
            .to_owned();
        let table = Table::from_rows(&names, &rows);
        Ok(Opened {
            tables: vec![Found {
                name,
                table,
                notices: Vec::new(),
                options: options.clone(),
            }],
        })
    }
}

pub mod write {
    use reins_engine::Table;

    #[derive(Clone, Copy, Default, serde::Deserialize, utoipa::ToSchema)]
    #[serde(rename_all = "snake_case")]
    pub enum Format {
        #[default]
        Csv,
    }
    impl Format {
        pub fn extension(self) -> &'static str {
            "csv"
        }
    }
    #[derive(Default)]
    pub struct WriteOptions {
        pub format: Format,
        pub _exact: bool,
    }

    pub fn to(
        out: impl std::io::Write,
        tables: &[(&str, &Table)],
        _: &WriteOptions,
    ) -> std::io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(tables[0].1.names())?;
        tables[0]
            .1
            .to_rows()
            .iter()
            .try_for_each(|row| writer.write_record(row))?;
        writer.flush()
    }
}
