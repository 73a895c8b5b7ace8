//! The playground's game, as a page's socket sees it, on a fast tick.

use std::collections::BTreeSet;
use std::net::TcpStream;

use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::{Message, WebSocket};

use crate::harness::folder;
use crate::server::{Server, receive};

const FAST: &str = "--set tick_ms=10 --set beat_ms=10 --set question_ms=3000 --set chatter=0 \
    --set bot_lines_per_minute=1000 --set area_lines_per_minute=1000";
/// Nothing that a test waits for takes this long.
const MAX_WAITED_TICKS: u64 = 1000;
/// It makes the bots say exactly what they were told, whatever the built-in wording is.
const TELLING: &str = r#"
[tells_an_ending]
on = "event:action_ended"
priority = 99
replies = [{ type = "ended {event.action} {event.reason}", exact = true }]

[tells_a_failure]
on = "event:action_failed"
priority = 99
replies = [{ type = "failed {event.action} {event.reason}", exact = true }]
"#;

fn start() -> (Server, TempDir) {
    let home = folder(&[("pack/telling.replies.toml", TELLING)]);
    (Server::play(&home, &format!("--pack pack {FAST}")), home)
}

struct Visitor {
    socket: WebSocket<TcpStream>,
    welcome: Value,
    frame: Value,
    /// Every message since the last command, apart from frames.
    seen: Vec<Value>,
}

impl Visitor {
    fn join(server: &Server) -> Self {
        Self::join_at(server, "/play/socket")
    }

    fn join_at(server: &Server, path: &str) -> Self {
        let mut socket = server.socket_at(path);
        let [welcome, frame] = [(); 2].map(|()| receive(&mut socket).unwrap());
        let mut visitor = Self {
            socket,
            welcome,
            frame,
            seen: Vec::new(),
        };
        visitor.until(|it| it.frame["type"] == "frame");
        visitor
    }

    fn send(&mut self, command: Value) {
        self.seen.clear();
        self.socket
            .send(Message::text(command.to_string()))
            .unwrap();
    }

    fn say(&mut self, text: &str) {
        self.send(json!({ "type": "chat", "text": text }));
    }

    fn walk(&mut self, to: &Value) {
        self.send(json!({ "type": "walk", "x": to["x"], "y": to["y"] }));
    }

    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Self) -> bool) {
        let mut waited_ticks = 0;
        while !holds(self) {
            assert!(waited_ticks < MAX_WAITED_TICKS, "{:#?}", self.said());
            let message = receive(&mut self.socket).unwrap();
            if message["type"] == "frame" {
                self.frame = message;
                waited_ticks += 1;
            } else {
                self.seen.push(message);
            }
        }
    }

    fn wait(&mut self, tick_count: u64) {
        let end = self.frame["tick"].as_u64().unwrap() + tick_count;
        self.until(|it| it.frame["tick"].as_u64() >= Some(end));
    }

    fn said(&self) -> Vec<&str> {
        let texts = self.seen.iter().filter(|it| it["type"] != "trace");
        let texts = texts.filter_map(|it| it["text"].as_str().or(it["message"].as_str()));
        texts.collect()
    }

    #[track_caller]
    fn hears(&mut self, text: &str) {
        self.until(|it| it.said().contains(&text));
    }

    #[track_caller]
    fn hears_part(&mut self, part: &str) {
        self.until(|it| it.said().iter().any(|text| text.contains(part)));
    }

    fn you(&self) -> &Value {
        self.actor(self.welcome["you"].as_str().unwrap())
    }

    /// Whether any message, even a trace, has held the text.
    fn was_shown(&self, text: &str) -> bool {
        self.seen.iter().any(|it| it.to_string().contains(text))
    }

    /// Reads on until this visitor has been shown as many ticks as the other.
    fn catch_up_with(&mut self, other: &Self) {
        self.until(|it| it.frame["tick"].as_u64() > other.frame["tick"].as_u64());
    }

    fn actor(&self, id: &str) -> &Value {
        let mut actors = self.frame["actors"].as_array().unwrap().iter();
        actors.find(|actor| actor["id"] == id).unwrap()
    }

    fn doing(&self, id: &str) -> &str {
        self.actor(id)["doing"].as_str().unwrap()
    }

    fn is_at(&self, id: &str, tile: &Value) -> bool {
        let actor = self.actor(id);
        actor["x"] == tile["x"] && actor["y"] == tile["y"]
    }

    fn places(&self) -> Vec<Value> {
        self.welcome["places"].as_array().unwrap().clone()
    }

    /// Asks whether a bot that was following still is, and returns whether its rules think so.
    fn is_followed_by(&mut self, bot: &str) -> bool {
        self.send(json!({ "type": "chat", "text": "follow me", "to": bot }));
        self.until(|it| it.seen.iter().any(|it| it["type"] == "say"));
        self.wait(2);
        !self.seen.iter().any(|it| it["action"] == "follow")
    }

    /// Asks a bot for a deal and agrees to its price, and returns the offer in the trade window.
    #[track_caller]
    fn ask_for_offer(&mut self, bot: &str, request: &str) -> Value {
        for text in [request, "deal"] {
            if self.frame["offer"].is_null() {
                self.send(json!({ "type": "chat", "text": text, "to": bot }));
                self.until(|it| it.seen.iter().any(|it| it["type"] == "say"));
                self.wait(2);
            }
        }
        assert!(self.frame["offer"].is_object(), "{:?}", self.said());
        self.frame["offer"].clone()
    }

    fn answer(&mut self, offer: &Value, accepts: bool) {
        self.send(json!({ "type": "answer_offer", "number": offer["number"], "accepts": accepts }));
    }

    fn coins(&self) -> u64 {
        self.frame["purse"]["count"].as_u64().unwrap()
    }
}

#[test]
fn a_lead_to_every_place_ends_there_and_the_bot_says_so_once() {
    let (server, _home) = start();
    let mut wren = Visitor::join(&server);
    let mut places = wren.places();
    assert!(places.iter().any(|place| place["look"] == "lake"));
    let mut from = wren.actor("iron_ivy").clone();
    while !places.is_empty() {
        // Going to the farthest place next means that the bot is never there already.
        let distance = |place: &Value| {
            let along = |axis| place[axis].as_f64().unwrap() - from[axis].as_f64().unwrap();
            along("x").hypot(along("y")) as u64
        };
        places.sort_by_key(distance);
        let place = places.pop().unwrap();
        wren.say(&format!(
            "ivy take me to {}",
            place["name"].as_str().unwrap()
        ));
        wren.until(|it| it.doing("iron_ivy") == "leading");
        wren.walk(&place["stand"]);
        wren.hears("ended lead arrived");
        wren.until(|it| it.is_at("iron_ivy", &place["stand"]));
        wren.wait(10);
        assert_eq!(wren.said(), ["ended lead arrived"], "{place}");
        assert_ne!(wren.doing("iron_ivy"), "leading");
        from = place;
    }
}

#[test]
fn talk_carries_as_far_as_earshot_and_a_channel_carries_everywhere() {
    let (server, _home) = start();
    let [mut wren, mut near, mut far] = [(); 3].map(|()| Visitor::join(&server));
    far.walk(&json!({ "x": 3310, "y": 3340 }));
    far.until(|it| it.you()["x"] == 3310.0);
    wren.say("ivy whats ur mining lvl");
    near.hears("ivy whats ur mining lvl");
    near.hears("My Mining level is 45.");
    wren.send(json!({ "type": "chat", "text": "anyone about", "channel": "guild" }));
    far.hears("anyone about");
    assert!(!far.was_shown("ining"), "{:?}", far.said());
}

#[test]
fn a_line_for_a_distant_npc_is_said_whole_beside_it_and_to_nobody_else() {
    let (server, _home) = start();
    let [mut wren, mut guest] = [(); 2].map(|()| Visitor::join(&server));
    for (line, answer) in [
        ("talk to hesper about the marrow", "Flattened last night"),
        ("hi jethro", "Nothing happened"),
        ("give bread to tobrik", "Food that bends"),
    ] {
        wren.say(line);
        wren.hears_part(answer);
        assert_eq!(wren.said().len(), 2, "{:?}", wren.said());
        let numbers = wren.seen.iter().filter_map(|it| it["line"].as_str());
        assert_eq!(numbers.collect::<BTreeSet<_>>().len(), 1);
        guest.catch_up_with(&wren);
        assert!(!guest.was_shown(line), "{line}");
    }
}

#[test]
fn a_ticket_brings_a_visitor_back_and_nobody_else() {
    let (server, _home) = start();
    let path = "/play/socket?ticket=c0ffee";
    let mut before = Visitor::join_at(&server, path);
    before.say("give bread to tobrik");
    before.until(|it| it.frame["items"] == json!({ "hammer": 1 }));
    // The first socket is still open, as it may be when a page reloads.
    let mut after = Visitor::join_at(&server, path);
    assert_eq!(after.you(), before.you());
    assert_eq!(after.frame["items"], json!({ "hammer": 1 }));
    assert_eq!(after.coins(), 2000);
    after.say("give hammer to brannoch");
    after.hears_part("You're home");

    let stranger = Visitor::join_at(&server, "/play/socket?ticket=decaf");
    assert_eq!(stranger.frame["items"], json!({ "bread": 1 }));
    assert_ne!(stranger.you()["name"], after.you()["name"]);
}

#[test]
fn a_bot_gives_up_leading_a_player_who_stays_behind() {
    let (server, _home) = start();
    let mut wren = Visitor::join(&server);
    wren.say("ivy take me to the lake");
    wren.hears("ended lead gave up");
    assert_ne!(wren.doing("iron_ivy"), "leading");
}

#[test]
fn a_follower_that_gives_up_says_so_and_knows_it() {
    let (server, _home) = start();
    let mut wren = Visitor::join(&server);
    wren.say("ivy follow me");
    wren.until(|it| it.doing("iron_ivy") == "following");
    assert!(wren.is_followed_by("iron_ivy"));
    wren.hears("ended follow gave up");
    assert_ne!(wren.doing("iron_ivy"), "following");
    assert!(!wren.is_followed_by("iron_ivy"));
}

#[test]
fn everyone_stop_stops_every_follower() {
    let (server, _home) = start();
    let mut wren = Visitor::join(&server);
    let bots = ["iron_ivy", "sir_oakley"];
    for bot in bots {
        wren.send(json!({ "type": "chat", "text": "follow me", "to": bot }));
        wren.until(|it| it.doing(bot) == "following");
    }
    wren.say("everyone stop");
    wren.until(|it| bots.iter().all(|bot| it.doing(bot) != "following"));
    let stops = wren.seen.iter().filter(|it| it["action"] == "stop");
    assert_eq!(stops.count(), 2);
}

#[test]
fn a_group_is_one_visitors_and_ends_when_either_leaves_it() {
    let (server, _home) = start();
    let mut wren = Visitor::join(&server);
    wren.say("ivy join my party");
    wren.until(|it| it.frame["group"] == json!(["iron_ivy"]));
    wren.send(json!({ "type": "leave_group" }));
    wren.hears("ended join group removed");
    wren.until(|it| it.frame["group"] == json!([]));

    wren.say("ivy inv pls");
    wren.until(|it| it.frame["group"] == json!(["iron_ivy"]));
    assert_eq!(Visitor::join(&server).frame["group"], json!([]));
    wren.say("ivy leave the group");
    wren.until(|it| it.frame["group"] == json!([]));
}

#[test]
fn an_offer_that_is_declined_or_left_moves_nothing() {
    let (server, _home) = start();
    let mut wren = Visitor::join(&server);
    let before = (wren.coins(), wren.frame["items"].clone());
    let declined = wren.ask_for_offer("iron_ivy", "sell me 5 iron ore");
    wren.answer(&declined, false);
    wren.hears("failed offer declined");

    let left = wren.ask_for_offer("iron_ivy", "sell me 3 iron ore");
    wren.answer(&declined, true);
    wren.hears("That offer is no longer open.");
    wren.hears("failed offer expired");
    wren.answer(&left, true);
    wren.hears("That offer is no longer open.");
    wren.wait(2);
    assert_eq!((wren.coins(), wren.frame["items"].clone()), before);
}

#[test]
fn a_trade_needs_the_two_to_be_near_and_happens_once() {
    let (server, _home) = start();
    let mut wren = Visitor::join(&server);
    let coins = wren.coins();
    let offer = wren.ask_for_offer("iron_ivy", "sell me 5 iron ore");
    wren.walk(&json!({ "x": 0, "y": 0 }));
    wren.until(|it| it.frame["offer"]["is_near"] == false);
    wren.answer(&offer, true);
    wren.hears("You are too far away to trade.");

    wren.walk(&wren.actor("iron_ivy").clone());
    wren.until(|it| it.frame["offer"]["is_near"] == true);
    wren.answer(&offer, true);
    wren.answer(&offer, true);
    wren.hears("That offer is no longer open.");
    wren.wait(2);
    assert_eq!(wren.frame["items"]["iron_ore"], 5);
    assert_eq!(offer["trade"]["gives"]["count"], coins - wren.coins());
}

#[test]
fn goods_that_have_gone_since_the_offer_are_not_paid_for() {
    let (server, _home) = start();
    let mut wren = Visitor::join(&server);
    let coins = wren.coins();
    let offer = wren.ask_for_offer("iron_ivy", "wts 1 bread");
    wren.send(json!({ "type": "interact", "to": "tobrik", "verb": "give", "value": "bread" }));
    wren.until(|it| it.frame["items"] == json!({ "hammer": 1 }));
    wren.walk(&wren.actor("iron_ivy").clone());
    wren.wait(10);
    wren.answer(&offer, true);
    wren.hears("The trade is off, as Wren does not have 1 bread.");
    wren.hears("failed offer short");
    assert_eq!(wren.coins(), coins);
}

#[test]
fn a_bot_at_work_gathers_until_its_stock_is_full() {
    let (server, _home) = start();
    let mut wren = Visitor::join(&server);
    let mut stock_after = |tick_count| {
        wren.wait(tick_count);
        wren.send(json!({ "type": "inspect", "id": "iron_ivy" }));
        wren.until(|it| !it.seen.is_empty());
        wren.seen[0]["items"]["iron_ore"].as_u64().unwrap()
    };
    let stocks = [0, 60, 400, 60].map(&mut stock_after);
    assert!(stocks[0] < stocks[1] && stocks[1] < 60, "{stocks:?}");
    assert_eq!(stocks[2..], [60, 60]);
}

#[test]
fn a_new_village_loads_live_and_a_faulty_one_keeps_the_old() {
    let (server, home) = start();
    let mut wren = Visitor::join(&server);
    let write = |bot: &str| {
        let scene = format!("scene.village.bots = [{{ {bot}, tile = {{ x = 3281, y = 3361 }} }}]");
        std::fs::write(home.path().join("pack/own.conversations.toml"), scene).unwrap();
        assert_eq!(server.request("POST /v1/reload", "", "").0, 200);
    };
    let has = |visitor: &Visitor, name: &str| visitor.frame["actors"].to_string().contains(name);
    assert!(has(&wren, "Fennick"));
    write("id = 'gherkin', name = 'Gherkin'");
    wren.until(|it| has(it, "Gherkin"));
    assert!(has(&wren, "Iron Ivy") && !has(&wren, "Fennick"));
    wren.send(json!({"type": "chat", "text": "hello", "to": "gherkin"}));
    wren.until(|it| {
        it.seen
            .iter()
            .any(|it| it["type"] == "say" && it["from"] == "gherkin")
    });

    write(&format!("id = '{}'", "x".repeat(500)));
    wren.until(|it| it.frame["trouble"].is_string());
    assert!(has(&wren, "Gherkin"));
}
