//! The intents as an owner is offered them: in plain words, each with a reply that a bot really gives.

use std::sync::{Arc, Weak};

use botchat_core::{Content, Settings};
use parking_lot::Mutex;
use serde::Serialize;

use super::{OTHER, trial};

/// The choices for the last content that was asked about.
#[derive(Default)]
pub(crate) struct Choices(Mutex<(Weak<Content>, Vec<Choice>)>);

#[derive(Clone, Serialize)]
pub(crate) struct Choice {
    name: String,
    description: String,
    reply: Option<String>,
    is_answer: bool,
}

impl Choices {
    pub fn of(&self, content: &Arc<Content>, settings: &Settings) -> Vec<Choice> {
        let (made_for, choices) = &mut *self.0.lock();
        if made_for.as_ptr() != Arc::as_ptr(content) {
            let intents = content.intents().iter();
            *choices = intents
                .map(|it| Choice::of(it, content, settings))
                .collect();
            choices.sort_by(|a, b| a.description.cmp(&b.description));
            *made_for = Arc::downgrade(content);
        }
        choices.clone()
    }
}

impl Choice {
    fn of(intent: &str, content: &Arc<Content>, settings: &Settings) -> Self {
        let summary = content.summary(intent);
        let description = match (summary.description, summary.sample) {
            (Some(description), _) => description.into(),
            (None, Some(question)) if summary.is_answer => format!("Asks “{question}”"),
            (None, Some(example)) => format!("Says something like “{example}”"),
            (None, None) => intent.replace('_', " "),
        };
        let reply = summary
            .sample
            .and_then(|it| trial::ask(it, content, settings));
        Self {
            name: intent.into(),
            description,
            reply: reply
                .filter(|it| it.intent == intent && intent != OTHER)
                .map(|it| it.text),
            is_answer: summary.is_answer,
        }
    }
}
