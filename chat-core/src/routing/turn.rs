//! One line, on its way through the engine.

use std::collections::BTreeMap;

use super::audience::Audience;
use super::mentions::Scanner;
use super::naming::{self, Naming};
use crate::language::entities::{Entities, NUMBER};
use crate::language::intent::{GREET, UNKNOWN};
use crate::language::line::TaggedLine;
use crate::language::normaliser::Tokens;
use crate::language::ranker::Meaning;
use crate::language::tagger::Tag;
use crate::language::{Language, Lexicon, Reading};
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

/// A line that has been read, and is ready to be routed and answered.
pub(crate) struct Turn<'a> {
    pub envelope: Envelope<'a>,
    pub stimulus: Stimulus<'a>,
    /// The line, without the name of the actor that it calls.
    pub reading: &'a mut Reading,
    /// What it means to somebody who has not been talking with the player. Routing goes by this.
    pub guess: Meaning,
    pub(super) naming: Naming,
}

/// Working space that is reused from line to line.
#[derive(Default)]
pub(crate) struct Buffers {
    reading: Reading,
    spare_reading: Reading,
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
    pub fn read(
        envelope: Envelope<'a>,
        stimulus: Stimulus<'a>,
        audience: &Audience,
        reference: Reference,
        buffers: &'a mut Buffers,
    ) -> Self {
        let Buffers {
            reading,
            spare_reading,
            scanner,
        } = buffers;
        let language = reference.language;
        let mut naming = Naming::default();
        let mut given = UNKNOWN;
        match stimulus {
            // Bots never classify each other's lines, so they cannot talk each other into a loop.
            _ if audience.speaker.is_bot() => read_unspoken(Vec::new(), language, reading),
            Stimulus::Typed(text) => {
                let mentions = scanner.scan(text, audience, &language.lexicon);
                naming = naming::read(text, mentions, audience, language, reading, spare_reading);
                if naming.call.is_some() && reading.line.words().next().is_none() {
                    language.trust(reading);
                    given = GREET;
                } else if !reading.is_weighed() && (naming.is_heard() || audience.may_get_answer())
                {
                    language.weigh(reading);
                }
            }
            Stimulus::Phrase { id, text, picks } => {
                language.lexicon.read(text, &mut reading.line);
                for pick in picks {
                    tag_pick(pick, &mut reading.line, &language.lexicon);
                }
                language.trust(reading);
                match reference.phrase_intents.get(&id) {
                    Some(intent) => language.weigh_as(intent, reading),
                    None => language.weigh(reading),
                }
            }
            Stimulus::Event { name, args } => {
                read_unspoken(tags_in(args, reference.entities()), language, reading);
                given = name;
            }
        }
        let guess = if reading.is_weighed() {
            language.guess(reading, audience.world.settings.threshold)
        } else {
            Meaning::given(given, 1.0, reading)
        };
        Self {
            envelope,
            stimulus,
            reading,
            guess,
            naming,
        }
    }

    /// Whether the line names nobody, and has a word such as "everyone".
    pub fn is_for_everyone(&self, language: &Language) -> bool {
        let grammar = &language.lexicon.grammar;
        self.naming.call.is_none()
            && self.envelope.to.is_none()
            && grammar.is_for_everyone(&self.reading.line.tokens)
    }

    /// Finds the meaning of a line that nobody could answer, for a trace or for teaching.
    pub fn weigh_anyway(&mut self, language: &Language, threshold: f32) {
        if self.guess.name == UNKNOWN && !self.reading.is_weighed() {
            language.weigh(self.reading);
            self.guess = language.guess(self.reading, threshold);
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
fn tag_pick(pick: &Pick, line: &mut TaggedLine, lexicon: &Lexicon) {
    let mut name = Tokens::default();
    lexicon.normaliser.normalise(&pick.text, &mut name);
    let words: Vec<_> = name.iter().map(String::from).collect();
    let tokens = &line.tokens;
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
    if !line.tags.iter().any(stands) {
        line.tags.retain(|tag| !overlaps(tag));
        line.insert(Tag::over(place, &pick.kind, &pick.id));
    }
}

fn read_unspoken(tags: Vec<Tag>, language: &Language, reading: &mut Reading) {
    reading.line.tokens.clear();
    reading.line.tags = tags;
    language.trust(reading);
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
