//! Compiles one entry of a rule's `replies`.

use std::collections::BTreeMap;

use super::Compiler;
use crate::bots::{ActionTemplate, Kind, Reply};
use crate::content::patterns;
use crate::content::phrase_checks::check_phrase;
use crate::language::expectation::Opening;
use crate::language::lines;
use crate::message::Fact;
use crate::pack::files::ReplyEntry;
use crate::pack::{Fault, Origin, Severity};
use crate::rules::Template;
use crate::text::slug;
use crate::world::errands;
use crate::world::persona::Style;

const MAX_TEXT_BYTES: usize = 4000;

impl Compiler<'_> {
    /// Compiles a reply. Returns `None` if it has a fault that leaves it out.
    pub(super) fn reply(
        &self,
        written: ReplyEntry,
        pack: usize,
        origin: &Origin,
        faults: &mut Vec<Fault>,
    ) -> Option<Reply> {
        let mut reported = Reporter { origin, faults };
        let with = reported.ok(written
            .with
            .0
            .iter()
            .map(|text| self.template(text, origin))
            .collect::<Result<Vec<_>, _>>());
        let style = reported.ok(written.style.as_deref().map_or(Ok(Style::Neutral), style));
        let follow_up = reported.ok(written
            .follow_up
            .map_or(Ok(None), |intent| self.intent(&intent)));
        let expects = written.expects.0.iter().map(|intent| self.intent(intent));
        let expects = reported.ok(expects.collect::<Result<Vec<_>, _>>());
        let request = written
            .then
            .map(|then| self.request(then, written.errand, origin));
        let request = reported.ok(request.transpose());
        let weight = reported.ok(match written.weight.unwrap_or(1.0) {
            weight @ 0.0..=1e9 => Ok(weight),
            weight => Err(format!("the weight is {weight}, and must be from 0 to 1e9")),
        });
        let kind = reported.ok(
            match (written.say, written.r#type, written.silence, written.repeat) {
                (Some(text), None, false, false) => {
                    self.template(&text.0, origin).map(Kind::Phrase)
                }
                (None, Some(text), false, false) => self.template(&text, origin).map(Kind::Typed),
                (None, None, true, false) => Ok(Kind::Silence),
                (None, None, false, true) => Ok(Kind::Repeat),
                _ => {
                    Err("a reply needs exactly one of `say`, `type`, `silence` and `repeat`".into())
                }
            },
        )?;
        let with = with?;
        match &kind {
            Kind::Phrase(text) if text.is_literal() => {
                let choices: Vec<_> = with.iter().map(|value| value.text.clone()).collect();
                let choices = with
                    .iter()
                    .all(Template::is_literal)
                    .then_some(&choices[..]);
                check_phrase(self.book, &text.text, choices, pack, origin)
                    .map_err(|fault| faults.push(fault))
                    .ok()?;
            }
            Kind::Phrase(text)
                if text.as_pattern() != "*"
                    && patterns::matching(&text.as_pattern(), self.book).is_empty() =>
            {
                faults
                    .push(origin.error(format!("no phrase in the book is like \"{}\"", text.text)));
            }
            // Facts are skipped here, because `botchat check` tests them against the real settings.
            Kind::Typed(text) if text.is_literal() && !written.fact => {
                if let Err(cause) = lines::cut(&text.text, 1, self.settings) {
                    let message = format!("by default this is never said: {cause}");
                    faults.push(origin.fault(Severity::Warning, message));
                }
            }
            _ => {}
        }
        Some(Reply {
            with,
            weight: weight?,
            style: style?,
            exact: written.exact || written.fact,
            is_fact: written.fact,
            emote: written.emote.map(|name| name.trim().into()),
            question: written.ask.as_deref().map(slug),
            follow_up: follow_up?,
            opening: Opening {
                expects: expects?.into_iter().flatten().collect(),
                rejoinders: None,
            },
            request: request?,
            ..Reply::new(kind, origin.clone())
        })
    }

    pub fn template(&self, text: &str, origin: &Origin) -> Result<Template, String> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(format!("a text may have {MAX_TEXT_BYTES} bytes at most"));
        }
        let template = Template::parse(text.trim(), self.vocabulary)?;
        self.note_read(template.recalls(), origin);
        Ok(template)
    }

    pub fn request(
        &self,
        mut args: BTreeMap<String, Fact>,
        is_errand: Option<bool>,
        origin: &Origin,
    ) -> Result<ActionTemplate, String> {
        let Some((_, Fact::Text(action))) =
            args.extract_if(.., |key, _| slug(key) == "action").next()
        else {
            return Err("`then` needs an `action`, as in { action = \"follow\" }".into());
        };
        let mut request = ActionTemplate {
            action: action.trim().into(),
            is_errand: is_errand.unwrap_or(errands::lasts(action.trim())),
            fixed: BTreeMap::new(),
            computed: Vec::new(),
        };
        for (key, value) in args {
            match value {
                Fact::Text(text) => request.computed.push((key, self.template(&text, origin)?)),
                _ => {
                    request.fixed.insert(key, value);
                }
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
        result
            .map_err(|cause| self.faults.push(self.origin.error(cause)))
            .ok()
    }
}

fn style(text: &str) -> Result<Style, String> {
    let found = Style::NAMES
        .into_iter()
        .find(|(name, _)| *name == slug(text))
        .map(|(_, style)| style);
    found.ok_or_else(|| {
        format!(
            "unknown style `{text}`; use {}",
            Style::NAMES.map(|(name, _)| name).join(", ")
        )
    })
}
