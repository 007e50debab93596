//! The systems that a game can be packed for, and the search for the program that plays it on each.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::Failure;
use super::page::own_words;
use super::system::disk::shown;
use crate::engine::Registry;

/// Names another folder of players than the one beside the program.
const CHOICE: &str = "PAPERSTAGE_PLAYERS";

/// Every `paperstage` program holds these bytes, since it looks for them in the others.
static MARK: &str = concat!("\0paperstage player ", env!("CARGO_PKG_VERSION"), "\0");

/// A system that players have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Windows,
    Linux,
    Macos,
}

impl Platform {
    pub const ALL: [Self; 3] = [Self::Windows, Self::Linux, Self::Macos];

    /// The one that this program runs on, if it is any of them.
    pub fn here() -> Option<Self> {
        Self::ALL.into_iter().find(|platform| platform.name() == env::consts::OS)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Windows => "windows",
            Self::Linux => "linux",
            Self::Macos => "macos",
        }
    }

    /// The name of its program under `players/`, and how such a file begins.
    fn player(self) -> (&'static str, &'static [u8]) {
        match self {
            Self::Windows => ("paperstage-windows-x86_64.exe", b"MZ"),
            Self::Linux => ("paperstage-linux-x86_64", b"\x7fELF"),
            Self::Macos => ("paperstage-macos-aarch64", b"\xcf\xfa\xed\xfe"),
        }
    }

    /// This name as a game for the system must have it: Windows runs only what ends in `.exe`.
    pub fn named(self, path: &Path) -> PathBuf {
        let wanted = match self {
            Self::Windows => "exe",
            Self::Macos => "app",
            Self::Linux => return path.to_owned(),
        };
        // Tab ends the name of a folder, which an `.app` is, with a slash.
        let path: PathBuf = path.components().collect();
        let is_fine = path.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
        if is_fine { path } else { path.with_added_extension(wanted) }
    }
}

/// The program that plays a game on a system, with where it was found. For this system, it is the one that is running.
pub fn player_for(platform: Option<Platform>, registry: &Registry) -> Result<(PathBuf, Vec<u8>), Failure> {
    let unreadable = |error| {
        Failure::new(format!("cannot read the `paperstage` program itself: {error}"), "install it again")
    };
    let own = env::current_exe().map_err(unreadable)?;
    let Some(other) = platform.filter(|_| platform != Platform::here()) else {
        return fs::read(&own).map(|bytes| (own, bytes)).map_err(unreadable);
    };
    let ((file, start), system) = (other.player(), other.name());
    let chosen = env::var_os(CHOICE).filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let words = own_words(registry);
    if chosen.is_none() && !words.is_empty() {
        return Err(Failure::new(
            format!(
                "the player for {system} lacks this program's own steps and models: `{}`",
                words.join("`, `")
            ),
            format!("build this program for {system}, call it `{file}`, and name its folder in {CHOICE}"),
        ));
    }
    let beside = || super::disk::real(&own).unwrap_or(own.clone()).with_file_name("players");
    let path = chosen.unwrap_or_else(beside).join(file);
    let (name, version) = (shown(&path), env!("CARGO_PKG_VERSION"));
    let help = format!("copy the program there from the download of Paperstage {version} for {system}");
    let bytes = fs::read(&path)
        .map_err(|error| Failure::new(format!("cannot read the player `{name}`: {error}"), &help))?;
    // The optimiser must not fold the mark into the comparison, or this program would lack it.
    let mark = std::hint::black_box(MARK).as_bytes();
    if !bytes.starts_with(start) || !bytes.windows(mark.len()).any(|window| window == mark) {
        return Err(Failure::new(format!("`{name}` is not Paperstage {version} for {system}"), help));
    }
    if super::program::is_cut_short(std::io::Cursor::new(&bytes)).unwrap_or(true) {
        return Err(Failure::new(format!("the player `{name}` is cut short or damaged"), help));
    }
    Ok((path, bytes))
}
