//! Gamepads on Windows and macOS.

use gilrs::{Axis, Button, EventType, Gilrs, GilrsBuilder};

use super::Report;

/// The system's gamepads; none if it will not tell.
pub struct Devices(Option<Gilrs>);

impl Devices {
    pub fn new() -> Self {
        // Force feedback would keep a thread awake.
        let build = || GilrsBuilder::new().with_force_feedback(false).build().ok();
        // Where Windows Gaming Input is missing, `gilrs` panics. The game can do without.
        Self(std::panic::catch_unwind(build).ok().flatten())
    }

    pub fn next_report(&mut self) -> Option<(usize, Report)> {
        let gilrs = self.0.as_mut()?;
        std::iter::from_fn(|| gilrs.next_event())
            .find_map(|event| Some((event.id.into(), report(event.event)?)))
    }
}

fn report(event: EventType) -> Option<Report> {
    let (code, names, amount) = match event {
        EventType::Connected => return Some(Report::Plugged),
        EventType::Disconnected => return Some(Report::Unplugged),
        EventType::ButtonPressed(button, _) => (button as u32, ["", name(button)?], 1.0),
        EventType::ButtonReleased(button, _) => (button as u32, ["", name(button)?], 0.0),
        EventType::AxisChanged(axis, amount, _) => (1 << 16 | axis as u32, sides(axis)?, amount),
        _ => return None,
    };
    Some(Report::Moved { code, names, amount })
}

fn name(button: Button) -> Option<&'static str> {
    Some(match button {
        Button::South => "a",
        Button::East => "b",
        Button::West => "x",
        Button::North => "y",
        Button::LeftTrigger => "lb",
        Button::RightTrigger => "rb",
        Button::LeftTrigger2 => "lt",
        Button::RightTrigger2 => "rt",
        Button::LeftThumb => "ls",
        Button::RightThumb => "rs",
        Button::Start => "start",
        Button::Select => "select",
        Button::DPadLeft => "left",
        Button::DPadRight => "right",
        Button::DPadUp => "up",
        Button::DPadDown => "down",
        _ => return None,
    })
}

/// In `gilrs`, up is positive.
fn sides(axis: Axis) -> Option<[&'static str; 2]> {
    Some(match axis {
        Axis::LeftStickX | Axis::DPadX => ["left", "right"],
        Axis::LeftStickY | Axis::DPadY => ["down", "up"],
        Axis::RightStickX => ["aim_left", "aim_right"],
        Axis::RightStickY => ["aim_down", "aim_up"],
        _ => return None,
    })
}
