//! Hosts the botchat engine on tokio.

mod tick_loop;

pub use tick_loop::{Stopped, TickLoop};
