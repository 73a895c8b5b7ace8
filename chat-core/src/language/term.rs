//! The parts that words play in a trade.

use schemars::JsonSchema;
use serde::Deserialize;

/// What a run of words does in a trade. A run may do several things.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Term {
    /// The player is the buyer.
    Buying,
    /// The player is the seller.
    Selling,
    /// The player is the buyer, unless it is a question.
    Buy,
    /// The player is the seller, unless it is a question.
    Sell,
    /// The player may be a buyer.
    Wanting,
    /// The player may be a seller.
    Having,
    /// As typed, this word makes a question of a line that has no question mark.
    Wondering,
    /// The next item is the player's.
    Mine,
    /// The next item is the bot's.
    Yours,
    /// The next item is just one.
    Article,
    /// It stands for the goods.
    Pronoun,
    /// A number beside it is no count or price.
    Measure,
    /// A price follows.
    Price,
    /// A price follows, which the player would pay.
    Paying,
    /// A count follows.
    Count,
    /// It stands between a count and a price.
    For,
    /// The price is for one.
    Each,
    /// The price is for all.
    Total,
    /// The count is all that the seller has.
    All,
    /// A count that differs from game to game.
    Vague,
    /// The player asks the price.
    Asking,
    /// The player wants a better price.
    Haggling,
    /// The player takes the offer on the table.
    Accepting,
    /// The player leaves it.
    Declining,
    /// The player takes it, if the bot has just made it.
    Yes,
    /// The player leaves it, if the bot has just made it.
    No,
    /// The player has not made up their mind.
    Hedging,
    /// The line only talks about trading.
    Unrelated,
    /// The line is no trade that a bot may make.
    Barred,
    /// It changes nothing.
    Filler,
}
