//! One thing that a player does to an NPC, and the one line that answers it.

use std::borrow::Cow;
use std::sync::LazyLock;

use smol_str::SmolStr;

use super::progress::Dealings;
use super::stage::Talk;
use super::{Matcher, Npc, Progress, Script, Stage, voice};
use crate::entities::ITEM;
use crate::message::{Action, MenuOption, Milestone, MilestoneKind, NpcLine, Output, Say};
use crate::pack::npc_files::Reward;
use crate::roster::Actor;
use crate::settings::Settings;

/// Speaks the system messages that are about no NPC.
const NARRATOR: &str = "narrator";

/// It borrows the content for `'a`, and the world for `'w`.
pub(crate) struct Encounter<'a, 'w> {
    pub(super) script: &'a Script,
    pub(super) matcher: Matcher<'a>,
    pub(super) settings: &'w Settings,
    pub(super) stage: &'w mut Stage,
    pub(super) player: &'w Actor,
    pub(super) progress: Cow<'w, Progress>,
    pub(super) world: Cow<'w, Progress>,
    pub(super) talk: Option<Talk>,
    pub(super) taken_item: Option<SmolStr>,
    tick: u64,
    /// Who answers, and the `intent` of the answer.
    speaker: Option<(&'a str, &'static str)>,
    speech: Vec<String>,
    /// What a host with a menu need not show.
    pub(super) prompt: Vec<String>,
    pub(super) options: Vec<MenuOption>,
    outputs: Vec<Output>,
}

/// What the engine must write back.
pub(crate) struct Outcome {
    pub progress: Option<Progress>,
    pub world: Option<Progress>,
    pub taken_item: Option<SmolStr>,
}

impl<'a, 'w> Encounter<'a, 'w> {
    /// `progress` is the player's, then the world's.
    pub fn new(
        matcher: Matcher<'a>,
        settings: &'w Settings,
        stage: &'w mut Stage,
        player: &'w Actor,
        progress: [Option<&'w Progress>; 2],
        tick: u64,
    ) -> Self {
        static NO_PROGRESS: LazyLock<Progress> = LazyLock::new(Progress::default);
        let [progress, world] =
            progress.map(|progress| Cow::Borrowed(progress.unwrap_or(&NO_PROGRESS)));
        let talk = stage.talks.remove(&player.id);
        let mut encounter = Self {
            script: matcher.script,
            matcher,
            settings,
            stage,
            player,
            progress,
            world,
            talk,
            taken_item: None,
            tick,
            speaker: None,
            speech: Vec::new(),
            prompt: Vec::new(),
            options: Vec::new(),
            outputs: Vec::new(),
        };
        let is_stale = |talk: &Talk| {
            tick.saturating_sub(talk.active_at)
                > settings.ticks(if talk.path.is_empty() {
                    settings.question_ms
                } else {
                    settings.session_gap_ms
                })
        };
        if encounter.talk.as_ref().is_some_and(is_stale)
            || !encounter
                .partner()
                .is_some_and(|npc| encounter.is_near(npc))
        {
            encounter.end_talk();
        }
        encounter
    }

    pub fn finish(mut self, channel: Option<&str>) -> Outcome {
        self.flush(channel);
        if let Some(talk) = self.talk {
            self.stage.talks.insert(self.player.id.clone(), talk);
        }
        let changed = |progress: Cow<Progress>| {
            if let Cow::Owned(progress) = progress {
                Some(progress)
            } else {
                None
            }
        };
        Outcome {
            progress: changed(self.progress),
            world: changed(self.world),
            taken_item: self.taken_item,
        }
    }

    /// Queues the line so far, then what follows from it.
    pub(super) fn flush(&mut self, channel: Option<&str>) {
        let speech = std::mem::take(&mut self.speech);
        let prompt = std::mem::take(&mut self.prompt);
        let options = std::mem::take(&mut self.options);
        if let Some((from, intent)) = self.speaker.take().filter(|_| !self.settings.muted) {
            let whole = [&speech[..], &prompt[..]].concat();
            let line = NpcLine {
                speech: voice::plain(&speech),
                ssml: voice::ssml(&whole),
                options,
            };
            let say = Say::by_npc(
                self.due_tick(),
                from,
                &self.player.id,
                intent,
                voice::plain(&whole),
                line,
            );
            self.stage.due.push(Output::Say(Say {
                channel: channel.map(String::from),
                ..say
            }));
            if let Some(talk) = &mut self.talk {
                talk.active_at = self.tick;
            }
        }
        self.stage.due.append(&mut self.outputs);
    }

    /// Says who answers. With no NPC, the narrator does.
    pub(super) fn answer_as(&mut self, npc: Option<&'a Npc>, intent: &'static str) {
        self.speaker = Some((npc.map_or(NARRATOR, |npc| &npc.id), intent));
    }

    pub(super) fn say(&mut self, text: impl Into<String>) {
        self.speech.push(text.into());
    }

    pub(super) fn say_aloud(&mut self, npc: &Npc, text: &str) {
        self.say(voice::in_voice(text, npc.voice.as_deref()));
    }

    pub(super) fn tell(&mut self, key: &str, values: &[(&str, &str)]) {
        self.say(self.script.message(key, values));
    }

    pub(super) fn tell_of(&mut self, key: &str, npc: &Npc) {
        self.tell(key, &[("npc", npc.name())]);
    }

    pub(super) fn offer(&mut self, key: impl ToString, text: impl Into<String>, asked: bool) {
        self.options.push(MenuOption {
            key: key.to_string(),
            text: text.into(),
            asked,
            portrait: None,
        });
    }

    /// "A, or B".
    pub(super) fn either(&self, choices: impl Iterator<Item = impl Into<String>>) -> String {
        choices
            .map(Into::into)
            .collect::<Vec<_>>()
            .join(&self.script.message("choice_separator", &[]))
    }

    pub(super) fn partner(&self) -> Option<&'a Npc> {
        self.script.npc(&self.talk.as_ref()?.npc)
    }

    pub(super) fn is_near(&self, npc: &Npc) -> bool {
        self.stage
            .place(npc, self.script)
            .is_near(self.player, self.settings.npc_reach)
    }

    /// Starts a conversation, unless the player is already in one with this NPC.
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
        let npc = self.partner();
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

    pub(super) fn has_flag(&self, flag: &str) -> bool {
        self.progress.flags.contains(flag) || self.world.flags.contains(flag)
    }

    pub fn set_flag(&mut self, flag: &SmolStr) {
        let holder = if self.script.is_world_flag(flag, self.settings) {
            &mut self.world
        } else {
            &mut self.progress
        };
        if !holder.flags.contains(flag) {
            holder.to_mut().flags.insert(flag.clone());
            self.reach(MilestoneKind::Flag, flag);
        }
    }

    pub fn clear_flag(&mut self, flag: &str) {
        for holder in [&mut self.world, &mut self.progress]
            .into_iter()
            .filter(|holder| holder.flags.contains(flag))
        {
            holder.to_mut().flags.remove(flag);
        }
    }

    /// Says whether the clue is new.
    pub fn reveal(&mut self, clue: &SmolStr) -> bool {
        let is_new = !self.progress.clues.contains(clue);
        if is_new {
            self.progress.to_mut().clues.insert(clue.clone());
            self.reach(MilestoneKind::Clue, clue);
        }
        is_new
    }

    pub(super) fn reach(&mut self, kind: MilestoneKind, name: &str) {
        let tick = self.due_tick();
        let player = Some(self.player.id.to_string());
        self.outputs.push(Output::Progress(Milestone {
            tick,
            player,
            kind,
            name: name.into(),
        }));
    }

    pub(super) fn pay_once(&mut self, npc: Option<&Npc>, source: String, reward: &Reward) {
        if self.progress.to_mut().rewards.insert(source.clone()) {
            self.act(npc, "reward", reward.clone(), Some(&source));
        }
    }

    /// `source` makes the action's key, for those that must happen only once.
    pub(super) fn act(
        &mut self,
        npc: Option<&Npc>,
        action: &str,
        args: Reward,
        source: Option<&str>,
    ) {
        let from = npc.map_or(NARRATOR, |npc| &npc.id).into();
        let to = self.player.id.to_string();
        let key = source.map(|source| format!("{to}/{source}"));
        self.outputs.push(Output::Action(Action {
            tick: self.due_tick(),
            from,
            to,
            action: action.into(),
            args,
            key,
        }));
    }

    /// The player's own id for an item, if they carry it.
    pub(super) fn carried(&self, item: &str) -> Option<SmolStr> {
        Some(self.matcher.lexicon.entities.id_for(ITEM, item))
            .filter(|id| self.player.item_count(id) > 0)
    }

    fn due_tick(&self) -> u64 {
        self.tick.saturating_add(1)
    }
}
