//! Draws an NPC's dialogue as a Mermaid diagram.

use smol_str::SmolStr;

use super::script::START;
use super::{Npc, voice};

const LABEL_LENGTH: usize = 70;

impl Npc {
    pub fn graph(&self) -> String {
        let mut lines = vec![format!("npc([{}])", label(&self.name, []))];
        self.draw_topics(&mut lines);
        if let Some(trade) = &self.trade {
            let notes = note("gives", &trade.gives)
                .into_iter()
                .chain(note("sets", &trade.sets_flag));
            lines.push(format!(
                "npc --> trade[{}]",
                label(&format!("takes {}", trade.takes), notes)
            ));
        }
        self.draw_nodes(&mut lines);
        format!("flowchart TD\n    {}", lines.join("\n    "))
    }

    fn draw_topics(&self, lines: &mut Vec<String>) {
        let index_of = |id: &SmolStr| self.topics.iter().position(|topic| topic.id == *id);
        for (index, topic) in self.topics.iter().enumerate() {
            let notes = topic
                .lock
                .notes
                .iter()
                .cloned()
                .chain(note("opened by", &topic.opened_by))
                .chain(note("sets", &topic.sets_flag));
            lines.push(format!("t{index}[{}]", label(&topic.id, notes)));
            if topic.ways_in.is_empty() {
                lines.push(format!("npc --> t{index}"));
            }
            for next in topic.leads_to.iter().filter_map(index_of) {
                lines.push(format!("t{index} --> t{next}"));
            }
        }
    }

    fn draw_nodes(&self, lines: &mut Vec<String>) {
        let name_of =
            |id: &SmolStr| Some(format!("n{}", self.nodes.keys().position(|key| key == id)?));
        lines.extend(name_of(&START).map(|start| format!("npc --> {start}")));
        for (index, node) in self.nodes.values().enumerate() {
            lines.push(format!("n{index}[{}]", label(node.text.usual_text(), [])));
            for question in &node.questions {
                let notes = question
                    .lock
                    .notes
                    .iter()
                    .cloned()
                    .chain(note("reveals", &question.reveals));
                let next = question
                    .next
                    .as_ref()
                    .and_then(name_of)
                    .unwrap_or("done((end))".into());
                lines.push(format!(
                    "n{index} -->|{}| {next}",
                    label(&question.text, notes)
                ));
            }
        }
    }
}

fn note(verb: &str, id: &Option<SmolStr>) -> Option<String> {
    id.as_ref().map(|id| format!("{verb} {id}"))
}

/// Anything that Mermaid could take for syntax or markup is written as a character code.
fn label(text: &str, notes: impl IntoIterator<Item = String>) -> String {
    let is_safe = |letter: char| letter.is_alphanumeric() || " _.,?!'-".contains(letter);
    let escape = |line: String| -> String {
        line.chars()
            .map(|letter| {
                if is_safe(letter) {
                    letter.into()
                } else {
                    format!("#{};", u32::from(letter))
                }
            })
            .collect()
    };
    let text: String = voice::plain(&voice::passages(text, None))
        .chars()
        .take(LABEL_LENGTH)
        .collect();
    let text = if text.is_empty() { "...".into() } else { text };
    format!(
        "\"{}\"",
        [text]
            .into_iter()
            .chain(notes)
            .map(escape)
            .collect::<Vec<_>>()
            .join("<br>")
    )
}
