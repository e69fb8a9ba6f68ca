//! `pipescope export-site`

use std::path::PathBuf;

use anyhow::Result;

use super::output::Output;
use crate::http::static_site;
use crate::library::Library;
use crate::owned_files;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  pipescope export-site site")]
pub struct Options {
    /// The folder to write. An earlier export there is updated; no other file is changed
    dir: PathBuf,
    /// Your lessons, listed before the built-in ones: a Markdown file or a folder of them. May be repeated
    #[arg(long, value_name = "PATH")]
    lessons: Vec<PathBuf>,
    /// A folder of model files and configs to list beside the built-in ones
    #[arg(long, value_name = "DIR")]
    models: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<Output> {
    let mut library = Library::new(options.models.as_deref())?;
    library.add_lessons(&options.lessons)?;
    let files = static_site::files(&library)?;
    owned_files::replace(&options.dir, &files)?;
    let megabytes = files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() as f64 / 1e6;
    let dir = options.dir.display();
    Ok(Output::Report(vec![format!(
        "The site is in {dir}: {} files, {megabytes:.0} MB. Copy the folder to any web host, under any path.\n\
         To try it here, run `python3 -m http.server` in it and open http://localhost:8000/\n",
        files.len()
    )]))
}
