//! A server that stands in for a language model's.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

pub enum Response {
    /// A status line with any further headers, and a body.
    Sent(&'static str, String),
    /// Says nothing until the client hangs up.
    Hung,
}

#[derive(Default)]
pub struct Seen {
    /// Each request's body, with its head as the field `head`.
    pub requests: Mutex<Vec<Value>>,
    pub hang_up_count: AtomicUsize,
}

pub struct StandIn {
    pub url: String,
    seen: Arc<Seen>,
}

pub fn completion(message: Value, finish_reason: &str) -> Response {
    let usage = json!({"prompt_tokens": 700, "completion_tokens": 9});
    let choice = json!({"message": message, "finish_reason": finish_reason});
    Response::Sent(
        "200 OK",
        json!({"choices": [choice], "usage": usage}).to_string(),
    )
}

pub fn says(text: &str) -> Response {
    completion(json!({"content": text}), "stop")
}

pub fn complaint(status: &'static str, message: &str) -> Response {
    Response::Sent(status, json!({"error": {"message": message}}).to_string())
}

impl StandIn {
    pub fn start(respond: impl Fn(&Value) -> Response + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let (seen, respond) = (Arc::new(Seen::default()), Arc::new(respond));
        let shared = seen.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (seen, respond) = (shared.clone(), respond.clone());
                std::thread::spawn(move || serve(stream, &seen, &*respond));
            }
        });
        Self { url, seen }
    }

    pub fn flags(&self) -> String {
        format!(
            "--builtin base --set llm_url={} --set llm_model=stand-in",
            self.url
        )
    }

    pub fn requests(&self) -> Vec<Value> {
        self.seen.requests.lock().unwrap().clone()
    }

    pub fn hang_up_count(&self) -> usize {
        self.seen.hang_up_count.load(Ordering::SeqCst)
    }
}

fn serve(mut stream: TcpStream, seen: &Seen, respond: &dyn Fn(&Value) -> Response) -> Option<()> {
    let mut reader = BufReader::new(stream.try_clone().ok()?);
    let lines = (&mut reader).lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let length = head
        .iter()
        .find_map(|line| line.strip_prefix("content-length: "))?;
    let mut request: Value =
        serde_json::from_reader((&mut reader).take(length.parse().ok()?)).ok()?;
    request["head"] = head.join("\n").into();
    seen.requests.lock().unwrap().push(request.clone());
    let Response::Sent(status, body) = respond(&request) else {
        let _ = reader.read(&mut [0]);
        seen.hang_up_count.fetch_add(1, Ordering::SeqCst);
        return None;
    };
    let length = body.len();
    write!(
        stream,
        "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
    )
    .ok()
}
