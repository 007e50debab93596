//! What the commands write over and what they spare, and the files that they pass over or miss.

use std::fs;
use std::io::{Cursor, Write};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Rgba, RgbaImage};

use crate::process::{Outcome, Project};

fn art(color: [u8; 4]) -> Vec<u8> {
    let mut png = Cursor::new(Vec::new());
    RgbaImage::from_pixel(8, 4, Rgba(color)).write_to(&mut png, image::ImageFormat::Png).unwrap();
    png.into_inner()
}

fn game() -> Project {
    let main = "[stage]\nsize = 20, 20\n[sheet.s]\nframe = 4, 4\nclip.w = frames(0..1)\n[hero]\nimage = hero.png\nsheet = s\n";
    let project =
        Project::new(&[("scenes/main.txt", main), ("scenes/two.txt", "[boss]\nimage = boss.png\n")]);
    project.write("assets/hero.png", art([255, 0, 0, 255]));
    project.write("assets/boss.png", art([0, 255, 0, 255]));
    project
}

fn read(project: &Project, path: &str) -> Vec<u8> {
    fs::read(project.path(path)).unwrap()
}

#[track_caller]
fn passes(project: &Project, arguments: &str) -> Outcome {
    let outcome = project.run(arguments);
    assert_eq!(outcome.status, 0, "{arguments}: {outcome:?}");
    outcome
}

#[track_caller]
fn spares(project: &Project, arguments: &str, path: &str) {
    let (before, outcome) = (read(project, path), project.run(arguments));
    let said = format!("{}{}", outcome.stdout, outcome.stderr);
    assert!(outcome.status == 1 && said.contains(path) && said.contains("--force"), "{arguments}: {said}");
    assert!(read(project, path) == before, "{arguments}");
}

const RECORD: &str = "run --headless --ticks 2 --record tests/win.play";

#[test]
fn a_command_replaces_anothers_file_only_by_force_and_its_own_freely() {
    let mut gif = Cursor::new(Vec::new());
    RgbaImage::new(20, 20).write_to(&mut gif, image::ImageFormat::Gif).unwrap();
    for (arguments, path, bytes) in [
        ("render -o assets/hero.png", "assets/hero.png", art([255, 0, 0, 255])),
        ("render -o assets/plane.png", "assets/plane.png", include_bytes!("../../assets/飛機.png").to_vec()),
        ("render -o a.gif --for 2t", "a.gif", gif.into_inner()),
        ("bake . hero -o assets/boss.png", "assets/boss.png", art([0, 255, 0, 255])),
        ("bake . hero -o a.png", "a.json", b"{}".to_vec()),
        ("sheet assets/hero.png -o assets/boss.png", "assets/boss.png", art([0, 255, 0, 255])),
        (RECORD, "tests/win.play", b"# hand written\n1s expect hero.x == 0\n".to_vec()),
        ("pack -o photos.zip", "photos.zip", with_entry(Vec::new(), "me.jpg")),
        ("pack --exe -o art.exe", "art.exe", b"layers".to_vec()),
    ] {
        let project = game();
        project.write(path, &bytes);
        spares(&project, arguments, path);
        passes(&project, &format!("{arguments} --force"));
        assert!(read(&project, path) != bytes, "{arguments}");
        passes(&project, arguments);
    }
}

/// A zip with one more file, as an archiver would add it.
fn with_entry(zip: Vec<u8>, name: &str) -> Vec<u8> {
    let mut zip = if zip.is_empty() {
        zip::ZipWriter::new(Cursor::new(zip))
    } else {
        zip::ZipWriter::new_append(Cursor::new(zip)).unwrap()
    };
    let date = zip::DateTime::from_date_and_time(2024, 5, 6, 7, 8, 10).unwrap();
    zip.start_file(name, zip::write::SimpleFileOptions::default().last_modified_time(date)).unwrap();
    zip.write_all(b"[").unwrap();
    zip.finish().unwrap().into_inner()
}

#[test]
fn an_output_that_was_edited_or_is_another_commands_is_spared() {
    let project = game();
    project.write("tests/.keep", "");
    for arguments in [RECORD, "render -o a.png", "bake . hero -o b.png", "pack -o a.zip"] {
        passes(&project, arguments);
    }
    spares(&project, "sheet assets/hero.png -o a.png", "a.png");
    spares(&project, "render -o b.png", "b.png");

    project.write("a.zip", with_entry(read(&project, "a.zip"), "read me.md"));
    spares(&project, "pack -o a.zip", "a.zip");
    project
        .write("tests/win.play", [b"1t expect true\n".to_vec(), read(&project, "tests/win.play")].concat());
    spares(&project, RECORD, "tests/win.play");
    project.write("tests/win.play", "version 1\nscene scenes/main.txt\nseed 0\n1t expect true\n2t end\n");
    spares(&project, RECORD, "tests/win.play");
    project
        .write("b.json", String::from_utf8(read(&project, "b.json")).unwrap().replace("\"w\",", "\"walk\","));
    spares(&project, "bake . hero -o b.png", "b.json");

    // An editor that keeps text chunks puts the old mark after new pixels.
    let (ours, painted) = (read(&project, "a.png"), art([0, 0, 255, 255]));
    let mark = ours.windows(4).rposition(|window| window == b"tEXt").unwrap() - 4;
    project.write("a.png", [&painted[..painted.len() - 12], &ours[mark..]].concat());
    spares(&project, "render -o a.png", "a.png");
}

#[test]
fn the_outputs_of_version_0_1_are_known() {
    let project = game();
    let mut unmarked = Vec::new();
    let encoder = PngEncoder::new_with_quality(&mut unmarked, CompressionType::Default, FilterType::Adaptive);
    RgbaImage::new(20, 20).write_with_encoder(encoder).unwrap();
    project.write("a.png", unmarked);
    project.write("b.png", art([1, 2, 3, 255]));
    project.write("b.json", r#"{"frames": [], "meta": {"app": "paperstage"}}"#);
    project.write("a.zip", include_bytes!("../formats/pack-1.zip"));
    project.write("tests/win.play", include_bytes!("../formats/recording-1.play"));
    for arguments in [RECORD, "render -o a.png", "bake . hero -o b.png", "pack -o a.zip"] {
        passes(&project, arguments);
    }
}

#[test]
fn a_recording_with_every_kind_of_line_is_known() {
    let project = game();
    project.write("tests/win.play", include_bytes!("../formats/recording-2.play"));
    passes(&project, RECORD);
}

#[test]
fn a_failing_test_spares_a_file_with_its_pictures_name() {
    let project = game();
    project.write("tests/a.play", "1t expect false");
    project.write("tests/a.line-1.png", art([9, 9, 9, 255]));
    spares(&project, "test", "tests/a.line-1.png");
    for arguments in ["test --force", "test"] {
        assert!(project.run(arguments).stdout.contains("a picture of that moment: tests/a.line-1.png"));
    }
}

#[test]
fn files_that_belong_together_are_written_together_or_not_at_all() {
    let project = Project::new(&[("tests", "a file where a folder must go")]);
    assert_eq!(project.run("new .").status, 1);
    assert_eq!(crate::folders::contents(&project.path("")).count(), 1);
}

#[test]
fn a_frame_over_the_limit_is_an_error_and_no_picture() {
    let project = Project::of("[stage]\nsize = 8, 8\n");
    passes(&project, "render -o a.png");
    passes(&project, "render -o a.gif --for 1t");
    let before = [read(&project, "a.png"), read(&project, "a.gif")];
    project.write(
        "scenes/main.txt",
        "[stage]\nsize = 800, 600\n[a]\ncount = 9000\nposition = 400, 300\nsize = 800, 600\ncolor = red\n",
    );
    project.write("tests/a.play", "0t expect false");
    for arguments in ["render -o a.png", "render -o a.gif", "bench --frames 1", "test"] {
        let outcome = project.run(arguments);
        assert!(
            outcome.status == 1 && outcome.stderr.contains("limit of 4,000,000,000"),
            "{arguments}: {outcome:?}"
        );
    }
    assert!(before == [read(&project, "a.png"), read(&project, "a.gif")]);
    assert!(!project.path("tests/a.line-1.png").exists());
}

#[test]
fn a_test_that_is_misnamed_or_misplaced_is_named() {
    let project =
        Project::new(&[("scenes/main.txt", "[a]\nx = 1\n"), ("tests/ok.play", "1t expect a.x == 1")]);
    let strays = ["tests/fails.play.txt", "tests/level 1/a.play", "tests/win.txt", "test/b.play"];
    strays.iter().for_each(|path| project.write(path, "1t expect a.x == 2"));
    project.write("tests/ok.play.bak", "1t expect a.x == 2");
    project.write("tests/inputs/walk.play", "1t press right");
    project.write("tests/scene.txt", "[a]\n");
    let (tested, checked) = (passes(&project, "test"), passes(&project, "check"));
    assert!(tested.stdout.ends_with("1 passed, 0 failed, 4 not run\n"), "{tested:?}");
    assert!(
        strays.iter().all(|path| tested.stderr.contains(path) && checked.stdout.contains(path)),
        "{tested:?}"
    );
    assert!(project.run("test tests/fails.play.txt").stdout.ends_with("0 passed, 1 failed\n"));
}

#[test]
fn the_litter_of_windows_and_macos_is_passed_over_in_every_folder() {
    let project = Project::new(&[("scenes/only.txt", "[a]\nsize = 5\n"), ("tests/a.play", "1t expect true")]);
    passes(&project, "pack -o ../clean.zip");
    let litter = [
        "desktop.ini",
        "Thumbs.db",
        ".DS_Store",
        "._only.txt",
        "._a.play",
        "~$only.txt",
        "__MACOSX/a.txt",
        "$RECYCLE.BIN/a.txt",
        "more/Desktop.INI",
    ];
    for folder in ["", "scenes/", "scripts/", "assets/", "tests/"] {
        for name in litter {
            project.write(
                &format!("{folder}{name}"),
                "[.ShellClassInfo]\nIconResource=C:\\Windows\\SHELL32.dll,4\n",
            );
        }
    }
    assert_eq!(passes(&project, "check").stderr, "checked 1 scene and 1 test: no problems\n");
    assert!(passes(&project, "test").stdout.ends_with("1 passed, 0 failed\n"));
    passes(&project, "pack -o ../littered.zip");
    let clean = fs::read(project.beside("clean.zip")).unwrap();
    assert!(clean == fs::read(project.beside("littered.zip")).unwrap());

    project.write(
        "by-hand.zip",
        ["scripts/Desktop.ini", "scenes/Icon\r", "scenes/only.txt:Zone.Identifier"]
            .into_iter()
            .fold(clean, with_entry),
    );
    assert_eq!(passes(&project, "check by-hand.zip").stderr, "checked 1 scene and 1 test: no problems\n");
}
