//! Compares what followed a step of a conversation test with what the step expects.

use crate::message::{Output, Say};
use crate::pack::files::{Count, StepEntry, Texts};
use crate::text::{Pattern, fold, slug};

pub(super) fn check(step: &StepEntry, outputs: &[Output]) -> Result<(), String> {
    let lines: Vec<&Say> = outputs
        .iter()
        .filter_map(|output| {
            if let Output::Say(say) = output {
                Some(say)
            } else {
                None
            }
        })
        .collect();
    let actions: Vec<&str> = outputs
        .iter()
        .filter_map(|output| {
            if let Output::Action(action) = output {
                Some(action.action.as_str())
            } else {
                None
            }
        })
        .collect();
    let expect = |holds: bool, wanted: String| {
        let heard: Vec<_> = lines
            .iter()
            .map(|say| format!("{} said \"{}\" ({})", say.from, say.text, say.intent))
            .collect();
        let heard = if heard.is_empty() {
            "nobody replied".into()
        } else {
            heard.join(", ")
        };
        if holds {
            Ok(())
        } else {
            Err(format!("expected {wanted}, but {heard}"))
        }
    };
    let is_said = |Texts(patterns): &Texts| {
        lines
            .iter()
            .any(|say| patterns.iter().any(|pattern| is_like(&say.text, pattern)))
    };
    expect(!step.silent || lines.is_empty(), "silence".into())?;
    if let Some(intent) = &step.intent {
        expect(
            lines.iter().any(|say| say.intent == slug(intent)),
            format!("an answer to `{intent}`"),
        )?;
    }
    if let Some(intent) = &step.not_intent {
        expect(
            lines.iter().all(|say| say.intent != slug(intent)),
            format!("no answer to `{intent}`"),
        )?;
    }
    if let Some(bot) = &step.by {
        expect(
            lines.iter().any(|say| say.from.eq_ignore_ascii_case(bot)),
            format!("a reply by {bot}"),
        )?;
    }
    if let Some(patterns) = &step.reply {
        expect(is_said(patterns), format!("one of {:?}", patterns.0))?;
    }
    if let Some(patterns) = &step.not_reply {
        expect(
            !lines.is_empty() && !is_said(patterns),
            format!("a reply unlike {:?}", patterns.0),
        )?;
    }
    if let Some(count) = step.count {
        let [fewest, most] = match count {
            Count::Exactly(count) => [count, count],
            Count::Between(bounds) => bounds,
        };
        let is_in_range = (fewest..=most).contains(&lines.len());
        expect(is_in_range, format!("from {fewest} to {most} lines"))?;
    }
    if let Some(place) = &step.on {
        let is_there = |say: &&Say| place_of(say).eq_ignore_ascii_case(place.trim());
        expect(
            !lines.is_empty() && lines.iter().all(is_there),
            format!("lines on `{place}` only"),
        )?;
    }
    if let Some(is_wanted) = step.unanswered {
        let is_reported = outputs
            .iter()
            .any(|output| matches!(output, Output::Unanswered(_)));
        let wanted = if is_wanted {
            "the output `unanswered`"
        } else {
            "a real answer"
        };
        expect(is_reported == is_wanted, wanted.into())?;
    }
    if let Some(kind) = &step.alert {
        let alert = outputs.iter().find_map(|output| match output {
            Output::Alert(alert) => Some(alert.kind.name()),
            _ => None,
        });
        let raised = alert.unwrap_or("none");
        expect(
            raised == slug(kind),
            format!("the alert `{kind}` (not `{raised}`)"),
        )?;
    }
    match step.action.as_deref() {
        Some("none") => expect(actions.is_empty(), format!("no action (not {actions:?})")),
        Some(action) => expect(actions.contains(&action), format!("the action `{action}`")),
        None => Ok(()),
    }
}

/// Returns where a line was said, in the words that a step's `on` key uses.
fn place_of(say: &Say) -> &str {
    match &say.channel {
        _ if say.private => "whisper",
        Some(channel) => channel,
        None => "nearby",
    }
}

fn is_like(text: &str, pattern: &str) -> bool {
    let plain = |text: &str| {
        let spaced = fold(text).replace(
            |letter: char| !letter.is_alphanumeric() && letter != '*',
            " ",
        );
        let words = spaced.split_whitespace().collect::<Vec<_>>().join(" ");
        // A smiley is nothing but punctuation, so it is compared as written.
        if words.is_empty() {
            text.trim().into()
        } else {
            words
        }
    };
    Pattern::new(&plain(pattern)).matches(&plain(text))
}
