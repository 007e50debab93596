//! The `paperstage` command: arguments and output. Each subcommand has a file.

mod bake;
mod batch;
mod bench;
mod capture;
mod check;
mod completions;
mod destination;
mod explain;
mod help;
mod lsp;
mod new;
mod output;
mod pack;
mod packed_files;
mod png;
mod real_time;
mod render;
mod run;
mod sheet;
mod shipped;
mod strings;
mod templates;
mod test;
mod trace;
mod welcome;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::diagnostic::did_you_mean;
use crate::engine::Registry;
use crate::host::desktop::{self, Failure};
use output::Stop;

const EXAMPLES: &str = "\
Examples:
  paperstage new my-game                     Start a game
  paperstage                                 Play the game in this folder, and follow each save
  paperstage scenes/cave.txt                 Play one scene
  paperstage check                           Report the errors of every scene
  paperstage render -o demo.gif --for 3s     Make an animation
  paperstage pack --exe -o my-game           Make one file for players
  paperstage help circle                     Describe a step or a key
  paperstage help run                        List the options of a command";

/// A 2D game engine whose games are text files.
#[derive(Parser)]
#[command(name = "paperstage", version, after_help = EXAMPLES)]
#[command(override_usage = "paperstage [COMMAND] [PATH] [OPTIONS]", disable_help_subcommand = true)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Check(check::Check),
    Render(render::Render),
    Trace(trace::Trace),
    Test(test::Test),
    Bench(bench::Bench),
    Explain(explain::Explain),
    New(new::New),
    Pack(pack::Pack),
    Lsp(lsp::Lsp),
    Sheet(sheet::Sheet),
    Bake(bake::Bake),
    Strings(strings::Strings),
    Completions(completions::Completions),
    Help(help::Help),
}

/// Runs the whole `paperstage` command on this process's arguments, with the steps and models of `registry`.
///
/// Call it from `main`: macOS opens windows on the main thread only.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     paperstage::main(paperstage::Registry::new())
/// }
/// ```
pub fn main(registry: Registry) -> ExitCode {
    desktop::as_process(|| {
        let outcome = match desktop::embedded_game(output::warning) {
            Ok(Some(game)) => shipped::play(&game, registry),
            Ok(None) => dispatch(std::env::args_os().collect(), registry),
            Err(failure) => Err(failure.into()),
        };
        outcome.map_or_else(Stop::report, |()| ExitCode::SUCCESS)
    })
}

fn dispatch(mut words: Vec<OsString>, registry: Registry) -> Result<(), Stop> {
    if words.len() == 1 && welcome::is_due() {
        let Some(folder) = welcome::choose_game() else { return Ok(()) };
        welcome::point_to_scene(&folder);
        words.extend(["run".into(), "--".into(), folder.into()]);
    }
    let arguments = Arguments::try_parse_from(with_command(words)?).map_err(Stop::Parsed)?;
    match arguments.command {
        Command::Run(command) => command.execute(registry),
        Command::Check(command) => command.execute(registry),
        Command::Render(command) => command.execute(registry),
        Command::Trace(command) => command.execute(registry),
        Command::Test(command) => command.execute(registry),
        Command::Bench(command) => command.execute(registry),
        Command::Explain(command) => command.execute(registry),
        Command::New(command) => command.execute(),
        Command::Pack(command) => command.execute(registry),
        Command::Lsp(command) => command.execute(registry),
        Command::Sheet(command) => command.execute(registry),
        Command::Bake(command) => command.execute(registry),
        Command::Strings(command) => command.execute(registry),
        Command::Completions(command) => command.execute(),
        Command::Help(command) => command.execute(&registry),
    }
}

/// Puts in `run` where it was left out.
fn with_command(mut words: Vec<OsString>) -> Result<Vec<OsString>, Stop> {
    let main = Arguments::command();
    let first = words.get(1).and_then(|word| word.to_str()).unwrap_or_default();
    if main.find_subcommand(first).is_some() || ["-h", "--help", "-V", "--version"].contains(&first) {
        return Ok(words);
    }
    // A misspelt command would be taken for a path.
    if first.chars().all(char::is_alphabetic)
        && !Path::new(first).exists()
        && let Some(help) = did_you_mean(first, main.get_subcommands().map(clap::Command::get_name))
    {
        return Err(Stop::Misused(Failure::new(format!("there is no command or game `{first}`"), help)));
    }
    words.insert(words.len().min(1), "run".into());
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_help_has_examples_that_the_command_takes() {
        let main = Arguments::command();
        for command in main.get_subcommands().chain([&main]) {
            let help = command.clone().render_help().to_string();
            let (_, examples) = help.split_once("\nExamples:\n").unwrap_or_else(|| panic!("{help}"));
            assert!(examples.contains(command.get_name()), "{help}");
            for line in examples.lines() {
                let typed = &line[line.find("paperstage").unwrap_or_else(|| panic!("{line}"))..];
                let typed = typed.split("  ").next().unwrap().split([')', '|']).next().unwrap();
                let words = with_command(typed.split_whitespace().map(OsString::from).collect()).unwrap();
                Arguments::try_parse_from(words).unwrap_or_else(|error| panic!("{line}\n{error}"));
            }
        }
    }
}
