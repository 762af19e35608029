//! Real database servers, each started on a free loopback port for one test.

use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::time::Duration;

use super::*;

const PASSWORD: &str = "p@ss/word#1";
const ORDERS: &str =
    "CREATE TABLE orders (code VARCHAR(9), total DECIMAL(12,2), day DATE, note TEXT);
    INSERT INTO orders VALUES ('007', 1200.50, '2024-06-25', 'Åsa''s'), ('012', NULL, NULL, 'b');";

struct Server {
    process: Child,
    _folder: TempDir,
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = Command::new("sh")
            .args(["-c", &format!("kill {}", self.process.id())])
            .status();
        let _ = self.process.wait();
    }
}

/// Neither server runs as root, and Debian keeps their programs off the `PATH`.
fn program(name: &str, folder: &TempDir) -> Command {
    let versions = fs::read_dir("/usr/lib/postgresql")
        .into_iter()
        .flatten()
        .flatten();
    let places = versions
        .map(|version| version.path().join("bin"))
        .chain([PathBuf::from("/usr/sbin")]);
    let found = places
        .map(|place| place.join(name))
        .find(|path| path.exists());
    let mut command = Command::new(found.unwrap_or(name.into()));
    command
        .current_dir(folder.path())
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    if folder.path().metadata().unwrap().uid() == 0 {
        const NOBODY: u32 = 65534;
        fs::set_permissions(folder.path(), PermissionsExt::from_mode(0o777)).unwrap();
        command.uid(NOBODY).gid(NOBODY);
    }
    command
}

fn free_port() -> String {
    TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
        .to_string()
}

fn once_it_answers(client: &mut Command) {
    let is_done = (0..240).any(|_| {
        std::thread::sleep(Duration::from_millis(250));
        client.status().unwrap().success()
    });
    assert!(is_done, "{client:?}");
}

fn is_read_and_never_written(address: &str, writing: &str) {
    let folder = Folder::with(&[]);
    let run = |wanted: &str, arguments: &[&str], password: &str| {
        let mut command = folder.command(arguments);
        let output = command
            .arg(format!("{address}#{wanted}"))
            .env("REINS_DATABASE_PASSWORD", password)
            .output()
            .unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let convert = |wanted: &str| run(wanted, &["convert"], PASSWORD);
    let whole = "code,total,day,note\n007,1200.50,2024-06-25,Åsa's\n012,,,b\n";
    assert_eq!(convert("orders"), whole);
    assert_eq!(convert("select count(*) as n from orders"), "n\n2\n");
    assert_eq!(convert("sales.2024"), "n\n");
    assert!(!convert("select nothing from orders").contains("at line"));
    assert!(convert("sales").contains("It has orders"));
    for query in [writing, "select 1; delete from orders"] {
        assert!(convert(query).contains("cannot be read"), "{query}");
    }
    assert_eq!(convert("orders"), whole);

    let refusal = run("orders", &["convert"], "mistaken");
    assert!(
        refusal.contains("cannot be read") && !refusal.contains("mistaken"),
        "{refusal}"
    );
    run(
        "orders",
        &["ask", "--save", "s.toml", "Sort orders by code"],
        PASSWORD,
    );
    assert!(!folder.read("s.toml").unwrap().contains("127.0.0.1"));
    assert!(run("orders", &["run", "s.toml"], PASSWORD).starts_with(whole));
}

#[test]
fn postgresql() {
    let (folder, port) = (TempDir::new().unwrap(), free_port());
    fs::write(folder.path().join("password"), PASSWORD).unwrap();
    let setup = [
        "-D",
        "data",
        "-U",
        "owner",
        "-A",
        "scram-sha-256",
        "--pwfile=password",
        "-E",
        "UTF8",
        "--no-locale",
        "--no-sync",
    ];
    assert!(
        program("initdb", &folder)
            .args(setup)
            .status()
            .unwrap()
            .success()
    );
    let process = program("postgres", &folder)
        .args(["-D", "data", "-h", "127.0.0.1", "-k", "", "-p", &port])
        .spawn()
        .unwrap();
    let address = format!("postgres://owner@127.0.0.1:{port}/postgres");
    let mut client = program("psql", &folder);
    let _server = Server {
        process,
        _folder: folder,
    };
    once_it_answers(
        client
            .env("PGPASSWORD", PASSWORD)
            .env("PGCLIENTENCODING", "UTF8")
            .args([
                &address,
                "-c",
                ORDERS,
                "-c",
                r#"CREATE TABLE "sales.2024" (n INT)"#,
            ]),
    );
    is_read_and_never_written(
        &address,
        "with gone as (delete from orders returning *) select * from gone",
    );
}

#[test]
fn mysql() {
    let (folder, port) = (TempDir::new().unwrap(), free_port());
    let (data, socket) = (
        format!("--datadir={}/data", folder.path().display()),
        format!("--socket={}/socket", folder.path().display()),
    );
    let setup = [
        "--no-defaults",
        &data,
        "--auth-root-authentication-method=normal",
        "--skip-test-db",
    ];
    assert!(
        program("mariadb-install-db", &folder)
            .args(setup)
            .status()
            .unwrap()
            .success()
    );
    let options = [
        "--no-defaults",
        &data,
        &socket,
        "--bind-address=127.0.0.1",
        "--port",
        &port,
    ];
    let process = program("mariadbd", &folder).args(options).spawn().unwrap();
    let mut client = program("mariadb", &folder);
    let _server = Server {
        process,
        _folder: folder,
    };
    let statements = format!(
        "CREATE DATABASE shop CHARACTER SET utf8mb4; USE shop; {ORDERS}
         CREATE TABLE `sales.2024` (n INT);
         GRANT ALL ON shop.* TO owner@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';"
    );
    once_it_answers(client.args([
        "--no-defaults",
        &socket,
        "-uroot",
        "--default-character-set=utf8mb4",
        "-e",
        &statements,
    ]));
    is_read_and_never_written(
        &format!("mysql://owner@127.0.0.1:{port}/shop"),
        "select * from orders for update",
    );
}
