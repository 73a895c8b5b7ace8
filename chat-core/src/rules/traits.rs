//! What a bot tells of itself, such as its goal. Each trait is drawn from the bot's id, so it is the same
//! every day.

use std::collections::BTreeMap;

use smol_str::{SmolStr, format_smolstr};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::value::Value;
use super::{Condition, Situation, Template};

/// The options that the packs give each trait, keyed by the trait's name.
pub(crate) type Traits = BTreeMap<SmolStr, Vec<TraitOption>>;

pub(crate) struct TraitOption {
    pub conditions: Vec<Condition>,
    pub text: Template,
    pub why: Option<Template>,
}

impl<'a> Situation<'a> {
    /// Returns the value of a trait. If the bot has a fact of the same name, that is used instead of the
    /// draw.
    pub(super) fn trait_value(&self, name: &str) -> Option<Value<'a>> {
        match self.exchange?.bot.fact(name) {
            Some(fact) => Some(Value::of_fact(fact, self.reference.entities())),
            None => self.drawn_option(name)?.text.value(self),
        }
    }

    pub(super) fn trait_reason(&self, name: &str) -> Option<Value<'a>> {
        let bot = self.exchange?.bot;
        match (bot.fact(&format_smolstr!("{name}_why")), bot.fact(name)) {
            (Some(reason), _) => Some(Value::of_fact(reason, self.reference.entities())),
            (None, Some(_)) => None,
            (None, None) => self.drawn_option(name)?.why.as_ref()?.value(self),
        }
    }

    /// Picks an option by rendezvous hashing: each option is hashed with the bot's id, and the highest hash
    /// wins. Adding an option therefore changes only the bots for which it wins.
    fn drawn_option(&self, name: &str) -> Option<&'a TraitOption> {
        let bot = xxh3_64(self.exchange?.bot.id.as_bytes());
        let seed = xxh3_64_with_seed(name.as_bytes(), bot);
        let is_usable = |option: &&TraitOption| {
            Condition::all_hold(&option.conditions, self) && option.text.value(self).is_some()
        };
        let options = self.reference.traits.get(name)?.iter().filter(is_usable);
        options.max_by_key(|option| xxh3_64_with_seed(option.text.text.as_bytes(), seed))
    }
}
