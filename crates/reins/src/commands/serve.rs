//! `reins serve` serves the app.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use reins_server::{Address, Server, Settings};
use tokio::net::TcpListener;
use tracing_subscriber::EnvFilter;

use crate::report::Failure;

const USUAL_PORT: u16 = 7346;

#[derive(clap::Parser)]
pub(crate) struct Args {
    /// The address to listen on
    #[arg(long, env = "REINS_HOST", default_value = "127.0.0.1")]
    host: String,
    /// 0 takes any free port [default: 7346, or a free one if that is taken]
    #[arg(long, env = "REINS_PORT")]
    port: Option<u16>,
    /// Open the browser, signed in; if Reins is running already, open that one
    #[arg(long)]
    open: bool,
    #[command(flatten)]
    data_dir: DataDir,
    /// Serve this built page in place of the embedded one
    #[arg(long, env = "REINS_WEB_DIR", hide = true)]
    web_dir: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct DataDir {
    /// Where projects are kept [default: reins, in your account's data folder]
    #[arg(long, env = "REINS_DATA_DIR")]
    data_dir: Option<PathBuf>,
}

impl DataDir {
    pub(super) fn path(self) -> io::Result<PathBuf> {
        self.data_dir
            .or_else(|| Some(dirs::data_local_dir()?.join("reins")))
            .ok_or_else(|| io::Error::other("Choose a folder with --data-dir."))
    }
}

pub(crate) fn run(args: Args) -> Result<(), Failure> {
    let filter = EnvFilter::try_from_env("REINS_LOG").unwrap_or_else(|_| "warn".into());
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .with_ansi(io::stderr().is_terminal())
        .init();
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(serve(args));
    // A job in hand lands whole or not at all, so there is no need to wait for it.
    runtime.shutdown_background();
    outcome.map_err(|error| Failure::Error(error.to_string()))
}

async fn serve(args: Args) -> io::Result<()> {
    let data_dir = args.data_dir.path()?;
    let settings = Settings {
        data_dir: data_dir.clone(),
        // Not an option, which other users of the computer could read in the list of processes.
        token: std::env::var("REINS_TOKEN")
            .ok()
            .filter(|token| !token.is_empty()),
        web_dir: args.web_dir,
    };
    let server = match Server::open(listen(&args.host, args.port).await?, settings).await {
        Ok(server) => server,
        Err(error) => {
            let running = Address::of_holder(&data_dir, &error).filter(|_| args.open);
            let running = running.ok_or(error)?;
            println!("Reins is running already, at {}", running.link());
            open_browser(&running, &data_dir);
            return Ok(());
        }
    };
    server.announce()?;
    println!("Reins is at {}", server.address().link());
    if io::stderr().is_terminal() {
        eprintln!(
            "Projects are kept in {}. Press Ctrl+C to stop.",
            data_dir.display()
        );
    }
    if args.open {
        // A browser in the terminal would not return.
        let address = server.address().clone();
        std::thread::spawn(move || open_browser(&address, &data_dir));
    }
    tokio::select! {
        outcome = server.run() => outcome,
        outcome = stop_signal() => outcome,
    }
}

fn open_browser(address: &Address, data_dir: &Path) {
    let page = address
        .write_start_page(data_dir)
        .and_then(std::path::absolute);
    if page
        .and_then(|page| webbrowser::open(&page.to_string_lossy()))
        .is_err()
    {
        eprintln!("Open that address in your browser.");
    }
}

async fn listen(host: &str, port: Option<u16>) -> io::Result<TcpListener> {
    let bound = match TcpListener::bind((host, port.unwrap_or(USUAL_PORT))).await {
        Err(_) if port.is_none() => TcpListener::bind((host, 0)).await,
        bound => bound,
    };
    let advice = "Choose another --host or --port.";
    bound.map_err(|error| {
        io::Error::other(format!("Reins cannot listen on {host}: {error}. {advice}"))
    })
}

/// A container's first process ignores the signal to stop unless it listens for it.
async fn stop_signal() -> io::Result<()> {
    #[cfg(unix)]
    {
        use tokio::signal::unix::{SignalKind, signal};
        let mut terminate = signal(SignalKind::terminate())?;
        tokio::select! {
            outcome = tokio::signal::ctrl_c() => outcome,
            _ = terminate.recv() => Ok(()),
        }
    }
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await
}
