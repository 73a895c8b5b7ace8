//! What a running service does with a pack file that is edited in place.

use crate::harness::folder;
use crate::scene::after_scene;
use crate::server::{Server, eventually};

#[track_caller]
fn wait_for_first_reload(server: &Server) {
    eventually(|| {
        let (_, metrics) = server.request("GET /metrics", "", "");
        !metrics.contains("botchat_reloads_total 0")
    });
}

#[test]
fn an_edit_reloads_with_conversations_kept_and_a_broken_one_changes_nothing() {
    let rule = |text: &str| {
        format!(
            "[x]\non = \"ask_level\"\npriority = 9\nreplies = [{{ type = \"{text}\", exact = true }}]"
        )
    };
    let home = folder(&[("pack/x.replies.toml", rule("Old {skill}"))]);
    let server = Server::start(&home, "--pack pack");
    let file = home.path().join("pack/x.replies.toml");
    let reply = |text| server.events("w", &after_scene(&[text]))[0]["text"].clone();
    assert_eq!(reply("whats ur mining lvl"), "Old Mining");
    std::fs::write(&file, rule("New {skill}")).unwrap();
    wait_for_first_reload(&server);
    assert_eq!(reply("and wc?"), "New Woodcutting");

    std::fs::write(&file, rule("Broken {skil}")).unwrap();
    let (status, body) = server.request("POST /v1/reload", "", "");
    assert!(
        status == 422 && body.contains("x.replies.toml:4: error: unknown value `skil`"),
        "{body}"
    );
    assert!(
        server
            .request("GET /healthz", "", "")
            .1
            .contains("degraded")
    );
    assert_eq!(reply("and fishing?"), "New Fishing");
}

#[test]
fn a_saved_table_of_entities_is_reloaded() {
    let home = folder(&[("pack/items.entities.csv", "name,price\nZorbleaf,40")]);
    let server = Server::start(&home, "--pack pack");
    let reply = |world, line| server.events(world, &after_scene(&[line]))[0]["text"].to_string();
    assert!(reply("before", "how much is zorbleaf").contains("40"));
    let table = "name,price\nZorbleaf,40\nMoonwort,75";
    std::fs::write(home.path().join("pack/items.entities.csv"), table).unwrap();
    wait_for_first_reload(&server);
    assert!(reply("after", "how much is moonwort").contains("75"));
}

#[test]
fn a_saved_sheet_of_answers_is_reloaded() {
    let home = folder(&[("pack/faq.answers.csv", "whats the xp rate,It is 5x.")]);
    let server = Server::start(&home, "--pack pack");
    let reply =
        |world| server.events(world, &after_scene(&["what are the xp rates"]))[0]["text"].clone();
    assert_eq!(reply("before"), "It is 5x.");
    std::fs::write(
        home.path().join("pack/faq.answers.csv"),
        "whats the xp rate,It is 9x.",
    )
    .unwrap();
    wait_for_first_reload(&server);
    assert_eq!(reply("after"), "It is 9x.");
}
