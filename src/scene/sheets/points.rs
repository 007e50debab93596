//! Named places on an actor, and the other lines of its section that are not keys: its slots.

use std::collections::HashMap;
use std::sync::Arc;

use super::declared::Fixed;
use super::sheet::Facing;
use crate::math::{Vec2, mix};
use crate::scene::outline::{Group, Node, NodeId, Outline, Setting};
use crate::script::{Compiler, Kind, Value};
use crate::source::{Name, NameMap};
use crate::syntax::Word;

/// `point.NAME`, `point.NAME.FACING`, `point.NAME.CLIP` or `point.NAME.CLIP.FACING`.
#[derive(Clone, Debug)]
pub struct Point {
    pub word: Word,
    pub clip: Option<Word>,
    pub facing: Option<Facing>,
    /// One for all frames or one each, in the coordinates of a child's `x` and `y`.
    pub places: Arc<[Vec2]>,
}

/// The slots and points that an actor's section declares.
#[derive(Debug, Default)]
pub struct Rig {
    /// In the order written.
    pub slots: Vec<Word>,
    pub points: Vec<Point>,
    /// The path of the actor from which the names of worn prototypes are looked up.
    pub home: Name,
    /// Equal for equal rigs.
    pub fingerprint: u64,
}

/// Makes rigs. Heirs that add nothing share their prototype's.
#[derive(Default)]
pub struct Rigs {
    known: HashMap<(Vec<u32>, Name), Arc<Rig>>,
    points: HashMap<u32, Option<Point>>,
    /// The globals that points may use.
    globals: NameMap<Value>,
}

impl Point {
    pub(super) fn read(path: &str, line: &Setting, fixed: &mut Fixed<'_, '_>) -> Option<Self> {
        let span = line.key.span;
        let mut parts = path.splitn(3, '.');
        let word = Word::new(parts.next()?, span);
        let (clip, facing) = match (parts.next(), parts.next()) {
            (Some(only), None) if Facing::named(only).is_some() => (None, Facing::named(only)),
            (clip, None) => (clip, None),
            (clip, Some(facing)) => (clip, Some(fixed.facing(facing, span)?)),
        };
        let places: Arc<[Vec2]> =
            fixed.line(line, Kind::Points)?.items().iter().filter_map(Value::as_vector).collect();
        if places.is_empty() {
            return fixed.error(line.value.span(), "this point has no place", "write it like `12, 4`");
        }
        Some(Self { word, clip: clip.map(|clip| Word::new(clip, span)), facing, places })
    }

    fn fingerprint(&self) -> u64 {
        let clip = self.clip.as_ref().map_or(0, |clip| clip.name.0);
        let head = mix(mix(self.word.name.0, clip), self.facing.map_or(8, |facing| facing.0.into()));
        self.places.iter().fold(head, |sum, place| mix(mix(sum, place.x.to_bits()), place.y.to_bits()))
    }
}

/// Where the most particular of these lines puts a point, and whether it was given for the opposite side.
/// `is_mirrored` says that the picture is.
pub(super) fn locate<'a>(
    points: impl Iterator<Item = &'a Point>,
    name: Name,
    (clip, facing, frame): (Option<Name>, Facing, u32),
    is_mirrored: bool,
) -> Option<(Vec2, bool)> {
    let rank = |point: &'a Point| {
        let for_clip = point.clip.as_ref().map_or(Some(0), |own| (Some(own.name) == clip).then_some(4))?;
        let (for_facing, flips) = match point.facing {
            None => (0, is_mirrored),
            Some(own) if own == facing => (2, false),
            Some(own) if own == facing.mirrored() => (1, true),
            Some(_) => return None,
        };
        Some((for_clip + for_facing, point, flips))
    };
    let (_, point, flips) =
        points.filter(|point| point.word.name == name).filter_map(rank).max_by_key(|it| it.0)?;
    let place = point.places[frame as usize % point.places.len()];
    Some((Vec2::new(if flips { -place.x } else { place.x }, place.y), flips))
}

impl Rigs {
    pub fn new(globals: NameMap<Value>) -> Self {
        Self { globals, ..Self::default() }
    }

    /// Nothing for an actor with no `wear` or `point` line.
    pub fn of(&mut self, id: NodeId, outline: &Outline, compiler: &mut Compiler<'_>) -> Option<Arc<Rig>> {
        let node: &Node = &outline.nodes[id as usize];
        let setting = |line: u32| &outline.settings[line as usize];
        let is_rigging = |&line: &u32| matches!(setting(line).group, Group::Wear | Group::Point);
        let lines: Vec<u32> = node.settings.iter().copied().filter(is_rigging).collect();
        if lines.is_empty() {
            return None;
        }
        let home = if node.end > id + 1 { node.path } else { outline.nodes[node.parent as usize].path };
        let mut fixed = Fixed { compiler, known: &self.globals, frames: 0 };
        let rig = self.known.entry((lines, home)).or_insert_with_key(|(lines, _)| {
            let mut rig = Rig { home, ..Rig::default() };
            for (&id, line) in lines.iter().map(|id| (id, setting(*id))) {
                if line.group == Group::Wear {
                    rig.slots.push(line.key.clone());
                } else {
                    let point = self
                        .points
                        .entry(id)
                        .or_insert_with(|| Point::read(&line.key.text, line, &mut fixed));
                    rig.points.extend(point.clone());
                }
            }
            let fingerprints =
                rig.slots.iter().map(|slot| slot.name.0).chain(rig.points.iter().map(Point::fingerprint));
            rig.fingerprint = fingerprints.fold(home.0, mix);
            Arc::new(rig)
        });
        Some(rig.clone())
    }
}
