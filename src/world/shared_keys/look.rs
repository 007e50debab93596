//! An actor's appearance: what it shows, and how that is drawn.

use std::sync::Arc;

use super::{Keys, LaidOutText, OnMissing, Surroundings};
use crate::assets::Image;
use crate::math::{Color, Vec2};
use crate::render::{Blend, Filter};
use crate::scene::{Asset, Costume, Key, Mark, Shape, Sort, Wardrobe, WidgetKind};
use crate::script::{FileKind, Value};
use crate::source::Name;
use crate::world::plane::Plane;

/// What an actor shows. `is_round` and `wardrobe` are set from outside; the rest follows from the keys.
#[derive(Clone, Default)]
pub struct Look {
    /// Whether the actor was declared with a `radius`.
    pub is_round: bool,
    pub wardrobe: Wardrobe,

    pub image: Option<Arc<Image>>,
    /// What shows instead of `image` where there is a sheet or something worn.
    pub costume: Option<Arc<Costume>>,
    /// Whether its picture may be nine-sliced, tiled or a slice.
    pub is_panel: bool,
    /// The clips for rest and for moving.
    pub gait: Option<Box<[Name; 2]>>,
    pub shape: Option<Shape>,
    pub points: Box<[Vec2]>,
    pub thickness: f64,
    pub text: Option<Arc<LaidOutText>>,
    pub model: Option<Name>,
    pub is_widget: bool,

    /// As fractions of the size.
    pub anchor: Vec2,
    /// Whether the pivots of an atlas's frames stand in for `anchor`, which was not given.
    pub is_pivoted: bool,
    /// The parent's point that the actor is fastened to.
    pub attach: Option<Name>,
    /// None leaves it to the parent.
    pub plane: Option<Plane>,
    /// A colour and a width.
    pub outline: Option<(Color, f64)>,
    pub blend: Blend,
    /// None leaves it to the stage.
    pub filter: Option<Filter>,
    pub sorts_by_y: bool,
    /// Whether it has a key that may make one picture of it and its children.
    pub has_effects: bool,

    shows_anything: bool,
    is_plain: bool,
}

impl Look {
    /// Decodes all but `text`, which is laid out afterwards.
    pub(super) fn resolve(&mut self, keys: Keys<'_>, around: &Surroundings<'_>, on_missing: OnMissing<'_>) {
        self.resolve_picture(keys, around, on_missing);
        self.shape = keys.choice(Key::Shape);
        self.points = keys.list(Key::Points).iter().filter_map(Value::as_vector).collect();
        self.thickness = keys.number(Key::Thickness);
        self.model = keys.name(Key::Model);
        self.is_widget = keys.given_choice::<Option<WidgetKind>>(Key::Widget).flatten().is_some();
        self.anchor = anchor(keys);
        self.is_pivoted =
            keys.given.get(Key::Anchor).is_none() && self.costume.as_ref().is_some_and(|it| it.has_pivots());
        self.attach = keys.name(Key::Attach);
        self.plane = plane(keys);
        self.outline = match keys.list(Key::Outline) {
            [Value::Color(color), Value::Number(width)] => Some((*color, *width)),
            _ => None,
        };
        self.blend = keys.choice(Key::Blend);
        self.filter = keys.given_choice(Key::Filter);
        self.sorts_by_y = keys.choice::<Sort>(Key::Sort) == Sort::ByFeet;
        self.has_effects = keys.in_use().any(|key| Key::EFFECTS.contains(&key));

        // These two ask the key table rather than the fields above, so that they hold for a new key as it is.
        self.shows_anything =
            self.has_picture() || keys.in_use().any(|key| key.has(Mark::Shows) && !key.has(Mark::Picture));
        self.is_plain = !self.is_panel && !keys.in_use().any(Key::needs_general_path);
    }

    fn resolve_picture(&mut self, keys: Keys<'_>, around: &Surroundings<'_>, on_missing: OnMissing<'_>) {
        let given = |key| keys.given.get(key);
        self.costume =
            Costume::new(&given, &self.wardrobe, (around.scene, around.library), on_missing).map(Arc::new);
        self.image = match around.asset(FileKind::Image, given(Key::Image), on_missing) {
            Some(Asset::Image(image)) if self.costume.is_none() => Some(image.clone()),
            _ => None,
        };
        let mut gait = keys.names(Key::Gait);
        self.gait = gait.next().zip(gait.next()).map(|(resting, moving)| Box::new([resting, moving]));

        let is_asked = [Key::NineSlice, Key::Slice, Key::Tile].into_iter().any(|key| keys.flag(key));
        let sheet = self.costume.as_ref().and_then(|costume| costume.sheet.as_ref());
        self.is_panel = (is_asked && self.has_picture()) || sheet.is_some_and(|sheet| sheet.has_nine_slices);
    }

    #[inline]
    pub fn has_picture(&self) -> bool {
        self.image.is_some() || self.costume.is_some()
    }

    /// The size of its image, or that which all the frames of its costume have. A panel's size is not its picture's.
    #[inline(always)]
    pub fn picture_size(&self) -> Option<Vec2> {
        if self.is_panel {
            return None;
        }
        match &self.image {
            Some(image) => Some(image.size()),
            None => self.costume.as_ref()?.size.filter(|size| size.x * size.y > 0.0),
        }
    }

    /// Whether its middle is sure to be at the actor's position.
    #[inline]
    pub fn is_centred(&self) -> bool {
        self.anchor == Vec2::new(0.5, 0.5) && !self.is_pivoted
    }

    /// Whether it shows nothing.
    #[inline]
    pub fn is_blank(&self) -> bool {
        !self.shows_anything
    }

    /// Whether it uses only keys that the view's fast path is known to draw: those marked [`Mark::Plain`].
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.is_plain
    }

    /// Whether a text would be a label on a shape, a picture or a widget.
    pub fn is_labelled(&self) -> bool {
        self.is_widget || self.shape.is_some() || self.has_picture()
    }
}

fn anchor(keys: Keys<'_>) -> Vec2 {
    let is_map_without_anchor = keys.flag(Key::Map) && keys.given.get(Key::Anchor).is_none();
    // A map hangs from its top left.
    if is_map_without_anchor { Vec2::ZERO } else { keys.vector(Key::Anchor) }
}

fn plane(keys: Keys<'_>) -> Option<Plane> {
    let is_fixed = keys.given.get(Key::Fixed).map_or_else(|| keys.flag(Key::Modal), Value::is_true);
    if is_fixed || keys.flag(Key::Pin) {
        return Some(Plane::Fixed);
    }
    let pace = keys.vector(Key::Parallax);
    (pace != Vec2::ONE).then_some(Plane::Parallax { pace, origin: None })
}
