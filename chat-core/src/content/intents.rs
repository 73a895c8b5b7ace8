//! Compiles `*.intents.toml` and `*.themes.toml`, which are two ways to write the catalogue's entries.

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashMap;
use botchat_model::Example;
use smol_str::{SmolStr, format_smolstr};
use toml::Spanned;

use super::sources::Sources;
use crate::language::entities::Entities;
use crate::language::feeling::Feeling;
use crate::language::intent::{
    ANNOYED, Intent, Intents, OTHER, THEME_PREFIX, UNKNOWN, is_specific,
};
use crate::language::line::TaggedLine;
use crate::language::{Labelled, Lexicon};
use crate::pack::files::{IntentEntry, Texts};
use crate::pack::{Origin, Reader, Severity};
use crate::text::{slug, suggestion};

pub(crate) const MAX_EXAMPLE_BYTES: usize = 4000;

/// An example or a pattern, and where it stands.
#[derive(serde::Serialize, serde::Deserialize)]
pub(super) struct Written {
    pub text: String,
    pub pack: usize,
    pub origin: Origin,
}

#[derive(Default)]
pub(super) struct Declared {
    pub intents: Intents,
    pub disabled: BTreeSet<SmolStr>,
    pub examples: Vec<Labelled>,
    /// The pack and place of each example.
    pub origins: Vec<(usize, Origin)>,
    pub patterns: Vec<(SmolStr, Written)>,
}

#[derive(Default)]
struct Draft {
    intent: Intent,
    examples: Vec<Written>,
    patterns: Vec<Written>,
    /// The intents that its keys name, to check once all are known.
    references: Vec<(SmolStr, Origin)>,
}

pub(super) fn compile(sources: &mut Sources, entities: &Entities) -> Declared {
    let mut drafts = BTreeMap::<SmolStr, Draft>::new();
    let mut declared = Declared::default();
    for (kind, prefix) in [("intents", ""), ("themes", THEME_PREFIX)] {
        sources.each_entry(kind, |pack, reader, entry| {
            let name = entry.id();
            // Even a faulty intent is declared, so that its rules are not reported as well.
            let mut written = reader.read::<IntentEntry>(&entry).unwrap_or_default();
            if !prefix.is_empty() && name == OTHER {
                // This theme holds lines that have none, and must not change the intent of the same name.
                written = IntentEntry {
                    examples: written.examples,
                    ..IntentEntry::default()
                };
            }
            if name.is_empty()
                || ([UNKNOWN, ANNOYED].contains(&name.as_str()) && !written.examples.is_empty())
            {
                return reader.report(
                    entry
                        .origin
                        .error(format!("`{name}` cannot have examples; use `{OTHER}`")),
                );
            }
            let name = if name == OTHER {
                name
            } else {
                format_smolstr!("{prefix}{name}")
            };
            if written.enabled == Some(false) {
                match drafts.remove(&name) {
                    // The examples move to `other`. Without them, such lines would be classified as the most
                    // similar remaining intent.
                    Some(draft) if !written.replace => {
                        if let Some(other) = drafts.get_mut(OTHER) {
                            other.examples.extend(draft.examples);
                        }
                    }
                    None if !declared.disabled.contains(&name) => {
                        let hint = suggestion(&name, drafts.keys().map(SmolStr::as_str));
                        let message = format!("no earlier intent is named `{name}`{hint}");
                        reader.report(entry.origin.fault(Severity::Mistake, message));
                    }
                    _ => {}
                }
                declared.disabled.insert(name);
                return;
            }
            declared.disabled.remove(&name);
            let is_new = !drafts.contains_key(&name);
            let draft = drafts.entry(name.clone()).or_default();
            draft.intent.is_of_the_game |= is_new && pack > 0;
            if written.replace {
                draft.examples.retain(|example| example.pack == pack);
                draft.patterns.retain(|pattern| pattern.pack == pack);
            }
            draft.intent.closed |= is_new && (!prefix.is_empty() || !is_specific(&name));
            draft.merge(written, pack, reader, entities);
        });
    }

    for (name, origin) in drafts.values().flat_map(|draft| &draft.references) {
        if !drafts.contains_key(name) && !declared.disabled.contains(name) {
            let hint = suggestion(name, drafts.keys().map(SmolStr::as_str));
            let message = format!("unknown intent `{name}`{hint}");
            sources.faults.push(origin.error(message));
        }
    }
    for (name, mut draft) in drafts {
        let sample = draft.examples.iter().find(|it| !it.text.contains('{'));
        draft.intent.sample = sample.map(|example| example.text.as_str().into());
        for Written { text, pack, origin } in draft.examples {
            declared.examples.push(Labelled {
                intent: name.clone(),
                text,
            });
            declared.origins.push((pack, origin));
        }
        declared.patterns.extend(
            draft
                .patterns
                .into_iter()
                .map(|pattern| (name.clone(), pattern)),
        );
        let is_on = |name: &SmolStr| !declared.disabled.contains(name);
        draft.intent.follow_ups.retain(is_on);
        draft.intent.expects.retain(is_on);
        draft.intent.parent = draft.intent.parent.filter(is_on);
        draft.intent.negated = draft.intent.negated.filter(is_on);
        declared.intents.0.insert(name, draft.intent);
    }
    declared
}

impl Draft {
    fn merge(
        &mut self,
        written: IntentEntry,
        pack: usize,
        reader: &mut Reader,
        entities: &Entities,
    ) {
        let ids = |list: Spanned<Texts>| {
            list.into_inner()
                .0
                .iter()
                .map(|name| meaning_name(name))
                .collect::<Vec<_>>()
        };
        let unknown_type = |name: &str| {
            format!(
                "unknown entity type `{name}`{}",
                suggestion(name, entities.kind_names())
            )
        };
        let intent = &mut self.intent;
        intent.closed = written.open.map_or(intent.closed, |open| !open);
        intent.rude = written.rude.unwrap_or(intent.rude);
        intent.repeatable = written.repeatable.unwrap_or(intent.repeatable);
        intent.aside = written.aside.unwrap_or(intent.aside);
        intent.strict = written.strict.unwrap_or(intent.strict);
        if let Some(about) = written.about {
            let origin = reader.origin(about.span());
            intent.about = ids(about);
            for kind in intent.about.iter().filter(|kind| !entities.has_kind(kind)) {
                reader.report(origin.error(unknown_type(kind)));
            }
        }
        intent.guarded = written.guarded.unwrap_or(intent.guarded);
        intent.question_share = written.question.map(f32::from).or(intent.question_share);
        intent.reactive = written.reactive.unwrap_or(intent.reactive);
        intent.sombre = written.sombre.unwrap_or(intent.sombre);
        intent.broad = written.broad.unwrap_or(intent.broad);
        intent.earned = written.earned.unwrap_or(intent.earned);
        intent.chorus = written.chorus.unwrap_or(intent.chorus);
        intent.ends_errand = written.ends_errand.unwrap_or(intent.ends_errand);
        if let Some(Texts(actions)) = written.calls_for {
            intent.calls_for = actions.iter().map(|name| name.trim().into()).collect();
        }
        if let Some(gist) = written.gist {
            intent.gist = Some(gist.trim().into());
        }
        if let Some(description) = written.description {
            intent.description = Some(description.trim().into());
        }
        intent.complaint = written.complaint.unwrap_or(intent.complaint);
        let lists = [
            (written.follow_ups, &mut intent.follow_ups),
            (written.expects, &mut intent.expects),
        ];
        for (names, list) in lists {
            let Some(names) = names else { continue };
            let origin = reader.origin(names.span());
            *list = ids(names);
            let references = list.iter().map(|name| (name.clone(), origin.clone()));
            self.references.extend(references);
        }
        for (written, name) in [
            (written.negated, &mut intent.negated),
            (written.intent, &mut intent.parent),
        ] {
            let Some(written) = written else { continue };
            let name = name.insert(meaning_name(written.get_ref()));
            self.references
                .push((name.clone(), reader.origin(written.span())));
        }
        if let Some(name) = written.feeling {
            match Feeling::named(&slug(name.get_ref())) {
                Some(feeling) => intent.feeling = feeling,
                None => {
                    let hint = suggestion(name.get_ref(), Feeling::ALL.map(Feeling::name));
                    let message = format!("unknown feeling `{}`{hint}", name.get_ref());
                    reader.report(reader.origin(name.span()).error(message));
                }
            }
        }
        for example in written.examples {
            let origin = reader.origin(example.span());
            let text = example.into_inner();
            if text.len() > MAX_EXAMPLE_BYTES {
                reader.report(origin.error(format!(
                    "an example may have {MAX_EXAMPLE_BYTES} bytes at most"
                )));
                continue;
            }
            let placeholders = text
                .split('{')
                .skip(1)
                .filter_map(|rest| Some(rest.split_once('}')?.0));
            for name in
                placeholders.filter(|name| !name.is_empty() && entities.placeholder(name).is_none())
            {
                reader.report(origin.fault(Severity::Mistake, unknown_type(name)));
            }
            self.examples.push(Written { text, pack, origin });
        }
        for pattern in written.quick_chat {
            self.patterns.push(Written {
                origin: reader.origin(pattern.span()),
                text: pattern.into_inner().0,
                pack,
            });
        }
    }
}

/// Returns the catalogue's name for an intent, or for a theme that is written as `theme:NAME`.
pub(super) fn meaning_name(text: &str) -> SmolStr {
    match text
        .split_once(':')
        .filter(|(kind, _)| slug(kind) == "theme")
    {
        Some((_, name)) => format_smolstr!("{THEME_PREFIX}{}", slug(name)),
        None => slug(text),
    }
}

/// Notes how many of each label's examples are questions. The examples come in runs that share a label.
pub(super) fn count_questions(examples: &[Example], lexicon: &Lexicon, intents: &mut Intents) {
    let mut line = TaggedLine::default();
    for run in examples.chunk_by(|a, b| a.label == b.label) {
        let is_question = |example: &&Example| {
            lexicon
                .normaliser
                .normalise(&example.tokens, &mut line.tokens);
            lexicon.grammar.is_question(&line.tokens, line.whole())
        };
        let share = run.iter().filter(is_question).count() as f32 / run.len() as f32;
        intents
            .0
            .entry(run[0].label.as_str().into())
            .or_default()
            .question_share
            .get_or_insert(share);
    }
}

/// Returns whether to keep each example. When the model sees several examples as the same line, the last pack
/// decides that line's intent.
pub(super) fn distinct(
    sources: &mut Sources,
    examples: &[Example],
    declared: &Declared,
) -> Vec<bool> {
    // A strict intent ignores a question mark, and tells one item or place from another.
    let line = |index: usize| {
        let Labelled { intent, text } = &declared.examples[index];
        let tokens = examples[index].tokens.as_str();
        if declared.intents.get(intent).strict {
            (
                tokens.trim_end_matches(" ?"),
                tokens.contains('{').then(|| slug(text)),
            )
        } else {
            (tokens, None)
        }
    };
    let is_theme = |index: usize| examples[index].label.starts_with(THEME_PREFIX);
    // Within a pack, a theme is narrower than `other` and than the intent that is `broad`.
    let precedence = |index: usize| {
        let label = &examples[index].label;
        let is_loose = label == OTHER || declared.intents.get(label).broad;
        (declared.origins[index].0, !is_loose, !is_theme(index))
    };
    let mut winners = AHashMap::<_, usize>::with_capacity(examples.len());
    for index in 0..examples.len() {
        let winner = winners.entry(line(index)).or_insert(index);
        if precedence(index) > precedence(*winner) {
            *winner = index;
        }
    }
    let is_kept = |(index, example): (usize, &Example)| {
        let winner = winners[&line(index)];
        let (pack, origin) = &declared.origins[index];
        let (winning_pack, winning_origin) = &declared.origins[winner];
        let (label, rival) = (&example.label, &examples[winner].label);
        if label != rival
            && !is_theme(index)
            && !is_theme(winner)
            && pack == winning_pack
            && !example.tokens.is_empty()
            && !sources.is_out_of_reach(*pack)
        {
            let (text, rival_text) = (
                &declared.examples[index].text,
                &declared.examples[winner].text,
            );
            // Lines that are written differently get only a warning, as another pack's entity names may be
            // what made them alike.
            let severity = if slug(text) == slug(rival_text) {
                Severity::Mistake
            } else {
                Severity::Warning
            };
            let message = format!(
                "\"{text}\" is under `{label}`, but \"{rival_text}\" is under `{rival}` at {winning_origin}"
            );
            sources.faults.push(origin.fault(severity, message));
        }
        label == rival && !example.tokens.is_empty()
    };
    examples.iter().enumerate().map(is_kept).collect()
}

/// The items that [`distinct`] says to keep.
pub(super) fn keep<T>(kept: &[bool], items: Vec<T>) -> Vec<T> {
    let marked = items.into_iter().zip(kept);
    marked
        .filter_map(|(item, kept)| kept.then_some(item))
        .collect()
}
