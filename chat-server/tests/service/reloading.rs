//! The ways in which people really change a pack under a running service.

use std::fs::{create_dir_all, remove_dir_all, rename, write};
use std::os::unix::fs::symlink;
use std::path::Path;

use serde_json::json;

use crate::harness::folder;
use crate::server::{Server, eventually};

fn rule(word: &str) -> String {
    format!("greet.replies = [{{ type = '{word}', exact = true }}]")
}

fn write_pack(path: &Path, word: &str) {
    create_dir_all(path).unwrap();
    write(
        path.join("a.intents.toml"),
        "greet.examples = ['hello']\nother.examples = ['bananas']",
    )
    .unwrap();
    write(path.join("a.replies.toml"), rule(word)).unwrap();
}

#[track_caller]
fn comes_to_say(server: &Server, word: &str) {
    let greeting = json!([
        {"type": "reset"}, {"type": "bot", "id": "b"}, {"type": "player", "id": "p"},
        {"type": "chat", "from": "p", "to": "b", "text": "hello"}, {"type": "tick", "count": 1000},
    ]);
    eventually(|| server.events("w", &greeting)[0]["text"] == word);
}

#[test]
fn reloads_follow_folders_and_links() {
    let home = folder::<&str>(&[]);
    let at = |path: &str| home.path().join(path);
    write_pack(&at("pack"), "first");
    let server = Server::start(&home, "--builtin none --pack pack");
    comes_to_say(&server, "first");

    write_pack(&at("next"), "replaced");
    rename(at("pack"), at("old")).unwrap();
    rename(at("next"), at("pack")).unwrap();
    comes_to_say(&server, "replaced");
    write(at("pack/a.replies.toml"), rule("edited")).unwrap();
    comes_to_say(&server, "edited");

    remove_dir_all(at("pack")).unwrap();
    for release in ["blue", "pink"] {
        write_pack(&at(release), release);
        symlink(release, at("link")).unwrap();
        rename(at("link"), at("pack")).unwrap();
        comes_to_say(&server, release);
    }

    write(at("outside.toml"), rule("linked")).unwrap();
    symlink(at("outside.toml"), at("link")).unwrap();
    rename(at("link"), at("pack/a.replies.toml")).unwrap();
    comes_to_say(&server, "linked");
    write(at("outside.toml"), rule("target")).unwrap();
    comes_to_say(&server, "target");

    symlink("someone@somewhere.123", at("pack/.#a.replies.toml")).unwrap();
    create_dir_all(at("v1.2")).unwrap();
    write(
        at("v1.2/b.replies.toml"),
        rule("moved") + "\ngreet.replace = true",
    )
    .unwrap();
    rename(at("v1.2"), at("pack/v1.2")).unwrap();
    comes_to_say(&server, "moved");
}
