//! Walks a conversation tree.

use smol_str::SmolStr;

use super::menu::{PAGE_LENGTH, mark};
use super::words::Words;
use super::{Encounter, MAX_DEPTH, Npc, START};
use crate::pack::npc_files::Question;
use crate::text::{fold, words};

const INTENT: &str = "interview";

impl<'a> Encounter<'a, '_> {
    /// Starts or restarts an interview. `line` may already hold a question.
    pub(super) fn interview(&mut self, npc: &'a Npc, line: &[String]) {
        if self.topic_in(npc, line).is_some() {
            return self.talk_about(npc, line);
        }
        self.turn_to(npc);
        self.answer_as(Some(npc), INTENT);
        let was_interviewing = self.is_interviewing();
        if (!was_interviewing || line.is_empty())
            && let Some(talk) = &mut self.talk
        {
            talk.path = vec![START];
            talk.page = 0;
        }
        let has_greeted = std::mem::replace(&mut self.dealings_mut(npc).has_greeted, true);
        if let Some(flag) = &npc.dialogue.sets_flag {
            self.set_flag(flag);
        }
        if !line.is_empty() && (self.choose_by_words(npc, line) || self.ask_for_alibi(npc, line)) {
            return;
        }
        if has_greeted {
            self.return_to_questions(npc)
        } else {
            self.enter(npc, &START)
        }
    }

    pub(super) fn is_interviewing(&self) -> bool {
        self.witness().is_some()
    }

    /// A question's own words come before any command that they resemble.
    pub(super) fn choose_exactly(&mut self, line: &[String]) -> bool {
        let Some((npc, node)) = self.witness() else {
            return false;
        };
        let is_exact = |question: &&Question| {
            self.wordings(question)
                .iter()
                .any(|wording| self.matcher.is_same(line, wording))
        };
        let [question] = self
            .visible(npc, &node)
            .into_iter()
            .filter(is_exact)
            .collect::<Vec<_>>()[..]
        else {
            return false;
        };
        self.answer_as(Some(npc), INTENT);
        self.choose(npc, &node, question);
        true
    }

    /// In an interview, every line is for the NPC.
    pub(super) fn continue_interview(&mut self, text: &str, line: &[String]) -> bool {
        let Some((npc, node)) = self.witness() else {
            return false;
        };
        self.answer_as(Some(npc), INTENT);
        let controls = [
            ("more", "more"),
            ("previous", "previous"),
            ("questions", "back"),
            ("goodbye", "goodbye"),
        ];
        let control = controls
            .iter()
            .find(|(command, _)| self.matcher.is_command(line, command))
            .map(|(_, key)| key.to_string());
        let number = self
            .matcher
            .number(line, self.visible(npc, &node).len())
            .map(|number| number.to_string());
        let mut numbers = line.iter().filter(|word| word.parse::<usize>().is_ok());
        let any_number = numbers
            .next()
            .filter(|_| numbers.next().is_none() && self.matcher.split(line, "negation").is_none())
            .cloned();
        // Slang would turn "n" into "and", so this looks at the line as typed.
        let folded = fold(text);
        let is_way = |typed: &str| {
            self.matcher
                .command("navigation")
                .iter()
                .any(|word| word == &[typed])
        };
        // "go east" and "go to the barn" are, but "run that by me again" is not.
        let goes_on_so = line.len() <= 2
            || words(&folded).skip(1).any(is_way)
            || self
                .matcher
                .after(&line[1..], self.matcher.command("to"))
                .is_some();
        let is_navigation = words(&folded).next().is_some_and(is_way) && goes_on_so;
        if let Some(key) = control.or(number) {
            self.press(&[key]);
        } else if is_navigation && (words(&folded).count() <= 2 || !self.choose_by_words(npc, line))
        {
            self.tell("step_away", &[]);
            self.end_talk();
            self.act(
                Some(npc),
                "navigate",
                [("text".into(), text.trim().into())].into(),
                None,
            );
        } else if !is_navigation
            && !self.choose_by_words(npc, line)
            && !self.ask_for_alibi(npc, line)
        {
            match any_number {
                Some(number) => {
                    self.press(&[number]);
                }
                None if self.topic_in(npc, line).is_some() => self.talk_about(npc, line),
                None => {
                    self.tell_of("in_conversation", npc);
                    self.show_page(npc);
                }
            }
        }
        true
    }

    /// Acts on a menu option's key. Says whether there is an interview to act in.
    pub(super) fn press(&mut self, key: &[String]) -> bool {
        let Some((npc, node)) = self.witness() else {
            return false;
        };
        self.answer_as(Some(npc), INTENT);
        let questions = self.visible(npc, &node);
        let page = self.clamp_page(npc).map_or(0, |(_, page, _)| page);
        let numbered = |key: &str| questions.get(key.parse::<usize>().ok()?.checked_sub(1)?);
        let Some(talk) = &mut self.talk else {
            return false;
        };
        match key.join(" ").as_str() {
            "more" if (page + 1) * PAGE_LENGTH >= questions.len() => self.tell("last_page", &[]),
            "more" => talk.page += 1,
            "previous" if page == 0 => self.tell("first_page", &[]),
            "previous" => talk.page -= 1,
            "back" => {
                if !std::mem::take(&mut talk.has_gone_back) && talk.path.len() > 1 {
                    talk.path.pop();
                }
                self.return_to_questions(npc);
                return true;
            }
            "goodbye" => {
                self.take_leave();
                return true;
            }
            key => match numbered(key) {
                Some(question) => {
                    self.choose(npc, &node, question);
                    return true;
                }
                None => self.tell("no_such_option", &[]),
            },
        }
        self.show_page(npc);
        true
    }

    pub(super) fn take_leave(&mut self) {
        let Some(npc) = self.partner() else { return };
        self.answer_as(Some(npc), "farewell");
        if self.is_interviewing() {
            self.say_farewell(npc, "ends");
        } else {
            self.tell("ends", &[]);
            self.end_talk();
        }
    }

    /// The NPC being interviewed and the current node, unless a reload has taken either away.
    fn witness(&self) -> Option<(&'a Npc, SmolStr)> {
        let npc = self.partner()?;
        let node = self.talk.as_ref()?.path.last()?;
        npc.node(node).map(|_| (npc, node.clone()))
    }

    /// Tries the current node, then those above it.
    fn choose_by_words(&mut self, npc: &'a Npc, line: &[String]) -> bool {
        let (path, page) = self
            .talk
            .as_ref()
            .map(|talk| (talk.path.clone(), talk.page))
            .unwrap_or_default();
        for (depth, node) in path.iter().enumerate().rev() {
            let questions = self.visible(npc, node);
            let mut best = self.matcher.best(
                line,
                questions
                    .iter()
                    .map(|question| self.wordings(question))
                    .enumerate(),
            );
            let is_current = depth + 1 == path.len();
            if is_current && best.iter().any(|index| index / PAGE_LENGTH == page) {
                best.retain(|index| index / PAGE_LENGTH == page);
            }
            match best[..] {
                [] => continue,
                [index] => self.choose(npc, node, questions[index]),
                _ => {
                    self.go_up_to(node);
                    let entry = |index: &usize| {
                        self.script.message(
                            "option",
                            &[
                                ("number", &(index + 1).to_string()),
                                ("option", &questions[*index].text),
                            ],
                        )
                    };
                    self.tell(
                        "which_option",
                        &[("choices", &self.either(best.iter().map(entry)))],
                    );
                    for index in &best {
                        self.offer(index + 1, &questions[*index].text, false);
                    }
                }
            }
            return true;
        }
        false
    }

    fn ask_for_alibi(&mut self, npc: &'a Npc, line: &[String]) -> bool {
        let matcher = self.matcher;
        if matcher.split(line, "alibi").is_none() {
            return false;
        }
        let path = self
            .talk
            .as_ref()
            .map(|talk| talk.path.clone())
            .unwrap_or_default();
        let is_about_alibi = |question: &&Question| {
            !self.is_farewell(question)
                && self
                    .wordings(question)
                    .iter()
                    .any(|wording| matcher.split(wording, "alibi_options").is_some())
        };
        let mut nodes = path.iter().rev().take(2).chain(path.first());
        if let Some((node, question)) = nodes.find_map(|node| {
            Some((
                node,
                self.visible(npc, node).into_iter().find(is_about_alibi)?,
            ))
        }) {
            self.choose(npc, node, question);
            return true;
        }
        match self
            .script
            .character_of(npc)
            .and_then(|(_, character)| character.alibi.as_ref())
        {
            Some(alibi) => self.tell("alibi", &[("npc", npc.name()), ("alibi", alibi)]),
            None => self.tell_of("no_alibi", npc),
        }
        self.show_page(npc);
        true
    }

    fn choose(&mut self, npc: &'a Npc, node: &SmolStr, question: &'a Question) {
        self.go_up_to(node);
        let Some(talk) = self.talk.as_mut().filter(|talk| talk.depth < MAX_DEPTH) else {
            self.tell("too_long", &[]);
            return self.close(npc);
        };
        talk.depth += 1;
        talk.page = 0;
        talk.has_gone_back = false;
        self.dealings_mut(npc).asked.insert(mark(node, question));
        let next = question
            .next
            .as_ref()
            .and_then(|next| Some((&next.0, npc.node(next)?)));
        match next {
            Some((_, answer)) => {
                self.say(&answer.description);
                self.say_aloud(npc, &answer.text);
            }
            None => self.tell("ends", &[]),
        }
        if let Some(clue) = question.reveals.as_ref().filter(|clue| self.reveal(clue)) {
            self.tell("clue_found", &[("clue", &self.script.clue_name(clue))]);
        }
        if let Some(reward) = &question.reward {
            self.pay_once(
                Some(npc),
                format!("{}/{}", npc.key, mark(node, question)),
                reward,
            );
        }
        match next.filter(|_| !self.is_farewell(question)) {
            Some((id, _)) => self.show_questions_of(npc, id),
            None => self.close(npc),
        }
    }

    fn enter(&mut self, npc: &'a Npc, id: &SmolStr) {
        if let Some(node) = npc.node(id) {
            self.say(&node.description);
            self.say_aloud(npc, &node.text);
        }
        self.show_questions_of(npc, id);
    }

    fn show_questions_of(&mut self, npc: &'a Npc, node: &SmolStr) {
        if self.visible(npc, node).is_empty() {
            if let Some(talk) = &mut self.talk {
                talk.has_gone_back = true;
            }
            return self.name_open_questions(npc);
        }
        self.go_up_to(node);
        if let Some(talk) = &mut self.talk
            && talk.path.last() != Some(node)
        {
            talk.path.push(node.clone());
        }
        self.show_page(npc);
    }

    fn return_to_questions(&mut self, npc: &'a Npc) {
        if self
            .talk
            .iter()
            .flat_map(|talk| &talk.path)
            .any(|node| !self.open_questions(npc, node).is_empty())
        {
            self.tell_of("waits", npc);
        }
        self.name_open_questions(npc);
    }

    /// Goes up to the nearest node that has any. With none left, the interview is over.
    fn name_open_questions(&mut self, npc: &'a Npc) {
        let path = self
            .talk
            .as_ref()
            .map(|talk| talk.path.clone())
            .unwrap_or_default();
        for node in path.iter().rev() {
            self.go_up_to(node);
            let open = self.open_questions(npc, node);
            if !open.is_empty() {
                return self.show_open(npc, node, &open);
            }
        }
        self.say_farewell(npc, "told_everything");
    }

    /// The NPC's own farewell, or else a system message.
    fn say_farewell(&mut self, npc: &'a Npc, otherwise: &str) {
        let path = self
            .talk
            .as_ref()
            .map(|talk| talk.path.clone())
            .unwrap_or_default();
        let farewell_in = |node| {
            Some((
                node,
                self.visible(npc, node)
                    .into_iter()
                    .find(|question| self.is_farewell(question) && question.next.is_some())?,
            ))
        };
        match path.iter().rev().find_map(farewell_in) {
            Some((node, question)) => self.choose(npc, node, question),
            None => {
                self.tell_of(otherwise, npc);
                self.close(npc);
            }
        }
    }

    fn close(&mut self, npc: &Npc) {
        self.end_talk();
        self.give_guidance(npc);
    }

    /// Cuts the path after a node, if the node is on it.
    fn go_up_to(&mut self, node: &SmolStr) {
        if let Some(talk) = &mut self.talk
            && let Some(index) = talk.path.iter().position(|step| step == node)
        {
            talk.path.truncate(index + 1);
        }
    }

    fn wordings(&self, question: &Question) -> Vec<Words> {
        question
            .phrases
            .0
            .iter()
            .chain([&question.text])
            .map(|text| self.matcher.words(text))
            .collect()
    }
}
