//! Where the systems differ in their processes, disks and executables.

pub mod disk;
#[cfg(target_os = "linux")]
mod linux;
pub mod program;
#[cfg(windows)]
mod windows;

use std::thread;

#[cfg(target_os = "linux")]
pub use linux::{Stream, silently};
#[cfg(windows)]
pub use windows::refuse_input_methods;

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
    if IS_WINDOWS { on_roomy_thread(work) } else { work() }
}

/// A thread with the stack to load the most deeply nested game.
pub fn roomy_thread(name: &str) -> thread::Builder {
    thread::Builder::new().name(name.to_owned()).stack_size(STACK)
}

fn on_roomy_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let thread =
            roomy_thread("main").spawn_scoped(scope, work).expect("a new process can start a thread");
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// Makes a wait end within a millisecond of its time. On Windows it is otherwise up to 15.6, nearly a tick.
pub fn sharpen_timers() {
    #[cfg(windows)]
    windows::timeBeginPeriod(1);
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
        let room = [1_u8; 1 << 16];
        if depth == 0 { 0 } else { descend(depth - 1) + u32::from(black_box(&room)[0]) }
    }

    #[test]
    fn a_roomy_thread_holds_more_than_an_ordinary_one() {
        assert_eq!(super::on_roomy_thread(|| descend(48)), 48);
    }
}
