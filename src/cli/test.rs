//! `paperstage test`: plays `.play` files and checks what they expect.

use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::batch::fill;
use super::destination::Overwrite;
use super::output::{self, Stop};
use super::png::{RENDER, is_earlier, to_png};
use crate::diagnostic::{Problem, Severity, printable};
use crate::engine::{Game, Loader, Notice, PlayFile, Playback, Registry};
use crate::host::desktop::disk::{self, Rights, shown};
use crate::host::desktop::{self, Failure, Location};
use crate::render::{Alone, DrawList, Renderer};
use crate::workbench::session::Session;

/// A test with more failures than this is given up: the rest follow from the first.
const MOST_FAILURES: usize = 10;

const EXAMPLES: &str = "\
Examples:
  paperstage test                        Run every tests/*.play of the game in this folder
  paperstage test tests/win.play         Run one
  paperstage --record tests/win.play     Play, and keep it as the start of a test";

/// Play a game's tests/*.play, and check what they expect
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Test {
    /// A game's folder, or one .play file
    #[arg(default_value = ".")]
    path: PathBuf,
    #[command(flatten)]
    overwrite: Overwrite,
}

impl Test {
    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        // Notepad adds `.txt` to a name.
        let is_one = desktop::is_play_file(&self.path)
            || self.path.is_file() && desktop::is_play_file(&self.path.with_extension(""));
        let (paths, strays) = if is_one {
            (vec![self.path.clone()], Vec::new())
        } else {
            (desktop::play_files_in(&self.path)?, desktop::stray_tests(&self.path)?)
        };
        output::problems(&strays);
        if paths.is_empty() {
            return Err(Stop::Failed(Failure::new(
                format!("there is no `tests/*.play` in `{}`", shown(&self.path)),
                "write one, or record one with `paperstage --record tests/first.play`",
            )));
        }
        let mut failed = 0;
        for path in &paths {
            let name = output::path(path);
            let verdict = match run(path, registry.clone(), self.overwrite) {
                Ok(summary) => format!("ok      {name} ({summary})"),
                Err(stop) => {
                    stop.report();
                    failed += 1;
                    format!("FAILED  {name}")
                }
            };
            // The verdict holds even if nobody reads to the end.
            let _ = output::result(verdict);
        }
        let not_run = if strays.is_empty() { String::new() } else { format!(", {} not run", strays.len()) };
        let _ = output::result(format_args!("{} passed, {failed} failed{not_run}", paths.len() - failed));
        if failed > 0 { Err(Stop::Errors) } else { Ok(()) }
    }
}

/// A game, its loader and the scene to start with.
type TestedGame = (Location, Loader, String);

/// Reads a `.play` file and finds its scene.
fn open(path: &Path, registry: Registry) -> Result<(PlayFile, Option<TestedGame>), Failure> {
    let mut play = desktop::read_play(path)?;
    let Some(location) = desktop::locate_scene(&mut play, path)? else { return Ok((play, None)) };
    let (loader, scene) = (Loader::new(location.files(), registry), location.scene()?);
    Ok((play, Some((location, loader, scene))))
}

/// All that can be found wrong with a `.play` file and its first scene, without playing.
pub fn check(path: &Path, registry: Registry) -> Result<Vec<Problem>, Failure> {
    let (mut play, tested) = open(path, registry)?;
    let Some((location, loader, scene)) = tested else { return Ok(play.problems()) };
    play.check(&location.scenes_from(&scene), &loader, true);
    Ok([loader.load(&scene).problems(), &play.problems()].concat())
}

/// Says how much a test that passes has checked.
fn run(path: &Path, registry: Registry, overwrite: Overwrite) -> Result<String, Stop> {
    let (mut play, tested) = open(path, registry)?;
    if let Some((location, loader, scene)) = &tested {
        play.check(&location.scenes_from(scene), loader, false);
    }
    show(&play.problems());
    let (_, loader, scene) = tested.filter(|_| !play.has_errors()).ok_or(Stop::Errors)?;
    let loaded = loader.load(&scene);
    show(loaded.problems());
    // A test gives the same verdict each time, even of a scene with `seed = random`.
    let game = Game::start(loader, &loaded, play.seed(), 0).ok_or(Stop::Errors)?;
    let mut failures = 0;
    let counts = Session::new(game, Some(Playback::new(Arc::new(play)))).test(|session, unmet| {
        failures += judge(path, session, &unmet, overwrite);
        if failures < MOST_FAILURES { Continue(()) } else { Break(()) }
    });
    if failures > 0 {
        return Err(Stop::Errors);
    }
    Ok(format!(
        "{}, {}",
        output::counted(counts.expectations, "expectation"),
        output::counted(counts.ticks, "tick")
    ))
}

/// Shows what is wrong at this moment of the test at `path`, and gives the number of errors.
fn judge(path: &Path, session: &mut Session, unmet: &[Problem], overwrite: Overwrite) -> usize {
    let mut problems = session.take_input_problems();
    for notice in session.game.take_notices() {
        match notice {
            Notice::Problem(problem) => problems.push(problem),
            other => output::notice(&other),
        }
    }
    show(&problems);
    show(unmet);
    let is_error = |problem: &&Problem| problem.severity() == Severity::Error;
    if let Some(first) = unmet.iter().find(is_error) {
        let _ = output::result(printable(&write_picture(path, first.line(), &mut session.game, overwrite)));
    }
    problems.iter().chain(unmet).filter(is_error).count()
}

/// Writes this moment beside the test, and says what became of that.
fn write_picture(test: &Path, line: usize, game: &mut Game, overwrite: Overwrite) -> String {
    let (path, mut list) = (test.with_extension(format!("line-{line}.png")), DrawList::default());
    if fill(game, &mut list, 1.0).is_err() {
        return "no picture of that moment: its frame passes a limit".to_owned();
    }
    let written = to_png(Renderer::default().draw(&list, &Alone), RENDER).and_then(|bytes| {
        // What is there may be a link that came with a downloaded game, so it is replaced and not written through.
        if !path.is_symlink() {
            overwrite.check(&path, "a picture from `test`", |old| is_earlier(&path, old, &bytes))?;
        }
        disk::write_whole(&path, &bytes, Rights::Document).map_err(|error| Failure::unwritable(&path, &error))
    });
    match written {
        Ok(()) => format!("a picture of that moment: {}", shown(&path)),
        Err(why) => format!("no picture of that moment: {}; {}", why.message, why.help),
    }
}

fn show(problems: &[Problem]) {
    for problem in problems {
        let _ = output::finding(problem);
    }
}
