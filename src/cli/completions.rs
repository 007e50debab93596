//! `paperstage completions`: teaches a shell the commands and their options.

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Arguments;
use super::output::{self, Stop};
use super::run::Run;

const EXAMPLES: &str = "\
Examples:
  source <(paperstage completions bash)                                 In ~/.bashrc
  source <(paperstage completions zsh)                                  In ~/.zshrc, after compinit
  paperstage completions fish | source                                  In config.fish
  paperstage completions powershell | Out-String | Invoke-Expression    In $PROFILE";

/// Where the script for zsh offers the commands.
const ZSH_COMMANDS: &str = "_describe -t commands 'paperstage commands'";

/// Print a script that lets Tab complete commands and options
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell that is to read it
    #[arg(value_enum, ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub fn execute(self) -> Result<(), Stop> {
        // `run` may be left out, so its options and a path may come first.
        let run = Run::augment_args(clap::Command::new("run"));
        let mut main =
            Arguments::command().args(run.get_arguments().filter(|option| !option.is_positional()));
        // The library panics if it cannot write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut main, "paperstage", &mut script);
        let script = String::from_utf8_lossy(&script);
        // The other shells offer files wherever nothing else fits.
        output::result(match self.shell {
            Shell::Fish => format!("{script}complete -c paperstage -n __fish_paperstage_needs_command -F"),
            Shell::Zsh => script.replace(ZSH_COMMANDS, &format!("_files; {ZSH_COMMANDS}")),
            _ => script.trim().to_owned(),
        })
    }
}
