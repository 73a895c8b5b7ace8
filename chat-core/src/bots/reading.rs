//! Reads a line again with what this bot knows: its own things, what it expects, and what "it" is.

use smol_str::SmolStr;

use super::inference::Inference;
use super::meaning::{self, Meaning};
use super::own_things;
use crate::language::entities::{ITEM, SKILL};
use crate::language::intent::{FOLLOW_UP, is_specific};
use crate::language::tagger::Tag;
use crate::language::{Language, Utterance};
use crate::message::settings::Settings;
use crate::world::conversation::Conversation;
use crate::world::roster::Actor;
use crate::world::topics::Topic;

/// How many of the latest topics are tried in place of a pronoun.
const TRIED_TOPIC_COUNT: usize = 3;
/// The confidence needed to accept a line with its pronoun replaced by a topic. The replacement is tried only
/// if the original line falls short of this.
const REPLACED_CONFIDENCE: f32 = 0.7;

pub(super) struct Reader<'a> {
    pub language: &'a Language,
    pub bot: &'a Actor,
    pub settings: &'a Settings,
    pub inferences: &'a mut Vec<Inference>,
}

impl Reader<'_> {
    pub fn read(&mut self, utterance: &mut Utterance, conversation: &mut Conversation) -> Meaning {
        let Self {
            language,
            bot,
            settings,
            ..
        } = *self;
        conversation.is_grave |= utterance.feeling.needs_care();
        if !utterance.is_settled() {
            self.find_own_things(utterance);
            if conversation.question().is_some() {
                language.read_as_answer(utterance, settings.threshold);
            }
            self.try_topics_for_pronoun(utterance, conversation);
            self.favour_expected(utterance, conversation);
        }
        utterance.screening = conversation.screen(utterance);
        self.inferences
            .extend(language.screen(utterance).then_some(Inference::Screened));
        let intents = &language.intents;
        let meaning = meaning::interpret(utterance, conversation, &bot.persona, intents, settings);

        if !self.language.has_firm_intent(utterance) && language.names_the_unknown(utterance) {
            // The line is about something that no pack knows, so "it" no longer means the last item.
            conversation.topics.drop_types(&[ITEM.into()]);
        }
        let about = &intents.get(&meaning.intent).about;
        language.lexicon.hints.apply(utterance, about);
        let is_hinted = |tag: &Tag| tag.tokens.is_empty() && about.contains(&tag.kind);
        conversation.doubt_topic(about, || {
            utterance.tags.iter().any(is_hinted) || language.lexicon.has_stray_word(utterance)
        });
        if is_specific(&meaning.intent)
            && about.iter().all(|kind| utterance.first(kind).is_none())
            && let Some(topic) = self.likeliest_topic(about, utterance, conversation)
            && self.put_for_pronoun(&topic, utterance)
        {
            self.note_pronoun(&topic);
        }
        self.inferences
            .extend(utterance.is_negated.then_some(Inference::Negated));
        self.inferences
            .extend(conversation.is_grave.then_some(Inference::Grave));
        meaning
    }

    /// Returns the topic that a pronoun most likely means. With no topic yet, "is it good money?" is about
    /// the skill that the bot is training.
    fn likeliest_topic(
        &self,
        about: &[SmolStr],
        utterance: &Utterance,
        conversation: &Conversation,
    ) -> Option<Topic> {
        let lexicon = &self.language.lexicon;
        let named = conversation
            .topics
            .likeliest(about.iter().map(SmolStr::as_str));
        named.cloned().or_else(|| {
            let mut in_hand = own_things::in_hand(self.bot, lexicon);
            let topic = in_hand.find(|(kind, _)| kind == SKILL && about.contains(kind));
            topic.filter(|_| !lexicon.has_stray_word(utterance))
        })
    }

    fn find_own_things(&self, utterance: &mut Utterance) {
        if !own_things::tag(utterance, self.bot, &self.language.lexicon) {
            return;
        }
        let (intent, confidence) = (utterance.intent.clone(), utterance.confidence);
        self.language.classify(utterance);
        // Keeps the first reading if it was surer: the examples may hold this very word, though no pack has
        // it as an entity.
        if is_specific(&intent) && confidence > utterance.confidence {
            (utterance.intent, utterance.confidence) = (intent, confidence);
        }
    }

    /// Classifies an unclear line again with each recent topic in place of its pronoun, so that "can you
    /// forge it" matches an example such as "can you forge a {item}".
    fn try_topics_for_pronoun(&mut self, utterance: &mut Utterance, conversation: &Conversation) {
        let is_clear = is_specific(utterance.intent(REPLACED_CONFIDENCE));
        if is_clear || utterance.things().next().is_some() {
            return;
        }
        for topic in conversation.topics.iter().rev().take(TRIED_TOPIC_COUNT) {
            let mut replaced = utterance.clone();
            if !self.put_for_pronoun(topic, &mut replaced) {
                return;
            }
            self.language.classify(&mut replaced);
            let intent = replaced.intent(REPLACED_CONFIDENCE);
            let about = &self.language.intents.get(intent).about;
            let fits = about.is_empty() || about.contains(&topic.0);
            if is_specific(intent) && intent != FOLLOW_UP && fits {
                *utterance = replaced;
                return self.note_pronoun(topic);
            }
        }
    }

    /// Tags the line's pronoun as the topic. Returns `false` if the line has no pronoun.
    fn put_for_pronoun(&self, (kind, id): &Topic, utterance: &mut Utterance) -> bool {
        let Some(place) = self.language.lexicon.grammar.pronoun(utterance) else {
            return false;
        };
        utterance.insert(Tag::over(place, kind, id));
        true
    }

    fn note_pronoun(&mut self, topic: &Topic) {
        let (kind, id) = topic.clone();
        self.inferences.push(Inference::Pronoun { kind, id });
    }

    fn favour_expected(&mut self, utterance: &mut Utterance, conversation: &Conversation) {
        let expected = &conversation.opening.expects;
        let threshold = self.settings.threshold;
        if let Some(intent) = self.bare_answer(utterance, conversation) {
            utterance.settle(intent);
        } else if !self.language.favour(utterance, expected, threshold) {
            return;
        }
        let intent = utterance.intent.clone();
        self.inferences.push(Inference::Expected(intent));
    }

    /// Returns the expected intent that a bare fragment answers. After "What level are you?", "70" has no
    /// intent of its own, but it names the type of entity that the expected intent is about.
    fn bare_answer<'c>(
        &self,
        utterance: &mut Utterance,
        conversation: &'c Conversation,
    ) -> Option<&'c str> {
        let heard = utterance.intent(self.settings.threshold);
        let is_fragment = !is_specific(heard) || heard == FOLLOW_UP;
        // The predicted form is unreliable for a line of one word.
        let is_question = utterance.tokens.last() == Some("?")
            || (utterance.word_count() > 1 && self.language.manner.is_question(utterance));
        // Unless the bot has asked something, a bare name is a new question, such as "fishing" after the bot
        // has told its mining level.
        let is_invited = conversation.has_asked() || utterance.things().next().is_none();
        if !is_fragment || is_question || !is_invited {
            return None;
        }
        let expected = conversation.opening.expects.iter().find(|intent| {
            let about = &self.language.intents.get(intent).about;
            if conversation.has_asked() {
                self.language.lexicon.hints.apply(utterance, about);
            }
            about.iter().any(|kind| utterance.first(kind).is_some())
        });
        expected.map(|intent| intent.as_str())
    }
}
