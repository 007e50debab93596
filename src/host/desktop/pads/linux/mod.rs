//! Gamepads on Linux, read straight from the kernel's event devices.

mod database;
mod descriptor;
mod guess;
mod layout;
mod mapping;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{fs, thread};

use evdev::Device;

use super::Report;
use descriptor::Descriptor;
use layout::Layout;

const SCAN_EVERY: Duration = Duration::from_secs(1);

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
    let players_mappings = database::players_mappings();
    loop {
        readers.retain(|_, reader| !reader.is_finished());
        let nodes = nodes();
        for (path, _) in nodes.iter().filter(|node| !tried.contains(*node)) {
            if !readers.contains_key(path)
                && let Ok(device) = Device::open(path)
                && let Some(descriptor) = Descriptor::of(&device)
            {
                let layout = layout_of(&descriptor, &players_mappings);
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
            .flat_map(|event| layout.reports(event))
            .any(|report| reports.send((number, report)).is_err())
        {
            return;
        }
    }
    let _ = reports.send((number, Report::Unplugged));
}

fn layout_of(device: &Descriptor, players_mappings: &str) -> Layout {
    match database::find(device, players_mappings) {
        Some(fields) => mapping::layout(fields, device),
        None => guess::layout(device),
    }
}
