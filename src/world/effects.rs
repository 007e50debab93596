//! What a tick asks of the outside. A world does no I/O: it queues an effect, and the engine carries it out
//! before the next tick. That is why a snapshot is a clone and a replay is silent.

use std::sync::Arc;

use super::shared_keys::MissingFile;
use crate::diagnostic::Diagnostic;
use crate::scene::TransitionStyle;
use crate::script::Failure;
use crate::source::Span;

/// The most scene changes, saves, loads and different sounds that one tick passes on.
const MOST_REQUESTS: usize = 64;

/// Something that a tick asks of the outside.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    Log(String),
    /// A script has stopped. Each place in a file reports once for each load.
    Problem(Diagnostic),
    /// A file to load and hand back through `World::supply`.
    Want(MissingFile),
    /// With the place of the step that made it.
    Request(Request, Span),
}

/// Something that a script asks of the game as a whole.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Go(Go),
    Quit,
    /// Each with the name of a slot.
    Save(Arc<str>),
    Load(Arc<str>),
    Erase(Arc<str>),
    Sound {
        written: Arc<str>,
        volume: f64,
        pitch: f64,
    },
}

/// The arguments of `go`.
#[derive(Clone, Debug, PartialEq)]
pub struct Go {
    pub scene: Arc<str>,
    pub at: Option<Arc<str>>,
    pub reset: bool,
    /// In seconds, out and in together.
    pub fade: f64,
    pub transition: TransitionStyle,
}

/// The effects that the engine has not yet taken.
#[derive(Clone, Default)]
pub struct Effects {
    queue: Vec<Effect>,
    /// The places in the files that have reported a failure, sorted.
    reported: Vec<Span>,
}

impl Effects {
    pub fn len(&self) -> usize {
        self.queue.len()
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn log(&mut self, line: String) {
        self.queue.push(Effect::Log(line));
    }

    /// Asks the engine to load a file.
    pub fn want(&mut self, file: MissingFile) {
        self.queue.push(Effect::Want(file));
    }

    /// Whether one of the latest effects asks for this file. Looking only so far back keeps the cost fixed.
    pub fn has_just_wanted(&self, written: &str) -> bool {
        let is_same = |effect: &Effect| matches!(effect, Effect::Want(file) if *file.written == *written);
        self.queue.iter().rev().take(64).any(is_same)
    }

    pub fn has_asked_to_go(&self) -> bool {
        self.queue.iter().any(|effect| matches!(effect, Effect::Request(Request::Go(_), _)))
    }

    pub fn wants_files(&self) -> bool {
        self.queue.iter().any(|effect| matches!(effect, Effect::Want(_)))
    }

    /// Drops the effects that ask for any of these files.
    pub fn stop_wanting(&mut self, files: &[MissingFile]) {
        let is_listed = |written: &str| files.iter().any(|file| *file.written == *written);
        self.queue.retain(|effect| !matches!(effect, Effect::Want(file) if is_listed(&file.written)));
    }

    /// Takes all the effects, oldest first.
    pub fn drain(&mut self) -> impl Iterator<Item = Effect> {
        self.queue.drain(..)
    }

    /// Lets every place report a failure again, after a reload.
    pub fn forget_reports(&mut self) {
        self.reported.clear();
    }

    /// Tells the author why a script has stopped.
    pub fn report(&mut self, failure: Failure) {
        if let Err(at) = self.reported.binary_search(&failure.span()) {
            self.reported.insert(at, failure.span());
            self.queue.push(Effect::Problem(failure.into_diagnostic()));
        }
    }

    /// Passes a request on. One that has been made in this tick is left out, as is a sound too many.
    pub fn request(&mut self, request: Request, span: Span) -> Result<(), Failure> {
        let is_sound = |request: &Request| matches!(request, Request::Sound { .. });
        let (mut count, mut is_made) = (0, false);
        for effect in &self.queue {
            let Effect::Request(earlier, _) = effect else { continue };
            if is_sound(earlier) == is_sound(&request) {
                count += 1;
            }
            // After a scene change the same `save` keeps something else, and `save` and `erase` undo each other.
            let outdates = matches!(
                (earlier, &request),
                (Request::Go(_) | Request::Load(_) | Request::Erase(_), Request::Save(_))
                    | (Request::Save(_), Request::Erase(_))
            );
            if *earlier == request {
                is_made = true;
            } else if outdates {
                is_made = false;
            }
        }
        if is_made {
            return Ok(());
        }
        if count < MOST_REQUESTS {
            self.queue.push(Effect::Request(request, span));
        } else if !is_sound(&request) {
            let message =
                format!("this passes the limit of {MOST_REQUESTS} of `go`, `save` and `load` in a tick");
            return Err(Failure::new(message, "a loop needs a step that takes time, such as `wait(1t)`"));
        }
        Ok(())
    }
}
