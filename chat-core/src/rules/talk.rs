//! The values that come from a bot's exchange with a player: the line, the conversation and their shared
//! history.

use super::path::{Plain, Scope};
use super::value::{Value, fraction, number};
use super::{Addressed, Exchange, Situation, tastes};
use crate::language::entities::{FIRST_NAME, LOCATION};
use crate::language::tagger::Tag;
use crate::message::Fact;
use crate::message::settings::Speech;
use crate::world::conversation::PastTurn;

impl<'a> Situation<'a> {
    pub(super) fn exchange_value(
        &self,
        exchange: &'a Exchange<'a>,
        plain: Plain,
    ) -> Option<Value<'a>> {
        let Exchange {
            bot,
            conversation,
            utterance,
            ..
        } = *exchange;
        let language = self.reference.language;
        let (errands, groups) = (&self.world.memory.errands, &self.world.memory.groups);
        let answers = || {
            let by_bot = conversation.turns().iter().filter(|turn| turn.is_by_bot());
            by_bot.map(PastTurn::intent)
        };
        let journey = || {
            let start = self.speaker.tile.or(bot.tile);
            start.zip(self.entity(Scope::SaidOrTopic, LOCATION)?.tile)
        };
        Some(match plain {
            Plain::Direction => journey().and_then(|(from, to)| self.direction(from, to))?,
            Plain::Distance => journey().map(|(from, to)| number(from.distance(to).round()))?,
            Plain::Chance => number(exchange.chance()),
            Plain::Intent => Value::text(exchange.intent),
            Plain::Confidence => fraction(utterance.confidence()),
            Plain::Phrase => number(exchange.phrase?),
            Plain::Addressed => Value::text(match exchange.addressed {
                Addressed::ByName => "name",
                Addressed::AsPartner => "partner",
                Addressed::Nearby => "nearby",
            }),
            Plain::Unfamiliar => Value::Flag(language.lexicon.has_unfamiliar_word(&utterance.line)),
            Plain::NearAnswer => Value::Flag(utterance.is_near_answer),
            Plain::Form => Value::text(utterance.form()),
            Plain::Feeling => Value::text(utterance.feeling()),
            Plain::Question => Value::Flag(utterance.form.is_question),
            Plain::Negated => Value::Flag(utterance.meaning.is_negated),
            Plain::Harmless => Value::Flag(utterance.is_harmless()),
            Plain::WordCount => number(utterance.line.words().count() as u32),
            Plain::Sum => number(language.lexicon.grammar.sum(&utterance.line)?),
            Plain::Actions => {
                let declared = self.world.host.actions.iter();
                Value::List(declared.filter(|name| self.can(name)).cloned().collect())
            }
            Plain::Busy => Value::Flag(errands.is_busy(&bot.id, &self.speaker.id)),
            Plain::InGroup => Value::Flag(
                groups.of(&bot.id).is_some() || bot.fact("in_group") == Some(&Fact::Flag(true)),
            ),
            Plain::Grouped => Value::Flag(groups.between(&bot.id, &self.speaker.id).is_some()),
            Plain::LevelGap => {
                number(f64::from(bot.combat_level?) - f64::from(self.speaker.combat_level?))
            }
            Plain::CanReach => {
                let place = self.id(Scope::SaidOrTopic, LOCATION)?;
                Value::Flag(self.world.host.can_reach(bot, &place.into()))
            }
            Plain::CanType => Value::Flag(match self.world.settings.speech {
                Speech::Mixed => bot.persona.typing > 0.0 || self.reference.book.is_empty(),
                speech => speech == Speech::Typed,
            }),
            Plain::Liking => number(tastes::liking(bot, self.it(Scope::SaidOrTopic)?.1)),
            Plain::Preferred => {
                let liking = |tag: &Tag| tastes::liking(bot, &tag.id);
                let mut things = utterance.line.things();
                let (first, second) = (things.next()?, things.next()?);
                let better = if liking(first) >= liking(second) {
                    first
                } else {
                    second
                };
                self.thing(&better.kind, &better.id)
            }
            Plain::AdmitBot => Value::Flag(self.world.settings.admit_bot),
            Plain::ActionThreshold => fraction(self.world.settings.action_threshold),
            Plain::Chatter => fraction(self.world.settings.chatter),
            Plain::MaxChatLength => number(self.world.settings.max_chat_length as u32),
            Plain::Sessions => number(conversation.sessions()),
            Plain::Turns => number(conversation.turns().len() as u32),
            Plain::Answered => {
                let alike = answers().filter(|intent| *intent == exchange.intent);
                number(alike.count() as u32)
            }
            Plain::LastIntent => Value::text(answers().next_back()?),
            Plain::Gist => {
                let mut heard = conversation.turns().iter().filter(|turn| !turn.is_by_bot());
                let last = heard.rfind(|turn| turn.intent() != exchange.intent)?;
                Value::Name(language.intents.get(last.intent()).gist.as_ref()?)
            }
            Plain::Asked => Value::Flag(conversation.has_asked()),
            Plain::Expects => {
                let expected = conversation.next.opening.expects.iter();
                Value::List(expected.map(ToString::to_string).collect())
            }
            Plain::Errand => Value::text(&errands.between(&bot.id, &self.speaker.id)?.action),
            Plain::Misses => number(conversation.miss_count),
            Plain::Theme => Value::text(utterance.theme()),
            Plain::Channels => Value::List(bot.channels().map(String::from).collect()),
            Plain::RecentEvent => {
                let (event, tick) = bot.last_event.as_ref()?;
                let settings = &self.world.settings;
                let age = self.world.tick.saturating_sub(*tick);
                (age < settings.ticks(settings.session_gap_ms)).then(|| Value::text(event))?
            }
            Plain::Grave => Value::Flag(conversation.is_grave),
            Plain::Regard => number(
                self.acquaintance()
                    .map_or(0, |known| known.regard(exchange.forum)),
            ),
            Plain::Annoyance => number(conversation.annoyance()),
            Plain::Trade(part) => self.trade_value(part)?,
            Plain::Warned => Value::Flag(conversation.warned),
        })
    }

    /// The type and id of the thing that is being talked of.
    pub(super) fn it(&self, scope: Scope) -> Option<(&'a str, &'a str)> {
        let exchange = self.exchange?;
        let things = exchange.utterance.line.things();
        let things = things.filter(|tag| tag.kind != FIRST_NAME && scope != Scope::Topic);
        if let Some(tag) = things.min_by_key(|tag| tag.is_passed_over) {
            return Some((&tag.kind, &tag.id));
        }
        let kinds = self.reference.entities().kind_names();
        let topic = exchange.conversation.topics.likeliest(kinds);
        let (kind, id) = topic.filter(|_| scope != Scope::Said)?;
        Some((kind, id))
    }

    /// Returns the entity as a value, or its id as text, since the host may know a skill or an item that no
    /// pack does.
    pub fn thing(&self, kind: &str, id: &'a str) -> Value<'a> {
        let entity = self.reference.entities().find(kind, id);
        entity.map_or(Value::text(id), Value::Entity)
    }
}
