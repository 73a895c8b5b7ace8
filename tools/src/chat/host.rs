//! The small part of a game that `botchat chat` must simulate for NPCs: walking, and what has been paid.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use botchat_core::message::Action;
use botchat_core::{ActorUpdate, Content, Engine, Event, Fact, Tile};

const START: &str = "start";

type Place = (Option<String>, Option<Tile>);

pub struct Host {
    content: Arc<Content>,
    player: String,
    /// The places that the player can walk to, keyed by id, each with its name.
    places: BTreeMap<String, (String, Place)>,
    /// The keys of the trades and rewards so far.
    credited: BTreeSet<String>,
}

impl Host {
    pub fn new(engine: &Engine, player: &str) -> Self {
        let content = engine.content().clone();
        let actor = engine.actor(player);
        let npcs = content
            .npcs()
            .filter_map(|(id, name)| Some((id.into(), (name.into(), engine.npc_place(id)?))));
        let start = actor.map(|actor| {
            (
                START.into(),
                (START.into(), (actor.room().map(String::from), actor.tile())),
            )
        });
        Self {
            places: npcs.chain(start).collect(),
            credited: BTreeSet::new(),
            player: player.into(),
            content,
        }
    }

    /// Returns the event that walks the player to the named place. The error lists the places that exist.
    pub fn walk_to(&self, name: &str) -> Result<Event, String> {
        let fits = |(known, _): &&(String, Place)| {
            !name.is_empty() && known.to_lowercase().contains(&name.to_lowercase())
        };
        let choices = || {
            self.places
                .values()
                .map(|(name, _)| name.as_str())
                .collect::<Vec<_>>()
                .join(", ")
        };
        let (_, (room, tile)) = self.places.values().find(fits).ok_or_else(choices)?;
        let mut step = ActorUpdate::new(&self.player);
        step.room = Some(room.clone().filter(|_| tile.is_none()));
        step.tile = Some(*tile);
        Ok(Event::Player(step))
    }

    /// Notes a trade or a reward, and returns whether it has come before.
    pub fn is_repeat(&mut self, action: &Action) -> bool {
        let key = action.key.clone();
        key.is_some_and(|key| !self.credited.insert(key))
    }

    /// Keeps track of where an NPC has gone.
    pub fn follow_move(&mut self, action: &Action) {
        if let Some(Fact::Text(room)) = action.args.get("room")
            && let Some((_, place)) = self.places.get_mut(&action.from)
        {
            *place = (Some(room.clone()), self.content.room_tile(room));
        }
    }
}
