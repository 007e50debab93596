//! Draws hitboxes and points over a frame, for the author.

use super::lens::Lenses;
use crate::math::{Affine, Color, Rect, Vec2};
use crate::render::{Blend, DrawList, Paint};
use crate::scene::Blocking;
use crate::world::{ROOT, Slot, Solid, World};

const PLAIN: Color = Color::rgba(0, 255, 0, 255);
const BODY: Color = Color::rgba(255, 255, 0, 255);
const SOLID: Color = Color::rgba(255, 0, 0, 255);
const ONE_WAY: Color = Color::rgba(0, 255, 255, 255);
const POINT: Color = Color::rgba(255, 0, 255, 255);
/// How many sides stand for a round hitbox.
const ROUND_SIDES: usize = 32;

/// Adds them to a list that is drawn through these lenses.
pub fn draw(world: &World, list: &mut DrawList, lenses: &Lenses) {
    let camera = lenses.of(world, None);
    let frame = lenses.frame;
    if let Some(back) = camera.inverse() {
        world.tiles_in(back.bounds(frame), true, |tile| {
            let color = if tile.blocking == Blocking::Top { ONE_WAY } else { SOLID };
            match tile.triangle {
                Some(triangle) => stroke(list, &triangle.map(|corner| camera.point(corner)), color),
                None => outline(list, &camera, tile.rect, false, color),
            }
        });
    }
    for slot in world.actors.subtree(ROOT).filter(|&slot| slot != ROOT && world.is_present(slot)) {
        let transform = lenses.of(world, world.plane(slot)) * world.transform(slot);
        if let Some(region) = world.hitbox(slot).filter(|region| region.bounds(&transform).touches(&frame)) {
            match world.polygon(slot) {
                Some(polygon) => polygon.triangles().iter().for_each(|triangle| {
                    stroke(list, &triangle.map(|corner| transform.point(corner)), color(world, slot));
                }),
                None => outline(list, &transform, region.rect, region.is_round, color(world, slot)),
            }
        }
        for point in world.points(slot) {
            list.ellipse(&Affine::translation(transform.point(point)), Vec2::ONE * 2.5, paint(POINT));
        }
    }
}

fn color(world: &World, slot: Slot) -> Color {
    match world.body(slot).solid {
        Solid::Yes => SOLID,
        Solid::Top => ONE_WAY,
        Solid::No if world.is_body(slot) => BODY,
        Solid::No => PLAIN,
    }
}

fn paint(color: Color) -> Paint {
    Paint { color, blend: Blend::Normal }
}

/// The points are on the frame, so that the line is as wide whatever the transform.
fn stroke(list: &mut DrawList, points: &[Vec2], color: Color) {
    list.stroke(&Affine::IDENTITY, points, true, 2.0, paint(color));
}

fn outline(list: &mut DrawList, transform: &Affine, rect: Rect, is_round: bool, color: Color) {
    let rim = |at: usize| {
        rect.centre() + Vec2::from_angle(360.0 * at as f64 / ROUND_SIDES as f64).times(rect.size() * 0.5)
    };
    if is_round {
        stroke(list, &std::array::from_fn::<_, ROUND_SIDES, _>(|at| transform.point(rim(at))), color);
    } else {
        stroke(list, &rect.corners().map(|corner| transform.point(corner)), color);
    }
}
