//! What every pixel must be: each item in turn, one pixel at a time, with nothing skipped.
//!
//! An item draws only within its bounds. That is the whole rule of an upright clip, since the list has cut the
//! bounds of all that is in it. Other groups work on whole pictures here, whatever the bounds of their markers.

mod effects;
mod gradients;
mod lights;

use super::item::{Bounds, Edge, Item, Kind, Marker, Placement, Ramp, smooth_limits};
use super::{DrawList, Frame, pixel};
use crate::assets::Sprite;

pub fn draw(list: &DrawList) -> Frame {
    let mut frame = Frame::new(list.width(), list.height());
    let size = [list.width() as usize, list.height() as usize];
    frame.pixels_mut().copy_from_slice(&draw_placements(list, &list.placements, size, list.background));
    frame
}

fn draw_placements(
    list: &DrawList,
    placements: &[Placement],
    [width, height]: [usize; 2],
    background: u32,
) -> Vec<u32> {
    let (mut picture, mut set_aside) = (vec![background; width * height], Vec::new());
    for place in placements {
        if let Some(marker) = list.marker(place) {
            apply(list, marker, place.bounds, width, &mut picture, &mut set_aside);
            continue;
        }
        let item = list.item(place);
        for y in place.bounds.top..place.bounds.bottom {
            for x in place.bounds.left..place.bounds.right {
                let back = &mut picture[usize::from(y) * width + usize::from(x)];
                *back =
                    pixel::blend(item.blend(), shade(list, item, place.bounds, x.into(), y.into()), *back);
            }
        }
    }
    picture
}

/// Begins or ends a group. `picture` is the one being drawn on, and `set_aside` a stack of those that wait.
fn apply(
    list: &DrawList,
    marker: Marker,
    bounds: Bounds,
    width: usize,
    picture: &mut [u32],
    set_aside: &mut Vec<Vec<u32>>,
) {
    match marker {
        Marker::Lighting(lighting) => {
            lights::apply(list, lighting, bounds, list.width() as usize, picture, set_aside)
        }
        Marker::Recolor { overlay, saturation } => {
            picture.iter_mut().for_each(|pixel| *pixel = effects::recolor(*pixel, overlay, saturation));
        }
        // An offscreen's picture is blended as a sprite would be.
        Marker::Picture { index, cut: [columns, rows], tint, blend, .. } => {
            let front = effects::picture(list, &list.offscreens.all[index as usize]);
            for (y, row) in (bounds.top..bounds.bottom).zip(&front[rows.into()..]) {
                for (x, &front) in (bounds.left..bounds.right).zip(&row[columns.into()..]) {
                    let back = &mut picture[usize::from(y) * width + usize::from(x)];
                    *back = pixel::blend(blend, pixel::times(front, tint), *back);
                }
            }
        }
        // What was drawn before a mask is kept as far as the mask is opaque.
        Marker::EndMask => {
            for (pixel, masked) in picture.iter_mut().zip(set_aside.pop().unwrap()) {
                *pixel = pixel::scale(masked, *pixel >> 24);
            }
        }
        // A layer and a mask are drawn on a clear picture.
        Marker::BeginLayer | Marker::BeginMask => {
            set_aside.push(picture.to_vec());
            picture.fill(0);
        }
        // The layer is then blended as a sprite would be.
        Marker::EndLayer { tint, blend } => {
            for (pixel, back) in picture.iter_mut().zip(set_aside.pop().unwrap()) {
                *pixel = pixel::blend(blend, pixel::times(*pixel, tint), back);
            }
        }
        // A clip's contents are drawn on what is there.
        Marker::BeginClip => set_aside.push(picture.to_vec()),
        // Each pixel then keeps as much of that change as the mask covers of it.
        Marker::EndClip => {
            let (after, before) = (set_aside.pop().unwrap(), set_aside.pop().unwrap());
            for (at, pixel) in picture.iter_mut().enumerate() {
                let coverage = *pixel >> 24;
                *pixel = if coverage == 255 { after[at] } else { lerp(before[at], after[at], coverage) };
            }
        }
    }
}

/// The item's own pixel at a place in the frame.
fn shade(list: &DrawList, item: &Item, bounds: Bounds, x: f32, y: f32) -> u32 {
    let at = |ramp: Ramp| {
        (ramp.start + ramp.per_x * (x - f32::from(bounds.left))) + ramp.per_y * (y - f32::from(bounds.top))
    };
    let (map, [a, b, c, d, ..]) = (item.map(), item.numbers());
    let (u, v) = (at(map.u), at(map.v));
    let coverage = match item.kind() {
        Kind::Rect => overlap(x, a, c) * overlap(y, b, d),
        Kind::RotatedRect => band(u, map.u.spacing()) * band(v, map.v.spacing()),
        Kind::Oval => {
            // The distance to the edge is about the excess over 1, divided by how fast that grows.
            let (dx, dy) = (u * map.u.per_x + v * map.v.per_x, u * map.u.per_y + v * map.v.per_y);
            let (length, growth) = ((u * u + v * v).sqrt(), (dx * dx + dy * dy).sqrt());
            unit((1.0 - length) * ((length + 1e-6) / (growth + 1e-12)) + 0.5)
        }
        Kind::Disc => {
            let (dx, dy) = (x - (a - 0.5), y - (b - 0.5));
            let distance = (dx * dx + dy * dy).sqrt();
            unit(c + 0.5 - distance) - unit(d + 0.5 - distance)
        }
        Kind::Polygon => {
            let sum = list.edges_of(item).iter().fold(0i32, |sum, edge| sum.wrapping_add(below(edge, x, y)));
            unit((sum as f32).abs() * (1.0 / Edge::FULL as f32))
        }
        Kind::Gradient => {
            let gradient = &list.gradients[item.link()];
            return pixel::times(
                gradients::color(gradient, u, v),
                shade(list, &gradient.shape, bounds, x, y),
            );
        }
        kind => {
            let from = |[left, top]: [i32; 2]| (x - left as f32, y - top as f32);
            let (u, v) =
                if matches!(kind, Kind::Blit | Kind::Mirror) { from(item.corner(bounds)) } else { (u, v) };
            return pixel::times(sample(&list.sprites[item.link()], kind, u, v), item.color);
        }
    };
    pixel::scale(item.color, (coverage * 255.0 + 0.5) as u32)
}

fn unit(number: f32) -> f32 {
    number.clamp(0.0, 1.0)
}

/// How much of the pixel that starts at `start` lies between two places.
fn overlap(start: f32, from: f32, to: f32) -> f32 {
    unit((start + 1.0).min(to) - start.max(from))
}

/// How much of a pixel lies in a band that runs from −1 to 1 and is twice `half` pixels wide.
fn band(place: f32, half: f32) -> f32 {
    unit(((1.0 - place.abs()) * half + 0.5).min(2.0 * half))
}

/// The weighted part of a pixel that lies below an edge.
fn below(edge: &Edge, x: f32, y: f32) -> i32 {
    let [from, to] = [x, x + 1.0].map(|x| x.clamp(edge.left, edge.right));
    let [first, last] = [from, to].map(|x| edge.y + (x - edge.left) * edge.slope);
    let (top, height) = (first.min(last), (last - first).abs().max(Edge::LEVEL));
    // The fractions of the edge that are above the pixel's top, and above its bottom.
    let [over, within] = [y, y + 1.0].map(|y| unit((y - top) * (1.0 / height)));
    let depth = (y + 1.0 - top) - (over + within) * (0.5 * height);
    ((over + (within - over) * depth) * ((to - from) * edge.weight)) as i32
}

/// The sprite at a place counted from its trimmed part.
fn sample(sprite: &Sprite, kind: Kind, u: f32, v: f32) -> u32 {
    let (width, height) = (sprite.trim().width as f32, sprite.trim().height as f32);
    let [across, down] = smooth_limits(sprite);
    let is_within = |place: f32, [first, last]: [f32; 2]| first <= place && place < last + 1.0;
    match kind {
        Kind::Mirror => texel(sprite, width - 1.0 - u, v),
        Kind::Stretch => texel(sprite, u.clamp(0.0, width - 1.0), v.clamp(0.0, height - 1.0)),
        Kind::SmoothRotated if !is_within(u, across) || !is_within(v, down) => 0,
        Kind::SmoothRotated | Kind::SmoothStretch => {
            let ((x, rightward), (y, downward)) = (between(u, across), between(v, down));
            let row = |y| lerp(texel(sprite, x, y), texel(sprite, x + 1.0, y), rightward);
            lerp(row(y), row(y + 1.0), downward)
        }
        _ => texel(sprite, u, v),
    }
}

fn texel(sprite: &Sprite, u: f32, v: f32) -> u32 {
    let trim = sprite.trim();
    if u < 0.0 || v < 0.0 {
        return 0;
    }
    sprite.pixel(trim.left.saturating_add(u as u32), trim.top.saturating_add(v as u32))
}

/// The pixel whose centre comes before a place, and the way to the next in 256ths.
fn between(place: f32, [first, last]: [f32; 2]) -> (f32, u32) {
    let steps = ((place - 0.5).clamp(first, last) * 256.0 + 256.5) as u32;
    ((steps / 256) as f32 - 1.0, steps % 256)
}

fn lerp(from: u32, to: u32, steps: u32) -> u32 {
    let channel =
        |shift: u32| ((from >> shift & 255) * (256 - steps) + (to >> shift & 255) * steps + 128) / 256;
    channel(0) | channel(8) << 8 | channel(16) << 16 | channel(24) << 24
}

/// The sprite that the smooth filter reads in the place of one whose sides are drawn at these scales.
///
/// A side below half size is halved until it has at most √2 pixels for each of the frame's, or only one.
pub fn mipmap(mut sprite: std::sync::Arc<Sprite>, scales: [f64; 2]) -> std::sync::Arc<Sprite> {
    let drawn = [f64::from(sprite.width()) * scales[0], f64::from(sprite.height()) * scales[1]];
    loop {
        let size = [sprite.width(), sprite.height()];
        let is_too_fine = |at: usize| size[at] > 1 && f64::from(size[at]) > drawn[at] * 2f64.sqrt();
        let halved_size = [0, 1]
            .map(|at| if scales[at] < 0.5 && is_too_fine(at) { size[at].div_ceil(2) } else { size[at] });
        if halved_size == size {
            return sprite;
        }
        sprite = halved(&sprite, halved_size).into();
    }
}

/// Each new pixel is the mean of the old ones that it covers. Along each side their shares are in 256ths.
fn halved(sprite: &Sprite, [width, height]: [u32; 2]) -> Sprite {
    let shares = |new: u32, new_side: u32, old_side: u32| {
        let before =
            move |old: u32| ((old * new_side).saturating_sub(new * old_side) * 256 / old_side).min(256);
        (0..old_side).map(move |old| (old, before(old + 1) - before(old))).filter(|&(_, share)| share > 0)
    };
    let pixel = |x: u32, y: u32| {
        let mut sums = [1 << 15; 4];
        for (row, down) in shares(y, height, sprite.height()) {
            for (column, across) in shares(x, width, sprite.width()) {
                for (sum, channel) in sums.iter_mut().zip(sprite.pixel(column, row).to_be_bytes()) {
                    *sum += u32::from(channel) * across * down;
                }
            }
        }
        u32::from_be_bytes(sums.map(|sum| (sum >> 16) as u8))
    };
    Sprite::new(width, height, (0..width * height).map(|at| pixel(at % width, at / width)).collect())
}
