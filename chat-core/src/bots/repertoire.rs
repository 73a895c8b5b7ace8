//! What bots have to say.

use super::{Brief, Scripts, Triggers};
use crate::rules::Reference;

/// The content that bots need in order to answer.
#[derive(Clone, Copy)]
pub(crate) struct Bots<'a> {
    pub reference: Reference<'a>,
    pub triggers: &'a Triggers,
    pub scripts: &'a Scripts,
    pub brief: &'a Brief,
}
