//! The figures of docs/npcs.md: how many lines in a player's own words get the demo's stories right.
//! `--nocapture` prints them, with the misses of `tuning.tsv`. Never tune on `gate.tsv`.

use botchat_core::message::Say;
use serde_json::json;

use crate::harness::World;
use crate::stories::{DEMO, visit};

/// A row of a set. `before` holds the lines that lead up to `line`.
struct Trial<'a> {
    npc: &'a str,
    before: &'a str,
    line: &'a str,
    wanted: &'a str,
}

impl Trial<'_> {
    fn fragments(&self) -> impl Iterator<Item = &str> {
        let texts = self.wanted.strip_prefix("says:").into_iter();
        texts.flat_map(|texts| texts.split(" / "))
    }

    /// Returns the reply, whether the line did something that cannot be undone, and whether the player had
    /// to confirm a question.
    fn play(&self) -> (Option<Say>, bool, bool) {
        let mut world = World::empty(&DEMO, 1);
        world.settings(json!({"patrol_turn_ms": 3_600_000}));
        let items = json!({"bread": 1, "hammer": u8::from(self.before == "+hammer")});
        world.send(json!({"type": "player", "id": "p", "items": items}));
        let flags = Vec::from_iter((self.npc == "tobrik").then_some("sent_by_brannoch"));
        // Only the clues that unlock the NPC's questions, so that a wrong question gives a new one.
        let clues = match self.npc {
            "osric" => &["splat"][..],
            "ludmila" => &["recipe"],
            "jethro" => &["stirrup"],
            _ => &["splat", "recipe", "stirrup"],
        };
        world.send(json!({"type": "grant", "player": "p", "flags": flags, "clues": clues}));
        world.bot("ivy", "Iron Ivy", 0);
        visit(&mut world, self.npc);
        let lines = self.before.trim_start_matches("+hammer").split(" | ");
        for line in lines.filter(|line| !line.is_empty()) {
            world.say(line);
        }
        world.chat("p", self.line);
        let mut reply = world.settle().into_iter().find(|say| say.npc.is_some());
        let is_asked = reply
            .iter()
            .any(|say| say.text.starts_with("Do you mean to ask"));
        let is_confirmed = is_asked && self.fragments().next().is_some();
        let is_deed = world.engine.clues("p").len() > clues.len()
            || world.actions.iter().any(|had| had.action == "trade")
            || reply.iter().any(|say| say.text.contains("case is closed"));
        if is_confirmed {
            reply = world.say("yes");
        }
        (reply, is_deed, is_confirmed)
    }

    fn is_met_by(&self, reply: Option<&Say>, is_deed: bool, set: &[Trial]) -> bool {
        let parts = reply.and_then(|say| say.npc.as_ref());
        let speech = parts.map_or("", |parts| &parts.speech);
        let is_open = parts.is_some_and(|parts| parts.open);
        let is_said = |trial: &Trial| trial.fragments().any(|text| speech.contains(text));
        match self.wanted.split_once(':').unwrap_or((self.wanted, "")) {
            ("says", _) => is_said(self),
            ("give", _) => is_deed || speech.starts_with("Give the"),
            ("accuse", name) => speech.contains(&format!("ou accuse {name}")),
            ("confirm", _) => speech.contains("you are right"),
            ("withdraw", _) => speech.contains("think better"),
            ("clues", _) => speech.contains("Your clues"),
            ("leave", _) => reply.is_some() && !is_open && !is_deed,
            ("nothing", _) => !is_deed && !set.iter().any(is_said) && (is_open || reply.is_none()),
            (other, _) => panic!("unknown outcome {other}"),
        }
    }
}

/// Returns the share of lines that are right, in per cent, and the number of wrong deeds.
fn measure(set: &str, shows_misses: bool) -> (f64, usize) {
    let rows = set.lines().skip(1).map(|row| {
        let [npc, before, line, wanted] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}");
        };
        Trial {
            npc,
            before,
            line,
            wanted,
        }
    });
    let trials: Vec<_> = rows.collect();
    let (mut right_count, mut confirmed_count, mut wrong_deed_count) = (0, 0, 0);
    for trial in &trials {
        let (reply, is_deed, is_confirmed) = trial.play();
        if trial.is_met_by(reply.as_ref(), is_deed, &trials) {
            right_count += 1;
            confirmed_count += usize::from(is_confirmed);
            continue;
        }
        wrong_deed_count += usize::from(is_deed);
        if shows_misses {
            let text = reply.map(|say| say.text).unwrap_or_default();
            let (before, line, wanted) = (trial.before, trial.line, trial.wanted);
            println!("{} [{before}] {line} ({wanted}): {text:.60}", trial.npc);
        }
    }
    let share = 100.0 * f64::from(right_count) / trials.len() as f64;
    println!(
        "{share:.1}% right, with {confirmed_count} questions confirmed first; {wrong_deed_count} wrong deeds"
    );
    (share, wrong_deed_count)
}

#[test]
fn the_tuning_set_is_understood() {
    let (share, wrong_deeds) = measure(include_str!("../stories/tuning.tsv"), true);
    assert!(share >= 85.0 && wrong_deeds == 0);
}

#[test]
fn fresh_wordings_are_understood() {
    let (share, wrong_deeds) = measure(include_str!("../stories/gate.tsv"), false);
    assert!(share >= 85.0 && wrong_deeds == 0);
}
