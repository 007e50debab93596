//! The limits on pictures, checked before their pixels are allocated.

use super::AssetError;

/// The longest side that a picture may have, in pixels.
pub const SIDE_LIMIT: u32 = 16_384;
/// The bytes of pixels that all of a game's pictures may take.
pub const PIXEL_LIMIT: usize = crate::math::limit(1 << 30);
const FRAME_LIMIT: usize = 65_536;

/// Refuses `frames` pictures of this size if they pass a limit or take more than `memory_limit` bytes.
pub(super) fn check_size(
    width: u32,
    height: u32,
    frames: usize,
    memory_limit: usize,
) -> Result<(), AssetError> {
    if width > SIDE_LIMIT || height > SIDE_LIMIT {
        return Err(AssetError::new(
            format!("this image is {width} × {height} px, and the limit is 16,384 px a side"),
            "scale it down, or cut it into several images",
        ));
    }
    if frames > FRAME_LIMIT {
        return Err(AssetError::new(
            format!("this image has {frames} frames, and the limit is 65,536"),
            "split the animation over several files",
        ));
    }
    check_bytes(u64::from(width) * u64::from(height) * 4 * frames as u64, memory_limit)
}

pub(super) fn check_bytes(needed: u64, memory_limit: usize) -> Result<(), AssetError> {
    if needed <= memory_limit as u64 {
        return Ok(());
    }
    Err(AssetError::new(
        format!(
            "this image needs {} MiB, and only {} MiB is left of the limit of 1 GiB of pixels in all",
            needed.div_ceil(1 << 20),
            memory_limit >> 20
        ),
        "use smaller images, or fewer images or frames",
    ))
}
