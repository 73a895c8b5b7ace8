//! A host that keeps its own accounts, while everything around it fails. `FAULT_COUNT` sets how often.

use std::collections::{BTreeMap, BTreeSet};

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;
use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::{Server, eventually};
use crate::store::{FLAGS, home, store};

const PLAYERS: [&str; 4] = ["ann", "bo", "cy", "di"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Kill,
    Stop,
    CloseWorld,
    Lock,
    FullDisk,
    LostAnswer,
    LostAcks,
    Reconnect,
    Reload,
}

struct Game {
    home: TempDir,
    server: Option<Server>,
    lock: Option<Connection>,
    is_disk_full: bool,
    /// How often each player has read "You receive".
    told: BTreeMap<String, usize>,
    credited: BTreeSet<String>,
    unacknowledged: Vec<String>,
    repeat_count: usize,
}

impl Game {
    fn server(&self) -> &Server {
        self.server.as_ref().unwrap()
    }

    fn start_service(&mut self) {
        // The log would count towards the limit that stands in for a full disk.
        let server = Server::start_after(&self.home, "trap '' XFSZ; exec 2>/dev/null", FLAGS);
        server.limit_file_size(self.is_disk_full.then_some(0));
        self.server = Some(server);
        self.send_roster();
    }

    fn send_roster(&mut self) {
        let mut batch = vec![
            json!({"type": "reset"}),
            json!({"type": "host", "acks": true}),
        ];
        batch.extend(PLAYERS.map(|id| json!({"type": "player", "id": id})));
        self.server().events("w", &json!(batch));
    }

    fn trade(&self, random: &mut ChaCha8Rng) {
        let player = PLAYERS.choose(random).unwrap();
        let (item, npc) = [("ore", "smith"), ("ore", "smith"), ("gem", "wizard")]
            .choose(random)
            .unwrap();
        let mut batch = vec![
            json!({"type": "player", "id": player, "items": {*item: 100}}),
            json!({"type": "chat", "from": player, "text": format!("give {item} to {npc}")}),
        ];
        batch.extend(
            random
                .random_bool(0.1)
                .then(|| json!({"type": "leave", "id": player})),
        );
        self.server().events("w", &json!(batch));
    }

    /// Says whether a payment came.
    fn tick(&mut self) -> bool {
        // If this is refused, the payments simply come again.
        let acks = json!({"type": "ack", "keys": std::mem::take(&mut self.unacknowledged)});
        let outputs = self
            .server()
            .events("w", &json!([acks, {"type": "tick", "count": 4}]));
        for output in outputs.as_array().unwrap() {
            self.take(output);
        }
        !self.unacknowledged.is_empty()
    }

    fn take(&mut self, output: &Value) {
        if let Some(key) = output["key"].as_str() {
            self.repeat_count += usize::from(!self.credited.insert(key.into()));
            self.unacknowledged.push(key.into());
        } else if output["text"]
            .as_str()
            .is_some_and(|text| text.contains("You receive"))
        {
            *self
                .told
                .entry(output["to"].as_str().unwrap().into())
                .or_default() += 1;
        }
    }

    fn suffer(&mut self, fault: Fault) {
        match fault {
            Fault::Kill => self.restart("KILL"),
            Fault::Stop => {
                self.mend();
                self.restart("TERM");
            }
            Fault::CloseWorld => {
                self.server().request("DELETE /v1/worlds/w", "", "");
                self.send_roster();
            }
            Fault::Lock if self.lock.is_none() => {
                let lock = Connection::open(store(&self.home)).unwrap();
                lock.execute_batch("BEGIN IMMEDIATE").unwrap();
                self.lock = Some(lock);
            }
            Fault::Lock => {}
            Fault::FullDisk => {
                self.is_disk_full = true;
                self.server().limit_file_size(Some(0));
            }
            Fault::LostAnswer => drop(self.server().events("w", &json!([{"type": "tick"}]))),
            Fault::LostAcks => {
                self.tick();
                self.unacknowledged.clear();
            }
            Fault::Reconnect => self.send_roster(),
            Fault::Reload => assert_eq!(self.server().request("POST /v1/reload", "", "").0, 200),
        }
    }

    fn restart(&mut self, signal: &str) {
        self.server.take().unwrap().stop(signal);
        self.start_service();
    }

    fn mend(&mut self) {
        self.lock = None;
        self.is_disk_full = false;
        self.server().limit_file_size(None);
    }

    fn credit_count(&self, player: &str, npc: &str) -> usize {
        let prefix = format!("{player}/{npc}");
        self.credited
            .iter()
            .filter(|key| key.starts_with(&prefix))
            .count()
    }
}

#[test]
fn every_reward_that_a_player_was_told_of_is_credited_exactly_once() {
    use Fault::*;
    let fault_count = std::env::var("FAULT_COUNT").map_or(40, |count| count.parse().unwrap());
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut game = Game {
        home: home(),
        server: None,
        lock: None,
        is_disk_full: false,
        told: BTreeMap::new(),
        credited: BTreeSet::new(),
        unacknowledged: Vec::new(),
        repeat_count: 0,
    };
    game.start_service();
    let mut suffered = BTreeMap::<Fault, usize>::new();
    for _ in 0..fault_count {
        for _ in 0..3 {
            game.trade(&mut random);
            let (told_before, credited_before) = (game.told.clone(), game.credited.clone());
            if random.random_bool(0.6) {
                game.tick();
            }
            // A line that came with only old keys would be a second trade under a first one's key.
            for player in PLAYERS {
                let newly_told =
                    game.told.get(player).unwrap_or(&0) - told_before.get(player).unwrap_or(&0);
                let new_keys = game
                    .credited
                    .difference(&credited_before)
                    .filter(|key| key.starts_with(player));
                assert!(
                    newly_told <= new_keys.count(),
                    "{player} was told of a trade that did not come"
                );
            }
        }
        let faults = [
            Kill, Stop, CloseWorld, Lock, FullDisk, LostAnswer, LostAcks, Reconnect, Reload,
        ];
        let fault = *faults.choose(&mut random).unwrap();
        *suffered.entry(fault).or_default() += 1;
        if random.random_bool(0.4) {
            game.mend();
        }
        game.suffer(fault);
    }

    game.suffer(Stop);
    eventually(|| !game.tick());
    game.suffer(Stop);
    assert!(!game.tick(), "an acknowledged payment came again");
    println!(
        "{suffered:?}: told {:?}, credited {}, came again {}",
        game.told,
        game.credited.len(),
        game.repeat_count
    );
    let connection = Connection::open(store(&game.home)).unwrap();
    for player in PLAYERS {
        let sql = "SELECT total(value ->> 'trade_count') FROM players, json_each(memory, '$.progress.npcs') WHERE player = ?1";
        let earned: f64 = connection
            .query_row(sql, [player], |row| row.get(0))
            .unwrap();
        assert_eq!(game.credit_count(player, ""), earned as usize, "{player}");
        assert!(
            (1..=earned as usize).contains(&game.told[player]),
            "{player}"
        );
        assert!(game.credit_count(player, "wizard") <= 1);
    }
    assert!(
        game.repeat_count > 0 && game.credited.len() > fault_count / 2,
        "too little happened"
    );
}
