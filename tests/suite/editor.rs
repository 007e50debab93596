//! `paperstage explain`, and `paperstage lsp` through pytest-lsp, a client that knows nothing of it.

use std::process::Command;

use crate::process::{Outcome, Project};

/// `PAPERSTAGE_PYTHON` names a Python that has pytest-lsp, if `python3` has not.
#[test]
#[ignore = "needs pytest-lsp"]
fn the_language_server_serves_a_real_client() {
    let python = std::env::var("PAPERSTAGE_PYTHON").unwrap_or("python3".into());
    let mut pytest = Command::new(python);
    pytest.args(["-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests/lsp"]);
    pytest.current_dir(env!("CARGO_MANIFEST_DIR")).env("PYTHONUTF8", "1");
    let outcome = Outcome::of(pytest.env("PAPERSTAGE", env!("CARGO_BIN_EXE_paperstage")));
    assert_eq!(outcome.status, 0, "{}{}", outcome.stdout, outcome.stderr);
}

#[test]
fn explain_names_the_lines_behind_a_value() {
    let project = Project::of("[ship]\nspeed = 50\n[me]\nfrom = ship\nspeed = 80\n");
    let page = "me at scenes/main.txt:3, from ship\n  speed = 80\n    set at scenes/main.txt:5\n    \
                overrides 50 at scenes/main.txt:2\n";
    for arguments in ["explain scenes/main.txt me.speed", "explain me"] {
        let outcome = project.run(arguments);
        assert_eq!((outcome.status, outcome.stdout.as_str()), (0, page), "{}", outcome.stderr);
    }
    let outcome = project.run("explain . shop");
    assert!(outcome.status == 1 && outcome.stderr.contains("did you mean `ship`?"), "{outcome:?}");
}
