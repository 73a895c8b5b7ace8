//! Notices a line that calls somebody who is not on the roster: "tom over here".

use super::Audience;
use super::audience::Partner;
use crate::language::entities::FIRST_NAME;
use crate::language::names::NameFit;
use crate::language::{Language, Reading};
use crate::text::{fold, one_typo_apart, words};

/// Whether the line opens with an unknown name. `rest` is working space.
pub(super) fn opens(
    reading: &mut Reading,
    audience: &Audience,
    language: &Language,
    rest: &mut Reading,
) -> bool {
    let (lexicon, whole) = (&language.lexicon, &reading.line);
    let settings = &audience.world.settings;
    let weigh = |reading: &mut Reading| {
        language.weigh(reading);
        language.guess(reading, settings.threshold)
    };
    let Some(first) = whole.tokens.get(0) else {
        return false;
    };
    let is_alone = whole.tokens.iter().skip(1).all(|token| token == "?");
    let is_word = whole.is_tagged(0) || !first.chars().all(|letter| letter.is_ascii_alphabetic());
    if is_alone || is_word || lexicon.is_everyday(first) {
        return false;
    }
    // A name on the roster may have been stretched, as in "ivyyy".
    let is_on_roster = [NameFit::Whole, NameFit::Part]
        .into_iter()
        .any(|fit| audience.world.roster.named(first, fit).next().is_some());
    if is_on_roster || is_partners(first, audience) {
        return false;
    } else if lexicon.hints.opens_with(FIRST_NAME, whole) {
        // "tom here" is an introduction.
        return !language
            .intents
            .get(&weigh(reading).name)
            .about
            .iter()
            .any(|kind| kind == FIRST_NAME);
    } else if lexicon.tagger.knows(first) || whole.tokens.len() < 3 {
        return false;
    }
    rest.line.copy_part(whole, 1..whole.tokens.len());
    language.trust(rest);
    let meaning = weigh(rest);
    // In "thieving level?" and "zulrah is great", the strange word is what the line is about.
    meaning.is_understood(settings.unaddressed_threshold)
        && !language.lacks_topic(&rest.line, &meaning)
        && !lexicon.tagger.is_near_everyday(first)
        && meaning.confidence >= weigh(reading).confidence
}

/// Whether the word could be the partner's name, cut short or mistyped.
fn is_partners(word: &str, audience: &Audience) -> bool {
    let partner = audience.partner("").and_then(Partner::bot);
    partner.is_some_and(|bot| {
        let name = fold(bot.name());
        words(&name).any(|part| part.starts_with(word) || one_typo_apart(part, word))
    })
}
