//! Gamepads on Linux, read straight from the kernel's event devices.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{fs, thread};

use evdev::{AbsoluteAxisCode as Axis, Device, EventSummary, InputEvent, KeyCode};

use super::Report;

const SCAN_EVERY: Duration = Duration::from_secs(1);

/// Sony and Nintendo, whose drivers name the face buttons by place. The others go by an Xbox pad's letters,
/// and the kernel gives X the same code as north.
const NAMED_BY_PLACE: [u16; 2] = [0x054c, 0x057e];

/// The numbered buttons of a plain USB pad, in their usual order.
const NUMBERED: [&str; 12] = ["y", "b", "a", "x", "lb", "rb", "lt", "rt", "select", "start", "ls", "rs"];

/// The system's gamepads. Opening and closing a device is slow, so other threads do all the reading.
pub struct Devices {
    reports: Receiver<(usize, Report)>,
    /// Dropping this ends the search for new pads.
    _searching: Sender<()>,
}

impl Devices {
    pub fn new() -> Self {
        let (sender, reports) = mpsc::channel();
        let (searching, ended) = mpsc::channel();
        thread::spawn(move || search(&sender, &ended));
        Self { reports, _searching: searching }
    }

    pub fn next_report(&mut self) -> Option<(usize, Report)> {
        self.reports.try_recv().ok()
    }
}

fn search(reports: &Sender<(usize, Report)>, ended: &Receiver<()>) {
    let mut readers: BTreeMap<PathBuf, thread::JoinHandle<_>> = BTreeMap::new();
    let mut tried = Vec::new();
    let mut number = 0;
    loop {
        readers.retain(|_, reader| !reader.is_finished());
        let nodes = nodes();
        for (path, _) in nodes.iter().filter(|node| !tried.contains(*node)) {
            if !readers.contains_key(path)
                && let Ok(device) = Device::open(path)
                && let Some(layout) = Layout::of(&device)
            {
                number += 1;
                let reports = reports.clone();
                let _ = reports.send((number, Report::Plugged));
                readers.insert(path.clone(), thread::spawn(move || read(device, &layout, number, &reports)));
            }
        }
        tried = nodes;
        if ended.recv_timeout(SCAN_EVERY) != Err(RecvTimeoutError::Timeout) {
            return;
        }
    }
}

/// The event devices, each with the time of its last change: permission comes a moment after the device.
fn nodes() -> Vec<(PathBuf, [i64; 2])> {
    let entries = fs::read_dir("/dev/input").into_iter().flatten().flatten();
    let mut nodes: Vec<_> = entries
        .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"event"))
        .filter_map(|entry| {
            entry.metadata().ok().map(|node| (entry.path(), [node.ctime(), node.ctime_nsec()]))
        })
        .collect();
    nodes.sort();
    nodes
}

fn read(mut device: Device, layout: &Layout, number: usize, reports: &Sender<(usize, Report)>) {
    while let Ok(events) = device.fetch_events() {
        if events
            .filter_map(|event| layout.report(event))
            .any(|report| reports.send((number, report)).is_err())
        {
            return;
        }
    }
    let _ = reports.send((number, Report::Unplugged));
}

/// What one device's codes mean.
struct Layout {
    named_by_place: bool,
    /// Each axis with its least and greatest value.
    axes: Vec<(Axis, f32, f32)>,
}

impl Layout {
    /// `None` for a device that is not a gamepad.
    fn of(device: &Device) -> Option<Self> {
        let keys = device.supported_keys()?;
        if !keys.contains(KeyCode::BTN_SOUTH) && !keys.contains(KeyCode::BTN_TRIGGER) {
            return None;
        }
        let axes = device.get_absinfo().into_iter().flatten();
        Some(Self {
            named_by_place: NAMED_BY_PLACE.contains(&device.input_id().vendor()),
            axes: axes.map(|(axis, range)| (axis, range.minimum() as f32, range.maximum() as f32)).collect(),
        })
    }

    fn report(&self, event: InputEvent) -> Option<Report> {
        let (names, amount) = match event.destructure() {
            EventSummary::Key(_, key, value) => (["", self.name(key)?], value.min(1) as f32),
            EventSummary::AbsoluteAxis(_, axis, value) => {
                let (least, greatest) = self.range(axis)?;
                let share = (value as f32 - least) / (greatest - least);
                let sides = self.sides(axis)?;
                (sides, if sides[0].is_empty() { share } else { share * 2.0 - 1.0 })
            }
            _ => return None,
        };
        Some(Report::Moved {
            code: u32::from(event.event_type().0) << 16 | u32::from(event.code()),
            names,
            amount,
        })
    }

    fn range(&self, axis: Axis) -> Option<(f32, f32)> {
        self.axes.iter().find(|known| known.0 == axis && known.1 < known.2).map(|known| (known.1, known.2))
    }

    fn name(&self, key: KeyCode) -> Option<&'static str> {
        Some(match key {
            KeyCode::BTN_SOUTH => "a",
            KeyCode::BTN_EAST => "b",
            KeyCode::BTN_WEST if self.named_by_place => "x",
            KeyCode::BTN_NORTH if self.named_by_place => "y",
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

    fn sides(&self, axis: Axis) -> Option<[&'static str; 2]> {
        // A pad without RX has its right stick where the others have their triggers.
        let z_is_trigger = self.range(Axis::ABS_RX).is_some();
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
}

#[cfg(test)]
mod tests {
    use evdev::EventType;

    use super::*;

    fn meaning(layout: &Layout, kind: EventType, code: u16, value: i32) -> Option<([&'static str; 2], f32)> {
        match layout.report(InputEvent::new(kind.0, code, value))? {
            Report::Moved { names, amount, .. } => Some((names, amount)),
            _ => None,
        }
    }

    #[test]
    fn axes_are_read_by_their_own_range() {
        let axes =
            vec![(Axis::ABS_Y, -32768.0, 32767.0), (Axis::ABS_RX, 0.0, 255.0), (Axis::ABS_Z, 0.0, 1023.0)];
        let mut pad = Layout { named_by_place: false, axes };
        let axis = |pad: &Layout, axis: Axis, value| meaning(pad, EventType::ABSOLUTE, axis.0, value);
        assert_eq!(axis(&pad, Axis::ABS_Y, -32768), Some((["up", "down"], -1.0)));
        assert_eq!(axis(&pad, Axis::ABS_RX, 255), Some((["aim_left", "aim_right"], 1.0)));
        assert_eq!(axis(&pad, Axis::ABS_Z, 0), Some((["", "lt"], 0.0)));
        assert_eq!(axis(&pad, Axis::ABS_X, 0), None);
        pad.axes.remove(1);
        assert_eq!(axis(&pad, Axis::ABS_Z, 0), Some((["aim_left", "aim_right"], -1.0)));
    }

    #[test]
    fn x_is_the_left_face_button_on_every_make() {
        for (named_by_place, key) in
            [(false, KeyCode::BTN_NORTH), (true, KeyCode::BTN_WEST), (false, KeyCode::BTN_TOP)]
        {
            let pad = Layout { named_by_place, axes: Vec::new() };
            assert_eq!(meaning(&pad, EventType::KEY, key.0, 1), Some((["", "x"], 1.0)));
        }
    }
}
