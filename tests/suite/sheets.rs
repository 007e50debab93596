//! The `sheet` and `bake` commands.

use std::fs;
use std::path::{Path, PathBuf};

use paperstage::{Game, Input, MemoryFiles, Registry};
use serde_json::Value;

use crate::process::Project;

/// Every end of a clip, uneven delays, a mirrored facing, depth by facing, a translucent part and a point.
const DOLL: &str = "
[sheet.person]
frame = 32, 32
clip.walk.down = frames(row=0, columns=0..3, delay=[90ms, 130ms, 40ms, 200ms])
clip.walk.right = frames(row=1, columns=0..3, delay=110ms)
clip.walk.up = frames(row=2, columns=0..3, delay=70ms, end=pingpong)
clip.slash.right = frames(row=1, columns=4..5, delay=100ms, end=hold)
clip.fade = frames(0..5, delay=50ms, end=hide)
point.hand.walk.right = (3, 6), (5, 7), (3, 6), (1, 7)
point.hand = -4, 2
[original]
active = false
sheet = person
image = doll/body.png
wear.top = doll/armour.png
wear.back = wings
wear.hand = doll/sword.png
[wings]
active = false
image = doll/wings.png
recolor = #9be3f0, red
opacity = 0.6
depth = 1
depth_up = -1
";

const LPC: &str = "
[sheet.oversize]
frame = 192, 192
clip.slash.up = frames(row=0, columns=0..5)
clip.slash.left = frames(row=1, columns=0..5)
clip.slash.down = frames(row=2, columns=0..5)
clip.slash.right = frames(row=3, columns=0..5)
[original]
active = false
sheet = lpc
image = lpc/body.png
point.hand = 3, 3
wear.legs = lpc/pants.png
wear.top = lpc/plate.png
wear.back = cape
wear.hair = lpc/hair_ponytail.png
wear.hand = longsword
[cape]
active = false
[cape.behind]
image = lpc/cape_behind.png
depth = 1
[cape.front]
image = lpc/cape_front.png
[longsword]
active = false
sheet = oversize
image = lpc/longsword_slash_192.png
";

fn samples() -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples");
    assert!(folder.exists(), "{} is missing", folder.display());
    folder
}

fn with_doll() -> Project {
    let project = Project::of(DOLL);
    project.copy_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/doll"), "assets/doll");
    project
}

/// All that the state says of each actor's animation and place. Outfits and sizes rightly differ.
fn poses(game: &Game) -> Vec<[Value; 6]> {
    let state: Value = serde_json::from_str(&game.state_json()).unwrap();
    let fields = ["path", "animation", "frame", "visible", "world_x", "world_y"];
    state["actors"].as_array().unwrap().iter().map(|actor| fields.map(|field| actor[field].clone())).collect()
}

/// Plays these clips in four facings on the original and on what is baked of it, which must agree in every tick.
fn bakes_faithfully(project: &Project, scene: &str, art: &str, clips: &[&str]) {
    let outcome = project.run("bake . original -o assets/烤.png");
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    let mut stage = format!("[stage]\nsize = 800, {}\nbackground = teal\n", 200 * clips.len());
    for (row, clip) in clips.iter().enumerate() {
        stage += &format!(
            "[{clip}]\nfrom = PROTOTYPE\ncount = 4\nposition = 100 + 200 * index, {}\nanimation = {clip}\n\
             direction = 90 * index\n[{clip}.dot]\nattach = hand\nsize = 2\ncolor = lime\n",
            100 + 200 * row
        );
    }
    let [mut original, mut baked] = ["original", "baked"].map(|prototype| {
        let text = format!(
            "{scene}[baked]\nactive = false\nsheet = 烤.json\n{}",
            stage.replace("PROTOTYPE", prototype)
        );
        let names = fs::read_dir(project.path(&format!("assets/{art}"))).unwrap();
        let names = names.map(|entry| format!("{art}/{}", entry.unwrap().file_name().to_str().unwrap()));
        let files =
            names.chain(["烤.png".into(), "烤.json".into()]).fold(MemoryFiles::new(), |files, name| {
                files.with(&name, fs::read(project.path(&format!("assets/{name}"))).unwrap())
            });
        Game::load(files.with("main.txt", text), "main.txt", Registry::new()).unwrap()
    });
    let first = original.draw().clone();
    for tick in 0..85 {
        assert_eq!(poses(&original), poses(&baked), "at tick {tick}");
        assert!(original.draw() == baked.draw(), "the pixels differ at tick {tick}");
        [&mut original, &mut baked].into_iter().for_each(|game| game.tick(&Input::default()));
    }
    assert!(first != *baked.draw(), "nothing has moved");
}

#[test]
fn a_baked_doll_plays_as_the_doll_does() {
    let project = with_doll();
    bakes_faithfully(&project, DOLL, "doll", &["walk", "slash", "fade"]);
    let atlas: Value = serde_json::from_slice(&fs::read(project.path("assets/烤.json")).unwrap()).unwrap();
    let tag = &atlas["meta"]["frameTags"][1];
    assert_eq!((&tag["name"], &tag["from"], &tag["to"]), (&"walk_down".into(), &4.into(), &7.into()));
    assert_eq!(atlas["frames"][5]["frame"], serde_json::json!({"x": 32, "y": 32, "w": 32, "h": 32}));
    assert_eq!((&atlas["frames"][5]["duration"], &atlas["meta"]["image"]), (&130.into(), &"烤.png".into()));
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_a_baked_lpc_doll_keeps_its_larger_frames() {
    let (samples, project) = (samples(), Project::of(LPC));
    project.copy_folder(&samples.join("lpc"), "assets/lpc");
    bakes_faithfully(&project, LPC, "lpc", &["walk", "slash", "shoot", "hurt"]);
}

#[test]
fn sheet_lists_clips_and_states_its_guesses() {
    let project = with_doll();
    for (arguments, words) in [
        ("assets/doll/body.png", "guessed `frame = 32, 32`"),
        ("assets/doll/body.png --frame 64x48", "6 frames of 64 × 48 px"),
        ("assets/doll/body.png --frame 30 --margin 1 --spacing 2", "18 frames of 30 × 30 px"),
        ("lpc", "walk.left: row 9, columns 1..8 · 100 ms · loop"),
        ("scenes/main.txt person", "walk.down: row 0, columns 0..3 · 90, 130, 40, 200 ms · loop"),
        ("scenes/main.txt original", "slash.left: mirrors right"),
        ("scenes/main.txt", "fade: frames 0..5 · 50 ms · hide"),
    ] {
        let outcome = project.run(&format!("sheet {arguments} -o look.png"));
        assert!(
            outcome.status == 0 && (outcome.stdout.clone() + outcome.stderr.as_str()).contains(words),
            "{outcome:?}"
        );
    }
    // Each of the 18 frames is drawn twice as large, and so has four pixels for each of the body's.
    let skin = |path| {
        image::open(project.path(path))
            .unwrap()
            .to_rgb8()
            .pixels()
            .filter(|it| it.0 == [247, 201, 160])
            .count()
    };
    assert_eq!(skin("look.png"), 4 * skin("assets/doll/body.png"));
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_sheet_reads_what_art_tools_write() {
    let (samples, project) = (samples(), Project::new(&[]));
    project.copy_folder(&samples.join("aseprite/beetle"), ".");
    project.copy_folder(&samples.join("lpc"), ".");
    let list = |file: &str| project.run(&format!("sheet {file} -o look.png")).stdout.replace(file, "");
    assert!(list("beetle.json").contains(" ms · loop"));
    assert!(list("beetle.aseprite").lines().skip(1).eq(list("beetle.json").lines().skip(1)));
    assert!(list("body.png").contains("hurt.down: row 20"));
    assert!(list("longsword_slash_192.png").contains("24 frames of 192 × 192 px"));
}

#[test]
fn mistakes_are_named_and_no_art_is_written_over() {
    let project = with_doll();
    project.write("notes.json", "{}");
    project.write("cut.png", &fs::read(project.path("assets/doll/body.png")).unwrap()[..200]);
    let body = fs::read(project.path("assets/doll/body.png")).unwrap();
    for (arguments, status, words) in [
        ("bake . orignal -o out.png", 1, "did you mean `original`?"),
        ("bake . stage -o out.png", 1, "nothing to bake"),
        ("bake . original -o out.gif", 2, "`.png`"),
        ("bake . original -o assets/doll/body.png", 1, "this game reads"),
        ("bake . original -o notes.png", 1, "notes.json"),
        ("sheet scenes/main.txt persn -o out.png", 1, "did you mean `person`?"),
        ("sheet assets/doll/body.png -o assets/doll/body.png", 2, "being read"),
        ("sheet assets/doll/body.png --frame 0 -o out.png", 2, "from 1"),
        ("sheet assets/doll/body.png --frame 1 -o out.png", 1, "too many"),
        ("sheet assets/doll/body.png --frame 500 -o out.png", 1, "smaller than one frame"),
        ("sheet cut.png -o out.png", 1, "cut short"),
    ] {
        let outcome = project.run(arguments);
        assert!(outcome.status == status && outcome.stderr.contains(words), "{arguments}: {outcome:?}");
    }
    assert!(
        !project.path("out.png").exists() && fs::read(project.path("assets/doll/body.png")).unwrap() == body
    );
    for _ in 0..2 {
        assert_eq!(project.run("bake . original -o out.png").status, 0, "a baked pair is replaced");
    }
}
