//! What the service needs for teaching: the lines that were not understood, without any names.

use super::Engine;
use crate::content::Content;
use crate::language::intent::{ANNOYED, UNKNOWN, is_specific};
use crate::routing::{Envelope, NameRemover, Reason, Stimulus, Turn};
use crate::text::{fold, words};
use crate::world::WorldState;
use crate::world::roster::{Actor, Role};
use crate::world::venue::Venue;

/// A line that a player typed and that was not understood.
#[doc(hidden)]
pub struct UnknownLine {
    pub player: String,
    /// The line without names.
    pub text: String,
    pub is_whisper: bool,
}

#[doc(hidden)]
impl Engine {
    /// From now on, keeps the lines that are not understood. Take them after each chat event.
    pub fn keep_unknown_lines(&mut self) {
        self.unknown_lines.get_or_insert_default();
    }

    /// The lines that players typed and that were not understood, since the last call.
    pub fn take_unknown_lines(&mut self) -> Vec<UnknownLine> {
        let lines = self.unknown_lines.as_mut();
        lines.map(std::mem::take).unwrap_or_default()
    }

    /// The text without the names of this world's bots, players and NPCs.
    pub fn without_names(&self, text: &str) -> String {
        remove_names(text, None, &self.content, &self.world)
    }
}

/// Returns the turn's line without names, if bots could have answered it but did not understand it.
pub(super) fn unknown_line(
    turn: &Turn,
    venue: &Venue,
    reason: &Reason,
    content: &Content,
    world: &WorldState,
) -> Option<UnknownLine> {
    let Stimulus::Typed(text) = turn.stimulus else {
        return None;
    };
    let threshold = world.settings.threshold;
    let intent = turn.guess.intent(threshold);
    // What a player tells of their troubles is no material for lessons.
    if turn.guess.is_understood(threshold) || turn.reading.mood.feeling.needs_care() {
        return None;
    }
    let was_missed = match reason {
        Reason::BotAnswers(_)
        | Reason::ChoseSilence
        | Reason::NoUsableReply
        | Reason::OverShare
        | Reason::OverLimit => !was_clear_in_context(turn.envelope.from, venue, world),
        // Most overheard chat is correctly classified as `other`, so only `unknown` counts as missed.
        Reason::NotForStrangers | Reason::TooDoubtfulToJoinIn | Reason::NobodyIsClose => {
            intent == UNKNOWN && !is_among_players(turn.envelope, world)
        }
        _ => false,
    };
    was_missed.then(|| UnknownLine {
        player: turn.envelope.from.into(),
        text: remove_names(text, turn.called_name(), content, world),
        is_whisper: venue.is_private,
    })
}

/// Whether no bot hears the line. A speaker who is alone in the world does not count, as they are trying
/// lines out.
fn is_among_players(envelope: Envelope, world: &WorldState) -> bool {
    let roster = &world.roster;
    if let Some(ids) = envelope.heard_by {
        let mut hearers = ids.iter().filter_map(|id| roster.get(id));
        return !hearers.any(Actor::is_bot);
    } else if let Some(members) = envelope.channel.and_then(|name| roster.channels.get(name)) {
        return members.bots.is_empty();
    }
    let earshot = world.settings.earshot;
    let speaker = roster.get(envelope.from);
    let has_bot = speaker.is_some_and(|it| roster.has_hearer(Role::Bot, it, earshot));
    !has_bot && roster.len() > 1
}

/// Whether the conversation gave the line an intent. After "Where to?", a line that names a place is
/// understood, whatever the model made of it.
fn was_clear_in_context(player: &str, venue: &Venue, world: &WorldState) -> bool {
    let last_turn = || {
        let (bot, _) = world.memory.attention(player, &venue.forum)?.last_bot()?;
        world
            .memory
            .conversation(bot, &player.into(), venue.memory_forum())?
            .turns()
            .last()
    };
    last_turn().is_some_and(|turn| is_specific(turn.intent()) && turn.intent() != ANNOYED)
}

fn remove_names(text: &str, called: Option<&str>, content: &Content, world: &WorldState) -> String {
    let letters: String = words(&fold(text)).collect();
    let npcs = content.script.npcs.iter();
    let remover = NameRemover {
        lexicon: &content.language.lexicon,
        roster: &world.roster,
        npc_names: npcs
            .flat_map(|npc| &npc.names.spoken)
            .filter(|name| name.iter().all(|word| letters.contains(word.as_str())))
            .map(|name| name.concat())
            .collect(),
    };
    remover.remove(text, called)
}
