//! Starting and stopping the command, as a person does.

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::Duration;

use super::*;

fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let found = (0..60_000).find_map(|_| {
        std::thread::sleep(Duration::from_millis(1));
        look()
    });
    found.unwrap()
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_is_signed_in_with_no_token_in_its_command_and_a_second_start_opens_the_first() {
    let folder = Folder::with(&[("browser", "#!/bin/sh\necho \"$@\" >> opened\n")]);
    let browser = folder.0.path().join("browser");
    fs::set_permissions(&browser, PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = folder.command(&[]);
    command
        .env("BROWSER", browser)
        .env("REINS_DATA_DIR", "data")
        .env("REINS_PORT", "0")
        .stdout(Stdio::piped());
    let mut first = command.spawn().unwrap();
    let line = BufReader::new(first.stdout.take().unwrap()).lines().next();
    let second = command.output().unwrap();
    let opened = wait_for(|| {
        folder
            .read("opened")
            .filter(|text| text.lines().count() == 2)
    });
    first.kill().unwrap();
    first.wait().unwrap();

    let line = line.unwrap().unwrap();
    let link = line.rsplit(' ').next().unwrap();
    assert!(second.status.success() && String::from_utf8_lossy(&second.stdout).contains(link));
    assert!(
        opened.lines().all(|line| line.ends_with("/data/open.html")),
        "{opened}"
    );
    assert!(folder.read("data/open.html").unwrap().contains(link));
    let page = folder.0.path().join("data/open.html").metadata().unwrap();
    assert_eq!(page.permissions().mode() & 0o77, 0);
}

#[test]
fn ctrl_c_during_a_write_leaves_nothing() {
    let rows = (0..300_000).map(|row| format!("{row},text {row}\n"));
    let folder = Folder::with(&[("in.csv", &format!("a,b\n{}", rows.collect::<String>()))]);
    let mut process = folder
        .command(&["convert", "in.csv", "-o", "out.xlsx"])
        .spawn()
        .unwrap();
    let others = || {
        fs::read_dir(folder.0.path())
            .unwrap()
            .flatten()
            .find(|file| file.file_name() != "in.csv")
    };
    assert_eq!(
        wait_for(others).metadata().unwrap().permissions().mode() & 0o77,
        0
    );
    Command::new("sh")
        .args(["-c", &format!("kill -INT {}", process.id())])
        .status()
        .unwrap();
    assert_eq!(process.wait().unwrap().code(), Some(130));
    assert!(others().is_none());
}
