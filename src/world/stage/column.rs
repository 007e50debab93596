//! An array with a value for every actor, which costs nothing until one differs from the default.

/// One field of all actors, by slot.
#[derive(Clone, Debug, Default)]
pub struct Column<T> {
    values: Vec<T>,
    default: T,
}

impl<T: Clone> Column<T> {
    pub fn new(default: T) -> Self {
        Self { values: Vec::new(), default }
    }

    #[inline(always)]
    pub fn at(&self, slot: u32) -> &T {
        self.values.get(slot as usize).unwrap_or(&self.default)
    }

    #[inline(always)]
    pub fn at_mut(&mut self, slot: u32) -> &mut T {
        if slot as usize >= self.values.len() {
            self.grow(slot);
        }
        &mut self.values[slot as usize]
    }

    #[cold]
    fn grow(&mut self, slot: u32) {
        self.values.resize(slot as usize + 1, self.default.clone());
    }

    /// The values up to the last that was ever written. The rest are the default.
    #[inline]
    pub fn written(&self) -> &[T] {
        &self.values
    }

    #[inline]
    pub fn written_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// Puts the default back. A `Vec` keeps its capacity for the slot's next actor.
    #[inline]
    pub fn reset(&mut self, slot: u32) {
        if let Some(value) = self.values.get_mut(slot as usize) {
            value.clone_from(&self.default);
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.values.shrink_to_fit();
    }
}

impl<T: Copy + PartialEq> Column<T> {
    #[inline(always)]
    pub fn get(&self, slot: u32) -> T {
        *self.at(slot)
    }

    /// Whether a slot's value is not the default. For a column that is not in use, this is one comparison.
    #[inline(always)]
    pub fn differs(&self, slot: u32) -> bool {
        self.values.get(slot as usize).is_some_and(|value| *value != self.default)
    }

    #[inline(always)]
    pub fn set(&mut self, slot: u32, value: T) {
        if (slot as usize) < self.values.len() || value != self.default {
            *self.at_mut(slot) = value;
        }
    }
}
