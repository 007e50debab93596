//! Gamepads, which may come and go while a game runs.

#[cfg(target_os = "linux")]
#[path = "linux.rs"]
mod devices;
#[cfg(any(windows, target_os = "macos"))]
#[path = "gilrs.rs"]
mod devices;
#[cfg(not(any(target_os = "linux", windows, target_os = "macos")))]
#[path = "none.rs"]
mod devices;

use super::common::{Controls, Report, Seats};

/// All gamepads.
pub struct Pads {
    devices: devices::Devices,
    seats: Seats,
}

impl Pads {
    pub fn new() -> Self {
        Self { devices: devices::Devices::new(), seats: Seats::default() }
    }

    /// Passes on what has happened since the last call.
    pub fn poll(&mut self, controls: &mut Controls) {
        while let Some((device, report)) = self.devices.next_report() {
            self.seats.apply(device, report, controls);
        }
    }
}
