//! Notices a line that calls somebody who is not on the roster: "tom over here".

use super::Audience;
use super::audience::Partner;
use crate::language::entities::FIRST_NAME;
use crate::language::intent::is_specific;
use crate::language::names::NameFit;
use crate::language::{Language, Utterance};
use crate::text::{fold, one_typo_apart, words};

/// Whether the line opens with an unknown name. `rest` is working space.
pub(super) fn opens(
    whole: &Utterance,
    audience: &Audience,
    language: &Language,
    rest: &mut Utterance,
) -> bool {
    let lexicon = &language.lexicon;
    let Some(first) = whole.tokens.get(0) else {
        return false;
    };
    let is_alone = whole.tokens().skip(1).all(|token| token == "?");
    let is_word = whole.is_tagged(0) || !first.chars().all(|letter| letter.is_ascii_alphabetic());
    // A name on the roster may have been stretched, as in "ivyyy".
    let is_on_roster = [NameFit::Whole, NameFit::Part]
        .into_iter()
        .any(|fit| audience.world.roster.named(first, fit).next().is_some());
    let is_known = is_on_roster || lexicon.is_everyday(first);
    if is_alone || is_word || is_known || is_partners(first, whole, audience) {
        return false;
    } else if lexicon.hints.opens_with(FIRST_NAME, whole) {
        // "tom here" is an introduction.
        return whole.first(FIRST_NAME).is_none();
    } else if lexicon.tagger.knows(first) {
        return false;
    }
    let other_words: Vec<_> = whole.tokens().skip(1).collect();
    language.find_intent(&other_words.join(" "), rest);
    let threshold = audience.world.settings.unaddressed_threshold;
    let stands_alone = is_specific(rest.intent(threshold)) && rest.confidence >= whole.confidence;
    // In "thieving level?" and "zulrah is great", the strange word is what the line is about.
    let is_whole = other_words.len() > 1 && !language.lacks_its_topic(rest);
    stands_alone && is_whole && !lexicon.tagger.is_near_everyday(first)
}

/// Whether the word could be the partner's name, cut short or mistyped.
fn is_partners(word: &str, utterance: &Utterance, audience: &Audience) -> bool {
    let partner = audience.partner(utterance).and_then(Partner::bot);
    partner.is_some_and(|bot| {
        let name = fold(bot.name());
        words(&name).any(|part| part.starts_with(word) || one_typo_apart(part, word))
    })
}
