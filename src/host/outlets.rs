//! Where the sounds and saves of a live game go. No other way of running a game has one of these.

use std::io;
use std::path::Path;

use super::Location;
use super::common::sound::Speaker;
use super::common::{Store, main_of, read_saves, write_save};
use super::storage::Storage;
use super::system::disk;
use crate::diagnostic::{Problem, Severity};
use crate::engine::{Loaded, Loader, Notice, Save, Saves};
use crate::source::Name;

/// The speaker and the folder of saves.
pub struct Outlets {
    speaker: Speaker,
    location: Location,
    /// Settled when the game begins, and the same from then on. Without one, saves stay in memory.
    storage: Option<io::Result<Storage>>,
}

impl Outlets {
    pub fn new(location: &Location, speaker: Speaker) -> Self {
        Self { speaker, location: location.clone(), storage: None }
    }

    /// Finds the folder of the game that begins with this scene, and reads its saves.
    pub fn open(&mut self, first: &Loaded, loader: &Loader) -> Saves {
        let storage = self.storage.insert(Storage::for_game(&game_name(&self.location, first, loader)));
        storage.as_ref().map(read_saves).unwrap_or_default()
    }

    /// A paused game is silent, wherever on its timeline it is moved to.
    pub fn hush(&mut self, is_hushed: bool) {
        self.speaker.set_paused(is_hushed);
    }

    /// Plays or writes what a notice asks for, and gives anything that the player should know of that.
    pub fn carry_out(&mut self, notice: &Notice) -> Option<Problem> {
        let Notice::Saved { slot, bytes } = notice else {
            self.speaker.hear(notice);
            return None;
        };
        let name = Save::file_name(slot);
        let failure = |file: &str, error: &io::Error| {
            let help = "it lasts only until the game is closed; PAPERSTAGE_DATA_DIR chooses another folder";
            Problem::in_file(Severity::Error, file, &format!("cannot write the save: {error}"), help)
        };
        match self.storage.as_ref()? {
            Ok(storage) => write_save(storage, &name, bytes)
                .unwrap_or_else(|error| Some(failure(&storage.path(&name).to_string_lossy(), &error))),
            Err(error) => Some(failure(&name, error)),
        }
    }
}

impl Store for Storage {
    fn names(&self) -> Vec<String> {
        self.names()
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        self.read(name)
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.write(name, bytes)
    }

    fn set_aside(&self, name: &str) -> io::Result<String> {
        Ok(self.set_aside(name)?.to_string_lossy().into_owned())
    }
}

/// A game with no title goes by where its `main` scene is, or by the name of its pack, which may be moved.
fn game_name(location: &Location, first: &Loaded, loader: &Loader) -> String {
    let (main, title) = main_of(&*location.files(), first, loader);
    title.unwrap_or_else(|| {
        let root = location.folder.root();
        if location.folder.packed().is_some() {
            return format!("{} packed", root.file_stem().unwrap_or_default().to_string_lossy());
        }
        let root = disk::real(root).unwrap_or_else(|_| root.to_owned());
        let whole = root.join(Path::new(&main).with_extension(""));
        let folder = root.file_name().unwrap_or_default().to_string_lossy();
        format!("{folder} {:016x}", Name::exact(&whole.to_string_lossy().replace('\\', "/")).0)
    })
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::ops::ControlFlow::{self, Continue};
    use std::time::Instant;

    use super::*;
    use crate::engine::Registry;
    use crate::host::{Detection, Happening, Listener, Live, Mode, Settings};
    use crate::world::Input;

    /// Counts what the game logs.
    struct Logs(usize);

    impl Listener for Logs {
        fn hear(&mut self, happening: Happening<'_>) -> ControlFlow<()> {
            self.0 += usize::from(matches!(happening, Happening::Noticed(_)));
            Continue(())
        }
    }

    #[test]
    fn moving_along_the_timeline_makes_no_sound_log_or_save() {
        let game = tempfile::tempdir().unwrap();
        let scene = "[stage]\non every(5t) = sound(coin.wav), log(paid), save\n";
        fs::write(game.path().join("main.txt"), scene).unwrap();
        fs::write(game.path().join("coin.wav"), include_bytes!("../../assets/sounds/coin.wav")).unwrap();
        let location = Location::find(game.path()).unwrap();
        let loader = Loader::new(location.files(), Registry::new());
        let settings = Settings {
            reload: Mode::Keep,
            tools: true,
            detection: Detection::Polling,
            seed: None,
            ticks: None,
            keeps_saves: false,
            on_silence: |_| (),
        };
        let mut live = Live::new(&location, loader.clone(), "main.txt", &loader.load("main.txt"), settings);
        let (speaker, saves) = (Speaker::default(), game.path().join("saves"));
        let mut mixer = speaker.mixer();
        live.outlets = Outlets::new(&location, speaker);
        live.outlets.storage = Some(Ok(Storage::inside(&saves, "game")));

        // Goes to a moment, plays some ticks from there, and tells whether that was heard, logged and saved.
        let mut traces = |moment: u64, ticks: u64| {
            let (mut logs, mut out) = (Logs(0), vec![[0.0; 2]; 48_000]);
            let (game, timeline) = live.parts().unwrap();
            timeline.seek(moment, game);
            timeline.set_paused(ticks == 0, game);
            while live.work(Instant::now(), &mut logs) == Continue(true) {}
            (0..ticks).for_each(|_| _ = live.tick(&Input::default(), &mut logs));
            assert_eq!(live.timeline.as_ref().unwrap().history.now(), moment + ticks);
            mixer.mix(&mut out);
            [out.iter().any(|pair| *pair != [0.0; 2]), logs.0 > 0, fs::remove_dir_all(&saves).is_ok()]
        };
        assert_eq!(traces(0, 60), [true; 3]);
        for moment in [12, 47, 0, 60, 31] {
            assert_eq!(traces(moment, 0), [false; 3], "at {moment}");
        }
        assert_eq!(traces(31, 10), [true; 3]);
    }
}
