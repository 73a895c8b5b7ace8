//! Runs the examples in the README and the docs.

use crate::harness::{blocks, folder, page, run, run_in};

/// A TOML block names its file on its first line.
fn file_name(block: &str) -> &str {
    block.lines().next().unwrap().strip_prefix("# ").unwrap()
}

#[test]
fn the_readme_conversation_happens() {
    let transcript = blocks("README.md", "text").remove(0);
    let (typed, answers): (Vec<_>, Vec<_>) =
        transcript.lines().partition(|line| line.starts_with("> "));
    assert_eq!(
        run("chat --seed 1", typed.join("\n").replace("> ", ""))
            .ok()
            .lines()
            .collect::<Vec<_>>(),
        answers
    );
}

#[test]
fn the_content_examples_make_one_pack_that_passes_its_test() {
    let pages = [
        "packs",
        "replies",
        "conversation",
        "tact",
        "chatter",
        "briefs",
        "trading",
        "quick-chat",
        "testing-content",
        "npcs",
    ];
    let blocks: Vec<_> = pages
        .iter()
        .flat_map(|page| blocks(&format!("docs/{page}.md"), "toml"))
        .collect();
    let folder = folder(
        &blocks
            .iter()
            .map(|block| (file_name(block), block))
            .collect::<Vec<_>>(),
    );
    assert!(
        run_in(&folder, "check --pack .", "")
            .ok()
            .contains("no faults, 0 warning(s)")
    );
}

#[test]
fn the_space_game_is_the_one_in_the_tutorial_and_passes_its_tests() {
    for block in blocks("docs/another-game.md", "toml") {
        assert_eq!(
            page(&format!("docs/examples/space/{}", file_name(&block))),
            block
        );
    }
    run("check --pack docs/examples/space", "").ok();
}

#[test]
fn the_example_events_give_the_example_outputs() {
    let blocks = blocks("docs/messages.md", "json");
    assert_eq!(run("replay - --strict", &blocks[0]).ok(), blocks[1]);
}

fn replayed(path: &str) -> Vec<serde_json::Value> {
    let outputs = run("replay - --strict", &blocks(path, "json")[0]).ok();
    let outputs = outputs
        .lines()
        .map(|line| serde_json::from_str(line).unwrap());
    outputs.collect()
}

#[test]
fn the_channel_example_is_answered_there_and_in_a_whisper() {
    let outputs = replayed("docs/channels.md");
    assert_eq!(outputs[0]["channel"], "guild:7");
    assert_eq!(outputs[1]["private"], true);
    for page in ["docs/chatter.md", "docs/payments.md"] {
        assert!(replayed(page).is_empty());
    }
}

#[test]
fn the_example_trade_closes_on_the_terms_in_the_table() {
    let terms = serde_json::json!({"side": "sell", "item": "iron_ore", "count": 10, "price": 1100});
    assert_eq!(replayed("docs/trading.md")[1]["args"], terms);
}

#[test]
fn the_example_call_is_answered_by_the_tank_which_says_when_it_leaves() {
    let outputs = replayed("docs/groups.md");
    assert!(outputs.iter().all(|output| output["from"] == "b2"));
    assert_eq!(outputs[1]["action"], "join_group");
    assert_eq!(outputs[2]["intent"], "action_ended");
}

#[test]
fn the_example_of_own_lines_gives_one_report_and_one_line() {
    let outputs = replayed("docs/own-lines.md");
    assert_eq!(outputs.len(), 2);
    assert_eq!(outputs[0]["id"], "12-1");
    assert!(
        outputs[1]["text"]
            .as_str()
            .unwrap()
            .ends_with("a vinci, why?")
    );
}

#[test]
fn the_settings_page_shows_every_setting_at_its_default() {
    let block = blocks("docs/settings.md", "toml").remove(0);
    let shown: toml::Table = toml::from_str(&block).unwrap();
    let defaults = botchat_core::Settings::default();
    assert_eq!(shown.len(), toml::Table::try_from(&defaults).unwrap().len());
    assert_eq!(shown.try_into(), Ok(defaults));
}

#[test]
fn the_tutorial_gives_bots_that_know_the_game() {
    const PAGE: &str = "docs/tutorial.md";
    let home = tempfile::tempdir().unwrap();
    let commands = blocks(PAGE, "sh");
    let run = |step: usize, input: &str| {
        let arguments = commands[step].trim().strip_prefix("botchat ").unwrap();
        run_in(&home, arguments, input).ok()
    };
    let save = |name: &str, text: &str| {
        std::fs::write(home.path().join("my-game").join(name), text).unwrap();
    };
    run(0, "");
    save("faq.answers.md", &blocks(PAGE, "markdown")[0]);
    save("things.entities.csv", &blocks(PAGE, "csv")[0]);
    let text = page(PAGE);
    let rows = text.lines().filter_map(|row| row.strip_prefix("| `"));
    let (lines, answers): (Vec<_>, Vec<_>) = rows.filter_map(|row| row.split_once("` | ")).unzip();
    let talk = run(1, &lines.join("\n")).to_lowercase();
    assert_eq!(talk.lines().count(), 4, "{talk}");
    for (said, answer) in talk.lines().zip(answers) {
        let answer = answer.trim_end_matches(" |").to_lowercase();
        assert!(said.contains(&answer), "{said}");
    }
    for block in blocks(PAGE, "toml") {
        save(file_name(&block), &block);
    }
    assert!(run(2, "").contains("no faults, 0 warning(s)"));
    let events = commands[4].split('\'').nth(1).unwrap();
    let events: Vec<serde_json::Value> = serde_json::from_str(events).unwrap();
    let events: Vec<_> = events.iter().map(ToString::to_string).collect();
    let replay = run_in(&home, "replay - --strict --pack my-game", events.join("\n"));
    assert!(replay.ok().contains("06:00"));
}

#[test]
fn the_example_answers_pass_their_test() {
    let tables = blocks("docs/answers.md", "toml");
    let sheet = blocks("docs/answers.md", "csv").remove(0);
    let mut files: Vec<_> = tables
        .iter()
        .map(|block| (file_name(block), block))
        .collect();
    let faq = blocks("docs/answers.md", "markdown").remove(0);
    let table = blocks("docs/packs.md", "csv").remove(0);
    files.push(("faq.answers.csv", &sheet));
    files.push(("faq.answers.md", &faq));
    files.push(("world.entities.csv", &table));
    let report = run_in(folder(&files), "check --pack .", "").ok();
    assert!(report.contains("no faults, 0 warning(s)"));
}

#[test]
fn the_packs_page_lists_every_built_in_intent() {
    let page = page("docs/packs.md");
    for intent in botchat_core::Content::builtin()
        .unwrap()
        .build()
        .unwrap()
        .intents()
    {
        assert!(page.contains(&format!("`{intent}`")), "{intent}");
    }
}
