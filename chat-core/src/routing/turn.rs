//! One line, on its way through the engine.

use std::collections::BTreeMap;

use super::audience::Audience;
use super::mentions::Scanner;
use super::naming::{self, Naming};
use crate::language::entities::{Entities, NUMBER};
use crate::language::intent::UNKNOWN;
use crate::language::normaliser::Tokens;
use crate::language::parts::Part;
use crate::language::tagger::Tag;
use crate::language::{Lexicon, Utterance};
use crate::message::Fact;
use crate::quick_chat::{Phrase, Pick};
use crate::rules::Reference;

/// Who says a thing, and who to. The speaker may be a bot.
#[derive(Clone, Copy)]
pub(crate) struct Envelope<'a> {
    pub from: &'a str,
    /// The addressee, or `None` if the host has addressed the line to nobody in particular.
    pub to: Option<&'a str>,
    pub heard_by: Option<&'a [String]>,
    pub channel: Option<&'a str>,
    /// The line is for `to` alone, unless its channel has members.
    pub is_whisper: bool,
}

/// What the speaker said or did.
#[derive(Clone, Copy)]
pub(crate) enum Stimulus<'a> {
    Typed(&'a str),
    Phrase {
        id: u16,
        text: &'a str,
        picks: &'a [Pick],
    },
    Event {
        name: &'a str,
        args: &'a BTreeMap<String, Fact>,
    },
}

/// A line that has been understood, and is ready to be routed and answered.
pub(crate) struct Turn<'a> {
    pub envelope: Envelope<'a>,
    pub stimulus: Stimulus<'a>,
    /// The line's main part, without the name of the actor that it calls.
    pub utterance: &'a mut Utterance,
    pub earlier_parts: Vec<Part>,
    pub(super) naming: Naming,
}

/// Working space that is reused from line to line.
#[derive(Default)]
pub(crate) struct Buffers {
    utterance: Utterance,
    spare_utterance: Utterance,
    scanner: Scanner,
}

impl<'a> Envelope<'a> {
    pub fn new(
        from: &'a str,
        to: Option<&'a str>,
        heard_by: Option<&'a [String]>,
        channel: Option<&'a str>,
    ) -> Self {
        Self {
            from,
            to,
            heard_by,
            channel,
            is_whisper: to.is_some() && heard_by.is_none(),
        }
    }
}

impl<'a> Turn<'a> {
    pub fn understand(
        envelope: Envelope<'a>,
        stimulus: Stimulus<'a>,
        audience: &Audience,
        reference: Reference,
        buffers: &'a mut Buffers,
    ) -> Self {
        let Buffers {
            utterance,
            spare_utterance,
            scanner,
        } = buffers;
        let language = reference.language;
        let mut naming = Naming::default();
        let mut earlier_parts = Vec::new();
        match stimulus {
            // Bots never classify each other's lines, so they cannot talk each other into a loop.
            _ if audience.speaker.is_bot() => settle_unspoken(utterance, UNKNOWN, Vec::new()),
            Stimulus::Typed(text) => {
                language.find_intent(text, utterance);
                let mentions = scanner.scan(text, audience, &language.lexicon);
                naming = naming::read(mentions, audience, language, utterance, spare_utterance);
                language.read_manner(utterance);
                earlier_parts = language.split(utterance);
            }
            Stimulus::Phrase { id, text, picks } => {
                language.lexicon.read(text, utterance);
                for pick in picks {
                    tag_pick(pick, utterance, &language.lexicon);
                }
                match reference.phrase_intents.get(&id) {
                    Some(intent) => utterance.settle(intent),
                    None => language.classify(utterance),
                }
                language.manner.read_form(utterance, &language.lexicon);
            }
            Stimulus::Event { name, args } => {
                settle_unspoken(utterance, name, tags_in(args, reference.entities()));
            }
        }
        Self {
            envelope,
            stimulus,
            utterance,
            earlier_parts,
            naming,
        }
    }
}

impl<'a> Stimulus<'a> {
    /// Returns the text as other players see it, or `None` for an event.
    pub fn text(self) -> Option<&'a str> {
        match self {
            Self::Typed(text) | Self::Phrase { text, .. } => Some(text),
            Self::Event { .. } => None,
        }
    }

    pub fn phrase(self) -> Option<u16> {
        match self {
            Self::Phrase { id, .. } => Some(id),
            _ => None,
        }
    }

    pub fn event_args(self) -> Option<&'a BTreeMap<String, Fact>> {
        match self {
            Self::Event { args, .. } => Some(args),
            _ => None,
        }
    }

    /// Returns the phrase, if the book suggests replies for it and no intent's `quick_chat` pattern covers
    /// it.
    pub fn unpatterned_phrase(self, reference: Reference<'_>) -> Option<&Phrase> {
        let id = self
            .phrase()
            .filter(|id| !reference.phrase_intents.contains_key(id))?;
        reference
            .book
            .get(id)
            .filter(|phrase| !phrase.replies.is_empty())
    }
}

/// Tags a Quick Chat slot's value as an entity, replacing what the tagger found in its words. If the packs
/// lack that entity, a tag of the same type inside its name is kept, such as Varrock in "Varrock Palace".
fn tag_pick(pick: &Pick, utterance: &mut Utterance, lexicon: &Lexicon) {
    let mut name = Tokens::default();
    lexicon.normaliser.normalise(&pick.text, &mut name);
    let words: Vec<_> = name.iter().map(String::from).collect();
    let tokens = &utterance.tokens;
    let start = (0..tokens.len()).rfind(|start| tokens.has_run_at(*start, &words));
    let Some(place) = start
        .filter(|_| !words.is_empty())
        .map(|start| start..start + words.len())
    else {
        return;
    };
    let overlaps = |tag: &Tag| tag.tokens.start < place.end && place.start < tag.tokens.end;
    let stands =
        |tag: &Tag| overlaps(tag) && tag.kind == pick.kind && (!pick.is_known || tag.id == pick.id);
    if !utterance.tags.iter().any(stands) {
        utterance.tags.retain(|tag| !overlaps(tag));
        utterance.insert(Tag::over(place, &pick.kind, &pick.id));
    }
}

fn settle_unspoken(utterance: &mut Utterance, intent: &str, tags: Vec<Tag>) {
    utterance.tokens.clear();
    utterance.tags = tags;
    utterance.clear_manner();
    utterance.settle(intent);
}

/// Returns a tag for each of an event's arguments that is named after an entity type, as if a line had named
/// that entity.
pub(crate) fn tags_in(args: &BTreeMap<String, Fact>, entities: &Entities) -> Vec<Tag> {
    let tag = |(key, value): (&String, &Fact)| match value {
        Fact::Text(name) => Some(Tag::unspoken(key, entities.find(key, name)?.id())),
        Fact::Integer(number) if key == NUMBER => Some(Tag::unspoken(NUMBER, &number.to_string())),
        Fact::Number(number) if key == NUMBER && number.fract() == 0.0 => {
            Some(Tag::unspoken(NUMBER, &number.to_string()))
        }
        _ => None,
    };
    args.iter().filter_map(tag).collect()
}
