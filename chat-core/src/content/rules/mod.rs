//! Compiles `*.replies.toml`, and joins the rules with the Rust handlers.

mod rejoinders;
mod reply;
mod scripts;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use smol_str::{SmolStr, format_smolstr};
use toml::Spanned;

use self::rejoinders::Rejoinders;
use super::intents::meaning_name;
use super::phrase_checks::unknown_phrase;
use super::recalls::Recalls;
use super::sources::Sources;
use crate::bots::{EVERY_LINE, Handler, Note, Reply, Rule, Scripts, Triggers};
use crate::language::Lexicon;
use crate::language::feeling::Feeling;
use crate::language::intent::THEME_PREFIX;
use crate::message::Fact;
use crate::message::settings::Settings;
use crate::ordered::OrderedMap;
use crate::pack::files::RuleEntry;
use crate::pack::{Fault, Origin, Reader, Severity};
use crate::quick_chat::PhraseBook;
use crate::rules::{Condition, Outcome, Store, Template, Vocabulary};
use crate::text::{slug, suggestion};

#[derive(Clone, Copy)]
pub(super) struct Compiler<'a> {
    pub vocabulary: Vocabulary<'a>,
    pub book: &'a PhraseBook,
    pub lexicon: &'a Lexicon,
    pub settings: &'a Settings,
    pub disabled_intents: &'a BTreeSet<SmolStr>,
    pub recalls: &'a Recalls,
}

#[derive(Default)]
struct Draft {
    conditions: Vec<Condition>,
    priority: i32,
    /// Each reply, with the rejoinders that only it has.
    replies: Vec<(Reply, Rejoinders)>,
    /// The rejoinders that all of the rule's replies share.
    rejoinders: Rejoinders,
    notes: BTreeMap<SmolStr, Template>,
    regard: i8,
    is_filler: bool,
    is_owners: bool,
}

/// A rule's triggers as written, and where.
type On = (Vec<String>, Origin);

impl Draft {
    /// Builds the rule, and registers its rejoinders in `triggers`.
    fn into_rule(self, name: &SmolStr, triggers: &mut Triggers) -> Rule {
        let mut replies = Vec::with_capacity(self.replies.len());
        for (mut reply, own) in self.replies {
            reply.priority = self.priority;
            reply.is_filler = self.is_filler;
            reply.rule = Some(name.clone());
            if !own.is_empty() {
                let set_name = rejoinders::name_for(&reply, name);
                let mut set = self.rejoinders.clone();
                set.extend(own);
                rejoinders::file(&set_name, name, set, triggers);
                reply.opening.rejoinders = Some(set_name);
            } else if !self.rejoinders.is_empty() {
                reply.opening.rejoinders = Some(name.clone());
            }
            replies.push(reply);
        }
        rejoinders::file(name, name, self.rejoinders, triggers);
        let notes = self.notes.into_iter();
        Rule {
            conditions: self.conditions,
            replies,
            notes: notes.map(|(name, value)| Note { name, value }).collect(),
            regard: self.regard,
            is_owners: self.is_owners,
        }
    }
}

impl Compiler<'_> {
    /// Returns a compiler for each pack, which knows whether the owner can edit it.
    pub fn for_each_pack(self, sources: &Sources) -> Vec<Self> {
        let for_pack = |pack| {
            let mut compiler = self;
            compiler.vocabulary.is_out_of_reach |= sources.is_out_of_reach(pack);
            compiler
        };
        (0..sources.pack_count()).map(for_pack).collect()
    }

    pub fn compile(
        &self,
        sources: &mut Sources,
        handlers: &[(String, Origin, Handler)],
    ) -> (Triggers, Scripts) {
        let mut drafts = OrderedMap::<SmolStr, (On, Draft)>::default();
        let packs = 0..sources.pack_count();
        let built_in: Vec<_> = packs.map(|pack| sources.is_builtin(pack)).collect();
        let compilers = self.for_each_pack(sources);
        sources.each_entry("replies", |pack, reader, entry| {
            let (name, Some(mut written)) = (entry.id(), reader.read::<RuleEntry>(&entry)) else {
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
            let own_name = (vec![name.to_string()], entry.origin);
            let (on, draft) = drafts.entry(name).or_insert((own_name, Draft::default()));
            if let Some(written) = written.on.take() {
                *on = (written.get_ref().0.clone(), reader.origin(written.span()));
            }
            draft.is_owners |= !built_in[pack];
            compilers[pack].merge(draft, written, pack, reader);
        });

        let mut triggers = Triggers::default();
        let scripts = self.scripts(sources, &mut triggers);
        let asked = |reply: &Reply| Some((reply.question.clone()?, reply.origin.clone()));
        let mut questions: Vec<_> = scripts.replies().filter_map(asked).collect();
        let mut answers = Vec::new();
        for (name, ((on, origin), draft)) in drafts {
            let is_owners = draft.is_owners;
            let rule = Arc::new(draft.into_rule(&name, &mut triggers));
            questions.extend(rule.replies.iter().filter_map(asked));
            let notes = rule.notes.iter().map(|note| &note.name);
            self.recalls.note_set(Store::Notes, notes);
            for trigger in on
                .iter()
                .filter_map(|text| self.trigger(text, &origin, &mut sources.faults))
            {
                if let Some(("yes" | "no", question)) = trigger.split_once(':') {
                    answers.push((SmolStr::from(question), origin.clone()));
                }
                let responders = triggers.entry(trigger).or_default();
                responders.rules.push(rule.clone());
                responders.has_owners |= is_owners;
            }
        }
        for (text, origin, handler) in handlers {
            if let Some(trigger) = self.trigger(text, origin, &mut sources.faults) {
                let responders = triggers.entry(trigger).or_default();
                responders.handlers.push(handler.clone());
                responders.has_owners = true;
            }
        }
        // A Rust handler may ask any question, so with handlers there is no check for answers to unasked
        // questions.
        let answers = if handlers.is_empty() {
            &answers[..]
        } else {
            &[]
        };
        check_questions(&questions, answers, &triggers, &mut sources.faults);
        (triggers, scripts)
    }

    fn merge(&self, draft: &mut Draft, written: RuleEntry, pack: usize, reader: &mut Reader) {
        if written.replace {
            draft.replies.clear();
            draft.rejoinders.clear();
        }
        draft.is_filler = written.filler.unwrap_or(draft.is_filler);
        draft.priority = written.priority.unwrap_or(draft.priority);
        if let Some(when) = written.when {
            draft.conditions = self.conditions(when, reader);
        }
        draft.regard = written.regard.unwrap_or(draft.regard);
        let mut faults = Vec::new();
        if let Some(notes) = written.remember {
            let origin = reader.origin(notes.span());
            for (name, value) in notes.into_inner() {
                match self.note(value, &origin) {
                    Ok(value) => drop(draft.notes.insert(slug(&name), value)),
                    Err(cause) => faults.push(origin.error(cause)),
                }
            }
        }
        if let Some(table) = written.rejoinders {
            let origin = reader.origin(table.span());
            let rejoinders = self.rejoinders(table.into_inner(), &origin, &mut faults);
            draft.rejoinders.extend(rejoinders);
        }
        for reply in written.replies {
            let origin = reader.origin(reply.span());
            let mut written = reply.into_inner();
            let table = std::mem::take(&mut written.rejoinders);
            let rejoinders = self.rejoinders(table, &origin, &mut faults);
            let reply = self.reply(written, pack, &origin, &mut faults);
            draft.replies.extend(reply.map(|reply| (reply, rejoinders)));
        }
        for fault in faults {
            reader.report(fault);
        }
    }

    fn conditions(&self, written: Vec<Spanned<String>>, reader: &mut Reader) -> Vec<Condition> {
        let mut conditions = Vec::new();
        for text in written {
            let origin = reader.origin(text.span());
            match self.condition(text.get_ref(), &origin) {
                Ok(condition) => conditions.push(condition),
                Err(cause) => reader.report(origin.error(cause)),
            }
        }
        conditions
    }

    pub fn condition(&self, text: &str, origin: &Origin) -> Result<Condition, String> {
        let condition = Condition::parse(text, self.vocabulary, &self.lexicon.normaliser)?;
        self.note_read(condition.recalls(), origin);
        Ok(condition)
    }

    fn note_read<'n>(&self, names: impl Iterator<Item = (Store, &'n SmolStr)>, origin: &Origin) {
        if !self.vocabulary.is_out_of_reach {
            self.recalls.note_read(names, origin);
        }
    }

    fn note(&self, value: Fact, origin: &Origin) -> Result<Template, String> {
        match value {
            Fact::Text(text) => self.template(&text, origin),
            Fact::Flag(flag) => Ok(Template::literal(flag.to_string())),
            Fact::Integer(number) => Ok(Template::literal(number.to_string())),
            Fact::Number(number) => Ok(Template::literal(number.to_string())),
            Fact::List(_) => {
                Err("`remember` takes a text, a number or a boolean, not a list".into())
            }
        }
    }

    fn trigger(&self, text: &str, origin: &Origin, faults: &mut Vec<Fault>) -> Option<SmolStr> {
        let found = match text.split_once(':').map(|(kind, name)| (slug(kind), name)) {
            None if text.trim() == EVERY_LINE => Ok(Some(EVERY_LINE.into())),
            None => self.intent(text),
            Some((kind, name)) if ["yes", "no", "event"].contains(&kind.as_str()) => {
                Ok(Some(format_smolstr!("{kind}:{}", slug(name))))
            }
            Some((kind, name)) if kind == "phrase" => match self.book.find(name) {
                Some(phrase) => Ok(Some(format_smolstr!("phrase:{}", phrase.id))),
                None if self.book.is_retired(name) => Ok(None),
                None => Err(unknown_phrase(self.book, name)),
            },
            Some((kind, name)) if kind == "form" => one_of(
                &kind,
                name,
                self.vocabulary.forms.iter().map(SmolStr::as_str),
            ),
            Some((kind, name)) if kind == "trade" => {
                one_of(&kind, name, Outcome::NAMES.map(|(name, _)| name))
            }
            Some((kind, _)) if kind == "theme" => self.intent(text),
            Some((kind, name)) if kind == "feeling" => {
                one_of(&kind, name, Feeling::ALL.map(Feeling::name))
            }
            Some((kind, _)) => Err(format!(
                "unknown trigger `{kind}:`; use yes:, no:, event:, phrase:, form:, feeling:, trade: or theme:"
            )),
        };
        found.unwrap_or_else(|cause| {
            faults.push(origin.error(cause));
            None
        })
    }

    /// Returns the intent's name, or `None` if it has been switched off, in which case its rules are dropped
    /// too.
    fn intent(&self, text: &str) -> Result<Option<SmolStr>, String> {
        let name = meaning_name(text);
        let intents = self.vocabulary.intents;
        if intents.contains(&name) || self.disabled_intents.contains(&name) {
            return Ok(intents.contains(&name).then_some(name));
        }
        Err(match name.strip_prefix(THEME_PREFIX) {
            Some(theme) => {
                let themes = intents
                    .names()
                    .filter_map(|name| name.strip_prefix(THEME_PREFIX));
                format!("unknown theme `{theme}`{}", suggestion(theme, themes))
            }
            None => format!(
                "unknown intent `{text}`{}",
                suggestion(&name, intents.names())
            ),
        })
    }
}

fn one_of<'a>(
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str> + Clone,
) -> Result<Option<SmolStr>, String> {
    let name = slug(name);
    if known.clone().into_iter().any(|known| known == name) {
        Ok(Some(format_smolstr!("{kind}:{name}")))
    } else {
        let hint = suggestion(&name, known);
        Err(format!("unknown {kind} `{name}`{hint}"))
    }
}

/// Each question should have a rule for its answer, and each such rule a question.
fn check_questions(
    questions: &[(SmolStr, Origin)],
    answers: &[(SmolStr, Origin)],
    triggers: &Triggers,
    faults: &mut Vec<Fault>,
) {
    // The rule that asked the question may have been switched off, so only a name that is close to another is
    // reported as a typo.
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
