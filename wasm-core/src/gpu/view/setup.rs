//! A launch and a model as the page's forms show them, known before the kernel runs.

use indexmap::IndexMap;
use itertools::Itertools;
use serde::Serialize;
use ts_rs::TS;

use crate::gpu::job::GpuJob;
use crate::gpu::launch::Shape;
use crate::gpu::model::{Class, Entry};

#[derive(Clone, Debug, Serialize, TS)]
pub struct GpuSetup {
    pub entries: Vec<String>,
    pub entry: String,
    pub shape: Shape,
    pub has_dynamic_shared: bool,
    /// Each parameter's name, with its argument.
    pub arguments: Vec<(String, String)>,

    pub title: String,
    pub origin: Option<String>,
    pub schedulers: usize,
    pub units: Vec<Class>,
    pub tables: Vec<Entry>,
    /// What a dependent chain observes beyond an entry's latency.
    pub pipeline_cycles: u32,
    #[ts(type = "Record<string, string>")]
    pub options: IndexMap<String, String>,
    pub not_modelled: Vec<String>,
}

impl GpuSetup {
    pub fn new(job: &GpuJob) -> Self {
        let (model, names) = (&job.model, job.kernel.parameters.iter().map(|parameter| parameter.name.clone()));
        Self {
            entries: job.entries.clone(),
            entry: job.entry().to_owned(),
            shape: job.shape,
            has_dynamic_shared: job.kernel.has_dynamic_shared,
            arguments: names.zip(job.arguments.iter().cloned().chain(std::iter::repeat(String::new()))).collect(),
            title: model.title.clone(),
            origin: model.origin.clone(),
            schedulers: model.front.schedulers,
            units: model.units().collect_vec(),
            tables: model.entries.clone(),
            pipeline_cycles: model.pipeline_cycles(),
            options: model.options.clone(),
            not_modelled: model.not_modelled.clone(),
        }
    }
}
