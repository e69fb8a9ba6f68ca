//! The built-in tables, models and examples, compiled into the binary.

use std::borrow::Cow;
use std::sync::LazyLock;

use pipescope_core::assembly::isa::Isa;
use pipescope_core::assembly::table::Table;
use pipescope_core::diagnostic::Diagnostic;
use pipescope_core::model::{Catalogue, Model};
use rust_embed::Embed;

/// Every file that the server hosts under `/models/`.
#[derive(Embed)]
#[folder = "."]
#[include = "aarch64/*"]
#[include = "examples/*"]
pub struct Files;

pub static CATALOGUE: LazyLock<Catalogue> =
    LazyLock::new(|| toml::from_str(include_str!("../catalogue.toml")).expect("the generator wrote the catalogue"));

fn text(path: &str) -> Cow<'static, str> {
    match Files::get(path).expect("the catalogue names only built-in files").data {
        Cow::Borrowed(bytes) => str::from_utf8(bytes).expect("built-in files are UTF-8").into(),
        Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
    }
}

pub fn table_file(isa: Isa) -> String {
    format!("{}/forms.txt", isa.name())
}

pub fn table(isa: Isa) -> Table {
    Table::new(isa, text(&table_file(isa)))
}

pub fn model(name: &str) -> Result<Model, Diagnostic> {
    let entry = CATALOGUE.find(name)?;
    Model::read(&text(&entry.file), Some(&entry.name))
}
