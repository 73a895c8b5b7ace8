//! Decides what a bot makes of a line about a trade. The terms are set here alone: rules only word them, and a
//! language model never sees the line.

mod figures;
mod goods;
mod haggling;
mod margin;
mod proposal;
mod striking;
mod trader;

pub(super) use striking::{keep_word, strike};
pub(super) use trader::bargain;
