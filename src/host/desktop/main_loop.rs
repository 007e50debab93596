//! Drives a workbench from the desktop: polls the window, asks for a frame, shows it, and sleeps.

use std::ops::ControlFlow::{self, Break};
use std::time::Duration;

use super::live::{DesktopGame, Listener};
use super::screen::Screen;
use super::system::{clock, sharpen_timers};
use crate::workbench::editor::Workbench;
use crate::workbench::host::NoInput;

/// The shortest sleep with a window. A game with a faster rate runs several ticks for each frame.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

/// Plays until the player, the listener or the count of ticks ends the game.
pub fn play(game: &mut DesktopGame<impl Listener>, mut screen: Option<Screen>) {
    sharpen_timers();
    let mut flow = game.workbench.begin(&mut game.host);
    while flow.is_continue() {
        flow = frame(game, screen.as_mut());
    }
}

fn frame(game: &mut DesktopGame<impl Listener>, mut screen: Option<&mut Screen>) -> ControlFlow<()> {
    let began = clock();
    match &mut screen {
        Some(screen) => {
            screen.window.poll();
            game.workbench.update(began, &mut screen.window, &mut game.host)?;
            screen.draw(&mut game.workbench);
        }
        None => game.workbench.update(began, &mut NoInput, &mut game.host)?,
    }
    if game.workbench.live.is_over() {
        return Break(());
    }
    // A save cuts the sleep short, so that it is drawn at once.
    let next = next_frame(began, &game.workbench, screen.as_deref());
    game.wait_for_save(next.saturating_sub(clock()))
}

/// When the frame after the one that `began` is wanted.
fn next_frame(began: Duration, workbench: &Workbench, screen: Option<&Screen>) -> Duration {
    if workbench.live.has_work() {
        return began;
    }
    let Some(screen) = screen else { return workbench.next_tick() };
    if Duration::from_secs_f64(1.0 / workbench.live.rate()) < SHORTEST_FRAME {
        return began + SHORTEST_FRAME;
    }
    workbench.next_tick().min(began + screen.window.poll_interval())
}
