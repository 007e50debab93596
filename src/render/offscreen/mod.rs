//! Makes the pictures of a list's offscreens, before its frame: draws each one's placements, then applies its effects.
//!
//! A picture is kept for as long as each list has an offscreen with its fingerprint. So a glowing sprite that only
//! moves, or a blurred level behind a menu, costs what any other picture of that size does.

mod blur;
mod line;
mod outline;
mod picture;
mod team;

use std::collections::HashMap;
use std::mem::take;
use std::sync::Mutex;

pub use blur::BlurMemory;
use blur::Blurring;
pub use outline::OutlineMemory;
pub use picture::Picture;
use team::BandJob;
pub use team::Team;

use super::bins::Bins;
use super::effects::Pass;
use super::lanes::Lanes;
use super::list::Offscreen;
use super::renderer::{WorkerMemory, lock};
use super::strip::HEIGHT;
use super::tile::TILE_WIDTH;
use super::{Alone, DrawList};

/// All the workers make a picture of at least so many words together. Smaller ones are made side by side.
const LARGE: usize = if cfg!(test) { 1 << 13 } else { 1 << 17 };

#[derive(Default)]
pub struct Pictures {
    /// One for each offscreen of the last list, and their fingerprints.
    all: Vec<Picture>,
    fingerprints: Vec<u64>,
    /// Empty between frames, and kept for its memory.
    old: HashMap<u64, Picture>,
    /// One for each worker. The first serves large pictures too.
    scratches: Vec<Mutex<Scratch>>,
}

/// What is needed while one picture is made.
#[derive(Default)]
struct Scratch {
    bins: Bins,
    copy: Picture,
}

impl Pictures {
    /// By the index of their offscreens.
    pub fn all(&self) -> &[Picture] {
        &self.all
    }

    /// Makes those of a list's pictures that the last list did not have.
    pub fn update(&mut self, list: &DrawList, team: &Team<'_>) {
        let offscreens = &list.offscreens.all;
        if offscreens.is_empty() {
            if !self.all.is_empty() {
                *self = Self::default();
            }
            return;
        }
        let mut missing = self.keep_unchanged(offscreens);
        missing.sort_by_key(|&(index, _)| offscreens[index].level);
        self.scratches.resize_with(team.workers.count(), Default::default);
        for level in missing.chunk_by_mut(|one, other| offscreens[one.0].level == offscreens[other.0].level) {
            self.make_all(list, team, level);
            level.iter_mut().for_each(|(index, picture)| self.all[*index] = take(picture));
        }
    }

    /// Gives the old pictures their new indices, and lists the indices that lack one, each with memory for it.
    fn keep_unchanged(&mut self, offscreens: &[Offscreen]) -> Vec<(usize, Picture)> {
        self.old.extend(self.fingerprints.drain(..).zip(self.all.drain(..)));
        let mut missing = Vec::new();
        for (index, offscreen) in offscreens.iter().enumerate() {
            let kept = self.old.remove(&offscreen.fingerprint);
            missing.extend(kept.is_none().then(|| (index, Picture::default())));
            self.all.push(kept.unwrap_or_default());
            self.fingerprints.push(offscreen.fingerprint);
        }
        // Fresh memory for a large picture takes as long to map as the picture to blur, so an old one's is used if it
        // is near the size.
        let mut spare: Vec<Picture> =
            self.old.drain().map(|(_, old)| old).filter(|old| old.words() >= LARGE).collect();
        for (index, picture) in &mut missing {
            let needed = Picture::words_for(offscreens[*index].area.size());
            if let Some(at) =
                spare.iter().position(|old| (needed..needed + needed / 4).contains(&old.words()))
            {
                *picture = spare.swap_remove(at);
            }
        }
        missing
    }

    /// Makes pictures, none of which shows another of them.
    fn make_all(&self, list: &DrawList, team: &Team<'_>, pictures: &mut [(usize, Picture)]) {
        let drawing =
            |index: usize| Drawing { list, offscreen: &list.offscreens.all[index], pictures: &self.all };
        let is_large = |index: usize| Picture::words_for(list.offscreens.all[index].area.size()) >= LARGE;
        for (index, picture) in pictures.iter_mut().filter(|(index, _)| is_large(*index)) {
            drawing(*index).make(team, picture, &mut lock(&self.scratches[0]));
        }
        if pictures.iter().all(|(index, _)| is_large(*index)) {
            return;
        }
        let small = Mutex::new(pictures.iter_mut().filter(|(index, _)| !is_large(*index)));
        let (next, &Team { vectors, memories, .. }) = (|| lock(&small).next(), team);
        team.workers.run(&|worker| {
            let alone = Team { vectors, workers: &Alone, memories: &memories[worker..=worker] };
            let scratch = &mut lock(&self.scratches[worker]);
            while let Some((index, picture)) = next() {
                drawing(*index).make(&alone, picture, scratch);
            }
        });
    }
}

/// An offscreen, with all that its placements refer to.
struct Drawing<'a> {
    list: &'a DrawList,
    offscreen: &'a Offscreen,
    pictures: &'a [Picture],
}

impl Drawing<'_> {
    fn make(&self, team: &Team<'_>, picture: &mut Picture, Scratch { bins, copy }: &mut Scratch) {
        let offscreen = self.offscreen;
        picture.resize(offscreen.area.size());
        bins.sort(self.list.offscreens.placements_of(offscreen), offscreen.area);
        team.share(picture, HEIGHT, &Tiles { drawing: self, bins, stride: picture.stride() });
        for &pass in &offscreen.passes {
            match pass {
                Pass::Outline { width, color } => outline::apply(team, picture, copy, width, color),
                Pass::Blur { blur, offset, mix } => {
                    let repeats_edges = offscreen.background.is_some();
                    Blurring { blur, offset, mix, repeats_edges }.apply(team, picture, copy);
                }
            }
        }
    }
}

/// Draws an offscreen's placements, in tiles that start at its own corner.
struct Tiles<'a> {
    drawing: &'a Drawing<'a>,
    bins: &'a Bins,
    stride: usize,
}

impl BandJob for Tiles<'_> {
    #[inline(always)]
    fn run<V: Lanes>(&self, row: usize, band: &mut [u32], memory: &mut WorkerMemory) {
        let &Drawing { list, offscreen, pictures } = self.drawing;
        let (all, area) = (list.offscreens.placements_of(offscreen), offscreen.area);
        for (column, left) in (0..self.stride).step_by(TILE_WIDTH).enumerate() {
            let indices = self.bins.placements(row, column, &mut memory.indices);
            memory.placements.clear();
            memory.placements.extend(indices.iter().map(|&index| all[index as usize]));
            let corner = [i32::from(area.left) + left as i32, i32::from(area.top) + (row * HEIGHT) as i32];
            let background = offscreen.background.unwrap_or(0);
            let WorkerMemory { tile, placements, backdrops, .. } = memory;
            tile.draw_with_groups::<V>(list, pictures, placements, corner, background, backdrops);
            tile.copy_to(band, self.stride, left);
        }
    }
}
