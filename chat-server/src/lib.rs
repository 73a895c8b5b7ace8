//! Hosts the botchat engine on tokio: a [`TickLoop`] for one world in your own process, and a
//! [`Service`] that game servers reach over HTTP or a WebSocket.

mod clock;
mod http;
mod llm;
mod metrics;
mod play;
mod protocol;
mod reload;
mod schema;
mod service;
mod settings;
mod store;
mod teach;
mod tick_loop;
mod world;

pub use http::openapi;
pub use play::{Goods, Shortfall, Trade};
pub use reload::ContentSource;
pub use schema::message_schema;
pub use service::{Service, ServiceError};
pub use settings::{LogFormat, ServiceSettings};
pub use store::StoreError;
pub use tick_loop::{Stopped, TickLoop};
