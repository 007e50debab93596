//! `paperstage pack`: a game as one file, or as a web page.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::check::Check;
use super::output::{self, Stop};
use crate::diagnostic::printable;
use crate::engine::{Loader, Registry};
use crate::host::desktop::disk::{self, Rights, is_same_file};
use crate::host::desktop::{self, Failure, Location, program};
use crate::source::Archive;

const EXAMPLES: &str = "\
Examples:
  paperstage pack -o game.zip                    For anyone who has Paperstage
  paperstage pack --exe -o game                  For anyone with a system like this one
  paperstage pack --web site                     A page for anyone with a browser
  paperstage pack --web site.zip                 The same in one file, as itch.io takes it
  paperstage pack scenes/cave.txt -o cave.zip    The same game, starting in the cave";

/// Check a game, and write it as one file or a web page for players
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Pack {
    /// A game's folder, or the scene that it is to start with
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The .zip file to write, or the executable
    #[arg(short, long, value_name = "FILE", required_unless_present = "web")]
    output: Option<PathBuf>,
    /// Write an executable that is the game
    #[arg(long)]
    exe: bool,
    /// Write a web page that plays the game into this folder, or this .zip file
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "exe"])]
    web: Option<PathBuf>,
}

impl Pack {
    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        let path = self.destination()?;
        let location = Location::find(&self.path)?;
        let player = self.web.is_some().then(|| desktop::web_player(&registry)).transpose()?;
        let (start, root) = (location.scene()?, location.folder.root());
        let (game, loader) = (Location::find(root)?, Loader::new(location.files(), registry.clone()));
        Check::of(root).execute(registry)?;
        let first = loader.load(&start);
        if !first.is_ok() {
            output::problems(first.problems());
            return Err(Stop::Errors);
        }
        let (name, files) = (path.display().to_string(), desktop::files_to_pack(&game, &loader)?);
        let own = std::env::current_exe().map_err(no_program)?;
        let mut sources = files.iter().map(|(file, _)| root.join(file)).chain([own.clone()]);
        if sources.any(|source| is_same_file(&source, &path)) {
            let message = format!("`{name}` is one of the files that are being packed");
            return Err(Stop::Misused(Failure::new(message, "choose another name after `-o`")));
        }
        let count = output::counted(files.len(), "file");
        let mut bytes = Archive::pack(&name, &start, files).map_err(Failure::from)?;
        if self.exe {
            let mut player = fs::read(own).map_err(no_program)?;
            program::drop_console(&mut player);
            bytes = Archive::append(player, &bytes);
        }
        let size = match player {
            Some(player) => {
                let title =
                    desktop::main_of(&*game.files(), &first, &loader).1.unwrap_or_else(|| name_of(root));
                self.write_page(&path, desktop::page_files(&title, player, bytes))?
            }
            None => self.write(&path, &bytes)?,
        };
        output::note(format_args!("packed {count} into {} ({} KiB)", printable(&name), size.div_ceil(1024)));
        Ok(())
    }

    fn destination(&self) -> Result<PathBuf, Stop> {
        let path = self.web.clone().or(self.output.clone()).unwrap_or_default();
        let refuse =
            |what, help| Err(Stop::Misused(Failure::new(format!("`{}` {what}", path.display()), help)));
        match (self.exe, ends_in(&path, "zip")) {
            (_, false) if self.web.is_some() && path.is_file() => {
                refuse("is a file", "name a folder after `--web`")
            }
            (_, false) if self.web.is_some() => Ok(path),
            (false, false) => refuse("is no name for a zip file", "end it in `.zip`, or add `--exe`"),
            (true, true) => refuse("is no name for an executable", "leave out `.zip`, or `--exe`"),
            (true, _) if program::named(&path) != path => Ok(program::named(&path)),
            _ if path.is_dir() => refuse("is a folder", "name the file to write"),
            _ => Ok(path),
        }
    }

    /// Gives the bytes written. Other files in the folder are left alone, and so is a page that is not ours.
    fn write_page(&self, path: &Path, files: [(&str, Vec<u8>); 4]) -> Result<usize, Stop> {
        if ends_in(path, "zip") {
            let files = files.map(|(name, bytes)| (name.to_owned(), bytes)).into();
            let zip = Archive::zip(&path.display().to_string(), &files).map_err(Failure::from)?;
            return Ok(self.write(path, &zip)?);
        }
        let taken = files.iter().map(|(name, _)| path.join(name)).find(|file| file.exists());
        if let Some(file) = taken.filter(|_| !desktop::holds_page(path)) {
            let message =
                format!("`{}` is there already, and is no part of a page from `pack`", file.display());
            return Err(Stop::Misused(Failure::new(message, "name a new folder after `--web`")));
        }
        fs::create_dir_all(path).map_err(|error| Failure::unwritable(path, &error))?;
        files.iter().map(|(name, bytes)| Ok(self.write(&path.join(name), bytes)?)).sum()
    }

    /// Gives the bytes written.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<usize, Failure> {
        let rights = if self.exe { Rights::Program } else { Rights::Document };
        disk::write_whole(path, bytes, rights).map_err(|error| Failure::unwritable(path, &error))?;
        Ok(bytes.len())
    }
}

fn ends_in(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(wanted))
}

/// What a game with no title is called.
fn name_of(root: &Path) -> String {
    disk::real(root).unwrap_or_default().file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn no_program(error: io::Error) -> Failure {
    Failure::new(format!("cannot read the `paperstage` program itself: {error}"), "install it again")
}
