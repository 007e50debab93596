//! Resolves shared keys, and lets the actors of a definition share one set of them.

use std::sync::Arc;

use super::Stage;
use super::actors::{ROOT, Slot};
use crate::scene::{DefId, Key, STAGE, Target};
use crate::script::Value;
use crate::source::{Name, Span};
use crate::world::effects::Effects;
use crate::world::shared_keys::{MissingFile, SharedKeys, Surroundings};

/// Each slot's name with the image or prototype in it, from the back to the front. It is plain text, and so
/// means the same in another scene or in a save.
pub type Outfit = Vec<(String, Option<String>)>;

impl Stage {
    /// Works out all that follows from an actor's shared keys, and asks for the files that are not loaded.
    pub fn resolve_keys(
        &mut self,
        effects: &mut Effects,
        keys: &mut SharedKeys,
        wrap: Option<f64>,
        span: Span,
    ) {
        let stage = self.actors.shared_keys.at(ROOT).as_deref();

        keys.resolve(
            &Surroundings { scene: &self.scene, library: &self.library, wrap, stage },
            &mut |kind, written| {
                if !effects.has_just_wanted(written) {
                    effects.want(MissingFile { kind, written: written.clone(), span });
                }
            },
        );
        self.interface.is_used |= keys.interface().is_some();
        if matches!(keys.body.hitbox, crate::world::shared_keys::Hitbox::TooIntricate) {
            effects.report(super::hitboxes::too_intricate().at(span));
        }
        self.has_had_bodies |= keys.body.is_body;
        self.has_had_trails |= keys.get(Key::Trail).is_some();
    }

    /// The shared keys that a definition's actors start with.
    pub fn declared_keys(&mut self, effects: &mut Effects, id: DefId) -> Arc<SharedKeys> {
        let scene = self.scene.clone();
        let definition = scene.definition(id);
        if let Some(keys) = &self.declared_keys[definition.shares_keys_with as usize] {
            return keys.clone();
        }
        let mut keys = if id == STAGE { SharedKeys::for_stage() } else { SharedKeys::default() };
        keys.look.is_round = definition.is_round;
        keys.look.wardrobe.fit(definition.rig.clone());
        keys.put(Key::Image, definition.default_image.clone().map(Value::Text));
        for binding in definition.constants.iter().map(|&binding| scene.binding(binding)) {
            if let Target::Key(key) = binding.target
                && !key.is_column()
            {
                keys.put(key, binding.expr.as_constant().cloned());
            } else if let (Target::Wear(name), Some(Value::Text(item))) =
                (binding.target, binding.expr.as_constant())
            {
                keys.look.wardrobe.put(name, Arc::default, Some(item.clone()));
            }
        }
        self.resolve_keys(effects, &mut keys, None, definition.word.span);
        self.declared_keys[definition.shares_keys_with as usize].insert(Arc::new(keys)).clone()
    }

    pub fn is_body(&self, slot: Slot) -> bool {
        self.body(slot).is_body
    }

    /// All that an actor wears, with its empty slots.
    pub fn outfit(&self, slot: Slot) -> Outfit {
        let worn = self.look(slot).wardrobe.worn.iter();
        worn.map(|worn| (worn.text.to_string(), worn.item.as_deref().map(String::from))).collect()
    }

    /// The item in one of an actor's slots, as text, or `none`.
    pub fn worn(&self, slot: Slot, name: Name) -> Value {
        self.look(slot).wardrobe.item(name).cloned().map_or(Value::None, Value::Text)
    }

    /// Has [`Self::declared_keys`] work out its keys again.
    pub fn forget_declared_keys(&mut self) {
        self.declared_keys.fill(None);
    }

    /// Whether any actor has had `body = true`. Until one has, physics need not look for bodies.
    pub fn may_have_bodies(&self) -> bool {
        self.has_had_bodies
    }
}
