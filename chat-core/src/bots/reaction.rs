//! What a line does to a conversation: it may give offence, or answer the bot's question.

use smol_str::{SmolStr, format_smolstr};

use crate::language::Utterance;
use crate::language::intent::{
    AFFIRM, ANNOYED, ASK_FOR_ITEM, ASK_PRICE, DENY, Intents, TRADE_ITEM, is_specific,
};
use crate::message::settings::Settings;
use crate::world::conversation::Conversation;
use crate::world::persona::Persona;
use crate::world::trades;

pub(super) struct Reaction {
    /// The intent to answer: the line's own, or `annoyed` once the bot has run out of patience.
    pub intent: SmolStr,
    /// A trigger such as `yes:lead`, if the line answers the bot's question.
    pub answer: Option<SmolStr>,
    pub is_insult: bool,
}

impl Reaction {
    pub fn plain(intent: &str) -> Self {
        Self {
            intent: intent.into(),
            answer: None,
            is_insult: false,
        }
    }

    pub fn to(
        utterance: &Utterance,
        is_trade: bool,
        conversation: &mut Conversation,
        persona: &Persona,
        intents: &Intents,
        settings: &Settings,
    ) -> Self {
        // Only the very next line can take a quote with a bare "ok".
        conversation
            .next
            .question
            .take_if(|(name, _)| name == trades::QUESTION);
        let heard = match utterance.intent(settings.threshold) {
            heard @ (ASK_PRICE | ASK_FOR_ITEM) => heard,
            _ if is_trade => TRADE_ITEM,
            heard => heard,
        };
        let traits = intents.get(heard);
        let may_offend = !utterance.mood.feeling.needs_care();
        let is_insult =
            may_offend && traits.rude && utterance.confidence() >= settings.rude_threshold;
        let fingerprint = utterance.line.fingerprint() as u32;
        let is_nagging = conversation.is_flooded(fingerprint, settings)
            || (!traits.repeatable && conversation.is_nagging(fingerprint, settings));
        let is_offended = is_insult || (is_nagging && may_offend);
        if is_offended && conversation.take_offence() as f32 >= persona.patience {
            return Self {
                is_insult,
                ..Self::plain(ANNOYED)
            };
        }
        let word = [(AFFIRM, "yes"), (DENY, "no")]
            .into_iter()
            .find(|it| it.0 == heard);
        // After a change of subject, "ok" must not accept an old offer.
        let is_closed = word.is_some() || (is_specific(heard) && !traits.repeatable);
        let question = conversation.next.question.take_if(|_| is_closed);
        Self {
            intent: heard.into(),
            answer: word
                .zip(question)
                .map(|((_, word), (name, _))| format_smolstr!("{word}:{name}")),
            is_insult,
        }
    }
}
