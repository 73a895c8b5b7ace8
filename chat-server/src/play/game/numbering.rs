//! Gives each line a number, by which the page finds the trace that explains it.

use std::collections::VecDeque;

use botchat_core::message::{Say, Trace};

const MAX_HELD_COUNT: usize = 256;

#[derive(Default)]
pub(super) struct Numbering {
    count: u64,
    /// The visitors' lines that are waiting for their traces, in the order in which the traces will arrive.
    untraced: VecDeque<Heard>,
    awaited: Vec<Awaited>,
    /// The lines that wait for a language model, and so will be traced again, each with its id.
    held: VecDeque<(String, Heard)>,
}

/// A numbered line: a visitor's, or a bot's line of chatter.
#[derive(Clone, Copy)]
pub(super) struct Heard {
    pub number: u64,
    pub is_private: bool,
}

/// A reply that a trace has announced.
struct Awaited {
    number: u64,
    tick: u64,
    /// The id of the bot that says the reply or, for an NPC's line, of the visitor who hears it.
    party: String,
}

impl Numbering {
    pub fn add_visitors_line(&mut self, is_private: bool) -> Heard {
        let line = self.next(is_private);
        self.await_trace(Some(line));
        line
    }

    /// A line that the engine hears again keeps its number.
    pub fn await_trace(&mut self, line: Option<Heard>) {
        self.untraced.extend(line);
    }

    pub fn of_trace(&mut self, trace: &Trace) -> Heard {
        let is_chatter = trace.bot.as_ref() == Some(&trace.from);
        let id = trace.model.as_ref().map(|model| &model.id);
        let visitors = match self.held.iter().find(|(held, _)| Some(held) == id) {
            Some((_, line)) => Some(*line),
            None if is_chatter => None,
            None => self.untraced.pop_front(),
        };
        let line = visitors.unwrap_or_else(|| self.next(false));
        self.held.extend(id.map(|id| (id.clone(), line)));
        self.held
            .drain(..self.held.len().saturating_sub(MAX_HELD_COUNT));
        self.awaited.retain(|reply| reply.number != line.number);
        let by_bots = trace.replies.iter().map(|reply| (reply.tick, &reply.from));
        let by_npc = trace
            .due
            .filter(|_| is_for_an_npc(trace))
            .map(|due| (due, &trace.from));
        self.awaited
            .extend(by_bots.chain(by_npc).map(|(tick, party)| Awaited {
                number: line.number,
                tick,
                party: party.clone(),
            }));
        line
    }

    pub fn of_reply(&mut self, say: &Say) -> Option<u64> {
        self.awaited.retain(|reply| reply.tick >= say.tick);
        let party = if say.npc.is_some() {
            &say.to
        } else {
            &say.from
        };
        let fits = |reply: &Awaited| reply.tick == say.tick && reply.party == *party;
        let last = self.awaited.iter().rposition(fits)?;
        let first = self.awaited.iter().position(fits)?;
        // NPCs answer the lines of one tick in order. A bot's later reply replaces its earlier one.
        Some(if say.npc.is_some() && first != last {
            self.awaited.remove(first).number
        } else {
            self.awaited[last].number
        })
    }

    fn next(&mut self, is_private: bool) -> Heard {
        self.count += 1;
        Heard {
            number: self.count,
            is_private,
        }
    }
}

/// Something will answer the line, and it is no bot.
pub(super) fn is_for_an_npc(trace: &Trace) -> bool {
    trace.bot.is_none() && trace.due.is_some()
}
