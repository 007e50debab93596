//! `paperstage new`: a game to start from.

use std::fs;
use std::path::{Path, PathBuf};

use super::destination::Outputs;
use super::output::{self, Stop};
use super::templates::Template;
use crate::host::desktop::Failure;
use crate::host::desktop::disk::{Rights, shown};

/// Start a game, with a test and settings for editors
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  paperstage new my-game\n  paperstage new my-game --template platformer\n  paperstage new my-game --template menus"
)]
pub struct New {
    /// The folder to make, or to add the game to
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game to start from
    #[arg(long, value_enum, value_name = "NAME", default_value = "starter", ignore_case = true)]
    template: Template,
    /// Replace the files that are there already
    #[arg(long)]
    force: bool,
}

impl New {
    /// As `paperstage new FOLDER` does.
    pub fn starter(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), template: Template::Starter, force: false }
    }

    pub fn execute(self) -> Result<(), Stop> {
        self.write()?;
        output::note(format_args!(
            "made a game in {}\nin that folder, run `paperstage`; then edit scenes/main.txt, and save",
            output::path(&self.folder)
        ));
        Ok(())
    }

    pub fn write(&self) -> Result<(), Failure> {
        let files = self.template.files().map(|(path, bytes)| (self.folder.join(path), bytes));
        let files: Vec<_> = files.collect();
        if let Some((taken, _)) =
            files.iter().find(|(path, _)| !self.force && path.symlink_metadata().is_ok())
        {
            let message = format!("`{}` is there already, so nothing was written", shown(taken));
            return Err(Failure::new(
                message,
                "name a new or empty folder, or add `--force` to replace its files",
            ));
        }
        let mut outputs = Outputs::default();
        for (path, bytes) in &files {
            fs::create_dir_all(path.parent().unwrap_or(&self.folder))
                .map_err(|error| Failure::unwritable(path, &error))?;
            outputs.add(path, bytes, Rights::Document)?;
        }
        outputs.commit()
    }
}
