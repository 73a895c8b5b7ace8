//! Why a request to the model got no answer.

use std::time::Duration;

#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Failure {
    #[error("the model is unreachable: {0}")]
    Unreachable(String),
    #[error("the model is too slow: it took more than the {} ms of llm_timeout_ms", .0.as_millis())]
    TooSlow(Duration),
    #[error("the model wrote no draft within {} seconds", .0.as_secs())]
    NoDraftInTime(Duration),
    #[error("the model's server answered {status}: {message}")]
    Refused {
        status: u16,
        message: String,
        retry_after: Option<Duration>,
    },
    #[error("the model's server gave no chat completion; llm_url usually ends in /v1")]
    Malformed,
    #[error("the model's thoughts used up its tokens")]
    Unfinished,
    // The rest are our own doing, and say nothing of the server.
    #[error("the model is left alone for a while, as {0}")]
    Resting(String),
    #[error("the model is busy with llm_max_requests other lines")]
    Busy,
    #[error("the player has had their share of llm_requests_per_minute")]
    OverShare,
}

impl Failure {
    /// Its label in the metrics.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Unreachable(_) => "unreachable",
            Self::TooSlow(_) | Self::NoDraftInTime(_) => "too_slow",
            Self::Refused { .. } | Self::Malformed | Self::Unfinished => "failed",
            Self::Resting(_) | Self::Busy | Self::OverShare => "not_sent",
        }
    }
}
