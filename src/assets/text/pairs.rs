//! Remembers what the shaper says of each pair of ASCII letters.
//!
//! A score or a timer is shaped anew at every tick, and a call to the shaper costs more than all the rest of its
//! layout. Such a text gets only kerning, which is a matter of two neighbours. So the shaper is asked once about each
//! pair, and a run of ASCII is put together from its answers.

use std::sync::OnceLock;

const ASCII: usize = 128;

/// The first letter of a pair, in the font's units.
#[derive(Clone, Copy, Debug)]
pub(super) struct Kerned {
    pub glyph: u32,
    pub advance: f64,
    /// What the second letter adds to the advance.
    pub kerning: f64,
}

/// For each second letter, and last for none.
type Row = [OnceLock<Option<Kerned>>; ASCII + 1];

/// A row for each first letter: once among Latin letters, and once among digits and signs alone, for which a font may
/// have other rules. Rows are made as they are needed.
#[derive(Default)]
pub(super) struct Pairs(OnceLock<Vec<OnceLock<Box<Row>>>>);

impl Pairs {
    /// What `shape` gave when this pair was first met. Both letters must be ASCII.
    pub fn get(
        &self,
        is_latin: bool,
        (first, second): (char, Option<char>),
        shape: impl FnOnce() -> Option<Kerned>,
    ) -> Option<Kerned> {
        let rows = self.0.get_or_init(|| vec![OnceLock::new(); 2 * ASCII]);
        let row = rows[usize::from(is_latin) * ASCII + first as usize]
            .get_or_init(|| Box::new(std::array::from_fn(|_| OnceLock::new())));
        *row[second.map_or(ASCII, |second| second as usize)].get_or_init(shape)
    }
}
