//! Keeps trained models on disk, named by their fingerprints.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::Duration;
use std::{fs, io};

use botchat_model::{Example, FileError, Model, Training};

use crate::pack::{Fault, Severity};

/// Every edit to the examples leaves a model behind, so only the newest are kept.
const KEPT_MODEL_COUNT: usize = 16;
/// Checking many packs takes a model for each, and those must not push each other out.
const YOUNG_AGE: Duration = Duration::from_secs(300);

/// A model that is being read while the rest of the content compiles.
pub(super) struct CachedModel {
    path: PathBuf,
    fingerprint: u64,
    /// An error if there are no threads to be had.
    loading: Loading,
}

type Loading = io::Result<JoinHandle<Result<Model, FileError>>>;

impl CachedModel {
    pub fn start_loading(folder: &Path, fingerprint: u64) -> Self {
        let path = folder.join(format!("{fingerprint:016x}.model"));
        let file = path.clone();
        Self {
            path,
            fingerprint,
            loading: std::thread::Builder::new().spawn(move || Model::load(&file)),
        }
    }

    /// The model and its file, if the cache has it whole.
    pub fn into_loaded(self) -> Option<(Model, Option<PathBuf>)> {
        let model = finish_loading(self.loading, &self.path).ok()?;
        (model.fingerprint() == self.fingerprint).then_some((model, Some(self.path)))
    }
}

/// The model, and the file that holds it. Trouble with the cache is only ever a warning.
pub(super) fn load_or_train(
    examples: &[Example],
    training: &Training,
    cached: Option<CachedModel>,
    warnings: &mut Vec<Fault>,
    progress: &mut dyn FnMut(usize, usize),
) -> Result<(Model, Option<PathBuf>), Fault> {
    let mut train = || {
        Model::train(examples, training, progress)
            .map_err(|error| Fault::in_file("packs", error.to_string()))
    };
    let Some(CachedModel {
        path,
        fingerprint,
        loading,
    }) = cached
    else {
        return Ok((train()?, None));
    };
    let mut warn = |message: String| {
        warnings.push(
            Fault::in_file(&path.display().to_string(), message).with_severity(Severity::Warning),
        );
    };
    match finish_loading(loading, &path) {
        Ok(model) if model.fingerprint() == fingerprint => return Ok((model, Some(path))),
        Ok(_) => warn("retrained, as the cached model is of other examples".into()),
        Err(FileError::Io(error))
            if matches!(
                error.kind(),
                io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
            ) => {}
        Err(error) => warn(format!(
            "retrained, as the cached model cannot be read: {error}"
        )),
    }
    let model = train()?;
    if let Err(error) = model.save_uncompressed(&path) {
        warn(format!(
            "the model cannot be cached, so every start will retrain: {error}"
        ));
        return Ok((model, None));
    }
    if let Some(Err(error)) = path
        .parent()
        .map(|folder| remove_old_files(folder, ".model"))
    {
        warn(format!("older models cannot be removed: {error}"));
    }
    Ok((model, Some(path)))
}

fn finish_loading(loading: Loading, path: &Path) -> Result<Model, FileError> {
    let loaded = loading.ok().and_then(|thread| thread.join().ok());
    loaded.unwrap_or_else(|| Model::load(path))
}

pub(super) fn remove_old_files(folder: &Path, suffix: &str) -> io::Result<()> {
    let is_ours = |name: &str| {
        name.strip_suffix(suffix)
            .is_some_and(|stem| stem.len() == 16 && u64::from_str_radix(stem, 16).is_ok())
    };
    let files = fs::read_dir(folder)?
        .flatten()
        .filter(|file| file.file_name().to_str().is_some_and(is_ours));
    let mut models: Vec<_> = files
        .filter_map(|file| Some((file.metadata().ok()?.modified().ok()?, file.path())))
        .collect();
    models.sort();
    models
        .iter()
        .rev()
        .skip(KEPT_MODEL_COUNT)
        .filter(|(modified, _)| modified.elapsed().is_ok_and(|age| age > YOUNG_AGE))
        .try_for_each(|(_, path)| match fs::remove_file(path) {
            // Another process may be tidying too.
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result,
        })
}
