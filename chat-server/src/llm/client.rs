//! One chat completion, over HTTP.

use std::error::Error;
use std::time::Duration;

use botchat_core::Settings;
use botchat_core::message::BriefMessage;
use parking_lot::Mutex;
use reqwest::header::RETRY_AFTER;
use reqwest::{Response, redirect};
use serde::Deserialize;
use serde_json::Value;

use super::dialect::Dialect;
use super::failure::Failure;

const KEY_VARIABLE: &str = "BOTCHAT_LLM_KEY";
const ROUTE: &str = "/chat/completions";
const MAX_BODY_BYTES: usize = 1 << 20;
const MAX_MESSAGE_CHARS: usize = 300;

pub(super) struct Client {
    /// An error if this machine cannot make requests at all.
    http: Result<reqwest::Client, String>,
    url: String,
    model: String,
    key: Option<String>,
    dialect: Mutex<Dialect>,
}

pub(super) struct Completion {
    pub text: String,
    pub usage: Usage,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Usage {
    pub prompt_tokens: u64,
    pub completion_tokens: u64,
}

impl Client {
    pub fn new(settings: &Settings) -> Self {
        // This fails only if the host has installed a provider of its own, which will do as well.
        #[expect(
            deprecated,
            reason = "it lacks only post-quantum key exchange; see Cargo.toml"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let base = settings.llm_url.trim().trim_end_matches('/');
        // What players say goes to the server that the owner named, and to no other.
        let mut http = reqwest::Client::builder().redirect(redirect::Policy::none());
        if !base.to_lowercase().starts_with("https") {
            // Plain HTTP needs no certificates, which a bare machine may lack.
            http = http.no_proxy().tls_certs_only([]);
        }
        let key = std::env::var(KEY_VARIABLE).unwrap_or_default();
        Self {
            http: http.build().map_err(|error| root_cause(&error)),
            url: format!("{}{ROUTE}", base.trim_end_matches(ROUTE)),
            model: settings.llm_model.trim().into(),
            key: Some(key.trim().to_owned()).filter(|key| !key.is_empty()),
            dialect: Mutex::default(),
        }
    }

    /// Asks again for as long as a failure teaches something new about the server.
    pub async fn complete(
        &self,
        messages: &[BriefMessage],
        max_tokens: u32,
    ) -> Result<Completion, Failure> {
        let mut dialect = *self.dialect.lock();
        loop {
            let failure = match self
                .post(&dialect.request(&self.model, messages, max_tokens))
                .await
            {
                Ok(completion) => {
                    *self.dialect.lock() = dialect;
                    return Ok(completion);
                }
                Err(failure) => failure,
            };
            let next = match &failure {
                Failure::Refused {
                    status: 400 | 422,
                    message,
                    ..
                } => dialect.after_complaint(message),
                Failure::Unfinished => dialect.with_room_to_think(),
                _ => dialect,
            };
            if std::mem::replace(&mut dialect, next) == next {
                return Err(failure);
            }
        }
    }

    async fn post(&self, request: &Value) -> Result<Completion, Failure> {
        let http = self
            .http
            .as_ref()
            .map_err(|cause| Failure::Unreachable(cause.clone()))?;
        let mut post = http.post(&self.url).json(request);
        if let Some(key) = &self.key {
            post = post.bearer_auth(key);
        }
        let response = post.send().await.map_err(unreachable)?;
        let status = response.status();
        let seconds = response
            .headers()
            .get(RETRY_AFTER)
            .and_then(|it| it.to_str().ok()?.parse().ok());
        let body = read_body(response).await?;
        let json: Value = serde_json::from_str(&body).unwrap_or_default();
        if status.is_success() {
            return completion(&json);
        }
        let message = self.without_key(json["error"]["message"].as_str().unwrap_or(&body));
        let printable = message.chars().filter(|letter| !letter.is_control());
        Err(Failure::Refused {
            status: status.as_u16(),
            message: printable.take(MAX_MESSAGE_CHARS).collect(),
            retry_after: seconds.map(Duration::from_secs),
        })
    }

    /// A server may quote the key in its complaint, which would put it in the log.
    fn without_key(&self, message: &str) -> String {
        match &self.key {
            Some(key) => message.replace(key, KEY_VARIABLE),
            None => message.into(),
        }
    }
}

fn completion(json: &Value) -> Result<Completion, Failure> {
    let choice = &json["choices"][0];
    let message = choice["message"].as_object().ok_or(Failure::Malformed)?;
    let mut text = message
        .get("content")
        .and_then(Value::as_str)
        .unwrap_or_default();
    if choice["finish_reason"] == "length" {
        if text.trim().is_empty() || (text.contains("<think>") && !text.contains("</think>")) {
            return Err(Failure::Unfinished);
        }
        text = text.trim_end_matches(|letter| !".!?".contains(letter));
    }
    Ok(Completion {
        text: text.into(),
        usage: Usage::deserialize(&json["usage"]).unwrap_or_default(),
    })
}

async fn read_body(mut response: Response) -> Result<String, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
        body.extend(chunk);
        if body.len() > MAX_BODY_BYTES {
            return Err(Failure::Malformed);
        }
    }
    Ok(String::from_utf8_lossy(&body).into())
}

fn unreachable(error: reqwest::Error) -> Failure {
    Failure::Unreachable(root_cause(&error))
}

fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
