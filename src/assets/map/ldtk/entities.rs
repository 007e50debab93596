//! LDtk's entities as objects, and their fields as properties.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::super::loader::{ITEM_COST, Loader};
use super::super::node::{Node, Value, color};
use super::super::{Object, ObjectShape, Properties, Property};
use super::{LdtkProject, grid_size, pair};
use crate::assets::AssetError;
use crate::math::Vec2;
use crate::source::{Name, folder_of, join};

pub struct Entities<'a> {
    project: &'a LdtkProject,
    /// The number of each entity of the level, by LDtk's `iid`. It is a hash of that, and so outlives any edit.
    ids: BTreeMap<&'a str, u32>,
    /// The name of each level, by its `iid`.
    levels: BTreeMap<&'a str, &'a str>,
}

impl<'a> Entities<'a> {
    pub fn new(project: &'a LdtkProject, level: &'a Node) -> Self {
        let (mut ids, mut taken) = (BTreeMap::new(), BTreeSet::new());
        for entity in level.nodes("layerInstances").flat_map(|layer| layer.nodes("entityInstances")) {
            ids.entry(entity.text("iid")).or_insert_with(|| {
                let mut id = Name::exact(entity.text("iid")).0 as u32;
                while !taken.insert(id) {
                    id = id.wrapping_add(1);
                }
                id
            });
        }
        Self {
            project,
            ids,
            levels: project.levels().map(|level| (level.node.text("iid"), level.name)).collect(),
        }
    }

    pub fn of_layer(
        &self,
        loader: &mut Loader<'_, '_>,
        layer: &Node,
        offset: Vec2,
    ) -> Result<Vec<Object>, AssetError> {
        let cell = f64::from(grid_size(layer)?);
        let earlier: usize = loader.layers.iter().map(|layer| layer.objects().len()).sum();
        let mut objects = Vec::new();
        for entity in layer.nodes("entityInstances") {
            let properties = self.fields(entity, cell, offset)?;
            loader.spend(ITEM_COST * (1 + properties.count()), entity.line)?;
            let size = entity.vector("width", "height", 0.0)?;
            let name = match properties.get("name") {
                Some(Property::Text(name)) => name.to_string(),
                _ => String::new(),
            };
            objects.push(Object {
                id: self.ids.get(entity.text("iid")).copied().unwrap_or(0),
                order: (earlier + objects.len()) as u32,
                name,
                class: entity.text("__identifier").to_owned(),
                centre: pair(entity, "px")?
                    + offset
                    + (Vec2::ONE * 0.5 - pair(entity, "__pivot")?).times(size),
                size,
                rotation: 0.0,
                visible: true,
                opacity: 1.0,
                shape: ObjectShape::Rect,
                tile: None,
                properties,
                defaults: Properties::default(),
                line: entity.line,
            });
        }
        Ok(objects)
    }

    /// The fields of an entity or a level. Points among them are on a grid of this `cell`, at this `offset`.
    pub fn fields(&self, owner: &Node, cell: f64, offset: Vec2) -> Result<Properties, AssetError> {
        let named = |field: &Node| {
            let (name, kind) = (field.text("__identifier"), field.text("__type"));
            let kind = kind.trim_start_matches("Array<").trim_end_matches('>');
            let value = self.value(kind, field.get("__value").unwrap_or(&Value::Null), cell, offset);
            let wrong =
                || field.wrong(format!("the value of the field `{name}` is not of its type, `{kind}`"));
            Ok((Arc::from(name), value.ok_or_else(wrong)?))
        };
        owner.nodes("fieldInstances").map(named).collect()
    }

    fn value(&self, kind: &str, value: &Value, cell: f64, offset: Vec2) -> Option<Property> {
        Some(match (kind, value) {
            (_, Value::Null) => Property::None,
            (_, Value::List(items)) => {
                let items: Option<Arc<[Property]>> =
                    items.iter().map(|item| self.value(kind, item, cell, offset)).collect();
                if kind == "EntityRef" { Property::Objects(items?) } else { Property::List(items?) }
            }
            ("Int" | "Float", _) => Property::Number(value.number()?),
            ("Bool", _) => Property::Bool(value.flag()?),
            ("Color", Value::Text(text)) => Property::Color(color(text)?),
            ("FilePath", Value::Text(path)) => {
                Property::File(join(folder_of(&self.project.path), path).as_deref().unwrap_or(path).into())
            }
            ("Point", Value::Node(point)) => {
                Property::Vector((point.vector("cx", "cy", 0.0).ok()? + Vec2::ONE * 0.5) * cell + offset)
            }
            ("EntityRef", Value::Node(link)) => match self.ids.get(link.text("entityIid")) {
                Some(&id) => Property::Object(id),
                None => self
                    .levels
                    .get(link.text("levelIid"))
                    .map_or(Property::None, |&name| Property::Text(name.into())),
            },
            ("Tile", Value::Node(tile)) => {
                let side = |key: &str| Some((Arc::from(key), Property::Number(tile.number(key, 0.0).ok()?)));
                Property::Members(Arc::new(
                    ["x", "y", "w", "h"].into_iter().map(side).collect::<Option<_>>()?,
                ))
            }
            (_, Value::Text(text)) => Property::Text(Arc::from(&**text)),
            _ => return None,
        })
    }
}
