//! Turns each entry of the answer files into the intent and the rule that it is short for.

use ahash::AHashMap;
use smol_str::{SmolStr, format_smolstr};
use toml::Spanned;
use toml::de::DeValue;

use crate::pack::answers::{self, AnswerEntry};
use crate::pack::{Entry, Fault, Lines, Pack, Severity, answer_lists};
use crate::text::suggestion;

/// Keeps an entry named `wait` or `thanks` apart from the built-in intent.
const NAME_PREFIX: &str = "answer_";
const MAX_ENTRY_COUNT: usize = 3000;
const MAX_NAME_BYTES: usize = 200;

/// An entry of an answer file, with the pack that it comes from.
pub(super) struct Shorthand {
    pub pack: usize,
    pub lines: Lines,
    entry: AnswerEntry,
    /// An earlier pack answered this entry too. Its answers are replaced, so that an outdated fact is no
    /// longer said.
    is_correction: bool,
}

pub(super) fn read(packs: &[Pack], faults: &mut Vec<Fault>) -> Vec<Shorthand> {
    let mut shorthands = Vec::new();
    let mut answering_packs = AHashMap::<SmolStr, usize>::new();
    let mut wordings = AHashMap::new();
    for (pack, written) in packs.iter().enumerate() {
        faults.extend(written.sheet_hints());
        for file in written.files.iter().filter(|file| file.kind == "answers") {
            let file = if file.is_toml() {
                answers::read(file, faults)
            } else {
                answer_lists::read(file, faults)
            };
            for mut entry in file.entries {
                if entry.is_unnamed {
                    keep_apart(&mut entry, &mut wordings);
                }
                let earlier_pack = answering_packs.get(&entry.name).copied();
                if earlier_pack.is_none() {
                    if answering_packs.len() == MAX_ENTRY_COUNT {
                        let limit = format!("the packs may have {MAX_ENTRY_COUNT} entries at most");
                        faults.push(entry.origin.error(limit));
                        return Vec::new();
                    } else if let Some(fault) = fault_in_new(&entry, &answering_packs) {
                        faults.push(fault);
                        continue;
                    }
                }
                if !entry.answers.is_empty() {
                    answering_packs.insert(entry.name.clone(), pack);
                }
                shorthands.push(Shorthand {
                    pack,
                    lines: file.lines.clone(),
                    entry,
                    is_correction: earlier_pack.is_some_and(|earlier| earlier < pack),
                });
            }
        }
    }
    shorthands
}

/// The questions about `::home` and `/home` make the same name, so the second gets a number. `wordings` holds the
/// questions that have made each name.
fn keep_apart(entry: &mut AnswerEntry, wordings: &mut AHashMap<SmolStr, Vec<String>>) {
    let question = entry.questions.first();
    let wording = question.map_or(String::new(), |it| answer_lists::wording(it.get_ref()));
    let earlier = wordings.entry(entry.name.clone()).or_default();
    let position = earlier.iter().position(|it| *it == wording);
    let position = position.unwrap_or_else(|| {
        earlier.push(wording);
        earlier.len() - 1
    });
    if position > 0 {
        entry.name = format_smolstr!("{}_variant_{}", entry.name, position + 1);
    }
}

/// Checks an entry whose name is new. Only a change to an earlier entry may leave out `ask` or `answer`.
fn fault_in_new(entry: &AnswerEntry, earlier: &AHashMap<SmolStr, usize>) -> Option<Fault> {
    let name = &entry.name;
    let hint = || suggestion(name, earlier.keys().map(SmolStr::as_str));
    let message = if name.is_empty() || name.len() > MAX_NAME_BYTES {
        format!("an entry's name needs a letter or a digit, and {MAX_NAME_BYTES} bytes at most")
    } else if entry.enabled == Some(false) && entry.answers.is_empty() {
        format!("no earlier entry is named `{name}`{}", hint())
    } else if entry.questions.is_empty() || entry.answers.is_empty() {
        format!(
            "`{name}` needs both `ask` and `answer`, as no earlier entry has that name{}",
            hint()
        )
    } else {
        return None;
    };
    Some(entry.origin.fault(Severity::Mistake, message))
}

impl Shorthand {
    /// Returns the table that this entry stands for in a file of the given kind, if any.
    pub fn table_for(&self, kind: &str) -> Option<Entry<'static>> {
        let entry = &self.entry;
        let keys = match kind {
            "intents" => self.intent(),
            "replies" if !entry.answers.is_empty() => self.rule(),
            _ => return None,
        };
        Some(Entry {
            key: format!("{NAME_PREFIX}{}", entry.name).into(),
            origin: entry.origin.clone(),
            value: Spanned::new(0..0, table(keys)),
        })
    }

    /// Returns the entry's intent and its answers as one text, if it has any.
    pub fn answer_text(&self) -> Option<(SmolStr, String)> {
        let texts = Vec::from_iter(self.entry.answers.iter().map(|it| it.get_ref().as_str()));
        let intent = format!("{NAME_PREFIX}{}", self.entry.name);
        (!texts.is_empty()).then(|| (intent.into(), texts.join(" ")))
    }

    fn intent(&self) -> Keys {
        let entry = &self.entry;
        let examples = list(&entry.questions, |text| {
            DeValue::String(text.to_owned().into())
        });
        let replaces = entry.replace && (!entry.questions.is_empty() || entry.enabled.is_some());
        let mut keys = vec![
            ("examples", examples),
            ("strict", DeValue::Boolean(true)),
            ("replace", DeValue::Boolean(replaces)),
        ];
        keys.extend(entry.open.map(|open| ("open", DeValue::Boolean(open))));
        keys.extend(entry.enabled.map(|on| ("enabled", DeValue::Boolean(on))));
        keys
    }

    fn rule(&self) -> Keys {
        let reply = |text: &str| {
            let literal = text.replace('{', "{{").replace('}', "}}");
            table(vec![
                ("type", DeValue::String(literal.into())),
                ("fact", DeValue::Boolean(true)),
            ])
        };
        vec![
            ("replies", list(&self.entry.answers, reply)),
            ("replace", DeValue::Boolean(self.is_correction)),
        ]
    }
}

type Keys = Vec<(&'static str, DeValue<'static>)>;

fn table(keys: Keys) -> DeValue<'static> {
    let unplaced = |(key, value): (&'static str, _)| {
        (Spanned::new(0..0, key.into()), Spanned::new(0..0, value))
    };
    DeValue::Table(keys.into_iter().map(unplaced).collect())
}

/// Makes a TOML list in which each item keeps its text's span, so that faults and traces point to the line
/// that the author wrote.
fn list(texts: &[Spanned<String>], item: impl Fn(&str) -> DeValue<'static>) -> DeValue<'static> {
    let placed = |text: &Spanned<String>| Spanned::new(text.span(), item(text.get_ref()));
    DeValue::Array(texts.iter().map(placed).collect())
}
