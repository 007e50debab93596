//! An actor's hitbox and material as a collider of Rapier's.

use rapier2d::prelude::*;

use super::contacts::Marks;
use super::number;
use super::solver::{real, vector};
use crate::math::{Affine, Polygon, Triangle, Vec2};
use crate::scene::Key;
use crate::script::Solid;
use crate::world::region::Region;
use crate::world::stage::{Slot, Stage};

/// Half the least thickness of anything, in pixels.
const THINNEST: f32 = 0.01;
/// An ellipse stands as a polygon with so many sides.
const ELLIPSE_SIDES: u32 = 24;

/// All that an actor's collider is made from. While this stays the same, so does the collider.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    region: Region,
    polygon: Option<Polygon>,
    /// From the actor's coordinates to its body's: its scale and flip, and those of its parents.
    stretch: Affine,
    material: Material,
    mass: f64,
    is_one_way: bool,
}

/// How a surface rubs and bounces.
#[derive(Clone, Copy, PartialEq)]
pub struct Material {
    friction: f64,
    bounciness: f64,
}

impl Material {
    pub fn of(stage: &Stage, slot: Slot) -> Self {
        Self {
            friction: number(stage, slot, Key::Friction),
            bounciness: number(stage, slot, Key::Bounciness),
        }
    }

    pub fn numbers(self) -> [f64; 2] {
        [self.friction, self.bounciness]
    }

    /// Two surfaces rub with the geometric mean of their frictions, so both always count and ice always slides.
    pub fn collider(self, shape: SharedShape, marks: Marks) -> ColliderBuilder {
        ColliderBuilder::new(shape)
            .friction(real(self.friction.min(1e4).sqrt()))
            .friction_combine_rule(CoefficientCombineRule::Multiply)
            .restitution(real(self.bounciness.min(10.0)))
            .restitution_combine_rule(CoefficientCombineRule::Max)
            .active_hooks(marks.hooks())
            .user_data(marks.pack())
    }
}

impl Recipe {
    /// Nothing for an actor with no hitbox.
    pub fn of(stage: &Stage, slot: Slot, stretch: Affine) -> Option<Self> {
        Some(Self {
            region: stage.hitbox(slot)?,
            polygon: stage.polygon(slot).map(|polygon| polygon.into_owned()),
            stretch,
            material: Material::of(stage, slot),
            mass: super::mass(stage, slot),
            is_one_way: stage.body(slot).solid == Solid::Top && !stage.body(slot).is_rigid,
        })
    }

    /// Half the shorter side of the box round it.
    pub fn inner_reach(&self) -> f64 {
        let size = self.stretch.bounds(self.region.rect).size();
        size.x.min(size.y) * 0.5
    }

    /// Nothing if it has no area.
    pub fn collider(&self, slot: Slot) -> Option<ColliderBuilder> {
        let (shape, centre) = self.shape()?;
        let marks = if self.is_one_way { Marks::one_way(slot) } else { Marks::of(slot) };
        Some(self.material.collider(shape, marks).translation(vector(centre)).mass(real(self.mass)))
    }

    fn shape(&self) -> Option<(SharedShape, Vec2)> {
        let Self { region, stretch, .. } = self;
        if let Some(polygon) = &self.polygon {
            let triangles =
                polygon.triangles().iter().map(|corners| corners.map(|corner| stretch.point(corner)));
            return Some((of_triangles(triangles.collect())?, Vec2::ZERO));
        }
        let (centre, half) = (stretch.point(region.rect.centre()), region.rect.size() * 0.5);
        let (across, down) = (stretch.x_axis * half.x, stretch.y_axis * half.y);
        let is_upright = across.y == 0.0 && down.x == 0.0;
        let corners: Vec<Vec2> = match (region.is_round, is_upright) {
            (false, true) => return Some((cuboid(Vec2::new(across.x, down.y)), centre)),
            (true, true) if across.x.abs() == down.y.abs() => {
                return Some((SharedShape::ball(real(across.x.abs()).max(THINNEST)), centre));
            }
            (false, false) => vec![across + down, across - down, -across - down, down - across],
            (true, _) => (0..ELLIPSE_SIDES)
                .map(|side| Vec2::from_angle(360.0 * f64::from(side) / f64::from(ELLIPSE_SIDES)))
                .map(|way| across * way.x + down * way.y)
                .collect(),
        };
        let shape = if area([Vec2::ZERO, across, down]) > 0.01 { hull(&corners) } else { None };
        Some((shape?, centre))
    }
}

pub fn cuboid(half: Vec2) -> SharedShape {
    SharedShape::cuboid(real(half.x.abs()).max(THINNEST), real(half.y.abs()).max(THINNEST))
}

/// One piece where the outline is convex, so that nothing catches on the cuts between its triangles.
pub fn of_triangles(mut triangles: Vec<Triangle>) -> Option<SharedShape> {
    triangles.retain(|&corners| area(corners) > 1e-3);
    let whole = hull(triangles.as_flattened())?;
    let covered: f64 = triangles.iter().map(|&corners| area(corners)).sum();
    let of_whole = f64::from(whole.mass_properties(1.0).mass());
    if (of_whole - covered).abs() <= 1e-3 * of_whole {
        return Some(whole);
    }
    let parts: Vec<_> =
        triangles.iter().filter_map(|corners| Some((Pose::IDENTITY, hull(corners)?))).collect();
    (!parts.is_empty()).then(|| SharedShape::compound(parts))
}

/// Nothing for corners that are too few, or too far out to tell apart.
fn hull(corners: &[Vec2]) -> Option<SharedShape> {
    let points: Vec<Vector> = corners.iter().map(|&corner| vector(corner)).collect();
    let (&first, rest) = points.split_first()?;
    let spans_an_area = rest.windows(2).any(|side| (side[0] - first).perp_dot(side[1] - first).abs() > 1e-3);
    if spans_an_area { SharedShape::convex_hull(&points) } else { None }
}

fn area([a, b, c]: Triangle) -> f64 {
    ((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)).abs() * 0.5
}
