//! How a line feels, whatever it is about.

/// When a line shows two feelings, the one that is declared later here wins.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    serde::Serialize,
    serde::Deserialize,
)]
pub(crate) enum Feeling {
    #[default]
    Plain,
    Good,
    Bad,
    /// A subject on which a bot takes no side, such as religion or medicine. It may well be harmless.
    Delicate,
    /// Something that could do harm in real life, such as drugs, a dare or giving out an address.
    Risky,
    /// Real grief, illness or hardship.
    Grave,
    Hostile,
    /// Hate or a threat.
    Menacing,
    /// The player may be at risk from somebody, or be a risk to others.
    Danger,
    /// Talk of harming oneself.
    Despair,
}

impl Feeling {
    pub const ALL: [Self; 10] = [
        Self::Plain,
        Self::Good,
        Self::Bad,
        Self::Delicate,
        Self::Risky,
        Self::Grave,
        Self::Hostile,
        Self::Menacing,
        Self::Danger,
        Self::Despair,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|feeling| feeling.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Delicate => "delicate",
            Self::Risky => "risky",
            Self::Grave => "grave",
            Self::Hostile => "hostile",
            Self::Menacing => "menacing",
            Self::Danger => "danger",
            Self::Despair => "despair",
        }
    }

    pub fn is_abusive(self) -> bool {
        matches!(self, Self::Hostile | Self::Menacing)
    }

    pub fn needs_care(self) -> bool {
        self == Self::Grave || self.is_urgent()
    }

    /// Whether the player may need a real person's help.
    pub fn is_urgent(self) -> bool {
        matches!(self, Self::Danger | Self::Despair)
    }

    pub fn is_ordinary(self) -> bool {
        self <= Self::Bad
    }

    /// Whether it could do harm to agree with such a line.
    pub fn is_harmful(self) -> bool {
        matches!(self, Self::Risky | Self::Menacing) || self.is_urgent()
    }
}
