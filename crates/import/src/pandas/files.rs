//! Paths in the code, the given files that they stand for, and saving.

use itertools::Itertools;
use reins_script::Type;

use super::arguments::Args;
use super::frame::Frame;
use super::kind::Dtype;
use super::series::{Series, Shape};
use super::value::Val;
use super::{Interpreter, R, refuse, unknown};
use crate::flow::{LEVEL, Output};

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A path without its extension, and the extension with its dot.
pub(super) fn split_extension(path: &str) -> (&str, &str) {
    let name = file_name(path);
    path.split_at(
        name.rfind('.')
            .filter(|at| *at > 0)
            .map_or(path.len(), |at| path.len() - name.len() + at),
    )
}

fn stem(path: &str) -> &str {
    split_extension(file_name(path)).0
}

pub(super) fn path_attribute(path: &str, name: &str) -> Option<Val> {
    Some(match name {
        "name" => file_name(path).into(),
        "stem" => stem(path).into(),
        "suffix" => split_extension(path).1.into(),
        "parent" => Val::Path(
            path.rsplit_once(['/', '\\'])
                .map_or(".", |(folder, _)| folder)
                .to_owned(),
        ),
        _ => return None,
    })
}

impl Interpreter<'_> {
    /// The file of that name, or the only one that was given.
    pub(super) fn given_file(&mut self, path: &str) -> R<String> {
        if self.outputs.iter().any(|output| output.name == stem(path)) {
            return unknown("reading a file that the code has written");
        }
        let names = self.files.names();
        let named = names.iter().find(|name| *name == file_name(path));
        let alike = || {
            names
                .iter()
                .find(|name| stem(name).eq_ignore_ascii_case(stem(path)))
        };
        let found = named.or_else(alike).or(names.iter().exactly_one().ok());
        match found.filter(|name| self.paths.get(*name).is_none_or(|known| known == path)) {
            Some(name) => {
                if name != file_name(path) {
                    self.notice(format!("{name} stands for {}.", file_name(path)));
                }
                self.paths.insert(name.clone(), path.to_owned());
                Ok(name.clone())
            }
            None => refuse(format!(
                "It reads {}. Give a file of that name with the code.",
                file_name(path)
            )),
        }
    }

    /// The given files whose names fit a pattern such as `sales_*.csv`.
    pub(super) fn matching_files(&mut self, pattern: &str, wrap: fn(String) -> Val) -> R {
        let pattern = regex::escape(file_name(pattern))
            .replace(r"\*", ".*")
            .replace(r"\?", ".");
        let pattern = super::patterns::compiled(&format!("^{pattern}$"))?;
        self.notice(
            "The files that were given stand for the folder's, in the order of their names.",
        );
        Ok(Val::list(
            self.files
                .names()
                .into_iter()
                .filter(|name| pattern.is_match(name))
                .sorted()
                .map(wrap),
        ))
    }

    pub(super) fn exists(&mut self, path: &str) -> Val {
        let is_folder = split_extension(path).1.is_empty();
        let names = self.files.names();
        let is_only = names.len() == 1 && self.paths.is_empty();
        Val::Bool(is_folder || is_only || names.iter().any(|name| stem(name) == stem(path)))
    }

    pub(super) fn path_method(&mut self, owner: &Val, name: &str, mut args: Args) -> R {
        Ok(match (owner, name) {
            (Val::Path(path), "exists" | "is_file") => self.exists(path),
            (Val::Path(_), "resolve" | "absolute" | "expanduser") => owner.clone(),
            (Val::Path(_), "mkdir") | (Val::Workbook(_), "close" | "save") => Val::None,
            (Val::Path(_), "glob") => {
                self.matching_files(args.one("pattern")?.text()?, Val::Path)?
            }
            (Val::Path(_), "with_name" | "joinpath") => {
                Val::Path(args.one("name")?.text()?.to_owned())
            }
            (Val::Path(path), "with_suffix") => Val::Path(format!(
                "{}{}",
                split_extension(path).0,
                args.one("suffix")?.text()?
            )),
            (Val::Options(known), "add_argument") => {
                let flags = args
                    .positional
                    .iter()
                    .map(|it| it.text().map(str::to_owned))
                    .collect::<R<Vec<_>>>()?;
                let longest = flags
                    .iter()
                    .max_by_key(|flag| flag.len())
                    .cloned()
                    .unwrap_or_default();
                let name = args
                    .take("dest")
                    .or(Val::Str(longest.trim_start_matches('-').replace('-', "_")));
                let is_required = !longest.starts_with('-') || args.take("required").flag(false)?;
                let value = match (args.take("default"), args.take("action")) {
                    (Val::Absent, action) if action.is_text("store_true") => Val::Bool(false),
                    (Val::Absent, Val::Absent) if is_required => {
                        Val::Path(format!("{}.csv", name.text()?))
                    }
                    (Val::Absent, Val::Absent) => Val::None,
                    (Val::Absent, other) => return other.unexpected(),
                    (default, _) => default,
                };
                known.borrow_mut().push((name, value));
                Val::None
            }
            (Val::Options(known), "parse_args") => {
                self.notice("The code's options take their defaults.");
                Val::Record(
                    known
                        .borrow()
                        .iter()
                        .map(|(name, value)| Ok((name.label()?, value.clone())))
                        .collect::<R<_>>()?,
                )
            }
            _ => return unknown(format!("{name} here")),
        })
    }

    /// `to_csv` and its like. Separators and encodings belong to the file, and not to its table.
    pub(super) fn write(&mut self, frame: &Frame, method: &str, mut args: Args) -> R {
        let (path, sheet) = (
            args.shift("path_or_buf")
                .or(args.take("excel_writer"))
                .or(args.take("path")),
            args.take("sheet_name"),
        );
        let [
            index,
            index_label,
            wanted,
            header,
            dates,
            floats,
            filler,
            ..,
        ] = args.bind([
            "*index",
            "*index_label",
            "*columns",
            "*header",
            "*date_format",
            "*float_format",
            "*na_rep",
            "*sep",
            "*encoding",
            "*quoting",
            "*lineterminator",
            "*engine",
            "*freeze_panes",
        ])?;
        // Such a name often holds the day of the run.
        let path = match path {
            Val::Series(it) if it.shape == Shape::Scalar => {
                Val::Str(self.scalar_value(&it)?.as_text().into_owned())
            }
            other => other,
        };
        let name = match &path {
            Val::Workbook(_) if sheet.is_given() => sheet.text()?,
            Val::Workbook(path) => stem(path),
            Val::Named(stream) if stream == "sys.stdout" => "result",
            other => stem(other.text()?),
        };
        let mut frame = if wanted.is_given() {
            self.select(frame, &wanted.labels()?)?
        } else {
            frame.clone()
        };
        match &header {
            Val::Absent | Val::Bool(true) => {}
            Val::Bool(false) => return unknown("saving without a header"),
            names => frame = self.relabel(&frame, names.labels()?)?,
        }
        if !matches!(index, Val::None) && index.flag(true)? && method != "to_parquet" {
            if index_label.is_given() {
                frame
                    .index
                    .iter_mut()
                    .zip(index_label.labels()?)
                    .for_each(|(level, name)| level.name = Some(name));
            }
            if frame.index.iter().any(|level| level.name.is_none()) {
                return refuse(
                    "This also saves the rows' labels, in a column with no name. Add index=False, or name it with index_label.",
                );
            }
            frame = self.reset_index(&frame, None, false)?;
        }
        let frame = self.each_column(&frame, |it, column| {
            let column = match column.dtype() {
                Dtype::Moment if dates.is_given() => it.strftime(column, dates.text()?)?,
                Dtype::Float if floats.is_given() && method == "to_csv" => {
                    it.format_cell(column, floats.text()?.trim_start_matches('%'))?
                }
                _ => column.clone(),
            };
            if filler.is_given() && it.has_missing(&column)? {
                it.fill(&column, &filler)
            } else {
                Ok(column)
            }
        })?;
        self.save(&frame, name).map(|()| Val::None)
    }

    /// What Reins would write otherwise than pandas becomes text.
    fn as_written(&mut self, column: &Series) -> R<Series> {
        match column.dtype() {
            Dtype::Period(_) | Dtype::Span | Dtype::Time => self.text_of(column),
            Dtype::Pieces(_) => column.unfit("saving"),
            _ => Ok(column.clone()),
        }
    }

    pub(super) fn save(&mut self, frame: &Frame, name: &str) -> R<()> {
        if self.rowwise.is_some() || self.is_in_group {
            return unknown("saving inside code that runs for each row or group");
        }
        if self.labels(frame).iter().any(|label| label.contains(LEVEL)) {
            return unknown("saving a table whose columns have names of several levels");
        }
        self.require_finite_columns(frame)?;
        let frame = self.each_column(frame, Self::as_written)?;
        let mut columns = self.shown(&frame);
        for (label, id) in &mut columns {
            // Reins would write such texts as numbers, with the marks of the output file.
            let cells = self.flow.cells(*id, frame.node)?;
            let has_marks = cells
                .text()
                .position(|cell| cell.contains([',', ' ', '\'', '\u{a0}']))
                .is_some();
            if self.kinds[id].dtype.is_text() && cells.kind() != Type::Text && has_marks {
                let text = self.series_of(&frame, *id)?;
                *id = self.define(&text, label)?;
            }
        }
        let node = self.showing(&frame, columns, false)?.node;
        self.outputs.retain(|output| output.name != name);
        self.outputs.push(Output {
            node,
            name: name.to_owned(),
            lines: self.flow.lines.clone(),
        });
        Ok(())
    }
}
