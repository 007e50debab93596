//! Text with markup: set and drawn alone, and then as a scene shows it.

use super::bundle::Bundle;
use super::game::play_briefly;
use super::text::set_with_markup;

/// The bytes are one text. The scene has it written out, where its tags are checked, and through `markup()`.
pub fn markup(data: &[u8]) {
    scenes_played(data);
}

pub(super) fn scenes_played(data: &[u8]) -> [bool; 2] {
    let text = String::from_utf8_lossy(data);
    set_with_markup(&text);
    let quoted =
        text[..text.floor_char_boundary(200)].replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    let actor = "size = 60, 40\nposition = 50, 50\nfont_size = 8\nmarkup = true\nreveal = 0.9\n";
    let picture = include_bytes!("../../assets/village/heart.png");
    [format!("text = \"{quoted}\""), format!("var.t = \"{quoted}\"\ntext = {{markup(t)}}")].map(|line| {
        let scene = format!("[a]\n{actor}{line}\n");
        let files =
            vec![("scenes/main.txt".into(), scene.as_bytes()), ("assets/coin.png".into(), &picture[..])];
        play_briefly(&Bundle { files })
    })
}
