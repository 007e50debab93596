//! A game as a whole: load, tick with input, draw, take in later saves, and rewind.

use std::sync::Arc;

use super::bundle::Bundle;
use super::{assert_json, show};
use crate::engine::{
    ExpectationChecker, Game, HISTORY_BUDGET, History, Notice, Outbox, PlayFile, Playback, Reload, TickInput,
};
use crate::ide;
use crate::math::{Vec2, mix};
use crate::render::{Alone, DrawList, Renderer};
use crate::script::Button;
use crate::source::{MemoryFiles, fingerprint};
use crate::world::ROOT;

/// The ticks played at the start, and after each save.
const TICKS: u64 = 8;
/// A larger game is within its rights to be slow, so it is played no further.
const MOST_ACTORS: usize = 2000;

const KEYS: [&str; 8] = ["space", "right", "left", "up", "down", "mouse.left", "a", "enter"];

/// Plays the first file of a bundle, with the input of its `.play` file if it has one.
pub fn game(data: &[u8]) {
    let bundle = Bundle::of(data);
    let mut loader = bundle.loader();
    let loaded = loader.load(bundle.first().0);
    let Some(mut game) = Game::start(loader.clone(), &loaded, None, 0) else { return };
    if let Some((_, bytes)) = bundle.files.iter().find(|(path, _)| path.ends_with(".play")) {
        return play_file(&mut game, bytes);
    }
    let mut history = History::new(&loaded, game.state().outset.clone(), HISTORY_BUDGET);
    let draw = fingerprint(data);
    if play(&mut game, &mut history).is_none() {
        return;
    }
    rewind(&mut game, &mut history);
    inspect_and_drag(&game, draw);
    for (path, bytes) in bundle.later_saves().take(3) {
        loader = loader.under(Arc::new(MemoryFiles::new().with(path, *bytes)));
        let loaded = loader.load_at(&game.address());
        game.changes(&loaded);
        history.edit(&loaded, if draw.is_multiple_of(8) { Reload::Restart } else { Reload::Keep }, &mut game);
        if play(&mut game, &mut history).is_none() {
            return;
        }
    }
}

/// Plays on, with one more key down at each tick.
fn play(game: &mut Game, history: &mut History) -> Option<()> {
    for _ in 0..TICKS {
        let (mut input, now) = (history.last().next(), history.now());
        let key = |back: u64| Button::named(KEYS[(now + 8 - back) as usize % KEYS.len()]).expect("a key");
        input.input.release(key(2));
        input.input.press(key(0));
        input.input.point_at(Vec2::new((mix(now, 1) % 64) as f64, (mix(now, 2) % 64) as f64));
        tick(game, |game| history.play(&input, game))?;
    }
    check_state_and_draw(game);
    Some(())
}

/// Plays the start of a `.play` file, and judges what it expects.
pub(super) fn play_file(game: &mut Game, bytes: &[u8]) {
    let mut file = PlayFile::read("test.play", bytes.into());
    file.check(&[game.path().to_owned()], game.loader(), true);
    show(&file.problems());
    if file.has_errors() {
        return;
    }
    let (mut playback, mut checker) = (Playback::new(Arc::new(file)), ExpectationChecker::default());
    for _ in 0..4 * TICKS {
        show(&checker.check(&playback, game));
        let input: TickInput = playback.next(&game.state().world);
        if playback.is_over() || tick(game, |game| game.play(&input)).is_none() {
            break;
        }
    }
    check_state_and_draw(game);
}

/// What the game has to say after a tick; nothing if it has grown too large for one.
pub(super) fn tick(game: &mut Game, play: impl FnOnce(&mut Game)) -> Option<Vec<Notice>> {
    if game.actor_count() > MOST_ACTORS {
        return None;
    }
    play(game);
    let notices = game.take_notices();
    if let Some(Notice::Problem(problem)) = notices.first() {
        show(std::slice::from_ref(problem));
    }
    Some(notices)
}

/// Loads a bundle's first file as a scene, plays a few ticks with no input, and draws the last. Says whether it did.
pub(super) fn play_briefly(bundle: &Bundle<'_>) -> bool {
    let loader = bundle.loader();
    let loaded = loader.load(bundle.first().0);
    show(loaded.problems());
    let Some(mut game) = Game::start(loader, &loaded, None, 0) else { return false };
    for _ in 0..4 {
        tick(&mut game, |game| game.play(&TickInput::default()));
    }
    check_state_and_draw(&mut game);
    true
}

pub(super) fn check_state_and_draw(game: &mut Game) {
    if game.actor_count() > MOST_ACTORS {
        return;
    }
    let (state, size) = (game.state_json(), game.view_size());
    assert_json(&state);
    // Most frames are drawn small, or there would be time for little else.
    let side = if fingerprint(state.as_bytes()).is_multiple_of(16) { 1000.0 } else { 100.0 };
    let mut list = DrawList::default();
    game.toggle_hitboxes();
    game.fill(&mut list, (side / size.x.max(size.y)).min(1.0));
    Renderer::default().draw(&list, &Alone);
}

/// The same input gives the same state again.
fn rewind(game: &mut Game, history: &mut History) {
    let (now, before) = (history.now(), game.state_json());
    for goal in [0, now] {
        let (state, loader) = game.parts();
        while !history.approach(goal, state, loader, &mut Outbox::default()) {}
    }
    assert_eq!(game.state_json(), before);
}

/// Inspects an actor and, now and then, drags it, which costs two more loads.
fn inspect_and_drag(game: &Game, draw: u64) {
    let world = &game.state().world;
    let Some(slot) = world.actors.subtree(ROOT).take(1 + draw as usize % 5).last() else { return };
    ide::inspect(world, slot);
    if slot != ROOT && draw.is_multiple_of(4) {
        _ = ide::drag(world, slot, Vec2::new(3.0, -2.0), game.loader());
    }
}
