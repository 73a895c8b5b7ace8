//! Compiles `rejoinders`: the short answers that may follow a reply.

use std::collections::BTreeMap;
use std::sync::Arc;

use smol_str::{SmolStr, format_smolstr};
use xxhash_rust::xxh3::xxh3_64;

use super::Compiler;
use crate::bots::{Kind, Reply, Rule, Triggers, rejoinder_trigger};
use crate::pack::files::Texts;
use crate::pack::{Fault, Origin};
use crate::text::{slug, suggestion};

/// Replies, keyed by the intent or the form of the player's next line.
pub(super) type Rejoinders = BTreeMap<SmolStr, Vec<Reply>>;

impl Compiler<'_> {
    pub(super) fn rejoinders(
        &self,
        written: BTreeMap<String, Texts>,
        origin: &Origin,
        faults: &mut Vec<Fault>,
    ) -> Rejoinders {
        let forms = self.vocabulary.forms.iter().map(SmolStr::as_str);
        let known = || self.vocabulary.intents.names().chain(forms.clone());
        let mut rejoinders = Rejoinders::new();
        for (key, Texts(texts)) in written {
            let key = slug(&key);
            if !known().any(|name| name == key) && !self.disabled_intents.contains(&key) {
                let hint = suggestion(&key, known());
                faults.push(origin.error(format!("`{key}` is neither an intent nor a form{hint}")));
            }
            let replies = rejoinders.entry(key).or_default();
            for text in texts {
                match self.template(&text, origin) {
                    Ok(text) => replies.push(Reply::new(Kind::Typed(text), origin.clone())),
                    Err(cause) => faults.push(origin.error(cause)),
                }
            }
        }
        rejoinders
    }
}

/// Returns the name under which one reply's own rejoinders are registered. It is a hash of the reply's text,
/// so a conversation finds them again after a reload.
pub(super) fn name_for(reply: &Reply, rule: &str) -> SmolStr {
    format_smolstr!("{rule}/{:x}", xxh3_64(reply.kind.text().as_bytes()) as u32)
}

pub(super) fn file(name: &SmolStr, rule: &SmolStr, set: Rejoinders, triggers: &mut Triggers) {
    for (key, mut replies) in set {
        for reply in &mut replies {
            reply.rule = Some(rule.clone());
            // The same rejoinders stay open after one is used, so that "since when?" can follow "why?".
            reply.opening.rejoinders = Some(name.clone());
        }
        let rule = Rule {
            replies,
            ..Rule::default()
        };
        let responders = triggers.entry(rejoinder_trigger(name, &key)).or_default();
        responders.rules.push(Arc::new(rule));
    }
}
