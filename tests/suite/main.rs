//! The integration tests, in one binary so that they link once.

mod art;
mod cases;
mod collisions;
#[cfg(feature = "desktop")]
mod command;
mod crowds;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod devices;
#[cfg(feature = "desktop")]
mod docs;
mod dolls;
#[cfg(feature = "desktop")]
mod editor;
mod edits;
mod folders;
mod fonts;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod inspector;
mod interface;
mod kept;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod keyboard;
mod later_words;
mod layers;
mod ldtk;
#[cfg(feature = "desktop")]
mod levels;
mod library;
#[cfg(feature = "desktop")]
mod limits;
mod logic;
mod maps;
#[cfg(feature = "desktop")]
mod outputs;
#[cfg(feature = "desktop")]
mod play;
#[cfg(feature = "desktop")]
mod process;
#[cfg(feature = "desktop")]
mod released;
#[cfg(feature = "desktop")]
mod saves;
mod scenes;
#[cfg(feature = "desktop")]
mod sheets;
#[cfg(feature = "desktop")]
mod shipping;
mod space;
mod steadiness;
#[cfg(feature = "desktop")]
mod tables;
mod timeline;
#[cfg(feature = "desktop")]
mod translation;
mod typed;
#[cfg(feature = "desktop")]
mod warnings;
#[cfg(feature = "desktop")]
mod watch;
#[cfg(all(feature = "desktop", target_os = "linux"))]
mod window;
mod world_layers;
