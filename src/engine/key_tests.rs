//! Holds the world and the view to the key table. Each test goes through all its rows, so a new key is covered.

use super::{Game, Registry};
use crate::scene::{Key, Mark};
use crate::script::{Access, FileKind, Holder, Kind, Spellings, Value};
use crate::source::MemoryFiles;
use crate::view::{Canvas, Model};
use crate::world::{ROOT, Slot};

const STAGE: &str = "[stage]\nsize = 90, 60\ncamera_position = 52, 33\n[sheet.cut]\nframe = 4, 4\nclip.a = frames(0..1)\nclip.b = frames(1)\n";

struct Dot;

impl Model for Dot {
    fn draw(&self, canvas: &mut Canvas<'_>) {
        canvas.circle(crate::math::Vec2::ZERO, 3.0, crate::math::Color::WHITE);
    }
}

fn load(scene: &str) -> Game {
    let files = MemoryFiles::new()
        .with("main.txt", format!("{STAGE}{scene}\n[bullet]\nactive = false"))
        .with("heart.png", include_bytes!("../../assets/village/heart.png"));
    let mut registry = Registry::new();
    registry.model("dot", Dot);
    Game::load(files, "main.txt", registry).unwrap_or_else(|problems| panic!("{scene}\n{problems:?}"))
}

fn first_actor(game: &Game) -> Slot {
    game.world().actors.children(ROOT).next().unwrap()
}

/// Values to try for a key of an actor. There are none where the key needs a kind of file that is not at hand.
fn samples(key: Key) -> Vec<&'static str> {
    let row = key.declaration();
    match (key, row.kind) {
        _ if row.holder == Holder::Stage || row.access == Access::Fixed => vec![],
        (Key::Font | Key::Layers | Key::Slice | Key::Attach | Key::Animation | Key::Gait, _) => vec![],
        (Key::Model, _) => vec!["dot"],
        (_, Kind::Text) => vec!["A"],
        (_, Kind::Who) => vec!["parent"],
        (_, Kind::Joint) => vec!["hinge(parent)"],
        (_, Kind::Angle) => vec!["45"],
        (Key::Text, _) => vec!["A", "\"\""],
        (_, Kind::File(FileKind::Image)) => vec!["heart.png"],
        (_, Kind::File(FileKind::Sheet)) => vec!["cut"],
        (_, Kind::Size | Kind::Distance) => vec!["9"],
        (_, Kind::Pair | Kind::Vector) => vec!["2, 3"],
        (_, Kind::Sides | Kind::Frame) => vec!["1"],
        (_, kind) if kind.words().is_empty() => vec![kind.describe().1],
        (_, kind) => kind.words().iter().map(|word| Spellings(word).first()).collect(),
    }
}

#[test]
fn a_key_that_is_not_given_reads_as_its_default() {
    let game = load("[one]");
    let world = game.world();
    for &key in Key::ALL.iter().filter(|key| !key.declaration().default.is_empty()) {
        let row = key.declaration();
        let slot = if row.holder == Holder::Stage { ROOT } else { first_actor(&game) };
        let read = row.kind.coerce(world.key(slot, key)).unwrap();
        assert_eq!(read, world.scene.defaults[key as usize], "{key:?}");
    }
}

#[test]
fn the_marks_of_a_row_decide_whether_a_look_is_blank_and_whether_it_is_plain() {
    for &key in Key::ALL {
        for sample in samples(key) {
            let game = load(&format!("[one]\n{} = {sample}", key.name()));
            let (world, slot) = (game.world(), first_actor(&game));
            let is_default = sample == key.declaration().default || world.key(slot, key) == Value::None;
            let look = world.look(slot);
            assert_eq!(look.is_plain(), is_default || !key.needs_general_path(), "{key:?} = {sample}");
            // Recolouring and the like make a costume, though it has nothing in it.
            if look.costume.is_none() {
                assert_eq!(look.is_blank(), is_default || !key.has(Mark::Shows), "{key:?} = {sample}");
            }
        }
    }
}

#[test]
fn the_fast_path_draws_every_key_as_the_general_path_does() {
    for look in ["image = heart.png", "shape = rect"] {
        for &key in Key::ALL.iter().filter(|key| !look.starts_with(key.name())) {
            for sample in samples(key) {
                let scene =
                    format!("[group]\nposition = 40.3, 30\n[group.one]\n{look}\n{} = {sample}\n", key.name());
                // An actor whose children must be sorted takes the general path.
                let general = format!("{scene}[group.one.nothing]\ndepth = 1");
                assert!(load(&scene).draw() == load(&general).draw(), "{scene}");
            }
        }
    }
}
