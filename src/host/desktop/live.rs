//! A workbench on the desktop: its files are on disk and watched, and it has the speaker and the user's saves.

mod reloader;
#[cfg(test)]
mod tests;

use std::io;
use std::ops::ControlFlow::{self, Continue};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::saves::SaveFolder;
use super::sound::speaker;
use super::system::{clock, fresh_seed};
use super::watch::{Detection, Watcher};
use super::{Location, Recording};
use crate::diagnostic::Problem;
use crate::engine::{Address, Game, Loaded, Loader, Notice, Playback, Saves, TickInput};
use crate::host::common::sound::Speaker;
use crate::scene::Scene;
use crate::source::Reads;
use crate::workbench::editor::Workbench;
use crate::workbench::host::{Event, Host};
use crate::workbench::live::Settings;
use reloader::SceneReloader;

/// Is told what happens in a running game, and may end it.
pub trait Listener {
    fn notify(&mut self, event: Event<'_>) -> ControlFlow<()>;
}

/// The workbench's settings, and those that only the desktop has.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub settings: Settings,
    pub detection: Detection,
    /// Whether saves are read from the user's folder and written there.
    pub keeps_saves: bool,
    /// Says, once, that there is no sound device.
    pub on_silence: fn(&str),
}

/// A game that is played in real time, and follows its files.
pub struct DesktopGame<L> {
    pub(super) workbench: Workbench,
    pub(super) host: DesktopHost<L>,
}

pub struct DesktopHost<L> {
    location: Location,
    listener: L,
    watcher: Watcher<Loaded>,
    /// What the watcher's thread loads: a scene, and the persistent actors that came into it from others.
    address: Arc<Mutex<Address>>,
    speaker: Speaker,
    keeps_saves: bool,
    /// Without one, saves stay in memory.
    saves: Option<SaveFolder>,
    recording: Option<Recording>,
}

impl<L: Listener> DesktopGame<L> {
    /// Starts from the first load of `scene`, good or not.
    pub fn new(
        location: &Location,
        loader: Loader,
        scene: &str,
        first: &Loaded,
        options: Options,
        listener: L,
    ) -> Self {
        let address = Arc::new(Mutex::new(Address { path: scene.into(), ..Address::default() }));
        let reloader = SceneReloader::new(loader.clone(), address.clone(), first);
        let mut host = DesktopHost {
            location: location.clone(),
            listener,
            watcher: Watcher::start(
                location.folder.clone(),
                options.detection,
                scene,
                first.reads(),
                reloader,
            ),
            address,
            speaker: speaker(options.on_silence),
            keeps_saves: options.keeps_saves,
            saves: None,
            recording: None,
        };
        let workbench = Workbench::new(loader, scene, first, options.settings, clock, &mut host);
        Self { workbench, host }
    }

    /// Takes the input from a `.play` file while that lasts, and writes all input to another.
    pub fn connect(&mut self, playback: Option<Playback>, recording: Option<Recording>) {
        self.workbench.live.set_playback(playback);
        self.host.recording = recording;
        if let Some(game) = self.workbench.live.game() {
            self.host.game_started(game);
        }
    }

    /// Whether the files have been good once.
    pub fn has_started(&self) -> bool {
        self.workbench.live.game().is_some()
    }

    /// Ends the game, and gives back the listener and the recording. A game that never started has none.
    pub fn finish(mut self) -> (L, Option<Recording>) {
        self.write_kept(None);
        let recording = if self.has_started() { self.host.recording } else { None };
        (self.host.listener, recording)
    }

    /// Writes what the game has kept for the player, if that is due by this time. With none it is due.
    fn write_kept(&mut self, now: Option<Duration>) {
        if let Some(problem) = self.host.saves.as_mut().and_then(|saves| saves.write_kept(now)) {
            _ = self.host.notify(Event::Notice(&Notice::Problem(problem)));
        }
    }

    /// Sleeps this long, or until there is a save, which the workbench then gets.
    pub(super) fn wait_for_save(&mut self, timeout: Duration) -> ControlFlow<()> {
        self.write_kept(Some(clock()));
        if self.workbench.live.can_reload()
            && let Some(loaded) = self.host.watcher.wait(timeout)
        {
            return self.workbench.reload(&loaded, &mut self.host);
        }
        Continue(())
    }
}

impl<L: Listener> Host for DesktopHost<L> {
    fn notify(&mut self, event: Event<'_>) -> ControlFlow<()> {
        self.listener.notify(event)
    }

    fn watch(&mut self, address: &Address, reads: &Reads) {
        self.address.lock().unwrap_or_else(PoisonError::into_inner).clone_from(address);
        self.watcher.follow(&address.path, reads);
    }

    fn write_file(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.location.folder.replace(path, bytes)
    }

    fn fresh_seed(&mut self) -> u64 {
        fresh_seed()
    }

    fn read_saves(&mut self, first: &Loaded, loader: &Loader) -> Saves {
        if !self.keeps_saves {
            return Saves::default();
        }
        let (folder, saves) = SaveFolder::open(&self.location, first, loader);
        self.saves = Some(folder);
        saves
    }

    fn carry_out(&mut self, notice: &Notice) -> Option<Problem> {
        if let Notice::Saved { slot, bytes } = notice {
            return self.saves.as_mut()?.write(slot, bytes);
        }
        if let Notice::Erased { slot } = notice {
            return self.saves.as_mut()?.erase(slot);
        }
        self.speaker.carry_out(notice);
        None
    }

    fn pause_sound(&mut self, is_paused: bool) {
        self.speaker.set_paused(is_paused);
    }

    fn game_started(&mut self, game: &Game) {
        if let Some(recording) = &mut self.recording {
            recording.begin(game.path(), game.state().world.seed);
        }
    }

    fn record(&mut self, moment: u64, input: &TickInput, last: &TickInput, scene: &Scene) {
        if let Some(recording) = &mut self.recording {
            recording.add(moment, input, last, scene);
        }
    }
}
