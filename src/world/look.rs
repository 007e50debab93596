//! An actor's cold keys, which copies share until one differs, and what follows from them.

use std::sync::Arc;

use super::collision::Matter;
use super::geometry::Region;
use crate::assets::{Align, Font, Image, Layout, TextStyle};
use crate::math::{Color, Rect, Vec2, mix};
use crate::render::{Blend, Filter};
use crate::scene::{Asset, Costume, Key, Library, Pose, Scene, Wardrobe};
use crate::script::{FileKind, Value, choose};
use crate::source::{Name, Span};

/// A file that a script named and that nothing has loaded yet.
#[derive(Clone, Debug, PartialEq)]
pub struct Wanted {
    pub kind: FileKind,
    pub written: Arc<str>,
    pub span: Span,
}

/// A shape that an actor shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Rect,
    Circle,
    Ellipse,
    Polygon,
    Line,
}

/// What an actor is hit by.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hitbox {
    /// Its own shape or box.
    #[default]
    Own,
    None,
    Given {
        is_round: bool,
        size: Vec2,
        at: Vec2,
    },
}

/// A text, laid out.
pub struct Lettering {
    pub layout: Layout,
    /// Equal for equal layouts.
    pub print: u64,
    /// How far the letters may reach beyond the layout.
    pub margin: f64,
    /// Kept so that its address, which is in `print`, stays its own.
    _font: Option<Arc<Font>>,
}

impl Lettering {
    /// A line in the built-in font.
    pub fn plain(text: &str, size: f64, print: u64) -> Self {
        Self {
            layout: Font::builtin().layout(text, &TextStyle { size, ..TextStyle::default() }),
            print,
            margin: size,
            _font: None,
        }
    }
}

/// The cold keys of an actor. All but `values` is worked out by [`Look::settle`].
#[derive(Clone, Default)]
pub struct Look {
    values: Vec<(Key, Value)>,
    pub is_round: bool,
    /// Whether its picture may be nine-sliced, tiled or a slice.
    pub is_panel: bool,
    pub image: Option<Arc<Image>>,
    /// What shows instead of `image` where there is a sheet or something worn.
    pub costume: Option<Arc<Costume>>,
    pub wardrobe: Wardrobe,
    /// The clips for rest and for moving.
    pub gait: Option<[Name; 2]>,
    pub attach: Option<Name>,
    pub shape: Option<Shape>,
    pub points: Vec<Vec2>,
    pub thickness: f64,
    pub text: Option<Arc<Lettering>>,
    pub reveal: f64,
    pub model: Option<Name>,
    /// As fractions of the size.
    pub anchor: Vec2,
    pub outline: Option<(Color, f64)>,
    pub blend: Blend,
    /// None leaves it to the stage.
    pub filter: Option<Filter>,
    pub sorts_by_y: bool,
    pub hitbox: Hitbox,
    /// Where its hitbox is its picture, the [`Region::reach`] of an actor that is given no size.
    pub reach: Option<Vec2>,
    pub matter: Matter,
    pub tags: Vec<Name>,
    /// None leaves it to the parent.
    pub plane: Option<super::Plane>,
}

/// What a look depends on beside its own keys.
pub struct Surroundings<'a> {
    pub scene: &'a Scene,
    pub library: &'a Library,
    /// The actor's `width`, if given.
    pub wrap: Option<f64>,
    /// The stage's `font`.
    pub font: Option<&'a Value>,
}

impl Look {
    pub fn get(&self, key: Key) -> Option<&Value> {
        self.values.iter().find(|(own, _)| *own == key).map(|(_, value)| value)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.values.iter().map(|(_, value)| value)
    }

    /// Gives a key a value of its kind, or takes it away. [`Self::settle`] must follow.
    pub fn put(&mut self, key: Key, value: Option<Value>) {
        self.values.retain(|(own, _)| *own != key);
        self.values.extend(value.map(|value| (key, value)));
    }

    pub fn number(&self, key: Key) -> Option<f64> {
        self.get(key)?.as_number()
    }

    /// Which of its key's words a value is.
    pub fn choice(&self, key: Key) -> Option<usize> {
        choose(key.declaration().kind.words(), self.get(key)?.as_text()?)
    }

    #[inline]
    pub fn has_picture(&self) -> bool {
        self.image.is_some() || self.costume.is_some()
    }

    /// The size of its image, or that which all the frames of its costume have. A panel's size is not its picture's.
    #[inline(always)]
    pub fn picture_size(&self) -> Option<Vec2> {
        match &self.image {
            _ if self.is_panel => None,
            Some(image) => Some(image.size()),
            None => self.costume.as_ref()?.size.filter(|size| size.x * size.y > 0.0),
        }
    }

    /// Whether it shows anything.
    #[inline]
    pub fn is_blank(&self) -> bool {
        !self.has_picture() && self.shape.is_none() && self.text.is_none() && self.model.is_none()
    }

    /// Works out everything that follows from the keys. Files that are not in the library go to `want`.
    pub fn settle(&mut self, around: &Surroundings<'_>, want: &mut dyn FnMut(FileKind, &Arc<str>)) {
        let costume =
            Costume::new(&|key| self.get(key), &self.wardrobe, (around.scene, around.library), want);
        self.costume = costume.map(Arc::new);
        self.attach = self.get(Key::Attach).and_then(Value::as_text).map(Name::new);
        let mut gait = self.list(Key::Gait).iter().filter_map(Value::as_text).map(Name::new);
        self.gait = gait.next().zip(gait.next()).map(<[Name; 2]>::from);
        let mut asset = |kind: FileKind, value: Option<&Value>| {
            let Value::Text(written) = value? else { return None };
            let asset = around.library.get(kind, written);
            if asset.is_none() {
                want(kind, written);
            }
            asset
        };
        self.image = match asset(FileKind::Image, self.get(Key::Image)) {
            Some(Asset::Image(image)) if self.costume.is_none() => Some(image.clone()),
            _ => None,
        };
        let font = match asset(FileKind::Font, self.get(Key::Font).or(around.font)) {
            Some(Asset::Font(font)) => Some(font),
            _ => None,
        };
        let shapes = [
            None,
            Some(Shape::Rect),
            Some(Shape::Circle),
            Some(Shape::Ellipse),
            Some(Shape::Polygon),
            Some(Shape::Line),
        ];
        self.shape = self.choice(Key::Shape).and_then(|at| shapes[at]);
        self.points = self.list(Key::Points).iter().filter_map(Value::as_vector).collect();
        self.tags = self.list(Key::Tags).iter().filter_map(Value::as_text).map(Name::new).collect();
        self.thickness = self.number(Key::Thickness).unwrap_or(2.0);
        self.reveal = self.number(Key::Reveal).unwrap_or(1.0);
        self.model = self.get(Key::Model).and_then(Value::as_text).map(Name::new);
        let usual =
            if self.get(Key::Map).is_some_and(Value::is_true) { Vec2::ZERO } else { Vec2::new(0.5, 0.5) };
        self.anchor = self.get(Key::Anchor).and_then(Value::as_vector).unwrap_or(usual);
        self.plane = match self.get(Key::Parallax).and_then(Value::as_vector) {
            _ if self.get(Key::Fixed).is_some_and(Value::is_true) => Some(super::Plane::Fixed),
            pace => pace.filter(|&pace| pace != Vec2::ONE).map(super::Plane::Parallax),
        };
        self.outline = match self.list(Key::Outline) {
            [Value::Color(color), Value::Number(width)] => Some((*color, *width)),
            _ => None,
        };
        self.blend = [Blend::Normal, Blend::Add, Blend::Multiply][self.choice(Key::Blend).unwrap_or(0)];
        self.filter = self.choice(Key::Filter).map(|at| [Filter::Nearest, Filter::Smooth][at]);
        self.sorts_by_y = self.choice(Key::Sort) == Some(1);
        self.matter = Matter::of(self);
        self.hitbox = match self.get(Key::Hitbox).map(Value::items) {
            None => Hitbox::Own,
            Some([Value::Text(shape), Value::Vector(size), Value::Vector(at)]) => {
                Hitbox::Given { is_round: &**shape == "circle", size: *size, at: *at }
            }
            Some(_) => Hitbox::None,
        };
        self.is_panel = self.may_be_panel();
        let size = self.picture_size().filter(|_| self.hitbox == Hitbox::Own && self.points.is_empty());
        self.reach = size
            .map(|size| Region { rect: Rect::new(-size.times(self.anchor), size), is_round: false }.reach());
        let padding = self.padding(Pose::STILL).unwrap_or_default().total();
        self.text = self.lettering(font, around.wrap.map(|width| (width - padding.x).max(width.min(1.0))));
    }

    fn list(&self, key: Key) -> &[Value] {
        self.get(key).map_or(&[], Value::items)
    }

    fn lettering(&self, font: Option<&Arc<Font>>, wrap: Option<f64>) -> Option<Arc<Lettering>> {
        let text = self.get(Key::Text)?.as_text()?;
        // On a shape, a text is a label in the middle of it.
        let align = self.choice(Key::Align).unwrap_or(self.is_labelled().into());
        let style = TextStyle {
            size: self.number(Key::FontSize).unwrap_or(16.0),
            align: [Align::Left, Align::Center, Align::Right][align],
            wrap,
            outline: self.outline.filter(|_| self.shape.is_none()).map_or(0.0, |(_, width)| width),
            line_spacing: self.number(Key::LineSpacing).unwrap_or(1.0),
        };
        let numbers = [style.size, wrap.unwrap_or(-1.0), style.outline, style.line_spacing].map(f64::to_bits);
        let others = [align as u64, font.map_or(0, |font| Arc::as_ptr(font).addr() as u64)];
        let print = numbers.into_iter().chain(others).fold(Name::exact(text).0, mix);
        if let Some(same) = self.text.as_ref().filter(|old| old.print == print) {
            return Some(same.clone());
        }
        let layout = match font {
            Some(font) => font.layout(text, &style),
            None => Font::builtin().layout(text, &style),
        };
        Some(Arc::new(Lettering { layout, print, margin: style.size + style.outline, _font: font.cloned() }))
    }
}

impl std::fmt::Debug for Look {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.values.fmt(out)
    }
}
