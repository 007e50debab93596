//! Opening, replacing and telling apart files, in ways that hold on every system.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use super::IS_WINDOWS;

/// On Windows, virus scanners, indexers and sync clients hold a file for a moment after it is written.
/// These are the milliseconds to wait before each further try.
const WAITS: [u64; 8] = [1, 2, 5, 10, 20, 50, 100, 200];

/// Windows' error codes.
const INVALID_FUNCTION: i32 = 1;
const ACCESS_DENIED: i32 = 5;
const SHARING_VIOLATION: i32 = 32;
const UNRECOGNIZED_VOLUME: i32 = 1005;

/// Who may do what with a new file.
pub enum Rights {
    Document,
    Program,
    Like(Permissions),
}

/// Opens a file to read.
pub fn open(path: &Path) -> io::Result<File> {
    patiently(|| File::open(path), |error| is_one_of(error, &[SHARING_VIOLATION]))
}

/// Moves a file over any other.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to), |error| is_one_of(error, &[SHARING_VIOLATION, ACCESS_DENIED]))
}

/// A file's next contents, on disk beside it under a hidden name. Dropped, it leaves nothing behind.
pub struct Draft {
    draft: TempPath,
    path: PathBuf,
}

impl Draft {
    pub fn new(path: &Path, bytes: &[u8], rights: Rights) -> io::Result<Self> {
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        if matches!(rights, Rights::Program) {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o777);
        }
        let folder = path.parent().unwrap_or(path);
        let made = tempfile::Builder::new()
            .prefix(".paperstage-")
            .suffix(".tmp")
            .make_in(folder, |name| options.open(name));
        let (mut file, draft) = made?.into_parts();
        file.write_all(bytes)?;
        file.sync_all()?;
        if let Rights::Like(permissions) = rights {
            file.set_permissions(permissions)?;
        }
        Ok(Self { draft, path: path.to_owned() })
    }

    /// Puts it in the file's place, in one step.
    pub fn commit(mut self) -> io::Result<()> {
        rename(&self.draft, &self.path)?;
        self.draft.disable_cleanup(true);
        Ok(())
    }
}

/// Writes a file in one step, so that a full disk or a crash leaves the old one as it was.
pub fn write_whole(path: &Path, bytes: &[u8], rights: Rights) -> io::Result<()> {
    Draft::new(path, bytes, rights)?.commit()
}

/// Where a path really leads, to compare with another such. On Windows it may start with `\\?\`.
pub fn real(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        // Some RAM disks and cloud drives cannot say. A path with no link in it needs no asking.
        let cannot_say = is_one_of(&error, &[INVALID_FUNCTION, UNRECOGNIZED_VOLUME]);
        let plain = std::path::absolute(path).ok().filter(|_| cannot_say);
        plain.filter(|plain| !plain.ancestors().any(Path::is_symlink)).ok_or(error)
    })
}

/// Where a path really leads, spelled as people would.
pub fn real_to_show(path: &Path) -> io::Result<PathBuf> {
    Ok(dunce::simplified(&real(path)?).to_owned())
}

/// A path as the command prints it: with `/` on every system, like the paths in a game's own messages.
pub fn shown(path: &Path) -> String {
    let text = dunce::simplified(path).to_string_lossy();
    // Windows takes either separator, except after `\\?\`.
    if IS_WINDOWS && !text.starts_with(r"\\?\") { text.replace('\\', "/") } else { text.into_owned() }
}

pub fn is_same_file(one: &Path, other: &Path) -> bool {
    matches!((real(one), real(other)), (Ok(one), Ok(other)) if one == other)
}

fn is_one_of(error: &io::Error, codes: &[i32]) -> bool {
    IS_WINDOWS && error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

fn patiently<T>(
    mut attempt: impl FnMut() -> io::Result<T>,
    may_pass: impl Fn(&io::Error) -> bool,
) -> io::Result<T> {
    for wait in WAITS {
        match attempt() {
            Err(error) if may_pass(&error) => std::thread::sleep(Duration::from_millis(wait)),
            outcome => return outcome,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use io::ErrorKind::{NotFound, ResourceBusy};

    use super::*;

    #[test]
    fn only_trouble_that_may_pass_is_waited_for_and_not_for_ever() {
        for (kind, failures, wanted) in
            [(ResourceBusy, 3, (true, 4)), (ResourceBusy, 99, (false, 9)), (NotFound, 3, (false, 1))]
        {
            let mut tries = 0;
            let attempt = || {
                tries += 1;
                if tries > failures { Ok(()) } else { Err(kind.into()) }
            };
            let outcome = patiently(attempt, |error| error.kind() == ResourceBusy);
            assert_eq!((outcome.is_ok(), tries), wanted);
        }
    }

    #[test]
    fn a_write_that_fails_leaves_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir_all(folder.path().join("taken/by")).unwrap();
        assert!(write_whole(&folder.path().join("taken"), b"new", Rights::Document).is_err());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(windows)]
    #[test]
    fn a_file_that_a_scanner_holds_for_a_moment_is_read_and_replaced() {
        use std::os::windows::fs::OpenOptionsExt;
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("main.txt");
        fs::write(&path, "old").unwrap();
        let scan = || {
            let held = File::options().read(true).share_mode(0).open(&path).unwrap();
            assert!(File::open(&path).is_err());
            std::thread::spawn(move || (std::thread::sleep(Duration::from_millis(30)), drop(held)));
        };
        scan();
        write_whole(&path, b"new", Rights::Document).unwrap();
        scan();
        assert_eq!(io::read_to_string(open(&path).unwrap()).unwrap(), "new");
    }
}
