//! What the benchmark draws: crowds of one kind of item, drifting over the frame.

use std::sync::Arc;

use crate::assets::{Sprite, premultiply};
use crate::math::{Affine, Color, Random, Vec2};
use crate::render::{Blend, DrawList, Filter, Layer, Paint};

const SMALL: Vec2 = Vec2::new(1280.0, 720.0);
const LARGE: Vec2 = Vec2::new(1920.0, 1080.0);

pub struct Thing {
    index: usize,
    frame: usize,
    at: Vec2,
    velocity: Vec2,
    /// From 0 to 1.
    luck: f64,
    color: Color,
}

impl Thing {
    fn plain(&self) -> Affine {
        Affine::translation(self.at)
    }

    fn turned(&self, scale: f64) -> Affine {
        Affine::new(self.at, self.luck * (3600.0 + self.frame as f64), Vec2::ONE * scale)
    }
}

type Draw = Box<dyn Fn(&mut DrawList, &Thing)>;

pub struct Workload {
    pub name: &'static str,
    size: Vec2,
    count: usize,
    draw: Draw,
}

impl Workload {
    pub fn things(&self) -> Vec<Thing> {
        let mut random = Random::new(1);
        let thing = |index| {
            let [x, y, dx, dy, luck, r, g, b] = [(); 8].map(|()| random.fraction());
            let [r, g, b] = [r, g, b].map(|channel| (64.0 + channel * 192.0) as u8);
            let (at, velocity) = (self.size.times(Vec2::new(x, y)), Vec2::new(dx - 0.5, dy - 0.5) * 8.0);
            Thing { index, frame: 0, at, velocity, luck, color: Color::rgba(r, g, b, 255) }
        };
        (0..self.count).map(thing).collect()
    }

    pub fn fill(&self, list: &mut DrawList, things: &mut [Thing], frame: usize) {
        list.begin(self.size.x as u32, self.size.y as u32, Color::rgba(32, 32, 48, 255));
        let wrap = |place: f64, end: f64| {
            if place < 0.0 {
                place + end
            } else if place > end {
                place - end
            } else {
                place
            }
        };
        for thing in things {
            let moved = thing.at + thing.velocity;
            (thing.at, thing.frame) =
                (Vec2::new(wrap(moved.x, self.size.x), wrap(moved.y, self.size.y)), frame);
            (self.draw)(list, thing);
        }
    }
}

/// Eight square sprites whose alpha at each place, from −1 to 1, comes from a function.
fn pictures(side: u32, alpha: impl Fn(Vec2, f64) -> f64) -> [Arc<Sprite>; 8] {
    std::array::from_fn(|variant| {
        let pixels = (0..side * side).map(|index| {
            let place = Vec2::new(f64::from(index % side) + 0.5, f64::from(index / side) + 0.5) * 2.0
                / f64::from(side);
            let color =
                Color::rgba(30 * variant as u8, (place.x * 120.0) as u8, (place.y * 120.0) as u8, 255);
            premultiply(color.faded(alpha(place - Vec2::ONE, variant as f64 / 8.0)))
        });
        Arc::new(Sprite::new(side, side, pixels.collect()))
    })
}

fn discs(side: u32, opacity: f64) -> [Arc<Sprite>; 8] {
    pictures(side, |place, _| ((1.0 - place.length()) * f64::from(side) / 4.0).min(1.0) * opacity)
}

/// A body, two legs and a staff.
fn figures() -> [Arc<Sprite>; 8] {
    pictures(64, |place, stride| {
        let is_body = place.times(Vec2::new(1.9, 1.3)).length() < 1.0;
        let is_leg = place.y > 0.0 && (place.x.abs() - 0.2 - 0.2 * stride).abs() < 0.15;
        f64::from(u8::from(place.y.abs() < 0.95 && (is_body || is_leg || (place.x - 0.65).abs() < 0.08)))
    })
}

fn crowd(
    sprites: [Arc<Sprite>; 8],
    filter: Filter,
    look: impl Fn(&Thing) -> (Affine, Paint) + 'static,
) -> Draw {
    let corner = Vec2::ONE * (f64::from(sprites[0].width()) / -2.0);
    Box::new(move |list, thing| {
        let (transform, paint) = look(thing);
        list.sprite(&transform.shifted(corner), &sprites[thing.index % 8], paint, filter);
    })
}

/// A scrolling map of 16 px tiles that fills the large frame.
fn map(zoom: f64, filter: Filter) -> Draw {
    let (tiles, columns) = (pictures(16, |_, _| 1.0), (LARGE.x / 16.0 / zoom) as usize + 2);
    Box::new(move |list, thing| {
        let cell = Vec2::new((thing.index % columns) as f64, (thing.index / columns) as f64);
        let at = cell * 16.0 * zoom - Vec2::new(1.3, 0.7) * (thing.frame % 12) as f64;
        list.sprite(
            &Affine::new(at, 0.0, Vec2::ONE * zoom),
            &tiles[(thing.luck * 8.0) as usize],
            Paint::default(),
            filter,
        );
    })
}

/// Figures, each in a clip or a layer of its own.
fn grouped(push: impl Fn(&mut DrawList, &Thing) + 'static) -> Draw {
    let figure = crowd(figures(), Filter::Nearest, |thing| (thing.plain(), Paint::default()));
    Box::new(move |list, thing| {
        push(list, thing);
        figure(list, thing);
        list.pop();
    })
}

pub fn all() -> Vec<Workload> {
    use Filter::{Nearest, Smooth};
    let plain = |thing: &Thing| (thing.plain(), Paint::default());
    let turned = |thing: &Thing| (thing.turned(1.5), thing.color.into());
    let scaled = |x, y| move |thing: &Thing| (Affine::new(thing.at, 0.0, Vec2::new(x, y)), Paint::default());
    let glowing = |thing: &Thing| (thing.plain(), Paint { color: thing.color, blend: Blend::Add });
    let circles = |least: f64, most: f64| -> Draw {
        Box::new(move |list, it| {
            list.ellipse(&it.plain(), Vec2::ONE * (least + it.luck * (most - least)), it.color.into())
        })
    };
    let arrow = [(20.0, 0.0), (-15.0, 14.0), (-6.0, 0.0), (-15.0, -14.0)].map(|(x, y)| Vec2::new(x, y));
    let still = |thing: &Thing| {
        (Affine::translation(Vec2::new(thing.luck * 1280.0, (thing.index % 720) as f64)), Paint::default())
    };
    let workloads: Vec<(_, _, _, Draw)> = vec![
        ("sprites", SMALL, 10_000, crowd(discs(32, 1.0), Nearest, plain)),
        ("translucent", SMALL, 10_000, crowd(discs(32, 0.5), Nearest, plain)),
        ("rotated", SMALL, 5_000, crowd(discs(32, 1.0), Nearest, turned)),
        ("figures", SMALL, 2_000, crowd(figures(), Nearest, plain)),
        ("circles", SMALL, 10_000, circles(2.0, 25.0)),
        ("tiny", SMALL, 100_000, circles(1.0, 2.0)),
        ("small", SMALL, 50_000, crowd(discs(8, 1.0), Nearest, plain)),
        ("large", LARGE, 500, crowd(discs(256, 1.0), Nearest, plain)),
        ("mirrored", SMALL, 2_000, crowd(figures(), Nearest, scaled(-1.0, 1.0))),
        ("zoomed", LARGE, 2_000, crowd(figures(), Nearest, scaled(2.0, 2.0))),
        ("zoomed-smooth", LARGE, 2_000, crowd(figures(), Smooth, scaled(2.0, 2.0))),
        ("sprites-smooth", SMALL, 10_000, crowd(discs(32, 1.0), Smooth, plain)),
        ("rotated-smooth", SMALL, 5_000, crowd(discs(32, 1.0), Smooth, turned)),
        ("glow", SMALL, 10_000, crowd(discs(32, 0.5), Nearest, glowing)),
        ("map", LARGE, 122 * 69, map(1.0, Nearest)),
        ("map-zoomed", LARGE, 42 * 24, map(3.0, Nearest)),
        (
            "boxes",
            SMALL,
            10_000,
            Box::new(|list, it| list.rect(&it.plain(), Vec2::ONE * 24.0, it.color.into())),
        ),
        (
            "boxes-rotated",
            SMALL,
            10_000,
            Box::new(|list, it| list.rect(&it.turned(1.0), Vec2::ONE * 24.0, it.color.into())),
        ),
        (
            "ellipses",
            SMALL,
            5_000,
            Box::new(|list, it| list.ellipse(&it.turned(1.0), Vec2::new(20.0, 10.0), it.color.into())),
        ),
        (
            "polygons",
            SMALL,
            5_000,
            Box::new(move |list, it| list.polygon(&it.turned(1.0), &arrow, it.color.into())),
        ),
        (
            "lines",
            SMALL,
            500,
            Box::new(move |list, it| list.stroke(&it.turned(20.0), &arrow[..2], false, 0.1, it.color.into())),
        ),
        ("clips", SMALL, 2_000, grouped(|list, it| list.push_clip(&it.plain(), Vec2::ONE * 40.0))),
        (
            "clips-rotated",
            SMALL,
            2_000,
            grouped(|list, it| list.push_clip(&it.turned(1.0), Vec2::ONE * 40.0)),
        ),
        (
            "layers",
            SMALL,
            2_000,
            grouped(|list, _| list.push_layer(Layer { opacity: 0.5, ..Layer::default() })),
        ),
        ("few", SMALL, 4, circles(2.0, 25.0)),
        ("still", SMALL, 10_000, crowd(discs(32, 1.0), Nearest, still)),
    ];
    workloads.into_iter().map(|(name, size, count, draw)| Workload { name, size, count, draw }).collect()
}
