//! Draws an NPC's dialogue as a Mermaid diagram.

use super::{Npc, START, voice};
use crate::pack::npc_files::Id;

const LABEL_LENGTH: usize = 70;

impl Npc {
    pub fn graph(&self) -> String {
        let mut lines = vec![
            "flowchart TD".into(),
            format!("    npc([{}])", label(self.name(), [])),
        ];
        let topics = &self.dialogue.topics;
        let topic_index = |id: &Id| topics.keys().position(|key| key == id);
        for (index, (id, topic)) in topics
            .iter()
            .map(|(id, topic)| (id, topic.get_ref()))
            .enumerate()
        {
            let notes = [
                note("needs", &topic.requires_flag),
                note("needs item", &topic.requires_item),
                note("sets", &topic.sets_flag),
            ];
            lines.push(format!("    t{index}[{}]", label(id, notes)));
            if !topics
                .values()
                .any(|other| other.get_ref().leads_to.contains(id))
            {
                lines.push(format!("    npc --> t{index}"));
            }
            lines.extend(
                topic
                    .leads_to
                    .iter()
                    .filter_map(topic_index)
                    .map(|next| format!("    t{index} --> t{next}")),
            );
        }
        if let Some(item) = &self.accepts_item {
            lines.push(format!(
                "    npc --> trade[{}]",
                label(
                    &format!("takes {}", item.0),
                    [
                        note("gives", &self.gives_item),
                        note("sets", &self.sets_flag)
                    ]
                )
            ));
        }
        let node_name = |id: &smol_str::SmolStr| {
            self.nodes
                .keys()
                .position(|key| key.0 == *id)
                .map(|index| format!("n{index}"))
        };
        lines.extend(node_name(&START).map(|start| format!("    npc --> {start}")));
        for (index, node) in self.nodes.values().map(|node| node.get_ref()).enumerate() {
            lines.push(format!("    n{index}[{}]", label(&node.text, [])));
            for question in node.options.iter().map(|question| question.get_ref()) {
                let level = question.level.map(|level| format!("needs level {level}"));
                let text = label(
                    &question.text,
                    [
                        note("needs", &question.requires),
                        level,
                        note("reveals", &question.reveals),
                    ],
                );
                let next = question
                    .next
                    .as_ref()
                    .and_then(|next| node_name(next))
                    .unwrap_or("done((end))".into());
                lines.push(format!("    n{index} -->|{text}| {next}"));
            }
        }
        lines.join("\n")
    }
}

fn note<'a>(verb: &str, ids: impl IntoIterator<Item = &'a Id>) -> Option<String> {
    let ids: Vec<_> = ids.into_iter().map(|id| id.as_str()).collect();
    (!ids.is_empty()).then(|| format!("{verb} {}", ids.join(", ")))
}

/// Anything that Mermaid could take for syntax or markup is written as a character code.
fn label<const N: usize>(text: &str, notes: [Option<String>; N]) -> String {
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
    let text: String = voice::plain(&[text.into()])
        .chars()
        .take(LABEL_LENGTH)
        .collect();
    let text = if text.is_empty() { "...".into() } else { text };
    format!(
        "\"{}\"",
        [text]
            .into_iter()
            .chain(notes.into_iter().flatten())
            .map(escape)
            .collect::<Vec<_>>()
            .join("<br>")
    )
}
