//! `levels()` under the watcher, in `check` and `pack`, and with what players add.

use serde_json::json;

use super::{passes, shipped, zip_of};
use crate::process::{Outcome, Playing, Project};

const MENU: &str = "[vars]\nfound = {levels(extra)} # no warning\n";

#[test]
fn a_running_game_lists_a_folder_of_levels_as_it_comes_and_goes() {
    let project = Project::of(MENU);
    let mut playing = Playing::start(&mut project.command("--headless"));
    assert_eq!(playing.state()["vars"]["found"], json!([]));
    project.write("scenes/extra/b.txt", "[a]\n");
    playing.until(|line| line["vars"]["found"] == json!(["extra/b"]));
    project.write("scenes/extra/a.txt", "[a]\n");
    playing.until(|line| line["vars"]["found"] == json!(["extra/a", "extra/b"]));
    std::fs::remove_file(project.path("scenes/extra/b.txt")).unwrap();
    playing.until(|line| line["vars"]["found"] == json!(["extra/a"]));
}

#[test]
fn an_executable_lists_the_levels_of_packs_and_loose_files() {
    let project = Project::new(&[("scenes/main.txt", MENU), ("scenes/extra/2.txt", "[a]\n")]);
    let mut game = shipped(&project);
    let broken = "[a]\nscript = wiat(1)\n";
    project.write("more.zip", zip_of(&[("scenes/Extra/10.txt", broken), ("scenes/Extra/2.txt", "[b]\n")]));
    project.write("scenes/extra/1.txt", "[a]\n");
    let outcome = Outcome::of(game.args(["--headless", "--trace", "--ticks", "1"]));
    assert_eq!(outcome.json()[0]["vars"]["found"], json!(["extra/1", "extra/2", "extra/10"]));
}

#[test]
fn listed_levels_are_checked_and_packed_wherever_they_lie() {
    let project = Project::new(&[("main.txt", MENU), ("extra/one.txt", "[a]\nscript = wiat(1)\n")]);
    let outcome = project.run("check");
    assert!(outcome.status == 1 && outcome.stdout.contains("one.txt:2"), "{outcome:?}");
    project.write("extra/one.txt", "include = _part.txt\n");
    project.write("extra/_part.txt", "[a]\n");
    passes(&project, "pack -o ../game.zip");
    assert_eq!(project.run("trace ../game.zip --at 0s").json()[0]["vars"]["found"], json!(["extra/one"]));
    passes(&project, "check ../game.zip/extra/one.txt");
}
