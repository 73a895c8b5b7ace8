//! The botchat engine as a C library, with JSON in and out. `docs/embedding.md` shows how to use it.

// C hands over raw pointers, so this crate alone may use `unsafe`.
#![allow(unsafe_code)]
#![warn(clippy::undocumented_unsafe_blocks)]

mod boundary;
mod json;

use std::ffi::{CString, c_char};
use std::ptr::null_mut;
use std::sync::{Arc, Mutex, MutexGuard};

use botchat_core::{Content, Engine};

use boundary::{Failure, borrow, give_away, give_string, guarded, optional_text, take_back, text};

/// Packs, and the model that was trained on them. Any number of engines can share one.
pub struct BotchatContent(Arc<Content>);

/// One world's chat.
pub struct BotchatEngine(Mutex<Engine>);

impl BotchatEngine {
    fn lock(&self) -> Result<MutexGuard<'_, Engine>, Failure> {
        self.0.lock().map_err(|_| Failure::Broken)
    }
}

/// Loads packs, and trains the model unless it is cached. `options` is NULL for the built-in packs, or a JSON
/// object with any of `builtin` (a list of names), `packs` (a list of folders) and `model_cache` (a folder).
///
/// # Safety
/// `options` is NULL or a string, and `error` is NULL or may be written to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn botchat_content_load(
    options: *const c_char,
    error: *mut *mut c_char,
) -> *mut BotchatContent {
    // SAFETY: the caller vouches for the pointers.
    let (options, error) = unsafe { (optional_text("options", options), error.as_mut()) };
    let load = || {
        Ok(give_away(BotchatContent(
            json::load_content(options?)?.into(),
        )))
    };
    guarded(error, load).unwrap_or(null_mut())
}

/// Frees content. Engines that use it go on working.
///
/// # Safety
/// `content` is NULL, or came from `botchat_content_load` and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn botchat_content_free(content: *mut BotchatContent) {
    // SAFETY: the caller vouches for the pointer.
    unsafe { take_back(content) }
}

/// Makes an empty world. `settings` is NULL, or a JSON object of the settings to change.
///
/// # Safety
/// `content` is NULL or not yet freed, `settings` is NULL or a string, and `error` is NULL or may be written to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn botchat_engine_new(
    content: *const BotchatContent,
    seed: u64,
    settings: *const c_char,
    error: *mut *mut c_char,
) -> *mut BotchatEngine {
    // SAFETY: the caller vouches for the pointers.
    let (content, settings, error) = unsafe {
        (
            borrow("content", content),
            optional_text("settings", settings),
            error.as_mut(),
        )
    };
    let make = || {
        let content = &content?.0;
        let engine =
            Engine::with_settings(content.clone(), seed, json::settings(content, settings?)?)?;
        Ok(give_away(BotchatEngine(engine.into())))
    };
    guarded(error, make).unwrap_or(null_mut())
}

/// Takes one event or a JSON array of them, and returns a JSON array of outputs. An event that is refused
/// becomes an `error` output, and spoils no other.
///
/// # Safety
/// `engine` is NULL or not yet freed, `events` is NULL or a string, and `error` is NULL or may be written to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn botchat_engine_handle(
    engine: *const BotchatEngine,
    events: *const c_char,
    error: *mut *mut c_char,
) -> *mut c_char {
    // SAFETY: the caller vouches for the pointers.
    let (engine, events, error) = unsafe {
        (
            borrow("engine", engine),
            text("events", events),
            error.as_mut(),
        )
    };
    let handle = || give_string(json::handle(&mut *engine?.lock()?, events?)?);
    guarded(error, handle).unwrap_or(null_mut())
}

/// Swaps an engine's content, and keeps its conversations.
///
/// # Safety
/// `engine` and `content` are NULL or not yet freed, and `error` is NULL or may be written to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn botchat_engine_set_content(
    engine: *const BotchatEngine,
    content: *const BotchatContent,
    error: *mut *mut c_char,
) -> bool {
    // SAFETY: the caller vouches for the pointers.
    let (engine, content, error) = unsafe {
        (
            borrow("engine", engine),
            borrow("content", content),
            error.as_mut(),
        )
    };
    let swap = || {
        engine?.lock()?.set_content(content?.0.clone());
        Ok(())
    };
    guarded(error, swap).is_some()
}

/// Returns the whole world as JSON, for `botchat_engine_restore`.
///
/// # Safety
/// `engine` is NULL or not yet freed, and `error` is NULL or may be written to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn botchat_engine_snapshot(
    engine: *const BotchatEngine,
    error: *mut *mut c_char,
) -> *mut c_char {
    // SAFETY: the caller vouches for the pointers.
    let (engine, error) = unsafe { (borrow("engine", engine), error.as_mut()) };
    guarded(error, || give_string(engine?.lock()?.snapshot()?)).unwrap_or(null_mut())
}

/// Makes an engine that carries on from a snapshot.
///
/// # Safety
/// `content` is NULL or not yet freed, `snapshot` is NULL or a string, and `error` is NULL or may be written to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn botchat_engine_restore(
    content: *const BotchatContent,
    snapshot: *const c_char,
    error: *mut *mut c_char,
) -> *mut BotchatEngine {
    // SAFETY: the caller vouches for the pointers.
    let (content, snapshot, error) = unsafe {
        (
            borrow("content", content),
            text("snapshot", snapshot),
            error.as_mut(),
        )
    };
    let restore = || {
        let engine = Engine::restore(content?.0.clone(), snapshot?.as_bytes())?;
        Ok(give_away(BotchatEngine(engine.into())))
    };
    guarded(error, restore).unwrap_or(null_mut())
}

/// Frees an engine.
///
/// # Safety
/// `engine` is NULL, or came from this library and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn botchat_engine_free(engine: *mut BotchatEngine) {
    // SAFETY: the caller vouches for the pointer.
    unsafe { take_back(engine) }
}

/// Frees outputs, a snapshot or an error's message.
///
/// # Safety
/// `string` is NULL, or came from this library, is unchanged and is not used again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn botchat_string_free(string: *mut c_char) {
    if !string.is_null() {
        // SAFETY: the caller vouches that `give_string` made it.
        drop(unsafe { CString::from_raw(string) });
    }
}
