//! The only code that touches disk, clock, window, sound and gamepads: one host for each kind of machine.
//!
//! A build has one of them, since each gives the library its `main`. Neither imports from the other.

mod common;
#[cfg(feature = "desktop")]
pub mod desktop;
#[cfg(not(feature = "desktop"))]
pub mod web;
