//! Keeps a recording on disk as it is played, so that the file is whole however the game ends.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::Failure;
use crate::engine::{Recorder, TickInput};
use crate::scene::Scene;

/// With no input to write, the `end` line is moved on after this many ticks.
const END_EVERY: u64 = 15;

pub struct Recording {
    path: PathBuf,
    file: File,
    /// The bytes before the `end` line.
    length: u64,
    /// Each moment that has lines, and where they start.
    marks: Vec<(u64, u64)>,
    /// How many ticks it holds, once it has begun.
    ticks: Option<u64>,
    text: String,
    outcome: io::Result<()>,
}

impl Recording {
    /// Opens the file, and leaves what it holds until the game begins.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        if path.exists() && !super::is_play_file(path) {
            let message = format!("`{}` exists, and is not a recording", path.display());
            return Err(Failure::new(message, "name a file that ends in `.play`"));
        }
        let file = File::options().write(true).create(true).truncate(false).open(path);
        let file = file.map_err(|error| Failure::unwritable(path, &error))?;
        let (marks, text) = Default::default();
        Ok(Self { path: path.to_owned(), file, length: 0, marks, ticks: None, text, outcome: Ok(()) })
    }

    pub(super) fn begin(&mut self, scene: &str, seed: u64) {
        (self.text, self.ticks) = (Recorder::header(scene, seed), Some(0));
        self.flush();
    }

    /// Adds the input that follows a moment, in place of all that was recorded from that moment on.
    pub(super) fn add(&mut self, moment: u64, input: &TickInput, last: &TickInput, scene: &Scene) {
        let is_rewound = self.ticks.replace(moment + 1) != Some(moment);
        while let Some((_, start)) = self.marks.pop_if(|(later, _)| *later >= moment) {
            self.length = start;
        }
        Recorder::tick(&mut self.text, moment, input, last, scene);
        if !self.text.is_empty() {
            self.marks.push((moment, self.length));
        }
        if is_rewound || !self.text.is_empty() || moment.is_multiple_of(END_EVERY) {
            self.flush();
        }
    }

    /// Gives the path, or why the recording is not whole.
    pub fn finish(mut self) -> Result<PathBuf, Failure> {
        self.flush();
        self.outcome.map_err(|error| Failure::unwritable(&self.path, &error)).map(|()| self.path)
    }

    fn flush(&mut self) {
        let (Some(ticks), Ok(())) = (self.ticks, &self.outcome) else { return };
        let start = self.length;
        self.length += self.text.len() as u64;
        self.text += &Recorder::end(ticks);
        // Cut first: a process that is killed in between leaves whole lines.
        self.outcome = (self.file.set_len(start))
            .and_then(|()| self.file.seek(SeekFrom::Start(start)))
            .and_then(|_| self.file.write_all(self.text.as_bytes()));
        self.text.clear();
    }
}
