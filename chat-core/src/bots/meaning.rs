//! Reads a line in its conversation: answers, follow-ups and offence.

use smol_str::{SmolStr, format_smolstr};

use crate::language::Utterance;
use crate::language::intent::{AFFIRM, ANNOYED, DENY, FOLLOW_UP, Intents, is_specific};
use crate::message::settings::Settings;
use crate::world::conversation::{Conversation, Subject};
use crate::world::persona::Persona;

/// What a line means in its conversation.
pub(super) struct Meaning {
    pub intent: SmolStr,
    /// A trigger such as `yes:lead`, if the line answers the bot's question.
    pub answer: Option<SmolStr>,
    pub is_insult: bool,
}

impl Meaning {
    pub fn plain(intent: &str) -> Self {
        Self {
            intent: intent.into(),
            answer: None,
            is_insult: false,
        }
    }
}

pub(super) fn interpret(
    utterance: &Utterance,
    conversation: &mut Conversation,
    persona: &Persona,
    intents: &Intents,
    settings: &Settings,
) -> Meaning {
    let heard = utterance.intent(settings.threshold);
    let traits = intents.get(heard);
    let is_insult = traits.rude && utterance.confidence >= settings.rude_threshold;
    let fingerprint = utterance.fingerprint();
    let is_nagging = conversation.is_flooded(fingerprint, settings)
        || (!traits.repeatable && conversation.is_nagging(fingerprint, settings));
    let may_offend = !utterance.feeling.needs_care();
    let is_insult = is_insult && may_offend;
    if is_insult || (is_nagging && may_offend) {
        let annoyance = conversation.take_offence();
        if annoyance as f32 >= persona.patience {
            return Meaning {
                is_insult,
                ..Meaning::plain(ANNOYED)
            };
        }
    }
    let answer = match heard {
        AFFIRM => conversation
            .close_question()
            .map(|name| format_smolstr!("yes:{name}")),
        DENY => conversation
            .close_question()
            .map(|name| format_smolstr!("no:{name}")),
        _ => None,
    };
    // After a change of subject, "ok" must not accept an old offer.
    if is_specific(heard) && !traits.repeatable {
        conversation.close_question();
    }
    // After "Where to?", a line that names a place is the answer, whatever else the model makes of it.
    let names_the_answer = !is_specific(heard)
        && utterance.things().any(|tag| !tag.tokens.is_empty())
        && matches!(&conversation.subject, Some(Subject::Asked(intent)) if is_about(intent, utterance, intents));
    let subject = conversation
        .subject
        .as_ref()
        .filter(|_| heard == FOLLOW_UP || names_the_answer);
    let followed = subject.and_then(|subject| follow_up(subject, utterance, intents));
    Meaning {
        intent: followed.unwrap_or_else(|| heard.into()),
        answer,
        is_insult,
    }
}

fn follow_up(subject: &Subject, utterance: &Utterance, intents: &Intents) -> Option<SmolStr> {
    let choices = match subject {
        Subject::Asked(intent) => return intents.contains(intent).then(|| intent.clone()),
        Subject::Heard(intent) => &intents.get(intent).follow_ups,
    };
    let fitting = choices
        .iter()
        .find(|intent| is_about(intent, utterance, intents));
    let names_nothing = utterance.things().next().is_none();
    fitting
        .or(choices.first().filter(|_| names_nothing))
        .cloned()
}

fn is_about(intent: &str, utterance: &Utterance, intents: &Intents) -> bool {
    let about = &intents.get(intent).about;
    about.iter().any(|kind| utterance.first(kind).is_some())
}
