//! Results go to stdout and everything else to stderr. Neither panics when its reader has gone.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};

use crate::assets::AssetError;
use crate::diagnostic::{Problem, Severity, printable};
use crate::engine::Notice;
use crate::host::desktop::{self, Failure};

const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
const HELP: Style = AnsiColor::BrightCyan.on_default().bold();

/// Why a command ends early.
#[derive(Debug)]
pub enum Stop {
    /// The game has errors, which have been shown.
    Errors,
    Failed(Failure),
    /// The command was used wrongly, in a way that its parser cannot see.
    Misused(Failure),
    /// The parser has the last word: wrong usage, `--help` or `--version`.
    Parsed(clap::Error),
    /// Nobody reads the results any more, as after `| head`.
    Unread,
}

impl Stop {
    /// Says what is left to say, and gives the exit status.
    pub fn report(self) -> ExitCode {
        if let Self::Failed(failure) | Self::Misused(failure) = &self {
            let (message, help) = (printable(&failure.message), printable(&failure.help));
            note(format_args!("{ERROR}error{ERROR:#}: {message}\n{HELP}help{HELP:#}: {help}"));
            desktop::alert(&format!("{message}\n\n{help}"));
        }
        ExitCode::from(match self {
            Self::Parsed(answer) => {
                let _ = answer.print();
                if answer.use_stderr() { 2 } else { 0 }
            }
            Self::Unread => 0,
            Self::Errors | Self::Failed(_) => 1,
            Self::Misused(_) => 2,
        })
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}

impl From<AssetError> for Stop {
    fn from(bad: AssetError) -> Self {
        Self::Failed(Failure::new(bad.message, bad.help))
    }
}

/// Prints and flushes a result and a line end.
pub fn result(text: impl Display) -> Result<(), Stop> {
    written(writeln!(io::stdout().lock(), "{text}"))
}

/// Prints a result that has colours, which are left out where they are not wanted.
pub fn styled_result(text: impl Display) -> Result<(), Stop> {
    written(writeln!(anstream::stdout().lock(), "{text}"))
}

fn written(outcome: io::Result<()>) -> Result<(), Stop> {
    outcome.and_then(|()| io::stdout().flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Stop::Unread,
        _ => Failure::new(format!("cannot write the output: {error}"), "is the disk full?").into(),
    })
}

/// Prints a line for the author to read. A game goes on even if nobody does.
pub fn note(text: impl Display) {
    // In one piece, since stderr has no buffer.
    let _ = anstream::stderr().write_all(format!("{text}\n").as_bytes());
}

/// A path to print.
pub fn path(path: &std::path::Path) -> String {
    printable(&desktop::disk::shown(path)).into_owned()
}

/// Prints a warning about something that has no line to point at.
pub fn warning(about: &Failure) {
    note(format_args!("warning: {}\nhelp: {}", printable(&about.message), printable(&about.help)));
}

/// Shows problems beside some other result.
pub fn problems(problems: &[Problem]) {
    for problem in problems {
        note(format_args!("{}\n", problem.render(wants_color(&io::stderr()))));
    }
}

/// Shows a problem that is itself a result.
pub fn finding(problem: &Problem) -> Result<(), Stop> {
    styled_result(format_args!("{}\n", problem.render(wants_color(&io::stdout()))))
}

/// Shows what a game logged, or the failure of one of its scripts.
pub fn notice(notice: &Notice) {
    match notice {
        Notice::Log(text) => text.lines().for_each(|line| note(printable(line))),
        Notice::Problem(problem) => problems(std::slice::from_ref(problem)),
        Notice::Quit => note("the game has quit"),
        _ => {}
    }
}

/// By `NO_COLOR`, `CLICOLOR_FORCE` and whether the stream is a terminal.
fn wants_color(stream: &impl RawStream) -> bool {
    AutoStream::choice(stream) != ColorChoice::Never
}

/// "2 errors and 1 warning", or "no problems".
pub fn tally(problems: &[Problem]) -> String {
    let errors = problems.iter().filter(|problem| problem.severity() == Severity::Error).count();
    match (errors, problems.len() - errors) {
        (0, 0) => "no problems".to_owned(),
        (errors, 0) => counted(errors, "error"),
        (0, warnings) => counted(warnings, "warning"),
        (errors, warnings) => format!("{} and {}", counted(errors, "error"), counted(warnings, "warning")),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
