//! Notices saves, and loads the game again on a thread of its own.
//!
//! The system's events only say when to look. What counts as a save is decided by contents alone.

mod events;
mod survey;
#[cfg(test)]
mod tests;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::Folder;
use super::system::roomy_thread;
use crate::source::{Reads, fingerprint};
use events::Events;
use survey::Survey;

/// Files that change less than this far apart are one save.
const QUIET: Duration = Duration::from_millis(15);
/// The part of that time which passes before a load begins.
const PAUSE: Duration = Duration::from_millis(3);
/// How long a save that looks unfinished is given to finish.
const GRACE: Duration = Duration::from_millis(200);
/// Files that never stop changing are shown this often all the same.
const PATIENCE: Duration = Duration::from_secs(1);
/// How often the files are looked at unprompted, since some drives send no events.
const LOOK_EVERY: Duration = Duration::from_secs(1);
const POLL_EVERY: Duration = Duration::from_millis(100);

/// How saves are noticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detection {
    /// By the system's events, or by polling if it has none to give.
    Events,
    Polling,
}

/// What the watcher needs to know of a load.
pub trait Load: Send + 'static {
    fn reads(&self) -> &Reads;
    fn is_ok(&self) -> bool;
}

enum Message {
    Event(notify::Result<notify::Event>),
    Follow(String, Reads),
    Stop,
}

/// Gives one fresh load for each save of a file that the scene read, or looked for and missed.
pub struct Watcher<L> {
    scene: String,
    messages: Sender<Message>,
    saves: Receiver<(String, L)>,
}

impl<L: Load> Watcher<L> {
    /// Starts from a load of `scene` that made these `reads`. A save since then is not missed.
    pub fn start(
        folder: Folder,
        detection: Detection,
        scene: &str,
        reads: &Reads,
        load: impl FnMut(&str) -> L + Send + 'static,
    ) -> Self {
        let (messages, inbox) = mpsc::channel();
        let (outbox, saves) = mpsc::channel();
        let (sender, name, reads) = (messages.clone(), scene.to_owned(), reads.clone());
        // Nobody saves into a packed game.
        let is_wanted = folder.packed().is_none();
        let watch = move || {
            let events = Events::new(folder.clone(), (detection == Detection::Events).then_some(sender));
            Lookout { inbox, events, survey: Survey::new(folder), scene: name, reads }.run(load, &outbox)
        };
        if is_wanted {
            // Without the thread the game still plays.
            let _ = roomy_thread("watch").spawn(watch);
        }
        Self { scene: scene.to_owned(), messages, saves }
    }

    /// Watches another scene from now on, or adds the files that this one has read since it was loaded.
    pub fn follow(&mut self, scene: &str, reads: &Reads) {
        scene.clone_into(&mut self.scene);
        let _ = self.messages.send(Message::Follow(scene.to_owned(), reads.clone()));
    }

    /// Sleeps until the deadline, or until a save has been loaded.
    pub fn wait(&self, deadline: Instant) -> Option<L> {
        let left = deadline.saturating_duration_since(Instant::now());
        match self.saves.recv_timeout(left) {
            Ok((scene, load)) => (scene == self.scene).then_some(load),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                thread::sleep(left);
                None
            }
        }
    }
}

impl<L> Drop for Watcher<L> {
    fn drop(&mut self) {
        let _ = self.messages.send(Message::Stop);
    }
}

/// The game is over, and nobody waits for saves.
struct Stopped;

/// The watcher's thread.
struct Lookout {
    inbox: Receiver<Message>,
    events: Events,
    survey: Survey,
    scene: String,
    /// Those of the last load that was handed over, good or bad.
    reads: Reads,
}

impl Lookout {
    fn run<L: Load>(
        mut self,
        mut load: impl FnMut(&str) -> L,
        outbox: &Sender<(String, L)>,
    ) -> Result<(), Stopped> {
        self.events.follow(&self.reads);
        let mut stirred = false;
        loop {
            if stirred || self.survey.differs(&self.reads) {
                let save = self.finished_save(&mut load)?;
                // A name that comes and goes in a listed folder, an editor's backup say, changes no file.
                self.reads.folders.clone_from(&save.reads().folders);
                if self.is_news(save.reads()) {
                    self.reads = save.reads().clone();
                    outbox.send((self.scene.clone(), save)).map_err(|_| Stopped)?;
                } else {
                    self.events.follow(&self.reads);
                }
            }
            stirred = self.stirs_within(if self.events.are_heard() { LOOK_EVERY } else { POLL_EVERY })?;
        }
    }

    /// Whether a file has changed. Those that only the running game has read are not among a load's reads.
    fn is_news(&mut self, reads: &Reads) -> bool {
        let mut others = Reads { files: self.reads.files.clone(), ..Reads::default() };
        reads.files.iter().any(|(path, print)| others.files.remove(path) != Some(*print))
            || self.survey.part_differs(&others)
    }

    /// Loads until the files have kept still throughout a load.
    fn finished_save<L: Load>(&mut self, load: &mut impl FnMut(&str) -> L) -> Result<L, Stopped> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            while self.stirs_within(if self.events.is_being_written() { GRACE } else { PAUSE })?
                && Instant::now() < deadline
            {}
            // The load counts toward the quiet time, so a large scene waits for no more than that.
            let (scene, quiet_until) = (self.scene.clone(), Instant::now() + (QUIET - PAUSE));
            let save = load(&scene);
            self.events.follow(save.reads());
            let grace = if self.looks_unfinished(&save) {
                GRACE
            } else {
                quiet_until.saturating_duration_since(Instant::now())
            };
            let moved = self.stirs_within(grace)? || self.survey.differs(save.reads());
            if scene == self.scene && (!moved || Instant::now() >= deadline) {
                return Ok(save);
            }
        }
    }

    /// Editors empty or delete a file just before they write it.
    fn looks_unfinished(&self, save: &impl Load) -> bool {
        let is_blank = |print: Option<u64>| print.is_none_or(|print| print == fingerprint(b""));
        let now = &save.reads().files;
        let lost = |(path, &old)| !is_blank(old) && now.get(path).is_some_and(|&new| is_blank(new));
        let unlisted = save.reads().folders != self.reads.folders && now.len() < self.reads.files.len();
        !save.is_ok() || unlisted || self.reads.files.iter().any(lost)
    }

    /// Waits this long for an event that matters, and says whether one came.
    fn stirs_within(&mut self, time: Duration) -> Result<bool, Stopped> {
        let deadline = Instant::now() + time;
        loop {
            match self.inbox.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Message::Event(event)) if self.events.matters(&event) => return Ok(true),
                Ok(Message::Event(_)) => {}
                Ok(Message::Follow(scene, mut reads)) => {
                    if scene == self.scene {
                        // The game may be a save behind, so what is known here wins.
                        reads.files.append(&mut self.reads.files);
                        reads.folders.append(&mut self.reads.folders);
                    }
                    self.events.follow(&reads);
                    (self.scene, self.reads) = (scene, reads);
                    if self.survey.differs(&self.reads) {
                        return Ok(true);
                    }
                }
                Err(RecvTimeoutError::Timeout) => return Ok(false),
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return Err(Stopped),
            }
        }
    }
}
