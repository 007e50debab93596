//! Atlases in each dialect, sound and damaged.

use crate::assets::testing::{Samples, assert_alike, corruptions, parse_atlas};
use crate::assets::{Area, Atlas, Bitmap, Playback};
use crate::math::{Color, Vec2};

const FULL: &str = r#"{"frames": {
"z": {"frame": {"x":0,"y":0,"w":2,"h":1}, "rotated": true, "duration": 40, "pivot": {"x":0.5,"y":1},
      "spriteSourceSize": {"x":1,"y":2,"w":2,"h":1}, "sourceSize": {"w":4,"h":3}},
"走 \"1\"": {"frame": {"x":1.0,"y":0,"w":1,"h":1}, "scale9Borders": {"x":0,"y":0,"w":1,"h":1}},
"z": {"frame": {"x":1,"y":1,"w":1,"h":1}}},
"animations": {"blink": ["走 \"1\"", "z"]},
"meta": {"image": "C:\\Users\\me\\hero.png",
  "frameTags": [{"name":"walk","from":1,"to":2,"direction":"pingpong","repeat":"3"}],
  "slices": [{"name":"hand","keys":[{"frame":1,"bounds":{"x":-1,"y":2,"w":3,"h":4},
    "center":{"x":1,"y":1,"w":1,"h":2},"pivot":{"x":2,"y":3}}]}]}}"#;

fn parsed(text: &str) -> Atlas {
    parse_atlas(text.as_bytes()).unwrap()
}

fn clips(atlas: &Atlas) -> Vec<(&str, &[usize])> {
    atlas.tags.iter().map(|tag| (&*tag.name, &*tag.frames)).collect()
}

fn starling(names: &[&str]) -> String {
    let frames =
        names.iter().map(|name| format!("\n<SubTexture name='{name}' x='0' y='0' width='3' height='1'/>"));
    format!("<TextureAtlas>{}</TextureAtlas>", frames.collect::<String>())
}

#[test]
fn json_keeps_order_and_every_detail() {
    let atlas = parsed(FULL);
    assert_eq!(atlas.image.as_deref(), Some("hero.png"));
    assert_eq!(clips(&atlas), [("walk", &[1, 2][..]), ("blink", &[1, 0])]);
    assert_eq!((atlas.tags[0].direction, atlas.tags[0].repeat), (Playback::PingPong, Some(3)));
    assert_eq!((atlas.frames[0].delay, atlas.frames[0].pivot), (Some(40), Some(Vec2::new(0.5, 1.0))));
    let key = atlas.slices[0].at(2).unwrap();
    assert_eq!((key.area, key.centre), (Area::new(-1, 2, 3, 4), Some(Area::new(1, 1, 1, 2))));
    assert_eq!((key.pivot, atlas.slices[0].at(0)), (Some((2, 3)), None));

    // Turned clockwise, a picture's left end is at the top.
    let packed = Bitmap::from_fn(2, 2, |_, y| [Color::WHITE, Color::BLACK][y as usize]);
    let row = [Color::CLEAR, Color::WHITE, Color::BLACK, Color::CLEAR];
    let wanted = Bitmap::from_fn(4, 3, |x, y| if y == 2 { row[x as usize] } else { Color::CLEAR });
    assert_eq!(atlas.cut(&packed, 0).unwrap(), wanted);
}

#[test]
fn what_is_written_reads_back() {
    let unplaced = |mut atlas: Atlas| {
        atlas.frames.iter_mut().for_each(|frame| frame.line = None);
        Atlas { size: None, ..atlas }
    };
    let written = parsed(FULL).to_json(2, 2);
    assert!(!written.contains("null"));
    assert_eq!(unplaced(parsed(&written)), unplaced(parsed(FULL)));
}

#[test]
fn marks_and_utf16_read_alike() {
    for text in [FULL, &format!("<?xml version='1.0' encoding='UTF-16'?>{}", starling(&["走"]))] {
        for text in [text, &format!("\u{FEFF}{text}")] {
            let wide = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
            for bytes in [text.into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] {
                assert_eq!(parse_atlas(&bytes).unwrap(), parsed(text.trim_start_matches('\u{FEFF}')));
            }
        }
    }
}

#[test]
fn numbered_names_become_clips() {
    let names =
        ["walk_10.png", "walk_2.png", "Tree.png", "hero/run/0001", "7.png", "hit (2)", "hit (1)", "走0"];
    let atlas = parsed(&starling(&names));
    assert_eq!(clips(&atlas), [("walk", &[1, 0][..]), ("hero/run", &[3]), ("hit", &[6, 5]), ("走", &[7])]);
    let found = ["walk_2.png", "walk_2", "tree", "7", "walk"].map(|name| atlas.find(name));
    assert_eq!(found, [Some(1), Some(1), Some(2), Some(4), None]);
}

#[test]
fn faults_are_named_with_their_line() {
    let cases = [
        (String::new(), "empty", None),
        ("frames".into(), "not an atlas", None),
        (r#"{"width": 3}"#.into(), "no `frames`", None),
        (r#"{"frames": []}"#.into(), "no frames", None),
        ("<map/>".into(), "no `<TextureAtlas>`", Some(1)),
        (FULL[..60].into(), "cut short", Some(2)),
        (FULL.replace(r#""x":1.0,"#, ""), "missing field `x`", Some(4)),
        (FULL.replace("1.0", "true"), "expected a number", Some(4)),
        (FULL.replace(r#""w":4"#, r#""w":16385"#), "16,384", Some(2)),
        (FULL.replace(r#""w":4,"h":3"#, r#""w":16384,"h":16384"#), "1 GiB", None),
        (FULL.replace(r#""to":2"#, r#""to":3"#), "the frames are 0 to 2", None),
        (FULL.replace(r#", "z"]"#, r#", "y"]"#), "lists the frame `y`", None),
        (starling(&["a"]).replace("x='0'", "x='left'"), "not a number", Some(2)),
        (starling(&["a"]).replace("width", "w"), "no `width`", Some(2)),
        (format!(r#"{{"a":{}"#, "[".repeat(200_000)), "cut short", Some(1)),
    ];
    for (text, wanted, line) in cases {
        let bad = parse_atlas(text.as_bytes()).unwrap_err();
        assert!(
            bad.message.contains(wanted) && bad.line == line && !bad.help.is_empty(),
            "{wanted}: {bad:?}"
        );
    }
    assert!(parse_atlas("<a>".repeat(200_000).as_bytes()).is_err());
    let bad = parsed(&starling(&["a", "b"])).cut(&Bitmap::clear(2, 2), 1).unwrap_err();
    assert_eq!(bad.message, "the frame `b` is 3 × 1 px at 0, 0, which runs off its 2 × 2 px image");
    assert_eq!(bad.line, Some(3));
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_sample_digits_stand_upright_in_both_dialects() {
    let samples = Samples::of("atlas/digits");
    let [json, xml] =
        ["json", "xml"].map(|end| parse_atlas(&samples.bytes(&format!("atlas-test.{end}"))).unwrap());
    let packed = samples.bitmap(json.image.as_ref().unwrap());
    assert_eq!((json.frames.len(), &xml.image), (7, &json.image));
    for index in 0..7 {
        assert_eq!(json.cut(&packed, index), xml.cut(&packed, index));
    }
    // The 4 lies on its side at 0, 80, so its top row is the right-hand column there.
    let four =
        Bitmap::from_fn(
            42,
            56,
            |x, y| if x < 10 || y < 10 { Color::CLEAR } else { packed.pixel(55 - y, 70 + x) },
        );
    assert_alike(&json.cut(&packed, json.find("4").unwrap()).unwrap(), &four, "4");
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_sample_frames_are_their_rectangles() {
    let samples = Samples::of("atlas");
    let check =
        |atlas: &Atlas, packed: &Bitmap, name: &str, [x, y, w, h, left, top, width, height]: [u32; 8]| {
            let wanted = Bitmap::from_fn(width, height, |across, down| {
                let inside = (left..left + w).contains(&across) && (top..top + h).contains(&down);
                if inside { packed.pixel(x + across - left, y + down - top) } else { Color::CLEAR }
            });
            assert!(atlas.cut(packed, atlas.find(name).unwrap()).unwrap() == wanted, "{name}");
        };

    let (file, packed) =
        (samples.bytes("weather/weathersprites.json"), samples.bitmap("weather/weathersprites.png"));
    let (atlas, plain) =
        (parse_atlas(&file).unwrap(), serde_json::from_slice::<serde_json::Value>(&file).unwrap());
    for frame in plain["frames"].as_array().unwrap() {
        let keys = [
            "frame/x",
            "frame/y",
            "frame/w",
            "frame/h",
            "spriteSourceSize/x",
            "spriteSourceSize/y",
            "sourceSize/w",
            "sourceSize/h",
        ];
        let numbers = keys.map(|key| frame.pointer(&format!("/{key}")).unwrap().as_u64().unwrap() as u32);
        check(&atlas, &packed, frame["filename"].as_str().unwrap(), numbers);
    }

    let (file, packed) = (samples.bytes("kenney-space/sheet.xml"), samples.bitmap("kenney-space/sheet.png"));
    let atlas = parse_atlas(&file).unwrap();
    let lines: Vec<_> =
        str::from_utf8(&file).unwrap().lines().filter(|line| line.contains("SubTexture")).collect();
    assert_eq!(atlas.frames.len(), lines.len());
    for line in lines {
        let values: Vec<_> = line.split('"').collect();
        let [x, y, w, h] = [3, 5, 7, 9].map(|at| values[at].parse().unwrap());
        check(&atlas, &packed, values[1], [x, y, w, h, 0, 0, w, h]);
    }
}

#[test]
fn damage_gives_an_error_or_a_sound_atlas() {
    assert_withstand_damage(&[FULL.into(), starling(&["a1", "a2"]).into_bytes()]);
}

#[test]
#[ignore = "needs ../shared/samples"]
fn shared_damaged_samples_give_an_error_or_a_sound_atlas() {
    let samples = Samples::of("atlas");
    let names = ["digits/atlas-test.json", "digits/atlas-test.xml", "weather/weathersprites.json"];
    assert_withstand_damage(&names.map(|name| samples.bytes(name)));
}

fn assert_withstand_damage(files: &[Vec<u8>]) {
    let packed = Bitmap::clear(128, 128);
    for file in files {
        for length in 1..file.trim_ascii_end().len() {
            let bad = parse_atlas(&file[..length]).unwrap_err();
            assert!(
                bad.message.contains("cut short"),
                "{bad:?} for {:?}",
                String::from_utf8_lossy(&file[..length])
            );
        }
        for atlas in corruptions(file, 300).filter_map(|copy| parse_atlas(&copy).ok()) {
            assert!(atlas.tags.iter().flat_map(|tag| &tag.frames).all(|&index| index < atlas.frames.len()));
            for (index, frame) in atlas.frames.iter().enumerate() {
                assert!(
                    atlas
                        .cut(&packed, index)
                        .ok()
                        .is_none_or(|cut| (cut.width(), cut.height()) == frame.size)
                );
            }
        }
    }
}
