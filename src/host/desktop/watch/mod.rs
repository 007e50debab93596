//! Notices saves, and loads the game again on a thread of its own.
//!
//! A load notes every file that it read, with a fingerprint of the contents, and every file that it looked for
//! and missed. A save is any difference between that list and the disk. The system's events only say when to
//! look, because they cannot be trusted for more: editors save by truncating, renaming or deleting first, and some
//! drives send no events at all. So the files are also looked at on a timer.
//!
//! The invariant is that a load is handed over only if no file changed while it was made, or for a moment after.
//! Otherwise it is thrown away and made again, so the game never sees half of a save that spans several files. A
//! load that looks unfinished (it has errors, or a file has become empty) is held back a little longer, since the
//! rest of the save is probably on its way. Only files that never stop changing are handed over regardless.

mod changes;
mod events;
#[cfg(test)]
mod tests;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::Folder;
use super::system::thread_with_large_stack;
use crate::source::{self, Reads};
use changes::ChangeDetector;
use events::Events;

/// Files that change less than this far apart are one save.
const QUIET: Duration = Duration::from_millis(15);
/// The part of that time which passes before a load begins.
const PAUSE: Duration = Duration::from_millis(3);
/// How long a save that looks unfinished is given to finish.
const GRACE: Duration = Duration::from_millis(200);
/// Files that never stop changing are shown this often all the same.
const LONGEST_WAIT: Duration = Duration::from_secs(1);
/// How long the game is left alone with the processors, to merge a save and draw it.
const TIME_TO_SHOW: Duration = Duration::from_millis(30);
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

/// Makes the loads, on the watcher's thread.
pub trait Reloader<L>: Send + 'static {
    fn load(&mut self, scene: &str) -> L;

    /// Something quicker to make that plays as a load would, if there is any. A whole load always follows.
    fn preview(&mut self, _scene: &str) -> Option<L> {
        None
    }

    /// Does what can wait until nothing else is going on.
    fn tidy(&mut self) {}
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
        reloader: impl Reloader<L>,
    ) -> Self {
        let (messages, inbox) = mpsc::channel();
        let (outbox, saves) = mpsc::channel();
        let (sender, name, reads) = (messages.clone(), scene.to_owned(), reads.clone());
        // Nobody saves into a packed game.
        let is_wanted = folder.packed().is_none();
        let watch = move || {
            let events = Events::new(folder.clone(), (detection == Detection::Events).then_some(sender));
            WatchThread { inbox, events, detector: ChangeDetector::new(folder), scene: name, reads }
                .run(reloader, &outbox)
        };
        if is_wanted {
            // Without the thread the game still plays.
            let _ = thread_with_large_stack("watch").spawn(watch);
        }
        Self { scene: scene.to_owned(), messages, saves }
    }

    /// Watches another scene from now on, or adds the files that this one has read since it was loaded.
    pub fn follow(&mut self, scene: &str, reads: &Reads) {
        scene.clone_into(&mut self.scene);
        let _ = self.messages.send(Message::Follow(scene.to_owned(), reads.clone()));
    }

    /// Sleeps this long, or until a save has been loaded.
    pub fn wait(&self, timeout: Duration) -> Option<L> {
        match self.saves.recv_timeout(timeout) {
            Ok((scene, load)) => (scene == self.scene).then_some(load),
            Err(RecvTimeoutError::Timeout) => None,
            Err(RecvTimeoutError::Disconnected) => {
                thread::sleep(timeout);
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
struct WatchThread {
    inbox: Receiver<Message>,
    events: Events,
    detector: ChangeDetector,
    scene: String,
    /// Those of the last load that was handed over, good or bad.
    reads: Reads,
}

impl WatchThread {
    fn run<L: Load>(
        mut self,
        mut reloader: impl Reloader<L>,
        outbox: &Sender<(String, L)>,
    ) -> Result<(), Stopped> {
        self.events.follow(&self.reads);
        let mut had_event = false;
        loop {
            if had_event || self.detector.differs(&self.reads) {
                let (save, has_previewed) = self.finished_save(&mut reloader, outbox)?;
                // A name that comes and goes in a listed folder, an editor's backup say, changes no file.
                self.reads.folders.clone_from(&save.reads().folders);
                if has_previewed
                    || self.reads.listed != save.reads().listed
                    || self.has_changed_file(save.reads())
                {
                    self.reads = save.reads().clone();
                    outbox.send((self.scene.clone(), save)).map_err(|_| Stopped)?;
                } else {
                    self.events.follow(&self.reads);
                }
                had_event = self.wait_for_event(TIME_TO_SHOW)?;
                if had_event {
                    continue;
                }
            }
            reloader.tidy();
            had_event =
                self.wait_for_event(if self.events.are_reliable() { LOOK_EVERY } else { POLL_EVERY })?;
        }
    }

    /// Says whether there was a preview to hand over. Like a load, it is thrown away unless the files keep still.
    fn send_preview<L: Load>(
        &mut self,
        reloader: &mut impl Reloader<L>,
        outbox: &Sender<(String, L)>,
    ) -> Result<bool, Stopped> {
        let (scene, quiet_until) = (self.scene.clone(), Instant::now() + (QUIET - PAUSE));
        let Some(preview) = reloader.preview(&scene) else { return Ok(false) };
        if self.wait_for_event(quiet_until.saturating_duration_since(Instant::now()))?
            || self.detector.differs(preview.reads())
        {
            return Ok(false);
        }
        outbox.send((scene, preview)).map_err(|_| Stopped)?;
        self.wait_for_event(TIME_TO_SHOW)?;
        Ok(true)
    }

    /// Whether a file has changed. Those that only the running game has read are not among a load's reads.
    fn has_changed_file(&mut self, reads: &Reads) -> bool {
        let mut others = Reads { files: self.reads.files.clone(), ..Reads::default() };
        reads.files.iter().any(|(path, fingerprint)| others.files.remove(path) != Some(*fingerprint))
            || self.detector.part_differs(&others)
    }

    /// Loads until the files have kept still throughout a load. Also says whether a preview has gone ahead.
    fn finished_save<L: Load>(
        &mut self,
        reloader: &mut impl Reloader<L>,
        outbox: &Sender<(String, L)>,
    ) -> Result<(L, bool), Stopped> {
        let (deadline, mut has_previewed) = (Instant::now() + LONGEST_WAIT, false);
        loop {
            self.wait_for_quiet(deadline)?;
            has_previewed |= self.send_preview(reloader, outbox)?;
            // The load counts toward the quiet time, so a large scene waits for no more than that.
            let (scene, quiet_until) = (self.scene.clone(), Instant::now() + (QUIET - PAUSE));
            let save = reloader.load(&scene);
            self.events.follow(save.reads());
            let grace = if self.looks_unfinished(&save) {
                GRACE
            } else {
                quiet_until.saturating_duration_since(Instant::now())
            };
            let has_changed = self.wait_for_event(grace)? || self.detector.differs(save.reads());
            if scene == self.scene && (!has_changed || Instant::now() >= deadline) {
                return Ok((save, has_previewed));
            }
        }
    }

    /// Waits until no more events come, or until the deadline.
    fn wait_for_quiet(&mut self, deadline: Instant) -> Result<(), Stopped> {
        loop {
            let pause = if self.events.is_being_written() { GRACE } else { PAUSE };
            if !self.wait_for_event(pause)? || Instant::now() >= deadline {
                return Ok(());
            }
        }
    }

    /// Editors empty or delete a file just before they write it.
    fn looks_unfinished(&self, save: &impl Load) -> bool {
        let is_blank = |fingerprint: Option<u64>| {
            fingerprint.is_none_or(|fingerprint| fingerprint == source::fingerprint(b""))
        };
        let now = &save.reads().files;
        let lost = |(path, &old)| !is_blank(old) && now.get(path).is_some_and(|&new| is_blank(new));
        let unlisted = save.reads().folders != self.reads.folders && now.len() < self.reads.files.len();
        !save.is_ok() || unlisted || self.reads.files.iter().any(lost)
    }

    /// Waits this long for an event that matters, and says whether one came.
    fn wait_for_event(&mut self, time: Duration) -> Result<bool, Stopped> {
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
                        reads.listed = std::mem::take(&mut self.reads.listed);
                    }
                    self.events.follow(&reads);
                    (self.scene, self.reads) = (scene, reads);
                    if self.detector.differs(&self.reads) {
                        return Ok(true);
                    }
                }
                Err(RecvTimeoutError::Timeout) => return Ok(false),
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return Err(Stopped),
            }
        }
    }
}
