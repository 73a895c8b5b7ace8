//! Turns one reply into the line that this bot would say, if it can say it at all.

use smol_str::SmolStr;

use super::{ActionTemplate, Kind, Reply};
use crate::language::expectation::Opening;
use crate::language::intent::Intents;
use crate::language::lines::{self, MAX_LINE_COUNT, Unfit};
use crate::language::normaliser::Tokens;
use crate::language::sayable::has_hidden_character;
use crate::message::Fact;
use crate::message::settings::Speech;
use crate::rules::{Addressed, Exchange, Filler, Situation, Template};
use crate::world::conversation::{Answer, Line};
use crate::world::errands::STOP;
use crate::world::outbox::{IGNORE, PlannedAction};
use crate::world::pacing::Habits;

pub(super) enum Drawn {
    Line(Box<Chosen>),
    Silence { is_filler: bool },
}

/// A reply with its values filled in.
#[derive(Clone, Default)]
pub(super) struct Chosen {
    pub line: Line,
    pub is_excuse: bool,
    pub is_filler: bool,
    pub emote: Option<SmolStr>,
    pub question: Option<SmolStr>,
    pub follow_up: Option<SmolStr>,
    pub opening: Opening,
    pub action: Option<PlannedAction>,
}

impl Chosen {
    /// Converts the reply into an `Answer`. A reply that lists no expected intents takes those of its
    /// follow-up, or else those of the line's `meaning`.
    pub fn into_answer(mut self, intent: SmolStr, meaning: &str, intents: &Intents) -> Answer {
        if self.opening.expects.is_empty() {
            let subject = self.follow_up.as_deref().unwrap_or(meaning);
            self.opening
                .expects
                .clone_from(&intents.get(subject).expects);
        }
        Answer {
            question: self.question,
            follow_up: self.follow_up,
            opening: self.opening,
            ..Answer::unprompted(self.line, &intent)
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Unusable {
    #[error("there is nothing to repeat")]
    NothingToRepeat,
    #[error("the bot has been seen to type")]
    HasTyped,
    #[error("the bot has said that it cannot type")]
    HasExcused,
    #[error("a value is missing")]
    MissingValue,
    #[error(transparent)]
    Unfit(#[from] Unfit),
    #[error("it has a line break or an invisible character")]
    Hidden,
    #[error("the book has no such phrase")]
    UnknownPhrase,
    #[error("{0}")]
    UnfilledSlot(String),
    #[error("the host has not declared its action")]
    UndeclaredAction,
    #[error("the bot cannot get there")]
    UnreachablePlace,
    #[error("the bot is on an errand for another player, or in their group")]
    Busy,
    #[error("the line is too doubtful to act on")]
    TooDoubtfulToAct,
    #[error("it is a joke, and the talk is grave")]
    Tactless,
    #[error("on a channel, only a plain request to this bot starts an errand")]
    NotAskedPlainly,
    #[error("another bot has answered first, so this one asks and does nothing")]
    NotFirst,
}

#[derive(Clone, Copy)]
pub(super) struct Wording<'a> {
    pub situation: Situation<'a>,
    pub exchange: &'a Exchange<'a>,
    pub habits: Habits,
    pub is_in_group: bool,
    /// Another bot has already answered the same line.
    pub is_echo: bool,
    /// The line calls for anybody who can help.
    pub is_call: bool,
}

impl Wording<'_> {
    pub fn work_out(&self, reply: &Reply) -> Result<Drawn, Unusable> {
        let action = reply
            .request
            .as_ref()
            .map(|request| self.action(request))
            .transpose()?;
        let line = match &reply.kind {
            Kind::Silence => {
                return Ok(Drawn::Silence {
                    is_filler: reply.is_filler,
                });
            }
            Kind::Repeat => self.last_line().ok_or(Unusable::NothingToRepeat)?,
            Kind::Typed(text) => self.typed(text, reply)?,
            Kind::Phrase(text) => self.phrase(text, &reply.with)?,
        };
        let book = self.situation.reference.book;
        let phrase = line
            .quick_chat
            .as_ref()
            .and_then(|encoded| book.get(encoded.phrase));
        let is_excuse = phrase.is_some_and(|phrase| phrase.excuse);
        if is_excuse && self.habits.has_typed {
            return Err(Unusable::HasTyped);
        } else if line.quick_chat.is_none() && self.habits.has_excused && !reply.is_fact {
            return Err(Unusable::HasExcused);
        } else if self.exchange.conversation.is_grave && self.is_joke(&line) {
            return Err(Unusable::Tactless);
        } else if self.is_echo
            && (action.is_some() || reply.question.is_some() || line.is_question())
        {
            return Err(Unusable::NotFirst);
        }
        Ok(Drawn::Line(Box::new(Chosen {
            line,
            is_excuse,
            is_filler: reply.is_filler,
            emote: reply.emote.clone(),
            question: reply.question.clone(),
            follow_up: reply.follow_up.clone(),
            opening: reply.opening.clone(),
            action,
        })))
    }

    fn is_joke(&self, line: &Line) -> bool {
        let lexicon = &self.situation.reference.language.lexicon;
        let mut tokens = Tokens::default();
        lexicon.normaliser.normalise(&line.text, &mut tokens);
        lexicon.grammar.has_laughter(&tokens)
    }

    /// Whether the line is understood well enough to act on. `stop` and `ignore` do no harm, so they need no
    /// more confidence than a spoken reply.
    fn is_sure_enough_for(&self, action: &str) -> bool {
        let utterance = self.exchange.utterance;
        let threshold = self.situation.world.settings.action_threshold;
        [STOP, IGNORE].contains(&action)
            || (utterance.confidence() >= threshold && !utterance.meaning.is_negated)
    }

    /// Whether the line is a request made to this bot. Said to a whole channel, "you coming?" asks about a
    /// plan, and does not ask a bot to follow.
    fn is_asked_plainly(&self) -> bool {
        let utterance = self.exchange.utterance;
        let language = self.situation.reference.language;
        let is_request = language.lexicon.grammar.has_request(&utterance.line.tokens)
            || !utterance.form.is_question;
        self.is_call || (self.exchange.addressed != Addressed::Nearby && is_request)
    }

    /// Returns the bot's last line, if it can still be repeated. The settings or the phrase book may have
    /// changed since it was said.
    fn last_line(&self) -> Option<Line> {
        let line = self.exchange.conversation.last_line.as_ref()?;
        let barred = if line.quick_chat.is_some() {
            Speech::Typed
        } else {
            Speech::QuickChat
        };
        let can_repeat = self.situation.world.settings.speech != barred
            && self
                .situation
                .reference
                .book
                .can_decode(line.quick_chat.as_ref());
        can_repeat.then(|| line.clone())
    }

    fn typed(&self, text: &Template, reply: &Reply) -> Result<Line, Unusable> {
        let settings = &self.situation.world.settings;
        let text = text.render(&self.situation).ok_or(Unusable::MissingValue)?;
        let text = if reply.exact {
            text.trim().into()
        } else {
            self.exchange.bot.persona.retype(text.trim())
        };
        lines::cut(
            &text,
            if reply.is_fact { MAX_LINE_COUNT } else { 1 },
            settings,
        )?;
        if has_hidden_character(&text) {
            return Err(Unusable::Hidden);
        }
        Ok(Line {
            text,
            quick_chat: None,
        })
    }

    fn phrase(&self, text: &Template, with: &[Template]) -> Result<Line, Unusable> {
        let book = self.situation.reference.book;
        let text = text.render(&self.situation).ok_or(Unusable::MissingValue)?;
        let phrase = book.find(&text).ok_or(Unusable::UnknownPhrase)?;
        let choices = with
            .iter()
            .map(|value| Some(value.value(&self.situation)?.into_choice()));
        let choices: Vec<_> = choices
            .collect::<Option<_>>()
            .ok_or(Unusable::MissingValue)?;
        let filler = Filler {
            book,
            speaker: self.exchange.bot,
        };
        let (text, encoded) = filler
            .say(phrase, &choices)
            .map_err(Unusable::UnfilledSlot)?;
        Ok(Line {
            text,
            quick_chat: Some(encoded),
        })
    }

    fn action(&self, request: &ActionTemplate) -> Result<PlannedAction, Unusable> {
        let action = self.plan(request)?;
        let is_sure = self.is_sure_enough_for(&request.action);
        is_sure.then_some(action).ok_or(Unusable::TooDoubtfulToAct)
    }

    /// Fills in an action's arguments, if the bot could take it now.
    pub fn plan(&self, request: &ActionTemplate) -> Result<PlannedAction, Unusable> {
        if self.situation.is_taken(&request.action, request.is_errand) {
            return Err(Unusable::Busy);
        } else if !self.situation.can(&request.action) {
            return Err(Unusable::UndeclaredAction);
        } else if request.is_errand && self.is_in_group && !self.is_asked_plainly() {
            return Err(Unusable::NotAskedPlainly);
        }
        let mut args = request.fixed.clone();
        for (key, template) in &request.computed {
            let value = template
                .value(&self.situation)
                .ok_or(Unusable::MissingValue)?;
            args.insert(key.clone(), value.into_fact());
        }
        let host = &self.situation.world.host;
        match args.get("place") {
            Some(Fact::Text(place)) if !host.can_reach(self.exchange.bot, place) => {
                Err(Unusable::UnreachablePlace)
            }
            _ => Ok(PlannedAction {
                name: request.action.clone(),
                args,
                is_errand: request.is_errand,
                cost: None,
            }),
        }
    }
}
