//! Uses the public API as a program does. Whatever is used here must keep compiling in every later release.

use paperstage::{
    Audio, Button, Canvas, Color, Context, Declaration, Failure, Files, Frame, Game, Input, MemoryFiles,
    Notice, Problem, Problems, Progress, Registry, Reload, Severity, Start, Step, Vec2,
};
use serde_json::{Value, json};

use crate::cases::Desk;

fn load(scene: &str, registry: Registry) -> Game {
    Game::load(MemoryFiles::new().with("main.txt", scene), "main.txt", registry).unwrap()
}

fn state(game: &mut Game, ticks: u32) -> Value {
    (0..ticks).for_each(|_| game.tick(&Input::default()));
    serde_json::from_str(&game.state_json()).unwrap()
}

/// Adds `amount` to whatever `name` means.
struct Add;

impl Step for Add {
    type State = ();

    fn start(&self, start: &mut Start<'_>) -> Result<(), Failure> {
        let name = start.text("name");
        let sum = start.get(name).unwrap_or(0.0) + start.number("amount");
        start.set(name, sum)
    }
}

/// Moves at a velocity, and ends halfway through the tick in which `x` has passed 10.
struct Slide;

impl Step for Slide {
    type State = Vec2;

    fn start(&self, start: &mut Start<'_>) -> Result<Vec2, Failure> {
        let is_usual = start.speed() == 100.0 && start.direction() == Vec2::from_angle(0.0);
        assert!(is_usual && (0.0..1.0).contains(&start.random()));
        start.lasts(2.0);
        Some(start.vector("by")).filter(|by| by.length() > 0.0).ok_or(Failure::new("no way", "give one"))
    }

    fn advance(&self, by: &mut Vec2, context: &mut Context<'_>) -> Result<Progress, Failure> {
        Ok(match context.position().x > 10.0 {
            true => Progress::STILL.finished(context.delta() / 2.0),
            false => Progress::moved(*by * context.delta()),
        })
    }
}

fn registry() -> Registry {
    let add = Declaration::command("add 加", "Adds.").text("name", "", "To what.").number("amount", "1", "");
    let mut registry = Registry::default();
    registry.step(add, Add);
    for kind in [("slide", Declaration::bounded as fn(_, _) -> _), ("drift", Declaration::endless)] {
        registry.step(kind.1(kind.0, "Slides.").vector("by", "(0, 60)", "How fast."), Slide);
    }
    registry.step(Declaration::motion("right", "Takes a built-in name.").vector("by", "(0, 6)", ""), Slide);
    registry
}

#[test]
fn a_command_reaches_vars_globals_and_keys() {
    let scene =
        "[vars]\nhp = 1\nscore = 1\n[a]\nvar.hp = 10\nscript = add(hp), 加(score, 4), add(amount=7, name=y)";
    let state = state(&mut load(scene, registry()), 0);
    assert_eq!(state["vars"], json!({"hp": 1, "score": 5}));
    assert_eq!((&state["actors"][0]["vars"]["hp"], &state["actors"][0]["y"]), (&json!(11), &json!(7.0)));
}

#[test]
fn a_step_fails_at_its_place_in_the_script() {
    for (step, message) in [
        ("add(mana)", "this step needs a var called `mana`"),
        ("add(count)", "`count` cannot change while the game runs"),
        ("add(color)", "expected a colour, found the number 1"),
        ("slide((0, 0))", "no way"),
    ] {
        let notices = load(&format!("[a]\nscript = show, {step}"), registry()).take_notices();
        let [Notice::Problem(problem)] = &notices[..] else { panic!("{step}: {notices:?}") };
        assert_eq!((problem.message(), problem.line(), problem.column()), (message, 2, 16));
    }
}

#[test]
fn each_kind_of_step_lasts_as_declared() {
    for (script, x, y) in [
        ("slide", 0.0, 120.0),
        ("slide((360, 0)), left(speed=120)", 12.0 - 355.0, 0.0),
        ("drift", 0.0, 180.0),
        ("drift(for=1s)", 0.0, 60.0),
        ("right", 0.0, 18.0),
        ("right, show", 0.0, 12.0),
    ] {
        let actor = &state(&mut load(&format!("[a]\nscript = {script}"), registry()), 180)["actors"][0];
        let off = Vec2::new(actor["x"].as_f64().unwrap() - x, actor["y"].as_f64().unwrap() - y);
        assert!(off.length() < 1e-6, "{script}: {actor}");
    }
}

#[test]
fn a_model_draws_in_its_actors_coordinates() {
    let mut registry = Registry::new();
    registry.model("sign", |canvas: &mut Canvas<'_>| {
        let at = |x: f64| Vec2::new(x, 0.0);
        let [red, green] = ["own", "shared"].map(|name| canvas.get(name).unwrap() as u8);
        canvas.rect(at(-15.0), canvas.size(), canvas.color());
        canvas.circle(at(-5.0), 3.0, Color::rgba(red, green, canvas.time() as u8, 255));
        canvas.line(&[at(2.0), at(8.0)], 4.0, canvas.color());
        canvas.polygon(&[at(10.0), Vec2::new(20.0, -9.0), Vec2::new(20.0, 9.0)], canvas.color());
    });
    let scene = "[stage]\nsize = 40, 10\n[vars]\nshared = 2\n\
        [a]\nposition = 20, 5\nsize = 4\nmodel = sign\ncolor = blue\nvar.own = 1";
    let mut game = load(scene, registry);
    state(&mut game, 180);
    let frame: &Frame = game.draw();
    let row = [0, 5, 15, 25, 35].map(|x| frame.pixels()[5 * frame.width() as usize + x]);
    assert_eq!(row, [0xff00_0000, 0xff00_00ff, 0xff01_0203, 0xff00_00ff, 0xff00_00ff]);
    assert_eq!(frame.to_rgba().len(), 40 * frame.height() as usize * 4);
}

#[test]
fn a_program_clicks_what_the_frame_shows() {
    for stage in ["", "[stage]\n"] {
        let mut game = load(
            &format!("{stage}[a]\nposition = 9, 9\nsize = 6\ncolor = red\non click = log(ow)"),
            Registry::new(),
        );
        let frame = game.draw();
        let at = frame.pixels().iter().position(|&pixel| pixel == 0xffff_0000).unwrap() as u32;
        let pixel = Vec2::new(f64::from(at % frame.width()) + 0.5, f64::from(at / frame.width()) + 0.5);
        let mut input = Input::default();
        input.point_at(game.to_stage(pixel));
        input.press(Button::all().find(|button| button.name() == "mouse.left").unwrap());
        game.tick(&input);
        assert!(matches!(&game.take_notices()[..], [Notice::Log(line)] if line == "ow"));
    }
}

#[test]
fn a_program_hears_sounds_and_keeps_saves() {
    let tune = include_bytes!("../../assets/sounds/blip.wav");
    let scene = "[stage]\ntitle = Hi\nmusic = a.wav\nmusic_fade = 2\n\
        script = if(saved(one), log(back), (sound(a.wav, 0.5, 2), save(one)))";
    let files = MemoryFiles::new().with("a.wav", tune).with("main.txt", scene);
    assert_eq!((files.list("").len(), files.read("a.wav", usize::MAX).unwrap().len()), (2, tune.len()));
    let mut game = Game::load(files.clone(), "main.txt", Registry::new()).unwrap();
    let mut later = Game::load(files, "main.txt", Registry::new()).unwrap();
    let notices = game.take_notices();
    let [Notice::Sound(sound), Notice::Saved { slot, bytes, .. }, Notice::Music { audio, fade, .. }] =
        &notices[..]
    else {
        panic!("{notices:?}")
    };
    assert_eq!((sound.volume(), sound.pitch(), *fade, game.title()), (0.5, 2.0, 2.0, Some("Hi")));
    assert_eq!(audio.as_ref().map(Audio::bytes), Some(&tune[..]));
    assert!(later.restore_save(slot, &bytes[..9]).unwrap_err()[0].message().contains("damaged"));
    later.restore_save(slot, bytes).unwrap();
}

#[test]
fn the_players_levels_multiply_the_games_volumes() {
    let scene = "[stage]\nmusic = a.wav\nmusic_volume = 0.5\nsound_level = 0.5\n\
        script = sound(a.wav, 0.5), wait(1t), set(music_level = 0.25, sound_level = 3), sound(a.wav, 2)";
    let files = MemoryFiles::new().with("a.wav", include_bytes!("../../assets/sounds/blip.wav"));
    let mut game = Game::load(files.with("main.txt", scene), "main.txt", Registry::new()).unwrap();
    for wanted in [[0.25, 0.5], [4.0, 0.125]] {
        let volume = |notice: &Notice| match notice {
            Notice::Sound(audio) | Notice::Music { audio: Some(audio), .. } => Some(audio.volume()),
            _ => None,
        };
        assert_eq!(Vec::from_iter(game.take_notices().iter().filter_map(volume)), wanted);
        game.tick(&Input::default());
    }
}

#[test]
fn a_program_reloads_restarts_and_shows_problems() {
    let desk = Desk::default();
    desk.write("main.txt", "[a]\nx = random(1000)");
    let mut game = Game::load(desk.clone(), "main.txt", Registry::new()).unwrap();
    let first = state(&mut game, 0)["actors"].take();
    game.restart();
    assert_eq!(state(&mut game, 0)["actors"], first);
    game.restart_with_seed(7);
    assert_ne!(state(&mut game, 0)["actors"], first);

    desk.write("main.txt", "[a]\nwidht = 1\nhieght = 2");
    let problems: Problems = game.reload(Reload::Restart).unwrap_err();
    let problem: &Problem = &problems[0];
    assert_eq!((problem.severity(), problem.file()), (Severity::Error, "main.txt"));
    assert_eq!(problem.help(), Some("did you mean `width`?"));
    let error: Box<dyn std::error::Error + Send + Sync> = problems.clone().into();
    assert_eq!(error.to_string(), format!("{problem}\n\n{}", problems[1]));
}

#[test]
fn a_game_and_what_it_gives_move_between_threads() {
    let mut game = load("[stage]\nrate = 30\nsize = 8, 8", Registry::new());
    let work = std::thread::spawn(move || (game.draw().clone(), game.take_notices(), registry(), game));
    let (frame, .., game) = work.join().unwrap();
    assert_eq!((frame.width(), game.rate()), (8, 30.0));
}
