//! Tells a name used as a name from the same word used for what it means.

use std::cmp::Reverse;

use super::mentions::Mention;
use crate::roster::Slot;
use crate::text::words;
use crate::understanding::intent::{GREET, is_specific};
use crate::understanding::{Language, Utterance};

/// How much confidence a line may lose with a word gone, for that word to have been a name.
const CONFIDENCE_SLACK: f32 = 0.05;

pub(super) struct Naming<'a> {
    pub language: &'a Language,
    /// The folded line.
    pub line: &'a str,
    pub partner: Option<Slot>,
    pub threshold: f32,
}

impl Naming<'_> {
    /// The actor that the line addresses. `whole` comes in as the whole line, and if an actor is named it
    /// leaves without the name; `rest` is working space.
    pub fn addressee(
        &self,
        mentions: Vec<Mention>,
        whole: &mut Utterance,
        rest: &mut Utterance,
    ) -> Option<Slot> {
        let mention = self
            .unambiguous(mentions)
            .into_iter()
            .find(|mention| self.is_address(mention, whole, rest))?;
        std::mem::swap(whole, rest);
        if whole.tokens().all(|token| token == "?") {
            whole.settle(GREET);
        }
        Some(mention.hearer.slot)
    }

    /// One mention for each stretch of the line, bots first. A part of several names counts only for the
    /// partner.
    fn unambiguous(&self, mut mentions: Vec<Mention>) -> Vec<Mention> {
        mentions.sort_by_key(|mention| {
            let bytes = &mention.bytes;
            let hearer = mention.hearer;
            let nearness = (
                Some(hearer.slot) != self.partner,
                hearer.distance.to_bits(),
                hearer.id_hash,
            );
            (
                bytes.start,
                Reverse(bytes.end),
                !mention.is_whole_name,
                nearness,
            )
        });
        let mut kept = Vec::new();
        let mut end = 0;
        for rivals in mentions.chunk_by(|a, b| a.bytes == b.bytes) {
            let best = &rivals[0];
            if best.bytes.start >= end
                && (rivals.len() == 1
                    || best.is_whole_name
                    || Some(best.hearer.slot) == self.partner)
            {
                end = best.bytes.end;
                kept.push(best.clone());
            }
        }
        kept.sort_by_key(|mention| !mention.is_bot);
        kept
    }

    /// Leaves the line without the name in `rest`.
    fn is_address(&self, mention: &Mention, whole: &Utterance, rest: &mut Utterance) -> bool {
        let lexicon = &self.language.lexicon;
        let before = &self.line[..mention.bytes.start];
        let after = &self.line[mention.bytes.end..];
        let name = &self.line[mention.bytes.clone()];
        let is_first = words(before).next().is_none();
        let is_last = words(after).next().is_none();
        let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
        let is_everyday = is_number || words(name).all(|word| lexicon.is_everyday(word));
        let is_plain_name = !is_everyday
            && !words(name)
                .all(|word| lexicon.is_everyday(word) || lexicon.tagger.is_in_a_name(word));
        let is_bot = mention.is_bot;
        // A word in the middle may be talk about somebody. Only a bot's unmistakable name counts there.
        if !(is_first || is_last || (is_plain_name && is_bot)) || (!is_bot && !is_plain_name) {
            return false;
        }
        self.language.understand(&[before, after].join(" "), rest);
        if is_plain_name {
            return true;
        }
        if self.is_the_topic(whole, rest) {
            return false;
        }
        let has_other_partner = self
            .partner
            .is_some_and(|partner| partner != mention.hearer.slot);
        let is_called = is_first && !is_last && after.starts_with([',', ':']);
        let stands_alone = is_specific(rest.intent(self.threshold))
            && rest.confidence >= whole.confidence - CONFIDENCE_SLACK;
        let is_several_words = words(name).nth(1).is_some();
        match (is_first && is_last, is_everyday && !is_several_words) {
            (true, _) => self.partner.is_none() && !is_everyday,
            (false, true) => {
                is_called
                    || (self.partner.is_none()
                        && stands_alone
                        && (is_first || rest.intent == GREET))
            }
            (false, false) => {
                let is_set_off =
                    before.trim_end().ends_with(',') || rest.intent == GREET || is_several_words;
                is_called
                    || (stands_alone
                        && (is_first
                            || is_set_off
                            || !has_other_partner
                            || !self.is_a_subject(whole, rest)))
            }
        }
    }

    /// Skills and places end many lines ("nice mining"), so as names they are not enough to take over a
    /// conversation.
    fn is_a_subject(&self, whole: &Utterance, rest: &Utterance) -> bool {
        let last = whole
            .tags
            .last()
            .filter(|_| whole.tags.len() > rest.tags.len());
        last.is_some_and(|tag| {
            self.language
                .lexicon
                .entities
                .kind(&tag.kind)
                .is_some_and(|kind| kind.typos)
        })
    }

    /// In "where can i get a shark", cutting the word loses the very thing that is asked about.
    fn is_the_topic(&self, whole: &Utterance, rest: &Utterance) -> bool {
        let about = &self
            .language
            .intents
            .get(whole.intent(self.threshold))
            .about;
        about
            .iter()
            .any(|kind| whole.first(kind).is_some() && rest.first(kind).is_none())
    }
}
