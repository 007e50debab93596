//! The host in a web page, in place of the desktop's. Its other half is the script in `assets/web`.

mod bridge;
#[path = "../common/mod.rs"]
mod common;
mod devices;
mod messages;
mod playing;
mod storage;

use std::process::ExitCode;

use crate::engine::Registry;

/// Hands the steps and models of `registry` to the page that `paperstage pack --web` wrote, which then plays
/// its game with them.
pub fn main(registry: Registry) -> ExitCode {
    bridge::begin(registry);
    ExitCode::SUCCESS
}
