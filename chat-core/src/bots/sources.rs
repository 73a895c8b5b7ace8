//! The order in which a bot looks for a reply.

use smol_str::{SmolStr, format_smolstr};

use super::meaning::Meaning;
use super::{Bots, EVERY_LINE, rejoinder_trigger};
use crate::language::Utterance;
use crate::language::intent::{ANNOYED, UNKNOWN, is_specific};
use crate::language::screening::Screening;
use crate::quick_chat::Phrase;
use crate::routing::Stimulus;
use crate::rules::{Addressed, Exchange, Reference};
use crate::world::conversation::Conversation;

/// A line with more tokens than this gets no rejoinder by its form: a long question is more than a "why?",
/// even if it has that form.
const MAX_SHORT_LINE_TOKENS: usize = 7;

pub(super) enum Source<'a> {
    Trigger(SmolStr),
    /// The replies that the book suggests for a phrase.
    Suggestions(&'a Phrase),
}

/// Returns the sources of a reply, the most specific first. The first one with a usable reply answers.
pub(super) fn in_order<'a>(
    stimulus: Stimulus,
    meaning: &Meaning,
    exchange: &Exchange,
    bots: Bots<'a>,
) -> Vec<Source<'a>> {
    let reference = bots.reference;
    let utterance = exchange.utterance;
    if let Stimulus::Event { name, .. } = stimulus {
        return vec![Source::Trigger(format_smolstr!("event:{name}"))];
    } else if meaning.intent == ANNOYED {
        return vec![Source::Trigger(ANNOYED.into())];
    }
    let mut triggers = vec![
        format_smolstr!("feeling:{}", utterance.feeling.name()),
        EVERY_LINE.into(),
        format_smolstr!("form:{}", utterance.form),
    ];
    let is_suspect = utterance.screening == Screening::Suspect;
    triggers.extend(meaning.answer.clone().filter(|_| !is_suspect));
    if let Some(set) = &exchange.conversation.opening.rejoinders
        && !meaning.is_insult
        && utterance.screening == Screening::Harmless
        && names_nothing_new(utterance, exchange.conversation)
    {
        triggers.push(rejoinder_trigger(set, &meaning.intent));
        if utterance.tokens.len() <= MAX_SHORT_LINE_TOKENS {
            triggers.push(rejoinder_trigger(set, &utterance.form));
        }
    }
    triggers.extend(stimulus.phrase().map(|id| format_smolstr!("phrase:{id}")));

    let mut sources: Vec<_> = triggers.into_iter().map(Source::Trigger).collect();
    sources.extend(
        stimulus
            .unpatterned_phrase(reference)
            .map(Source::Suggestions),
    );
    let intent = meaning.intent.clone();
    let has_owners = |trigger: &SmolStr| bots.triggers.get(trigger).is_some_and(|on| on.has_owners);
    let rivals = match theme_trigger(meaning, utterance, reference) {
        Some(theme) if has_owners(&intent) && !has_owners(&theme) => vec![intent, theme],
        Some(theme) => vec![theme, intent],
        None => vec![intent],
    };
    sources.extend(rivals.into_iter().map(Source::Trigger));
    // A player who is talking to the bot gets something, even if the intent has nothing for it.
    if exchange.addressed != Addressed::Nearby && meaning.intent != UNKNOWN {
        sources.push(Source::Trigger(UNKNOWN.into()));
    }
    sources
}

/// Returns the trigger of the line's theme, if the theme still applies. The conversation may have given the
/// line a firm intent since the theme was predicted.
fn theme_trigger(
    meaning: &Meaning,
    utterance: &Utterance,
    reference: Reference,
) -> Option<SmolStr> {
    let is_as_heard = !is_specific(&meaning.intent) || meaning.intent == utterance.intent;
    let stands = is_as_heard && reference.language.has_room_for_theme(utterance);
    (stands && !utterance.theme.is_empty()).then(|| format_smolstr!("theme:{}", utterance.theme))
}

fn names_nothing_new(utterance: &Utterance, conversation: &Conversation) -> bool {
    let mut things = utterance.things();
    things.all(|tag| conversation.topics().any(|(_, id)| id == tag.id))
}
