//! The engine of the playground, which `playground/build` puts in its page.

// With `--all-features` the library is the desktop's, and this is the command, as `paperstage-web` then is.
#[cfg(feature = "desktop")]
use paperstage::main as run;
#[cfg(not(feature = "desktop"))]
use paperstage::playground_main as run;

fn main() -> std::process::ExitCode {
    run(paperstage::Registry::new())
}
