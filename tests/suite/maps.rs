//! Maps and the camera, judged by the pixels of whole scenes.

use std::path::Path;

use paperstage::{Game, Input, MemoryFiles, Registry};

use crate::folders::contents;

fn start(files: MemoryFiles, scene: String) -> Game {
    Game::load(files.with("main.txt", scene), "main.txt", Registry::new()).unwrap()
}

pub fn png(width: u32, height: u32, color: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let picture = image::RgbaImage::from_fn(width, height, |x, y| image::Rgba(color(x, y)));
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A field of grey tiles, each with a green dot, and a red hero of an odd size.
fn field(stage: &str) -> Game {
    let map = format!(
        r#"<map orientation="orthogonal" width="60" height="60" tilewidth="8" tileheight="8">
        <tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="tile.png"/></tileset>
        <layer width="60" height="60"><data encoding="csv">{}</data></layer></map>"#,
        ["1"; 3600].join(",")
    );
    let files = MemoryFiles::new()
        .with("field.tmx", map)
        .with(
            "tile.png",
            png(8, 8, |x, y| if (x, y) == (3, 3) { [0, 255, 0, 255] } else { [99, 99, 99, 255] }),
        )
        .with("hero.png", png(5, 7, |_, _| [255, 0, 0, 255]));
    let actors =
        "[level]\nmap = field.tmx\n[hero]\nimage = hero.png\nposition = 200, 200\nvelocity = 23.7, 11.3";
    start(files, format!("[stage]\nsize = 64, 48\ncamera = hero\n{stage}\n{actors}"))
}

fn frames(mut game: Game, count: usize) -> Vec<Vec<u32>> {
    let frame = |_| {
        game.tick(&Input::default());
        game.draw().pixels().to_vec()
    };
    (0..count).map(frame).collect()
}

fn places(frame: &[u32], color: u32) -> Vec<usize> {
    (0..frame.len()).filter(|&at| frame[at] == color).collect()
}

#[test]
fn the_followed_actor_stands_still_and_tiles_leave_no_seams() {
    for zoom in ["1", "2", "3", "1.37", "0.61\nfilter = smooth"] {
        let frames = frames(field(&format!("camera_zoom = {zoom}")), 90);
        assert_ne!(frames[0], frames[10], "the ground scrolls");
        for frame in &frames {
            assert!(!frame.contains(&0xff00_0000), "the background shows at zoom {zoom}");
            assert!(!places(frame, 0xffff_0000).is_empty());
            assert_eq!(places(frame, 0xffff_0000), places(&frames[0], 0xffff_0000), "at zoom {zoom}");
        }
    }
}

#[test]
fn a_shake_is_the_same_each_time_and_dies_away() {
    let [shaken, again, still] = ["shake(6, 0.5s)", "shake(6, 0.5s)", "wait(1)"]
        .map(|script| frames(field(&format!("script = {script}")), 40));
    assert_eq!(shaken, again);
    assert!((0..20).all(|at| shaken[at] != still[at]));
    assert_eq!(shaken[30..], still[30..]);
}

#[test]
#[cfg(feature = "desktop")]
fn a_packed_game_keeps_its_tiled_project() {
    let project = crate::process::Project::new(&[
        ("scenes/main.txt", "[level]\nmap = m.tmx\n[slime]\nactive = false"),
        (
            "assets/m.tmx",
            r#"<map orientation="orthogonal" tilewidth="8" tileheight="8"><objectgroup><object id="1" type="slime"/></objectgroup></map>"#,
        ),
        (
            "game.tiled-project",
            r#"{"propertyTypes": [{"name": "slime", "type": "class", "useAs": ["object"], "members": [{"name": "hp", "type": "int", "value": 7}]}]}"#,
        ),
    ]);
    assert_eq!(project.run("pack -o ../game.zip").status, 0);
    let trace = project.run("trace ../game.zip --at 0t");
    assert!(trace.stdout.contains(r#""hp":7"#), "{trace:?}");
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_every_sample_map_draws_its_reference_picture_in_a_scene() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples/tiled");
    assert!(folder.exists(), "{} is missing", folder.display());
    let check = |map: &str, picture: &str, position: &str, ticks: usize| {
        let wanted = image::open(folder.join(format!("{picture}.ref.png"))).unwrap().to_rgba8();
        let (width, height) = wanted.dimensions();
        let scene = format!("[stage]\nsize = {width}, {height}\n[level]\nmap = {map}\nposition = {position}");
        // The pictures leave out image layers, and only these are any.
        let scene = scene + "\nlegend.Clouds = none\nlegend.OtherClouds = none";
        let files =
            contents(&folder).fold(MemoryFiles::new(), |files, (path, bytes)| files.with(&path, bytes));
        let mut game = start(files, scene);
        (0..ticks).for_each(|_| game.tick(&Input::default()));
        let differs = |(drawn, wanted): &(&u32, &image::Rgba<u8>)| {
            let [_, drawn @ ..] = drawn.to_be_bytes();
            (0..3).any(|at| {
                u32::from(drawn[at]).abs_diff(u32::from(wanted[at]) * u32::from(wanted[3]) / 255) > 2
            })
        };
        assert_eq!(game.draw().pixels().iter().zip(wanted.pixels()).filter(differs).count(), 0, "{map}");
    };
    for encoding in ["csv", "base64", "base64_gzip", "base64_zlib", "base64_zstandard"] {
        check(&format!("encodings/tiled_{encoding}.tmx"), "encodings/tiled", "0, 0", 0);
    }
    for map in ["animated/orthogonal-complex.tmx", "animated/orthogonal-complex.tmj"] {
        // A layer's offset reaches above and left of the map, and the picture holds that too.
        check(map, "animated/orthogonal-complex", "103, 17", 0);
        check(map, "animated/orthogonal-complex.750ms", "103, 17", 45);
    }
    for map in [
        "hex/hexagonal-mini.tmx",
        "infinite/orthogonal-infinite.tmx",
        "infinite/orthogonal-infinite.tmj",
        "json/test-v1-external.json",
        "json/test-zlib.json",
        "margin/margin.tmx",
        "outside/orthogonal-outside.tmx",
        "walls/perspective_walls.tmx",
    ] {
        check(map, map.rsplit_once('.').unwrap().0, "0, 0", 0);
    }
}
