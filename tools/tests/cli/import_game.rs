use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use botchat_core::quick_chat::{Direction, Slot, SlotType};
use botchat_core::{Content, Engine, Event, Pack};
use serde_json::json;

use crate::harness::{MODEL_CACHE, ROOT, folder, run_in};

const VOID: [(&str, &str); 8] = [
    (
        "void/a.items.toml",
        "[zog_staff+]\nid = 30000\nprice = 12345\naka = [\"zs\"]\n[zog_staff_noted]\nid = 30001\n[goblins]\nid = 30003\n[will]\nid = 30002\n[black_stuff]\nid = \"453\"",
    ),
    (
        "void/a.npcs.toml",
        "[zog]\nid = 9\nid = 30000\n[zog_king]\nid = 5\n[zog_2]\nclone = \"zog\"",
    ),
    (
        "void/quest/quests.toml",
        "[zog_hunt]\nname = \"The Hunt for Zog\"\nstart_point = \"Talk to Zed in Zogton.\"\nreq_skills = {\n  Magic = 1\n}",
    ),
    (
        "void/area/zogton/z.areas.toml",
        "[zogton_teleport]\nx = [3200, 3202]\ny = [3900]",
    ),
    (
        "void/area/zogton/market/z.shops.toml",
        "[staff_shop_2]\ndefaults = [\n { id = \"zog_staff+\", amount = 1 },\n]",
    ),
    (
        "void/chat.intents.toml",
        "[greet]\nexamples = [\"zog be with you\"]",
    ),
    (
        "void/words.tables.toml",
        "[chat_slang]\nwords = \"list<string>\"\n[.i_am]\nwords = [\"iz\"]\n[chat_smileys]\n[.smile]\nwords = [\"c:\"]",
    ),
    (
        "void/skills.tables.toml",
        "[chat_skills]\n[.mining]\naka = [\"delving\"]\nadvice = \"133\"\nspots = [[1, \"rimmington\"]]\ntips = [[90, \"Good luck!\"]]",
    ),
];

fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().is_file());
    entries
        .map(|entry| {
            (
                entry.path().display().to_string(),
                std::fs::read(entry.path()).unwrap(),
            )
        })
        .collect()
}

#[test]
fn a_void_folder_becomes_a_pack_that_is_the_same_on_every_run() {
    let home = folder(&[&VOID[..], &[("pack/mine.words.toml", "stop_words = []")]].concat());
    assert!(
        run_in(&home, "import void void --out pack", "")
            .ok()
            .contains("Skipped 1 npc(s) with no id")
    );
    let first = files(&home.path().join("pack"));
    run_in(&home, "import void void --out pack --pack pack", "").ok();
    assert_eq!(files(&home.path().join("pack")), first);

    let line = run_in(
        &home,
        "console --json --pack pack",
        "iz c: will zs black stuff delving zogton the hunt for zog goblins",
    )
    .json_lines()
    .remove(0);
    assert_eq!(
        line["tagged"],
        json!([
            "i",
            "am",
            "smile",
            "will",
            "{item}",
            "{item}",
            "{skill}",
            "{location}",
            "{quest}",
            "{npc}"
        ])
    );
    assert_eq!(line["entities"][1]["id"], "coal");
    let ask = |text| json!({"type": "chat", "from": "p", "to": "b", "text": text});
    let scene = [
        json!({"type": "host", "settings": {"speech": "typed"}}),
        json!({"type": "bot", "id": "b"}),
        json!({"type": "player", "id": "p", "tile": {"x": 3200, "y": 3200}}),
    ];
    let questions = [
        "where can i get a zs",
        "how much is a zs",
        "where is zogton",
        "where do i train mining",
        "where do i start zog hunt",
    ];
    let events = scene.into_iter().chain(
        questions
            .map(ask)
            .into_iter()
            .flat_map(|chat| [chat, json!({"type": "tick", "count": 20})]),
    );
    let said = run_in(
        &home,
        "replay - --pack pack",
        events.map(|event| format!("{event}\n")).collect::<String>(),
    )
    .ok()
    .to_lowercase();
    for part in [
        "staff shop in zogton",
        "12k",
        "north",
        "rimmington",
        "with zed in zogton",
    ] {
        assert!(said.contains(part), "{part}\n{said}");
    }

    std::fs::write(home.path().join("void/a.items.toml"), "[a]\n\nid = oops").unwrap();
    assert!(
        run_in(&home, "import void void --out pack", "")
            .failure()
            .contains("a.items.toml:3: error")
    );
    assert!(
        run_in(&home, "import cache void --out pack", "")
            .failure()
            .contains("is not a cache")
    );
    assert_eq!(files(&home.path().join("pack")), first);
}

/// What a bot that types answers to each line, in a game with this pack.
fn answers(pack: &Path, lines: &[serde_json::Value]) -> Vec<String> {
    let builder = Content::builtin().unwrap().model_cache(MODEL_CACHE);
    let content = Arc::new(builder.pack(Pack::open(pack).unwrap()).build().unwrap());
    let answer = |(seed, line): (u64, &serde_json::Value)| {
        let mut engine = Engine::new(content.clone(), seed);
        let events = [
            &json!({"type": "host", "settings": {"speech": "typed"}}),
            &json!({"type": "bot", "id": "b"}),
            &json!({"type": "player", "id": "p", "tile": {"x": 3200, "y": 3200}, "levels": {"prayer": 99}}),
            line,
            &json!({"type": "tick", "count": 20}),
        ];
        let outputs = events.map(|event| {
            engine
                .handle(Event::from_json(&event.to_string()).unwrap())
                .unwrap()
        });
        json!(outputs)[4][0]["text"]
            .as_str()
            .unwrap()
            .to_lowercase()
    };
    (0..).zip(lines).map(answer).collect()
}

#[test]
fn voids_tips_sources_places_clones_and_notes_are_read() {
    let items = "[zog_cap_9]\nclone = \"zog_hat\"\nid = 30009\n[zog_hat]\nclone = \"zog_helm\"\nid = 30008\n\
        [zog_helm]\nid = 30006\nprice = 357400\n[zog_helm_noted]\nid = 30007\n[loop]\nid = 30010\nclone = \"loop\"";
    let tables = r#"
        [chat_skills]
        [.prayer]
        tips = [[80, "I pray best at my zog altar."], [90, "Amen."]]
        [chat_item_sources]
        [.zog_helm]
        location = "zog_bay"
        [locations]
        [.zog_bay]
        aka = ["the_zb"]
        tile = { x = 3100, y = 3200 }
        [.varrock]
        aka = ["vk"]
        tile = { x = 0, y = 0 }"#;
    let home = folder(&[("void/a.items.toml", items), ("void/a.tables.toml", tables)]);
    assert!(
        run_in(&home, "import void void --out pack", "")
            .ok()
            .contains("Skipped the tip \"Amen.\"")
    );
    let ask = |text| json!({"type": "chat", "from": "p", "to": "b", "text": text});
    let noted = json!({"type": "quick_chat", "from": "p", "to": "b", "phrase": 229, "data": 30007u16.to_be_bytes()});
    let mut lines = vec![
        ask("how much is a zog cap 9"),
        ask("where can i get a zog helm"),
        noted,
        ask("which way is the zb"),
        ask("which way is vk"),
    ];
    lines.extend(vec![ask("where should i train prayer"); 12]);
    let said = answers(&home.path().join("pack"), &lines);
    for (answer, part) in said
        .iter()
        .zip(["357k", "zog bay", "zog bay", "west", "north"])
    {
        assert!(answer.contains(part), "{part}: {answer}");
    }
    let (tips, built_in): (Vec<_>, Vec<_>) = said[5..]
        .iter()
        .partition(|answer| answer.contains("your zog altar"));
    assert!(!tips.is_empty() && !built_in.is_empty());
    assert!(
        built_in.iter().all(|answer| answer.contains("bones")),
        "{built_in:?}"
    );
}

#[test]
fn a_phrase_keeps_its_intent_where_it_offers_only_tradeable_items() {
    let pack = Pack::new("game").with_file(
        "a.phrases.toml",
        "[phrases]\n861 = \"Part with: <TradeItems>?\"",
    );
    let builder = || Content::builtin().unwrap().model_cache(MODEL_CACHE);
    let before = builder().build().unwrap();
    let after = builder().pack(pack).build().unwrap();
    assert!(before.phrase_intent(861).is_some());
    assert_eq!(after.phrase_intent(861), before.phrase_intent(861));
}

#[test]
fn a_complete_book_leaves_out_the_replies_that_it_lacks() {
    let pack = Pack::new("game").with_file(
        "a.phrases.toml",
        "complete = true\n[phrases]\n147 = \"Hullo!\"",
    );
    let content = Content::builtin().unwrap().pack(pack).build().unwrap();
    assert_eq!(
        (
            content.phrase_book().phrases().count(),
            content.phrase_book().find("Hello!").unwrap().text()
        ),
        (1, "Hullo!".into())
    );
    assert!(
        content.warnings().len() > 100
            && content
                .warnings()
                .iter()
                .all(|fault| fault.to_string().contains("warning: left out"))
    );
}

/// Each section of a text dump, by its number, as its lines' keys and values.
fn sections(path: &Path) -> BTreeMap<u16, Vec<(String, String)>> {
    let text = std::fs::read_to_string(path).unwrap();
    let section = |block: &str| {
        let (header, body) = block.split_once(']').unwrap();
        let pairs = body
            .lines()
            .filter_map(|line| line.split_once('='))
            .map(|(key, value)| (key.into(), value.into()));
        (
            header.rsplit('_').next().unwrap().parse().unwrap(),
            pairs.collect(),
        )
    };
    text.split("\n[").map(section).collect()
}

/// `GAME_DATA` is a folder with a `cache/`, its text dump in `dump-530/`, and Void's `data/`.
#[test]
#[ignore = "needs a real game's data"]
fn a_real_game_imports_exactly() {
    let data = std::env::var("GAME_DATA").unwrap();
    let home = folder::<&str>(&[]);
    let dump = Path::new(&data).join("dump-530");
    run_in(&home, &format!("import cache {data}/cache --out pack"), "").ok();
    run_in(&home, &format!("import void {data}/data --out pack"), "").ok();
    let content = Content::builtin()
        .unwrap()
        .pack(Pack::open(home.path().join("pack")).unwrap())
        .build()
        .unwrap();
    let book = content.phrase_book();
    let ours = Content::builtin().unwrap().build().unwrap();
    let phrases = sections(&dump.join("dump.quickchatphrase"));
    let enums = sections(&dump.join("dump.enum"));
    let values = |lines: &[(String, String)], key: &str| {
        lines
            .iter()
            .filter(|line| line.0 == key)
            .map(|line| line.1.clone())
            .collect::<Vec<_>>()
    };

    assert_eq!(book.phrases().count(), phrases.len());
    assert!(
        book.render(book.get(229).unwrap(), &[Some(4152)])
            .contains("Abyssal whip")
    );
    for phrase in book.phrases() {
        let template = phrase.slots().iter().fold(phrase.text(), |text, slot| {
            text.replace(&format!("{}>", slot.kind.name()), "")
        });
        assert_eq!([template], &values(&phrases[&phrase.id()], "template")[..]);
        assert_eq!(
            phrase
                .replies()
                .iter()
                .map(|id| format!("chatphrase_{id}"))
                .collect::<Vec<_>>(),
            values(&phrases[&phrase.id()], "autoresponse")
        );
        assert!(
            ours.phrase_book()
                .get(phrase.id())
                .is_none_or(|own| own.slots() == phrase.slots()),
            "{}",
            phrase.id()
        );
        let choices = |slot: &Slot| match (slot.option_list(), slot.kind) {
            (Some(list), _) => {
                let options: Vec<_> = book
                    .options(list)
                    .unwrap()
                    .iter()
                    .map(|(key, text)| (key, text.to_owned()))
                    .collect();
                let mut dumped: Vec<_> = values(&enums[&list], "val")
                    .iter()
                    .map(|pair| pair.split_once(',').unwrap())
                    .map(|(key, text)| (key.parse::<i32>().unwrap(), text.into()))
                    .collect();
                dumped.sort_by_key(|(key, _): &(i32, String)| key.cast_unsigned());
                assert_eq!(options, dumped);
                // Slots are read unsigned, so no client can be shown the two negative clan ranks.
                options
                    .into_iter()
                    .filter_map(|(key, text)| Some((u64::try_from(key).ok()?, text)))
                    .collect()
            }
            (_, SlotType::AllItems | SlotType::TradeItems) => vec![(4151, "Abyssal whip".into())],
            _ => vec![(63, "63".into())],
        };
        let choices: Vec<_> = phrase.slots().iter().map(choices).collect();
        for (slot, (key, text)) in choices
            .iter()
            .enumerate()
            .flat_map(|(slot, options)| options.iter().map(move |option| (slot, option)))
        {
            let mut values: Vec<_> = choices.iter().map(|options| options[0].0).collect();
            values[slot] = *key;
            let decoded = phrase
                .decode(
                    &phrase.encode(&values, Direction::ToClient).unwrap(),
                    Direction::ToClient,
                )
                .unwrap();
            assert!(
                decoded[slot] == Some(*key) && book.render(phrase, &decoded).contains(text.trim()),
                "{} {key}",
                phrase.id()
            );
        }
    }
    for kind in ["item", "npc"] {
        let names: BTreeMap<_, _> = content
            .entities(kind)
            .iter()
            .filter_map(|entity| Some((entity.game_id()?, entity.name())))
            .collect();
        for row in std::fs::read_to_string(dump.join(format!("{kind}s.tsv")))
            .unwrap()
            .lines()
            .skip(1)
        {
            let cells: Vec<_> = row.split('\t').collect();
            if cells[1].contains(char::is_alphanumeric)
                && cells[1] != "null"
                && cells.get(2).is_none_or(|original| original.is_empty())
            {
                assert_eq!(
                    names.get(&cells[0].parse().unwrap()),
                    Some(&cells[1].trim()),
                    "{row}"
                );
            }
        }
    }

    assert_eq!(
        run_in(
            &home,
            "console --json --pack pack",
            "where can i get a whip"
        )
        .json_lines()[0]["entities"][0]["id"],
        "abyssal_whip"
    );
    let accuracy = |flags: &str| {
        run_in(
            &home,
            &format!("evaluate --json --test {ROOT}/chat-core/tests/chat/test.tsv{flags}"),
            "",
        )
        .json_lines()[0]["accuracy"]
            .as_f64()
            .unwrap()
    };
    let before = accuracy("");
    let after = accuracy(" --pack pack");
    println!("accuracy {before:.4} before the import, {after:.4} after");
    assert!(before - after < 0.01);
}
