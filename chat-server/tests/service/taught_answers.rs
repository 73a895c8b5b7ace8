//! Answers that an owner types, judged by what a bot then says.

use serde_json::{Value, json};

use crate::server::Server;
use crate::teaching::{FLAGS, answer_to, home, lesson, post, review};

const ANSWERS: &str = "pack/taught.answers.toml";
const INVITE: &str = "Type ::discord for an {invite}.";

fn answer(server: &Server, questions: &[&str], answer: &str) -> Value {
    post(
        server,
        "answer",
        json!({"questions": questions, "answer": answer}),
    )
}

#[test]
fn a_typed_answer_beats_a_built_in_intent_until_it_is_removed() {
    let home = home();
    let server = Server::start(&home, FLAGS);
    let asked = || answer_to(&server, "ivy whats the discord");
    let built_in = asked()["intent"].clone();
    let outcome = answer(&server, &["Ivy, whats the discord"], INVITE);
    assert_eq!(outcome["answers_as_taught"], true, "{outcome}");
    assert_eq!([&outcome["answer"], &asked()["text"]], [INVITE; 2]);

    answer(&server, &["got a voice server?"], INVITE);
    let file = std::fs::read_to_string(home.path().join(ANSWERS)).unwrap();
    let expected = toml::toml! {
        [whats_the_discord]
        ask = ["whats the discord", "got a voice server?"]
        answer = INVITE
    };
    assert_eq!(file.parse::<toml::Table>().unwrap(), expected);

    post(&server, "add", lesson("zibwop", "answer_whats_the_discord"));
    post(
        &server,
        "remove_answer",
        json!({"name": "whats_the_discord"}),
    );
    assert_eq!(asked()["intent"], built_in);
    assert!(!home.path().join(ANSWERS).exists());
    assert_eq!(review(&server)["lessons"], json!([]));
}

#[test]
fn a_line_moves_between_a_lesson_and_an_answer_and_an_answer_can_be_edited() {
    let home = home();
    let server = Server::start(&home, FLAGS);
    post(&server, "add", lesson("zibwop", "hail"));
    let outcome = answer(&server, &["zibwop", "quoxle"], "Tomorow.");
    assert_eq!(outcome["replaced"], json!([lesson("zibwop", "hail")]));
    let edit = json!({"questions": ["zibwop", "glurp"], "answer": "Tomorrow.", "edits": "zibwop"});
    assert_eq!(post(&server, "answer", edit)["failed_questions"], json!([]));
    assert_eq!(answer_to(&server, "ivy glurp")["text"], "Tomorrow.");
    post(&server, "add", lesson("zibwop", "part"));
    assert_eq!(answer_to(&server, "ivy zibwop")["text"], "Part!");
    let left = json!([{"name": "zibwop", "questions": ["glurp"], "answers": ["Tomorrow."]}]);
    assert_eq!(review(&server)["answers"], left);
}

#[test]
fn an_answer_that_cannot_work_is_refused_with_the_cause() {
    let home = home();
    let faq = "vote = { ask = 'how do i vote', answer = 'At the booth.' }";
    std::fs::write(home.path().join("pack/faq.answers.toml"), faq).unwrap();
    let server = Server::start(&home, FLAGS);
    let long = "so long ".repeat(30);
    for (questions, text, cause) in [
        (&["whats the discord"][..], "::discord", "command_prefixes"),
        (&["how do i vote"], "Somewhere else.", "faq.answers.toml:1"),
        (&[&long], "Yes.", "200 bytes"),
        (&["whats the discord"], " ", "1 to 1000"),
        (&[], "Yes.", "1 to 30"),
    ] {
        let refusal = answer(&server, questions, text);
        assert!(
            refusal["message"].as_str().unwrap().contains(cause),
            "{refusal}"
        );
        assert!(!home.path().join(ANSWERS).exists());
    }
    answer(&server, &["vote"], "Thanks for asking.");
    assert_eq!(
        answer_to(&server, "ivy how do i vote")["text"],
        "At the booth."
    );
}

#[test]
fn intents_are_offered_in_plain_words_with_a_real_reply() {
    let home = home();
    let review = review(&Server::start(&home, FLAGS));
    let choices = review["intents"].as_array().unwrap();
    let choice = |name: &str| choices.iter().find(|it| it["name"] == name).unwrap();
    assert_eq!(choice("farewell")["description"], "Says goodbye");
    assert!(
        choice("ask_level")["reply"]
            .as_str()
            .unwrap()
            .contains("30")
    );
    assert_eq!(
        [&choice("hail")["reply"], &choice("mute")["reply"]],
        [&json!("Hail!"), &Value::Null]
    );
    let undescribed = choices
        .iter()
        .filter(|it| it["description"].to_string().contains("something like"));
    let names: Vec<_> = undescribed.map(|it| &it["name"]).collect();
    assert_eq!(names, ["mute", "part", "hail"]);
}
