//! Arithmetic on one premultiplied `0xAARRGGBB` pixel.

use super::Blend;

/// The tint that changes nothing.
pub const WHITE: u32 = u32::MAX;

#[inline(always)]
fn zip(first: u32, second: u32, each: impl Fn(u32, u32) -> u32) -> u32 {
    let channel = |shift: u32| each(first >> shift & 255, second >> shift & 255) << shift;
    channel(0) | channel(8) | channel(16) | channel(24)
}

/// The one rounding rule: `channel * amount / 255`, with the fraction in fifteen bits. That is one instruction
/// on every kind of vector, and is never off by more than 0.51.
#[inline(always)]
pub fn product(channel: u32, amount: u32) -> u32 {
    (channel * (amount * 257 / 2) + (1 << 14)) >> 15
}

/// Multiplies channel by channel.
#[inline(always)]
pub fn times(pixel: u32, amounts: u32) -> u32 {
    zip(pixel, amounts, product)
}

/// Multiplies every channel by `amount / 255`.
#[inline(always)]
pub fn scale(pixel: u32, amount: u32) -> u32 {
    times(pixel, amount * 0x0101_0101)
}

/// Adds channel by channel, up to 255.
#[inline(always)]
pub fn add(first: u32, second: u32) -> u32 {
    zip(first, second, |a, b| (a + b).min(255))
}

/// Puts `front` on `back`.
#[inline(always)]
pub fn blend(blend: Blend, front: u32, back: u32) -> u32 {
    let clearness = |pixel: u32| !pixel >> 24;
    match blend {
        Blend::Normal => add(front, scale(back, clearness(front))),
        Blend::Add => add(front, back),
        Blend::Multiply => {
            add(times(back, add(front, clearness(front) * 0x0101_0101)), scale(front, clearness(back)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::product;

    #[test]
    fn products_are_near_and_keep_what_is_clear_or_whole() {
        for amount in 0..=255 {
            assert_eq!([product(amount, 0), product(0, amount)], [0, 0]);
            assert_eq!([product(amount, 255), product(255, amount)], [amount, amount]);
            for channel in 0..=255 {
                let exact = f64::from(channel * amount) / 255.0;
                assert!((f64::from(product(channel, amount)) - exact).abs() < 0.51, "{channel} {amount}");
            }
        }
    }
}
