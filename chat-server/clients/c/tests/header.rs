//! Keeps the committed header in step with the code.

#[test]
fn the_header_is_the_one_that_cbindgen_writes() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let builder = cbindgen::Builder::new().with_config(config);
    let bindings = builder.with_src("src/lib.rs").generate().unwrap();
    let has_changed = bindings.write_to_file("botchat.h");
    assert!(
        !has_changed,
        "botchat.h was out of date, and has been rewritten"
    );
}
