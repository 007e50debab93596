//! World to draw list.
//!
//! A [`Painter`] walks the tree of actors from the stage down, composing each one's transform, tint and opacity
//! with its parent's, and draws from back to front. That is the tree's order, unless some children have a depth,
//! are sorted by `y`, or are maps with layers that lie among their siblings. Only such a parent pays for a sort.

mod actor;
mod contact_sheet;
mod dolls;
mod effects;
mod finishes;
mod graph_paper;
mod hitboxes;
mod instances;
mod interface;
mod lens;
mod lights;
mod map;
mod masks;
mod model;
mod panel;
mod plain;
mod rounded;
mod seams;
mod shadows;
mod snapping;
mod talk_box;
mod text;
mod trails;
mod transitions;
mod widgets;

use std::cmp::Ordering;
use std::sync::Arc;

#[cfg(feature = "desktop")]
pub use contact_sheet::ContactSheet;
pub use dolls::Dolls;
pub use lens::{lens, shown};
pub use model::{Canvas, Model};

use crate::math::{Affine, Color, Rect, Vec2};
use crate::render::{DrawList, Filter};
use crate::source::NameMap;
use crate::world::{Actors, NONE, Plane, Slot, World, flag};
use lens::Lenses;
use snapping::Snapping;

/// The models that a program has registered.
pub type Models = NameMap<Arc<dyn Model>>;

/// What drawing keeps from frame to frame. Only `shows_hitboxes` has a bearing on the pixels.
#[derive(Default)]
pub struct View {
    pub shows_hitboxes: bool,
    texts: text::TextCache,
    dolls: Dolls,
    panels: panel::Panels,
    instances: instances::InstanceCache,
    /// The sorted children of each actor on the way down to the one being drawn, one run after another.
    sorted: Vec<SortEntry>,
    /// The parts of maps that are among them, which have no slot.
    pieces: Vec<map::Piece>,
    raised: interface::Raised,
    layers: effects::OpenLayers,
    masks: masks::Masks,
    pub lighting: lights::Lighting,
    trails: trails::TrailMemory,
    previous_picture: Option<transitions::PreviousPicture>,
    /// A scratch buffer for the corners of a shape.
    points: Vec<Vec2>,
}

/// One of the things that are sorted under a parent.
#[derive(Clone, Copy)]
struct SortEntry {
    depth: f64,
    /// The bottom of its box if the parent sorts by `y`, else 0.
    feet: f64,
    /// Breaks ties: actors in the tree's order, then the parts of maps.
    order: usize,
    sibling: Sibling,
}

#[derive(Clone, Copy)]
enum Sibling {
    Actor(Slot),
    /// An index into [`View::pieces`].
    MapPiece(u32),
}

impl SortEntry {
    #[inline]
    fn back_to_front(&self, other: &Self) -> Ordering {
        other
            .depth
            .total_cmp(&self.depth)
            .then(self.feet.total_cmp(&other.feet))
            .then(self.order.cmp(&other.order))
    }
}

/// What an actor hands down to its children.
#[derive(Clone, Copy)]
struct Inherited {
    transform: Affine,
    tint: Color,
    opacity: f64,
}

impl Inherited {
    #[inline(always)]
    fn is_only_moved(&self) -> bool {
        (self.transform.x_axis, self.transform.y_axis) == (Vec2::RIGHT, Vec2::new(0.0, 1.0))
    }

    /// What a child at `transform` hands down in its turn.
    #[inline(always)]
    fn handed_to(&self, actors: &Actors, slot: Slot, transform: Affine) -> Self {
        let opacity = self.opacity * actors.opacity.get(slot).clamp(0.0, 1.0);
        Self { transform, tint: self.tint.times(actors.tint.get(slot)), opacity }
    }
}

/// Draws one frame.
struct Painter<'a> {
    world: &'a World,
    models: &'a Models,
    view: &'a mut View,
    list: &'a mut DrawList,
    /// The frame, in its own pixels.
    frame: Rect,
    lenses: Lenses,
    snapping: Snapping,
    grids: seams::Grids,
    filter: Filter,
}

impl View {
    /// Begins the list and fills it, at `scale` pixels of the frame to one of the stage.
    pub fn fill(&mut self, world: &World, models: &Models, list: &mut DrawList, scale: f64) {
        self.dolls.begin(&world.library);
        self.instances.begin();
        self.masks.begin();
        let snapping = Snapping::new(world, scale);
        let lenses = Lenses::new(world, scale, &snapping);
        let (frame, filter) = (lenses.frame, world.stage_settings().filter);
        let background =
            if world.scene.is_sketch { graph_paper::DESK } else { world.stage_settings().background };
        list.begin(frame.max.x as u32, frame.max.y as u32, background);
        let transform = lenses.of(world, None);
        let grids = seams::grids_between_pixels(world, &transform);
        let mut painter = Painter { world, models, view: self, list, frame, lenses, snapping, grids, filter };
        if world.scene.is_sketch {
            painter.graph_paper(&lenses.of(world, Some(Plane::Fixed)));
        }
        painter.lit_level(&Inherited { transform, tint: Color::WHITE, opacity: 1.0 });
        painter.stage_effects(&Inherited { transform, tint: Color::WHITE, opacity: 1.0 });
        painter.raised_actors();
        painter.talk_box();
        painter.transition();
        if self.shows_hitboxes {
            hitboxes::draw(world, list, &lenses);
        }
        self.texts.end_frame();
        self.panels.end_frame();
    }
}

/// An actor's children whose maps have layers that are sorted among their siblings.
#[inline(always)]
fn maps_in_parts(world: &World, parent: Slot) -> impl Iterator<Item = Slot> {
    let own = world.levels().filter(move |&(map, _)| world.actors.parent.get(map) == parent);
    own.filter(|(_, level)| level.layers.iter().any(|layer| layer.is_apart())).map(|(map, _)| map)
}

impl Painter<'_> {
    /// An actor and its descendants, back to front. All that the common looks need is inlined here.
    #[inline(never)]
    fn subtree(&mut self, slot: Slot, outer: &Inherited) {
        let Some(own) = self.inherit(slot, outer) else { return };
        let actors = &self.world.actors;
        if actors.is(slot, flag::INTERFACE | flag::FLASHING) || !self.world.look(slot).is_plain() {
            return self.subtree_with_trail(slot, &own);
        }
        let has_children = actors.first_child.get(slot) != NONE;
        if has_children && self.must_sort(slot) {
            return self.sorted_subtree(slot, &own, |painter| painter.actor(slot, &own));
        }
        self.actor(slot, &own);
        if has_children {
            self.siblings(actors.children(slot), &own);
        }
    }

    /// Some children of one parent, with their descendants.
    #[inline(never)]
    fn siblings(&mut self, slots: impl Iterator<Item = Slot>, outer: &Inherited) {
        let is_only_moved = outer.is_only_moved();
        for slot in slots {
            if !(is_only_moved && self.plain(slot, outer)) {
                self.subtree(slot, outer);
            }
        }
    }

    /// Whether an actor's children may be drawn in another order than the tree's.
    #[inline(always)]
    fn must_sort(&self, slot: Slot) -> bool {
        let (world, actors) = (self.world, &self.world.actors);
        world.look(slot).sorts_by_y
            || !actors.depth.written().is_empty()
                && actors.children(slot).any(|child| actors.depth.get(child) != 0.0)
            || maps_in_parts(world, slot).next().is_some()
    }

    /// What an actor hands down, unless it does not show.
    #[inline(always)]
    fn inherit(&self, slot: Slot, outer: &Inherited) -> Option<Inherited> {
        let actors = &self.world.actors;
        if actors.is(slot, flag::INACTIVE | flag::HIDDEN) {
            return None;
        }
        Some(outer.handed_to(actors, slot, self.place(slot, outer))).filter(|own| own.opacity != 0.0)
    }

    #[inline(always)]
    fn place(&self, slot: Slot, outer: &Inherited) -> Affine {
        let world = self.world;
        let mut transform = match world.has_camera().then(|| world.own_plane(slot)).flatten() {
            None if world.is_only_moved(slot) => outer.transform.shifted(world.actors.position.get(slot)),
            None => outer.transform * world.local_transform(slot),
            plane => self.lenses.of(world, plane) * world.transform(slot),
        };
        if self.snapping.may_shift(slot, world.actors.first_child.differs(slot)) {
            transform.origin += self.own_shift(slot, &transform);
        }
        transform
    }

    /// An actor and its children, sorted. Those with a depth above 0 go behind what `own_look` draws.
    #[inline(never)]
    fn sorted_subtree(&mut self, slot: Slot, own: &Inherited, own_look: impl FnOnce(&mut Self)) {
        let world = self.world;
        let (actors, by_feet) = (&world.actors, world.look(slot).sorts_by_y);
        let base = self.view.sorted.len();
        let feet = |child: Slot| if by_feet { world.feet(child) } else { 0.0 };
        // Adding zero turns −0 into 0, which `total_cmp` would tell apart.
        let entry = |(order, child): (usize, Slot)| SortEntry {
            depth: actors.depth.get(child) + 0.0,
            feet: feet(child),
            order,
            sibling: Sibling::Actor(child),
        };
        self.view.sorted.extend(actors.children(slot).enumerate().map(entry));
        let first_piece = self.view.pieces.len();
        for map in maps_in_parts(world, slot) {
            self.pieces(map, own, |painter, depth, foot, piece| {
                let View { sorted, pieces, .. } = &mut *painter.view;
                let (feet, sibling) =
                    (if by_feet { foot } else { 0.0 }, Sibling::MapPiece(pieces.len() as u32));
                sorted.push(SortEntry { depth, feet, order: sorted.len() - base, sibling });
                pieces.push(piece);
            });
        }
        self.view.sorted[base..].sort_unstable_by(SortEntry::back_to_front);
        let (behind, end) = (
            base + self.view.sorted[base..].partition_point(|entry| entry.depth > 0.0),
            self.view.sorted.len(),
        );
        (base..behind).for_each(|at| self.sorted_entry(at, own));
        own_look(self);
        (behind..end).for_each(|at| self.sorted_entry(at, own));
        self.view.sorted.truncate(base);
        self.view.pieces.truncate(first_piece);
    }

    #[inline]
    fn sorted_entry(&mut self, at: usize, own: &Inherited) {
        match self.view.sorted[at].sibling {
            Sibling::Actor(child) => self.siblings(std::iter::once(child), own),
            Sibling::MapPiece(index) => self.piece(self.view.pieces[index as usize], own),
        }
    }
}
