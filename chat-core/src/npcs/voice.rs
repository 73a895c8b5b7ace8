//! Voice tags: `voicetagmatthew Hello. voicetagend`.

const TAG: &str = "voicetag";
const END: &str = "end";

/// A stretch of text that is all in one voice, or in none.
#[derive(Clone)]
pub(super) struct Passage {
    voice: Option<String>,
    words: String,
}

/// Splits a text at its voice tags. A text with no tags is spoken in `own_voice`, the NPC's voice.
pub(super) fn passages(text: &str, own_voice: Option<&str>) -> Vec<Passage> {
    let own_voice = own_voice
        .filter(|_| !text.contains(TAG))
        .map(|voice| voice.trim().trim_start_matches(TAG));
    let mut pieces = text.split(TAG);
    let untagged = pieces.next().map(|words| (own_voice, words));
    let tagged = pieces.map(voice_and_words);
    let passage = |(voice, words): (Option<&str>, &str)| Passage {
        voice: voice.filter(|name| !name.is_empty()).map(String::from),
        words: words.trim().into(),
    };
    let passages = untagged.into_iter().chain(tagged).map(passage);
    passages
        .filter(|passage| !passage.words.is_empty())
        .collect()
}

/// Splits what follows a tag. A voice may be named like `en-US-JennyNeural`.
fn voice_and_words(piece: &str) -> (Option<&str>, &str) {
    const JOINERS: [char; 3] = ['-', '_', ':'];
    if let Some(words) = piece.strip_prefix(END) {
        return (None, words);
    }
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || JOINERS.contains(&letter);
    let length = piece
        .find(|letter| !is_in_name(letter))
        .unwrap_or(piece.len());
    let name = piece[..length].trim_end_matches(JOINERS);
    (Some(name), &piece[name.len()..])
}

pub(super) fn plain(passages: &[Passage]) -> String {
    let words: Vec<_> = passages
        .iter()
        .map(|passage| passage.words.as_str())
        .collect();
    words.join(" ")
}

/// Returns the passages as SSML, or `None` if none has a voice.
pub(super) fn ssml(passages: &[Passage]) -> Option<String> {
    let marked = passages.iter().map(|Passage { voice, words }| match voice {
        Some(name) => format!(
            "<voice name=\"{}\">{}</voice>",
            escape(&ssml_name(name)),
            escape(words)
        ),
        None => escape(words),
    });
    let has_voice = passages.iter().any(|passage| passage.voice.is_some());
    has_voice.then(|| format!("<speak>{}</speak>", marked.collect::<Vec<_>>().join(" ")))
}

/// Returns a voice's name for SSML. A plain name such as `matthew` is capitalised, and any other is kept as a
/// speech service's own id.
fn ssml_name(voice: &str) -> String {
    let mut name = voice.to_owned();
    if voice.bytes().all(|byte| byte.is_ascii_lowercase())
        && let Some(first) = name.get_mut(..1)
    {
        first.make_ascii_uppercase();
    }
    name
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&apos;")
}
