//! The markers of lighting, as a draw list holds them. `reference/lights.rs` has their rules.

use super::item::combine;

/// A picture of light is `Begin`, its contents, `End`. It lies within its bounds, and reads no other pixels.
#[derive(Clone, Copy, Debug)]
pub enum Lighting {
    /// Begins a picture of light, filled with a colour.
    Begin { ambient: u32 },
    /// Adds a light. `centre` is half a pixel up and left of its middle, and `falloff` is 1 / radius².
    Light { centre: [f32; 2], falloff: f32, color: u32 },
    /// Multiplies what lies behind by that picture.
    End,
}

impl Lighting {
    pub fn fingerprint(self) -> u64 {
        match self {
            Self::Begin { ambient } => combine(ambient.into(), 5),
            Self::End => 6,
            Self::Light { centre: [x, y], falloff, color } => combine(
                combine(x.to_bits().into(), y.to_bits().into()),
                combine(falloff.to_bits().into(), color.into()),
            ),
        }
    }
}
