//! The real window under Xvfb, driven by `xdotool` and judged by its pixels.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, ImageFormat, PropMode,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use crate::process::{Outcome, Owned, Playing, Project, eventually};

const RED: u32 = 0xff0000;
const LIME: u32 = 0x00ff00;
const BLUE: u32 = 0x0000ff;
/// The stripe along the top of the error panel.
const ALARM: u32 = 0xff6b6b;

/// A still square in the upper half of a blue stage.
fn scene(color: &str) -> String {
    format!(
        "[stage]\nsize = 400, 300\nbackground = blue\ntitle = 紙舞台\n\
        [box]\nx = 200\ny = 50\nsize = 40, 40\nshape = rect\ncolor = {color}\n"
    )
}

/// A display of the test's own.
pub struct Screen {
    connection: RustConnection,
    pub name: String,
    _server: Owned,
}

/// What a window shows.
pub struct Shot {
    size: (usize, usize),
    pixels: Vec<u32>,
}

impl Shot {
    pub fn at(&self, x: usize, y: usize) -> u32 {
        self.pixels[y * self.size.0 + x]
    }

    fn count(&self, color: u32) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel == color).count()
    }

    fn has_panel(&self) -> bool {
        self.count(ALARM) > self.size.0
    }
}

impl Screen {
    pub fn start() -> Self {
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-screen", "0", "1280x960x24", "-nolisten", "tcp"]);
        server.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut server = Owned(server.spawn().expect("Xvfb is needed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let name = format!(":{number}");
        Self { connection: x11rb::connect(Some(&name)).unwrap().0, name, _server: server }
    }

    pub fn play(&self, project: &Project, arguments: &str) -> Playing {
        Playing::start(project.command(arguments).env("DISPLAY", &self.name))
    }

    /// Runs `xdotool`, with `WINDOW` standing for the game's window.
    pub fn act(&self, words: &str) -> String {
        let words = words.replace("WINDOW", &self.window().to_string());
        let outcome = Outcome::of(Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.name));
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
        outcome.stdout
    }

    /// Waits until the window shows what is wanted.
    #[track_caller]
    pub fn shows(&self, what: &str, wanted: impl Fn(&Shot) -> bool) -> Shot {
        eventually(what, || self.shot().filter(&wanted))
    }

    /// Starts Weston, and the game in it. Weston draws no title bars, as GNOME does not, and its kiosk shell makes
    /// the window fill its own.
    pub fn play_in_weston(&self, project: &Project) -> (Owned, Playing) {
        let mut weston = Command::new("weston");
        weston.args(["--backend=x11-backend.so", "--use-pixman", "--shell=kiosk-shell.so", "--no-config"]);
        weston.args(["--socket=wayland", "--width=800", "--height=600"]).stderr(Stdio::null());
        let sockets = project.beside("");
        let weston =
            Owned(weston.env("DISPLAY", &self.name).env("XDG_RUNTIME_DIR", &sockets).spawn().unwrap());
        eventually("Weston", || project.beside("wayland").exists().then_some(()));
        let mut command = project.command("");
        (weston, Playing::start(command.env("WAYLAND_DISPLAY", "wayland").env("XDG_RUNTIME_DIR", &sockets)))
    }

    pub fn has_input_method(&self) -> bool {
        self.connection.get_selection_owner(self.atom("@server=ibus")).unwrap().reply().unwrap().owner != 0
    }

    /// Does to the active window what a window manager's own button would.
    pub fn leave_full_screen(&self) {
        let window = self.act("getactivewindow").trim().parse().unwrap();
        let request = [0, self.atom("_NET_WM_STATE_FULLSCREEN"), 0, 2, 0];
        let message = ClientMessageEvent::new(32, window, self.atom("_NET_WM_STATE"), request);
        let sent = self.connection.send_event(false, self.root(), EventMask::SUBSTRUCTURE_REDIRECT, message);
        sent.unwrap().check().unwrap();
    }

    fn atom(&self, name: &str) -> u32 {
        self.connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    fn root(&self) -> u32 {
        self.connection.setup().roots[0].root
    }

    fn window(&self) -> u32 {
        eventually("a window", || self.connection.query_tree(self.root()).ok()?.reply().ok()?.children.pop())
    }

    fn shot(&self) -> Option<Shot> {
        let window = self.window();
        let size = self.connection.get_geometry(window).ok()?.reply().ok()?;
        let image =
            self.connection.get_image(ImageFormat::Z_PIXMAP, window, 0, 0, size.width, size.height, !0);
        let bytes = image.ok()?.reply().ok()?.data;
        let pixels = bytes.as_chunks().0.iter().map(|&pixel| u32::from_le_bytes(pixel) & 0xff_ffff).collect();
        Some(Shot { size: (size.width.into(), size.height.into()), pixels })
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_saved_change_shows_in_the_window_and_so_does_an_error() {
    let screen = Screen::start();
    let project = Project::of(&scene("red"));
    let _game = screen.play(&project, "");
    assert_eq!(screen.shows("the red square", |shot| shot.count(RED) == 1600).size, (400, 300));
    assert_eq!(screen.act("getwindowname WINDOW"), "紙舞台\n");

    project.write("scenes/main.txt", scene("lime"));
    screen.shows("the green square", |shot| shot.count(LIME) == 1600 && shot.count(RED) == 0);

    project.write("scenes/main.txt", scene("red") + "widht = 3\n");
    assert_eq!(screen.shows("the errors", Shot::has_panel).count(LIME), 1600);

    project.write("scenes/main.txt", scene("red"));
    screen.shows("the scene alone", |shot| shot.count(RED) == 1600 && shot.count(BLUE) == 400 * 300 - 1600);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_game_that_starts_broken_shows_its_errors_and_then_takes_its_own_size() {
    let screen = Screen::start();
    let project = Project::of("[box]\nwidht = 3\n");
    let _game = screen.play(&project, "");
    screen.shows("the errors", Shot::has_panel);
    project.write("scenes/main.txt", scene("red").replace("400, 300", "300, 100\nzoom = 2"));
    screen.shows("the zoomed scene", |shot| shot.size == (600, 200) && shot.count(RED) == 6400);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_resized_window_keeps_the_aspect_and_is_drawn_at_its_own_resolution() {
    let screen = Screen::start();
    // Half a stage pixel is a whole pixel of the larger window.
    let project = Project::of(&scene("red").replace("40, 40", "41, 41"));
    let _game = screen.play(&project, "");
    screen.shows("the scene", |shot| shot.at(200, 50) == RED);
    screen.act("windowmove WINDOW 0 0 windowsize WINDOW 1000 600");
    let shot =
        screen.shows("the larger scene", |shot| shot.size == (1000, 600) && shot.count(RED) == 82 * 82);
    assert_eq!([99, 100, 899, 900].map(|x| shot.at(x, 300)), [0, BLUE, BLUE, 0]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn integer_scaling_leaves_margins_and_the_mouse_follows() {
    let screen = Screen::start();
    let handlers = "var.across = 0\nvar.down = 0\non click = set(across = mouse.x, down = mouse.y)\n\
        on press(space) = set(stage.integer_scaling = false)\n";
    let project = Project::of(&(scene("red").replace("title", "integer_scaling = true\ntitle") + handlers));
    let mut game = screen.play(&project, "");
    screen.shows("the scene", |shot| shot.count(RED) == 1600);
    screen.act("windowmove WINDOW 0 0 windowsize WINDOW 1101 900");
    let shot = screen.shows("twice the size", |shot| shot.size == (1101, 900) && shot.count(RED) == 6400);
    assert_eq!([149, 150, 949, 950].map(|x| shot.at(x, 400)), [0, BLUE, BLUE, 0]);
    assert_eq!([149, 150, 749, 750].map(|y| shot.at(400, y)), [0, BLUE, BLUE, 0]);
    screen.act("windowfocus --sync WINDOW mousemove 560 230 click 1");
    let clicked =
        |line: &serde_json::Value| ["across", "down"].map(|name| line["actors"][0]["vars"][name].as_f64());
    game.until(|line| clicked(line) == [Some(205.0), Some(40.0)]);
    screen.act("key space");
    screen.shows("the whole width", |shot| shot.at(0, 400) == BLUE && shot.at(1100, 400) == BLUE);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_still_scene_comes_back_after_its_window_was_hidden() {
    let screen = Screen::start();
    let project = Project::of(&scene("red"));
    let _game = screen.play(&project, "");
    screen.shows("the scene", |shot| shot.count(RED) == 1600);
    screen.act("windowunmap --sync WINDOW windowmap --sync WINDOW");
    screen.shows("the scene again", |shot| shot.count(RED) == 1600);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_window_grows_on_a_dense_screen_and_shrinks_to_fit_a_small_one() {
    let screen = Screen::start();
    let (root, settings) = (screen.root(), AtomEnum::RESOURCE_MANAGER);
    let dense = screen.connection.change_property8(
        PropMode::REPLACE,
        root,
        settings,
        AtomEnum::STRING,
        b"Xft.dpi:\t192\n",
    );
    dense.unwrap().check().unwrap();
    let project = Project::of(&scene("red"));
    let game = screen.play(&project, "");
    screen.shows("twice the pixels", |shot| shot.size == (800, 600) && shot.count(RED) == 6400);
    drop(game);

    project.write("scenes/main.txt", scene("red").replace("400, 300", "4000, 3000"));
    let _game = screen.play(&project, "");
    screen.shows("the whole stage", |shot| shot.size == (1088, 816) && shot.at(1087, 815) == BLUE);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn no_tap_or_click_is_too_short() {
    let screen = Screen::start();
    let handlers = "on press(space) = set(taps = taps + 1)\non click = set(clicks = clicks + mouse.x)\n";
    let project = Project::of(&(scene("red") + "var.taps = 0\nvar.clicks = 0\n" + handlers));
    let mut game = screen.play(&project, "");
    screen.shows("the scene", |shot| shot.count(RED) == 1600);
    screen.act("windowmove WINDOW 0 0 windowsize WINDOW 1000 600");
    screen.shows("the larger scene", |shot| shot.count(RED) == 6400);
    screen.act("windowfocus --sync WINDOW key --delay 0 space space space");
    screen.act("mousemove 510 100 click --repeat 2 --delay 1 1 mousemove 0 0");
    let counts =
        |line: &serde_json::Value| ["taps", "clicks"].map(|name| line["actors"][0]["vars"][name].as_f64());
    game.until(|line| counts(line) == [Some(3.0), Some(2.0 * 205.0)]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn f3_shows_the_meter_and_hides_it_again() {
    let screen = Screen::start();
    let project = Project::of(&scene("red"));
    let _game = screen.play(&project, "");
    screen.shows("the scene", |shot| shot.count(RED) == 1600);
    screen.act("windowfocus --sync WINDOW key F3");
    screen.shows("the meter", |shot| shot.at(398, 298) != BLUE && shot.count(RED) == 1600);
    screen.act("key F3");
    screen.shows("the scene alone", |shot| shot.count(BLUE) == 400 * 300 - 1600);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn f5_restarts_and_escape_quits() {
    let screen = Screen::start();
    let project = Project::of(&(scene("red") + "script = right(speed=1)\n"));
    let mut game = screen.play(&project, "");
    let x = |line: &serde_json::Value| line["actors"][0]["x"].as_f64().unwrap();
    game.until(|line| x(line) > 200.2);
    screen.act("windowfocus --sync WINDOW key --delay 0 F5");
    game.until(|line| x(line) < 200.1);
    screen.act("key --delay 0 Escape");
    assert_eq!(game.process.status(), Some(0));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn f1_lists_the_keys_while_the_game_plays_on() {
    let screen = Screen::start();
    let project = Project::of(&scene("red"));
    let mut game = screen.play(&project, "");
    screen.shows("the scene", |shot| shot.count(RED) == 1600);
    screen.act("windowfocus --sync WINDOW key F1");
    screen.shows("the keys", |shot| shot.at(398, 2) != BLUE);
    game.pass(5);
    screen.shows("the scene alone", |shot| shot.at(398, 2) == BLUE);
}

/// Counts taps, turns of the wheel, and where the square was clicked.
const COUNTERS: &str = "var.taps = 0\nvar.turns = 0\nvar.clicked = 0\non press(w) = set(taps = taps + 1)\n\
    on press(mouse.wheel_up) = set(turns = turns + 1)\non press(mouse.wheel_down) = set(turns = turns - 1)\n\
    on click = set(clicked = mouse.x)\n";

/// For a window at the screen's corner, with two pixels to each of the stage's.
fn takes_keys_and_the_mouse(screen: &Screen, game: &mut Playing) {
    screen.shows("the scene", |shot| shot.count(RED) == 6400);
    // Weston now and then misses that X has given it the focus. A click beside the square gives it to the game.
    screen.act("windowmove WINDOW 0 0 windowfocus --sync WINDOW mousemove 5 500 sleep 0.2 click 1 sleep 0.2");
    screen.act("mousemove 410 100 sleep 0.2 key w");
    screen.act("click 4 sleep 0.2 mousedown 1");
    let vars = game.until(|line| line["actors"][0]["vars"]["clicked"] != 0)["actors"][0]["vars"].take();
    assert_eq!(vars, serde_json::json!({ "taps": 1, "turns": 1, "clicked": 205 }));
    screen.act("mouseup 1 mousemove 5 500");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn x11_serves_whatever_else_the_environment_names() {
    let screen = Screen::start();
    let project = Project::of(&(scene("red") + COUNTERS).replace("[stage]", "[stage]\nzoom = 2"));
    // It never answers, so a game that turns to it opens no window.
    let compositor = project.beside("wayland");
    let _listener = std::os::unix::net::UnixListener::bind(&compositor).unwrap();
    for settings in [
        &[("XMODIFIERS", "@im=fcitx")][..],
        &[("WAYLAND_DISPLAY", project.beside("gone").to_str().unwrap())],
        &[("WAYLAND_DISPLAY", compositor.to_str().unwrap())],
        &[("WAYLAND_DISPLAY", compositor.to_str().unwrap()), ("XDG_CURRENT_DESKTOP", "ubuntu:GNOME")],
    ] {
        let mut command = project.command("");
        let mut game = Playing::start(command.env("DISPLAY", &screen.name).envs(settings.iter().copied()));
        takes_keys_and_the_mouse(&screen, &mut game);
    }
}

#[test]
#[ignore = "needs Weston, which `.ci/full` installs"]
fn slow_a_game_is_shown_played_and_resized_under_wayland() {
    let screen = Screen::start();
    let project = Project::of(&(scene("red") + COUNTERS));
    let (_weston, mut game) = screen.play_in_weston(&project);
    takes_keys_and_the_mouse(&screen, &mut game);
    project.write("scenes/main.txt", scene("lime"));
    screen.shows("the saved change", |shot| shot.count(LIME) == 6400);
    screen.act("key Escape");
    assert_eq!(game.process.status(), Some(0));
}
