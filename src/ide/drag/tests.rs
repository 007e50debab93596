//! Each case drags the actor called `a` 10 to the right and 20 down.

use std::sync::Arc;

use super::{drag, turn};
use crate::engine::{Game, Loader, Registry, Reload};
use crate::ide::inspect;
use crate::math::Vec2;
use crate::source::{MemoryFiles, Name};
use crate::world::{Input, ROOT, Slot};

const BY: Vec2 = Vec2::new(10.0, 20.0);

fn loader(path: &str, bytes: &[u8]) -> Loader {
    Loader::new(Arc::new(MemoryFiles::new().with(path, bytes)), Registry::new())
}

/// A game half a second in, and its last actor called `a`.
fn playing(path: &str, bytes: &[u8]) -> (Game, Slot) {
    let mut game = Game::load(MemoryFiles::new().with(path, bytes), path, Registry::new()).unwrap();
    (0..30).for_each(|_| game.tick(&Input::default()));
    let world = &game.state().world;
    let slot = world
        .actors
        .subtree(ROOT)
        .filter(|&slot| world.definition(slot).word.name == Name::exact("a"))
        .last();
    (game, slot.unwrap())
}

/// The new file, with which the running game must have the actor where it was dropped.
fn dragged(path: &str, bytes: &[u8]) -> Vec<u8> {
    let (mut game, slot) = playing(path, bytes);
    let wanted = game.state().world.world_position(slot) + BY;
    let new = drag(&game.state().world, slot, BY, game.loader()).unwrap().remove(0).bytes;
    assert!(game.apply(&loader(path, &new).load(path), Reload::Keep));
    let miss = game.state().world.world_position(slot) - wanted;
    assert!(miss.x.abs().max(miss.y.abs()) < 0.01, "{miss:?} in {}", String::from_utf8_lossy(&new));
    new
}

#[test]
fn only_the_numbers_change_or_are_added() {
    for (path, before, after) in [
        ("a.txt", "[a]\r\nx=1 # one\r\n  Y  =  -2.5px\r\n", "[a]\r\nx=11 # one\r\n  Y  =  17.5px\r\n"),
        ("a.txt", "【a】\n橫坐標＝１２\n位置＝（3，4）", "【a】\n橫坐標＝１２\n位置＝（13，24）"),
        ("a.txt", "[a] # me\r\nscript = circle", "[a] # me\r\nx = 10\r\ny = 20\r\nscript = circle"),
        ("a.txt", "[a]\n  x = 5", "[a]\n  x = 15\n  y = 20"),
        (
            "a.txt",
            "[p]\nposition = 1, 2\n[a]\nfrom = p\n",
            "[p]\nposition = 1, 2\n[a]\nposition = 11, 22\nfrom = p\n",
        ),
        ("a.txt", "[p.a]\nx = 1\n[q]\nfrom = p\n", "[p.a]\nx = 1\n[q]\na.x = 11\na.y = 20\nfrom = p\n"),
        ("a.txt", "[a.b]\n", "[a.b]\n\n[a]\nx = 10\ny = 20\n"),
        (
            "a.txt",
            "[p]\nx = 9\nrotation = 90\nscale = 4\n[a]\nparent = p\nx = 0\ny = 0",
            "[p]\nx = 9\nrotation = 90\nscale = 4\n[a]\nparent = p\nx = 5\ny = -2.5",
        ),
        (
            "a.txt",
            "[p]\nrotation = 30\nflip = x\n[p.a]",
            "[p]\nrotation = 30\nflip = x\n[p.a]\nx = -18.66\ny = 12.321",
        ),
        ("a.toml", "[a]\nx = 1_000 # far\ny = \"2\"\n", "[a]\nx = 1010 # far\ny = \"22\"\n"),
        ("a.toml", "a = { position = [1, 2] }", "a = { position = [11, 22] }"),
        ("a.toml", "a = { size = 1 }", "a = { x = 10, y = 20, size = 1 }"),
        ("a.toml", "[p]\na.x = 1\n", "[p]\na.y = 20\na.x = 11\n"),
        ("a.ron", "(a: (x: 1, /* y: 0 */ y: 2.0))", "(a: (x: 11, /* y: 0 */ y: 22))"),
        ("a.ron", "(a: (\r\n  size: 1,\r\n))", "(a: (\r\n  x: 10,\r\n  y: 20,\r\n  size: 1,\r\n))"),
        ("a.ron", "{\"a\": {}}", "{\"a\": {\"x\": 10, \"y\": 20}}"),
        (
            "a.ron",
            "(p: (a: (position: (1, 2))), q: (from: \"p\"))",
            "(p: (a: (position: (1, 2))), q: (a: (position: (11, 22)), from: \"p\"))",
        ),
    ] {
        assert_eq!(String::from_utf8(dragged(path, before.as_bytes())).unwrap(), after);
    }
}

#[test]
fn the_encoding_is_kept() {
    let [before, after] =
        ["[a]\r\nx = 1\r\n文字 = 飛機\r\ny = 2\r\n", "[a]\r\nx = 11\r\n文字 = 飛機\r\ny = 22\r\n"];
    let ways: [fn(&str) -> Vec<u8>; 4] = [
        |text| encoding_rs::BIG5.encode(text).0.into(),
        |text| encoding_rs::GBK.encode(text).0.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    ways.iter().for_each(|saved| assert_eq!(dragged("a.txt", &saved(before)), saved(after)));
}

#[test]
fn what_cannot_be_written_is_declined() {
    for (loaded, on_disk, why) in [
        ("[a]\nx = 5\ny = 2 * 3", None, "`y = 2 * 3` at a.txt:3 is an expression"),
        ("[p]\nposition = (1, 2) + (3, 4)\n[a]\nfrom = p", None, "is an expression"),
        ("[a]\ncount = 2", None, "`a#1` is a copy"),
        ("[p]\nactive = false\n[p.a]\n[s]\nscript = spawn(p)", None, "`p#0` is a copy"),
        ("[p]\nscale = 0\n[p.a]", None, "scaled to nothing"),
        ("[a]\nx = 1", Some("[a]\nx = 2"), "a.txt has changed on disk"),
    ] {
        let (game, slot) = playing("a.txt", loaded.as_bytes());
        let files = loader("a.txt", on_disk.unwrap_or(loaded).as_bytes());
        let refusal = drag(&game.state().world, slot, BY, &files).expect_err(loaded);
        assert!(refusal.contains(why), "{refusal}");
    }
}

#[test]
fn the_inspector_shows_present_values_and_running_steps() {
    let scene = "[p]\nvar.hp = 3\nspeed = 60\n[a]\nfrom = p\nx = 1\nscript = set(hp = 2), go_on\non start = wait(9)\n\
                 [scripts]\ngo_on = right + spin(9)";
    let (game, slot) = playing("a.txt", scene.as_bytes());
    let rows = inspect(&game.state().world, slot).into_iter().flatten();
    assert_eq!(
        rows.map(|row| format!("{} @{}", row.text, row.origin)).collect::<Vec<_>>().join("; "),
        "a @a.txt:4; right @a.txt:10; spin(9) @a.txt:10; wait(9) @a.txt:8; x = 31 @a.txt:6; y = 0 @; \
         speed = 60 @a.txt:3; var.hp = 2 @a.txt:2"
    );
}

#[test]
fn a_turn_changes_or_adds_the_rotation() {
    for (before, after) in [
        ("[p.a]\nposition = 1, 2\nrotation = 10deg", "[p.a]\nposition = 1, 2\nrotation = 40deg"),
        ("[p.a]\nposition = 1, 2", "[p.a]\nrotation = 30\nposition = 1, 2"),
    ] {
        let (game, slot) = playing("a.txt", before.as_bytes());
        let new = turn(&game.state().world, slot, 30.0, game.loader()).unwrap().remove(0).bytes;
        assert_eq!(String::from_utf8(new).unwrap(), after);
    }
}
