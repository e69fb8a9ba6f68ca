//! The scripts, styles, fonts and wasm that the build script bundled.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use rust_embed::Embed;
use serde::Deserialize;

use super::Shared;

/// For an address that holds the hash of its content.
pub const FOREVER: &str = "public, max-age=31536000, immutable";
/// A worker follows the policy of its own script, not the page's.
const WORKER_POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'";
const SCRIPT: &str = "text/javascript; charset=utf-8";

#[derive(Embed)]
#[folder = "$OUT_DIR/page"]
struct Bundle;

/// An entry of Vite's manifest.
#[derive(Deserialize)]
struct Chunk {
    file: String,
    #[serde(default)]
    css: Vec<String>,
    #[serde(default)]
    imports: Vec<String>,
}

/// What a page loads as it starts.
#[derive(Default)]
pub struct Entry {
    /// The scripts that its own imports, however indirectly, and then its own.
    pub scripts: Vec<String>,
    pub styles: Vec<String>,
}

impl Entry {
    pub fn new(source: &str) -> Result<Self> {
        let manifest = Bundle::get("manifest.json").context("the page was built without a manifest")?;
        let chunks: HashMap<String, Chunk> = serde_json::from_slice(&manifest.data)?;
        ensure!(chunks.contains_key(source), "the page was built without {source}");
        let mut entry = Self::default();
        entry.add(source, &chunks, &mut HashSet::new());
        Ok(entry)
    }

    fn add<'a>(&mut self, name: &'a str, chunks: &'a HashMap<String, Chunk>, seen: &mut HashSet<&'a str>) {
        if seen.insert(name) {
            let Chunk { file, css, imports } = &chunks[name];
            imports.iter().for_each(|import| self.add(import, chunks, seen));
            self.scripts.push(file.clone());
            self.styles.extend_from_slice(css);
        }
    }
}

/// Each with its path, which holds a hash of its content.
pub fn files() -> impl Iterator<Item = (Cow<'static, str>, Cow<'static, [u8]>)> {
    let paths = Bundle::iter().filter(|path| path.starts_with("assets/"));
    paths.filter_map(|path| Bundle::get(&path).map(|file| (path, file.data)))
}

/// The service worker's code, which lacks the `RELEASE` that it is to keep.
pub fn service_worker_code() -> Result<String> {
    let file = Bundle::get("service-worker.js").context("the page was built without a service worker")?;
    Ok(String::from_utf8(file.data.into())?)
}

/// The file with this SHA-256 as the build compressed it, if it did and the client takes that encoding.
pub fn compressed(hash: &str, request: &HeaderMap) -> Option<Response> {
    let accepted = request.get(header::ACCEPT_ENCODING)?.to_str().ok()?;
    // A list with weights is left to the layer that compresses everything else.
    let encodings = ["br", "gzip"].into_iter().filter(|name| accepted.split(',').any(|item| item.trim() == *name));
    let (name, file) =
        encodings.filter_map(|name| Some((name, Bundle::get(&format!("compressed/{hash}.{name}"))?))).next()?;
    Some(([(header::CONTENT_ENCODING, name), (header::VARY, "accept-encoding")], file.data).into_response())
}

pub async fn asset(
    State(server): Shared,
    Path(name): Path<String>,
    request: HeaderMap,
) -> Result<Response, StatusCode> {
    let (path, release) = (format!("assets/{name}"), &server.pages.release);
    if path == release.site_path {
        let headers = [(header::CONTENT_TYPE, SCRIPT), (header::CACHE_CONTROL, FOREVER)];
        return Ok((headers, release.site_script.clone()).into_response());
    }
    let file = Bundle::get(&path).ok_or(StatusCode::NOT_FOUND)?;
    let headers = [
        (header::CONTENT_TYPE, file.metadata.mimetype()),
        (header::CACHE_CONTROL, FOREVER),
        (header::CONTENT_SECURITY_POLICY, WORKER_POLICY),
    ];
    let body = compressed(&hex::encode(file.metadata.sha256_hash()), &request);
    Ok((headers, body.unwrap_or_else(|| file.data.into_response())).into_response())
}

pub async fn service_worker(State(server): Shared) -> Response {
    let headers = [
        (header::CONTENT_TYPE, SCRIPT),
        (header::CACHE_CONTROL, "no-cache"),
        (header::CONTENT_SECURITY_POLICY, WORKER_POLICY),
    ];
    (headers, server.pages.release.service_worker.clone()).into_response()
}
