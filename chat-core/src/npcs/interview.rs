//! Walks a conversation tree.

use smol_str::SmolStr;

use super::menu::PAGE_LENGTH;
use super::script::{MAX_DEPTH, Node, Question, START};
use super::{Encounter, Npc};
use crate::text::{fold, words};

const INTENT: &str = "interview";

/// The commands that work a menu, and the key of each one's option.
const CONTROLS: [(&str, &str); 4] = [
    ("more", "more"),
    ("previous", "previous"),
    ("questions", "back"),
    ("goodbye", "goodbye"),
];

impl<'a> Encounter<'a> {
    /// Starts or restarts an interview. `line` may already hold the player's first question.
    pub(super) fn interview(&mut self, npc: &'a Npc, line: &[String]) {
        if self.topic_in(npc, line).is_some() {
            return self.talk_about(npc, line);
        }
        self.turn_to(npc);
        self.answer_as(Some(npc), INTENT);
        let starts_over = !self.is_interviewing() || line.is_empty();
        if starts_over && let Some(talk) = &mut self.talk {
            talk.path = vec![START];
            talk.page = 0;
        }
        let has_greeted = std::mem::replace(&mut self.dealings_mut(npc).has_greeted, true);
        if let Some(flag) = &npc.greeting_flag {
            self.set_flag(flag);
        }
        if !line.is_empty() && self.answer_own_words(npc, line) {
            return;
        }
        if has_greeted && starts_over && self.open_questions(npc, &START, true).is_empty() {
            // The talk stays open, as the player may have come to examine or confront.
            return self.tell_of("told_everything", npc);
        } else if has_greeted {
            return self.return_to_questions(npc);
        }
        if let Some(node) = npc.nodes.get(&START) {
            self.speak_node(npc, node);
        }
        self.show_questions_of(npc, &START);
    }

    pub(super) fn is_interviewing(&self) -> bool {
        self.interview_position().is_some()
    }

    /// The NPC being interviewed and the current node, unless a reload has taken either away.
    pub(super) fn interview_position(&self) -> Option<(&'a Npc, SmolStr)> {
        let npc = self.talk_npc()?;
        let node = self.talk.as_ref()?.path.last()?;
        npc.nodes.contains_key(node).then(|| (npc, node.clone()))
    }

    /// Whether the line is plainly for the menu, even from a player who has since spoken to a bot.
    pub(super) fn picks_from_menu(&self, line: &[String]) -> bool {
        let Some((npc, node)) = self.interview_position() else {
            return false;
        };
        match self.menu_key(npc, &node, line) {
            Some(key) => key != "goodbye",
            None => self.shares_words_with_a_question(npc, &node, line),
        }
    }

    pub(super) fn go_on_with_interview(&mut self, text: &str, line: &[String]) {
        let Some((npc, node)) = self.interview_position() else {
            return;
        };
        self.answer_as(Some(npc), INTENT);
        if let Some(key) = self.menu_key(npc, &node, line) {
            return self.press(&key);
        }
        // Slang expansion would turn "n" (north) into "and", so this looks at the line as typed.
        let folded = fold(text);
        if self.is_navigation(&folded, line) {
            let is_short = words(&folded).count() <= 2;
            if is_short || !self.choose_by_words(npc, line) {
                self.step_away(npc, text);
            }
            return;
        }
        if self.answer_own_words(npc, line) {
            return;
        }
        let count = self.visible(npc, &node).len();
        let numbers: Vec<_> = line
            .iter()
            .filter(|word| word.parse().is_ok_and(|number: usize| number <= count))
            .collect();
        match numbers[..] {
            [number] if !self.matcher.has_negation(line) => self.press(number),
            _ if self.topic_in(npc, line).is_some() => self.talk_about(npc, line),
            _ => {
                match self.render(&npc.default) {
                    _ if self.matcher.is_pause(line) => self.tell_of("waits", npc),
                    Some(text) => self.say_aloud(npc, &text),
                    None => self.tell_of("in_conversation", npc),
                }
                self.show_page(npc);
            }
        }
    }

    /// Acts on a menu option's key.
    pub(super) fn press(&mut self, key: &str) {
        let Some((npc, node)) = self.interview_position() else {
            return;
        };
        self.answer_as(Some(npc), INTENT);
        let questions = self.visible(npc, &node);
        self.clamp_page(npc);
        let numbered = |key: &str| questions.get(key.parse::<usize>().ok()?.checked_sub(1)?);
        let Some(talk) = &mut self.talk else { return };
        match key {
            "more" if (talk.page + 1) * PAGE_LENGTH >= questions.len() => {
                self.tell("last_page", &[])
            }
            "more" => talk.page += 1,
            "previous" if talk.page == 0 => self.tell("first_page", &[]),
            "previous" => talk.page -= 1,
            "back" => {
                if !std::mem::take(&mut talk.has_gone_back) && talk.path.len() > 1 {
                    talk.path.pop();
                }
                return self.return_to_questions(npc);
            }
            "goodbye" => return self.take_leave(),
            key => match numbered(key) {
                Some(question) => return self.choose(npc, &node, question),
                None => self.tell("no_such_option", &[]),
            },
        }
        self.show_page(npc);
    }

    pub(super) fn take_leave(&mut self) {
        let Some(npc) = self.talk_npc() else { return };
        self.answer_as(Some(npc), "farewell");
        if self.is_interviewing() {
            self.say_farewell(npc, "ends");
        } else {
            self.tell("ends", &[]);
            self.end_talk();
        }
    }

    pub(super) fn choose(&mut self, npc: &'a Npc, node: &SmolStr, question: &'a Question) {
        self.go_up_to(node);
        let Some(talk) = self.talk.as_mut().filter(|talk| talk.depth < MAX_DEPTH) else {
            self.tell("too_long", &[]);
            return self.close(npc);
        };
        talk.depth += 1;
        talk.page = 0;
        talk.has_gone_back = false;
        self.dealings_mut(npc).asked.insert(question.mark.clone());
        let next = question
            .next
            .as_ref()
            .and_then(|next| npc.nodes.get_key_value(next));
        match next {
            Some((_, answer)) => self.speak_node(npc, answer),
            None => self.tell("ends", &[]),
        }
        if let Some(clue) = question
            .reveals
            .as_ref()
            .filter(|clue| !self.progress.clues.contains(*clue))
        {
            self.reveal(clue);
            self.tell("clue_found", &[("clue", &self.script.clue_name(clue))]);
            self.name_who_can_be_asked(npc, clue);
        }
        if let Some(reward) = &question.reward {
            let source = |mark: &String| format!("{}/{mark}", npc.key);
            let rewards = &self.progress.rewards;
            if !question.marks().any(|mark| rewards.contains(&source(mark))) {
                self.pay_once(Some(npc), source(&question.mark), reward);
            }
        }
        match next.filter(|_| !question.is_farewell) {
            Some((id, _)) => self.show_questions_of(npc, id),
            None => self.close(npc),
        }
    }

    pub(super) fn ask(&mut self, npc: &'a Npc, node: &SmolStr, question: &'a Question) {
        self.answer_as(Some(npc), INTENT);
        self.choose(npc, node, question);
    }

    fn menu_key(&self, npc: &'a Npc, node: &SmolStr, line: &[String]) -> Option<String> {
        let control = CONTROLS
            .iter()
            .find(|(command, _)| self.matcher.is_command(line, command));
        let number = || self.matcher.number(line, self.visible(npc, node).len());
        control
            .map(|(_, key)| key.to_string())
            .or_else(|| Some(number()?.to_string()))
    }

    /// Whether the line is a command to move. "go east" and "go to the barn" are, but "run that by me again"
    /// is not.
    fn is_navigation(&self, folded: &str, line: &[String]) -> bool {
        let matcher = self.matcher;
        let is_way = |typed: &str| matcher.lists("navigation", typed);
        let goes_on_so = line.len() <= 2
            || words(folded).skip(1).any(is_way)
            || matcher.after(&line[1..], matcher.command("to")).is_some();
        words(folded).next().is_some_and(is_way) && goes_on_so
    }

    fn step_away(&mut self, npc: &Npc, text: &str) {
        self.tell("step_away", &[]);
        self.end_talk();
        self.act(
            Some(npc),
            "navigate",
            [("text".into(), text.trim().into())].into(),
            None,
        );
    }

    pub(super) fn find_question<'n>(
        &self,
        npc: &'a Npc,
        mut nodes: impl Iterator<Item = &'n SmolStr>,
        is_wanted: impl Fn(&Question) -> bool,
    ) -> Option<(&'n SmolStr, &'a Question)> {
        nodes.find_map(|node| {
            let mut questions = self.visible(npc, node).into_iter();
            Some((node, questions.find(|question| is_wanted(question))?))
        })
    }

    fn speak_node(&mut self, npc: &Npc, node: &Node) {
        self.narrate(&node.description);
        self.say_aloud(npc, &self.render(&node.text).unwrap_or_default());
    }

    fn show_questions_of(&mut self, npc: &'a Npc, node: &SmolStr) {
        if self.visible(npc, node).is_empty() {
            if let Some(talk) = &mut self.talk {
                talk.has_gone_back = true;
            }
            return self.name_open_questions(npc, false);
        }
        self.go_up_to(node);
        if let Some(talk) = &mut self.talk
            && talk.path.last() != Some(node)
        {
            talk.path.push(node.clone());
        }
        self.show_page(npc);
    }

    /// Shows a returning player the questions that are still open. The way to unasked small talk is shown
    /// only once nothing else is left.
    fn return_to_questions(&mut self, npc: &'a Npc) {
        let has_any = |counts_small_talk| {
            let is_open =
                |node: &SmolStr| !self.open_questions(npc, node, counts_small_talk).is_empty();
            self.path().iter().any(is_open)
        };
        let counts_small_talk = !has_any(false);
        if has_any(true) {
            self.tell_of("waits", npc);
        }
        self.name_open_questions(npc, counts_small_talk);
    }

    /// Goes back to the nearest node with open questions, and lists them. If no node has any, the interview
    /// ends.
    fn name_open_questions(&mut self, npc: &'a Npc, counts_small_talk: bool) {
        for node in self.path().iter().rev() {
            self.go_up_to(node);
            let open = self.open_questions(npc, node, counts_small_talk);
            if !open.is_empty() {
                return self.show_open(npc, node, &open);
            }
        }
        self.say_farewell(npc, "told_everything");
    }

    /// Ends the interview with the NPC's own farewell, or else with the system message `otherwise`.
    fn say_farewell(&mut self, npc: &'a Npc, otherwise: &str) {
        let path = self.path();
        let is_answered_farewell =
            |question: &Question| question.is_farewell && question.next.is_some();
        match self.find_question(npc, path.iter().rev(), is_answered_farewell) {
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

    pub(super) fn path(&self) -> Vec<SmolStr> {
        self.talk
            .as_ref()
            .map(|talk| talk.path.clone())
            .unwrap_or_default()
    }

    /// Cuts the path after a node, if the node is on it.
    pub(super) fn go_up_to(&mut self, node: &SmolStr) {
        if let Some(talk) = &mut self.talk
            && let Some(index) = talk.path.iter().position(|step| step == node)
        {
            talk.path.truncate(index + 1);
        }
    }
}
