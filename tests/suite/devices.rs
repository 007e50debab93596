//! The real keyboard and mouse, under X11 and under Wayland: layouts, short clicks, and the order of events.

use std::process::{Command, Stdio};

use crate::process::{Outcome, Owned, Playing, Project, eventually};
use crate::window::Screen;

const BLUE: u32 = 0x0000ff;
const RED: u32 = 0xff0000;

/// X11's codes for places on the keyboard, by what a US keyboard has there.
const W: u8 = 25;
const A: u8 = 38;
const ONE: u8 = 10;
const SEMICOLON: u8 = 47;
const NUMPAD_1: u8 = 87;
const HOME: u8 = 110;
const SPACE: u8 = 65;

/// Each press of one of these adds its number, from 1, to the digits of `heard`.
const BUTTONS: [&str; 9] =
    ["w", "a", "1", "semicolon", "numpad1", "home", "mouse.left", "mouse.right", "mouse.wheel_down"];

fn listening_game() -> Project {
    let mut scene = "[stage]\nsize = 400, 300\nbackground = blue\n[ear]\nvar.heard = 0\n".to_owned();
    for (button, digit) in BUTTONS.into_iter().zip(1..) {
        scene += &format!("on press({button}) = set(heard = heard * 10 + {digit})\n");
    }
    Project::of(&(scene + "on press(space) = set(heard = 0)\n"))
}

/// Does something while the game's process is stopped, so that it all falls between two polls. Gives the digits
/// of what the game then hears, once there are as many as wanted.
#[track_caller]
fn heard(screen: &Screen, game: &mut Playing, actions: &str, count: usize) -> String {
    let digits =
        |line: &serde_json::Value| line["actors"][0]["vars"]["heard"].as_f64().map(|n| n.to_string());
    screen.act(&format!("key {SPACE}"));
    game.until(|line| digits(line).is_some_and(|digits| digits == "0"));
    let signal = |name: &str| {
        let order = format!("kill -{name} {}", game.process.0.id());
        assert_eq!(Outcome::of(Command::new("sh").args(["-c", &order])).status, 0);
    };
    signal("STOP");
    screen.act(&format!("{actions} sleep 0.1"));
    signal("CONT");
    game.until(|line| digits(line).is_some_and(|digits| digits != "0" && digits.len() >= count));
    digits(&game.pass(5)).unwrap()
}

fn keys_go_by_place(screen: &Screen, game: &mut Playing) {
    let keys = format!("key {W} {A} {ONE} {SEMICOLON} {NUMPAD_1} {HOME}");
    assert_eq!(heard(screen, game, &keys, 6), "123456");
}

fn nothing_is_lost_or_out_of_order(screen: &Screen, game: &mut Playing) {
    let actions =
        format!("key {HOME} click 3 key {A} click 1 key {W} click 1 click 5 click 5 click 5 key {A}");
    assert_eq!(heard(screen, game, &actions, 10), "6827179992");
    // Long enough for the key to repeat.
    assert_eq!(heard(screen, game, &format!("keydown {W} sleep 1 keyup {W} key {A}"), 2), "12");
}

fn play_under_x11(screen: &Screen, project: &Project) -> Playing {
    let game = screen.play(project, "");
    screen.shows("the scene", |shot| shot.at(5, 5) == BLUE);
    screen.act("windowmove WINDOW 0 0 windowfocus --sync WINDOW mousemove 200 150");
    game
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn keys_go_by_place_in_any_layout() {
    let (screen, project) = (Screen::start(), listening_game());
    let mut game = play_under_x11(&screen, &project);
    // The server gives `xdotool` its own keyboard at the first key, and the layout must be set after that.
    screen.act(&format!("key {SPACE}"));
    for layout in ["ru", "fr", "us(dvorak)"] {
        let outcome = Outcome::of(Command::new("setxkbmap").arg(layout).env("DISPLAY", &screen.name));
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        keys_go_by_place(&screen, &mut game);
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn keys_clicks_and_notches_between_two_polls_all_arrive_in_order() {
    let (screen, project) = (Screen::start(), listening_game());
    nothing_is_lost_or_out_of_order(&screen, &mut play_under_x11(&screen, &project));
}

/// A game on the desktop of a Weston that has this keyboard layout. The mouse is in the middle, where a window
/// of half the desktop's size always is.
fn play_under_wayland(screen: &Screen, project: &Project, layout: &str) -> (Playing, Owned) {
    let (settings, sockets) = (project.beside("weston.ini"), project.beside(""));
    let shell =
        "[shell]\npanel-position=none\nstartup-animation=none\nclose-animation=none\n[input-method]\npath=";
    std::fs::write(&settings, format!("{shell}\n[keyboard]\nkeymap_layout={layout}\n")).unwrap();
    // Weston takes the layout of the X server that it runs in, if that has one.
    assert_eq!(Outcome::of(Command::new("setxkbmap").arg(layout).env("DISPLAY", &screen.name)).status, 0);
    let mut weston = Command::new("weston");
    weston.args([
        "--backend=x11-backend.so",
        "--use-pixman",
        "--socket=wayland",
        "--width=600",
        "--height=450",
    ]);
    weston.arg(format!("--config={}", settings.display())).stderr(Stdio::null());
    let weston = Owned(weston.env("DISPLAY", &screen.name).env("XDG_RUNTIME_DIR", &sockets).spawn().unwrap());
    eventually("Weston", || project.beside("wayland").exists().then_some(()));
    screen.act("windowmove WINDOW 0 0 mousemove 300 225");
    let mut command = project.command("");
    let game = Playing::start(command.env("WAYLAND_DISPLAY", "wayland").env("XDG_RUNTIME_DIR", &sockets));
    screen.shows("the scene", |shot| shot.at(280, 205) == BLUE);
    // Weston now and then misses that X has given it the focus, until a click.
    screen.act("windowfocus --sync WINDOW sleep 0.2 click 1 sleep 0.2");
    (game, weston)
}

#[test]
#[ignore = "needs Weston, which `.ci/full` installs"]
fn slow_keys_go_by_place_and_nothing_is_lost_under_wayland() {
    for layout in ["ru", "fr"] {
        let (screen, project) = (Screen::start(), listening_game());
        let (mut game, _weston) = play_under_wayland(&screen, &project, layout);
        keys_go_by_place(&screen, &mut game);
        nothing_is_lost_or_out_of_order(&screen, &mut game);
    }
}

#[test]
#[ignore = "needs Weston, which `.ci/full` installs"]
fn slow_a_window_that_has_changed_its_size_can_be_maximised_under_wayland() {
    let (screen, project) = (Screen::start(), listening_game());
    let listening = std::fs::read_to_string(project.path("scenes/main.txt")).unwrap();
    project.write("scenes/b.txt", listening.replace("blue", "red"));
    project
        .write("scenes/main.txt", "[stage]\nsize = 360, 280\nbackground = blue\non press(space) = go(b.txt)");
    let (mut game, _weston) = play_under_wayland(&screen, &project, "us");
    screen.act(&format!("key {SPACE}"));
    screen.shows("the second scene", |shot| shot.at(280, 205) == RED);
    screen.act("sleep 0.2 key super+shift+m");
    screen.shows("the whole desktop", |shot| shot.at(0, 0) == RED && shot.at(599, 449) == RED);
    keys_go_by_place(&screen, &mut game);
    screen.act("key Escape");
    assert_eq!(game.process.status(), Some(0));
}
