//! Chooses the one bot that answers an utterance.

use super::answering::{Cue, Stimulus};
use super::{Engine, World};
use crate::addressing::Audience;
use crate::message::Chat;
use crate::outbox::Venue;
use crate::replies::Addressed;
use crate::understanding::intent::NOT_YOU;

/// Who says a thing, and who to.
pub(super) struct Envelope<'a> {
    pub from: &'a str,
    pub to: Option<&'a str>,
    pub heard_by: Option<&'a [String]>,
    pub channel: Option<&'a str>,
}

impl Engine {
    /// The cue for that bot, or why there is none.
    pub(super) fn pick_bot<'a>(
        &mut self,
        envelope: &Envelope<'a>,
        text: &str,
        stimulus: Stimulus<'a>,
    ) -> Result<Cue<'a>, &'static str> {
        let World {
            roster,
            memory,
            settings,
            outbox,
            random,
            tick,
            ..
        } = &mut self.world;
        let speaker = roster
            .get(envelope.from)
            .filter(|_| !settings.muted)
            .ok_or("bots are muted")?;
        let to = envelope.to.and_then(|id| roster.get(id));
        let mut audience =
            Audience::new(roster, memory, settings, *tick, speaker, &mut self.buffers);
        audience.limit_to(envelope.heard_by, envelope.to);
        let named = match stimulus {
            Stimulus::Typed => audience.named(text, &self.content.language, &mut self.utterance),
            _ => None,
        };
        let venue = Venue::of(speaker, envelope.heard_by.is_some() || to.is_some());
        // In "not you, I meant Ivy", the name is not that of the bot being told.
        let is_redirect = to.is_none() && self.utterance.intent(settings.threshold) == NOT_YOU;
        let named = named.map(|actor| {
            audience
                .partner(&self.utterance)
                .filter(|_| is_redirect)
                .unwrap_or(actor)
        });
        let addressed = match to.or(named) {
            Some(actor) => Some(audience.addressed(actor)?),
            None => audience
                .partner(&self.utterance)
                .map(|bot| (bot, Addressed::AsPartner)),
        };
        let (bot, addressed) = match addressed {
            Some(choice) => {
                outbox.listen(
                    &venue,
                    settings.area_lines_per_minute,
                    *tick,
                    settings,
                    &mut self.hubbub,
                );
                choice
            }
            None => {
                stimulus.invites_strangers(&self.utterance, &self.content, settings)?;
                // Half of an area's lines are kept for players who address a bot.
                let limit = settings.area_lines_per_minute.div_ceil(2);
                outbox.listen(&venue, limit, *tick, settings, &mut self.hubbub);
                if self.hubbub.line_count >= limit {
                    return Err("no bot was addressed, and bots have said enough around here");
                }
                audience.volunteer(random, |bot| {
                    outbox.free_at(&bot.id, *tick, settings).is_some()
                })?
            }
        };
        let bot = (bot.id.clone(), bot.visit);
        let player = (speaker.id.clone(), speaker.visit);
        Ok(Cue {
            bot,
            player,
            addressed,
            stimulus,
            venue,
            channel: envelope.channel,
        })
    }

    /// Whether the line calls a bot or another player by name.
    pub(super) fn names_an_actor(&mut self, chat: &Chat) -> bool {
        let World {
            roster,
            memory,
            settings,
            tick,
            ..
        } = &self.world;
        let Some(speaker) = roster.get(&chat.from) else {
            return false;
        };
        let mut audience =
            Audience::new(roster, memory, settings, *tick, speaker, &mut self.buffers);
        audience.limit_to(chat.heard_by.as_deref(), None);
        self.content
            .language
            .understand(&chat.text, &mut self.utterance);
        audience
            .named(&chat.text, &self.content.language, &mut self.utterance)
            .is_some()
    }
}
