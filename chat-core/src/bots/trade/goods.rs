//! Which items a line names, and which of them a bot can part with.

use std::cmp::Reverse;

use smol_str::SmolStr;

use crate::language::entities::ITEM;
use crate::language::line::TaggedLine;
use crate::language::money::Money;
use crate::language::terms::Mention;
use crate::message::Fact;
use crate::rules::Reference;
use crate::world::WorldState;
use crate::world::roster::Actor;

const MAX_NAME_WORDS: usize = 4;
/// Among more prices than this, one word seldom names one item.
const MAX_SEARCHED_PRICE_COUNT: usize = 2000;

#[derive(Clone, Copy)]
pub(super) struct Goods<'a> {
    pub reference: Reference<'a>,
    pub world: &'a WorldState,
    pub bot: &'a Actor,
    pub player: &'a Actor,
}

impl<'a> Goods<'a> {
    pub fn money(self) -> &'a Money {
        &self.reference.language.lexicon.terms.money
    }

    pub fn value_of(self, item: &str) -> Option<u64> {
        self.reference.value_of(item, self.world)
    }

    pub fn purse(self) -> u32 {
        self.free_count(&self.money().item)
    }

    /// A bot never parts with its tool, or with what its fact `keeps` names.
    pub fn spare_count(self, item: &str) -> u32 {
        let entities = self.reference.entities();
        let kept = match self.bot.fact("keeps") {
            Some(Fact::List(names)) => &names[..],
            Some(Fact::Text(name)) => std::slice::from_ref(name),
            _ => &[],
        };
        let mut kept = kept
            .iter()
            .map(String::as_str)
            .chain(self.bot.activity("tool"));
        if item == self.money().item || kept.any(|name| entities.id_for(ITEM, name) == item) {
            0
        } else {
            self.free_count(item)
        }
    }

    /// What the bot could sell, first what it is gathering and then the most plentiful.
    pub fn wares(self) -> Vec<&'a SmolStr> {
        let is_for_sale = |id: &&SmolStr| self.spare_count(id) > 0 && self.value_of(id).is_some();
        let mut wares: Vec<_> = self.bot.items.keys().filter(is_for_sale).collect();
        let product = self.bot.activity("product");
        let product = product.map(|name| self.reference.entities().id_for(ITEM, name));
        wares.sort_by_key(|id| Reverse((product.as_ref() == Some(id), self.bot.item_count(id))));
        wares
    }

    /// Returns the item whose name starts at a token. The host may know items that no pack does, and a player may
    /// call one by a word of its name, such as "ore".
    pub fn named_at(self, line: &TaggedLine, start: usize) -> Option<Mention> {
        let whole = |id: SmolStr, token_count| Mention {
            id,
            token_count,
            is_whole: true,
        };
        let tagged = line
            .things()
            .find(|it| it.kind == ITEM && it.tokens.start == start);
        let tagged = tagged.map(|tag| whole(tag.id.clone(), tag.tokens.len()));
        let hosts = (1..=MAX_NAME_WORDS)
            .rev()
            .find_map(|length| Some(whole(self.hosts_item(line, start, length)?, length)));
        let named = [tagged, hosts]
            .into_iter()
            .flatten()
            .max_by_key(|it| it.token_count);
        let mention = match named {
            Some(it) if it.token_count > 1 || self.is_carried(&it.id) => it,
            // "logs" are an item, but to a bot with oak logs they may be those.
            named => self.carried_with(line.tokens.get(start)?).or(named)?,
        };
        (mention.id != self.money().item).then_some(mention)
    }

    fn free_count(self, item: &str) -> u32 {
        let trades = &self.world.memory.trades;
        trades.free_count(self.bot, item, self.world.tick)
    }

    fn is_carried(self, item: &str) -> bool {
        self.bot.item_count(item) > 0 || self.player.item_count(item) > 0
    }

    fn hosts_item(self, line: &TaggedLine, start: usize, length: usize) -> Option<SmolStr> {
        let words = (start..start + length).map(|index| line.tokens.get(index));
        let name = words.collect::<Option<Vec<_>>>()?.join("_");
        let plurals = &self.reference.language.lexicon.tagger.plurals;
        let singulars = plurals
            .singulars(&name)
            .map(|it| [it.stem, it.ending].concat());
        let mut ids = [name.clone()].into_iter().chain(singulars);
        let is_known =
            |id: &String| self.is_carried(id) || self.world.host.prices.contains_key(&**id);
        ids.find(is_known).map(SmolStr::from)
    }

    /// The item that either carries with this word at an end of its name. One that the bot can sell comes first.
    fn carried_with(self, word: &str) -> Option<Mention> {
        let carried = self.bot.belongings().chain(self.player.belongings());
        let named = carried
            .map(|(id, _)| id)
            .filter(|id| self.has_end(id, word));
        Some(self.in_part(named.min_by_key(|id| self.spare_count(id) == 0)?))
    }

    /// The only item that the host has priced with this word at an end of its name.
    pub fn priced_with(self, word: &str) -> Option<Mention> {
        let prices =
            Some(&self.world.host.prices).filter(|it| it.len() <= MAX_SEARCHED_PRICE_COUNT)?;
        let mut named = prices.keys().filter(|id| self.has_end(id, word));
        let only = named.next().filter(|_| named.next().is_none())?;
        Some(self.in_part(only))
    }

    fn has_end(self, id: &str, word: &str) -> bool {
        let plurals = &self.reference.language.lexicon.tagger.plurals;
        let mut ends = [id.split('_').next(), id.rsplit('_').next()]
            .into_iter()
            .flatten();
        ends.any(|end| plurals.are_one_word(word, end))
    }

    fn in_part(self, name: &str) -> Mention {
        Mention {
            id: self.reference.entities().id_for(ITEM, name),
            token_count: 1,
            is_whole: false,
        }
    }
}
