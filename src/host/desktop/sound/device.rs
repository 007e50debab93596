//! Finds the system's sound device, through miniaudio, which loads the system's library at run time.

use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use super::output::Feed;
use crate::host::common::sound::RATE;
#[cfg(target_os = "linux")]
use crate::host::desktop::system::{Stream, silently};

/// Best first. Left to itself, the library would end on a device that plays to nowhere. One that
/// this system does not have fails at once; PipeWire answers as PulseAudio.
const BACKENDS: [Backend; 9] = [
    Backend::Wasapi,
    Backend::DSound,
    Backend::WinMm,
    Backend::CoreAudio,
    Backend::PulseAudio,
    Backend::Alsa,
    Backend::Sndio,
    Backend::Audio4,
    Backend::Oss,
];

/// The default device, playing from a feed until it is dropped.
pub fn open(feed: &Feed) -> Option<Device<f32>> {
    BACKENDS.into_iter().find_map(|backend| match backend {
        // It prints dozens of lines about the cards that it does not find.
        #[cfg(target_os = "linux")]
        Backend::Alsa => silently(Stream::Error, || start(backend, feed.clone())),
        _ => start(backend, feed.clone()),
    })
}

fn start(backend: Backend, feed: Feed) -> Option<Device<f32>> {
    let context = ContextBuilder::new().preferred_backends([backend]).build().ok()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::try_from(RATE).ok()?)
        .with_callback(move |_, out| feed.fill(out.as_chunks_mut().0))
        .ok()?;
    device.device_start().ok()?;
    Some(device)
}
