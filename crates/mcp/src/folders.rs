//! The folders that an assistant was given, and the only way to their files.

use std::collections::VecDeque;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

const MOST_LISTED: usize = 300;

pub(crate) struct Folders {
    roots: Vec<PathBuf>,
    /// It holds the model's key and the token, and may lie within a root.
    data_dir: PathBuf,
}

/// Such files hold settings and secrets, and no tables.
fn is_hidden(path: &Path) -> bool {
    path.iter()
        .any(|part| part.as_encoded_bytes().starts_with(b"."))
}

impl Folders {
    pub(crate) fn new(roots: &[PathBuf], data_dir: &Path) -> io::Result<Folders> {
        let open = |root: &PathBuf| {
            let found = root.canonicalize().ok().filter(|root| root.is_dir());
            found.ok_or_else(|| io::Error::other(format!("{} is not a folder.", root.display())))
        };
        fs::create_dir_all(data_dir)?;
        Ok(Folders {
            roots: roots.iter().map(open).collect::<io::Result<_>>()?,
            data_dir: data_dir.canonicalize()?,
        })
    }

    fn allows(&self, real: &Path) -> bool {
        let is_within = |root| real.strip_prefix(root).is_ok_and(|rest| !is_hidden(rest));
        self.roots.iter().any(is_within) && !real.starts_with(&self.data_dir)
    }

    /// Links and `..` are followed first. What is outside gets the same reply as what is missing.
    fn find(&self, path: &Path, is_wanted: fn(&Path) -> bool, what: &str) -> io::Result<PathBuf> {
        let mut places = self
            .roots
            .iter()
            .flat_map(|root| root.join(path).canonicalize());
        places
            .find(|real| self.allows(real) && is_wanted(real))
            .ok_or_else(|| {
                let path = path.display();
                io::Error::other(format!(
                    "There is no {what} {path} that Reins may use. {}",
                    self.describe()
                ))
            })
    }

    fn describe(&self) -> String {
        let roots: Vec<String> = self
            .roots
            .iter()
            .map(|root| root.display().to_string())
            .collect();
        match roots.is_empty() {
            true => "It was given no folder. The person can add files in the page, or give `reins mcp` a folder.".to_owned(),
            false => format!("It was given: {}", roots.join(", ")),
        }
    }

    pub(crate) fn find_file(&self, path: &Path) -> io::Result<PathBuf> {
        self.find(path, Path::is_file, "file")
    }

    /// Where a script may be written.
    pub(crate) fn place_script(&self, path: &Path) -> io::Result<PathBuf> {
        let is_script = path.extension().is_some_and(|ending| ending == "toml");
        let (Some(folder), Some(name), true) = (path.parent(), path.file_name(), is_script) else {
            return Err(io::Error::other(
                "The name of a script's file ends in .toml.",
            ));
        };
        let place = self.find(folder, Path::is_dir, "folder")?.join(name);
        match self.allows(&place) && place.symlink_metadata().is_err() {
            true => Ok(place),
            false => Err(io::Error::other(format!(
                "{} is taken or hidden. Choose another name.",
                place.display()
            ))),
        }
    }

    /// The files nearest the top come first. Links are not followed.
    pub(crate) fn list(&self, folder: Option<&Path>) -> io::Result<String> {
        let mut waiting = VecDeque::from(match folder {
            Some(folder) => vec![self.find(folder, Path::is_dir, "folder")?],
            None => self.roots.clone(),
        });
        let mut lines = Vec::new();
        while let Some(folder) = waiting.pop_front().filter(|_| lines.len() <= MOST_LISTED) {
            let mut entries: Vec<_> = fs::read_dir(folder)
                .into_iter()
                .flatten()
                .flatten()
                .collect();
            entries.sort_by_key(fs::DirEntry::file_name);
            for entry in entries.iter().filter(|entry| self.allows(&entry.path())) {
                match entry.metadata() {
                    Ok(found) if found.is_dir() => waiting.push_back(entry.path()),
                    Ok(found) if found.is_file() => lines.push(format!(
                        "{} ({} bytes)",
                        entry.path().display(),
                        found.len()
                    )),
                    _ => {}
                }
            }
        }
        if lines.len() > MOST_LISTED {
            lines.truncate(MOST_LISTED);
            lines.push("There are more. Name a folder to list only that.".to_owned());
        }
        Ok(match lines.is_empty() {
            true => format!("Reins finds no files. {}", self.describe()),
            false => lines.join("\n"),
        })
    }
}
