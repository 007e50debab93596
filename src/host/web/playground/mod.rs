//! The program in the playground's page: a game's files in memory, and all that an author does with them.
//!
//! The page runs it twice and gives both the same files. One plays the game, in a frame. The other answers the editor
//! and makes zips, in a worker, so that checking every scene never holds up a frame.

mod answers;
mod bench;
mod requests;
mod zips;

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use super::changing::Changing;
use super::program::{Answer, Program, only_file, parse};
use super::screen::Screen;
use crate::engine::{Loader, Registry};
use crate::host::common::sound::Mixer;
use crate::ide::Project;
use crate::source::MemoryFiles;
use bench::Bench;
use requests::Request;

pub struct Playground {
    registry: Registry,
    files: Arc<Changing<MemoryFiles>>,
    loader: Loader,
    project: Project,
    bench: Option<Bench>,
    has_begun: bool,
    screen: Screen,
    /// Pixels of the picture for each of the page, by which the tools keep their size.
    density: f64,
}

impl Playground {
    pub fn new(registry: Registry) -> Self {
        let files = Arc::new(Changing::new(MemoryFiles::new()));
        Self {
            loader: Loader::new(files.clone(), registry.clone()),
            project: Project::new(files.clone(), registry.clone()),
            registry,
            files,
            bench: None,
            has_begun: false,
            screen: Screen::default(),
            density: 1.0,
        }
    }

    fn put(&mut self, path: &str, bytes: Vec<u8>) {
        let is_new = !zips::has_file(&*self.files, path);
        let files = std::mem::take(&mut *self.files.now());
        *self.files.now() = files.with(path, bytes);
        if is_new {
            self.note_other_names();
            return;
        }
        // With no text to lay over the file, this only forgets what was made of it.
        self.project.edit(path, None);
        if let Some(bench) = &mut self.bench {
            bench.note_change(Some(path));
        }
    }

    /// A file that comes or goes may change what any name means.
    fn note_other_names(&mut self) {
        self.project.look_again();
        if let Some(bench) = &mut self.bench {
            bench.note_change(None);
        }
    }

    fn run(&mut self, scene: &str, seed: u32, saves: String) {
        if let Some(ended) = self.bench.take() {
            ended.finish();
        }
        self.bench = Some(Bench::new(self.loader.clone(), scene, seed, saves));
        self.has_begun = true;
    }
}

impl Program for Playground {
    fn hear(&mut self, json: &[u8], attached: Vec<Vec<u8>>) -> Answer {
        match parse(json)? {
            Request::Put { path } => self.put(&path, only_file(attached)?),
            Request::Clear => {
                *self.files.now() = MemoryFiles::new();
                self.note_other_names();
            }
            Request::Run { scene, seed, saves } => self.run(&scene, seed, saves),
            Request::Density { density } => self.density = density.clamp(0.25, 8.0),
            Request::Status => return Ok(self.bench.as_ref().map(Bench::status).unwrap_or_default()),
            Request::Seek { moment } => self.bench.iter_mut().for_each(|bench| bench.seek(moment)),
            Request::Ask { about, path, at } => {
                return Ok(answers::answer(&mut self.project, about, &path, at));
            }
            Request::Findings => return Ok(answers::findings(&mut self.project)),
            Request::Decode { path } => {
                return Ok(answers::decode(&path, &only_file(attached)?, &self.registry));
            }
            Request::Needs { scene } => return Ok(zips::needs(&self.loader, &scene)),
            Request::Unzip { name } => return zips::unzip(&name, only_file(attached)?),
            Request::Zip { name, start, form } => {
                zips::Export { files: &*self.files, loader: &self.loader, name: &name, start: &start }
                    .send(form, attached)?;
            }
            Request::Player(message) => {
                return Ok(self.bench.as_mut().map(|bench| bench.handle(message)).unwrap_or_default());
            }
        }
        Ok(Value::Null)
    }

    fn take_has_begun(&mut self) -> bool {
        std::mem::take(&mut self.has_begun)
    }

    fn advance(&mut self, now: Duration) {
        if let Some(bench) = &mut self.bench {
            bench.advance(now);
        }
    }

    fn draw(&mut self, scale: f64) -> bool {
        self.bench.as_mut().is_some_and(|bench| bench.draw(&mut self.screen, scale, self.density))
    }

    fn screen(&mut self) -> &mut Screen {
        &mut self.screen
    }

    fn mixer(&self) -> Option<Mixer> {
        self.bench.as_ref().map(Bench::mixer)
    }
}
