//! Names, compared as authors mean them: whatever their letter case or width.

use std::borrow::Cow;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use unicode_normalization::UnicodeNormalization;

/// The identity of a name: a 64-bit hash of its folded spelling.
///
/// It needs no table, so it means the same in every scene, after every reload and on every machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name(pub u64);

impl Name {
    /// The name of this spelling, ignoring letter case and full-width forms.
    pub fn new(text: &str) -> Self {
        if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
            Self::exact(text)
        } else {
            let mut folded = smallvec::SmallVec::<[u8; 64]>::new();
            for letter in text.chars().map(narrow).flat_map(char::to_lowercase) {
                folded.extend_from_slice(letter.encode_utf8(&mut [0; 4]).as_bytes());
            }
            Self::of_bytes(&folded)
        }
    }

    /// The name of exactly this spelling. For lower-case ASCII it equals [`Self::new`].
    pub const fn exact(text: &str) -> Self {
        Self::of_bytes(text.as_bytes())
    }

    const fn of_bytes(bytes: &[u8]) -> Self {
        let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
        let mut at = 0;
        while at < bytes.len() {
            hash = (hash ^ bytes[at] as u64).wrapping_mul(0x0000_0100_0000_01b3);
            at += 1;
        }
        Self(crate::math::mix(hash, bytes.len() as u64))
    }

    /// The name of the path `self.child`.
    pub const fn child(self, child: Self) -> Self {
        Self(crate::math::mix(self.0, child.0))
    }
}

/// The ASCII twin of a full-width sign, letter, digit or space; any other character as it is.
pub fn narrow(character: char) -> char {
    match character {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - 0xfee0) as u8),
        '\u{3000}' | '\u{a0}' => ' ',
        '【' => '[',
        '】' => ']',
        '、' => ',',
        '−' => '-',
        other => other,
    }
}

/// The spelling by which names are compared.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for letter in text.chars() {
        // Whole files are folded, and most of their letters are ASCII.
        if letter.is_ascii() {
            folded.push(letter.to_ascii_lowercase());
        } else {
            folded.extend(narrow(letter).to_lowercase());
        }
    }
    folded
}

/// The text with each accent joined to its letter, as keyboards type it. macOS often parts them in files' names.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

/// The spelling by which the names of files are compared.
pub fn fold_file(name: &str) -> String {
    fold(&composed(name))
}

/// A table by name. Never iterate over one where the order could reach a game's state.
pub type NameMap<V> = HashMap<Name, V, BuildHasherDefault<Hashed>>;

/// Passes on a [`Name`], which is a hash already.
#[derive(Default)]
pub struct Hashed(u64);

impl Hasher for Hashed {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| crate::math::mix(hash, u64::from(byte)));
    }

    fn write_u64(&mut self, value: u64) {
        self.0 = value;
    }
}
