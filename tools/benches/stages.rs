//! Criterion benchmarks of each stage: `cargo bench --bench stages`.

mod shared;

use std::hint::black_box;
use std::sync::Arc;

use botchat_core::{Settings, Utterance};
use botchat_model::{Model, Scratch};
use criterion::{BatchSize, Criterion};
use shared::Crowd;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let content = Arc::new(shared::builtin().build().unwrap());
    let lines = shared::chat_lines();
    let mut utterance = Utterance::default();

    let model = Model::load(content.model_file().unwrap()).unwrap();
    let mut tagged = |line: &String| {
        content.understand(line, &mut utterance);
        utterance.tagged().map(String::from).collect::<Vec<_>>()
    };
    let tokens: Vec<_> = lines.iter().map(&mut tagged).collect();
    for (name, mut scratch) in [
        ("classify", Scratch::default()),
        ("classify, scalar", Scratch::scalar()),
    ] {
        let mut tokens = tokens.iter().cycle();
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| {
                model.predict(
                    tokens.next().unwrap().iter().map(String::as_str),
                    &mut scratch,
                )
            });
        });
    }
    for (name, content) in [
        ("understand", &*content),
        ("understand, 30,000 names", &shared::with_many_names()),
    ] {
        let mut lines = lines.iter().cycle();
        criterion.bench_function(name, |bencher| {
            bencher.iter(|| content.understand(black_box(lines.next().unwrap()), &mut utterance));
        });
    }
    criterion.bench_function("load the model", |bencher| {
        bencher.iter(|| Model::load(content.model_file().unwrap()));
    });
    criterion.bench_function("build content", |bencher| {
        bencher.iter(|| shared::builtin().build())
    });
    for (name, crowd) in [
        ("tick", Crowd::spread(&content, 1, Settings::default())),
        ("tick, packed", Crowd::packed(&content, Settings::default())),
    ] {
        let crowd = std::cell::RefCell::new(crowd);
        criterion.bench_function(name, |bencher| {
            bencher.iter_batched(
                || crowd.borrow_mut().plan(),
                |lines| crowd.borrow_mut().play(lines),
                BatchSize::PerIteration,
            );
        });
    }
    criterion.final_summary();
}
