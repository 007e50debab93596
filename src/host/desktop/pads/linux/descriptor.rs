//! What the kernel says of a device: who made it, and which buttons and axes it has.

use evdev::{AbsoluteAxisCode, Device, KeyCode};

pub struct Descriptor {
    pub name: String,
    pub bus: u16,
    pub vendor: u16,
    pub product: u16,
    pub version: u16,
    /// In the order of their codes, both.
    pub keys: Vec<KeyCode>,
    pub axes: Vec<Axis>,
}

#[derive(Clone, Copy)]
pub struct Axis {
    pub code: AbsoluteAxisCode,
    pub least: f32,
    pub greatest: f32,
    /// Whether it has a few fixed positions, as one side of a d-pad has.
    pub is_digital: bool,
}

impl Descriptor {
    /// `None` for a device that is not a gamepad.
    pub fn of(device: &Device) -> Option<Self> {
        let keys = device.supported_keys()?;
        if !keys.contains(KeyCode::BTN_SOUTH) && !keys.contains(KeyCode::BTN_TRIGGER) {
            return None;
        }
        let axes = device.get_absinfo().into_iter().flatten().map(|(code, axis)| Axis {
            code,
            least: axis.minimum() as f32,
            greatest: axis.maximum() as f32,
            is_digital: (axis.minimum(), axis.maximum()) == (-1, 1)
                || (axis.fuzz(), axis.flat(), axis.resolution()) == (0, 0, 0),
        });
        let id = device.input_id();
        Some(Self {
            name: device.name().unwrap_or_default().to_owned(),
            bus: id.bus_type().0,
            vendor: id.vendor(),
            product: id.product(),
            version: id.version(),
            keys: keys.iter().collect(),
            axes: axes.collect(),
        })
    }

    /// Whether a driver that knows the pad has given its buttons their meanings. The driver for unknown pads
    /// hands out codes in a row, and so uses `BTN_C`, or starts from `BTN_TRIGGER`.
    pub fn has_named_buttons(&self) -> bool {
        self.keys.contains(&KeyCode::BTN_SOUTH) && !self.keys.contains(&KeyCode::BTN_C)
    }
}
