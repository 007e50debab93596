//! A game's saves: named files in the user's data folder, each replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::{env, fmt::Write as _};

use super::system::disk;
use crate::source::Name;

/// The most bytes in one file.
const SIZE_LIMIT: usize = 64 << 20;

/// The folder of one game. Nothing is made on disk before the first write.
#[derive(Clone, Debug)]
pub struct Storage {
    folder: PathBuf,
}

impl Storage {
    /// The folder for the game with this title, inside `PAPERSTAGE_DATA_DIR` if that is set, else
    /// inside the user's data folder.
    pub fn for_game(title: &str) -> io::Result<Self> {
        let chosen = env::var_os("PAPERSTAGE_DATA_DIR").filter(|path| !path.is_empty()).map(PathBuf::from);
        let root = chosen.or_else(|| Some(directories::BaseDirs::new()?.data_dir().join("paperstage")));
        let homeless = || io::Error::other("this user has no data folder; set PAPERSTAGE_DATA_DIR");
        Ok(Self::inside(&root.ok_or_else(homeless)?, title))
    }

    /// The folder for the game with this title inside `root`.
    pub fn inside(root: &Path, title: &str) -> Self {
        Self { folder: root.join(safe_name(title)) }
    }

    /// Where the file of this name is kept.
    pub fn path(&self, name: &str) -> PathBuf {
        // No name that a game chooses has a `~` in it.
        match name.split_once("~kept-") {
            Some((name, number)) if number.parse::<u32>().is_ok() => {
                self.folder.join(format!("{}~kept-{number}", safe_name(name)))
            }
            _ => self.folder.join(safe_name(name)),
        }
    }

    /// The names of the files there are, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut names: Vec<String> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort();
        names
    }

    /// What was last written under this name, if anything was.
    pub fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        let file = match disk::open(&self.path(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other?,
        };
        let mut bytes = Vec::new();
        match file.take(SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes)? {
            0..=SIZE_LIMIT => Ok(Some(bytes)),
            _ => Err(io::ErrorKind::FileTooLarge.into()),
        }
    }

    /// Replaces the file. A crash or a power cut leaves the old bytes or the new, whole.
    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        if bytes.len() > SIZE_LIMIT {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let _turn = self.wait_for_turn()?;
        // One draft serves every write, so crashes do not pile them up.
        let draft = self.folder.join(".draft");
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        drop(file);
        disk::rename(&draft, &self.path(name))?;
        self.sync_folder();
        Ok(())
    }

    /// Removes a file, if it is there.
    pub fn remove(&self, name: &str) -> io::Result<()> {
        let _turn = self.wait_for_turn()?;
        match fs::remove_file(self.path(name)) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => self.sync_folder(),
        }
        Ok(())
    }

    /// Moves a file that cannot be used out of the way of the next write, and tells where it went.
    /// One that was set aside before is never overwritten.
    pub fn set_aside(&self, name: &str) -> io::Result<PathBuf> {
        let _turn = self.wait_for_turn()?;
        let mut number = 1;
        loop {
            let kept = self.path(&format!("{name}~kept-{number}"));
            if !kept.try_exists()? {
                disk::rename(&self.path(name), &kept)?;
                self.sync_folder();
                return Ok(kept);
            }
            number += 1;
        }
    }

    /// Keeps out other running copies of the game until the result is dropped or the process ends.
    fn wait_for_turn(&self) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        let turn =
            File::options().create(true).write(true).truncate(false).open(self.folder.join(".lock"))?;
        match turn.lock() {
            Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
            _ => Ok(turn),
        }
    }

    /// Makes a rename outlast a power cut. Windows and some network drives cannot, and the file is
    /// whole either way.
    fn sync_folder(&self) {
        _ = File::open(&self.folder).and_then(|folder| folder.sync_all());
    }
}

/// A file name that every system takes. Any text that had to change gains a hash of itself, so two
/// titles share a folder only if they differ in nothing but letter case or width.
fn safe_name(text: &str) -> String {
    let folded = crate::source::fold(text);
    let plain = |character: char| character.is_alphanumeric() || " -_.".contains(character);
    // 48 characters fit in the 255 bytes that a name may have, with room for what is added.
    let kept: String =
        folded.chars().take(48).map(|character| if plain(character) { character } else { '_' }).collect();
    let mut name = kept.trim_matches([' ', '.']).to_owned();
    if name.is_empty() || is_reserved(&name) {
        name.insert(0, '_');
    }
    if name != folded {
        _ = write!(name, "+{:08x}", Name::exact(&folded).0 as u32);
    }
    name
}

/// Windows keeps these for devices, whatever follows a dot.
fn is_reserved(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end();
    let number = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    matches!(stem, "con" | "prn" | "aux" | "nul") || number.is_some_and(|rest| rest.chars().count() == 1)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};
    use std::time::Duration;

    use super::*;

    #[test]
    fn any_title_gives_one_plain_name_of_its_own() {
        assert_eq!(safe_name("飛機墜落 II"), "飛機墜落 ii");
        // Players' saves are found by this name, so it must never change.
        assert_eq!(safe_name("Who? Me!"), "who_ me_+90b0e010");
        let long = "𠮷".repeat(300);
        let titles = [
            "", ".", "..", "../x", "a/b", "a\\b", "a:b", "a_b", "a.", "a ", "a", "CON", "nul.txt", "COM¹",
            "\0",
        ];
        let names: BTreeSet<String> = titles.into_iter().chain([&*long, &long[4..]]).map(safe_name).collect();
        assert_eq!(names.len(), titles.len() + 2);
        for name in names {
            assert!(!name.contains(['/', '\\', ':', '\0']) && !name.starts_with('.'), "{name}");
            assert!(!name.ends_with(['.', ' ']) && name.len() < 230, "{name}");
            assert!(!["con", "nul.", "com¹"].iter().any(|device| name.starts_with(device)), "{name}");
        }
    }

    #[test]
    fn what_is_written_is_read_and_what_is_set_aside_is_kept() {
        let root = tempfile::tempdir().unwrap();
        let storage = Storage::inside(&root.path().join("new"), "冒險");
        assert_eq!(storage.read("save.json").unwrap(), None);
        assert!(!root.path().join("new").exists());
        let kept = ["first", "second"].map(|text| {
            storage.write("save.json", b"replaced").unwrap();
            storage.write("save.json", text.as_bytes()).unwrap();
            assert_eq!(storage.read("save.json").unwrap().unwrap(), text.as_bytes());
            storage.set_aside("save.json").unwrap()
        });
        assert_eq!(kept.map(|path| fs::read_to_string(path).unwrap()), ["first", "second"]);
        assert_eq!(storage.read("save.json").unwrap(), None);
    }

    #[test]
    fn a_process_killed_while_saving_leaves_a_whole_save() {
        let save = |round: u8| vec![round; 1_000_000 + usize::from(round) * 1000];
        // The test runs itself as the process to kill.
        if env::var_os("PAPERSTAGE_TEST_KEEP_SAVING").is_some() {
            let storage = Storage::for_game("game").unwrap();
            for round in (0..=u8::MAX).cycle().take(5000) {
                storage.write("save", &save(round)).unwrap();
                println!("saved");
            }
            return;
        }
        let root = tempfile::tempdir().unwrap();
        for wait in 0..12 {
            let mut child = Command::new(env::current_exe().unwrap())
                .args(["a_process_killed_while_saving_leaves_a_whole_save", "--nocapture"])
                .env("PAPERSTAGE_TEST_KEEP_SAVING", "1")
                .env("PAPERSTAGE_DATA_DIR", root.path())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
            let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
            assert!(lines.any(|line| line.unwrap().ends_with("saved")));
            std::thread::sleep(Duration::from_micros(wait * 370));
            child.kill().unwrap();
            child.wait().unwrap();
            let left = Storage::inside(root.path(), "game").read("save").unwrap().unwrap();
            assert!(left == save(left[0]), "a save of {} bytes is not whole", left.len());
        }
        assert!(fs::read_dir(root.path().join("game")).unwrap().count() <= 3);
    }
}
