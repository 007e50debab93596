//! Checks the manual against the product.
//!
//! A block marked `ini`, `toml` or `ron` is a whole scene, which must load and run for two seconds without
//! a problem. With `file=PATH` it is that file of the page's game as well, and with `error` it must give
//! the message in the `text` block that follows. A `play` block is run by `paperstage test`.

use std::path::{Path, PathBuf};

use crate::folders::files_under;
use crate::process::{Outcome, Project};

struct Block {
    language: String,
    file: Option<String>,
    is_wrong: bool,
    text: String,
    line: usize,
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn pages() -> Vec<(PathBuf, String)> {
    let paths = files_under(&root().join("docs"), "md").into_iter().chain([root().join("README.md")]);
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

fn blocks(page: &str) -> Vec<Block> {
    let mut lines = page.lines().enumerate();
    let mut blocks = Vec::new();
    while let Some((at, fence)) = lines.find(|(_, line)| line.starts_with("```")) {
        let words: Vec<&str> = fence[3..].split(' ').collect();
        let text = lines
            .by_ref()
            .take_while(|(_, line)| *line != "```")
            .map(|(_, line)| format!("{line}\n"))
            .collect();
        let file = words.iter().find_map(|word| word.strip_prefix("file=")).map(String::from);
        blocks.push(Block {
            language: words[0].into(),
            file,
            is_wrong: words.contains(&"error"),
            text,
            line: at + 1,
        });
    }
    blocks
}

/// A game with the project's own assets and the page's named files.
fn game_of(blocks: &[Block]) -> Project {
    let project = Project::new(&[]);
    project.copy_folder(&root().join("assets"), "assets");
    for block in blocks.iter().rev().filter(|block| !block.is_wrong) {
        block.file.iter().for_each(|file| project.write(file, &block.text));
    }
    project
}

fn check_block(project: &Project, block: &Block, next: Option<&Block>) -> Result<(), String> {
    let extension = if block.language == "ini" { "txt" } else { &block.language };
    let path = block
        .file
        .clone()
        .unwrap_or(format!("{}/snippet.{extension}", if extension == "play" { "tests" } else { "scenes" }));
    let is_scene = path.starts_with("scenes/") && ["txt", "toml", "ron"].contains(&extension);
    if block.file.is_some() || is_scene || extension == "play" {
        project.write(&path, &block.text);
    }
    let outcome = match extension {
        "play" => project.run(&format!("test {path}")),
        _ if is_scene && block.is_wrong => project.run(&format!("check {path}")),
        _ if is_scene => project.run(&format!("trace {path} --at 2s")),
        _ => return Ok(()),
    };
    let said =
        format!("{}{}", if is_scene && !block.is_wrong { "" } else { &outcome.stdout }, outcome.stderr);
    let is_right = match block.is_wrong {
        true => outcome.status == 1 && next.is_some_and(|shown| said.contains(shown.text.trim())),
        false => outcome.status == 0 && !said.contains("error") && !said.contains("warning"),
    };
    if is_right { Ok(()) } else { Err(said) }
}

#[test]
fn every_snippet_does_what_its_page_says() {
    let mut failures = Vec::new();
    for (path, page) in pages() {
        let blocks = blocks(&page);
        let project = game_of(&blocks);
        for (at, block) in blocks.iter().enumerate() {
            let outcome = check_block(&project, block, blocks.get(at + 1));
            failures.extend(outcome.err().map(|said| format!("{}:{}\n{said}", path.display(), block.line)));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_command_in_a_snippet_has_those_flags() {
    let project = Project::new(&[]);
    for (path, page) in pages() {
        let shell = blocks(&page).into_iter().filter(|block| block.language == "sh");
        for line in shell.flat_map(|block| block.text.lines().map(String::from).collect::<Vec<_>>()) {
            let Some(arguments) =
                line.strip_prefix("paperstage ").or(line.strip_prefix("cargo run --release -- "))
            else {
                continue;
            };
            let words: Vec<&str> = arguments.split(" #").next().unwrap().split(' ').collect();
            let is_path = words[0].contains(['/', '.']);
            let help = project.run(&format!("{} --help", if is_path { "run" } else { words[0] }));
            for flag in words.iter().filter(|word| word.starts_with('-')).filter(|_| words[0] != "help") {
                assert!(help.stdout.contains(flag), "{}: `{line}` has no `{flag}`", path.display());
            }
        }
    }
}

#[test]
fn every_link_leads_somewhere() {
    for (path, page) in pages() {
        let prose: String =
            page.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
        for link in prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            assert!(link.starts_with("http") || leads_somewhere(&path, link), "{}: {link}", path.display());
        }
    }
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let Some((file, anchor)) = link.split_once('#') else { return page.with_file_name(link).exists() };
    let target = if file.is_empty() { page.to_owned() } else { page.with_file_name(file) };
    let anchor_of = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|sign: char| !sign.is_alphanumeric() && !"-_".contains(sign), "")
    };
    let text = std::fs::read_to_string(target).unwrap_or_default();
    text.lines().any(|line| line.starts_with('#') && anchor_of(line) == anchor)
}

#[test]
fn the_reference_is_up_to_date() {
    let written = std::fs::read_to_string(root().join("docs/reference.md")).unwrap();
    let generated = Project::new(&[]).run("help reference").stdout;
    assert!(written == generated, "run `cargo run -- help reference > docs/reference.md`");
}

#[test]
fn the_projects_scenes_have_no_problem() {
    let outcome = Project::new(&[]).command("check --format json").arg(root()).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&outcome.stdout), "");
    assert!(outcome.status.success());
}

#[test]
fn the_sample_games_are_won_and_lost() {
    let outcome = Outcome::of(Project::new(&[]).command("test").arg(root()));
    assert_eq!(outcome.status, 0, "{}{}", outcome.stdout, outcome.stderr);
    for game in [
        "shooter",
        "platformer",
        "sokoban",
        "breakout",
        "tetris",
        "match-three",
        "minesweeper",
        "rogue",
        "survivor",
    ] {
        assert!(outcome.stdout.contains(&format!("{game}.play")), "{}", outcome.stdout);
    }
}
