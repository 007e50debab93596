//! The host in a web page, whose other half is the script in `page/`.

mod devices;
mod exports;
mod game;
mod imports;
mod messages;
mod saves;
mod storage;

use std::process::ExitCode;

use crate::engine::Registry;

/// Hands the steps and models of `registry` to the page that `paperstage pack --web` wrote, which then plays
/// its game with them.
pub fn main(registry: Registry) -> ExitCode {
    exports::begin(registry);
    ExitCode::SUCCESS
}
