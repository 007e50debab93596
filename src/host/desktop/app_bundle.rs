//! A game as a macOS application: a folder with the program, untouched, and the pack beside it.
//!
//! Apple's tools refuse to sign a program that has data after its end, but seal any file under `Resources`.

use std::path::{Path, PathBuf};

use super::icon::Icon;
use crate::host::common::escaped;
use crate::source::Name;

pub const PROGRAM: &str = "Contents/MacOS/game";
pub const PACK: &str = "Contents/Resources/game.zip";

/// Each file's path in the application, and its bytes. `save_name` tells the game from others.
pub fn files(
    title: &str,
    save_name: &str,
    icon: Option<&Icon>,
    program: Vec<u8>,
    pack: Vec<u8>,
) -> Vec<(&'static str, Vec<u8>)> {
    // An identifier may hold only ASCII, and many games' names have none.
    let identifier = format!("paperstage.game-{:016x}", Name::exact(save_name).0);
    let title = title.replace(char::is_control, " ");
    let mut entries = vec![
        ("CFBundleName", &*title),
        ("CFBundleDisplayName", &title),
        ("CFBundleIdentifier", &identifier),
        ("CFBundleExecutable", "game"),
        ("CFBundlePackageType", "APPL"),
        ("CFBundleInfoDictionaryVersion", "6.0"),
        ("CFBundleShortVersionString", "1.0"),
        ("CFBundleVersion", "1"),
        ("LSApplicationCategoryType", "public.app-category.games"),
    ];
    entries.extend(icon.map(|_| ("CFBundleIconFile", "icon")));
    let line = |(key, text): (&str, &str)| format!("  <key>{key}</key><string>{}</string>\n", escaped(text));
    let list = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\">\n<dict>\n{}  \
        <key>NSHighResolutionCapable</key><true/>\n</dict>\n</plist>\n",
        entries.into_iter().map(line).collect::<String>()
    );
    let mut files = vec![(PROGRAM, program), (PACK, pack), ("Contents/Info.plist", list.into_bytes())];
    files.extend(icon.map(|icon| ("Contents/Resources/icon.icns", icon.icns())));
    files
}

/// The application that a program is the game of.
pub fn around(program: &Path) -> Option<PathBuf> {
    let application = program.ancestors().nth(3)?;
    (program.ends_with(PROGRAM) && application.join(PACK).is_file()).then(|| application.to_owned())
}
