//! The list of built-in CPUs (`models/catalogue.toml`), which is read without reading any model.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Model;
use crate::assembly::isa::Isa;
use crate::diagnostic::{Diagnostic, nearest};

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct CatalogueEntry {
    pub name: String,
    pub title: String,
    pub isa: Isa,
    /// Its model file, under `models/`.
    pub file: String,
    /// The title of the CPU whose model it uses, if it has none of its own.
    pub borrows: Option<String>,
    pub issue_width: u32,
    /// The size of its reorder buffer, if it is out of order.
    pub window: Option<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Catalogue {
    pub models: Vec<CatalogueEntry>,
}

impl Catalogue {
    pub fn add(&mut self, model: &Model, file: &str) {
        let entry = CatalogueEntry {
            name: model.name.clone(),
            title: model.title.clone(),
            isa: model.isa,
            file: file.to_owned(),
            borrows: model.borrows.clone(),
            issue_width: model.parameters.issue_width,
            window: model.parameters.is_out_of_order().then_some(model.parameters.micro_op_buffer_size),
        };
        self.models.insert(self.models.partition_point(|known| known.name < entry.name), entry);
    }

    pub fn find(&self, name: &str) -> Result<&CatalogueEntry, Diagnostic> {
        self.models.iter().find(|entry| entry.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = || self.models.iter().map(|entry| entry.name.as_str());
            let name = name.to_ascii_lowercase();
            let spelling =
                names().find(|known| known.ends_with(&format!("-{name}"))).or_else(|| nearest(&name, names()));
            Diagnostic::new(format!("unknown model `{name}`")).suggest(spelling)
        })
    }
}
