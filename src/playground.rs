//! The engine of the playground, which `playground/build` puts in its page.

fn main() -> std::process::ExitCode {
    paperstage::playground_main(paperstage::Registry::new())
}
