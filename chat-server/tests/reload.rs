//! A reload that panics, in the real service.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use botchat_core::{Content, Settings};
use botchat_server::{ContentSource, Service, ServiceSettings};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

async fn request(address: SocketAddr, route: &str, body: &str) -> String {
    let length = body.len();
    let request = format!(
        "{route} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
    );
    let mut stream = TcpStream::connect(address).await.unwrap();
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).await.unwrap();
    response
}

#[tokio::test]
async fn a_panic_during_a_reload_is_reported_and_survived() {
    let is_faulty = Arc::new(AtomicBool::new(false));
    let must_panic = is_faulty.clone();
    let source = ContentSource::new(move || {
        assert!(!must_panic.load(Ordering::SeqCst), "the reader broke");
        let cache = concat!(env!("CARGO_TARGET_TMPDIR"), "/models");
        Ok(Content::builtin()?.model_cache(cache))
    });
    let mut settings = ServiceSettings::default();
    settings.listen = "127.0.0.1:0".into();
    settings.store = None;
    let service = Service::bind(settings, Settings::default(), source)
        .await
        .unwrap();
    let address = service.address();
    tokio::spawn(service.run(std::future::pending()));

    is_faulty.store(true, Ordering::SeqCst);
    let failed = request(address, "POST /v1/reload", "").await;
    assert!(
        failed.starts_with("HTTP/1.1 422") && failed.contains("the reader broke"),
        "{failed}"
    );
    let health = request(address, "GET /healthz", "").await;
    assert!(
        health.contains("degraded") && health.contains("the reader broke"),
        "{health}"
    );
    let greeting = r#"[{"type":"bot","id":"b"}, {"type":"player","id":"p"},
        {"type":"chat","from":"p","to":"b","text":"hello"}, {"type":"tick","count":30}]"#;
    let outputs = request(address, "POST /v1/worlds/w/events", greeting).await;
    assert!(outputs.contains(r#""intent":"greet""#), "{outputs}");

    is_faulty.store(false, Ordering::SeqCst);
    let reloaded = request(address, "POST /v1/reload", "").await;
    assert!(reloaded.starts_with("HTTP/1.1 200"), "{reloaded}");
    let health = request(address, "GET /healthz", "").await;
    assert!(health.contains(r#""status":"ok""#), "{health}");
}
