//! The program started with nothing, in a terminal that `script` provides.

use std::fs;
use std::process::Command;

use crate::process::{Outcome, Project};

/// With no display, the game that is opened is drawn to a GIF, and the program ends.
fn started_with_nothing(project: &Project, typed: &str) -> String {
    project.write("../typed", typed);
    fs::create_dir_all(project.path("")).unwrap();
    let mut script = Command::new("script");
    script
        .args(["--quiet", "--return", "--command", "\"$PROGRAM\"", "/dev/null"])
        .current_dir(project.path(""));
    script.env("PROGRAM", env!("CARGO_BIN_EXE_paperstage")).env("TMPDIR", project.beside(""));
    script.env("PAPERSTAGE_DATA_DIR", project.beside("data"));
    for display in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        script.env_remove(display);
    }
    let outcome = Outcome::of(script.stdin(fs::File::open(project.beside("typed")).unwrap()));
    assert_eq!(outcome.status, 0, "{outcome:?}");
    outcome.stdout
}

#[test]
#[ignore = "needs `script`, from util-linux"]
fn a_game_is_made_only_if_wanted_and_opened_the_next_time() {
    let project = Project::new(&[]);
    assert!(project.run("").stderr.contains("there is no scene"));
    assert!(started_with_nothing(&project, "q\n").contains("Press Enter"));
    assert_eq!(fs::read_dir(project.path("")).unwrap().count(), 0);

    let mine = "[stage]\nsize = 8, 8\n";
    project.write("my-game/scenes/main.txt", mine);
    assert!(started_with_nothing(&project, "\n").contains("was drawn to"));
    assert_eq!(fs::read_to_string(project.path("my-game/scenes/main.txt")).unwrap(), mine);

    project.write("taken", "");
    let said = started_with_nothing(&project, "taken/game\n新遊戲\n");
    assert!(
        said.contains("cannot write") && said.contains("新遊戲/scenes/main.txt in any text editor"),
        "{said}"
    );
}
