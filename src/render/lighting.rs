//! The markers of lighting, as a draw list holds them. `reference/lights.rs` has their rules.

use super::item::combine;

/// A picture of light is `Begin`, its contents, `End`. The contents are lights, or any items.
#[derive(Clone, Copy, Debug)]
pub enum Lighting {
    /// Begins a picture of light, filled with a colour.
    Begin {
        ambient: u32,
    },
    Light(PackedLight),
    /// Multiplies what lies behind by that picture, within the marker's bounds.
    End,
}

/// A round light. Its *nearness* is [`Self::PEAK`] in the middle and 0 at its radius, and the square of that is how
/// much of its colour a pixel gets.
#[derive(Clone, Copy, Debug)]
pub struct PackedLight {
    /// Half a pixel up and left of its middle.
    pub centre: [f32; 2],
    /// The nearness that is lost for each square pixel of distance.
    pub falloff: f32,
    pub color: u32,
    /// Where in the list's edges those of the polygon that covers its shadows begin and end.
    pub shadow: [u32; 2],
    pub shadow_fingerprint: u64,
}

impl PackedLight {
    /// Its square rounds down to 255.
    pub const PEAK: f32 = 15.99;

    pub fn shadow_edges(&self) -> std::ops::Range<usize> {
        self.shadow[0] as usize..self.shadow[1] as usize
    }
}

impl Lighting {
    pub fn fingerprint(self) -> u64 {
        match self {
            Self::Begin { ambient } => combine(ambient.into(), 5),
            Self::End => 6,
            Self::Light(PackedLight { centre: [x, y], falloff, color, shadow_fingerprint, .. }) => {
                let place = combine(x.to_bits().into(), y.to_bits().into());
                combine(combine(place, combine(falloff.to_bits().into(), color.into())), shadow_fingerprint)
            }
        }
    }
}
