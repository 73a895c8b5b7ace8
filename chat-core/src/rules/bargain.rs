//! What a bot has decided about a trade, for rules to put into words.

use smol_str::{SmolStr, format_smolstr};

use crate::world::trades::{Deal, Side};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Quote,
    HowMany,
    NotFree,
    Counter,
    Final,
    Fewer,
    Plenty,
    Agreed,
    Gift,
    Declined,
    Lacking,
    Keeping,
    Broke,
    Unpriced,
    Unclear,
    Barter,
    Barred,
}

pub(crate) struct Bargain {
    pub outcome: Outcome,
    pub side: Option<Side>,
    pub item: Option<SmolStr>,
    /// The terms that the bot names or agrees to. A refusal has none.
    pub deal: Option<Deal>,
}

/// A value of the bargain, such as `trade.price`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum TradePart {
    Side,
    Item,
    Count,
    Price,
    Each,
}

impl TradePart {
    pub const NAMES: [(&str, Self); 5] = [
        ("side", Self::Side),
        ("item", Self::Item),
        ("count", Self::Count),
        ("price", Self::Price),
        ("each", Self::Each),
    ];
}

impl Outcome {
    pub const NAMES: [(&str, Self); 17] = [
        ("quote", Self::Quote),
        ("how_many", Self::HowMany),
        ("not_free", Self::NotFree),
        ("counter", Self::Counter),
        ("final", Self::Final),
        ("fewer", Self::Fewer),
        ("plenty", Self::Plenty),
        ("agreed", Self::Agreed),
        ("gift", Self::Gift),
        ("declined", Self::Declined),
        ("lacking", Self::Lacking),
        ("keeping", Self::Keeping),
        ("broke", Self::Broke),
        ("unpriced", Self::Unpriced),
        ("unclear", Self::Unclear),
        ("barter", Self::Barter),
        ("barred", Self::Barred),
    ];

    pub fn trigger(self) -> SmolStr {
        let name = Self::NAMES.iter().find(|it| it.1 == self);
        format_smolstr!("trade:{}", name.map_or("", |it| it.0))
    }

    /// Whether the bot's reply goes with an `offer`.
    pub fn closes(self) -> bool {
        matches!(self, Self::Agreed | Self::Gift)
    }
}

impl Bargain {
    pub fn on(outcome: Outcome, deal: Deal) -> Self {
        Self {
            outcome,
            side: Some(deal.side),
            item: Some(deal.item.clone()),
            deal: Some(deal),
        }
    }

    pub fn refusal(outcome: Outcome, side: Option<Side>, item: Option<SmolStr>) -> Self {
        Self {
            outcome,
            side,
            item,
            deal: None,
        }
    }
}
