//! Kept values, `peek` and `erase`, from one run to the next.

use std::fs;

use paperstage::{Button, Game, Input, MemoryFiles, Notice, Registry};
use serde_json::{Value, json};

use crate::process::{Outcome, Project};

const COUNTER: &str = "[stage]\ntitle = K\non start = set(runs += 1)\non every(1t) = set(ticks += 1)\n\
    [vars.kept]\nruns = 0\nticks = 0\nvolume = 1\n";

/// The last vars of a short run, and what was said.
fn play(project: &Project, flags: &str) -> (Value, String) {
    let mut command = project.command(&format!("run --headless --trace --ticks 8 {flags}"));
    let outcome = Outcome::of(command.env("PAPERSTAGE_DATA_DIR", project.beside("data")));
    (outcome.json().pop().unwrap()["vars"].take(), outcome.stderr)
}

fn vars(game: &Game) -> Value {
    serde_json::from_str::<Value>(&game.state_json()).unwrap()["vars"].take()
}

fn press(game: &mut Game, key: &str) {
    let mut input = Input::default();
    input.press(Button::named(key).unwrap());
    game.tick(&input);
}

#[test]
fn kept_values_outlive_quitting_to_their_last_change_but_recordings_start_afresh() {
    let project = Project::of(COUNTER);
    assert_eq!(play(&project, ""), (json!({ "runs": 1, "ticks": 8, "volume": 1 }), String::new()));
    project.write("scenes/main.txt", COUNTER.replace("volume = 1", "volume = 0.5"));
    assert_eq!(play(&project, "--record a.play").0, json!({ "runs": 1, "ticks": 8, "volume": 0.5 }));
    assert_eq!(play(&project, "").0, json!({ "runs": 2, "ticks": 16, "volume": 0.5 }));
}

#[test]
fn a_kept_file_that_cannot_be_read_is_named_and_set_aside() {
    for (text, words) in
        [("{\"version\":1,\"vars\":{\"ru", "damaged"), ("{\"version\":9}", "from a newer Paperstage")]
    {
        let project = Project::of(COUNTER);
        fs::create_dir_all(project.beside("data/k")).unwrap();
        fs::write(project.beside("data/k/kept.json"), text).unwrap();
        let (vars, said) = play(&project, "");
        assert!(vars["runs"] == 1 && said.contains(words), "{said}");
        assert_eq!(fs::read_to_string(project.beside("data/k/kept.json~kept-1")).unwrap(), text);
        assert_eq!(play(&project, "").0["runs"], 2);
    }
}

#[test]
fn an_erased_save_stays_away_though_an_earlier_folder_has_it() {
    let scene = |stage: &str, script: &str| {
        format!(
            "[stage]\ntitle = K\n{stage}\non start = {script}\n[vars]\ngold = 0\nfound = get(peek(1), \"gold\", -1)\n"
        )
    };
    let project = Project::of(&scene("", "set(gold = 5), save(1)"));
    play(&project, "");
    project.write("scenes/main.txt", scene("save_name = new", "erase(1)"));
    assert_eq!(play(&project, "").0["found"], 5);
    assert_eq!(play(&project, "").0["found"], -1);
    assert!(
        project.beside("data/k/save-1.json").exists() && !project.beside("data/new/save-1.json").exists()
    );
}

#[test]
fn a_save_of_version_2_and_a_kept_file_of_version_1_open() {
    let main = "[stage]\non press(l) = load\non press(h) = set(best = hand[\"MAX HP\"]), erase\n\
        [vars]\ngold = 0\nbag = none\nhand = none\nfirst = best\n[vars.kept]\nbest = 0\nscores = []\n";
    let mut game =
        Game::load(MemoryFiles::new().with("scenes/main.txt", main), "scenes/main.txt", Registry::new())
            .unwrap();
    game.restore_save("", include_bytes!("../formats/save-2.json")).unwrap();
    game.restore_save("~kept", include_bytes!("../formats/kept-1.json")).unwrap();
    press(&mut game, "l");
    let expected = json!({
        "gold": 12,
        "bag": { "potion": 2, "color": "#ff8800", "鑰匙": {} },
        "hand": { "id": "sword", "max hp": 5 },
        "first": 70,
        "best": 70,
        "scores": [{ "name": "阿明", "score": 70 }],
    });
    assert_eq!(vars(&game), expected);
    assert!(game.take_notices().is_empty());

    press(&mut game, "h");
    let notices = game.take_notices();
    let [Notice::Saved { slot, bytes, .. }, Notice::Erased { slot: erased, .. }] = &notices[..] else {
        panic!("{notices:?}")
    };
    let file: Value = serde_json::from_slice(bytes).unwrap();
    assert_eq!((&**slot, &**erased), ("~kept", ""));
    assert_eq!(
        json!([file["version"], file["vars"]["best"], file["options"]]),
        json!([1, 5.0, { "sound_level": 0.5 }])
    );
}
