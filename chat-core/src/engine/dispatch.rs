//! Hands each kind of event to the part that deals with it.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::{Engine, outcomes, time, turns};
use crate::message::{ActorUpdate, ErrorCode, Event, EventError, Host, Moves, Output, Tick};
use crate::world::WorldState;
use crate::world::calendar::Date;
use crate::world::long_term::WORLD_RECORD;
use crate::world::roster::Role;

/// The fast path for the commonest event: a known actor has moved, and no NPC could notice. Returns whether
/// it handled the event.
pub(super) fn take_step(engine: &mut Engine, event: &Event) -> bool {
    let (role, update) = match event {
        Event::Bot(update) => (Role::Bot, update),
        Event::Player(update) if engine.content.script.npcs.is_empty() => (Role::Player, update),
        _ => return false,
    };
    match update.as_step() {
        Some(tile) if tile.is_in_range() => engine.world.roster.step(role, &update.id, tile),
        _ => false,
    }
}

pub(super) fn handle(engine: &mut Engine, event: Event) -> Result<Vec<Output>, EventError> {
    event.validate()?;
    let npcs = engine.content.scripted_npcs();
    let world = &mut engine.world;
    match event {
        Event::Chat(chat) => turns::hear_chat(engine, &chat)?,
        Event::QuickChat(chat) => turns::hear_quick_chat(engine, &chat)?,
        Event::GameEvent(event) => turns::witness(engine, &event)?,
        Event::ActionFailed(failure) => outcomes::fail(engine, failure)?,
        Event::ActionEnded(end) => outcomes::end(engine, &end)?,
        Event::Speak(line) => turns::speak(engine, &line)?,
        Event::Interact(click) => npcs.click(&click, world)?,
        Event::Npc(update) => npcs.put(update, world)?,
        Event::Grant(grant) => npcs.grant(&grant, world)?,
        Event::ResetCase(reset) => npcs.reset_case(&reset, world)?,
        Event::Bot(update) => update_actor(engine, Role::Bot, update)?,
        Event::Player(update) => update_actor(engine, Role::Player, update)?,
        Event::Moves(moves) => move_actors(engine, &moves)?,
        Event::Ack(ack) => acknowledge(&ack.keys, world)?,
        Event::Leave(actor) => world.leave(&actor.id),
        Event::Forget(player) => engine.stats.count_dropped(world.forget(&player.id)),
        Event::Reset => engine.stats.count_dropped(world.empty_roster()),
        Event::Host(host) => configure(engine, host)?,
        Event::Tick(tick) => return pass_time(engine, &tick),
    }
    Ok(Vec::new())
}

fn move_actors(engine: &mut Engine, moves: &Moves) -> Result<(), EventError> {
    let npcs = engine.content.scripted_npcs();
    let world = &mut engine.world;
    let mut unknown_id = None;
    for step in &moves.steps {
        let id = step.0.as_str();
        match world.roster.slot_to_update(id) {
            Some(slot) if npcs.is_empty() || world.roster.is_bot_at(slot) => {
                world.roster.move_to(slot, step.tile());
            }
            Some(slot) => {
                let start = npcs.starting_point(id, world);
                world.roster.move_to(slot, step.tile());
                npcs.notice_move(start, world);
            }
            None => unknown_id = unknown_id.or(Some(id)),
        }
    }
    unknown_id.map_or(Ok(()), |id| world.roster.require(id).map(drop))
}

fn update_actor(engine: &mut Engine, role: Role, update: ActorUpdate) -> Result<(), EventError> {
    let entities = &engine.content.language.lexicon.entities;
    let world = &mut engine.world;
    let npcs = engine.content.scripted_npcs();
    if npcs.is_empty() {
        return world.update_actor(role, update, entities);
    }
    npcs.check_id_is_free(&update.id, world)?;
    let start = (role == Role::Player).then(|| npcs.starting_point(&update.id, world));
    world.update_actor(role, update, entities)?;
    if let Some(start) = start {
        npcs.notice_move(start, world);
    }
    Ok(())
}

fn acknowledge(keys: &[String], world: &mut WorldState) -> Result<(), EventError> {
    // The debts to absent players are loaded with the world's record.
    world.check_record_is_loaded(WORLD_RECORD)?;
    for key in keys {
        world.settle(key);
    }
    Ok(())
}

fn configure(engine: &mut Engine, host: Host) -> Result<(), EventError> {
    let seed = host.seed;
    let entities = &engine.content.language.lexicon.entities;
    let dropped_count = engine.world.configure(host, &engine.ceiling, entities)?;
    engine.stats.count_dropped(dropped_count);
    if let Some(seed) = seed {
        engine.random = ChaCha8Rng::seed_from_u64(seed);
    }
    Ok(())
}

fn pass_time(engine: &mut Engine, tick: &Tick) -> Result<Vec<Output>, EventError> {
    if let Some(now) = &tick.now {
        let date = Date::parse(now).map_err(|cause| EventError::new(ErrorCode::Invalid, cause))?;
        engine.world.date = Some(date);
    }
    Ok(time::advance(engine, tick.count))
}
