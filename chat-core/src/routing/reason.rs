//! Why a line was answered as it was.

use std::fmt;

use smol_str::SmolStr;

use crate::rules::Addressed;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Reason {
    BotAnswers(Addressed),
    ForNpc,
    Muted,
    SpokenByBot,
    ForAnotherPlayer,
    PlayersAreTalking,
    EarnedByAnother,
    OpensWithAName,
    AddresseeDidNotHear,
    /// Holds the name of the actor that was called.
    TooFar(SmolStr),
    Estranged,
    NotForStrangers,
    TooDoubtfulToJoinIn,
    AreaIsBusy,
    NobodyIsClose,
    NobodyCanHelp,
    NobodyFeltLikeIt,
    OneHasLeft,
    OverLimit,
    OverShare,
    ChoseSilence,
    NoUsableReply,
    SpeaksFirst,
    ChatterIsOff,
    NoPlayerHears,
    TooSoonForChatter,
    NoScriptFits,
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::TooFar(name) => {
                return write!(
                    formatter,
                    "{name} was named, but is too far away to hear it"
                );
            }
            Self::BotAnswers(Addressed::ByName) => "the bot was addressed",
            Self::BotAnswers(Addressed::AsPartner) => "the bot was already talking with the player",
            Self::BotAnswers(Addressed::Nearby) => "the bot was close, and felt like joining in",
            Self::ForNpc => "the line was for a scripted NPC",
            Self::Muted => "bots are muted",
            Self::SpokenByBot => "a bot said it, and bots do not answer bots",
            Self::ForAnotherPlayer => "the line is for another player",
            Self::PlayersAreTalking => "the player is talking with another player",
            Self::EarnedByAnother => "the line is for another player, who spoke after the bot",
            Self::OpensWithAName => "the line opens with a name that is not a bot's",
            Self::AddresseeDidNotHear => "the bot that was addressed did not hear it",
            Self::Estranged => "the bot that was addressed and the player ignore each other",
            Self::NotForStrangers => "no bot was addressed, and a stranger would not answer this",
            Self::TooDoubtfulToJoinIn => {
                "no bot was addressed, and the intent is too doubtful to join in on"
            }
            Self::AreaIsBusy => "no bot was addressed, and bots have said enough around here",
            Self::NobodyIsClose => "no bot was addressed, and none is close enough to join in",
            Self::NobodyCanHelp => "no bot was addressed, and none could help",
            Self::NobodyFeltLikeIt => "no bot was addressed, and none felt like joining in",
            Self::OneHasLeft => "one of them has left",
            Self::OverLimit => "the bot, or the bots around here, are over their limit of lines",
            Self::OverShare => "the player has had their share of the bots' lines for now",
            Self::ChoseSilence => "the bot chose to say nothing",
            Self::SpeaksFirst => "the bot speaks first, in a script of chatter",
            Self::ChatterIsOff => "the setting `chatter` is 0",
            Self::NoPlayerHears => "no player would hear it",
            Self::TooSoonForChatter => "the bot is busy, or bots have said enough here for now",
            Self::NoScriptFits => "no script of chatter fits",
            Self::NoUsableReply => "the bot has no usable reply",
        })
    }
}
