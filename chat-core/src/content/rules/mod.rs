//! Compiles `*.replies.toml`, and joins the rules with the Rust handlers.

mod reply;

use std::collections::BTreeSet;
use std::sync::Arc;

use smol_str::{SmolStr, format_smolstr};

use super::phrase_checks::unknown_phrase;
use super::sources::Sources;
use crate::bots::{Handler, Reply, Rule, Triggers};
use crate::language::Lexicon;
use crate::ordered::OrderedMap;
use crate::pack::files::RuleEntry;
use crate::pack::{Fault, Origin, Reader, Severity};
use crate::quick_chat::PhraseBook;
use crate::rules::{Condition, Vocabulary};
use crate::text::{slug, suggestion};

pub(super) struct Compiler<'a> {
    pub vocabulary: Vocabulary<'a>,
    pub book: &'a PhraseBook,
    pub lexicon: &'a Lexicon,
    pub disabled_intents: &'a BTreeSet<SmolStr>,
}

struct Draft {
    on: (Vec<String>, Origin),
    conditions: Vec<Condition>,
    priority: i32,
    replies: Vec<Reply>,
}

impl Compiler<'_> {
    pub fn compile(
        &self,
        sources: &mut Sources,
        handlers: &[(String, Origin, Handler)],
    ) -> Triggers {
        let mut drafts = OrderedMap::<SmolStr, Draft>::default();
        sources.each_entry("replies", |pack, reader, entry| {
            let (name, Some(written)) = (entry.id(), reader.read::<RuleEntry>(&entry)) else {
                return;
            };
            let is_off = written.enabled == Some(false);
            if (written.replace || is_off) && !drafts.contains_key(&name) {
                let hint = suggestion(&name, drafts.keys().map(SmolStr::as_str));
                reader.report(entry.origin.fault(
                    Severity::Mistake,
                    format!("no earlier rule is named `{name}`{hint}"),
                ));
            }
            if is_off {
                drafts.remove(&name);
                return;
            }
            let on = (vec![name.to_string()], entry.origin);
            let draft = drafts.entry(name).or_insert(Draft {
                on,
                conditions: Vec::new(),
                priority: 0,
                replies: Vec::new(),
            });
            self.merge(draft, written, pack, reader);
        });

        let mut triggers = Triggers::default();
        let mut questions = Vec::new();
        let mut answers = Vec::new();
        for (
            name,
            Draft {
                on: (on, origin),
                conditions,
                priority,
                mut replies,
            },
        ) in drafts
        {
            for reply in &mut replies {
                reply.priority = priority;
                reply.rule = Some(name.clone());
            }
            questions.extend(
                replies
                    .iter()
                    .filter_map(|reply| Some((reply.question.clone()?, reply.origin.clone()))),
            );
            let rule = Arc::new(Rule {
                conditions,
                replies,
            });
            for trigger in on
                .iter()
                .filter_map(|text| self.trigger(text, &origin, &mut sources.faults))
            {
                if let Some(("yes" | "no", question)) = trigger.split_once(':') {
                    answers.push((SmolStr::from(question), origin.clone()));
                }
                triggers
                    .entry(trigger)
                    .or_default()
                    .rules
                    .push(rule.clone());
            }
        }
        for (text, origin, handler) in handlers {
            if let Some(trigger) = self.trigger(text, origin, &mut sources.faults) {
                triggers
                    .entry(trigger)
                    .or_default()
                    .handlers
                    .push(handler.clone());
            }
        }
        // A Rust handler may ask any question.
        let answers = if handlers.is_empty() {
            &answers[..]
        } else {
            &[]
        };
        check_questions(&questions, answers, &triggers, &mut sources.faults);
        triggers
    }

    fn merge(&self, draft: &mut Draft, written: RuleEntry, pack: usize, reader: &mut Reader) {
        if written.replace {
            draft.replies.clear();
        }
        if let Some(on) = written.on {
            draft.on = (on.get_ref().0.clone(), reader.origin(on.span()));
        }
        draft.priority = written.priority.unwrap_or(draft.priority);
        if let Some(when) = written.when {
            draft.conditions.clear();
            for text in when {
                match Condition::parse(text.get_ref(), self.vocabulary, &self.lexicon.normaliser) {
                    Ok(condition) => draft.conditions.push(condition),
                    Err(cause) => reader.report(reader.origin(text.span()).error(cause)),
                }
            }
        }
        for reply in written.replies {
            let mut faults = Vec::new();
            let origin = reader.origin(reply.span());
            let written = reply.into_inner();
            draft
                .replies
                .extend(self.reply(written, pack, &origin, &mut faults));
            for fault in faults {
                reader.report(fault);
            }
        }
    }

    fn trigger(&self, text: &str, origin: &Origin, faults: &mut Vec<Fault>) -> Option<SmolStr> {
        let found = match text.split_once(':').map(|(kind, name)| (slug(kind), name)) {
            None => self.intent(text),
            Some((kind, name)) if ["yes", "no", "event"].contains(&kind.as_str()) => {
                Ok(Some(format_smolstr!("{kind}:{}", slug(name))))
            }
            Some((kind, name)) if kind == "phrase" => match self.book.find(name) {
                Some(phrase) => Ok(Some(format_smolstr!("phrase:{}", phrase.id))),
                None if self.book.is_retired(name) => Ok(None),
                None => Err(unknown_phrase(self.book, name)),
            },
            Some((kind, _)) => Err(format!(
                "unknown trigger `{kind}:`; use yes:, no:, event: or phrase:"
            )),
        };
        found.unwrap_or_else(|cause| {
            faults.push(origin.error(cause));
            None
        })
    }

    /// `None` for an intent that has been switched off, which takes its rules with it.
    fn intent(&self, text: &str) -> Result<Option<SmolStr>, String> {
        let name = slug(text);
        let intents = self.vocabulary.intents;
        if intents.contains(&name) || self.disabled_intents.contains(&name) {
            return Ok(intents.contains(&name).then_some(name));
        }
        Err(format!(
            "unknown intent `{text}`{}",
            suggestion(&name, intents.names())
        ))
    }
}

/// Each question should have a rule for its answer, and each such rule a question.
fn check_questions(
    questions: &[(SmolStr, Origin)],
    answers: &[(SmolStr, Origin)],
    triggers: &Triggers,
    faults: &mut Vec<Fault>,
) {
    // A rule that asked may have been switched off, so only a name close to another is taken for a slip.
    let asked: BTreeSet<_> = questions.iter().map(|(name, _)| name.as_str()).collect();
    for (name, origin) in answers
        .iter()
        .filter(|(name, _)| !asked.contains(name.as_str()))
    {
        let hint = suggestion(name, asked.iter().copied());
        if !hint.is_empty() {
            faults.push(origin.fault(Severity::Warning, format!("no reply asks `{name}`{hint}")));
        }
    }
    for (name, origin) in questions {
        if !["yes", "no"]
            .iter()
            .any(|answer| triggers.contains_key(&format_smolstr!("{answer}:{name}")))
        {
            faults.push(origin.fault(
                Severity::Mistake,
                format!("no rule is on `yes:{name}` or `no:{name}`"),
            ));
        }
    }
}
