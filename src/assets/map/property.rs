//! The custom properties that Tiled lets an author put on anything.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::loader::Loader;
use super::node::{Node, Value, color};
use crate::assets::AssetError;
use crate::math::{Color, Vec2};
use crate::source::{fold, folder_of, join};

/// Named values, in the order written. Inherited ones come first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Properties(Vec<(Arc<str>, Property)>);

/// The value of a property.
#[derive(Clone, Debug, PartialEq)]
pub enum Property {
    /// A colour or an object that was left unset.
    None,
    Bool(bool),
    Number(f64),
    Text(Arc<str>),
    Color(Color),
    /// A path from the game's root, unless it leads outside.
    File(Arc<str>),
    /// The `id` of an object of the map.
    Object(u32),
    /// A place in the map's pixels.
    Vector(Vec2),
    List(Arc<[Property]>),
    /// A list in which each [`Self::Object`] stands for its actor, where in others it is only a number.
    Objects(Arc<[Property]>),
    /// The members of a custom class.
    Members(Arc<Properties>),
}

impl Properties {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Property)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    /// The value with this name, whatever its letter case.
    pub fn get(&self, name: &str) -> Option<&Property> {
        let name = fold(name);
        self.0.iter().rfind(|(written, _)| fold(written) == name).map(|(_, value)| value)
    }

    /// How many values it holds, with those inside classes and lists.
    pub(super) fn count(&self) -> usize {
        self.0.iter().map(|(_, value)| value.count()).sum()
    }

    /// These, with `own` added or put in their place.
    pub(super) fn with(&self, own: Self) -> Self {
        let mut all = self.0.clone();
        let places: BTreeMap<&str, usize> =
            self.iter().enumerate().map(|(at, (name, _))| (name, at)).collect();
        for (name, value) in own.0 {
            match places.get(&*name) {
                Some(&at) => all[at].1 = value,
                None => all.push((name, value)),
            }
        }
        Self(all)
    }
}

impl FromIterator<(Arc<str>, Property)> for Properties {
    fn from_iter<Named: IntoIterator<Item = (Arc<str>, Property)>>(named: Named) -> Self {
        Self(named.into_iter().collect())
    }
}

impl Property {
    fn count(&self) -> usize {
        match self {
            Self::List(items) | Self::Objects(items) => 1 + items.iter().map(Self::count).sum::<usize>(),
            Self::Members(members) => 1 + members.count(),
            _ => 1,
        }
    }
}

/// The type of a property, as its file or its class declares it.
#[derive(Clone, Copy, Default)]
struct Type<'a> {
    /// `int`, `color`, `class` and so on. Where it is empty, the value speaks for itself.
    kind: &'a str,
    /// The name of its custom class or enum.
    custom: &'a str,
}

impl<'a> Type<'a> {
    /// A project spells the custom type's field with a capital, and a map does not.
    fn of(node: &'a Node) -> Self {
        let custom = if node.get("propertyType").is_some() { "propertyType" } else { "propertytype" };
        Self { kind: node.text("type"), custom: node.text(custom) }
    }
}

/// In all of these, `file` is the one that holds the properties. Paths are followed from it.
impl Loader<'_, '_> {
    /// The properties that are written on something.
    pub(super) fn properties(&mut self, owner: &Node, file: &str) -> Result<Properties, AssetError> {
        match owner.node("properties") {
            Some(table) => self.old_properties(table, owner.node("propertytypes"), file),
            None => self.listed_properties(owner.nodes("properties"), file),
        }
    }

    pub(super) fn listed_properties<'n>(
        &mut self,
        nodes: impl Iterator<Item = &'n Node>,
        file: &str,
    ) -> Result<Properties, AssetError> {
        let named = |node: &Node| Ok((node.text("name").into(), self.property(node, file)?));
        nodes.map(named).collect::<Result<_, _>>().map(Properties)
    }

    /// Before Tiled 1.2, JSON had a plain table of values, and another of their types.
    pub(super) fn old_properties(
        &mut self,
        table: &Node,
        types: Option<&Node>,
        file: &str,
    ) -> Result<Properties, AssetError> {
        let mut by_name = BTreeMap::new();
        for (name, kind) in types.iter().flat_map(|types| &types.fields) {
            if let Value::Text(kind) = kind {
                by_name.insert(&**name, Type { kind, custom: "" });
            }
        }
        self.table(table, &by_name, file)
    }

    fn table(
        &mut self,
        table: &Node,
        types: &BTreeMap<&str, Type<'_>>,
        file: &str,
    ) -> Result<Properties, AssetError> {
        let named = |(name, value): &(Box<str>, Value)| {
            let declared = types.get(&**name).copied().unwrap_or_default();
            Ok((Arc::from(&**name), self.typed(table, name, declared, value, file)?))
        };
        table.fields.iter().map(named).collect::<Result<_, _>>().map(Properties)
    }

    fn property(&mut self, node: &Node, file: &str) -> Result<Property, AssetError> {
        let declared = Type::of(node);
        match (declared.kind, node.get("value")) {
            // XML gives the members of a class as properties of the property.
            ("class", None | Some(Value::Text(_) | Value::Null)) => {
                let defaults = self.class_of_property(declared.custom, node.line, file)?.defaults.clone();
                Ok(Property::Members(defaults.with(self.properties(node, file)?).into()))
            }
            ("list", _) => {
                let items = node.nodes("value").map(|item| self.property(item, file));
                items.collect::<Result<_, _>>().map(Property::List)
            }
            (_, value) => {
                self.typed(node, node.text("name"), declared, value.unwrap_or(&Value::Text("".into())), file)
            }
        }
    }

    fn typed(
        &mut self,
        holder: &Node,
        name: &str,
        declared: Type<'_>,
        value: &Value,
        file: &str,
    ) -> Result<Property, AssetError> {
        let property = match (declared.kind, value) {
            ("bool", _) => value.flag().map(Property::Bool),
            ("int" | "float", _) => value.number().map(Property::Number),
            ("object", _) => {
                value.number().map(|id| if id < 1.0 { Property::None } else { Property::Object(id as u32) })
            }
            ("color", Value::Text(text)) if text.is_empty() => Some(Property::None),
            ("color", Value::Text(text)) => color(text).map(Property::Color),
            ("file", Value::Text(path)) => {
                let followed = join(folder_of(file), path).filter(|_| !path.is_empty());
                Some(Property::File(followed.as_deref().unwrap_or(&**path).into()))
            }
            (_, Value::Text(text)) => Some(Property::Text(Arc::from(&**text))),
            (_, Value::Null) => Some(Property::None),
            (_, Value::Bool(flag)) => Some(Property::Bool(*flag)),
            (_, Value::Number(number)) => Some(Property::Number(*number)),
            // JSON gives the members of a class as bare values. Only the project knows their types.
            (_, Value::Node(table)) => {
                let class = self.class_of_property(declared.custom, holder.line, file)?;
                let members = class.node.nodes("members");
                let types = members.map(|member| (member.text("name"), Type::of(member))).collect();
                Some(Property::Members(class.defaults.with(self.table(table, &types, file)?).into()))
            }
            (_, Value::List(items)) => {
                let item = |item: &Value| match item.node() {
                    Some(node) => self.property(node, file),
                    None => self.typed(holder, name, Type::default(), item, file),
                };
                Some(Property::List(items.iter().map(item).collect::<Result<_, _>>()?))
            }
        };
        property.ok_or_else(|| {
            holder.wrong(format!("the value of property `{name}` is not of its type, `{}`", declared.kind))
        })
    }
}
