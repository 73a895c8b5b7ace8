//! Lets several bots answer a line that is put to a whole group.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use smol_str::SmolStr;

use super::{Router, Turn, volunteers};
use crate::world::roster::{Actor, Visit};

const MAX_ANSWER_COUNT: usize = 3;
/// The most bots that are tried. It is more than `MAX_ANSWER_COUNT`, as some bots have nothing new to say.
const MAX_BOT_COUNT: usize = 6;

/// The bots that may answer after the first.
pub(crate) struct Chorus {
    pub others: Vec<Visit>,
    /// How many answers there should be, the first included.
    pub answer_count: usize,
}

impl<'a> Router<'a> {
    /// Whether the line calls for an answer from a group, whoever the player was talking with. In nearby
    /// chat, groups answer only if the host has turned chatter on.
    pub(super) fn is_for_group(&self, turn: &Turn, has_partner: bool) -> bool {
        let is_group = self.audience.venue.is_group();
        if turn.stimulus.event_args().is_some() {
            return is_group;
        }
        let language = self.reference.language;
        let is_for_everyone = || turn.is_for_everyone(language);
        let is_chorus = language.intents.get(self.intent(turn)).chorus;
        if is_group {
            (is_chorus && !has_partner)
                || (is_for_everyone() && (is_chorus || turn.reading.has_question()))
        } else {
            self.audience.world.settings.chatter > 0.0 && is_chorus && is_for_everyone()
        }
    }

    /// The ids of what the line names or hints at. "does anyone have lobsters?" is best answered by a bot that has.
    pub(super) fn things_in(&self, turn: &Turn) -> Vec<SmolStr> {
        let (language, line) = (self.reference.language, &turn.reading.line);
        let meanings = [turn.guess.name.as_str(), self.intent(turn)];
        let about = meanings.map(|name| &language.intents.get(name).about);
        let hinted = about
            .iter()
            .flat_map(|it| language.lexicon.hints.of(line, it));
        let tags = line.things().chain(hinted.map(|(_, tag)| tag));
        tags.map(|tag| tag.id.clone()).collect()
    }

    /// Returns the first bot to try, and the chorus of bots that may answer after it.
    pub(super) fn gather(
        &self,
        turn: &Turn,
        random: &mut ChaCha8Rng,
    ) -> Option<(&'a Actor, Chorus)> {
        let mut bots = volunteers::in_group(&self.audience, &self.things_in(turn), random);
        bots.truncate(MAX_BOT_COUNT);
        let (first, others) = bots.split_first()?;
        let intents = &self.reference.language.intents;
        let is_chorus =
            intents.get(self.intent(turn)).chorus || turn.stimulus.event_args().is_some();
        let chances = others.iter().take(MAX_ANSWER_COUNT - 1);
        let keen =
            chances.filter(|bot| is_chorus && random.random::<f32>() < bot.persona.chattiness);
        let chorus = Chorus {
            answer_count: 1 + keen.count(),
            others: others.iter().map(|bot| bot.this_visit()).collect(),
        };
        Some((first, chorus))
    }
}
