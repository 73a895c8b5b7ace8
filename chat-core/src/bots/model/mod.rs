//! Lets a language model answer what the packs are unsure of. `referral` decides which lines it gets and holds
//! their replies, `briefing` tells it the truth, `vetting` checks its answer, and `settling` picks what is said.

mod brief;
mod briefing;
mod choices;
mod claims;
mod lists;
mod referral;
mod settling;
mod shape;
mod vetting;

pub(crate) use brief::{Brief, BriefPart, Checks, List};
pub(super) use briefing::Briefing;
pub use referral::request_about;
pub(super) use referral::{Standing, is_for_model, note_line, note_remark, refer, trace_wait};
pub(crate) use settling::trace_of_timeout;
pub(crate) use shape::has_contact_details;
