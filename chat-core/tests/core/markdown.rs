//! How FAQs in Markdown are read.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::answer_files::{alone, faults};
use crate::harness::World;

const FILE: &str = "a.answers.md";

/// Each question that is found, with its entry.
fn questions(text: &str) -> Vec<(String, String)> {
    let corpus = alone(FILE, text).corpus().unwrap();
    let examples = corpus.examples().iter();
    examples
        .map(|it| (it.text.clone(), it.intent.to_string()))
        .collect()
}

fn answer(text: &str, question: &str) -> String {
    let mut world = World::with_ivy(&alone(FILE, text).build().unwrap().into(), 1);
    world.settings(serde_json::json!({"max_chat_length": 255}));
    world.text(&format!("ivy {question}"))
}

#[test]
fn a_faq_reads_the_same_however_it_is_laid_out() {
    for text in [
        "# Our server\n## Voting\n### How do I vote?\nOn the site.\n## Rates\n#### XP rate\n\nIt is 5x.",
        "---\ntitle: Help\n---\n# FAQ\nWelcome!\n\n- [Voting](#how)\n\n## 1. How do I vote? {#how}\r\nOn the\r\nsite.\r\n\r\n[Back to top](#top)\r\n## 2) XP rate\nIt is 5x.",
        "# Contents\n1. [How do I vote?](#a)\n\n## Q3: How do I vote?\nA: On the site.\n## Question 4 - XP rate\n**Answer:** It is 5x.",
        "How do I vote?\n===\nOn the site.\n\nXP rate\n---\nIt is 5x.",
        "## How do I vote?\nOn the site.\n---\n## XP rate\nIt is 5x.\n---\n",
        "# Help\n**How do I vote?**\nOn the site.\n\n__XP rate__\n\nIt is 5x.",
        "1. **How do I vote**? On the site.\n2. **Q: XP rate**\n   It is 5x.",
        "Q: How do I vote?\nA: On the site.\n**Q:** XP rate\n**A:** It is 5x.",
        "> Q1. How do I vote? A: On the site.\n\n- Q: XP rate\n  - A: It is 5x.",
        "#How do I vote?\nOn the site.\n## XP rate\n\n    It is 5x.",
        "<details><summary><b>How do I vote?</b></summary>\n\nOn the site.\n</details>\n<details>\n<summary>XP rate</summary>\n<p>It is&#32;5x.</p>\n</details>",
        "| Answer | Question |\n|--|--|\n| On the site. | How do I vote? |\n| It is 5x. | XP rate |",
    ] {
        assert_eq!(faults(&alone(FILE, text)), "", "{text}");
        let found: Vec<_> = questions(text)
            .into_iter()
            .map(|(question, _)| question)
            .collect();
        assert_eq!(found, ["How do I vote?", "XP rate"], "{text}");
        assert_eq!(answer(text, "how do i vote"), "On the site.", "{text}");
        assert_eq!(answer(text, "xp rate"), "It is 5x.", "{text}");
    }
}

#[test]
fn plain_lines_are_questions_where_nothing_else_marks_one() {
    let text = "# Help\n1. How do I vote?\n   On the site.\n\nCan I bot?\nNo.";
    assert_eq!(answer(text, "how do i vote"), "On the site.");
    assert_eq!(answer(text, "can i bot"), "No.");
}

#[test]
fn an_answer_is_the_text_that_a_bot_should_say() {
    for (written, said) in [
        (
            "Type `::vote`, *then* **wait** &amp; see\\!",
            "Type ::vote, then wait & see!",
        ),
        (
            "See [our site](https://a.example/v?x=1).",
            "See our site (https://a.example/v?x=1).",
        ),
        (
            "See <https://a.example> or [a.example][1]\n\n[1]: https://a.example/",
            "See https://a.example or a.example",
        ),
        (
            "Ask <a href=\"https://a.example\">us</a><br>or <kbd>Bo</kbd>.",
            "Ask us (https://a.example) or Bo.",
        ),
        ("Use /w <name> hi.", "Use /w <name> hi."),
        (
            "It pays ~~5~~ 9, in ~5 mins.[^1] <!-- check -->\n\n[^1]: Or so.",
            "It pays 9, in ~5 mins.",
        ),
        (
            "Steps\n\n1. Log in\n2. Click\n\nDone",
            "Steps: 1) Log in; 2) Click. Done",
        ),
        (
            "Either:\n- the site\n- the app",
            "Either: the site; the app",
        ),
        (
            "Type:\n```text\n::vote\n# done?\n```",
            "Type: ::vote; # done?",
        ),
        (
            "| Site | Pays |\n|-|-|\n| Top | 5 |\n| Best | 9 |",
            "Top: 5; Best: 9",
        ),
        (
            "| Site | Pays | Wait |\n|-|-|-|\n| Top | 5 | 1h |",
            "Top: Pays 5, Wait 1h",
        ),
        (
            "**Yes**\n\n**Note:** once a day.\n\nWhy not?",
            "Yes. Note: once a day. Why not?",
        ),
        (
            "### On a PC\nPress V.\n### On a phone\nTap it.",
            "On a PC: Press V. On a phone: Tap it.",
        ),
    ] {
        let text = format!("## How do I vote?\n{written}\n\n## Can I bot?\nNo.");
        assert_eq!(faults(&alone(FILE, &text)), "", "{text}");
        assert_eq!(answer(&text, "how do i vote"), said);
    }
}

#[test]
fn questions_in_a_row_share_an_answer_and_numbers_stay_where_they_matter() {
    let text = "## Need help?\n### Voting\n### How do I vote?\n### Where is the link? / Can I vote?\nOn the site.\n\
        ### 10 man raids\nOn Fridays.\n### 2.1 Is there 2FA?\nYes.";
    let expected = [
        ("10 man raids", "answer_10_man_raids"),
        ("How do I vote?", "answer_how_do_i_vote"),
        ("Where is the link?", "answer_how_do_i_vote"),
        ("Can I vote?", "answer_how_do_i_vote"),
        ("Is there 2FA?", "answer_is_there_2fa"),
    ];
    assert_eq!(
        questions(text),
        expected.map(|(text, entry)| (text.into(), entry.into()))
    );
}

#[test]
fn what_a_bot_cannot_say_is_named() {
    for (written, expected) in [
        (
            "## Map?\nHere: ![map](map.png)",
            ":4: warning: a bot cannot show an image",
        ),
        (
            "## Rules?\nSee [them](docs/rules.md).",
            ":4: warning: players cannot open `docs/rules.md`",
        ),
        (
            "## Map?\n<!-- later -->\n## Bank?\nNorth.",
            ":3: mistake: the question has no text under it",
        ),
        (
            "## Map?\n# Shops\n## Bank?\nNorth.",
            ":3: mistake: the question has no text under it",
        ),
        (
            "## Map?\nM\n```\n::map\n## Bank?\nNorth.",
            ":5: mistake: this block of code or comment is never closed",
        ),
        (
            "<!-- old\n## Bank?\nNorth.",
            ":3: mistake: this block of code or comment is never closed",
        ),
        (
            "## can i bot\nYes.",
            ":3: mistake: line 1 has the same question",
        ),
    ] {
        let faults = faults(&alone(FILE, &format!("## Can I bot?\nNo.\n{written}")));
        assert!(
            faults.contains(expected) && faults.lines().count() == 1,
            "{written}\n{faults}"
        );
    }
    assert!(
        faults(&alone(FILE, "Just some prose.")).contains(":1: error: the file has no question")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..ProptestConfig::default() })]

    #[test]
    fn the_faults_of_any_text_are_on_its_lines(
        text in "(## |\\*\\*|Q: |A: |1\\. |- |\n|\n\n|\n---\n|```|<!--|-->|</?[abs]>|<summary>|\\[é\\]\\(http://a\\)|!\\[\\]\\(a\\)|\n\\|Q\\|A\\|\n\\|-\\|-\\|\n|~~|how|é|[?|<\\[\\] \r]){0,30}",
    ) {
        if let Err(faults) = alone(FILE, &text).corpus() {
            let line_count = text.split(['\n', '\r']).count();
            prop_assert!(faults.as_slice().iter().all(|fault| fault.line <= line_count));
        }
    }

    #[test]
    fn every_question_is_found_whatever_marks_it(
        marks in proptest::collection::vec(0..5_usize, 1..6),
        answer in "[B-P][a-z ]{0,9}[a-z]\\.",
    ) {
        let asked = Vec::from_iter((0..marks.len()).map(|n| format!("Where is room {n}?")));
        let styles = ["## {}", "#### 3. {}", "**{}**", "Q: {}", "- __Q7:__ {}"];
        let entry = |(question, mark): (&String, &usize)| {
            format!("{}\n{answer}\n\n", styles[*mark].replace("{}", question))
        };
        let text = String::from_iter(asked.iter().zip(&marks).map(entry));
        prop_assert_eq!(Vec::from_iter(questions(&text).into_iter().map(|it| it.0)), asked);
    }
}
