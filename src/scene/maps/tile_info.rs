//! What a tile or a layer is like: whether it blocks, its tags, and where it is drawn.

use std::sync::Arc;

use crate::assets::{Properties, Property};
use crate::math::Triangle;
use crate::scene::{DefId, Key, Sort};
use crate::script::{Choice, Spellings, Value, choices, choose};
use crate::source::Name;

/// The property, class and tag of tiles that block.
pub const SOLID: &str = "solid 固體 固体 實心 实心";

/// From which sides a tile stops bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blocking {
    None,
    /// Only from above: a one-way platform.
    Top,
    All,
}

/// What is said of a tile, a layer or a solid object. Where both say something, a tile wins over its layer.
#[derive(Clone, Debug, Default)]
pub struct TileInfo {
    pub blocking: Option<Blocking>,
    pub tags: Vec<Name>,
    /// Its class, or else its layer's name or its symbol.
    pub name: Arc<str>,
    pub properties: Vec<(Arc<str>, Value)>,
    /// The actor that it is drawn like.
    pub like: Option<DefId>,
    /// Whether that actor has a `hitbox`, which the tile takes if it is a polygon.
    pub has_shaped_prototype: bool,
    /// For each of a tile's collision shapes, its triangles in the tile's pixels if it is a slope.
    pub slopes: Vec<Vec<Triangle>>,
    /// Whether the legend has put actors, or nothing, in its place.
    pub is_gone: bool,
    /// Where a layer is drawn among its map's siblings, if not with the map.
    pub depth: Option<f64>,
    /// Whether each of a layer's tiles is drawn by its foot, among the map's siblings.
    pub sorts_by_y: bool,
}

choices! {
    Blocking {
        "false 假 否 no off none 無 无" => Blocking::None,
        "top 上 頂部 顶部" => Blocking::Top,
        "true 真 是 yes on all" => Blocking::All,
    }
}

impl Blocking {
    pub(super) fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Text(word) => Self::named(word),
            _ => Some(if value.is_true() { Self::All } else { Self::None }),
        }
    }
}

impl TileInfo {
    /// Reads Tiled's class and properties. For a property with a bad value, `wrong` is called with its name and
    /// with what was expected.
    pub(super) fn read(class: &str, properties: &Properties, wrong: &mut dyn FnMut(&str, &str)) -> Self {
        let find =
            |names: Spellings| names.all().find_map(|name| Some((name, value_of(properties.get(name)?))));
        let mut checked = |names: Spellings, expected: &str, is_fine: fn(&Value) -> bool| {
            let (name, value) = find(names)?;
            is_fine(&value).then_some(value).or_else(|| {
                wrong(name, expected);
                None
            })
        };
        let solid =
            checked(Spellings(SOLID), "`true`, `false` or `top`", |value| Blocking::of(value).is_some());
        let depth = checked(Key::Depth.declaration().names, "a number", |value| value.as_number().is_some());
        let sort = checked(Key::Sort.declaration().names, "`y` or `none`", |value| {
            Key::Sort.declaration().kind.coerce(value.clone()).is_ok()
        });
        let by_class = choose(&[SOLID], class).map(|_| Blocking::All);
        Self {
            blocking: solid.and_then(|solid| Blocking::of(&solid)).or(by_class),
            tags: tag_words(properties).chain([class]).filter(|tag| !tag.is_empty()).map(Name::new).collect(),
            name: class.into(),
            properties: properties.iter().map(|(name, value)| (name.into(), value_of(value))).collect(),
            depth: depth.and_then(|depth| depth.as_number()),
            sorts_by_y: sort.and_then(|sort| Key::Sort.decode(&sort)) == Some(Sort::ByFeet),
            ..Self::default()
        }
    }

    /// Whether a property says how a tile blocks, is found or is sorted, and so is not for an actor in its place.
    pub(super) fn is_own_property(name: &str) -> bool {
        let (name, keys) = (Name::new(name), [Key::Tags, Key::Depth, Key::Sort]);
        Spellings(SOLID).has(name) || keys.iter().any(|key| key.declaration().names.has(name))
    }

    /// Whether a layer is drawn apart from its map.
    pub fn is_apart(&self) -> bool {
        self.depth.is_some() || self.sorts_by_y
    }

    /// Whether a tag is the one that every tile which blocks has.
    pub fn is_solid_tag(tag: Name) -> bool {
        Spellings(SOLID).has(tag)
    }
}

/// The words of a `tags` property.
pub(super) fn tag_words(properties: &Properties) -> impl Iterator<Item = &str> {
    let found = Key::Tags.declaration().names.all().find_map(|name| properties.get(name));
    let items = match found {
        Some(Property::List(items)) => items,
        Some(only) => std::slice::from_ref(only),
        None => &[],
    };
    let texts =
        items.iter().filter_map(|item| if let Property::Text(text) = item { Some(text) } else { None });
    texts.flat_map(|text| text.split([',', '，', '、'])).map(str::trim).filter(|word| !word.is_empty())
}

/// A property as scripts see it. A custom class is a list of names with their values, which a dot reaches.
pub(super) fn value_of(property: &Property) -> Value {
    let value = match property {
        Property::None => Ok(Value::None),
        Property::Bool(flag) => Ok(Value::Flag(*flag)),
        Property::Number(number) => Value::finite(*number),
        Property::Object(id) => Value::finite(f64::from(*id)),
        Property::Text(text) | Property::File(text) => Value::text(text),
        Property::Color(color) => Ok(Value::Color(*color)),
        Property::Vector(vector) => Value::vector(*vector),
        Property::List(items) | Property::Objects(items) => Value::list(items.iter().map(value_of).collect()),
        Property::Members(members) => {
            Value::pairs(members.iter().map(|(name, member)| (name.into(), value_of(member))))
        }
    };
    value.unwrap_or_default()
}
