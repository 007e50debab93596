//! The layout of a gamepad that has no mapping, by the kernel's names for its buttons and axes.

use evdev::{AbsoluteAxisCode as Axis, KeyCode};

use super::descriptor::Descriptor;
use super::layout::{Binding, Control, Layout, Target};

/// Sony and Nintendo, whose drivers name the face buttons by place. The others go by an Xbox pad's letters,
/// and the kernel gives X the same code as north.
const NAMED_BY_PLACE: [u16; 2] = [0x054c, 0x057e];

/// The numbered buttons of a plain USB pad, in their usual order.
const NUMBERED: [&str; 12] = ["y", "b", "a", "x", "lb", "rb", "lt", "rt", "select", "start", "ls", "rs"];

pub fn layout(device: &Descriptor) -> Layout {
    let named_by_place = NAMED_BY_PLACE.contains(&device.vendor);
    // A pad without RX has its right stick where the others have their triggers.
    let z_is_trigger = device.axes.iter().any(|axis| axis.code == Axis::ABS_RX);
    let keys = device.keys.iter().filter_map(|&key| {
        Some(Binding { control: Control::Key(key), target: Target::Button(name(key, named_by_place)?) })
    });
    let axes = device.axes.iter().filter_map(|axis| {
        let target = match sides(axis.code, z_is_trigger)? {
            ["", trigger] => Target::Button(trigger),
            sides => Target::Stick(sides),
        };
        Some(Binding {
            control: Control::Axis { code: axis.code, from: axis.least, to: axis.greatest },
            target,
        })
    });
    Layout(keys.chain(axes).collect())
}

fn name(key: KeyCode, named_by_place: bool) -> Option<&'static str> {
    Some(match key {
        KeyCode::BTN_SOUTH => "a",
        KeyCode::BTN_EAST => "b",
        KeyCode::BTN_WEST if named_by_place => "x",
        KeyCode::BTN_NORTH if named_by_place => "y",
        KeyCode::BTN_NORTH => "x",
        KeyCode::BTN_WEST => "y",
        KeyCode::BTN_TL => "lb",
        KeyCode::BTN_TR => "rb",
        KeyCode::BTN_TL2 => "lt",
        KeyCode::BTN_TR2 => "rt",
        KeyCode::BTN_THUMBL => "ls",
        KeyCode::BTN_THUMBR => "rs",
        KeyCode::BTN_START => "start",
        KeyCode::BTN_SELECT => "select",
        // Some wireless Xbox pads report their d-pad as four extra buttons.
        KeyCode::BTN_DPAD_LEFT | KeyCode::BTN_TRIGGER_HAPPY1 => "left",
        KeyCode::BTN_DPAD_RIGHT | KeyCode::BTN_TRIGGER_HAPPY2 => "right",
        KeyCode::BTN_DPAD_UP | KeyCode::BTN_TRIGGER_HAPPY3 => "up",
        KeyCode::BTN_DPAD_DOWN | KeyCode::BTN_TRIGGER_HAPPY4 => "down",
        _ => NUMBERED.get(usize::from(key.0.checked_sub(KeyCode::BTN_TRIGGER.0)?))?,
    })
}

fn sides(axis: Axis, z_is_trigger: bool) -> Option<[&'static str; 2]> {
    Some(match axis {
        Axis::ABS_X | Axis::ABS_HAT0X => ["left", "right"],
        Axis::ABS_Y | Axis::ABS_HAT0Y => ["up", "down"],
        Axis::ABS_Z if z_is_trigger => ["", "lt"],
        Axis::ABS_RZ if z_is_trigger => ["", "rt"],
        Axis::ABS_RX | Axis::ABS_Z => ["aim_left", "aim_right"],
        Axis::ABS_RY | Axis::ABS_RZ => ["aim_up", "aim_down"],
        Axis::ABS_BRAKE => ["", "lt"],
        Axis::ABS_GAS => ["", "rt"],
        _ => return None,
    })
}
