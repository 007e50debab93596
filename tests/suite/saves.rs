//! A player's saves against the author's next version.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use paperstage::{Button, Game, Input, MemoryFiles, Notice, Registry};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::process::{Outcome, Project};

/// Plays a few ticks with saves, and gives the last state and what was said.
fn play(project: &Project, path: &str) -> (Value, String) {
    let mut command = project.command(&format!("run {path} --headless --trace --ticks 8"));
    let outcome = Outcome::of(command.env("PAPERSTAGE_DATA_DIR", project.beside("data")));
    (outcome.json().pop().unwrap(), outcome.stderr)
}

/// The files in a folder, but for the hidden ones.
fn files_in(folder: &Path) -> BTreeMap<String, String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let read = |name: String| (name.clone(), fs::read_to_string(folder.join(name)).unwrap_or_default());
    names.filter(|name| !name.starts_with('.')).map(read).collect()
}

fn rename(project: &Project, from: &str, to: &str) {
    fs::rename(project.path(&format!("scenes/{from}.txt")), project.path(&format!("scenes/{to}.txt")))
        .unwrap();
    let main = fs::read_to_string(project.path("scenes/main.txt")).unwrap();
    project.write("scenes/main.txt", main.replace(&format!("go({from})"), &format!("go({to})")));
}

fn append(project: &Project, path: &str, text: &str) {
    project.write(path, fs::read_to_string(project.path(path)).unwrap() + text);
}

fn with_traveller() -> Project {
    Project::new(&[
        ("scenes/main.txt", "[stage]\ntitle = H\n[m]\nscript = if(saved(), load, go(one))\n"),
        (
            "scenes/one.txt",
            "[hero]\npersistent = game\nvar.hp = 3\n[k]\nscript = set(hero.hp = 9), go(two)\n",
        ),
        ("scenes/two.txt", "[k]\nscript = wait(2t), save\n"),
    ])
}

fn with_gold() -> Project {
    Project::new(&[
        (
            "scenes/main.txt",
            "[stage]\ntitle = Lost\n[vars]\ngold = 0\n[m]\nscript = load, wait(2t), go(cave)\n",
        ),
        ("scenes/cave.txt", "[vars]\ngold = 0\n[k]\nscript = set(gold = gold + 50), save\n"),
    ])
}

#[test]
fn a_traveller_whose_home_is_gone_is_named_and_its_save_is_kept_through_later_runs() {
    let project = with_traveller();
    play(&project, ".");
    let old = files_in(&project.beside("data/h"))["save.json"].clone();
    rename(&project, "one", "first");
    let said = play(&project, ".").1;
    assert!(said.contains("`hero` in `scenes/one.txt`") && said.contains("h/save.json~kept-1"), "{said}");
    assert_eq!(play(&project, ".").1, "");
    let files = files_in(&project.beside("data/h"));
    assert!(files.len() == 2 && files["save.json~kept-1"] == old && files["save.json"] != old, "{files:?}");
}

#[test]
fn a_traveller_follows_its_renamed_home() {
    let project = with_traveller();
    play(&project, ".");
    rename(&project, "one", "first");
    append(&project, "scenes/first.txt", "[舞台]\n原檔名 = zero, one\n");
    let (state, said) = play(&project, ".");
    assert_eq!((&state["actors"][1]["vars"], &*said), (&json!({ "hp": 9 }), ""));
}

#[test]
fn a_save_in_a_scene_that_is_gone_or_broken_is_named_and_kept() {
    let project = with_gold();
    assert_eq!([(); 3].map(|()| play(&project, ".").0["vars"]["gold"].take()), [50, 100, 150]);
    let first = files_in(&project.beside("data/lost"))["save.json"].clone();
    rename(&project, "cave", "mine");
    let said = play(&project, ".").1;
    assert!(said.contains("cannot be loaded: it was made in `scenes/cave.txt`"), "{said}");
    assert!(said.contains("lost/save.json~kept-1"), "{said}");

    let second = files_in(&project.beside("data/lost"))["save.json"].clone();
    append(&project, "scenes/mine.txt", "widht = 1\n");
    for _ in 0..2 {
        assert!(play(&project, ".").1.contains("`scenes/mine.txt`, and that scene has errors"));
    }
    let files = files_in(&project.beside("data/lost"));
    assert_eq!(files.into_values().collect::<Vec<_>>(), [second.clone(), first, second]);
}

#[test]
fn a_save_follows_a_scene_into_another_folder_syntax_or_letter_case() {
    let toml = "[vars]\ngold = 0\n[k]\nscript = \"set(gold = gold + 50)\"\n";
    let ini = "[vars]\ngold = 0\n[k]\nscript = set(gold = gold + 50)\n";
    for (path, text) in [
        ("scenes/deep/mine.toml", format!("{toml}[stage]\nrenamed_from = [\"cave.txt\"]\n")),
        ("scenes/cave.toml", toml.to_owned()),
        ("scenes/Cave.txt", ini.to_owned()),
    ] {
        let project = with_gold();
        play(&project, ".");
        fs::remove_file(project.path("scenes/cave.txt")).unwrap();
        project.write(path, text);
        let state = play(&project, ".").0;
        assert_eq!(json!([state["scene"], state["vars"]["gold"]]), json!([path, 100]));
        assert_eq!(files_in(&project.beside("data/lost")).len(), 1);
    }
}

#[test]
fn a_var_that_is_no_longer_declared_is_said_once() {
    let main = |var| {
        format!(
            "[vars]\n{var} = 0\n[stage]\ntitle = v\nscript = load, wait(1t), set({var} = {var} + 1), save\n"
        )
    };
    let project = Project::of(&main("gold"));
    play(&project, ".");
    project.write("scenes/main.txt", main("coins"));
    assert!(play(&project, ".").1.contains("the var `gold`"));
    let (state, said) = play(&project, ".");
    assert_eq!((&state["vars"], &*said), (&json!({ "coins": 2, "gold": 1 }), ""));
    assert_eq!(files_in(&project.beside("data/v")).len(), 2);
}

fn counter(stage: &str) -> String {
    format!("[vars]\ngold = 0\n[stage]\n{stage}\nscript = load, wait(2t), set(gold = gold + 1), save\n")
}

fn gold_of_pack(project: &Project, name: &str) -> Value {
    assert_eq!(project.run(&format!("pack -o {name}")).status, 0);
    play(project, name).0["vars"]["gold"].take()
}

#[test]
fn a_game_has_one_save_folder_whatever_its_pack_is_called() {
    for stage in ["title = Quest - gold {gold}", "title = {gold}", "save_name = quest", ""] {
        let project = Project::of(&counter(stage));
        assert_eq!(["v1.zip", "v2.zip"].map(|name| gold_of_pack(&project, name)), [1, 2], "{stage}");
        assert_eq!(files_in(&project.beside("data")).len(), 1, "{stage}");
    }
}

#[test]
fn saves_under_a_games_earlier_names_are_found() {
    // Version 0.1.0 kept this game's saves under the name of its pack.
    let project = Project::of(&counter("title = Quest - gold {gold}"));
    let old = r#"{"version":1,"scene":"scenes/main.txt","vars":{"gold":7},"guests":[],"travellers":{},"scenes":{}}"#;
    fs::create_dir_all(project.beside("data/v1 packed")).unwrap();
    fs::write(project.beside("data/v1 packed/save.json"), old).unwrap();
    assert_eq!(["v1.zip", "v2.zip"].map(|name| gold_of_pack(&project, name)), [8, 9]);
    assert_eq!(files_in(&project.beside("data/v1 packed"))["save.json"], old);

    let project = Project::new(&[]);
    let gold =
        ["", "title = One", "title = One\nsave_name = saga", "title = Two\nsave_name = saga"].map(|stage| {
            project.write("scenes/main.txt", counter(stage));
            play(&project, ".").0["vars"]["gold"].take()
        });
    assert_eq!(gold, [1, 2, 3, 4]);
}

/// A program that keeps each `Notice::Saved` under its slot, and knows nothing else of saves.
#[derive(Default)]
struct Program {
    stored: BTreeMap<String, Vec<u8>>,
}

impl Program {
    /// Starts a game and taps keys, one a tick. Gives the last state and the problems.
    fn run(&mut self, files: MemoryFiles, keys: &str) -> (Value, String) {
        let (mut game, mut said) =
            (Game::load(files, "scenes/main.txt", Registry::new()).unwrap(), String::new());
        game.take_notices();
        self.stored.iter().for_each(|(slot, bytes)| _ = game.restore_save(slot, bytes));
        for key in keys.split(' ') {
            let (mut input, button) = (Input::default(), Button::named(key).unwrap());
            input.press(button);
            input.release(button);
            game.tick(&input);
        }
        for notice in game.take_notices() {
            match notice {
                Notice::Saved { slot, bytes, .. } => _ = self.stored.insert(slot.to_string(), bytes.to_vec()),
                Notice::Problem(problem) => said += &format!("{}\n", problem.message()),
                _ => {}
            }
        }
        (serde_json::from_str(&game.state_json()).unwrap(), said)
    }
}

#[test]
fn a_program_gets_back_a_save_that_it_could_not_restore() {
    let mut program = Program { stored: [(String::new(), b"{\"version\":9}".to_vec())].into() };
    for _ in 0..2 {
        program.run(MemoryFiles::new().with("scenes/main.txt", "[stage]\non press(s) = save"), "s");
    }
    assert_eq!(program.stored.len(), 2);
    assert_eq!(program.stored.values().last().unwrap(), b"{\"version\":9}");
}

/// What the author's next version does to a name.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Edit {
    Keep,
    Rename,
    Remove,
}

const NAMES: [&str; 10] = ["home", "room", "cave", "hero", "hp", "chest", "open", "bat", "mood", "gold"];

/// A game of three scenes after its title, with each of [`NAMES`] edited. With `declares`, a renamed scene says so.
///
/// `n` plays a scene and goes to the next, `r` goes back to the room, `s` saves and `l` loads.
fn version(edits: [Edit; 10], declares: bool) -> MemoryFiles {
    let names: [Option<String>; 10] = std::array::from_fn(|at| match edits[at] {
        Edit::Keep => Some(NAMES[at].to_owned()),
        Edit::Rename => Some(format!("new_{}", NAMES[at])),
        Edit::Remove => None,
    });
    let [home, room, cave, hero, hp, chest, open, bat, mood, gold] = &names;
    let actor = |name: &Option<String>, lasting: &str, var: &Option<String>| {
        let var = var.as_ref().map(|var| format!("var.{var} = 0\non press(n) = set({var} = {var} + 1)\n"));
        name.as_ref()
            .map(|name| format!("[{name}]\npersistent = {lasting}\n{}", var.unwrap_or_default()))
            .unwrap_or_default()
    };
    let go = |key: &str, scene: &Option<String>| {
        scene.as_ref().map(|scene| format!("on press({key}) = go({scene})\n")).unwrap_or_default()
    };
    let stage = |next: &Option<String>| {
        format!("[stage]\non press(s) = save\non press(l) = load\n{}{}", go("n", next), go("r", room))
    };
    let vars = gold.as_ref().map(|gold| format!("[vars]\n{gold} = 5\n")).unwrap_or_default();
    let mut files = MemoryFiles::new().with("scenes/main.txt", vars + stage(home).as_str());
    let scenes = [
        (home, room, actor(hero, "game", hp)),
        (room, cave, actor(chest, "scene", open)),
        (cave, &None, actor(bat, "scene", mood)),
    ];
    for (at, (name, next, actors)) in scenes.into_iter().enumerate() {
        let Some(name) = name else { continue };
        let renamed = if declares && name != NAMES[at] {
            format!("renamed_from = {}\n", NAMES[at])
        } else {
            String::new()
        };
        files = files.with(&format!("scenes/{name}.txt"), stage(next) + renamed.as_str() + actors.as_str());
    }
    files
}

fn edits() -> impl Strategy<Value = [Edit; 10]> {
    prop::array::uniform10(
        prop_oneof![10 => Just(Edit::Keep), 2 => Just(Edit::Rename), 1 => Just(Edit::Remove)],
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: prop::test_runner::RngSeed::Fixed(13), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_rename_or_removal_leaves_an_old_save_unrecoverable(edits in edits(), later in edits(), declares: bool) {
        let mut program = Program::default();
        prop_assert_eq!(program.run(version([Edit::Keep; 10], false), "n n n n s").1, "");
        let old = program.stored[""].clone();

        let (state, said) = program.run(version(edits, declares), "l s r s");
        let is_followed = |at: usize| declares && at < 3 && edits[at] == Edit::Rename;
        if (0..NAMES.len()).all(|at| edits[at] == Edit::Keep || is_followed(at)) {
            let vars: Vec<&Value> = state["actors"].as_array().unwrap().iter().map(|actor| &actor["vars"]).collect();
            prop_assert_eq!(json!([vars, state["vars"]]), json!([[{ "open": 1 }, { "hp": 3 }], { "gold": 5 }]));
            prop_assert_eq!((&*said, program.stored.len()), ("", 1));
        } else {
            let is_named = |at: usize| edits[at] != Edit::Keep && said.contains(NAMES[at]);
            prop_assert!((0..NAMES.len()).any(is_named), "{}", said);
            program.run(version(edits, declares), "l s");
            program.run(version(later, declares), "l n s");
            prop_assert!(program.stored.values().any(|bytes| *bytes == old));
        }
    }
}

#[test]
fn each_single_rename_is_named_and_renamed_scenes_are_all_followed() {
    for (at, name) in NAMES.iter().enumerate() {
        let (mut program, mut edits) = (Program::default(), [Edit::Keep; 10]);
        program.run(version(edits, false), "n n n n s");
        let old = program.stored[""].clone();
        edits[at] = Edit::Rename;
        let said = program.run(version(edits, false), "l s").1;
        assert!(said.contains(name) && program.stored.values().any(|bytes| *bytes == old), "{name}: {said}");
    }
    let (mut program, mut edits) = (Program::default(), [Edit::Keep; 10]);
    program.run(version(edits, false), "n n n n s");
    edits[..3].fill(Edit::Rename);
    let (state, said) = program.run(version(edits, true), "l r");
    let actors = &state["actors"];
    assert_eq!(
        json!([state["scene"], actors[0]["vars"], actors[1]["vars"], said]),
        json!(["scenes/new_room.txt", { "open": 1 }, { "hp": 3 }, ""])
    );
}

#[test]
fn a_checkpoint_in_a_var_follows_its_renamed_scene() {
    let main = "[vars]\nplace = \"nowhere\"\n[stage]\non press(s) = set(place = \"cave\"), save\non press(l) = load\non press(g) = go({place})";
    let (mut program, files) = (Program::default(), MemoryFiles::new().with("scenes/main.txt", main));
    program.run(files.clone(), "s");
    let (state, said) = program.run(files.with("scenes/mine.txt", "[stage]\nrenamed_from = cave"), "l g");
    assert_eq!(json!([state["scene"], said]), json!(["scenes/mine.txt", ""]));
}
