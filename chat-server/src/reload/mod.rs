//! Rebuilds the content in the background, on a request or when a file changes.

mod background;
mod checker;
mod source;
mod watcher;

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use background::{catch_panic, spawn_in_background};
use botchat_core::{Content, ContentBuilder, Fault, Faults, Settings};
use checker::Checker;
use schemars::JsonSchema;
use serde::Serialize;
pub use source::ContentSource;
use source::ReadPacks;
use tokio::sync::{oneshot, watch};

use crate::metrics::Metrics;

/// An editor saves in several steps, so a reload waits until the files have been quiet for this long, up to
/// `LONGEST_WAIT`.
const QUIET: Duration = Duration::from_millis(200);
const LONGEST_WAIT: Duration = Duration::from_secs(3);
const QUEUE_LENGTH: usize = 64;

/// What came of a reload.
#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct Reloaded {
    /// Whether the new content is in use.
    pub reloaded: bool,
    /// Every fault and warning, with its file and line.
    pub faults: Vec<String>,
}

/// A reason to reload: a request, with the sender for its answer, or `None` for a file change.
type Request = Option<oneshot::Sender<Reloaded>>;

pub(crate) struct Reloader {
    pub content: watch::Receiver<Arc<Content>>,
    pub read: ReadPacks,
    requests: mpsc::SyncSender<Request>,
    /// The faults of the last reload, if it failed.
    pub trouble: watch::Receiver<Vec<String>>,
    pub checker: Arc<Checker>,
    _watcher: watcher::Watcher,
}

impl Reloader {
    /// The packs are checked under `settings`.
    pub fn start(
        source: ContentSource,
        settings: &Settings,
        metrics: Arc<Metrics>,
    ) -> Result<Self, Faults> {
        let (requests, queue) = mpsc::sync_channel(QUEUE_LENGTH);
        let changes = requests.clone();
        let watcher = watcher::start(source.folders.clone(), move || _ = changes.try_send(None));
        let (builder, first) = build(&source)?;
        let read = source.read.clone();
        let checker = Arc::new(Checker::start(settings.clone()));
        checker.check(builder, first.clone());
        let (publisher, content) = watch::channel(first);
        let (last_faults, trouble) = watch::channel(Vec::new());
        let for_reloads = checker.clone();
        spawn_in_background(move || {
            while let Ok(first) = queue.recv() {
                let waiting = gather(first, &queue);
                let result = reload(&source, &publisher, &for_reloads, &metrics);
                last_faults.send_replace(if result.reloaded {
                    Vec::new()
                } else {
                    result.faults.clone()
                });
                for reply in waiting {
                    let _ = reply.send(result.clone());
                }
            }
        });
        Ok(Self {
            content,
            read,
            requests,
            trouble,
            checker,
            _watcher: watcher,
        })
    }

    /// Reloads the packs, and waits for the result. Returns `None` if too many reloads are already waiting.
    pub async fn reload(&self) -> Option<Reloaded> {
        let (reply, result) = oneshot::channel();
        self.requests.try_send(Some(reply)).ok()?;
        result.await.ok()
    }

    pub fn trouble(&self) -> Vec<String> {
        self.trouble.borrow().clone()
    }
}

/// Lets one reload serve all the requests and changes that come close together.
fn gather(first: Request, queue: &mpsc::Receiver<Request>) -> Vec<oneshot::Sender<Reloaded>> {
    let start = Instant::now();
    let mut waiting = Vec::from_iter(first);
    while start.elapsed() < LONGEST_WAIT
        && let Ok(request) = queue.recv_timeout(if waiting.is_empty() {
            QUIET
        } else {
            Duration::ZERO
        })
    {
        waiting.extend(request);
    }
    waiting
}

fn reload(
    source: &ContentSource,
    publisher: &watch::Sender<Arc<Content>>,
    checker: &Checker,
    metrics: &Metrics,
) -> Reloaded {
    let built = catch_panic(|| build(source).map_err(|faults| lines(faults.as_slice())));
    match built.unwrap_or_else(|panic| Err(vec![panic])) {
        Ok((builder, content)) => {
            let faults = lines(content.warnings());
            tracing::info!("reloaded the packs");
            publisher.send_replace(content.clone());
            checker.check(builder, content);
            metrics.reloads.inc();
            Reloaded {
                reloaded: true,
                faults,
            }
        }
        Err(faults) => {
            tracing::error!(?faults, "the packs are broken, so the old content stays");
            metrics.reloads_failed.inc();
            Reloaded {
                reloaded: false,
                faults,
            }
        }
    }
}

fn build(source: &ContentSource) -> Result<(ContentBuilder, Arc<Content>), Faults> {
    let builder = (source.read)()?;
    let content = builder.build()?;
    Ok((builder, content.into()))
}

fn lines(faults: &[Fault]) -> Vec<String> {
    faults.iter().map(Fault::to_string).collect()
}
