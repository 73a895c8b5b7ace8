//! Rebuilds the content in the background, on a request or when a file changes.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use botchat_core::{Content, ContentBuilder, Fault, Faults};
use botchat_model::evaluation::Report;
use notify::{RecursiveMode, Watcher};
use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::{oneshot, watch};

use crate::metrics::Metrics;

/// An editor saves in several steps, so a reload waits for this much quiet, but not for ever.
const QUIET: Duration = Duration::from_millis(200);
const LONGEST_WAIT: Duration = Duration::from_secs(3);
const QUEUE_LENGTH: usize = 64;

type ReadPacks = Arc<dyn Fn() -> Result<ContentBuilder, Faults> + Send + Sync>;

/// Where the service gets its content, at the start and on each reload.
pub struct ContentSource {
    read: ReadPacks,
    folders: Vec<PathBuf>,
    pub(crate) own_pack: Option<PathBuf>,
}

impl ContentSource {
    /// `read` should read the packs afresh each time.
    pub fn new(read: impl Fn() -> Result<ContentBuilder, Faults> + Send + Sync + 'static) -> Self {
        Self { read: Arc::new(read), folders: Vec::new(), own_pack: None }
    }

    /// The pack that lines taught in the page are written to. `read` must include it.
    pub fn teaching(self, pack: impl Into<PathBuf>) -> Self {
        Self { own_pack: Some(pack.into()), ..self }
    }

    /// Reloads whenever something changes in this folder.
    pub fn watching(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }
}

/// What came of a reload.
#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct Reloaded {
    /// Whether the new content is in use.
    pub reloaded: bool,
    /// Every fault and warning, with its file and line.
    pub faults: Vec<String>,
}

/// A request wants an answer; a file change does not.
type Request = Option<oneshot::Sender<Reloaded>>;

pub(crate) struct Reloader {
    pub content: watch::Receiver<Arc<Content>>,
    read: ReadPacks,
    requests: mpsc::SyncSender<Request>,
    /// The faults of the last reload, if it failed.
    trouble: Arc<Mutex<Vec<String>>>,
    _watcher: Option<notify::RecommendedWatcher>,
}

impl Reloader {
    pub fn start(source: ContentSource, metrics: Arc<Metrics>) -> Result<Self, Faults> {
        let (requests, queue) = mpsc::sync_channel(QUEUE_LENGTH);
        let watcher = watch_folders(&source.folders, requests.clone())
            .inspect_err(|error| tracing::warn!(%error, "cannot watch the packs; reload them by request"));
        let (first, read) = ((source.read)()?.build()?, source.read.clone());
        first.warnings().iter().for_each(|warning| tracing::warn!(%warning));
        let (publisher, content) = watch::channel(Arc::new(first));
        let trouble = Arc::new(Mutex::new(Vec::new()));
        let last_faults = trouble.clone();
        std::thread::spawn(move || {
            // Training gives way to ticks. Only on Linux is this limited to one thread.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(19);
            while let Ok(first) = queue.recv() {
                let waiting = gather(first, &queue);
                let result = reload(&source, &publisher, &metrics);
                *last_faults.lock() = if result.reloaded { Vec::new() } else { result.faults.clone() };
                waiting.into_iter().for_each(|reply| drop(reply.send(result.clone())));
            }
        });
        Ok(Self { content, read, requests, trouble, _watcher: watcher.ok().flatten() })
    }

    /// `None` if too many reloads are already waiting.
    pub async fn reload(&self) -> Option<Reloaded> {
        let (reply, result) = oneshot::channel();
        self.requests.try_send(Some(reply)).ok()?;
        result.await.ok()
    }

    /// The share of held-out examples that the packs on disk get right, as `botchat evaluate` gives it.
    pub async fn accuracy(&self) -> Result<f64, String> {
        let read = self.read.clone();
        let measure = move || {
            let (corpus, mut report) = (
                read().and_then(|builder| builder.corpus()).map_err(|faults| faults.to_string())?,
                Report::default(),
            );
            corpus
                .hold_out(corpus.examples(), None, &mut report, &mut |_, _| {})
                .map_err(|error| error.to_string())?;
            Ok(report.accuracy())
        };
        tokio::task::spawn_blocking(measure).await.map_err(|error| error.to_string())?
    }

    pub fn trouble(&self) -> Vec<String> {
        self.trouble.lock().clone()
    }
}

/// Lets one reload serve all the requests and changes that come close together.
fn gather(first: Request, queue: &mpsc::Receiver<Request>) -> Vec<oneshot::Sender<Reloaded>> {
    let (start, mut waiting) = (Instant::now(), Vec::from_iter(first));
    while start.elapsed() < LONGEST_WAIT
        && let Ok(request) = queue.recv_timeout(if waiting.is_empty() { QUIET } else { Duration::ZERO })
    {
        waiting.extend(request);
    }
    waiting
}

fn reload(source: &ContentSource, publisher: &watch::Sender<Arc<Content>>, metrics: &Metrics) -> Reloaded {
    let lines = |faults: &[Fault]| faults.iter().map(Fault::to_string).collect::<Vec<_>>();
    match (source.read)().and_then(|builder| builder.build()) {
        Ok(content) => {
            let faults = lines(content.warnings());
            tracing::info!(warnings = ?faults, "reloaded the packs");
            publisher.send_replace(content.into());
            metrics.reloads.inc();
            Reloaded { reloaded: true, faults }
        }
        Err(faults) => {
            let faults = lines(faults.as_slice());
            tracing::error!(?faults, "the packs are broken, so the old content stays");
            metrics.reloads_failed.inc();
            Reloaded { reloaded: false, faults }
        }
    }
}

fn watch_folders(
    folders: &[PathBuf],
    requests: mpsc::SyncSender<Request>,
) -> notify::Result<Option<notify::RecommendedWatcher>> {
    if folders.is_empty() {
        return Ok(None);
    }
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // Reading the packs is an event too, and a store or a log may be in the same folder.
        let matters =
            |path: &PathBuf| path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("toml"));
        if event.is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(matters)) {
            let _ = requests.try_send(None);
        }
    })?;
    folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::Recursive))?;
    Ok(Some(watcher))
}
