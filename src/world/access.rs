//! Reads and writes an actor's keys and vars.

use std::sync::Arc;

use super::actors::UNSET;
use super::shared_keys::Surroundings;
use super::{Effect, Look, ROOT, SharedKeys, Slot, Wanted, World, flag};
use crate::math::{Color, Vec2};
use crate::scene::{Flip, Key, Library, Target};
use crate::script::{Choice, Failure, Value};
use crate::source::Span;

impl World {
    /// The value of a key, given or not.
    pub fn key(&self, slot: Slot, key: Key) -> Value {
        let actors = &self.actors;
        let number = match key {
            Key::X => actors.position.get(slot).x,
            Key::Y => actors.position.get(slot).y,
            Key::Rotation => actors.rotation.get(slot),
            Key::Width => self.size(slot).x,
            Key::Height => self.size(slot).y,
            Key::Radius => self.size(slot).x / 2.0,
            Key::Opacity => actors.opacity.get(slot),
            Key::Depth => actors.depth.get(slot),
            Key::Speed => actors.speed.get(slot),
            Key::Scale if actors.scale.get(slot).x == actors.scale.get(slot).y => actors.scale.get(slot).x,
            Key::Scale => return Value::Vector(actors.scale.get(slot)),
            Key::Position => return Value::Vector(actors.position.get(slot)),
            Key::Size => return Value::Vector(self.size(slot)),
            Key::Velocity => return Value::Vector(actors.velocity.get(slot)),
            Key::Direction => return Value::Vector(self.direction(slot)),
            Key::Color => return Value::Color(self.color(slot)),
            Key::Tint => return Value::Color(actors.tint.get(slot)),
            Key::Visible => return Value::Flag(!actors.is(slot, flag::HIDDEN)),
            Key::Active => return Value::Flag(!actors.is(slot, flag::INACTIVE)),
            Key::Paused => return Value::Flag(actors.is(slot, flag::PAUSED)),
            Key::Flip => {
                let flip = Flip { x: actors.is(slot, flag::FLIP_X), y: actors.is(slot, flag::FLIP_Y) };
                return Value::Text(flip.word().into());
            }
            Key::CameraPosition => return Value::Vector(self.camera_position()),
            Key::Camera | Key::CameraZoom | Key::CameraBounds if slot != ROOT => return self.key(ROOT, key),
            Key::Animation => {
                return self.clip(slot).map_or(Value::None, |clip| Value::Text(clip.text.clone()));
            }
            Key::Frame => actors.pose.get(slot).frame.into(),
            Key::AnimationSpeed => actors.animation_speed.get(slot),
            Key::Rate => self.scene.rate,
            Key::Seed => self.seed as f64,
            Key::Count => {
                let count = self
                    .definition(slot)
                    .count
                    .and_then(|count| self.scene.binding(count).expr.as_constant());
                let copies = || {
                    actors
                        .children(actors.parent.get(slot))
                        .filter(|&other| actors.definition.get(other) == actors.definition.get(slot))
                };
                count.and_then(Value::as_number).unwrap_or_else(|| copies().count() as f64)
            }
            _ => {
                return self.shared_keys(slot).get(key).unwrap_or(&self.scene.defaults[key as usize]).clone();
            }
        };
        Value::Number(number)
    }

    /// The unit vector in which an actor heads.
    pub fn direction(&self, slot: Slot) -> Vec2 {
        self.actors
            .direction
            .get(slot)
            .unit()
            .unwrap_or_else(|| Vec2::from_angle(self.actors.rotation.get(slot)))
    }

    /// Points an actor somewhere, whatever way it moves in this tick.
    #[inline]
    pub fn steer(&mut self, slot: Slot, direction: Vec2) {
        self.actors.direction.set(slot, direction);
        self.actors.mark(slot, flag::STEERED, true);
    }

    /// An actor's `color`, or one that shows on the stage.
    #[inline]
    pub fn color(&self, slot: Slot) -> Color {
        let ink = if self.scene.is_sketch { Color::rgba(40, 52, 72, 255) } else { Color::WHITE };
        self.actors.color.get(slot).unwrap_or(ink)
    }

    /// Gives a key or var a value. `span` is where the value is written, for a file that it names.
    pub fn write(&mut self, slot: Slot, target: Target, value: Value, span: Span) -> Result<(), Failure> {
        self.admit(&value)?;
        match target {
            Target::Key(key) => self.set_key(slot, key, key.declaration().kind.coerce(value)?, span),
            Target::Wear(name) => self.wear(slot, name, "", &value, span)?,
            Target::Var(name) => {
                let place = self.definition(slot).var(name).ok_or_else(|| self.no_such_member(slot))?;
                self.actors.vars.at_mut(slot)[place] = value;
            }
        }
        Ok(())
    }

    /// Gives a key a value that is of its kind already.
    pub fn set_key(&mut self, slot: Slot, key: Key, value: Value, span: Span) {
        let actors = &mut self.actors;
        let size = actors.size.get(slot);
        match (key, &value) {
            (Key::X, &Value::Number(x)) => self.put_at(slot, Vec2::new(x, self.actors.position.get(slot).y)),
            (Key::Y, &Value::Number(y)) => self.put_at(slot, Vec2::new(self.actors.position.get(slot).x, y)),
            (Key::Position, &Value::Vector(position)) => self.put_at(slot, position),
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
            (Key::Direction, &Value::Vector(direction)) => self.steer(slot, direction),
            (Key::Animation | Key::Frame, _) => self.set_animation_key(slot, key, &value, span),
            (Key::AnimationSpeed, &Value::Number(speed)) => actors.animation_speed.set(slot, speed),
            (Key::Visible, &Value::Flag(visible)) => actors.mark(slot, flag::HIDDEN, !visible),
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
                self.place_camera();
            }
            _ => self.set_shared(slot, key, Some(value), span),
        }
    }

    /// Makes a key as it is when no file gives it.
    pub fn unset_key(&mut self, slot: Slot, key: Key) {
        let size = self.actors.size.get(slot);
        match key {
            Key::Width => self.resize(slot, Vec2::new(UNSET, size.y)),
            Key::Height => self.resize(slot, Vec2::new(size.x, UNSET)),
            Key::Size | Key::Radius => self.resize(slot, Vec2::new(UNSET, UNSET)),
            Key::Position => self.actors.position.reset(slot),
            Key::Direction => self.actors.direction.reset(slot),
            Key::Color => self.actors.color.reset(slot),
            Key::Frame => self.set_key(slot, key, Value::None, Span::default()),
            Key::CameraPosition => self.set_shared(ROOT, Key::Camera, None, Span::default()),
            _ if key.is_column() => {
                self.set_key(slot, key, self.scene.defaults[key as usize].clone(), Span::default())
            }
            _ => self.set_shared(slot, key, None, Span::default()),
        }
    }

    fn switch(&mut self, slot: Slot, which: u32, on: bool) {
        if slot != ROOT && self.actors.is(slot, which) != on {
            self.actors.mark(slot, which, on);
            self.refresh(slot);
        }
    }

    fn resize(&mut self, slot: Slot, size: Vec2) {
        let rewraps = size.x != self.actors.size.get(slot).x && self.look(slot).text.is_some();
        self.actors.size.set(slot, size);
        if rewraps {
            self.change_look(slot, Span::default(), |_| {});
        }
    }

    fn set_shared(&mut self, slot: Slot, key: Key, value: Option<Value>, span: Span) {
        if self.shared_keys(slot).get(key) == value.as_ref() {
            return;
        }
        self.change_shared_keys(slot, span, |keys| keys.put(key, value));
        match key {
            Key::Tags | Key::Solid | Key::Body => self.tagged.invalidate(),
            Key::Font if slot == ROOT => self.resolve_all_keys(),
            _ => {}
        }
    }

    /// Changes the parts of a look that are not keys: what is worn, and whether it is round.
    pub fn change_look(&mut self, slot: Slot, span: Span, change: impl FnOnce(&mut Look)) {
        self.change_shared_keys(slot, span, |keys| change(&mut keys.look));
    }

    /// Changes an actor's shared keys, of which it has its own copy from then on.
    pub fn change_shared_keys(&mut self, slot: Slot, span: Span, change: impl FnOnce(&mut SharedKeys)) {
        let mut shared = self.actors.shared_keys.at_mut(slot).take().unwrap_or_default();
        let keys = Arc::make_mut(&mut shared);
        change(keys);
        let width = self.actors.size.get(slot).x;
        self.resolve_keys(keys, (width != UNSET).then_some(width), span);
        *self.actors.shared_keys.at_mut(slot) = Some(shared);
        self.look_changed(slot);
    }

    pub(super) fn resolve_keys(&mut self, keys: &mut SharedKeys, wrap: Option<f64>, span: Span) {
        let font = self.actors.shared_keys.at(ROOT).as_ref().and_then(|stage| stage.get(Key::Font));
        let effects = &mut self.effects;
        keys.resolve(
            &Surroundings { scene: &self.scene, library: &self.library, wrap, font },
            &mut |kind, written| {
                let is_same =
                    |effect: &Effect| matches!(effect, Effect::Want(other) if other.written == *written);
                if !effects.iter().rev().take(64).any(is_same) {
                    effects.push(Effect::Want(Wanted { kind, written: written.clone(), span }));
                }
            },
        );
        self.physics.has_bodies |= keys.body.is_body;
    }

    /// Takes a library that has the files which were wanted.
    pub fn supply(&mut self, library: Arc<Library>) {
        self.library = library;
        self.resolve_all_keys();
    }

    /// Works out what follows from every actor's keys again. Actors that shared them still do.
    pub(super) fn resolve_all_keys(&mut self) {
        self.looks.fill(None);
        let mut resolved = std::collections::HashMap::new();
        let mut next = Some(ROOT);
        while let Some(slot) = next {
            if let Some(old) = self.actors.shared_keys.at(slot).clone() {
                let width = old.look.text.as_ref().map(|_| self.actors.size.get(slot).x.to_bits());
                let (_, new) = resolved.entry((Arc::as_ptr(&old), width)).or_insert_with(|| {
                    self.change_look(slot, self.definition(slot).word.span, |_| {});
                    (old, self.actors.shared_keys.at(slot).clone())
                });
                self.actors.shared_keys.at_mut(slot).clone_from(new);
                self.look_changed(slot);
            }
            next = self.actors.after(slot, ROOT);
        }
    }
}
