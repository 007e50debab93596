//! Draws other tools' files through whole scenes, and compares them with pictures that are made plainly here.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use image::imageops::{crop_imm, replace, rotate270};
use image::{Rgba, RgbaImage};
use paperstage::{Files, Game, Input, MemoryFiles, Registry, Reload};

const BEHIND: Rgba<u8> = Rgba([40, 80, 120, 255]);

/// A game's files, which can be rewritten.
#[derive(Clone, Default)]
struct Desk(Arc<Mutex<MemoryFiles>>);

impl Files for Desk {
    fn read(&self, path: &str, limit: usize) -> std::io::Result<Vec<u8>> {
        self.0.lock().unwrap().read(path, limit)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.0.lock().unwrap().list(folder)
    }
}

impl Desk {
    fn write(&self, path: &str, bytes: impl Into<Vec<u8>>) {
        let mut files = self.0.lock().unwrap();
        *files = std::mem::take(&mut *files).with(path, bytes);
    }

    /// A stage of this size with the actor `a` at its top left, and then these lines.
    fn start(&self, (width, height): (u32, u32), lines: &str) -> Game {
        let stage = format!("[stage]\nsize = {width}, {height}\nbackground = #285078\n");
        self.write("main.txt", format!("{stage}[a]\nanchor = top-left\n{lines}"));
        Game::load(self.clone(), "main.txt", Registry::new()).unwrap_or_else(|all| panic!("{lines}\n{all:?}"))
    }
}

fn samples(folder: &str) -> (PathBuf, Desk) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/samples").join(folder);
    assert!(path.is_dir(), "no samples in {}", path.display());
    let desk = Desk::default();
    crate::folders::contents(&path).for_each(|(name, bytes)| desk.write(&name, bytes));
    (path, desk)
}

fn open(folder: &Path, name: &str) -> RgbaImage {
    image::open(folder.join(name)).unwrap().into_rgba8()
}

fn png(image: &RgbaImage) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image.write_to(&mut file, image::ImageFormat::Png).unwrap();
    file.into_inner()
}

/// Checks a frame against layers, each centred on the stage. Only translucent pixels may be off, by rounding.
#[track_caller]
fn assert_shows(game: &mut Game, layers: &[RgbaImage], what: &str) {
    let frame = game.draw();
    let found = RgbaImage::from_raw(frame.width(), frame.height(), frame.to_rgba()).unwrap();
    for (x, y, pixel) in found.enumerate_pixels() {
        let (mut wanted, mut slack) = (BEHIND.0.map(f64::from), 0.0);
        for layer in layers {
            let within = |at: u32, stage: u32, own: u32| at.wrapping_sub((stage - own) / 2);
            let (x, y) = (within(x, found.width(), layer.width()), within(y, found.height(), layer.height()));
            let Some(front) = layer.get_pixel_checked(x, y).filter(|front| front[3] > 0) else { continue };
            let alpha = f64::from(front[3]) / 255.0;
            (0..3).for_each(|at| wanted[at] = f64::from(front[at]) * alpha + wanted[at] * (1.0 - alpha));
            slack = if front[3] == 255 { 0.0 } else { slack + 1.5 };
        }
        let is_near = (0..4).all(|at| (f64::from(pixel[at]) - wanted[at]).abs() <= slack);
        assert!(is_near, "{what} at {x}, {y}: {pixel:?}, not {wanted:?}");
    }
}

fn pass(game: &mut Game, ticks: u32) {
    (0..ticks).for_each(|_| game.tick(&Input::default()));
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_a_doll_equals_its_cells_stacked() {
    const WORN: [&str; 5] = ["shoes", "pants", "shirt", "hair_bedhead", "cape_front"];
    let (folder, desk) = samples("lpc");
    let names = ["cape_behind", "body"].into_iter().chain(WORN);
    let sheets: Vec<RgbaImage> = names.map(|name| open(&folder, &format!("{name}.png"))).collect();
    let (sword, ponytail) = (open(&folder, "longsword_slash_192.png"), open(&folder, "hair_ponytail.png"));
    let cell = |sheet: &RgbaImage, side: u32, row: u32, column: u32| {
        crop_imm(sheet, column * side, row * side, side, side).to_image()
    };
    let facings = ["up", "left", "down", "right"];
    let slash = |(row, facing)| format!("clip.slash.{facing} = frames(row={row}, columns=0..5)\n");
    let wear: String = WORN[..4].iter().map(|name| format!("wear.{name} = {name}.png\n")).collect();
    for (row, facing) in (0..).zip(facings) {
        let lines = format!(
            "position = 64, 64\nsheet = lpc\nimage = body.png\nanimation = walk\ndirection = {facing}\n{wear}\
             wear.back = cape\nwear.weapon = sword\n\
             script = wait(0.8), play(slash), wait(0.6), play(walk), wait(0.35), wear(tail, hair_ponytail.png)\n\
             [cape]\nactive = false\n[cape.behind]\nimage = cape_behind.png\ndepth = 1\n\
             [cape.front]\nimage = cape_front.png\n\
             [sword]\nactive = false\nsheet = long\nimage = longsword_slash_192.png\n\
             [sheet.long]\nframe = 192, 192\n{}",
            facings.into_iter().enumerate().map(slash).collect::<String>()
        );
        let mut game = desk.start((192, 192), &lines);
        let doll = |row, column| sheets.iter().map(|sheet| cell(sheet, 64, row, column)).collect::<Vec<_>>();
        for column in 1..=8 {
            assert_shows(&mut game, &doll(8 + row, column), &format!("walk {facing} {column}"));
            pass(&mut game, 6);
        }
        for column in 0..6 {
            let layers = [doll(12 + row, column), vec![cell(&sword, 192, row, column)]].concat();
            assert_shows(&mut game, &layers, &format!("slash {facing} {column}"));
            pass(&mut game, 6);
        }
        pass(&mut game, 20);
        assert_shows(&mut game, &doll(8 + row, 4), "the tick before");
        pass(&mut game, 1);
        assert_shows(
            &mut game,
            &[doll(8 + row, 4), vec![cell(&ponytail, 64, 8 + row, 4)]].concat(),
            "mid-stride",
        );
    }
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_every_kind_of_png_draws_whole_and_as_a_cell() {
    let (folder, desk) = samples("png");
    for name in desk.list("") {
        let wanted = open(&folder, &name);
        let (width, height) = wanted.dimensions();
        for sheet in [String::new(), format!("sheet = s\n[sheet.s]\nframe = {width}, {height}")] {
            let mut game = desk.start((width, height), &format!("image = {name}\n{sheet}"));
            assert_shows(&mut game, std::slice::from_ref(&wanted), &name);
        }
    }
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_aseprite_files_draw_their_exports() {
    let (folder, desk) = samples("aseprite/asefile");
    for export in desk.list("").iter().filter_map(|name| name.strip_suffix(".png")) {
        let numbered = export.rsplit_once('_').and_then(|(stem, n)| Some((stem, n.parse::<u32>().ok()?)));
        let ((stem, number), wanted) =
            (numbered.unwrap_or((export, 1)), open(&folder, &format!("{export}.png")));
        let mut game =
            desk.start(wanted.dimensions(), &format!("image = {stem}.aseprite\nframe = {}", number - 1));
        assert_shows(&mut game, &[wanted], export);
    }
    let pairs = [
        ("beetle", "beetle.aseprite", &["all", "Loop", "Animation 2"][..]),
        ("boonga", "boonga.ase", &["all"]),
        ("deliveryman", "16x16Deliveryman.aseprite", &["idle", "walk"]),
    ];
    for (folder, source, clips) in pairs {
        let (_, desk) = samples(&format!("aseprite/{folder}"));
        let atlas = format!("{}.json", source.split('.').next().unwrap());
        for clip in clips {
            let mut games = [format!("image = {source}"), format!("sheet = {atlas}")]
                .map(|look| desk.start((64, 64), &format!("{look}\nanimation = {clip}")));
            let mut seen = Vec::new();
            for _ in 0..40 {
                games.iter_mut().for_each(|game| pass(game, 3));
                let [ours, exported] = games.each_mut().map(|game| game.draw().to_rgba());
                assert!(ours == exported, "{source}: {clip}");
                seen.push(ours);
            }
            assert!(seen.iter().any(|frame| *frame != seen[0]), "{source}: {clip} moves");
        }
    }
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_atlases_draw_their_frames_upright_and_untrimmed() {
    let atlases = [("digits", "atlas-test", &["json", "xml"][..]), ("weather", "weathersprites", &["json"])];
    for (folder, stem, extensions) in atlases {
        let (folder, desk) = samples(&format!("atlas/{folder}"));
        let json: serde_json::Value =
            serde_json::from_slice(&desk.read(&format!("{stem}.json"), 1 << 20).unwrap()).unwrap();
        let frames: Vec<(&str, _)> = match &json["frames"] {
            serde_json::Value::Object(frames) => {
                frames.iter().map(|(name, frame)| (&**name, frame)).collect()
            }
            list => {
                list.as_array().unwrap().iter().map(|it| (it["filename"].as_str().unwrap(), it)).collect()
            }
        };
        let packed = open(&folder, &format!("{stem}.png"));
        for (name, frame) in frames {
            let number = |group: &str, key: &str| frame[group][key].as_u64().unwrap() as u32;
            let [x, y, w, h] = ["x", "y", "w", "h"].map(|key| number("frame", key));
            let upright = match frame["rotated"] == true {
                true => rotate270(&*crop_imm(&packed, x, y, h, w)),
                false => crop_imm(&packed, x, y, w, h).to_image(),
            };
            let mut wanted = RgbaImage::new(number("sourceSize", "w"), number("sourceSize", "h"));
            replace(
                &mut wanted,
                &upright,
                number("spriteSourceSize", "x").into(),
                number("spriteSourceSize", "y").into(),
            );
            for extension in extensions {
                let name = if *extension == "xml" { name.trim_end_matches(".png") } else { name };
                let mut game = desk
                    .start(wanted.dimensions(), &format!("sheet = {stem}.{extension}\nframe = \"{name}\""));
                assert_shows(&mut game, std::slice::from_ref(&wanted), name);
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_a_large_starling_atlas_draws_its_named_rectangles() {
    let (folder, desk) = samples("atlas/kenney-space");
    let (xml, packed) =
        (std::fs::read_to_string(folder.join("sheet.xml")).unwrap(), open(&folder, "sheet.png"));
    let mut game = desk.start((1, 1), "sheet = sheet.xml");
    for line in xml.lines().filter(|line| line.contains("SubTexture")) {
        let values: Vec<&str> = line.split('"').skip(1).step_by(2).collect();
        let [x, y, w, h] = [1, 2, 3, 4].map(|at| values[at].parse::<u32>().unwrap());
        let stage = format!("[stage]\nsize = {w}, {h}\nbackground = #285078\n");
        desk.write(
            "main.txt",
            format!("{stage}[a]\nanchor = top-left\nsheet = sheet.xml\nframe = {}", values[0]),
        );
        game.reload(Reload::Keep).unwrap();
        assert_shows(&mut game, &[crop_imm(&packed, x, y, w, h).to_image()], values[0]);
    }
}

#[test]
fn no_neighbouring_cell_bleeds_in() {
    let desk = Desk::default();
    let is_middle = |at: u32| (4..8).contains(&at);
    let color = |x, y| Rgba(if is_middle(x) && is_middle(y) { [0, 255, 0, 255] } else { [255, 0, 0, 255] });
    desk.write("s.png", png(&RgbaImage::from_fn(12, 12, color)));
    for filter in ["nearest", "smooth"] {
        for wear in ["", "wear.same = s.png"] {
            for pose in
                ["scale = 1.5", "", "flip = both", "rotation = 33", "scale = 1.5\nrotation = 90\nflip = x"]
            {
                let lines = format!(
                    "position = 10.5, 10\nsheet = s\nimage = s.png\nframe = 4\nfilter = {filter}\n{wear}\n{pose}"
                );
                let pixels =
                    desk.start((20, 20), &format!("{lines}\n[sheet.s]\nframe = 4, 4")).draw().to_rgba();
                assert!(pixels.chunks(4).all(|pixel| pixel[0] <= BEHIND[0]), "{lines}");
                assert!(pixels.chunks(4).any(|pixel| pixel[1] == 255), "{lines}");
            }
        }
    }
}

#[test]
fn a_gif_plays_by_itself_and_a_half_written_one_keeps_the_last_picture() {
    let plain = |level: u8| RgbaImage::from_pixel(2, 2, Rgba([level, 0, 0, 255]));
    let gif = |levels: [u8; 2]| {
        let (mut file, delay) = (Vec::new(), image::Delay::from_numer_denom_ms(500, 1));
        let frames = levels.map(|level| image::Frame::from_parts(plain(level), 0, 0, delay));
        image::codecs::gif::GifEncoder::new(&mut file).encode_frames(frames).unwrap();
        file
    };
    let desk = Desk::default();
    desk.write("a.gif", gif([10, 20]));
    let mut game = desk.start((2, 2), "image = a.gif");
    pass(&mut game, 45);
    desk.write("a.gif", &gif([30, 40])[..30]);
    assert!(game.reload(Reload::Keep).unwrap_err()[0].message().contains("cut short"));
    assert_shows(&mut game, &[plain(20)], "the last good picture");
    desk.write("a.gif", gif([30, 40]));
    game.reload(Reload::Keep).unwrap();
    assert_shows(&mut game, &[plain(40)], "the same frame of the new file");
    pass(&mut game, 15);
    assert_shows(&mut game, &[plain(30)], "the phase goes on");
}

/// The boxes are those of the cels in the file's second frame.
#[test]
#[ignore = "needs ../shared/samples"]
fn shared_layers_picks_what_an_aseprite_file_shows() {
    let (folder, desk) = samples("aseprite/asefile");
    let start = |layers: &str| {
        desk.start((16, 16), &format!("image = layers_and_tags.aseprite\nframe = 1\nlayers = {layers}"))
    };
    assert_shows(
        &mut start("Layer 1, group 1"),
        &[open(&folder, "layers_and_tags_02.png")],
        "the visible ones",
    );
    for (layers, cel) in [("Layer 1", [4, 5, 7, 4]), ("invisible", [4, 7, 8, 4]), ("Group 1", [4, 2, 10, 12])]
    {
        let picture = RgbaImage::from_raw(16, 16, start(layers).draw().to_rgba()).unwrap();
        let painted = picture.enumerate_pixels().filter(|(_, _, pixel)| **pixel != BEHIND);
        let [left, top, right, bottom] =
            painted.fold([16, 16, 0, 0], |[left, top, right, bottom], (x, y, _)| {
                [x.min(left), y.min(top), right.max(x + 1), bottom.max(y + 1)]
            });
        assert_eq!([left, top, right - left, bottom - top], cel, "{layers}");
    }
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_a_child_follows_a_slice_by_its_pivot_or_its_middle() {
    let (_, desk) = samples("aseprite/asefile");
    let lines = "image = slice_advanced.aseprite\n[a.b]\nattach = Slice 1\n[a.c]\nattach = Slice 2";
    let mut game = desk.start((32, 32), lines);
    for pivot in [[16.0, 21.0], [22.0, 15.0], [28.0, 21.0], [19.0, 31.0]] {
        let state: serde_json::Value = serde_json::from_str(&game.state_json()).unwrap();
        let place =
            |at: usize| ["world_x", "world_y"].map(|axis| state["actors"][at][axis].as_f64().unwrap());
        assert_eq!([place(1), place(2)], [pivot, [6.0, 5.0]]);
        pass(&mut game, 6);
    }
}
