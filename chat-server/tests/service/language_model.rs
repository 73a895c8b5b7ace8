//! The call to a language model, against each kind of server and each kind of fault.

use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{blocks, run};
use crate::server::{Server, eventually};
use crate::stand_in::{Response, StandIn, complaint, completion, says};

const ODD: &str = "my cactus has grown a little yellow hat";
const ANSWER: &str = "What a dapper plant.";
const KEY: &str = "sk-not-for-the-log";

struct Game {
    server: Server,
    _home: TempDir,
}

impl Game {
    fn start(flags: &str) -> Self {
        let home = tempfile::tempdir().unwrap();
        // Ticks are this short so that no wait runs out merely because a test ticks quickly.
        let flags =
            format!("{flags} --set tick_ms=1 --set beat_ms=0 --set area_lines_per_minute=1000");
        let server = Server::start_after(&home, &format!("export BOTCHAT_LLM_KEY={KEY}"), &flags);
        Self {
            server,
            _home: home,
        }
    }

    fn send(&self, events: Value) -> Vec<Value> {
        serde_json::from_value(self.server.events("w", &events)).unwrap()
    }

    /// Has a player whisper to a bot, and returns the first tick's outputs.
    fn whisper(&self, player: &str, bot: &str, text: &str) -> Vec<Value> {
        self.send(json!([
            {"type": "bot", "id": bot, "name": "Ivy", "persona": {"slang": 0}},
            {"type": "player", "id": player},
            {"type": "chat", "from": player, "to": bot, "text": text, "trace": true},
            {"type": "tick"},
        ]))
    }

    /// Returns the one line that a bot says to an odd line, and the verdict on the model's answer.
    fn ask(&self, player: &str, bot: &str) -> (String, String) {
        let mut outputs = self.whisper(player, bot, ODD);
        eventually(|| {
            outputs.extend(self.send(json!([{"type": "tick"}])));
            outputs.iter().any(|it| it["type"] == "say")
        });
        let kinds: Vec<_> = outputs
            .iter()
            .map(|it| it["type"].as_str().unwrap())
            .collect();
        assert_eq!(kinds, ["trace", "trace", "say"]);
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        (
            text(&outputs[2]["text"]),
            text(&outputs[1]["model"]["verdict"]),
        )
    }

    fn get(&self, path: &str) -> String {
        self.server.request(&format!("GET {path}"), "", "").1
    }
}

fn like_openai(request: &Value) -> Response {
    let refuse = |message| complaint("400 Bad Request", message);
    match request["max_completion_tokens"].as_u64() {
        None => refuse("'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        _ if request.get("temperature").is_some() => refuse("Unsupported value: 'temperature'"),
        _ if request["reasoning_effort"] != "low" => {
            refuse("Unsupported value: 'reasoning_effort'")
        }
        Some(..500) => completion(json!({"content": null}), "length"),
        Some(_) => says(ANSWER),
    }
}

fn like_ollama(request: &Value) -> Response {
    if request["reasoning_effort"] == "none" && request["max_tokens"].is_u64() {
        says(ANSWER)
    } else {
        completion(json!({"content": "", "reasoning": "A hat?"}), "length")
    }
}

fn like_lm_studio(request: &Value) -> Response {
    match request["max_tokens"].as_u64() {
        Some(500..) => says(&format!("<think>\nA hat?\n</think>\n\n{ANSWER}")),
        _ => completion(json!({"content": "<think>\nA hat? Wait,"}), "length"),
    }
}

fn without_thinking(request: &Value) -> Response {
    match request.get("reasoning_effort") {
        Some(_) => complaint(
            "400 Bad Request",
            "Unrecognized request argument: reasoning_effort",
        ),
        None => says(ANSWER),
    }
}

fn rambling(_: &Value) -> Response {
    let message =
        json!({"content": format!("{ANSWER} And then the"), "reasoning_content": "A hat?"});
    completion(message, "length")
}

#[test]
fn each_kind_of_server_is_learnt_once_and_its_tokens_are_counted() {
    for server in [
        like_openai,
        like_ollama,
        like_lm_studio,
        without_thinking,
        rambling,
    ] {
        let model = StandIn::start(server);
        let game = Game::start(&model.flags());
        assert_eq!(game.ask("p1", "b1").0, ANSWER);
        let count = model.requests().len();
        assert_eq!(game.ask("p2", "b2").0, ANSWER);
        let requests = model.requests();
        let head = requests[count]["head"].as_str().unwrap();
        assert!(requests.len() == count + 1 && requests[count]["model"] == "stand-in");
        assert!(
            head.starts_with("POST /v1/chat/completions")
                && head.contains(&format!("Bearer {KEY}"))
        );
        let metrics = game.get("/metrics");
        assert!(
            metrics.contains("botchat_llm_prompt_tokens_total 1400"),
            "{metrics}"
        );
        assert!(metrics.contains("botchat_llm_requests_total{outcome=\"answered\"} 2"));
    }
}

#[test]
fn a_fault_gets_the_bots_own_reply_and_shows_in_the_health() {
    type Fault = fn(&Value) -> Response;
    let faults: [(Fault, &str); 7] = [
        (
            |_| complaint("503 Service Unavailable", "server busy"),
            "503: server busy",
        ),
        (
            |_| complaint("400 Bad Request", "max_tokens exceeds the context size"),
            "context size",
        ),
        (
            |_| complaint("401 Unauthorized", &format!("wrong key {KEY}")),
            "401",
        ),
        (
            |_| complaint("307 Temporary Redirect\r\nLocation: /elsewhere", ""),
            "307",
        ),
        (
            |_| Response::Sent("200 OK", "<html>".into()),
            "no chat completion",
        ),
        (|_| says(&"la ".repeat(500_000)), "no chat completion"),
        (|_| Response::Hung, "too slow"),
    ];
    for (fault, cause) in faults {
        let model = StandIn::start(fault);
        let timeout_ms = if cause == "too slow" { 500 } else { 60_000 };
        let game = Game::start(&format!(
            "{} --set llm_timeout_ms={timeout_ms}",
            model.flags()
        ));
        let (_, verdict) = game.ask("p", "b");
        let health = game.get("/healthz");
        assert!(verdict.contains(cause), "{verdict}");
        assert!(
            health.contains("degraded") && health.contains(cause),
            "{health}"
        );
        assert!(!(health + &verdict + &game.server.log()).contains(KEY));
    }
}

#[test]
fn a_failing_server_is_left_alone_for_as_long_as_it_asks_and_then_used_again() {
    let model =
        StandIn::start(|_| complaint("429 Too Many Requests\r\nRetry-After: 300", "slow down"));
    let game = Game::start(&model.flags());
    game.ask("p1", "b1");
    std::thread::sleep(std::time::Duration::from_millis(1200));
    assert!(game.ask("p2", "b2").1.contains("left alone"));
    assert_eq!(model.requests().len(), 1);

    let has_failed = AtomicBool::new(false);
    let model = StandIn::start(move |_| match has_failed.swap(true, Ordering::SeqCst) {
        false => complaint("500 Internal Server Error", "oops"),
        true => says(ANSWER),
    });
    let (game, mut count) = (Game::start(&model.flags()), 0);
    eventually(|| {
        count += 1;
        game.ask(&format!("p{count}"), &format!("b{count}")).0 == ANSWER
    });
    assert!(model.requests().len() == 2 && game.get("/healthz").contains("\"ok\""));
}

#[test]
fn a_hung_model_holds_up_no_tick_and_stale_requests_are_cancelled() {
    let model = StandIn::start(|_| Response::Hung);
    let game = Game::start(&format!(
        "{} --set llm_max_requests=2 --set llm_timeout_ms=120000",
        model.flags()
    ));
    for (player, bot) in [
        ("greedy", "b1"),
        ("greedy", "b2"),
        ("greedy", "b3"),
        ("modest", "b4"),
        ("late", "b5"),
    ] {
        game.whisper(player, bot, &format!("{ODD} {player}"));
    }
    let askers = || {
        let requests = model.requests();
        let lines = requests
            .iter()
            .map(|it| it["messages"][1]["content"].as_str().unwrap());
        let mut askers: Vec<_> = lines.map(|line| line[ODD.len() + 1..].to_owned()).collect();
        askers.sort();
        askers
    };
    eventually(|| askers() == ["greedy", "modest"]);
    let mut outputs = game.whisper("modest", "b4", "bye");
    outputs.extend(game.send(json!([{"type": "tick", "count": 50}])));
    assert_eq!(outputs.last().unwrap()["intent"], "farewell");
    eventually(|| model.hang_up_count() == 1 && askers() == ["greedy", "late", "modest"]);
    game.send(json!([{"type": "forget", "id": "late"}]));
    eventually(|| model.hang_up_count() == 2);
}

#[test]
fn one_player_cannot_use_up_the_minutes_requests() {
    let model = StandIn::start(|_| says(ANSWER));
    let game = Game::start(&format!(
        "{} --set llm_requests_per_minute=4",
        model.flags()
    ));
    let players = ["greedy", "greedy", "greedy", "modest", "late", "last"];
    let answered = (0..)
        .zip(players)
        .map(|(bot, player)| game.ask(player, &format!("b{bot}")).0 == ANSWER);
    assert_eq!(
        Vec::from_iter(answered),
        [true, true, false, true, true, false]
    );
}

#[test]
fn no_client_can_send_the_key_elsewhere() {
    let (model, other) = (
        StandIn::start(|_| says(ANSWER)),
        StandIn::start(|_| says("")),
    );
    let game = Game::start(&model.flags());
    let outputs = game.send(json!([{"type": "host", "settings": {"llm_url": other.url}}]));
    assert_eq!(outputs[0]["code"], "invalid");
    assert!(game.ask("p", "b").0 == ANSWER && other.requests().is_empty());
}

#[test]
fn chat_says_the_answer_and_shows_why() {
    let model = StandIn::start(|_| says(ANSWER));
    let flags = model.flags().replace(
        "--builtin base",
        "--set tick_ms=20 --set beat_ms=0 --set chatter=0",
    );
    let shown = run(
        &format!("chat {flags}"),
        format!("ivy {ODD}\n/why\nwhats ur mining lvl\n"),
    )
    .ok();
    for part in [
        "Iron Ivy: What a dapper plant",
        "  user      ivy my cactus",
        "passed the checks",
        "took: ",
        "45",
    ] {
        assert!(shown.contains(part), "{part}: {shown}");
    }
    assert_eq!(model.requests().len(), 1);
}

#[test]
fn check_says_what_is_wrong_with_a_model() {
    let check = |model: &StandIn, more: &str| run(&format!("check {}{more}", model.flags()), "");
    assert!(
        check(&StandIn::start(|_| says("Oh, how curious.")), "")
            .ok()
            .contains("model works")
    );
    assert!(
        check(&StandIn::start(|_| says("*nods*")), "")
            .failure()
            .contains("mostly refused")
    );
    let mut slow = StandIn::start(|_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        says(ANSWER)
    });
    assert!(
        check(&slow, " --set llm_timeout_ms=50")
            .failure()
            .contains("too slow")
    );
    let closed = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    slow.url = format!("http://{closed}/v1");
    assert!(check(&slow, "").failure().contains("unreachable"));
}

#[test]
#[ignore = "needs the Ollama that .ci/real-model starts"]
fn a_real_ollama_answers() {
    let host = std::env::var("OLLAMA_HOST").unwrap();
    let flags =
        format!("--set llm_url=http://{host}/v1 --set llm_timeout_ms=120000 --set llm_model=");
    let game = Game::start(&format!("{flags}smollm2"));
    for index in 0..4 {
        let (said, verdict) = game.ask(&format!("p{index}"), &format!("b{index}"));
        assert!(
            verdict.starts_with("it ") && said.chars().count() <= 80,
            "{verdict}"
        );
    }
    let metrics = game.get("/metrics");
    assert!(
        metrics.contains("outcome=\"answered\"} 4") && !metrics.contains("tokens_total 0"),
        "{metrics}"
    );
    let (_, verdict) = Game::start(&format!("{flags}missing")).ask("p", "b");
    assert!(
        verdict.contains("404") && verdict.contains("not found"),
        "{verdict}"
    );
}

#[test]
fn the_readme_talk_happens_if_the_model_answers_as_it_did() {
    let transcript = blocks("README.md", "text").remove(1);
    let (typed, replies): (Vec<_>, Vec<_>) =
        transcript.lines().partition(|it| it.starts_with("> "));
    let lines: Vec<_> = transcript.lines().map(String::from).collect();
    let model = StandIn::start(move |request| {
        let heard = request["messages"].as_array().unwrap().last().unwrap()["content"]
            .as_str()
            .unwrap();
        says(&lines[lines.iter().position(|line| line.ends_with(heard)).unwrap() + 1])
    });
    let flags = model
        .flags()
        .replace("--builtin base", "--seed 1 --set chatter=0");
    let shown = run(&format!("chat {flags}"), typed.join("\n").replace("> ", "")).ok();
    assert_eq!(
        (Vec::from_iter(shown.lines()), model.requests().len()),
        (replies, 2)
    );
}
