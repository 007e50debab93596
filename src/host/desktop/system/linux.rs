//! The environment and the standard streams on Linux.

use std::os::fd::{AsFd, OwnedFd};
use std::{env, fs, io};

use rustix::stdio::{dup2_stderr, dup2_stdout};

/// Takes away the variables that would lead `minifb` astray. It has no settings for these things.
pub fn tidy_environment() {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let desktop = env::var("XDG_CURRENT_DESKTOP").unwrap_or_default();
    let unwanted = [
        // An input method takes the keys while it composes, and one that is not running keeps a window from opening.
        ("XMODIFIERS", true),
        // Under Wayland, GNOME leaves the title bar to the program, and `minifb` draws none. Xwayland has one.
        ("WAYLAND_DISPLAY", desktop.split(':').any(|name| name == "GNOME") && is_set("DISPLAY")),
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
