//! Prints what the engine puts out.

use anyhow::Result;
use botchat_core::message::{Action, Say, Trace};
use botchat_core::{Event, Fact, Output};

use super::Session;

impl Session {
    pub(super) async fn show(&mut self, outputs: Vec<Output>) -> Result<()> {
        for output in outputs {
            let line = match output {
                Output::Say(say) => {
                    self.take_up_chatter_trace(&say);
                    Some(self.spoken(&say))
                }
                Output::Action(action) if self.host.is_repeat(&action) => None,
                Output::Action(action) => {
                    let change = self.carry_out(&action).await?;
                    if let Some(key) = &action.key {
                        self.world.send(Event::ack([key])).await??;
                    }
                    change.or_else(|| self.done(&action))
                }
                Output::Alert(alert) => {
                    Some(format!("* Moderators are alerted: {}", alert.kind.name()))
                }
                Output::Trace(trace) if trace.from != self.player => {
                    self.chatter_traces.push(*trace);
                    None
                }
                Output::Trace(trace) => {
                    let model = trace.model.as_ref();
                    let failed = model
                        .filter(|it| it.answer.is_none())
                        .and_then(|it| it.verdict.as_ref());
                    if let Some(verdict) = failed {
                        eprintln!("(From the language model, {verdict}.)");
                    } else if trace.due.is_none() {
                        eprintln!(
                            "(No reply: {}.)",
                            model.map_or(&*trace.reason, |_| "see /why")
                        );
                    }
                    self.last_trace = Some(*trace);
                    None
                }
                _ => None,
            };
            if let Some(line) = line {
                self.terminal.print(&line)?;
            }
        }
        Ok(())
    }

    /// Has `/why` explain a line of chatter, unless the player is still waiting for a reply.
    fn take_up_chatter_trace(&mut self, say: &Say) {
        let now = Some(say.tick);
        let is_its = |trace: &mut Trace| trace.from == say.from && trace.due == now;
        let trace = self.chatter_traces.extract_if(.., is_its).last();
        self.chatter_traces.retain(|trace| trace.due >= now);
        if self.last_trace.as_ref().is_none_or(|last| last.due < now) {
            self.last_trace = trace.or(self.last_trace.take());
        }
    }

    fn spoken(&self, say: &Say) -> String {
        let (name, text) = (self.name(&say.from), &say.text);
        match &say.channel {
            _ if say.from == "narrator" => text.clone(),
            _ if say.private => format!("{name} whispers: {text}"),
            Some(channel) => format!("[{channel}] {name}: {text}"),
            None => format!("{name}: {text}"),
        }
    }

    /// Describes an action. Returns `None` for one that concerns no player, such as an NPC's move.
    fn done(&self, action: &Action) -> Option<String> {
        let name = self.name(&action.from);
        let asks = format!("* {name} asks the game to: {}", action.action);
        match action.args.get("name") {
            Some(Fact::Text(emote)) if action.action == "emote" => {
                Some(format!("* {name} emotes: {emote}"))
            }
            _ if action.to.is_empty() => None,
            _ if action.args.is_empty() => Some(asks),
            _ => Some(format!("{asks} {}", serde_json::json!(action.args))),
        }
    }

    pub(super) fn name<'a>(&'a self, id: &'a str) -> &'a str {
        self.names.get(id).map_or(id, String::as_str)
    }
}
