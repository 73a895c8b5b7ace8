//! Where a line is said: around the speaker, on a channel or in a whisper.

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::roster::{Actor, Cell};
use crate::message::Tile;

/// A place for conversation. A player has a separate partner in each forum.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Forum {
    #[default]
    Nearby,
    Channel(SmolStr),
    Whispers,
}

/// The scope of a rate limit: bots' lines are counted and limited separately in each area.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Area {
    Room(SmolStr),
    Cell(Cell),
    Everywhere,
    Channel(SmolStr),
    /// A channel's name and the id of one of its bots. A host that lists the hearers may call every party
    /// "party", so the bot tells such channels apart.
    ListedChannel(SmolStr, SmolStr),
    /// All whispers to and from one actor.
    Whispers(SmolStr),
}

#[derive(Clone)]
pub(crate) struct Venue {
    pub forum: Forum,
    /// The area whose rate limit applies, or `None` if only the bot's own limit does.
    pub area: Option<Area>,
    pub tile: Option<Tile>,
    pub is_private: bool,
}

impl Forum {
    pub fn is_nearby(&self) -> bool {
        *self == Self::Nearby
    }

    /// Whether it is a channel that the actor is in.
    pub fn has_member(&self, actor: &Actor) -> bool {
        matches!(self, Self::Channel(name) if actor.channels.contains(name))
    }

    /// Whether what was learnt in `origin` may be used here: it was public, or here is at least as private.
    pub fn may_use(&self, origin: &Self) -> bool {
        origin.is_nearby() || self == origin || *self == Self::Whispers
    }

    /// Returns the forum whose memory a line belongs to. A private line is a whisper wherever it is said.
    pub fn of_memory(&self, is_private: bool) -> &Self {
        if is_private { &Self::Whispers } else { self }
    }
}

impl Venue {
    /// Returns the venue of nearby chat. It has no area if the host lists the hearers but gives no position,
    /// because the engine cannot tell that host's areas apart.
    pub fn around(speaker: &Actor, has_listed_hearers: bool) -> Self {
        let room = speaker.room.clone().map(Area::Room);
        let area = room.or(speaker.tile.map(|tile| Area::Cell(Cell::of(tile))));
        Self {
            forum: Forum::Nearby,
            area: area.or((!has_listed_hearers).then_some(Area::Everywhere)),
            tile: speaker.tile,
            is_private: false,
        }
    }

    pub fn channel(name: &str, area: Option<Area>) -> Self {
        Self {
            forum: Forum::Channel(name.into()),
            area,
            tile: None,
            is_private: false,
        }
    }

    pub fn whisper(speaker: &Actor, forum: Forum) -> Self {
        Self {
            forum,
            area: Some(Area::Whispers(speaker.id.clone())),
            tile: None,
            is_private: true,
        }
    }

    pub fn memory_forum(&self) -> &Forum {
        self.forum.of_memory(self.is_private)
    }

    /// Whether it is a channel that others read too.
    pub fn is_group(&self) -> bool {
        matches!(self.forum, Forum::Channel(_)) && !self.is_private
    }

    /// Whether the hearers can see the bot, and so its emotes.
    pub fn is_in_sight(&self) -> bool {
        self.forum.is_nearby() && !self.is_private
    }
}
