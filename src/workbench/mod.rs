//! Plays a game, and lets its author work on it meanwhile: reloading, the timeline, the error panel and the tools.
//!
//! It touches no disk, reads no clock of its own and starts no thread. A host hands it a [`pacer::Clock`], input
//! and fresh loads of the files, and does for it what [`host::Host`] lists.
//!
//! There are two levels. Every way of running a game uses the play loop, which is [`session`] and [`pacer`]. Only
//! a host that lets the game be edited adds [`editor::Workbench`], so the web player links none of the rest.

pub mod editor;
pub mod host;
pub mod keys;
pub mod live;
pub mod pacer;
mod painter;
mod panel;
pub mod session;
#[cfg(test)]
mod tests;
pub mod timeline;
mod tools;
