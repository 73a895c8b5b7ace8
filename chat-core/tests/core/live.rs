//! How often a bot knows what a line means, in whole conversations that were typed live. `--nocapture` prints
//! the figures. Tune on `tuning.tsv`, and look only at the totals of `gate.tsv`.

use std::sync::{Arc, LazyLock};

use botchat_core::message::Trace;
use botchat_core::{Content, Output, Pack};
use serde_json::json;

use crate::harness::{CONTENT, MODEL_CACHE, World};

pub const TUNING: &str = include_str!("../live/tuning.tsv");
const GATE: &str = include_str!("../live/gate.tsv");

static BASE: LazyLock<Arc<Content>> = LazyLock::new(|| {
    let base = Content::builder().pack(Pack::builtin("base").unwrap());
    base.model_cache(MODEL_CACHE).build().unwrap().into()
});

/// What a bot made of one line.
pub struct Heard<'a> {
    pub line: &'a str,
    pub acceptable: Vec<&'a str>,
    pub trace: Trace,
    pub is_answered: bool,
}

impl Heard<'_> {
    fn is_understood(&self) -> bool {
        !["other", "unknown", ""].contains(&meaning(&self.trace))
    }

    fn is_right(&self) -> bool {
        self.acceptable.contains(&meaning(&self.trace))
    }
}

fn meaning(trace: &Trace) -> &str {
    if trace.theme.is_empty() {
        &trace.intent
    } else {
        &trace.theme
    }
}

fn scene(game: &str, content: &Arc<Content>, seed: u64) -> World {
    let mut world = World::with_ivy(content, seed);
    world.settings(json!({"speech": "typed", "max_chat_length": 200}));
    let state = match game {
        "base" => json!({
            "levels": {"herbalism": 52}, "items": {"healing_potion": 3},
            "activity": {"skill": "herbalism", "product": "silverleaf"},
        }),
        _ => json!({
            "levels": {"fishing": 62}, "items": {"iron_ore": 14, "rune_pickaxe": 1},
            "activity": {"skill": "mining", "product": "iron_ore", "tool": "rune_pickaxe"},
        }),
    };
    world.update("ivy", state);
    world
}

/// Plays the conversations. Each line answers a recorded reply, so the bot is made to say that reply unless it
/// has answered the same meaning.
pub fn play<'a>(table: &'a str, runescape: &Arc<Content>) -> Vec<Heard<'a>> {
    let rows = table.lines().skip(1);
    let rows: Vec<Vec<_>> = rows.map(|row| row.split('\t').collect()).collect();
    let mut heard = Vec::new();
    for (seed, rows) in (0..).zip(rows.chunk_by(|a, b| a[0] == b[0])) {
        let game = rows[0][1];
        let mut world = scene(game, if game == "base" { &BASE } else { runescape }, seed);
        if rows.iter().any(|row| row[2] == "tom") {
            world.player("tom", "Tom", -1);
        }
        for row in rows {
            let [_, _, speaker, line, acceptable, reply, replied_to] = row[..] else {
                panic!("{row:?}");
            };
            let from = if speaker == "tom" { "tom" } else { "p" };
            world.send(json!({"type": "chat", "from": from, "text": line, "trace": true}));
            let is_answered = !world.settle().is_empty();
            let trace = world.reports.drain(..).find_map(|report| match report {
                Output::Trace(trace) => Some(*trace),
                _ => None,
            });
            let trace = trace.unwrap();
            let acceptable: Vec<_> = acceptable.split(' ').collect();
            if meaning(&trace) != replied_to && !reply.is_empty() && acceptable[0] != "nobody" {
                // A bot that has come to ignore the player refuses this, and rightly stays silent.
                let _ = world
                    .try_send(json!({"type": "speak", "from": "ivy", "to": from, "text": reply}));
                world.settle();
            }
            world.wait_seconds(5);
            heard.push(Heard {
                line,
                acceptable,
                trace,
                is_answered,
            });
        }
    }
    heard
}

fn percent(lines: &[&Heard], is_counted: impl Fn(&Heard) -> bool) -> f64 {
    100.0 * lines.iter().filter(|line| is_counted(line)).count() as f64 / lines.len() as f64
}

/// Prints the figures, and returns the percentages of right and wrong lines and the calibration error.
fn measure(title: &str, table: &str) -> [f64; 3] {
    let heard = play(table, &CONTENT);
    let (for_others, addressed): (Vec<_>, Vec<_>) = heard
        .iter()
        .partition(|line| line.acceptable[0] == "nobody");
    let right = percent(&addressed, |line| line.is_understood() && line.is_right());
    let wrong = percent(&addressed, |line| line.is_understood() && !line.is_right());
    let (count, unsure) = (addressed.len(), 100.0 - right - wrong);
    println!(
        "{title}: of {count} lines, {right:.1}% right, {wrong:.1}% wrong, {unsure:.1}% unsure"
    );
    let butted_in = percent(&for_others, |line| line.is_answered);
    println!(
        "  of {} for another player, {butted_in:.1}% answered",
        for_others.len()
    );
    let mut understood = addressed;
    understood.retain(|line| line.is_understood());
    let mut error = 0.0;
    for [low, high] in [[0.0, 0.6], [0.6, 0.8], [0.8, 0.9], [0.9, 1.01]] {
        let mut band = understood.clone();
        band.retain(|line| (low..high).contains(&line.trace.confidence));
        if !band.is_empty() {
            let confidences = band.iter().map(|line| f64::from(line.trace.confidence));
            let claimed = 100.0 * confidences.sum::<f64>() / band.len() as f64;
            let (count, right) = (band.len(), percent(&band, |line| line.is_right()));
            println!(
                "  confidence from {low}: {count} lines, {claimed:.0}% on average, {right:.0}% right"
            );
            error += (claimed - right).abs() * count as f64 / understood.len() as f64;
        }
    }
    println!("  confidence is off by {error:.1} points on average");
    [right, wrong, error]
}

#[test]
fn the_gate_holds() {
    let [right, wrong, error] = measure("gate", GATE);
    assert!(right >= 50.0 && wrong <= 17.5 && error <= 7.0);
}

#[test]
#[ignore = "prints the lines to tune on"]
fn the_tuning_lines_are_mostly_right() {
    for heard in play(TUNING, &CONTENT)
        .iter()
        .filter(|line| !line.is_right())
    {
        let (meaning, confidence) = (meaning(&heard.trace), heard.trace.confidence);
        println!(
            "{}\t{meaning} {confidence:.2}\t{:?}",
            heard.line, heard.acceptable
        );
    }
    let [right, wrong, _] = measure("tuning", TUNING);
    assert!(right > wrong);
}
