//! Works out every line of a script for the bots that have its roles.

use std::collections::VecDeque;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use smol_str::SmolStr;

use super::occasion::Occasion;
use super::{Addressee, Script, ScriptLine, Subject};
use crate::bots::Bots;
use crate::bots::draw::Draw;
use crate::bots::impressions::Impressions;
use crate::bots::thinking::{persona_towards, resume};
use crate::bots::wording::{Drawn, Wording};
use crate::language::Utterance;
use crate::language::tagger::Tag;
use crate::message::{Fact, Trace, TracedCandidate, TracedReply};
use crate::routing::{Reason, tags_in};
use crate::rules::{Addressed, Condition, Exchange, Situation};
use crate::world::conversation::{Answer, Conversation, named_in};
use crate::world::pacing::{self, NearbyLines, Spoken};
use crate::world::performance::PlannedLine;
use crate::world::roster::Actor;

/// A bot reads the last line for this many beats before it starts to type.
const READING_BEATS: std::ops::RangeInclusive<u32> = 3..=7;

pub(super) struct Composed {
    pub script: SmolStr,
    pub lines: VecDeque<PlannedLine>,
    /// The marks that each listening `Ear` records besides the lines, such as the script's name.
    pub marks: Vec<Spoken>,
    pub traces: Vec<Trace>,
}

struct Composer<'a> {
    bots: Bots<'a>,
    script: &'a Script,
    /// The bot that plays each role, indexed by role number.
    cast: &'a [&'a Actor],
    occasion: &'a Occasion<'a>,
    /// An utterance with no words, whose entities are what the script is about.
    subjects: Utterance,
    said: Vec<&'a ScriptLine>,
    composed: Composed,
}

/// Who says a line, and to whom.
#[derive(Clone, Copy)]
struct Parties<'a> {
    bot: &'a Actor,
    addressee: Option<&'a Actor>,
}

impl Bots<'_> {
    /// Works out the script's lines for a cast. Returns `None` if the script does not fit these bots.
    pub(super) fn compose(
        self,
        script: &Script,
        cast: &[&Actor],
        occasion: &Occasion,
        random: &mut ChaCha8Rng,
    ) -> Option<Composed> {
        let mut composer = Composer {
            bots: self,
            script,
            cast,
            occasion,
            subjects: Utterance::default(),
            said: Vec::new(),
            composed: Composed {
                script: script.name.clone(),
                lines: VecDeque::new(),
                marks: Vec::new(),
                traces: Vec::new(),
            },
        };
        composer.find_subjects(random)?;
        let mut turn_count = 0;
        for alternatives in script.lines.chunk_by(|a, b| a.role == b.role) {
            turn_count += 1;
            if !alternatives
                .iter()
                .any(|line| composer.add(line, random).is_some())
            {
                break;
            }
        }
        let lines = &composer.composed.lines;
        let is_cut_short = lines.len() < turn_count;
        let is_left_hanging = lines.len() == 1 || lines.back()?.answer.line.is_question();
        (!(is_cut_short && is_left_hanging)).then_some(composer.composed)
    }
}

impl<'a> Composer<'a> {
    /// Draws the script's subjects. Returns `None` if one is missing, or if the script's conditions do not
    /// hold.
    fn find_subjects(&mut self, random: &mut ChaCha8Rng) -> Option<()> {
        let entities = self.bots.reference.entities();
        let parties = self.parties(self.script.lines.first()?);
        if let Some(args) = self.occasion.event {
            self.subjects.line.tags = tags_in(args, entities);
        }
        for subject in &self.script.about {
            let id = self.see(parties, |situation, _| {
                draw_subject(subject, situation, random)
            })?;
            self.subjects
                .line
                .tags
                .insert(0, Tag::unspoken(&subject.kind, &id));
        }
        let conditions = &self.script.conditions;
        let fits = self.see(parties, |situation, _| {
            Condition::all_hold(conditions, &situation)
        });
        fits.then_some(())
    }

    /// Adds a line to the composed script. Returns `None` if the line does not fit.
    fn add(&mut self, line: &'a ScriptLine, random: &mut ChaCha8Rng) -> Option<()> {
        if line.after.is_some() && !self.said.iter().any(|said| said.name == line.after) {
            return None;
        }
        let world = self.occasion.world;
        let parties = self.parties(line);
        let mut candidates = world.settings.trace_chatter.then(Vec::new);
        let (answer, emote) = self.see(parties, |situation, exchange| {
            self.draw(line, situation, exchange, candidates.as_mut(), random)
        })?;
        let due = match self.composed.lines.back() {
            Some(last) => last.due.saturating_add(pacing::delay(
                &answer.line,
                random.random_range(READING_BEATS),
                &world.settings,
            )),
            None => world
                .tick
                .saturating_add(pacing::delay(&answer.line, 1, &world.settings)),
        };
        let planned = PlannedLine {
            bot: parties.bot.this_visit(),
            addressee: parties.addressee.map(Actor::this_visit),
            answer,
            emote: emote.filter(|_| self.occasion.stage.forum.is_nearby()),
            due,
        };
        let trace = candidates.map(|candidates| self.trace(&planned, candidates));
        self.composed.traces.extend(trace);
        self.composed.lines.push_back(planned);
        self.said.push(line);
        Some(())
    }

    fn parties(&self, line: &ScriptLine) -> Parties<'a> {
        let last_speaker = self.said.last().map(|last| Addressee::Role(last.role));
        Parties {
            bot: self.cast[line.role],
            addressee: line.to.or(last_speaker).map(|addressee| match addressee {
                Addressee::Role(role) => self.cast[role],
                Addressee::Player => self.occasion.listener,
            }),
        }
    }

    /// Calls `look` with the situation as the speaker of a line sees it.
    fn see<Seen>(&self, parties: Parties, look: impl FnOnce(Situation, &Exchange) -> Seen) -> Seen {
        let Occasion {
            world, listener, ..
        } = *self.occasion;
        let bot = parties.bot;
        let other = parties
            .addressee
            .or(self.cast.get(1).copied())
            .unwrap_or(listener);
        let forum = &self.occasion.stage.forum;
        let conversation = match parties.addressee {
            Some(player) if !player.is_bot() => resume(bot, player, forum, world),
            _ => Conversation::default(),
        };
        let exchange = Exchange {
            bot,
            persona: persona_towards(other, bot, &conversation, forum, world),
            forum,
            addressed: Addressed::Nearby,
            conversation: &conversation,
            utterance: &self.subjects,
            intent: &self.script.name,
            phrase: None,
            event: self.occasion.event,
            bargain: None,
            roll: self.occasion.roll,
        };
        let situation = Situation {
            channel: self.occasion.stage.channel.as_deref(),
            exchange: Some(&exchange),
            ..Situation::new(self.bots.reference, world, other)
        };
        look(situation, &exchange)
    }

    /// Draws one of the line's wordings, and returns it with its emote.
    fn draw(
        &self,
        line: &ScriptLine,
        situation: Situation,
        exchange: &Exchange,
        candidates: Option<&mut Vec<TracedCandidate>>,
        random: &mut ChaCha8Rng,
    ) -> Option<(Answer, Option<SmolStr>)> {
        let world = self.occasion.world;
        let mut draw = Draw {
            wording: Wording {
                situation,
                exchange,
                habits: world
                    .outbox
                    .pacing
                    .habits(&exchange.bot.id, world.tick, &world.settings),
                is_in_group: false,
                is_echo: false,
                is_call: false,
            },
            nearby_lines: &self.heard_so_far(),
            must_be_fresh: self.said.is_empty(),
            random,
            impressions: &mut Impressions::default(),
            candidates,
        };
        let Drawn::Line(mut chosen) = draw.among_responders(&line.wordings)? else {
            return None;
        };
        let mut topics = self.bots.topics_of(&chosen.line.text, exchange);
        topics.extend(named_in(&self.subjects.line));
        let emote = chosen.emote.take();
        let intents = &self.bots.reference.language.intents;
        let answer = chosen.into_answer(self.script.name.clone(), &self.script.name, intents);
        Some((Answer { topics, ..answer }, emote))
    }

    fn heard_so_far(&self) -> NearbyLines {
        let mut heard = self.occasion.heard.clone();
        let lines = self.composed.lines.iter();
        heard.avoid(lines.map(|line| Spoken::new(&line.answer.line.text, line.due)));
        heard
    }

    fn trace(&self, line: &PlannedLine, candidates: Vec<TracedCandidate>) -> Trace {
        let from = line.bot.id.to_string();
        let subjects = self.subjects.line.tags.iter();
        Trace {
            text: line.answer.line.text.clone(),
            intent: self.script.name.to_string(),
            context: subjects
                .map(|tag| format!("the script is about {}={}", tag.kind, tag.id))
                .collect(),
            bot: Some(from.clone()),
            reason: Reason::SpeaksFirst.to_string(),
            candidates,
            due: Some(line.due),
            channel: self.occasion.stage.channel.clone(),
            replies: vec![TracedReply {
                from: from.clone(),
                tick: line.due,
            }],
            from,
            ..Trace::default()
        }
    }
}

/// Picks an entity for a subject, and returns its id.
fn draw_subject(
    subject: &Subject,
    situation: Situation,
    random: &mut ChaCha8Rng,
) -> Option<SmolStr> {
    let entities = situation.reference.entities();
    let Some(value) = &subject.value else {
        return Some(
            entities
                .kind(&subject.kind)?
                .entities
                .choose(random)?
                .id
                .clone(),
        );
    };
    let name = match value.value(&situation)?.into_fact() {
        Fact::Text(name) => name,
        Fact::List(names) => names.choose(random)?.clone(),
        Fact::Integer(number) => number.to_string(),
        Fact::Flag(_) | Fact::Number(_) => return None,
    };
    Some(entities.id_for(&subject.kind, &name))
}
