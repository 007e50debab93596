//! The outline round letters: all that lies within a distance of their ink.
//!
//! Two sweeps hand each pixel its nearest inked one, so a wide outline costs no more than a thin one.

use super::mask::Mask;

/// For a pixel, the way to its nearest inked pixel, and how far it is to the edge of the ink there.
#[derive(Clone, Copy)]
struct Nearest {
    x: i16,
    y: i16,
    distance: f32,
}

/// The ink of `mask`, spread by `width` pixels all round.
pub(super) fn spread(mask: &Mask, width: f32) -> Vec<u8> {
    let (columns, rows) = (mask.window.width() as isize, mask.window.height() as isize);
    // The edge of the ink passes through the centre of a pixel that is half inked.
    let edge = |ink: u8| if ink == 0 { f32::INFINITY } else { 0.5 - f32::from(ink) / 255.0 };
    let mut field: Vec<_> = mask.ink.iter().map(|&ink| Nearest { x: 0, y: 0, distance: edge(ink) }).collect();
    let mut offer = |x: isize, y: isize, dx: isize, dy: isize| {
        let at = (y * columns + x) as usize;
        if !(0..columns).contains(&(x + dx)) || !(0..rows).contains(&(y + dy)) || mask.ink[at] == 255 {
            return;
        }
        let beside = field[((y + dy) * columns + x + dx) as usize];
        if beside.distance < field[at].distance.min(width + 0.5) {
            let (dx, dy) = (dx + isize::from(beside.x), dy + isize::from(beside.y));
            let ink = mask.ink[((y + dy) * columns + x + dx) as usize];
            let distance = ((dx * dx + dy * dy) as f32).sqrt() + edge(ink);
            if distance < field[at].distance {
                field[at] = Nearest { x: dx as i16, y: dy as i16, distance };
            }
        }
    };
    for way in [-1, 1] {
        for row in 0..rows {
            let y = if way < 0 { row } else { rows - 1 - row };
            for x in 0..columns {
                for (dx, dy) in [(-1, 0), (-1, way), (0, way), (1, way)] {
                    offer(x, y, dx, dy);
                }
            }
            (0..columns).rev().for_each(|x| offer(x, y, 1, 0));
        }
    }
    field.iter().map(|nearest| ((width + 0.5 - nearest.distance) * 255.0 + 0.5) as u8).collect()
}
