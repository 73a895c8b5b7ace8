//! Moves each trade and reward from being earned, through being sent, to being acknowledged.

use super::WorldState;
use super::ledger::{Debt, Delivery};
use super::roster::Actor;
use crate::message::{Action, ErrorCode, EventError, Output};

/// How long a host has to acknowledge a payment before it comes again.
const RESEND_MS: u32 = 6000;
/// The resend delay for a player who has left. It is longer because many games cannot pay an absent player.
const RESEND_IN_ABSENCE_MS: u32 = 300_000;

impl WorldState {
    /// Fails if a payment to this player could be lost.
    pub fn check_can_pay(&self, player: &str) -> Result<(), EventError> {
        if !self.host.acks {
            let message = r#"the NPC declined a trade or reward: send {"type":"host","acks":true}, also after each restart, and `ack` each payment's key once you have credited it"#;
            return Err(EventError::new(ErrorCode::NeedsAcks, message));
        }
        if self.unpayable.contains(player) {
            let message = "the NPC declined a trade or reward, because the player's `forget` is not yet confirmed as stored";
            return Err(EventError::new(ErrorCode::Unavailable, message));
        }
        Ok(())
    }

    /// Makes the key of a new payment. A player who was erased earns from the same sources again, but only
    /// after joining again, so the count of visits keeps those keys apart.
    pub fn payment_key(&self, player: &str, source: &str) -> String {
        let (scope, visit_count) = (&self.host.key_scope, self.visit_count);
        format!("{player}/{source}@{scope}.{visit_count}")
    }

    /// How many of an item an actor has, less those that unacknowledged trades have taken.
    pub fn held_count(&self, actor: &Actor, item: &str) -> u32 {
        let debts = self.memory.long_term.ledger.of(&actor.id);
        let taken = debts.filter(|debt| !debt.is_deducted && debt.taken_item() == Some(item));
        taken
            .map(Debt::taken_count)
            .fold(actor.item_count(item), u32::saturating_sub)
    }

    /// Enters a payment that is in the outbox in the ledger, and takes the item that it costs.
    pub fn owe(&mut self, payment: &Action) {
        let debt = Debt {
            payment: payment.clone(),
            is_deducted: true,
            delivery: Delivery::Queued,
        };
        if let Some(item) = debt.taken_item() {
            self.roster.take_item(&payment.to, item, debt.taken_count());
        }
        self.memory.long_term.note_change(&payment.to);
        self.memory.long_term.ledger.add(debt);
    }

    /// Sends a payment, which the host gets on `tick`. Until the host declares `acks`, it waits in the ledger.
    pub fn send_payment(&mut self, payment: Action, tick: u64, outputs: &mut Vec<Output>) {
        let key = payment.key.as_deref().unwrap_or_default();
        let Some(debt) = self.memory.long_term.ledger.get_mut(key) else {
            return;
        };
        if self.host.acks {
            debt.delivery = Delivery::SentAt(tick);
            outputs.push(Output::Action(payment));
        } else {
            debt.delivery = Delivery::Due;
        }
    }

    pub fn settle(&mut self, key: &str) {
        let long_term = &mut self.memory.long_term;
        if let Some(debt) = long_term.ledger.remove(key) {
            long_term.note_change(&debt.payment.to);
        }
    }

    /// Sends what is left over from before a restart, and what has not been acknowledged in time.
    pub fn send_overdue_payments(&mut self, outputs: &mut Vec<Output>) {
        let debts = self.memory.long_term.ledger.iter();
        let overdue: Vec<_> = debts
            .filter(|(_, debt)| self.host.acks && self.is_overdue(debt))
            .map(|(_, debt)| debt.payment.clone())
            .collect();
        for mut payment in overdue {
            payment.tick = self.tick;
            self.send_payment(payment, self.tick, outputs);
        }
    }

    fn is_overdue(&self, debt: &Debt) -> bool {
        let is_present = self.roster.get(&debt.payment.to).is_some();
        match debt.delivery {
            Delivery::Queued => false,
            Delivery::Due => true,
            Delivery::SentAt(tick) => {
                let patience_ms = if is_present {
                    RESEND_MS
                } else {
                    RESEND_IN_ABSENCE_MS
                };
                self.tick.saturating_sub(tick) >= self.settings.ticks(patience_ms)
            }
        }
    }
}
