//! `pipescope analyze`

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;
use pipescope_core::limits;
use pipescope_core::model::Model;
use pipescope_core::run::{Job, Report, Run};
use pipescope_core::scenario::{Assume, DEFAULT_ITERATIONS, Scenario};
use pipescope_core::view::timeline::{self, TimelineRow};
use serde::Serialize;

use super::input::Input;
use super::report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  pipescope analyze loop.s --model olympus --timeline 3
  clang -O3 -mcpu=olympus -S -o - kernel.c | pipescope analyze - --model olympus
  pipescope analyze loop.s --model cortex-a55 --set IssueWidth=3 --json")]
pub struct Options {
    /// Assembly, or a disassembler's listing; - for standard input
    file: PathBuf,
    /// A name from `pipescope models`, or a model file
    #[arg(long, short)]
    model: String,
    /// How many times each region runs
    #[arg(long, default_value_t = DEFAULT_ITERATIONS, value_parser = clap::value_parser!(u32).range(1..))]
    iterations: u32,
    /// Show the first N iterations cycle by cycle
    #[arg(long, value_name = "N", default_value_t = 0)]
    timeline: u32,
    /// Run only this loop or marked range, or "whole text"
    #[arg(long, value_name = "NAME")]
    region: Option<String>,
    /// Reproduce another tool, quirks included
    #[arg(long, default_value = "hardware", value_parser = assumptions())]
    assume: Assume,
    /// Replace a model parameter, such as IssueWidth=4
    #[arg(long, value_name = "KEY=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn assumptions() -> impl TypedValueParser<Value = Assume> {
    PossibleValuesParser::new(["hardware", "llvm-mca", "gpgpu-sim"])
        .try_map(|name| serde_json::from_value::<Assume>(name.into()))
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned()))
        .ok_or("expected KEY=VALUE")
}

#[derive(Serialize)]
struct Json<'a> {
    model: &'a str,
    assume: Assume,
    regions: Vec<JsonRegion<'a>>,
}

#[derive(Serialize)]
struct JsonRegion<'a> {
    #[serde(flatten)]
    report: &'a Report,
    timeline: Vec<TimelineRow>,
}

fn load_model(name: &str) -> Result<Model> {
    let built_in = pipescope_models::model(name);
    if built_in.is_ok() || !(name.contains(['.', '/', '\\']) || Path::new(name).is_file()) {
        return Ok(built_in?);
    }
    let file = Input::read(Path::new(name), limits::MODEL_BYTES)?;
    Ok(Model::read(&file.text, None).map_err(|mut error| {
        error.message = format!("in the model {name}: {}", error.message);
        file.errors(error)
    })?)
}

pub fn run(options: &Options) -> Result<String> {
    let model = load_model(&options.model)?;
    let source = Input::read(&options.file, limits::SOURCE_BYTES)?;
    let scenario = Scenario {
        iterations: options.iterations,
        assume: options.assume,
        set: options.set.iter().cloned().collect(),
        region: options.region.clone(),
        ..Scenario::new(&model.name, &source.text)
    };
    let table = pipescope_models::table(model.isa);
    let job = Job::new(&scenario, model, &table).map_err(|errors| source.errors(errors))?;
    let regions =
        scenario.region.as_ref().map_or(Ok(job.regions.clone()), |name| job.region(name).map(|region| vec![region]))?;
    let runs: Vec<Run> = regions
        .iter()
        .map(|region| job.run(region, options.timeline))
        .try_collect()
        .map_err(|errors| source.errors(errors))?;
    if !options.json {
        return Ok(report::text(&job.model, &runs));
    }
    let rows = |run: &Run| (0..run.trace.rows()).map(|row| timeline::row(run, row, Some(&job.model))).collect();
    let regions = runs.iter().map(|run| JsonRegion { report: &run.report, timeline: rows(run) }).collect();
    Ok(serde_json::to_string(&Json { model: &job.model.name, assume: scenario.assume, regions })? + "\n")
}
