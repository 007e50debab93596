//! Paperstage is a 2D game engine whose games are text files.
//!
//! Most games need no Rust: the `paperstage` command runs them. A program uses this library to add steps
//! and models of its own through a [`Registry`], or to run a [`Game`] under its own window and clock.
//!
//! | To | Start at |
//! |---|---|
//! | Add a step that scripts can name | [`Step`] and [`Declaration`] |
//! | Add a drawing | [`Model`] |
//! | Keep the whole command, with those added | `main` |
//! | Play a game yourself | [`Game`], which takes [`Files`] and [`Input`], and gives a [`Frame`] and [`Notice`]s |
//!
//! ```
//! use paperstage::{Button, Game, Input, MemoryFiles, Notice, Registry};
//!
//! let scene = "[stage]\nsize = 64, 48\n[ball]\nradius = 8\non press(space) = log(Ouch)";
//! let files = MemoryFiles::new().with("scenes/main.txt", scene);
//! let mut game = Game::load(files, "scenes/main.txt", Registry::new())?;
//!
//! let mut input = Input::default();
//! input.press(Button::named("space").unwrap());
//! game.tick(&input);
//!
//! assert!(matches!(&game.take_notices()[..], [Notice::Log(line)] if line == "Ouch"));
//! assert_eq!(game.draw().pixels().len(), 64 * 48);
//! # Ok::<(), paperstage::Problems>(())
//! ```
//!
//! The default feature `desktop` brings `main`, with its window, sound and watcher. The feature `web` takes its
//! place in a web player. With neither, the library touches no disk, reads no clock and starts no thread.

mod assets;
#[cfg(feature = "desktop")]
mod cli;
mod diagnostic;
mod engine;
#[cfg(all(any(fuzzing, test), feature = "desktop"))]
pub mod fuzzing;
#[cfg(any(feature = "desktop", feature = "web"))]
mod host;
#[cfg_attr(
    not(feature = "desktop"),
    expect(dead_code, unused_imports, reason = "only the language server asks every question")
)]
mod ide;
mod math;
mod render;
mod scene;
mod script;
mod source;
mod steps;
mod syntax;
mod view;
mod workbench;
mod world;

#[cfg(feature = "desktop")]
pub use cli::main;
pub use diagnostic::{Problem, Problems, Severity};
pub use engine::{Audio, Game, Notice, Registry, Reload};
#[cfg(all(feature = "web", not(feature = "desktop")))]
pub use host::web::main;
#[cfg(all(feature = "web", not(feature = "desktop")))]
#[doc(hidden)]
pub use host::web::playground_main;
pub use math::{Color, Vec2};
pub use render::Frame;
pub use script::{Button, Declaration, Failure};
pub use source::{Files, MemoryFiles};
pub use view::{Canvas, Model};
pub use world::{Context, Input, Progress, Start, Step};
