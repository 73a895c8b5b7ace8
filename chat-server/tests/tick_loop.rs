//! The tick loop, on tokio's paused clock.

use std::sync::Arc;
use std::time::Duration;

use botchat_core::message::{Interact, Verb};
use botchat_core::{ActorUpdate, Chat, Content, Engine, Event, Output, Pack};
use botchat_server::TickLoop;
use tokio::time::Instant;

#[tokio::test(start_paused = true)]
async fn replies_come_on_the_tick_and_refusals_at_once() {
    let pack = Pack::new("test")
        .with_file(
            "a.intents.toml",
            "[greet]\nexamples = [\"hello\"]\n[other]\nexamples = [\"bananas\"]",
        )
        .with_file(
            "a.replies.toml",
            "[greet]\nreplies = [{ type = \"Hi\", exact = true }]",
        );
    let start = Instant::now();
    let mut world = TickLoop::spawn(Engine::new(
        Content::builder().pack(pack).build().unwrap().into(),
        1,
    ));
    assert!(world.send(Chat::new("p", "hello")).await.unwrap().is_err());
    for event in [
        Event::Bot(ActorUpdate::new("b")),
        Event::Player(ActorUpdate::new("p")),
        Chat::new("p", "hello").to("b").into(),
    ] {
        world.send(event).await.unwrap().unwrap();
    }
    let (tick, outputs) = world.next().await.unwrap();
    assert!(matches!(&outputs[..], [Output::Say(say)] if say.text == "Hi"));
    assert_eq!(start.elapsed().as_millis(), u128::from(tick) * 600);
}

fn smithy(words: &str) -> Arc<Content> {
    let npc = format!("[npc.smith]\nname = 'Smith'\ndescription = '{words}'\naccepts_item = 'ore'");
    let pack = Pack::new("test").with_file("a.npcs.toml", npc);
    let builder = Content::builder()
        .pack(Pack::builtin("base").unwrap())
        .pack(pack);
    let cache = concat!(env!("CARGO_TARGET_TMPDIR"), "/models");
    builder.model_cache(cache).build().unwrap().into()
}

#[tokio::test(start_paused = true)]
async fn it_drops_nothing_and_can_be_reloaded_saved_and_stopped() {
    let mut world = TickLoop::spawn(Engine::new(smithy("Old."), 1));
    let host = botchat_core::Host::default().acks();
    world.send(host).await.unwrap().unwrap();
    let click = |verb, value: &str| Interact::new("p", "smith", verb, value);
    world
        .send(Event::Player(ActorUpdate::new("p").item("ore", 1)))
        .await
        .unwrap()
        .unwrap();
    let content = smithy("New.");
    world.set_content(content.clone()).await.unwrap();
    for _ in 0..1500 {
        world.send(click(Verb::Examine, "")).await.unwrap().unwrap();
        tokio::time::sleep(Duration::from_millis(600)).await;
    }
    let mut line_count = 0;
    while line_count < 1500 {
        let (_, outputs) = world.next().await.unwrap();
        let is_new = |output: &&Output| matches!(output, Output::Say(say) if say.text == "New.");
        line_count += outputs.iter().filter(is_new).count();
    }

    world.send(click(Verb::Give, "ore")).await.unwrap().unwrap();
    let snapshot = world.snapshot().await.unwrap().unwrap();
    tokio::time::sleep(Duration::from_secs(6)).await;
    for mut engine in [
        world.stop().await.unwrap(),
        Engine::restore(content, &snapshot).unwrap(),
    ] {
        let outputs = engine.handle(botchat_core::Tick::new(10)).unwrap();
        assert_eq!(outputs.iter().filter_map(Output::payment).count(), 1);
    }
}
