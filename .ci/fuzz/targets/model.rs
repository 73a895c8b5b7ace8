//! Any bytes as a model file, and a real file with edits under a sound checksum.

#![no_main]

use std::io::{Read, Write};
use std::sync::LazyLock;

use botchat_model::{Example, Model, Scratch, Training};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};

static PAYLOAD: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let examples = [
        Example::new("greet", "hello there"),
        Example::new("farewell", "bye"),
    ];
    let mut file = Vec::new();
    Model::train(&examples, &Training::default(), &mut |_, _| {})
        .unwrap()
        .write(&mut file)
        .unwrap();
    let mut payload = Vec::new();
    GzDecoder::new(&file[..]).read_to_end(&mut payload).unwrap();
    payload
});

libfuzzer_sys::fuzz_target!(|input: (Vec<(u32, u8, u8)>, &[u8])| {
    let (edits, bytes) = input;
    let mut payload = PAYLOAD.clone();
    // The shift makes edits to the short header as likely as those to the weights.
    for (position, shift, byte) in edits {
        payload[(position >> (shift % 32)) as usize % PAYLOAD.len()] = byte;
    }
    let mut edited = GzEncoder::new(Vec::new(), Compression::none());
    edited.write_all(&payload).unwrap();
    for file in [bytes, &edited.finish().unwrap()] {
        if let Ok(model) = Model::read(file) {
            let prediction = model.predict(["hello", "stranger"], &mut Scratch::default());
            assert!(prediction.label < model.labels().len());
            assert!((0.0..=1.0).contains(&prediction.confidence));
        }
    }
});
