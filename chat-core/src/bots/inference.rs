//! The steps by which a bot reads a line in its conversation, as a trace tells them.

use std::fmt;

use smol_str::SmolStr;

pub(super) enum Inference {
    Part {
        words: String,
        is_answered: bool,
    },
    Expected(SmolStr),
    Pronoun {
        kind: SmolStr,
        id: SmolStr,
    },
    Negated,
    /// Holds the trigger that supplied the reply, when that is not the line's intent.
    AnsweredOn(SmolStr),
    Remembered {
        name: SmolStr,
        value: SmolStr,
    },
    Regard(i8),
    Grave,
    Screened,
    /// Holds the name of the chatter script that the player's line follows.
    AnswersChatter(SmolStr),
    /// Holds the id of another bot that also answers.
    AnswersToo(SmolStr),
}

impl fmt::Display for Inference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Part { words, is_answered } => {
                let fate = if *is_answered { "answered" } else { "noted" };
                write!(formatter, "\"{words}\" is {fate} by itself")
            }
            Self::Expected(intent) => write!(formatter, "the bot was expecting `{intent}`"),
            Self::Pronoun { kind, id } => write!(formatter, "the pronoun means {kind}={id}"),
            Self::Negated => formatter.write_str("the line is negated"),
            Self::AnsweredOn(trigger) if trigger.starts_with("after:") => {
                formatter.write_str("the reply is a rejoinder of the bot's last line")
            }
            Self::AnsweredOn(trigger) => write!(formatter, "the reply is on `{trigger}`"),
            Self::Remembered { name, value } => {
                write!(formatter, "the bot will remember {name}={value}")
            }
            Self::Regard(change) => write!(formatter, "the bot's regard changes by {change:+}"),
            Self::AnswersChatter(script) => {
                write!(formatter, "the line follows the bot's chatter `{script}`")
            }
            Self::AnswersToo(bot) => {
                write!(formatter, "{bot} answers too, as the line is for the group")
            }
            Self::Screened => formatter.write_str("the line is not surely harmless"),
            Self::Grave => formatter.write_str("the talk is grave, so the bot makes no jokes"),
        }
    }
}
