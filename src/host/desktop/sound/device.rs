//! Finds the system's sound device, through miniaudio, which loads the system's library at run time.
//!
//! Its C functions are called directly, since their safe wrapper, `maudio`, does not compile for MinGW.

#![allow(unsafe_code, reason = "calls into miniaudio")]

use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;

use maudio_sys::ffi::{self, ma_backend, ma_device};

use super::output::Feed;
use crate::host::common::sound::RATE;
#[cfg(target_os = "linux")]
use crate::host::desktop::system::{Stream, silently};

/// Best first. Left to itself, the library would end on a device that plays to nowhere. One that
/// this system does not have fails at once; PipeWire answers as PulseAudio.
const BACKENDS: [ma_backend; 9] = [
    ffi::ma_backend_ma_backend_wasapi,
    ffi::ma_backend_ma_backend_dsound,
    ffi::ma_backend_ma_backend_winmm,
    ffi::ma_backend_ma_backend_coreaudio,
    ffi::ma_backend_ma_backend_pulseaudio,
    ffi::ma_backend_ma_backend_alsa,
    ffi::ma_backend_ma_backend_sndio,
    ffi::ma_backend_ma_backend_audio4,
    ffi::ma_backend_ma_backend_oss,
];

/// A device that plays until it is dropped.
pub struct Device {
    /// From a `Box`. The library's thread keeps this address.
    raw: *mut ma_device,
    /// That thread reads it too, so it must live as long as the device.
    _feed: Arc<Feed>,
}

/// The default device, playing from a feed.
pub fn open(feed: &Feed) -> Option<Device> {
    BACKENDS.into_iter().find_map(|backend| match backend {
        // It prints dozens of lines about the cards that it does not find.
        #[cfg(target_os = "linux")]
        ffi::ma_backend_ma_backend_alsa => silently(Stream::Error, || start(backend, feed.clone())),
        _ => start(backend, feed.clone()),
    })
}

fn start(backend: ma_backend, feed: Feed) -> Option<Device> {
    let feed = Arc::new(feed);
    // SAFETY: this only fills in a struct.
    let mut config = unsafe { ffi::ma_device_config_init(ffi::ma_device_type_ma_device_type_playback) };
    config.playback.format = ffi::ma_format_ma_format_f32;
    config.playback.channels = 2;
    config.sampleRate = RATE;
    config.dataCallback = Some(fill);
    config.pUserData = Arc::as_ptr(&feed).cast_mut().cast();

    let mut memory = Box::<ma_device>::new_uninit();
    // SAFETY: there is one backend, and room for a device. If this fails, nothing keeps either address.
    let result = unsafe { ffi::ma_device_init_ex(&backend, 1, ptr::null(), &config, memory.as_mut_ptr()) };
    if result != ffi::ma_result_MA_SUCCESS {
        return None;
    }
    let device = Device { raw: Box::into_raw(memory).cast(), _feed: feed };
    // SAFETY: the device has just been made.
    let result = unsafe { ffi::ma_device_start(device.raw) };
    (result == ffi::ma_result_MA_SUCCESS).then_some(device)
}

unsafe extern "C" fn fill(device: *mut ma_device, output: *mut c_void, _input: *const c_void, frames: u32) {
    // SAFETY: `start` gave the device its feed, and asked for two `f32` a frame.
    let (feed, output) = unsafe {
        let feed = &*(*device).pUserData.cast::<Feed>();
        (feed, std::slice::from_raw_parts_mut(output.cast::<[f32; 2]>(), frames as usize))
    };
    feed.fill(output);
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: closing waits for the library's thread, after which nothing else has the address.
        unsafe {
            ffi::ma_device_uninit(self.raw);
            drop(Box::from_raw(self.raw));
        }
    }
}
