//! `pipescope models`

use anyhow::Result;
use pipescope_core::model::CatalogueEntry;
use pipescope_models::CATALOGUE;

use super::report::columns;

#[derive(clap::Args)]
pub struct Options {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<String> {
    if options.json {
        return Ok(serde_json::to_string(&*CATALOGUE)? + "\n");
    }
    let row = |entry: &CatalogueEntry| {
        vec![
            entry.name.clone(),
            entry.title.clone(),
            entry.isa.title().to_owned(),
            entry.summary.clone(),
            entry.borrows.as_ref().map_or(String::new(), |owner| format!("borrows the model of {owner}")),
        ]
    };
    Ok(columns(&["<Name", "<Machine", "<Runs", "<", "<"], CATALOGUE.models.iter().map(row)))
}
