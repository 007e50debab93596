//! The custom properties that Tiled lets an author put on anything.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::node::{Node, Value, color};
use crate::assets::AssetError;
use crate::math::Color;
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
    List(Arc<[Property]>),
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

    pub(super) fn of(owner: &Node) -> Result<Self, AssetError> {
        if let Some(table) = owner.node("properties") {
            return Self::from_table(table, owner.node("propertytypes"));
        }
        let named = |node: &Node| Ok((node.text("name").into(), Property::of(node)?));
        owner.nodes("properties").map(named).collect::<Result<_, _>>().map(Self)
    }

    /// Class members, and all properties before Tiled 1.2, are a plain table. Any types stand apart.
    pub(super) fn from_table(table: &Node, types: Option<&Node>) -> Result<Self, AssetError> {
        let types: BTreeMap<&str, &Value> =
            types.iter().flat_map(|types| &types.fields).map(|(name, kind)| (&**name, kind)).collect();
        let named = |(name, value): &(Box<str>, Value)| {
            let kind = if let Some(Value::Text(kind)) = types.get(&**name) { &**kind } else { "" };
            Ok((Arc::from(&**name), Property::typed(table, name, kind, value)?))
        };
        table.fields.iter().map(named).collect::<Result<_, _>>().map(Self)
    }

    /// These, with their paths followed from the file that wrote them.
    pub(super) fn written_in(self, file: &str) -> Self {
        Self(self.0.into_iter().map(|(name, value)| (name, value.written_in(file))).collect())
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

impl Property {
    fn written_in(self, file: &str) -> Self {
        match self {
            Self::File(path) if !path.is_empty() => {
                Self::File(join(folder_of(file), &path).map_or(path, Arc::from))
            }
            Self::List(items) => Self::List(items.iter().map(|item| item.clone().written_in(file)).collect()),
            Self::Members(members) => Self::Members(Arc::unwrap_or_clone(members).written_in(file).into()),
            other => other,
        }
    }

    fn of(node: &Node) -> Result<Self, AssetError> {
        match (node.text("type"), node.get("value")) {
            ("class", None | Some(Value::Text(_))) => Ok(Self::Members(Properties::of(node)?.into())),
            ("list", _) => node.nodes("value").map(Self::of).collect::<Result<_, _>>().map(Self::List),
            (kind, value) => {
                Self::typed(node, node.text("name"), kind, value.unwrap_or(&Value::Text("".into())))
            }
        }
    }

    fn typed(holder: &Node, name: &str, kind: &str, value: &Value) -> Result<Self, AssetError> {
        let property = match (kind, value) {
            ("bool", _) => value.flag().map(Self::Bool),
            ("int" | "float", _) => value.number().map(Self::Number),
            ("object", _) => {
                value.number().map(|id| if id < 1.0 { Self::None } else { Self::Object(id as u32) })
            }
            ("color", Value::Text(text)) if text.is_empty() => Some(Self::None),
            ("color", Value::Text(text)) => color(text).map(Self::Color),
            ("file", Value::Text(text)) => Some(Self::File(Arc::from(&**text))),
            (_, Value::Text(text)) => Some(Self::Text(Arc::from(&**text))),
            (_, Value::Null) => Some(Self::None),
            (_, Value::Bool(flag)) => Some(Self::Bool(*flag)),
            (_, Value::Number(number)) => Some(Self::Number(*number)),
            (_, Value::Node(table)) => Some(Self::Members(Properties::from_table(table, None)?.into())),
            (_, Value::List(items)) => {
                let item =
                    |item: &Value| item.node().map_or_else(|| Self::typed(holder, name, "", item), Self::of);
                Some(Self::List(items.iter().map(item).collect::<Result<_, _>>()?))
            }
        };
        property.ok_or_else(|| {
            holder.wrong(format!("the value of property `{name}` is not of its type, `{kind}`"))
        })
    }
}
