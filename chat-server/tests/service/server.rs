//! Starts `botchat serve` and talks to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use tungstenite::{Message, WebSocket};

use crate::harness::command;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Server {
    child: Child,
    log: PathBuf,
    pub address: String,
}

impl Server {
    pub fn start(home: impl AsRef<Path>, flags: &str) -> Self {
        Self::start_after(home, "", flags)
    }

    /// Starts it from a shell that has first run `preparation`, such as one that sets limits.
    pub fn start_after(home: impl AsRef<Path>, preparation: &str, flags: &str) -> Self {
        let arguments = format!("serve --listen 127.0.0.1:0 --store memory.sqlite {flags}");
        Self::launch(home, preparation, &arguments)
    }

    /// Starts the playground instead.
    pub fn play(home: impl AsRef<Path>, flags: &str) -> Self {
        Self::launch(home, "", &format!("play --listen 127.0.0.1:0 {flags}"))
    }

    fn launch(home: impl AsRef<Path>, preparation: &str, arguments: &str) -> Self {
        let log = home.as_ref().join("log");
        let botchat = command(home.as_ref(), arguments.trim());
        let mut command = Command::new("sh");
        command
            .args(["-c", &format!("{preparation}\nexec \"$0\" \"$@\"")])
            .arg(botchat.get_program())
            .args(botchat.get_args())
            .envs(
                botchat
                    .get_envs()
                    .filter_map(|(name, value)| Some((name, value?))),
            )
            .current_dir(home);
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(std::fs::File::create(&log).unwrap())
            .spawn()
            .unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next();
        let line = line
            .unwrap_or_else(|| panic!("{}", std::fs::read_to_string(&log).unwrap()))
            .unwrap();
        Self {
            child,
            log,
            address: line.rsplit('/').next().unwrap().into(),
        }
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    /// With 0, no file can be written, as on a full disk. It needs a start after `trap '' XFSZ`.
    #[cfg(target_os = "linux")]
    pub fn limit_file_size(&self, bytes: Option<u64>) {
        use rustix::process::{Pid, Resource, Rlimit, prlimit};
        let limit = Rlimit {
            current: bytes,
            maximum: None,
        };
        prlimit(Some(Pid::from_child(&self.child)), Resource::Fsize, limit).unwrap();
    }

    /// Sends a signal, waits for the end, and returns the log.
    pub fn stop(mut self, signal: &str) -> String {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{signal} {}", self.child.id())])
                .status()
                .unwrap()
                .success()
        );
        eventually(|| self.child.try_wait().unwrap().is_some());
        assert_eq!(self.child.wait().unwrap().success(), signal != "KILL");
        self.log()
    }

    pub fn request(&self, method_and_path: &str, headers: &str, body: &str) -> (u16, String) {
        let host = if headers.contains("Host:") {
            String::new()
        } else {
            format!("Host: {}\r\n", self.address)
        };
        let length = body.len();
        let mut stream = self.connect();
        let request = format!(
            "{method_and_path} HTTP/1.1\r\n{host}{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        (
            response[9..12].parse().unwrap(),
            response.split_once("\r\n\r\n").unwrap().1.into(),
        )
    }

    pub fn events(&self, world: &str, batch: &Value) -> Value {
        let (status, body) = self.request(
            &format!("POST /v1/worlds/{world}/events"),
            "",
            &batch.to_string(),
        );
        assert_eq!(status, 200, "{body}");
        body.parse().unwrap()
    }

    pub fn socket(&self, world: &str, query: &str) -> WebSocket<TcpStream> {
        self.socket_at(&format!("/v1/worlds/{world}/socket{query}"))
    }

    pub fn socket_at(&self, path: &str) -> WebSocket<TcpStream> {
        let url = format!("ws://{}{path}", self.address);
        let mut socket = None;
        // A connection that has just closed may not have given up its place yet.
        eventually(|| {
            socket = tungstenite::client(&url, self.connect()).ok();
            socket.is_some()
        });
        socket.unwrap().0
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The next message, or `None` if the service closes the socket.
pub fn receive(socket: &mut WebSocket<TcpStream>) -> Option<Value> {
    loop {
        match socket.read().unwrap() {
            Message::Text(text) => return Some(text.parse().unwrap()),
            Message::Close(_) => return None,
            _ => {}
        }
    }
}

#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "it never came true");
        std::thread::sleep(Duration::from_millis(50));
    }
}
