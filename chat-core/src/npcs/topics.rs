//! Descriptions, greetings and topics.

use smol_str::SmolStr;

use super::script::Topic;
use super::{Encounter, Npc};
use crate::language::matching::Words;

/// A guess at a topic must account for this share of a line.
const MIN_COVERAGE: f32 = 0.35;

/// How well a keyword fits a line. A greater value is a better fit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct KeywordFit {
    /// How much of the line it covers.
    length: usize,
    /// A keyword typed as it is beats one that needs a typo or another ending.
    is_exact: bool,
}

impl<'a> Encounter<'a> {
    pub(super) fn examine(&mut self, npc: &'a Npc) {
        self.answer_as(Some(npc), "examine");
        let character = self.script.character_of(npc);
        match self
            .render(&npc.description)
            .or_else(|| self.render(&character?.description))
        {
            Some(description) => self.say(description),
            None => self.tell_of("no_description", npc),
        }
        if let Some(character) = character {
            self.narrate(&character.relationship);
        }
    }

    /// Answers on the topic that the line asks about, or greets the player if the line is empty.
    pub(super) fn talk_about(&mut self, npc: &'a Npc, line: &[String]) {
        let topic = self
            .topic_in(npc, line)
            .or_else(|| self.guess_topic(npc, line));
        if let Some(topic) = topic.filter(|_| !npc.is_creature) {
            return self.speak_of(npc, topic);
        }
        let is_greeting = self.matcher.gist(line).is_empty();
        self.turn_to(npc);
        self.answer_as(Some(npc), if is_greeting { "greet" } else { "topic" });
        if npc.is_creature {
            return match self.render(&npc.talk_text) {
                Some(text) => self.say_aloud(npc, &text),
                None => self.tell_of("no_dialogue", npc),
            };
        }
        if is_greeting {
            self.greet(npc);
        } else {
            self.say_or_default(npc, None);
        }
        self.offer_topics(npc);
    }

    pub(super) fn speak_of(&mut self, npc: &'a Npc, topic: &Topic) {
        self.turn_to(npc);
        self.answer_as(Some(npc), "topic");
        if self.is_unlocked(npc, topic) {
            self.explain(npc, topic);
        } else {
            self.say_or_default(npc, self.render(&topic.locked_text));
        }
        self.offer_topics(npc);
    }

    /// Returns the topic with which the NPC's business starts: the first that moves the story on, and that no
    /// other leads to. Of several, one that the player can hear and has not yet heard comes first.
    pub(super) fn task_topic(&self, npc: &'a Npc) -> Option<&'a Topic> {
        let is_a_start = |topic: &&Topic| {
            let moves_on = !topic.leads_to.is_empty() || topic.sets_flag.is_some();
            (moves_on || npc.topics.len() == 1) && topic.ways_in.is_empty()
        };
        let starts = npc.topics.iter().filter(is_a_start);
        starts.min_by_key(|topic| {
            (
                !self.is_unlocked(npc, topic),
                self.has_heard(npc, &topic.id),
            )
        })
    }

    /// Returns the topic that says more: the first that is newly opened, or else the last that was heard.
    pub(super) fn next_topic(&self, npc: &'a Npc) -> Option<&'a Topic> {
        let is_heard = |topic: &&Topic| self.has_heard(npc, &topic.id);
        let is_new = |topic: &&Topic| {
            !topic.ways_in.is_empty() && !is_heard(topic) && self.is_unlocked(npc, topic)
        };
        let mut topics = npc.topics.iter();
        let next = topics.clone().find(is_new).or(topics.rfind(is_heard));
        next.or_else(|| self.task_topic(npc))
    }

    pub(super) fn offer_topics(&mut self, npc: &Npc) {
        for topic in &npc.topics {
            if self.is_unlocked(npc, topic) {
                self.offer(
                    &topic.id,
                    topic.id.replace('_', " "),
                    self.has_heard(npc, &topic.id),
                );
            }
        }
    }

    /// Answers a line that has no command in it, said to the NPC that the player is talking to.
    pub(super) fn go_on_with_topics(&mut self, npc: &'a Npc, line: &[String], is_addressed: bool) {
        let is_miss = self.asks_about_nothing(npc, line);
        if let Some(talk) = &mut self.talk {
            talk.has_missed = is_miss;
        }
        let is_goodbye = is_miss && self.matcher.is_command(line, "goodbye");
        let line = if self.matcher.is_command(line, "hello") {
            &[]
        } else {
            line
        };
        if is_goodbye {
            self.take_leave();
        } else if is_addressed && npc.has_interview() {
            self.interview(npc, line);
        } else {
            self.talk_about(npc, line);
        }
    }

    pub(super) fn asks_about_nothing(&self, npc: &'a Npc, line: &[String]) -> bool {
        self.topic_in(npc, line).is_none() && self.matcher.split(line, "about").is_none()
    }

    /// Returns the topic with the longest keyword in the line. In a tie, the first topic in the file wins.
    pub(super) fn topic_in(&self, npc: &'a Npc, line: &[String]) -> Option<&'a Topic> {
        let fit = |keyword: &Words| {
            let start = self.matcher.position(line, keyword)?;
            let typed = &line[start..][..keyword.len()];
            Some(KeywordFit {
                length: typed.join(" ").len(),
                is_exact: typed == keyword,
            })
        };
        let with_fit =
            |topic: &'a Topic| Some((topic.keywords.iter().filter_map(fit).max()?, topic));
        let fits = npc.topics.iter().rev().filter_map(with_fit);
        fits.max_by_key(|(fit, _)| *fit).map(|(_, topic)| topic)
    }

    /// Returns the unlocked topic that a line with no keyword in it is most likely after.
    fn guess_topic(&self, npc: &'a Npc, line: &[String]) -> Option<&'a Topic> {
        let unlocked = npc
            .topics
            .iter()
            .filter(|topic| self.is_unlocked(npc, topic));
        let with_texts = unlocked.map(|topic| {
            let text = self.render(&topic.text).unwrap_or_default();
            (topic, &topic.keywords[..], text)
        });
        let wordings = &self.script.wordings;
        let best = wordings.guess(line, with_texts, MIN_COVERAGE, self.matcher.lexicon);
        best.first().copied()
    }

    /// Greets the player. The flag is set after the greeting is chosen, so that a first meeting can have its
    /// own greeting.
    fn greet(&mut self, npc: &Npc) {
        self.say_or_default(npc, self.render(&npc.greeting));
        if let Some(flag) = &npc.greeting_flag {
            self.set_flag(flag);
        }
    }

    fn explain(&mut self, npc: &Npc, topic: &Topic) {
        let next_topics = topic.leads_to.iter().filter_map(|id| npc.topic(id));
        let opened = next_topics.filter(|next| !self.is_led_to(npc, next));
        let opened: Vec<_> = opened.map(|next| next.id.replace('_', " ")).collect();
        self.say_or_default(npc, self.render(&topic.text));
        self.dealings_mut(npc).heard_topics.insert(topic.id.clone());
        if !opened.is_empty() {
            self.line
                .prompt
                .push(self.message("topics_opened", &[("topics", &opened.join(", "))]));
        }
        if let Some(flag) = &topic.sets_flag {
            self.set_flag(flag);
        }
    }

    fn say_or_default(&mut self, npc: &Npc, text: Option<String>) {
        match text.or_else(|| self.render(&npc.default)) {
            Some(text) => self.say_aloud(npc, &text),
            None => self.tell_of("no_dialogue", npc),
        }
    }

    fn is_unlocked(&self, npc: &Npc, topic: &Topic) -> bool {
        self.is_led_to(npc, topic) && self.holds(&topic.lock.conditions)
    }

    fn is_led_to(&self, npc: &Npc, topic: &Topic) -> bool {
        let needs_no_way_in = topic.ways_in.is_empty() && topic.opened_by.is_none();
        needs_no_way_in
            || topic.ways_in.iter().any(|way| self.has_heard(npc, way))
            || topic
                .opened_by
                .as_ref()
                .is_some_and(|flag| self.has_flag(flag))
    }

    fn has_heard(&self, npc: &Npc, topic: &SmolStr) -> bool {
        self.dealings(npc)
            .is_some_and(|past| past.heard_topics.contains(topic))
    }
}
