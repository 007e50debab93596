//! What the playground's page asks of its engine. `playground/src/requests.ts` has the same types.

use serde::Deserialize;

use crate::host::web::messages::FromPage;

#[derive(Deserialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Request {
    /// Adds or replaces a file with the attached one. A running game takes it in at its next frame.
    Put { path: String },
    /// Removes every file.
    Clear,
    /// Plays a scene, from when it has no errors. `saves` is the name that its saves go by, whatever it calls itself.
    Run { scene: String, seed: u32, saves: String },
    /// How many pixels of the picture make one of the page.
    Density { density: f64 },
    /// Asks where the game is on its timeline.
    Status,
    /// Pauses, and goes to a moment of the timeline.
    Seek { moment: u64 },
    /// Asks about a place in a file. Places count UTF-16 units, as the page's texts do.
    Ask { about: Question, path: String, at: usize },
    /// Asks for the errors and warnings of all scenes.
    Findings,
    /// Asks for the text of the attached file, in whatever encoding it is.
    Decode { path: String },
    /// Asks which files a scene reads.
    Needs { scene: String },
    /// Asks for the files of the attached zip, and for its first scene if it is a packed game.
    Unzip { name: String },
    /// Asks for all files as one zip.
    Zip { name: String, start: String, form: Form },
    /// What a player's page says too.
    #[serde(untagged)]
    Player(FromPage),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Completion,
    Hover,
    Signature,
    Definition,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    /// Only the files and the name of the first scene.
    Link,
    /// As `pack -o` writes it.
    Pack,
    /// As `pack --web` writes it, with the attached player.
    Page,
}
