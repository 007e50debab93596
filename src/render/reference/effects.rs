//! The rules of recolouring, and of the effects that read neighbouring pixels.

use super::{draw_placements, lerp};
use crate::render::effects::{BoxBlur, Halo, Mix, Pass, squared_radius};
use crate::render::list::Offscreen;
use crate::render::{Blend, DrawList, pixel};

/// Each channel goes so far from the pixel's grey, and stays within its alpha. Then the overlay covers it.
pub fn recolor(own: u32, overlay: u32, saturation: f32) -> u32 {
    let [alpha, red, green, blue] = own.to_be_bytes().map(u32::from);
    let grey = ((77 * red + 150 * green + 29 * blue) / 256) as f32;
    let channel =
        |level: u32| ((grey + (level as f32 - grey) * saturation).clamp(0.0, alpha as f32) + 0.5) as u32;
    let saturated = channel(red) << 16 | channel(green) << 8 | channel(blue);
    let covered = pixel::add(pixel::scale(saturated, !overlay >> 24), pixel::scale(overlay, alpha));
    (covered & 0xff_ffff) | (alpha << 24)
}

/// Rows of pixels.
pub type Picture = Vec<Vec<u32>>;

/// An offscreen's area, with its placements drawn and its passes applied.
pub fn picture(list: &DrawList, offscreen: &Offscreen) -> Picture {
    let (area, placements) = (offscreen.area, list.offscreens.placements_of(offscreen));
    let size = [area.right, area.bottom].map(usize::from);
    let drawn = draw_placements(list, placements, size, offscreen.background.unwrap_or(0));
    let rows = drawn.chunks(size[0]).skip(area.top.into());
    let picture = rows.map(|row| row[area.left.into()..].to_vec()).collect();
    offscreen
        .passes
        .iter()
        .fold(picture, |picture, &pass| apply(&picture, pass, offscreen.background.is_some()))
}

fn apply(picture: &Picture, pass: Pass, repeats_edges: bool) -> Picture {
    match pass {
        // The outline covers as much as the greatest alpha nearby exceeds the pixel's own. A width between two whole
        // ones is a mixture of those.
        Pass::Outline { width, color } => each(picture, |own, x, y| {
            let [narrow, wide] =
                [width / 256, width.div_ceil(256)].map(|it| greatest_alpha(picture, x, y, it as usize));
            pixel::add(own, pixel::scale(color, lerp(narrow, wide, width % 256) - (own >> 24)))
        }),
        Pass::Blur { blur, offset: [right, down], mix } => {
            let source =
                each(picture, |own, _, _| if let Mix::Bloom(_) = mix { bright_part(own) } else { own });
            let columns =
                transposed(&source).iter().map(|it| blur_line(it, blur, down, repeats_edges)).collect();
            let blurred: Picture =
                transposed(&columns).iter().map(|row| blur_line(row, blur, right, repeats_edges)).collect();
            each(picture, |own, x, y| match mix {
                Mix::Replace => blurred[y][x],
                Mix::Behind(halo) => pixel::blend(Blend::Normal, own, colored(blurred[y][x], halo)),
                Mix::Bloom(halo) => pixel::add(own, pixel::times(colored(blurred[y][x], halo), !own)),
            })
        }
    }
}

fn each(picture: &Picture, rule: impl Fn(u32, usize, usize) -> u32) -> Picture {
    let row =
        |(y, row): (usize, &Vec<u32>)| row.iter().enumerate().map(|(x, &own)| rule(own, x, y)).collect();
    picture.iter().enumerate().map(row).collect()
}

fn transposed(picture: &Picture) -> Picture {
    (0..picture[0].len()).map(|x| picture.iter().map(|row| row[x]).collect()).collect()
}

fn greatest_alpha(picture: &Picture, x: usize, y: usize, radius: usize) -> u32 {
    let mut greatest = 0;
    for (other_y, row) in picture.iter().enumerate().take(y + radius + 1).skip(y.saturating_sub(radius)) {
        for (other_x, other) in row.iter().enumerate().take(x + radius + 1).skip(x.saturating_sub(radius)) {
            if other_x.abs_diff(x).pow(2) + other_y.abs_diff(y).pow(2) <= squared_radius(radius) {
                greatest = greatest.max(other >> 24);
            }
        }
    }
    greatest
}

/// The line is moved on by `offset` and continued past its ends. Then each pixel becomes the mean of its box, thrice.
fn blur_line(line: &[u32], blur: BoxBlur, offset: i32, repeats_edges: bool) -> Vec<u32> {
    let (reach, length) = (blur.reach() as i32, line.len() as i32);
    let continued = |at: i32| {
        if repeats_edges || (0..length).contains(&at) { line[at.clamp(0, length - 1) as usize] } else { 0 }
    };
    let [half, reciprocal] = blur.half_and_reciprocal().map(u32::from);
    let mean = |pixels: &[u32]| {
        let mut sums = [0; 4];
        for (at, pixel) in pixels.iter().enumerate().filter(|(_, pixel)| **pixel != 0) {
            let weight = if at == 0 || at == pixels.len() - 1 { blur.end_weight } else { blur.inner_weight };
            for (sum, channel) in sums.iter_mut().zip(pixel.to_le_bytes()) {
                *sum += u32::from(channel) * u32::from(weight);
            }
        }
        u32::from_le_bytes(sums.map(|sum| (((sum + half) * reciprocal) >> 16) as u8))
    };
    let line: Vec<u32> = (-reach..length + reach).map(|at| continued(at - offset)).collect();
    (0..BoxBlur::REPEATS).fold(line, |line, _| line.windows(2 * blur.inner + 3).map(mean).collect())
}

/// The pixel times the fourth power of its brightest channel.
fn bright_part(own: u32) -> u32 {
    let [_, red, green, blue] = own.to_be_bytes().map(u32::from);
    let brightest = red.max(green).max(blue);
    let square = pixel::product(brightest, brightest);
    pixel::scale(own, pixel::product(square, square))
}

fn colored(blurred: u32, Halo { gain, color }: Halo) -> u32 {
    let stronger = (0..gain / 255).fold(pixel::scale(blurred, gain % 255), |sum, _| pixel::add(sum, blurred));
    color.map_or(stronger, |color| pixel::scale(color, stronger >> 24))
}
