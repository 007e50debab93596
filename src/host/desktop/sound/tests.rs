//! What is asked of a speaker, and the samples that come of it.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};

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

/// Runs one test in a process whose only sound system is ALSA with this configuration, and gives
/// what it printed to the standard error stream.
#[cfg(target_os = "linux")]
fn with_alsa(test: &str, folder: &std::path::Path, configuration: &str) -> String {
    std::fs::write(folder.join("alsa.conf"), configuration).unwrap();
    let output = std::process::Command::new(std::env::current_exe().unwrap())
        .args([test, "--nocapture", "--include-ignored"])
        .env("PAPERSTAGE_TEST_ALSA", folder)
        .env("ALSA_CONFIG_PATH", folder.join("alsa.conf"))
        .env("PULSE_SERVER", format!("unix:{}", folder.join("no-server").display()))
        .env("XDG_RUNTIME_DIR", folder)
        .env("HOME", folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_device_it_says_so_once_and_nothing_else() {
    if std::env::var_os("PAPERSTAGE_TEST_ALSA").is_some() {
        let (tell, told) = channel();
        let mut speaker = speaker(move |notice| tell.send(notice.to_owned()).unwrap());
        let sound = ramp(RATE);
        (0..999).for_each(|at| speaker.play(&sound, 1.0, 1.0 + f64::from(at) / 99.0));
        told.iter().for_each(|notice| eprintln!("{notice}"));
        return assert_eq!(speaker.requests().effects.len(), VOICE_LIMIT);
    }
    let printed = with_alsa("with_no_device_it_says_so", tempfile::tempdir().unwrap().path(), "");
    assert_eq!(printed, "no sound device was found, so the game plays in silence\n");
}

#[test]
#[ignore = "needs ALSA's library"]
#[cfg(target_os = "linux")]
fn the_mix_reaches_a_real_alsa_device() {
    use std::{env, fs, path::Path};
    if let Some(folder) = env::var_os("PAPERSTAGE_TEST_ALSA") {
        let (tell, told) = channel();
        let mut speaker = speaker(move |notice| tell.send(notice.to_owned()).unwrap());
        speaker.music(&steady(0.5), 0.5, 0.0);
        let heard = || fs::metadata(Path::new(&folder).join("out.raw")).is_ok_and(|out| out.len() > 200_000);
        let notice =
            (0..2000).take_while(|_| !heard()).find_map(|_| told.recv_timeout(Duration::from_millis(5)).ok());
        return notice.into_iter().for_each(|notice| eprintln!("{notice}"));
    }
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.raw");
    let configuration =
        format!("pcm.default {{ type file; file {out:?}; format raw; slave.pcm {{ type null }} }}");
    let printed = with_alsa("the_mix_reaches_a_real_alsa_device", folder.path(), &configuration);
    assert_eq!(printed, "");
    let bytes = fs::read(out).unwrap();
    let samples: Vec<f32> = bytes.as_chunks().0.iter().map(|bytes| f32::from_ne_bytes(*bytes)).collect();
    expect(&samples, &[(40_000, 0.25), (40_001, 0.25)]);
}

/// ALSA's `file` device fails at its first write if it cannot make its file.
#[test]
#[ignore = "needs ALSA's library"]
#[cfg(target_os = "linux")]
fn music_returns_to_a_real_alsa_device_that_failed() {
    use std::{env, fs, path::Path, thread};
    if let Some(folder) = env::var_os("PAPERSTAGE_TEST_ALSA") {
        let (tell, attempts) = channel();
        let open = move |feed: &Feed| {
            _ = tell.send(());
            device::open(feed)
        };
        let mut speaker = speaker_on(open, Duration::from_millis(200), |_| {});
        speaker.music(&steady(0.5), 0.5, 0.0);
        (0..2).for_each(|_| attempts.recv_timeout(PATIENCE).unwrap());
        let socket = Path::new(&folder).join("plugged");
        fs::create_dir(&socket).unwrap();
        let heard = || fs::metadata(socket.join("out.raw")).is_ok_and(|out| out.len() > 200_000);
        return (0..4000).take_while(|_| !heard()).for_each(|_| thread::sleep(Duration::from_millis(5)));
    }
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("plugged/out.raw");
    let configuration =
        format!("pcm.default {{ type file; file {out:?}; format raw; slave.pcm {{ type null }} }}");
    with_alsa("music_returns_to_a_real_alsa_device", folder.path(), &configuration);
    let bytes = fs::read(out).unwrap();
    let samples: Vec<f32> = bytes.as_chunks().0.iter().map(|bytes| f32::from_ne_bytes(*bytes)).collect();
    expect(&samples, &[(40_000, 0.25), (40_001, 0.25)]);
}

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// Stands for the system. Each attempt to open a device waits for the test's answer, and a device plays only
/// when the test listens, so one that is left alone has failed.
struct Socket {
    attempts: Receiver<Feed>,
    answers: Sender<Option<Box<dyn Send>>>,
    notices: Receiver<String>,
}

impl Socket {
    fn new() -> (Self, Speaker) {
        let ((attempt, attempts), (answers, answer), (tell, notices)) = (channel(), channel(), channel());
        let open = move |feed: &Feed| {
            attempt.send(feed.clone()).ok()?;
            answer.recv().ok()?
        };
        let speaker = speaker_on(open, Duration::from_millis(5), move |text| _ = tell.send(text.to_owned()));
        (Self { attempts, answers, notices }, speaker)
    }

    fn refuse(&self) {
        self.attempts.recv_timeout(PATIENCE).unwrap();
        self.answers.send(None).unwrap();
    }

    /// Answers the next attempt with a device that plays this many samples and then fails.
    fn play(&self, count: usize, device: impl Send + 'static) -> Vec<f32> {
        let mut pairs = vec![[9.0; 2]; count];
        self.attempts.recv_timeout(PATIENCE).unwrap().fill(&mut pairs);
        self.answers.send(Some(Box::new(device))).unwrap();
        pairs.into_iter().map(|[left, _]| left).collect()
    }
}

#[test]
fn music_goes_on_from_its_place_each_time_that_a_device_is_lost() {
    let (socket, mut speaker) = Socket::new();
    speaker.music(&ramp(RATE), 1.0, 0.0);
    expect(&socket.play(300, ()), &[(299, 0.299)]);
    expect(&socket.play(100, ()), &[(0, 0.3), (99, 0.399)]);
    (0..3).for_each(|_| socket.refuse());
    expect(&socket.play(100, ()), &[(0, 0.4)]);
    assert_eq!(socket.notices.try_iter().count(), 1);
}

#[test]
fn a_device_that_appears_late_plays_the_music_of_now_and_no_stale_effects() {
    let (socket, mut speaker) = Socket::new();
    speaker.music(&steady(0.1), 1.0, 0.0);
    expect(&socket.play(300, ()), &[(299, 0.1)]);
    speaker.play(&steady(0.5), 1.0, 1.0);
    speaker.stop_music(60.0);
    socket.refuse();
    assert_eq!(socket.play(300, ()), [0.0; 300]);

    let (socket, mut speaker) = Socket::new();
    speaker.play(&steady(0.5), 1.0, 1.0);
    speaker.music(&steady(0.2), 1.0, 0.0);
    socket.refuse();
    expect(&socket.play(300, ()), &[(299, 0.2)]);
}

#[test]
fn a_lost_device_that_will_not_close_does_not_keep_the_next_from_opening() {
    struct Stuck(Receiver<()>);
    impl Drop for Stuck {
        fn drop(&mut self) {
            _ = self.0.recv();
        }
    }

    let ((socket, mut speaker), (_holding, held)) = (Socket::new(), channel());
    speaker.music(&steady(0.2), 1.0, 0.0);
    socket.play(300, Stuck(held));
    expect(&socket.play(1, ()), &[(0, 0.2)]);
}

#[test]
fn the_search_for_a_device_ends_with_the_speaker() {
    let (socket, mut speaker) = Socket::new();
    speaker.music(&steady(0.2), 1.0, 0.0);
    drop(speaker);
    socket.refuse();
    assert_eq!(socket.attempts.recv_timeout(PATIENCE).err(), Some(RecvTimeoutError::Disconnected));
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
