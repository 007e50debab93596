//! The rules of lighting.

use super::{below, unit};
use crate::render::item::{Bounds, Edge};
use crate::render::lighting::{Lighting, PackedLight};
use crate::render::{DrawList, pixel};

/// `picture` is the one being drawn on, which is `width` pixels wide.
pub fn apply(
    list: &DrawList,
    lighting: Lighting,
    bounds: Bounds,
    width: usize,
    picture: &mut [u32],
    set_aside: &mut Vec<Vec<u32>>,
) {
    let places = (bounds.top..bounds.bottom).flat_map(|y| (bounds.left..bounds.right).map(move |x| (x, y)));
    let index = |x: u16, y: u16| usize::from(y) * width + usize::from(x);
    match lighting {
        Lighting::Begin { ambient } => {
            set_aside.push(picture.to_vec());
            picture.fill(ambient);
        }
        Lighting::Light(light) => {
            for (x, y) in places {
                let added = shine(list, &light, x.into(), y.into());
                picture[index(x, y)] = pixel::add(picture[index(x, y)], added);
            }
        }
        Lighting::End => {
            let mut lit = set_aside.pop().unwrap();
            for (x, y) in places {
                lit[index(x, y)] = pixel::times(lit[index(x, y)], picture[index(x, y)]);
            }
            picture.copy_from_slice(&lit);
        }
    }
}

/// What a light adds to one pixel.
fn shine(list: &DrawList, light: &PackedLight, x: f32, y: f32) -> u32 {
    let (dx, dy) = (x - light.centre[0], y - light.centre[1]);
    let nearness = ((PackedLight::PEAK - dx * dx * light.falloff) - dy * dy * light.falloff).max(0.0);
    let edges = &list.edges[light.shadow_edges()];
    let sum = edges.iter().fold(0i32, |sum, edge| sum.wrapping_add(below(edge, x, y)));
    let open = 1.0 - unit((sum as f32).abs() * (1.0 / Edge::FULL as f32));
    pixel::scale(light.color, (nearness * nearness * open) as u32)
}
