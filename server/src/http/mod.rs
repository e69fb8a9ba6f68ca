#[derive(clap::Args)]
pub struct Options {}
pub fn serve(_: &Options) -> anyhow::Result<()> {
    Ok(())
}
