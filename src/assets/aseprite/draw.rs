//! Flattens the layers of an Aseprite file, frame by frame, as Aseprite's own export does.

use aseprite_loader::binary::chunks::cel::CelChunk;

use super::blend::blend;
use super::{Aseprite, Cels, Layer, damaged, fade};
use crate::assets::limits::{self, PIXEL_LIMIT};
use crate::assets::{AssetError, Bitmap, ImageFrame};

impl<'a> Aseprite<'a> {
    /// Every frame, with the `chosen` layers or else the visible ones.
    pub fn draw(&self, chosen: Option<&[usize]>, memory_limit: usize) -> Result<Vec<ImageFrame>, AssetError> {
        let shown = self.shown(chosen);
        let stacks = self.frames.iter().map(|frame| self.stack(frame, &shown));
        let stacks = stacks.collect::<Option<Vec<_>>>().ok_or_else(|| damaged("a cel"))?;
        self.check_limits(stacks.iter().flatten(), memory_limit)?;
        let frames = self.frames.iter().zip(stacks).map(|(frame, stack)| {
            let mut bitmap = Bitmap::clear(self.header.width.into(), self.header.height.into());
            for (cel, layer) in stack {
                lay(&self.unpack(cel, layer, &frame.palette)?, cel, layer, &mut bitmap);
            }
            Some(ImageFrame { bitmap, delay: frame.delay.max(1).into() })
        });
        frames.collect::<Option<_>>().ok_or_else(|| damaged("the pixels of a cel"))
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

    /// The original cels that show in `frame`, from the bottom up.
    fn stack<'c>(
        &'c self,
        frame: &'c Cels<'a>,
        shown: &[bool],
    ) -> Option<Vec<(&'c CelChunk<'a>, &'c Layer)>> {
        let mut cels: Vec<_> = frame.cels.iter().collect();
        cels.sort_by_key(|cel| (i32::from(cel.layer_index) + i32::from(cel.z_index), cel.z_index));
        let mut stack = Vec::new();
        for cel in cels {
            let index = usize::from(cel.layer_index);
            if *shown.get(index)? {
                stack.push((self.original(cel)?, &self.layers[index]));
            }
        }
        Some(stack)
    }

    /// Bounds the work before any is done: cels may be larger than the canvas, and linked over and over.
    fn check_limits<'c>(
        &self,
        cels: impl Iterator<Item = &'c (&'c CelChunk<'c>, &'c Layer)>,
        memory_limit: usize,
    ) -> Result<(), AssetError> {
        let mut total = 0u64;
        for (cel, layer) in cels {
            let (width, height, tiles) = self.extent(cel, layer).ok_or_else(|| damaged("a cel"))?;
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

/// Lays the `picture` of a cel on `canvas`, less what is outside.
fn lay(picture: &Bitmap, cel: &CelChunk<'_>, layer: &Layer, canvas: &mut Bitmap) {
    let (left, top, opacity) = (i32::from(cel.x), i32::from(cel.y), fade(layer.opacity, cel.opacity));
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
