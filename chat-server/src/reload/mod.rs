//! Rebuilds the content in the background, on a request or when a file changes.

mod source;
mod watcher;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use botchat_core::{Content, Fault, Faults};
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
    _watcher: watcher::Watcher,
}

impl Reloader {
    pub fn start(source: ContentSource, metrics: Arc<Metrics>) -> Result<Self, Faults> {
        let (requests, queue) = mpsc::sync_channel(QUEUE_LENGTH);
        let changes = requests.clone();
        let watcher = watcher::start(source.folders.clone(), move || _ = changes.try_send(None));
        let first = (source.read)()?.build()?;
        let read = source.read.clone();
        for warning in first.warnings() {
            tracing::warn!(%warning);
        }
        let (publisher, content) = watch::channel(Arc::new(first));
        let (last_faults, trouble) = watch::channel(Vec::new());
        std::thread::spawn(move || {
            // Lowers this thread's priority, so that training does not delay ticks. Only on Linux does `nice`
            // apply to a single thread.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(19);
            while let Ok(first) = queue.recv() {
                let waiting = gather(first, &queue);
                let result = reload(&source, &publisher, &metrics);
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
    metrics: &Metrics,
) -> Reloaded {
    match build(source) {
        Ok(content) => {
            let faults = lines(content.warnings());
            tracing::info!(warnings = ?faults, "reloaded the packs");
            publisher.send_replace(content.into());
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

/// Builds the content, and reports a panic as a fault so that the next reload still runs. A panic leaves
/// nothing half changed, as each build starts from the files.
fn build(source: &ContentSource) -> Result<Content, Vec<String>> {
    match catch_unwind(AssertUnwindSafe(|| (source.read)()?.build())) {
        Ok(built) => built.map_err(|faults| lines(faults.as_slice())),
        Err(panic) => {
            let cause = (panic.downcast_ref::<&str>().copied())
                .or(panic.downcast_ref::<String>().map(String::as_str))
                .unwrap_or("no message");
            Err(vec![format!(
                "the reload panicked, which is a bug: {cause}"
            )])
        }
    }
}

fn lines(faults: &[Fault]) -> Vec<String> {
    faults.iter().map(Fault::to_string).collect()
}
