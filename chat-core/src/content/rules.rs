//! Compiles `*.replies.toml`, and joins the rules with the Rust handlers.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use smol_str::{SmolStr, format_smolstr};

use super::patterns;
use super::sources::Sources;
use crate::message::Fact;
use crate::ordered::OrderedMap;
use crate::pack::files::{ReplyEntry, RuleEntry};
use crate::pack::{Fault, Origin, Reader, Severity};
use crate::persona::Style;
use crate::quick_chat::{Choice, PhraseBook, phrase_key};
use crate::replies::{Condition, Handler, Kind, Reply, Request, Rule, Template, Triggers, Vocabulary};
use crate::settings::Settings;
use crate::text::{slug, suggestion};
use crate::understanding::Lexicon;

const MAX_TEXT_BYTES: usize = 4000;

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
    pub fn compile(&self, sources: &mut Sources, handlers: &[(String, Origin, Handler)]) -> Triggers {
        let mut drafts = OrderedMap::<SmolStr, Draft>::default();
        sources.each_entry("replies", |pack, reader, entry| {
            let (name, Some(written)) = (entry.id(), reader.read::<RuleEntry>(&entry)) else { return };
            let is_off = written.enabled == Some(false);
            if (written.replace || is_off) && !drafts.contains_key(&name) {
                let hint = suggestion(&name, drafts.keys().map(SmolStr::as_str));
                reader.report(
                    entry.origin.fault(Severity::Mistake, format!("no earlier rule is named `{name}`{hint}")),
                );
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
        for Draft { on: (on, origin), conditions, priority, mut replies } in
            drafts.into_iter().map(|(_, draft)| draft)
        {
            replies.iter_mut().for_each(|reply| reply.priority = priority);
            questions.extend(
                replies.iter().filter_map(|reply| Some((reply.question.clone()?, reply.origin.clone()))),
            );
            let rule = Arc::new(Rule { conditions, replies });
            for trigger in on.iter().filter_map(|text| self.trigger(text, &origin, &mut sources.faults)) {
                triggers.entry(trigger).or_default().rules.push(rule.clone());
            }
        }
        for (text, origin, handler) in handlers {
            if let Some(trigger) = self.trigger(text, origin, &mut sources.faults) {
                triggers.entry(trigger).or_default().handlers.push(handler.clone());
            }
        }
        for (name, origin) in questions {
            if !["yes", "no"].iter().any(|answer| triggers.contains_key(&format_smolstr!("{answer}:{name}")))
            {
                sources.faults.push(
                    origin.fault(Severity::Mistake, format!("no rule is on `yes:{name}` or `no:{name}`")),
                );
            }
        }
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
            let (origin, written) = (reader.origin(reply.span()), reply.into_inner());
            draft.replies.extend(self.reply(written, pack, &origin, &mut faults));
            faults.into_iter().for_each(|fault| reader.report(fault));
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
            Some((kind, _)) => Err(format!("unknown trigger `{kind}:`; use yes:, no:, event: or phrase:")),
        };
        found.unwrap_or_else(|cause| {
            faults.push(origin.error(cause));
            None
        })
    }

    /// `None` for an intent that has been switched off, which takes its rules with it.
    fn intent(&self, text: &str) -> Result<Option<SmolStr>, String> {
        let (name, intents) = (slug(text), self.vocabulary.intents);
        if intents.contains(&name) || self.disabled_intents.contains(&name) {
            return Ok(intents.contains(&name).then_some(name));
        }
        Err(format!("unknown intent `{text}`{}", suggestion(&name, intents.names())))
    }

    fn reply(
        &self,
        written: ReplyEntry,
        pack: usize,
        origin: &Origin,
        faults: &mut Vec<Fault>,
    ) -> Option<Reply> {
        let mut reported = Reporter { origin, faults };
        let with =
            reported.ok(written.with.0.iter().map(|text| self.template(text)).collect::<Result<Vec<_>, _>>());
        let style = reported.ok(written.style.as_deref().map_or(Ok(Style::Neutral), style));
        let follow_up = reported.ok(written.follow_up.map_or(Ok(None), |intent| self.intent(&intent)));
        let request = reported.ok(written.then.map(|then| self.request(then)).transpose());
        let weight = reported.ok(match written.weight.unwrap_or(1.0) {
            weight @ 0.0..=1e9 => Ok(weight),
            weight => Err(format!("the weight is {weight}, and must be from 0 to 1e9")),
        });
        let kind = reported.ok(match (written.say, written.r#type, written.silence, written.repeat) {
            (Some(text), None, false, false) => self.template(&text.0).map(Kind::Phrase),
            (None, Some(text), false, false) => self.template(&text).map(Kind::Typed),
            (None, None, true, false) => Ok(Kind::Silence),
            (None, None, false, true) => Ok(Kind::Repeat),
            _ => Err("a reply needs exactly one of `say`, `type`, `silence` and `repeat`".into()),
        })?;
        let with = with?;
        match &kind {
            Kind::Phrase(text) if text.is_literal() => {
                let choices: Vec<_> = with.iter().map(|value| value.text.clone()).collect();
                let choices = with.iter().all(Template::is_literal).then_some(&choices[..]);
                check_phrase(self.book, &text.text, choices, pack, origin)
                    .map_err(|fault| faults.push(fault))
                    .ok()?;
            }
            Kind::Phrase(text)
                if text.as_pattern() != "*"
                    && patterns::matching(&text.as_pattern(), self.book).is_empty() =>
            {
                faults.push(origin.error(format!("no phrase in the book is like \"{}\"", text.text)));
            }
            Kind::Typed(text) if text.is_literal() => {
                let Settings { command_prefixes, max_chat_length, .. } = Settings::default();
                if text.text.starts_with(|first| command_prefixes.contains(first))
                    || text.text.chars().count() > max_chat_length
                {
                    let message = "by default this is never said, as it starts like a command or is longer than chat allows";
                    faults.push(origin.fault(Severity::Warning, message));
                }
            }
            _ => {}
        }
        let question = written.ask.as_deref().map(slug);
        let (weight, style, follow_up, request, exact) =
            (weight?, style?, follow_up?, request?, written.exact);
        Some(Reply {
            with,
            weight,
            style,
            exact,
            question,
            follow_up,
            request,
            ..Reply::new(kind, origin.clone())
        })
    }

    fn template(&self, text: &str) -> Result<Template, String> {
        match text.len() {
            0..=MAX_TEXT_BYTES => Template::parse(text.trim(), self.vocabulary),
            _ => Err(format!("a text may have {MAX_TEXT_BYTES} bytes at most")),
        }
    }

    fn request(&self, mut args: BTreeMap<String, Fact>) -> Result<Request, String> {
        let Some((_, Fact::Text(action))) = args.extract_if(.., |key, _| slug(key) == "action").next() else {
            return Err("`then` needs an `action`, as in { action = \"follow\" }".into());
        };
        let mut request =
            Request { action: action.trim().into(), fixed: BTreeMap::new(), computed: Vec::new() };
        for (key, value) in args {
            match value {
                Fact::Text(text) => request.computed.push((key, self.template(&text)?)),
                _ => drop(request.fixed.insert(key, value)),
            }
        }
        Ok(request)
    }
}

struct Reporter<'a> {
    origin: &'a Origin,
    faults: &'a mut Vec<Fault>,
}

impl Reporter<'_> {
    fn ok<T>(&mut self, result: Result<T, String>) -> Option<T> {
        result.map_err(|cause| self.faults.push(self.origin.error(cause))).ok()
    }
}

fn style(text: &str) -> Result<Style, String> {
    let found = Style::NAMES.into_iter().find(|(name, _)| *name == slug(text)).map(|(_, style)| style);
    found.ok_or_else(|| {
        format!("unknown style `{text}`; use {}", Style::NAMES.map(|(name, _)| name).join(", "))
    })
}

/// Checks that a phrase exists and, if its choices are known ahead of time, that it has those options.
/// What a later pack's book has taken away is only a warning: the author could not have known.
pub(super) fn check_phrase(
    book: &PhraseBook,
    text: &str,
    choices: Option<&[String]>,
    pack: usize,
    origin: &Origin,
) -> Result<(), Fault> {
    if book.last_pack > pack && book.is_retired(text) {
        return Err(
            origin.fault(Severity::Warning, format!("left out: this game has no phrase like \"{text}\""))
        );
    }
    let phrase = book.find(text).ok_or_else(|| origin.error(unknown_phrase(book, text)))?;
    let Some(choices) = choices else { return Ok(()) };
    let choices: Vec<_> = choices.iter().map(|text| Choice::Text(text.into())).collect();
    book.chosen_values(phrase, &choices).map(drop).map_err(|cause| match book.last_pack > pack {
        true => origin.fault(Severity::Warning, format!("left out: in this game, {cause}")),
        false => origin.error(cause),
    })
}

fn unknown_phrase(book: &PhraseBook, text: &str) -> String {
    let hint =
        suggestion(&phrase_key(text), book.wordings().filter(|(_, id)| id.is_some()).map(|(key, _)| key));
    format!("unknown phrase \"{}\"{hint}", text.trim())
}
