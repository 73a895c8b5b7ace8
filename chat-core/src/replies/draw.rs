//! Gathers the replies on offer, and draws one that the bot can really say.

use std::borrow::Cow;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use smol_str::SmolStr;

use super::{Context, Deed, Kind, Reply, Request, Responders, Situation, Template};
use crate::conversation::Line;
use crate::message::{Fact, TracedCandidate};
use crate::pack::Origin;
use crate::quick_chat::{Filler, Phrase};
use crate::settings::Speech;

/// What the bot has lately said and heard said, which limits what it may say now.
pub(crate) struct Voice<'a> {
    pub has_typed: bool,
    /// It has claimed that it cannot type.
    pub has_excused: bool,
    /// When this line was last said by the bot or near it.
    pub last_said: &'a dyn Fn(&str) -> Option<u64>,
}

pub(crate) enum Outcome {
    Say(Chosen),
    Silence,
}

pub(crate) struct Chosen {
    pub line: Line,
    pub is_excuse: bool,
    pub question: Option<SmolStr>,
    pub follow_up: Option<SmolStr>,
    pub deed: Option<Deed>,
}

pub(crate) struct Draw<'a> {
    pub situation: Situation<'a>,
    pub voice: Voice<'a>,
    pub random: &'a mut ChaCha8Rng,
    pub trace: Option<&'a mut Vec<TracedCandidate>>,
}

type Unusable = Cow<'static, str>;

impl Draw<'_> {
    /// Draws from rules and handlers. `None` means that nothing on offer was usable.
    pub fn among_responders(&mut self, responders: &Responders) -> Option<Outcome> {
        let mut context = Context {
            situation: self.situation,
            replies: Vec::new(),
        };
        for handler in &responders.handlers {
            handler(&mut context);
        }
        let mut replies = Vec::with_capacity(64);
        for rule in &responders.rules {
            if rule
                .conditions
                .iter()
                .all(|condition| condition.holds(&self.situation))
            {
                replies.extend(&rule.replies);
            }
        }
        replies.extend(&context.replies);
        self.among(&replies)
    }

    /// Draws from the replies that the book suggests, but never one that would promise something.
    pub fn among_suggestions(&mut self, phrase: &Phrase) -> Option<Outcome> {
        let origin = Origin {
            file: format!("the replies to phrase {}", phrase.id).into(),
            line: 0,
        };
        let suggested = phrase.replies.iter().filter(|id| {
            self.situation
                .book
                .get(**id)
                .is_some_and(|reply| !reply.agrees)
        });
        let replies: Vec<_> = suggested
            .map(|id| {
                Reply::new(
                    Kind::Phrase(Template::literal(id.to_string())),
                    origin.clone(),
                )
            })
            .collect();
        self.among(&replies.iter().collect::<Vec<_>>())
    }

    fn among(&mut self, replies: &[&Reply]) -> Option<Outcome> {
        let winner = self.pick(replies);
        if self.trace.is_some() {
            let chosen = winner.as_ref().map(|(index, _)| *index);
            let traced = replies
                .iter()
                .enumerate()
                .map(|(index, reply)| self.traced(reply, chosen == Some(index)));
            let traced: Vec<_> = traced.collect();
            self.trace.as_mut()?.extend(traced);
        }
        winner.map(|(_, outcome)| outcome)
    }

    /// Replies are only worked out once drawn, as most never are.
    fn pick(&mut self, replies: &[&Reply]) -> Option<(usize, Outcome)> {
        let mut left: Vec<_> = replies
            .iter()
            .map(|reply| self.weight(reply))
            .enumerate()
            .collect();
        left.retain(|(_, weight)| *weight > 0.0);
        while let Some(priority) = left.iter().map(|(index, _)| replies[*index].priority).max() {
            let mut tier: Vec<_> = left
                .extract_if(.., |(index, _)| replies[*index].priority == priority)
                .collect();
            let mut least_recent: Option<(u64, usize, Chosen)> = None;
            while let Some(index) = take_by_weight(&mut tier, self.random) {
                match self.work_out(replies[index]) {
                    Ok(Outcome::Say(chosen)) if !matches!(replies[index].kind, Kind::Repeat) => {
                        let Some(tick) = (self.voice.last_said)(&chosen.line.text) else {
                            return Some((index, Outcome::Say(chosen)));
                        };
                        if least_recent
                            .as_ref()
                            .is_none_or(|(oldest, ..)| tick < *oldest)
                        {
                            least_recent = Some((tick, index, chosen));
                        }
                    }
                    // The bot has already chosen to speak, and is only looking for fresher words.
                    Ok(Outcome::Silence) if least_recent.is_some() => {}
                    Ok(outcome) => return Some((index, outcome)),
                    Err(_) => {}
                }
            }
            if let Some((_, index, chosen)) = least_recent {
                return Some((index, Outcome::Say(chosen)));
            }
        }
        None
    }

    fn weight(&self, reply: &Reply) -> f32 {
        let Situation {
            bot,
            settings,
            book,
            ..
        } = self.situation;
        let means = match (&reply.kind, settings.speech) {
            (Kind::Typed(_), Speech::QuickChat) | (Kind::Phrase(_), Speech::Typed) => 0.0,
            (Kind::Typed(_), Speech::Mixed) if !book.is_empty() => 2.0 * bot.persona.typing,
            _ => 1.0,
        };
        reply.weight.clamp(0.0, 1e9) * bot.persona.liking_for(reply.style) * means
    }

    fn work_out(&self, reply: &Reply) -> Result<Outcome, Unusable> {
        let deed = reply
            .request
            .as_ref()
            .map(|request| self.deed(request))
            .transpose()?;
        let line = match &reply.kind {
            Kind::Silence => return Ok(Outcome::Silence),
            Kind::Repeat => {
                let line = self.situation.conversation.last_line.clone();
                line.filter(|line| self.can_repeat(line))
                    .ok_or("there is nothing to repeat")?
            }
            Kind::Typed(text) => self.typed(text, reply.exact)?,
            Kind::Phrase(text) => self.phrase(text, &reply.with)?,
        };
        let phrase = line
            .quick_chat
            .as_ref()
            .and_then(|encoded| self.situation.book.get(encoded.phrase));
        let is_excuse = phrase.is_some_and(|phrase| phrase.excuse);
        if is_excuse && self.voice.has_typed {
            return Err("the bot has been seen to type".into());
        } else if line.quick_chat.is_none() && self.voice.has_excused {
            return Err("the bot has said that it cannot type".into());
        }
        let question = reply.question.clone();
        let follow_up = reply.follow_up.clone();
        Ok(Outcome::Say(Chosen {
            line,
            is_excuse,
            question,
            follow_up,
            deed,
        }))
    }

    /// The settings or the book may have changed since the line was said.
    fn can_repeat(&self, line: &Line) -> bool {
        let barred = if line.quick_chat.is_some() {
            Speech::Typed
        } else {
            Speech::QuickChat
        };
        self.situation.settings.speech != barred
            && self.situation.book.can_decode(line.quick_chat.as_ref())
    }

    fn typed(&self, text: &Template, exact: bool) -> Result<Line, Unusable> {
        let Situation { bot, settings, .. } = self.situation;
        let text = text.render(&self.situation).ok_or("a value is missing")?;
        let text = if exact {
            text.trim().into()
        } else {
            bot.persona.retype(text.trim())
        };
        if text
            .chars()
            .next()
            .is_none_or(|first| settings.command_prefixes.contains(first))
        {
            Err("it is empty or starts with a command prefix".into())
        } else if text.chars().count() > settings.max_chat_length || text.contains(char::is_control)
        {
            Err("it is too long or is not one line".into())
        } else {
            Ok(Line {
                text,
                quick_chat: None,
            })
        }
    }

    fn phrase(&self, text: &Template, with: &[Template]) -> Result<Line, Unusable> {
        let Situation { book, bot, .. } = self.situation;
        let text = text.render(&self.situation).ok_or("a value is missing")?;
        let phrase = book.find(&text).ok_or("the book has no such phrase")?;
        let choices = with
            .iter()
            .map(|value| Some(value.value(&self.situation)?.into_choice()));
        let choices = choices
            .collect::<Option<Vec<_>>>()
            .ok_or("a value is missing")?;
        let (text, encoded) = Filler { book, speaker: bot }.say(phrase, &choices)?;
        Ok(Line {
            text,
            quick_chat: Some(encoded),
        })
    }

    fn deed(&self, request: &Request) -> Result<Deed, Unusable> {
        if !self.situation.can(&request.action) {
            return Err("the host has not declared its action".into());
        }
        let mut args = request.fixed.clone();
        for (key, value) in &request.computed {
            args.insert(
                key.clone(),
                value
                    .value(&self.situation)
                    .ok_or("a value is missing")?
                    .into_fact(),
            );
        }
        match args.get("place") {
            Some(Fact::Text(place)) if !self.situation.can_reach(place) => {
                Err("the bot cannot get there".into())
            }
            _ => Ok(Deed {
                action: request.action.clone(),
                args,
            }),
        }
    }

    fn traced(&self, reply: &Reply, chosen: bool) -> TracedCandidate {
        let written = match &reply.kind {
            Kind::Phrase(text) | Kind::Typed(text) => text.text.clone(),
            Kind::Repeat | Kind::Silence => String::new(),
        };
        let (text, quick_chat, unusable) = match self.work_out(reply) {
            Ok(Outcome::Say(Chosen { line, .. })) => (line.text, line.quick_chat, None),
            Ok(Outcome::Silence) => (written, None, None),
            Err(cause) => (written, None, Some(cause.into())),
        };
        let weight = self.weight(reply);
        let source = reply.origin.to_string();
        let rule = reply.rule.as_ref().map(ToString::to_string);
        TracedCandidate {
            rule,
            text,
            quick_chat,
            weight,
            priority: reply.priority,
            source,
            unusable,
            chosen,
        }
    }
}

fn take_by_weight(tier: &mut Vec<(usize, f32)>, random: &mut ChaCha8Rng) -> Option<usize> {
    let last = tier.len().checked_sub(1)?;
    let mut roll = random.random::<f32>() * tier.iter().map(|(_, weight)| weight).sum::<f32>();
    let position = tier.iter().position(|(_, weight)| {
        roll -= weight;
        roll < 0.0
    });
    Some(tier.swap_remove(position.unwrap_or(last)).0)
}
