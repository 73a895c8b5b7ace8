//! What makes one bot unlike another.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::text::suggestion;

/// A bot's character. It follows from the account id, so it is the same at every login.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Persona {
    /// How much the bot prefers warm replies to curt ones, from 0 to 1.
    pub friendliness: f32,
    /// How often it agrees to a request, from 0 to 1.
    pub helpfulness: f32,
    /// How often it joins in unaddressed, from 0.2 to 0.8 unless overridden.
    pub chattiness: f32,
    /// How much the bot prefers "np" to "No problem.", from 0 to 1.
    pub slang: f32,
    /// The rude messages that it puts up with before it ignores a player, from 1 to 4.
    pub patience: f32,
    /// How much the bot prefers typed lines to Quick Chat, from 0 to 1.
    pub typing: f32,
}

/// The manner of a reply, which scales its weight by the persona.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Suits every bot.
    #[default]
    Neutral,
    /// Twice the weight at full slang, and never said at none.
    Slang,
    /// The opposite of slang.
    Formal,
    /// Twice the weight at full friendliness, and never said at none.
    Warm,
    /// The opposite of warm.
    Curt,
}

impl Style {
    pub(crate) const NAMES: [(&str, Self); 5] = [
        ("neutral", Self::Neutral),
        ("slang", Self::Slang),
        ("formal", Self::Formal),
        ("warm", Self::Warm),
        ("curt", Self::Curt),
    ];
}

impl Persona {
    pub(crate) const TRAITS: [&str; 6] = [
        "friendliness",
        "helpfulness",
        "chattiness",
        "slang",
        "patience",
        "typing",
    ];

    /// The persona of an account.
    pub fn of(id: &str) -> Self {
        let roll =
            |index| (xxh3_64_with_seed(id.as_bytes(), index) >> 40) as f32 / (1 << 24) as f32;
        Self {
            friendliness: roll(0),
            helpfulness: roll(1),
            chattiness: 0.2 + 0.6 * roll(2),
            slang: roll(3),
            patience: 1.0 + (4.0 * roll(4)).floor(),
            typing: roll(5),
        }
    }

    /// The traits, in the order of `TRAITS`.
    pub(crate) fn traits(&self) -> [f32; 6] {
        [
            self.friendliness,
            self.helpfulness,
            self.chattiness,
            self.slang,
            self.patience,
            self.typing,
        ]
    }

    /// Overrides a trait, or resets it to its value in `natural` if `value` is `None`.
    pub(crate) fn set(
        &mut self,
        name: &str,
        value: Option<f32>,
        natural: &Self,
    ) -> Result<(), String> {
        let (field, natural, range) = match name {
            "friendliness" => (&mut self.friendliness, natural.friendliness, 0.0..=1.0),
            "helpfulness" => (&mut self.helpfulness, natural.helpfulness, 0.0..=1.0),
            "chattiness" => (&mut self.chattiness, natural.chattiness, 0.0..=1.0),
            "slang" => (&mut self.slang, natural.slang, 0.0..=1.0),
            "patience" => (&mut self.patience, natural.patience, 1.0..=100.0),
            "typing" => (&mut self.typing, natural.typing, 0.0..=1.0),
            _ => {
                return Err(format!(
                    "persona has no trait `{name}`{}",
                    suggestion(name, Self::TRAITS)
                ));
            }
        };
        let value = value.unwrap_or(natural);
        if !range.contains(&value) {
            return Err(format!(
                "persona.{name} is {value}, and must be from {} to {}",
                range.start(),
                range.end()
            ));
        }
        *field = value;
        Ok(())
    }

    /// Returns the persona adjusted for the bot's regard for a player. Towards one who has been rude, the bot
    /// is never warm, and is less helpful.
    pub(crate) fn with_regard(self, regard: i8) -> Self {
        let goodwill = 1.0 + f32::from(regard) / 5.0;
        Self {
            friendliness: if regard < 0 { 0.0 } else { self.friendliness },
            helpfulness: (self.helpfulness * goodwill).clamp(0.0, 1.0),
            ..self
        }
    }

    /// Returns the persona that any bot takes on with a player in real trouble.
    pub(crate) fn subdued(self) -> Self {
        Self {
            friendliness: 1.0,
            slang: 0.0,
            typing: 1.0,
            ..self
        }
    }

    pub(crate) fn liking_for(&self, style: Style) -> f32 {
        match style {
            Style::Neutral => 1.0,
            Style::Slang => 2.0 * self.slang,
            Style::Formal => 2.0 * (1.0 - self.slang),
            Style::Warm => 2.0 * self.friendliness,
            Style::Curt => 2.0 * (1.0 - self.friendliness),
        }
    }

    /// Retypes a line in this bot's own case and punctuation.
    pub(crate) fn retype(&self, line: &str) -> String {
        let unstopped = if line.ends_with("..") {
            line
        } else {
            line.strip_suffix('.').unwrap_or(line)
        };
        if self.slang < 0.55 {
            let mut letters = if self.slang < 0.3 {
                line.chars()
            } else {
                unstopped.chars()
            };
            return letters
                .next()
                .into_iter()
                .flat_map(char::to_uppercase)
                .chain(letters)
                .collect();
        }
        // A smiley such as ":D" keeps its case.
        let lower = |word: &str| {
            if word.starts_with([':', ';', '=']) {
                word.into()
            } else {
                word.to_lowercase()
            }
        };
        let line = unstopped
            .split(' ')
            .map(lower)
            .collect::<Vec<String>>()
            .join(" ")
            .replace(". ", ", ");
        if self.slang < 0.8 {
            line
        } else {
            line.replace(", ", " ").replace('\'', "")
        }
    }
}
