//! The effects that make an actor and its children one picture.

use super::{Inherited, Painter};
use crate::math::Color;
use crate::render::{Layer, Recolor};
use crate::scene::Key;
use crate::script::Value;
use crate::world::{ROOT, Slot, World, flag};

fn color(world: &World, slot: Slot, key: Key) -> Option<Color> {
    world.shared_keys(slot).get(key).and_then(Value::as_color)
}

fn number(world: &World, slot: Slot, key: Key) -> Option<f64> {
    world.shared_keys(slot).get(key).and_then(Value::as_number)
}

pub(super) fn recolor(world: &World, slot: Slot) -> Recolor {
    let saturation = number(world, slot, Key::Saturation).unwrap_or(1.0).clamp(0.0, 1.0);
    Recolor {
        overlay: color(world, slot, Key::Overlay).filter(|it| it.a > 0).unwrap_or(Color::CLEAR),
        saturation: (saturation * 255.0 + 0.5) as u8,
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

    /// Has `draw` draw an actor and its children, in a layer if its keys ask for one.
    pub(super) fn as_one_picture(
        &mut self,
        slot: Slot,
        own: &Inherited,
        draw: impl FnOnce(&mut Self, &Inherited),
    ) {
        let (world, recolor) = (self.world, recolor(self.world, slot));
        let is_flattened = world.shared_keys(slot).get(Key::Flatten).is_some_and(Value::is_true);
        if slot == ROOT || !is_flattened && recolor == Layer::default().recolor {
            return draw(self, own);
        }
        let opacity = if is_flattened { own.opacity } else { 1.0 };
        self.list.push_layer(Layer { opacity, blend: world.look(slot).blend, recolor });
        draw(self, &Inherited { opacity: if is_flattened { 1.0 } else { own.opacity }, ..*own });
        self.list.pop();
    }
}
