//! Compiles `*.conversations.toml`.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::sources::Sources;
use crate::message::{Event, Host, Tick};
use crate::pack::Origin;
use crate::pack::files::{SceneEntry, StepEntry, TestEntry};
use crate::text::{slug, suggestion};

#[derive(Default)]
pub(crate) struct Scenes {
    /// The events that set up each scene.
    pub events: BTreeMap<SmolStr, Vec<Event>>,
    /// The tests of the last pack only. An earlier pack's tests describe the content without the packs after
    /// it.
    pub tests: Vec<Test>,
}

pub(crate) struct Test {
    pub name: SmolStr,
    pub scene: SmolStr,
    pub origin: Origin,
    pub steps: Vec<(Origin, StepEntry)>,
}

pub(super) fn compile(sources: &mut Sources) -> Scenes {
    let mut scenes = Scenes::default();
    let last_pack = sources.pack_count().saturating_sub(1);
    sources.each_entry("conversations", |pack, reader, entry| {
        match entry.id().as_str() {
            "scene" => {
                for entry in reader.children(entry) {
                    scenes.events.insert(
                        entry.id(),
                        reader.read(&entry).map(events).unwrap_or_default(),
                    );
                }
            }
            "test" if pack != last_pack => {}
            "test" => {
                for entry in reader.children(entry) {
                    let Some(TestEntry { scene, steps }) = reader.read(&entry) else {
                        continue;
                    };
                    let steps = steps
                        .into_iter()
                        .map(|step| (reader.origin(step.span()), step.into_inner()))
                        .collect();
                    scenes.tests.push(Test {
                        name: entry.id(),
                        scene: slug(&scene),
                        origin: entry.origin,
                        steps,
                    });
                }
            }
            _ => reader.report_unknown_key(&entry, &["scene", "test"]),
        }
    });
    for test in scenes
        .tests
        .iter()
        .filter(|test| !scenes.events.contains_key(&test.scene))
    {
        let hint = suggestion(&test.scene, scenes.events.keys().map(SmolStr::as_str));
        sources.faults.push(
            test.origin
                .error(format!("unknown scene `{}`{hint}", test.scene)),
        );
    }
    scenes
}

fn events(scene: SceneEntry) -> Vec<Event> {
    let mut events = vec![
        Host {
            settings: scene.settings,
            ..Host::with_actions(scene.actions)
        }
        .into(),
    ];
    events.extend(scene.now.map(|now| Tick::new(0).at(now).into()));
    events.extend(scene.bots.into_iter().map(Event::Bot));
    events.extend(scene.players.into_iter().map(Event::Player));
    events
}
