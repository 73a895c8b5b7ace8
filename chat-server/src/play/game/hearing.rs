//! Who is shown each line, and each of the engine's outputs.

use botchat_core::message::{Say, Trace};
use botchat_core::{Event, Output};
use serde_json::{Value, json};

use super::Game;
use super::numbering::{Heard, is_for_an_npc};
use crate::play::Address;

/// A line that a visitor has said since the last tick.
pub(super) struct FreshLine {
    pub heard: Heard,
    pub event: Event,
    shown: Value,
}

impl Game {
    /// Hands the engine a visitor's line. Others see it with its trace, which tells whether an NPC took it.
    pub(super) fn speak(
        &mut self,
        id: &str,
        event: Event,
        text: &str,
        Address { channel, to }: Address,
    ) -> Result<(), String> {
        if channel.is_some() && to.is_some() {
            return Err("a whisper is on no channel".into());
        }
        self.engine
            .handle(event.clone())
            .map_err(|error| error.to_string())?;
        self.listener.follow(&mut self.engine, &[]);
        let heard = self.numbering.add_visitors_line(to.is_some());
        let shown = json!({
            "type": "heard", "line": heard.number.to_string(), "from": id, "text": text, "channel": channel,
            "to": to, "private": heard.is_private,
        });
        self.show(Some(id), &shown);
        let line = FreshLine {
            heard,
            event,
            shown,
        };
        self.fresh_lines.insert(heard.number, line);
        Ok(())
    }

    pub(super) fn deliver(&mut self, output: &Output) {
        let mut shown = json!(output);
        let mut readers = match output {
            Output::Say(say) if say.npc.is_some() => {
                let line = self.numbering.of_reply(say);
                let far_line = line.filter(|_| say.intent == "not_nearby");
                let walk = far_line.and_then(|line| self.walk_over(&say.to, &say.from, line));
                if walk.is_some() {
                    return;
                }
                shown["line"] = line.map(|line| line.to_string()).into();
                self.note_testimony(say);
                Vec::new()
            }
            Output::Say(say) => self.readers_of_reply(say, &mut shown),
            Output::Trace(trace) => self.readers_of_trace(trace, &mut shown),
            Output::Action(action) => {
                self.carry_out(action);
                if let Some(key) = &action.key {
                    self.report(Event::ack([key]));
                }
                match action.action.as_str() {
                    "emote" => self.hearers(&action.from, None),
                    _ => Vec::new(),
                }
            }
            Output::Progress(milestone) => {
                self.note_clue(milestone);
                Vec::new()
            }
            _ => Vec::new(),
        };
        readers.extend(output.player().map(String::from));
        for id in self.visitors.keys().filter(|id| readers.contains(id)) {
            self.show(Some(id), &shown);
        }
    }

    fn readers_of_reply(&mut self, say: &Say, shown: &mut Value) -> Vec<String> {
        let line = self.numbering.of_reply(say).map(|line| line.to_string());
        shown["line"] = line.clone().into();
        if say.private {
            return Vec::new();
        }
        if say.channel.is_none() && self.visitors.contains_key(&say.to) {
            self.spoke_at.insert(say.from.clone(), say.tick);
        }
        // A page that has the trace but is too far off for the reply must not take it for dropped.
        if line.is_some() {
            let said = json!({ "type": "said", "line": line, "from": say.from, "tick": say.tick });
            self.show(None, &said);
        }
        self.hearers(&say.from, say.channel.as_deref())
    }

    fn readers_of_trace(&mut self, trace: &Trace, shown: &mut Value) -> Vec<String> {
        let line = self.numbering.of_trace(trace);
        shown["line"] = line.number.to_string().into();
        // Each visitor has their own copy of the stories, so what one says to an NPC would spoil another's.
        if line.is_private || is_for_an_npc(trace) {
            return Vec::new();
        }
        let hearers = self.hearers(&trace.from, trace.channel.as_deref());
        if let Some(fresh) = self.fresh_lines.remove(&line.number) {
            for id in hearers.iter().filter(|id| **id != trace.from) {
                self.show(Some(id), &fresh.shown);
            }
        }
        // A brief holds a player's earlier lines and a bot's notes on them.
        match trace.model {
            Some(_) => Vec::new(),
            None => hearers,
        }
    }

    /// The visitors who are on the channel or, if there is none, within earshot of the speaker.
    fn hearers(&self, speaker: &str, channel: Option<&str>) -> Vec<String> {
        let earshot = self.engine.settings().earshot;
        let hears = |id: &&String| match channel {
            Some(channel) => (self.engine.actor(id))
                .is_some_and(|actor| actor.channels().any(|it| it.eq_ignore_ascii_case(channel))),
            None => (self.tile_of(id).zip(self.tile_of(speaker)))
                .is_some_and(|(here, there)| here.distance(there) <= earshot),
        };
        self.visitors.keys().filter(hears).cloned().collect()
    }
}
