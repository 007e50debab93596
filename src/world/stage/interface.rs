//! What the stage keeps for interfaces: which actors have such keys, what a layout must look at again, and which
//! rows of long lists are asleep.
//!
//! An actor that is *asleep* is left out of [`Stage::watchers`] and [`Stage::interface_actors`], so a tick does not
//! visit it. In every other way it is as any actor: it is counted, hears messages and runs its script.

use super::Stage;
use super::actors::{ROOT, Slot, UNSET, flag};
use crate::math::{Rect, Vec2};
use crate::script::ActorId;
use crate::world::shared_keys::{InterfaceSettings, LayoutSettings, Sides, Widget};

/// The stage's lists for interfaces. They stay empty in a scene that has none.
#[derive(Clone, Default)]
pub struct InterfaceIndex {
    pub(super) is_used: bool,
    /// Those that have interface keys and are awake, in tree order.
    actors: Vec<Slot>,
    /// The actors whose size or children have changed since the last layout.
    changes: Vec<ActorId>,
}

/// All of an actor's shared keys that a layout depends on.
#[derive(PartialEq)]
pub struct LayoutInputs {
    size: Vec2,
    anchor: Vec2,
    padding: Option<Sides>,
    settings: LayoutSettings,
    /// The size of a text that a layout has wrapped says nothing of the width that it would like.
    wrapped_text: Option<u64>,
}

impl Stage {
    /// Whether any actor has had an interface key.
    #[inline]
    pub fn uses_interface(&self) -> bool {
        self.interface.is_used
    }

    #[inline]
    pub fn interface(&self, slot: Slot) -> Option<&InterfaceSettings> {
        if self.actors.is(slot, flag::INTERFACE) { self.shared_keys(slot).interface() } else { None }
    }

    pub fn layout_settings(&self, slot: Slot) -> LayoutSettings {
        self.interface(slot).map(|settings| settings.layout).unwrap_or_default()
    }

    pub fn widget(&self, slot: Slot) -> Option<&Widget> {
        self.interface(slot)?.widget.as_ref()
    }

    /// The actors that have interface keys and are awake, in tree order, as of the last [`Self::reorder`].
    pub fn interface_actors(&self) -> &[Slot] {
        &self.interface.actors
    }

    /// Whether neither an actor nor any above it has `enabled = false`.
    pub fn is_enabled(&self, slot: Slot) -> bool {
        self.actors.lineage(slot).all(|slot| self.interface(slot).is_none_or(|settings| settings.is_enabled))
    }

    /// Whether an actor is present, and neither it nor any above it is hidden.
    pub fn is_shown(&self, slot: Slot) -> bool {
        self.is_present(slot) && self.actors.lineage(slot).all(|slot| !self.actors.is(slot, flag::HIDDEN))
    }

    /// What an actor cuts its children to, in its own coordinates: its box, inside the rim of a nine-slice.
    pub fn viewport(&self, slot: Slot) -> Rect {
        let panel = self.shared_keys(slot).panel(self.actors.pose.get(slot));
        panel.map(|panel| panel.rim).unwrap_or_default().inside(self.extent(slot))
    }

    /// The room between an actor's box and its children or its label.
    pub fn padding(&self, slot: Slot) -> Sides {
        self.shared_keys(slot).padding(self.actors.pose.get(slot)).unwrap_or_default()
    }

    /// Where an actor's text wraps: at its own `width`, else where its parent's layout says.
    pub fn wrap_width(&self, slot: Slot) -> Option<f64> {
        [self.actors.size.get(slot).x, self.actors.wrap.get(slot)].into_iter().find(|&width| width != UNSET)
    }

    /// How far an actor has scrolled its children.
    #[inline]
    pub fn scrolled(&self, slot: Slot) -> Option<Vec2> {
        let scrolls = self.actors.scrolled.differs(slot) && self.layout_settings(slot).scrolls;
        scrolls.then(|| self.actors.scrolled.get(slot))
    }

    /// Whether a layout may depend on an actor's size.
    fn may_be_laid_out(&self, slot: Slot) -> bool {
        self.interface.is_used && self.actors.lineage(slot).any(|slot| self.actors.is(slot, flag::INTERFACE))
    }

    /// Notes that an actor's size or children have changed, or whether it takes up room.
    #[inline]
    pub fn note_layout_change(&mut self, slot: Slot) {
        if self.may_be_laid_out(slot) && self.interface.changes.last() != Some(&self.actors.id(slot)) {
            self.interface.changes.push(self.actors.id(slot));
        }
    }

    /// The same for an actor that may have been in a layout, though it is in none now.
    pub fn force_layout_change(&mut self, slot: Slot) {
        self.interface.changes.push(self.actors.id(slot));
    }

    pub fn has_layout_changes(&self) -> bool {
        !self.interface.changes.is_empty()
    }

    pub fn take_layout_changes(&mut self) -> Vec<ActorId> {
        std::mem::take(&mut self.interface.changes)
    }

    /// What to hand to [`Self::note_keys_changed`] after a change of shared keys.
    pub fn layout_inputs(&self, slot: Slot) -> Option<LayoutInputs> {
        self.may_be_laid_out(slot).then(|| {
            let (keys, is_wrapped) = (self.shared_keys(slot), self.actors.wrap.differs(slot));
            LayoutInputs {
                size: self.own_size(slot),
                anchor: keys.look.anchor,
                padding: keys.padding(self.actors.pose.get(slot)),
                settings: self.layout_settings(slot),
                wrapped_text: keys.look.text.as_ref().filter(|_| is_wrapped).map(|text| text.fingerprint),
            }
        })
    }

    /// Follows a change of an actor's shared keys.
    pub fn note_keys_changed(&mut self, slot: Slot, before: Option<LayoutInputs>) {
        if !self.interface.is_used {
            return;
        }
        let has_settings = self.shared_keys(slot).interface().is_some();
        if has_settings != self.actors.is(slot, flag::INTERFACE) {
            self.actors.mark(slot, flag::INTERFACE, has_settings);
            self.is_reordered = false;
        }
        if self.layout_inputs(slot) != before {
            self.interface.changes.push(self.actors.id(slot));
        }
    }

    /// Lists the interface's actors from a new [`Self::order`].
    pub(super) fn list_interface_actors(&mut self) {
        let is_listed = |slot: &&Slot| {
            self.actors.flags.get(**slot) & (flag::INTERFACE | flag::ASLEEP) == flag::INTERFACE
        };
        self.interface.actors.clear();
        self.interface.actors.extend(self.order.iter().filter(is_listed));
    }

    /// Puts some subtrees to sleep and wakes others. It costs as much as they and those that are awake are many.
    pub fn change_sleepers(&mut self, sleepers: &[Slot], woken: &[Slot]) {
        if sleepers.is_empty() && woken.is_empty() {
            return;
        }
        self.reorder();
        self.watchers_version += 1;
        for (tops, is_asleep) in [(sleepers, true), (woken, false)] {
            for &top in tops.iter().filter(|&&top| top != ROOT) {
                let mut next = Some(top);
                while let Some(slot) = next {
                    if self.actors.is(slot, flag::ASLEEP) && !is_asleep {
                        let is_watched = self.definition(slot).is_watched();
                        self.watchers.extend(is_watched.then_some(slot));
                        self.interface.actors.extend(self.actors.is(slot, flag::INTERFACE).then_some(slot));
                    }
                    self.actors.mark(slot, flag::ASLEEP, is_asleep);
                    next = self.actors.after(slot, top);
                }
            }
        }
        let actors = &self.actors;
        for list in [&mut self.watchers, &mut self.interface.actors] {
            list.retain(|&slot| !actors.is(slot, flag::ASLEEP));
            list.sort_by(|&one, &other| actors.tree_order(one, other));
            list.dedup();
        }
    }
}
