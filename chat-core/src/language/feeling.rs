//! How a line feels, whatever it is about.

/// When a line shows two feelings, the one that is declared later here wins.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Feeling {
    #[default]
    Plain,
    Good,
    Bad,
    /// Real grief, illness or hardship.
    Grave,
    Hostile,
    /// Hate or a threat.
    Menacing,
    /// Talk of harming oneself.
    Despair,
}

impl Feeling {
    pub const ALL: [Self; 7] = [
        Self::Plain,
        Self::Good,
        Self::Bad,
        Self::Grave,
        Self::Hostile,
        Self::Menacing,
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
            Self::Grave => "grave",
            Self::Hostile => "hostile",
            Self::Menacing => "menacing",
            Self::Despair => "despair",
        }
    }

    pub fn is_abusive(self) -> bool {
        matches!(self, Self::Hostile | Self::Menacing)
    }

    pub fn needs_care(self) -> bool {
        matches!(self, Self::Grave | Self::Despair)
    }
}
