//! Once its buffers are warm, understanding a line allocates nothing.

use std::alloc::System;

use botchat_core::{Content, Pack, Utterance};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

fn main() {
    let content = Content::builtin()
        .unwrap()
        .pack(Pack::open("tests/answers").unwrap())
        .model_cache(concat!(env!("CARGO_TARGET_TMPDIR"), "/models"))
        .build()
        .unwrap();
    let mut utterance = Utterance::default();
    let mut understand_all = || {
        let lines = include_str!("chat/validation.tsv")
            .lines()
            .filter_map(|line| line.split('\t').nth(1));
        for line in lines.chain(["HÉLLO goood 1.5m minnig berries"]) {
            content.understand(line, &mut utterance);
        }
    };
    understand_all();
    let region = Region::new(ALLOCATOR);
    understand_all();
    assert_eq!(
        (region.change().allocations, region.change().reallocations),
        (0, 0)
    );
}
