//! A version as a file.

use std::io::{BufWriter, Write};

use reins_formats::write::{self, Format, WriteOptions};
use serde::Deserialize;
use utoipa::IntoParams;
use uuid::Uuid;

use crate::{Outgoing, Project, Result};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct DownloadQuery {
    #[param(inline)]
    format: Option<Format>,
    /// Only these rows, in this order.
    view: Option<Uuid>,
}

impl Project {
    pub fn download_workbook(&self) -> Result<Outgoing> {
        let tables = self.tables()?;
        let options = WriteOptions {
            format: Format::Xlsx,
            ..WriteOptions::default()
        };
        let name = format!("{}.xlsx", self.ledger().desk.name);
        self.workspace.outgoing(name, |file| {
            Ok(write::to(
                file,
                &tables.iter().collect::<Vec<_>>(),
                &options,
            )?)
        })
    }

    pub fn download(&self, id: Uuid, query: &DownloadQuery) -> Result<Outgoing> {
        let (version, mut table) = (self.version(id)?, self.table(id)?);
        if let Some(view) = query.view {
            table = table.take(self.view(id, view)?.to_vec());
        }
        let options = WriteOptions {
            format: query.format.unwrap_or_default(),
            ..WriteOptions::default()
        };
        let name = format!("{}.{}", version.name, options.format.extension());
        self.workspace.outgoing(name, |file| {
            let mut out = BufWriter::new(file);
            write::to(&mut out, &[(&version.table, &table)], &options)?;
            Ok(out.flush()?)
        })
    }
}
