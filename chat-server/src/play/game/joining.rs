//! Visitors come and go. One who comes back with the same ticket carries on where they left off.

use botchat_core::{Actor, ActorUpdate, Event};
use serde_json::json;
use tokio::sync::mpsc;

use super::Game;
use super::visitors::Visitor;
use super::walking::Course;
use crate::play::{Visit, catalogue, levels};

const MAX_VISITOR_COUNT: usize = 32;
/// With more absentees than this, the one who left first is forgotten.
const MAX_ABSENT_COUNT: usize = 256;

/// A visitor who has left. The engine keeps their progress in the stories, and the rest is kept here.
pub(super) struct Absentee {
    actor: ActorUpdate,
    visitor: Visitor,
}

impl Game {
    pub fn join(&mut self, visit: Visit, screen: mpsc::Sender<String>) {
        let has_ticket =
            |visitor: &Visitor| visit.ticket.is_some() && visitor.visit.ticket == visit.ticket;
        // A page that reloads may be back before its old socket is seen to close.
        self.see_off(|visitor| has_ticket(visitor) || visitor.screen.is_closed());
        let refusal = json!({ "type": "error", "message": "the demo world is full" }).to_string();
        if self.visitors.len() >= MAX_VISITOR_COUNT {
            return drop(screen.try_send(refusal));
        }
        let returning = self.absentees.iter().position(|it| has_ticket(&it.visitor));
        let (actor, visitor) = match returning.and_then(|index| self.absentees.remove(index)) {
            Some(Absentee { actor, mut visitor }) => {
                (visitor.visit, visitor.screen) = (visit, screen);
                (actor, visitor)
            }
            None => self.newcomer_for(visit, screen),
        };
        let id = actor.id.clone();
        let actor = self.with_free_name(actor, visitor.visit.number);
        let arrival = Event::Player(actor.tile(visitor.tile));
        if self.engine.handle(arrival).is_err() {
            return drop(visitor.screen.try_send(refusal));
        }
        if let Some(actor) = self.engine.actor(&id) {
            self.report(Event::Player(levels::missing(actor, self.engine.content())));
        }
        self.visitors.insert(id.clone(), visitor);
        self.welcome(&id);
    }

    /// Takes the visitors who have gone out of the world.
    pub(super) fn see_off(&mut self, has_gone: impl Fn(&Visitor) -> bool) {
        let gone = self.visitors.extract_if(.., |_, it| has_gone(it));
        for (id, mut visitor) in gone.collect::<Vec<_>>() {
            self.groups.retain(|_, member| *member != id);
            self.offers.remove(&id);
            let actor = self.engine.actor(&id).map(|actor| self.likeness_of(actor));
            let Some(actor) = actor.filter(|_| visitor.visit.ticket.is_some()) else {
                self.report(Event::forget(id));
                continue;
            };
            self.report(Event::leave(id));
            visitor.course = Course::To(visitor.tile);
            // Dropping the old sender closes its socket.
            visitor.screen = mpsc::channel(1).0;
            self.absentees.push_back(Absentee { actor, visitor });
            if self.absentees.len() > MAX_ABSENT_COUNT
                && let Some(oldest) = self.absentees.pop_front()
            {
                self.report(Event::forget(oldest.actor.id));
            }
        }
    }

    fn newcomer_for(&self, visit: Visit, screen: mpsc::Sender<String>) -> (ActorUpdate, Visitor) {
        let mut actor = self.newcomer.clone();
        actor.id = format!("visitor-{}", visit.number);
        let start = actor.tile.flatten().unwrap_or(self.map.clamp(0.0, 0.0));
        let aside = (self.visitors.len() % 4) as f32;
        let tile = self.map.clamp(start.x - aside, start.y);
        (actor, Visitor::new(visit, screen, tile))
    }

    /// The update that brings a visitor back with their name and their bag.
    fn likeness_of(&self, actor: &Actor) -> ActorUpdate {
        let mut update = self.newcomer.clone().name(actor.name());
        update.id = actor.id().into();
        update.items = None;
        let items = actor.items();
        items.fold(update, |update, (item, count)| update.item(item, count))
    }

    fn with_free_name(&self, actor: ActorUpdate, number: u64) -> ActorUpdate {
        let wanted = actor.name.clone().flatten();
        let mut others = self.visitors.keys().filter_map(|id| self.engine.actor(id));
        if others.any(|other| Some(other.name()) == wanted.as_deref()) {
            actor.name(format!("Guest{number}"))
        } else {
            actor
        }
    }

    fn welcome(&self, id: &str) {
        let mut welcome = self.map.describe();
        welcome["type"] = "welcome".into();
        welcome["you"] = id.into();
        welcome["tick_ms"] = self.engine.settings().tick_ms.into();
        welcome["max_chat_length"] = self.engine.settings().max_chat_length.into();
        welcome["channels"] = json!(self.newcomer.channels.clone().flatten().unwrap_or_default());
        welcome["phrases"] = catalogue::phrases(self.engine.content());
        self.show(Some(id), &welcome);
    }
}
