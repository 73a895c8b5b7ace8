//! Starts and stops the service.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use botchat_core::{Faults, Settings};
use tokio::net::{TcpListener, lookup_host};

use crate::http::{self, App};
use crate::llm::{Desk, LanguageModel};
use crate::metrics::Metrics;
use crate::play::Playground;
use crate::reload::{ContentSource, Reloader};
use crate::settings::ServiceSettings;
use crate::store::{Store, StoreError};
use crate::teach::{Review, Teacher};
use crate::world::{Commons, Worlds};

/// Many worlds behind one address.
pub struct Service {
    listener: TcpListener,
    address: SocketAddr,
    app: App,
    world_settings: Settings,
    own_pack: Option<PathBuf>,
}

/// Why the service cannot start, or did not stop cleanly.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServiceError {
    /// A setting is out of range.
    #[error("{0}")]
    Setting(String),
    /// The address is open to other machines, and there is no token.
    #[error("{0} is not a loopback address, so it needs a token: set BOTCHAT_TOKEN")]
    NeedsToken(SocketAddr),
    /// The address is wrong or in use.
    #[error("cannot listen on {0}: {1}")]
    Listen(String, std::io::Error),
    /// The packs are broken.
    #[error("the packs are broken:\n{0}")]
    Content(Faults),
    /// The store cannot be opened, or its last changes cannot be written.
    #[error("cannot use the store {0}: {1}")]
    Store(PathBuf, StoreError),
}

impl Service {
    /// Builds the content, opens the store and listens. Each world starts with `world_settings`.
    pub async fn bind(
        settings: ServiceSettings,
        world_settings: Settings,
        source: ContentSource,
    ) -> Result<Self, ServiceError> {
        settings.validate().map_err(ServiceError::Setting)?;
        world_settings
            .validate()
            .map_err(|error| ServiceError::Setting(error.to_string()))?;
        let cannot_listen = |error| ServiceError::Listen(settings.listen.clone(), error);
        let addresses: Vec<_> = lookup_host(settings.listen.trim())
            .await
            .map_err(cannot_listen)?
            .collect();
        if let Some(open) = addresses
            .iter()
            .find(|address| !address.ip().is_loopback() && settings.token.is_none())
        {
            return Err(ServiceError::NeedsToken(*open));
        }
        let metrics = Arc::new(Metrics::new());
        let own_pack = source.own_pack.clone();
        let new_teacher = || Teacher::new(own_pack.as_deref(), world_settings.clone()).into();
        let teacher = settings.collect_unknown.then(new_teacher);
        let reloader = Reloader::start(source, &world_settings, metrics.clone())
            .map_err(ServiceError::Content)?;
        let open = |path: &PathBuf| {
            let store = Store::open(path, &settings, metrics.clone());
            store
                .map(Arc::new)
                .map_err(|error| ServiceError::Store(path.clone(), error))
        };
        let store = settings.store.as_ref().map(open).transpose()?;
        let review = Review::new(store.clone(), settings.retention());
        let review =
            Arc::new(review.map_err(|error| ServiceError::Store("in memory".into(), error))?);
        let listener = TcpListener::bind(&addresses[..])
            .await
            .map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;

        let settings = Arc::new(settings);
        let model = LanguageModel::of(&world_settings, &metrics);
        let worlds = Worlds::new(Commons {
            world_settings: world_settings.clone(),
            settings: settings.clone(),
            content: reloader.content.clone(),
            store: store.clone(),
            metrics: metrics.clone(),
            review: review.clone(),
            model: model.clone(),
        });
        let app = App {
            settings,
            is_on_loopback: address.ip().is_loopback(),
            worlds,
            reloader,
            store,
            metrics,
            teacher,
            review,
            model,
            playground: None,
        };
        Ok(Self {
            listener,
            address,
            app,
            world_settings,
            own_pack,
        })
    }

    /// Also runs the demo world, for the page, with settings of its own. The content must include the
    /// built-in `demo` pack.
    pub fn with_playground(mut self, settings: Settings) -> Result<Self, ServiceError> {
        let new_teacher =
            || Teacher::new(self.own_pack.as_deref(), self.world_settings.clone()).into();
        self.app.teacher.get_or_insert_with(new_teacher);
        let desk = Desk::new(self.app.model.clone(), "the playground");
        let playground =
            Playground::start(&self.app.reloader, settings, self.app.review.clone(), desk);
        self.app.playground = Some(playground.map_err(ServiceError::Setting)?);
        Ok(self)
    }

    /// Returns the address that the service listens on. Use it to learn the port if the setting gave port 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `shutdown` completes, then finishes the batches in hand and writes out all memory.
    pub async fn run(self, shutdown: impl Future<Output = ()>) -> Result<(), ServiceError> {
        let app = Arc::new(self.app);
        let close_idle_worlds = async {
            loop {
                tokio::time::sleep(Duration::from_millis(
                    app.settings.world_idle_ms.min(10_000).into(),
                ))
                .await;
                app.worlds.close_idle().await;
            }
        };
        tokio::select! {
            () = http::accept(self.listener, http::router(app.clone()), &app.settings) => {}
            () = close_idle_worlds => {}
            () = shutdown => tracing::info!("stopping"),
        }
        app.worlds.close_all().await;
        let Some((store, path)) = app.store.clone().zip(app.settings.store.clone()) else {
            return Ok(());
        };
        let closed = tokio::task::spawn_blocking(move || store.close()).await;
        closed
            .unwrap_or_else(|error| Err(StoreError::Database(error.to_string())))
            .map_err(|error| ServiceError::Store(path, error))
    }
}
