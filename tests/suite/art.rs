//! Other tools' pictures and fonts, and text in old encodings, as a game meets them.

use encoding_rs::{BIG5, Encoding, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use paperstage::{Game, MemoryFiles, Notice, Problems, Registry, Severity};

const STAGE: &str = "[stage]\nsize = 4, 4\nbackground = transparent\n[a]\nanchor = top-left\n";

fn load(files: &[(&str, &[u8])]) -> Result<Game, Problems> {
    let files = files.iter().fold(MemoryFiles::new(), |files, (path, bytes)| files.with(path, *bytes));
    Game::load(files, "scenes/main.txt", Registry::new())
}

/// The file and the message of each warning.
fn warnings(game: &mut Game) -> Vec<String> {
    let each = |notice| match notice {
        Notice::Problem(problem) if problem.severity() == Severity::Warning => {
            Some(format!("{}: {}", problem.file(), problem.message()))
        }
        _ => None,
    };
    game.take_notices().into_iter().filter_map(each).collect()
}

fn with_image(file: &[u8]) -> Game {
    let scene = format!("{STAGE}image = a.aseprite\n");
    load(&[("scenes/main.txt", scene.as_bytes()), ("assets/a.aseprite", file)]).unwrap()
}

#[test]
fn an_aseprite_group_fades_and_blends_as_one_picture() {
    let pixel = |file| with_image(file).draw().to_rgba()[..4].to_vec();
    assert_eq!(pixel(include_bytes!("../art/faded-group.aseprite")), [0, 0, 255, 128]);
    assert_eq!(pixel(include_bytes!("../art/multiplied-group.aseprite")), [0, 255, 0, 255]);
}

#[test]
fn an_image_s_warning_is_given_at_the_line_that_names_it() {
    let mut file = include_bytes!("../art/faded-group.aseprite").to_vec();
    (file[34], file[35]) = (1, 2);
    let said = warnings(&mut with_image(&file));
    assert!(matches!(&said[..], [only] if only.starts_with("scenes/main.txt: `a.aseprite`: ")), "{said:?}");
    assert!(said[0].contains("pixel ratio of 1:2"));
}

/// The built-in font with one of its tables changed.
fn font_with(name: &[u8], change: impl Fn(&mut [u8], usize, std::ops::Range<usize>)) -> Vec<u8> {
    let mut font = ttf_noto_sans::REGULAR.to_vec();
    let record = (12..).step_by(16).find(|&at| font[at..].starts_with(name)).unwrap();
    let [start, length] =
        [8, 12].map(|at| u32::from_be_bytes(*font[record + at..].first_chunk().unwrap()) as usize);
    change(&mut font, record, start..start + length);
    font
}

#[test]
fn a_font_that_would_draw_nothing_is_named_in_one_error() {
    for (font, wanted) in [
        (font_with(b"loca", |font, _, table| font[table].fill(0)), "would draw nothing"),
        (font_with(b"glyf", |font, record, _| font[record + 3] = b'g'), "no outlines"),
        (b"wOF2 and so on".to_vec(), "WOFF"),
        (b"info face=\"Pixel\"".to_vec(), "no letters"),
    ] {
        let scene = b"[a]\ntext = hello\nfont = a.ttf\n";
        let problems = load(&[("scenes/main.txt", scene), ("assets/a.ttf", &font)]).expect_err(wanted);
        assert!(matches!(&problems[..], [only] if only.message().contains(wanted)), "{problems:?}");
    }
}

#[test]
fn a_scene_in_an_old_encoding_says_how_it_was_read() {
    let samples: [(&'static Encoding, &str); 4] =
        [(WINDOWS_1251, "Привет"), (SHIFT_JIS, "得点"), (WINDOWS_1252, "Größe"), (BIG5, "貓")];
    for (encoding, words) in samples {
        let scene = format!("[a]\r\nvar.said = \"{words}\"\r\n");
        let mut game = load(&[("scenes/main.txt", &encoding.encode(&scene).0)]).unwrap();
        let said = warnings(&mut game);
        assert!(matches!(&said[..], [only] if only.ends_with(encoding.name())), "{said:?}");
        assert!(game.state_json().contains(words));

        let declared = format!("# encoding: {}\r\n{scene}", encoding.name());
        assert!(
            warnings(&mut load(&[("scenes/main.txt", &encoding.encode(&declared).0)]).unwrap()).is_empty()
        );
    }
    // Even a guess that is wrong is said.
    let mut game = load(&[("scenes/main.txt", b"[a]\r\ntext = \xa1Hola!\r\n")]).unwrap();
    assert!(matches!(&warnings(&mut game)[..], [only] if only.contains("it was read as")));
}
