//! The palette of an indexed Aseprite file, which any frame may change.

use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;

use super::long;

pub(super) type Palette = [[u8; 4]; 256];

pub(super) fn palette(body: &[u8], palette: &mut Palette) -> Option<()> {
    let mut rest = body.get(20..)?;
    for color in palette.iter_mut().take(long(body, 8)?.saturating_add(1)).skip(long(body, 4)?) {
        let (after, entry) = parse_palette_entry(rest).ok()?;
        *color = [entry.color.red, entry.color.green, entry.color.blue, entry.color.alpha];
        rest = after;
    }
    Some(())
}

pub(super) fn old_palette(body: &[u8], six_bits: bool, palette: &mut Palette) -> Option<()> {
    let full = |level: u8| if six_bits { level << 2 | level >> 4 } else { level };
    let mut index = 0;
    for packet in parse_old_palette_chunk(body).ok()?.1.packets {
        index += usize::from(packet.entries_to_skip);
        for color in packet.colors {
            *palette.get_mut(index)? = [full(color.red), full(color.green), full(color.blue), 255];
            index += 1;
        }
    }
    Some(())
}
