//! Draws the mask of an actor: the pictures of the actors that its `mask` names, each where it stands.

use std::mem::take;

use smallvec::SmallVec;

use super::{Inherited, Painter};
use crate::math::Color;
use crate::render::whole_pixel;
use crate::scene::Key;
use crate::script::spread;
use crate::source::NameMap;
use crate::world::{ROOT, Slot, Who, flag};

type Slots = SmallVec<[Slot; 4]>;

#[derive(Default)]
pub struct Masks {
    /// The actors that are being drawn as masks, the outermost first.
    drawing: Vec<Slot>,
    /// The present actors with each tag that a mask has named in this frame.
    tagged: NameMap<Vec<Slot>>,
}

impl Masks {
    pub fn begin(&mut self) {
        self.tagged.clear();
    }

    pub fn is_drawing(&self, slot: Slot) -> bool {
        self.drawing.contains(&slot)
    }
}

impl Painter<'_> {
    /// Whether an actor has been reached while its own mask is drawn, as a child that is masked by its parent is.
    pub(super) fn is_within_own_mask(&mut self, slot: Slot) -> bool {
        !self.view.masks.drawing.is_empty()
            && self.masks_of(slot).iter().any(|&mask| self.view.masks.is_drawing(mask))
    }

    /// Cuts the open layer, which holds an actor's picture, to that actor's mask.
    pub(super) fn mask(&mut self, slot: Slot) {
        if self.list.push_mask() {
            for mask in self.masks_of(slot) {
                // Many actors may each have a large group as their mask, of which little shows.
                if self.list.affords_visits(self.world.actors.subtree(mask).count()) {
                    self.draw_as_mask(mask);
                }
            }
        }
        self.list.pop();
    }

    /// The one actor of each name, or else all with that tag.
    fn masks_of(&mut self, slot: Slot) -> Slots {
        let (world, mut masks) = (self.world, Slots::new());
        for item in spread(world.shared_keys(slot).get(Key::Mask).map_or(&[], std::slice::from_ref)) {
            match Who::of(item) {
                Ok(Who::Actor(id)) => masks.extend(world.actors.find(id).filter(|&it| world.is_present(it))),
                Ok(Who::Named(name)) => {
                    match world.only(slot, name).filter(|&it| it != slot && world.is_present(it)) {
                        Some(only) => masks.push(only),
                        None => {
                            let has_tag = |&it: &Slot| world.is_present(it) && world.has_tag(it, name);
                            let all = || world.actors.subtree(ROOT).filter(has_tag).collect();
                            let tagged = self.view.masks.tagged.entry(name).or_insert_with(all);
                            masks.extend(tagged.iter().copied().filter(|&it| it != slot));
                        }
                    }
                }
                _ => {}
            }
        }
        if self.list.affords_visits(masks.len()) { masks } else { Slots::new() }
    }

    /// Draws an actor and its children even if it is hidden, and as if it were opaque.
    fn draw_as_mask(&mut self, mask: Slot) {
        let (own, layers) = (self.wherever_it_is(mask), take(&mut self.view.layers));
        // What is raised from within a mask is no part of it, and is not to be drawn a second time.
        let raised = take(&mut self.view.raised);
        self.view.masks.drawing.push(mask);
        if self.world.actors.is(mask, flag::INTERFACE) {
            self.interface_actor(mask, &own);
        } else {
            self.subtree_with_effects(mask, &own);
        }
        self.view.masks.drawing.pop();
        (self.view.raised, self.view.layers) = (raised, layers);
    }

    /// An actor's transform, as the walk down the tree would find it.
    fn wherever_it_is(&self, slot: Slot) -> Inherited {
        let world = self.world;
        let mut own = Inherited { transform: self.lenses.of(world, None), tint: Color::WHITE, opacity: 1.0 };
        for &next in world.actors.lineage(slot).collect::<Slots>().iter().rev() {
            own.transform = self.place(next, &own);
            if let Some(scrolled) = world.scrolled(next).filter(|_| next != slot) {
                own.transform.origin += whole_pixel(own.transform.vector(-scrolled));
            }
        }
        own
    }
}
