//! Voice tags: `voicetagmatthew Hello. voicetagend`.

const TAG: &str = "voicetag";
const END: &str = "end";

/// The stretches of a text, each with its voice.
fn stretches(text: &str) -> impl Iterator<Item = (Option<&str>, &str)> {
    let stretch = |(index, piece): (usize, _)| {
        let piece: &str = piece;
        let (name, words) = piece.split_at(
            piece
                .find(|letter: char| !letter.is_ascii_alphabetic())
                .unwrap_or(piece.len()),
        );
        match (index, piece.strip_prefix(END)) {
            (0, _) => (None, piece),
            (_, Some(words)) => (None, words),
            _ => (Some(name).filter(|name| !name.is_empty()), words),
        }
    };
    text.split(TAG)
        .enumerate()
        .map(stretch)
        .map(|(voice, words)| (voice, words.trim()))
        .filter(|(_, words)| !words.is_empty())
}

/// Gives a text that has no tags of its own an NPC's voice.
pub(super) fn in_voice(text: &str, voice: Option<&str>) -> String {
    match voice.map(|voice| voice.trim().trim_start_matches(TAG)) {
        Some(voice) if !text.contains(TAG) => format!("{TAG}{voice} {text} {TAG}{END}"),
        _ => text.into(),
    }
}

pub(super) fn plain(parts: &[String]) -> String {
    parts
        .iter()
        .flat_map(|part| stretches(part))
        .map(|(_, words)| words)
        .collect::<Vec<_>>()
        .join(" ")
}

/// `None` if nothing has a voice.
pub(super) fn ssml(parts: &[String]) -> Option<String> {
    let stretches: Vec<_> = parts.iter().flat_map(|part| stretches(part)).collect();
    let marked = stretches
        .iter()
        .map(|(voice, words)| match voice.map(|name| name.split_at(1)) {
            Some((first, rest)) => {
                format!(
                    "<voice name=\"{}{rest}\">{}</voice>",
                    first.to_uppercase(),
                    escape(words)
                )
            }
            None => escape(words),
        });
    stretches
        .iter()
        .any(|(voice, _)| voice.is_some())
        .then(|| format!("<speak>{}</speak>", marked.collect::<Vec<_>>().join(" ")))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&apos;")
}
