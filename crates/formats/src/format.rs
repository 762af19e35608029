//! What a file format states about itself. The formats are listed in `formats`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use polars_buffer::Buffer;
use reins_script::Problem;
use reins_table::Table;

use crate::formats::delimited;
use crate::found::FoundTable;
use crate::request::ReadRequest;
use crate::utf8::Utf8;

pub struct FileFormat {
    /// What the HTTP API calls it.
    pub name: &'static str,
    /// In lower case. They pick the files of a zip archive that are read.
    pub extensions: &'static [&'static str],
    pub reader: Reader,
    /// The ways to write it, if any.
    pub outputs: &'static [OutputFormat],
}

/// The tables in a file, the main one first. With none, the file is reported as empty.
pub type ReadResult = Result<Vec<FoundTable>, Problem>;

/// How a format is recognised and read. `sniff` also sees the files of other formats, however
/// large, so it must reject them quickly.
pub enum Reader {
    /// Is asked before a file is taken for an archive or for text. A panic in `read` is reported
    /// as a damaged file.
    Binary {
        sniff: fn(&[u8]) -> bool,
        read: fn(Buffer<u8>, &ReadRequest) -> ReadResult,
    },
    /// Gets the file as UTF-8, whatever its encoding was.
    Text {
        sniff: fn(&str, &ReadRequest) -> bool,
        read: fn(Utf8, &ReadRequest) -> ReadResult,
    },
}

/// One way to write a file, such as CSV for Excel or JSON Lines. The default is CSV.
#[derive(Debug, Clone, Copy)]
pub struct OutputFormat {
    /// What the HTTP API calls it. The command line has `-` for `_`.
    pub(crate) name: &'static str,
    /// The extensions that choose it. New files get the first.
    pub(crate) extensions: &'static [&'static str],
    pub(crate) writer: Writer,
}

/// Where a writer puts the file's bytes.
pub type Sink<'a> = &'a mut (dyn Write + Send);

/// A table with its name, and what a workbook shows beside its cells. Other formats take the cells alone.
#[derive(Debug, Clone, Default)]
pub struct Sheet {
    pub name: String,
    pub table: Table,
    /// By column, its question text or unit.
    pub labels: BTreeMap<String, String>,
    /// The rows to colour, ascending.
    pub highlighted: Vec<u32>,
}

impl Sheet {
    /// With no labels and no colours.
    pub fn new(name: &str, table: &Table) -> Sheet {
        Sheet {
            name: name.to_owned(),
            table: table.clone(),
            ..Sheet::default()
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Writer {
    OneTable(fn(Sink, &Table, &WriteOptions) -> io::Result<()>),
    SeveralTables(fn(Sink, &[Sheet]) -> Result<(), Problem>),
}

impl OutputFormat {
    /// Its name on the command line and in messages, such as `excel-csv`.
    pub fn name(self) -> String {
        self.name.replace('_', "-")
    }

    /// For a new file, without the dot.
    pub fn extension(self) -> &'static str {
        self.extensions[0]
    }

    /// Whether a table can be written batch by batch.
    pub fn can_be_continued(self) -> bool {
        (delimited::FORMAT.outputs.iter()).any(|output| output.name == self.name)
    }

    /// Whether one file can take more than one table, as a workbook does.
    pub fn holds_several_tables(self) -> bool {
        matches!(self.writer, Writer::SeveralTables(_))
    }
}

/// The choices about writing a file. The default is CSV, with formulas escaped.
#[derive(Debug, Clone, Default)]
pub struct WriteOptions {
    pub format: OutputFormat,
    /// Does not escape the text that a spreadsheet would run as a formula.
    pub exact: bool,
    /// For CSV and TSV, a first line to write in place of the columns' names.
    pub header: Option<Vec<String>>,
    /// The rows follow others in a file whose format [allows that](OutputFormat::can_be_continued).
    pub continues: bool,
}
