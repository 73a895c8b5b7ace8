//! A language model that any number of worlds share, with its limits and its health.

use std::sync::Arc;
use std::time::Duration;

use botchat_core::Settings;
use botchat_core::message::BriefMessage;
use parking_lot::Mutex;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout, timeout_at};

use super::client::Client;
use super::failure::Failure;
use super::rationing::Ration;
use crate::metrics::Metrics;

/// The pause after a failure. It doubles with each further one.
const FIRST_REST: Duration = Duration::from_secs(1);
const MAX_REST: Duration = Duration::from_secs(60);
const MAX_RETRY_AFTER: Duration = Duration::from_secs(600);
/// How long a model may take to load.
const MAX_WARM_UP: Duration = Duration::from_secs(120);
/// Enough for a line of chat in any script.
const LINE_TOKENS: u32 = 60;
const DRAFT_TOKENS: u32 = 400;
const DRAFT_PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct LanguageModel {
    client: Client,
    /// Requests wait for a slot in the order in which they came.
    slots: Semaphore,
    ration: Mutex<Ration>,
    health: Mutex<Health>,
    metrics: Arc<Metrics>,
}

#[derive(Default)]
struct Health {
    /// The last failure, unless a request has succeeded since.
    trouble: Option<String>,
    rest: Duration,
    resting_until: Option<Instant>,
    is_warming_up: bool,
}

impl LanguageModel {
    /// Returns `None` unless `llm_url` is set.
    pub fn of(settings: &Settings, metrics: &Arc<Metrics>) -> Option<Arc<Self>> {
        settings.has_llm().then(|| {
            Arc::new(Self {
                client: Client::new(settings),
                slots: Semaphore::new(settings.llm_max_requests),
                ration: Mutex::new(Ration::new(settings.llm_requests_per_minute)),
                health: Mutex::default(),
                metrics: metrics.clone(),
            })
        })
    }

    pub fn trouble(&self) -> Option<String> {
        self.health.lock().trouble.clone()
    }

    /// Gives up at `asked_at + wait`. To cancel the request, drop the future.
    pub(super) async fn ask(
        self: &Arc<Self>,
        player: &str,
        brief: &[BriefMessage],
        asked_at: Instant,
        wait: Duration,
    ) -> Result<String, Failure> {
        let answer = async {
            // With less than half of the time left, a request would only keep fresher ones waiting.
            let latest_start = asked_at + wait / 2;
            let slot = timeout_at(latest_start, self.slots.acquire()).await;
            let _slot = slot
                .ok()
                .filter(|_| Instant::now() <= latest_start)
                .ok_or(Failure::Busy)?;
            self.check_is_rested()?;
            if !self.ration.lock().take(player, Instant::now()) {
                return Err(Failure::OverShare);
            }
            let answer = timeout_at(asked_at + wait, self.complete(brief, LINE_TOKENS)).await;
            let answer = answer.unwrap_or(Err(Failure::TooSlow(wait)));
            if let Err(failure) = &answer {
                self.note(failure, brief);
            }
            answer
        };
        let answer = answer.await;
        let outcome = answer.as_ref().map_or_else(Failure::kind, |_| "answered");
        self.metrics.count_llm_request(outcome);
        if answer.is_ok() {
            self.metrics
                .llm_seconds
                .observe(asked_at.elapsed().as_secs_f64());
            if std::mem::take(&mut *self.health.lock()).trouble.is_some() {
                tracing::info!("the language model is answering again");
            }
        }
        answer
    }

    /// Asks for a longer text than a line, for the owner. It waits its turn, and its failure rests no bot.
    pub async fn draft(&self, request: &[BriefMessage]) -> Result<String, Failure> {
        let draft = async {
            let _slot = self.slots.acquire().await;
            self.complete(request, DRAFT_TOKENS).await
        };
        let draft = timeout(DRAFT_PATIENCE, draft).await;
        draft.unwrap_or(Err(Failure::NoDraftInTime(DRAFT_PATIENCE)))
    }

    async fn complete(&self, brief: &[BriefMessage], max_tokens: u32) -> Result<String, Failure> {
        let completion = self.client.complete(brief, max_tokens).await?;
        self.metrics
            .llm_prompt_tokens
            .inc_by(completion.usage.prompt_tokens);
        self.metrics
            .llm_completion_tokens
            .inc_by(completion.usage.completion_tokens);
        Ok(completion.text)
    }

    fn check_is_rested(&self) -> Result<(), Failure> {
        let health = self.health.lock();
        if health.is_warming_up || health.resting_until > Some(Instant::now()) {
            return Err(Failure::Resting(health.trouble.clone().unwrap_or_default()));
        }
        Ok(())
    }

    fn note(self: &Arc<Self>, failure: &Failure, brief: &[BriefMessage]) {
        let (mut health, now) = (self.health.lock(), Instant::now());
        health.trouble = Some(failure.to_string());
        // Requests that were under way together fail together, and count once.
        if health.is_warming_up || health.resting_until > Some(now) {
            return;
        }
        health.rest = (2 * health.rest).clamp(FIRST_REST, MAX_REST);
        let asked_rest = match failure {
            Failure::Refused { retry_after, .. } => retry_after.unwrap_or_default(),
            _ => Duration::ZERO,
        };
        let rest = health.rest.max(asked_rest.min(MAX_RETRY_AFTER));
        health.resting_until = Some(now + rest);
        tracing::warn!(%failure, ?rest, "bots do without the language model for now");
        if matches!(failure, Failure::TooSlow(_)) {
            health.is_warming_up = true;
            tokio::spawn(self.clone().warm_up(greeting_after(brief)));
        }
    }

    /// A server that has unloaded its model gives up loading it when a request is cancelled, so one request
    /// must be patient. It also has the server cache the instructions.
    async fn warm_up(self: Arc<Self>, brief: Vec<BriefMessage>) {
        let _ = timeout(MAX_WARM_UP, self.complete(&brief, LINE_TOKENS)).await;
        self.health.lock().is_warming_up = false;
    }
}

/// The brief's instructions, with a greeting in place of what the player said.
fn greeting_after(brief: &[BriefMessage]) -> Vec<BriefMessage> {
    let mut start: Vec<_> = brief.iter().take(2).cloned().collect();
    if let [_, line] = &mut start[..] {
        line.content = "hi".into();
    }
    start
}
