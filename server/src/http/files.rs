//! Files from the binary. An address that holds the content's hash can be cached for good.

use axum::extract::{Path, RawQuery};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use itertools::Itertools;
use rust_embed::{Embed, EmbeddedFile};

const FOREVER: &str = "public, max-age=31536000, immutable";

/// What the build script bundled.
#[derive(Embed)]
#[folder = "$OUT_DIR/page"]
pub struct Bundle;

fn hash(file: &EmbeddedFile) -> String {
    format!("{:02x}", file.metadata.sha256_hash()[..8].iter().format(""))
}

/// Relative, so that the page works under any path.
pub fn model_url(path: &str) -> Option<String> {
    pipescope_models::Files::get(path).map(|file| format!("models/{path}?{}", hash(&file)))
}

pub async fn asset(Path(path): Path<String>) -> Result<Response, StatusCode> {
    let file = Bundle::get(&format!("assets/{path}")).ok_or(StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, file.metadata.mimetype()), (header::CACHE_CONTROL, FOREVER)], file.data)
        .into_response())
}

pub async fn model(
    Path(path): Path<String>,
    RawQuery(version): RawQuery,
    request: HeaderMap,
) -> Result<Response, StatusCode> {
    let file = pipescope_models::Files::get(&path).ok_or(StatusCode::NOT_FOUND)?;
    // Weak, since the bytes sent depend on the compression.
    let (hash, tag) = (hash(&file), format!("W/\"{}\"", hash(&file)));
    let caching =
        [(header::CACHE_CONTROL, if version == Some(hash) { FOREVER } else { "no-cache" }), (header::ETAG, &tag)];
    Ok(match request.get(header::IF_NONE_MATCH) {
        Some(known) if *known == tag => (StatusCode::NOT_MODIFIED, caching).into_response(),
        _ => (caching, [(header::CONTENT_TYPE, "text/plain; charset=utf-8")], file.data).into_response(),
    })
}
