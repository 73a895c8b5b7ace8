//! The order in which a bot looks for a reply.

use smol_str::{SmolStr, format_smolstr};

use super::reaction::Reaction;
use super::{Bots, EVERY_LINE, rejoinder_trigger};
use crate::language::Utterance;
use crate::language::intent::{ANNOYED, UNKNOWN};
use crate::language::screen::Screening;
use crate::quick_chat::Phrase;
use crate::routing::Stimulus;
use crate::rules::{Addressed, Exchange};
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
    reaction: &Reaction,
    exchange: &Exchange,
    bots: Bots<'a>,
) -> Vec<Source<'a>> {
    let reference = bots.reference;
    let utterance = exchange.utterance;
    if let Stimulus::Event { name, .. } = stimulus {
        return vec![Source::Trigger(format_smolstr!("event:{name}"))];
    } else if reaction.intent == ANNOYED {
        return vec![Source::Trigger(ANNOYED.into())];
    }
    let mut triggers = vec![
        format_smolstr!("feeling:{}", utterance.feeling()),
        EVERY_LINE.into(),
    ];
    triggers.extend(exchange.bargain.map(|bargain| bargain.outcome.trigger()));
    triggers.push(format_smolstr!("form:{}", utterance.form()));
    let is_suspect = utterance.mood.screening == Screening::Suspect;
    triggers.extend(reaction.answer.clone().filter(|_| !is_suspect));
    if let Some(set) = &exchange.conversation.next.opening.rejoinders
        && !reaction.is_insult
        && utterance.is_harmless()
        && names_nothing_new(utterance, exchange.conversation)
    {
        triggers.push(rejoinder_trigger(set, &reaction.intent));
        if utterance.line.tokens.len() <= MAX_SHORT_LINE_TOKENS {
            triggers.push(rejoinder_trigger(set, utterance.form()));
        }
    }
    triggers.extend(stimulus.phrase().map(|id| format_smolstr!("phrase:{id}")));

    let mut sources: Vec<_> = triggers.into_iter().map(Source::Trigger).collect();
    sources.extend(
        stimulus
            .unpatterned_phrase(reference)
            .map(Source::Suggestions),
    );
    let intent = reaction.intent.clone();
    let has_owners = |trigger: &SmolStr| bots.triggers.get(trigger).is_some_and(|on| on.has_owners);
    let theme = (!utterance.theme().is_empty()).then(|| utterance.meaning.name.clone());
    let rivals = match theme {
        Some(theme) if has_owners(&intent) && !has_owners(&theme) => vec![intent, theme],
        Some(theme) => vec![theme, intent],
        None => vec![intent],
    };
    sources.extend(rivals.into_iter().map(Source::Trigger));
    // A player who is talking to the bot gets something, even if the intent has nothing for it.
    if exchange.addressed != Addressed::Nearby && reaction.intent != UNKNOWN {
        sources.push(Source::Trigger(UNKNOWN.into()));
    }
    sources
}

fn names_nothing_new(utterance: &Utterance, conversation: &Conversation) -> bool {
    let mut things = utterance.line.things();
    things.all(|tag| conversation.topics().any(|(_, id)| id == tag.id))
}
