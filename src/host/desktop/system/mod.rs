//! Where the systems differ in their processes, disks and executables.

pub mod disk;
#[cfg(target_os = "linux")]
mod linux;
pub mod program;
#[cfg(windows)]
mod windows;

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

#[cfg(target_os = "linux")]
pub use linux::{Stream, input_method_name, silently};

/// Whether paths have drives and backslashes.
pub const IS_WINDOWS: bool = cfg!(windows);

/// The stack that Linux and macOS give a main thread. Windows gives 1 MiB, and Rust gives other threads 2.
const STACK: usize = 8 << 20;

/// Readies the process, and does all its work. Call it first, on the main thread.
pub fn as_process<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    #[cfg(target_os = "linux")]
    linux::tidy_environment();
    #[cfg(windows)]
    windows::join_console();
    // Only macOS ties windows to the main thread.
    if IS_WINDOWS { on_large_stack(work) } else { work() }
}

/// A thread with the stack to load the most deeply nested game.
pub fn thread_with_large_stack(name: &str) -> thread::Builder {
    thread::Builder::new().name(name.to_owned()).stack_size(STACK)
}

fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let thread = thread_with_large_stack("main")
            .spawn_scoped(scope, work)
            .expect("a new process can start a thread");
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// The time since this was first called.
pub fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// A different number each time, for `seed = random`. It is small enough to type again, and for JSON.
pub fn fresh_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}

/// Makes a wait end within a millisecond of its time. On Windows it is otherwise up to 15.6, nearly a tick.
pub fn sharpen_timers() {
    #[cfg(windows)]
    windows::sharpen_timers();
}

/// Shows why the program ends, if it has no standard error stream to say so on.
#[cfg_attr(not(windows), expect(unused_variables, reason = "only Windows starts programs without one"))]
pub fn alert(text: &str) {
    #[cfg(windows)]
    windows::alert(text);
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;

    fn descend(depth: u32) -> u32 {
        let locals = [1_u8; 1 << 16];
        if depth == 0 { 0 } else { descend(depth - 1) + u32::from(black_box(&locals)[0]) }
    }

    #[test]
    fn a_large_stack_holds_more_than_an_ordinary_one() {
        assert_eq!(super::on_large_stack(|| descend(48)), 48);
    }
}
