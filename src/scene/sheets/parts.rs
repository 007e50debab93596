//! Makes the parts of a costume from keys: the wearer's own, and those of what it wears.

use std::sync::Arc;

use super::art::{Art, Source, color_fingerprint};
use super::sheet::{Facing, Layout, Sheet};
use crate::math::{Color, Vec2, mix};
use crate::scene::{Asset, DefId, Key, Library, STAGE, Scene, Target};
use crate::script::{FileKind, Value};
use crate::source::Name;

/// The most parts of a costume.
pub const MOST_PARTS: usize = 256;

/// The value of a key, if it is given.
pub type Keys<'a> = &'a dyn Fn(Key) -> Option<&'a Value>;

/// One layer of a costume.
#[derive(Clone, Debug)]
pub struct Part {
    pub art: Art,
    /// Whether it goes by a sheet of its own, where it looks for the wearer's clip.
    pub is_apart: bool,
    /// The one cell that it always shows.
    pub still: Option<u32>,
    pub placing: Placing,
    /// The slot that it is worn in; none for the body.
    pub slot: Option<Name>,
    /// The section that describes it, if it is from a prototype.
    pub section: Option<DefId>,
}

/// What a part takes from its section and from those above it in the prototype.
#[derive(Clone, Copy, Debug)]
pub struct Placing {
    /// When facing right, down, left and up.
    pub depths: [f64; 4],
    /// From the middle of the wearer's frame, or from `point`.
    pub offset: Vec2,
    pub point: Option<Name>,
    pub tint: Color,
    pub is_flipped: bool,
}

/// What parts are made with.
pub struct PartMaker<'a> {
    pub scene: &'a Scene,
    pub library: &'a Library,
    /// Is told of the files that the library lacks.
    pub want: &'a mut dyn FnMut(FileKind, &Arc<str>),
}

/// What a part takes from its wearer, or from the sections above it.
#[derive(Clone, Default)]
pub struct PartContext {
    pub sheet: Option<Arc<Sheet>>,
    pub is_apart: bool,
    pub swaps: Vec<(Color, Color)>,
    pub placing: Placing,
    pub slot: Option<Name>,
}

impl Default for Placing {
    fn default() -> Self {
        Self { depths: [0.0; 4], offset: Vec2::ZERO, point: None, tint: Color::WHITE, is_flipped: false }
    }
}

impl Placing {
    /// A slanting facing has the depth of its side.
    pub fn depth(&self, facing: Facing) -> f64 {
        self.depths[[0, 0, 1, 2, 2, 2, 3, 0][usize::from(facing.0 % 8)]]
    }

    fn within(mut self, keys: Keys<'_>) -> Self {
        let number = |key: Key| keys(key).and_then(Value::as_number);
        let by_facing = [Key::DepthRight, Key::DepthDown, Key::DepthLeft, Key::DepthUp];
        for (depth, key) in self.depths.iter_mut().zip(by_facing) {
            *depth = number(key).or(number(Key::Depth)).unwrap_or(*depth) + 0.0;
        }
        let position = keys(Key::Position).and_then(Value::as_vector).unwrap_or_default();
        self.offset += Vec2::new(number(Key::X).unwrap_or(position.x), number(Key::Y).unwrap_or(position.y));
        self.point = keys(Key::Attach).and_then(Value::as_text).map(Name::new).or(self.point);
        self.tint = self.tint.times(keys(Key::Tint).and_then(Value::as_color).unwrap_or(Color::WHITE));
        self.tint = self.tint.faded(number(Key::Opacity).unwrap_or(1.0).clamp(0.0, 1.0));
        self.is_flipped ^= keys(Key::Flip).and_then(Value::as_text) == Some("x");
        self
    }
}

impl Part {
    pub(super) fn fingerprint(&self) -> u64 {
        let Placing { depths, offset, point, tint, is_flipped } = self.placing;
        let numbers = depths.into_iter().chain([offset.x, offset.y]).map(f64::to_bits);
        let flags =
            u64::from(is_flipped) | u64::from(self.is_apart) << 1 | u64::from(self.slot.is_some()) << 2;
        let rest = [
            point.unwrap_or_default().0,
            color_fingerprint(tint),
            flags,
            self.still.map_or(u64::MAX, u64::from),
        ];
        numbers.chain(rest).fold(self.art.fingerprint(), mix)
    }
}

impl Scene {
    /// The value that a section gives a key before the game runs, if it gives it a fixed one.
    pub fn constant(&self, id: DefId, target: Target) -> Option<&Value> {
        let mut bindings = self.definition(id).bindings().map(|binding| self.binding(binding));
        bindings.find(|binding| binding.target == target)?.expr.as_constant()
    }

    /// The prototype that a worn item names, to an actor at this path.
    pub fn worn_prototype(&self, home: Name, item: &str) -> Option<DefId> {
        self.resolve(self.by_path.get(&home).copied().unwrap_or(STAGE), item)
    }
}

impl<'a> PartMaker<'a> {
    fn asset(&mut self, kind: FileKind, value: Option<&Value>) -> Option<&'a Asset> {
        let Value::Text(written) = value? else { return None };
        let asset = self.library.get(kind, written);
        if asset.is_none() {
            (self.want)(kind, written);
        }
        asset
    }

    /// Adds what a section says of its sheet and its colours to what it was handed.
    pub fn context_below(&mut self, keys: Keys<'_>, mut context: PartContext) -> PartContext {
        if let Some(Asset::Sheet(sheet)) = self.asset(FileKind::Sheet, keys(Key::Sheet)) {
            context.is_apart |= !context.sheet.as_ref().is_some_and(|same| Arc::ptr_eq(same, sheet));
            context.sheet = Some(sheet.clone());
            context.swaps.splice(..0, sheet.transparent.map(|key| (key, Color::CLEAR)));
        }
        let pairs = keys(Key::Recolor).map_or(&[][..], Value::items).chunks_exact(2);
        let pairs = pairs.filter_map(|pair| Some((pair[0].as_color()?, pair[1].as_color()?)));
        let key = keys(Key::Transparent).and_then(Value::as_color).map(|key| (key, Color::CLEAR));
        context.swaps.splice(..0, key.into_iter().chain(pairs));
        context
    }

    /// The part that these keys show, if they name a picture.
    pub fn part(&mut self, keys: Keys<'_>, context: &PartContext) -> Option<Part> {
        let source = match self.asset(FileKind::Image, keys(Key::Image)) {
            Some(Asset::Image(image)) => Source::One(image.clone()),
            Some(Asset::Series(series)) => Source::Series(series.clone()),
            _ if keys(Key::Image).is_some() || keys(Key::Sheet).or(keys(Key::Frame)).is_none() => {
                return None;
            }
            _ => Source::One(context.sheet.as_ref()?.image.clone()?),
        };
        let (sheet, is_apart) = self.sheet_for(&source, keys, context);
        let layers = keys(Key::Layers).map_or(&[][..], Value::items).iter().filter_map(Value::as_text);
        let art =
            Art { source, sheet, swaps: context.swaps.clone(), layers: layers.map(Name::new).collect() };
        let still = keys(Key::Frame).filter(|_| context.slot.is_some()).and_then(|frame| match frame {
            Value::Text(name) => art.sheet.as_ref()?.cell_named(Name::new(name)),
            _ => frame.as_number().map(|number| number as u32),
        });
        Some(Part { art, is_apart, still, placing: context.placing, slot: context.slot, section: None })
    }

    fn sheet_for(
        &self,
        source: &Source,
        keys: Keys<'_>,
        context: &PartContext,
    ) -> (Option<Arc<Sheet>>, bool) {
        let (Source::One(image), None) = (source, keys(Key::Sheet)) else {
            return (context.sheet.clone(), context.is_apart);
        };
        let cuts = context.sheet.as_ref().is_some_and(|sheet| !matches!(sheet.layout, Layout::Frames));
        match self.library.shelf.brought_by(image) {
            Some(own) if context.slot.is_none() => (Some(own.clone()), false),
            Some(own) if !image.tags().is_empty() && image.frame_count() > 1 => {
                (Some(own.clone()), !context.sheet.as_ref().is_some_and(|same| Arc::ptr_eq(same, own)))
            }
            // A picture that is pinned to a point, such as a hat, is not cut into frames.
            _ if image.frame_count() == 1
                && cuts
                && (context.is_apart || context.placing.point.is_none()) =>
            {
                (context.sheet.clone(), context.is_apart)
            }
            _ => (None, false),
        }
    }

    /// Adds the parts of an image or a prototype.
    pub fn wear(&mut self, item: &Arc<str>, home: Name, context: &PartContext, parts: &mut Vec<Part>) {
        if let Some(section) = self.scene.worn_prototype(home, item) {
            return self.section(section, context.clone(), parts);
        }
        let image = Value::Text(item.clone());
        parts.extend(self.part(&|key| (key == Key::Image).then_some(&image), context));
    }

    fn section(&mut self, id: DefId, mut context: PartContext, parts: &mut Vec<Part>) {
        let scene = self.scene;
        let keys = |key: Key| scene.constant(id, Target::Key(key));
        if parts.len() >= MOST_PARTS || keys(Key::Visible) == Some(&Value::Flag(false)) {
            return;
        }
        context.placing = context.placing.within(&keys);
        let context = self.context_below(&keys, context);
        let is_group = scene.children(id).next().is_some() && keys(Key::Image).or(keys(Key::Frame)).is_none();
        if !is_group {
            parts.extend(self.part(&keys, &context).map(|part| Part { section: Some(id), ..part }));
        }
        let is_on =
            |&child: &DefId| scene.constant(child, Target::Key(Key::Active)) != Some(&Value::Flag(false));
        for child in scene.children(id).take(MOST_PARTS).filter(is_on) {
            self.section(child, context.clone(), parts);
        }
    }
}
