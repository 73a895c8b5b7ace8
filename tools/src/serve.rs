//! `botchat serve`: the service for game servers.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use botchat_server::{ContentSource, LogFormat, Service, ServiceSettings};
use tracing_subscriber::EnvFilter;

use crate::setup::Setup;

#[derive(clap::Args)]
pub struct Args {
    /// The host and port; any but loopback needs BOTCHAT_TOKEN [default: 127.0.0.1:7878]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// The SQLite file for what bots remember [default: botchat/memory.sqlite in your data folder]
    #[arg(long, value_name = "FILE")]
    store: Option<PathBuf>,
}

pub fn run(args: Args, setup: &Setup) -> Result<()> {
    let mut settings = setup.service.clone();
    settings.listen = args.listen.unwrap_or(settings.listen);
    let usual_store = || Some(dirs::data_local_dir()?.join("botchat").join("memory.sqlite"));
    settings.store = Some(
        args.store
            .or(settings.store)
            .or_else(usual_store)
            .context("you have no data folder; pass --store")?,
    );
    start_logging(&settings);
    tokio::runtime::Runtime::new()?.block_on(async {
        let service = Service::bind(settings, setup.settings.clone(), content_source(setup)).await?;
        let stopped = stop_signal()?;
        writeln!(io::stdout(), "Listening on http://{}", service.address())?;
        Ok(service.run(stopped).await?)
    })
}

pub fn content_source(setup: &Setup) -> ContentSource {
    let for_reloads = setup.clone();
    let source = ContentSource::new(move || for_reloads.builder(&for_reloads.packs()?).build());
    setup.folders.iter().fold(source, ContentSource::watching)
}

pub fn start_logging(settings: &ServiceSettings) {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("info"));
    let logger = tracing_subscriber::fmt().with_env_filter(filter).with_target(false).with_writer(io::stderr);
    match settings.log_format {
        LogFormat::Json => logger.json().flatten_event(true).init(),
        _ => logger.with_ansi(io::stderr().is_terminal()).init(),
    }
}

/// Listens from this call on, so that a signal right after the start is not missed.
#[cfg(unix)]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
