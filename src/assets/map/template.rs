//! Puts an object together from its class, its tile, its template and what it says itself.

use std::rc::Rc;

use super::loader::{ITEM_COST, Loader, inside};
use super::node::Node;
use super::tileset::Numbering;
use super::{Object, Properties};
use crate::assets::AssetError;
use crate::math::Affine;
use crate::source::{Found, TEXT_LIMIT};

/// An object that others start from.
#[derive(Default)]
pub struct Template {
    object: Node,
    properties: Properties,
    numbering: Numbering,
    cost: usize,
}

impl Loader<'_, '_> {
    pub(super) fn object(&mut self, own: &Node, project: Affine) -> Result<Object, AssetError> {
        let template = self.template(own)?;
        self.spend(ITEM_COST + template.cost + template.properties.count(), own.line)?;
        // The first field of a name is the one that counts.
        let mut node = own.clone();
        node.fields.extend_from_slice(&template.object.fields);
        let (map_numbering, path) = (self.numbering.clone(), self.path.clone());
        let numbering = if own.get("gid").is_some() { &map_numbering } else { &template.numbering };
        let used = self.tile_use(node.count("gid", 0)?, numbering, own.line)?;
        let tile = used.map(|used| (used, &self.tiles[used.tile()]));
        let mut object = Object::read(&node, tile, project)?;
        let of_tile = tile.map(|(_, tile)| tile.written_properties.clone()).unwrap_or_default();
        object.defaults = self.defaults(&object.class, "object", own.line)?;
        if node.class().is_empty() && object.defaults.iter().len() == 0 {
            object.defaults = self.defaults(&object.class, "tile", own.line)?;
        }
        self.spend(ITEM_COST * of_tile.count() + object.class.len(), own.line)?;
        let inherited = object.defaults.with(of_tile).with(template.properties.clone());
        object.properties = inherited.with(self.properties(own, &path)?);
        Ok(object)
    }

    fn template(&mut self, object: &Node) -> Result<Rc<Template>, AssetError> {
        let written = object.text("template");
        if written.is_empty() || self.templates.contains_key(written) {
            return Ok(self.templates.get(written).cloned().unwrap_or_default());
        }
        let file = self.find(written, &self.path.clone(), TEXT_LIMIT, object.line)?;
        let root = self.parse(&file, object.line)?;
        let template =
            self.read_template(&root, &file).map_err(|error| inside(&file.path, object.line, error))?;
        Ok(self.templates.entry(written.to_owned()).or_insert(template.into()).clone())
    }

    fn read_template(&mut self, root: &Node, file: &Found) -> Result<Template, AssetError> {
        let object =
            root.node("object").ok_or_else(|| root.wrong("this is not a template: it has no object"))?;
        Ok(Template {
            object: object.clone(),
            properties: self.properties(object, &file.path)?,
            numbering: self.numbering(root.node("tileset").into_iter(), &file.path)?,
            cost: file.bytes.len() * 4,
        })
    }
}
