//! What a Tiled map's objects and an LDtk level's entities become: actors, landmarks, blocks and scenery.

use super::cells::Builder;
use super::legend::Item;
use super::overrides::object_name;
use super::read::{Plan, line_span};
use super::tile_info::SOLID;
use super::{Block, Blocking, Level};
use crate::assets::{MapObject, ObjectShape};
use crate::diagnostic::Diagnostic;
use crate::math::{Affine, Rect, Triangle, Vec2};
use crate::script::choose;
use crate::source::Name;

/// The class of tile objects, or of a layer of them, that the map draws itself.
const SCENERY: &[&str] = &["scenery 佈景 布景"];

impl Builder<'_, '_> {
    /// Nothing if a limit is passed.
    pub(super) fn objects(&mut self, plan: &Plan, level: &mut Level) -> Option<()> {
        let map = level.map.clone();
        let mut all: Vec<(usize, usize, &MapObject)> = Vec::new();
        for (layer, objects) in map.layers.iter().map(|layer| layer.objects()).enumerate() {
            all.extend(objects.iter().enumerate().map(|(at, object)| (layer, at, object)));
        }
        all.sort_by_key(|(.., object)| object.order);
        let (mut skipped, mut first_with_keys) = (Vec::new(), 0);
        for (nth, &(layer, at, object)) in all.iter().enumerate() {
            // Old maps have no ids.
            first_with_keys = if nth > 0 && all[nth - 1].2.id == object.id { first_with_keys + 1 } else { 0 };
            if !object.name.is_empty() {
                level.landmarks.push((Name::new(&object.name), object.centre));
            }
            let items = self.plans.finder.items(self.outline, plan, object);
            let listed = items.as_deref().unwrap_or_default();
            if listed.iter().any(|item| item.prototype().is_some()) {
                self.actors_of(plan, level, (layer, object, first_with_keys), listed)?;
            } else if !self.keep(plan, level, (layer, at, object), listed) && items.is_none() {
                self.skip(plan, object, &mut skipped);
            }
        }
        level.scenery.sort_unstable();
        level.blocks.sort_by(|a, b| a.rect.min.x.total_cmp(&b.rect.min.x));
        Some(())
    }

    fn actors_of(
        &mut self,
        plan: &Plan,
        level: &mut Level,
        (layer, object, first_with_keys): (usize, &MapObject, u64),
        items: &[Item],
    ) -> Option<()> {
        let span = line_span(plan.file, object.line, self.compiler.sources);
        let holder = self.definitions[plan.holder as usize].path;
        let own = object_name(holder, object.id);
        for (nth, item) in items.iter().enumerate() {
            let Item::Copy(prototype, call) = item else { continue };
            let mut overrides = self.arguments(*prototype, call.as_ref());
            overrides.extend(self.object_look(*prototype, &level.map.layers[layer], object, span));
            self.check_object_look(*prototype, object, span);
            for (name, value) in object.properties.iter() {
                overrides.extend(if object.defaults.get(name) == Some(value) {
                    self.inherited_property(*prototype, (name, value), holder, span)
                } else {
                    self.property(*prototype, (name, value), holder, span)
                });
            }
            let key = own.child(Name(first_with_keys)).child(Name(nth as u64));
            let placement = self.place(level, layer, key, *prototype, object.centre, overrides.into())?;
            placement.fills_box = object.size != Vec2::ZERO;
            let named = (!object.name.is_empty()).then(|| Name::new(&object.name));
            placement.names = named.into_iter().chain([own]).collect();
        }
        Some(())
    }

    /// Whether an object that is no actor has a use all the same.
    fn keep(
        &mut self,
        plan: &Plan,
        level: &mut Level,
        (layer, at, object): (usize, usize, &MapObject),
        items: &[Item],
    ) -> bool {
        // A class of the author's own asks for an actor, whatever else is said of the object.
        if items.is_empty()
            && !object.class.is_empty()
            && choose(&[SOLID, SCENERY[0]], &object.class).is_none()
        {
            return false;
        }
        let mut info = self.info(&object.class, &object.properties, plan);
        self.apply(items, &mut info);
        let blocks = info.blocking.or(level.layers[layer].blocking).is_some_and(|way| way != Blocking::None);
        if blocks {
            (info.is_gone, info.like) = (false, None);
            self.check_solid_object(plan, level, object);
            for (rect, triangles) in self.shapes(plan, level, object) {
                level.blocks.push(Block { rect, triangles, layer, info: info.clone() });
            }
        }
        let is_scenery = [&object.class, &level.map.layers[layer].class]
            .iter()
            .any(|class| choose(SCENERY, class).is_some());
        let is_drawn = object.tile.is_some() && (is_scenery || blocks || level.layers[layer].is_apart());
        if is_drawn {
            level.scenery.push((layer, at));
        }
        let has_picture = object.tile.is_some() || matches!(object.shape, ObjectShape::Text(_));
        blocks || is_drawn || object.class.is_empty() && !object.name.is_empty() && !has_picture
    }

    /// Warns once of each class.
    fn skip(&mut self, plan: &Plan, object: &MapObject, skipped: &mut Vec<Name>) {
        const MOST_WARNINGS: usize = 100;
        let class = &object.class;
        if skipped.len() >= MOST_WARNINGS || skipped.contains(&Name::new(class)) {
            return;
        }
        skipped.push(Name::new(class));
        let span = line_span(plan.file, object.line, self.compiler.sources);
        self.compiler.problems.push(match class.is_empty() {
            true => Diagnostic::warning(span, "objects with no class are skipped").help(
                "in Tiled, set the class to the name of a prototype, or to `scenery` to have a tile drawn",
            ),
            false => Diagnostic::warning(
                span,
                format!("objects of the class `{class}` are skipped: no actor has that name"),
            )
            .help(format!("declare `[{class}]` with `active = false`, or write `legend.\"{class}\" = none`"))
            .suggest(
                class,
                self.compiler.names.actors.spellings().filter(|name| Name::new(name) != Name::new(class)),
            ),
        });
    }

    /// What an object blocks with: its tile's collision shapes, else its own. Each is a box, and perhaps a slope in it.
    fn shapes(&mut self, plan: &Plan, level: &Level, object: &MapObject) -> Vec<(Rect, Vec<Triangle>)> {
        match level.map.object_picture(object, 0) {
            Some((tile, place)) if !level.map.tiles[tile].boxes.is_empty() => {
                let shapes = level.map.tiles[tile].boxes.iter();
                shapes.map(|shape| (place.bounds(shape.bounds()), self.slope(plan, shape, &place))).collect()
            }
            _ => vec![(object.bounds(), self.slope(plan, object, &Affine::IDENTITY))],
        }
    }
}
