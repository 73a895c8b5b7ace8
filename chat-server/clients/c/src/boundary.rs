//! Carries pointers, strings and failures between C and Rust, and lets no panic across.

use std::ffi::{CStr, CString, NulError, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::null_mut;

use botchat_core::{Faults, SettingsError, SnapshotError};

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("`{0}` is NULL")]
    Null(&'static str),
    #[error("`{0}` is not UTF-8")]
    NotUtf8(&'static str),
    #[error("`{0}` cannot be read: {1}")]
    Json(&'static str, String),
    #[error("`events` is over the limit of {0} {1}")]
    Limit(usize, &'static str),
    #[error("botchat has failed inside; free this engine, and restore a snapshot")]
    Broken,
    #[error(transparent)]
    Content(#[from] Faults),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    #[error(transparent)]
    Zero(#[from] NulError),
}

/// Runs a call's work. On a failure or a panic, it leaves the message in `error`.
pub fn guarded<T>(
    error: Option<&mut *mut c_char>,
    work: impl FnOnce() -> Result<T, Failure>,
) -> Option<T> {
    // A panic poisons the engine's lock, so nobody sees what it left half done.
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(Failure::Broken));
    if let Some(error) = error {
        let message = outcome
            .as_ref()
            .err()
            .map(|failure| failure.to_string().replace('\0', "\\0"));
        *error = message
            .and_then(|message| give_string(message).ok())
            .unwrap_or(null_mut());
    }
    outcome.ok()
}

/// # Safety
/// `pointer` is null, or points to a value that outlives the call.
pub unsafe fn borrow<'a, T>(name: &'static str, pointer: *const T) -> Result<&'a T, Failure> {
    // SAFETY: the caller vouches for the pointer.
    unsafe { pointer.as_ref() }.ok_or(Failure::Null(name))
}

/// # Safety
/// `pointer` is null, or points to a zero-terminated string that outlives the call.
pub unsafe fn optional_text<'a>(
    name: &'static str,
    pointer: *const c_char,
) -> Result<Option<&'a str>, Failure> {
    if pointer.is_null() {
        return Ok(None);
    }
    // SAFETY: the caller vouches for the pointer.
    let text = unsafe { CStr::from_ptr(pointer) }
        .to_str()
        .map_err(|_| Failure::NotUtf8(name))?;
    Ok(Some(text.trim_start_matches('\u{feff}')))
}

/// # Safety
/// As for [`optional_text`].
pub unsafe fn text<'a>(name: &'static str, pointer: *const c_char) -> Result<&'a str, Failure> {
    // SAFETY: the caller vouches for the pointer.
    unsafe { optional_text(name, pointer) }?.ok_or(Failure::Null(name))
}

pub fn give_string(text: impl Into<Vec<u8>>) -> Result<*mut c_char, Failure> {
    Ok(CString::new(text)?.into_raw())
}

pub fn give_away<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

/// # Safety
/// `pointer` is null, or came from [`give_away`] and is not used again.
pub unsafe fn take_back<T>(pointer: *mut T) {
    if !pointer.is_null() {
        // SAFETY: the caller vouches for the pointer.
        let value = unsafe { Box::from_raw(pointer) };
        guarded(None, || {
            drop(value);
            Ok(())
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_message() {
        let mut error = null_mut();
        assert!(guarded::<()>(Some(&mut error), || panic!("a bug")).is_none());
        // SAFETY: `guarded` made it.
        let message = unsafe { CString::from_raw(error) };
        assert!(message.to_string_lossy().contains("failed inside"));
    }
}
