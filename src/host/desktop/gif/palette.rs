//! Chooses the colours of one GIF frame.
//!
//! Up to 255 colours are kept exactly. More are split into groups, always the one that is furthest from
//! its mean. Game art is mostly flat colour, which a quantiser made for photographs shifts and dithers.

use std::ops::Range;

/// One index is kept for transparency.
const MOST: usize = 255;

/// A `0xRRGGBB` colour, and how many pixels have it.
type Tally = (u32, u32);

pub struct Palette {
    colors: Vec<u32>,
    /// Every colour that was given, sorted, with its index.
    indices: Vec<(u32, u8)>,
    recent: (u32, u8),
}

impl Palette {
    /// For some pixels, at least one.
    pub fn of(pixels: impl Iterator<Item = u32>) -> Self {
        let mut tallies = tally(pixels);
        let mut groups = vec![Group::of(&tallies, 0..tallies.len())];
        while groups.len() < MOST
            && let Some(worst) =
                groups.iter_mut().filter(|group| group.range.len() > 1).max_by_key(|group| group.error)
        {
            let other = worst.split(&mut tallies);
            groups.push(other);
        }
        let members = |(index, group): (usize, &Group)| {
            tallies[group.range.clone()].iter().map(move |&(color, _)| (color, index as u8))
        };
        let mut indices: Vec<(u32, u8)> = groups.iter().enumerate().flat_map(members).collect();
        indices.sort_unstable();
        Self { colors: groups.iter().map(|group| group.color).collect(), recent: indices[0], indices }
    }

    /// The index for one of the colours that were given.
    pub fn index(&mut self, color: u32) -> u8 {
        if self.recent.0 != color {
            self.recent = self.indices[self.indices.partition_point(|&(other, _)| other < color)];
        }
        self.recent.1
    }

    /// An index that no colour has.
    pub fn spare(&self) -> u8 {
        self.colors.len() as u8
    }

    pub fn into_rgb(self) -> Vec<u8> {
        self.colors.into_iter().chain([0]).flat_map(channels).collect()
    }
}

struct Group {
    range: Range<usize>,
    color: u32,
    /// The summed squares of the pixels' distances from their mean.
    error: u64,
    /// The channel along which they spread most, and their mean in it.
    cut: (usize, f64),
}

impl Group {
    fn of(tallies: &[Tally], range: Range<usize>) -> Self {
        let members = &tallies[range.clone()];
        let (mut count, mut sums, mut squares) = (0.0, [0.0; 3], [0.0; 3]);
        for &(color, pixels) in members {
            count += f64::from(pixels);
            for (channel, value) in channels(color).map(f64::from).into_iter().enumerate() {
                sums[channel] += value * f64::from(pixels);
                squares[channel] += value * value * f64::from(pixels);
            }
        }
        let mean = sums.map(|sum| sum / count);
        let spread = [0, 1, 2].map(|channel| squares[channel] - sums[channel] * mean[channel]);
        let widest = (0..3).max_by(|&a, &b| spread[a].total_cmp(&spread[b])).unwrap_or(0);
        // A flat area keeps its exact colour, or it would show where it was drawn again.
        let flat = members.iter().find(|&&(_, pixels)| f64::from(pixels) * 3.0 >= count);
        let blend = mean.iter().fold(0, |color, value| color << 8 | value.round() as u32);
        let error = spread.iter().sum::<f64>() as u64;
        Self { range, color: flat.map_or(blend, |&(color, _)| color), error, cut: (widest, mean[widest]) }
    }

    /// Keeps the colours below the mean, and gives the others.
    fn split(&mut self, tallies: &mut [Tally]) -> Self {
        let (Range { start, end }, (channel, mean)) = (self.range.clone(), self.cut);
        let mut middle = start;
        for at in start..end {
            if f64::from(channels(tallies[at].0)[channel]) < mean {
                tallies.swap(at, middle);
                middle += 1;
            }
        }
        let middle = middle.clamp(start + 1, end - 1);
        *self = Self::of(tallies, start..middle);
        Self::of(tallies, middle..end)
    }
}

fn tally(pixels: impl Iterator<Item = u32>) -> Vec<Tally> {
    let mut runs: Vec<Tally> = Vec::new();
    for pixel in pixels {
        match runs.last_mut() {
            Some((color, length)) if *color == pixel => *length += 1,
            _ => runs.push((pixel, 1)),
        }
    }
    runs.sort_unstable();
    runs.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|run| run.1).sum())).collect()
}

fn channels(color: u32) -> [u8; 3] {
    let [_, red, green, blue] = color.to_be_bytes();
    [red, green, blue]
}
