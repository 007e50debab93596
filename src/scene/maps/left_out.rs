//! Warns of what a Tiled map says and the game does not do.

use super::cells::Builder;
use super::read::{Plan, line_span};
use super::{Blocking, Level};
use crate::assets::{MapObject, ObjectShape};
use crate::diagnostic::Diagnostic;
use crate::math::Color;
use crate::scene::{DefId, Key, Mark, STAGE};
use crate::source::{Name, Span};

impl Builder<'_, '_> {
    fn warn(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.compiler.problems.push(Diagnostic::warning(span, message).help(help));
    }

    /// The map's own background and properties. Each warning ends when the scene says the same itself.
    pub(super) fn check_map_settings(&mut self, plan: &Plan, level: &Level) {
        if let Some(color) = level.map.background.filter(|&color| color.a > 0 && color != Color::BLACK)
            && self.binding(STAGE, |key| key == Key::Background).is_none()
        {
            let help = format!("write `background = {color}` under `[stage]`");
            self.warn(plan.span, "this map's background colour is not drawn", help);
        }
        let holder = &self.definitions[plan.holder as usize];
        let names = level.map.properties.iter().map(|(name, _)| name);
        let undeclared: Vec<&str> =
            names.filter(|name| holder.var(Name::new(name)).is_none()).take(5).collect();
        if let Some(first) = undeclared.first() {
            let message =
                format!("the properties of the map as a whole are not read: `{}`", undeclared.join("`, `"));
            let help = format!(
                "write `var.{first} = …` under `[{}]`, or put them on a layer or an object",
                holder.word.text
            );
            self.warn(plan.span, message, help);
        }
    }

    /// The collision shapes of the tiles that block somewhere.
    pub(super) fn check_tile_shapes(&mut self, plan: &Plan, level: &Level) {
        let mut is_unchecked: Vec<bool> = level.map.tiles.iter().map(|tile| !tile.boxes.is_empty()).collect();
        if !is_unchecked.contains(&true) {
            return;
        }
        for (layer, info) in level.map.layers.iter().zip(&level.layers).filter(|(_, info)| !info.is_gone) {
            for tile in layer.cells().iter().map(|(_, used)| used.tile()) {
                let own = &level.tiles[tile];
                if is_unchecked[tile]
                    && !own.is_gone
                    && own.blocking.or(info.blocking) != Some(Blocking::None)
                {
                    is_unchecked[tile] = false;
                    self.check_shapes(plan, &level.map.tiles[tile].boxes);
                }
            }
        }
    }

    fn check_shapes(&mut self, plan: &Plan, shapes: &[MapObject]) {
        if !shapes.iter().all(MapObject::is_upright_box) && !self.has_slopes(plan) {
            self.warn(
                plan.span,
                "a tile of this map has a slanted or round collision shape, which blocks as the box round it: a slope is a wall",
                "write `slopes = true` beside `map`, so that it blocks as it is drawn",
            );
        }
        if shapes.iter().any(|shape| shape.properties.iter().len() > 0 || !shape.class.is_empty()) {
            let message = "the class and properties of a collision shape in this map are not read";
            self.warn(plan.span, message, "put them on its tile");
        }
    }

    pub(super) fn check_solid_object(&mut self, plan: &Plan, level: &Level, object: &MapObject) {
        if let Some(used) = object.tile {
            self.check_shapes(plan, &level.map.tiles[used.tile()].boxes);
        }
        if !object.is_upright_box() && !self.has_slopes(plan) {
            self.warn(
                line_span(plan.file, object.line, self.compiler.sources),
                "this object is slanted or round, and blocks as the upright box round it",
                "write `slopes = true` beside `map`, so that it blocks as it is drawn",
            );
        }
    }

    /// What an object that becomes an actor cannot hand to it.
    pub(super) fn check_object_look(&mut self, prototype: DefId, object: &MapObject, span: Span) {
        let word = self.definitions[prototype as usize].word.clone();
        let has_outline = |key: Key| key.has(Mark::Shows) || matches!(key, Key::Radius | Key::Hitbox);
        match &object.shape {
            ObjectShape::Text(text) if !text.left_out.is_empty() => {
                let message = format!("this text is drawn without its style: {}", text.left_out.join(", "));
                self.warn(
                    span,
                    message,
                    format!("reset that in Tiled, and give `[{}]` a `font` that has the look", word.text),
                );
            }
            ObjectShape::Ellipse | ObjectShape::Capsule if self.binding(prototype, has_outline).is_none() => {
                let message =
                    format!("a map has round objects of the class `{}`, and they become boxes", word.text);
                self.warn(word.span, message, "add `shape = ellipse`, or `shape = rect` if boxes are meant");
            }
            _ => {}
        }
    }
}
