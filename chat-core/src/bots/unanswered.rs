//! Describes a line that a bot has no sure answer to.

use super::thinking::{Heard, Thought};
use crate::message::Unanswered;
use crate::routing::Cue;
use crate::world::WorldState;

/// Returns all but the `id` and the `brief`. Call it before the line is recorded in the conversation.
pub(super) fn report(
    thought: &Thought,
    heard: &Heard,
    cue: &Cue,
    world: &WorldState,
) -> Unanswered {
    let conversation = &thought.conversation;
    let players_turns = conversation.turns().iter().filter(|turn| !turn.is_by_bot());
    let known = world
        .memory
        .long_term
        .acquaintance(&cue.bot.id, &cue.player.id);
    let owned = |(key, value): (&str, &str)| (key.to_owned(), value.to_owned());
    let filler = thought.reply.iter().find(|it| !it.chosen.line.is_silence());
    Unanswered {
        id: String::new(),
        brief: Vec::new(),
        tick: world.next_tick(),
        from: cue.player.id.to_string(),
        to: cue.bot.id.to_string(),
        text: heard.stimulus.text().unwrap_or_default().into(),
        channel: heard.channel.map(String::from),
        private: cue.venue.is_private,
        intent: thought.reaction.intent.to_string(),
        filler: filler.map(|reply| reply.chosen.line.text.clone()),
        last_line: conversation
            .last_line
            .as_ref()
            .map(|line| line.text.clone()),
        earlier_intents: players_turns.map(|turn| turn.intent().into()).collect(),
        topics: conversation.topics().map(owned).collect(),
        memory: known
            .into_iter()
            .flat_map(|known| known.notes(cue.venue.memory_forum()))
            .map(owned)
            .collect(),
    }
}
