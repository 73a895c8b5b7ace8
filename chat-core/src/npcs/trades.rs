//! Giving an item to an NPC.

use smol_str::SmolStr;

use super::script::{Reward, Trade};
use super::{Encounter, Npc};
use crate::language::entities::{Entity, ITEM};
use crate::language::matching::Words;

impl<'a> Encounter<'a> {
    pub(super) fn give(&mut self, npc: &'a Npc, line: &[String]) {
        self.answer_as(Some(npc), "give");
        if self.matcher.gist(line).is_empty() {
            return self.tell_of("give_what", npc);
        }
        let offered = self.carried_items_named(line);
        let wanted = self.wanted_item(npc);
        let best = offered.iter().find(|item| Some(**item) == wanted.as_ref());
        match best.or(offered.first()) {
            Some(item) => self.hand_over(npc, item),
            None => self.tell_of("item_missing", npc),
        }
    }

    pub(super) fn hand_over(&mut self, npc: &'a Npc, item: &SmolStr) {
        self.answer_as(Some(npc), "give");
        let is_wanted = self.wanted_item(npc).as_ref() == Some(item);
        match npc.trade.as_ref().filter(|_| is_wanted) {
            _ if !self.carries(item) => self.tell_of("item_missing", npc),
            Some(trade) if self.would_trade(npc, item) => self.trade(npc, trade, item),
            Some(trade) if self.is_open(npc, trade) => self.ask_for_more(npc, trade, item),
            trade => match trade.and_then(|trade| self.render(&trade.refusal)) {
                Some(refusal) => self.say(refusal),
                None => self.tell_of("item_refused", npc),
            },
        }
    }

    pub(super) fn wanted_item(&self, npc: &Npc) -> Option<SmolStr> {
        Some(self.item_id(&npc.trade.as_ref()?.takes))
    }

    pub(super) fn would_trade(&self, npc: &Npc, item: &SmolStr) -> bool {
        let is_met =
            |trade: &Trade| self.is_open(npc, trade) && self.held_count(item) >= trade.count;
        self.wanted_item(npc).as_ref() == Some(item) && npc.trade.as_ref().is_some_and(is_met)
    }

    fn is_open(&self, npc: &Npc, trade: &Trade) -> bool {
        let has_traded = self.dealings(npc).is_some_and(|past| past.trade_count > 0);
        !(trade.is_once && has_traded) && self.holds(&trade.conditions)
    }

    fn ask_for_more(&mut self, npc: &Npc, trade: &Trade, item: &SmolStr) {
        let arguments = [
            ("npc", npc.name.as_str()),
            ("item", &self.item_name(item)),
            ("count", &self.held_count(item).to_string()),
            ("needed", &trade.count.to_string()),
        ];
        self.tell("too_few_items", &arguments);
    }

    /// The name of what a gift hands over, with its count if the NPC takes several.
    pub(super) fn gift_name(&self, npc: &Npc, item: &str) -> String {
        let name = self.item_name(item);
        match npc.trade.as_ref().map(|trade| trade.count) {
            Some(count @ 2..) => {
                self.message("items", &[("item", &name), ("count", &count.to_string())])
            }
            _ => name,
        }
    }

    fn trade(&mut self, npc: &Npc, trade: &Trade, item: &SmolStr) {
        match self.render(&trade.text) {
            Some(text) => self.say(text),
            None => self.tell(
                "item_accepted",
                &[("npc", &npc.name), ("item", &self.gift_name(npc, item))],
            ),
        }
        let mut args = Reward::from([("take".into(), item.as_str().into())]);
        if trade.count > 1 {
            args.insert("count".into(), i64::from(trade.count).into());
        }
        if let Some(gift) = &trade.gives {
            self.tell("item_received", &[("item", &self.item_name(gift))]);
            args.insert("give".into(), gift.as_str().into());
        }
        let dealings = self.dealings_mut(npc);
        dealings.trade_count = dealings.trade_count.saturating_add(1);
        let source = format!("{}/trade/{}", npc.key, dealings.trade_count);
        self.act(Some(npc), "trade", args, Some(&source));
        if let Some(flag) = &trade.sets_flag {
            self.set_flag(flag);
        }
    }

    fn carries(&self, item: &str) -> bool {
        self.held_count(item) > 0
    }

    fn held_count(&self, item: &str) -> u32 {
        self.world.held_count(self.player, &self.item_id(item))
    }

    pub(super) fn carried_items(&self) -> impl Iterator<Item = &'a SmolStr> {
        self.player.items.keys().filter(|item| self.carries(item))
    }

    pub(super) fn carried_items_named(&self, line: &[String]) -> Vec<&'a SmolStr> {
        let with_wordings: Vec<_> = self
            .carried_items()
            .map(|item| (item, self.item_wordings(item)))
            .collect();
        let named = with_wordings
            .iter()
            .filter(|(_, wordings)| self.matcher.names_only(line, wordings));
        self.matcher
            .best(line, named.map(|(item, wordings)| (*item, &wordings[..])))
    }

    /// Returns the names of an item. They include the keywords of a topic named after the item, as an NPC may
    /// have its own name for it.
    pub(super) fn item_names_for(&self, npc: &Npc, item: &SmolStr) -> Vec<Words> {
        let topics = npc
            .topics
            .iter()
            .filter(|topic| self.item_id(&topic.id) == *item);
        let mut names = self.item_wordings(item);
        names.extend(topics.flat_map(|topic| topic.keywords.clone()));
        names
    }

    pub(super) fn item_wordings(&self, item: &str) -> Vec<Words> {
        let known_names = self.item_entity(item).into_iter().flat_map(Entity::names);
        known_names
            .chain([item])
            .map(|name| self.matcher.words(name))
            .collect()
    }

    pub(super) fn item_name(&self, item: &str) -> String {
        self.item_entity(item)
            .map_or_else(|| item.replace('_', " "), |entity| entity.name().into())
    }

    fn item_id(&self, item: &str) -> SmolStr {
        self.matcher.lexicon.entities.id_for(ITEM, item)
    }

    fn item_entity(&self, item: &str) -> Option<&Entity> {
        self.matcher.lexicon.entities.find(ITEM, item)
    }
}
