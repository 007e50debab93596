//! Systems on which no gamepads are read.

use super::Report;

pub struct Devices;

impl Devices {
    pub fn new() -> Self {
        Self
    }

    pub fn next_report(&mut self) -> Option<(usize, Report)> {
        None
    }
}
