//! Times collisions by a clock that the host lends. Nothing in the game depends on it.

use std::time::Duration;

#[derive(Clone, Copy, Debug, Default)]
pub struct Stopwatch {
    clock: Option<fn() -> Duration>,
    spent: Duration,
}

impl Stopwatch {
    /// `clock` counts from any fixed moment. Without one nothing is timed.
    pub fn new(clock: Option<fn() -> Duration>) -> Self {
        Self { clock, spent: Duration::ZERO }
    }

    pub fn spent(&self) -> Duration {
        self.spent
    }

    /// The moment to pass to [`Self::stop`].
    pub fn start(&self) -> Option<Duration> {
        self.clock.map(|clock| clock())
    }

    pub fn stop(&mut self, began: Option<Duration>) {
        if let (Some(clock), Some(began)) = (self.clock, began) {
            self.spent += clock().saturating_sub(began);
        }
    }
}
