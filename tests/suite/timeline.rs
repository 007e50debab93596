//! Moving through time: replays without a window, and recordings, the timeline and trails in the real one.

use serde_json::Value;

use crate::play::GAME;
use crate::process::{Playing, Project};

/// The colours of a path so far, and of one from before a save.
const PAST: u32 = 0xffc400;

fn jumper(gravity: u32) -> String {
    format!(
        "[stage]\nsize = 400, 300\nbackground = blue\ngravity = {gravity}\n\
        [floor]\nx = 200\ny = 295\nsize = 4000, 10\nshape = rect\ncolor = lime\nsolid = true\n\
        [hero]\nx = 30\ny = 280\nsize = 20, 20\nshape = rect\ncolor = red\nbody = true\n\
        on press(space) = set(velocity.y = -300), right(100, for=1s)\n"
    )
}

/// The state that a fresh run of the files has at the tick of another state.
fn fresh(project: &Project, input: &str, state: &Value) -> Value {
    project.run(&format!("trace --input {input} --at {}t", state["tick"])).json().remove(0)
}

#[test]
fn a_save_replays_the_input_under_the_new_files() {
    let project =
        Project::new(&[("scenes/main.txt", GAME), ("a.play", "seed 5\n2t press right\n12t release right")]);
    let mut game = Playing::start(&mut project.command("--headless --reload replay --input a.play"));
    let before = game.until(|state| state["tick"] == 20);
    assert_eq!(before["actors"][0]["x"], 10.0);
    project.write("scenes/main.txt", GAME.replace("x + 1)", "x + 7)"));
    assert_eq!(game.reload(), "applied");
    let after = game.state();
    assert!(after["tick"].as_u64() > Some(20) && after["actors"][0]["x"] == 70.0, "{after}");
    assert_eq!(after, fresh(&project, "a.play", &after));
}

#[test]
fn a_newer_save_cancels_a_replay() {
    let project = Project::of("[a]\nscript = right");
    let mut game = Playing::start(&mut project.command("--headless --reload replay"));
    game.until(|state| state["tick"] == 90);
    project
        .write("scenes/main.txt", "[a]\ncount = 7\nvar.n = 0\non every(1t) = repeat(200000, set(n = n + 1))");
    assert_eq!(game.reload(), "applied");
    project.write("scenes/main.txt", "[a]\nscript = down");
    // No state comes between the two: the slow replay never got to the present.
    assert_eq!(game.until(|_| true)["reload"], "applied");
    let state = game.state();
    assert_eq!(state, project.run(&format!("trace --at {}t", state["tick"])).json()[0]);
}

#[test]
fn render_draws_the_trails_that_are_asked_for() {
    let project = Project::of(&(jumper(600) + "[moth]\nx = 300\ny = 100\nradius = 3\nscript = circle(20)"));
    project.write("a.play", "0.2s tap space");
    let marked = |flag: &str| {
        assert_eq!(project.run(&format!("render --input a.play --at 2s -o a.png {flag}")).status, 0);
        let picture = image::open(project.path("a.png")).unwrap().into_rgb8();
        let path = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == PAST.to_be_bytes()[1..]);
        path.fold([false; 2], |[hero, moth], (x, y, _)| [hero || x < 200 && y < 215, moth || x > 200])
    };
    assert_eq!(["", "--trails", "--trails=hero"].map(marked), [[false, false], [true, true], [true, false]]);
    assert!(project.run("render -o a.png --trails=heor").stderr.contains("did you mean `hero`?"));
}

#[cfg(target_os = "linux")]
mod in_the_window {
    use super::*;
    use crate::window::{Screen, Shot};

    const OLD: u32 = 0xff78c8;
    const TO_COME: u32 = 0x40e0ff;

    fn tick(state: &Value) -> u64 {
        state["tick"].as_u64().unwrap()
    }

    fn start(screen: &Screen, project: &Project, arguments: &str) -> Playing {
        let mut game = screen.play(project, arguments);
        game.state();
        screen.act("windowmove WINDOW 0 0 windowfocus --sync WINDOW");
        game
    }

    /// Pauses by stepping back, and gives the state that this has led to.
    fn step_back(screen: &Screen, game: &mut Playing) -> Value {
        let last = std::cell::Cell::new(tick(&game.state()));
        screen.act("key F7");
        game.until(|state| tick(state) < last.replace(tick(state)))
    }

    /// The topmost row that has a colour, below the bar.
    fn top(shot: &Shot, color: u32) -> Option<usize> {
        (90..300).find(|&y| (0..400).any(|x| shot.at(x, y) == color))
    }

    #[test]
    #[ignore = "needs Xvfb and xdotool"]
    fn real_key_presses_replay_to_the_same_state_and_pixels() {
        let screen = Screen::start();
        let project = Project::of(&format!("{GAME}rotation = {{luck * 90}}\n"));
        let mut game = start(&screen, &project, "--record a.play");
        screen.act("keydown Right sleep 0.2 key space key Up keyup Right mousemove 70 30 click 1");
        let live = game.until(|state| state["vars"]["clicked"][0] == 70);
        assert!(live["vars"]["shots"] == 1 && live["vars"]["climbs"] == 1 && live["actors"][0]["x"] != 0.0);
        game.until(|state| tick(state) > tick(&live) + 30);
        // Killed, with no chance to tidy up.
        drop(game);
        assert_eq!(live, fresh(&project, "a.play", &live));

        let mut again = start(&screen, &project, "--input a.play");
        assert_eq!(again.until(|state| tick(state) == tick(&live)), live);
        // The renderer has a thread for each core that it may use.
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let cores = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap().trim();
        let pictures = [cores.split([',', '-']).next().unwrap(), cores].map(|cores| {
            let render =
                project.command(&format!("render --input a.play --at {}t --scale 6 -o a.png", tick(&live)));
            let mut pinned = std::process::Command::new("taskset");
            pinned.args(["-c", cores]).arg(render.get_program()).args(render.get_args());
            assert!(pinned.current_dir(project.path("")).output().unwrap().status.success());
            std::fs::read(project.path("a.png")).unwrap()
        });
        assert!(pictures[0] == pictures[1]);
    }

    #[test]
    #[ignore = "needs Xvfb and xdotool"]
    fn keys_and_the_mouse_move_along_the_timeline() {
        let screen = Screen::start();
        let project = Project::of(&(jumper(600) + "on press(f7) = destroy\n[moth]\nscript = wander"));
        let mut game = start(&screen, &project, "");
        let early = game.until(|state| tick(state) == 80);
        let paused = tick(&step_back(&screen, &mut game));
        for (action, moment) in
            [("key F8", paused + 1), ("key F8", paused + 2), ("key shift+F7", paused - 58), ("key Home", 0)]
        {
            screen.act(action);
            game.until(|state| tick(state) == moment);
        }
        screen.shows("the bar", |shot| shot.at(200, 2) != 0x0000ff);
        screen.act("mousemove 20 12 mousedown 1 sleep 0.1 mousemove 200 200 sleep 0.1 mouseup 1");
        let middle = tick(&game.until(|state| tick(state).abs_diff(paused / 2 + 1) <= 1));
        screen.act("key F6");
        assert_eq!(tick(&game.state()), middle + 1);
        screen.shows("no bar", |shot| shot.at(200, 2) == 0x0000ff);
        assert!(middle > 80 || game.until(|state| tick(state) == 80) == early);
    }

    #[test]
    #[ignore = "needs Xvfb and xdotool"]
    fn playing_on_from_the_past_starts_a_new_history_under_the_newest_files() {
        let screen = Screen::start();
        let project = Project::of(GAME);
        let mut game = start(&screen, &project, "--record a.play");
        screen.act("key space");
        game.until(|state| state["vars"]["shots"] == 1);
        project.write("scenes/main.txt", GAME.replace("climbs + 1", "climbs + 5"));
        game.reload();
        step_back(&screen, &mut game);
        screen.act("key Home");
        game.until(|state| tick(state) == 0);
        screen.act("key F6 sleep 0.2 key Up");
        let state = game.until(|state| state["vars"]["climbs"] != 0);
        assert!(state["vars"]["shots"] == 0 && state["vars"]["climbs"] == 5, "{state}");
        screen.act("key Escape");
        assert_eq!(game.process.status(), Some(0));
        assert_eq!(state, fresh(&project, "a.play", &state));
    }

    #[test]
    #[ignore = "needs Xvfb and xdotool"]
    fn a_save_during_a_pause_draws_the_new_arc_over_the_old() {
        let screen = Screen::start();
        for keys in ["sleep 0", "key F2"] {
            let project = Project::of(&jumper(600));
            let mut game = start(&screen, &project, "");
            screen.act(&format!("{keys} key space"));
            game.until(|state| state["actors"][1]["x"].as_f64() > Some(129.9));
            step_back(&screen, &mut game);
            screen.act("mousemove 130 280 click 1");
            // The jump is 300² / (2 × gravity) high.
            let is_near =
                |row: Option<usize>, height: usize| row.is_some_and(|row| row.abs_diff(280 - height) < 10);
            screen.shows("the path", |shot| is_near(top(shot, PAST), 75) && top(shot, OLD).is_none());
            screen.act("sleep 0.5 click 1");
            screen.shows("no path", |shot| top(shot, PAST).is_none());

            project.write("scenes/main.txt", jumper(300));
            screen.shows("both arcs", |shot| is_near(top(shot, PAST), 150) && is_near(top(shot, OLD), 75));
        }
    }

    #[test]
    #[ignore = "needs Xvfb and xdotool"]
    fn a_tower_falls_anew_over_its_old_fall_when_its_friction_is_changed() {
        let tower = |friction: f64| {
            format!(
                "[stage]\nsize = 400, 300\ngravity = 600\n[floor]\ny = 295\nsize = 4000, 10\nsolid = true\n\
                [crate]\ncount = 4\nposition = 40, 280 - index * 20\nsize = 20\ncolor = red\nbody = rigid\n\
                friction = {friction}\non press(space) = push(index * 60, 0)\n"
            )
        };
        let (screen, project) = (Screen::start(), Project::of(&tower(0.9)));
        let mut game = start(&screen, &project, "");
        screen.act("key space");
        game.until(|state| state["actors"][4]["y"].as_f64() > Some(270.0));
        step_back(&screen, &mut game);
        project.write("scenes/main.txt", tower(0.001));
        // The crates now slide on, to the stage's edge.
        let furthest = |shot: &Shot, color| (0..400).rfind(|&x| (200..300).any(|y| shot.at(x, y) == color));
        screen.shows("both falls", |shot| {
            let new = furthest(shot, PAST).max(furthest(shot, TO_COME));
            furthest(shot, OLD).is_some_and(|x| (80..300).contains(&x)) && new > Some(380)
        });
    }
}
