//! The workbench as a host drives it: a live game, its tools and its pace.
//!
//! For each frame the host calls [`Workbench::update`], and then [`Workbench::draw`] if there is something new.
//! Between frames it hands over each fresh load of the files. Nothing here waits, so it does not matter whether
//! the host owns the loop and sleeps, or is called back as a web page is.

use std::ops::ControlFlow::{self, Continue};
use std::time::Duration;

use super::host::{Host, InputSource};
use super::live::{LiveGame, Settings};
use super::pacer::{Clock, Paced, Pacer};
use super::panel::BACKDROP;
use super::tools::Tools;
use crate::engine::{Loaded, Loader};
use crate::math::Vec2;
use crate::render::DrawList;

/// The size of the picture until the game has started, in stage pixels.
pub const WAITING_VIEW: Vec2 = Vec2::new(800.0, 600.0);

/// How long a rewind or a replay works in one frame.
const WORK_SLICE: Duration = Duration::from_millis(25);

pub struct Workbench {
    pub live: LiveGame,
    tools: Tools,
    pacer: Pacer,
    clock: Clock,
    needs_drawing: bool,
}

#[cfg_attr(not(feature = "desktop"), expect(dead_code, reason = "only the desktop sleeps between ticks"))]
impl Workbench {
    /// Starts from the first load of `scene`, good or not.
    pub fn new(
        loader: Loader,
        scene: &str,
        first: &Loaded,
        settings: Settings,
        clock: Clock,
        host: &mut dyn Host,
    ) -> Self {
        let live = LiveGame::new(loader, scene, first, settings, host);
        Self { live, tools: Tools::new(clock), pacer: Pacer::new(clock, 0.0), clock, needs_drawing: true }
    }

    /// For a host that is called once for each refresh of the screen. See [`Pacer::new`].
    #[cfg(all(feature = "web", not(feature = "desktop")))]
    pub fn with_slack(self, slack: f64) -> Self {
        Self { pacer: Pacer::new(self.clock, slack), ..self }
    }

    /// Reports the first moment, and counts the time from now.
    pub fn begin(&mut self, host: &mut dyn Host) -> ControlFlow<()> {
        self.reset_pacer();
        self.live.report(host)
    }

    /// Does the work of the frame that began at `now`. A `Break` means that the author or the host has ended the game.
    pub fn update(
        &mut self,
        now: Duration,
        input: &mut dyn InputSource,
        host: &mut dyn Host,
    ) -> ControlFlow<()> {
        self.needs_drawing |= self.tools.update(input, &mut self.live, host)?;

        let clock = self.clock;
        let deadline = clock() + WORK_SLICE;
        self.needs_drawing |= self.live.work(&|| clock() >= deadline, host)?;

        if !self.live.is_running() {
            // The time that passes during a pause or a rewind is not made up for.
            self.reset_pacer();
        }
        let mut ticker =
            Ticker { live: &mut self.live, tools: &mut self.tools, input, host, has_ticked: false };
        self.pacer.run_due_ticks(&mut ticker, now, now)?;
        self.needs_drawing |= ticker.has_ticked;
        Continue(())
    }

    /// Takes a fresh load of the files, good or bad. Hold it back while [`LiveGame::can_reload`] is false.
    pub fn reload(&mut self, loaded: &Loaded, host: &mut dyn Host) -> ControlFlow<()> {
        self.needs_drawing = true;
        self.live.reload(loaded, host)
    }

    /// When the next tick is due, by the host's clock.
    pub fn next_tick(&self) -> Duration {
        self.pacer.due()
    }

    /// Whether anything has happened since the last [`Self::draw`].
    pub fn needs_drawing(&self) -> bool {
        self.needs_drawing
    }

    /// Fills a list with the game, then the tools, then the errors. `scale` is the frame's pixels for each pixel of
    /// the stage, and `density` for each pixel of an ordinary screen.
    pub fn draw(&mut self, list: &mut DrawList, scale: f64, density: f64) {
        self.needs_drawing = false;
        match self.live.game_mut() {
            Some(game) => game.fill(list, scale),
            None => {
                let size = WAITING_VIEW * scale;
                list.begin(size.x.round() as u32, size.y.round() as u32, BACKDROP);
            }
        }
        self.tools.draw(&self.live, list, scale, density);
        self.live.panel.draw(list, density);
    }

    /// Tells the meter how long it took to fill the list and to render it.
    pub fn note_drawing_time(&mut self, time: Duration) {
        if let Some(meter) = &mut self.tools.meter {
            meter.note_frame(time);
        }
    }

    fn reset_pacer(&mut self) {
        self.pacer.reset(Some((self.clock)() + Duration::from_secs_f64(1.0 / self.live.rate())));
    }
}

/// What the ticks of one frame need.
struct Ticker<'a> {
    live: &'a mut LiveGame,
    tools: &'a mut Tools,
    input: &'a mut dyn InputSource,
    host: &'a mut dyn Host,
    has_ticked: bool,
}

impl Paced for Ticker<'_> {
    fn rate(&self) -> f64 {
        self.live.rate()
    }

    fn is_over(&self) -> bool {
        self.live.is_over()
    }

    fn tick(&mut self) -> ControlFlow<()> {
        self.has_ticked = true;
        let input = self.input.take_input();
        match &mut self.tools.meter {
            Some(meter) => meter.time_tick(self.live, |live| live.tick(&input, self.host)),
            None => self.live.tick(&input, self.host),
        }
    }
}
