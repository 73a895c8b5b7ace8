//! Picks the one bot that answers.

mod mentions;
mod naming;

use mentions::{Mention, Scanner};
use naming::Naming;
use rand::{Rng, RngExt};
use rand_chacha::ChaCha8Rng;

use crate::memory::Memory;
use crate::replies::Addressed;
use crate::roster::{Actor, Roster, Slot};
use crate::settings::Settings;
use crate::understanding::intent::{AFFIRM, DENY};
use crate::understanding::{Language, Utterance};

/// How many of the closest bots get a chance to join in. With more, a crowd would answer everything.
const CHANCE_COUNT: usize = 3;
/// How many are looked at to find those, as some are busy or ignore the player.
const SHORTLIST_LENGTH: usize = 12;

/// The bot that answers, or why none does.
pub(crate) type Choice<'a> = Result<(&'a Actor, Addressed), &'static str>;

/// Buffers that are reused from line to line.
#[derive(Default)]
pub(crate) struct Buffers {
    /// The hearers, sorted, if the host has listed them.
    listed: Vec<Slot>,
    scanner: Scanner,
    shortlist: Vec<(u64, Slot)>,
    rest: Utterance,
}

/// Those who hear one speaker.
pub(crate) struct Audience<'a, 'b> {
    roster: &'a Roster,
    memory: &'b Memory,
    settings: &'b Settings,
    tick: u64,
    speaker: &'a Actor,
    buffers: &'b mut Buffers,
    is_listed: bool,
}

impl<'a, 'b> Audience<'a, 'b> {
    /// Everyone in the speaker's room or earshot.
    pub fn new(
        roster: &'a Roster,
        memory: &'b Memory,
        settings: &'b Settings,
        tick: u64,
        speaker: &'a Actor,
        buffers: &'b mut Buffers,
    ) -> Self {
        Self {
            roster,
            memory,
            settings,
            tick,
            speaker,
            buffers,
            is_listed: false,
        }
    }

    /// Limits it to these hearers. `to` reaches a bot at any distance, as a whisper does, unless
    /// `heard_by` leaves it out.
    pub fn limit_to(&mut self, heard_by: Option<&[String]>, to: Option<&str>) {
        let listed = &mut self.buffers.listed;
        listed.clear();
        match (heard_by, to) {
            (Some(ids), _) => listed.extend(ids.iter().filter_map(|id| self.roster.slot(id))),
            (None, Some(id)) => listed.extend(self.roster.slot(id)),
            (None, None) => return,
        }
        listed.sort_unstable();
        listed.dedup();
        self.is_listed = true;
    }

    /// The actor that the line names, whose name is then cut from the utterance.
    pub fn named(
        &mut self,
        text: &str,
        language: &Language,
        utterance: &mut Utterance,
    ) -> Option<&'a Actor> {
        let mut scanner = std::mem::take(&mut self.buffers.scanner);
        let mut mentions = Vec::new();
        scanner.scan(
            text,
            self.roster,
            |word| language.lexicon.is_everyday(word),
            |slot, bytes, is_whole_name| {
                let hearer = self.roster.hearer(slot, self.speaker);
                let may_hear = self.is_listed
                    || self.speaker.room.is_some()
                    || hearer.distance <= self.settings.earshot;
                if may_hear
                    && let Some(actor) = self
                        .roster
                        .at(slot)
                        .filter(|actor| actor.id != self.speaker.id && self.hears(actor))
                {
                    mentions.push(Mention {
                        hearer,
                        is_bot: actor.is_bot(),
                        bytes,
                        is_whole_name,
                    });
                }
            },
        );
        self.buffers.scanner = scanner;
        if mentions.is_empty() {
            return None;
        }
        let partner = self
            .partner(utterance)
            .and_then(|bot| self.roster.slot(&bot.id));
        let line = &self.buffers.scanner.folded;
        let threshold = self.settings.unaddressed_threshold;
        self.roster.at(Naming {
            language,
            line,
            partner,
            threshold,
        }
        .addressee(mentions, utterance, &mut self.buffers.rest)?)
    }

    /// An actor that was addressed answers, or nobody does.
    pub fn addressed(&self, actor: &'a Actor) -> Choice<'a> {
        if !actor.is_bot() {
            Err("the line is for another player")
        } else if !self.hears(actor) {
            Err("the bot that was addressed did not hear it")
        } else if self.memory.are_estranged(actor, self.speaker) {
            Err("the bot that was addressed and the player ignore each other")
        } else {
            Ok((actor, Addressed::ByName))
        }
    }

    /// The bot that the speaker is talking with. It waits longer for the answer to a question.
    pub fn partner(&self, utterance: &Utterance) -> Option<&'a Actor> {
        let (id, since) = self.memory.attention(&self.speaker.id)?.partner.as_ref()?;
        let is_recent =
            self.tick.saturating_sub(*since) <= self.settings.ticks(self.settings.partner_ms);
        let is_awaited = || {
            let conversation = self.memory.conversation(id, &self.speaker.id);
            [AFFIRM, DENY].contains(&utterance.intent(self.settings.threshold))
                && conversation.is_some_and(|conversation| {
                    conversation.awaits_answer(self.tick, self.settings)
                })
        };
        let bot = self
            .roster
            .get(id)
            .filter(|bot| bot.is_bot() && (is_recent || is_awaited()))?;
        (self.hears(bot) && !self.memory.are_estranged(bot, self.speaker)).then_some(bot)
    }

    /// The closest bot that feels like joining in.
    pub fn volunteer(
        &mut self,
        random: &mut ChaCha8Rng,
        is_free: impl Fn(&Actor) -> bool,
    ) -> Choice<'a> {
        let Buffers {
            listed, shortlist, ..
        } = &mut *self.buffers;
        let roster = self.roster;
        let mut reach = self.settings.join_in_distance;
        if !self.is_listed && self.speaker.room.is_none() {
            reach = reach.min(self.settings.earshot);
        }
        // Bots at the same distance take turns.
        let salt = random.next_u32();
        shortlist.clear();
        let mut consider = |slots: &[Slot]| {
            for hearer in slots
                .iter()
                .map(|slot| roster.hearer(*slot, self.speaker))
                .filter(|hearer| hearer.distance <= reach)
            {
                let turn = (hearer.id_hash ^ salt).wrapping_mul(0x9e37_79b9);
                let rank = u64::from(hearer.distance.to_bits()) << 32 | u64::from(turn);
                if shortlist
                    .get(SHORTLIST_LENGTH - 1)
                    .is_none_or(|last| rank < last.0)
                {
                    shortlist.truncate(SHORTLIST_LENGTH - 1);
                    shortlist.insert(
                        shortlist.partition_point(|other| other.0 < rank),
                        (rank, hearer.slot),
                    );
                }
            }
        };
        if self.is_listed {
            for slot in listed
                .iter()
                .filter(|slot| roster.at(**slot).is_some_and(Actor::is_bot))
            {
                consider(&[*slot]);
            }
        } else {
            roster.each_bot_near(self.speaker, reach, consider);
        }
        if shortlist.is_empty() {
            return Err("no bot was addressed, and none is close enough to join in");
        }
        let attention = self.memory.attention(&self.speaker.id);
        let is_able = |bot: &&Actor| {
            !attention.is_some_and(|attention| attention.is_standing_back(&bot.id, self.tick))
                && !self.memory.are_estranged(bot, self.speaker)
                && is_free(bot)
        };
        let mut bots = shortlist
            .iter()
            .filter_map(|(_, slot)| self.roster.at(*slot))
            .filter(is_able)
            .take(CHANCE_COUNT);
        let bot = bots.find(|bot| random.random::<f32>() < bot.persona.chattiness);
        Ok((
            bot.ok_or("no bot was addressed, and none felt like joining in")?,
            Addressed::Nearby,
        ))
    }

    fn hears(&self, actor: &Actor) -> bool {
        if self.is_listed {
            self.roster
                .slot(&actor.id)
                .is_some_and(|slot| self.buffers.listed.binary_search(&slot).is_ok())
        } else {
            actor.hears(self.speaker, self.settings.earshot)
        }
    }
}
