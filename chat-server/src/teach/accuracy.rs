//! The held-out accuracy, which `POST /v1/teach` and its undo report.

use botchat_model::evaluation::Report;

use super::TeachError;
use crate::reload::Reloader;

/// The share of held-out examples that the packs on disk get right, as `botchat evaluate` gives it.
pub(crate) async fn accuracy(reloader: &Reloader) -> Result<f64, TeachError> {
    let read = reloader.read.clone();
    let measure = move || {
        let corpus = read()
            .and_then(|builder| builder.corpus())
            .map_err(|faults| TeachError::Unmeasurable(faults.to_string()))?;
        let mut report = Report::default();
        corpus
            .hold_out(corpus.examples(), None, &mut report, &mut |_, _| {})
            .map_err(|error| TeachError::Unmeasurable(error.to_string()))?;
        Ok(report.accuracy())
    };
    tokio::task::spawn_blocking(measure).await?
}
