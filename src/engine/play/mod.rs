//! `.play` files: reads them, plays their input, checks their expectations and writes recordings.

mod expect;
mod playback;
#[cfg(feature = "desktop")]
mod recorder;

use crate::diagnostic::{Diagnostic, Diagnostics, Problem};
use crate::scene::Scene;
use crate::script::{Button, Names};
use crate::source::{Found, Sources, fold};
use crate::syntax::{Cue, Cues, Word, is_play_word, parse_play, read_text};

pub use expect::ExpectationChecker;
pub use playback::Playback;
#[cfg(feature = "desktop")]
pub use recorder::Recorder;

use super::Loader;
use crate::world::{Chord, Edit, World};

/// What stands before a button's name where an action of the same name is not meant.
const BUTTON_MARKS: [&str; 3] = ["key.", "按鍵.", "按键."];

/// A `.play` file, as far as it could be read.
#[derive(Debug)]
pub struct PlayFile {
    sources: Sources,
    cues: Cues,
    problems: Diagnostics,
}

impl PlayFile {
    /// `name` is what its problems call it.
    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub fn read(name: &str, bytes: Vec<u8>) -> Self {
        let (mut sources, mut problems) = Default::default();
        let found = Found { path: name.into(), bytes, fingerprint: 0, miscased: false };
        let knows = |word: &str| is_play_word(word) || Button::named(word).is_some();
        let file = read_text(&found, &mut sources, &knows, &mut problems);
        let cues =
            if problems.has_errors() { Cues::default() } else { parse_play(file, &sources, &mut problems) };
        for (_, cue) in &cues.timed {
            if let Cue::Edit(word) = cue
                && edit_named(word).is_none()
            {
                problems.push(Diagnostic::error(word.span, format!("`{}` is no editing key", word.text)).help(
                    "write `backspace`, `delete`, `left`, `right`, `home` or `end`, perhaps after `shift+` or \
                     `ctrl+`; or `ctrl+a`",
                ));
            }
        }
        Self { sources, cues, problems }
    }

    /// Its `scene` line.
    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub fn scene(&self) -> Option<&Word> {
        self.cues.scene.as_ref()
    }

    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub fn seed(&self) -> Option<u64> {
        self.cues.seed
    }

    /// Whether it is a test, and not input alone.
    #[cfg(feature = "desktop")]
    pub fn has_expectations(&self) -> bool {
        self.cues.timed.iter().any(|(_, cue)| matches!(cue, Cue::Expect(_)))
    }

    #[cfg(feature = "desktop")]
    pub fn add_problem(&mut self, problem: Diagnostic) {
        self.problems.push(problem);
    }

    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub fn has_errors(&self) -> bool {
        self.problems.has_errors()
    }

    /// In the order of their lines.
    #[cfg_attr(
        not(any(feature = "desktop", feature = "web")),
        expect(dead_code, reason = "only a host calls it")
    )]
    pub fn problems(&self) -> Vec<Problem> {
        let mut problems = self.problems.clone();
        crate::syntax::drop_silenced(&mut problems, &self.sources);
        let mut sorted: Vec<&Diagnostic> = problems.iter().collect();
        sorted.sort_by_key(|problem| problem.span);
        sorted.into_iter().map(|problem| Problem::new(problem, &self.sources)).collect()
    }

    /// Finds the lines that fit none of these scenes, without playing: a line may come due in any of them.
    /// The first is the one to start with, and the others are read only if a line does not fit it.
    #[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "for `paperstage check`"))]
    pub fn check(&mut self, scenes: &[String], loader: &Loader, with_expectations: bool) {
        let depends_on_scene = |cue: &&Cue| match cue {
            Cue::Press(word) | Cue::Release(word) => button_named(&word.text).is_none(),
            Cue::Expect(_) => with_expectations,
            _ => false,
        };
        let cues = self.cues.timed.iter().map(|(_, cue)| cue).filter(depends_on_scene);
        let mut unresolved: Vec<(&Cue, Option<Diagnostics>)> = cues.map(|cue| (cue, None)).collect();
        for path in scenes {
            if unresolved.is_empty() {
                break;
            }
            let analysis = loader.analyse(path).0;
            let Some(scene) = &analysis.scene else { continue };
            unresolved.retain_mut(|(cue, first)| {
                let mut found = Diagnostics::default();
                self::check(cue, scene, &analysis.names, &self.sources, &mut found);
                // One line may name a persistent actor of one scene and an actor of another, so only what is wrong
                // in all of them counts.
                let mut shared = Diagnostics::default();
                let is_shared = |problem: &&Diagnostic| found.iter().any(|other| other.span == problem.span);
                first
                    .as_ref()
                    .unwrap_or(&found)
                    .iter()
                    .filter(is_shared)
                    .for_each(|problem| shared.push(problem.clone()));
                first.insert(shared).iter().next().is_some()
            });
        }
        let found = unresolved.iter().filter_map(|(_, first)| first.as_ref()).flat_map(Diagnostics::iter);
        found.for_each(|problem| self.problems.push(problem.clone()));
    }
}

fn check(cue: &Cue, scene: &Scene, names: &Names, sources: &Sources, problems: &mut Diagnostics) {
    match cue {
        Cue::Expect(condition) => _ = expect::compile(condition, scene, names, sources, problems),
        Cue::Press(word) | Cue::Release(word) if button_for(word, scene).is_none() => {
            let buttons = Button::all().map(|button| -> &str { button.name() });
            problems.push(
                unknown_button(word, scene).suggest(&word.text, names.actions.spellings().chain(buttons)),
            );
        }
        _ => {}
    }
}

fn edit_named(word: &Word) -> Option<Edit> {
    Chord::named(&word.text)?.edit()
}

fn button_named(typed: &str) -> Option<Button> {
    let typed = fold(typed);
    Button::named(BUTTON_MARKS.iter().find_map(|mark| typed.strip_prefix(mark)).unwrap_or(&typed))
}

/// The button to press for a word. An action's is its namesake if it has one, else its first.
fn button_for(word: &Word, scene: &Scene) -> Option<Button> {
    let namesake = button_named(&word.text);
    match scene.actions.get(&word.name) {
        Some(buttons) => namesake.filter(|own| buttons.contains(own)).or(buttons.first().copied()),
        None => namesake,
    }
}

/// The same while a game runs, where `rebind` may have changed the action. A namesake stays the key that it names,
/// since recordings write keys so.
fn rebound_button_for(word: &Word, world: &World) -> Option<Button> {
    let declared = button_for(word, &world.scene);
    match world.rebinding().buttons(word.name, &world.scene) {
        Some(buttons) if declared != button_named(&word.text) => buttons.first().copied(),
        _ => declared,
    }
}

fn unknown_button(word: &Word, scene: &Scene) -> Diagnostic {
    Diagnostic::error(word.span, format!("`{}` has no action or key called `{}`", scene.path, word.text))
        .help("name an action of its `[input]`, or a key such as `space`, `a`, `mouse.left` or `pad.a`")
}
