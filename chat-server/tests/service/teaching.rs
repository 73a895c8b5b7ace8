//! Teaching through the real service, judged by what the bot then answers.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{folder, run_in};
use crate::server::Server;

pub const FLAGS: &str = "--pack pack --set collect_unknown=true";
const LESSONS: &str = "pack/taught.intents.toml";

/// The intents `hail` and `part` have one reply each, and `mute` has none.
pub fn home() -> TempDir {
    let intents = r#"
        hail.examples = ["vrook vrook", "vrook to thee"]
        part.examples = ["skibbet skibbet", "skibbet to thee"]
        mute.examples = ["mumph mumph", "mumph to thee"]"#;
    let replies = r#"
        hail = { on = "hail", replies = [{ type = "Hail!", exact = true }] }
        part = { on = "part", replies = [{ type = "Part!", exact = true }] }"#;
    let npcs = r#"
        [room.forge]
        [npc.brannoch]
        name = "Brannoch"
        room = "forge"
        dialogue.default = "Mind the sparks.""#;
    folder(&[
        ("pack/own.intents.toml", intents),
        ("pack/own.replies.toml", replies),
        ("pack/own.npcs.toml", npcs),
    ])
}

pub fn actors() -> Value {
    json!([
        {"type": "bot", "id": "ivy", "name": "Iron Ivy", "room": "forge"},
        {"type": "bot", "id": "shark", "name": "Shark", "room": "forge"},
        {"type": "player", "id": "wren", "name": "Wren", "room": "forge"},
        {"type": "player", "id": "zed", "name": "Zedrick99", "room": "forge"},
        {"type": "player", "id": "king", "name": "Mumph King", "room": "forge"},
    ])
}

/// Wren says the line in a fresh world, which stays open.
fn chat(server: &Server, mut chat: Value) -> Vec<Value> {
    server.request("DELETE /v1/worlds/fresh", "", "");
    server.events("fresh", &actors());
    chat["type"] = "chat".into();
    chat["from"] = "wren".into();
    let outputs = server.events("fresh", &json!([chat, {"type": "tick", "count": 30}]));
    let outputs: Vec<Value> = serde_json::from_value(outputs).unwrap();
    assert!(
        outputs.iter().all(|it| it["type"] != "error"),
        "{outputs:?}"
    );
    outputs
}

/// The first thing said in answer, or null.
pub fn answer_to(server: &Server, text: &str) -> Value {
    let mut outputs = chat(server, json!({ "text": text })).into_iter();
    outputs.find(|it| it["type"] == "say").unwrap_or_default()
}

pub fn post(server: &Server, action: &str, body: Value) -> Value {
    let route = format!("POST /v1/teach/{action}");
    let (_, answer) = server.request(&route, "", &body.to_string());
    answer.parse().unwrap()
}

pub fn lesson(text: &str, intent: &str) -> Value {
    json!({ "text": text, "intent": intent })
}

pub fn review(server: &Server) -> Value {
    server.request("GET /v1/teach", "", "").1.parse().unwrap()
}

pub fn unknown_lines(server: &Server) -> Vec<String> {
    let review = review(server);
    let groups = review["groups"].as_array().unwrap().iter();
    let lines = groups.flat_map(|group| group["lines"].as_array().unwrap());
    let mut texts: Vec<String> = lines
        .map(|it| it["text"].as_str().unwrap().into())
        .collect();
    texts.sort();
    texts
}

#[test]
fn a_lesson_loses_only_the_name_by_which_it_calls_a_bot() {
    let home = home();
    let server = Server::start(&home, FLAGS);
    assert_ne!(answer_to(&server, "ivy zibwop")["text"], "Part!");
    for (typed, stored) in [
        ("ivy zibwop", "zibwop"),
        ("Quoxle, IRON IVY", "quoxle"),
        ("@Ivy: glurp Brannoch's wren", "glurp brannochs wren"),
        ("shark, frazzum", "frazzum"),
        ("plonk mumph king", "plonk mumph king"),
    ] {
        let outcome = post(&server, "add", lesson(typed, "part"));
        assert_eq!(outcome["lesson"]["text"], stored, "{outcome}");
        assert_eq!(outcome["answers_as_taught"], true, "{outcome}");
        assert_eq!(outcome["answer"], "Part!");
        let answer = answer_to(&server, &format!("ivy {stored}"));
        assert_eq!([&answer["from"], &answer["text"]], ["ivy", "Part!"]);
    }
    assert_eq!(
        post(&server, "add", lesson("iron ivy", "part"))["code"],
        "invalid"
    );
}

#[test]
fn a_bot_keeps_its_name_even_if_the_file_holds_it() {
    let home = home();
    let old = r#"part.examples = ["ivy zibwop", "ivy quoxle", "ivy glurp", "ivy frazzum"]"#;
    std::fs::write(home.path().join(LESSONS), old).unwrap();
    let server = Server::start(&home, FLAGS);
    let answer = answer_to(&server, "ivy vrook vrook");
    assert_eq!([&answer["from"], &answer["text"]], ["ivy", "Hail!"]);
}

#[test]
fn the_list_holds_only_what_bots_did_not_understand() {
    let home = home();
    let server = Server::start(&home, FLAGS);
    assert_eq!(
        answer_to(&server, "ask brannoch about snargle")["from"],
        "brannoch"
    );
    for line in [
        json!({"text": "iron ivy hi"}),
        json!({"text": "zedrick plimbo"}),
        json!({"text": "wuzzock", "to": "zed"}),
        json!({"text": "krandle", "heard_by": ["zed"]}),
        json!({"text": "iron ivy blorf"}),
        json!({"text": "yoxxim zedrick qwup", "to": "ivy", "heard_by": ["ivy"]}),
    ] {
        chat(&server, line);
    }
    let far_from_bots = json!([
        {"type": "player", "id": "wren", "room": "cellar"},
        {"type": "player", "id": "zed", "room": "cellar"},
        {"type": "chat", "from": "wren", "text": "xqzzt"},
    ]);
    server.events("cellar", &actors());
    server.events("cellar", &far_from_bots);
    assert_eq!(unknown_lines(&server), ["blorf", "yoxxim [player] qwup"]);

    post(&server, "dismiss", json!({"texts": ["blorf"]}));
    answer_to(&server, "ivy BLORF");
    assert_eq!(unknown_lines(&server), ["yoxxim [player] qwup"]);
    post(&server, "restore", json!({"texts": ["blorf"]}));
    assert_eq!(unknown_lines(&server).len(), 2);
    post(&server, "add", lesson("blorf", "other"));
    assert_eq!(unknown_lines(&server), ["yoxxim [player] qwup"]);
    let marked = post(&server, "add", lesson("yoxxim [player] qwup", "hail"));
    assert_eq!(marked["code"], "invalid");
}

#[test]
fn whispers_are_kept_only_if_the_owner_asks_and_forget_erases_a_players_lines() {
    let lines = json!([
        {"type": "chat", "from": "wren", "text": "yoxxim qwup", "to": "ivy"},
        {"type": "chat", "from": "wren", "text": "iron ivy krandle"},
        {"type": "chat", "from": "wren", "text": "iron ivy blorf"},
        {"type": "chat", "from": "zed", "text": "iron ivy blorf"},
    ]);
    for (flags, kept) in [
        ("", &["blorf", "krandle"][..]),
        (
            " --set collect_whispers=true",
            &["blorf", "krandle", "yoxxim qwup"],
        ),
    ] {
        let home = home();
        let server = Server::start(&home, &format!("{FLAGS}{flags}"));
        server.events("main", &actors());
        server.events("main", &lines);
        assert_eq!(unknown_lines(&server), kept);
        server.events("main", &json!([{"type": "forget", "id": "wren"}]));
        assert_eq!(unknown_lines(&server), ["blorf"]);
        assert_eq!(review(&server)["groups"][0]["count"], 1);
    }
}

#[test]
fn a_line_taught_again_moves() {
    let home = home();
    let server = Server::start(&home, FLAGS);
    post(&server, "add", lesson("q7x", "hail"));
    assert_eq!(answer_to(&server, "ivy q7x")["text"], "Hail!");
    let outcome = post(&server, "add", lesson("Q7X!", "part"));
    assert_eq!(outcome["replaced"], json!([lesson("q7x", "hail")]));
    assert_eq!(review(&server)["lessons"], json!([lesson("Q7X!", "part")]));
    assert_eq!(answer_to(&server, "ivy q7x")["text"], "Part!");
    let checked = run_in(&home, "check --pack pack", "");
    assert!(!checked.stdout.contains("is under") && !checked.stderr.contains("is under"));

    let change = json!({"change": outcome["change"]});
    post(&server, "revert", change.clone());
    assert_eq!(review(&server)["lessons"], json!([lesson("q7x", "hail")]));
    assert_eq!(answer_to(&server, "ivy q7x")["text"], "Hail!");
    assert_eq!(post(&server, "revert", change)["code"], "invalid");
}

#[test]
fn a_name_that_a_line_is_about_stays_in_the_list_and_in_the_lesson() {
    let home = home();
    let server = Server::start(&home, FLAGS);
    let says = |player: &str, text: &str| {
        let events = json!([
            {"type": "bot", "id": "ivy", "name": "Ivy"}, {"type": "bot", "id": "f", "name": "Fennick"},
            {"type": "bot", "id": "p", "name": "Pickles"}, {"type": "player", "id": player},
            {"type": "chat", "from": player, "text": text}, {"type": "tick", "count": 100},
        ]);
        server.events("village", &events)[0]["text"].clone()
    };
    let lines = ["do you sell pickles", "is fennick a mod"];
    for line in lines {
        says("p1", line);
    }
    assert_eq!(unknown_lines(&server), lines);
    for line in lines {
        let outcome = post(&server, "add", lesson(line, "hail"));
        assert_eq!(outcome["lesson"]["text"], line);
        assert_eq!(outcome["answers_as_taught"], true);
        assert_eq!(says(&format!("{line} 2").replace(' ', "_"), line), "Hail!");
        assert_eq!(
            says(&line.replace(' ', "_"), &format!("ivy {line}")),
            "Hail!"
        );
    }
    let exact = json!({"text": "pickles are tasty", "intent": "part", "is_exact": true});
    assert_eq!(
        post(&server, "add", exact)["lesson"]["text"],
        "pickles are tasty"
    );
}

#[test]
fn a_lesson_about_one_item_never_displaces_one_about_another() {
    let home = home();
    let server = Server::start(&home, FLAGS);
    let (lobster, coal) = (lesson("lobster plox", "hail"), lesson("coal plox", "hail"));
    post(&server, "add", lobster.clone());
    let refusal = post(&server, "add", lesson("coal plox", "part"));
    assert!(
        refusal["message"]
            .as_str()
            .unwrap()
            .contains("lobster plox"),
        "{refusal}"
    );
    post(&server, "add", coal.clone());
    assert_eq!(review(&server)["lessons"], json!([lobster, coal]));
    post(&server, "remove", coal);
    assert_eq!(answer_to(&server, "ivy lobster plox")["text"], "Hail!");
}

#[test]
fn nothing_is_taught_that_check_would_then_report() {
    let home = home();
    let write =
        |name: &str, text: &str| std::fs::write(home.path().join("pack").join(name), text).unwrap();
    write("shop.intents.toml", "hail.examples = ['lobster plox']");
    write(
        "own.conversations.toml",
        "scene.inn = { bots = [{ id = 'b' }], players = [{ id = 'p' }] }\n\
         test.hails = { scene = 'inn', steps = [{ say = 'vrook vrook vrook', to = 'b', intent = 'hail' }] }",
    );
    let server = Server::start(&home, FLAGS);
    for (line, place) in [
        ("coal plox", "shop.intents.toml:1"),
        ("vrook vrook vrook", "own.conversations.toml:2"),
    ] {
        let refusal = post(&server, "add", lesson(line, "part"));
        assert!(
            refusal["message"].as_str().unwrap().contains(place),
            "{refusal}"
        );
        assert!(!home.path().join(LESSONS).exists());
        assert_eq!(answer_to(&server, &format!("ivy {line}"))["text"], "Hail!");
    }
}

#[test]
fn a_lesson_that_cannot_work_is_never_called_a_success() {
    let home = home();
    let server = Server::start(&home, FLAGS);
    let refusal = post(&server, "add", lesson("vrook vrook", "part"));
    let message = refusal["message"].as_str().unwrap();
    assert!(message.contains("own.intents.toml:2"), "{message}");
    assert!(!home.path().join(LESSONS).exists());
    assert_eq!(answer_to(&server, "ivy vrook vrook")["text"], "Hail!");

    let unanswered = post(&server, "add", lesson("zibwop", "mute"));
    assert_eq!(unanswered["intent"], "mute");
    assert_eq!(unanswered["answers_as_taught"], false);
}

#[test]
fn a_lesson_longer_than_a_chat_line_is_still_tried_on_a_bot() {
    let home = home();
    let server = Server::start(&home, FLAGS);
    let outcome = post(&server, "add", lesson(&"skibbet ".repeat(20), "part"));
    assert_eq!(outcome["answer"], "Part!", "{outcome}");
}

#[test]
fn lessons_outlive_a_restart_and_a_failed_removal_loses_nothing() {
    let home = home();
    let server = Server::start(&home, FLAGS);
    let (first, second) = (lesson("zibwop", "hail"), lesson("quoxle", "part"));
    post(&server, "add", first.clone());
    post(&server, "add", second.clone());
    let broken = home.path().join("pack/broken.replies.toml");
    std::fs::write(&broken, "[").unwrap();
    assert_eq!(post(&server, "remove", second.clone())["code"], "invalid");
    std::fs::remove_file(broken).unwrap();
    assert_eq!(post(&server, "remove", second.clone())["lesson"], second);
    post(&server, "add", second.clone());
    drop(server);

    let server = Server::start(&home, FLAGS);
    assert_eq!(review(&server)["lessons"], json!([first, second]));
    post(&server, "remove", first.clone());
    assert_ne!(answer_to(&server, "ivy zibwop")["text"], "Hail!");
    assert_eq!(answer_to(&server, "ivy quoxle")["text"], "Part!");
    assert_eq!(post(&server, "remove", first)["code"], "invalid");
    post(&server, "remove", second);
    assert!(!home.path().join(LESSONS).exists());
}

#[test]
fn a_change_shows_the_known_lines_that_now_read_differently() {
    let home = home();
    std::fs::create_dir(home.path().join("later")).unwrap();
    let server = Server::start(&home, &format!("{FLAGS} --pack later"));
    let overruling = lesson("Vrook to thee", "part");
    post(&server, "add", overruling.clone());
    let again = post(&server, "add", overruling.clone());
    assert_eq!(again["changes"]["count"], 0);
    assert_eq!(again["unrelated_changes"]["count"], 0);

    let outcome = post(&server, "remove", overruling);
    let restored =
        json!({"text": "vrook to thee", "intent": "hail", "before": "part", "after": "hail"});
    let shown = outcome["changes"]["shown"].as_array().unwrap();
    assert!(shown.contains(&restored), "{outcome}");

    let unique = post(&server, "add", lesson("zibwop", "part"));
    assert_eq!(unique["changes"]["count"], 0, "{unique}");
}
