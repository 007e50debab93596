//! The effects that read neighbouring pixels: as a caller asks for them, and packed as whole numbers.
//!
//! `reference/effects.rs` has their rules, and `offscreen/` their kernels.

use smallvec::SmallVec;

use super::item::combine;
use crate::assets::premultiply;
use crate::math::{Color, Vec2};

/// The most, in pixels of the frame, that a blur may reach, an outline be wide, and a shadow lie away. More counts as
/// that. The first keeps the sums of a [`BoxBlur`] within 16 bits.
const MOST_RADIUS: f64 = 378.0;
const MOST_WIDTH: f64 = 128.0;
const MOST_OFFSET: f64 = 1024.0;
const MOST_STRENGTH: f64 = 8.0;

/// What is done to a group's picture, in this order. Lengths are in pixels of the frame. The default does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effects {
    pub outline: Option<Outline>,
    pub glow: Option<Glow>,
    pub shadow: Option<Shadow>,
    /// How far each pixel is spread.
    pub blur: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outline {
    pub width: f64,
    pub color: Color,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glow {
    pub radius: f64,
    /// At 1, the glow is as strong as the picture beside a straight edge.
    pub strength: f64,
    /// None takes the picture's own colours.
    pub color: Option<Color>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shadow {
    pub offset: Vec2,
    /// That of its blur.
    pub radius: f64,
    pub color: Color,
}

/// One effect, packed. Colours are premultiplied.
#[derive(Clone, Copy, Debug)]
pub(super) enum Pass {
    /// The width is in 256ths of a pixel.
    Outline { width: u32, color: u32 },
    /// Makes a blurred copy of the picture, moved by `offset`, and does something with it.
    Blur { blur: BoxBlur, offset: [i32; 2], mix: Mix },
}

pub(super) type Passes = SmallVec<[Pass; 4]>;

/// What is done with a blurred copy.
#[derive(Clone, Copy, Debug)]
pub(super) enum Mix {
    Replace,
    /// It goes behind the picture: a glow or a shadow.
    Behind(Halo),
    /// It is a copy of the bright parts alone, and lightens the picture.
    Bloom(Halo),
}

/// How a blurred copy is coloured.
#[derive(Clone, Copy, Debug)]
pub(super) struct Halo {
    /// It is multiplied by so many 255ths.
    pub gain: u32,
    /// If there is one, only the copy's alpha counts.
    pub color: Option<u32>,
}

/// A weighted mean of the pixels in a line. Taken three times across and three times down, it is within a few
/// hundredths of a Gaussian blur, and a running sum makes its cost the same at any radius.
///
/// The box holds the pixel and `inner` more on each side. One more at each end counts for less, so that a radius
/// can grow without jumps.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoxBlur {
    pub inner: usize,
    pub inner_weight: u16,
    pub end_weight: u16,
}

impl BoxBlur {
    pub const REPEATS: usize = 3;

    pub fn new(radius: f64) -> Self {
        let half = limited(radius, MOST_RADIUS) / Self::REPEATS as f64;
        let inner = (half.ceil() as usize).saturating_sub(1);
        let inner_weight = 256 / (2 * inner as u16 + 3);
        let end_weight = ((half - inner as f64) * f64::from(inner_weight) + 0.5) as u16;
        Self { inner, inner_weight, end_weight }
    }

    /// How far a pixel is spread by all the repeats.
    pub fn reach(self) -> usize {
        Self::REPEATS * (self.inner + 1)
    }

    /// A mean is `(sum + half) * reciprocal >> 16`. The weights add up to at most 256, and so that is exact for a
    /// flat colour.
    pub fn half_and_reciprocal(self) -> [u16; 2] {
        let total =
            u32::from(self.inner_weight) * (2 * self.inner as u32 + 1) + 2 * u32::from(self.end_weight);
        [(total / 2) as u16, ((65_536 + total / 2) / total) as u16]
    }

    fn changes_nothing(self) -> bool {
        self.inner == 0 && self.end_weight == 0
    }
}

/// The disc of an outline holds the pixels whose squared distance is at most this. That is a quarter of a pixel more
/// than its width, which rounds small discs and leaves a width of 1 without its corners, as pixel art has it.
pub(super) fn squared_radius(width: usize) -> usize {
    width * width + width / 2
}

/// From 0 to `most`; 0 for NaN.
fn limited(number: f64, most: f64) -> f64 {
    if number > 0.0 { number.min(most) } else { 0.0 }
}

impl Effects {
    /// The furthest that they spread a picture in any direction.
    pub fn reach(&self) -> f64 {
        reach(&self.passes(Mix::Behind)).into_iter().fold(0, i32::max).into()
    }

    /// The passes that change anything. `glow_mix` says how a glow joins the picture.
    pub(super) fn passes(&self, glow_mix: fn(Halo) -> Mix) -> Passes {
        let mut passes = Passes::new();
        if let Some(Outline { width, color }) = self.outline {
            let width = (limited(width, MOST_WIDTH) * 256.0 + 0.5) as u32;
            passes.extend(
                (width > 0 && color.a > 0).then(|| Pass::Outline { width, color: premultiply(color) }),
            );
        }
        if let Some(Glow { radius, strength, color }) = self.glow {
            // A blur leaves half of a picture at its edge.
            let gain = (limited(strength, MOST_STRENGTH) * 2.0 * 255.0 + 0.5) as u32;
            let (blur, mix) = (BoxBlur::new(radius), glow_mix(Halo { gain, color: color.map(premultiply) }));
            passes.extend((gain > 0 && !blur.changes_nothing()).then_some(Pass::Blur {
                blur,
                offset: [0; 2],
                mix,
            }));
        }
        if let Some(Shadow { offset, radius, color }) = self.shadow.filter(|shadow| shadow.color.a > 0) {
            let offset =
                [offset.x, offset.y].map(|part| part.clamp(-MOST_OFFSET, MOST_OFFSET).round() as i32);
            let mix = Mix::Behind(Halo { gain: 255, color: Some(premultiply(color)) });
            passes.push(Pass::Blur { blur: BoxBlur::new(radius), offset, mix });
        }
        let blur = BoxBlur::new(self.blur);
        passes.extend((!blur.changes_nothing()).then_some(Pass::Blur {
            blur,
            offset: [0; 2],
            mix: Mix::Replace,
        }));
        passes
    }
}

/// How far some passes spread a picture: to the left, up, to the right and down.
pub(super) fn reach(passes: &[Pass]) -> [i32; 4] {
    passes.iter().fold([0; 4], |sum, pass| {
        let (radius, [x, y]) = match *pass {
            Pass::Outline { width, .. } => (width.div_ceil(256) as i32, [0; 2]),
            Pass::Blur { blur, offset, .. } => (blur.reach() as i32, offset),
        };
        let own = [radius - x, radius - y, radius + x, radius + y];
        std::array::from_fn(|side| sum[side] + own[side].max(0))
    })
}

impl Pass {
    /// It must cover every field, or an old picture could be taken for a new one.
    pub fn fingerprint(self) -> u64 {
        let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let halo = |Halo { gain, color }, kind| {
            combine(pair(gain, color.unwrap_or(0)), pair(kind, color.is_some().into()))
        };
        match self {
            Self::Outline { width, color } => combine(pair(width, color), 0),
            Self::Blur { blur, offset: [x, y], mix } => {
                let mix = match mix {
                    Mix::Replace => 0,
                    Mix::Behind(own) => halo(own, 1),
                    Mix::Bloom(own) => halo(own, 2),
                };
                combine(
                    combine(pair(blur.inner as u32, blur.end_weight.into()), pair(x as u32, y as u32)),
                    mix,
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{BoxBlur, MOST_RADIUS};

    #[test]
    fn a_blur_of_any_radius_keeps_a_flat_colour_and_its_sums_fit_16_bits() {
        for tenths in 0..MOST_RADIUS as u32 * 10 + 20 {
            let blur = BoxBlur::new(f64::from(tenths) / 10.0);
            let total =
                u32::from(blur.inner_weight) * (2 * blur.inner as u32 + 1) + 2 * u32::from(blur.end_weight);
            let [half, reciprocal] = blur.half_and_reciprocal().map(u32::from);
            assert!(255 * total + half < 1 << 16, "{blur:?}");
            assert!((0..=255).all(|level| ((level * total + half) * reciprocal) >> 16 == level), "{blur:?}");
        }
    }
}
