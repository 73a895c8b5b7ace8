use botchat_core::{Engine, Event, Output};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::harness::{MANOR, NPCS, builtin, builtin_with, pack};

struct Game {
    engine: Engine,
    /// Everything but lines, since the last event.
    others: Vec<Value>,
    lines: Vec<Value>,
}

impl Game {
    fn in_room(room: &str) -> Self {
        let mut game = Self {
            engine: Engine::new(MANOR.clone(), 1),
            others: Vec::new(),
            lines: Vec::new(),
        };
        game.send(json!({"type": "host", "acks": true}));
        game.send(
            json!({"type": "bot", "id": "ivy", "levels": {"mining": 45}, "persona": {"chattiness": 1}}),
        );
        game.send(json!({"type": "player", "id": "p", "room": room}));
        game
    }

    fn send(&mut self, event: Value) -> String {
        self.engine
            .handle(Event::from_json(&event.to_string()).unwrap())
            .unwrap();
        let mut outputs = self.engine.tick();
        while !self.engine.is_idle() {
            outputs.extend(self.engine.tick());
        }
        let keys = outputs
            .iter()
            .filter_map(|output| output.payment()?.key.as_ref());
        self.engine.handle(Event::ack(keys)).unwrap();
        (self.lines, self.others) = outputs
            .iter()
            .map(|output| json!(output))
            .partition(|output| output["type"] == "say");
        self.lines
            .iter()
            .map(|line| line["text"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" | ")
    }

    fn say(&mut self, text: &str) -> String {
        self.send(json!({"type": "chat", "from": "p", "text": text}))
    }

    #[track_caller]
    fn play(&mut self, steps: &[(&str, &str)]) {
        for (line, expected) in steps {
            let heard = self.say(line);
            assert!(
                heard.contains(expected),
                "{line:?} gave {heard:?}, not {expected:?}"
            );
        }
    }

    /// A field of every output that is for a player and is not a line.
    fn other(&self, field: &str) -> Vec<&str> {
        self.others
            .iter()
            .filter(|output| output["to"] != "")
            .filter_map(|output| output[field].as_str())
            .collect()
    }
}

#[test]
fn a_greeting_reaches_an_npc_by_one_word_of_its_name() {
    Game::in_room("cellar").play(&[("hello ghost", "Boo.")]);
    Game::in_room("cellar").play(&[("hey bea", "Twin Bea")]);
}

#[test]
fn topics_are_found_in_players_own_words_and_locked_in_order() {
    let mut game = Game::in_room("study");
    assert_eq!(MANOR.warnings(), []);
    game.play(&[
        ("examine the old man", "Mostly beard."),
        ("ask the wizzard about the cave", "Not yet."),
        ("talk", "Welcome."),
    ]);
    assert_eq!(game.other("name"), ["met"]);
    game.play(&[
        (
            "wat abuot the quest?",
            "Find it. You can now ask about: cave.",
        ),
        ("and the CAVES!", "Not yet."),
        ("what about the crystal of power", "It hums."),
        ("can i talk to the wizard about bananas", "Eh?"),
    ]);
    game.send(json!({"type": "player", "id": "p", "items": {"map": 1}}));
    game.play(&[
        ("wizard, the cave", "North."),
        ("talk to jenkins", "Jenkins is not nearby."),
        ("talk to gandalf", "no one here by that name"),
    ]);
    assert_eq!(game.lines.len(), 1);
    game.play(&[
        ("hello there wizard", "Welcome."),
        ("talk to the wizard pls", "Welcome."),
        ("nice hat", "Eh?"),
        ("whats ur mining lvl", "My Mining level is 45."),
    ]);
    Game::in_room("attic").play(&[("talk", "There is no one here to talk to.")]);
}

#[test]
fn names_match_in_passes_with_those_present_first() {
    for (room, name, expected) in [
        ("hall", "jen", "Yes?"),
        ("hall", "butler", "Yes?"),
        ("study", "wiz", "Welcome."),
        ("cellar", "wizard", "Boo."),
        ("cellar", "twin", "Who do you mean: Twin Ada, or Twin Bea?"),
    ] {
        Game::in_room(room).play(&[(&format!("talk to {name}"), expected)]);
    }
}

#[test]
fn on_tiles_an_npc_is_near_on_five_squares_and_announced_on_its_own() {
    for (x, y, is_near) in [
        (5.5, 5.0, true),
        (6.0, 5.0, true),
        (5.0, 4.0, true),
        (6.0, 6.0, false),
        (7.0, 5.0, false),
    ] {
        let mut game = Game::in_room("attic");
        game.send(json!({"type": "npc", "id": "BUTLER_JENKINS", "tile": {"x": 5, "y": 5}}));
        let presence =
            game.send(json!({"type": "player", "id": "p", "room": null, "tile": {"x": x, "y": y}}));
        assert_eq!(
            presence == "Jenkins is here. Say 'talk' to speak with them.",
            x == 5.5
        );
        assert_eq!(game.say("talk to jenkins").contains("Yes?"), is_near);
    }
}

#[test]
fn two_gifts_in_one_tick_pay_once() {
    let mut game = Game::in_room("study");
    game.play(&[("give gem to wizard", "You don't have that.")]);
    game.send(json!({"type": "player", "id": "p", "items": {"gem": 1, "coal": 1}}));
    game.play(&[
        ("give coal to wizard", "doesn't want that"),
        ("give gem bag to wizard", "You don't have that."),
    ]);
    game.engine
        .handle(botchat_core::Chat::new("p", "give the wizard my gem"))
        .unwrap();
    assert_eq!(
        game.say("give gem to wizard"),
        "At last! You receive: map. | You don't have that."
    );
    assert_eq!(
        (game.other("key"), &game.others[0]["args"]),
        (
            vec!["p/wizard/trade/1@.2"],
            &json!({"take": "gem", "give": "map"})
        )
    );
    assert_eq!(game.other("name"), ["helped"]);
}

#[test]
fn a_patrol_moves_after_its_duration_and_waits_while_blocked() {
    let mut game = Game::in_room("yard");
    game.send(json!({"type": "player", "id": "q", "room": "barn"}));
    let turn = |game: &mut Game| game.say("my cousin fixed his van");
    assert_eq!(
        [(); 4].map(|()| turn(&mut game)),
        ["", "", "The Cat leaves. | Miaow.", ""]
    );
    game.send(json!({"type": "leave", "id": "q"}));
    assert_eq!(
        (turn(&mut game), &game.others[0]["args"]),
        ("Miaow.".into(), &json!({"room": "yard"}))
    );

    let mut game = Game::in_room("yard");
    game.send(json!({"type": "host", "settings": {"patrol_turn_ms": 6000}}));
    let outputs = game.engine.handle(botchat_core::Tick::new(40)).unwrap();
    assert!(
        matches!(&outputs[1], Output::Say(say) if (say.tick, say.text.as_str()) == (30, "The Cat leaves."))
    );
}

#[test]
fn a_trigger_flag_is_world_wide_and_moves_once() {
    let mut game = Game::in_room("attic");
    assert_eq!(
        game.send(json!({"type": "grant", "flags": ["bell"]})),
        "The Guard arrives."
    );
    game.send(json!({"type": "grant", "clear_flags": ["bell"]}));
    assert_eq!(
        game.send(json!({"type": "grant", "player": "p", "flags": ["bell"]})),
        ""
    );
    game.send(json!({"type": "player", "id": "q", "room": "attic"}));
    assert_eq!(
        game.send(json!({"type": "interact", "from": "q", "to": "guard", "value": "alarm"})),
        "I heard it."
    );
}

#[test]
fn an_interview_pages_goes_back_and_names_what_is_left() {
    let mut game = Game::in_room("hall");
    game.play(&[("talk", "He bows. Yes? Tom & I are <busy>. 1: the victim. 2: the red door. 3: the red key. Say 'more' for more.")]);
    assert!(game.lines[0]["npc"]["ssml"].as_str().unwrap().starts_with(
        "<speak>He bows. <voice name=\"Matthew\">Yes? Tom &amp; I are &lt;busy&gt;.</voice>"
    ));
    assert_eq!(
        game.lines[0]["npc"]["options"][3],
        json!({"key": "more", "text": "More", "asked": false})
    );
    game.play(&[
        ("previous", "already on the first page. 1: the victim"),
        (
            "more please",
            "4: I know nothing. 5: goodbye. Say 'previous'",
        ),
        ("next", "already on the last page. 4:"),
        ("no", "Jenkins gives you a puzzled look."),
        ("not the red key", "puzzled look"),
        ("2 or 1", "puzzled look"),
        ("run that by me again", "puzzled look"),
        ("9", "not one of the options"),
        ("previous", "1: the victim"),
        (
            "the red thing",
            "Which do you mean: 2: the red door, or 3: the red key?",
        ),
        (
            "the second one",
            "Locked. Ask: the victim, the red key, I know nothing, or say goodbye.",
        ),
        (
            "tell me about lord harington",
            "A good man. 1: his enemies. 2: his will. Or say 'back to questions'.",
        ),
        ("where were you?", "Jenkins answers. In the pantry."),
        (
            "option 1 please",
            "Many. New clue: torn letter. Ask: his will",
        ),
        ("back to questions", "Jenkins waits. Ask: his will"),
        (
            "something else",
            "Jenkins waits. Ask: the red key, I know nothing, or",
        ),
        ("ivy whats ur mining lvl", "My Mining level is 45."),
        ("red key", "Lost."),
        ("4", "Quite. Good day. You have 1 of 2 clues needed."),
    ]);
    assert_eq!(game.other("kind"), ["interview"]);
}

#[test]
fn gates_open_later_and_a_reward_is_paid_once_across_reloads_restores_and_resets() {
    let mut game = Game::in_room("hall");
    game.play(&[
        ("talk", "Yes?"),
        ("1", "A good man."),
        ("1", "New clue"),
        ("go east", "You step away from the conversation."),
    ]);
    assert_eq!(
        (game.other("kind"), game.other("action")),
        (vec!["interview"], vec!["navigate"])
    );
    game.play(&[("talk", "Jenkins waits."), ("the letter", "puzzled look")]);
    assert_eq!(
        game.send(json!({"type": "player", "id": "p", "room": "attic"})),
        ""
    );
    assert_eq!(game.other("kind"), ["interview"]);
    assert_eq!(
        game.send(json!({"type": "player", "id": "p", "room": "hall", "facts": {"level": 5}})),
        "Jenkins is here."
    );
    game.play(&[("ask jenkins about the letter", "Not mine!")]);
    assert_eq!(
        (game.other("key"), &game.others[0]["args"]),
        (
            vec!["p/butler_jenkins/start/the_letter@.2"],
            &json!({"gold": 50})
        )
    );

    game.engine = Engine::restore(
        builtin_with(&[("manor.npcs.toml", &NPCS.replace("Not mine!", "Never!"))]),
        &game.engine.snapshot().unwrap(),
    )
    .unwrap();
    game.play(&[("the letter", "Never!")]);
    assert!(game.other("action").is_empty());
    game.send(json!({"type": "reset_case", "player": "p", "case": "manor"}));
    game.play(&[
        ("talk", "He bows."),
        ("1", "A good man."),
        ("1", "New clue"),
        ("the letter", "Never!"),
    ]);
    assert!(game.other("action").is_empty());
    game.send(json!({"type": "player", "id": "q", "room": "hall"}));
    assert!(
        game.send(json!({"type": "interact", "from": "q", "to": "BUTLER_JENKINS"}))
            .starts_with("He bows.")
    );
    assert!(
        game.send(
            json!({"type": "interact", "from": "q", "to": "BUTLER_JENKINS", "verb": "choose", "value": "2"})
        )
        .starts_with("Locked.")
    );
}

#[test]
fn a_page_that_has_gone_is_clamped_and_an_endless_interview_ends() {
    let mut game = Game::in_room("hall");
    game.send(json!({"type": "player", "id": "p", "facts": {"level": 9}}));
    game.send(json!({"type": "grant", "player": "p", "clues": ["letter"]}));
    game.play(&[("talk", "Yes?"), ("more", "4:"), ("more", "7: goodbye")]);
    game.send(json!({"type": "player", "id": "p", "facts": {"level": 1}}));
    game.play(&[("hmm", "4: I know nothing. 5: goodbye.")]);
    game.play(&[("the red door", "Locked."); 50]);
    game.play(&[(
        "the red door",
        "This conversation has gone on for quite a while.",
    )]);
}

#[test]
fn a_case_ends_with_an_accusation_to_its_giver() {
    for (suspect, verdict, actions) in [
        ("the butler", "case_solved", vec!["reward"]),
        ("2", "case_failed", vec![]),
    ] {
        let mut game = Game::in_room("hall");
        game.play(&[
            ("accuse jenkins", "You have 0 of 2 clues needed."),
            ("confront jenkins with boots", "nothing to confront"),
        ]);
        game.send(json!({"type": "grant", "player": "p", "clues": ["letter", "boots"]}));
        game.play(&[
            (
                "confront jenkins with the torn letter",
                "Ever stiff, Jenkins goes pale at the torn letter",
            ),
            ("confront jenkins about boots", "almost relieved"),
            ("accuse jenkins", "Take your accusation to Old Wizard."),
        ]);
        game.send(json!({"type": "player", "id": "p", "room": "study"}));
        game.play(&[
            ("accuse jenkins or diane", "Who do you accuse?"),
            ("not jenkins", "Eh?"),
        ]);
        game.play(&[
            ("accuse", "Who do you accuse? 1: Jenkins. 2: Diane."),
            (suspect, "The case is closed."),
        ]);
        assert_eq!(
            (game.other("kind"), game.other("action")),
            (vec![verdict], actions)
        );
        game.play(&[("accuse jenkins", "already closed")]);
    }
}

#[test]
fn check_finds_what_can_never_be_reached() {
    let deep: String = (0..52)
        .map(|n| {
            format!(
                "n{n} = {{ options = [{{ text = \"on\", next = \"n{}\" }}] }}\n",
                (n + 1) % 52
            )
        })
        .collect();
    let text = format!(
        "[npc.a]\nroom = \"void\"\naccepts_item = \"zorb\"\n[npc.a.dialogue.topics]\nx = {{ text = \"x\", leads_to = [\"y\"] }}\ny = {{ text = \"y\", leads_to = [\"x\"] }}\n\
         z = {{ text = \"z\", requires_flag = \"own\", sets_flag = \"own\" }}\n[npc.a.nodes]\n\
         start = {{ options = [{{ text = \"a\", requires = [\"lost\"], next = \"gated\" }}, {{ text = \"b\", next = \"n0\" }}] }}\ngated = {{}}\n{deep}"
    );
    let content = builtin()
        .pack(pack(&[("a.npcs.toml", &text)]))
        .build()
        .unwrap();
    let report = content
        .warnings()
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join("\n");
    for expected in [
        ":1: mistake: unknown room `void`",
        ":1: mistake: unknown item `zorb`",
        ":5: mistake: topic `x` is unreachable",
        ":7: mistake: flag `own` is never set",
        ":9: mistake: clue `lost` is never revealed",
        ":10: mistake: node `gated` is unreachable",
        "node `n50` is too deep",
    ] {
        assert!(report.contains(expected), "{expected}\n{report}");
    }
    let graph = MANOR.dialogue_graph("butler_jenkins").unwrap();
    assert!(
        graph.contains("Tom #38; I are #60;busy#62;")
            && graph.contains("n7 -->|\"the letter<br>needs letter<br>needs level 5\"|"),
        "{graph}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(200) })]

    #[test]
    fn any_run_of_commands_gets_one_answer_at_most(lines in prop::collection::vec("((talk|ask|give|accuse|confront|to|with|about|the|jenkins|more|back|questions|1|2|4|0|bye|é|red|\\?) ){0,4}", 1..40)) {
        let mut game = Game::in_room("hall");
        for line in lines {
            game.say(&line);
            prop_assert!(game.lines.len() <= 1 && game.lines.iter().all(|line| line["text"] != ""), "{}: {:?}", line, game.lines);
        }
    }
}

#[test]
fn a_player_who_gets_nowhere_has_no_record() {
    let mut game = Game::in_room("attic");
    game.engine.track_memory();
    game.send(json!({"type": "player", "id": "q", "room": "yard"}));
    assert_eq!(game.engine.take_changed_memory(), []);
}
