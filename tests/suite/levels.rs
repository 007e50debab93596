//! Levels and saves through the command: the user's folder, the watcher and `check`.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::process::{Outcome, Playing, Project};

const COUNTER: &str = "[vars]\nruns = 0\n[stage]\nscript = load, wait(1t), set(runs = runs + 1), save\n";

fn run(project: &Project, data: &Path, arguments: &str) -> Outcome {
    Outcome::of(project.command(arguments).env("PAPERSTAGE_DATA_DIR", data))
}

/// The `runs` that a short live run ends with.
fn runs(project: &Project, data: &Path, scene: &str) -> serde_json::Value {
    let lines = run(project, data, &format!("run {scene} --headless --trace --ticks 3")).json();
    lines.last().unwrap()["vars"]["runs"].clone()
}

#[test]
fn only_a_live_run_reads_and_writes_the_folder() {
    let project = Project::of(COUNTER);
    let data = project.beside("data");
    assert_eq!(run(&project, &data, "trace --at 3t").json()[0]["vars"]["runs"], 1);
    assert!(!data.exists());
    assert_eq!([runs(&project, &data, "."), runs(&project, &data, ".")], [1, 2]);
    assert_eq!(run(&project, &data, "trace --at 3t").json()[0]["vars"]["runs"], 1);
    assert_eq!(runs(&project, &data, "."), 3);
}

#[test]
fn a_game_has_one_folder_of_its_own() {
    let level = format!("{COUNTER}title = Level two\n");
    let [one, other] =
        [(); 2].map(|()| Project::new(&[("scenes/main.txt", COUNTER), ("scenes/two.txt", &level)]));
    let data = one.beside("data");
    assert_eq!(
        [runs(&one, &data, "."), runs(&other, &data, "."), runs(&one, &data, "scenes/two.txt")],
        [1, 1, 2]
    );
}

#[test]
fn a_save_that_cannot_be_loaded_is_reported_and_kept() {
    for (text, words) in [(r#"{"version":1,"sce"#, "damaged"), (r#"{"version":3,"new":1}"#, "newer")] {
        let project = Project::of(&format!("{COUNTER}title = quest\n"));
        let data = project.beside("data");
        fs::create_dir_all(data.join("quest")).unwrap();
        fs::write(data.join("quest/save.json"), text).unwrap();
        let said = run(&project, &data, "run --headless --ticks 3").stderr;
        assert!(said.contains(words) && said.contains("save.json~kept-1"), "{said}");
        assert_eq!(fs::read_to_string(data.join("quest/save.json~kept-1")).unwrap(), text);
        assert_eq!(runs(&project, &data, "."), 2);
    }
}

#[test]
fn a_save_of_version_1_opens() {
    let main = "[stage]\n[hero]\npersistent = game\nvar.hp = 9\non press(a) = go(main)\non press(b) = load\n\
        [hero.shield]\n[pet]\nactive = false\n[chest]\npersistent = scene\nvar.open = false\n[coin]\npersistent = scene";
    let files =
        paperstage::MemoryFiles::new().with("scenes/main.txt", main).with("scenes/cave.txt", "[rock]");
    let mut game = paperstage::Game::load(files, "scenes/main.txt", paperstage::Registry::new()).unwrap();
    game.restore_save("", include_bytes!("../formats/save-1.json")).unwrap();
    let mut press = |key| {
        let mut input = paperstage::Input::default();
        input.press(paperstage::Button::named(key).unwrap());
        game.tick(&input);
        serde_json::from_str::<serde_json::Value>(&game.state_json()).unwrap()
    };
    let paths = |state: &serde_json::Value| -> Vec<_> {
        state["actors"].as_array().unwrap().iter().map(|actor| actor["path"].clone()).collect()
    };
    let cave = press("b");
    assert_eq!(paths(&cave), ["rock", "hero", "hero.pet#4", "pet"]);
    assert_eq!(cave["vars"], json!({ "gold": 12, "bag": ["鑰匙", [1, 2], "#ff8800"], "leader": "hero" }));
    let hero = &cave["actors"][1];
    assert_eq!(json!([hero["x"], hero["opacity"], hero["vars"]]), json!([70.0, 0.5, { "hp": 2 }]));
    let home = press("a");
    assert_eq!(paths(&home), ["hero", "hero.pet#4", "pet", "chest"]);
    assert_eq!(home["actors"][3]["vars"]["open"], true);
}

/// A save knows map cells, `when` handlers and lines of script by hashes, which must never change.
#[test]
fn the_fingerprints_in_a_save_of_version_1_still_fit() {
    let main = "[stage]\non press(b) = load\n[vars]\nn = 0\n[scripts]\nfall(pace) = run(down(speed=pace))\n\
        [sheet.s]\nframe = 1, 1\nclip.open = frames(0..1, delay=2t, end=hold)\n\
        [level]\nmap = a.map\nlegend.\"c\" = coin\n[coin]\nactive = false\npersistent = scene\n\
        [chest]\npersistent = scene\nsheet = s\n\
        on finish(open) = set(n = n + 1)\non when(y > 0) = set(n = n + 1)";
    let files = paperstage::MemoryFiles::new().with("scenes/main.txt", main).with("assets/a.map", "ccc");
    let mut game = paperstage::Game::load(files, "scenes/main.txt", paperstage::Registry::new()).unwrap();
    game.restore_save("", include_bytes!("../formats/save-1-fingerprints.json")).unwrap();
    let mut input = paperstage::Input::default();
    input.press(paperstage::Button::named("b").unwrap());
    game.tick(&input);
    (0..6).for_each(|_| game.tick(&input.next()));
    let state: serde_json::Value = serde_json::from_str(&game.state_json()).unwrap();
    let actors = state["actors"].as_array().unwrap();
    let paths: Vec<_> = actors.iter().map(|actor| &actor["path"]).collect();
    assert_eq!(paths, ["level", "coin", "coin#0", "coin#2", "chest"]);
    assert_eq!(json!([state["vars"]["n"], actors[4]["y"], actors[4]["frame"]]), json!([2, 15.0, 1]));
}

#[test]
fn a_level_dropped_into_a_running_game_is_entered_and_watched_with_its_traveller() {
    let hero = |y| format!("[hero]\npersistent = game\ny = {y}\n[door]\non every(2t) = go(cave)\n");
    let project = Project::of(&hero(0));
    let mut game = Playing::start(&mut project.command("run --headless"));
    assert_eq!(game.pass(5)["scene"], "scenes/main.txt");
    project.write("scenes/cave.txt", "[rock]\n");
    game.until(|line| line["scene"] == "scenes/cave.txt");
    project.write("scenes/cave.txt", "[rock]\nx = 4\n");
    assert_eq!(game.until(|line| line["actors"][0]["x"] == 4.0)["actors"][1]["path"], "hero");
    project.write("scenes/main.txt", hero(6));
    assert_eq!(game.until(|line| line["actors"][1]["y"] == 6.0)["scene"], "scenes/cave.txt");
}

#[test]
fn check_follows_every_go() {
    let project = Project::new(&[
        ("scenes/main.txt", "[a]\nscript = go(cave, at=dor), go(cave, at=door), go(later), go(extra/bad)\n"),
        ("scenes/cave.txt", "[door]\n"),
        ("extra/bad.txt", "[b]\nwidht = 1\n"),
    ]);
    let checked = project.run("check --format json");
    assert_eq!(checked.status, 1);
    let found: Vec<serde_json::Value> =
        checked.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let found: Vec<_> =
        found.iter().map(|line| json!([line["severity"], line["file"], line["column"]])).collect();
    let main = "scenes/main.txt";
    assert_eq!(
        found,
        [json!(["warning", main, 50]), json!(["error", "extra/bad.txt", 1]), json!(["error", main, 22])]
    );
}

#[test]
fn a_replay_goes_through_every_scene_again_and_writes_no_save() {
    let cave = |speed| format!("[rock]\nvar.pace = {speed}\nscript = wait(1t), set(y = pace), save\n");
    let main = "[stage]\ntitle = quest\nscript = wait(2t), go(cave)\n[hero]\npersistent = game\n";
    let project = Project::new(&[("scenes/main.txt", main), ("scenes/cave.txt", &cave(1))]);
    let save = project.beside("data").join("quest/save.json");
    let mut command = project.command("run --headless --reload replay");
    let mut game = Playing::start(command.env("PAPERSTAGE_DATA_DIR", project.beside("data")));
    game.until(|line| line["actors"][0]["y"] == 1.0);
    fs::remove_file(&save).unwrap();
    project.write("scenes/cave.txt", cave(2));
    assert_eq!(game.until(|line| line["actors"][0]["y"] == 2.0)["actors"][1]["path"], "hero");
    game.pass(3);
    assert!(!save.exists());
}
