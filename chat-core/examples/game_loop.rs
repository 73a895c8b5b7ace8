//! Embeds the engine in a game loop, with a handler written in Rust.

use std::error::Error;
use std::time::UNIX_EPOCH;

use botchat_core::{ActorUpdate, Chat, Content, Engine, Event, Host, Output, Style, Tile};

fn main() -> Result<(), Box<dyn Error>> {
    let content = Content::builtin()?
        .model_cache(std::env::temp_dir().join("botchat-example"))
        .handler("ask_for_item", |context| {
            let Some(item) = context.slot("item") else {
                return;
            };
            if context.bot().item_count(item.id()) > 0 {
                context
                    .r#type("I have a spare. Want it?")
                    .asking("gift")
                    .priority(1);
            }
        })
        .handler("yes:gift", |context| {
            let Some(item) = context.slot("item") else {
                return;
            };
            context
                .say("Okay.")
                .then("give", [("item", item.id().into())]);
            context
                .r#type("all yours")
                .style(Style::Slang)
                .then("give", [("item", item.id().into())]);
        })
        .build()?;

    let mut engine = Engine::new(content.into(), 42);
    // The keys of trades and rewards must differ from those of every other world, and of every earlier run.
    let scope = format!("main-{}", UNIX_EPOCH.elapsed()?.as_millis());
    engine.handle(Host::with_actions(["give"]).acks().key_scope(scope))?;
    let ivy = ActorUpdate::new("b1")
        .name("Iron Ivy")
        .level("mining", 45)
        .item("lobster", 3);
    engine.handle(Event::Bot(ivy.tile(Tile::new(3200.0, 3200.0))))?;
    engine.handle(Event::Player(
        ActorUpdate::new("p1")
            .name("Wren")
            .tile(Tile::new(3201.0, 3200.0)),
    ))?;

    let typed = [
        (0, "ivy whats ur minnig lvl?"),
        (10, "can i have a lobster"),
        (20, "yes pls"),
    ];
    for tick in 0..30 {
        for (_, text) in typed.iter().filter(|(at, _)| *at == tick) {
            println!("Wren: {text}");
            engine.handle(Chat::new("p1", *text))?;
        }
        for output in engine.tick() {
            match output {
                Output::Say(say) => println!("Iron Ivy: {}", say.text),
                Output::Action(action) => {
                    println!("(the game does `{}` with {:?})", action.action, action.args);
                    // A trade or a reward has a key. A real game saves it with the items before this.
                    if let Some(key) = action.key {
                        engine.handle(Event::ack([key]))?;
                    }
                }
                _ => {}
            }
        }
    }
    Ok(())
}
