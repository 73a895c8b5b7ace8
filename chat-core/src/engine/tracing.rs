//! Starts the traces that hosts ask for.

use super::Engine;
use crate::message::{Chat, ErrorCode, EventError, Output, Trace, TracedEntity};
use crate::tagger::Tag;

const MAX_TRACES_PER_TICK: usize = 1000;

impl Engine {
    pub(super) fn check_room_to_trace(&self, is_traced: bool) -> Result<(), EventError> {
        if is_traced && self.world.traces.len() >= MAX_TRACES_PER_TICK {
            return Err(EventError::new(
                ErrorCode::Limit,
                format!("at most {MAX_TRACES_PER_TICK} lines a tick can be traced"),
            ));
        }
        Ok(())
    }

    /// How `self.utterance` was understood.
    pub(super) fn start_trace(&self, from: &str, text: &str) -> Trace {
        let utterance = &self.utterance;
        let (top_intents, tagged) = self.content.language.explain(utterance);
        let entity = |tag: &Tag| TracedEntity {
            kind: tag.kind().into(),
            id: tag.id().into(),
        };
        Trace {
            from: from.into(),
            text: text.into(),
            tokens: utterance.tokens().map(String::from).collect(),
            entities: utterance.entities().iter().map(entity).collect(),
            intent: utterance.intent(self.world.settings.threshold).into(),
            top_intents,
            tagged,
            ..Trace::default()
        }
    }

    pub(super) fn trace_line_for_npc(&mut self, chat: &Chat) {
        let trace = Trace {
            from: chat.from.clone(),
            text: chat.text.clone(),
            reason: "the line was for a scripted NPC".into(),
            due: Some(self.world.tick.saturating_add(1)),
            ..Trace::default()
        };
        self.world.traces.push(Output::Trace(trace.into()));
    }
}
