//! What a format is told about the file that it reads.

use crate::options::ReadOptions;
use crate::portion::Portion;

/// What is asked of one file.
#[derive(Clone, Copy)]
pub struct ReadRequest<'a> {
    pub file_name: &'a str,
    /// For its table.
    pub name: &'a str,
    pub options: &'a ReadOptions,
    /// How many archives it lies in.
    pub depth: usize,
    pub skips_broken: bool,
    /// `None` for a whole file.
    pub portion: Option<&'a Portion>,
}

impl ReadRequest<'_> {
    /// Looks past a last `.gz`.
    pub fn has_extension(&self, extensions: &[&str]) -> bool {
        let name = self.file_name.to_lowercase();
        name.trim_end_matches(".gz")
            .rsplit_once('.')
            .is_some_and(|(_, extension)| extensions.contains(&extension))
    }
}

/// The name of a file without its folders and extensions.
pub fn table_name(file_name: &str) -> &str {
    fn stem(name: &str) -> &str {
        name.rsplit_once('.')
            .map(|(stem, _)| stem)
            .filter(|stem| !stem.is_empty())
            .unwrap_or(name)
    }
    let name = file_name.rsplit(['/', '\\']).next().unwrap_or(file_name);
    let is_packed = name[stem(name).len()..].eq_ignore_ascii_case(".gz");
    Some(if is_packed {
        stem(stem(name))
    } else {
        stem(name)
    })
    .filter(|name| !name.trim().is_empty())
    .unwrap_or("table")
}
