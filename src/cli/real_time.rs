//! What `paperstage run` and a packed executable share: the flags of a game in real time, and what it prints.

use std::ops::ControlFlow::{self, Continue};

use super::output::{self, Stop};
use crate::diagnostic::{Problem, printable};
use crate::host::desktop::Listener;
use crate::workbench::host::Event;

#[derive(clap::Args)]
pub struct RealTimeArguments {
    /// End after this many ticks
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Play in real time with no window
    #[arg(long)]
    pub headless: bool,
    /// Print the state at every tick, and the outcome of every save, as JSON lines
    #[arg(long)]
    pub trace: bool,
}

/// Tells the terminal what happens.
pub struct Printer {
    trace: bool,
    pub outcome: Result<(), Stop>,
}

impl Printer {
    pub fn new(arguments: &RealTimeArguments) -> Self {
        Self { trace: arguments.trace, outcome: Ok(()) }
    }

    fn saved(&mut self, verdict: &str, changes: &str, problems: &[Problem]) {
        output::problems(problems);
        let tally =
            if problems.is_empty() { String::new() } else { format!(", with {}", output::tally(problems)) };
        let colon = if changes.is_empty() { "" } else { ": " };
        output::note(format_args!("save {verdict}{tally}{colon}{}", printable(changes)));
        if self.trace {
            self.outcome = output::result(format_args!(r#"{{"reload":"{verdict}"}}"#));
        }
    }
}

impl Listener for Printer {
    fn notify(&mut self, event: Event<'_>) -> ControlFlow<()> {
        match event {
            Event::Applied(changes, problems) => self.saved("applied", changes, problems),
            Event::Rejected(problems) => self.saved("rejected", "", problems),
            Event::Notice(notice) => output::notice(notice),
            Event::Reached(game) if self.trace => self.outcome = output::result(game.state_json()),
            Event::Reached(_) => {}
        }
        if self.outcome.is_ok() { Continue(()) } else { ControlFlow::Break(()) }
    }
}
