//! Decides whether a line addresses somebody by name, or only uses a word that happens to be somebody's name.

use std::cmp::Reverse;

use super::Audience;
use super::audience::Partner;
use super::mentions::{Mention, Mentions};
use super::unknown_name;
use crate::language::intent::GREET;
use crate::language::line::TaggedLine;
use crate::language::names::NameFit;
use crate::language::normaliser::Tokens;
use crate::language::ranker::Meaning;
use crate::language::{Language, Reading};
use crate::message::settings::Settings;
use crate::text::words;
use crate::world::roster::{Nearness, Roster, Slot};

/// A word counts as a name only if removing it lowers the line's confidence by no more than this.
const CONFIDENCE_SLACK: f32 = 0.05;

/// What a line says of who it is for.
#[derive(Default)]
pub(super) struct Naming {
    pub call: Option<Call>,
    /// The line has the name of somebody who hears it, even if it only talks about them.
    pub mentions_a_hearer: bool,
    /// The line addresses somebody who is not on the roster.
    pub opens_with_a_name: bool,
}

/// A name that is used to address somebody.
pub(super) struct Call {
    pub actor: Slot,
    /// The name as the player typed it, folded.
    pub name: String,
    pub is_heard: bool,
}

/// The sort key of mentions. Of mentions that overlap, the one that sorts first is used.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MentionRank {
    start: usize,
    end: Reverse<usize>,
    fit: NameFit,
    is_not_partner: bool,
    nearness: Nearness,
}

/// A line, cut around a name.
struct Cut<'a> {
    before: &'a str,
    name: &'a str,
    after: &'a str,
}

struct Reader<'a> {
    language: &'a Language,
    roster: &'a Roster,
    /// The folded line.
    line: &'a str,
    partner: Option<Slot>,
    settings: &'a Settings,
}

/// A line that has been weighed, with its likeliest meaning.
struct Weighed<'a> {
    line: &'a TaggedLine,
    meaning: Meaning,
}

impl Naming {
    pub fn is_heard(&self) -> bool {
        self.call.as_ref().is_some_and(|call| call.is_heard)
    }
}

/// Finds whom a line addresses, and reads the line into `whole`: without the name if it addresses a hearer.
/// `rest` is working space.
pub(super) fn read(
    text: &str,
    mentions: Mentions,
    audience: &Audience,
    language: &Language,
    whole: &mut Reading,
    rest: &mut Reading,
) -> Naming {
    let mentions_a_hearer = !mentions.of_hearers.is_empty();
    if !mentions_a_hearer && (mentions.of_others.is_empty() || audience.has_addressee) {
        language.read(text, whole);
        return Naming {
            opens_with_a_name: unknown_name::opens(whole, audience, language, rest),
            ..Naming::default()
        };
    }
    let roster = &audience.world.roster;
    let partner = audience.partner("").and_then(Partner::bot);
    let reader = Reader {
        language,
        roster,
        line: mentions.line,
        partner: partner.and_then(|bot| roster.slot(&bot.id)),
        settings: &audience.world.settings,
    };
    let call = if mentions_a_hearer {
        reader.call_to_hearer(mentions.of_hearers, whole, rest)
    } else {
        reader.call_to_absentee(&mentions.of_others, whole, rest)
    };
    if !call.as_ref().is_some_and(|call| call.is_heard) {
        language.read(text, whole);
    }
    Naming {
        call,
        mentions_a_hearer,
        opens_with_a_name: false,
    }
}

impl Reader<'_> {
    fn call_to_hearer(
        &self,
        mentions: Vec<Mention>,
        reading: &mut Reading,
        spare: &mut Reading,
    ) -> Option<Call> {
        for mention in self.unambiguous(mentions) {
            let cut = self.cut(&mention);
            if !self.may_be_address(&mention, &cut) {
                continue;
            } else if self.is_plain_name(cut.name) {
                if self.is_bot(&mention) && self.is_written_whole(&cut, spare) {
                    self.language.read(self.line, reading);
                } else {
                    self.language.read(&cut.without_name(), reading);
                }
            } else {
                let (whole, rest) = (
                    self.weigh(self.line, spare),
                    self.weigh(&cut.without_name(), reading),
                );
                if !self.is_address(&mention, &cut, &whole, &rest) {
                    continue;
                }
            }
            return Some(Call {
                actor: mention.actor.slot,
                name: cut.name.into(),
                is_heard: true,
            });
        }
        None
    }

    /// Finds a call to somebody who does not hear the line. In a large world nearly any rare word is
    /// somebody's name, so this needs stronger evidence than a call to a hearer.
    fn call_to_absentee(
        &self,
        mentions: &[Mention],
        whole: &mut Reading,
        rest: &mut Reading,
    ) -> Option<Call> {
        let is_call = |cut: &Cut, whole: &mut Reading, rest: &mut Reading| {
            let opens = cut.is_first() || self.follows_a_lead_in(cut);
            let is_no_word =
                || words(cut.name).any(|word| !self.language.lexicon.tagger.knows(word));
            if !(opens || cut.is_last()) || !self.is_plain_name(cut.name) {
                return false;
            } else if opens && (is_no_word() || cut.is_called()) {
                return true;
            }
            let (whole, rest) = (
                self.weigh(self.line, whole),
                self.weigh(&cut.without_name(), rest),
            );
            // In "where is zanaris", the last word is the subject of the question, even if it is somebody's name.
            self.stands_alone(&whole, &rest)
                && (opens || !self.language.lacks_topic(rest.line, &rest.meaning))
        };
        let mention = mentions
            .iter()
            .find(|it| is_call(&self.cut(it), whole, rest))?;
        Some(Call {
            actor: mention.actor.slot,
            name: self.cut(mention).name.into(),
            is_heard: false,
        })
    }

    /// Whether the packs have this very line, with the name in it, as they may have "do you sell pickles".
    fn is_written_whole(&self, cut: &Cut, spare: &mut Reading) -> bool {
        let is_known = |word| self.language.lexicon.tagger.knows(word);
        if (cut.is_first() && cut.is_last()) || !words(cut.name).all(is_known) {
            return false;
        }
        self.weigh(self.line, spare);
        spare.is_written()
    }

    /// Whether only a word such as "hey" comes before the name.
    fn follows_a_lead_in(&self, cut: &Cut) -> bool {
        let (lexicon, mut tokens) = (&self.language.lexicon, Tokens::default());
        lexicon.normaliser.normalise(cut.before, &mut tokens);
        lexicon.grammar.lead_in_end(&tokens, 0..tokens.len() + 1) == tokens.len()
    }

    fn weigh<'r>(&self, text: &str, reading: &'r mut Reading) -> Weighed<'r> {
        self.language.read(text, reading);
        self.language.weigh(reading);
        Weighed {
            meaning: self.language.guess(reading, self.settings.threshold),
            line: &reading.line,
        }
    }

    /// Keeps one mention for each stretch of the line, and puts bots first. A word that is part of several
    /// actors' names counts only if one of them is the partner.
    fn unambiguous(&self, mut mentions: Vec<Mention>) -> Vec<Mention> {
        let is_partner = |mention: &Mention| Some(mention.actor.slot) == self.partner;
        mentions.sort_by_key(|mention| MentionRank {
            start: mention.bytes.start,
            end: Reverse(mention.bytes.end),
            fit: mention.fit,
            is_not_partner: !is_partner(mention),
            nearness: mention.actor.nearness(),
        });
        let mut kept = Vec::new();
        let mut end = 0;
        for rivals in mentions.chunk_by(|a, b| a.bytes == b.bytes) {
            let best = &rivals[0];
            let is_clear = rivals.len() == 1 || best.fit == NameFit::Whole || is_partner(best);
            if best.bytes.start >= end && is_clear {
                end = best.bytes.end;
                kept.push(best.clone());
            }
        }
        // "tom over here, im next to ivy by the herbs" is for Tom.
        let is_in_passing = |cut: Cut| !(cut.is_first() || cut.is_last() || cut.is_set_off());
        kept.sort_by_key(|mention| (is_in_passing(self.cut(mention)), !self.is_bot(mention)));
        kept
    }

    /// Whether the name's position lets it be an address. A name in the middle of a line may be talk about
    /// somebody, so only a bot's unmistakable name counts there, or a player's that ends a clause.
    fn may_be_address(&self, mention: &Mention, cut: &Cut) -> bool {
        let is_at_an_end = cut.is_first() || cut.is_last();
        if self.is_bot(mention) {
            let has_other_partner = self.has_other_partner(mention);
            is_at_an_end
                || (self.is_plain_name(cut.name) && (cut.is_set_off() || !has_other_partner))
        } else {
            (is_at_an_end || cut.after.starts_with(',')) && self.is_plain_name(cut.name)
        }
    }

    /// Whether a name that is also an ordinary word is used as an address. `rest` is the line without the
    /// name.
    fn is_address(&self, mention: &Mention, cut: &Cut, whole: &Weighed, rest: &Weighed) -> bool {
        if self.is_the_topic(whole, rest) {
            return false;
        }
        let is_everyday = self.is_everyday(cut.name);
        if cut.is_first() && cut.is_last() {
            return self.partner.is_none() && !is_everyday;
        } else if cut.is_called() {
            return true;
        } else if !self.stands_alone(whole, rest) {
            return false;
        }
        let is_several_words = words(cut.name).nth(1).is_some();
        if is_everyday && !is_several_words {
            return self.partner.is_none() && (cut.is_first() || rest.meaning.name == GREET);
        }
        let has_other_partner = self.has_other_partner(mention);
        let is_set_off =
            cut.before.trim_end().ends_with(',') || rest.meaning.name == GREET || is_several_words;
        cut.is_first() || is_set_off || !has_other_partner || !self.is_a_subject(whole, rest)
    }

    fn has_other_partner(&self, mention: &Mention) -> bool {
        self.partner
            .is_some_and(|partner| partner != mention.actor.slot)
    }

    fn cut(&self, mention: &Mention) -> Cut<'_> {
        Cut {
            before: &self.line[..mention.bytes.start],
            name: &self.line[mention.bytes.clone()],
            after: &self.line[mention.bytes.end..],
        }
    }

    fn is_bot(&self, mention: &Mention) -> bool {
        self.roster
            .at(mention.actor.slot)
            .is_some_and(|actor| actor.is_bot())
    }

    fn is_everyday(&self, name: &str) -> bool {
        let is_number = name.bytes().all(|byte| byte.is_ascii_digit());
        is_number || words(name).all(|word| self.language.lexicon.is_everyday(word))
    }

    /// Whether `name` can only be a name, and is not made of everyday words or words from entities' names.
    fn is_plain_name(&self, name: &str) -> bool {
        let lexicon = &self.language.lexicon;
        let is_word = |word| lexicon.is_everyday(word) || lexicon.tagger.is_in_a_name(word);
        !self.is_everyday(name) && !words(name).all(is_word)
    }

    fn stands_alone(&self, whole: &Weighed, rest: &Weighed) -> bool {
        rest.meaning
            .is_understood(self.settings.unaddressed_threshold)
            && rest.meaning.confidence >= whole.meaning.confidence - CONFIDENCE_SLACK
    }

    /// Whether the name is also the line's last entity, of a type such as skill or place. Those end many
    /// lines ("nice mining"), so a bot with such a name must not take over a conversation.
    fn is_a_subject(&self, whole: &Weighed, rest: &Weighed) -> bool {
        let last = whole
            .line
            .tags
            .last()
            .filter(|_| whole.line.tags.len() > rest.line.tags.len());
        last.is_some_and(|tag| {
            self.language
                .lexicon
                .entities
                .kind(&tag.kind)
                .is_some_and(|kind| kind.typos)
        })
    }

    /// Whether the name is the entity that the line asks about, as "shark" is in "where can i get a shark".
    fn is_the_topic(&self, whole: &Weighed, rest: &Weighed) -> bool {
        let about = &self
            .language
            .intents
            .get(whole.meaning.intent(self.settings.unaddressed_threshold))
            .about;
        about
            .iter()
            .any(|kind| whole.line.first(kind).is_some() && rest.line.first(kind).is_none())
    }
}

impl Cut<'_> {
    fn is_first(&self) -> bool {
        words(self.before).next().is_none()
    }

    fn is_last(&self) -> bool {
        words(self.after).next().is_none()
    }

    /// Whether the line opens with the name and a comma or a colon, as in "ivy, ..." and "ivy: ...".
    fn is_called(&self) -> bool {
        self.is_first() && !self.is_last() && self.after.starts_with([',', ':'])
    }

    /// Whether a name in the middle of the line stands apart as an address, as in "hey ivy where..." and "ok
    /// thanks. ivy where...".
    fn is_set_off(&self) -> bool {
        let is_stop = |letter: char| ",.!?:@".contains(letter);
        words(self.before).nth(1).is_none()
            || words(self.name).nth(1).is_some()
            || self.before.trim_end().ends_with(is_stop)
            || self.after.starts_with(is_stop)
    }

    fn without_name(&self) -> String {
        [self.before, self.after].join(" ")
    }
}
