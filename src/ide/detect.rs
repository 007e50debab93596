//! Tells scenes from the other `.txt`, `.ini`, `.toml` and `.ron` files that an editor may open.

use std::sync::Arc;

use super::home::Home;
use super::scene_index::finished_statements;
use crate::scene::outline::{Group, Reserved};
use crate::script::Vocabulary;
use crate::syntax::Syntax;
use crate::syntax::is_scene_file;

/// Whether a file should be checked as a scene, though nothing includes it.
pub fn is_scene(path: &str, text: &Arc<str>, vocabulary: &Vocabulary) -> bool {
    let lower = path.to_ascii_lowercase();
    if lower.starts_with("scenes/") {
        return Syntax::of(path) != Syntax::Ini || !is_prose(text);
    }
    let (mut known, mut unknown) = (0, 0);
    for statement in finished_statements(path, text) {
        let (top, value) = (Reserved::at_top(statement.path[0].name), statement.value());
        let is_known = match (Home::of_key(path, &statement), value) {
            (_, None) => continue,
            (Home::Top, Some(value)) => {
                top == Some(Reserved::Include)
                    && is_scene_file(text[value].trim_end_matches(['"', '\'', ']']))
            }
            (Home::Actor(_, Group::Key), _) => vocabulary.key(statement.key().name).is_some(),
            (Home::Actor(..), _) => true,
            // Many other programs have `[scripts]` and `[input]`.
            (Home::Reserved(_), _) => continue,
        };
        if is_known && top == Some(Reserved::Stage) {
            return true;
        }
        if is_known {
            known += 1;
        } else {
            unknown += 1;
        }
    }
    lower.ends_with(".scene") || known > 0 && known >= unknown
}

/// Sentences, with no section or key among them.
fn is_prose(text: &Arc<str>) -> bool {
    let is_sentence = |line: &str| !line.starts_with(['#', ';']) && line.trim().contains([' ', '。', '，']);
    text.lines().any(is_sentence) && finished_statements("", text).is_empty()
}
