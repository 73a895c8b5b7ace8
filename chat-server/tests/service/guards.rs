//! How the service refuses strangers, slow clients and requests that are past its limits.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::json;

use crate::harness::{folder, run_in};
use crate::scene::{after_scene, chat, scene};
use crate::server::{Server, eventually, receive};

#[test]
fn strangers_and_other_sites_are_kept_out() {
    let home = folder::<&str>(&[]);
    assert!(
        run_in(&home, "serve --listen 0.0.0.0:0 --store s", "")
            .failure()
            .contains("needs a token")
    );
    let server = Server::start(
        &home,
        "--set token=1234567890123456 --set allowed_origins=[\"https://ours.example\"]",
    );
    let token = "Authorization: Bearer 1234567890123456\r\n";
    for (headers, expected) in [
        (String::new(), 401),
        ("Authorization: Bearer 1234567890123457\r\n".into(), 401),
        (token.into(), 200),
        (format!("{token}Origin: http://{}\r\n", server.address), 200),
        (format!("{token}Origin: https://ours.example\r\n"), 200),
        (format!("{token}Origin: http://evil.example\r\n"), 403),
        (format!("{token}Origin: http://127.0.0.1:1\r\n"), 403),
        (format!("{token}Origin: null\r\n"), 403),
        (
            format!("{token}Host: evil.example\r\nOrigin: http://evil.example\r\n"),
            403,
        ),
    ] {
        assert_eq!(
            server.request("POST /v1/worlds/w/events", &headers, "[]").0,
            expected,
            "{headers}"
        );
    }
    assert_eq!(
        server
            .request(
                "GET /v1/worlds/w/socket",
                &format!("{token}Origin: http://evil.example\r\n"),
                ""
            )
            .0,
        403
    );
    assert_eq!(
        [
            server.request("GET /healthz", "", "").0,
            server.request("GET /metrics", "", "").0
        ],
        [200, 401]
    );
}

#[test]
fn each_limit_gives_a_clear_refusal() {
    let home = folder(&[(
        "a.toml",
        "max_body_bytes = 2000\nmax_worlds = 9\nmax_actors = 2\nmax_messages_per_second = 2",
    )]);
    let server = Server::start(
        &home,
        "--config a.toml --set max_worlds=1 --set max_connections=3",
    );
    let post = |world: &str, body: &str| {
        server.request(&format!("POST /v1/worlds/{world}/events"), "", body)
    };
    let outputs = server.events(
        "w",
        &json!(
            [
                scene(),
                vec![
                    json!({"type": "bot", "id": "c"}),
                    chat("a"),
                    chat("b"),
                    chat("c")
                ]
            ]
            .concat()
        ),
    );
    assert_eq!(
        json!([outputs[0]["code"], outputs[1]["code"], outputs[1]["index"]]),
        json!(["limit", "rate_limited", 5])
    );
    for (world, body, status, cause) in [
        ("w", &*" ".repeat(2001), 413, "max_body_bytes"),
        ("x", "[]", 503, "max_worlds"),
        ("a%20b", "[]", 400, "name"),
        ("w", "{", 400, "array"),
    ] {
        assert!(
            matches!(post(world, body), (found, text) if found == status && text.contains(cause)),
            "{cause}"
        );
    }
    assert_eq!(
        [
            server.request("DELETE /v1/worlds/w", "", "").0,
            post("x", "[]").0
        ],
        [204, 200]
    );

    let mut sockets = [(); 3].map(|()| server.socket("x", ""));
    assert!(post("x", "[]").1.contains("max_connections"));
    sockets[0].send(" ".repeat(2001).into()).unwrap();
    assert_eq!(receive(&mut sockets[0]), None);
    eventually(|| post("x", "[]").0 == 200);
}

#[test]
fn a_full_queue_refuses_and_an_idle_world_closes() {
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, "--set max_queued_batches=1 --set world_idle_ms=300");
    let long = json!(vec![
        json!({"type": "bot", "id": "b", "name": "x", "levels": {"Wood cutting": 1}});
        20_000
    ])
    .to_string();
    let is_refused = || server.request("POST /v1/worlds/w/events", "", &long).0 == 429;
    eventually(|| {
        std::thread::scope(|scope| {
            [(); 8]
                .map(|()| scope.spawn(is_refused))
                .into_iter()
                .any(|post| post.join().unwrap())
        })
    });
    eventually(|| {
        server
            .request("GET /metrics", "", "")
            .1
            .contains("botchat_worlds 0")
    });
}

#[test]
fn slow_and_dead_clients_are_cut_off_and_hold_up_nobody() {
    let home = folder::<&str>(&[]);
    let server = Server::start(&home, "--set client_timeout_ms=1000");
    let mut stalled = [
        "POST /v1/worlds/w/ev",
        "POST /v1/worlds/w/events HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n[",
    ]
    .map(|start| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(30)))
            .unwrap();
        stream.write_all(start.as_bytes()).unwrap();
        stream
    });
    // This one asks for far more errors than the socket's buffers hold, and reads none of them.
    let mut deaf = server.socket("w", "");
    deaf.send(json!(vec![0; 200_000]).to_string().into())
        .unwrap();
    assert_eq!(
        server.events("w", &after_scene(&["hi"]))[0]["intent"],
        "greet"
    );
    let answers = stalled.each_mut().map(|stream| {
        let mut answer = String::new();
        stream.read_to_string(&mut answer).map(|_| answer).unwrap()
    });
    assert!(answers[1].starts_with("HTTP/1.1 408"));
    eventually(|| deaf.send("[]".into()).is_err());
}
