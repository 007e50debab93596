//! Gamepads, which may come and go while a game runs.

#[cfg(any(windows, target_os = "macos"))]
mod gilrs;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(any(target_os = "linux", windows, target_os = "macos")))]
mod none;

#[cfg(any(windows, target_os = "macos"))]
use self::gilrs::Devices;
#[cfg(target_os = "linux")]
use self::linux::Devices;
#[cfg(not(any(target_os = "linux", windows, target_os = "macos")))]
use self::none::Devices;
use crate::host::common::{Controls, Gamepads, Report};

/// All gamepads.
pub struct Pads {
    devices: Devices,
    gamepads: Gamepads,
}

impl Pads {
    pub fn new() -> Self {
        Self { devices: Devices::new(), gamepads: Gamepads::default() }
    }

    /// Passes on what has happened since the last call.
    pub fn poll(&mut self, controls: &mut Controls) {
        while let Some((device, report)) = self.devices.next_report() {
            self.gamepads.apply(device, report, controls);
        }
    }
}
