//! What the service counts for Prometheus.

use std::sync::atomic::AtomicU64;

use botchat_core::Stats;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

pub(crate) struct Metrics {
    registry: Registry,
    by_intent: Family<[(&'static str, String); 1], Counter>,
    message_count: Counter,
    unknown_count: Counter,
    unknown_share: Gauge<f64, AtomicU64>,
    replies: Counter,
    replies_dropped: Counter,
    pub tick_seconds: Histogram,
    pub ticks_missed: Counter,
    pub events_refused: Counter,
    pub store_errors: Counter,
    pub reloads: Counter,
    pub reloads_failed: Counter,
    llm_requests: Family<[(&'static str, &'static str); 1], Counter>,
    llm_answers_refused: Counter,
    pub llm_seconds: Histogram,
    pub llm_prompt_tokens: Counter,
    pub llm_completion_tokens: Counter,
    pub worlds: Gauge,
    pub actors: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        fn add<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("botchat");
        let to = &mut registry;
        Self {
            by_intent: add(
                to,
                "messages",
                "Players' lines, by intent",
                Family::default(),
            ),
            message_count: Counter::default(),
            unknown_count: Counter::default(),
            unknown_share: add(
                to,
                "unknown_share",
                "The share of lines under the threshold",
                Gauge::default(),
            ),
            replies: add(to, "replies", "Lines said", Counter::default()),
            replies_dropped: add(
                to,
                "replies_dropped",
                "Replies given up",
                Counter::default(),
            ),
            tick_seconds: add(
                to,
                "tick_seconds",
                "Time spent on a tick",
                Histogram::new(exponential_buckets(0.0001, 2.0, 14)),
            ),
            ticks_missed: add(
                to,
                "ticks_missed",
                "The service's own ticks that it skipped",
                Counter::default(),
            ),
            events_refused: add(
                to,
                "events_refused",
                "Events answered with an error",
                Counter::default(),
            ),
            store_errors: add(
                to,
                "store_errors",
                "Failed reads and writes",
                Counter::default(),
            ),
            reloads: add(
                to,
                "reloads",
                "Reloads that took effect",
                Counter::default(),
            ),
            reloads_failed: add(
                to,
                "reloads_failed",
                "Reloads that left the old content",
                Counter::default(),
            ),
            llm_requests: add(
                to,
                "llm_requests",
                "Lines for the language model, by outcome",
                Family::default(),
            ),
            llm_answers_refused: add(
                to,
                "llm_answers_refused",
                "Its answers that failed the checks",
                Counter::default(),
            ),
            llm_seconds: add(
                to,
                "llm_seconds",
                "Time taken for an answer",
                Histogram::new(exponential_buckets(0.125, 2.0, 9)),
            ),
            llm_prompt_tokens: add(
                to,
                "llm_prompt_tokens",
                "Tokens that it read",
                Counter::default(),
            ),
            llm_completion_tokens: add(
                to,
                "llm_completion_tokens",
                "Tokens that it wrote",
                Counter::default(),
            ),
            worlds: add(to, "worlds", "Live worlds", Gauge::default()),
            actors: add(to, "actors", "Actors in all worlds", Gauge::default()),
            registry,
        }
    }

    pub fn add_stats(&self, stats: &Stats) {
        for (intent, count) in stats.intents() {
            self.by_intent
                .get_or_create(&[("intent", intent.into())])
                .inc_by(count);
            self.unknown_count
                .inc_by(if intent == "unknown" { count } else { 0 });
        }
        self.message_count.inc_by(stats.messages);
        self.replies.inc_by(stats.replies);
        self.replies_dropped.inc_by(stats.dropped);
        self.llm_answers_refused.inc_by(stats.answers_refused);
    }

    pub fn count_llm_request(&self, outcome: &'static str) {
        self.llm_requests
            .get_or_create(&[("outcome", outcome)])
            .inc();
    }

    pub fn render(&self) -> String {
        self.unknown_share
            .set(self.unknown_count.get() as f64 / self.message_count.get().max(1) as f64);
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
