//! What the program does when it is started with nothing where there is no game, as by a double click: it offers to
//! make one. It would otherwise print an error into a console that closes at once.

use std::io::{self, BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::new::New;
use super::output::{self, Stop};
use crate::host::desktop::Location;

const USUAL_FOLDER: &str = "my-game";

/// Whether there is nothing here to play, and somebody to ask. A script still gets its error.
pub fn is_due() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal() && !is_game(Path::new("."))
}

fn is_game(folder: &Path) -> bool {
    Location::find(folder).is_ok_and(|location| location.scenes().is_ok())
}

/// Asks for a folder until one holds a game or can be given one. Nothing if the offer is declined.
pub fn choose_game() -> Option<PathBuf> {
    output::note(format_args!(
        "Paperstage {}. There is no game in this folder; `paperstage --help` lists the commands.\n\n\
        Press Enter to make or open `{USUAL_FOLDER}`, or type another folder's name, or `q` to quit.\n\
        按 Enter 建立或開啟 `{USUAL_FOLDER}`，或輸入別的資料夾名稱；輸入 `q` 離開。\n\
        按 Enter 创建或打开 `{USUAL_FOLDER}`，或输入别的文件夹名称；输入 `q` 退出。",
        env!("CARGO_PKG_VERSION")
    ));
    loop {
        let folder = ask()?;
        let made = if is_game(&folder) { Ok(()) } else { New::starter(&folder).write() };
        match made {
            Ok(()) => return Some(folder),
            Err(failure) => _ = Stop::from(failure).report(),
        }
    }
}

fn ask() -> Option<PathBuf> {
    _ = io::stderr().write_all(b"> ");
    let line = io::stdin().lock().lines().next()?.ok()?;
    // A folder that is dropped on a console comes in quotes.
    let typed = line.trim().trim_matches(['"', '\'']);
    match &*crate::source::fold(typed) {
        "q" | "n" | "no" | "quit" => None,
        "" | "y" | "yes" => Some(USUAL_FOLDER.into()),
        _ => Some(typed.into()),
    }
}

/// Says which file to edit, since whoever came this way may never have seen a terminal.
pub fn point_to_scene(folder: &Path) {
    if let Ok(game) = Location::find(folder)
        && let Ok(scene) = game.scene()
    {
        let path = output::path(&game.folder.root().join(scene));
        output::note(format_args!("open {path} in any text editor, change a number, and save"));
    }
}
