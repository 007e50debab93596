//! `.play` files through the command: what their lines mean, and what is said of wrong ones.

use crate::process::{Outcome, Project};

/// A hero who moves one pixel for each tick that `right` is held, and counts what else is done.
pub const GAME: &str = "\
[stage]\nsize = 200, 100\nbackground = navy\nseed = random\n\
on click = set(clicked = mouse)\non press(fire) = set(shots = shots + 1)\non press(climb) = set(climbs = climbs + 1)\n\
[vars]\nshots = 0\nclimbs = 0\nclicked = (0, 0)\n\
[input]\nfire = space, pad.a\nup = i\nclimb = up\n\
[hero]\ny = 50\nsize = 10, 10\nshape = rect\nvar.luck = 0\n\
on hold(right) = set(x = x + 1)\non every(1t) = set(luck = random(0, 1))\n";

fn project(play: impl AsRef<[u8]>) -> Project {
    let project = Project::of(GAME);
    project.write("tests/a.play", play);
    project
}

#[track_caller]
fn passes(play: impl AsRef<[u8]>) {
    let Outcome { status, stdout, stderr } = project(play).run("test");
    assert!(status == 0 && !stdout.contains("(0 expectations"), "{stdout}{stderr}");
}

#[test]
fn input_belongs_to_the_tick_after_its_time() {
    for play in [
        "0.5s press right\n1.5s release right\n0.5s expect hero.x == 0\n31t expect hero.x == 1\n2s expect hero.x == 60",
        "0s press right\n0s expect hero.x == 0\n1t expect hero.x == 1\n1s expect hero.x == 60",
        "2s expect hero.x == 60\n90t release right\n500ms press right",
        "1s tap fire\n1s expect shots == 0\n61t expect shots == 1\n2s tap pad.a, right\n3s expect shots == 2 and hero.x == 1",
        "0s press right\n1s release right\n1s press right\n2s expect hero.x == 120",
        "1s click 40, 30.5\n1s mouse 40, 30.5\n2s mouse 1, 2\n3s expect clicked == (40, 30.5) and mouse.x == 1",
        "1s tap up\n2s expect climbs == 0\n2s tap key.up\n3s expect climbs == 1",
        "0s press right\n1s restart\n61t expect hero.x == 0\n71t expect hero.x == 10",
    ] {
        passes(play);
    }
}

#[test]
fn files_are_read_as_people_save_them() {
    let chinese = "# 測試\r\n場景：scenes\\main.txt\r\n種子　７\r\n０．５秒按下右 ; 開始\r\n\r\n1.5 秒 放開 右\r\n2秒 點擊（４０，３０）\r\n3秒 預期 hero.x ＝＝ ６０ and clicked.x == 40\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{chinese}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    passes(chinese);
    passes(utf16);
    passes(encoding_rs::BIG5.encode(chinese).0);
    passes(encoding_rs::GBK.encode("场景 scenes/main.txt\n1秒 轻按 空格\n2秒 预期 shots == 1").0);
    passes("\u{feff}Scene = \"main.txt\"\r1: TAP Space # why not\r2 S Expect shots == 1 and \" # \" != \"\"");
}

#[test]
fn an_expectation_sees_what_trace_shows_and_draws_no_random_number() {
    let project = project("seed 3");
    let luck = &project.run("trace --input tests/a.play --at 0.51s").json()[0]["actors"][0]["vars"]["luck"];
    assert_eq!(luck, &project.run("trace --seed 3 --at 31t").json()[0]["actors"][0]["vars"]["luck"]);
    passes(format!("seed 3\n0.1s expect random(0, 1) < 2\n0.51s expect hero.luck == {luck}"));
}

#[test]
fn a_failed_expectation_shows_its_values_and_its_moment() {
    let project =
        project("0s press right\n1s expect shots == 0 and hero.x + shots > 100 and count(hero) == 1");
    project.write("tests/b.play", "1s expect true");
    let outcome = project.run("test");
    assert_eq!(outcome.status, 1);
    for words in
        ["tests/a.play:2:26", "`hero.x` is 60", "`shots` is 0", "`count(hero)` is 1", "1 passed, 1 failed"]
    {
        assert!(outcome.stdout.contains(words), "{words}: {}", outcome.stdout);
    }
    assert_eq!(project.run("render --input tests/a.play --at 1s -o at.png").status, 0);
    let [written, rendered] =
        ["tests/a.line-2.png", "at.png"].map(|name| std::fs::read(project.path(name)).unwrap());
    assert!(written == rendered);
    assert_eq!(project.run("test tests/b.play").status, 0);
}

#[test]
fn a_failing_script_fails_a_test_and_so_does_finding_none() {
    let project = Project::of("[a]\nvar.n = 0\non press(space) = set(x = 1 / n)");
    assert!(project.run("test").stderr.contains("there is no `tests/*.play`"));
    assert_eq!(project.run("test").status, 1);
    project.write("tests/a.play", "1s tap space");
    let outcome = project.run("test");
    assert!(outcome.status == 1 && outcome.stdout.contains("scenes/main.txt:3"), "{outcome:?}");
}

#[test]
fn mistakes_have_a_place_and_a_hint() {
    for (play, column, words) in [
        ("1s pres right", 4, "did you mean `press`?"),
        ("1s press fier", 10, "did you mean `fire`?"),
        ("press right", 1, "needs a time"),
        ("1.5t tap a", 1, "ticks are whole"),
        ("-1s tap a", 1, "a time runs from 0"),
        ("999999s tap a", 1, "limit of a day"),
        ("1s", 1, "nothing happens"),
        ("1s click 4", 10, "two numbers"),
        ("1s mouse nan, 1", 10, "two numbers"),
        ("1s expect shot == 1", 11, "did you mean `shots`?"),
        ("1s expect luck > 0", 11, "`hero.luck`"),
        ("1s expect shots = 1", 17, "=="),
        ("seed x", 6, "whole number"),
        ("scene scenes/mian.txt", 7, "did you mean `scenes/main.txt`?"),
        ("scene ../other.txt", 7, "outside"),
        ("1s type", 4, "expected a text"),
        ("1s type \"Ann", 9, "never closed"),
        ("1s type \"\\u{d800}\"", 9, "names no character"),
        ("1s edit ctrl+q", 9, "no editing key"),
        ("version 4\n1s teleport", 9, "version 4"),
    ] {
        let project = project(play);
        let checked = project.run("check tests/a.play --format json");
        let problem: serde_json::Value = serde_json::from_str(&checked.stdout).expect(play);
        assert_eq!(
            (checked.status, &problem["line"], &problem["column"]),
            (1, &1.into(), &column.into()),
            "{problem}"
        );
        assert!(problem["help"].is_string() && checked.stdout.contains(words), "{problem}");
        assert_eq!(project.run("check").status, 1, "{play}");
        assert!(project.run("test").stdout.contains(words), "{play}");
    }
}

#[test]
fn a_recording_in_version_1_still_plays() {
    let project = project(include_str!("../formats/recording-1.play"));
    let state = &project.run("trace --input tests/a.play --at 60t").json()[0];
    assert_eq!(state["vars"], serde_json::json!({"shots": 1, "climbs": 1, "clicked": [100, 50.25]}));
    assert_eq!(state["actors"][0]["x"], 30.0);
    assert_eq!(
        state["actors"][0]["vars"],
        project.run("trace --seed 7 --at 60t").json()[0]["actors"][0]["vars"]
    );
    assert!(project.run("test").stdout.contains("60 ticks"));
}

/// What a game that notes each `e`, `p` and click has noted after these lines.
fn heard(play: &str) -> serde_json::Value {
    let scene = "[vars]\nheard = \"\"\n[stage]\non press(e) = set(heard = heard + \"e\")\n\
                 on press(p) = set(heard = heard + \"p\")\non click = set(heard = heard + mouse.x)";
    let project = Project::new(&[("scenes/main.txt", scene), ("tests/a.play", play)]);
    let at_end = |file: &str| project.run(&format!("trace --input {file} --at 9t")).json()[0]["vars"].clone();
    assert_eq!(project.run("run --headless --ticks 9 --input tests/a.play --record b.play").status, 0);
    assert_eq!(at_end("tests/a.play"), at_end("b.play"), "its recording plays otherwise");
    at_end("b.play")["heard"].clone()
}

#[test]
fn the_input_of_one_tick_keeps_its_order_in_a_file_and_in_its_recording() {
    assert_eq!(heard("1t tap p\n1t tap e"), "pe");
    assert_eq!(heard("1t click 1, 0\n1t tap p, e, p\n1t click 2, 0\n1t mouse 3, 0"), "1pep2");
    assert_eq!(heard(&"1t tap p, e\n".repeat(100)), "pe".repeat(100));
    let clicks: String = (0..20).map(|at| format!("1t click {}, 0\n", at % 10)).collect();
    assert_eq!(heard(&clicks), "0123456789".repeat(2));
}

#[test]
fn a_recording_in_version_3_still_plays_and_records_as_itself() {
    let scene = "[vars]\nword = \"\"\nway = (0, 0)\nfull = {stage.fullscreen}\n[box]\nwidget = field\nbind = word\n\
                 [stage]\non press(f4) = set(way = stick)";
    let recording = include_str!("../formats/recording-3.play");
    let project = Project::new(&[("scenes/main.txt", scene), ("tests/a.play", recording)]);
    assert_eq!(
        project.run("trace --input tests/a.play --at 9t").json()[0]["vars"],
        serde_json::json!({ "word": "令狐 # \"e\u{301}\\{x}!", "way": [0.5, -0.25], "full": true })
    );
    for _ in ["a new file", "over the last, which is known for a recording"] {
        assert_eq!(project.run("run --headless --ticks 9 --input tests/a.play --record b.play").status, 0);
        assert_eq!(std::fs::read_to_string(project.path("b.play")).unwrap(), recording);
    }
}

#[test]
fn a_game_that_quits_ends_a_run_and_stands_still_in_the_other_commands() {
    let project = Project::new(&[
        (
            "scenes/main.txt",
            "[stage]\nsize = 40, 40\n[a]\nsize = 9\nscript = right(speed=60)\non press(q) = quit",
        ),
        ("tests/a.play", "9t tap q\n1s expect a.x == 10"),
    ]);
    let run = project.run("run --headless --trace --input tests/a.play");
    assert_eq!((run.status, &run.json().pop().unwrap()["tick"]), (0, &10.into()));
    assert_eq!(project.run("trace --input tests/a.play --at 1s").json().pop(), run.json().pop());
    for arguments in
        ["test", "render --input tests/a.play --at 1s -o a.png", "render --input tests/a.play -o a.gif"]
    {
        let outcome = project.run(arguments);
        assert!(outcome.status == 0 && outcome.stderr.contains("the game has quit"), "{outcome:?}");
    }
}

#[test]
fn an_action_is_pressed_by_the_button_that_it_was_rebound_to() {
    let scene =
        "[input]\njump = space\n[vars]\nn = 0\n[stage]\nscript = rebind(jump)\non press(jump) = set(n += 1)";
    let play = "1t tap z\n3t tap jump\n5t tap space\n7t expect n == 1";
    assert_eq!(Project::new(&[("scenes/main.txt", scene), ("tests/a.play", play)]).run("test").status, 0);
}

#[test]
fn input_in_version_1_has_no_order() {
    assert_eq!(heard("version 1\n1t press p\n1t press e"), "ep");
    assert_eq!(heard("1t press p\n1t together\n1t press e"), "ep");
}

#[test]
fn a_recording_in_version_2_still_plays() {
    assert_eq!(heard(include_str!("../formats/recording-2.play")), "1pe2ep");
}

#[test]
fn lines_mean_what_they_do_in_the_scene_where_they_come_due() {
    let project = Project::new(&[
        ("scenes/main.txt", "[input]\nok = enter\n[door]\non press(ok) = go(cave.txt)"),
        ("scenes/cave.txt", "[stage]\nrate = 10\n[input]\ndig = z\n[mole]\non hold(dig) = set(y = y + 1)"),
        ("tests/a.play", "59t press ok\n2s release ok\n2s press dig\n3s release dig\n4s expect mole.y == 10"),
    ]);
    assert_eq!(project.run("check").status, 0);
    let outcome = project.run("test");
    assert!(outcome.stdout.contains("(1 expectation, 90 ticks)"), "{outcome:?}");
    project.write("tests/a.play", "1s expect mole.y == 0");
    assert!(project.run("test").stdout.contains("unknown name `mole`"));
}
