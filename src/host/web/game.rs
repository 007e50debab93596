//! A game in a page: its clock, its pictures, and where its sounds and saves go.

use std::ops::ControlFlow::{self, Continue};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::devices::Devices;
use super::imports::{say, time};
use super::messages::{Action, Control, Field, FromPage, ToPage};
use super::saves;
use super::storage::Storage;
use crate::diagnostic::{Problem, Severity};
use crate::engine::touch_controls::TouchControls;
use crate::engine::{Game, KEPT_SLOT, Loaded, Loader, Notice, Outset, PlayFile, Playback, Registry};
use crate::host::common::sound::{Mixer, Speaker};
use crate::host::common::{Fullscreen, Identity, SaveWriter, WishReader, Wishes, find_scene, gather_saves};
use crate::math::Vec2;
use crate::render::{Alone, DrawList, Renderer};
use crate::source::{Archive, Reader, TEXT_LIMIT};
use crate::workbench::pacer::{Paced, Pacer};
use crate::workbench::session::Session;

/// A browser's frames come a little early or late, by up to this part of a tick.
const FRAME_SLACK: f64 = 0.25;

pub struct PageGame {
    session: Session,
    pacer: Pacer,
    devices: Devices,
    output: Output,
    /// The scale of the last picture, unless the game has moved since.
    drawn: Option<f64>,
    list: DrawList,
    renderer: Renderer,
    picture: Vec<u32>,
}

/// Where a game's notices go, and what the page has been told.
#[derive(Default)]
struct Output {
    /// A scripted game has none, and so keeps its saves in memory and is silent.
    storage: Option<Storage>,
    writer: SaveWriter,
    speaker: Speaker,
    controls: Option<TouchControls>,
    view: (Vec2, Option<String>),
    wish_reader: WishReader,
    wishes: Option<Wishes>,
    fullscreen: Fullscreen,
}

impl PageGame {
    /// A game for a player, with sound and stored saves.
    pub fn live(pack: Arc<Archive>, registry: Registry, seed: u32, place: &str) -> Result<Self, String> {
        let loader = Loader::new(pack.clone(), registry).for_players();
        let first = loader.load(start_of(&pack)?);
        let names = [Identity::of(&*pack, &first, &loader).names, vec![place.to_owned()]].concat();
        let storage = Storage::for_game(&names[0]);
        let (saves, writer) = gather_saves(&storage, names[1..].iter().map(|name| Storage::for_game(name)));
        let outset = Outset { seed: None, fresh_seed: seed.into(), saves };
        Self::start(
            loader,
            &first,
            outset,
            Output { storage: Some(storage), writer, ..Output::default() },
            None,
        )
    }

    /// A game as `paperstage trace` plays it, perhaps with a `.play` file of the pack.
    pub fn scripted(pack: Arc<Archive>, registry: Registry, input: Option<&str>) -> Result<Self, String> {
        let read = |path| match Reader::new(&*pack).find(path, "tests/", TEXT_LIMIT) {
            Ok(found) => Ok(PlayFile::read(&found.path, found.bytes)),
            Err(_) => Err(format!("the pack has no `{path}`")),
        };
        let play = input.map(read).transpose()?;
        if let Some(play) = play.as_ref().filter(|play| play.has_errors()) {
            return Err(problems_text(&play.problems()));
        }
        let scene = match play.as_ref().and_then(PlayFile::scene).map(|word| &*word.text) {
            Some(scene) => find_scene(&*pack, scene).map_err(|_| format!("the pack has no `{scene}`"))?.path,
            None => start_of(&pack)?.into(),
        };
        let loader = Loader::new(pack, registry);
        let outset = Outset { seed: play.as_ref().and_then(PlayFile::seed), ..Outset::default() };
        let first = loader.load(&scene);
        Self::start(loader, &first, outset, Output::default(), play.map(|play| Playback::new(Arc::new(play))))
    }

    fn start(
        loader: Loader,
        first: &Loaded,
        outset: Outset,
        mut output: Output,
        playback: Option<Playback>,
    ) -> Result<Self, String> {
        let mut game =
            Game::start_from(loader, first, outset).ok_or_else(|| problems_text(first.problems()))?;
        first.problems().iter().for_each(show);
        output.report(&mut game);
        Ok(Self {
            session: Session::new(game, playback),
            pacer: Pacer::new(time, FRAME_SLACK),
            devices: Devices::default(),
            output,
            drawn: None,
            list: DrawList::default(),
            renderer: Renderer::default(),
            picture: Vec::new(),
        })
    }

    /// Carries out a message, and gives its answer. That of a key or the wheel is whether the game has a use for it.
    pub fn handle(&mut self, message: FromPage) -> Value {
        // The page is being hidden or closed, or is about to read or replace what is stored.
        if matches!(message, FromPage::Wake | FromPage::Saves | FromPage::Import { .. }) {
            self.output.write_kept(None);
        }
        match message {
            FromPage::Fullscreen { on } => self.output.fullscreen.is_on = on,
            FromPage::Device(mut action) => {
                let world = &self.session.game.state().world;
                if let (Action::Touch { button, .. }, Some(controls)) = (&mut action, &self.output.controls) {
                    *button = controls.rebound(button, world).to_owned();
                }
                self.devices.controls.is_in_field = world.typing().field.is_some();
                let buttons = self.devices.handle(action, self.session.game.shown());
                let is_named =
                    |button| self.output.controls.as_ref().is_some_and(|it| it.has_use_for(button));
                let is_used = |button| is_named(button) || world.rebinding().claims(button);
                return buttons.into_iter().any(is_used).into();
            }
            FromPage::Uses => {
                let world = &mut self.session.game.parts().0.world;
                return json!(self.output.controls.as_ref().map(|controls| controls.uses_now(world)));
            }
            FromPage::Saves => return self.output.storage.as_ref().map(saves::export).unwrap_or_default(),
            FromPage::Import { saves } => {
                return self.output.storage.as_ref().is_some_and(|to| saves::import(to, &saves)).into();
            }
            FromPage::State => return self.session.game.state_json().into(),
            FromPage::Test => return self.test(),
            FromPage::Wake => self.pacer.reset(None),
            FromPage::Muted => self.output.speaker.requests().effects.clear(),
            FromPage::Play { .. } | FromPage::Rehearse { .. } => {}
        }
        Value::Null
    }

    /// Runs the ticks that are due at the time of a frame.
    pub fn advance(&mut self, now: Duration) {
        let mut pacer = self.pacer;
        _ = pacer.run_due_ticks(self, now, time());
        self.pacer = pacer;
        self.output.write_kept(Some(now));
    }

    /// Says whether the picture may have changed.
    pub fn draw(&mut self, scale: f64) -> bool {
        if self.drawn.replace(scale) == Some(scale) {
            return false;
        }
        self.session.game.fill(&mut self.list, scale);
        self.renderer.draw(&self.list, &Alone);
        self.renderer.changed()
    }

    /// The width, the height, and then each pixel as red, green, blue and alpha: over black, as in a window.
    #[cfg_attr(target_arch = "wasm32", target_feature(enable = "simd128"))]
    pub fn picture(&mut self) -> &[u32] {
        let frame = self.renderer.frame();
        self.picture.resize(2 + frame.pixels().len(), 0);
        self.picture[..2].copy_from_slice(&[frame.width(), frame.height()]);
        for (shown, pixel) in self.picture[2..].iter_mut().zip(frame.pixels()) {
            *shown = pixel.swap_bytes() >> 8 | 0xff00_0000;
        }
        &self.picture
    }

    pub fn mixer(&self) -> Mixer {
        self.output.speaker.mixer()
    }

    /// Plays the `.play` file to its end, and says what it found.
    fn test(&mut self) -> Value {
        let mut failures = Vec::new();
        let counts = self.session.test(|session, unmet| {
            self.output.report(&mut session.game);
            failures.extend(session.take_input_problems().into_iter().chain(unmet));
            Continue(())
        });
        if counts.ticks > 0 {
            self.drawn = None;
        }
        let errors = failures.iter().filter(|problem| problem.severity() == Severity::Error);
        let failures: Vec<String> = errors.map(Problem::to_string).collect();
        json!({ "ticks": counts.ticks, "expectations": counts.expectations, "failures": failures })
    }
}

impl Paced for PageGame {
    fn rate(&self) -> f64 {
        self.session.game.rate()
    }

    fn tick(&mut self) -> ControlFlow<()> {
        let mut input = self.devices.take();
        self.output.fullscreen.report(&mut input);
        self.session.tick(&input);
        self.drawn = None;
        self.output.report(&mut self.session.game);
        Continue(())
    }
}

impl Output {
    /// See [`SaveWriter::write_kept`].
    fn write_kept(&mut self, now: Option<Duration>) {
        if let Some(storage) = &self.storage {
            saves::problem(KEPT_SLOT, self.writer.write_kept(storage, now)).iter().for_each(show);
        }
    }

    /// Carries out what the game has had to say, and tells the page what has changed.
    fn report(&mut self, game: &mut Game) {
        for notice in game.take_notices() {
            match (&notice, &self.storage) {
                (Notice::Log(text), _) => _ = say(&ToPage::Log { text }),
                (Notice::Problem(problem), _) => show(problem),
                (_, None) => {}
                (Notice::Quit, _) => _ = say(&ToPage::Quit),
                (Notice::Saved { slot, bytes }, Some(storage)) => {
                    saves::problem(slot, self.writer.write(storage, slot, bytes)).iter().for_each(show);
                }
                (Notice::Erased { slot }, Some(storage)) => {
                    saves::problem(slot, self.writer.erase(storage, slot)).iter().for_each(show);
                }
                _ => self.speaker.carry_out(&notice),
            }
        }
        let (size, title) = (game.view_size(), game.title());
        if (size, title) != (self.view.0, self.view.1.as_deref()) {
            say(&ToPage::View { width: size.x, height: size.y, title });
            self.view = (size, title.map(str::to_owned));
        }
        let scene = &game.state().world.scene;
        if !self.controls.as_ref().is_some_and(|told| Arc::ptr_eq(&told.scene, scene)) {
            let needed = TouchControls::new(scene.clone());
            let controls = needed.list.iter().map(|it| Control {
                label: &it.label,
                button: it.button.name(),
                place: it.place,
            });
            say(&ToPage::Controls { controls: controls.collect() });
            self.controls = Some(needed);
        }
        if self.storage.is_some() {
            self.report_wishes(game);
        }
    }

    fn report_wishes(&mut self, game: &Game) {
        let wishes = self.wish_reader.read(&game.state().world);
        if self.fullscreen.follow(wishes.fullscreen) {
            say(&ToPage::Fullscreen { on: wishes.fullscreen });
        }
        if self.wishes.as_ref() == Some(&wishes) {
            return;
        }
        let (corner, size) = (game.shown().min, game.view_size());
        let field = wishes.field.as_ref().map(|field| Field {
            x: (field.caret.min.x - corner.x) / size.x,
            y: (field.caret.min.y - corner.y) / size.y,
            height: field.caret.size().y / size.y,
            selection: &field.selection,
        });
        let Wishes { hears_typing, takes_f11, takes_alt_enter, .. } = wishes;
        say(&ToPage::Keyboard { field, hears_typing, takes_f11, takes_alt_enter });
        self.wishes = Some(wishes);
    }
}

fn start_of(pack: &Archive) -> Result<&str, String> {
    pack.start().ok_or_else(|| "`game.zip` is a plain zip\nhelp: make it with `paperstage pack`".to_owned())
}

fn show(problem: &Problem) {
    let (text, file) = (&problem.to_string(), problem.file());
    say(&if problem.severity() == Severity::Error {
        ToPage::Error { text, file }
    } else {
        ToPage::Warning { text, file }
    });
}

fn problems_text(problems: &[Problem]) -> String {
    problems.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n\n")
}
