//! Where a game's sounds, saves and messages go, and what the page is told about the game.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::devices::Devices;
use super::imports::say;
use super::messages::{Action, Control, Field, FromPage, ToPage};
use super::saves;
use super::storage::Storage;
use crate::diagnostic::{Problem, Severity};
use crate::engine::touch_controls::TouchControls;
use crate::engine::{Game, KEPT_SLOT, Notice, Saves};
use crate::host::common::sound::Speaker;
use crate::host::common::{SaveWriter, WishReader, Wishes, gather_saves};
use crate::math::Vec2;

#[derive(Default)]
pub struct Output {
    /// A scripted game has none, and so keeps its saves in memory and is silent.
    storage: Option<Storage>,
    writer: SaveWriter,
    pub speaker: Speaker,
    controls: Option<TouchControls>,
    view: (Vec2, Option<String>, bool),
    wish_reader: WishReader,
    wishes: Option<Wishes>,
}

impl Output {
    /// Gives the saves that are stored under any of these names, and from now on stores them under the first.
    pub fn open_saves(&mut self, names: &[String]) -> Saves {
        let mut stores = names.iter().map(|name| Storage::for_game(name));
        let Some(storage) = stores.next() else { return Saves::default() };
        let (saves, writer) = gather_saves(&storage, stores);
        (self.storage, self.writer) = (Some(storage), writer);
        saves
    }

    /// Carries out a message about a running game, and gives its answer. That of a key or the wheel is whether the
    /// game has a use for it.
    pub fn handle(&mut self, message: FromPage, game: &mut Game, devices: &mut Devices) -> Value {
        // The page is being hidden or closed, or is about to read or replace what is stored.
        if matches!(message, FromPage::Wake | FromPage::Saves | FromPage::Import { .. }) {
            self.write_kept(None);
        }
        match message {
            FromPage::Fullscreen { on } => devices.fullscreen.is_on = on,
            FromPage::Device(mut action) => {
                let world = &game.state().world;
                if let (Action::Touch { button, .. }, Some(controls)) = (&mut action, &self.controls) {
                    *button = controls.rebound(button, world).to_owned();
                }
                devices.controls.is_in_field = world.typing().field.is_some();
                let buttons = devices.handle(action, game.shown());
                let is_named = |button| self.controls.as_ref().is_some_and(|it| it.has_use_for(button));
                let is_used = |button| is_named(button) || world.rebinding().claims(button);
                return buttons.into_iter().any(is_used).into();
            }
            FromPage::Uses => {
                let world = &mut game.parts().0.world;
                return json!(self.controls.as_ref().map(|controls| controls.uses_now(world)));
            }
            FromPage::Saves => return self.storage.as_ref().map(saves::export).unwrap_or_default(),
            FromPage::Import { saves } => {
                return self.storage.as_ref().is_some_and(|to| saves::import(to, &saves)).into();
            }
            FromPage::State => return game.state_json().into(),
            FromPage::Muted => self.speaker.requests().effects.clear(),
            _ => {}
        }
        Value::Null
    }

    /// See [`SaveWriter::write_kept`].
    pub fn write_kept(&mut self, now: Option<Duration>) {
        if let Some(storage) = &self.storage {
            saves::problem(KEPT_SLOT, self.writer.write_kept(storage, now)).iter().for_each(show);
        }
    }

    /// Does what a notice asks for, and gives anything that went wrong with a save.
    pub fn carry_out(&mut self, notice: &Notice) -> Option<Problem> {
        match (notice, &self.storage) {
            (Notice::Log(text), _) => _ = say(&ToPage::Log { text }),
            (Notice::Problem(problem), _) => show(problem),
            (_, None) => {}
            (Notice::Quit, _) => _ = say(&ToPage::Quit),
            (Notice::Saved { slot, bytes }, Some(storage)) => {
                return saves::problem(slot, self.writer.write(storage, slot, bytes));
            }
            (Notice::Erased { slot }, Some(storage)) => {
                return saves::problem(slot, self.writer.erase(storage, slot));
            }
            _ => self.speaker.carry_out(notice),
        }
        None
    }

    /// Tells the page what has changed about the game's picture, its controls and its wishes.
    pub fn follow(&mut self, game: &Game, devices: &mut Devices) {
        let (size, title) = (game.view_size(), game.title());
        let is_integer = game.state().world.stage_settings().has_integer_scaling;
        if (size, title, is_integer) != (self.view.0, self.view.1.as_deref(), self.view.2) {
            say(&ToPage::View { width: size.x, height: size.y, title, is_integer });
            self.view = (size, title.map(str::to_owned), is_integer);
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
            self.report_wishes(game, devices);
        }
    }

    fn report_wishes(&mut self, game: &Game, devices: &mut Devices) {
        let wishes = self.wish_reader.read(&game.state().world);
        if devices.fullscreen.follow(wishes.fullscreen) {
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
        let Wishes { hears_typing, takes_escape, takes_f11, takes_alt_enter, .. } = wishes;
        say(&ToPage::Keyboard { field, hears_typing, takes_escape, takes_f11, takes_alt_enter });
        self.wishes = Some(wishes);
    }
}

pub fn show(problem: &Problem) {
    let (text, file) = (&problem.to_string(), problem.file());
    say(&if problem.severity() == Severity::Error {
        ToPage::Error { text, file }
    } else {
        ToPage::Warning { text, file }
    });
}
