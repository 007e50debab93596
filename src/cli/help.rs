//! `paperstage help`: describes a command, a step, a key or anything else with a name.

use clap::CommandFactory;

use super::Arguments;
use super::output::{self, Stop};
use crate::engine::{Registry, reference};
use crate::host::desktop::Failure;

/// Describe a command, a step or a key
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  paperstage help circle\n  paperstage help 圓周運動\n  paperstage help render"
)]
pub struct Help {
    /// In English or Chinese; or `keys`, `steps`, `events`, `functions`, `buttons` or `reference` for a list
    name: Option<String>,
}

impl Help {
    pub fn execute(self, registry: &Registry) -> Result<(), Stop> {
        let mut main = Arguments::command();
        main.build();
        match self.name {
            Some(name) if name == "reference" => output::result(reference::markdown(registry).trim_end()),
            None => output::styled_result(main.render_help().ansi()),
            // `run` is a command and a step, so both may answer.
            Some(name) => match (main.find_subcommand_mut(&name), reference::describe(registry, &name)) {
                (None, Err(help)) => {
                    Err(Stop::Misused(Failure::new(format!("nothing is called `{name}`"), help)))
                }
                (command, described) => {
                    command
                        .into_iter()
                        .try_for_each(|command| output::styled_result(command.render_help().ansi()))?;
                    described.iter().try_for_each(|text| output::result(text.trim_end()))
                }
            },
        }
    }
}
