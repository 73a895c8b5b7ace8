//! Finds what a line means to one bot, which knows its own things and the conversation so far.

use smol_str::SmolStr;

use super::inference::Inference;
use super::own_things;
use crate::language::candidates::Evidence;
use crate::language::entities::{FIRST_NAME, ITEM, SKILL};
use crate::language::intent::{FOLLOW_UP, is_specific};
use crate::language::parts::Treatment;
use crate::language::ranker::Meaning;
use crate::language::tagger::Tag;
use crate::language::{Language, Reading, Utterance};
use crate::message::Trace;
use crate::routing::Turn;
use crate::world::conversation::Conversation;
use crate::world::roster::Actor;
use crate::world::topics::Topic;

/// How many of the latest topics are tried in place of a pronoun.
const TRIED_TOPIC_COUNT: usize = 2;
/// A topic is tried in place of a pronoun if the line has less confidence than this, and must give it more.
const REPLACED_CONFIDENCE: f32 = 0.7;

pub(super) struct Reader<'a> {
    pub language: &'a Language,
    pub reading: &'a Reading,
    pub bot: &'a Actor,
    pub threshold: f32,
}

/// A part of a line, and what to do with it.
pub(super) struct Part {
    pub meaning: Meaning,
    /// Things that the line names only to this bot.
    implied: Vec<Tag>,
    pub treatment: Treatment,
}

impl Reader<'_> {
    /// Returns the parts of the line, with the main one last.
    pub fn parts(
        &self,
        turn: &Turn,
        conversation: &Conversation,
        trace: Option<&mut Trace>,
    ) -> Vec<Part> {
        let Self {
            language, reading, ..
        } = *self;
        let part = |meaning, implied: &[Tag], treatment| Part {
            meaning,
            implied: implied.into(),
            treatment,
        };
        if !reading.is_weighed() {
            return vec![part(turn.guess.clone(), &[], Treatment::Answer)];
        }
        let topic_kinds: Vec<_> = conversation.topics.iter().map(|it| it.0.clone()).collect();
        let evidence = Evidence {
            expectation: (!conversation.turns().is_empty()).then_some(&conversation.next),
            has_asked: conversation.has_asked(),
            topic_kinds: &topic_kinds,
            is_wary: conversation.is_wary(),
            threshold: self.threshold,
        };
        if let Some(trace) = trace {
            trace.rivals = language.rivals(reading, evidence);
        }
        let own = own_things::tags(&reading.line, self.bot, &language.lexicon);
        let (mut main, implied) = self.main_meaning(&own, conversation, evidence);
        let others = language.ranker().other_parts(reading, &main, evidence);
        let mut parts: Vec<_> = others
            .into_iter()
            .map(|(meaning, treatment)| part(meaning, &own, treatment))
            .collect();
        if parts.is_empty() && language.ranker().is_one_statement(reading, &main) {
            main.tokens = reading.line.whole();
        }
        // "mining and fishing lvl" is two questions.
        let about = &language.intents.get(main.intent(self.threshold)).about;
        let pair = language.lexicon.grammar.pair_in(&reading.line, about);
        if let Some([first, second]) =
            pair.filter(|_| is_specific(main.intent(self.threshold)) && !main.is_negated)
        {
            let passed_over = |tag: &Tag| {
                [Tag {
                    is_passed_over: true,
                    ..tag.clone()
                }]
            };
            parts.push(part(main.clone(), &passed_over(second), Treatment::Answer));
            parts.push(part(main, &passed_over(first), Treatment::Answer));
        } else {
            parts.push(part(main, &implied, Treatment::Answer));
        }
        parts
    }

    /// Ranks the line as it stands, with the bot's own things or a first name tagged, and with a topic for its pronoun. So
    /// "can you forge it" matches an example such as "can you forge a {item}".
    fn main_meaning(
        &self,
        own: &[Tag],
        conversation: &Conversation,
        evidence: Evidence,
    ) -> (Meaning, Vec<Tag>) {
        let Self {
            language, reading, ..
        } = *self;
        let rank_with = |tags: &[Tag]| {
            language
                .ranker()
                .rank(&language.with_tags(reading, tags), evidence)
        };
        let sureness = |meaning: &Meaning| {
            if is_specific(&meaning.name) {
                meaning.confidence
            } else {
                0.0
            }
        };
        let mut best = language.ranker().rank(reading, evidence);
        if !own.is_empty() {
            best = std::cmp::max_by(best, rank_with(own), |a, b| {
                sureness(a).total_cmp(&sureness(b))
            });
        } else if sureness(&best) < REPLACED_CONFIDENCE
            && let Some((place, name)) = language
                .lexicon
                .hints
                .of(&reading.line, &[FIRST_NAME.into()])
                .next()
        {
            let tags = vec![Tag::over(place, &name.kind, &name.id)];
            let meaning = rank_with(&tags);
            if language
                .intents
                .get(&meaning.name)
                .about
                .contains(&name.kind)
                && meaning.confidence > sureness(&best)
            {
                return (meaning, tags);
            }
        } else if sureness(&best) < REPLACED_CONFIDENCE
            && reading.line.things().next().is_none()
            && let Some(place) = language.lexicon.grammar.pronoun(&reading.line)
        {
            for (kind, id) in conversation.topics.iter().rev().take(TRIED_TOPIC_COUNT) {
                let tags = vec![Tag::over(place.clone(), kind, id)];
                let meaning = rank_with(&tags);
                let about = &language.intents.get(&meaning.name).about;
                let fits = about.contains(kind) || (about.is_empty() && meaning.theme.is_empty());
                if fits && sureness(&meaning) >= REPLACED_CONFIDENCE && meaning.name != FOLLOW_UP {
                    return (meaning, tags);
                }
            }
        }
        (best, own.into())
    }

    /// Returns a part ready for the rules, and drops the topics that it shows the talk to have left.
    pub fn utterance(
        &self,
        part: Part,
        conversation: &mut Conversation,
        inferences: &mut Vec<Inference>,
    ) -> Utterance {
        let Self {
            language,
            reading,
            threshold,
            ..
        } = *self;
        let Part {
            meaning,
            mut implied,
            ..
        } = part;
        let lexicon = &language.lexicon;
        let intent = meaning.intent(threshold);
        let about = &language.intents.get(intent).about;
        let line = &reading.line;
        let is_in_part = |tag: &Tag| meaning.tokens.contains(&tag.tokens.start);
        let is_named = line
            .tags
            .iter()
            .chain(&implied)
            .any(|tag| is_in_part(tag) && about.contains(&tag.kind));
        let is_hinted = !is_named && lexicon.hints.of(line, about).next().is_some();
        // A stray word may name a new thing that the packs do not know, and the old topic would then be wrong.
        let has_stray_word =
            !about.is_empty() && implied.is_empty() && lexicon.has_stray_word(line, &meaning.name);
        let is_news = line.things().next().is_none() || meaning.tokens == line.whole();
        if is_hinted || (has_stray_word && is_news) {
            conversation.topics.drop_types(about);
        }
        if !is_specific(intent)
            && line.things().next().is_none()
            && lexicon.has_unfamiliar_word(line)
        {
            conversation.topics.drop_types(&[ITEM.into()]);
        }
        let pronoun = lexicon
            .grammar
            .pronoun(line)
            .filter(|place| meaning.tokens.contains(&place.start));
        if let Some(place) = &pronoun
            && is_specific(intent)
            && !is_named
            && !is_hinted
            && implied.is_empty()
            && let Some((kind, id)) = self.likeliest_topic(about, has_stray_word, conversation)
        {
            implied.push(Tag::over(place.clone(), &kind, &id));
        }
        let for_pronoun = implied
            .iter()
            .find(|tag| Some(&tag.tokens) == pronoun.as_ref());
        inferences.extend(for_pronoun.map(|tag| Inference::Pronoun {
            kind: tag.kind.clone(),
            id: tag.id.clone(),
        }));
        if conversation.next.opening.expects.contains(&meaning.name)
            && meaning.is_understood(threshold)
        {
            inferences.push(Inference::Expected(meaning.name.clone()));
        }
        inferences.extend(meaning.is_negated.then_some(Inference::Negated));
        language.utterance(reading, meaning, &implied, threshold)
    }

    /// Returns the topic that a pronoun most likely means. Until the talk turns to other things, "is it good
    /// money?" is about the skill that the bot is training.
    fn likeliest_topic(
        &self,
        about: &[SmolStr],
        has_stray_word: bool,
        conversation: &Conversation,
    ) -> Option<Topic> {
        let named = conversation
            .topics
            .likeliest(about.iter().map(SmolStr::as_str));
        named.cloned().or_else(|| {
            let mut in_hand = own_things::in_hand(self.bot, &self.language.lexicon);
            let topic = in_hand.find(|(kind, _)| kind == SKILL && about.contains(kind));
            topic.filter(|_| !has_stray_word && !conversation.topics.has_drifted())
        })
    }
}
