//! Builds the page into `OUT_DIR`, so that `cargo run` is the whole set-up and the source tree
//! stays untouched.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// What a developer's own npm commands leave in `web/`.
const GENERATED: [&str; 4] = ["node_modules", "dist", "test-results", "playwright-report"];

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let page = out.join("page");
    fs::create_dir_all(&page)?;
    println!("cargo::rerun-if-env-changed=REINS_SKIP_WEB");
    if env::var("REINS_SKIP_WEB").is_ok_and(|skip| skip == "1") {
        return Ok(());
    }
    // Samples are embedded by a macro, which does not notice a new file.
    println!("cargo::rerun-if-changed=../../examples");

    let (source, copy) = (Path::new("../../web"), out.join("web"));
    let lock = fs::read(source.join("package-lock.json"))?;
    refresh(source, &copy)?;
    let installed = copy.join("node_modules/.installed-lock");
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        npm(&copy, &["ci", "--include=dev", "--no-audit", "--no-fund"])?;
        fs::write(installed, lock)?;
    }
    npm(&copy, &["run", "build"])?;
    fs::remove_dir_all(&page)?;
    fs::rename(copy.join("dist"), page)
}

/// Makes `copy` match `source`, keeping the packages installed in it.
fn refresh(source: &Path, copy: &Path) -> io::Result<()> {
    fs::create_dir_all(copy)?;
    for entry in fs::read_dir(copy)? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            fs::remove_file(entry.path())?;
        } else if entry.file_name() != "node_modules" {
            fs::remove_dir_all(entry.path())?;
        }
    }
    for entry in fs::read_dir(source)? {
        let entry = entry?;
        if !GENERATED.iter().any(|name| entry.file_name() == *name) {
            println!("cargo::rerun-if-changed={}", entry.path().display());
            copy_tree(&entry.path(), &copy.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_file() {
        return fs::copy(from, to).map(drop);
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        copy_tree(&entry.path(), &to.join(entry.file_name()))?;
    }
    Ok(())
}

fn npm(folder: &Path, arguments: &[&str]) -> io::Result<()> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program)
        .args(arguments)
        .current_dir(folder)
        // Cargo reads a build script's standard output as instructions.
        .stdout(io::stderr())
        .status()
        .map_err(|error| {
            io::Error::other(format!(
                "Building the page needs Node.js 20.19 or later, with npm on the PATH ({error})."
            ))
        })?;
    if status.success() {
        Ok(())
    } else {
        let command = arguments.join(" ");
        Err(io::Error::other(format!("`npm {command}` failed.")))
    }
}
