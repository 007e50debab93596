//! Finds a gamepad in SDL's database, or among the player's own mappings.
//!
//! A mapping is a line such as `03000000790000001100000010010000,Some Pad,a:b2,dpup:-a1,`. It begins with a GUID:
//! eight 16-bit numbers, low byte first, which are the bus, a checksum of the name, the vendor, 0, the product, 0,
//! the version and 0. A device with no vendor has the start of its name after the checksum instead.

use std::{env, fs};

use super::descriptor::Descriptor;

/// `build.rs` takes this from SDL's source.
pub const BUILT_IN: &str = include_str!(concat!(env!("OUT_DIR"), "/gamepads.txt"));

type Guid = [u16; 8];
const CHECKSUM: usize = 1;
const VERSION: usize = 6;

/// The player's mappings, from where SDL looks for them. Steam sets the first of these variables.
pub fn players_mappings() -> String {
    let lines = env::var("SDL_GAMECONTROLLERCONFIG").unwrap_or_default();
    let file = env::var_os("SDL_GAMECONTROLLERCONFIG_FILE").and_then(|path| fs::read(path).ok());
    format!("{}\n{lines}", String::from_utf8_lossy(&file.unwrap_or_default()))
}

/// The fields of the mapping for a device.
///
/// The version often tells which driver is in use, and drivers number the buttons differently. So a mapping for
/// another version serves only a pad whose driver does not say what its buttons mean.
pub fn find<'a>(device: &Descriptor, players: &'a str) -> Option<&'a str> {
    let sources = [players, BUILT_IN];
    let in_any = |any_version| sources.into_iter().find_map(|lines| best(lines, device, any_version));
    in_any(false).or_else(|| if device.has_named_buttons() { None } else { in_any(true) })
}

/// Cheap pads of different makes share one vendor and product, so a mapping that has the checksum of the
/// device's name is better than one with none. Among equals, the last line wins.
fn best<'a>(lines: &'a str, device: &Descriptor, any_version: bool) -> Option<&'a str> {
    let wanted = guid(device);
    let fitting = lines.lines().filter_map(parse).filter(|(guid, _)| {
        let fits = |at: usize| match at {
            CHECKSUM => guid[at] == 0 || guid[at] == wanted[at],
            VERSION if any_version && device.vendor != 0 => true,
            _ => guid[at] == wanted[at],
        };
        (0..wanted.len()).all(fits)
    });
    fitting.max_by_key(|(guid, _)| guid[CHECKSUM] != 0).map(|(_, fields)| fields)
}

/// A line's GUID and fields. `None` for a comment, a broken line, or one for another system.
pub fn parse(line: &str) -> Option<(Guid, &str)> {
    let mut parts = line.trim_start_matches('\u{feff}').trim().splitn(3, ',');
    let (digits, _name, fields) = (parts.next()?, parts.next()?, parts.next()?);
    let field = |name: &str| fields.split(',').find_map(|field| field.trim().strip_prefix(name));
    if field("platform:").is_some_and(|platform| !platform.eq_ignore_ascii_case("Linux")) {
        return None;
    }
    let mut guid = Guid::default();
    for (at, number) in guid.iter_mut().enumerate() {
        *number = u16::from_str_radix(digits.get(at * 4..at * 4 + 4)?, 16).ok()?.swap_bytes();
    }
    if let Some(checksum) = field("crc:") {
        guid[CHECKSUM] = u16::from_str_radix(checksum, 16).ok()?;
    }
    Some((guid, fields))
}

fn guid(device: &Descriptor) -> Guid {
    let mut guid =
        [device.bus, checksum(&device.name), device.vendor, 0, device.product, 0, device.version, 0];
    if device.vendor == 0 {
        let mut letters = device.name.bytes().take(11);
        for number in &mut guid[CHECKSUM + 1..] {
            *number = u16::from_le_bytes([letters.next().unwrap_or(0), letters.next().unwrap_or(0)]);
        }
    }
    guid
}

/// CRC-16/ARC.
fn checksum(name: &str) -> u16 {
    let mut sum = 0;
    for byte in name.bytes() {
        sum ^= u16::from(byte);
        for _ in 0..8 {
            sum = if sum & 1 == 1 { (sum >> 1) ^ 0xa001 } else { sum >> 1 };
        }
    }
    sum
}
