//! Finds the texts that may reach `translate(…)`, such as the cells of a table's column.

use crate::scene::Scene;
use crate::script::phrase::Readable;

pub fn reaching_translate(_scene: &Scene) -> Vec<Readable> {
    Vec::new()
}
