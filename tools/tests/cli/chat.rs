//! `botchat chat` as a host: trades and groups.

use crate::harness::run;

fn chat(lines: &[&str]) -> Vec<String> {
    let arguments = "chat --seed 1 --set tick_ms=5 --set beat_ms=5 --set chatter=0";
    let shown = run(arguments, lines.join("\n")).ok();
    let changes = shown.lines().filter(|line| line.starts_with("* You"));
    changes.map(String::from).collect()
}

#[test]
fn a_deal_with_ivy_moves_the_ore_and_the_coins() {
    assert_eq!(
        chat(&["/bag", "ivy wtb 5 iron ore 110 ea", "deal"]),
        [
            "* You have 1 bread, 2000 coins.",
            "* You give Iron Ivy 550 coins, and get 5 iron ore.",
            "* You have 1 bread, 1450 coins, 5 iron ore.",
        ]
    );
}

#[test]
fn a_deal_that_the_player_cannot_pay_for_moves_nothing() {
    assert_eq!(
        chat(&["ivy wtb 30 iron ore 110 ea", "deal", "/bag"]),
        ["* You have 1 bread, 2000 coins."]
    );
}

#[test]
fn a_group_is_shown_as_it_changes() {
    assert_eq!(
        chat(&["ivy join my group", "ivy leave the group"]),
        [
            "* You are in a group with Iron Ivy.",
            "* You are no longer in a group."
        ]
    );
}
