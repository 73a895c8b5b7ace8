//! Decides when a script starts: at a quiet moment around a player, or when something happens to a bot.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use smol_str::SmolStr;

use super::composing::Composed;
use super::occasion::{Occasion, event_mark};
use crate::bots::Bots;
use crate::message::GameEvent;
use crate::message::settings::Settings;
use crate::routing::{self, Envelope, Reason};
use crate::text::{slug, suggestion};
use crate::world::WorldState;
use crate::world::ears::Owner;
use crate::world::pacing::Spoken;
use crate::world::performance::{Performance, Stage};
use crate::world::venue::Forum;

/// Each player gets one chance of chatter in every period of this length.
const ROUND_MS: u32 = 4800;
/// The pause in chatter that each line causes at `chatter = 1`. It is twice as long at 0.5.
const NEARBY_LINE_MS: u32 = 21_500;
const CHANNEL_LINE_MS: u32 = 80_000;
/// A bot may talk about an event during a pause, unless more than this many lines' worth of the pause
/// remains.
const EVENT_CREDIT: f32 = 5.0;
/// No pause is longer than that of this many lines, however many scripts a player overhears.
const MAX_PAUSE: f32 = 10.0;
/// The least time between two scripts about the same kind of event, as the pause of this many lines.
const SAME_EVENT_PAUSE: f32 = 4.0;

impl Bots<'_> {
    /// Gives each player whose turn falls on this tick a chance to hear a script. Returns the number of those
    /// players.
    pub fn prompt_chatter(self, world: &mut WorldState, random: &mut ChaCha8Rng) -> usize {
        let round = world.settings.ticks(ROUND_MS);
        let mut player_count = 0;
        let mut quiet_spots = Vec::new();
        for player in world.roster.share_of_players(world.tick % round, round) {
            player_count += 1;
            let stages = [Stage::default()]
                .into_iter()
                .chain(player.channels.iter().map(Stage::channel));
            let quiet = stages.filter(|stage| is_quiet(&player.id, stage, world));
            quiet_spots.extend(quiet.map(|stage| (player.id.clone(), stage)));
        }
        for (listener, stage) in quiet_spots {
            // Checks again, because a script that has just started for another player may be heard here too.
            if is_quiet(&listener, &stage, world) {
                self.fill_silence(listener, stage, world, random);
            }
        }
        player_count
    }

    fn fill_silence(
        self,
        listener: SmolStr,
        stage: Stage,
        world: &mut WorldState,
        random: &mut ChaCha8Rng,
    ) {
        let Some(occasion) = Occasion::new(&listener, &stage, world, random) else {
            return;
        };
        let owner = Owner::of(&listener, &stage.forum);
        // Chatter does not burst out the moment that a player arrives.
        let has_just_come = world.chatter.ears.get(&owner).is_none();
        if !has_just_come && let Some(composed) = self.choose(&self.scripts.idle, &occasion, random)
        {
            return start(composed, listener, stage, world, random);
        }
        let wait = pause(0.5 * random.random::<f32>(), &stage.forum, &world.settings);
        world.chatter.ears.touch(owner, world.tick).paused_until = world.tick.saturating_add(wait);
    }

    /// Starts a script in which a bot talks about what has happened to it. Returns the script's name, or the
    /// reason why none started.
    pub fn tell_of(
        self,
        event: &GameEvent,
        world: &mut WorldState,
        random: &mut ChaCha8Rng,
    ) -> Result<SmolStr, Reason> {
        let settings = &world.settings;
        let bot = world.roster.get(&event.actor).ok_or(Reason::OneHasLeft)?;
        if settings.muted {
            return Err(Reason::Muted);
        } else if settings.chatter == 0.0 {
            return Err(Reason::ChatterIsOff);
        }
        let name = slug(&event.event);
        let scripts = self
            .scripts
            .on_event
            .get(&name)
            .ok_or(Reason::NoScriptFits)?;
        let envelope = Envelope::new(
            &bot.id,
            None,
            event.heard_by.as_deref(),
            event.channel.as_deref(),
        );
        let stage = Stage {
            forum: routing::venue(envelope, bot, world).forum,
            channel: event.channel.clone(),
            heard_by: event.heard_by.clone(),
        };
        let mut players = stage.players(bot, world).into_iter();
        let listener = players.find(|player| !world.memory.are_estranged(bot, player));
        let listener = listener.ok_or(Reason::NoPlayerHears)?.id.clone();

        let mark = event_mark(&name, world.tick);
        let ear = world.chatter.ears.get(&Owner::of(&listener, &stage.forum));
        let is_too_soon = ear.is_some_and(|ear| {
            let credit = pause(EVENT_CREDIT, &stage.forum, settings);
            let span = pause(SAME_EVENT_PAUSE, &Forum::Nearby, settings);
            ear.paused_until > world.tick.saturating_add(credit)
                || ear.has_heard(mark, span, world.tick)
        });
        if is_too_soon {
            return Err(Reason::TooSoonForChatter);
        } else if random.random::<f32>() >= 4.0 * settings.chatter * bot.persona.chattiness {
            return Err(Reason::ChoseSilence);
        }
        let occasion = Occasion::new(&listener, &stage, world, random);
        let occasion = occasion
            .ok_or(Reason::TooSoonForChatter)?
            .led_by(bot, &event.args);
        let mut composed = self
            .choose(scripts, &occasion, random)
            .ok_or(Reason::NoScriptFits)?;
        composed.marks.push(mark);
        let script = composed.script.clone();
        start(composed, listener, stage, world, random);
        Ok(script)
    }

    /// Starts one script at once for a conversation test, ignoring the `chatter` setting and all pauses.
    pub fn play_script(
        self,
        name: &str,
        listener: &str,
        channel: Option<&str>,
        world: &mut WorldState,
        random: &mut ChaCha8Rng,
    ) -> Result<(), String> {
        let Some(script) = self.scripts.iter().find(|script| script.name == slug(name)) else {
            let hint = suggestion(name, self.scripts.iter().map(|script| script.name.as_str()));
            return Err(format!("unknown script `{name}`{hint}"));
        };
        let stage = channel.map_or_else(Stage::default, |name| Stage::channel(&name.into()));
        let occasion =
            Occasion::new(listener, &stage, world, random).ok_or("no bot is there to say it")?;
        let composed = self.cast(script, &occasion.rehearsed(), random);
        let composed =
            composed.ok_or_else(|| format!("the script `{name}` fits none of the bots"))?;
        start(composed, listener.into(), stage, world, random);
        Ok(())
    }
}

fn is_quiet(player: &SmolStr, stage: &Stage, world: &WorldState) -> bool {
    let ear = world.chatter.ears.get(&Owner::of(player, &stage.forum));
    ear.is_none_or(|ear| ear.paused_until <= world.tick && ear.yielded_until < Some(world.tick))
}

/// Queues the script's lines, and pauses further chatter for everyone who will hear them.
fn start(
    composed: Composed,
    listener: SmolStr,
    stage: Stage,
    world: &mut WorldState,
    random: &mut ChaCha8Rng,
) {
    let Composed {
        lines,
        marks,
        traces,
        ..
    } = composed;
    let (Some(first), Some(last)) = (lines.front(), lines.back()) else {
        return;
    };
    let tick = world.tick;
    let lead = world.roster.get(&first.bot.id);
    let owners = lead.map(|bot| stage.ears(bot, world)).unwrap_or_default();
    let length = lines.len() as f32 * random.random_range(0.6..1.4);
    let earned = pause(length, &stage.forum, &world.settings).max(last.due - tick);
    let longest = tick.saturating_add(pause(MAX_PAUSE, &stage.forum, &world.settings));
    let spoken = lines
        .iter()
        .map(|line| Spoken::new(&line.answer.line.text, tick));
    let heard: Vec<_> = spoken.chain(marks).collect();
    for owner in owners {
        let ear = world.chatter.ears.touch(owner, tick);
        ear.paused_until = ear
            .paused_until
            .max(tick)
            .saturating_add(earned)
            .min(longest);
        ear.hear(&heard);
    }
    for line in &lines {
        world
            .outbox
            .pacing
            .book_chatter(&line.bot.id, &line.answer.line, last.due);
    }
    world.outbox.add_traces(traces);
    world.chatter.performances.add(Performance {
        started_at: tick,
        listener,
        stage,
        lines,
    });
}

/// Returns the length, in ticks, of the pause that follows this many lines of chatter.
fn pause(line_count: f32, forum: &Forum, settings: &Settings) -> u64 {
    let line_ms = if forum.is_nearby() {
        NEARBY_LINE_MS
    } else {
        CHANNEL_LINE_MS
    };
    settings.chatter_ticks(line_count * line_ms as f32)
}
