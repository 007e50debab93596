//! Sound files as they are written, joined and damaged.

use super::stream::{CODEBOOK_LIMIT, codebook_values};
use super::{Sound, SoundStream};
use crate::math::sin_cos;

/// Each is a quarter of a second at 22,050 Hz: 440 Hz on the left and 660 Hz on the right, at half strength.
const TONES: [&[u8]; 3] = [
    include_bytes!("../../../tests/sounds/tones.wav"),
    include_bytes!("../../../tests/sounds/tones.ogg"),
    include_bytes!("../../../tests/sounds/tones.mp3"),
];

#[test]
fn each_format_gives_the_samples_that_were_encoded_with_no_gap() {
    for (index, bytes) in TONES.into_iter().enumerate() {
        let stream = SoundStream::open(&Sound::decode(bytes).unwrap()).unwrap();
        assert_eq!(stream.rate(), 22_050);
        let pairs: Vec<[f32; 2]> = stream.collect();
        assert_eq!(pairs.len(), 5512, "{index}");
        for (side, pitch) in [440.0, 660.0].into_iter().enumerate() {
            let wanted = |at: usize| 0.5 * sin_cos(360.0 * pitch * at as f64 / 22_050.0).0;
            let error: f64 = (0..5512).map(|at| (f64::from(pairs[at][side]) - wanted(at)).abs()).sum();
            assert!(error / 5512.0 < 0.02, "{index}: {error}");
        }
    }
}

#[test]
fn cover_art_of_any_size_is_passed_over() {
    let tagged = [&b"ID3\x03\0\0\x01\0\0\0"[..], &vec![7; 1 << 21], TONES[2]].concat();
    assert_eq!(SoundStream::open(&Sound::decode(&tagged).unwrap()).unwrap().count(), 5512);
}

#[test]
fn codebooks_are_counted_wherever_they_start() {
    let book = |shift: u32| ((0x56_4342u128 | 8 << 24 | 100_000 << 40) << shift).to_le_bytes();
    assert_eq!(codebook_values([book(0), book(3), book(7)].as_flattened()), 2_400_000);
    assert!((1000..CODEBOOK_LIMIT / 4).contains(&codebook_values(TONES[1])));
}

#[test]
fn a_file_cut_in_its_headers_is_refused() {
    for bytes in TONES {
        assert_eq!(Sound::decode(&bytes[..30]).unwrap_err().message, "the sound is damaged or cut short");
    }
}

#[test]
fn a_damaged_file_is_refused_or_ends_with_samples_in_range() {
    for (bytes, round) in TONES.into_iter().flat_map(|bytes| (0..100).map(move |round| (bytes, round))) {
        let mut bytes = bytes.to_vec();
        let noise = crate::math::mix(round, 1) as usize;
        let at = noise % if round % 2 == 0 { 64 } else { bytes.len() };
        bytes[at] = (noise >> 24) as u8;
        if let Ok(sound) = Sound::decode(&bytes) {
            let pairs: Vec<[f32; 2]> = SoundStream::open(&sound).unwrap().take(1 << 20).collect();
            assert!(pairs.len() < 1 << 20 && pairs.as_flattened().iter().all(|sample| sample.abs() <= 1.0));
        }
    }
}

fn pairs(bytes: &[u8]) -> Vec<[f32; 2]> {
    SoundStream::open(&Sound::decode(bytes).unwrap()).unwrap().collect()
}

fn seconds(bytes: &[u8]) -> f64 {
    let (mut stream, mut seconds) = (SoundStream::open(&Sound::decode(bytes).unwrap()).unwrap(), 0.0);
    while stream.next().is_some() {
        seconds += 1.0 / f64::from(stream.rate());
    }
    seconds
}

fn chunk(name: &[u8], length: usize, body: &[u8]) -> Vec<u8> {
    [name, &(length as u32).to_le_bytes(), body].concat()
}

/// The format chunk for 16 bits at 8,000 Hz.
fn format(channels: u8, extra: &[u8]) -> Vec<u8> {
    let body = [&[1, 0, channels, 0, 0x40, 0x1f, 0, 0, 0, 0, 0, 0, 2 * channels, 0, 16, 0], extra].concat();
    chunk(b"fmt ", body.len(), &body)
}

#[test]
fn a_wav_plays_whole_whatever_its_header_claims() {
    let samples = [0, 0x40].repeat(3000);
    let (plain, data) = (format(1, &[]), |length| chunk(b"data", length, &samples));
    let layouts = [
        ("plain", vec![plain.clone(), data(6000)]),
        ("data too long", vec![plain.clone(), data(6008)]),
        ("data of no length", vec![plain.clone(), data(0)]),
        ("data of unknown length", vec![plain.clone(), data(u32::MAX as usize)]),
        ("a format of 20 bytes", vec![format(1, &[2, 0, 0, 0]), data(6000)]),
        ("the format last", vec![data(6000), plain.clone()]),
        ("padding", vec![plain.clone(), chunk(b"note", 1, b"a\0"), data(6000), chunk(b"note", 2, b"ab")]),
        ("no padding", vec![plain.clone(), chunk(b"note", 1, b"a"), data(6000)]),
        ("a broken list", vec![plain.clone(), chunk(b"LIST", 12, b"INFOINAM\xff\xff\0\0"), data(6000)]),
    ];
    for (what, chunks) in layouts {
        for (mark, length) in
            [(b"RIFF", 0), (b"RIFF", 6028), (b"RIFF", 1 << 30), (b"RF64", u32::MAX as usize)]
        {
            let file = [chunk(mark, length, b"WAVE"), chunks.concat()].concat();
            assert!(pairs(&file) == [[0.5; 2]; 3000], "{what}, {length}");
        }
    }
}

#[test]
fn an_mp3_inside_a_wav_plays() {
    let mut format = format(2, &[]);
    format[8] = 0x55;
    let file = [chunk(b"RIFF", 0, b"WAVE"), format, chunk(b"data", TONES[2].len(), TONES[2])].concat();
    assert!(pairs(&file) == pairs(TONES[2]));
}

#[test]
fn every_channel_of_surround_sound_is_heard_on_its_side() {
    let one_at_a_time: Vec<u8> = (0..36).flat_map(|at| [0, if at % 7 == 0 { 0x40 } else { 0 }]).collect();
    let file = [chunk(b"RIFF", 0, b"WAVE"), format(6, &[]), chunk(b"data", 72, &one_at_a_time)].concat();
    assert_eq!(pairs(&file), [[0.5, 0.0], [0.0, 0.5], [0.35, 0.35], [0.35, 0.35], [0.35, 0.0], [0.0, 0.35]]);
}

#[test]
fn an_mp3_whose_first_frames_are_large_plays_to_its_end() {
    let heard = seconds(include_bytes!("../../../tests/sounds/uneven.mp3"));
    assert!((6.0..6.1).contains(&heard), "{heard}");
}

#[test]
fn files_that_were_joined_play_one_after_the_other() {
    let chain = include_bytes!("../../../tests/sounds/chain.ogg");
    assert!((seconds(chain) - 6.000).abs() < 0.001, "{}", seconds(chain));
    assert!((seconds(&[chain, TONES[1]].concat()) - 6.250).abs() < 0.001, "at another rate");
    // The silence that an MP3 encoder adds stays at each joint.
    let twice = seconds(&TONES[2].repeat(2));
    assert!((0.5..0.65).contains(&twice), "{twice}");
    let at_two_rates = seconds(&[TONES[2], &include_bytes!("../../../tests/sounds/uneven.mp3")[..]].concat());
    assert!((6.2..6.4).contains(&at_two_rates), "{at_two_rates}");
}
