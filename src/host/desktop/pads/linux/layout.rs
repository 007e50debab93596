//! Which of a game's buttons each of a device's buttons and axes stands for.

use evdev::{AbsoluteAxisCode, EventSummary, InputEvent, KeyCode};

use crate::host::common::Report;

pub struct Layout(pub Vec<Binding>);

pub struct Binding {
    pub control: Control,
    pub target: Target,
}

#[derive(Clone, Copy)]
pub enum Control {
    Key(KeyCode),
    /// An axis, or half of one, as it goes from one value to another. `to` may be the smaller.
    Axis {
        code: AbsoluteAxisCode,
        from: f32,
        to: f32,
    },
}

#[derive(Clone, Copy)]
pub enum Target {
    /// Pressed towards the control's far end.
    Button(&'static str),
    /// One button towards each end, and neither in the middle.
    Stick([&'static str; 2]),
}

impl Layout {
    /// One event may make several reports: an axis can be two sides of a d-pad.
    pub fn reports(&self, event: InputEvent) -> impl Iterator<Item = Report> {
        self.0.iter().zip(0..).filter_map(move |(binding, code)| {
            let travel = binding.control.travel(event)?;
            Some(match binding.target {
                Target::Button(name) => Report::Moved { code, names: ["", name], amount: travel },
                Target::Stick(names) => Report::Moved { code, names, amount: travel * 2.0 - 1.0 },
            })
        })
    }
}

impl Control {
    /// How far it has gone, from 0 to 1, if the event is about it.
    fn travel(self, event: InputEvent) -> Option<f32> {
        match (self, event.destructure()) {
            (Self::Key(key), EventSummary::Key(_, moved, value)) if moved == key => Some(value.min(1) as f32),
            (Self::Axis { code, from, to }, EventSummary::AbsoluteAxis(_, moved, value))
                if moved == code && from != to =>
            {
                Some(((value as f32 - from) / (to - from)).clamp(0.0, 1.0))
            }
            _ => None,
        }
    }
}
