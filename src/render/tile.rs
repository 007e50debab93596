//! Draws one tile in two passes: from the front, to find what shows, then from the back, to blend just that.

use std::ops::Range;

use super::item::{Bounds, Place};
use super::lanes::{Lanes, Row, WIDTH};
use super::pixel::WHITE;
use super::shaders::speck::{SPECK, Speck, is_speck};
use super::shaders::veil::Veil;
use super::shaders::{Shader, Subject, Task};
use super::strip::{Blender, HEIGHT, Keeper, Strip, columns, rows, window};
use super::{Blend, DrawList};

const STRIPS: usize = 16;

/// With [`HEIGHT`], this makes a tile half of a small first-level cache.
pub const TILE_WIDTH: usize = STRIPS * WIDTH;

/// The first pass stops when it has filled either store. Items further back are then drawn as they come.
const MOST_VISITS: usize = 1024;
const MOST_KEPT: usize = 8192;

/// So many items ahead are asked for from memory. The processor drops requests beyond a few at a time.
pub const FETCHED: usize = 8;

/// So many specks, or veils, are worked out before they are drawn, so that none waits for the one before.
const BATCH: usize = 16;

/// One thread's working memory. It never grows.
pub struct Tile {
    strips: Box<[Strip; STRIPS]>,
    cover: Cover,
    visits: Box<[Visit]>,
    specks: Box<[Speck; BATCH]>,
}

/// What the items in front hide.
struct Cover {
    hidden: [Row; STRIPS],
    hides_some: bool,
    /// For each strip, the rows that are not wholly hidden; then padding.
    open: [u32; STRIPS + WIDTH],
    /// A bit for each strip that has such rows.
    open_strips: u32,
    /// The pixels of items that had to be shaded to learn what they hide.
    kept: Box<[Row]>,
    kept_count: usize,
}

/// The part of an item that shows.
#[derive(Clone, Copy, Default)]
struct Visit {
    place: u32,
    /// A bit for each strip in which it shows.
    strips: u32,
    /// Where its pixels start in [`Cover::kept`], if they are there.
    kept: Option<u16>,
    rows: [u32; STRIPS],
}

impl Default for Tile {
    fn default() -> Self {
        let kept = vec![Row::default(); MOST_KEPT].into();
        Self {
            strips: Box::default(),
            cover: Cover {
                hidden: Default::default(),
                hides_some: false,
                open: Default::default(),
                open_strips: 0,
                kept,
                kept_count: 0,
            },
            visits: vec![Visit::default(); MOST_VISITS].into(),
            specks: Box::default(),
        }
    }
}

impl Tile {
    /// Draws some places of a list into the tile whose top left is at this pixel.
    #[inline(always)]
    pub fn draw<V: Lanes>(&mut self, list: &DrawList, places: &[Place], left: i32, top: i32) {
        let subject =
            move |place: &Place| Subject { list, item: list.item(place), bounds: place.bounds, left, top };
        let fetch = move |at: usize| places.get(at).map(|place| V::prefetch(list.item(place)));
        self.cover.clear::<V>(list, left, top);
        let mut behind = places;
        while let [rest @ .., place] = behind
            && (is_speck(place.bounds) || list.item(place).is_veil())
        {
            behind = rest;
        }
        let (foremost, mut count) = (behind.len(), 0);
        while let [rest @ .., place] = behind
            && count < MOST_VISITS - 1
            && self.cover.kept_count + STRIPS * HEIGHT <= MOST_KEPT
        {
            behind = rest;
            fetch(rest.len().wrapping_sub(FETCHED));
            if self.cover.survey::<V>(subject(place), &mut self.visits[count], true) {
                self.visits[count].place = rest.len() as u32;
                count += 1;
                if self.cover.open_strips == 0 {
                    behind = &[];
                }
            }
        }
        for (strip, _) in self.strips.iter_mut().zip(self.cover.open).filter(|(_, open)| *open != 0) {
            strip.0.fill(V::splat(list.background).row(0));
        }
        V::apart(
            #[inline(always)]
            || {
                for (at, place) in behind.iter().enumerate() {
                    fetch(at + FETCHED);
                    if self.cover.survey::<V>(subject(place), &mut self.visits[count], false) {
                        self.paint::<V>(subject(place), count);
                    }
                }
            },
        );
        for visit in (0..count).rev() {
            self.paint::<V>(subject(&places[self.visits[visit].place as usize]), visit);
        }
        if foremost < places.len() {
            V::apart(
                #[inline(always)]
                || self.paint_whole::<V>(list, &places[foremost..], left, top),
            );
        }
    }

    /// Paints specks and veils that have had no survey.
    #[inline(always)]
    fn paint_whole<V: Lanes>(&mut self, list: &DrawList, mut places: &[Place], left: i32, top: i32) {
        let subject =
            move |place: &Place| Subject { list, item: list.item(place), bounds: place.bounds, left, top };
        let mut veils = [Veil::default(); BATCH];
        while !places.is_empty() {
            let (batch, mut count) = (places, 0);
            while let [place, rest @ ..] = places
                && count < BATCH
                && is_speck(place.bounds)
            {
                rest.get(FETCHED).inspect(|place| V::prefetch(list.item(place)));
                self.specks[count].shade::<V>(subject(place));
                (places, count) = (rest, count + 1);
            }
            for (speck, place) in self.specks[..count].iter().zip(batch) {
                let touched = strips(place.bounds, left);
                let x = strip_left(left, touched.start);
                speck.draw::<V>(subject(place), &mut self.strips[touched], x);
            }
            let mut count = 0;
            while let [place, rest @ ..] = places
                && count < BATCH
                && !is_speck(place.bounds)
            {
                veils[count] = Veil::new(subject(place), strips(place.bounds, left));
                (places, count) = (rest, count + 1);
            }
            if count > 0 {
                V::apart(
                    #[inline(always)]
                    || {
                        for veil in &veils[..count] {
                            veil.draw::<V>(&mut self.strips[..]);
                        }
                    },
                );
            }
        }
    }

    #[inline(always)]
    fn paint<V: Lanes>(&mut self, subject: Subject, visit: usize) {
        let visit = &self.visits[visit];
        let Some(kept) = visit.kept else {
            return subject.run::<V>(Painter { strips: &mut self.strips, subject, visit });
        };
        let mut kept = usize::from(kept);
        for index in Ones(visit.strips) {
            let (strip, rows, columns) = (&mut self.strips[index], visit.rows[index], V::splat(u32::MAX));
            Keeper::replay(
                &self.cover.kept[kept..],
                Blender { strip, rows, columns, tint: WHITE, blend: Blend::Normal },
            );
            kept += Keeper::<V>::room(rows);
        }
    }

    /// Copies the tile to its place in a band of the frame.
    #[inline(always)]
    pub fn copy_to(&self, band: &mut [u32], width: usize, left: usize) {
        for (y, line) in band.chunks_exact_mut(width).enumerate().take(HEIGHT) {
            let (whole, rest) = line[left..width.min(left + TILE_WIDTH)].as_chunks_mut::<WIDTH>();
            for (eight, strip) in whole.iter_mut().zip(self.strips.iter()) {
                *eight = strip.0[y];
            }
            if !rest.is_empty() {
                rest.copy_from_slice(&self.strips[whole.len()].0[y][..rest.len()]);
            }
        }
    }
}

impl Cover {
    /// Hides only what is outside the frame.
    #[inline(always)]
    fn clear<V: Lanes>(&mut self, list: &DrawList, left: i32, top: i32) {
        let frame = Bounds { left: 0, top: 0, right: list.width() as u16, bottom: list.height() as u16 };
        self.open_strips = 0;
        for index in 0..STRIPS {
            let inside = columns::<V>(frame, strip_left(left, index)) & V::splat(rows(frame, top));
            self.hidden[index] = V::splat(u32::MAX).without(inside).row(0);
            self.open[index] = inside.any();
            self.open_strips |= u32::from(self.open[index] != 0) << index;
        }
        (self.hides_some, self.kept_count) = (false, 0);
    }

    /// Finds what shows of an item, and whether anything does. If it `is_next`, it then hides others.
    #[inline(always)]
    fn survey<V: Lanes>(&mut self, subject: Subject, visit: &mut Visit, is_next: bool) -> bool {
        let (strips, rows) = (strips(subject.bounds, subject.left), rows(subject.bounds, subject.top));

        if self.hides_some && strips.len() <= WIDTH {
            let is_touched = V::counting(0).below(V::splat(strips.len() as u32));
            if (V::columns(window(&self.open, strips.start)) & is_touched).any() & rows == 0 {
                return false;
            }
        }
        if subject.bounds.right - subject.bounds.left <= WIDTH as u16 && rows.count_ones() as usize <= SPECK {
            let (first, last) = (strips.start % STRIPS, (strips.end - 1) % STRIPS);
            (visit.rows[first], visit.rows[last]) = (rows, rows);
            (visit.strips, visit.kept) = (1 << first | 1 << last, None);
            return true;
        }
        let hides = is_next && subject.item.hides();
        subject.run::<V>(Surveyor { cover: self, subject, visit, strips, rows, hides });
        visit.strips != 0
    }
}

struct Surveyor<'a> {
    cover: &'a mut Cover,
    subject: Subject<'a>,
    visit: &'a mut Visit,
    strips: Range<usize>,
    rows: u32,
    hides: bool,
}

impl<V: Lanes> Task<V> for Surveyor<'_> {
    #[inline(always)]
    fn run<S: Shader<V>>(self, shader: S) {
        let Self { cover, subject, visit, .. } = self;
        let hides = self.hides && shader.can_hide();
        let probes = hides && shader.must_probe();
        cover.hides_some |= hides;
        visit.kept = probes.then_some(cover.kept_count as u16);
        let (mut shown, mut closed) = (0, 0);
        let mut strips = self.strips;
        if let Some(extent) = shader.extent() {
            let within = |x: i32| (x - subject.left).max(0) as usize;
            strips = strips.start.max(within(extent.start) / WIDTH)
                ..strips.end.min(within(extent.end).div_ceil(WIDTH));
        }
        for index in strips {
            let x = strip_left(subject.left, index);
            let (columns, hidden) = (columns::<V>(subject.bounds, x), V::columns(&cover.hidden[index]));
            let inside = columns & V::splat(self.rows);
            let rows = (shader.reach(x) & inside).without(hidden).any();
            visit.rows[index] = rows;
            shown |= u32::from(rows != 0) << index;
            if !hides || probes && rows == 0 {
                continue;
            }
            let mut opaque = shader.solid(x) & inside;
            if probes {
                let store = &mut cover.kept[cover.kept_count..];
                shader.shade(
                    x,
                    Keeper { store, rows, columns, tint: subject.tint::<V, S>(), opaque: &mut opaque },
                );
                cover.kept_count += Keeper::<V>::room(rows);
            }
            cover.hidden[index] = (hidden | opaque).row(0);
            cover.open[index] = V::splat(u32::MAX).without(hidden | opaque).any();
            closed |= u32::from(cover.open[index] == 0) << index;
        }
        (visit.strips, cover.open_strips) = (shown, cover.open_strips & !closed);
    }
}

struct Painter<'a> {
    strips: &'a mut [Strip; STRIPS],
    subject: Subject<'a>,
    visit: &'a Visit,
}

impl<V: Lanes> Task<V> for Painter<'_> {
    #[inline(always)]
    fn run<S: Shader<V>>(self, shader: S) {
        let (tint, blend) = (self.subject.tint::<V, S>(), self.subject.item.blend());
        for index in Ones(self.visit.strips) {
            let x = strip_left(self.subject.left, index);
            let (strip, rows) = (&mut self.strips[index], self.visit.rows[index]);
            shader.shade(
                x,
                Blender { strip, rows, columns: columns::<V>(self.subject.bounds, x), tint, blend },
            );
        }
    }
}

#[inline(always)]
fn strip_left(tile_left: i32, index: usize) -> i32 {
    tile_left + (index * WIDTH) as i32
}

/// The strips of a tile that some bounds touch.
#[inline(always)]
fn strips(bounds: Bounds, tile_left: i32) -> Range<usize> {
    let first = usize::from(bounds.left).saturating_sub(tile_left as usize);
    let last = (usize::from(bounds.right) - 1 - tile_left as usize).min(TILE_WIDTH - 1);
    first / WIDTH..last / WIDTH + 1
}

/// The strips in a set, from the left.
struct Ones(u32);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let index = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % STRIPS);
        self.0 &= self.0.wrapping_sub(1);
        index
    }
}
