//! One thing that a bot might say.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use crate::language::expectation::Opening;
use crate::message::Fact;
use crate::pack::Origin;
use crate::rules::Template;
use crate::text::slug;
use crate::world::errands;
use crate::world::persona::Style;

/// A candidate reply. A [`Context`](crate::Context) makes one, and these methods adjust it.
#[derive(Debug, Clone)]
pub struct Reply {
    pub(crate) kind: Kind,
    pub(crate) with: Vec<Template>,
    pub(crate) weight: f32,
    pub(crate) style: Style,
    pub(crate) priority: i32,
    pub(crate) exact: bool,
    /// The reply states a fact, so even a bot that does not like to type says it.
    pub(crate) is_fact: bool,
    /// The reply is a stock one, which stands in for an answer that the bot does not have.
    pub(crate) is_filler: bool,
    pub(crate) emote: Option<SmolStr>,
    pub(crate) question: Option<SmolStr>,
    pub(crate) follow_up: Option<SmolStr>,
    pub(crate) opening: Opening,
    pub(crate) request: Option<ActionTemplate>,
    pub(crate) origin: Origin,
    pub(crate) rule: Option<SmolStr>,
}

#[derive(Debug, Clone)]
pub(crate) enum Kind {
    Phrase(Template),
    Typed(Template),
    Repeat,
    Silence,
}

/// An action that a reply requests, before its computed arguments are filled in.
#[derive(Debug, Clone)]
pub(crate) struct ActionTemplate {
    pub action: SmolStr,
    pub is_errand: bool,
    pub fixed: BTreeMap<String, Fact>,
    pub computed: Vec<(String, Template)>,
}

impl Kind {
    /// Returns the text as the pack wrote it, with no values filled in.
    pub fn text(&self) -> &str {
        match self {
            Self::Phrase(text) | Self::Typed(text) => &text.text,
            Self::Repeat | Self::Silence => "",
        }
    }
}

impl Reply {
    pub(crate) fn new(kind: Kind, origin: Origin) -> Self {
        Self {
            kind,
            with: Vec::new(),
            weight: 1.0,
            style: Style::Neutral,
            priority: 0,
            exact: false,
            is_fact: false,
            is_filler: false,
            emote: None,
            question: None,
            follow_up: None,
            opening: Opening::default(),
            request: None,
            origin,
            rule: None,
        }
    }

    /// Gives the value for the next slot that a player would choose: an option's name, an entity's id or
    /// a number.
    pub fn with(&mut self, value: impl ToString) -> &mut Self {
        self.with.push(Template::literal(value.to_string()));
        self
    }

    /// Sets its weight in the draw, which is 1 unless set.
    pub fn weight(&mut self, weight: f32) -> &mut Self {
        self.weight = weight;
        self
    }

    /// Scales its weight by the bot's persona.
    pub fn style(&mut self, style: Style) -> &mut Self {
        self.style = style;
        self
    }

    /// Only the highest priority with a usable reply takes part in the draw. It is 0 unless set.
    pub fn priority(&mut self, priority: i32) -> &mut Self {
        self.priority = priority;
        self
    }

    /// Keeps a typed line's case and punctuation, whatever the persona.
    pub fn exact(&mut self) -> &mut Self {
        self.exact = true;
        self
    }

    /// Makes it a yes/no question, whose answer triggers the handlers for `yes:NAME` or `no:NAME`.
    pub fn asking(&mut self, name: &str) -> &mut Self {
        self.question = Some(slug(name));
        self
    }

    /// Sets the intent that a follow-up such as "you?" has after this reply.
    pub fn follow_up(&mut self, intent: &str) -> &mut Self {
        self.follow_up = Some(slug(intent));
        self
    }

    /// Adds an emote, such as `wave`, which is left out unless the host has declared the action `emote`.
    pub fn emote(&mut self, name: &str) -> &mut Self {
        self.emote = Some(name.into());
        self
    }

    /// Asks the host for an action, if and when this reply is said. The reply is only usable if the
    /// host has declared the action.
    pub fn then<'a>(
        &mut self,
        action: &str,
        args: impl IntoIterator<Item = (&'a str, Fact)>,
    ) -> &mut Self {
        let fixed = args
            .into_iter()
            .map(|(key, value)| (key.into(), value))
            .collect();
        self.request = Some(ActionTemplate {
            action: action.into(),
            is_errand: errands::lasts(action),
            fixed,
            computed: Vec::new(),
        });
        self
    }
}
