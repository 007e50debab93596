//! A live game against real files, the watcher and the history.
//!
//! The test of random good and bad saves makes 10,000 of them under `PAPERSTAGE_FULL_TESTS`.

use std::alloc::System;
use std::fs;
use std::ops::ControlFlow::{self, Continue};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serde_json::Value;
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

use super::{DesktopGame, Listener, Options};
use crate::assets::Bitmap;
use crate::diagnostic::Problem;
use crate::engine::{Game, History, Loader, Outset, Registry};
use crate::host::common::sound::Speaker;
use crate::host::desktop::saves::SaveFolder;
use crate::host::desktop::storage::Storage;
use crate::host::desktop::{Detection, Location};
use crate::math::{Color, Random};
use crate::workbench::host::Event;
use crate::workbench::live::Settings;
use crate::workbench::timeline::{ReloadMode, Timeline};
use crate::world::Input;

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// Small, so that the history is full after a few dozen saves.
const BUDGET: usize = 2 << 20;
/// Only a failing test waits this long.
const TIMEOUT: Duration = Duration::from_secs(60);

const FILES: [&str; 6] = [
    "scenes/main.txt",
    "scenes/parts/道具 箱.toml",
    "scenes/level.map",
    "assets/hero.png",
    "scripts/moves.txt",
    "scripts/logic.rhai",
];

/// All that moves. It is unseen and never saved, so the rest can be compared with a game that has just begun.
const MOVERS: &str = "[mover]\nscript = forever(sway, tally)\nvar.n = 0\non every(3t) = spawn(spark)\n\
    [mover.spark]\nactive = false\nscript = wait(5t), destroy\n";

struct Author<'a> {
    root: &'a Path,
    dice: Random,
    /// The files whose last save was a bad one.
    spoilt: Vec<&'static str>,
}

impl Author<'_> {
    fn below(&mut self, count: usize) -> usize {
        (self.dice.fraction() * count as f64) as usize
    }

    fn good(&mut self, path: &str) -> Vec<u8> {
        let [a, b, c] = [60, 60, 1_000_000].map(|count| self.below(count));
        let text = match path.rsplit('.').next() {
            Some("png") => {
                let color = Color::rgba(c as u8, (c >> 8) as u8, (c >> 16) as u8, 255);
                return Bitmap::from_fn(128 + a as u32, 128, |_, _| color).to_png().unwrap();
            }
            Some("toml") => {
                format!("[crate{c}]\nx = {a}\nsize = [9, 9]\ncolor = \"red\"\ncount = {}\n", b % 4)
            }
            Some("map") => format!("#{}#\n{}\n", " ".repeat(a % 5), "#".repeat(1 + b % 5)),
            Some("rhai") => format!("fn tally() {{ this.n += {c}; }}\n"),
            _ if path.starts_with("scripts") => format!("sway = right({a}, for=2t), left({b}, for=2t)\n"),
            _ => format!(
                "include = movers.txt, parts/道具 箱.toml\n[stage]\nsize = 64, 64\n[vars]\nv{c} = {a}\n\
                 [hero]\nimage = hero.png\nx = {}\n[level]\nmap = level.map\ncell = 8\nlegend.\"#\" = wall\n\
                 [wall]\nactive = false\nsize = 6\ncolor = blue\n[招牌{c}]\n文字 = 你好 {b}\ny = {b}\n",
                a + 60
            ),
        };
        match self.below(8) {
            0 => text.replace('\n', "\r\n").into(),
            1 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            2 => encoding_rs::BIG5.encode(&text).0.into(),
            _ => text.into(),
        }
    }

    /// Nothing for a file that is deleted. Some of these are good by chance.
    fn bad(&mut self, path: &str) -> Option<Vec<u8>> {
        let mut bytes = self.good(path);
        let at = self.below(bytes.len());
        match self.below(7) {
            0 => return None,
            1 => bytes.clear(),
            2 => bytes.truncate(at),
            3 => bytes[at..].fill(0),
            4 => bytes = bytes.iter().flat_map(|&byte| u32::from(byte).to_le_bytes()).collect(),
            5 => bytes.splice(at..at, *b"\xe9\n[(\"").for_each(drop),
            _ => (0..3).for_each(|_| {
                let at = self.below(bytes.len());
                bytes[at] = self.below(256) as u8;
            }),
        }
        Some(bytes)
    }

    /// Saves one file. A spoilt one is soon mended, so the game is whole about half of the time.
    fn save(&mut self, must_mend: bool) {
        let mends = !self.spoilt.is_empty() && (must_mend || self.below(5) > 0);
        let path = if mends { self.spoilt[0] } else { FILES[self.below(FILES.len())] };
        self.spoilt.retain(|other| *other != path);
        let bytes = if mends || self.below(2) == 0 {
            Some(self.good(path))
        } else {
            self.spoilt.push(path);
            self.bad(path)
        };
        let (file, draft) = (self.root.join(path), self.root.join(format!("{path}~")));
        match (bytes, self.below(3)) {
            (None, _) => _ = fs::remove_file(file),
            (Some(bytes), 0) => fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, file)).unwrap(),
            (Some(bytes), manner) => {
                _ = (manner == 1).then(|| fs::remove_file(&file));
                fs::write(file, bytes).unwrap();
            }
        }
    }
}

#[derive(Default)]
struct Verdicts {
    applied: usize,
    rejected: usize,
    /// What was wrong with the last save; nothing if it was applied.
    errors: Option<Vec<String>>,
}

fn told(problems: &[Problem]) -> Vec<String> {
    problems.iter().map(Problem::to_json).collect()
}

impl Listener for Verdicts {
    fn notify(&mut self, event: Event<'_>) -> ControlFlow<()> {
        match event {
            Event::Applied(..) => (self.applied, self.errors) = (self.applied + 1, None),
            Event::Rejected(problems) => {
                (self.rejected, self.errors) = (self.rejected + 1, Some(told(problems)))
            }
            _ => {}
        }
        Continue(())
    }
}

/// The globals, all actors but the movers, and the picture.
fn visible_state(game: &mut Game) -> (Value, Vec<Value>, Vec<u32>) {
    let mut state: Value = serde_json::from_str(&game.state_json()).unwrap();
    let mut actors: Vec<Value> = serde_json::from_value(state["actors"].take()).unwrap();
    actors.retain(|actor| !actor["path"].as_str().unwrap().starts_with("mover"));
    // The copies that a map places are numbered and ordered as they came, which is not how a new game has them.
    actors
        .iter_mut()
        .filter(|it| it["path"].as_str().unwrap().starts_with("wall"))
        .for_each(|it| it["path"] = "wall".into());
    actors.sort_by_cached_key(|actor| (actor["path"] == "wall").then(|| actor.to_string()));
    (state["vars"].take(), actors, game.draw().pixels().to_vec())
}

struct Session {
    live: DesktopGame<Verdicts>,
    /// Reads the same folder and shares nothing with the game.
    judge: Loader,
}

impl Session {
    fn game(&mut self) -> &mut Game {
        self.live.workbench.live.game_mut().unwrap()
    }

    /// One turn of the main loop. A save that is rejected changes nothing.
    fn frame(&mut self) {
        _ = self.live.workbench.live.tick(&Input::default(), &mut self.live.host);
        let (rejected, before) = (self.live.host.listener.rejected, self.game().state().world.scene.clone());
        _ = self.live.wait_for_save(Duration::from_millis(5));
        assert!(
            self.live.host.listener.rejected == rejected
                || std::sync::Arc::ptr_eq(&before, &self.game().state().world.scene)
        );
    }

    /// Plays until the game has caught up with the files. If they are good, it must equal a new game of them.
    fn settle(&mut self) -> bool {
        let loaded = self.judge.load(FILES[0]);
        let (errors, deadline) =
            ((!loaded.is_ok()).then(|| told(loaded.problems())), Instant::now() + TIMEOUT);
        while self.live.host.listener.errors != errors
            || loaded.is_ok() && self.game().reads().files != loaded.reads().files
        {
            assert!(
                Instant::now() < deadline,
                "{:?} never became {errors:?}",
                self.live.host.listener.errors
            );
            self.frame();
        }
        let Some(mut fresh) = Game::start(self.judge.clone(), &loaded, None, 0) else { return false };
        let (found, wanted) = (visible_state(self.game()), visible_state(&mut fresh));
        assert_eq!((found.0, found.1), (wanted.0, wanted.1));
        assert!(found.2 == wanted.2, "the pictures differ");
        true
    }
}

fn start(author: &mut Author<'_>) -> Session {
    for (path, bytes) in
        FILES.map(|path| (path, author.good(path))).into_iter().chain([("scenes/movers.txt", MOVERS.into())])
    {
        fs::create_dir_all(author.root.join(path).parent().unwrap()).unwrap();
        fs::write(author.root.join(path), bytes).unwrap();
    }
    let location = Location::find(author.root).unwrap();
    let [loader, judge] = [(); 2].map(|()| Loader::new(location.files(), Registry::new()));
    let first = loader.load(FILES[0]);
    assert!(first.is_ok(), "{}", first.problems()[0]);
    let options = options(Detection::Events);
    let mut live = DesktopGame::new(&location, loader, FILES[0], &first, options, Verdicts::default());
    let (_, timeline) = live.workbench.live.parts().unwrap();
    *timeline = Timeline::new(History::new(&first, Outset::default(), BUDGET));
    Session { live, judge }
}

fn options(detection: Detection) -> Options {
    let settings = Settings { reload: ReloadMode::Keep, tools: true, seed: None, ticks: None };
    Options { settings, detection, keeps_saves: false, on_silence: |_| {} }
}

fn soak(saves: usize) {
    let folder = tempfile::tempdir().unwrap();
    let mut author = Author { root: folder.path(), dice: Random::new(8), spoilt: Vec::new() };
    let mut session = start(&mut author);
    let mut held = Vec::with_capacity(saves);
    for _ in 0..saves {
        author.save(false);
        // The watcher gives a bad save a fifth of a second to become good, so most are not waited for.
        let waits = author.below(if author.spoilt.is_empty() { 2 } else { 16 }) == 0;
        if !waits {
            (0..author.below(3)).for_each(|_| session.frame());
        } else if session.settle() {
            held.push(HEAP.stats().bytes_allocated - HEAP.stats().bytes_deallocated);
        }
    }
    while !author.spoilt.is_empty() {
        author.save(true);
    }
    assert!(session.settle());

    // In the first quarter the history fills.
    let quarters: Vec<usize> =
        held.chunks_exact(held.len() / 4).map(|part| part.iter().sum::<usize>() / part.len()).collect();
    let (most, Verdicts { applied, rejected, .. }) = (*held.iter().max().unwrap(), session.live.finish().0);
    println!("{saves} saves: {applied} applied, {rejected} rejected, {} compared", held.len());
    println!("bytes held: {} at first, {most} at most, {quarters:?} on average by quarters", held[0]);
    assert!(applied > saves / 8 && rejected > saves / 100);
    assert!(most < held[0] + 2 * BUDGET && quarters[3] < quarters[1] + BUDGET / 8);
}

/// It runs again in a process of its own, as the allocator counts for all threads.
#[test]
fn random_saves_leave_memory_flat_and_the_game_equal_to_its_files() {
    const ALONE: &str = "PAPERSTAGE_TEST_ALONE";
    if std::env::var_os(ALONE).is_some() {
        return soak(if std::env::var_os("PAPERSTAGE_FULL_TESTS").is_some() { 10_000 } else { 400 });
    }
    let mut again = Command::new(std::env::current_exe().unwrap());
    let output = again.args(["live::tests::random_saves", "--nocapture"]).env(ALONE, "1").output().unwrap();
    let [said, complaints] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    println!("{said}");
    assert!(output.status.success() && said.contains("bytes held"), "{complaints}");
}

/// Counts what the game logs.
struct Logs(usize);

impl Listener for Logs {
    fn notify(&mut self, event: Event<'_>) -> ControlFlow<()> {
        self.0 += usize::from(matches!(event, Event::Notice(_)));
        Continue(())
    }
}

#[test]
fn moving_along_the_timeline_makes_no_sound_log_or_save() {
    let game = tempfile::tempdir().unwrap();
    let scene = "[stage]\non every(5t) = sound(coin.wav), log(paid), save\n";
    fs::write(game.path().join("main.txt"), scene).unwrap();
    fs::write(game.path().join("coin.wav"), include_bytes!("../../../../assets/sounds/coin.wav")).unwrap();
    let location = Location::find(game.path()).unwrap();
    let loader = Loader::new(location.files(), Registry::new());
    let (first, options) = (loader.load("main.txt"), options(Detection::Polling));
    let DesktopGame { mut workbench, mut host } =
        DesktopGame::new(&location, loader, "main.txt", &first, options, Logs(0));
    let (live, saves) = (&mut workbench.live, game.path().join("saves"));
    host.speaker = Speaker::default();
    host.saves = Some(SaveFolder::new(Ok(Storage::inside(&saves, "game"))));
    let mut mixer = host.speaker.mixer();

    // Goes to a moment, plays some ticks from there, and tells whether that was heard, logged and saved.
    let mut traces = |moment: u64, ticks: u64| {
        let mut out = vec![[0.0; 2]; 48_000];
        host.listener = Logs(0);
        let (game, timeline) = live.parts().unwrap();
        timeline.seek(moment, game);
        timeline.set_paused(ticks == 0, game);
        while live.work(&|| true, &mut host) == Continue(true) {}
        (0..ticks).for_each(|_| _ = live.tick(&Input::default(), &mut host));
        assert_eq!(live.timeline().unwrap().history.now(), moment + ticks);
        mixer.mix(&mut out);
        [out.iter().any(|pair| *pair != [0.0; 2]), host.listener.0 > 0, fs::remove_dir_all(&saves).is_ok()]
    };
    assert_eq!(traces(0, 60), [true; 3]);
    for moment in [12, 47, 0, 60, 31] {
        assert_eq!(traces(moment, 0), [false; 3], "at {moment}");
    }
    assert_eq!(traces(31, 10), [true; 3]);
}
