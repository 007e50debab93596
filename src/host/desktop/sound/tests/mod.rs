//! What is asked of a speaker, and the samples that come of it.

mod devices;

use super::*;
use crate::assets::Sound;
use crate::host::common::sound::{RATE, VOICE_LIMIT};

/// A mono WAV of floats.
fn wav(rate: u32, samples: &[f32]) -> Sound {
    let data: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    let (size, whole) = ((data.len() as u32).to_le_bytes(), (data.len() as u32 + 36).to_le_bytes());
    let format = [16, 0x1_0003, rate, rate * 4, 0x20_0004].map(u32::to_le_bytes);
    Sound::decode(&[&b"RIFF"[..], &whole, b"WAVEfmt ", format.as_flattened(), b"data", &size, &data].concat())
        .unwrap()
}

fn steady(level: f32) -> Sound {
    wav(RATE, &[level; 4800])
}

/// Rises from 0 by a thousandth with each sample, so that a sample tells its place.
fn ramp(rate: u32) -> Sound {
    wav(rate, &(0..1000u16).map(|at| f32::from(at) / 1000.0).collect::<Vec<_>>())
}

/// A speaker whose samples come to the test, not to a device.
fn bench() -> (Speaker, impl FnMut(usize) -> Vec<f32>) {
    let speaker = Speaker::default();
    let mut mixer = speaker.mixer();
    let listen = move |count| {
        let mut pairs = vec![[9.0; 2]; count];
        pairs.chunks_mut(441).for_each(|chunk| mixer.mix(chunk));
        assert!(pairs.iter().all(|[left, right]| left == right));
        pairs.into_iter().map(|[left, _]| left).collect()
    };
    (speaker, listen)
}

#[track_caller]
fn expect(heard: &[f32], wanted: &[(usize, f32)]) {
    for &(at, level) in wanted {
        assert!((heard[at] - level).abs() < 1e-4, "sample {at} is {}, not {level}", heard[at]);
    }
}

#[test]
fn effects_add_up_at_their_volumes_and_end() {
    let (mut speaker, mut listen) = bench();
    speaker.play(&steady(0.5), 0.5, 1.0);
    speaker.play(&ramp(RATE), 0.1, 1.0);
    expect(&listen(5000), &[(0, 0.25), (500, 0.3), (999, 0.3499), (1000, 0.25), (4799, 0.25), (4800, 0.0)]);
}

#[test]
fn pitch_and_the_files_rate_set_the_pace() {
    for (rate, pitch, length) in
        [(RATE, 2.0, 500), (RATE, 0.5, 2000), (12_000, 1.0, 4000), (12_000, 4.0, 1000)]
    {
        let (mut speaker, mut listen) = bench();
        speaker.play(&ramp(rate), 1.0, pitch);
        expect(
            &listen(5000),
            &[(length / 2, 0.5), (length / 2 + 1, 0.5 + 1.0 / length as f32), (length, 0.0)],
        );
    }
}

#[test]
fn music_loops_with_no_gap_and_asking_again_changes_only_its_volume() {
    let (mut speaker, mut listen) = bench();
    speaker.music(&ramp(RATE), 1.0, 0.0);
    expect(&listen(2300), &[(999, 0.999), (1000, 0.0), (1001, 0.001), (2299, 0.299)]);
    speaker.music(&ramp(RATE), 0.5, 0.0);
    expect(&listen(600), &[(0, 0.3), (500, 0.4)]);
}

#[test]
fn music_fades_in_across_and_out() {
    let (mut speaker, mut listen) = bench();
    speaker.music(&steady(0.8), 1.0, 0.1);
    expect(&listen(2400), &[(0, 0.0), (1200, 0.2)]);
    speaker.music(&steady(0.8), 1.0, 0.1);
    expect(&listen(2500), &[(0, 0.4), (2400, 0.8)]);
    speaker.music(&steady(-0.4), 1.0, 0.1);
    expect(&listen(5000), &[(0, 0.8), (2400, 0.2), (4800, -0.4)]);
    speaker.stop_music(0.1);
    expect(&listen(9000), &[(0, -0.4), (2400, -0.2), (4800, 0.0), (8999, 0.0)]);
}

#[test]
fn a_pause_silences_everything_without_a_click_and_the_music_then_goes_on() {
    let (mut speaker, mut listen) = bench();
    speaker.music(&ramp(RATE), 1.0, 0.0);
    speaker.play(&steady(0.2), 1.0, 1.0);
    listen(300);
    speaker.set_paused(true);
    speaker.play(&steady(0.7), 1.0, 1.0);
    expect(&listen(3333), &[(0, 0.5), (120, 0.31), (240, 0.0), (3332, 0.0)]);
    speaker.set_paused(false);
    expect(&listen(400), &[(0, 0.0), (120, 0.33), (240, 0.78), (399, 0.939)]);
}

#[test]
fn music_that_is_changed_in_a_pause_waits_for_its_end() {
    let (mut speaker, mut listen) = bench();
    speaker.music(&steady(0.3), 1.0, 0.0);
    speaker.set_paused(true);
    listen(300);
    speaker.music(&ramp(RATE), 1.0, 0.0);
    assert_eq!(listen(700), [0.0; 700]);
    speaker.set_paused(false);
    expect(&listen(600), &[(500, 0.5)]);
}

#[test]
fn the_oldest_effect_gives_way_and_music_never_does() {
    let (mut speaker, mut listen) = bench();
    speaker.music(&steady(0.1), 1.0, 0.0);
    speaker.play(&steady(0.5), 1.0, 1.0);
    for _ in 0..VOICE_LIMIT + 5 {
        listen(1);
        speaker.play(&steady(0.01), 1.0, 1.0);
    }
    expect(&listen(600), &[(500, 0.1 + 0.01 * VOICE_LIMIT as f32)]);
}

#[test]
fn one_effect_many_times_at_once_is_one() {
    let (mut speaker, mut listen) = bench();
    (0..100).for_each(|_| speaker.play(&steady(0.3), 1.0, 1.0));
    expect(&listen(9), &[(5, 0.3)]);
}

#[test]
fn too_loud_is_turned_down_not_clipped_and_wild_numbers_do_no_harm() {
    let (mut speaker, mut listen) = bench();
    speaker.play(&wav(RATE, &[1.0, 0.5, f32::NAN]), 1e300, f64::NAN);
    speaker.music(&steady(0.5), f64::NEG_INFINITY, f64::NAN);
    expect(&listen(9), &[(0, 1.0), (1, 0.5002), (2, 0.0)]);
}

#[test]
fn a_game_is_heard_from_its_scenes_to_the_samples() {
    use crate::{Game, Input, MemoryFiles, Registry};
    let first = "[stage]\nmusic = tune.wav\nscript = wait(1t), repeat(500, sound(beep.wav, volume=0.5)), wait(1t), go(b)";
    let second = "[vars]\nn = 2\n[stage]\nmusic = ../assets/tune.wav\n\
        script = wait(1t), set(music = tune{n}.wav, music_volume = 0.5), wait(1t), set(music = none)";
    let files = MemoryFiles::new()
        .with("scenes/a.txt", first)
        .with("scenes/b.txt", second)
        .with("assets/tune.wav", ramp(RATE).bytes().to_vec())
        .with("assets/tune2.wav", steady(0.8).bytes().to_vec())
        .with("assets/beep.wav", wav(RATE, &[0.2; 150]).bytes().to_vec());
    let mut game = Game::load(files, "scenes/a.txt", Registry::new()).unwrap();
    let (mut speaker, mut listen) = bench();
    let mut hear = |game: &mut Game, samples| {
        game.take_notices().iter().for_each(|notice| speaker.carry_out(notice));
        game.tick(&Input::default());
        listen(samples)
    };
    expect(&hear(&mut game, 500), &[(499, 0.499)]);
    // Five hundred equal sounds in a tick are one.
    expect(&hear(&mut game, 200), &[(0, 0.6), (149, 0.749), (150, 0.65)]);
    game.reload(crate::Reload::Keep).unwrap();
    expect(&hear(&mut game, 100), &[(0, 0.7), (99, 0.799)]);
    expect(&hear(&mut game, 2000), &[(1999, 0.4)]);
    expect(&hear(&mut game, 2000), &[(1999, 0.0)]);
}

#[test]
fn edited_music_takes_over_at_a_reload() {
    use crate::{Game, Registry, Reload};
    let folder = tempfile::tempdir().unwrap();
    let record = |level| std::fs::write(folder.path().join("tune.wav"), steady(level).bytes()).unwrap();
    std::fs::write(folder.path().join("a.txt"), "[stage]\nmusic = tune.wav").unwrap();
    record(0.1);
    let mut game =
        Game::load(crate::host::desktop::Folder::new(folder.path()), "a.txt", Registry::new()).unwrap();
    let (mut speaker, mut listen) = bench();
    for (now, next) in [(0.1, 0.7), (0.7, 0.0)] {
        game.take_notices().iter().for_each(|notice| speaker.carry_out(notice));
        expect(&listen(2000), &[(1999, now)]);
        record(next);
        game.reload(Reload::Keep).unwrap();
    }
}
