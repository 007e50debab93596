//! `paperstage lsp`: serves an editor over the Language Server Protocol, on stdin and stdout.

mod answers;
mod client;
mod lines;
mod server;
mod uri;
mod workspace;

use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use lsp_server::Message;

use super::output::{self, Stop};
use crate::engine::Registry;
use crate::host::desktop::Failure;
use server::Server;

/// How long the editor must be silent before the server turns to the other scenes that a change has touched. The next
/// keystroke would outdate them again.
const PAUSE: Duration = Duration::from_millis(200);

const EXAMPLES: &str = "\
An editor starts this command and talks to it in the Language Server Protocol.

Examples:
  paperstage lsp            What to give an editor as the server's command
  paperstage lsp --stdio    The same";

/// Serve a text editor: errors as you type, completion, rename and more
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Lsp {
    /// Talk on stdin and stdout, as it does anyway; some editors insist on saying so
    #[arg(long)]
    stdio: bool,
}

impl Lsp {
    pub fn execute(self, registry: Registry) -> Result<(), Stop> {
        let (mut server, messages) = (Server::new(registry), listen());
        let mut last_heard = Instant::now();
        loop {
            let patience = match server.is_behind() {
                true => PAUSE.saturating_sub(last_heard.elapsed()),
                false => Duration::MAX,
            };
            let first = match messages.recv_timeout(patience) {
                Ok(message) => message,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                Err(RecvTimeoutError::Timeout) => {
                    server.catch_up();
                    send(server.diagnostics())?;
                    continue;
                }
            };
            // Keystrokes that arrived during a check are taken together. What arrives meanwhile waits, or a quick
            // client could put the next check off for ever.
            let waiting: Vec<Message> = messages.try_iter().collect();
            for message in std::iter::once(first).chain(waiting) {
                if matches!(&message, Message::Notification(note) if note.method == "exit") {
                    let abrupt = Failure::new("the editor said `exit` before `shutdown`", "nothing is lost");
                    return if server.is_shut_down() { Ok(()) } else { Err(abrupt.into()) };
                }
                send(server.handle(message))?;
            }
            send(server.diagnostics())?;
            last_heard = Instant::now();
        }
    }
}

/// The editor's messages. One that is malformed is skipped, where the library's own reader would stop.
fn listen() -> mpsc::Receiver<Message> {
    let (sender, messages) = mpsc::channel();
    std::thread::spawn(move || {
        loop {
            match Message::read(&mut io::stdin().lock()) {
                Ok(Some(message)) => _ = sender.send(message),
                Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                    output::note(format_args!("skipped a message: {error:.200}"))
                }
                Ok(None) | Err(_) => return,
            }
        }
    });
    messages
}

fn send(messages: impl IntoIterator<Item = Message>) -> Result<(), Stop> {
    messages
        .into_iter()
        .try_for_each(|message| message.write(&mut io::stdout().lock()))
        .map_err(|_| Stop::Unread)
}
