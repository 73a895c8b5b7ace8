//! Greetings, topics and trades.

use smol_str::SmolStr;

use super::{Encounter, Npc};
use crate::entities::ITEM;
use crate::message::Fact;
use crate::pack::npc_files::{Id, Topic};

impl<'a> Encounter<'a, '_> {
    pub(super) fn examine(&mut self, npc: &'a Npc) {
        self.answer_as(Some(npc), "examine");
        let character = self
            .script
            .character_of(npc)
            .map(|(_, character)| character);
        match npc
            .description
            .as_ref()
            .or(character.and_then(|character| character.description.as_ref()))
        {
            Some(description) => self.say(description),
            None => self.tell_of("no_description", npc),
        }
        if let Some(text) = character.and_then(|character| character.relationship.as_ref()) {
            self.say(text);
        }
    }

    /// Greets if the line is empty.
    pub(super) fn talk_about(&mut self, npc: &'a Npc, line: &[String]) {
        let dialogue = &npc.dialogue;
        let line = if self.matcher.gist(line).is_empty() && self.topic_in(npc, line).is_none() {
            &[]
        } else {
            line
        };
        self.turn_to(npc);
        self.answer_as(Some(npc), if line.is_empty() { "greet" } else { "topic" });
        let text = match self.topic_in(npc, line) {
            _ if npc.creature => None,
            Some((id, topic)) if self.is_unlocked(npc, id, topic) => {
                return self.explain(npc, id, topic);
            }
            Some((_, topic)) => topic.locked_text.as_ref().or(dialogue.default.as_ref()),
            None if line.is_empty() => {
                if let Some(flag) = &dialogue.sets_flag {
                    self.set_flag(flag);
                }
                dialogue.greeting.as_ref().or(dialogue.default.as_ref())
            }
            None => dialogue.default.as_ref(),
        };
        match text {
            Some(text) => self.say_aloud(npc, text),
            None => self.tell_of("no_dialogue", npc),
        }
        self.offer_topics(npc);
    }

    /// After two lines running that ask about nothing, the player is taken to have turned to someone else.
    pub(super) fn continue_topics(&mut self, line: &[String], is_addressed: bool) -> bool {
        let Some(npc) = self.partner() else {
            return false;
        };
        let is_greeting = self.matcher.is_command(line, "hello") || line.is_empty();
        let is_miss =
            self.topic_in(npc, line).is_none() && self.matcher.split(line, "about").is_none();
        let has_missed = self
            .talk
            .as_mut()
            .is_some_and(|talk| std::mem::replace(&mut talk.has_missed, is_miss));
        if is_miss && self.matcher.is_command(line, "goodbye") {
            self.take_leave();
        } else if is_addressed && npc.has_interview() {
            self.interview(npc, if is_greeting { &[] } else { line });
        } else if is_addressed || !is_miss || (!has_missed && npc.dialogue.default.is_some()) {
            self.talk_about(npc, if is_greeting { &[] } else { line });
        } else {
            return false;
        }
        true
    }

    /// The topic with the longest keyword in the line, then the first in its file.
    pub(super) fn topic_in(&self, npc: &'a Npc, line: &[String]) -> Option<(&'a Id, &'a Topic)> {
        let fit = |keyword: &str| {
            let words = self.matcher.words(keyword);
            let start = self.matcher.position(line, &words)?;
            // A keyword typed as it is beats one of the same length that needs a typo.
            Some((words.join(" ").len(), line[start..].starts_with(&words)))
        };
        let fits = npc.dialogue.topics.iter().rev().filter_map(|(id, topic)| {
            let keywords = topic
                .get_ref()
                .keywords
                .0
                .iter()
                .map(String::as_str)
                .chain([id.as_str()]);
            Some((keywords.filter_map(fit).max()?, (id, topic.get_ref())))
        });
        fits.max_by_key(|(fit, _)| *fit).map(|(_, topic)| topic)
    }

    pub(super) fn give(&mut self, npc: &'a Npc, line: &[String]) {
        self.answer_as(Some(npc), "give");
        if self.matcher.gist(line).is_empty() {
            return self.tell_of("give_what", npc);
        }
        let wanted = npc
            .accepts_item
            .as_ref()
            .map(|item| self.matcher.lexicon.entities.id_for(ITEM, item));
        let carried = self
            .player
            .items
            .keys()
            .filter(|item| self.carried(item).is_some());
        let offered = self.matcher.best(
            line,
            carried
                .map(|item| (item, self.item_wordings(item)))
                .filter(|(_, wordings)| self.matcher.names_only(line, wordings)),
        );
        let count = self.dealings(npc).map_or(0, |past| past.trade_count);
        let Some(item) = wanted.filter(|item| offered.contains(&item) && !(npc.once && count > 0))
        else {
            return self.tell_of(
                if offered.is_empty() {
                    "item_missing"
                } else {
                    "item_refused"
                },
                npc,
            );
        };
        match &npc.accept_message {
            Some(text) => self.say(text),
            None => self.tell(
                "item_accepted",
                &[("npc", npc.name()), ("item", &self.item_name(&item))],
            ),
        }
        if let Some(gift) = &npc.gives_item {
            self.tell("item_received", &[("item", &self.item_name(gift))]);
        }
        let gift = npc
            .gives_item
            .as_ref()
            .map(|gift| ("give".into(), Fact::from(gift.as_str())));
        let args = [("take".into(), item.as_str().into())]
            .into_iter()
            .chain(gift)
            .collect();
        self.dealings_mut(npc).trade_count = count.saturating_add(1);
        self.act(
            Some(npc),
            "trade",
            args,
            Some(&format!("{}/trade/{}", npc.key, count.saturating_add(1))),
        );
        if let Some(flag) = &npc.sets_flag {
            self.set_flag(flag);
        }
        self.taken_item = Some(item);
    }

    fn explain(&mut self, npc: &'a Npc, id: &Id, topic: &Topic) {
        let is_new =
            |next: &&Id| npc.dialogue.topics.contains_key(*next) && !self.is_led_to(npc, next);
        let opened: Vec<_> = topic
            .leads_to
            .iter()
            .filter(is_new)
            .map(|next| next.replace('_', " "))
            .collect();
        self.dealings_mut(npc).heard_topics.insert(id.0.clone());
        self.say_aloud(npc, &topic.text);
        if !opened.is_empty() {
            self.prompt.push(
                self.script
                    .message("topics_opened", &[("topics", &opened.join(", "))]),
            );
        }
        if let Some(flag) = &topic.sets_flag {
            self.set_flag(flag);
        }
        self.offer_topics(npc);
    }

    fn offer_topics(&mut self, npc: &Npc) {
        if npc.creature {
            return;
        }
        for (id, topic) in &npc.dialogue.topics {
            if self.is_unlocked(npc, id, topic.get_ref()) {
                self.offer(id.as_str(), id.replace('_', " "), self.has_heard(npc, id));
            }
        }
    }

    fn is_unlocked(&self, npc: &Npc, id: &Id, topic: &Topic) -> bool {
        self.is_led_to(npc, id)
            && topic
                .requires_flag
                .as_ref()
                .is_none_or(|flag| self.has_flag(flag))
            && topic
                .requires_item
                .as_ref()
                .is_none_or(|item| self.carried(item).is_some())
    }

    fn is_led_to(&self, npc: &Npc, id: &Id) -> bool {
        let mut ways_in = npc
            .dialogue
            .topics
            .iter()
            .filter(|(_, topic)| topic.get_ref().leads_to.contains(id))
            .peekable();
        ways_in.peek().is_none() || ways_in.any(|(way, _)| self.has_heard(npc, way))
    }

    fn has_heard(&self, npc: &Npc, topic: &SmolStr) -> bool {
        self.dealings(npc)
            .is_some_and(|past| past.heard_topics.contains(topic))
    }

    fn item_wordings(&self, item: &str) -> Vec<Vec<String>> {
        let known = self
            .matcher
            .lexicon
            .entities
            .find(ITEM, item)
            .into_iter()
            .flat_map(|entity| entity.names());
        known
            .chain([item])
            .map(|name| self.matcher.words(name))
            .collect()
    }

    fn item_name(&self, item: &str) -> String {
        self.matcher
            .lexicon
            .entities
            .find(ITEM, item)
            .map_or_else(|| item.replace('_', " "), |entity| entity.name().into())
    }
}
