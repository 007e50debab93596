//! The effects that make an actor and its children one picture.
//!
//! An effect that spreads pixels has its group drawn in shifted coordinates; `render/list/offscreen.rs` says why. So
//! all that a [`Painter`] knows of the frame is shifted with them, and shifted back afterwards.

use super::{Inherited, Painter};
use crate::math::{Color, Rect, Vec2};
use crate::render::{Effects, Glow, Layer, Outline, Recolor, Shadow};
use crate::scene::Key;
use crate::script::{Effect, Value};
use crate::world::{ROOT, Slot, World, flag};

/// What the open layers do to all that is drawn in them.
#[derive(Clone, Copy)]
pub struct OpenLayers {
    shift: Vec2,
    /// That which they apply when they end, and which their contents therefore do not inherit.
    opacity: f64,
}

impl Default for OpenLayers {
    fn default() -> Self {
        Self { shift: Vec2::ZERO, opacity: 1.0 }
    }
}

impl OpenLayers {
    /// What an actor would inherit with no layer open, for one that is drawn after they have ended.
    pub(super) fn outside(&self, mut own: Inherited) -> Inherited {
        own.transform.origin -= self.shift;
        Inherited { opacity: own.opacity * self.opacity, ..own }
    }
}

fn recolor(world: &World, slot: Slot) -> Recolor {
    let keys = world.shared_keys(slot);
    let mut overlay = keys.get(Key::Overlay).and_then(Value::as_color).unwrap_or(Color::CLEAR);
    if let Some(flash) = world.flash(slot).filter(|flash| flash.a > 0) {
        // The one colour that does what both would.
        let [front, back] = [flash, overlay].map(|color| f64::from(color.a) / 255.0);
        let both = front + back * (1.0 - front);
        overlay = Color { a: 255, ..overlay.toward(flash, front / both) }.faded(both);
    }
    Recolor {
        overlay: if overlay.a > 0 { overlay } else { Color::CLEAR },
        saturation: keys.get(Key::Saturation).and_then(Value::as_number).unwrap_or(1.0),
    }
}

/// An actor's effects, in the frame's pixels. They grow with the actor but do not turn or flip with it, so that all
/// shadows fall the same way.
fn effects(world: &World, slot: Slot, own: &Inherited) -> Effects {
    let keys = world.shared_keys(slot);
    let scale = || own.transform.x_axis.length().max(own.transform.y_axis.length());
    let parts = |key: Key, effect: Effect| {
        let parts = effect.parts(keys.get(key)?)?;
        Some((parts.numbers, parts.color.map(|color| color.times(own.tint))))
    };
    Effects {
        outline: parts(Key::PictureOutline, Effect::Outline)
            .and_then(|([width, ..], color)| Some(Outline { width: width * scale(), color: color? })),
        glow: parts(Key::Glow, Effect::Glow).map(|([radius, strength, _], color)| Glow {
            radius: radius * scale(),
            strength,
            color,
        }),
        shadow: parts(Key::Shadow, Effect::Shadow).and_then(|([x, y, radius], color)| {
            Some(Shadow { offset: Vec2::new(x, y) * scale(), radius: radius * scale(), color: color? })
        }),
        blur: parts(Key::Blur, Effect::Blur).map_or(0.0, |([radius, ..], _)| radius * scale()),
    }
}

impl Painter<'_> {
    /// An actor that may have effects or stand outside the level's light, with its descendants.
    #[inline(never)]
    pub(super) fn subtree_with_effects(&mut self, slot: Slot, own: &Inherited) {
        let (world, ambient) = (self.world, self.leave_light(slot));
        if world.actors.is(slot, flag::INTERFACE) {
            self.interface_subtree(slot, own);
        } else {
            self.as_one_picture(slot, own, |painter, own| {
                painter.children_round(slot, own, |painter| painter.actor(slot, own));
            });
        }
        self.return_to_light(ambient);
    }

    /// Applies those effects of the stage that act on its background too. `outer` is what the stage inherits.
    pub(super) fn stage_effects(&mut self, outer: &Inherited) {
        self.list.filter_frame(&Effects { outline: None, shadow: None, ..effects(self.world, ROOT, outer) });
        self.list.recolor_frame(recolor(self.world, ROOT));
    }

    /// Has `draw` draw an actor and its children, in a layer if its keys ask for one.
    #[inline(always)]
    pub(super) fn as_one_picture(
        &mut self,
        slot: Slot,
        own: &Inherited,
        mut draw: impl FnMut(&mut Self, &Inherited),
    ) {
        if self.world.look(slot).has_effects || self.world.actors.is(slot, flag::FLASHING) {
            self.with_effects(slot, own, &mut draw);
        } else {
            draw(self, own);
        }
    }

    #[inline(never)]
    fn with_effects(&mut self, slot: Slot, own: &Inherited, draw: &mut dyn FnMut(&mut Self, &Inherited)) {
        let (world, keys) = (self.world, self.world.shared_keys(slot));
        let (mut recolor, mut effects) = (recolor(world, slot), effects(world, slot, own));
        if slot == ROOT {
            (recolor, effects) = (Layer::default().recolor, Effects { glow: None, blur: 0.0, ..effects });
        } else if self.view.masks.is_drawing(slot) {
            effects = Effects { glow: None, shadow: None, ..effects };
        }
        let mut is_masked = keys.get(Key::Mask).is_some_and(|mask| *mask != Value::None);
        if is_masked && self.is_within_own_mask(slot) {
            // An actor is no part of its own mask. Where masks name each other, the last of the circle is left whole.
            if !self.view.masks.is_drawing(slot) {
                return;
            }
            is_masked = false;
        }
        let (is_spread, is_recolored) = (effects != Effects::default(), recolor != Layer::default().recolor);
        // A flash alone must not change how overlapping limbs fade.
        let fades_whole = is_spread || is_masked || keys.get(Key::Flatten).is_some_and(Value::is_true);
        if !fades_whole && !is_recolored {
            return draw(self, own);
        }
        let (opacity, inner_opacity) = if fades_whole { (own.opacity, 1.0) } else { (1.0, own.opacity) };
        let (outer, origin) = (self.view.layers, own.transform.origin);
        let layer = Layer { opacity, blend: world.look(slot).blend, recolor };
        // The mask cuts the effects too, so they need a layer inside its own.
        let has_two_layers = is_masked && is_spread;
        let shift = if has_two_layers {
            self.list.push_layer(Layer { recolor: Layer::default().recolor, ..layer });
            self.list.push_effects(Layer { recolor, ..Layer::default() }, &effects, origin)
        } else {
            self.list.push_effects(layer, &effects, origin)
        };
        self.view.layers = OpenLayers { shift: outer.shift + shift, opacity: outer.opacity * opacity };
        let mut inside = Inherited { opacity: inner_opacity, ..*own };
        inside.transform.origin += shift;
        self.shifted(shift, effects.reach(), |painter| draw(painter, &inside));
        self.view.layers = outer;
        if has_two_layers {
            self.list.pop();
        }
        if is_masked {
            self.mask(slot);
        }
        self.list.pop();
    }

    /// Draws with the frame moved by `shift`, and with nothing culled that lies within `margin` of it.
    fn shifted(&mut self, shift: Vec2, margin: f64, draw: impl FnOnce(&mut Self)) {
        let (frame, lenses, grids) = (self.frame, self.lenses, self.grids.clone());
        let moved = |rect: Rect| Rect { min: rect.min + shift, max: rect.max + shift };
        (self.frame, self.lenses) = (moved(frame).grown(margin), lenses.shifted(shift));
        self.grids.iter_mut().for_each(|cell| *cell = moved(*cell));
        draw(self);
        (self.frame, self.lenses, self.grids) = (frame, lenses, grids);
    }
}
