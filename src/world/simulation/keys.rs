//! Reads and writes an actor's keys.

use std::sync::Arc;

use super::Simulation;
use crate::math::Vec2;
use crate::scene::{Flip, Key, Library};
use crate::script::{Choice, Value};
use crate::source::Span;
use crate::world::shared_keys::{Look, SharedKeys};
use crate::world::stage::{ROOT, Slot, UNSET, flag};

impl Simulation {
    /// The value of a key, given or not.
    pub fn key(&self, slot: Slot, key: Key) -> Value {
        let actors = &self.stage.actors;
        let number = match key {
            Key::X => actors.position.get(slot).x,
            Key::Y => actors.position.get(slot).y,
            Key::Rotation => actors.rotation.get(slot),
            Key::Width => self.stage.size(slot).x,
            Key::Height => self.stage.size(slot).y,
            Key::Radius => self.stage.size(slot).x / 2.0,
            Key::Opacity => actors.opacity.get(slot),
            Key::Depth => actors.depth.get(slot),
            Key::Speed => actors.speed.get(slot),
            Key::Scale if actors.scale.get(slot).x == actors.scale.get(slot).y => actors.scale.get(slot).x,
            Key::Scale => return Value::Vector(actors.scale.get(slot)),
            Key::Position => return Value::Vector(actors.position.get(slot)),
            Key::Size => return Value::Vector(self.stage.size(slot)),
            Key::Velocity => return Value::Vector(actors.velocity.get(slot)),
            Key::Scrolled => return Value::Vector(actors.scrolled.get(slot)),
            Key::Direction => return Value::Vector(self.stage.direction(slot)),
            Key::Color => return Value::Color(self.stage.color(slot)),
            Key::Tint => return Value::Color(actors.tint.get(slot)),
            Key::Visible => return Value::Flag(!actors.is(slot, flag::HIDDEN)),
            Key::Active => return Value::Flag(!actors.is(slot, flag::INACTIVE)),
            Key::Paused => return Value::Flag(actors.is(slot, flag::PAUSED)),
            Key::Flip => {
                let flip = Flip { x: actors.is(slot, flag::FLIP_X), y: actors.is(slot, flag::FLIP_Y) };
                return Value::Text(flip.word().into());
            }
            Key::CameraPosition => return Value::Vector(self.camera.position(&self.stage)),
            Key::Camera | Key::CameraZoom | Key::CameraBounds if slot != ROOT => return self.key(ROOT, key),
            Key::Animation => {
                return self.stage.clip(slot).map_or(Value::None, |clip| Value::Text(clip.text.clone()));
            }
            Key::Frame => actors.pose.get(slot).frame.into(),
            Key::AngularVelocity => actors.angular_velocity.get(slot),
            Key::AnimationSpeed => actors.animation_speed.get(slot),
            Key::TrailWidth => self.stage.trail_width(slot),
            Key::TrailColor => return Value::Color(self.stage.trail_color(slot)),
            Key::Rate => self.stage.scene.rate,
            Key::Seed => self.stage.seed as f64,
            Key::Count => {
                let count = self
                    .stage
                    .definition(slot)
                    .count
                    .and_then(|count| self.stage.scene.binding(count).expr.as_constant());
                let copies = || {
                    actors
                        .children(actors.parent.get(slot))
                        .filter(|&other| actors.definition.get(other) == actors.definition.get(slot))
                };
                count.and_then(Value::as_number).unwrap_or_else(|| copies().count() as f64)
            }
            _ => {
                return self
                    .stage
                    .shared_keys(slot)
                    .get(key)
                    .unwrap_or(&self.stage.scene.defaults[key as usize])
                    .clone();
            }
        };
        Value::Number(number)
    }

    /// Gives a key a value that is of its kind already.
    pub fn set_key(&mut self, slot: Slot, key: Key, value: Value, span: Span) {
        let actors = &mut self.stage.actors;
        let size = actors.size.get(slot);
        match (key, &value) {
            (Key::X, &Value::Number(x)) => {
                self.stage.put_at(slot, Vec2::new(x, self.stage.actors.position.get(slot).y))
            }
            (Key::Y, &Value::Number(y)) => {
                self.stage.put_at(slot, Vec2::new(self.stage.actors.position.get(slot).x, y))
            }
            (Key::Position, &Value::Vector(position)) => self.stage.put_at(slot, position),
            (Key::Rotation, &Value::Number(degrees)) => actors.rotation.set(slot, degrees),
            (Key::Scale, &Value::Vector(scale)) => actors.scale.set(slot, scale),
            (Key::Width, &Value::Number(width)) => self.resize(slot, Vec2::new(width, size.y)),
            (Key::Height, &Value::Number(height)) => self.resize(slot, Vec2::new(size.x, height)),
            (Key::Size, &Value::Vector(size)) => {
                self.resize(slot, Vec2::new(size.x.max(0.0), size.y.max(0.0)))
            }
            (Key::Radius, &Value::Number(radius)) => {
                self.resize(slot, Vec2::ONE * (2.0 * radius).min(f64::MAX))
            }
            (Key::Color, &Value::Color(color)) => actors.color.set(slot, Some(color)),
            (Key::Tint, &Value::Color(tint)) => actors.tint.set(slot, tint),
            (Key::Opacity, &Value::Number(opacity)) => actors.opacity.set(slot, opacity),
            (Key::Depth, &Value::Number(depth)) => actors.depth.set(slot, depth),
            (Key::Speed, &Value::Number(speed)) => actors.speed.set(slot, speed),
            (Key::Velocity, &Value::Vector(velocity)) => actors.velocity.set(slot, velocity),
            (Key::Direction, &Value::Vector(direction)) => self.stage.steer(slot, direction),
            (Key::Animation | Key::Frame, _) => {
                let Self { stage, events, effects, animation, .. } = self;
                if let Err(failure) = animation.set_key(stage, events, effects, slot, key, &value) {
                    effects.report(failure.at(span));
                }
            }
            (Key::AngularVelocity, &Value::Number(speed)) => actors.angular_velocity.set(slot, speed),
            (Key::AnimationSpeed, &Value::Number(speed)) => actors.animation_speed.set(slot, speed),
            (Key::Scrolled, &Value::Vector(offset)) => actors.scrolled.set(slot, offset),
            (Key::Visible, &Value::Flag(visible)) => {
                if actors.is(slot, flag::HIDDEN) == visible {
                    actors.mark(slot, flag::HIDDEN, !visible);
                    self.stage.note_layout_change(slot);
                }
            }
            (Key::Parent, _) => {
                if let Err(failure) = self.stage.set_parent(&mut self.budget, slot, &value) {
                    self.effects.report(failure.at(span));
                }
            }
            (Key::Active, &Value::Flag(active)) => self.switch(slot, flag::INACTIVE, !active),
            (Key::Paused, &Value::Flag(paused)) => self.switch(slot, flag::PAUSED, paused),
            (Key::Flip, Value::Text(_)) => {
                let flip = key.decode::<Flip>(&value).unwrap_or_default();
                actors.mark(slot, flag::FLIP_X, flip.x);
                actors.mark(slot, flag::FLIP_Y, flip.y);
            }
            (Key::CameraPosition, _) => self.set_key(ROOT, Key::Camera, value, span),
            (Key::Camera | Key::CameraZoom | Key::CameraBounds, _) => {
                self.set_shared(ROOT, key, Some(value), span);
                self.camera.follow(&mut self.stage, &self.maps, &mut self.budget);
            }
            _ => self.set_shared(slot, key, Some(value), span),
        }
    }

    /// Makes a key as it is when no file gives it.
    pub fn unset_key(&mut self, slot: Slot, key: Key) {
        let size = self.stage.actors.size.get(slot);
        match key {
            Key::Width => self.resize(slot, Vec2::new(UNSET, size.y)),
            Key::Height => self.resize(slot, Vec2::new(size.x, UNSET)),
            Key::Size | Key::Radius => self.resize(slot, Vec2::new(UNSET, UNSET)),
            Key::Position => self.stage.actors.position.reset(slot),
            Key::Direction => self.stage.actors.direction.reset(slot),
            Key::Color => self.stage.actors.color.reset(slot),
            Key::Frame => self.set_key(slot, key, Value::None, Span::default()),
            Key::CameraPosition => self.set_shared(ROOT, Key::Camera, None, Span::default()),
            _ if key.is_column() => {
                self.set_key(slot, key, self.stage.scene.defaults[key as usize].clone(), Span::default())
            }
            _ => self.set_shared(slot, key, None, Span::default()),
        }
    }

    fn switch(&mut self, slot: Slot, which: u32, on: bool) {
        if slot != ROOT && self.stage.actors.is(slot, which) != on {
            self.stage.actors.mark(slot, which, on);
            self.stage.refresh(&mut self.budget, slot);
            self.stage.note_layout_change(slot);
        }
    }

    pub fn resize(&mut self, slot: Slot, size: Vec2) {
        let rewraps = size.x != self.stage.actors.size.get(slot).x && self.stage.look(slot).text.is_some();
        if size != self.stage.actors.size.get(slot) {
            self.stage.note_layout_change(slot);
        }
        self.stage.actors.size.set(slot, size);
        if rewraps {
            self.change_look(slot, Span::default(), |_| {});
        }
    }

    fn set_shared(&mut self, slot: Slot, key: Key, value: Option<Value>, span: Span) {
        let value = if slot == ROOT { self.chosen_option(key).or(value) } else { value };
        if let Some(text @ Value::Text(_)) = value.as_ref().filter(|_| self.stage.scene.strings.is_some()) {
            self.translation.show(slot, key, text);
        }
        if self.stage.shared_keys(slot).get(key) == value.as_ref() {
            return;
        }
        self.change_shared_keys(slot, span, |keys| keys.put(key, value));
        match key {
            Key::Tags | Key::Solid | Key::Body => self.stage.note_tag_change(),
            Key::Font | Key::FontFace | Key::FontWeight if slot == ROOT => self.resolve_all_keys(),
            _ => {}
        }
    }

    /// Changes the parts of a look that are not keys: what is worn, and whether it is round.
    pub fn change_look(&mut self, slot: Slot, span: Span, change: impl FnOnce(&mut Look)) {
        self.change_shared_keys(slot, span, |keys| change(&mut keys.look));
    }

    /// Changes an actor's shared keys, of which it has its own copy from then on.
    pub fn change_shared_keys(&mut self, slot: Slot, span: Span, change: impl FnOnce(&mut SharedKeys)) {
        let before = self.stage.layout_inputs(slot);
        let mut shared = self.stage.actors.shared_keys.at_mut(slot).take().unwrap_or_default();
        let keys = Arc::make_mut(&mut shared);
        change(keys);
        let wrap = self.stage.wrap_width(slot);
        self.stage.resolve_keys(&mut self.effects, keys, wrap, span);
        *self.stage.actors.shared_keys.at_mut(slot) = Some(shared);
        self.animation.look_changed(&mut self.stage, slot);
        self.stage.note_keys_changed(slot, before);
    }

    /// Takes a library that has the files which were wanted.
    pub fn supply(&mut self, library: Arc<Library>) {
        self.stage.library = library;
        self.resolve_all_keys();
    }

    /// Works out what follows from every actor's keys again. Actors that shared them still do.
    pub fn resolve_all_keys(&mut self) {
        self.stage.forget_declared_keys();
        let mut resolved = std::collections::HashMap::new();
        let mut next = Some(ROOT);
        while let Some(slot) = next {
            if let Some(old) = self.stage.actors.shared_keys.at(slot).clone() {
                let width = old.look.text.as_ref().map(|_| self.stage.wrap_width(slot).map(f64::to_bits));
                let (_, new) = resolved.entry((Arc::as_ptr(&old), width)).or_insert_with(|| {
                    self.change_look(slot, self.stage.definition(slot).word.span, |_| {});
                    (old, self.stage.actors.shared_keys.at(slot).clone())
                });
                self.stage.actors.shared_keys.at_mut(slot).clone_from(new);
                self.stage.note_layout_change(slot);
                self.animation.look_changed(&mut self.stage, slot);
            }
            next = self.stage.actors.after(slot, ROOT);
        }
    }
}
