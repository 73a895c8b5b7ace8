//! `botchat serve` and `botchat play`: the service, alone or with the demo world.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use botchat_core::Pack;
use botchat_server::{
    ContentSource, LogFormat, Service, ServiceError, ServiceSettings, StoreError,
};
use tracing_subscriber::EnvFilter;

use crate::setup::Setup;
use crate::signals;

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
    let usual_store = || {
        Some(
            dirs::data_local_dir()?
                .join("botchat")
                .join("memory.sqlite"),
        )
    };
    settings.store = Some(
        args.store
            .or(settings.store)
            .or_else(usual_store)
            .context("you have no data folder; pass --store")?,
    );
    listen(settings, setup, content_source(setup, None), Ok).map_err(|error| {
        match error.downcast_ref() {
            Some(ServiceError::Store(_, StoreError::Io(_))) => {
                anyhow!("{error}; choose a writable file with --store")
            }
            _ => error,
        }
    })
}

#[derive(clap::Args)]
pub struct PlayArgs {
    /// The host and port [default: 127.0.0.1:7878]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
}

pub fn play(args: PlayArgs, setup: &Setup) -> Result<()> {
    let mut setup = setup.clone();
    setup.has_demo = true;
    let mut settings = setup.service.clone();
    settings.listen = args.listen.unwrap_or(settings.listen);
    settings.store = None;
    let spare_pack = dirs::data_local_dir().map(|folder| folder.join("botchat").join("my-pack"));
    let source = content_source(&setup, spare_pack.filter(|_| setup.folders.is_empty()));
    listen(settings, &setup, source, |service| {
        service.with_playground(setup.demo_settings())
    })
}

fn listen(
    settings: ServiceSettings,
    setup: &Setup,
    source: ContentSource,
    extend: impl FnOnce(Service) -> Result<Service, ServiceError>,
) -> Result<()> {
    start_logging(&settings);
    if let Some(note) = setup.note_on_foundations() {
        tracing::warn!("{note}");
    }
    tokio::runtime::Runtime::new()?.block_on(async {
        let service = extend(Service::bind(settings, setup.settings.clone(), source).await?)?;
        let stopped = signals::stop()?;
        writeln!(io::stdout(), "Listening on http://{}", service.address())?;
        Ok(service.run(stopped).await?)
    })
}

/// Returns the service's source of packs. Lessons go to the last pack, or else to `spare_pack`, which need
/// not exist until the first lesson.
fn content_source(setup: &Setup, spare_pack: Option<PathBuf>) -> ContentSource {
    let for_reloads = setup.clone();
    let own_pack = setup.folders.last().cloned().or(spare_pack.clone());
    let watched: Vec<_> = setup
        .folders
        .iter()
        .cloned()
        .chain(spare_pack.clone())
        .collect();
    let source = ContentSource::new(move || {
        let mut packs = for_reloads.packs()?;
        if Pack::settings_of(&packs) != for_reloads.packs_settings {
            tracing::warn!(
                "the [settings] of a pack.toml have changed, and take effect at the next start"
            );
        }
        if let Some(folder) = &spare_pack
            && folder.is_dir()
        {
            packs.push(Pack::open(folder)?);
        }
        Ok(for_reloads.builder(&packs))
    });
    let source = watched.into_iter().fold(source, ContentSource::watching);
    match own_pack {
        Some(pack) => source.teaching(pack),
        None => source,
    }
}

fn start_logging(settings: &ServiceSettings) {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| EnvFilter::new("info"));
    let logger = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_writer(io::stderr);
    match settings.log_format {
        LogFormat::Json => logger.json().flatten_event(true).init(),
        _ => logger.with_ansi(io::stderr().is_terminal()).init(),
    }
}
