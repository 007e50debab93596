//! Shows a changed number or colour of a large scene before the whole scene has been loaded again.
//!
//! To check 10,000 actors takes several frames, spread over some twenty passes that each look at the whole scene. But
//! the commonest save changes one plain value, and a scene holds each value once, in a binding that all heirs share.
//! So a copy of the last scene with that one binding replaced plays just as the edited file does.
//!
//! Such a *preview* still has the old text and the old warnings, so the whole load must follow it. That finds the
//! same fingerprint in the binding, and so leaves the game as it is. Any save that is in doubt gets no preview.

use std::ops::Range;
use std::sync::Arc;

use super::{Loaded, Loader};
use crate::scene::{FILE_LIMIT, Key, Scene};
use crate::script::Expr;
use crate::source::{FileId, Sources, fingerprint};
use crate::syntax::Syntax;

/// A scene with fewer values is loaded whole in the time that a save is given to finish.
const LEAST_BINDINGS: usize = 3000;

/// The keys for which a load refuses no value of the right kind.
const PLAIN_KEYS: [Key; 11] = [
    Key::X,
    Key::Y,
    Key::Position,
    Key::Rotation,
    Key::Scale,
    Key::Color,
    Key::Tint,
    Key::Opacity,
    Key::Depth,
    Key::Speed,
    Key::Velocity,
];

impl Loader {
    /// The scene of a whole load, with the one value replaced that has changed in its files since.
    pub fn preview(&self, last: &Loaded) -> Option<Loaded> {
        last.scene.as_ref().filter(|scene| scene.bindings.len() >= LEAST_BINDINGS)?;
        self.with_changed_value(last)
    }

    fn with_changed_value(&self, last: &Loaded) -> Option<Loaded> {
        let scene = last.scene.as_ref()?;
        let mut changed = last.files().iter().filter_map(|path| {
            let bytes = self.files.read(path, FILE_LIMIT).unwrap_or_default();
            let now = Some(fingerprint(&bytes));
            (last.reads().files.get(path) != Some(&now)).then_some((path, bytes, now))
        });
        let (path, bytes, now) = changed.next()?;
        if changed.next().is_some() || Syntax::of(path) != Syntax::Ini {
            return None;
        }
        let mut decoded = Sources::default();
        let (saved, _) = decoded.add(path.clone(), &bytes, &|word| scene.vocabulary.knows(word));
        let file = scene.sources.find(path)?;
        let (place, value) = changed_value(&scene.sources.get(file).text, &decoded.get(saved).text)?;

        let mut reads = last.reads().clone();
        reads.files.insert(path.clone(), now);
        Some(last.as_preview(Arc::new(replace_value(scene, file, place, value)?), reads))
    }
}

/// If two texts differ only in a plain value after a line's `=`: where that is in the old one, and the new value.
fn changed_value<'a>(old: &str, new: &'a str) -> Option<(Range<usize>, &'a str)> {
    let same = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
    let before = &old[..old.floor_char_boundary(same)];
    let start = before.rfind(['=', '\n', '\r']).filter(|&at| before[at..].starts_with('='))? + 1;
    let (was, old_rest) = split_line(&old[start..]);
    let (is, new_rest) = split_line(&new[start..]);
    let (first, value) = (start + was.len() - was.trim_start().len(), is.trim_matches(' '));
    (old_rest == new_rest && is_plain(value)).then(|| (first..first + was.trim().len(), value))
}

fn split_line(text: &str) -> (&str, &str) {
    text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()))
}

/// A colour in hexadecimal, a number, or two numbers. No var can give these another meaning.
fn is_plain(value: &str) -> bool {
    let is_digits =
        |text: &str| (1..=9).contains(&text.len()) && text.bytes().all(|sign| sign.is_ascii_digit());
    let is_number = |text: &str| text.strip_prefix('-').unwrap_or(text).splitn(2, '.').all(is_digits);
    match value.strip_prefix('#') {
        Some(digits) => [6, 8].contains(&digits.len()) && digits.bytes().all(|sign| sign.is_ascii_hexdigit()),
        None => value.splitn(2, ", ").all(is_number),
    }
}

fn replace_value(scene: &Scene, file: FileId, place: Range<usize>, text: &str) -> Option<Scene> {
    let is_there = |expr: &Expr| expr.span.file == file && scene.sources.get(file).range(expr.span) == place;
    let mut found = (0..scene.bindings.len()).filter(|&at| is_there(&scene.bindings[at].expr));
    let at = found.next()?;
    let binding = &scene.bindings[at];
    if found.next().is_some() || binding.expr.as_constant().is_none() {
        return None;
    }
    let key = binding.target.key().filter(|key| PLAIN_KEYS.contains(key))?;
    let value = scene.vocabulary.constant(text, key.declaration().kind)?;

    let mut edited = scene.clone();
    edited.bindings[at].fingerprint = value.fingerprint();
    edited.bindings[at].expr = Expr::constant(value, binding.expr.span);
    Some(edited)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Game, Registry, Reload};
    use crate::math::Random;
    use crate::source::MemoryFiles;
    use crate::world::Input;

    /// Each `_` is a place for a value.
    const SCENE: &str = "[stage]\nsize = 40, 30\nbackground = _\n[vars]\nred = 3\nn = _\n\
        [飛機]\nsize = 9\nx = _\ny=_\ncolor = _ # paint\nrotation = _\nscript = circle(5)\n\
        [heir]\nfrom = 飛機\ncount = 2\ntint = _\nopacity = _\nscale = _\nvar.x2 = x * 2\n\
        [heir.child]\nposition = _\nsize = _\nvelocity = _\ncolor = _\ntext = x = _\n";
    const FIRST: [&str; 14] =
        ["#101010", "1", "20", "9", "#ff0000", "0", "#ffffff", "1", "1", "2, 3", "4", "1, 1", "#00ff00", "0"];
    const VALUES: [&str; 22] = [
        "0",
        "7",
        "-3.5",
        "12  ",
        "007",
        "1.",
        "1, 2",
        "-4, 0.5",
        "1,000",
        "1, 2, 3",
        "#3070ff",
        "#3070ff80",
        "#30",
        "red",
        "n",
        "{n}",
        "2 + 3",
        "",
        "5 # five",
        "5\nspeed = 2",
        "３",
        "50%",
    ];

    fn loader(values: &[&str]) -> Loader {
        let text: String =
            SCENE.split('_').zip(values.iter().chain([&""])).flat_map(|(a, b)| [a, b]).collect();
        Loader::new(Arc::new(MemoryFiles::new().with("main.txt", text)), Registry::new())
    }

    fn play_on(game: &mut Game) -> (String, Vec<u32>) {
        (0..3).for_each(|_| game.tick(&Input::default()));
        (game.state_json(), game.draw().pixels().to_vec())
    }

    #[test]
    fn a_preview_plays_as_a_fresh_load_does_and_that_load_then_changes_nothing() {
        let (mut random, mut previews) = (Random::new(1), 0);
        let mut below = |count: usize| (random.fraction() * count as f64) as usize;
        let first = loader(&FIRST).load("main.txt");
        assert!(first.is_ok(), "{:?}", first.problems());
        for round in 0..400 {
            let mut values = FIRST;
            for _ in 0..1 + usize::from(round % 8 == 0) {
                values[below(FIRST.len())] = VALUES[below(VALUES.len())];
            }
            let Some(preview) = loader(&values).with_changed_value(&first) else { continue };
            let fresh = loader(&values).load("main.txt");
            assert!(fresh.is_ok(), "{values:?}: {:?}", fresh.problems());
            let [mut quick, mut plain] = [&preview, &fresh].map(|next| {
                let mut game = Game::start(loader(&FIRST), &first, None, 0).unwrap();
                play_on(&mut game);
                game.apply(next, Reload::Keep);
                game
            });
            assert!(play_on(&mut quick) == play_on(&mut plain), "{values:?}");
            assert_eq!(quick.changes(&fresh), "", "{values:?}");
            quick.apply(&fresh, Reload::Keep);
            assert!(play_on(&mut quick) == play_on(&mut plain), "{values:?}");
            previews += 1;
        }
        assert!(previews > 30, "only {previews} saves had a preview");
    }
}
