//! Flattens the layers of an Aseprite file, frame by frame, as Aseprite's own export does.
//!
//! A file says whether its groups are composed. If not, they only keep order in the editor, and every cel goes
//! straight on the canvas. If so, a group's members are flattened on a clear canvas of their own, which is then laid
//! down with the group's opacity and blend mode. A group for which that would change nothing gets no canvas.

use aseprite_loader::binary::chunks::cel::CelChunk;

use super::blend::blend;
use super::{Aseprite, COMPOSED_GROUPS, Cels, Layer, Palette, damaged, fade};
use crate::assets::limits::{self, PIXEL_LIMIT};
use crate::assets::{AssetError, Bitmap, ImageFrame};

/// One step in drawing a frame.
enum Step<'c, 'a> {
    /// A linked cel has a place and an opacity of its own, and the pixels of its `original`.
    Cel { cel: &'c CelChunk<'a>, original: &'c CelChunk<'a>, layer: &'c Layer },
    /// Starts the canvas of a group.
    Open,
    /// Lays the newest canvas on the one before.
    Close(&'c Layer),
}

impl<'a> Aseprite<'a> {
    /// Every frame, with the `chosen` layers or else the visible ones.
    pub fn draw(&self, chosen: Option<&[usize]>, memory_limit: usize) -> Result<Vec<ImageFrame>, AssetError> {
        let (shown, ranks) = (self.shown(chosen), self.ranks());
        let plans = self.frames.iter().map(|frame| self.plan(frame, &shown, &ranks));
        let plans = plans.collect::<Option<Vec<_>>>().ok_or_else(|| damaged("a cel"))?;
        self.check_limits(plans.iter().flatten(), memory_limit)?;
        let frames = self.frames.iter().zip(plans).map(|(frame, steps)| {
            Some(ImageFrame { bitmap: self.paint(&steps, &frame.palette)?, delay: frame.delay.max(1).into() })
        });
        frames.collect::<Option<_>>().ok_or_else(|| damaged("the pixels of a cel"))
    }

    fn paint(&self, steps: &[Step<'_, '_>], palette: &Palette) -> Option<Bitmap> {
        let clear = || Bitmap::clear(self.header.width.into(), self.header.height.into());
        let mut canvases = vec![clear()];
        for step in steps {
            match *step {
                Step::Cel { cel, original, layer } => {
                    let picture = self.unpack(original, layer, palette)?;
                    lay(&picture, (cel.x.into(), cel.y.into()), cel.opacity, layer, canvases.last_mut()?);
                }
                Step::Open => canvases.push(clear()),
                Step::Close(group) => lay(&canvases.pop()?, (0, 0), 255, group, canvases.last_mut()?),
            }
        }
        canvases.pop()
    }

    /// For each layer, whether it is drawn.
    fn shown(&self, chosen: Option<&[usize]>) -> Vec<bool> {
        let mut shown = Vec::with_capacity(self.layers.len());
        for (index, layer) in self.layers.iter().enumerate() {
            let inherited = layer.visible && layer.parent.map_or(chosen.is_none(), |parent| shown[parent]);
            shown.push(inherited || chosen.is_some_and(|chosen| chosen.contains(&index)));
        }
        shown
    }

    /// The composed group that a layer is in.
    fn holder(&self, layer: usize) -> Option<usize> {
        self.layers[layer].parent.filter(|_| self.header.flags & COMPOSED_GROUPS != 0)
    }

    /// Each layer's place among those with the same holder. A cel's z-index is added to that.
    fn ranks(&self) -> Vec<i32> {
        let mut counts = vec![0; self.layers.len() + 1];
        let rank = |layer| {
            let count = &mut counts[self.holder(layer).unwrap_or(self.layers.len())];
            *count += 1;
            *count
        };
        (0..self.layers.len()).map(rank).collect()
    }

    /// The composed groups that a layer is in, outermost first.
    fn holders(&self, layer: usize) -> Vec<usize> {
        let mut groups: Vec<usize> =
            std::iter::successors(self.holder(layer), |&group| self.holder(group)).collect();
        groups.reverse();
        groups
    }

    /// How to draw `frame`, from the bottom up.
    fn plan<'c>(&'c self, frame: &'c Cels<'a>, shown: &[bool], ranks: &[i32]) -> Option<Vec<Step<'c, 'a>>> {
        let mut cels = Vec::new();
        for cel in &frame.cels {
            let index = usize::from(cel.layer_index);
            if *shown.get(index)? {
                cels.push((index, cel));
            }
        }
        cels.sort_by_cached_key(|&(index, cel)| {
            let mut order: Vec<_> = self.holders(index).into_iter().map(|group| (ranks[group], 0)).collect();
            order.push((ranks[index] + i32::from(cel.z_index), cel.z_index));
            (!self.layers[index].is_background, order)
        });
        let (mut steps, mut open) = (Vec::new(), Vec::<usize>::new());
        let close = |group: usize| Step::Close(&self.layers[group]);
        for (index, cel) in cels {
            let mut needed = self.holders(index);
            needed.retain(|&group| self.layers[group].is_isolated);
            let shared = open.iter().zip(&needed).take_while(|(one, other)| one == other).count();
            steps.extend(open.drain(shared..).rev().map(close));
            steps.extend(needed[shared..].iter().map(|_| Step::Open));
            steps.push(Step::Cel { cel, original: self.original(cel)?, layer: &self.layers[index] });
            open = needed;
        }
        steps.extend(open.into_iter().rev().map(close));
        Some(steps)
    }

    /// Bounds the work before any is done: cels may be larger than the canvas, and linked over and over.
    fn check_limits<'c>(
        &self,
        steps: impl Iterator<Item = &'c Step<'c, 'c>>,
        memory_limit: usize,
    ) -> Result<(), AssetError> {
        let mut total = 0u64;
        for step in steps {
            let (width, height, tiles) = match *step {
                Step::Cel { layer, .. } if self.tileset(layer).is_some_and(|set| set.tiles.is_none()) => {
                    return Err(AssetError::new(
                        format!(
                            "the layer `{}` takes its tiles from another file, which is not read",
                            layer.name
                        ),
                        "in Aseprite, convert the tilemap to a plain layer",
                    ));
                }
                Step::Cel { original, layer, .. } => {
                    self.extent(original, layer).ok_or_else(|| damaged("a cel"))?
                }
                Step::Open => (self.header.width.into(), self.header.height.into(), 0),
                Step::Close(_) => continue,
            };
            limits::check_size(width, height, 1, memory_limit)?;
            let bytes = (u64::from(width * height).saturating_add(tiles)).saturating_mul(4);
            limits::check_bytes(bytes, memory_limit)?;
            total = total.saturating_add(bytes);
        }
        if total > PIXEL_LIMIT as u64 {
            return Err(AssetError::new(
                "the layers of this Aseprite file pass the limit of 1 GiB of pixels in all",
                "merge some layers, or split the animation over several files",
            ));
        }
        Ok(())
    }
}

/// Lays the `picture` of a cel or a group on `canvas`, less what is outside.
fn lay(picture: &Bitmap, (left, top): (i32, i32), opacity: u8, layer: &Layer, canvas: &mut Bitmap) {
    let opacity = fade(layer.opacity, opacity);
    let (width, height) = (canvas.width() as i32, canvas.height() as i32);
    let (from, to) = (picture.rgba().as_chunks().0, canvas.rgba_mut().as_chunks_mut().0);
    for y in top.max(0)..height.min(top + picture.height() as i32) {
        for x in left.max(0)..width.min(left + picture.width() as i32) {
            let over = from[((y - top) * picture.width() as i32 + x - left) as usize];
            let under = &mut to[(y * width + x) as usize];
            *under = blend(layer.blend, *under, over, opacity);
        }
    }
}
