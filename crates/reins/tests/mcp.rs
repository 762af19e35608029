//! `reins mcp`, driven by the protocol's official client library.

use std::fs;
use std::process::Stdio;

use rmcp::model::CallToolRequestParams;
use rmcp::service::RunningService;
use rmcp::{RoleClient, ServiceExt};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

use crate::Folder;

const ORDERS: &str = "id,town,status,amount\n1,Quimper,paid,10\n2,Utrecht,void,25\n3,Quimper,paid,5\n4,Zagreb,paid,7\n";
const TOWNS: &str = "town,country\nQuimper,France\nUtrecht,Holland\n";
const TOKEN: &str = "a-token-for-this-test";

fn folder() -> Folder {
    let folder = Folder::with(&[("outside.csv", "a\n1\n")]);
    let given = folder.0.path().join("given");
    fs::create_dir(&given).unwrap();
    for (name, text) in [
        ("orders.csv", ORDERS),
        ("towns.csv", TOWNS),
        (".env", "A=1\n"),
    ] {
        fs::write(given.join(name), text).unwrap();
    }
    folder
}

fn start(folder: &Folder, arguments: &[&str]) -> Child {
    let mut command = Command::from(folder.command(arguments));
    command
        .args(["--data-dir", "given/data"])
        .env("REINS_TOKEN", TOKEN);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    command.kill_on_drop(true).spawn().unwrap()
}

struct Assistant {
    client: RunningService<RoleClient, ()>,
    project: Option<String>,
    /// All that it was told.
    heard: String,
    _process: Child,
}

impl Assistant {
    async fn start(folder: &Folder, options: &[&str]) -> Assistant {
        let mut process = start(folder, &[&["mcp", "given"], options].concat());
        let pipes = (
            process.stdout.take().unwrap(),
            process.stdin.take().unwrap(),
        );
        Assistant {
            client: ().serve(pipes).await.unwrap(),
            project: None,
            heard: String::new(),
            _process: process,
        }
    }

    async fn try_call(
        &mut self,
        tool: &'static str,
        mut arguments: Value,
    ) -> Result<String, String> {
        if let Some(project) = &self.project {
            arguments["project"] = json!(project);
        }
        let mut request = CallToolRequestParams::new(tool);
        request.arguments = arguments.as_object().cloned();
        let result = self.client.call_tool(request).await.unwrap();
        let text = result.content[0].as_text().unwrap().text.clone();
        self.heard += &text;
        if result.is_error == Some(true) {
            Err(text)
        } else {
            Ok(text)
        }
    }

    async fn call(&mut self, tool: &'static str, arguments: Value) -> String {
        self.try_call(tool, arguments).await.unwrap()
    }

    async fn open(&mut self) -> String {
        let text = self
            .call(
                "open_files",
                json!({ "paths": ["orders.csv", "towns.csv"] }),
            )
            .await;
        self.project = text.split_whitespace().nth(1).map(str::to_owned);
        text
    }
}

/// The app's server, as the page would use it.
struct App {
    origin: String,
    process: Child,
}

impl App {
    async fn start(folder: &Folder) -> App {
        let mut process = start(folder, &["serve", "--port", "0"]);
        let line = BufReader::new(process.stdout.take().unwrap())
            .lines()
            .next_line()
            .await;
        let line = line.unwrap().expect("the server did not start");
        let origin = line.split([' ', '?']).nth(3).unwrap().to_owned();
        App { origin, process }
    }

    async fn send(&self, method: &str, path: &str, body: Value) -> Value {
        let client = reqwest::Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .build()
            .unwrap();
        let request = client.request(
            method.parse().unwrap(),
            format!("{}api/{path}", self.origin),
        );
        let reply = request.bearer_auth(TOKEN).json(&body).send().await.unwrap();
        reply.error_for_status().unwrap().json().await.unwrap()
    }
}

#[tokio::test]
async fn a_job_is_done_with_no_server_running() {
    let folder = folder();
    let mut assistant = Assistant::start(&folder, &[]).await;
    assert_eq!(assistant.client.list_all_tools().await.unwrap().len(), 12);
    assert!(
        assistant
            .call("list_files", json!({}))
            .await
            .contains("orders.csv")
    );
    assert!(
        assistant
            .call("read_reference", json!({}))
            .await
            .contains("- summarise:")
    );
    let forms = assistant
        .call(
            "read_reference",
            json!({ "topics": ["join", "checks", "functions"] }),
        )
        .await;
    assert!(forms.contains("Example: Join sales with regions") && forms.contains("must be unique"));
    assert!(
        assistant
            .open()
            .await
            .contains(r#"["4","Zagreb","paid","7"]"#)
    );

    let wrong = assistant
        .try_call(
            "propose_steps",
            json!({ "steps": ["Sort orders by amont"] }),
        )
        .await;
    assert!(wrong.unwrap_err().contains("Did you mean amount?"));
    let filter = r#"Keep the rows of orders where status is "paid""#;
    assert!(
        assistant
            .call("preview_steps", json!({ "steps": [filter] }))
            .await
            .contains("removes 1 of 4 rows")
    );
    assert_eq!(
        assistant.call("show_script", json!({})).await,
        "No steps are waiting."
    );

    let join = "Join orders with towns on town, as a new table placed";
    let asked = assistant
        .call("propose_steps", json!({ "steps": [filter, join] }))
        .await;
    assert!(
        asked.contains("Open question") && asked.contains("\n2. "),
        "{asked}"
    );
    assistant
        .call("answer_question", json!({ "choice": 2 }))
        .await;
    let summary = |measure| {
        format!(
            "Summarise placed for each country: the {measure} of amount as total, as a new table totals"
        )
    };
    assistant
        .call("propose_steps", json!({ "steps": [summary("mean")] }))
        .await;
    assistant
        .call(
            "propose_steps",
            json!({ "steps": [summary("sum")], "keep": 2 }),
        )
        .await;
    assert!(
        assistant
            .call("read_rows", json!({ "table": "totals" }))
            .await
            .ends_with(r#"1 ["France","15"]"#)
    );
    let checked = assistant
        .call(
            "run_checks",
            json!({ "add": ["In totals, total must be above 0."] }),
        )
        .await;
    assert!(
        checked.contains("pass: In totals, total must be above 0."),
        "{checked}"
    );
    assistant
        .call(
            "save_script",
            json!({ "name": "Totals", "file": "totals.toml" }),
        )
        .await;

    folder.done(&[
        "run",
        "given/totals.toml",
        "given/orders.csv",
        "given/towns.csv",
        "-o",
        "out.csv",
    ]);
    assert_eq!(
        folder.read("out.csv").unwrap(),
        "country,total\nFrance,15\n"
    );
}

#[tokio::test]
async fn steps_wait_in_the_page_and_the_server_may_come_and_go() {
    let folder = folder();
    let mut assistant = Assistant::start(&folder, &[]).await;
    assistant.open().await;
    assistant
        .call(
            "propose_steps",
            json!({ "steps": ["Sort orders by amount"] }),
        )
        .await;
    let mut app = App::start(&folder).await;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let address = fs::metadata(folder.0.path().join("given/data/server.json")).unwrap();
        assert_eq!(address.permissions().mode() & 0o777, 0o600);
    }
    assistant
        .call(
            "propose_steps",
            json!({ "steps": ["Remove the column status from orders"] }),
        )
        .await;
    let project = format!("projects/{}", assistant.project.clone().unwrap());
    let state = app.send("GET", &project, Value::Null).await;
    assert_eq!(
        (
            state["script"]["steps"].as_array().unwrap().len(),
            &state["script"]["ran"]
        ),
        (2, &json!(false))
    );
    app.send("POST", &format!("{project}/script/run"), Value::Null)
        .await;
    app.process.kill().await.unwrap();
    let rows = assistant
        .call("read_rows", json!({ "table": "orders", "count": 1 }))
        .await;
    assert!(rows.ends_with(r#"1 ["3","Quimper","5"]"#), "{rows}");
    assert!(
        assistant
            .call("list_projects", json!({}))
            .await
            .contains("\"orders\" (2 tables")
    );
}

#[tokio::test]
async fn only_the_given_folders_are_reached() {
    let folder = folder();
    let mut assistant = Assistant::start(&folder, &[]).await;
    assistant.open().await;
    let outside = folder.0.path().join("outside.csv");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, folder.0.path().join("given/link.csv")).unwrap();
    for path in [
        outside.to_str().unwrap(),
        "../outside.csv",
        "link.csv",
        ".env",
        "data/reins.db",
    ] {
        let refusal = assistant
            .try_call("open_files", json!({ "paths": [path] }))
            .await;
        assert!(
            refusal.unwrap_err().contains("that Reins may use"),
            "{path}"
        );
    }
    assert_eq!(
        assistant
            .call("list_files", json!({}))
            .await
            .lines()
            .count(),
        2
    );
    assistant
        .call(
            "propose_steps",
            json!({ "steps": ["Sort orders by amount"] }),
        )
        .await;
    assistant
        .call(
            "save_script",
            json!({ "name": "Mine", "file": "mine.toml" }),
        )
        .await;
    for file in ["../mine.toml", "mine.toml", "orders.csv", "data/mine.toml"] {
        assistant
            .try_call("save_script", json!({ "name": "Mine", "file": file }))
            .await
            .unwrap_err();
    }
    assert_eq!(
        (folder.read("mine.toml"), folder.read("given/orders.csv")),
        (None, Some(ORDERS.to_owned()))
    );
}

#[tokio::test]
async fn no_cell_is_told_if_the_settings_or_the_option_withhold_them() {
    for options in [&["--no-values"][..], &[]] {
        let folder = folder();
        let app = App::start(&folder).await;
        let settings = json!({ "base_url": "", "model": "", "send_values": !options.is_empty() });
        app.send("PUT", "model", settings).await;
        let mut assistant = Assistant::start(&folder, options).await;
        assistant.open().await;
        let project = format!("projects/{}", assistant.project.clone().unwrap());
        for text in [
            r#"Remove the rows of orders where status is "void""#,
            "Divide orders by town into the family of tables area",
            "Pivot orders with a row for each id, a column for each town, holding the sum of amount, as a new table wide",
        ] {
            app.send(
                "POST",
                &format!("{project}/script/edits"),
                json!({ "action": "add", "text": text }),
            )
            .await;
        }
        assistant.call("show_script", json!({})).await;
        app.send("POST", &format!("{project}/script/run"), Value::Null)
            .await;
        assistant.call("describe_tables", json!({})).await;
        assistant
            .try_call("read_rows", json!({ "table": "orders" }))
            .await
            .unwrap_err();
        assistant
            .try_call("describe_tables", json!({ "table": "none" }))
            .await
            .unwrap_err();
        assistant
            .try_call("preview_steps", json!({ "steps": ["Sort wide by none"] }))
            .await
            .unwrap_err();
        let wide = assistant
            .call("describe_tables", json!({ "table": "wide" }))
            .await;
        let last = wide.rsplit('"').nth(1).unwrap();
        assistant
            .call(
                "propose_steps",
                json!({ "steps": [format!("Sort wide by {last}")] }),
            )
            .await;
        let checked = assistant
            .call(
                "run_checks",
                json!({ "add": ["In orders, town must be unique."] }),
            )
            .await;
        assert!(
            checked.contains("fail: In orders, town must be unique."),
            "{checked}"
        );
        let state = app.send("GET", &project, Value::Null).await;
        assert_eq!(
            state["script"]["steps"][0]["sentence"]["text"],
            "Sort wide by Zagreb ascending."
        );
        let steps = [r#"Recode the column town of towns: "x" to "y", stopping at any other value"#];
        assistant
            .try_call("preview_steps", json!({ "steps": steps }))
            .await
            .unwrap_err();
        let asked = assistant
            .call(
                "propose_steps",
                json!({ "steps": ["Join orders with towns on town"] }),
            )
            .await;
        assert!(asked.contains("2. Join orders with towns"), "{asked}");
        for cell in ["Quimper", "Utrecht", "Zagreb", "France", "void", "paid"] {
            assert!(
                !assistant.heard.contains(cell),
                "{cell} is in {}",
                assistant.heard
            );
        }
    }
}
