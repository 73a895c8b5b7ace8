//! Turns a bargain that a bot has put into words into an open question or an `offer`.

use crate::bots::wording::Chosen;
use crate::message::Fact;
use crate::routing::Cue;
use crate::rules::{Bargain, Reference};
use crate::world::WorldState;
use crate::world::outbox::PlannedAction;
use crate::world::trades::{Deal, OFFER, QUESTION, Side};

/// Gives a reply its consequence. Returns the offer that is on the table afterwards.
pub(in crate::bots) fn strike(
    bargain: &Bargain,
    reply: &mut Chosen,
    reference: Reference,
) -> Option<Box<Deal>> {
    let deal = bargain.deal.as_ref()?;
    if !bargain.outcome.closes() {
        reply.question = Some(QUESTION.into());
        return Some(deal.clone().into());
    }
    let args = [
        ("side", Fact::from(deal.side.name())),
        ("item", deal.item.as_str().into()),
        ("count", i64::from(deal.count).into()),
        ("price", deal.price.cast_signed().into()),
    ];
    let money = &reference.language.lexicon.terms.money;
    reply.action = Some(PlannedAction {
        name: OFFER.into(),
        args: args.map(|(key, value)| (key.to_owned(), value)).into(),
        is_errand: false,
        cost: Some(match deal.side {
            Side::Sell => (deal.item.clone(), deal.count),
            Side::Buy => (
                money.item.clone(),
                deal.price.try_into().unwrap_or(u32::MAX),
            ),
        }),
    });
    None
}

/// Sets aside what an action costs as soon as its reply is queued, and counts a gift.
pub(in crate::bots) fn keep_word(
    action: &PlannedAction,
    cue: &Cue,
    reference: Reference,
    world: &mut WorldState,
) {
    let (Some(cost), Some(bot)) = (&action.cost, world.roster.get(&cue.bot.id)) else {
        return;
    };
    let value = reference.value_of(&cost.0, world).unwrap_or(0);
    let (trades, player) = (&mut world.memory.trades, &cue.player.id);
    trades.promise(bot, player, cost, world.tick, &world.settings);
    if action.args.get("price") == Some(&Fact::Integer(0)) {
        let value = value.saturating_mul(cost.1.into());
        trades.count_gift([&bot.id, player], value, world.tick, &world.settings);
    }
}
