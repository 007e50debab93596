//! `paperstage strings`, and talks and translations as the other commands meet them.

use crate::process::Project;

const SCENE: &str = "[vars]\nn = 1\n[a]\ntext = 金錢 {n}\non press(t) = intro\n[b]\ntext = +1 life\n";
const TALK: &str = "== intro\n師父（怒）：你來了, \"{n}\"\n* 是\n* 否 (if n > 1)\n";

fn game(stage: &str) -> Project {
    let scene = format!("[stage]\n{stage}\n{SCENE}");
    Project::new(&[("scenes/main.txt", &scene), ("scripts/a.talk", TALK)])
}

fn table(project: &Project) -> String {
    std::fs::read_to_string(project.path("assets/strings.csv")).unwrap()
}

fn strings(project: &Project, flags: &str) -> String {
    let outcome = project.run(format!("strings . -o assets/strings.csv {flags}").trim());
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    table(project)
}

#[test]
fn every_text_is_listed_once_as_a_spreadsheet_needs_it() {
    let project = game("");
    let written = strings(&project, "--language en");
    assert!(written.starts_with("\u{feff}source,en\r\n"), "{written}");
    for row in ["金錢 {n},", "'+1 life,", "師父,", "\"你來了, \"\"{n}\"\"\",", "是,", "否,"] {
        assert_eq!(written.lines().filter(|line| *line == row).count(), 1, "{row} in {written}");
    }
    assert_eq!(strings(&project, "--language en"), written);
}

#[test]
fn no_translation_is_ever_lost() {
    let project = game("");
    project.write("assets/strings.csv", "source;en;note\ngone;Gone;\nunused;;\n是;'=Yes;short\n");
    let written = strings(&project, "--force");
    assert!(written.starts_with("\u{feff}source;en;note\r\ngone;Gone;\r\n是;'=Yes;short\r\n"), "{written}");

    let broken = "source,en\n是,\"Yes\n否,No\n";
    project.write("assets/strings.csv", broken);
    assert_eq!(project.run("strings . -o assets/strings.csv --force").status, 1);
    assert_eq!(table(&project), broken);
}

#[test]
fn another_file_is_not_replaced() {
    let project = game("");
    project.write("assets/strings.csv", "id,price\nsword,3\n");
    assert_eq!(project.run("strings . -o assets/strings.csv").status, 1);
    assert_eq!(table(&project), "id,price\nsword,3\n");
}

#[test]
fn the_cells_that_reach_translate_are_listed() {
    let project = Project::new(&[
        (
            "scenes/main.txt",
            "[vars]\nitems = table(items.csv)\n[a]\ntext = {translate(items.sword.name)}\n\
             [b]\nfor = {values(items)}\ntext = {translate(item.about)} {item.code}",
        ),
        ("assets/items.csv", "id,name,about,code\nsword,鐵劍,很重,X1\nbow,弓,很輕,X2\n"),
    ]);
    let written = strings(&project, "");
    assert!(["鐵劍", "很重", "很輕"].iter().all(|cell| written.contains(cell)), "{written}");
    assert!(!written.contains("X1"), "{written}");
}

#[test]
fn check_lists_what_is_missing_and_braces_that_differ() {
    let project = game("strings = strings.csv\nlanguage = en");
    project.write("assets/strings.csv", "source,en\n金錢 {n},Gold {m}\n是,Yes\n");
    let outcome = project.run("check .");
    let said = format!("{}{}", outcome.stdout, outcome.stderr);
    assert_eq!(outcome.status, 0, "{said}");
    assert!(said.contains("{m}") && said.contains("師父") && said.contains("+1 life"), "{said}");
}

#[test]
fn a_talk_is_checked_against_the_strings_of_the_scenes_that_play_it() {
    let project = game("strings = strings.csv\nlanguage = en");
    project.write("assets/strings.csv", "source,en\n");
    project.write("scenes/other.txt", "[stage]\nscript = aside\n");
    project.write("scripts/a.talk", format!("== aside\n旁白\n{TALK}"));
    let outcome = project.run("check .");
    let said = format!("{}{}", outcome.stdout, outcome.stderr);
    assert!(said.contains("你來了") && !said.contains("旁白"), "{said}");
}

#[test]
fn a_source_column_that_has_been_moved_is_an_error() {
    let project = game("strings = strings.csv");
    project.write("assets/strings.csv", "en,source\nYes,是\n");
    let outcome = project.run("check .");
    assert!(format!("{}{}", outcome.stdout, outcome.stderr).contains("`source` must be the first"));
    assert_eq!(project.run("strings .").status, 1);
}

#[test]
fn a_packed_game_talks_in_its_language() {
    let project = game("strings = strings.csv\nlanguage = en");
    project.write("assets/strings.csv", "source,en\n師父,Master\n\"你來了, \"\"{n}\"\"\",'-{n} came\n");
    project.write("tests/a.play", "1t tap t\n1s expect talking and talk.text == \"-1 came\"\n");
    let tested = project.run("test");
    assert_eq!(tested.status, 0, "{}{}", tested.stdout, tested.stderr);
    assert_eq!(project.run("pack . -o game.zip").status, 0);
    let state = &project.run("trace game.zip --input tests/a.play --at 1s").json()[0];
    assert_eq!(state["talk"], serde_json::json!({"speaker": "Master", "text": "-1 came", "choices": []}));
}
