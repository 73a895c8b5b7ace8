//! Accepts connections, within a limit on their number and on how slow each may be.

use std::sync::Arc;
use std::time::Duration;

use axum::http::StatusCode;
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio_io_timeout::TimeoutStream;
use tower_layer::Layer;

use crate::protocol::HttpError;
use crate::settings::ServiceSettings;

const PAUSE: Duration = Duration::from_millis(100);

/// A permit for one of the `max_connections`. A WebSocket keeps the permit of the connection that it
/// upgraded.
pub(super) type Seat = Arc<OwnedSemaphorePermit>;

/// Accepts and serves connections. It never returns.
pub(crate) async fn accept(listener: TcpListener, router: Router, settings: &ServiceSettings) {
    let seats = Arc::new(Semaphore::new(settings.max_connections));
    loop {
        match listener.accept().await {
            Ok((stream, _)) => match seats.clone().try_acquire_owned() {
                Ok(seat) => tokio::spawn(serve(
                    stream,
                    router.clone(),
                    seat.into(),
                    settings.client_timeout(),
                )),
                Err(_) => tokio::spawn(turn_away(stream, settings.max_connections)),
            },
            // Most likely there are no file descriptors left, for now.
            Err(error) => {
                tracing::warn!(%error, "cannot accept a connection");
                tokio::time::sleep(PAUSE).await;
                continue;
            }
        };
    }
}

async fn serve(stream: TcpStream, router: Router, seat: Seat, timeout: Duration) {
    let _ = stream.set_nodelay(true);
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(timeout));
    let service = TowerToHyperService::new(Extension(seat).layer(router));
    let mut builder = http1::Builder::new();
    builder
        .timer(TokioTimer::new())
        .header_read_timeout(timeout);
    if let Err(error) = builder
        .serve_connection(TokioIo::new(Box::pin(stream)), service)
        .with_upgrades()
        .await
    {
        tracing::debug!(%error, "a connection ended badly");
    }
}

async fn turn_away(mut stream: TcpStream, limit: usize) {
    let body =
        HttpError::limit(StatusCode::SERVICE_UNAVAILABLE, "max_connections", limit).to_json();
    let head =
        "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\ncontent-type: application/json";
    let farewell = async {
        stream
            .write_all(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .await?;
        // Closing with the request unread would reset the connection before the client sees why.
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    let _ = tokio::time::timeout(PAUSE, farewell).await;
}
