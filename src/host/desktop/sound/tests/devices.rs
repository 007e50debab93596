//! Sound devices that are missing, that work, and that fail: ALSA's own, and stand-ins.

use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};

use super::*;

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

/// ALSA's `file` device is given a pipe that nobody reads, so it soon hangs. When the pipe is gone, it makes a file.
#[test]
#[ignore = "needs ALSA's library"]
#[cfg(target_os = "linux")]
fn music_returns_to_a_real_alsa_device_that_failed() {
    use std::{env, fs, path::Path, process::Command, thread};
    if let Some(folder) = env::var_os("PAPERSTAGE_TEST_ALSA") {
        let (tell, attempts) = channel();
        let open = move |feed: &Feed| {
            _ = tell.send(());
            device::open(feed)
        };
        let mut speaker = speaker_on(open, Duration::from_millis(200), |_| {});
        speaker.music(&steady(0.5), 0.5, 0.0);
        (0..2).for_each(|_| attempts.recv_timeout(PATIENCE).unwrap());
        let out = Path::new(&folder).join("out.raw");
        fs::remove_file(&out).unwrap();
        let heard = || fs::metadata(&out).is_ok_and(|out| out.len() > 200_000);
        return (0..4000).take_while(|_| !heard()).for_each(|_| thread::sleep(Duration::from_millis(5)));
    }
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.raw");
    assert!(Command::new("mkfifo").arg(&out).status().unwrap().success());
    let _unread = fs::File::options().read(true).write(true).open(&out).unwrap();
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
