//! Gathers the replies on offer, and draws one that the bot can really say.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::impressions::Impressions;
use super::wording::{Chosen, Drawn, Wording};
use super::{Context, Kind, Reply, Responders};
use crate::message::TracedCandidate;
use crate::message::settings::Speech;
use crate::pack::Origin;
use crate::quick_chat::Phrase;
use crate::rules::{Condition, Template};
use crate::world::pacing::NearbyLines;

pub(super) struct Draw<'a> {
    pub wording: Wording<'a>,
    pub nearby_lines: &'a NearbyLines,
    /// If set, the bot says nothing rather than repeat a line that was recently said.
    pub must_be_fresh: bool,
    pub random: &'a mut ChaCha8Rng,
    /// Collects the notes and the changes of regard from the rules whose conditions hold.
    pub impressions: &'a mut Impressions,
    /// Where to note every reply that was offered, for a trace.
    pub candidates: Option<&'a mut Vec<TracedCandidate>>,
}

/// A reply in the draw, by its index among those offered.
#[derive(Clone, Copy)]
struct Ticket {
    index: usize,
    weight: f32,
    priority: i32,
}

struct Winner {
    index: usize,
    drawn: Drawn,
}

/// A line that was recently said. It is used only if there is no fresher one.
struct Stale {
    said_at: u64,
    winner: Winner,
}

impl Draw<'_> {
    /// Draws a reply from rules and handlers. Returns `None` if nothing on offer was usable.
    pub fn among_responders(&mut self, responders: &Responders) -> Option<Drawn> {
        let Wording {
            situation,
            exchange,
            ..
        } = self.wording;
        let mut context = Context {
            situation,
            exchange,
            replies: Vec::new(),
        };
        for handler in &responders.handlers {
            handler(&mut context);
        }
        let mut replies = Vec::with_capacity(64);
        for rule in &responders.rules {
            if Condition::all_hold(&rule.conditions, &situation) {
                replies.extend(&rule.replies);
                self.impressions.add(rule, &situation);
            }
        }
        replies.extend(&context.replies);
        self.among(&replies)
    }

    /// Draws from the replies that the phrase book suggests, other than those that would agree to something.
    pub fn among_suggestions(&mut self, phrase: &Phrase) -> Option<Drawn> {
        let book = self.wording.situation.reference.book;
        let origin = Origin {
            file: format!("the replies to phrase {}", phrase.id).into(),
            line: 0,
        };
        let promises_nothing = |id: &&u16| book.get(**id).is_some_and(|reply| !reply.agrees);
        let reply = |id: &u16| {
            Reply::new(
                Kind::Phrase(Template::literal(id.to_string())),
                origin.clone(),
            )
        };
        let replies: Vec<_> = phrase
            .replies
            .iter()
            .filter(promises_nothing)
            .map(reply)
            .collect();
        self.among(&replies.iter().collect::<Vec<_>>())
    }

    fn among(&mut self, replies: &[&Reply]) -> Option<Drawn> {
        let winner = self.pick(replies);
        if let Some(candidates) = self.candidates.take() {
            for (index, reply) in replies.iter().enumerate() {
                let is_chosen = winner.as_ref().is_some_and(|winner| winner.index == index);
                candidates.push(self.traced(reply, is_chosen));
            }
            self.candidates = Some(candidates);
        }
        winner.map(|winner| winner.drawn)
    }

    /// Draws a reply from the highest priority that has a usable one.
    fn pick(&mut self, replies: &[&Reply]) -> Option<Winner> {
        let ticket = |(index, reply): (usize, &&Reply)| Ticket {
            index,
            weight: self.weight(reply),
            priority: reply.priority,
        };
        let mut tickets: Vec<_> = replies.iter().enumerate().map(ticket).collect();
        tickets.retain(|ticket| ticket.weight > 0.0);
        while let Some(priority) = tickets.iter().map(|ticket| ticket.priority).max() {
            let tier = tickets
                .extract_if(.., |ticket| ticket.priority == priority)
                .collect();
            if let Some(winner) = self.pick_in_tier(tier, replies) {
                return Some(winner);
            }
        }
        None
    }

    /// Draws among replies of one priority, preferring a line that was not recently said. A reply's text is
    /// only rendered once it is drawn, as most never are.
    fn pick_in_tier(&mut self, mut tier: Vec<Ticket>, replies: &[&Reply]) -> Option<Winner> {
        let mut least_recent: Option<Stale> = None;
        while let Some(Ticket { index, .. }) = take_by_weight(&mut tier, self.random) {
            let Ok(drawn) = self.wording.work_out(replies[index]) else {
                continue;
            };
            let said_at = match &drawn {
                // Silence is skipped: the bot has already drawn a line, and is only looking for a fresher
                // one.
                Drawn::Silence { .. } if least_recent.is_some() => continue,
                Drawn::Line(chosen) if !matches!(replies[index].kind, Kind::Repeat) => {
                    self.last_said(chosen)
                }
                _ => None,
            };
            let winner = Winner { index, drawn };
            let Some(said_at) = said_at else {
                return Some(winner);
            };
            if least_recent
                .as_ref()
                .is_none_or(|stale| said_at < stale.said_at)
            {
                least_recent = Some(Stale { said_at, winner });
            }
        }
        let least_recent = least_recent.filter(|_| !self.must_be_fresh);
        least_recent.map(|stale| stale.winner)
    }

    fn last_said(&self, chosen: &Chosen) -> Option<u64> {
        let pacing = &self.wording.situation.world.outbox.pacing;
        pacing.last_said(
            &chosen.line.text,
            &self.wording.exchange.bot.id,
            self.nearby_lines,
        )
    }

    fn weight(&self, reply: &Reply) -> f32 {
        let situation = &self.wording.situation;
        let persona = &self.wording.exchange.persona;
        let liking_for_means = match (&reply.kind, situation.world.settings.speech) {
            (Kind::Typed(_), Speech::QuickChat) | (Kind::Phrase(_), Speech::Typed) => 0.0,
            _ if reply.is_fact => 1.0,
            (Kind::Typed(_), Speech::Mixed) if !situation.reference.book.is_empty() => {
                2.0 * persona.typing
            }
            _ => 1.0,
        };
        reply.weight.clamp(0.0, 1e9) * persona.liking_for(reply.style) * liking_for_means
    }

    fn traced(&self, reply: &Reply, chosen: bool) -> TracedCandidate {
        let written = reply.kind.text().to_owned();
        let (text, quick_chat, unusable) = match self.wording.work_out(reply) {
            Ok(Drawn::Line(chosen)) => (chosen.line.text, chosen.line.quick_chat, None),
            Ok(Drawn::Silence { .. }) => (written, None, None),
            Err(cause) => (written, None, Some(cause.to_string())),
        };
        TracedCandidate {
            rule: reply.rule.as_ref().map(ToString::to_string),
            text,
            quick_chat,
            weight: self.weight(reply),
            priority: reply.priority,
            source: reply.origin.to_string(),
            unusable,
            chosen,
        }
    }
}

fn take_by_weight(tier: &mut Vec<Ticket>, random: &mut ChaCha8Rng) -> Option<Ticket> {
    let last = tier.len().checked_sub(1)?;
    let total: f32 = tier.iter().map(|ticket| ticket.weight).sum();
    let mut roll = random.random::<f32>() * total;
    for position in 0..last {
        roll -= tier[position].weight;
        if roll < 0.0 {
            return Some(tier.swap_remove(position));
        }
    }
    tier.pop()
}
