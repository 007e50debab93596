//! The main loop: plays a live game in real time, in a window or without one.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use super::common::{Clock, LONGEST_BURST};
use super::live::{Listener, Live};
use super::screen::Screen;
use crate::world::Input;

/// The shortest sleep with a window. A game with a faster rate runs several ticks for each frame.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);

/// How long a rewind or a replay works between two looks at the window and the files.
const SLICE: Duration = Duration::from_millis(25);

/// Plays until the player, the listener or the count of ticks ends the game.
pub fn play(live: &mut Live, screen: Option<Screen>, listener: &mut dyn Listener) {
    super::system::sharpen_timers();
    let clock = Clock::new(Instant::now() + Duration::from_secs_f64(1.0 / live.rate()));
    let mut play = Play { live, screen, listener, clock, moved: true };
    let mut flow = play.live.report(play.listener);
    while flow.is_continue() {
        flow = play.frame();
    }
}

struct Play<'a> {
    live: &'a mut Live,
    listener: &'a mut dyn Listener,
    screen: Option<Screen>,
    clock: Clock<Instant>,
    /// Whether anything has happened since the last picture.
    moved: bool,
}

impl Play<'_> {
    fn frame(&mut self) -> ControlFlow<()> {
        let began = Instant::now();
        self.listen()?;
        self.work()?;
        self.advance(began)?;
        self.draw();
        self.rest(began)
    }

    fn listen(&mut self) -> ControlFlow<()> {
        let Some(Screen { window, tools, .. }) = &mut self.screen else { return Continue(()) };
        window.listen();
        self.moved |= tools.listen(window, self.live, self.listener)?;
        Continue(())
    }

    /// Goes on with a rewind, a replay or the trails.
    fn work(&mut self) -> ControlFlow<()> {
        self.moved |= self.live.work(Instant::now() + SLICE, self.listener)?;
        Continue(())
    }

    /// Runs the ticks that are due.
    fn advance(&mut self, now: Instant) -> ControlFlow<()> {
        if !self.live.is_running() {
            // The time that passes meanwhile is not owed.
            self.clock = Clock::new(Instant::now() + Duration::from_secs_f64(1.0 / self.live.rate()));
        }
        while !self.live.is_over() && self.clock.take(now, self.live.rate()) {
            let input = self.screen.as_mut().map_or_else(Input::default, |screen| screen.window.take_input());
            match self.screen.as_mut().and_then(|screen| screen.tools.meter.as_mut()) {
                Some(meter) => meter.tick(self.live, |live| live.tick(&input, self.listener))?,
                None => self.live.tick(&input, self.listener)?,
            }
            self.moved = true;
            if now.elapsed() > LONGEST_BURST {
                break;
            }
        }
        Continue(())
    }

    fn draw(&mut self) {
        if let Some(screen) = &mut self.screen {
            screen.draw(self.live, std::mem::take(&mut self.moved));
        }
    }

    /// Sleeps until the next tick. A save cuts that short, so that it is drawn at once.
    fn rest(&mut self, began: Instant) -> ControlFlow<()> {
        if self.live.is_over() {
            return Break(());
        }
        let mut until = self.clock.due();
        if let Some(screen) = &self.screen {
            let is_fast = Duration::from_secs_f64(1.0 / self.live.rate()) < SHORTEST_FRAME;
            until =
                if is_fast { began + SHORTEST_FRAME } else { until.min(began + screen.window.patience()) };
        }
        let until = if self.live.has_work() { began } else { until };
        self.moved |= self.live.rest(until, self.listener)?;
        Continue(())
    }
}
