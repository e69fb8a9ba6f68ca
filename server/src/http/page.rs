//! The page's HTML, with all that it needs to start without another request.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};
use askama::Template;
use axum::response::Html;
use pipescope_models::{CATALOGUE, EXAMPLES, Site};
use serde::Deserialize;

use super::files::{self, Bundle};

/// An entry of Vite's manifest.
#[derive(Deserialize)]
struct Chunk {
    file: String,
    #[serde(default)]
    css: Vec<String>,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    entry: &'a Chunk,
    site: Site<'a>,
}

pub fn render() -> Result<Html<String>> {
    let manifest = Bundle::get("manifest.json").context("the page was built without a manifest")?;
    let chunks: HashMap<String, Chunk> = serde_json::from_slice(&manifest.data)?;
    let paths = CATALOGUE
        .models
        .iter()
        .flat_map(|entry| entry.isa.isa().map(pipescope_models::table_file).into_iter().chain([entry.file.clone()]));
    let urls: BTreeMap<_, _> = paths.filter_map(|path| files::model_url(&path).map(|url| (path, url))).collect();
    let site = Site { models: &CATALOGUE.models, examples: &EXAMPLES, urls };
    Ok(Html(Page { entry: chunks.get("src/main.tsx").context("the page has no entry point")?, site }.render()?))
}
