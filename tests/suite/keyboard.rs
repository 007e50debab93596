//! Typing, input methods, full screen and the window's own keys, in the real window under Xvfb.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::process::{Outcome, Owned, Playing, Project, eventually};
use crate::window::Screen;

/// F4 opens a form with one field, and Enter closes it. `heard` has the keys that the game has got as buttons.
const FORM: &str = "\
[vars]
hero_name = \"\"
heard = \"\"
is_open = false
[stage]
size = 400, 300
on press(f4) = activate(form), wait(5t), set(is_open = true)
on press(n) = set(heard = heard + \"n\")
on press(i) = set(heard = heard + \"i\")
on press(space) = set(heard = heard + \"_\")
[hero]
script = control
[form]
active = false
position = 200, 100
on press(enter) = deactivate + with(stage, run(wait(5t), set(is_open = false)))
[form.box]
widget = field
bind = hero_name
width = 300
";

/// Waits until a global has a value.
fn until(game: &mut Playing, var: &str, wanted: impl Into<Value>) -> Value {
    let wanted = wanted.into();
    game.until(|line| line["vars"][var] == wanted)
}

fn open_form(screen: &Screen, game: &mut Playing) {
    screen.act("key F4");
    until(game, "is_open", true);
}

/// A program on the test's own display, which keeps its files in the project's folder and joins no session.
fn tool(screen: &Screen, project: &Project, words: &str) -> Command {
    let mut words = words.split(' ');
    let mut command = Command::new(words.next().unwrap());
    command.args(words).stderr(Stdio::null());
    in_session(&mut command, screen, project);
    command
}

fn in_session(command: &mut Command, screen: &Screen, project: &Project) {
    command.env("DISPLAY", &screen.name).env("LC_ALL", "C.UTF-8").env("GSETTINGS_BACKEND", "memory");
    command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", project.beside("no-bus").display()));
    for name in ["HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"] {
        command.env(name, project.beside(""));
    }
    command.env_remove("WAYLAND_DISPLAY").env_remove("IBUS_ADDRESS");
}

fn play(screen: &Screen, project: &Project, arguments: &str) -> Playing {
    let mut command = project.command(arguments);
    in_session(&mut command, screen, project);
    let mut game = Playing::start(command.env("XMODIFIERS", "@im=ibus"));
    game.state();
    game
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_field_takes_typing_editing_and_the_clipboard_and_its_recording_replays() {
    let (screen, project) = (Screen::start(), Project::of(FORM));
    let mut game = play(&screen, &project, "--record typed.play");
    screen.act("windowfocus --sync WINDOW");
    open_form(&screen, &mut game);
    screen.act("key --delay 0 W a n d x BackSpace space quotedbl Home Delete l End backslash");
    until(&mut game, "hero_name", "land \"\\");

    screen.act("key --delay 0 shift+Left shift+Left");
    game.pass(10);
    screen.act("key ctrl+x");
    until(&mut game, "hero_name", "land ");
    assert_eq!(Outcome::of(&mut tool(&screen, &project, "xclip -o -selection clipboard")).stdout, "\"\\");

    let mut owner = tool(&screen, &project, "xclip -quiet -selection clipboard");
    let mut owner = Owned(owner.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap());
    owner.0.stdin.take().unwrap().write_all("令狐\n沖𠮷\n".as_bytes()).unwrap();
    eventually("xclip", || {
        Outcome::of(&mut tool(&screen, &project, "xclip -o -selection clipboard"))
            .stdout
            .contains('令')
            .then_some(())
    });
    screen.act("key --delay 0 Escape ctrl+a ctrl+v");
    until(&mut game, "hero_name", "令狐 沖𠮷");

    // A key that is held repeats.
    screen.act("keydown BackSpace");
    until(&mut game, "hero_name", "");
    screen.act("keyup BackSpace key --delay 0 o k Return");
    let last = until(&mut game, "is_open", false);
    assert_eq!(last["vars"], json!({ "hero_name": "ok", "heard": "", "is_open": false }));
    assert_eq!((&last["actors"][0]["x"], &last["actors"][0]["y"]), (&json!(0.0), &json!(0.0)));
    game.pass(3);
    screen.act("key Escape");
    assert_eq!(game.process.status(), Some(0));
    assert_eq!(project.run(&format!("trace --input typed.play --at {}t", last["tick"])).json(), [last]);
}

#[test]
#[ignore = "needs Xvfb, xdotool, IBus and its Pinyin"]
fn an_input_method_types_a_chinese_name_and_takes_no_key_outside_a_field() {
    let (screen, project) = (Screen::start(), Project::of(FORM));
    let daemon = "ibus-daemon --xim --panel=disable --emoji-extension=disable";
    let daemon = Owned(tool(&screen, &project, daemon).stdout(Stdio::null()).spawn().unwrap());
    eventually("Pinyin", || {
        Outcome::of(&mut tool(&screen, &project, "ibus engine libpinyin"));
        (Outcome::of(&mut tool(&screen, &project, "ibus engine")).stdout.trim() == "libpinyin").then_some(())
    });
    eventually("its X server", || screen.has_input_method().then_some(()));
    let mut game = play(&screen, &project, "");
    screen.act("windowfocus --sync WINDOW key n i space");
    until(&mut game, "heard", "ni_");

    open_form(&screen, &mut game);
    // Backspace belongs to the input method while it composes, and to the field afterwards.
    screen.act("type zhongguorenx");
    screen.act("key BackSpace space");
    until(&mut game, "hero_name", "中国人");
    screen.act("key ctrl+a BackSpace");
    until(&mut game, "hero_name", "");
    screen.act("type zhugeliang");
    screen.act("key space");
    until(&mut game, "hero_name", "诸葛亮");

    // One commit of 42 bytes. Then Enter, which first only ends a composition.
    screen.act("key ctrl+a");
    screen.act(&format!("type {}", "zhonghuarenmingongheguo".repeat(2)));
    screen.act("key space n i Return");
    let line = until(&mut game, "hero_name", "中华人民共和国".repeat(2) + "ni");
    assert_eq!((&line["vars"]["heard"], &line["actors"][0]["x"]), (&json!("ni_"), &json!(0.0)));
    assert_eq!(game.pass(10)["vars"]["is_open"], true);
    screen.act("key Return");
    until(&mut game, "is_open", false);
    screen.act("key n i space");
    until(&mut game, "heard", "ni_ni_");

    // The game outlives the input method, and types on without it.
    open_form(&screen, &mut game);
    drop(daemon);
    eventually("its end", || (!screen.has_input_method()).then_some(()));
    game.pass(10);
    screen.act("key ctrl+a n i");
    until(&mut game, "hero_name", "ni");
}

#[test]
#[ignore = "needs Xvfb, xdotool and Openbox"]
fn full_screen_goes_on_and_off_and_is_kept() {
    let scene = "[vars]\nfull = {stage.fullscreen}\nenters = 0\n[stage]\nsize = 400, 300\ntitle = Full\n\
        on press(f) = set(fullscreen = not stage.fullscreen)\non press(enter) = set(enters = enters + 1)\n\
        on press(q) = quit";
    let (screen, project) = (Screen::start(), Project::of(scene));
    let _manager = Owned(tool(&screen, &project, "openbox").stdout(Stdio::null()).spawn().unwrap());
    eventually("Openbox", || {
        (Outcome::of(&mut tool(&screen, &project, "xdotool get_desktop")).status == 0).then_some(())
    });
    let becomes = |game: &mut Playing, is_full: bool| {
        let size = if is_full { "1280x960" } else { "400x300" };
        let ask = || Outcome::of(&mut tool(&screen, &project, "xdotool getactivewindow getwindowgeometry"));
        eventually(size, || ask().stdout.contains(size).then_some(()));
        until(game, "full", is_full)
    };
    let mut game = play(&screen, &project, "");
    becomes(&mut game, false);
    for (key, is_full) in [("F11", true), ("F11", false), ("alt+Return", true), ("f", false), ("f", true)] {
        screen.act(&format!("key {key}"));
        assert_eq!(becomes(&mut game, is_full)["vars"]["enters"], 0);
    }
    screen.act("key q");
    assert_eq!(game.process.status(), Some(0));

    let mut game = play(&screen, &project, "");
    becomes(&mut game, true);
    screen.leave_full_screen();
    becomes(&mut game, false);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_game_that_listens_for_escape_or_f11_gets_it() {
    let scene = "[vars]\nheard = \"\"\nfull = {stage.fullscreen}\n[stage]\n\
        on press(back) = set(heard = heard + \"b\")\non press(f11) = set(heard = heard + \"f\")";
    let (screen, project) = (Screen::start(), Project::of(scene));
    let mut game = play(&screen, &project, "");
    game.pass(3);
    screen.act("windowfocus --sync WINDOW key Escape F11 Escape");
    assert_eq!(until(&mut game, "heard", "bfb")["vars"]["full"], false);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_game_with_no_field_hears_characters_and_keys_alike() {
    let scene = "[vars]\nheard = \"\"\npresses = 0\n[stage]\non type = set(heard = heard + typed)\n\
        on press(w) = set(presses = presses + 1)";
    let (screen, project) = (Screen::start(), Project::of(scene));
    let mut game = play(&screen, &project, "");
    game.pass(3);
    screen.act("windowfocus --sync WINDOW key W o w exclam");
    assert_eq!(until(&mut game, "heard", "Wow!")["vars"]["presses"], 2);
}

#[test]
#[ignore = "needs Weston, which `.ci/full` installs"]
fn slow_a_field_is_typed_into_under_wayland() {
    let (screen, project) = (Screen::start(), Project::of(FORM));
    let (_weston, mut game) = screen.play_in_weston(&project);
    game.pass(30);
    screen.act("windowmove WINDOW 0 0 windowfocus --sync WINDOW mousemove 5 500 sleep 0.2 click 1 sleep 0.2");
    open_form(&screen, &mut game);
    screen.act("key --delay 0 W a n d x BackSpace space Home Delete l");
    until(&mut game, "hero_name", "land ");
    screen.act("key End keydown BackSpace");
    until(&mut game, "hero_name", "");
    screen.act("keyup BackSpace key o k ctrl+a sleep 0.3 key ctrl+c End ctrl+v Return");
    assert_eq!(
        until(&mut game, "is_open", false)["vars"],
        json!({ "hero_name": "okok", "heard": "", "is_open": false })
    );
}
