//! A game's files: where they are, how they decode, and places in them.

mod archive;
mod decode;
mod encoding;
mod files;
mod guess;
mod layered;
mod litter;
mod name;
mod reader;
mod sources;
mod span;
#[cfg(test)]
mod tests;

#[cfg(any(feature = "desktop", feature = "web"))]
pub use archive::{Archive, ArchiveError};
pub use decode::Undecodable;
pub use encoding::Encoding;
pub use files::{Files, MemoryFiles};
pub use layered::Layered;
pub use litter::is_litter;
pub use name::{Name, NameMap, composed, fold, fold_file, narrow};
pub use reader::{Found, Reader, Reads, TEXT_LIMIT, Unreadable, fingerprint, folder_of, join};
pub use sources::{SourceFile, Sources};
pub use span::{FileId, Span};
