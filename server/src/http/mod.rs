//! The server: the page, its assets and the model files.

mod files;
mod page;

use std::net::{IpAddr, Ipv4Addr};

use anyhow::{Context, Result};
use axum::http::{HeaderValue, header};
use axum::routing::get;
use axum::{Json, Router};
use pipescope_models::CATALOGUE;
use tokio::net::TcpListener;
use tower_http::compression::CompressionLayer;
use tower_http::set_header::SetResponseHeaderLayer;

#[derive(clap::Args)]
pub struct Options {
    /// The address to listen on
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// The port to listen on; 0 for any free one
    #[arg(long, default_value_t = 8080)]
    port: u16,
}

fn router() -> Result<Router> {
    let page = page::render()?;
    Ok(Router::new()
        .route("/", get(([(header::CACHE_CONTROL, "no-cache")], page)))
        .route("/assets/{*path}", get(files::asset))
        .route("/models/{*path}", get(files::model))
        .route("/api/models", get(Json(&*CATALOGUE)))
        .layer(CompressionLayer::new())
        .layer(SetResponseHeaderLayer::overriding(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"))))
}

#[tokio::main]
pub async fn serve(&Options { host, port }: &Options) -> Result<()> {
    let listener = TcpListener::bind((host, port)).await;
    let listener =
        listener.with_context(|| format!("cannot listen on {host} port {port} (choose another with --port)"))?;
    let router = router()?;
    println!("Pipescope is at http://{}/", listener.local_addr()?);
    Ok(axum::serve(listener, router).await?)
}
