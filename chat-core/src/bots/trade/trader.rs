//! Works out a player's bid from their line and the talk so far.

use smol_str::SmolStr;

use super::figures::{Figures, Setting};
use super::goods::Goods;
use super::haggling::{self, Bid};
use super::margin::Margin;
use super::proposal::Proposal;
use crate::language::entities::ITEM;
use crate::language::ranker::Meaning;
use crate::language::term::Term;
use crate::message::settings::Speech;
use crate::routing::{Cue, Turn};
use crate::rules::{Bargain, Outcome, Reference};
use crate::world::WorldState;
use crate::world::conversation::Conversation;
use crate::world::trades::{Deal, OFFER, Side};

/// The regard from which a player counts as a friend.
const FRIENDS_REGARD: i8 = 2;

struct Trader<'a> {
    goods: Goods<'a>,
    line: Proposal<'a>,
    conversation: &'a Conversation,
    is_friend: bool,
}

/// Returns what the bot decides, or `None` if the line is not about a trade that it could make.
pub(in crate::bots) fn bargain(
    turn: &Turn,
    meanings: &[&Meaning],
    conversation: &Conversation,
    cue: &Cue,
    reference: Reference,
    world: &WorldState,
) -> Option<Bargain> {
    let bot = world
        .roster
        .get(&cue.bot.id)
        .filter(|bot| world.host.allow(bot, OFFER))?;
    let player = world.roster.get(&cue.player.id)?;
    let goods = Goods {
        reference,
        world,
        bot,
        player,
    };
    let known = world.memory.long_term.acquaintance(&bot.id, &player.id);
    let trader = Trader {
        goods,
        line: Proposal::read(
            turn.stimulus.text()?,
            turn.reading,
            meanings,
            conversation,
            goods,
        )?,
        conversation,
        is_friend: known.is_some_and(|it| it.regard(cue.venue.memory_forum()) >= FRIENDS_REGARD),
    };
    let on_table = conversation
        .deal
        .as_deref()
        .filter(|it| trader.line.continues(it));
    let line = &trader.line;
    let gift = line.begs().then(|| trader.gift()).flatten();
    if gift.is_some() || !world.settings.trading {
        gift
    } else if on_table.is_some() || line.opens() {
        trader.trade(on_table)
    } else {
        let bargain = line.hints().then(|| trader.trade(None))?;
        bargain.filter(|it| it.deal.is_some())
    }
}

impl Trader<'_> {
    fn gift(&self) -> Option<Bargain> {
        let Goods {
            world, bot, player, ..
        } = self.goods;
        let (item, is_sure) = self.item(None)?;
        let setting = Setting::new(self.goods.money(), Side::Sell, self.goods.value_of(&item)?);
        let wanted_count = Figures::read(&self.line.pieces, setting).count.unwrap_or(1);
        let allowance =
            world
                .memory
                .trades
                .allowance([&bot.id, &player.id], world.tick, &world.settings);
        let most = u32::try_from(allowance / setting.value).unwrap_or(u32::MAX);
        let count = wanted_count.min(most).min(self.goods.spare_count(&item));
        let deal = Deal {
            side: Side::Sell,
            item,
            count,
            price: 0,
            is_counted: true,
            round: 0,
        };
        let gives = count > 0
            && self.is_friend
            && !self.line.is_barred
            && is_sure
            && self.line.is_sure
            && self.line.item().is_some();
        gives.then(|| Bargain::on(Outcome::Gift, deal))
    }

    fn trade(&self, on_table: Option<&Deal>) -> Option<Bargain> {
        let (goods, line) = (self.goods, &self.line);
        let stated_side = line.stated_side();
        let told_side = stated_side.or(line.likely_side()).map(|it| it.0);
        let refusal = |outcome| Some(Bargain::refusal(outcome, told_side, None));
        if line.is_barred {
            return refusal(Outcome::Barred);
        } else if line.declines() {
            return refusal(Outcome::Declined);
        }
        let Some((item, is_item_sure)) = self.item(on_table) else {
            let is_for_rules = line.begs() || line.is_only_asking();
            return refusal(Outcome::Unclear).filter(|_| !is_for_rules);
        };
        if line.items().any(|other| other.is_whole && other.id != item) {
            return refusal(Outcome::Barter);
        }
        let earlier = self
            .conversation
            .deal
            .as_deref()
            .filter(|it| it.item == item);
        let (side, is_side_sure) = self.side(&item, earlier);
        let (spare_count, value) = (goods.spare_count(&item), goods.value_of(&item));
        let value = match value {
            Some(value) if side == Side::Buy || spare_count > 0 => value,
            _ if line.begs() || (line.is_only_asking() && stated_side.is_none()) => return None,
            _ => {
                return Some(Bargain::refusal(
                    self.excuse(side, &item),
                    Some(side),
                    Some(item),
                ));
            }
        };
        let earlier = earlier.filter(|it| it.side == side);
        let (mut bid, is_count_known) = self.bid(side, item, value, earlier);
        bid.is_firm &= is_item_sure && is_side_sure && !line.begs();
        let means = if side == Side::Sell {
            spare_count
        } else {
            goods.purse()
        };
        let mut bargain =
            haggling::answer(bid, &Margin::new(side, value, &goods.bot.persona), means);
        // No phrase names a price, so the game's own trade has to show it.
        let is_mute = goods.world.settings.speech == Speech::QuickChat;
        let is_request = line.is_sure && is_item_sure && !line.begs() && !line.has(Term::Asking);
        bargain.outcome = match bargain.outcome {
            Outcome::Quote | Outcome::Fewer
                if is_mute && is_request && is_side_sure && line.item().is_some() =>
            {
                Outcome::Agreed
            }
            Outcome::Quote if line.begs() && (on_table.is_none() || line.item().is_some()) => {
                Outcome::NotFree
            }
            Outcome::Quote if !is_count_known => Outcome::HowMany,
            outcome => outcome,
        };
        Some(bargain)
    }

    /// Returns the bid, and whether there is any telling how many the player means.
    fn bid<'d>(
        &self,
        side: Side,
        item: SmolStr,
        value: u64,
        earlier: Option<&'d Deal>,
    ) -> (Bid<'d>, bool) {
        let (goods, line) = (self.goods, &self.line);
        let stock = match side {
            Side::Sell => Some(goods.spare_count(&item)),
            Side::Buy => Some(goods.player.item_count(&item)).filter(|count| *count > 0),
        };
        // Once a count is agreed, "the lot" is that many.
        let is_agreed_lot = line.has(Term::Total) && earlier.is_some_and(|it| it.is_counted);
        let all = stock.filter(|_| line.has(Term::All) && !is_agreed_lot);
        let begged = line.begs().then_some(1);
        let usual_count = all.or(earlier.map(|it| it.count)).or(begged).or(stock);
        let setting = Setting {
            usual_count: usual_count.unwrap_or(1),
            stock,
            is_count_awaited: earlier.is_some_and(|it| !it.is_counted),
            is_count_agreed: earlier.is_some_and(|it| it.is_counted),
            ..Setting::new(goods.money(), side, value)
        };
        let figures = Figures::read(&line.pieces, setting);
        let count = figures.count.unwrap_or(setting.usual_count);
        let price = figures.total(count, setting);

        let states_count = figures.count.or(all).is_some();
        let is_counted = states_count || earlier.is_some_and(|it| it.is_counted);
        let is_count_known = is_counted || stock.is_some();
        let wants_better = line.has(Term::Haggling) && figures.count.is_none();
        let means_it = match price {
            Some(_) => is_counted || stock == Some(1) || (earlier.is_some() && is_count_known),
            None => {
                !wants_better
                    && !line.is_question()
                    && ((states_count && (line.orders() || side == Side::Buy))
                        || (line.accepts() && is_count_known))
            }
        };
        let is_asking = line.has(Term::Asking);
        let bid = Bid {
            wanted: Deal {
                side,
                item,
                count,
                price: 0,
                is_counted,
                round: 0,
            },
            price,
            earlier,
            wants_better,
            is_firm: means_it && line.is_sure && !figures.is_guess && !is_asking,
        };
        (bid, is_count_known)
    }

    /// Returns the item that the line is about, and whether it is surely that one.
    fn item(&self, on_table: Option<&Deal>) -> Option<(SmolStr, bool)> {
        let line = &self.line;
        let is_only_haggling = line.has(Term::Haggling) && !line.has_figure();
        if let Some((item, is_sure)) = line.item() {
            return Some((item.clone(), is_sure));
        } else if line.names_something_else(on_table.is_none()) && !is_only_haggling {
            return None;
        } else if let Some(deal) = on_table.or(self.conversation.deal.as_deref()) {
            return Some((
                deal.item.clone(),
                !line.has_figure() || !line.names_something_else(true),
            ));
        } else if line.accepts() || (line.begs() && !line.has(Term::Pronoun) && !line.has_figure())
        {
            return None;
        }
        let topic = self
            .conversation
            .topic(ITEM)
            .filter(|it| *it != self.goods.money().item);
        let wares = self.goods.wares();
        let is_for_sale = topic.is_some_and(|topic| wares.iter().any(|it| *it == topic));
        match self.line.stated_side() {
            Some((Side::Buy, _)) => Some((topic?.into(), false)),
            _ if is_for_sale || wares.is_empty() || (topic.is_some() && self.line.has_figure()) => {
                Some((topic?.into(), is_for_sale))
            }
            _ => Some((wares[0].clone(), wares.len() == 1 && topic.is_none())),
        }
    }

    fn side(&self, item: &str, earlier: Option<&Deal>) -> (Side, bool) {
        let stated = self.line.stated_side();
        match (stated, earlier) {
            (Some((side, true)), _) => (side, true),
            (Some((side, false)), Some(deal)) => (side, side == deal.side),
            (Some(guess), None) => guess,
            (None, Some(deal)) => (deal.side, true),
            (None, None) => self.line.likely_side().unwrap_or_else(|| {
                let is_players = self.goods.player.item_count(item) > 0 || self.line.has_figure();
                let buys = is_players && self.goods.bot.item_count(item) == 0;
                (if buys { Side::Buy } else { Side::Sell }, false)
            }),
        }
    }

    fn excuse(&self, side: Side, item: &str) -> Outcome {
        let entities = self.goods.reference.entities();
        let mut carried = self.goods.bot.belongings();
        if side == Side::Buy || self.goods.spare_count(item) > 0 {
            Outcome::Unpriced
        } else if carried.any(|(id, _)| entities.id_for(ITEM, id) == item) {
            Outcome::Keeping
        } else {
            Outcome::Lacking
        }
    }
}
