//! The kinds of gap in a phrase.

use std::fmt;

use super::PhraseError;
use crate::text::suggestion;

/// What a slot holds. The discriminants are the game's own numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum SlotType {
    /// A key of the option list in the first parameter.
    MultipleChoice,
    /// An item's id.
    AllItems,
    /// A typed number.
    Count,
    /// A two-byte number from the server, in revision 530 only.
    ServerNumber,
    /// The base level in the skill in the first parameter.
    SkillLevel,
    /// An eight-byte number, in revision 530 only.
    LongNumber,
    /// A player variable (second parameter), shown through an option list (first).
    SlayerAssignment,
    /// The clan rank, shown through an option list.
    ClanRank,
    /// A player variable.
    Varp,
    /// Part of a player variable.
    Varbit,
    /// A tradeable item's id.
    TradeItems,
    /// A skill's level (second parameter), shown through an option list (first).
    SkillExperience,
    /// How many are in the chat channel.
    ClanSize,
    /// The chat channel's mean combat level.
    AverageCombatLevel,
    /// A variable of the whole world.
    WorldVariable,
    /// The combat level.
    CombatLevel,
    /// Part of a player variable (second parameter), shown through an option list (first).
    VarbitChoice,
}

/// One row for each type number: the type, its name, its parameter count, and its width in bytes when sent to
/// the server and to the client.
const LAYOUTS: [(SlotType, &str, usize, usize, usize); 17] = [
    (SlotType::MultipleChoice, "MultipleChoice", 1, 2, 2),
    (SlotType::AllItems, "AllItems", 0, 2, 2),
    (SlotType::Count, "Count", 0, 4, 4),
    (SlotType::ServerNumber, "ServerNumber", 0, 0, 2),
    (SlotType::SkillLevel, "SkillLevel", 1, 1, 1),
    (SlotType::LongNumber, "LongNumber", 0, 8, 8),
    (SlotType::SlayerAssignment, "SlayerAssignment", 2, 0, 4),
    (SlotType::ClanRank, "ClanRank", 1, 0, 1),
    (SlotType::Varp, "Varp", 1, 0, 4),
    (SlotType::Varbit, "Varbit", 1, 0, 4),
    (SlotType::TradeItems, "TradeItems", 0, 2, 2),
    (SlotType::SkillExperience, "SkillExperience", 2, 0, 1),
    (SlotType::ClanSize, "ClanSize", 0, 0, 1),
    (SlotType::AverageCombatLevel, "AverageCombatLevel", 0, 0, 1),
    (SlotType::WorldVariable, "WorldVariable", 1, 0, 4),
    (SlotType::CombatLevel, "CombatLevel", 0, 0, 1),
    (SlotType::VarbitChoice, "VarbitChoice", 2, 0, 4),
];

impl SlotType {
    /// The type that the game gives this number.
    pub fn from_number(number: u16) -> Option<Self> {
        LAYOUTS.get(usize::from(number)).map(|layout| layout.0)
    }

    /// Its name in phrase files.
    pub fn name(self) -> &'static str {
        LAYOUTS[self as usize].1
    }

    /// How many parameters a slot of this type has.
    pub fn parameter_count(self) -> usize {
        LAYOUTS[self as usize].2
    }

    pub(super) fn width(self, direction: super::Direction) -> usize {
        match direction {
            super::Direction::ToServer => LAYOUTS[self as usize].3,
            super::Direction::ToClient => LAYOUTS[self as usize].4,
        }
    }

    /// Whether the player picks the value; the server supplies the others.
    pub fn is_chosen(self) -> bool {
        matches!(
            self,
            Self::MultipleChoice
                | Self::AllItems
                | Self::Count
                | Self::LongNumber
                | Self::TradeItems
        )
    }
}

/// One gap in a phrase. It displays as it is written in phrase files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slot {
    /// What it holds.
    pub kind: SlotType,
    /// Its parameters; those that the type lacks are 0.
    pub parameters: [u16; 2],
}

impl Slot {
    /// A slot with these parameters.
    pub fn new(kind: SlotType, parameters: [u16; 2]) -> Self {
        Self { kind, parameters }
    }

    /// The id of the option list that its value is shown through.
    pub fn option_list(&self) -> Option<u16> {
        use SlotType::{ClanRank, MultipleChoice, SkillExperience, SlayerAssignment, VarbitChoice};
        matches!(
            self.kind,
            MultipleChoice | SlayerAssignment | ClanRank | SkillExperience | VarbitChoice
        )
        .then_some(self.parameters[0])
    }

    /// The `game_id` of the skill whose level it holds.
    pub(crate) fn skill(&self) -> Option<u16> {
        match self.kind {
            SlotType::SkillLevel => Some(self.parameters[0]),
            SlotType::SkillExperience => Some(self.parameters[1]),
            _ => None,
        }
    }

    /// The key in `[variables]` that says which fact fills it.
    pub(crate) fn variable(&self) -> Option<String> {
        let [first, second] = self.parameters;
        Some(match self.kind {
            SlotType::Varp => format!("varp.{first}"),
            SlotType::SlayerAssignment => format!("varp.{second}"),
            SlotType::Varbit => format!("varbit.{first}"),
            SlotType::VarbitChoice => format!("varbit.{second}"),
            SlotType::WorldVariable => format!("world.{first}"),
            SlotType::ClanRank => "clan_rank".into(),
            SlotType::ClanSize => "clan_size".into(),
            SlotType::AverageCombatLevel => "clan_combat_level".into(),
            _ => return None,
        })
    }

    /// Reads what stands between `<` and `>`.
    pub(super) fn parse(text: &str) -> Result<Self, PhraseError> {
        let (name, numbers) = text.split_once(':').unwrap_or((text, ""));
        let Some(&(kind, name, count, ..)) = LAYOUTS
            .iter()
            .find(|layout| layout.1.eq_ignore_ascii_case(name.trim()))
        else {
            let hint = suggestion(name, LAYOUTS.map(|layout| layout.1));
            return Err(PhraseError::Syntax(format!(
                "unknown slot type `{name}`{hint}"
            )));
        };
        let numbers = numbers
            .split_terminator(',')
            .map(|number| number.trim().parse());
        match numbers.collect::<Result<Vec<u16>, _>>() {
            Ok(mut numbers) if numbers.len() == count => {
                numbers.resize(2, 0);
                Ok(Self::new(kind, [numbers[0], numbers[1]]))
            }
            _ => Err(PhraseError::Syntax(format!(
                "<{text}>: {name} takes {count} parameter(s) from 0 to 65535"
            ))),
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.kind.name();
        let [first, second] = self.parameters;
        match self.kind.parameter_count() {
            0 => write!(formatter, "<{name}>"),
            1 => write!(formatter, "<{name}:{first}>"),
            _ => write!(formatter, "<{name}:{first},{second}>"),
        }
    }
}
