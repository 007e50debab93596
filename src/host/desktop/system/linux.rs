//! The environment and the standard streams on Linux.

use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs, io};

use rustix::stdio::{dup2_stderr, dup2_stdout};

/// The user's input method, as `XMODIFIERS` named it when the program began.
pub fn input_method_name() -> &'static str {
    static NAME: LazyLock<String> = LazyLock::new(|| env::var("XMODIFIERS").unwrap_or_default());
    &NAME
}

/// Whether `DISPLAY` names an X server on this machine that is running, or will start when it is asked for.
fn has_local_x_server() -> bool {
    let display = env::var("DISPLAY").unwrap_or_default();
    let number = display.strip_prefix(':').and_then(|rest| rest.split('.').next());
    number.is_some_and(|number| Path::new(&format!("/tmp/.X11-unix/X{number}")).exists())
}

/// Takes away the variables that would lead `minifb` astray. It has no settings for these things.
pub fn tidy_environment() {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let desktop = env::var("XDG_CURRENT_DESKTOP").unwrap_or_default();
    let is_gnome = desktop.split(':').any(|name| name == "GNOME");
    let unwanted = [
        // `minifb` would leave the input method on all the time, and opens no window if it is not running.
        ("XMODIFIERS", !input_method_name().is_empty()),
        // Its Wayland window has no full screen, input method or clipboard, and on GNOME no title bar. Through
        // Xwayland it has them all.
        ("WAYLAND_DISPLAY", is_gnome && is_set("DISPLAY") || has_local_x_server()),
    ];
    let is_alone = || fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1);
    for (name, _) in unwanted.into_iter().filter(|&(name, goes)| goes && is_set(name) && is_alone()) {
        #[expect(unsafe_code, reason = "changes the environment")]
        // SAFETY: The process has no other thread, which might be reading the environment.
        unsafe {
            env::remove_var(name);
        }
    }
}

#[derive(Clone, Copy)]
pub enum Stream {
    Out,
    Error,
}

impl Stream {
    fn lead_to(self, file: impl AsFd) {
        _ = match self {
            Self::Out => dup2_stdout(file),
            Self::Error => dup2_stderr(file),
        };
    }
}

/// Runs a library that prints of its own accord, with that stream shut off. What our other threads print
/// waits on the stream's lock meanwhile, so none of it is lost.
pub fn silently<T>(stream: Stream, work: impl FnOnce() -> T) -> T {
    struct Restore(Stream, OwnedFd);
    impl Drop for Restore {
        fn drop(&mut self) {
            self.0.lead_to(&self.1);
        }
    }

    let held: Box<dyn AsFd> = match stream {
        Stream::Out => Box::new(io::stdout().lock()),
        Stream::Error => Box::new(io::stderr().lock()),
    };
    let restore = held.as_fd().try_clone_to_owned().map(|saved| Restore(stream, saved));
    if let (Ok(_), Ok(nowhere)) = (&restore, fs::File::options().write(true).open("/dev/null")) {
        stream.lead_to(nowhere);
    }
    work()
}
