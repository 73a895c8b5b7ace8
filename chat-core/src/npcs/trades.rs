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
        let has_traded = self.dealings(npc).is_some_and(|past| past.trade_count > 0);
        let open_trade = npc
            .trade
            .as_ref()
            .filter(|trade| !(trade.is_once && has_traded));
        let wanted = open_trade.map(|trade| (trade, self.item_id(&trade.takes)));
        match wanted {
            Some((trade, item)) if offered.contains(&&item) => self.trade(npc, trade, item),
            _ if offered.is_empty() => self.tell_of("item_missing", npc),
            _ => self.tell_of("item_refused", npc),
        }
    }

    fn trade(&mut self, npc: &Npc, trade: &Trade, item: SmolStr) {
        match self.render(&trade.text) {
            Some(text) => self.say(text),
            None => self.tell(
                "item_accepted",
                &[("npc", &npc.name), ("item", &self.item_name(&item))],
            ),
        }
        let mut args = Reward::from([("take".into(), item.as_str().into())]);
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
        self.taken_item = Some(item);
    }

    fn carried_items_named(&self, line: &[String]) -> Vec<&'a SmolStr> {
        let carried = self
            .player
            .items
            .keys()
            .filter(|item| self.player.item_count(&self.item_id(item)) > 0);
        let with_wordings: Vec<_> = carried
            .map(|item| (item, self.item_wordings(item)))
            .collect();
        let named = with_wordings
            .iter()
            .filter(|(_, wordings)| self.matcher.names_only(line, wordings));
        self.matcher
            .best(line, named.map(|(item, wordings)| (*item, &wordings[..])))
    }

    fn item_wordings(&self, item: &str) -> Vec<Words> {
        let known_names = self.item_entity(item).into_iter().flat_map(Entity::names);
        known_names
            .chain([item])
            .map(|name| self.matcher.words(name))
            .collect()
    }

    fn item_name(&self, item: &str) -> String {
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
