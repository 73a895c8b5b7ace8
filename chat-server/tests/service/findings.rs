//! What `botchat check` would report, as the running service shows it.

use serde_json::Value;

use crate::harness::{folder, run_in};
use crate::server::{Server, eventually};

const TOKEN: &str = "a-token-of-sixteen-letters";
const FAILING_TEST: &str = "scene.inn = { bots = [{ id = 'b' }], players = [{ id = 'p' }] }
test.bye = { scene = 'inn', steps = [{ say = 'hello', to = 'b', intent = 'farewell' }] }";

#[test]
fn findings_show_at_the_start_and_after_a_reload_while_the_service_stays_healthy() {
    let home = folder(&[(
        "pack/faq.answers.toml",
        "home = { ask = 'how do i get home', answer = '::home' }",
    )]);
    let server = Server::start_after(
        &home,
        &format!("export BOTCHAT_TOKEN={TOKEN}"),
        "--pack pack",
    );
    let health = |headers: &str| {
        let (status, body) = server.request("GET /healthz", headers, "");
        let health: Value = body.parse().unwrap();
        assert_eq!((status, health["status"].as_str()), (200, Some("ok")));
        health
    };
    let findings = |count: usize| {
        eventually(|| health("")["finding_count"] == count);
        assert_eq!(health("")["findings"], Value::Array(Vec::new()));
        let shown = health(&format!("Authorization: Bearer {TOKEN}\r\n"))["findings"].clone();
        serde_json::from_value::<Vec<String>>(shown).unwrap()
    };
    assert!(findings(1)[0].contains("faq.answers.toml:1: mistake: this answer is never said"));

    let path = |name: &str| home.path().join("pack").join(name);
    std::fs::write(path("own.conversations.toml"), FAILING_TEST).unwrap();
    std::fs::write(path("notes.toml"), "").unwrap();
    let checked = run_in(&home, "check --pack pack", "").stdout;
    assert_eq!(findings(3), Vec::from_iter(checked.lines()));
    for cause in ["never said", "test `bye`", "notes.toml"] {
        assert!(server.log().contains(cause), "{cause}");
    }

    for name in ["own.conversations.toml", "notes.toml", "faq.answers.toml"] {
        std::fs::remove_file(path(name)).unwrap();
    }
    std::fs::write(path("pack.toml"), "format = 1").unwrap();
    findings(0);
}
