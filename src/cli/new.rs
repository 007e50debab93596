//! `paperstage new`: a game to start from.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use super::output::{self, Stop};
use super::templates::Template;
use crate::diagnostic::printable;
use crate::host::desktop::Failure;

/// Start a game, with a test and settings for editors
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  paperstage new my-game\n  paperstage new my-game --template platformer")]
pub struct New {
    /// The folder to make, or to add the game to
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game to start from
    #[arg(long, value_enum, value_name = "NAME", default_value = "starter", ignore_case = true)]
    template: Template,
}

impl New {
    pub fn execute(self) -> Result<(), Stop> {
        let files = self.template.files().map(|(path, bytes)| (self.folder.join(path), bytes));
        let files: Vec<_> = files.collect();
        if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
            let message = format!("`{}` is there already, so nothing was written", taken.display());
            return Err(Failure::new(message, "name a new or empty folder").into());
        }
        for (path, bytes) in &files {
            fs::create_dir_all(path.parent().unwrap_or(&self.folder))
                .and_then(|()| File::create_new(path)?.write_all(bytes))
                .map_err(|error| Failure::unwritable(path, &error))?;
        }
        output::note(format_args!(
            "made a game in {}\nin that folder, run `paperstage`; then edit scenes/main.txt, and save",
            printable(&self.folder.to_string_lossy())
        ));
        Ok(())
    }
}
