//! `paperstage pack`: a game as one file, or as a web page.

use std::fs;
use std::path::{Path, PathBuf};

use super::check::Check;
use super::destination::{self, Outputs, Overwrite};
use super::output::{self, Stop};
use super::packed_files::{is_our_executable, is_our_page_file, is_our_zip, marked_page};
use crate::engine::{Loader, Registry};
use crate::host::desktop::disk::{self, Rights, is_same_file, shown};
use crate::host::desktop::{
    self, Failure, Icon, Identity, Location, PACKED_NAME_FILE, Platform, app_bundle, program,
    windows_resources,
};
use crate::source::Archive;

const EXAMPLES: &str = "\
Examples:
  paperstage pack -o game.zip                    For anyone who has Paperstage
  paperstage pack --exe -o game                  For anyone with a system like this one
  paperstage pack --exe --for windows -o game    For Windows, from any system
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
    /// The system that the executable is for, if not this one
    #[arg(
        long = "for",
        value_enum,
        value_name = "SYSTEM",
        requires = "exe",
        conflicts_with = "web",
        ignore_case = true
    )]
    platform: Option<Platform>,
    /// Write a web page that plays the game into this folder, or this .zip file
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "exe"])]
    web: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Pack {
    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        let path = self.destination()?;
        let location = Location::find(&self.path)?;
        let web_player = self.web.is_some().then(|| desktop::web_player(&registry)).transpose()?;
        let player = self.exe.then(|| desktop::player_for(self.platform, &registry)).transpose()?;
        let (start, root) = (location.scene()?, location.folder.root());
        let (game, loader) = (Location::find(root)?, Loader::new(location.files(), registry.clone()));
        Check::of(root).execute(registry)?;
        let first = loader.load(&start);
        if !first.is_ok() {
            output::problems(first.problems());
            return Err(Stop::Errors);
        }
        let (name, mut files) = (shown(&path), desktop::files_to_pack(&game, &loader)?);
        let identity = Identity::of(&*game.files(), &first, &loader);
        files.extend(
            name_for_saves(&game, &loader, &identity)?
                .map(|name| (PACKED_NAME_FILE.to_owned(), name.into_bytes())),
        );
        let programs = std::env::current_exe().into_iter().chain(player.iter().map(|(path, _)| path.clone()));
        let mut sources = files.iter().map(|(file, _)| root.join(file)).chain(programs);
        if sources.any(|source| is_same_file(&source, &path)) {
            let message = format!("`{name}` is one of the files that are being packed");
            return Err(Stop::Misused(Failure::new(message, "choose another name after `-o`")));
        }
        let count = output::counted(files.len(), "file");
        let pack = Archive::pack(&name, &start, files).map_err(Failure::from)?;
        let title = identity.title.unwrap_or_else(|| name_of(root));
        let icon = || Icon::of(&*game.files(), &identity.main);
        let size = match (web_player, player) {
            (Some(player), _) => self.write_page(&path, desktop::page_files(&title, player, pack))?,
            (_, Some((_, player))) if self.is_application() => {
                let save_name = identity.names.first().unwrap_or(&title);
                let files = app_bundle::files(&title, save_name, icon()?.as_ref(), player, pack);
                self.write_application(&path, &files)?
            }
            (_, Some((_, mut player))) => {
                if self.is_for(Platform::Windows) {
                    player = windows_resources::with_title_and_icon(&player, &title, icon()?.as_ref())?;
                    program::drop_console(&mut player);
                }
                self.write(&path, &Archive::append(player, &pack))?
            }
            (None, None) => self.write(&path, &pack)?,
        };
        output::note(format_args!(
            "packed {count} into {} ({} KiB)",
            output::path(&path),
            size.div_ceil(1024)
        ));
        Ok(())
    }

    fn destination(&self) -> Result<PathBuf, Stop> {
        let path = self.web.clone().or(self.output.clone()).unwrap_or_default();
        let refuse =
            |what, help| Err(Stop::Misused(Failure::new(format!("`{}` {what}", shown(&path)), help)));
        match (self.exe, ends_in(&path, "zip")) {
            (_, false) if self.web.is_some() && path.is_file() => {
                refuse("is a file", "name a folder after `--web`")
            }
            (_, false) if self.web.is_some() => Ok(path),
            (false, false) => refuse("is no name for a zip file", "end it in `.zip`, or add `--exe`"),
            (true, true) => refuse("is no name for an executable", "leave out `.zip`, or `--exe`"),
            (true, _) if self.is_application() => Ok(Platform::Macos.named(&path)),
            (true, _) if self.is_for(Platform::Windows) && !ends_in(&path, "exe") => {
                Ok(Platform::Windows.named(&path))
            }
            _ if path.is_dir() => refuse("is a folder", "name the file to write"),
            _ => Ok(path),
        }
    }

    fn is_for(&self, platform: Platform) -> bool {
        self.platform.or(Platform::here()) == Some(platform)
    }

    /// On macOS, a plain `--exe -o game` writes one file, as it always has.
    fn is_application(&self) -> bool {
        let is_named_so = self.output.as_deref().is_some_and(|path| ends_in(path, "app"));
        self.is_for(Platform::Macos) && (self.platform.is_some() || is_named_so)
    }

    /// Gives the bytes written.
    fn write_application(&self, path: &Path, files: &[(&str, Vec<u8>)]) -> Result<usize, Failure> {
        let is_empty = fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none());
        let is_ours = || fs::read(path.join(app_bundle::PACK)).is_ok_and(|old| is_our_zip(&old));
        if path.exists() && !is_empty && !self.overwrite.force && !is_ours() {
            let message =
                format!("`{}` is there already, and is not an application from `pack`", shown(path));
            return Err(Failure::new(message, "choose another name, or add `--force` to write into it"));
        }
        destination::check_folder(path)?;
        let mut outputs = Outputs::default();
        for (name, bytes) in files {
            let file = path.join(name);
            fs::create_dir_all(file.parent().unwrap_or(path))
                .map_err(|error| Failure::unwritable(&file, &error))?;
            outputs.add(
                &file,
                bytes,
                if *name == app_bundle::PROGRAM { Rights::Program } else { Rights::Document },
            )?;
        }
        outputs.commit()?;
        Ok(files.iter().map(|(_, bytes)| bytes.len()).sum())
    }

    /// Gives the bytes written. Other files in the folder are left alone.
    fn write_page(
        &self,
        path: &Path,
        files: impl IntoIterator<Item = (&'static str, Vec<u8>)>,
    ) -> Result<usize, Stop> {
        let mark = |(name, bytes): (&str, Vec<u8>)| match name {
            "index.html" => (name.to_owned(), marked_page(&String::from_utf8_lossy(&bytes)).into_bytes()),
            _ => (name.to_owned(), bytes),
        };
        let files: Vec<(String, Vec<u8>)> = files.into_iter().map(mark).collect();
        if ends_in(path, "zip") {
            let zip = Archive::zip(&shown(path), &files.into_iter().collect()).map_err(Failure::from)?;
            return Ok(self.write(path, &zip)?);
        }
        for (name, _) in &files {
            let is_ours = |old: &[u8]| is_our_page_file(name, old);
            self.overwrite
                .check(&path.join(name), "a part of a page from `pack`", is_ours)
                .map_err(Stop::Misused)?;
        }
        fs::create_dir_all(path).map_err(|error| Failure::unwritable(path, &error))?;
        let mut outputs = Outputs::default();
        for (name, bytes) in &files {
            outputs.add(&path.join(name), bytes, Rights::Document)?;
        }
        outputs.commit()?;
        Ok(files.iter().map(|(_, bytes)| bytes.len()).sum())
    }

    /// Writes a zip or an executable, and gives the bytes written.
    fn write(&self, path: &Path, bytes: &[u8]) -> Result<usize, Failure> {
        if self.exe {
            self.overwrite.check(path, "an executable from `pack`", is_our_executable)?;
            destination::write(path, bytes, Rights::Program)?;
        } else {
            self.overwrite.check(path, "a zip from `pack`", is_our_zip)?;
            destination::write(path, bytes, Rights::Document)?;
        }
        Ok(bytes.len())
    }
}

/// The name for a pack to carry, if its game saves and has none of its own. Its saves would otherwise hang on the
/// name of the file, which changes with each version and each download.
fn name_for_saves(game: &Location, loader: &Loader, identity: &Identity) -> Result<Option<String>, Failure> {
    if let Ok(carried) = game.files().read(PACKED_NAME_FILE, 1024) {
        return Ok(String::from_utf8(carried).ok());
    }
    if !identity.names.is_empty() || !game.scenes()?.iter().any(|scene| loader.load(scene).may_save()) {
        return Ok(None);
    }
    let name = format!("{} packed", name_of(game.folder.root()));
    output::warning(&Failure::new(
        format!("this game has no `title` or `save_name`, so its saves go by its folder's name, as `{name}`"),
        format!("give the `[stage]` of `{}` a `save_name` that no other game has", identity.main),
    ));
    Ok(Some(name))
}

impl clap::ValueEnum for Platform {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<clap::builder::PossibleValue> {
        Some(self.name().into())
    }
}

fn ends_in(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(wanted))
}

/// What a game with no title is called.
fn name_of(root: &Path) -> String {
    disk::real(root).unwrap_or_default().file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
