//! Compiles `*.chatter.toml`. Each line of a script is compiled as a rule is.

use std::sync::Arc;

use smol_str::{SmolStr, format_smolstr};
use toml::Spanned;

use super::{Compiler, Draft};
use crate::bots::{Addressee, Kind, Responders, Script, ScriptLine, Scripts, Subject, Triggers};
use crate::content::sources::Sources;
use crate::ordered::OrderedMap;
use crate::pack::files::{RuleEntry, ScriptEntry, ScriptLineEntry};
use crate::pack::{Origin, Reader, Severity};
use crate::text::{slug, suggestion};

const MAX_LINE_COUNT: usize = 24;
const MAX_ROLE_COUNT: usize = 3;
/// In `to`, the player who is listening.
const PLAYER: &str = "player";
/// In `about`, any entity of the type.
const ANY: &str = "*";

/// What the lines of one script share while they are compiled.
struct ScriptCompiler<'a> {
    compiler: Compiler<'a>,
    name: SmolStr,
    pack: usize,
    roles: Vec<SmolStr>,
    line_names: Vec<SmolStr>,
    triggers: &'a mut Triggers,
}

impl Compiler<'_> {
    /// Compiles the scripts, and registers their lines' rejoinders in `triggers`.
    pub(super) fn scripts(&self, sources: &mut Sources, triggers: &mut Triggers) -> Scripts {
        let mut by_name = OrderedMap::<SmolStr, (Vec<SmolStr>, Script)>::default();
        let compilers = self.for_each_pack(sources);
        sources.each_entry("chatter", |pack, reader, entry| {
            let (name, Some(written)) = (entry.id(), reader.read::<ScriptEntry>(&entry)) else {
                return;
            };
            if written.enabled == Some(false) {
                if by_name.remove(&name).is_none() {
                    let hint = suggestion(&name, by_name.keys().map(SmolStr::as_str));
                    let message = format!("no earlier script is named `{name}`{hint}");
                    reader.report(entry.origin.fault(Severity::Mistake, message));
                }
                return;
            }
            let compiler = ScriptCompiler {
                compiler: compilers[pack],
                name: name.clone(),
                pack,
                roles: Vec::new(),
                line_names: Vec::new(),
                triggers,
            };
            let events: Result<Vec<_>, _> =
                written.on.0.iter().map(|text| event_name(text)).collect();
            match events
                .and_then(|events| Ok((events, compiler.script(written, &entry.origin, reader)?)))
            {
                Ok(script) => drop(by_name.insert(name, script)),
                Err(cause) => reader.report(entry.origin.error(cause)),
            }
        });

        let mut scripts = Scripts::default();
        for (_, (events, script)) in by_name {
            if events.is_empty() {
                scripts.idle.push(script);
                continue;
            }
            for event in events {
                scripts
                    .on_event
                    .entry(event)
                    .or_default()
                    .push(script.clone());
            }
        }
        scripts
    }
}

impl ScriptCompiler<'_> {
    fn script(
        mut self,
        mut written: ScriptEntry,
        origin: &Origin,
        reader: &mut Reader,
    ) -> Result<Script, String> {
        let written_lines = take_lines(&mut written, origin, reader)?;
        for (_, line) in &written_lines {
            let role = slug(&line.by);
            if !self.roles.contains(&role) {
                self.roles.push(role);
            }
        }
        if self.roles.len() > MAX_ROLE_COUNT {
            let roles = self.roles.join(", ");
            return Err(format!(
                "a script has {MAX_ROLE_COUNT} roles at most, and this has {roles}"
            ));
        }
        let weight = written.weight.unwrap_or(1.0);
        if !(0.0..=1e9).contains(&weight) {
            return Err(format!("the weight is {weight}, and must be from 0 to 1e9"));
        }
        let mut lines = Vec::new();
        for (index, (origin, line)) in written_lines.into_iter().enumerate() {
            match self.line(line, index, reader) {
                Ok(line) => lines.push(line),
                Err(cause) => reader.report(origin.error(cause)),
            }
        }
        let mut about = Vec::new();
        for (kind, value) in &written.about {
            let origin = reader.origin(value.span());
            match self.subject(kind, value.get_ref(), &origin) {
                Ok(subject) => about.push(subject),
                Err(cause) => reader.report(origin.error(cause)),
            }
        }
        Ok(Script {
            conditions: self.compiler.conditions(written.when, reader).into(),
            name: self.name,
            about,
            weight,
            priority: written.priority,
            role_count: self.roles.len(),
            lines: lines.into(),
        })
    }

    fn line(
        &mut self,
        written: ScriptLineEntry,
        index: usize,
        reader: &mut Reader,
    ) -> Result<ScriptLine, String> {
        let role = self.role(&written.by)?;
        let to = match written.to.as_deref().map(slug) {
            Some(name) if name == PLAYER => Some(Addressee::Player),
            Some(name) => Some(Addressee::Role(self.role(&name)?)),
            None => None,
        };
        let after = written.after.as_deref().map(slug);
        if let Some(after) = after
            .as_ref()
            .filter(|after| !self.line_names.contains(after))
        {
            let hint = suggestion(after, self.line_names.iter().map(SmolStr::as_str));
            return Err(format!("no earlier line is named `{after}`{hint}"));
        } else if to == Some(Addressee::Role(role)) {
            return Err("a role cannot speak to itself".into());
        } else if written.replies.is_empty() {
            return Err("a line needs `replies`".into());
        }
        let name = written.name.as_deref().map(slug);
        self.line_names.extend(name.clone());

        let rule = RuleEntry {
            when: Some(written.when),
            replies: written.replies,
            rejoinders: written.rejoinders,
            ..RuleEntry::default()
        };
        let mut draft = Draft::default();
        self.compiler.merge(&mut draft, rule, self.pack, reader);
        for (reply, _) in &draft.replies {
            if reply.request.is_some() || matches!(reply.kind, Kind::Silence | Kind::Repeat) {
                reader.report(
                    reply
                        .origin
                        .error("a script cannot use `then`, `silence` or `repeat`"),
                );
            }
        }
        // The name includes the pack, so that a script does not inherit the rejoinders of one that it
        // replaces.
        let rule_name = format_smolstr!("{}.{}.{}", self.name, self.pack, index + 1);

        let rule = draft.into_rule(&rule_name, self.triggers);
        Ok(ScriptLine {
            role,
            to,
            name,
            after,
            wordings: Responders {
                rules: vec![Arc::new(rule)],
                ..Responders::default()
            },
        })
    }

    fn role(&self, name: &str) -> Result<usize, String> {
        let name = slug(name);
        if name.is_empty() || name == PLAYER {
            return Err(
                "a line needs `by`, with a name for the role of the bot that says it".into(),
            );
        }
        self.roles
            .iter()
            .position(|role| *role == name)
            .ok_or_else(|| {
                let hint = suggestion(
                    &name,
                    self.roles.iter().map(SmolStr::as_str).chain([PLAYER]),
                );
                format!("no line is by `{name}`{hint}")
            })
    }

    fn subject(&self, kind: &str, value: &str, origin: &Origin) -> Result<Subject, String> {
        let entities = self.compiler.vocabulary.entities;
        let kind = slug(kind);
        if !entities.has_kind(&kind) {
            let hint = suggestion(&kind, entities.kind_names());
            return Err(format!("unknown entity type `{kind}`{hint}"));
        }
        let value = (value.trim() != ANY).then(|| self.compiler.template(value, origin));
        Ok(Subject {
            kind,
            value: value.transpose()?,
        })
    }
}

/// Takes a script's lines, each with its origin. A script with no `lines` key is itself a single line.
fn take_lines(
    written: &mut ScriptEntry,
    origin: &Origin,
    reader: &Reader,
) -> Result<Vec<(Origin, ScriptLineEntry)>, String> {
    let is_a_line =
        !written.replies.is_empty() || written.to.is_some() || written.rejoinders.is_some();
    let placed = |line: Spanned<ScriptLineEntry>| (reader.origin(line.span()), line.into_inner());
    match written.lines.len() {
        0 => {
            let line = ScriptLineEntry {
                by: "bot".into(),
                to: written.to.take(),
                replies: std::mem::take(&mut written.replies),
                rejoinders: written.rejoinders.take(),
                ..ScriptLineEntry::default()
            };
            Ok(vec![(origin.clone(), line)])
        }
        _ if is_a_line => Err(
            "in a script with `lines`, each line has its own `to`, `replies` and `rejoinders`"
                .into(),
        ),
        1..=MAX_LINE_COUNT => Ok(written.lines.drain(..).map(placed).collect()),
        _ => Err(format!("a script has {MAX_LINE_COUNT} lines at most")),
    }
}

fn event_name(trigger: &str) -> Result<SmolStr, String> {
    match trigger.split_once(':') {
        Some((kind, name)) if slug(kind) == "event" => Ok(slug(name)),
        _ => Err(format!(
            "a script starts on `event:NAME` or has no `on`, but this has `{trigger}`"
        )),
    }
}
