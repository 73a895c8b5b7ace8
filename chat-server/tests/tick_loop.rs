//! The tick loop, on tokio's paused clock.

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
