//! Saves whose timing only a test's own loader can arrange. The ways of saving are tested through the command.

use std::fs;
use std::path::Path;

use super::*;
use crate::source::{Reader, TEXT_LIMIT};

/// The texts of a scene and of the files that its words name.
struct Texts(Vec<String>, Reads);

impl Load for Texts {
    fn reads(&self) -> &Reads {
        &self.1
    }

    fn is_ok(&self) -> bool {
        true
    }
}

fn load(root: &Path, scene: &str) -> Texts {
    let folder = Folder::new(root);
    let mut reader = Reader::new(&folder);
    let mut text = |path: &str| {
        reader.read(path, TEXT_LIMIT).map_or("?".into(), |found| String::from_utf8(found.bytes).unwrap())
    };
    let mut texts = vec![text(scene)];
    texts.extend(texts[0].clone().split(' ').map(text));
    Texts(texts, reader.reads)
}

fn game(files: &[(&str, &str)]) -> tempfile::TempDir {
    let game = tempfile::tempdir().unwrap();
    fs::create_dir(game.path().join("deep")).unwrap();
    for (path, text) in files {
        fs::write(game.path().join(path), text).unwrap();
    }
    game
}

impl<F: FnMut(&str) -> Texts + Send + 'static> Reloader<Texts> for F {
    fn load(&mut self, scene: &str) -> Texts {
        self(scene)
    }
}

/// Watches `main`, and calls `meanwhile` at the end of each load.
fn watch(
    root: &Path,
    detection: Detection,
    mut meanwhile: impl FnMut(&Path) + Send + 'static,
) -> Watcher<Texts> {
    let (first, root) = (load(root, "main"), root.to_owned());
    Watcher::start(Folder::new(&root), detection, "main", &first.1, move |scene: &str| {
        let texts = load(&root, scene);
        meanwhile(&root);
        texts
    })
}

fn next(watcher: &Watcher<Texts>) -> Vec<String> {
    watcher.wait(Duration::from_secs(20)).expect("the save was missed").0
}

#[test]
fn a_load_that_was_overtaken_by_an_edit_is_not_handed_over() {
    for detection in [Detection::Events, Detection::Polling] {
        let game = game(&[("main", "a"), ("deep/b", "old")]);
        let mut edit = Some("new");
        let watcher = watch(game.path(), detection, move |root| {
            edit.take().into_iter().for_each(|text| fs::write(root.join("deep/b"), text).unwrap());
        });
        fs::write(game.path().join("main"), "deep/b").unwrap();
        assert_eq!(next(&watcher), ["deep/b", "new"]);
    }
}

#[test]
fn a_missed_file_is_found_in_a_new_folder_and_in_another_letter_case() {
    for detection in [Detection::Events, Detection::Polling] {
        let game = game(&[("main", "art/new/hero")]);
        let watcher = watch(game.path(), detection, |_| ());
        fs::create_dir_all(game.path().join("Art/new")).unwrap();
        for text in ["one", "two"] {
            fs::write(game.path().join("Art/new/HERO"), text).unwrap();
            assert_eq!(next(&watcher), ["art/new/hero", text]);
        }
    }
}

#[test]
fn the_watch_moves_with_the_scene() {
    let game = game(&[("main", "a"), ("deep/cave", "b")]);
    let mut watcher = watch(game.path(), Detection::Events, |_| ());
    watcher.follow("deep/cave", &load(game.path(), "deep/cave").1);
    fs::write(game.path().join("b"), "bat").unwrap();
    assert_eq!(next(&watcher), ["b", "bat"]);
}

#[test]
fn a_file_that_only_the_running_game_has_read_is_watched_too() {
    let game = game(&[("main", "a"), ("deep/hat", "red")]);
    let mut watcher = watch(game.path(), Detection::Events, |_| ());
    watcher.follow("main", &load(game.path(), "deep/hat").1);
    fs::write(game.path().join("main"), "a").unwrap();
    assert!(watcher.wait(GRACE * 2).is_none(), "nothing has changed yet");
    fs::write(game.path().join("deep/hat"), "blue").unwrap();
    assert_eq!(next(&watcher), ["a", "?"]);
}

#[test]
fn a_file_that_cannot_be_used_is_not_loaded_over_and_over() {
    let game = game(&[("main", "huge")]);
    fs::File::create(game.path().join("huge")).unwrap().set_len(TEXT_LIMIT as u64 + 1).unwrap();
    let reads = load(game.path(), "main").1;
    let mut detector = ChangeDetector::new(Folder::new(game.path()));
    detector.differs(&reads);
    assert!(!detector.differs(&reads));
    fs::write(game.path().join("huge"), "small").unwrap();
    assert!(detector.differs(&reads));
}

/// On Windows and macOS, a name in the wrong letter case is such a file too.
#[test]
fn a_file_that_cannot_be_used_lets_the_watcher_rest() {
    let game = game(&[("main", "huge")]);
    fs::File::create(game.path().join("huge")).unwrap().set_len(TEXT_LIMIT as u64 + 1).unwrap();
    let (tell, loads) = mpsc::channel();
    let watcher = watch(game.path(), Detection::Polling, move |_| _ = tell.send(()));
    assert!(watcher.wait(POLL_EVERY * 8).is_none());
    assert!(loads.try_iter().count() <= 1);
}
