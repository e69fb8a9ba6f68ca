//! The facts in `aarch64.toml`, which libLLVM cannot give.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Notes {
    pub aliases: String,
    pub rare: Vec<String>,
    pub take_labels: String,
    pub owners: String,
    pub requires: BTreeMap<String, String>,
    pub role: Vec<Role>,
    pub notes: BTreeMap<String, String>,
    titles: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Role {
    pub name: String,
    pub samples: Vec<String>,
    #[serde(default)]
    pub last_resort: bool,
}

impl Notes {
    pub fn title(&self, cpu: &str) -> String {
        let starts = self.titles.iter().filter_map(|(start, title)| Some((cpu.strip_prefix(start)?, title)));
        starts
            .min_by_key(|(rest, _)| rest.len())
            .map_or(cpu.to_owned(), |(rest, title)| title.clone() + &rest.to_uppercase())
    }

    /// The CPU that a model is named after; a model that is new to us takes its first CPU's name.
    pub fn owner<'a>(&self, cpus: &'a [String]) -> &'a str {
        cpus.iter().find(|cpu| self.owners.split_whitespace().any(|owner| owner == *cpu)).unwrap_or(&cpus[0])
    }
}
