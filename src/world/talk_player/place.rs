//! Finds a line again in a talk that has been edited, for a reload and for a save.
//!
//! A line's number is no use once lines are added above it, and its words are none once it is edited itself or if
//! they stand twice. So a place is written down with both, and with the lines round it.

use serde::{Deserialize, Serialize};

use crate::scene::Scene;
use crate::script::talk::{Action, Talk};
use crate::source::Name;

/// How many lines are noted on each side.
const NEIGHBOURS: usize = 3;
/// How many characters of a line are noted, to tell what it has been edited into.
const NOTED_LETTERS: usize = 60;

/// Where a talk has got to. It is part of a save.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LinePlace {
    pub talk: String,
    line: usize,
    key: String,
    /// How many lines of the talk had that key.
    copies: usize,
    text: String,
    /// The keys of the lines round it, the nearest first.
    before: Vec<String>,
    after: Vec<String>,
}

/// JSON's numbers cannot hold 64 bits.
fn spelled(key: u64) -> String {
    format!("{key:016x}")
}

fn parsed(key: &str) -> u64 {
    u64::from_str_radix(key, 16).unwrap_or_default()
}

fn text_of(scene: &Scene, talk: &Talk, line: usize) -> String {
    match talk.lines[line].action {
        Action::End | Action::Goto(_) => String::new(),
        _ => scene.sources.text(talk.lines[line].span).chars().take(NOTED_LETTERS).collect(),
    }
}

impl LinePlace {
    pub fn of(scene: &Scene, talk: &Talk, line: usize) -> Self {
        let (lines, key) = (&talk.lines, talk.lines[line].key);
        Self {
            talk: talk.word.text.to_string(),
            line,
            key: spelled(key),
            copies: lines.iter().filter(|other| other.key == key).count(),
            text: text_of(scene, talk, line),
            before: lines[..line].iter().rev().take(NEIGHBOURS).map(|line| spelled(line.key)).collect(),
            after: lines[line + 1..].iter().take(NEIGHBOURS).map(|line| spelled(line.key)).collect(),
        }
    }

    /// The same line if it is still there, perhaps in a talk that has been renamed or split off; else what it has
    /// been edited into; else the line that has taken its place. Nothing if neither it nor its talk is left.
    pub fn find<'s>(&self, scene: &'s Scene) -> Option<(&'s Talk, usize)> {
        let (talks, key) = (&scene.code.talks, parsed(&self.key));
        let own = talks.named(Name::new(&self.talk)).filter(|talk| !talk.lines.is_empty());
        let copies = |talk: &'s Talk| (0..talk.lines.len()).filter(move |&line| talk.lines[line].key == key);
        if let Some(talk) = own.filter(|talk| copies(talk).count() >= self.copies.max(1)) {
            return Some((talk, self.best(copies(talk), |line| self.agreement(talk, line))?));
        }
        let others = talks.all().iter().filter(|talk| talk.word.name != Name::new(&self.talk));
        let moved = others.flat_map(|talk| copies(talk).map(move |line| (talk, line)));
        let moved =
            moved.map(|(talk, line)| (self.agreement(talk, line), talk, line)).max_by_key(|found| found.0);
        let edited = own.and_then(|talk| {
            let likeness = |line| strsim::normalized_levenshtein(&self.text, &text_of(scene, talk, line));
            // Nearly the same words count for more than one neighbour, and for less than both.
            let score = |line: usize| {
                let likeness = likeness(line);
                self.agreement(talk, line) + (likeness * likeness * 19.0) as u32
            };
            // Its old neighbours are not it, though the one below takes its place if it is gone.
            let neighbours: Vec<u64> = self.before.iter().map(|key| parsed(key)).collect();
            let is_candidate = |&line: &usize| {
                !neighbours.contains(&talk.lines[line].key) || self.follows_same_line(talk, line)
            };
            let line = self.best((0..talk.lines.len()).filter(is_candidate), score)?;
            Some((self.agreement(talk, line).max(u32::from(likeness(line) > 0.7)), talk, line))
        });
        match (moved, edited) {
            (Some((there, talk, line)), Some((here, ..))) if there > here => Some((talk, line)),
            // Nothing round it is as it was, so the talk has been written anew.
            (_, Some((0, talk, _))) => Some((talk, 0)),
            (_, Some((_, talk, line))) => Some((talk, line)),
            (Some((there, talk, line)), None) if there > 0 => Some((talk, line)),
            _ => own.map(|talk| (talk, 0)),
        }
    }

    /// Of lines that score alike, the nearest to the old number.
    fn best(&self, lines: impl Iterator<Item = usize>, score: impl Fn(usize) -> u32) -> Option<usize> {
        lines.min_by_key(|&line| (std::cmp::Reverse(score(line)), line.abs_diff(self.line)))
    }

    fn follows_same_line(&self, talk: &Talk, line: usize) -> bool {
        line.checked_sub(1).map(|above| talk.lines[above].key) == self.before.first().map(|key| parsed(key))
    }

    /// How well the lines round one agree with those that were noted: 10 for each side whose nearest is the same,
    /// and 1 for each further one.
    fn agreement(&self, talk: &Talk, line: usize) -> u32 {
        let run = |lines: &mut dyn Iterator<Item = u64>, noted: &[String]| match lines
            .zip(noted)
            .take_while(|(key, noted)| *key == parsed(noted))
            .count() as u32
        {
            0 => 0,
            same => 9 + same,
        };
        let is_still_first = line == 0 && self.before.is_empty();
        let above = run(&mut talk.lines[..line].iter().rev().map(|line| line.key), &self.before);
        let below = run(&mut talk.lines[line + 1..].iter().map(|line| line.key), &self.after);
        above + below + if is_still_first { 10 } else { 0 }
    }
}
