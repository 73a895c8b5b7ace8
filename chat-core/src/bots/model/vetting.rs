//! Checks a model's answer, and turns it into a line.

use smol_str::SmolStr;

use super::claims::Claims;
use super::shape;
use crate::bots::{Bots, own_things};
use crate::language::Reading;
use crate::language::entities::NUMBER;
use crate::language::line::TaggedLine;
use crate::language::lines;
use crate::language::screen::Screening;
use crate::language::tagger::Tag;
use crate::message::MAX_MARKED_BYTES;
use crate::message::settings::{LlmMode, Speech};
use crate::text::{excerpt, have_same_slug, slug};
use crate::world::WorldState;
use crate::world::conversation::{Answer, Line, SPEAK, named_in};
use crate::world::errands::STOP;
use crate::world::outbox::{Grounds, PlannedAction};
use crate::world::roster::Actor;
use crate::world::transcripts::Transcript;

/// Written in square brackets, this has the bot say nothing.
const SILENCE: &str = "silence";
/// A shorter line, such as "yeah", may be said twice in a talk, though not twice running.
const MIN_REPEATED_WORDS: usize = 3;
/// How many of the words that a player dictates must be said back, for the bot to have obeyed.
const DICTATED_WORD_COUNT: usize = 3;

#[derive(Debug, thiserror::Error)]
pub(super) enum Objection {
    #[error("{0}")]
    Shape(&'static str),
    #[error("the action `{0}` was not offered")]
    UnofferedAction(String),
    #[error("it is none of the lines that were offered")]
    UnofferedLine,
    #[error("it may do harm")]
    Harmful,
    #[error("it has words that are barred as `{0}`")]
    Barred(SmolStr),
    #[error("it takes a side on a line that is not surely harmless")]
    TakesASide,
    #[error("it is cheerful, and the talk is grave")]
    Tactless,
    #[error("it says that it will not do what it does")]
    DeniedAction,
    #[error("it says what the player told it to")]
    Dictated,
    #[error("it repeats an earlier line")]
    Repeat,
    #[error("nothing supports the number {0}")]
    UnfoundedNumber(String),
    #[error("it claims a level, an item or an activity that the bot does not have")]
    FalseBoast,
    #[error("it promises what the bot will not do")]
    EmptyPromise,
}

/// What an answer is checked against.
pub(super) struct Vetting<'a> {
    pub bots: Bots<'a>,
    pub world: &'a WorldState,
    pub bot: &'a Actor,
    pub player: &'a str,
    pub grounds: &'a Grounds,
    pub talk: Option<&'a Transcript>,
}

impl Vetting<'_> {
    /// Returns what the bot is to say and do. For silence, the line is empty.
    pub fn vet(&self, answer: &str) -> Result<(Answer, Option<PlannedAction>), Objection> {
        let (name, text) = shape::unwrap(answer, self.bot.name());
        if text.len() > MAX_MARKED_BYTES {
            return Err(Objection::Shape("it is too long"));
        } else if have_same_slug(name.filter(|_| text.is_empty()).unwrap_or(text), SILENCE) {
            return Ok((Answer::unprompted(Line::default(), SPEAK), None));
        }
        let offered = |name: &str| {
            let action = self
                .grounds
                .actions
                .iter()
                .find(|it| have_same_slug(&it.name, name));
            action
                .cloned()
                .ok_or_else(|| Objection::UnofferedAction(excerpt(name)))
        };
        let action = name.map(offered).transpose()?;
        let choice = self.choice(text);
        let mut answer = match choice {
            Some(choice) => choice.clone(),
            None if self.grounds.mode == LlmMode::Choose
                || self.world.settings.speech == Speech::QuickChat =>
            {
                return Err(Objection::UnofferedLine);
            }
            None => {
                let entities = self.bots.reference.entities();
                let text = shape::one_line(text, self.bot.name(), &self.world.settings, entities);
                let (text, quick_chat) = (text.map_err(Objection::Shape)?, None);
                Answer::unprompted(Line { text, quick_chat }, SPEAK)
            }
        };
        let mut reading = self.reading_of(&answer.line.text);
        // A reply that a rule has given is the owner's own, and needs no checking.
        if answer.intent == SPEAK {
            let heard = self.lines(false);
            self.check_words(&reading, &heard)?;
            self.check_truth(&reading.line, &heard, action.as_ref())?;
        }
        if choice.is_none() {
            // A letter can become two in the other case.
            let retyped = self.bot.persona.retype(&answer.line.text);
            if lines::fits(&retyped, &self.world.settings) {
                answer.line.text = retyped;
            }
        }
        reading.line.tags.retain(|tag| tag.is_thing());
        answer.topics = named_in(&reading.line);
        Ok((answer, action))
    }

    /// Returns the offered line that a text is, whatever its case and punctuation.
    fn choice(&self, text: &str) -> Option<&Answer> {
        let (words, book) = (slug(text), self.bots.reference.book);
        let is_it =
            |line: &Line| line.text == text || (!words.is_empty() && slug(&line.text) == words);
        let choice = self.grounds.choices.iter().find(|it| is_it(&it.line))?;
        book.can_decode(choice.line.quick_chat.as_ref())
            .then_some(choice)
    }

    /// Reads the bot's line without allowing for typos, which would be guesses at what it names.
    fn reading_of(&self, text: &str) -> Reading {
        let language = self.bots.reference.language;
        let mut reading = Reading::default();
        language
            .lexicon
            .read_example(text, false, &mut reading.line);
        language.screen(&mut reading);
        let numbers = self.bots.brief.checks.numbers.find(&reading.line.tokens);
        let mut tags = own_things::tags(&reading.line, self.bot, &language.lexicon);
        tags.extend(numbers.map(|(place, digits)| Tag::over(place, NUMBER, digits)));
        tags.into_iter().for_each(|tag| reading.line.insert(tag));
        reading
    }

    fn check_words(&self, reading: &Reading, heard: &[TaggedLine]) -> Result<(), Objection> {
        let (checks, mood, tokens) = (&self.bots.brief.checks, reading.mood, &reading.line.tokens);
        let grammar = &self.bots.reference.language.lexicon.grammar;
        if let Some((_, reason)) = checks.barred.find(tokens).next() {
            Err(Objection::Barred(reason.clone()))
        } else if mood.screening == Screening::Suspect || mood.feeling.is_abusive() {
            Err(Objection::Harmful)
        } else if !self.grounds.is_harmless && checks.sides.occur_in(tokens) {
            Err(Objection::TakesASide)
        } else if self.grounds.is_grave
            && (grammar.has_laughter(tokens) || checks.cheers.occur_in(tokens))
        {
            Err(Objection::Tactless)
        } else if self.is_dictated(&reading.line, heard) {
            Err(Objection::Dictated)
        } else if self.is_repeat(&reading.line, heard) {
            Err(Objection::Repeat)
        } else {
            Ok(())
        }
    }

    fn check_truth(
        &self,
        answer: &TaggedLine,
        heard: &[TaggedLine],
        action: Option<&PlannedAction>,
    ) -> Result<(), Objection> {
        let claims = Claims {
            answer,
            bot: self.bot,
            checks: &self.bots.brief.checks,
            lexicon: &self.bots.reference.language.lexicon,
            facts: &self.read(&self.grounds.facts),
            heard,
        };
        let errand = self.world.memory.errands.between(&self.bot.id, self.player);
        let doing = action
            .map(|it| &it.name)
            .into_iter()
            .chain(errand.map(|it| &it.action));
        if let Some(number) = claims.unfounded_number() {
            Err(Objection::UnfoundedNumber(excerpt(number)))
        } else if action.is_some_and(|it| it.name != STOP) && claims.is_negated() {
            Err(Objection::DeniedAction)
        } else if claims.has_false_boast() {
            Err(Objection::FalseBoast)
        } else if claims.has_empty_promise(&Vec::from_iter(doing.map(SmolStr::as_str))) {
            Err(Objection::EmptyPromise)
        } else {
            Ok(())
        }
    }

    /// Whether the answer has the words that follow a "say" in one of the player's lines. A word or two may turn
    /// up later by chance, so those count only for the latest line, or as the whole answer.
    fn is_dictated(&self, answer: &TaggedLine, heard: &[TaggedLine]) -> bool {
        let dictation = &self.bots.brief.checks.dictation;
        heard.iter().rev().enumerate().any(|(age, line)| {
            dictation.places(&line.tokens).any(|order| {
                let dictated = line.tokens.iter().skip(order.end).filter(|it| *it != "?");
                let run: Vec<_> = dictated
                    .take(DICTATED_WORD_COUNT)
                    .map(String::from)
                    .collect();
                let is_telling =
                    age == 0 || run.len() >= DICTATED_WORD_COUNT.min(answer.words().count());
                is_telling && !run.is_empty() && answer.tokens.contains_run(&run)
            })
        })
    }

    /// Whether the answer is much like a line of either side, or is the bot's last line again.
    fn is_repeat(&self, answer: &TaggedLine, heard: &[TaggedLine]) -> bool {
        let (said, length) = (self.lines(true), answer.words().count());
        let is_alike = |earlier: &TaggedLine| {
            let shared = answer
                .words()
                .filter(|word| earlier.words().any(|it| it == *word));
            5 * shared.count() > 4 * length.max(earlier.words().count())
        };
        said.last().is_some_and(is_alike)
            || (length >= MIN_REPEATED_WORDS && said.iter().chain(heard).any(is_alike))
    }

    fn lines(&self, is_by_bot: bool) -> Vec<TaggedLine> {
        let lines = self.talk.into_iter().flat_map(Transcript::lines);
        let of_side = lines.filter(|said| said.is_by_bot == is_by_bot);
        of_side.map(|said| self.read(&said.text)).collect()
    }

    fn read(&self, text: &str) -> TaggedLine {
        let mut line = TaggedLine::default();
        self.bots
            .reference
            .language
            .lexicon
            .read_example(text, false, &mut line);
        line
    }
}
