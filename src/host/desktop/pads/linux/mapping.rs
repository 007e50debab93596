//! Reads the fields of an SDL mapping, such as `a:b2,dpup:h0.1,lefty:a1~,lefttrigger:+a2`, into a layout.
//!
//! Before the colon stands a control of an Xbox pad, and after it the device's button (`b`), axis (`a`) or hat (`h`,
//! a d-pad), by number. A sign takes half of an axis, and `~` turns one round. The numbers are not the kernel's
//! codes: they count the controls that the device has, in SDL's order.

use evdev::{AbsoluteAxisCode, KeyCode};

use super::descriptor::{Axis, Descriptor};
use super::layout::{Binding, Control, Layout, Target};

/// Marks a mapping that goes by the letters on a Nintendo pad, where A and B, and X and Y, have changed places.
const BY_LETTERS: &str = "hint:SDL_GAMECONTROLLER_USE_BUTTON_LABELS";

/// Fields that name a control which a game or the device lacks are passed over.
pub fn layout(fields: &str, device: &Descriptor) -> Layout {
    let (controls, by_letters) = (Numbered::of(device), fields.contains(BY_LETTERS));
    let binding = |field: &str| {
        let (name, control) = field.trim().split_once(':')?;
        let name = match name {
            "a" if by_letters => "b",
            "b" if by_letters => "a",
            "x" if by_letters => "y",
            "y" if by_letters => "x",
            _ => name,
        };
        let target = match (target(name)?, control.starts_with('a')) {
            // A trigger rests at one end of a whole axis, but a button counts only from the middle.
            (Target::Button(button), true) if !name.ends_with("trigger") => Target::Stick(["", button]),
            (target, _) => target,
        };
        Some(Binding { control: controls.get(control)?, target })
    };
    Layout(fields.split(',').filter_map(binding).collect())
}

fn target(name: &str) -> Option<Target> {
    Some(Target::Button(match name {
        "leftx" => return Some(Target::Stick(["left", "right"])),
        "lefty" => return Some(Target::Stick(["up", "down"])),
        "rightx" => return Some(Target::Stick(["aim_left", "aim_right"])),
        "righty" => return Some(Target::Stick(["aim_up", "aim_down"])),
        "a" => "a",
        "b" => "b",
        "x" => "x",
        "y" => "y",
        "leftshoulder" => "lb",
        "rightshoulder" => "rb",
        "lefttrigger" => "lt",
        "righttrigger" => "rt",
        "leftstick" => "ls",
        "rightstick" => "rs",
        "start" => "start",
        "back" => "select",
        "dpleft" | "-leftx" => "left",
        "dpright" | "+leftx" => "right",
        "dpup" | "-lefty" => "up",
        "dpdown" | "+lefty" => "down",
        "-rightx" => "aim_left",
        "+rightx" => "aim_right",
        "-righty" => "aim_up",
        "+righty" => "aim_down",
        _ => return None,
    }))
}

/// A device's controls as SDL numbers them.
struct Numbered {
    buttons: Vec<KeyCode>,
    axes: Vec<Axis>,
    /// The horizontal and the vertical axis of each.
    hats: Vec<[Option<Axis>; 2]>,
}

impl Numbered {
    fn of(device: &Descriptor) -> Self {
        // Keys with codes below those of joysticks, such as a keyboard's, come last.
        let mut buttons = device.keys.clone();
        buttons.sort_by_key(|key| (key.0 < KeyCode::BTN_TRIGGER.0, key.0));
        // The kernel has codes for four hats. Some drivers use them for analogue axes, which count as axes.
        let (mut axes, mut hats) = (device.axes.clone(), Vec::new());
        for x in (AbsoluteAxisCode::ABS_HAT0X.0..=AbsoluteAxisCode::ABS_HAT3X.0).step_by(2) {
            let codes = [x, x + 1];
            let hat = codes.map(|code| axes.iter().find(|axis| axis.code.0 == code).copied());
            if hat.iter().any(Option::is_some) && hat.iter().flatten().all(|axis| axis.is_digital) {
                hats.push(hat);
                axes.retain(|axis| !codes.contains(&axis.code.0));
            }
        }
        Self { buttons, axes, hats }
    }

    fn get(&self, written: &str) -> Option<Control> {
        if let Some(number) = written.strip_prefix('b') {
            return Some(Control::Key(*self.buttons.get(number.parse::<usize>().ok()?)?));
        }
        if let Some(hat) = written.strip_prefix('h') {
            let (number, direction) = hat.split_once('.')?;
            let [x, y] = *self.hats.get(number.parse::<usize>().ok()?)?;
            return match direction {
                "1" => part(y?, "-", false),
                "2" => part(x?, "+", false),
                "4" => part(y?, "+", false),
                "8" => part(x?, "-", false),
                _ => None,
            };
        }
        let (sign, number) = written.split_once('a')?;
        let axis = self.axes.get(number.trim_end_matches('~').parse::<usize>().ok()?)?;
        part(*axis, sign, number.ends_with('~'))
    }
}

/// The half of an axis that a sign stands for, from the middle outward; with no sign, all of it.
fn part(axis: Axis, sign: &str, is_reversed: bool) -> Option<Control> {
    let middle = axis.least.midpoint(axis.greatest);
    let (from, to) = match sign {
        "" => (axis.least, axis.greatest),
        "+" => (middle, axis.greatest),
        "-" => (middle, axis.least),
        _ => return None,
    };
    let (from, to) = if is_reversed { (to, from) } else { (from, to) };
    Some(Control::Axis { code: axis.code, from, to })
}
