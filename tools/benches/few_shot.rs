//! How well intents of five examples are learnt: `cargo bench --bench few_shot -- [DATA] [validation]`.
//!
//! DATA is the absolute path of a folder with `clinc150/` and `player-chat.txt`; without it, only the
//! time to train many intents is measured. With `validation`, no test file and no player chat is read:
//! use that to choose settings.

use std::path::Path;
use std::time::Instant;

use botchat_core::tooling::{Corpus, Labelled};
use botchat_core::{Content, Settings};
use botchat_model::evaluation::{Outcome, Report};
use botchat_model::{Example, Model, Scratch, Training};

/// Intents of CLINC150 that no built-in intent overlaps.
const NEW_INTENTS: [&str; 20] = [
    "alarm",
    "book_hotel",
    "calendar_update",
    "calories",
    "exchange_rate",
    "lost_luggage",
    "oil_change_when",
    "order_status",
    "pay_bill",
    "play_music",
    "pto_request",
    "recipe",
    "report_lost_card",
    "restaurant_reservation",
    "roll_dice",
    "tire_change",
    "traffic",
    "translate",
    "vaccines",
    "weather",
];
const CHAT_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../chat-core/tests/chat");

/// The lines to measure on.
struct Lines {
    clinc: Vec<Labelled>,
    out_of_scope: Vec<Labelled>,
    /// For the built-in intents. None has the tokens of a built-in example.
    chat: Vec<Labelled>,
    /// Nobody has labelled these, but none is about a new intent.
    players: Vec<Labelled>,
}

fn main() {
    let arguments: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with("--"))
        .collect();
    if let Some(folder) = arguments.first().map(Path::new) {
        let corpus = Content::builtin().unwrap().corpus().unwrap();
        let is_validation = arguments.iter().any(|argument| argument == "validation");
        let lines = read_lines(&corpus, folder, is_validation);
        let five_each = corpus.read(&folder.join("clinc150/train_5.tsv")).unwrap();
        beside_the_built_in_packs(&corpus, &five_each, &lines);
        let accuracy = evaluate(&corpus, &five_each, &lines.clinc).accuracy();
        println!(
            "\nCLINC150 from five examples an intent: {:.1}% right",
            accuracy * 100.0
        );
    }
    many_intents();
}

fn read_lines(corpus: &Corpus, folder: &Path, is_validation: bool) -> Lines {
    let (clinc_part, chat_part) = if is_validation {
        ("valid", "validation")
    } else {
        ("test", "test")
    };
    let clinc = |name: String| corpus.read(&folder.join("clinc150").join(name)).unwrap();
    let chat = corpus
        .read(&Path::new(CHAT_FOLDER).join(format!("{chat_part}.tsv")))
        .unwrap();
    let players = if is_validation {
        String::new()
    } else {
        std::fs::read_to_string(folder.join("player-chat.txt")).unwrap()
    };
    Lines {
        clinc: clinc(format!("{clinc_part}.tsv")),
        out_of_scope: clinc(format!("out_of_scope_{clinc_part}.tsv")),
        chat: corpus.unseen(corpus.examples(), &chat),
        players: players
            .lines()
            .map(|line| Labelled::new("other", line))
            .collect(),
    }
}

fn beside_the_built_in_packs(corpus: &Corpus, five_each: &[Labelled], lines: &Lines) {
    let is_new = |intent: &str| NEW_INTENTS.contains(&intent);
    let extended = [corpus.examples(), &with_intent(five_each, is_new)].concat();
    let row = |name: &str, lines: &[Labelled], counts: &dyn Fn(&Outcome) -> bool| {
        if lines.is_empty() {
            return;
        }
        let [without, with] = [corpus.examples(), &extended].map(|examples| {
            let report = evaluate(corpus, examples, lines);
            report.share_where(|outcome| is_sure(outcome.confidence) && counts(outcome)) * 100.0
        });
        println!("  {name:<44}{:>8}{without:>10.1}{with:>10.1}", lines.len());
    };
    let is_taken = |outcome: &Outcome| outcome.predicted != "other";
    let is_taken_as_new = |outcome: &Outcome| is_new(&outcome.predicted);
    let new = with_intent(&lines.clinc, is_new);
    let on_topic = with_intent(&lines.chat, |intent| intent != "other");
    let off_topic = with_intent(&lines.chat, |intent| intent == "other");

    println!(
        "\n{:<46}{:>8}{:>10}{:>10}",
        "Twenty new intents, %", "lines", "without", "with"
    );
    row("new intents right", &new, &Outcome::is_right);
    row("built-in intents right", &on_topic, &Outcome::is_right);
    row("off-topic chat taken for an intent", &off_topic, &is_taken);
    row(
        "out-of-scope taken for an intent",
        &lines.out_of_scope,
        &is_taken,
    );
    row(
        "players' lines taken for an intent",
        &lines.players,
        &is_taken,
    );
    row(
        "players' lines taken for a new intent",
        &lines.players,
        &is_taken_as_new,
    );
}

fn is_sure(confidence: f32) -> bool {
    confidence >= Settings::default().threshold
}

fn with_intent(lines: &[Labelled], is_wanted: impl Fn(&str) -> bool) -> Vec<Labelled> {
    lines
        .iter()
        .filter(|line| is_wanted(&line.intent))
        .cloned()
        .collect()
}

fn evaluate(corpus: &Corpus, examples: &[Labelled], lines: &[Labelled]) -> Report {
    let mut report = Report::default();
    corpus
        .evaluate(examples, lines, &mut report, &mut |_, _| {})
        .unwrap();
    report
}

/// Intents such as "buy iron sword", each of which differs from dozens of others by one word.
fn many_intents() {
    const VERBS: &str = "buy sell find make mend drop wear swap";
    const MATERIALS: &str =
        "iron steel bronze gold silver oak bone glass copper jade ruby onyx coral amber ivory tin";
    const THINGS: &str = "sword axe bow helm shield ring boots cape staff mace spear dagger belt gloves arrow pick \
        hammer lamp rope net pot bowl key flute drum torch saddle tent mask crown wand robe";
    const STARTS: [&str; 5] = ["how do i", "where can i", "i want to", "help me", "may i"];
    let mut intents = Vec::new();
    for thing in THINGS.split(' ') {
        for material in MATERIALS.split(' ') {
            intents.extend(
                VERBS
                    .split(' ')
                    .map(|verb| format!("{verb} the {material} {thing}")),
            );
        }
    }

    println!(
        "\n{:>8}{:>14}{:>26}",
        "Intents", "training, s", "a new wording right, %"
    );
    for count in [256, 1024, 4096] {
        let intents = &intents[..count];
        let examples: Vec<_> = intents
            .iter()
            .flat_map(|intent| {
                STARTS.map(|start| Example::new(intent, format!("{start} {intent}")))
            })
            .collect();
        let start = Instant::now();
        let model = Model::train(&examples, &Training::default(), &mut |_, _| {}).unwrap();
        let seconds = start.elapsed().as_secs_f64();
        let is_right = |intent: &&String| {
            let prediction = model.predict(
                format!("how can i {intent}").split(' '),
                &mut Scratch::default(),
            );
            model.labels()[prediction.label] == **intent && is_sure(prediction.confidence)
        };
        let share = intents.iter().filter(is_right).count() as f64 / count as f64;
        println!("{count:>8}{seconds:>14.1}{:>26.1}", share * 100.0);
    }
}
