//! The maps of a scene: what their tiles are like, and which actors they place.
//!
//! Maps are read before anything is compiled, because they add names, and laid out afterwards.

mod blank;
mod cells;
mod ldtk;
mod left_out;
mod legend;
mod looks;
mod measure;
mod names;
mod objects;
mod overrides;
mod palette;
mod read;
mod slopes;
mod tile_info;

use std::sync::Arc;

pub use palette::{Palette, TileCode};
pub use read::Plans;
pub use tile_info::{Blocking, TileInfo};

use super::{DefId, Target};
use crate::assets::{Cell, Map};
use crate::math::{Rect, Triangle, Vec2};
use crate::script::Expr;
use crate::source::{Name, Span};

/// The level of each definition that has a `map`.
#[derive(Clone, Debug, Default)]
pub struct Maps(Arc<[(DefId, Level)]>);

/// A map with the meaning that its scene gives it. Positions are in the map's own pixels.
#[derive(Debug)]
pub struct Level {
    pub map: Arc<Map>,
    /// The value of the `map` key.
    pub span: Span,
    /// One for each of the map's layers.
    pub layers: Vec<TileInfo>,
    /// One for each of the map's tiles.
    pub tiles: Vec<TileInfo>,
    pub placements: Vec<Placement>,
    /// The objects that are solid and no actors.
    pub blocks: Vec<Block>,
    /// Where each named object is.
    pub landmarks: Vec<(Name, Vec2)>,
    /// The tile objects that the map itself draws: their layers, and their places in those.
    pub scenery: Vec<(usize, usize)>,
    pub palette: Arc<Palette>,
}

/// One actor that a map makes.
#[derive(Clone, Debug)]
pub struct Placement {
    /// The same after an edit of the map that leaves this cell or object be.
    pub key: Name,
    pub prototype: DefId,
    pub centre: Vec2,
    /// The layer and the cell, unless it stands for an object.
    pub cell: Option<(usize, Cell)>,
    /// Whether it is the actor's box that is centred there, rather than its `x` and `y`.
    pub fills_box: bool,
    /// Whether the prototype is active and placed just once, and so goes there itself.
    pub is_original: bool,
    /// The point that its parallax is measured from, if its layer has any.
    pub parallax_origin: Option<Vec2>,
    pub overrides: Arc<[Override]>,
    /// The names that mean this actor alone.
    pub names: Box<[Name]>,
}

/// A value that a map gives to a key or var of an actor.
#[derive(Clone, Debug)]
pub struct Override {
    pub target: Target,
    /// The slot, if that is the target.
    pub slot: Option<crate::syntax::Word>,
    pub value: Expr,
    /// Equal for equal source.
    pub fingerprint: u64,
}

/// An object that blocks as a tile does.
#[derive(Debug)]
pub struct Block {
    pub rect: Rect,
    /// What it blocks with instead of that box, if it is a slope.
    pub triangles: Vec<Triangle>,
    pub layer: usize,
    pub info: TileInfo,
}

impl Maps {
    #[inline]
    pub fn of(&self, id: DefId) -> Option<&Level> {
        self.0.binary_search_by_key(&id, |(holder, _)| *holder).ok().map(|at| &self.0[at].1)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (DefId, &Level)> {
        self.0.iter().map(|(holder, level)| (*holder, level))
    }
}
