//! Pictures that fill their actor by nine-slicing or tiling, and the space that a label has on its actor.

use super::{SharedKeys, Widget};
use crate::assets::{Area, SliceKey};
use crate::math::{Rect, Vec2};
use crate::scene::sheets::Layout;
use crate::scene::{Costume, Key, Pose};
use crate::script::Value;
use crate::source::Name;

/// A length for each side of a box.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sides {
    /// Left and top.
    pub near: Vec2,
    /// Right and bottom.
    pub far: Vec2,
}

/// How a picture fills its actor.
#[derive(Clone, Copy, Debug)]
pub struct Panel {
    /// The part of the picture that shows. It is not empty.
    pub area: Area,
    /// The rim of that part which keeps its size, in whole pixels. It leaves a middle.
    pub rim: Sides,
    pub tiles: bool,
    pub scroll: Vec2,
}

impl Sides {
    fn of(value: Option<&Value>) -> Option<Self> {
        let [near, far] = value?.items() else { return None };
        Some(Self { near: near.as_vector()?, far: far.as_vector()? })
    }

    fn around(centre: Area, size: Vec2) -> Self {
        let near = Vec2::new(centre.x.into(), centre.y.into());
        Self { near, far: size - near - size_of_area(centre) }
    }

    /// Whole pixels that leave at least one of `size` between them.
    fn within(self, size: Vec2) -> Self {
        let fit = |side: Vec2, most: Vec2| {
            Vec2::new(side.x.round().clamp(0.0, most.x), side.y.round().clamp(0.0, most.y))
        };
        let near = fit(self.near, size - Vec2::ONE);
        Self { near, far: fit(self.far, size - Vec2::ONE - near) }
    }

    pub fn total(self) -> Vec2 {
        self.near + self.far
    }

    /// What is left of a box within these sides. Where they would cross, it is the line between them.
    pub fn inside(self, area: Rect) -> Rect {
        let (min, max) = (area.min + self.near, area.max - self.far);
        let middle = (min + max) * 0.5;
        let lesser = Vec2::new(min.x.min(middle.x), min.y.min(middle.y));
        Rect { min: lesser, max: Vec2::new(max.x.max(middle.x), max.y.max(middle.y)) }
    }
}

fn size_of_area(area: Area) -> Vec2 {
    Vec2::new(area.width.into(), area.height.into())
}

impl Panel {
    pub fn size(&self) -> Vec2 {
        size_of_area(self.area)
    }
}

impl SharedKeys {
    /// Nothing where the picture is simply stretched.
    pub fn panel(&self, pose: Pose) -> Option<Panel> {
        let costume = self.look.costume.as_deref().filter(|_| self.look.is_panel);
        let frame = match costume {
            Some(costume) => costume.frame_size(pose),
            None => self.look.image.as_ref().filter(|_| self.look.is_panel)?.size(),
        };
        let whole = Area::new(0, 0, frame.x as u32, frame.y as u32);
        let name = self.get(Key::Slice).and_then(Value::as_text).map(Name::new);
        let mark = costume.and_then(|costume| marked(costume, pose, name, whole));
        let area = mark.map_or(whole, |mark| overlap(mark.area, whole));
        let size = Some(size_of_area(area)).filter(|size| size.x * size.y > 0.0)?;
        let rim = match self.get(Key::NineSlice) {
            None => mark.and_then(|mark| mark.centre).map(|centre| Sides::around(centre, size)),
            given => Sides::of(given),
        };
        let tiles = self.get(Key::Tile).is_some_and(Value::is_true);
        let scroll = self.get(Key::Scroll).and_then(Value::as_vector).unwrap_or_default();
        let panel = Panel { area, rim: rim.unwrap_or_default().within(size), tiles, scroll };
        (tiles || rim.is_some() || area != whole).then_some(panel)
    }

    /// The space round the text, if the actor is to fit it: its `padding`, else the rim of a nine-slice, else
    /// what a widget has.
    pub fn padding(&self, pose: Pose) -> Option<Sides> {
        let rim = || self.panel(pose).map(|panel| panel.rim).filter(|rim| *rim != Sides::default());
        let of_widget =
            || self.widget().map(|widget| Sides { near: widget.padding(), far: widget.padding() });
        Sides::of(self.get(Key::Padding)).or_else(rim).or_else(of_widget)
    }

    fn widget(&self) -> Option<&Widget> {
        self.interface()?.widget.as_ref()
    }

    /// The size of an actor that is given none, if that follows from its panel or its padded text.
    pub fn fitted_size(&self, pose: Pose) -> Option<Vec2> {
        let panel = self.panel(pose);
        let is_elastic = match panel {
            Some(panel) => panel.tiles || panel.rim != Sides::default(),
            None => !self.look.has_picture() && self.look.points.is_empty(),
        };
        let text = self.look.text.as_ref().map(|text| text.layout.size());
        let content = self.widget().map(|widget| widget.content_size(text)).or(text).filter(|_| is_elastic);
        let padded = content.and_then(|content| Some(content + self.padding(pose)?.total()));
        padded.or(panel.map(|panel| panel.size()))
    }

    /// The top left of a text of this size, on an actor that fills `extent`.
    pub fn text_corner(&self, pose: Pose, extent: Rect, size: Vec2) -> Vec2 {
        let padding = self.padding(pose).unwrap_or_default();
        let spare = extent.size() - padding.total() - size;
        extent.min + padding.near + spare.times(self.text.alignment())
    }
}

/// The slice with this name or, without one, a nine-slice of the whole frame.
fn marked(costume: &Costume, pose: Pose, name: Option<Name>, whole: Area) -> Option<SliceKey> {
    let sheet = costume.sheet.as_ref()?;
    let number = costume.pick(costume.parts.first()?, pose)?.0.number as usize;
    let mut slices = sheet.slices.iter().filter(|it| name.is_none_or(|name| Name::new(&it.name) == name));
    let fits = |key: &&SliceKey| name.is_some() || key.area == whole && key.centre.is_some();
    slices.find_map(|slice| slice.at(number).or(slice.keys.first()).filter(fits)).copied().or_else(|| {
        let Layout::Atlas(atlas) = &sheet.layout else { return None };
        Some(SliceKey { area: whole, centre: atlas.frames.get(number)?.centre, ..SliceKey::default() })
    })
}

/// The part of `area` that lies in a frame.
fn overlap(area: Area, frame: Area) -> Area {
    let cut = |start: i32, length: u32, side: u32| {
        let [from, to] =
            [start.into(), i64::from(start) + i64::from(length)].map(|at| at.clamp(0, side.into()));
        (from as i32, (to - from) as u32)
    };
    let ((x, width), (y, height)) =
        (cut(area.x, area.width, frame.width), cut(area.y, area.height, frame.height));
    Area::new(x, y, width, height)
}
