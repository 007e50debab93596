//! Writes frames as an animated GIF that keeps their timing and holds only what changes.

mod palette;

use std::borrow::Cow;
use std::io::{self, Write};

use gif::{DisposalMethod, Encoder, EncodingError, Repeat};

use palette::Palette;

/// The most frames a second. Browsers slow down a GIF that has more.
pub const FASTEST: u32 = 50;

/// A GIF has no partial transparency, so pixels are taken as they look over black.
const COLOR: u32 = 0x00ff_ffff;

pub struct Gif<W: Write> {
    encoder: Encoder<W>,
    width: usize,
    /// The pixels of the last frame, as they were given.
    last: Vec<u32>,
    /// That frame, which is written once it is known how long it stays, and when it began in hundredths.
    pending: Option<(gif::Frame<'static>, u64)>,
}

impl<W: Write> Gif<W> {
    pub fn new(out: W, width: u16, height: u16) -> io::Result<Self> {
        let mut encoder = Encoder::new(out, width, height, &[]).map_err(plain)?;
        encoder.set_repeat(Repeat::Infinite).map_err(plain)?;
        Ok(Self { encoder, width: width.into(), last: Vec::new(), pending: None })
    }

    /// Adds the premultiplied `0xAARRGGBB` rows that show from this many seconds on.
    pub fn add(&mut self, pixels: &[u32], seconds: f64) -> io::Result<()> {
        if let Some(frame) = self.changes(pixels) {
            self.write_pending(seconds)?;
            self.pending = Some((frame, hundredths(seconds)));
            pixels.clone_into(&mut self.last);
        }
        Ok(())
    }

    /// Ends the last frame at this many seconds.
    pub fn finish(mut self, seconds: f64) -> io::Result<W> {
        self.write_pending(seconds)?;
        let mut out = self.encoder.into_inner().map_err(plain)?;
        out.flush()?;
        Ok(out)
    }

    /// Times are rounded, not lengths, so that no error builds up.
    fn write_pending(&mut self, until: f64) -> io::Result<()> {
        let Some((mut frame, began)) = self.pending.take() else { return Ok(()) };
        let mut left = hundredths(until).saturating_sub(began).max(u64::from(100 / FASTEST));
        while left > 0 {
            frame.delay = left.try_into().unwrap_or(u16::MAX / 2);
            self.encoder.write_frame(&frame).map_err(plain)?;
            left -= u64::from(frame.delay);
        }
        Ok(())
    }

    /// The box round the pixels that differ from the last frame's, with the others in it transparent.
    /// Each frame has its own palette, and since what stands still is never written again, it cannot flicker.
    fn changes(&self, pixels: &[u32]) -> Option<gif::Frame<'static>> {
        let changed = |at: usize| self.last.get(at).is_none_or(|&old| old != pixels[at]);
        let (mut left, mut right, mut top, mut bottom) = (usize::MAX, 0, usize::MAX, 0);
        for y in 0..pixels.len() / self.width {
            let mut columns = (0..self.width).filter(|x| changed(y * self.width + x));
            if let Some(first) = columns.next() {
                (left, right) = (left.min(first), right.max(columns.next_back().unwrap_or(first)));
                (top, bottom) = (top.min(y), y);
            }
        }
        let (width, height) = (right.checked_sub(left)? + 1, bottom - top + 1);
        let places = || (top..=bottom).flat_map(|y| y * self.width + left..=y * self.width + right);
        let mut palette = Palette::of(places().filter(|&at| changed(at)).map(|at| pixels[at] & COLOR));
        let clear = palette.spare();
        let indices = places().map(|at| if changed(at) { palette.index(pixels[at] & COLOR) } else { clear });
        Some(gif::Frame {
            left: left as u16,
            top: top as u16,
            width: width as u16,
            height: height as u16,
            dispose: DisposalMethod::Keep,
            transparent: (!self.last.is_empty()).then_some(clear),
            buffer: Cow::Owned(indices.collect()),
            palette: Some(palette.into_rgb()),
            ..gif::Frame::default()
        })
    }
}

/// Whether a file is laid out just as [`Gif`] does it. Other programs differ in their header or in their frames.
pub fn is_our_gif(bytes: &[u8]) -> bool {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let Ok(mut decoder) = options.read_info(bytes) else { return false };
    let size = (decoder.width(), decoder.height());
    let Ok(empty) = Gif::new(Vec::new(), size.0, size.1) else { return false };
    /// How the block with a frame's delay begins.
    const FRAME: [u8; 2] = [0x21, 0xf9];
    if !bytes.strip_prefix(&empty.encoder.get_ref()[..]).is_some_and(|rest| rest.starts_with(&FRAME)) {
        return false;
    }
    let mut is_first = true;
    loop {
        let frame = match decoder.read_next_frame() {
            Ok(Some(frame)) => frame,
            Ok(None) => return !is_first,
            Err(_) => return false,
        };
        let is_whole = (frame.width, frame.height) == size && frame.transparent.is_none();
        let fits = is_whole || !is_first && frame.transparent.is_some();
        if !fits || frame.palette.is_none() || frame.dispose != DisposalMethod::Keep || frame.delay < 2 {
            return false;
        }
        is_first = false;
    }
}

fn hundredths(seconds: f64) -> u64 {
    (seconds * 100.0).round() as u64
}

fn plain(error: EncodingError) -> io::Error {
    match error {
        EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}

#[cfg(test)]
mod tests {
    use image::AnimationDecoder;
    use image::codecs::gif::GifDecoder;
    use proptest::prelude::*;

    use super::*;

    /// What a viewer shows of these frames, `rate` a second: each picture and its milliseconds.
    fn played(frames: &[Vec<u32>], width: u16, rate: f64) -> Vec<(Vec<u32>, u32)> {
        let mut gif = Gif::new(Vec::new(), width, (frames[0].len() / usize::from(width)) as u16).unwrap();
        for (number, frame) in frames.iter().enumerate() {
            gif.add(frame, number as f64 / rate).unwrap();
        }
        let bytes = gif.finish(frames.len() as f64 / rate).unwrap();
        let decoded = GifDecoder::new(io::Cursor::new(bytes)).unwrap().into_frames().map(Result::unwrap);
        let pixel = |pixel: &image::Rgba<u8>| u32::from_be_bytes(pixel.0).rotate_right(8);
        decoded
            .map(|frame| (frame.buffer().pixels().map(pixel).collect(), frame.delay().numer_denom_ms().0))
            .collect()
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn few_colours_come_back_exactly_and_on_time(
            edits in prop::collection::vec(prop::collection::vec((0..35usize, any::<u32>()), 0..4), 1..40),
        ) {
            let mut picture = vec![0xff00_0000; 35];
            let mut frames: Vec<Vec<u32>> = Vec::new();
            for edit in edits {
                edit.into_iter().for_each(|(at, color)| picture[at] = color | 0xff00_0000);
                frames.push(picture.clone());
            }
            let (pictures, lengths): (Vec<_>, Vec<_>) = played(&frames, 7, 30.0).into_iter().unzip();
            prop_assert!(lengths.iter().sum::<u32>().abs_diff(frames.len() as u32 * 1000 / 30) <= 5);
            frames.dedup();
            prop_assert_eq!(pictures, frames);
        }
    }

    #[test]
    fn many_colours_come_back_close_and_the_background_exactly() {
        let color =
            |at: u32| if at < 4096 { (at % 64 * 4) << 16 | (at / 64 * 4) << 8 | 90 } else { 0x7f_7f5a };
        let picture: Vec<u32> = (0..8192).map(|at| color(at) | 0xff00_0000).collect();
        let shown = played(std::slice::from_ref(&picture), 64, 1.0).remove(0).0;
        let errors =
            picture.iter().zip(&shown).flat_map(|(a, b)| a.to_be_bytes().into_iter().zip(b.to_be_bytes()));
        assert!(errors.map(|(a, b)| a.abs_diff(b)).max() <= Some(16));
        assert_eq!(shown[4096..], picture[4096..]);
    }

    #[test]
    fn a_picture_may_stay_longer_than_one_delay_can_say() {
        let shown = played(&[vec![0xff00_0000]], 1, 0.001);
        assert_eq!(shown.iter().map(|(_, length)| length).sum::<u32>(), 1_000_000);
    }
}
