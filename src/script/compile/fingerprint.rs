//! Fingerprints: 64-bit hashes by which a reload tells which lines an edit has changed.
//!
//! A reload compiles the whole scene again and must then leave alone whatever the author did not touch. Comparing
//! the text would restart a script for a changed comment or space, so a line's fingerprint is a hash of its tokens,
//! and a constant's is a hash of its value. A script's also covers the named scripts, functions and Rhai functions that it
//! reaches, so that editing one of those counts as editing its callers.
//!
//! The invariant is that two scripts with equal fingerprints compile to nodes of the same shape. That is what lets
//! a running script move to the new scene by adding an offset to its node numbers.
//!
//! Saves hold the hashes of handlers' events, which come from the same hash of tokens. So the way that these are
//! worked out is part of a stored format, and must not change.

use crate::math::mix;
use crate::script::{Code, Kind, MOST_NESTING};
use crate::source::Name;
use crate::syntax::{Written, grammar};

/// The fingerprint of a value as it is written. In a text or a file name, every character counts.
pub fn of_source(written: &Written, kind: Kind) -> u64 {
    match (written, kind) {
        (Written::Text(text, _), Kind::Text | Kind::File(_) | Kind::Item) => Name::exact(text.text()).0,
        (Written::Text(text, _), _) => grammar::fingerprint(text),
        (Written::List(items, _), _) => items.iter().fold(1, |sum, item| mix(sum, of_source(item, kind))),
    }
}

/// Mixes into each unit's fingerprint those of the named scripts that it reaches.
///
/// Scripts may call one another in a circle, so there is no order in which callees come first. Instead each round
/// carries a change one call further, for as many rounds as calls may nest.
pub fn mix_in_callees(code: &mut Code) {
    let with_callees = |unit: usize, of_scripts: &[u64]| {
        let unit = &code.units[unit];
        unit.reaches.iter().fold(unit.fingerprint, |sum, &(script, _)| mix(sum, of_scripts[script]))
    };
    let mut of_scripts = vec![0; code.scripts.len()];
    for _ in 0..MOST_NESTING {
        of_scripts =
            code.scripts.iter().map(|script| with_callees(script.unit as usize, &of_scripts)).collect();
    }
    let of_units: Vec<u64> = (0..code.units.len()).map(|unit| with_callees(unit, &of_scripts)).collect();
    for (unit, whole) in code.units.iter_mut().zip(of_units) {
        unit.fingerprint = whole;
    }
}
