//! The rules of lighting.

use crate::render::item::Bounds;
use crate::render::lighting::Lighting;
use crate::render::{DrawList, pixel};

pub fn apply(
    list: &DrawList,
    lighting: Lighting,
    bounds: Bounds,
    picture: &mut [u32],
    set_aside: &mut Vec<Vec<u32>>,
) {
    let width = list.width() as usize;
    match lighting {
        Lighting::Begin { ambient } => {
            set_aside.push(picture.to_vec());
            picture.fill(ambient);
        }
        Lighting::End => {
            for (pixel, back) in picture.iter_mut().zip(set_aside.pop().unwrap()) {
                *pixel = pixel::times(back, *pixel);
            }
        }
        Lighting::Light { centre, falloff, color } => {
            for y in bounds.top..bounds.bottom {
                for x in bounds.left..bounds.right {
                    let (dx, dy) = (f32::from(x) - centre[0], f32::from(y) - centre[1]);
                    let nearness = (1.0 - (dx * dx + dy * dy) * falloff).max(0.0);
                    let back = &mut picture[usize::from(y) * width + usize::from(x)];
                    *back =
                        pixel::add(*back, pixel::scale(color, (nearness * nearness * 255.0 + 0.5) as u32));
                }
            }
        }
    }
}
