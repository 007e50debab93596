//! Properties of histories, over generated scenes, input and edits.

use std::sync::{Arc, Mutex, Weak};

use super::{HISTORY_BUDGET, History};
use crate::assets::{Bitmap, Image};
use crate::engine::rigid_tests::pile;
use crate::engine::{Game, InputChange, Loaded, Loader, Outbox, Registry, Reload, TickInput};
use crate::math::{Color, Random, Vec2};
use crate::scene::Asset;
use crate::script::{Button, FileKind};
use crate::source::{Files, MemoryFiles};

const SEEDS: u64 = 12;

/// `N` stands for a number.
const LINES: &[&[&str]] = &[
    &["x = N", "x = random(0, N)", "count = 3\nx = index * N"],
    &["y = N", "velocity = N, -N", "body = true\ny = N", "body = rigid\ny = N"],
    &[
        "script = circle(N)",
        "script = forever(right(N), wait(random(0, 0.2)), left(N))",
        "script = control(speed=N) + wrap",
        "script = forever(one_of(up(N), to(random(0, N), N), turn(N, for=0.1)))",
        "script = wander + bounce",
        "script = sway(N), tween(opacity, 0.5, for=0.3), run(sway(N), sway)",
    ],
    &[
        "on press(space) = spawn(shot), set(score = score + N)",
        "on hold(right) = set(n = n + random(0, N)), wait(0.1)",
        "on click = set(x = mouse.x), send(ping)",
        "on release(left) = destroy",
    ],
    &[
        "on every(0.2) = spawn(shot, count=2, rotation=random(0, N))",
        "on hit(shot) = set(n = n + 1), down(N)",
        "on message(ping) = left(N, for=0.2)",
        "on when(score > N) = set(n = -1)",
        "text = {score} N",
    ],
];

struct Dice(Random);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        (self.0.fraction() * count as f64) as usize
    }

    fn actor(&mut self, number: usize) -> String {
        let mut text = format!("[a{number}]\nsize = 20, 20\nshape = rect\nvar.n = 0\n");
        for choices in LINES {
            let line = choices[self.below(choices.len())];
            text += &(line.replace('N', &(1 + self.below(90)).to_string()) + "\n");
        }
        text
    }

    /// Sections, so that an edit can replace, add or drop one.
    fn scene(&mut self) -> Vec<String> {
        let common = "[stage]\nsize = 120, 120\ngravity = 200\n[vars]\nscore = 0\n\
            [scripts]\nsway(w = 9) = right(w) + down(3), left(w)\n\
            [shot]\nactive = false\nradius = 4\nshape = circle\nscript = forward(60), destroy\n\
            [floor]\ny = 120\nsize = 400, 10\nshape = rect\nsolid = true\n";
        [common.to_owned()]
            .into_iter()
            .chain((0..2 + self.below(3)).map(|number| self.actor(number)))
            .collect()
    }

    fn edit(&mut self, scene: &mut Vec<String>) {
        let at = 1 + self.below(scene.len());
        match at == scene.len() {
            true if at > 2 && self.below(2) == 0 => _ = scene.pop(),
            true => scene.push(self.actor(at - 1)),
            false => scene[at] = self.actor(at - 1),
        }
    }

    fn input(&mut self, last: &TickInput) -> TickInput {
        let mut input = last.next();
        while self.below(5) == 0 {
            let button =
                Button::named(["left", "right", "up", "space", "mouse.left"][self.below(5)]).unwrap();
            input.apply(match self.below(101) {
                0 => InputChange::Restart,
                1..40 => InputChange::Press(button),
                40..80 => InputChange::Release(button),
                _ => InputChange::Point(Vec2::new(self.0.fraction() * 120.0, self.0.fraction() * 120.0)),
            });
        }
        input
    }
}

#[derive(Clone, Default)]
struct Folder(Arc<Mutex<MemoryFiles>>);

impl Files for Folder {
    fn read(&self, path: &str, limit: usize) -> std::io::Result<Vec<u8>> {
        self.0.lock().unwrap().read(path, limit)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.0.lock().unwrap().list(folder)
    }
}

impl Folder {
    fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let mut files = self.0.lock().unwrap();
        *files = std::mem::take(&mut *files).with(path, contents.as_ref());
    }
}

/// A game with its history, and what was seen at each moment of it.
struct Bench {
    folder: Folder,
    game: Game,
    history: History,
    seen: Vec<String>,
    inputs: Vec<TickInput>,
}

impl Bench {
    fn start(scene: &str, budget: usize) -> Self {
        let folder = Folder::default();
        folder.write("main.txt", scene);
        let loader = Loader::new(Arc::new(folder.clone()), Registry::new());
        let first = loader.load("main.txt");
        assert!(first.is_ok(), "{scene}\n{}", first.problems()[0]);
        let game = Game::start(loader, &first, None, 0).unwrap();
        let history = History::new(&first, game.state().outset.clone(), budget);
        Self { folder, seen: vec![game.state_json()], inputs: Vec::new(), game, history }
    }

    fn play(&mut self, input: TickInput) {
        self.seen.truncate(self.history.now() as usize + 1);
        self.inputs.truncate(self.history.now() as usize);
        self.history.play(&input, &mut self.game);
        self.seen.push(self.game.state_json());
        self.inputs.push(input);
    }

    fn play_on(&mut self, dice: &mut Dice, inputs: usize) {
        (0..inputs).for_each(|_| self.play(dice.input(self.history.last())));
    }

    fn save(&self, scene: &str) -> Loaded {
        self.folder.write("main.txt", scene);
        self.game.loader().load_at(&self.game.address())
    }

    fn keep(&mut self, scene: &str) {
        self.history.edit(&self.save(scene), Reload::Keep, &mut self.game);
        self.seen[self.history.now() as usize] = self.game.state_json();
    }

    /// Gives the ticks that it took.
    #[track_caller]
    fn visit(&mut self, moment: u64) -> usize {
        let (state, loader) = self.game.parts();
        let ticks = (0..)
            .take_while(|_| !self.history.approach(moment, state, loader, &mut Outbox::default()))
            .count();
        assert_eq!(self.history.now(), moment);
        assert_eq!(self.game.state_json(), self.seen[moment as usize], "at {moment}");
        ticks
    }
}

fn each_seed(property: impl Fn(&mut Dice, Vec<String>)) {
    for seed in 0..SEEDS {
        println!("seed {seed}");
        let mut dice = Dice(Random::new(seed));
        let scene = dice.scene();
        property(&mut dice, scene);
    }
}

/// Plays the same input with and without a save of each text, and finds the same states.
fn alters_nothing(saved: impl Fn(&mut Dice, &[String]) -> String, is_good: bool) {
    each_seed(|dice, scene| {
        let [mut plain, mut disturbed] = [(); 2].map(|()| Bench::start(&scene.concat(), HISTORY_BUDGET));
        plain.play_on(dice, 200);
        for &input in &plain.inputs {
            disturbed.play(input);
            if dice.below(25) == 0 {
                let text = saved(dice, &scene);
                assert_eq!(disturbed.save(&text).is_ok(), is_good, "{text}");
                disturbed.keep(&text);
            }
        }
        plain.seen.iter().zip(&disturbed.seen).for_each(|(plain, disturbed)| assert_eq!(plain, disturbed));
        assert!(plain.game.draw().pixels() == disturbed.game.draw().pixels());
    });
}

#[test]
fn a_reload_with_no_change_alters_nothing() {
    alters_nothing(|dice, scene| scene.join(&format!("\n# {}\n", dice.below(1000))), true);
}

#[test]
fn a_rejected_save_alters_nothing() {
    let broken = |dice: &mut Dice, scene: &[String]| {
        let mut scene = scene.to_vec();
        dice.edit(&mut scene);
        scene.concat() + ["widht = 3", "[", "[b]\nscript = right(", "[a0]"][dice.below(4)]
    };
    alters_nothing(broken, false);
}

#[test]
fn a_replay_equals_a_fresh_run_of_the_new_files() {
    each_seed(|dice, mut scene| {
        let mut bench = Bench::start(&scene.concat(), HISTORY_BUDGET);
        for _ in 0..3 {
            bench.play_on(dice, 70);
            dice.edit(&mut scene);
            bench.keep(&scene.concat());
        }
        dice.edit(&mut scene);
        let mut fresh = Bench::start(&scene.concat(), 0);
        bench.inputs.iter().for_each(|&input| fresh.play(input));

        let loaded = bench.save(&scene.concat());
        let replayed =
            bench.history.replay_under(&loaded, bench.game.loader(), &mut Outbox::default()).unwrap();
        (bench.history, *bench.game.parts().0, bench.seen) = (replayed.0, replayed.1, fresh.seen);
        [100, 5, 210].into_iter().for_each(|moment| _ = bench.visit(moment));
        assert!(bench.game.draw().pixels() == fresh.game.draw().pixels());
    });
}

#[test]
fn rewinding_and_playing_forward_gives_the_same_state() {
    // With memory for every snapshot, and for only a few.
    for budget in [HISTORY_BUDGET, 600 << 10] {
        each_seed(|dice, mut scene| {
            let mut bench = Bench::start(&scene.concat(), budget);
            for _ in 0..5 {
                bench.play_on(dice, 90);
                dice.edit(&mut scene);
                bench.keep(&scene.concat());
                bench.play_on(dice, 20);
                let end = bench.history.now();
                assert_eq!(bench.history.span(), 0..=end);
                (0..4).for_each(|_| _ = bench.visit(dice.below(end as usize) as u64));
                bench.visit(end);
                // The next round starts a new history from here.
                bench.visit(end - dice.below(40) as u64);
                assert!(bench.history.bytes() <= budget);
            }
        });
    }
}

/// Goes back and forth, and finds the states and the pictures that were seen.
fn rewinds_exactly(scene: &str, ticks: usize, moments: &[u64]) -> Bench {
    let mut bench = Bench::start(scene, HISTORY_BUDGET);
    let mut pictures = std::collections::BTreeMap::new();
    for tick in 1..=ticks as u64 {
        bench.play(TickInput::default());
        if moments.contains(&tick) {
            pictures.insert(tick, bench.game.draw().pixels().to_vec());
        }
    }
    for moment in moments {
        bench.visit(*moment);
        assert!(bench.game.draw().pixels() == pictures[moment], "at {moment}");
    }
    assert!(pictures.values().zip(pictures.values().skip(1)).all(|(one, next)| one != next));
    bench
}

#[test]
fn a_dug_cell_is_whole_again_in_the_past() {
    let scene = "[stage]\nsize = 60, 100\ngravity = 600\n\
        [rock]\nactive = false\nsize = 10\ncolor = gray\nsolid = true\n\
        [level]\nmap = blank(3, 9, \"#\")\ncell = 10\ny = 10\nlegend.\"#\" = tile(rock)\n\
        var.shaft = {join([level[1, row] for row in range(9)], \"\")}\n\
        script = repeat(8, wait(15t), set(self[1, index] = \".\"))\n\
        [miner]\nposition = 15, 5\nsize = 6\ncolor = red\nbody = rigid\n";
    let mut bench = rewinds_exactly(scene, 130, &[70, 14, 130, 31, 61]);
    assert!(bench.game.state_json().contains(r#""shaft":"....#####""#));
    // A new history that starts there digs on as the old one did.
    let end = bench.seen[130].clone();
    (61..130).for_each(|_| bench.play(TickInput::default()));
    assert_eq!(bench.game.state_json(), end);
}

#[test]
fn a_pile_is_the_same_after_a_rewind() {
    rewinds_exactly(&pile(12, 3), 100, &[75, 20, 100]);
}

#[test]
#[ignore = "takes minutes unless optimised"]
fn slow_a_pile_of_a_thousand_is_the_same_after_a_rewind() {
    rewinds_exactly(&pile(1000, 40), 100, &[75, 100]);
}

#[test]
fn an_edit_in_the_past_keeps_the_input_that_followed() {
    let scene = |step: u32| format!("[a]\non hold(right) = set(x = x + {step})");
    let mut bench = Bench::start(&scene(1), HISTORY_BUDGET);
    let mut input = TickInput::default();
    input.apply(InputChange::Press(Button::named("right").unwrap()));
    bench.play(input);
    (1..100).for_each(|_| bench.play(input.next()));
    bench.visit(40);
    bench.keep(&scene(10));
    let (state, loader) = bench.game.parts();
    while !bench.history.approach(100, state, loader, &mut Outbox::default()) {}
    assert!(bench.game.state_json().contains(r#""x":640.0"#));
}

#[test]
fn snapshots_thin_out_with_age() {
    let budget = 2 << 20;
    let mut bench = Bench::start("[a]\nscript = circle", budget);
    (0..30_000).for_each(|_| bench.play(TickInput::default()));
    assert!(bench.history.bytes() <= budget);
    assert!(bench.visit(29_950) <= 60);
    assert!((61..10_000).contains(&bench.visit(4_999)));
    // They gather again where the author is looking.
    assert!(bench.visit(4_998) <= 60);
}

#[test]
fn the_oldest_past_goes_when_saves_or_input_alone_would_pass_the_budget() {
    let budget = 400 << 10;
    for with_saves in [true, false] {
        let mut bench = Bench::start("[a]\nscript = circle", budget);
        for tick in 0..8000 {
            let mut input = TickInput::default();
            input.apply(InputChange::Point(Vec2::new(if with_saves { 0.0 } else { f64::from(tick) }, 0.0)));
            bench.play(input);
            if with_saves && tick % 100 == 0 {
                bench.keep(&format!("[a]\ny = {tick}\nscript = circle"));
            }
        }
        let (first, last) = bench.history.span().into_inner();
        assert!(first > 0 && last - first > 500 && bench.history.bytes() <= budget, "{first}");
        [first, first + 150, last].into_iter().for_each(|moment| _ = bench.visit(moment));
    }
}

/// A picture of 64 KiB, which is another for each number.
fn picture(number: u8) -> Vec<u8> {
    Bitmap::from_fn(128, 128, |_, _| Color::rgba(number, 0, 0, 255)).to_png().unwrap()
}

/// Counts the versions of `a.png` that the game has shown and that are still in memory.
fn watch_picture(bench: &Bench, shown: &mut Vec<Weak<Image>>) -> usize {
    if let Some(Asset::Image(image)) = bench.game.state().world.library.get(FileKind::Image, "a.png") {
        shown.retain(|old| old.as_ptr() != Arc::as_ptr(image));
        shown.push(Arc::downgrade(image));
    }
    shown.iter().filter(|image| image.strong_count() > 0).count()
}

#[test]
fn old_versions_of_an_image_count_toward_the_budget_even_in_a_pause_at_the_start() {
    for ticks in [0, 3] {
        let (mut bench, mut shown) = (Bench::start("[a]", 2 << 20), Vec::new());
        for version in 0..40 {
            bench.folder.write("a.png", picture(version));
            bench.keep("[a]\nimage = a.png\nscript = circle");
            (0..ticks).for_each(|_| bench.play(TickInput::default()));
            assert!(watch_picture(&bench, &mut shown) <= 9, "at {version}");
        }
        let (first, last) = bench.history.span().into_inner();
        assert!(last - first >= 4 * ticks, "the last few saves can still be undone");
        [first, last].into_iter().for_each(|moment| _ = bench.visit(moment));
    }
}

#[test]
fn the_images_of_scenes_that_were_left_count_toward_the_budget() {
    let scene = |next: &str| format!("[door]\non every(2t) = go({next})\n");
    let (mut bench, mut shown) = (Bench::start(&scene("hall.txt"), 4 << 20), Vec::new());
    bench.folder.write("hall.txt", scene("yard.txt"));
    bench.folder.write("yard.txt", scene("gallery.txt"));
    bench.folder.write("gallery.txt", scene("main.txt") + "image = a.png");
    bench.folder.write("a.png", Bitmap::clear(512, 256).to_png().unwrap());
    for _ in 0..160 {
        bench.play(TickInput::default());
        assert!(watch_picture(&bench, &mut shown) <= 5);
    }
    assert!(shown.len() > 15, "each visit decodes the picture again");
    [*bench.history.span().start(), 160].into_iter().for_each(|moment| _ = bench.visit(moment));
}

/// `cargo test --lib an_hour -- --ignored --nocapture`, alone, since it reads the memory of the whole process.
#[test]
#[ignore = "plays an hour of a large scene"]
#[cfg(target_os = "linux")]
fn slow_an_hour_of_play_and_its_replay_hold_at_most_256_mib() {
    let mebibytes = |field: &str| {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
        line.trim().trim_end_matches(" kB").parse::<usize>().unwrap() >> 10
    };
    let count = std::env::var("ACTORS").unwrap_or("3000".into());
    let scene = format!(
        "[a]\ncount = {count}\nradius = 2\nshape = circle\nvar.n = index\nscript = forever(right(index + 99), left(index + 99))"
    );
    let mut bench = Bench::start(&scene, HISTORY_BUDGET);
    let before = mebibytes("VmRSS:");
    for tick in 0..60 * 60 * 60 {
        let mut input = TickInput::default();
        input.apply(InputChange::Point(Vec2::new(f64::from(tick), 0.0)));
        bench.history.play(&input, &mut bench.game);
    }
    let (held, snapshots) = (mebibytes("VmHWM:") - before, bench.history.snapshots.len());
    println!("{held} MiB held, {} MiB estimated, {snapshots} snapshots", bench.history.bytes() >> 20);
    assert_eq!(bench.history.span(), 0..=60 * 60 * 60);
    assert!(2 * held <= 256);
}

#[test]
fn the_past_is_as_it_was_across_scenes_and_saved_games() {
    let doors = |other: &str| {
        format!(
            "[doors]\non every(0.7) = go({other}, fade=0.1)\non press(up) = save\non press(mouse.left) = load\n\
            [guest]\npersistent = game\nscript = right(speed=9)\n"
        )
    };
    each_seed(|dice, scene| {
        let mut bench = Bench::start(&(scene.concat() + &*doors("other.txt")), HISTORY_BUDGET);
        bench.folder.write("other.txt", dice.scene().concat() + &*doors("main.txt"));
        bench.play_on(dice, 400);
        assert!(bench.seen.iter().any(|state| state.contains("other.txt")));
        // What the files say today has no bearing on what happened.
        ["main.txt", "other.txt"].iter().for_each(|path| bench.folder.write(path, dice.scene().concat()));
        (0..30).for_each(|_| _ = bench.visit(dice.below(401) as u64));
    });
}
