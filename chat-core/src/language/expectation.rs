//! What is likely to come next in a conversation.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::intent::Intents;
use super::line::TaggedLine;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Expectation {
    pub subject: Option<Subject>,
    /// The name of the bot's yes/no question, and when it was asked.
    pub question: Option<(SmolStr, u64)>,
    #[serde(default, skip_serializing_if = "Opening::is_empty")]
    pub opening: Opening,
    /// What the player's last line was taken to mean, and then what else it might have meant, for a correction.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub last_meanings: Vec<SmolStr>,
}

/// What a bot's line invites the player to say next.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Opening {
    pub expects: Vec<SmolStr>,
    /// The name of the line's set of rejoinders, which are replies to what the player says next.
    pub rejoinders: Option<SmolStr>,
}

/// What a follow-up such as "and you?" would refer to.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Subject {
    /// The player said something with this intent.
    Heard(SmolStr),
    /// The bot asked something. If the player then says "you?", that has this intent.
    Asked(SmolStr),
}

impl Opening {
    pub fn is_empty(&self) -> bool {
        self.expects.is_empty() && self.rejoinders.is_none()
    }
}

impl Expectation {
    /// The meaning that a bare name or number has, as "70" does after "What level are you?".
    pub(super) fn answer_in(
        &self,
        names: impl Fn(&[SmolStr]) -> bool,
        intents: &Intents,
    ) -> Option<&SmolStr> {
        let asked = match &self.subject {
            Some(Subject::Asked(intent)) => Some(intent),
            _ => None,
        };
        let mut expected = self.opening.expects.iter().chain(asked);
        expected.find(|intent| names(&intents.get(intent).about))
    }

    /// The meaning that a follow-up has, as "and wc?" does after a question about a level.
    pub(super) fn follow_up_in<'a>(
        &'a self,
        line: &TaggedLine,
        intents: &'a Intents,
    ) -> Option<&'a SmolStr> {
        let choices = match self.subject.as_ref()? {
            Subject::Asked(intent) => return Some(intent),
            Subject::Heard(intent) => &intents.get(intent).follow_ups,
        };
        let mut fitting = choices
            .iter()
            .filter(|it| line.names_any(&intents.get(it).about));
        let names_nothing = line.things().next().is_none();
        fitting.next().or(choices.first().filter(|_| names_nothing))
    }

    pub fn note_heard(&mut self, intent: &SmolStr, meanings: Vec<SmolStr>, intents: &Intents) {
        let traits = intents.get(intent);
        self.subject
            .take_if(|subject| matches!(subject, Subject::Asked(_)) && !traits.repeatable);
        if !traits.follow_ups.is_empty() {
            self.subject = Some(Subject::Heard(intent.clone()));
        }
        self.last_meanings = meanings;
    }
}
