//! Scenes, and the controls that they get.

use super::*;
use crate::engine::{Game, Registry};
use crate::source::MemoryFiles;
use crate::world::Input;

const RHAI: &str = r#"fn steer() {
    if held("right") || held( "q" ) { } // held("w")
    /* held("s") */ let help = `held("a") is ${held("e")}`;
    again();
}"#;

fn load(scene: &str) -> (Game, TouchControls) {
    let rhai = if scene.ends_with("rhai") { RHAI } else { "" };
    let files = MemoryFiles::new().with("scenes/a.txt", scene).with("scripts/a.rhai", rhai);
    let game = Game::load(files, "scenes/a.txt", Registry::new()).unwrap();
    let controls = TouchControls::new(game.world().scene.clone());
    (game, controls)
}

#[test]
fn a_scene_gets_the_controls_that_it_listens_for() {
    let ways = "left:left:left right:right:right up:up:up down:down:down";
    for (scene, wanted) in [
        ("[a]\non click = hide\non press(mouse.left) = show", ""),
        ("[input]\nunused = x\n[a]\nscript = control", ways),
        ("[a]\nscript = control(up=w, down=s)", "main:w:w main:s:s"),
        ("[stage]\ngravity = 9\n[a]\nscript = control", &format!("{ways} main:jump:space")),
        ("[stage]\ngravity = 9\n[a]\nscript = control(jump=z)", &format!("{ways} main:z:z")),
        (
            "[input]\njump = up, w, space\n休息 = p, pad.start\n[stage]\ngravity = 9\nscript = control\n\
            on press(休息) = hide",
            "left:left:left right:right:right up:up:pad.up down:down:down main:jump:space menu:休息:p",
        ),
        ("[a]\non press(左) = hide\nx = {if(held(z), 1, 2)}", "left:left:left main:z:z"),
        ("[input]\n左 = j\n[a]\non press(左) = hide", "left:left:j"),
        ("[input]\nfire = mouse.left, mouse.right\n[a]\non hold(fire) = hide", "main:fire:mouse.right"),
        ("[input]\nfire = x\n[a]\nvar.key = \"fire\"\non press({key}) = hide", "main:fire:x"),
        ("[a]\non press(確定) = hide\non press(back) = show", "main:ok:enter menu:back:escape"),
        ("[a]\nsize = 9\non click(mouse.right) = hide", "main:mouse.right:mouse.right"),
        ("[a]\nscript = steer # rhai", "right:right:right main:e:e main:q:q"),
    ] {
        let controls = load(scene).1;
        let found: Vec<_> =
            controls.list.iter().map(|it| format!("{}:{}:{:?}", it.place, it.label, it.button)).collect();
        assert_eq!(found.join(" "), wanted, "{scene}");
        let is_used = |key| controls.has_use_for(Button::named(key).unwrap());
        let expected = [wanted.contains(":z"), wanted.contains(":q"), false];
        assert_eq!([is_used("z"), is_used("q"), is_used("tab")], expected, "{scene}");
    }
}

/// Each scene has the controls that are of use at first, and those after a tap of `p`.
#[test]
fn only_the_controls_that_would_do_something_are_of_use() {
    for (scene, wanted) in [
        ("[a]\nactive = false\non press(x) = hide\n[b]\non press(p) = set(a.active = true)", ["p", "x p"]),
        ("[a]\nscript = control\n[b]\non press(p) = set(a.paused = true)", ["left right up down p", "p"]),
        (
            "[a]\nscript = control\non press(p) = activate(b)\n[b]\nactive = false\nmodal = true\non press(back) = deactivate",
            ["left right up down p", "back"],
        ),
        ("[a]\non press(x) = hide\non press(p) = destroy", ["x p", ""]),
        ("[a]\nvisible = false\non press(q) = if(visible, save)\non press(p) = show", ["p", "q p"]),
        ("[a]\nvar.n = 0\non press(q) = if(n > 0, hide, show)\non press(p) = set(n = 1)", ["q p", "q p"]),
        ("[a]\non press(x) = if(on_floor, hide)\non press(z) = if(random() > 2, hide)", ["x z", "x z"]),
        ("[a]\nscript = wait(until=press(p)), wait(until=press(x))", ["p x", "x"]),
        ("[a]\nscript = forever(wait(until=press(p)), wait(9))", ["p", "p"]),
        ("[scripts]\ntalk = wait(until=press(x))\n[a]\non press(p) = run(talk)", ["p", "x p"]),
        ("[a]\non press(p) = if(held(x), hide)", ["p x", "p x"]),
        ("[a]\nactive = {held(x)}", ["x", "x"]),
        ("[b]\nactive = false\nscript = if(held(x), hide)\n[a]\non press(p) = spawn(b)", ["p x", "p x"]),
        ("[stage]\ngravity = 9\n[a]\nbody = true\nscript = control", ["left right jump", "left right jump"]),
        ("[a]\nscript = until(press(p), steer) # rhai", ["right p e q", ""]),
    ] {
        let (mut game, controls) = load(scene);
        let of_use = |game: &mut Game| {
            let before = game.state_json();
            let uses = controls.uses_now(&mut game.parts().0.world);
            assert_eq!(game.state_json(), before);
            let used = controls.list.iter().zip(uses).filter(|(_, how)| *how != Use::Unused);
            sorted(used.map(|(control, _)| &*control.label))
        };
        let first = of_use(&mut game);
        let mut input = Input::default();
        input.press(Button::named("p").unwrap());
        game.tick(&input);
        game.tick(&Input::default());
        assert_eq!([first, of_use(&mut game)], wanted.map(|it| sorted(it.split_whitespace())), "{scene}");
    }
}

#[test]
fn single_steps_are_told_from_steering() {
    let (mut game, controls) =
        load("[a]\non press(left) = hide\non press(right) = hide\non hold(right) = show");
    assert_eq!(controls.uses_now(&mut game.parts().0.world), [Use::Pressed, Use::Held]);
}

fn sorted<'a>(labels: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut labels: Vec<String> = labels.map(str::to_owned).collect();
    labels.sort();
    labels
}
