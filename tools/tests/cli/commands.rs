use serde_json::json;

use crate::harness::{folder, run, run_in};

const SCENE: &str = r#"{"type":"bot","id":"b1","levels":{"mining":45}}
{"type":"player","id":"p1"}
"#;
const TRAIN: &str = "fruit\tapple pie\nfruit\tbanana split\nfruit\tpear tart\ntool\tclaw hammer\ntool\thack saw\ntool\tpipe wrench\n";
const TEST: &str = "fruit\tapple tart\ntool\tsaw\nfruit\t<b>hammer</b>\n";

#[test]
fn chat_explains_itself_and_survives_a_long_line() {
    let folder = folder(&[("fast.toml", "tick_ms = 5\nbeat_ms = 5")]);
    let run = run_in(
        &folder,
        "chat --config fast.toml",
        format!("{}\n/qc 126\nand wc?\n/why\n/quit\nhello\n", "x".repeat(81)),
    );
    assert!(run.stderr.contains("81 characters"));
    let shown = run.ok();
    for expected in [
        "Iron Ivy: My Mining level is 45.",
        "tokens:     and wc ?",
        "skill=woodcutting",
        "follow_up",
        "[rs_level_known] runescape/replies/",
        ">  1  1.00  My Woodcutting",
    ] {
        assert!(shown.contains(expected), "{expected}\n{shown}");
    }
    assert_eq!(shown.matches("Iron Ivy:").count(), 2);
}

#[test]
fn console_gives_one_line_for_each() {
    let lines = run(
        "console --json",
        b"\xef\xbb\xbfwhats ur minnig lvl?\r\n\nqwpeorjaslkd\n\xff\n1.5m",
    )
    .json_lines();
    assert_eq!(
        lines
            .iter()
            .take(4)
            .map(|line| &line["intent"])
            .collect::<Vec<_>>(),
        ["ask_level", "unknown", "unknown", "unknown"]
    );
    assert_eq!(
        lines[0]["entities"],
        json!([{"type": "skill", "id": "mining"}])
    );
    assert_eq!(
        (&lines[3]["error"], &lines[4]["entities"][0]["value"]),
        (&json!("the line is not UTF-8 text"), &json!(1_500_000))
    );
}

#[test]
fn replay_reports_a_bad_line_and_goes_on_the_same_way_every_time() {
    let events = format!(
        "{SCENE}\n{{oops\n{}\n{}\n",
        json!({"type": "chat", "from": "p1", "to": "b1", "text": "hi"}),
        json!({"type": "tick", "count": 9})
    );
    let outputs = run("replay - --seed 4", &events).json_lines();
    assert_eq!(
        (
            &outputs[0]["code"],
            &outputs[0]["index"],
            &outputs[1]["intent"]
        ),
        (&json!("malformed"), &json!(2), &json!("greet"))
    );
    assert!(
        outputs[0]["message"]
            .as_str()
            .unwrap()
            .starts_with("line 4:")
    );
    let utf16: Vec<_> = format!("\u{feff}{}", events.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(run("replay - --seed 4", utf16).json_lines(), outputs);
    assert!(
        run("replay - --strict", &events)
            .failure()
            .contains("-:4: error")
    );
    assert_eq!(
        run("replay -", "x".repeat(5 << 20) + "\n" + SCENE).json_lines()[0]["code"],
        "limit"
    );
}

#[test]
fn evaluate_lists_mistakes_and_can_fail_a_build() {
    let saved = format!(
        "\u{feff}Intent\tText\r\n\r\n{}",
        TRAIN.replace('\n', " \r\n").replace("tool", " Tool")
    );
    let rows = TRAIN.lines().filter_map(|row| row.split_once('\t'));
    let swapped: String = [("Intent name", "Examples")]
        .into_iter()
        .chain(rows)
        .map(|(intent, text)| format!("7\t{text}\t\t{intent}\n"))
        .collect();
    let swapped = format!("Our lines\t\t\n\n{swapped}");
    let folder = folder(&[
        ("train.tsv", TRAIN),
        ("saved.tsv", &saved),
        ("swapped.tsv", &swapped),
        (
            "commas.csv",
            &TRAIN.replace('\t', ",\"").replace('\n', "\"\n"),
        ),
        ("quoting.tsv", &TRAIN.replacen('\t', "\t\"", 1)),
        ("test.tsv", TEST),
        ("bad.tsv", "a\tb\nno tab here\n"),
    ]);
    let evaluate = |arguments: &str| {
        run_in(
            &folder,
            &format!("evaluate --builtin none --test test.tsv --train {arguments}"),
            "",
        )
    };
    let report = evaluate("train.tsv --json --html report.html")
        .json_lines()
        .remove(0);
    assert_eq!(
        (&report["accuracy"], &report["mistakes"][0]["text"]),
        (&json!(2.0 / 3.0), &json!("<b>hammer</b>"))
    );
    assert_eq!(
        report["confusions"],
        json!([{"expected": "fruit", "predicted": "tool", "count": 1}])
    );
    for file in ["saved.tsv", "swapped.tsv", "commas.csv", "quoting.tsv"] {
        assert_eq!(evaluate(&format!("{file} --json")).json_lines()[0], report);
    }
    let page = std::fs::read_to_string(folder.path().join("report.html")).unwrap();
    assert!(
        page.contains("&lt;b&gt;hammer") && !page.contains("<b>") && page.contains("<polyline")
    );
    assert!(
        evaluate("train.tsv --min-accuracy 0.7")
            .failure()
            .contains("under the minimum")
    );
    assert!(
        evaluate("bad.tsv")
            .failure()
            .contains("bad.tsv:2: error: the row needs its intent in one cell")
    );
    assert_eq!(
        run_in(&folder, "evaluate --train train.tsv --folds 3 --json", "").json_lines()[0]["tested"],
        6
    );
}

#[test]
fn evaluate_names_training_words_that_are_tagged_as_items() {
    let folder = folder(&[("x.entities.toml", "[item]\nwill = {}")]);
    assert!(
        run_in(&folder, "evaluate --pack .", "")
            .ok()
            .contains("will -> item will")
    );
}

#[test]
fn check_fails_on_a_mistake_that_other_commands_only_warn_of() {
    let folder = folder(&[("x.intents.toml", "[greet]\nquick_chat = [\"Ahoy *\"]")]);
    assert!(
        run_in(&folder, "check --pack .", "")
            .failure()
            .contains("x.intents.toml:2: mistake")
    );
    let console = run_in(&folder, "console --pack .", "hi");
    assert!(console.stderr.contains("x.intents.toml:2") && console.ok().starts_with("greet"));
    assert!(
        run("check --pack no-such-folder", "")
            .failure()
            .contains("no such folder")
    );
    assert!(
        run("console --builtin none", "")
            .failure()
            .contains("no examples")
    );
}

#[test]
fn train_and_dump_quick_chat_report_what_is_there() {
    assert!(
        std::path::Path::new(
            run("train", "")
                .ok()
                .trim()
                .rsplit_once(" is in ")
                .unwrap()
                .1
        )
        .is_file()
    );
    let phrases = run("dump-quick-chat --json", "").json_lines();
    let mining = phrases.iter().find(|phrase| phrase["id"] == 131).unwrap();
    assert_eq!(
        (&mining["text"], &mining["slots"][0]["options"][8]),
        (
            &json!("I'm mining ore: <MultipleChoice>."),
            &json!({"key": 8, "text": "iron"})
        )
    );
}

#[test]
fn a_settings_file_is_checked_line_by_line() {
    let folder = folder(&[
        (
            "a.toml",
            "\u{feff}builtin = \"base\"\r\nThreshold = 1.0\r\n",
        ),
        ("b.toml", "tick_ms = 5\n\ntreshold = 1"),
    ]);
    assert!(
        run_in(&folder, "console --config a.toml", "hi mining")
            .ok()
            .starts_with("unknown")
    );
    assert!(
        run_in(&folder, "console --config b.toml", "")
            .failure()
            .contains("b.toml:3: error: unknown setting `treshold`; did you mean `threshold`?")
    );
}

#[test]
fn settings_override_each_other_and_a_bad_one_names_its_source() {
    let folder = folder(&[("a.toml", "builtin = ['base']\nmax_chat_length = 1.0")]);
    let replay = |variable: &str, flags: &str| {
        let events = r#"{"type":"player","id":"p"}
            {"type":"chat","from":"p","text":"hello"}"#;
        std::fs::write(folder.path().join("events"), events).unwrap();
        let arguments = format!("replay events --config a.toml {flags}");
        let mut command = crate::harness::command(folder.path(), arguments.trim());
        let output = command.envs(variable.split_once('=')).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    let two = "BOTCHAT_MAX_CHAT_LENGTH=2";
    for (variable, flags, expected) in [
        ("", "--set level_fact=7", "max_chat_length is 1"),
        (two, "", "max_chat_length is 2"),
        (two, "--set max-chat-length=3", "max_chat_length is 3"),
        ("BOTCHAT_TICK_MS=0", "", "BOTCHAT_TICK_MS: tick_ms is 0"),
        ("BOTCHAT_MUTED=3", "", "BOTCHAT_MUTED: muted: invalid type"),
        (
            "",
            "--set speech=typd",
            "--set: speech: unknown choice `typd`; did you mean `typed`?",
        ),
    ] {
        let output = replay(variable, flags);
        assert!(output.contains(expected), "{expected}: {output}");
    }
}

#[test]
fn completions_know_the_commands() {
    assert!(run("completions bash", "").ok().contains("dump-quick-chat"));
}

#[test]
fn an_owners_tests_run_with_their_settings_and_their_scene_without_the_demo() {
    let line = "hello there, ".repeat(8);
    let tests = format!(
        "[scene.s]\nbots = [{{ id = \"b\" }}]\nplayers = [{{ id = \"p\" }}]\n\
         [test.t]\nscene = \"s\"\nsteps = [{{ say = \"{line}\" }}]"
    );
    let folder = folder(&[("a.conversations.toml", tests)]);
    let run = |arguments: &str, input| {
        run_in(
            &folder,
            &format!("{arguments} --builtin base --pack ."),
            input,
        )
    };
    assert!(run("check", "").failure().contains("max_chat_length is 80"));
    run(
        "check --set max_chat_length=200 --set speech=Quick_Chat",
        "",
    )
    .ok();
    assert!(
        run("chat --scene s", "/go")
            .stderr
            .ends_with("You can go to: start.\n")
    );
    assert!(!run("chat", "").stderr.contains("mistake"));
}

#[test]
fn a_new_pack_passes_its_own_check_and_never_overwrites() {
    let home = folder::<&str>(&[]);
    run_in(&home, "new mine --examples", "").ok();
    assert!(
        run_in(&home, "check --pack mine", "")
            .ok()
            .contains("no faults, 0 warning(s)")
    );
    for file in std::fs::read_dir(home.path().join("mine")).unwrap() {
        let path = file.unwrap().path();
        if path.extension().is_none_or(|it| it != "toml") {
            continue;
        }
        let text = std::fs::read_to_string(path).unwrap();
        let schema = text.lines().next().unwrap().strip_prefix("#:schema ");
        let schema = std::fs::read_to_string(home.path().join("mine").join(schema.unwrap()));
        assert!(schema.unwrap().contains(r#""description": "#), "{text}");
    }
    assert!(
        run_in(&home, "new mine", "")
            .failure()
            .contains("not empty")
    );
}

#[test]
fn the_dumped_packs_are_the_built_in_ones() {
    let folder = folder::<&str>(&[]);
    run_in(&folder, "dump-packs copy", "").ok();
    let copied = run_in(
        &folder,
        "train --builtin none --pack copy/base --pack copy/runescape",
        "",
    );
    assert_eq!(copied.ok(), run("train", "").ok());
    assert!(
        run_in(&folder, "dump-packs copy", "")
            .failure()
            .contains("not empty")
    );
}

#[test]
fn chat_shows_an_owners_own_action() {
    let rule = "[x]\non = \"greet\"\npriority = 9\nreplies = [{ say = \"Hi.\", then = { action = \"bow\" } }]";
    let folder = folder(&[("x.replies.toml", rule)]);
    let shown = run_in(
        &folder,
        "chat --pack . --set tick_ms=1 --set beat_ms=1",
        "hi ivy",
    )
    .ok();
    assert!(shown.contains("Iron Ivy asks the game to: bow"), "{shown}");
}
