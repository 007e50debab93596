//! Several files as one run of bytes, as in `tests/cases/`: a line `--- PATH` starts each.

use std::sync::Arc;

use crate::engine::Loader;
use crate::source::{MemoryFiles, join};

const MARK: &[u8] = b"\n--- ";

/// The path of what stands before any mark.
const MAIN: &str = "scenes/main.txt";

pub struct Bundle<'a> {
    /// In order; at least one. A path that comes again is a later save of that file.
    pub files: Vec<(String, &'a [u8])>,
}

impl<'a> Bundle<'a> {
    pub fn of(mut rest: &'a [u8]) -> Self {
        let (mut files, mut path) = (Vec::new(), MAIN.to_owned());
        while let Some(end) = rest.windows(MARK.len()).position(|window| window == MARK) {
            files.extend((end > 0 || !files.is_empty()).then_some((path, &rest[..end])));
            let mut parts = rest[end + MARK.len()..].splitn(2, |&byte| byte == b'\n');
            let written = String::from_utf8_lossy(parts.next().unwrap_or_default());
            path = join("", &written).filter(|path| !path.is_empty()).unwrap_or_else(|| MAIN.into());
            rest = parts.next().unwrap_or_default();
        }
        files.push((path, rest));
        Self { files }
    }

    /// The file under test, or the scene to start.
    pub fn first(&self) -> (&str, &'a [u8]) {
        (&self.files[0].0, self.files[0].1)
    }

    /// Each file as it was first saved.
    pub fn at_start(&self) -> MemoryFiles {
        self.files.iter().rev().fold(MemoryFiles::new(), |files, (path, bytes)| files.with(path, *bytes))
    }

    pub fn later_saves(&self) -> impl Iterator<Item = &(String, &'a [u8])> {
        let is_again = |at: &usize| self.files[..*at].iter().any(|(path, _)| *path == self.files[*at].0);
        (0..self.files.len()).filter(is_again).map(|at| &self.files[at])
    }

    pub fn loader(&self) -> Loader {
        Loader::new(Arc::new(self.at_start()), super::REGISTRY.clone())
    }
}
