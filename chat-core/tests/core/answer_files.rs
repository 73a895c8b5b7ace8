//! How answer files are read.

use botchat_core::{Content, ContentBuilder, Pack};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::answers::ask;
use crate::harness::{MODEL_CACHE, pack};

fn alone(name: &str, text: &str) -> ContentBuilder {
    let builder = Content::builder().model_cache(format!("{MODEL_CACHE}-of-sheets"));
    builder.pack(pack(&[(name, text)]))
}

fn faults(builder: &ContentBuilder) -> String {
    match builder.build() {
        Ok(content) => content
            .warnings()
            .iter()
            .map(|fault| format!("{fault}\n"))
            .collect(),
        Err(faults) => faults.to_string(),
    }
}

#[test]
fn a_sheet_reads_the_same_however_it_was_saved() {
    let answer = "Go to the café, and say \"vote\".";
    let quoted = "\"Go to the café, and say \"\"vote\"\".\"";
    let utf16 = |text: String| {
        let units = text.encode_utf16().flat_map(u16::to_le_bytes);
        [0xff, 0xfe].into_iter().chain(units).collect::<Vec<_>>()
    };
    let sheets: [(&str, Vec<u8>); 8] = [
        (
            "a.answers.csv",
            format!("how do i vote,{quoted}\nxp rate,50x").into(),
        ),
        (
            "a.answers.csv",
            format!("\u{feff}Question,Answer\r\nhow do i vote,{quoted}\r\n,\r\nxp rate,50x\r\n")
                .into(),
        ),
        (
            "A.Answers.CSV",
            format!("sep=;\nhow do i vote;{quoted}\nxp rate;50x\n").into(),
        ),
        (
            "a.answers.csv",
            format!(
                "Our FAQ,,\n\nAnswer,Notes,Question\n{quoted},old,how do i vote\n50x,,xp rate\n"
            )
            .into(),
        ),
        (
            "a.answers.csv",
            format!(",how do i vote ,{quoted},,\r, xp rate, 50x,,\r").into(),
        ),
        (
            "a.answers.csv",
            format!(
                "how do i vote,{}\nxp rate,50x\n",
                quoted.replace(", ", ",\n")
            )
            .into(),
        ),
        (
            "a.answers.tsv",
            format!("how do i vote\t{answer}\nxp rate\t50x\n").into(),
        ),
        (
            "a.answers.tsv",
            utf16(format!("how do i vote\t{quoted}\r\nxp rate\t50x\r\n")),
        ),
    ];
    for (name, bytes) in sheets {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(name), &bytes).unwrap();
        let pack = Pack::open(folder.path()).unwrap();
        let content = Content::builder().pack(pack).build().unwrap();
        let shown = String::from_utf8_lossy(&bytes);
        assert_eq!(content.warnings(), [], "{shown}");
        assert_eq!(
            content.intents(),
            ["answer_how_do_i_vote", "answer_xp_rate"],
            "{shown}"
        );
        let content = content.into();
        assert_eq!(ask(&content, "how do i vote").text, answer, "{shown}");
        assert_eq!(ask(&content, "xp rate").text, "50x", "{shown}");
    }
}

#[test]
fn rows_with_one_answer_are_one_entry_unless_it_is_short_and_they_are_apart() {
    let sheet = "how do i vote,Use the vote page.\ncan i bot,No.\nare macros ok,No.\n\
        vote link,Use the vote page.\ncan i sell gold,No.\n";
    let content = alone("a.answers.csv", sheet).build().unwrap();
    assert_eq!(
        content.intents(),
        [
            "answer_can_i_bot",
            "answer_can_i_sell_gold",
            "answer_how_do_i_vote"
        ]
    );
    assert_eq!(content.example_count(), 5);
}

#[test]
fn a_faulty_row_is_named_and_the_others_load() {
    let sheet = "how do i vote,On the site.\n\nxp rate,\nrules,Be kind, and fair\n?,What\nmap, \"Press M\"\nbank,\"North\nshop,South\n";
    let builder = alone("a.answers.csv", sheet);
    let faults = faults(&builder);
    for expected in [
        "a.answers.csv:3: mistake: the row needs its question in one cell and its answer in another",
        "a.answers.csv:4: mistake: the row has more cells than its question and its answer",
        "a.answers.csv:5: mistake: a question needs at least one word",
        "a.answers.csv:6: mistake: a space stands before the quote",
        "a.answers.csv:7: mistake: a quote (\") is opened and never closed",
    ] {
        assert!(faults.contains(expected), "{expected}\n{faults}");
    }
    assert_eq!(builder.build().unwrap().intents(), ["answer_how_do_i_vote"]);
}

#[test]
fn a_sheet_with_no_good_row_does_not_load() {
    let faults = alone("a.answers.csv", "how do i vote|On the site.")
        .build()
        .unwrap_err();
    assert!(
        faults
            .to_string()
            .starts_with("a.answers.csv:1: error: the row needs")
    );
}

#[test]
fn a_faulty_table_is_named() {
    let file = "[a]\nask = \"x\"\nanwser = \"y\"\n[b]\nask = \"z\"\n[c]\nask = \"same\"\nanswer = [\"y\",\n\" \"]\n\
        [d]\nask = \"Same?\"\nanswer = \"y\"\n[e]\nask = \"same\"\nanswer = \"y\"";
    let faults = faults(&alone("a.answers.toml", file));
    for expected in [
        "a.answers.toml:3: error: unknown key `anwser`; did you mean `answer`?",
        "a.answers.toml:4: mistake: `b` needs both `ask` and `answer`",
        "a.answers.toml:9: error: an answer cannot be empty",
        "a.answers.toml:11: mistake: \"Same?\" is under `answer_d`, but \"same\" is under `answer_c`",
        "a.answers.toml:14: mistake: \"same\" is under `answer_e`, but \"same\" is under `answer_c`",
    ] {
        assert!(faults.contains(expected), "{expected}\n{faults}");
    }
}

#[test]
fn the_limits_are_stated_and_can_be_reached() {
    let sheet =
        |count| String::from_iter((0..count).map(|n| format!("where is room {n},Floor {n}.\n")));
    let full = alone("a.answers.csv", &sheet(3000)).build().unwrap().into();
    assert_eq!(ask(&full, "room 2999 is where").text, "Floor 2999.");
    for (sheet, limit) in [
        (sheet(3001), "3000 entries at most"),
        ("a,b\n".repeat(50_001), "50000 rows at most"),
        (format!("x,y\n{},b", "a".repeat(201)), "200 bytes at most"),
        (format!("x,y\na,{}", "b".repeat(2001)), "2000 bytes at most"),
    ] {
        assert!(
            faults(&alone("a.answers.csv", &sheet)).contains(limit),
            "{limit}"
        );
    }
}

#[test]
fn a_sheet_under_another_name_gets_a_hint() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("a.answers.csv", "how do i vote,On the site."),
        ("a.answers.xlsx", ""),
        ("faq.csv", "Question,Answer\nxp rate,50x"),
        ("prices.csv", "item,price\nlog,5"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let faults = faults(&Content::builder().pack(Pack::open(folder.path()).unwrap()));
    assert!(
        faults.lines().count() == 1 && faults.contains("faq.csv: warning: not read"),
        "{faults}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_faults_of_any_file_are_on_its_lines(
        name in "a\\.(answers\\.toml|answers\\.csv|words\\.toml)",
        text in "(\\[questions\\]\n|(ask|answer|endings|synonyms) = |\"é x\"|[\\[\\]{},;\"\n 1]){0,20}",
    ) {
        if let Err(faults) = alone(&name, &text).corpus() {
            let is_within = |fault: &botchat_core::Fault| fault.line <= text.lines().count() + 1;
            prop_assert!(faults.as_slice().iter().all(is_within));
        }
    }
}
