//! Draws the way that an actor has just come, behind it: as a ribbon, or as fading copies of the actor.

use super::{Inherited, Painter};
use crate::math::{Affine, Color, Vec2};
use crate::render::{Fill, Gradient, Layer};
use crate::scene::{Key, TrailStyle};
use crate::script::Value;
use crate::world::{Slot, Trail, flag};

/// The opacity of a trail where it leaves its actor.
const RIBBON_OPACITY: f64 = 0.8;
const IMAGE_OPACITY: f64 = 0.6;
/// The most after-images of one actor.
const IMAGES: usize = 5;
/// A ribbon leaves out a point that would move its sides by less than this many pixels.
const STRAIGHTNESS: f64 = 0.1;

/// What drawing trails needs beside the world.
#[derive(Default)]
pub struct TrailMemory {
    /// The points of one ribbon, each with half of its width.
    points: Vec<(Vec2, f64)>,
    is_in_image: bool,
}

impl Painter<'_> {
    /// An actor that is not plain, with its descendants, over its trail if it has one.
    #[inline(never)]
    pub(super) fn subtree_with_trail(&mut self, slot: Slot, own: &Inherited) {
        let world = self.world;
        if self.view.trails.is_in_image {
            // An after-image has no trails of its own, and nothing that is placed apart from its parent.
            if world.look(slot).plane.is_none() && !world.actors.is(slot, flag::INTERFACE) {
                self.subtree_with_effects(slot, own);
            }
            return;
        }
        let Some(trail) = world.trails().of(world.actors.id(slot)) else {
            return self.subtree_with_effects(slot, own);
        };
        let ambient = self.leave_light(slot);
        // The actor may be drawn up to half a pixel from its true place, and the trail goes with it.
        let mut lens = self.lenses.of(world, world.plane(slot));
        lens.origin += own.transform.origin - lens.point(world.transform(slot).origin);
        let (look, style) = (world.look(slot), world.shared_keys(slot).get(Key::TrailStyle));
        let is_group = look.is_blank() && !world.is_sized(slot) && world.actors.first_child.differs(slot);
        let usual = if look.has_picture() || look.text.is_some() || is_group {
            TrailStyle::Images
        } else {
            TrailStyle::Ribbon
        };
        match style.and_then(|word| Key::TrailStyle.decode(word)).unwrap_or(usual) {
            TrailStyle::Ribbon => self.ribbons(slot, trail, &lens, own),
            TrailStyle::Images => self.after_images(slot, trail, &lens, own),
        }
        self.subtree_with_effects(slot, own);
        self.return_to_light(ambient);
    }

    /// One ribbon for each stretch of the way between two jumps.
    fn ribbons(&mut self, slot: Slot, trail: &Trail, lens: &Affine, own: &Inherited) {
        let world = self.world;
        let (middle, half) = (world.extent(slot).centre(), world.trail_width(slot) * own.enlargement() / 2.0);
        let paint = own.paint(world.trail_color(slot).faded(RIBBON_OPACITY), world.look(slot).blend);
        let points = &mut self.view.trails.points;
        points.clear();
        let mut marks = trail.marks().peekable();
        while let Some((mark, freshness)) = marks.next() {
            add_point(points, (lens.point(mark.transform.point(middle)), half * freshness));
            if !mark.follows_jump && marks.peek().is_some() {
                continue;
            }
            // The ribbon fades with the distance from its head. That needs no seams, and is right unless it curls up.
            let (head, head_half) = points[0];
            let distances = points.iter().map(|&(point, half)| ((point - head).length(), half));
            let (reach, far_half) =
                distances.fold((0.0, head_half), |far, it| if it.0 >= far.0 { it } else { far });
            let colors = [head_half, far_half].map(|it| Color::WHITE.faded(it / half));
            let place = Affine::new(head, 0.0, Vec2::ONE * reach);
            let gradient = Some(Gradient { colors: &colors, place, is_radial: true });
            self.list.ribbon(&Affine::IDENTITY, points, false, Fill { paint, gradient });
            points.clear();
        }
    }

    /// Copies at the marks of every so many ticks, so that each stays where it was left.
    fn after_images(&mut self, slot: Slot, trail: &Trail, lens: &Affine, own: &Inherited) {
        let world = self.world;
        let given = world.shared_keys(slot).get(Key::TrailColor).and_then(Value::as_color);
        let (tint, blend) = (own.tint.times(given.unwrap_or(Color::WHITE)), world.look(slot).blend);
        let (spacing, mut drawn) = ((trail.ticks() / IMAGES as f64).ceil().max(1.0) as u64, None);
        let now = world.transform(slot);
        self.view.trails.is_in_image = true;
        for (mark, freshness) in trail.marks().rev().filter(|(mark, _)| mark.number % spacing == 0) {
            // Copies of an actor that stands still would only thicken its edges.
            if freshness == 0.0
                || mark.transform == now
                || drawn.replace(mark.transform) == Some(mark.transform)
            {
                continue;
            }
            let opacity = own.opacity * IMAGE_OPACITY * freshness;
            let copy = Inherited { transform: *lens * mark.transform, tint, opacity };
            if !world.actors.first_child.differs(slot) {
                self.actor(slot, &copy);
                continue;
            }
            // A doll of several actors fades as one picture.
            let copy = Inherited { opacity: 1.0, ..copy };
            self.list.push_layer(Layer { opacity, blend, ..Layer::default() });
            self.children_round(slot, &copy, |painter| painter.actor(slot, &copy));
            self.list.pop();
        }
        self.view.trails.is_in_image = false;
    }
}

/// Adds a point to a ribbon. It takes the last one's place if that lies on the way, as all do on a straight run.
fn add_point(points: &mut Vec<(Vec2, f64)>, (point, half): (Vec2, f64)) {
    if let [.., (before, before_half), (last, last_half)] = points[..] {
        let (way, part) = (point - before, (last - before).length() / (point - before).length());
        let error = (before + way * part - last).length()
            + (before_half + (half - before_half) * part - last_half).abs();
        if part <= 1.0 && error < STRAIGHTNESS {
            points.pop();
        }
    }
    points.push((point, half));
}
