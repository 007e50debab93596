//! Draws what a scene change puts over the picture: black, or the scene that was left.

use std::sync::{Arc, Weak};

use super::{Models, Painter, View, shown};
use crate::assets::Sprite;
use crate::math::{Affine, Color, Vec2};
use crate::render::{Alone, DrawList, Filter, Paint, Renderer};
use crate::scene::TransitionStyle;
use crate::world::World;

/// The picture of the scene that was left. That stands still, so it is drawn once.
pub struct PreviousPicture {
    world: Weak<World>,
    /// The size of the frame that it was drawn for.
    size: Vec2,
    sprite: Arc<Sprite>,
}

impl PreviousPicture {
    fn new(world: &Arc<World>, models: &Models, size: Vec2) -> Self {
        let (own, mut list, mut renderer) = (shown(world).size(), DrawList::default(), Renderer::default());
        View::default().fill(world, models, &mut list, (size.x / own.x).min(size.y / own.y));
        let frame = renderer.draw(&list, &Alone);
        let sprite = Arc::new(Sprite::new(frame.width(), frame.height(), frame.pixels().to_vec()));
        Self { world: Arc::downgrade(world), size, sprite }
    }
}

impl Painter<'_> {
    pub(super) fn transition(&mut self) {
        let (transition, frame) = (&self.world.transition, self.frame);
        let (cover, middle) = (transition.cover, Affine::translation(frame.centre()));
        let kept = self.view.previous_picture.take();
        if cover <= 0.0 {
            return;
        }
        let Some(previous) = &transition.previous else {
            return match transition.style {
                TransitionStyle::Iris => self.iris(cover),
                _ => self.list.rect(&middle, frame.size(), Color::BLACK.faded(cover).into()),
            };
        };
        let picture = kept
            .filter(|kept| kept.world.as_ptr() == Arc::as_ptr(previous) && kept.size == frame.size())
            .unwrap_or_else(|| PreviousPicture::new(previous, self.models, frame.size()));
        let (width, opacity) =
            if transition.style == TransitionStyle::Wipe { (cover, 1.0) } else { (1.0, cover) };
        let size = Vec2::new(frame.size().x * width, frame.size().y);
        self.list.push_clip(&Affine::translation(frame.max - size * 0.5), size);
        // A stage of another shape is stretched to this one's.
        let (sprite, paint) = (&picture.sprite, Paint::from(Color::WHITE.faded(opacity)));
        let stretch =
            Vec2::new(frame.max.x / f64::from(sprite.width()), frame.max.y / f64::from(sprite.height()));
        self.list.sprite(&Affine::scaling(stretch), sprite, paint, Filter::Nearest);
        self.list.pop();
        self.view.previous_picture = Some(picture);
    }

    /// Black, but for a circle round the actor that the camera follows, or round the middle.
    fn iris(&mut self, cover: f64) {
        let (world, frame) = (self.world, self.frame);
        let followed = world.followed().map(|(slot, _)| {
            let lens = self.lenses.of(world, world.plane(slot)) * world.transform(slot);
            lens.point(world.extent(slot).centre())
        });
        let centre = followed.filter(|&point| frame.contains(point)).unwrap_or(frame.centre());
        let farthest = Vec2::new(centre.x.max(frame.max.x - centre.x), centre.y.max(frame.max.y - centre.y));
        let (inner, outer) = (farthest.length() * (1.0 - cover), farthest.length() + 2.0);
        let radii = Vec2::ONE * ((inner + outer) / 2.0);
        if cover < 1.0 {
            self.list.ring(&Affine::translation(centre), radii, outer - inner, Color::BLACK.into());
        } else {
            self.list.rect(&Affine::translation(frame.centre()), frame.size(), Color::BLACK.into());
        }
    }
}
