//! What the targets in `fuzz/` do with their bytes. Any panic is a finding.

mod assets;
mod bundle;
mod game;
mod ldtk;
mod markup;
mod stored;
mod tables;
mod talk;
#[cfg(test)]
mod tests;
mod text;

pub use assets::assets;
pub use game::game;
pub use ldtk::ldtk;
pub use markup::markup;
pub use stored::stored;
pub use tables::tables;
pub use talk::talk;
pub use text::text;

use std::sync::LazyLock;

use crate::diagnostic::Problem;
use crate::engine::Registry;

/// Making one takes longer than most inputs do.
static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::new);

/// Writes the first few problems in both of their forms.
fn show(problems: &[Problem]) {
    for problem in problems.iter().take(3) {
        let text = problem.render(false);
        assert!(!text.contains(|sign: char| sign.is_control() && !"\n\t".contains(sign)), "{text:?}");
        assert_json(&problem.to_json());
    }
}

fn assert_json(text: &str) {
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(text) {
        panic!("{error}: {text}");
    }
}
