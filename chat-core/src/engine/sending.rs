//! Lets time pass, and sends the replies that fall due.

use super::{Engine, World};
use crate::message::{Action, Output, Say};
use crate::npc::{Stage, Surroundings};
use crate::outbox::Waiting;
use crate::replies::{Deed, IGNORE};

impl Engine {
    pub(super) fn advance(&mut self, count: u64) -> Vec<Output> {
        let mut outputs = std::mem::take(&mut self.world.traces);
        let end = self.world.tick.saturating_add(count);
        while self.world.tick < end {
            let now = self.world.tick;
            let turn = self
                .world
                .settings
                .ticks(self.world.settings.patrol_turn_ms);
            let has_turns = turn > 0 && !self.content.script.movers.is_empty();
            let next_turn = if has_turns {
                (now - now % turn).saturating_add(turn)
            } else {
                u64::MAX
            };
            let World { stage, roster, .. } = &mut self.world;
            // What was done still counts for a player who has left, but nobody is there to hear of it.
            let is_heard = |output: &Output| !matches!(output, Output::Say(say) if roster.get(&say.to).is_none());
            outputs.extend(stage.due.drain(..).filter(is_heard));
            self.send_until(end.min(next_turn), &mut outputs);
            let World {
                stage,
                roster,
                settings,
                tick,
                ..
            } = &mut self.world;
            if *tick == next_turn {
                stage.take_turn(Surroundings {
                    script: &self.content.script,
                    roster,
                    settings,
                    tick: *tick,
                });
                let room = Stage::MAX_DUE_COUNT.saturating_sub(outputs.len());
                outputs.extend(stage.due.drain(..).take(room));
            }
        }
        outputs
    }

    fn send_until(&mut self, end: u64, outputs: &mut Vec<Output>) {
        while let Some((tick, replies)) = self.world.outbox.take_due(end) {
            self.world.move_to(tick);
            for reply in replies {
                match self.world.send(reply, outputs) {
                    Some(()) => self.stats.replies += 1,
                    None => self.stats.dropped += 1,
                }
            }
        }
        self.world.move_to(end);
    }
}

impl World {
    fn move_to(&mut self, tick: u64) {
        self.tick = tick;
        self.memory.expire(tick, &self.settings);
        self.outbox.expire(tick, &self.settings);
    }

    /// Sends a reply and remembers it, unless something has changed while it waited.
    fn send(&mut self, reply: Waiting, outputs: &mut Vec<Output>) -> Option<()> {
        let Waiting {
            bot: (bot_id, bot_visit),
            player: (player_id, player_visit),
            answer,
            deed,
            channel,
        } = reply;
        let bot = self
            .roster
            .get(&bot_id)
            .filter(|bot| bot.visit == bot_visit && bot.is_bot())?;
        let player = self
            .roster
            .get(&player_id)
            .filter(|player| player.visit == player_visit && !player.is_bot())?;
        let is_ignoring = deed.as_ref().is_some_and(|deed| deed.action == IGNORE);
        let is_declared = deed
            .as_ref()
            .is_none_or(|deed| self.host.allow(bot, &deed.action));
        if self.memory.are_estranged(bot, player) || !(is_declared || is_ignoring) {
            return None;
        }

        let tick = self.tick;
        let from = bot_id.to_string();
        let to = player_id.to_string();
        let intent = answer.intent.to_string();
        let line = answer.line.clone();
        outputs.push(Output::Say(Say {
            tick,
            from,
            to,
            intent,
            text: line.text,
            quick_chat: line.quick_chat,
            channel,
            npc: None,
        }));
        if let Some(Deed { action, args }) = deed.filter(|_| is_declared) {
            let from = bot_id.to_string();
            let to = player_id.to_string();
            outputs.push(Output::Action(Action {
                tick,
                from,
                to,
                action: action.into(),
                args,
                key: None,
            }));
        }

        let conversation = self
            .memory
            .conversation_mut(&bot_id, &player_id, &self.settings);
        conversation.record_said(answer, tick);
        let sessions = conversation.sessions;
        self.memory
            .meet(&bot_id, &player_id, sessions, is_ignoring, &self.settings);
        if is_ignoring {
            self.roster.add_ignore(&bot_id, &player_id);
        }
        if let Some((_, since)) = self
            .memory
            .attention_mut(&player_id)
            .partner
            .as_mut()
            .filter(|(id, _)| *id == bot_id)
        {
            *since = tick;
        }
        Some(())
    }
}
