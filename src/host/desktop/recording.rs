//! Keeps a recording on disk as it is played, so that the file is whole however the game ends.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::Failure;
use super::system::disk::{self, Draft, Rights};
use crate::engine::{Recorder, TickInput};
use crate::scene::Scene;

/// With no input to write, the `end` line is moved on after this many ticks.
const END_EVERY: u64 = 15;

pub struct Recording {
    path: PathBuf,
    /// Open once the game has begun.
    file: Option<File>,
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
    /// Whether a file holds just what a recorder writes. With an `expect` or a comment, it is the author's own work.
    pub fn is_unedited(bytes: &[u8]) -> bool {
        let is_number = |text: &str| text.parse::<u64>().is_ok();
        let is_input = |line: &&str| match line.split(' ').collect::<Vec<_>>()[..] {
            [time, ..] if !time.strip_suffix('t').is_some_and(is_number) => false,
            [_, "type", ..] => line.ends_with('"'),
            [_, "press" | "release" | "edit" | "fullscreen", _] | [_, "together" | "restart" | "end"] => true,
            [_, "mouse" | "stick", x, y] => x.ends_with(',') && y.parse::<f64>().is_ok(),
            _ => false,
        };
        let lines: Vec<&str> = str::from_utf8(bytes).unwrap_or_default().lines().collect();
        let [version, scene, seed, timed @ ..] = &lines[..] else { return false };
        version.strip_prefix("version ").is_some_and(is_number)
            && scene
                .strip_prefix("scene ")
                .is_some_and(|name| !name.contains('#') || name.ends_with(['"', '」']))
            && seed.strip_prefix("seed ").is_some_and(is_number)
            && timed.iter().all(is_input)
            && timed.last().is_some_and(|line| line.ends_with(" end"))
    }

    /// Makes sure that the file can be written, and leaves what it holds until the game begins.
    pub fn open(path: &Path) -> Result<Self, Failure> {
        if path.exists() && !path.is_file() {
            return Err(Failure::new(
                format!("`{}` is not a plain file", disk::shown(path)),
                "name a file that ends in `.play`",
            ));
        }
        Draft::new(path, b"", Rights::Document).map_err(|error| Failure::unwritable(path, &error))?;
        let (marks, text) = Default::default();
        Ok(Self { path: path.to_owned(), file: None, length: 0, marks, ticks: None, text, outcome: Ok(()) })
    }

    /// Replaces the file, in one step, with a recording of no ticks.
    pub(super) fn begin(&mut self, scene: &str, seed: u64) {
        let header = Recorder::header(scene, seed);
        (self.length, self.ticks) = (header.len() as u64, Some(0));
        let real = disk::real(&self.path).unwrap_or_else(|_| self.path.clone());
        self.outcome =
            disk::write_whole(&real, format!("{header}{}", Recorder::end(0)).as_bytes(), Rights::Document)
                .and_then(|()| File::options().write(true).open(&real))
                .map(|file| self.file = Some(file));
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
        let (Some(ticks), Some(file), Ok(())) = (self.ticks, &mut self.file, &self.outcome) else { return };
        let start = self.length;
        self.length += self.text.len() as u64;
        self.text += &Recorder::end(ticks);
        // Cut first: a process that is killed in between leaves whole lines. So does a full disk.
        self.outcome = (file.set_len(start))
            .and_then(|()| file.seek(SeekFrom::Start(start)))
            .and_then(|_| file.write_all(self.text.as_bytes()))
            .inspect_err(|_| _ = file.set_len(start));
        self.text.clear();
    }
}
