//! Finds TrueType letters that are built from so many nested parts that drawing them would never end.

use ttf_parser::{Face, GlyphId, Tag, loca};

const PART_LIMIT: u32 = 256;
const DEPTH_LIMIT: u32 = 16;

/// Whether every glyph has few parts, counting the parts of its parts.
pub(super) fn are_within_limit(face: &Face<'_>) -> bool {
    let table = |tag| face.raw_face().table(Tag::from_bytes(tag));
    let (glyphs, format) = (face.tables().maxp.number_of_glyphs, face.tables().head.index_to_location_format);
    let places = table(b"loca").and_then(|places| loca::Table::parse(glyphs, format, places));
    let (Some(places), Some(outlines)) = (places, table(b"glyf")) else { return true };
    let glyph =
        |id| places.glyph_range(GlyphId(id)).and_then(|range| outlines.get(range)).unwrap_or_default();
    (0..glyphs.get()).all(|id| count(&glyph, id, 0, &mut 0).is_some())
}

/// Adds the parts of glyph `id` to `total`; `None` past a limit.
fn count<'a>(glyph: &impl Fn(u16) -> &'a [u8], id: u16, depth: u32, total: &mut u32) -> Option<()> {
    const WIDE_OFFSETS: u8 = 0x01;
    const MORE: u8 = 0x20;
    // A glyph made of others has a negative number of contours.
    let data @ [0x80..=0xFF, ..] = glyph(id) else { return Some(()) };
    let mut at = 10;
    while let Some(&[_, flags, high, low]) = data.get(at..at + 4) {
        *total += 1;
        if *total > PART_LIMIT || depth >= DEPTH_LIMIT {
            return None;
        }
        count(glyph, u16::from_be_bytes([high, low]), depth + 1, total)?;
        if flags & MORE == 0 {
            break;
        }
        let scale = [(0x80, 8), (0x40, 4), (0x08, 2)].into_iter().find(|(flag, _)| flags & flag != 0);
        at += if flags & WIDE_OFFSETS == 0 { 6 } else { 8 } + scale.map_or(0, |(_, length)| length);
    }
    Some(())
}
