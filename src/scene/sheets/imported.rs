//! The sheets that nobody declares: those of atlases and of animated images, and `lpc`.

use std::sync::Arc;

use super::sheet::{Cell, DELAY, End, Facing, Grid, LEAST_DELAY, Layout, Run, Sheet};
use crate::assets::{Atlas, Image, Playback, Slice, Tag};
use crate::math::Vec2;
use crate::source::Name;

/// The clip of all an animated image's frames.
const ALL: &str = "all";

impl Sheet {
    /// The frames, tags and slices of a GIF or an Aseprite file. Nothing for a plain still picture.
    pub(super) fn of_image(name: &str, image: &Image) -> Option<Self> {
        if image.frame_count() == 1 && image.tags().is_empty() && image.slices().is_empty() {
            return None;
        }
        let mut sheet = Self { name: name.into(), slices: image.slices().to_vec(), ..Self::default() };
        let delay = |frame: usize| Some(image.frames()[frame].delay);
        sheet.has_nine_slices = has_centre(image.slices());
        sheet.add_tags(image.tags(), &delay);
        if image.frame_count() > 1 {
            sheet.add_all(image.frame_count(), &delay);
            sheet.automatic = sheet.find(Name::exact(ALL)).filter(|_| image.tags().is_empty());
        }
        Some(sheet)
    }

    pub(super) fn of_atlas(name: &str, atlas: Atlas, image: Option<Arc<Image>>) -> Self {
        let mut sheet = Self { name: name.into(), image, slices: atlas.slices.clone(), ..Self::default() };
        let delay = |frame: usize| atlas.frames[frame].delay;
        sheet.has_nine_slices =
            has_centre(&atlas.slices) || atlas.frames.iter().any(|it| it.centre.is_some());
        sheet.has_pivots =
            atlas.frames.iter().any(|it| it.pivot.is_some_and(|pivot| pivot != Vec2::new(0.5, 0.5)));
        sheet.add_tags(&atlas.tags, &delay);
        sheet.add_all(atlas.frames.len(), &delay);
        // A whole name wins over another frame's name without its extension.
        let names = (0..).zip(&atlas.frames).map(|(number, frame)| (number, &*frame.name));
        let stems = names.clone().filter_map(|(number, name)| Some((number, name.rsplit_once('.')?.0)));
        for (number, name) in names.chain(stems) {
            sheet.cells.entry(Name::new(name)).or_insert(number);
        }
        sheet.layout = Layout::Atlas(Arc::new(atlas));
        sheet
    }

    /// The layout of the Liberated Pixel Cup's characters.
    pub fn lpc() -> Self {
        const FOUR: &[Facing] = &[Facing::UP, Facing::LEFT, Facing::DOWN, Facing::RIGHT];
        let clips = [
            ("walk", "walk", 8, 1..9, FOUR, End::Loop),
            ("stand", "walk", 8, 0..1, FOUR, End::Loop),
            ("idle", "walk", 8, 0..1, FOUR, End::Loop),
            ("spellcast", "spellcast", 0, 0..7, FOUR, End::Hold),
            ("thrust", "thrust", 4, 0..8, FOUR, End::Hold),
            ("slash", "slash", 12, 0..6, FOUR, End::Hold),
            ("shoot", "shoot", 16, 0..13, FOUR, End::Hold),
            ("hurt", "hurt", 20, 0..6, &[Facing::DOWN], End::Hold),
        ];
        let layout = Layout::Grid(Grid { frame: [64, 64], ..Grid::default() });
        let mut sheet = Self { name: "lpc".into(), layout, ..Self::default() };
        for (name, file, first_row, columns, facings, end) in clips {
            for (row, &facing) in (first_row..).zip(facings) {
                let cells: Vec<Cell> = columns.clone().map(|column| Cell::At { row, column }).collect();
                let run = Run { delays: vec![0.1; cells.len()], cells, end, ..Run::default() };
                if let Some(clip) = sheet.add(name, Some(facing), Arc::new(run)) {
                    clip.file = file.into();
                }
            }
        }
        sheet
    }

    /// A tag such as `walk_left` is a clip of that name, and the left facing of `walk` too.
    fn add_tags(&mut self, tags: &[Tag], delay: &dyn Fn(usize) -> Option<u32>) {
        for tag in tags {
            if self.clip(Name::new(&tag.name)).is_some_and(|clip| clip.facings == 0) {
                continue;
            }
            let run = Arc::new(run_of(tag, delay));
            if let Some((stem, facing)) = split_facing(&tag.name) {
                self.add(stem, Some(facing), run.clone());
            }
            self.add(&tag.name, None, run);
        }
    }

    fn add_all(&mut self, count: usize, delay: &dyn Fn(usize) -> Option<u32>) {
        self.add_tags(&[Tag { name: ALL.into(), frames: (0..count).collect(), ..Tag::default() }], delay);
    }
}

fn has_centre(slices: &[Slice]) -> bool {
    slices.iter().flat_map(|slice| &slice.keys).any(|key| key.centre.is_some())
}

fn run_of(tag: &Tag, delay: &dyn Fn(usize) -> Option<u32>) -> Run {
    let mut frames = tag.frames.clone();
    if matches!(tag.direction, Playback::Reverse | Playback::PingPongReverse) {
        frames.reverse();
    }
    let seconds = |&frame: &usize| delay(frame).map_or(DELAY, |ms| (f64::from(ms) / 1000.0).max(LEAST_DELAY));
    let turns_back = matches!(tag.direction, Playback::PingPong | Playback::PingPongReverse);
    Run {
        cells: frames.iter().map(|&frame| Cell::Number(frame as u32)).collect(),
        delays: frames.iter().map(seconds).collect(),
        end: if tag.hides {
            End::Hide
        } else if turns_back {
            End::PingPong
        } else {
            End::Loop
        },
        passes: tag.repeat,
        span: None,
    }
}

/// `walk` and left, from `walk_left`, `walk.left`, `walk left` or `WalkLeft`.
fn split_facing(name: &str) -> Option<(&str, Facing)> {
    const JOINTS: [char; 5] = ['_', '-', '.', ' ', '/'];
    // No facing is longer than this, however it is spelled.
    let starts = name.char_indices().skip(1).filter(|(at, _)| name.len() - at <= 12);
    let mut words = starts.filter(|&(at, letter)| letter.is_uppercase() || name[..at].ends_with(JOINTS));
    let found =
        words.find_map(|(at, _)| Some((name[..at].trim_end_matches(JOINTS), Facing::named(&name[at..])?)));
    found.filter(|(stem, _)| !stem.is_empty())
}
