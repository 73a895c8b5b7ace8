//! An owner's intents of five examples, beside the built-in `other` and its thousands. All lines are
//! model-written.

use botchat_core::tooling::Labelled;
use botchat_model::evaluation::{Outcome, Report};

use crate::harness::builtin;

/// Each intent, its examples, and other wordings of it.
const INTENTS: [(&str, [&str; 5], [&str; 5]); 6] = [
    (
        "ask_vote",
        [
            "how do i vote",
            "where can i vote for the server",
            "whats the voting link",
            "do we get rewards for voting",
            "is there a vote command",
        ],
        [
            "i wanna vote but cant find the site",
            "can someone explain how voting works",
            "my vote didnt go through",
            "vote link pls",
            "is it worth voting every day",
        ],
    ),
    (
        "ask_discord",
        [
            "is there a discord",
            "whats the discord link",
            "how do i join the discord server",
            "can i get a discord invite",
            "does this game have a discord",
        ],
        [
            "i cant find the discord anywhere",
            "anyone got the discord",
            "the discord invite has expired i think",
            "do you guys use discord here",
            "need discord link",
        ],
    ),
    (
        "ask_password",
        [
            "how do i change my password",
            "i forgot my password",
            "can i reset my pass",
            "where do i set a new password",
            "my password isnt working",
        ],
        [
            "i think i need a different password",
            "is there a way to reset passwords",
            "forgot the password to my alt",
            "password change command?",
            "it keeps saying wrong password",
        ],
    ),
    (
        "ask_donate",
        [
            "how do i donate",
            "what do donators get",
            "where is the donation store",
            "is donator rank worth it",
            "can i donate with paypal",
        ],
        [
            "i was thinking about donating",
            "are there any perks for donators",
            "i donated but got nothing",
            "do they take paypal for donations",
            "how does the donator rank work",
        ],
    ),
    (
        "ask_restart",
        [
            "when is the next restart",
            "is the server restarting",
            "how long until the reboot",
            "why did the server restart",
            "how often does it reboot",
        ],
        [
            "i heard theres a restart tonight",
            "are they gonna reboot soon",
            "does the server restart every day",
            "another reboot already?",
            "what time do restarts happen",
        ],
    ),
    (
        "ask_rules",
        [
            "what are the rules",
            "where can i read the rules",
            "is multilogging allowed",
            "is that against the rules",
            "are autoclickers allowed here",
        ],
        [
            "i dont know the rules on this server",
            "is there a list of rules somewhere",
            "are we allowed to multilog",
            "would that break any rules",
            "can i use an autoclicker",
        ],
    ),
];

#[test]
fn five_examples_teach_an_intent_and_take_little_from_the_others() {
    let corpus = builtin().corpus().unwrap();
    let mut examples = corpus.examples().to_vec();
    let mut lines = corpus.read("tests/chat/validation.tsv".as_ref()).unwrap();
    for (intent, taught, fresh) in INTENTS {
        examples.extend(taught.map(|text| Labelled::new(intent, text)));
        lines.extend(fresh.map(|text| Labelled::new(intent, text)));
    }
    let mut report = Report::default();
    corpus
        .evaluate(&examples, &lines, &mut report, &mut |_, _| {})
        .unwrap();

    let is_new = |intent: &str| INTENTS.iter().any(|(name, ..)| *name == intent);
    let is_taken = |outcome: &&Outcome| is_new(&outcome.predicted) && outcome.confidence >= 0.4;
    let (right, wrong): (Vec<_>, Vec<_>) = report
        .outcomes()
        .iter()
        .filter(is_taken)
        .partition(|outcome| outcome.is_right());
    assert!(right.len() >= 24, "{} of 30 new wordings", right.len());
    assert!(wrong.len() * 100 < lines.len(), "{wrong:#?}");
}

#[test]
fn hundreds_of_small_intents_leave_the_built_in_ones_working() {
    const STARTS: [&str; 5] = ["how do i", "where can i", "i want to", "help me", "may i"];
    const VERBS: &str = "buy sell find make mend drop wear swap paint";
    const COLOURS: &str = "amber beige coral ivory lilac mauve ochre olive peach teal";
    const THINGS: &str = "banjo easel flute kayak kettle ladder mitten quilt sofa whistle";
    let corpus = builtin().corpus().unwrap();
    let mut examples = corpus.examples().to_vec();
    let mut fresh = Vec::new();
    for verb in VERBS.split(' ') {
        for colour in COLOURS.split(' ') {
            for thing in THINGS.split(' ') {
                let intent = format!("{verb}_{colour}_{thing}");
                let line =
                    |start| Labelled::new(&intent, format!("{start} {verb} the {colour} {thing}"));
                examples.extend(STARTS.map(line));
                fresh.push(line("how can i"));
            }
        }
    }
    let chat = corpus.read("tests/chat/validation.tsv".as_ref()).unwrap();
    let mut usual = corpus.unseen(corpus.examples(), &chat);
    usual.retain(|line| line.intent != "other");
    let share_right = |outcomes: &[Outcome]| {
        let is_right =
            |outcome: &&Outcome| outcome.is_right() && (0.4..=1.0).contains(&outcome.confidence);
        outcomes.iter().filter(is_right).count() as f64 / outcomes.len() as f64
    };

    let lines = [&[Labelled::new("greet", "hello")], &usual[..], &fresh].concat();
    let mut report = Report::default();
    corpus
        .evaluate(&examples, &lines, &mut report, &mut |_, _| {})
        .unwrap();
    let (hello, rest) = report.outcomes().split_at(1);
    let (usual, fresh) = rest.split_at(usual.len());
    assert_eq!(share_right(hello), 1.0, "{hello:?}");
    assert!(share_right(usual) > 0.88, "{}", share_right(usual));
    assert!(share_right(fresh) > 0.95, "{}", share_right(fresh));
}
