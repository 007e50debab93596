//! A project that follows edits a scene at a time comes to what a new one finds.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};

use crate::engine::Registry;
use crate::ide::{Finding, Project};
use crate::math::mix;
use crate::source::{Files, MemoryFiles};

/// Files that can be saved over.
#[derive(Default)]
struct Disk(Mutex<BTreeMap<String, String>>);

impl Disk {
    fn save(&self, path: &str, text: &str) {
        self.0.lock().unwrap().insert(path.into(), text.into());
    }

    fn now(&self) -> MemoryFiles {
        let files = self.0.lock().unwrap();
        files.iter().fold(MemoryFiles::new(), |files, (path, text)| files.with(path, text.as_str()))
    }
}

impl Files for Disk {
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.now().read(path, limit)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.now().list(folder)
    }
}

/// Scenes that are too long to be checked all at once.
fn game(scenes: usize) -> (Arc<Disk>, Project) {
    let (disk, mut talks) = (Arc::<Disk>::default(), String::new());
    for n in 0..scenes {
        let scene = format!("include = shared.txt\n[guide{n}]\nsize = 9\non click = meet{n}, go(s0)\n");
        disk.save(&format!("scenes/s{n}.txt"), &scene);
        talks += &format!("== meet{n}\n> hide(guide{n})\n");
    }
    disk.save("scenes/shared.txt", "[hero]\nsize = 9\n");
    disk.save("scripts/story.talk", &talks);
    disk.save("scripts/long.talk", &format!("#{}\n", "-".repeat((300 << 10) / scenes)));
    let mut project = Project::new(disk.clone(), Registry::new());
    project.refresh();
    (disk, project)
}

fn places(project: &Project) -> Vec<String> {
    project.findings().into_iter().map(|finding| finding.place.path.to_string()).collect()
}

#[test]
fn one_scene_answers_first_for_a_file_that_all_read() {
    let (_, mut project) = game(6);
    project.edit("scenes/s4.txt", Some("include = shared.txt\n[guide4]\nsise = 9\n".into()));
    project.refresh();
    project.edit("scenes/shared.txt", Some("[hero]\nsise = 9\n".into()));
    project.refresh_for("scenes/shared.txt");
    assert_eq!(project.scenes().count(), 1);
    assert_eq!(places(&project), ["scenes/s4.txt", "scenes/shared.txt"]);
    project.refresh();
    project.edit("scenes/shared.txt", Some("[hero]\nsize = 9\n".into()));
    project.refresh_for("scenes/shared.txt");
    assert!(project.has_outdated_scenes());
    assert_eq!(places(&project), ["scenes/s4.txt"]);
}

#[test]
fn the_scene_that_plays_a_talk_answers_first_for_it() {
    let ((_, mut project), path) = (game(6), "scripts/story.talk");
    let text = project.text(path).unwrap();
    project.edit(path, Some(text.clone()));
    project.edit(path, Some(text.replace("hide(guide3)", "hyde(guide3)").into()));
    project.refresh_for(path);
    assert_eq!((project.scenes().count(), places(&project)), (1, vec![path.to_owned()]));
}

#[test]
fn a_save_that_changes_nothing_outdates_nothing() {
    let (disk, mut project) = game(6);
    project.look_again();
    project.refresh_if_quick();
    assert!(!project.has_outdated_scenes());
    disk.save("scenes/shared.txt", "[hero]\nsize = 8\n");
    project.look_again();
    project.refresh_if_quick();
    assert!(project.has_outdated_scenes());
}

#[test]
fn random_edits_come_to_what_a_new_project_finds() {
    const PATHS: [&str; 7] = [
        "scenes/s0.txt",
        "scenes/s1.txt",
        "scenes/new.txt",
        "scenes/shared.txt",
        "scenes/items.csv",
        "scripts/story.talk",
        "scripts/more.txt",
    ];
    const TEXTS: [&str; 10] = [
        "[hero]\nsize = 9\n",
        "\n[hero]\nsise = 9\n",
        "include = new.txt\n[a]\nsize = 9\non hit(ghost) = hide\n",
        "include = s0.txt, shared.txt\n[ghost]\nsize = 9\non click = go(new), wander\n",
        "[vars.const]\nitems = table(items.csv)\n",
        "id,price\na,1\na,2\n",
        "== meet0\n> hide(nobody)\n== meet1\nHello.\n== lost\n> hide(nobody)\n",
        "wander = right\n",
        "Some notes, and no scene.\n",
        "",
    ];
    let (disk, mut project) = game(3);
    let mut open = BTreeMap::new();
    let mut all: Vec<Finding> = Vec::new();
    for round in 0..90 {
        let pick = |what: u64, among: usize| (mix(round, what) % among as u64) as usize;
        let (path, text) = (PATHS[pick(0, PATHS.len())], TEXTS[pick(1, TEXTS.len())]);
        match pick(2, 5) {
            0 => disk.save(path, text),
            1 => _ = disk.0.lock().unwrap().remove(path),
            2 => _ = (project.edit(path, None), open.remove(path)),
            _ => _ = (project.edit(path, Some(text.into())), open.insert(path, text)),
        }
        project.look_again();
        project.refresh_for(path);
        for finding in project.findings().iter().filter(|finding| !finding.place.range.is_empty()) {
            let text = project.text(&finding.place.path).unwrap();
            assert!(text.get(finding.place.range.clone()).is_some(), "round {round}: {finding:?}");
        }
        if pick(3, 3) == 0 {
            let mut fresh = Project::new(disk.clone(), Registry::new());
            open.iter().for_each(|(path, text)| _ = fresh.edit(path, Some((*text).into())));
            fresh.refresh();
            project.refresh();
            assert_eq!(project.findings(), fresh.findings(), "round {round}");
            all.extend(fresh.findings());
        }
    }
    assert!(all.len() > 30);
}
