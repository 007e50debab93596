//! Runs a game under a window and a clock of the program's own, with no sound:
//!
//! ```sh
//! cargo run --release --example window -- . scenes/breakout.txt
//! ```

use std::error::Error;
use std::path::PathBuf;
use std::{fs, io};

use minifb::{Key, MouseButton, MouseMode, Window, WindowOptions};
use paperstage::{Button, Files, Game, Input, Notice, Registry, Reload, Vec2};

/// A game's folder on disk. It follows links, so it is not for a stranger's game.
struct Folder(PathBuf);

impl Files for Folder {
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let path = self.0.join(path);
        if fs::metadata(&path)?.len() > limit as u64 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        fs::read(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.join(folder)).into_iter().flatten().flatten();
        let name = |entry: fs::DirEntry| {
            format!("{}{}", entry.file_name().display(), if entry.path().is_dir() { "/" } else { "" })
        };
        entries.map(name).collect()
    }
}

fn hear(window: &Window, game: &Game, input: &mut Input) {
    // Most of the window's keys have names that Paperstage knows: `Left`, `Space`, `A`.
    let keys = window.get_keys().into_iter().map(|key| format!("{key:?}").replace("Key", ""));
    let mouse = window.get_mouse_down(MouseButton::Left).then(|| "mouse.left".to_owned());
    let down: Vec<Button> = keys.chain(mouse).filter_map(|name| Button::named(&name)).collect();
    for button in Button::all() {
        if down.contains(&button) { input.press(button) } else { input.release(button) }
    }
    if let Some((x, y)) = window.get_mouse_pos(MouseMode::Pass) {
        input.point_at(game.to_stage(Vec2::new(x.into(), y.into())));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let folder = Folder(arguments.next().unwrap_or_else(|| ".".into()).into());
    let scene = arguments.next().unwrap_or_else(|| "scenes/main.txt".into());
    let mut game = Game::load(folder, &scene, Registry::new())?;

    let (width, height) = (game.draw().width() as usize, game.draw().height() as usize);
    let mut window = Window::new(game.title().unwrap_or(&scene), width, height, WindowOptions::default())?;
    let mut input = Input::default();
    while window.is_open() && !window.is_key_down(Key::Escape) {
        if window.is_key_released(Key::F5)
            && let Err(problems) = game.reload(Reload::Keep)
        {
            eprintln!("{problems}");
        }
        hear(&window, &game, &mut input);
        game.tick(&input);
        input = input.next();
        for notice in game.take_notices() {
            match notice {
                Notice::Log(line) => println!("{line}"),
                Notice::Problem(problem) => eprintln!("{problem}"),
                _ => {}
            }
        }
        // Showing a frame waits for the next tick's turn.
        window.set_target_fps(game.rate() as usize);
        let frame = game.draw();
        window.update_with_buffer(frame.pixels(), frame.width() as usize, frame.height() as usize)?;
    }
    Ok(())
}
