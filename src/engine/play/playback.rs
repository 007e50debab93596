//! Turns the lines of a `.play` file into the input of each tick.
//!
//! A time names a moment between two ticks. Expectations see the state at that moment, and input given at it
//! belongs to the tick that follows.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{PlayFile, edit_named, rebound_button_for, unknown_button};
use crate::diagnostic::Problem;
use crate::engine::{InputChange, TickInput};
use crate::script::Button;
use crate::source::NameMap;
use crate::syntax::{Cue, Elapsed, Snippet, Time, Word};
use crate::world::{Edit, World};

/// A `.play` file that is being played.
#[derive(Clone)]
pub struct Playback {
    pub(super) file: Arc<PlayFile>,
    /// The cues to come, last first. Those timed in seconds are kept apart from those in ticks, because how the two
    /// interleave depends on the rates of the scenes to come.
    by_seconds: Vec<usize>,
    by_ticks: Vec<usize>,
    elapsed: Elapsed,
    last: TickInput,
    /// The changes that have come due. Those for which a tick has no room wait for the next.
    waiting: VecDeque<InputChange>,
    /// The button behind each word that is down, since the next scene may bind it otherwise.
    down: NameMap<Button>,
    problems: Vec<Problem>,
}

impl Playback {
    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub fn new(file: Arc<PlayFile>) -> Self {
        let time = |&cue: &usize| file.cues.timed[cue].0;
        let (mut by_seconds, mut by_ticks): (Vec<usize>, Vec<usize>) =
            (0..file.cues.timed.len()).partition(|cue| matches!(time(cue), Time::Seconds(_)));
        let distance = |cue: &usize| Elapsed::default().until(time(cue), 1.0);
        for cues in [&mut by_seconds, &mut by_ticks] {
            cues.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
            cues.reverse();
        }
        let (elapsed, last, waiting, down, problems) = Default::default();
        Self { file, by_seconds, by_ticks, elapsed, last, waiting, down, problems }
    }

    /// Whether every line has had its turn.
    pub fn is_over(&self) -> bool {
        self.by_seconds.is_empty() && self.by_ticks.is_empty() && self.waiting.is_empty()
    }

    /// Whether only this moment's expectations are left, so that a test need play no further.
    pub fn ends_here(&self, rate: f64) -> bool {
        let due = self.due(rate);
        self.waiting.is_empty()
            && due.len() == self.by_seconds.len() + self.by_ticks.len()
            && due.iter().all(|&cue| matches!(self.file.cues.timed[cue].1, Cue::Expect(_) | Cue::End))
    }

    /// The conditions that should hold at this moment.
    pub fn expectations(&self, rate: f64) -> Vec<Snippet> {
        let condition = |cue: usize| match &self.file.cues.timed[cue].1 {
            Cue::Expect(condition) => Some(condition.clone()),
            _ => None,
        };
        self.due(rate).into_iter().filter_map(condition).collect()
    }

    /// What takes the game from this moment, in this world, to the next.
    pub fn next(&mut self, world: &World) -> TickInput {
        let (file, mut input) = (self.file.clone(), self.last.next());
        let mut is_together = file.cues.is_unordered;
        for cue in self.due(world.scene.rate) {
            let (time, cue) = &file.cues.timed[cue];
            match time {
                Time::Seconds(_) => self.by_seconds.pop(),
                Time::Ticks(_) => self.by_ticks.pop(),
            };
            let change = match cue {
                Cue::Press(word) => self.button(word, world).map(|button| {
                    self.down.insert(word.name, button);
                    InputChange::Press(button)
                }),
                Cue::Release(word) => self
                    .down
                    .remove(&word.name)
                    .or_else(|| self.button(word, world))
                    .map(InputChange::Release),
                Cue::Point(place) => Some(InputChange::Point(*place)),
                Cue::Type(text) => {
                    self.waiting.extend(text.chars().filter_map(Edit::of_character).map(InputChange::Edit));
                    None
                }
                Cue::Edit(word) => edit_named(word).map(InputChange::Edit),
                Cue::Tilt(tilt) => Some(InputChange::Tilt(*tilt)),
                Cue::Fullscreen(is_on) => Some(InputChange::Fullscreen(*is_on)),
                Cue::Restart => Some(InputChange::Restart),
                Cue::Together => {
                    is_together = true;
                    None
                }
                Cue::Expect(_) | Cue::End => None,
            };
            self.waiting.extend(change);
        }
        let fits = |input: &TickInput, change| match change {
            InputChange::Edit(_) => input.has_room_for(change),
            _ => is_together || input.has_room_for(change),
        };
        while let Some(change) = self.waiting.pop_front_if(|change| fits(&input, *change)) {
            input.apply(change);
        }
        if is_together {
            input.apply(InputChange::Together);
        }
        self.elapsed.tick(world.scene.rate);
        self.last = input;
        input
    }

    /// The lines that have made no sense in the scene in which they came due.
    pub fn take_problems(&mut self) -> Vec<Problem> {
        std::mem::take(&mut self.problems)
    }

    fn button(&mut self, word: &Word, world: &World) -> Option<Button> {
        let button = self.down.get(&word.name).copied().or_else(|| rebound_button_for(word, world));
        if button.is_none() {
            self.problems.push(Problem::new(&unknown_button(word, &world.scene), &self.file.sources));
        }
        button
    }

    /// The cues of this moment: by time, and then as they stand in the file.
    fn due(&self, rate: f64) -> Vec<usize> {
        let time = |cue: usize| self.file.cues.timed[cue].0;
        let is_due = |cue: &usize| self.elapsed.has_reached(time(*cue), rate);
        let mut due: Vec<usize> = [&self.by_seconds, &self.by_ticks]
            .into_iter()
            .flat_map(|cues| cues.iter().rev().copied().take_while(is_due))
            .collect();
        // Rounded, since the seconds that have passed are a sum of many fractions.
        due.sort_by_key(|&cue| ((self.elapsed.until(time(cue), rate) * 1000.0).round() as i64, cue));
        due
    }
}
