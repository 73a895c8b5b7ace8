use std::fs;

use botchat_core::{Content, Pack, Settings, Severity, Utterance};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::harness::{NPCS, World, builtin, builtin_with, pack};

const INTENTS: &str = "[greet]\nexamples = [\"hello\", \"héllo there\"]\n\n[farewell]\nexamples = [\"bye\", \"see you\"]\n";
const REPLIES: &str = "[greet]\nwhen = [\"chance <= 1\"]\nreplies = [{ type = \"Olá {speaker.name}\", exact = true }]\n";

#[test]
fn every_fault_is_reported_at_once_with_its_file_and_line() {
    let files = [
        (
            "a.intents.toml",
            "[pets]\nexampels = [\"x\"]\nquick_chat = [\"No such *\"]\nopne = true\n[one]\nexamples = [\"Same line\"]\n[two]\nexamples = [\n\"same line\", \"{skil}\"]",
        ),
        (
            "b.replies.toml",
            "[greeet]\nreplies = []\n[x]\non = \"greet\"\nwhen = [\"bot.levl > 1\", \"skill = minning\"]\nreplies = [\n{ say = \"Helo!\" },\n{ say = 131, with = \"cheese\" },\n{ type = \"a\", style = \"rude\" },\n{ type = \"{oops\" },\n{ weight = 2 },\n{ type = \"b\", ask = \"never\" }]",
        ),
        (
            "c.entities.toml",
            "[itme]\na = {}\n[item]\nb = { game_id = \"x\" }",
        ),
        (
            "d.phrases.toml",
            "[phrases]\n3000 = \"<Skil>\"\n3001 = \"<MultipleChoice:4>\"",
        ),
        ("e.words.toml", "\n\nstop_words = [\n"),
        ("f.intent.toml", ""),
        ("g.intents.toml", "[ask_personel]\nenabled = false"),
        (
            "h.replies.toml",
            "[h]\non = \"yes:leed\"\nreplies = [{ type = \"::home\" }]",
        ),
        ("i.words.toml", "compass = [“north”]"),
        ("j.words.toml", "slang = { u = \"you }"),
        ("pack.toml", "format = 2"),
    ];
    let report = builtin()
        .pack(pack(&files))
        .build()
        .unwrap_err()
        .to_string();
    for expected in [
        "a.intents.toml:2: error: unknown key `exampels`; did you mean `examples`?",
        "a.intents.toml:3: mistake: the pattern \"No such *\" matches no phrase",
        "a.intents.toml:4: error: unknown key `opne`",
        "a.intents.toml:9: mistake: \"same line\" is under `two`, but \"Same line\" is under `one` at a.intents.toml:6",
        "a.intents.toml:9: mistake: unknown entity type `skil`",
        "b.replies.toml:1: error: unknown intent `greeet`",
        "b.replies.toml:5: error: unknown value `bot.levl`; did you mean `bot.level`?",
        "b.replies.toml:5: error: this value is never `minning`",
        "b.replies.toml:7: error: unknown phrase \"Helo!\"",
        "b.replies.toml:8: error: <MultipleChoice:1529> has no option `cheese`",
        "b.replies.toml:9: error: unknown style `rude`",
        "b.replies.toml:10: error: a `{` has no partner",
        "b.replies.toml:11: error: a reply needs exactly one of",
        "b.replies.toml:12: mistake: no rule is on `yes:never`",
        "c.entities.toml:1: error: no [types] table declares `itme`",
        "c.entities.toml:4: error: in `b`: invalid type",
        "d.phrases.toml:2: error: unknown slot type `Skil`",
        "d.phrases.toml:3: error: phrase 3001 uses [options.4]",
        "e.words.toml:3: error:",
        "f.intent.toml: mistake: not read",
        "g.intents.toml:1: mistake: no earlier intent is named `ask_personel`; did you mean `ask_personal`?",
        "h.replies.toml:2: warning: no reply asks `leed`; did you mean `lead`?",
        "h.replies.toml:3: warning: by default this is never said: it starts with `:`",
        "not curly ones",
        "is a quote (\") missing?",
        "pack.toml:1: error: the pack is format 2",
    ] {
        assert!(report.contains(expected), "{expected}\n{report}");
    }
}

#[test]
fn a_later_pack_adds_replaces_and_switches_off() {
    let content = builtin_with(&[
        (
            "x.intents.toml",
            "[scam_offer]\nenabled = false\n[farewell]\nexamples = [\"howdy\", \"howdy\", \"howdy\"]",
        ),
        (
            "x.entities.toml",
            "[item]\ncoal = { aka = [\"black rock\"] }\nshark = { enabled = false }\nabyssal_whip = { replace = true }",
        ),
        (
            "x.replies.toml",
            "[x]\non = \"greet\"\npriority = 9\nreplies = [{ say = \"Hi.\" }]\n[y]\non = \"greet\"\npriority = 10\nreplies = [{ say = \"Yo!\" }]",
        ),
        (
            "y.replies.toml",
            "[x]\nreplace = true\nreplies = [{ say = \"Hello!\" }]\n[y]\nenabled = false",
        ),
    ]);
    let mut utterance = Utterance::default();
    content.understand("black rock shark whip coal", &mut utterance);
    assert_eq!(
        utterance
            .entities()
            .iter()
            .map(|tag| tag.id())
            .collect::<Vec<_>>(),
        ["coal", "coal"]
    );
    assert!(!content.intents().contains(&"scam_offer".into()));
    let mut world = World::with_ivy(&content, 1);
    assert_eq!(
        (world.text("hi ivy"), world.text("hello")),
        ("Hello!".into(), "Hello!".into())
    );
    assert_eq!(world.intent("howdy"), "farewell");
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let saves: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| text.replace('\n', "  \n\n\t").into(),
        |text| {
            text.replace("[greet]", "[ Greet ]")
                .replace("examples", "Examples")
                .replace("type", "TYPE")
                .into()
        },
    ];
    for save in saves {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("café")).unwrap();
        fs::write(folder.path().join("café/A.Intents.TOML"), save(INTENTS)).unwrap();
        fs::write(folder.path().join("a.replies.toml"), save(REPLIES)).unwrap();
        let content = Content::builder()
            .pack(Pack::open(folder.path()).unwrap())
            .build()
            .unwrap();
        assert_eq!(
            World::with_ivy(&content.into(), 1).text("ivy hello"),
            "Olá Wren"
        );
    }
}

#[test]
fn the_lines_of_an_intent_that_is_switched_off_are_left_alone() {
    let content = builtin_with(&[("x.intents.toml", "[ask_personal]\nenabled = false")]);
    let mut utterance = Utterance::default();
    for line in ["where do you live", "how old are you"] {
        content.understand(line, &mut utterance);
        assert_eq!(utterance.top_intent(), "other");
    }
}

#[test]
fn a_file_that_notepad_has_renamed_is_a_mistake() {
    let folder = tempfile::tempdir().unwrap();
    for name in [
        "a.intents.toml",
        "a.intents.toml.bak",
        "b.intents.toml.txt",
        "c.Intents",
        "notes.txt",
    ] {
        fs::write(folder.path().join(name), INTENTS).unwrap();
    }
    let content = Content::builder()
        .pack(Pack::open(folder.path()).unwrap())
        .build()
        .unwrap();
    let [first, second] = content.warnings() else {
        panic!("{:?}", content.warnings())
    };
    assert!(first.file.ends_with("b.intents.toml.txt") && second.file.ends_with("c.Intents"));
    assert_eq!(first.severity, Severity::Mistake);
}

#[test]
fn choices_and_placeholders_may_be_in_any_case() {
    let npcs = NPCS
        .replace("\"patrol\"", "\"Patrol\"")
        .replace("\"quest_giver\"", "\"Quest Giver\"");
    assert_eq!(builtin_with(&[("manor.npcs.toml", &npcs)]).warnings(), []);
    let model_of = |example: &str| {
        let content = builtin_with(&[(
            "a.intents.toml",
            &format!("greet.examples = [\"hail {example}\"]"),
        )]);
        content.model_file().unwrap().to_owned()
    };
    assert_eq!(model_of("{ Skill }"), model_of("{skill}"));
}

#[test]
fn a_file_in_another_encoding_is_refused_at_its_line() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("a.intents.toml"),
        b"[greet]\nexamples = [\"h\xe9llo\"]",
    )
    .unwrap();
    assert!(
        Pack::open(folder.path())
            .unwrap_err()
            .to_string()
            .ends_with("a.intents.toml:2: error: this is not UTF-8 text; save the file as UTF-8")
    );
}

#[test]
fn the_cache_is_reused_until_the_examples_change_and_trouble_costs_only_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let build = |intents: &str, cache: &std::path::Path| {
        let mut has_trained = false;
        let builder = Content::builder()
            .pack(pack(&[("a.intents.toml", intents)]))
            .model_cache(cache);
        let content = builder
            .build_with_progress(&mut |_, _| has_trained = true)
            .unwrap();
        assert!(
            content
                .warnings()
                .iter()
                .all(|warning| warning.severity == Severity::Warning)
        );
        (
            has_trained,
            content.warnings().len(),
            content.model_file().map(|path| path.to_owned()),
        )
    };
    let (_, _, Some(file)) = build(INTENTS, folder.path()) else {
        panic!("not cached")
    };
    assert_eq!(
        build(&INTENTS.replace("hello", "HELLO!"), folder.path()),
        (false, 0, Some(file.clone()))
    );
    assert!(build(&INTENTS.replace("bye", "later"), folder.path()).0);
    fs::write(&file, &fs::read(&file).unwrap()[..500]).unwrap();
    assert_eq!(build(INTENTS, folder.path()), (true, 1, Some(file.clone())));
    assert_eq!(
        build(INTENTS, folder.path()),
        (false, 0, Some(file.clone()))
    );
    assert_eq!(build(INTENTS, &file.join("inside-a-file")), (true, 1, None));
}

#[test]
fn a_conversation_test_fails_at_the_step_that_is_wrong() {
    for step in [
        "intent = \"farewell\"",
        "reply = \"bye*\"",
        "not_intent = \"greet\"",
        "not_reply = \"ola*\"",
        "by = \"c\"",
        "action = \"follow\"",
        "silent = true",
    ] {
        let tests = format!(
            "[scene.s]\nbots = [{{ id = \"b\" }}]\nplayers = [{{ id = \"p\", name = \"Wren\" }}]\n[test.t]\nscene = \"s\"\nsteps = [\n\
             {{ say = \"hello\", to = \"b\", reply = \"ola, wren\", action = \"none\" }},\n{{ say = \"hello there\", {step} }}]"
        );
        let files = [
            ("a.intents.toml", INTENTS),
            ("a.replies.toml", REPLIES),
            ("a.conversations.toml", &tests),
        ];
        let results = Content::builder()
            .pack(pack(&files))
            .check(&Settings::default());
        assert_eq!(
            results
                .faults
                .iter()
                .map(|fault| fault.line)
                .collect::<Vec<_>>(),
            [8],
            "{step}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(1500) })]

    #[test]
    fn a_mangled_file_gives_faults_on_lines_that_exist(which in 0..4usize, at in any::<prop::sample::Index>(), patch in "[\\[\\]{}<>\"=.,|:\n a-z0-9é]{0,4}") {
        let (path, text) = [
            ("a.replies.toml", "[a]\non = \"event:x\"\nwhen = [\"not chance >= {persona.slang}\"]\nreplies = [{ type = \"{bot.name}\", then = { action = \"b\" } }]"),
            ("a.phrases.toml", "[phrases]\n1 = { text = \"a <SkillExperience:1,2>\", replies = [1] }\n[options.1]\n0 = \"b\""),
            ("a.entities.toml", "[types]\nship = { typos = true }\n[ship]\nzed = { aka = [\"big zeds\"], tile = { x = 1, y = 2 } }"),
            ("a.words.toml", "stop_words = [\"a\"]\n[slang]\nu = \"you\"\n[smileys]\n\":)\" = \"smile\""),
        ][which];
        let at = at.index(text.len());
        let mangled = format!("{}{patch}{}", &text[..at], &text[at + 1..]);
        // With no examples every build fails, at the latest just before it would train.
        let faults = Content::builder().pack(pack(&[(path, &mangled)])).build().unwrap_err();
        prop_assert!(faults.as_slice().iter().all(|fault| fault.line <= mangled.lines().count() + 1 && !fault.message.is_empty()));
    }
}

#[test]
fn names_are_checked_at_any_depth_and_in_any_case() {
    let npcs = "[npc.a]\nMovement.Type = 'Patrol'\nMovement.schedual = []\n\
                [npc.b]\nmovement.type = 'patrl'";
    let tests = "[test.t]\nscene = 's'\n[[test.t.steps]]\nevent.type = 'Bot'\nevent.id = 'b'\n\
                 event.lvls = {}";
    let pack = Pack::new("mine")
        .with_file("a.npcs.toml", npcs)
        .with_file("a.conversations.toml", tests);
    let faults = Content::builder()
        .pack(pack)
        .build()
        .err()
        .unwrap()
        .to_string();
    for expected in [
        "a.npcs.toml:3: error: unknown key `schedual`; did you mean `schedule`?",
        "a.npcs.toml:5: error: unknown choice `patrl`; did you mean `patrol`?",
        "a.conversations.toml:6: error: unknown key `lvls`; did you mean `levels`?",
    ] {
        assert!(faults.contains(expected), "{expected}\n{faults}");
    }
    assert_eq!(faults.matches("unknown choice").count(), 1, "{faults}");
    assert!(!faults.contains("`Movement`"), "{faults}");
}
