//! How answer files are read.

use botchat_core::{Content, ContentBuilder, Pack};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::answers::ask;
use crate::harness::{MODEL_CACHE, builtin_with, pack};

pub fn alone(name: &str, text: &str) -> ContentBuilder {
    let builder = Content::builder().model_cache(format!("{MODEL_CACHE}-of-sheets"));
    builder.pack(pack(&[(name, text)]))
}

pub fn faults(builder: &ContentBuilder) -> String {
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
    assert_eq!(
        builder.build().unwrap().intents(),
        ["answer_how_do_i_vote", "answer_shop"]
    );
}

#[test]
fn headers_are_found_under_titles_and_in_other_words() {
    for sheet in [
        "Server FAQ,2026\nAnswer,Question\nOn the site.,how do i vote\nIt is 5x.,xp rate",
        "Bot reply,Player says\nOn the site.,how do i vote\nIt is 5x.,xp rate",
        "Player question,Bot answer\nhow do i vote,On the site.\nxp rate,It is 5x.",
        "Question ID,Player,Question(s),Answer\n1,Bo,how do i vote,On the site.\n2,Al,xp rate,It is 5x.",
        "Question,Answer\nhow do i vote,On the site.\nQuestion,Answer\nxp rate,It is 5x.",
        "Question,Answer,,Question,Answer\nhow do i vote,On the site.,,xp rate,It is 5x.",
        "Question,Answer,Notes\nhow do i vote,On the site.,\"old, check\"\nxp rate,It is 5x.,120",
        "Question, Answer, Notes\nhow do i vote, On the site., old\nxp rate, It is 5x.",
        "| Q | A |\n|---|---|\n| how do i vote | On the site. |\n| xp rate | It is 5x. |",
    ] {
        let content = alone("a.answers.csv", sheet).build().unwrap();
        assert_eq!(content.warnings(), [], "{sheet}");
        assert_eq!(
            content.intents(),
            ["answer_how_do_i_vote", "answer_xp_rate"],
            "{sheet}"
        );
        let content = content.into();
        assert_eq!(ask(&content, "how do i vote").text, "On the site.");
        assert_eq!(ask(&content, "xp rate").text, "It is 5x.");
    }
}

#[test]
fn every_column_of_questions_is_read() {
    let sheet = "Question,Question,Answer,Alt question 2\nvote link,how do i vote,On the site.,where to vote\n,xp rate,5x";
    let content = alone("a.answers.csv", sheet).build().unwrap();
    assert_eq!(content.intents(), ["answer_vote_link", "answer_xp_rate"]);
    let content = content.into();
    for question in ["vote link", "how do i vote", "where to vote"] {
        assert_eq!(ask(&content, question).text, "On the site.");
    }
}

#[test]
fn a_row_that_could_be_misread_is_named() {
    let cut = ":2: mistake: a text seems to be cut in two";
    let unclear = ":1: error: it is unclear which column holds the questions";
    for (sheet, expected) in [
        ("Question,Answer,Notes\nrules,Be kind, and fair\na,b c", cut),
        ("Question;Answer;Notes\nrules;Be kind; be fair;\na;b c", cut),
        (
            "Question,Answer,Notes\nhi, how do i vote,On the site.\na,b c",
            cut,
        ),
        (
            "Question,Answer,Notes\nmount,It costs 1,500 gold\na,b c",
            cut,
        ),
        (
            "Question, Answer, Notes\nrules, Be kind, and fair\na, b c",
            cut,
        ),
        (
            "how do i vote,On the site.\nQuestion,Answer\na,b c",
            ":1: mistake: the row is not read",
        ),
        ("On the site.,How do I vote?\n5x,XP rate?", unclear),
        ("Answer,Topic\nOn the site.,voting", unclear),
        (
            "Frage,Antwort\nwie geht das,So geht es.",
            ":1: warning: this row is read as a question",
        ),
    ] {
        let faults = faults(&alone("a.answers.csv", sheet));
        assert!(
            faults.contains(expected) && faults.lines().count() == 1,
            "{sheet}\n{faults}"
        );
    }
}

#[test]
fn each_unclosed_quote_costs_only_its_own_row() {
    let builder = alone(
        "a.answers.csv",
        "bank,\"North\nmap,Press M\nshop,\"South\nxp rate,5x",
    );
    let unclosed =
        |line| format!("a.answers.csv:{line}: mistake: a quote (\") is opened and never closed\n");
    assert_eq!(faults(&builder), unclosed(1) + &unclosed(3));
    assert_eq!(
        builder.build().unwrap().intents(),
        ["answer_map", "answer_xp_rate"]
    );
}

#[test]
fn commands_that_differ_only_in_their_signs_keep_their_own_answers() {
    let sheet =
        "what does ::home do,It takes you to town.\nwhat does /home do,It takes you to your house.";
    let content = builtin_with(&[
        ("a.answers.csv", sheet),
        ("b.answers.md", "# What does `.home` do?\nIt is for staff."),
    ]);
    assert_eq!(content.warnings(), []);
    for (command, answer) in [
        ("::home", "It takes you to town."),
        ("/home", "It takes you to your house."),
        (".home", "It is for staff."),
    ] {
        for question in [
            format!("what does {command} do"),
            format!("so what does {command} do?"),
        ] {
            assert_eq!(ask(&content, &question).text, answer, "{question}");
        }
    }
    let faults = faults(&alone(
        "a.answers.csv",
        "is it in c++,Yes it is.\nis it in c#,No.",
    ));
    assert!(
        faults.starts_with("a.answers.csv:2: mistake: \"is it in c#\" is under"),
        "{faults}"
    );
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
        ("FAQ.md", ""),
        ("README.md", ""),
        ("things.csv", "type,name\nitem,Log"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let faults = faults(&Content::builder().pack(Pack::open(folder.path()).unwrap()));
    assert_eq!(faults.lines().count(), 3, "{faults}");
    for name in ["faq.csv", "FAQ.md", "things.csv"] {
        assert!(
            faults.contains(&format!("{name}: warning: not read")),
            "{faults}"
        );
    }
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
