//! The files that commands write: what may be replaced, and how.
//!
//! A command replaces only its own earlier output, unless it is given `--force`. It knows that output by its
//! contents, so the rule holds for a file that was moved, or came from another machine. Each command makes its
//! whole output in memory first, and it reaches the disk in one step.

use std::fs;
use std::path::{Path, PathBuf};

use crate::host::desktop::Failure;
use crate::host::desktop::disk::{self, Draft, Rights, shown};

/// No output is larger: it is an executable with the largest pack.
const LARGEST: u64 = 2 << 30;

/// The `--force` flag of every command that writes.
#[derive(Clone, Copy, clap::Args)]
pub struct Overwrite {
    /// Replace a file even if it is not this command's earlier output
    #[arg(long)]
    pub force: bool,
}

impl Overwrite {
    /// Refuses a path that holds something other than `what`, which `is_ours` knows by its bytes.
    pub fn check(self, path: &Path, what: &str, is_ours: impl FnOnce(&[u8]) -> bool) -> Result<(), Failure> {
        let refuse = |why: &str| {
            let message = format!("`{}` is there already, and {why}", shown(path));
            Err(Failure::new(message, "choose another name, or add `--force` to replace it"))
        };
        match fs::metadata(path) {
            Ok(there) if there.is_dir() => {
                Err(Failure::new(format!("`{}` is a folder", shown(path)), "name the file to write"))
            }
            _ if self.force => Ok(()),
            Err(_) if path.is_symlink() => refuse("is a link that leads nowhere"),
            Err(_) => Ok(()),
            // A pipe or an empty file has nothing to lose.
            Ok(there) if !there.is_file() || there.len() == 0 => Ok(()),
            Ok(there) if there.permissions().readonly() => refuse("is read-only"),
            Ok(there) if there.len() <= LARGEST && fs::read(path).is_ok_and(|bytes| is_ours(&bytes)) => {
                Ok(())
            }
            Ok(_) => refuse(&format!("is not {what}, or has been edited since")),
        }
    }
}

/// Fails if the path's folder is missing, so that long work is not done in vain.
pub fn check_folder(path: &Path) -> Result<(), Failure> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    folder
        .map_or(Ok(()), |folder| fs::metadata(folder).map(drop))
        .map_err(|error| Failure::unwritable(path, &error))
}

/// Files that belong together. None takes its place until all are on the disk.
#[derive(Default)]
pub struct Outputs(Vec<(PathBuf, Draft)>);

impl Outputs {
    pub fn add(&mut self, path: &Path, bytes: &[u8], rights: Rights) -> Result<(), Failure> {
        let unwritable = |error| Failure::unwritable(path, &error);
        let rights = match (fs::metadata(path), rights) {
            // A pipe or a device is written to, and never replaced.
            (Ok(there), _) if !there.is_file() => return fs::write(path, bytes).map_err(unwritable),
            (Ok(there), Rights::Document) if !there.permissions().readonly() => {
                Rights::Like(there.permissions())
            }
            (_, rights) => rights,
        };
        // A link stays, and the file that it leads to is replaced.
        let real = disk::real(path).unwrap_or_else(|_| path.to_owned());
        self.0.push((path.to_owned(), Draft::new(&real, bytes, rights).map_err(unwritable)?));
        Ok(())
    }

    pub fn commit(self) -> Result<(), Failure> {
        self.0
            .into_iter()
            .try_for_each(|(path, draft)| draft.commit().map_err(|error| Failure::unwritable(&path, &error)))
    }
}

/// Writes one file, whole or not at all.
pub fn write(path: &Path, bytes: &[u8], rights: Rights) -> Result<(), Failure> {
    let mut outputs = Outputs::default();
    outputs.add(path, bytes, rights)?;
    outputs.commit()
}
