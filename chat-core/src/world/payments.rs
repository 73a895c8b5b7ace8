//! Moves each trade and reward from being earned, through being sent, to being settled.

use super::WorldState;
use super::ledger::{Debt, Delivery};
use crate::message::{Action, Output};

/// How long a host has to acknowledge a payment before it comes again.
const RESEND_MS: u32 = 6000;
/// The resend delay for a player who has left. It is longer because many games cannot pay an absent player.
const RESEND_IN_ABSENCE_MS: u32 = 300_000;

impl WorldState {
    pub fn owe(&mut self, payment: Action, delivery: Delivery) {
        let long_term = &mut self.memory.long_term;
        long_term.note_change(&payment.to);
        long_term.ledger.add(Debt {
            payment,
            needs_ack: self.host.acks,
            delivery,
        });
    }

    /// Records that a payment was sent. If the host does not send acknowledgements, this also settles it.
    pub fn note_sent(&mut self, payment: &Action, tick: u64) {
        let key = payment.key.as_deref().unwrap_or_default();
        let long_term = &mut self.memory.long_term;
        if !self.host.acks {
            self.settle(key);
        } else if let Some(debt) = long_term.ledger.get_mut(key) {
            debt.delivery = Delivery::SentAt(tick);
            if !std::mem::replace(&mut debt.needs_ack, true) {
                long_term.note_change(&payment.to);
            }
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
            .filter(|(_, debt)| self.is_overdue(debt))
            .map(|(_, debt)| debt.payment.clone())
            .collect();
        for mut payment in overdue {
            payment.tick = self.tick;
            self.note_sent(&payment, self.tick);
            outputs.push(Output::Action(payment));
        }
    }

    fn is_overdue(&self, debt: &Debt) -> bool {
        let is_present = self.roster.get(&debt.payment.to).is_some();
        match debt.delivery {
            Delivery::Queued => false,
            // A host without acknowledgements is sent each payment only once, so the player must be present.
            _ if !self.host.acks => !debt.needs_ack && is_present,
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
