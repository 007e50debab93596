//! The host in a web page, whose other half is the script in `page/`.

mod changing;
mod devices;
mod exports;
mod game;
mod imports;
mod messages;
mod output;
mod pack;
mod player;
mod playground;
mod program;
mod saves;
mod screen;
mod storage;

use std::process::ExitCode;

use crate::engine::Registry;

/// Hands the steps and models of `registry` to the page that `paperstage pack --web` wrote, which then plays
/// its game with them.
pub fn main(registry: Registry) -> ExitCode {
    exports::begin(player::Player::new(registry));
    ExitCode::SUCCESS
}

/// The same for the playground's page.
pub fn playground_main(registry: Registry) -> ExitCode {
    exports::begin(playground::Playground::new(registry));
    ExitCode::SUCCESS
}
