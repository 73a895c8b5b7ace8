//! Does what `botchat check` does to each content that goes live, on a thread of its own.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, mpsc};

use botchat_core::{Content, ContentBuilder, Fault, Settings};
use tokio::sync::watch;

use super::background::{catch_panic, spawn_in_background};

const MAX_SHOWN_COUNT: usize = 100;

pub(crate) struct Checker {
    jobs: mpsc::Sender<(u64, ContentBuilder, Arc<Content>)>,
    job_count: AtomicU64,
    /// The number of the last job that was done, and its findings.
    latest: watch::Receiver<(u64, Vec<Fault>)>,
}

impl Checker {
    pub(super) fn start(settings: Settings) -> Self {
        let (jobs, queue) = mpsc::channel::<(u64, ContentBuilder, Arc<Content>)>();
        let (publisher, latest) = watch::channel((0, Vec::new()));
        spawn_in_background(move || {
            while let Ok(job) = queue.recv() {
                let (number, builder, content) = queue.try_iter().last().unwrap_or(job);
                let checked = catch_panic(|| builder.check_built(&content, &settings).faults);
                let findings =
                    checked.unwrap_or_else(|cause| vec![Fault::at_line("check", 0, cause)]);
                if findings != publisher.borrow().1 {
                    log(&findings);
                }
                publisher.send_replace((number, findings));
            }
        });
        Self {
            jobs,
            job_count: 0.into(),
            latest,
        }
    }

    pub(super) fn check(&self, builder: ContentBuilder, content: Arc<Content>) {
        let number = self.job_count.fetch_add(1, SeqCst) + 1;
        let _ = self.jobs.send((number, builder, content));
    }

    /// How many findings the last check had, and the first of them.
    pub fn findings(&self) -> (usize, Vec<String>) {
        let (_, findings) = &*self.latest.borrow();
        let shown = findings.iter().take(MAX_SHOWN_COUNT);
        (findings.len(), shown.map(Fault::to_string).collect())
    }

    /// Waits until the content that is now live has been checked.
    pub async fn settled_findings(&self) -> Vec<Fault> {
        let (mut latest, wanted) = (self.latest.clone(), self.job_count.load(SeqCst));
        let settled = latest.wait_for(|(number, _)| *number >= wanted).await;
        settled.map(|it| it.1.clone()).unwrap_or_default()
    }
}

fn log(findings: &[Fault]) {
    for finding in findings.iter().take(MAX_SHOWN_COUNT) {
        tracing::warn!(finding = ?finding.to_string(), "the packs are live, but need a look");
    }
    tracing::info!(finding_count = findings.len(), "checked the packs");
}
