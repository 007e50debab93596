//! Every `key = value` of a load, and which of them win where several set the same thing.

use super::draft::repeated;
use super::{Group, Setting};
use crate::diagnostic::Diagnostics;
use crate::source::{Name, NameMap};

/// The settings, in the order of loading. A line is an index among them.
#[derive(Default)]
pub struct Lines {
    pub settings: Vec<Setting>,
    /// For each line, a small number that it shares with those of the same group and id.
    slots: Vec<u32>,
    slot_of: NameMap<u32>,
    /// For each slot, where its winner stood in the last list that had one. It is checked before it is
    /// trusted, and so never needs clearing.
    positions: Vec<usize>,
}

impl Lines {
    pub fn add(&mut self, setting: Setting) -> u32 {
        let fresh = self.slot_of.len() as u32;
        self.slots.push(*self.slot_of.entry(Name(setting.group as u64).child(setting.id)).or_insert(fresh));
        self.positions.resize(self.slot_of.len(), 0);
        self.settings.push(setting);
        self.settings.len() as u32 - 1
    }

    pub fn get(&self, line: u32) -> &Setting {
        &self.settings[line as usize]
    }

    pub fn has_key(&self, line: u32, key: Name) -> bool {
        self.get(line).group == Group::Key && self.get(line).id == key
    }

    /// Lays `later` over `winners`, and tells `beaten` of each line that loses and the one it loses to.
    pub fn overlay(
        &mut self,
        winners: &mut Vec<u32>,
        later: &[u32],
        mut beaten: impl FnMut(&Self, u32, u32),
    ) {
        for (position, &line) in winners.iter().enumerate() {
            self.positions[self.slots[line as usize] as usize] = position;
        }
        for &line in later {
            let slot = self.slots[line as usize];
            match winners.get_mut(self.positions[slot as usize]) {
                Some(winner) if self.slots[*winner as usize] == slot => {
                    beaten(self, std::mem::replace(winner, line), line)
                }
                _ => {
                    self.positions[slot as usize] = winners.len();
                    winners.push(line);
                }
            }
        }
    }

    /// The winners and losers among the lines of one section. A later file may override; one file may not.
    pub fn pick_winners(&mut self, lines: &[u32], problems: &mut Diagnostics) -> (Vec<u32>, Vec<u32>) {
        let (mut winners, mut losers) = (Vec::with_capacity(lines.len()), Vec::new());
        self.overlay(&mut winners, lines, |lines, loser, winner| {
            let (first, again) = (&lines.get(loser).key, &lines.get(winner).key);
            if first.span.file == again.span.file && !problems.is_full() {
                problems.push(repeated("key", again, first));
            }
            losers.push(loser);
        });
        (winners, losers)
    }
}
