//! One world's requests to the model. None of this waits, so a tick never does.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::Duration;

use botchat_core::message::{Speak, Unanswered};
use botchat_core::{Engine, Output};
use tokio::sync::Mutex;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::Instant;

use super::LanguageModel;

/// Dropping a desk cancels its requests.
pub(crate) struct Desk {
    model: Option<Arc<LanguageModel>>,
    /// It tells this world's players from another's.
    world: String,
    requests: JoinSet<Speak>,
    /// By the id of the waiting reply.
    under_way: HashMap<String, AbortHandle>,
    /// A player's requests take turns, so that nobody can fill the queue by talking to many bots.
    turns: HashMap<String, Weak<Mutex<()>>>,
}

impl Desk {
    pub fn new(model: Option<Arc<LanguageModel>>, world: &str) -> Self {
        Self {
            model,
            world: world.into(),
            requests: JoinSet::new(),
            under_way: HashMap::new(),
            turns: HashMap::new(),
        }
    }

    /// Hands the engine the answers that have come. Call it before a tick.
    pub fn deliver(&mut self, engine: &mut Engine) {
        while let Some(request) = self.requests.try_join_next() {
            // The engine refuses an answer that has come too late, and nothing more is needed.
            let _ = request.map(|answer| engine.handle(answer));
        }
    }

    /// Starts a request for each `unanswered` among a tick's outputs, and cancels those that no bot awaits.
    pub fn ask(&mut self, outputs: &mut Vec<Output>, engine: &Engine) {
        let Some(model) = self.model.clone() else {
            return;
        };
        for (_, stale) in self.under_way.extract_if(|id, _| !engine.awaits_answer(id)) {
            stale.abort();
        }
        self.turns.retain(|_, turn| turn.strong_count() > 0);
        let settings = engine.settings();
        let wait = Duration::from_millis(settings.llm_wait_ms().into());
        outputs.retain(|output| match output {
            Output::Unanswered(line) => {
                if engine.awaits_answer(&line.id) {
                    self.start(model.clone(), Unanswered::clone(line), wait);
                }
                settings.report_unanswered
            }
            _ => true,
        });
    }

    fn start(&mut self, model: Arc<LanguageModel>, line: Unanswered, wait: Duration) {
        let (id, asked_at) = (line.id.clone(), Instant::now());
        let player = format!("{} {}", self.world, line.from);
        let turn = self
            .turns
            .get(&player)
            .and_then(Weak::upgrade)
            .unwrap_or_default();
        self.turns.insert(player.clone(), Arc::downgrade(&turn));
        let request = self.requests.spawn(async move {
            let _turn = turn.lock().await;
            let mut answer = Speak::answering(&line, "");
            match model.ask(&player, &line.brief, asked_at, wait).await {
                Ok(text) => answer.text = text,
                Err(failure) => answer.failure = Some(failure.to_string()),
            }
            answer.took_ms = asked_at.elapsed().as_millis().try_into().ok();
            answer
        });
        self.under_way.insert(id, request);
    }
}
