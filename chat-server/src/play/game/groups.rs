//! Which bots are in a group with which visitor.

use botchat_core::Event;
use botchat_core::message::ActionEnded;

use super::Game;

impl Game {
    /// The bots in a visitor's group.
    pub(super) fn group_of(&self, id: &str) -> Vec<String> {
        let members = self.groups.iter().filter(|(_, visitor)| *visitor == id);
        members.map(|(bot, _)| bot.clone()).collect()
    }

    /// A visitor who leaves their group breaks it up.
    pub(super) fn disband(&mut self, id: &str) {
        for bot in self.group_of(id) {
            self.groups.remove(&bot);
            let ended = ActionEnded::new(bot, "join_group").reason("removed");
            self.report(Event::ActionEnded(ended));
        }
    }
}
