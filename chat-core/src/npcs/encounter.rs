//! One thing that a player does to an NPC, and the one line that answers it.
//!
//! An encounter only reads the world. It gathers its changes, which are written back when it is finished.

use std::borrow::Cow;
use std::collections::BTreeSet;

use smol_str::SmolStr;

use super::script::Reward;
use super::voice::{self, Passage};
use super::{Npc, Npcs, Script};
use crate::language::matching::Matcher;
use crate::message::{
    Action, EventError, MenuOption, Milestone, MilestoneKind, NpcLine, Output, Say,
};
use crate::rules::{Alternatives, Condition, Reference, Situation};
use crate::world::WorldState;
use crate::world::npc_state::Talk;
use crate::world::progress::{Dealings, Progress};
use crate::world::roster::Actor;

/// Speaks the system messages that are about no NPC.
const NARRATOR: &str = "narrator";

pub(crate) struct Encounter<'a> {
    pub(super) script: &'a Script,
    pub(super) matcher: Matcher<'a>,
    pub(super) world: &'a WorldState,
    pub(super) player: &'a Actor,
    reference: Reference<'a>,
    channel: Option<&'a str>,

    pub(super) progress: Cow<'a, Progress>,
    world_flags: Cow<'a, BTreeSet<SmolStr>>,
    pub(super) talk: Option<Talk>,
    /// The player has addressed an NPC, and did not merely walk by or get a grant.
    pub(super) is_addressed: bool,
    /// The id of the NPC that has made a trade or given a reward.
    payer: Option<SmolStr>,

    pub(super) line: DraftLine<'a>,
    outputs: Vec<Output>,
}

/// The line that is being put together.
#[derive(Default)]
pub(super) struct DraftLine<'a> {
    /// The id of the speaker, and the `intent` of the answer.
    speaker: Option<(&'a str, &'static str)>,
    speech: Vec<Passage>,
    /// Text that lists the player's choices. A host that shows a menu can leave it out.
    pub prompt: Vec<String>,
    pub options: Vec<MenuOption>,
    /// The progress and action outputs that go out with the line.
    effects: Vec<Output>,
}

/// What an encounter has changed.
pub(crate) struct Changes {
    pub(super) player: SmolStr,
    pub(super) talk: Option<Talk>,
    /// The NPC is now the player's partner.
    pub(super) is_partner: bool,
    pub(super) progress: Option<Progress>,
    pub(super) world_flags: Option<BTreeSet<SmolStr>>,
    pub(super) outputs: Vec<Output>,
    /// Why the NPC has declined to pay, if it has.
    pub(super) refusal: Option<EventError>,
}

impl<'a> Encounter<'a> {
    pub(super) fn new(
        npcs: Npcs<'a>,
        world: &'a WorldState,
        player: &'a Actor,
        channel: Option<&'a str>,
    ) -> Self {
        let long_term = &world.memory.long_term;
        let mut encounter = Self {
            script: npcs.script,
            matcher: npcs.matcher(),
            world,
            player,
            reference: npcs.reference,
            channel,
            progress: Cow::Borrowed(long_term.progress(&player.id)),
            world_flags: Cow::Borrowed(long_term.world_flags()),
            talk: world.npcs.talks.get(&player.id).cloned(),
            is_addressed: false,
            payer: None,
            line: DraftLine::default(),
            outputs: Vec::new(),
        };
        if !encounter
            .talk_npc()
            .is_some_and(|npc| encounter.is_near(npc))
        {
            encounter.end_talk();
        }
        encounter
    }

    pub fn finish(mut self) -> Changes {
        let refusal = self.payer.take().and_then(|payer| {
            let refusal = self.world.check_can_pay(&self.player.id).err()?;
            self.decline(self.script.npc(&payer));
            Some(refusal)
        });
        self.flush();
        Changes {
            player: self.player.id.clone(),
            is_partner: self.is_addressed && self.talk.is_some(),
            talk: self.talk,
            progress: if_changed(self.progress),
            world_flags: if_changed(self.world_flags),
            refusal,
            outputs: self.outputs,
        }
    }

    /// Drops all that the encounter has done, so that the player can earn the same payment later.
    fn decline(&mut self, npc: Option<&'a Npc>) {
        let long_term = &self.world.memory.long_term;
        self.progress = Cow::Borrowed(long_term.progress(&self.player.id));
        self.world_flags = Cow::Borrowed(long_term.world_flags());
        self.talk = self.world.npcs.talks.get(&self.player.id).cloned();
        if let Some(talk) = &mut self.talk {
            talk.proposal = None;
        }
        self.line = DraftLine::default();
        self.outputs.clear();
        self.answer_as(npc, "decline");
        let text = self.message("payment_declined", &[]);
        let voice = npc.and_then(|npc| npc.voice.as_deref());
        self.line.speech.extend(voice::passages(&text, voice));
    }

    /// Ends the line so far, and queues it with its effects.
    pub(super) fn flush(&mut self) {
        let speaker_id = self.line.speaker.map(|(id, _)| id);
        let partner = self.talk_npc().filter(|npc| speaker_id == Some(&npc.id));
        let partner = partner.filter(|_| self.is_addressed);
        if let Some(npc) = partner {
            self.complete_menu(npc);
        }
        let DraftLine {
            speaker,
            speech,
            prompt,
            options,
            effects,
        } = std::mem::take(&mut self.line);
        if let Some((from, intent)) = speaker.filter(|_| !self.world.settings.muted) {
            let mut whole = speech.clone();
            whole.extend(prompt.iter().flat_map(|text| voice::passages(text, None)));
            let parts = NpcLine {
                speech: voice::plain(&speech),
                ssml: voice::ssml(&whole),
                options,
                open: partner.is_some(),
            };
            let text = voice::plain(&whole);
            let say = Say::by_npc(
                self.world.next_tick(),
                from,
                &self.player.id,
                intent,
                text,
                parts,
            );
            self.outputs.push(Output::Say(Say {
                channel: self.channel.map(String::from),
                ..say
            }));
            if let Some(talk) = &mut self.talk {
                talk.active_at = self.world.tick;
            }
        }
        self.outputs.extend(effects);
    }

    /// Sets the speaker and the intent of the line. With no NPC, the narrator speaks.
    pub(super) fn answer_as(&mut self, npc: Option<&'a Npc>, intent: &'static str) {
        self.line.speaker = Some((npc.map_or(NARRATOR, |npc| &npc.id), intent));
    }

    pub(super) fn holds(&self, conditions: &[Condition]) -> bool {
        Condition::all_hold(conditions, &self.situation())
    }

    pub(super) fn render(&self, text: &Alternatives) -> Option<String> {
        text.render(&self.situation(), &[])
    }

    pub(super) fn message(&self, key: &str, arguments: &[(&str, &str)]) -> String {
        self.script.message(key, arguments, &self.situation())
    }

    pub(super) fn say(&mut self, text: String) {
        self.line.speech.extend(voice::passages(&text, None));
    }

    /// Says a text, if the pack has one that fits.
    pub(super) fn narrate(&mut self, text: &Alternatives) {
        self.say(self.render(text).unwrap_or_default());
    }

    pub(super) fn say_aloud(&mut self, npc: &Npc, text: &str) {
        self.line
            .speech
            .extend(voice::passages(text, npc.voice.as_deref()));
    }

    pub(super) fn tell(&mut self, key: &str, arguments: &[(&str, &str)]) {
        self.say(self.message(key, arguments));
    }

    pub(super) fn tell_of(&mut self, key: &str, npc: &Npc) {
        self.tell(key, &[("npc", &npc.name)]);
    }

    pub(super) fn offer(
        &mut self,
        key: impl ToString,
        text: impl Into<String>,
        asked: bool,
    ) -> &mut MenuOption {
        self.line.options.push_mut(MenuOption {
            key: key.to_string(),
            text: text.into(),
            asked,
            portrait: None,
        })
    }

    /// Offers an option whose label is a system message.
    pub(super) fn offer_labelled(&mut self, key: &str) {
        self.offer(key, self.message(&format!("{key}_label"), &[]), false);
    }

    /// Formats a numbered option, such as "2: the pie".
    pub(super) fn numbered(&self, number: usize, option: &str) -> String {
        self.message(
            "option",
            &[("number", &number.to_string()), ("option", option)],
        )
    }

    /// Joins choices into a text such as "A, or B".
    pub(super) fn either(&self, choices: impl Iterator<Item = String>) -> String {
        choices
            .collect::<Vec<_>>()
            .join(&self.message("choice_separator", &[]))
    }

    /// The NPC of the open talk.
    pub(super) fn talk_npc(&self) -> Option<&'a Npc> {
        self.script.npc(&self.talk.as_ref()?.npc)
    }

    pub(super) fn is_near(&self, npc: &Npc) -> bool {
        npc.is_near(self.player, self.world.settings.npc_reach, &self.world.npcs)
    }

    /// Starts a talk, unless the player is already in one with this NPC.
    pub(super) fn turn_to(&mut self, npc: &Npc) {
        if self.talk.as_ref().is_none_or(|talk| talk.npc != npc.key) {
            self.end_talk();
            self.talk = Some(Talk {
                npc: npc.key.clone(),
                ..Talk::default()
            });
        }
    }

    pub(super) fn end_talk(&mut self) {
        let npc = self.talk_npc();
        if let (Some(talk), Some(npc)) = (self.talk.take(), npc)
            && !talk.path.is_empty()
        {
            self.dealings_mut(npc).is_interviewed = true;
            self.reach(MilestoneKind::Interview, &npc.id);
        }
    }

    pub(super) fn dealings(&self, npc: &Npc) -> Option<&Dealings> {
        self.progress.npcs.get(&npc.key)
    }

    pub(super) fn dealings_mut(&mut self, npc: &Npc) -> &mut Dealings {
        self.progress
            .to_mut()
            .npcs
            .entry(npc.key.clone())
            .or_default()
    }

    pub(super) fn has_flag(&self, flag: &SmolStr) -> bool {
        self.progress.flags.contains(flag) || self.world_flags.contains(flag)
    }

    pub(super) fn set_flag(&mut self, flag: &SmolStr) {
        let is_world_wide = self.script.is_world_flag(flag, &self.world.settings);
        if is_world_wide && !self.world_flags.contains(flag) {
            self.world_flags.to_mut().insert(flag.clone());
        } else if !is_world_wide && !self.progress.flags.contains(flag) {
            self.progress.to_mut().flags.insert(flag.clone());
        } else {
            return;
        }
        self.reach(MilestoneKind::Flag, flag);
    }

    pub(super) fn clear_flag(&mut self, flag: &str) {
        if self.world_flags.contains(flag) {
            self.world_flags.to_mut().remove(flag);
        }
        if self.progress.flags.contains(flag) {
            self.progress.to_mut().flags.remove(flag);
        }
    }

    pub(super) fn reveal(&mut self, clue: &SmolStr) {
        if !self.progress.clues.contains(clue) {
            self.progress.to_mut().clues.insert(clue.clone());
            self.reach(MilestoneKind::Clue, clue);
        }
    }

    pub(super) fn reach(&mut self, kind: MilestoneKind, name: &str) {
        self.line.effects.push(Output::Progress(Milestone {
            tick: self.world.next_tick(),
            player: Some(self.player.id.to_string()),
            kind,
            name: name.into(),
        }));
    }

    pub(super) fn pay_once(&mut self, npc: Option<&Npc>, source: String, reward: &Reward) {
        if self.progress.to_mut().rewards.insert(source.clone()) {
            self.act(npc, "reward", reward.clone(), Some(&source));
        }
    }

    /// Adds an action for the host. A trade or a reward has a `source`, from which its key is made.
    pub(super) fn act(
        &mut self,
        npc: Option<&Npc>,
        action: &str,
        args: Reward,
        source: Option<&str>,
    ) {
        let to = self.player.id.to_string();
        let from = npc.map_or(NARRATOR, |npc| &npc.id);
        if source.is_some() {
            self.payer = Some(from.into());
        }
        self.line.effects.push(Output::Action(Action {
            tick: self.world.next_tick(),
            from: from.into(),
            key: source.map(|source| self.world.payment_key(&to, source)),
            to,
            action: action.into(),
            args,
        }));
    }

    fn situation(&self) -> Situation<'_> {
        Situation {
            reference: self.reference,
            world: self.world,
            speaker: self.player,
            progress: &self.progress,
            world_flags: &self.world_flags,
            channel: self.channel,
            stranger: self.script.stranger(),
            exchange: None,
        }
    }
}

fn if_changed<T: Clone>(value: Cow<T>) -> Option<T> {
    match value {
        Cow::Owned(changed) => Some(changed),
        Cow::Borrowed(_) => None,
    }
}
