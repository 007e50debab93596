//! Draws the markers of lighting in one tile. A picture of light is a group, as a layer is.

use std::mem::swap;

use super::{Backdrops, Tile, strip_left, strips};
use crate::render::DrawList;
use crate::render::item::Bounds;
use crate::render::lanes::Lanes;
use crate::render::lighting::Lighting;
use crate::render::pixel::WHITE;
use crate::render::shaders::light::{LightInTile, rows_of};
use crate::render::strip::{HEIGHT, Strip, columns, rows};

impl Tile {
    #[inline(always)]
    pub(super) fn light<V: Lanes>(
        &mut self,
        list: &DrawList,
        lighting: Lighting,
        bounds: Bounds,
        [left, top]: [i32; 2],
        backdrops: &mut Backdrops,
    ) {
        let (touched, rows) = (strips(bounds, left), rows(bounds, top));
        V::out_of_line(
            #[inline(always)]
            || match lighting {
                Lighting::Begin { ambient } => {
                    swap(&mut self.strips, backdrops.push());
                    for strip in &mut self.strips[touched] {
                        strip.0.fill(V::splat(ambient).row(0));
                    }
                }
                Lighting::Light(light) => {
                    let shader = LightInTile::<V>::new(&light, [left, top], touched, rows);
                    match &list.edges[light.shadow_edges()] {
                        [] => shader.add(&mut self.strips),
                        edges => {
                            shader.add_with_shadows(&mut self.strips, edges, backdrops.push());
                            backdrops.pop();
                        }
                    }
                }
                Lighting::End => {
                    let light = backdrops.pop();
                    swap(&mut self.strips, light);
                    for index in touched {
                        let columns = columns::<V>(bounds, strip_left(left, index));
                        multiply::<V>(&mut self.strips[index], &light[index], rows, columns);
                    }
                }
            },
        );
    }
}

/// Multiplies the pixels of some rows and columns.
#[inline(always)]
fn multiply<V: Lanes>(strip: &mut Strip, light: &Strip, wanted: u32, columns: V) {
    for index in 0..HEIGHT / V::ROWS {
        let rows = rows_of::<V>(index);
        let mut inside = columns;
        if wanted != u32::MAX {
            inside = inside & V::by_row([(wanted >> rows[0] & 1) * WHITE, (wanted >> rows[1] & 1) * WHITE]);
        }
        let factor = light.load::<V>(rows) | V::splat(WHITE).without(inside);
        strip.store(rows, strip.load::<V>(rows).times(factor));
    }
}
